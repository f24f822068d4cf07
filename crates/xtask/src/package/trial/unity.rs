//! A Unity archive, with `dotnet` in the editor's place and our stubs in the engine's.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use crate::dotnet::Dotnet;
use crate::package::files::Files;
use crate::package::upm::LINUX;
use crate::shell;
use crate::unity::PACKAGE;

const PROJECT: &str = include_str!("Player.xml");
/// What the README has the user copy or import. Its program fails unless its players agree.
const SAMPLE: &str = "Samples~/QuickStart";
const STUBS: &str = "Tests~/UnityStubs";

/// `package` is the folder of `project` that the archive made.
pub fn play(project: &Path, package: &str) -> Result<()> {
    let (package, checkout) = (project.join(package), shell::root().join(PACKAGE));
    let mut files = Files::read(&package.join(SAMPLE), |_| true)?.under("Assets/QuickStart");
    files.add_all(
        Files::read(&checkout.join(STUBS), |it| !it.ends_with(".csproj"))?.under("Engine"),
    );
    files.add_all(Files::read(&checkout, |path| ["global.json", "nuget.config"].contains(&path))?);
    files.add("Player.csproj", PROJECT);
    files.write(project)?;

    let dotnet = Dotnet::find()?;
    shell::run(dotnet.command("build --verbosity quiet --output Build").current_dir(project))?;
    fs::copy(package.join(LINUX.path), project.join("Build/libinstep.so"))
        .with_context(|| format!("the archive has no {}", LINUX.path))?;
    // Cargo points this at the checkout's own build of the library.
    shell::run(
        dotnet.command("Build/Player.dll").current_dir(project).env_remove("LD_LIBRARY_PATH"),
    )
}

/// The same sample with no engine, in a project beside the unpacked `package`.
pub fn play_in_a_console(package: &Path) -> Result<()> {
    let (project, checkout) = (package.with_file_name("Console"), shell::root().join(PACKAGE));
    let mut files = Files::read(&package.join(SAMPLE), |_| true)?;
    files.add_all(Files::read(&checkout, |path| ["global.json", "nuget.config"].contains(&path))?);
    files.add("Console.csproj", include_str!("Console.xml"));
    files.write(&project)?;
    let mut run = Dotnet::find()?.command("run --verbosity quiet");
    shell::run(run.current_dir(project).env_remove("LD_LIBRARY_PATH"))
}

//! Every C# project of the checkout as one solution, so that MSBuild starts once for them all.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::FOLDER;
use crate::dotnet::Dotnet;
use crate::shell;

const SOLUTION: &str = "Build~/Instep.sln";
const CSHARP_PROJECT_KIND: &str = "{9A19103F-16F7-4668-BE54-9A1E7A4F7556}";
const CONFIGURATION: &str = "Debug|Any CPU";

/// Where everything that is built goes.
pub fn output() -> PathBuf {
    shell::root().join(FOLDER).join("Build~")
}

/// Builds every project, which runs the analyzers and treats warnings as errors.
pub fn build(dotnet: &Dotnet) -> Result<()> {
    let text = describe(&shell::files("*.csproj")?);
    fs::create_dir_all(output())
        .and_then(|()| fs::write(shell::root().join(FOLDER).join(SOLUTION), text))
        .with_context(|| format!("cannot write {FOLDER}/{SOLUTION}"))?;
    // One compiler for all the projects takes a third of the time.
    let built =
        run(dotnet, &format!("build {SOLUTION} --verbosity quiet -p:UseSharedCompilation=true"));
    built.and(run(dotnet, "build-server shutdown --vbcscompiler"))
}

/// Checks the analyzers and the formatting.
pub fn lint() -> Result<()> {
    let dotnet = Dotnet::find()?;
    build(&dotnet)?;
    run(&dotnet, &format!("format {SOLUTION} --verify-no-changes --no-restore"))
}

/// MSBuild reports on stdout, which is for results.
fn run(dotnet: &Dotnet, arguments: &str) -> Result<()> {
    let mut command = dotnet.command(arguments);
    shell::run(command.current_dir(shell::root().join(FOLDER)).stdout(std::io::stderr()))
}

fn describe(projects: &[impl AsRef<Path>]) -> String {
    let mut text = String::from("Microsoft Visual Studio Solution File, Format Version 12.00\n");
    let mut builds = String::new();
    for (index, path) in projects.iter().map(AsRef::as_ref).enumerate() {
        let (name, path) = (path.file_stem().unwrap_or_default().display(), path.display());
        let id = format!("{{00000000-0000-0000-0000-{:012}}}", index + 1);
        let _ = writeln!(text, r#"Project("{CSHARP_PROJECT_KIND}") = "{name}", "{path}", "{id}""#);
        text += "EndProject\n";
        for setting in ["ActiveCfg", "Build.0"] {
            let _ = writeln!(builds, "{id}.{CONFIGURATION}.{setting} = {CONFIGURATION}");
        }
    }
    format!(
        "{text}Global\n\
         GlobalSection(SolutionConfigurationPlatforms) = preSolution\n\
         {CONFIGURATION} = {CONFIGURATION}\n\
         EndGlobalSection\n\
         GlobalSection(ProjectConfigurationPlatforms) = postSolution\n\
         {builds}EndGlobalSection\n\
         EndGlobal\n"
    )
}

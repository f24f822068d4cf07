//! What each release has promised, and the check that it all still holds.
//!
//! A surface is a set of facts, one a line. A compatible change only adds to it. The files of each
//! release's formats are in `tests/formats/fixtures`.

mod header;
mod rust;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::csharp::{Programs, Runtime};
use crate::plugin::Plugin;
use crate::{cc, server, shell};

/// It has a folder for each release.
pub const RELEASES: &str = "tests/releases";

type Facts = BTreeSet<String>;

/// `cargo xtask freeze`. The release's `game.c` is written by hand.
pub fn freeze() -> Result<()> {
    let folder = shell::root().join(RELEASES).join(env!("CARGO_PKG_VERSION"));
    fs::create_dir_all(&folder)?;
    for (name, text) in present(&Programs::build(&Plugin::build("dev")?)?)? {
        fs::write(folder.join(name), text).with_context(|| format!("cannot write {name}"))?;
    }
    println!("wrote {}", folder.display());
    Ok(())
}

pub fn test(programs: &Programs) -> Result<()> {
    let (present, headers) = (present(programs)?, shell::files(&format!("{RELEASES}/*/instep.h"))?);
    ensure!(!headers.is_empty(), "{RELEASES} has no release");
    for folder in headers.iter().filter_map(|header| header.parent()) {
        for (name, text) in &present {
            let promised = facts(name, &shell::read_file(folder.join(name))?);
            let broken = Vec::from_iter(promised.difference(&facts(name, text)).cloned());
            ensure!(
                broken.is_empty(),
                "{} no longer holds:\n{}",
                folder.join(name).display(),
                broken.join("\n")
            );
        }
        play(programs.plugin(), folder)?;
    }
    Ok(())
}

/// The program includes the header beside it.
fn play(plugin: &Plugin, release: &Path) -> Result<()> {
    let game = cc::build_from(plugin, vec![release.join("game.c")], "released-game")?;
    shell::run(&mut Command::new(game))
}

fn present(programs: &Programs) -> Result<[(&'static str, String); 4]> {
    let header = shell::read_file(cc::HEADER)?;
    let code = header.lines().filter(|it| !it.trim().is_empty() && !it.trim().starts_with("//"));
    let members = shell::read(&mut programs.command(Runtime::Dotnet, "Surface")?)?;
    Ok([
        ("instep.h", lines(code)),
        ("csharp.txt", members),
        ("rust.txt", lines(rust::facts()?)),
        ("flags.txt", lines(flags()?)),
    ])
}

fn lines(lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    lines.into_iter().map(|line| format!("{}\n", line.as_ref())).collect()
}

/// Those of the `instep` command, with their variables.
fn flags() -> Result<Facts> {
    let (instep, mut flags) = (server::build("dev")?, Facts::new());
    for command in ["inspect", "diff", "serve"] {
        let help = shell::read(Command::new(&instep).args([command, "--help"]))?;
        let words = help.split(|it: char| !it.is_alphanumeric() && !"-_".contains(it));
        let names = words.filter(|word| word.starts_with("--") || word.starts_with("INSTEP_"));
        flags.extend(names.map(|name| format!("{command} {name}")));
    }
    Ok(flags)
}

fn facts(file: &str, text: &str) -> Facts {
    if file.ends_with(".h") {
        header::facts(text)
    } else {
        text.lines().map(String::from).collect()
    }
}

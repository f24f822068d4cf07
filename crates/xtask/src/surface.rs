//! What each release has promised, and the check that it all still holds.
//!
//! A surface is a set of facts, one a line. A compatible change only adds to it. The files of each
//! release's formats are in `tests/formats/fixtures`.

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

fn present(programs: &Programs) -> Result<[(&'static str, String); 3]> {
    let header = shell::read_file(cc::HEADER)?;
    let code = header.lines().filter(|it| !it.trim().is_empty() && !it.trim().starts_with("//"));
    let members = shell::read(&mut programs.command(Runtime::Dotnet, "Surface")?)?;
    Ok([("instep.h", lines(code)), ("csharp.txt", members), ("flags.txt", lines(flags()?))])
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
    if file.ends_with(".h") { header_facts(text) } else { text.lines().map(String::from).collect() }
}

/// Each constant, function and enum value, and each field with its place. A struct with no
/// `struct_size` is one fact, since it cannot grow.
fn header_facts(header: &str) -> Facts {
    let (macros, code): (Vec<_>, Vec<_>) = header.lines().partition(|line| line.starts_with('#'));
    let code = code.iter().filter(|line| !line.contains("extern \"C\""));
    let code = Vec::from_iter(code.flat_map(|line| line.split_whitespace())).join(" ");
    let constants =
        macros.into_iter().filter(|it| it.starts_with("#define") && !it.contains("ABI_VERSION"));
    let mut facts = Facts::from_iter(constants.map(String::from));
    for piece in code.split_inclusive('}') {
        let (outside, body) = piece.split_once('{').unwrap_or((piece, ""));
        facts.extend(outside.split(';').map(|statement| statement.trim().to_owned()));
        let name = outside.rsplit(';').next().unwrap_or_default().trim();
        let parts = body.split([';', ',', '}']).map(str::trim).filter(|part| !part.is_empty());
        facts.extend(parts.enumerate().map(|(place, part)| match name.contains("struct") {
            false => format!("{name}: {part}"),
            true if body.contains("struct_size") => format!("{name}: {place}: {part}"),
            true => format!("{name}:{body}"),
        }));
    }
    facts
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEADER: &str = "#define INSTEP_MOST 64
enum Status { OK = 0, BAD = -1, };
typedef struct Info { uint32_t struct_size; uint32_t a; uint64_t b; } Info;
typedef struct Seat { uint64_t holder; } Seat;
Status instep_join(Peer peer,
    uint32_t len);";

    #[test]
    fn only_what_is_added_keeps_the_promise() {
        let holds =
            |old, new| header_facts(HEADER).is_subset(&header_facts(&HEADER.replace(old, new)));
        assert!(holds("BAD = -1,", "BAD = -1, WORSE = -2,"));
        assert!(holds("uint64_t b;", "uint64_t b; uint64_t c;"));
        assert!(holds("Status instep_join", "void instep_more(void);\nStatus instep_join"));
        for (old, new) in [
            ("MOST 64", "MOST 65"),
            ("-1", "-2"),
            ("uint32_t a;", "uint32_t z; uint32_t a;"),
            ("uint64_t b", "uint32_t b"),
            ("holder;", "holder; uint64_t more;"),
            ("uint32_t len", "uint64_t len"),
            ("instep_join", "instep_enter"),
        ] {
            assert!(!holds(old, new), "{new}");
        }
    }
}

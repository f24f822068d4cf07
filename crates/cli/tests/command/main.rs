//! The `instep` command, as a real process on the library's fixtures and on matches of its own.

mod diff;
mod game;
mod inspect;
mod replays;

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use tempfile::NamedTempFile;

const SAVE: &str = "../../tests/formats/fixtures/format-1.save";
const REPORT: &str = "../../tests/formats/fixtures/format-1.report";
const REPLAY: &str = "../../tests/formats/fixtures/format-1.replay";
const LOCKSTEP: &str = "../../tests/formats/fixtures/format-1-lockstep.replay";

const NASTY: &str = "a\n\r\x1b[2J\u{9b}\u{202e}\u{2028}\"";

/// A borrowed path, since a temporary file has to outlive the command that names it.
trait Borrowed: AsRef<Path> {}

impl<T: AsRef<Path> + ?Sized> Borrowed for &T {}

/// `options` are separated by spaces.
fn inspect(file: impl Borrowed, options: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_instep"));
    command.arg("inspect").arg(file.as_ref()).args(options.split_whitespace());
    command
}

fn diff(first: impl Borrowed, second: impl Borrowed) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_instep"));
    command.arg("diff").arg(first.as_ref()).arg(second.as_ref());
    command
}

/// Gives what it showed. It exits with `code`, and says `words` on standard error, or else nothing.
#[track_caller]
fn ends(command: &mut Command, code: i32, words: &str) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let [text, cause] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    let says_words = cause.contains(words) && cause.is_empty() == words.is_empty();
    assert!(status.code() == Some(code) && says_words, "{status}: {cause}\n{text}");
    text
}

#[track_caller]
fn shown(command: &mut Command) -> String {
    ends(command, 0, "")
}

#[track_caller]
fn assert_fails(command: &mut Command, code: i32, words: &str) {
    assert_eq!(ends(command, code, words), "");
}

/// The text has these parts, in this order.
#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        (_, rest) = rest.split_once(part).unwrap_or_else(|| panic!("{part:?} is not in:\n{text}"));
    }
}

#[track_caller]
fn assert_escapes_nasty(text: &str) {
    assert!(text.contains(r#""a\n\r\u{1b}[2J\u{9b}\u{202e}\u{2028}\"""#), "{text}");
    assert!(!text.contains(['\r', '\x1b', '\u{9b}', '\u{202e}', '\u{2028}']), "{text}");
}

fn file_of(bytes: &[u8]) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    file
}

//! `instep inspect`, as a real process on the library's fixtures.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use instep::{DesyncReport, Evidence, Limits, Save};
use tempfile::{NamedTempFile, tempdir};

const SAVE: &str = "../../tests/formats/fixtures/format-1.save";
const REPORT: &str = "../../tests/formats/fixtures/format-1.report";

/// `options` are separated by spaces.
fn inspect(file: impl AsRef<Path>, options: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_instep"));
    command.arg("inspect").arg(file.as_ref()).args(options.split_whitespace());
    command
}

#[track_caller]
fn shown(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success() && stderr.is_empty(), "{status}: {}", stderr.escape_ascii());
    String::from_utf8(stdout).unwrap()
}

#[track_caller]
fn assert_fails(command: &mut Command, code: i32, words: &str) {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let cause = String::from_utf8(stderr).unwrap();
    assert!(status.code() == Some(code) && cause.contains(words), "{status}: {cause}");
    assert!(stdout.is_empty());
}

fn file_of(bytes: &[u8]) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    file
}

fn report_with(edit: impl FnOnce(&mut DesyncReport)) -> NamedTempFile {
    let mut report = DesyncReport::read_file(REPORT, "", &Limits::default()).unwrap();
    edit(&mut report);
    file_of(&report.to_bytes().unwrap())
}

#[test]
fn a_save_and_a_report_are_shown() {
    assert!(shown(&mut inspect(SAVE, "")).lines().eq(include_str!("save.txt").lines()));
    assert!(shown(&mut inspect(REPORT, "")).lines().eq(include_str!("report.txt").lines()));
}

#[test]
fn a_checkpoint_that_the_host_no_longer_held_is_said() {
    let report = report_with(|it| (it.evidence, it.differences) = (Evidence::HostForgot, vec![]));
    assert!(shown(&mut inspect(&report, "")).contains("the host no longer held that checkpoint"));
}

#[test]
fn all_shows_what_is_otherwise_cut_short() {
    let report = report_with(|it| it.differences[0].ranges[0].host = 0..90_000);
    assert!(shown(&mut inspect(&report, "")).contains("... and 89936 more bytes"));
    assert!(shown(&mut inspect(&report, "--all")).contains("89984  61 69 6e 20"));
}

#[test]
fn text_from_a_file_stays_on_its_line_and_cannot_steer_a_terminal() {
    const NASTY: &str = "a\n\r\x1b[2J\u{9b}\u{202e}\u{2028}\"";
    let mut save = Save::read_file(SAVE, "", &Limits::default()).unwrap();
    for text in save.names.values_mut().chain([&mut save.game, &mut save.game_version]) {
        *text = NASTY.into();
    }
    let report = report_with(|report| {
        let names = report.witnesses.iter_mut().map(|witness| &mut witness.name);
        let table = &mut report.differences[0].table;
        for text in names.chain([table, &mut report.game, &mut report.game_version]) {
            *text = NASTY.into();
        }
    });
    for (file, plain) in [(file_of(&save.to_bytes().unwrap()), SAVE), (report, REPORT)] {
        let text = shown(&mut inspect(&file, ""));
        assert!(text.contains(r#""a\n\r\u{1b}[2J\u{9b}\u{202e}\u{2028}\"""#), "{text}");
        assert!(!text.contains(['\r', '\x1b', '\u{9b}', '\u{202e}', '\u{2028}']), "{text}");
        assert_eq!(text.lines().count(), shown(&mut inspect(plain, "")).lines().count());
    }
}

#[test]
fn a_record_is_written_out_as_it_is() {
    assert_eq!(shown(&mut inspect(SAVE, "--table 城市 --id 5 --out -")), "长安");
    let (folder, map) = (tempdir().unwrap(), b"plain hills river ".repeat(5000));
    let out = folder.path().join("a record");
    let written = |file, options| {
        assert_eq!(shown(inspect(file, options).arg("--out").arg(&out)), "");
        fs::read(&out).unwrap()
    };
    assert!(written(SAVE, "--table map") == map);
    assert_eq!(written(SAVE, "--table units --id 18446744073709551615"), b"\0\x01\xfe\xff");
    assert!(written(REPORT, "--table map --side host") == map);
    let members = written(REPORT, "--table map --side Member");
    assert!(members.len() == 90_002 && members.starts_with(b"plain swamp"));
}

#[test]
fn a_record_that_cannot_be_written_out_says_why_and_touches_no_file() {
    let out = file_of(b"kept");
    for (file, options, code, words) in [
        (SAVE, "--table units --id 2", 1, r#"the save has no record 2 of "units""#),
        (SAVE, "--table map --side host", 1, "a save has no sides"),
        (REPORT, "--table map", 1, "add --side host or --side member"),
        (REPORT, "--table roads --side host", 1, "the report has no record 0"),
        (REPORT, "--table units --id 1 --side member", 1, "the member's side has no record 1"),
        (SAVE, "", 2, "--table"),
    ] {
        assert_fails(inspect(file, options).arg("--out").arg(out.path()), code, words);
    }
    assert_eq!(fs::read(&out).unwrap(), b"kept");
    assert_fails(&mut inspect(SAVE, "--table map --out no/such/file"), 1, "cannot write");

    let save = file_of(&fs::read(SAVE).unwrap());
    assert_fails(inspect(&save, "--table map --out").arg(save.path()), 1, "is being read");
    shown(&mut inspect(&save, ""));
}

#[test]
fn a_file_that_is_not_whole_exits_with_1_and_the_cause() {
    for fixture in [SAVE, REPORT] {
        let whole = fs::read(fixture).unwrap();
        let mut flipped = whole.clone();
        flipped[whole.len() - 50] ^= 1;
        for (bytes, words) in [
            (&whole[..whole.len() - 1], "is truncated"),
            (&flipped, "is altered"),
            (b"", "is empty"),
            (b"a letter", "not one of Instep's"),
        ] {
            let file = file_of(bytes);
            assert_fails(&mut inspect(&file, ""), 1, words);
        }
        assert_fails(&mut inspect(fixture, "--store-bytes 1000"), 1, "the limit is 1000");
        assert_fails(&mut inspect(fixture, "--store-records 1"), 1, "the limit is 1");
    }
    assert_fails(&mut inspect("no such file", ""), 1, "cannot open \"no such file\"");
}

#[test]
fn a_closed_pipe_ends_the_output_quietly() {
    for (file, options) in [(SAVE, ""), (REPORT, "--all"), (SAVE, "--table map --out -")] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        shown(inspect(file, options).stdout(writer));
    }
}

//! `instep inspect`, on saves and reports.

use std::fs;

use instep::{DesyncCause, Evidence, Limits, Report, Save};
use tempfile::{NamedTempFile, tempdir};

use crate::{NASTY, REPORT, SAVE, assert_escapes_nasty, assert_fails, file_of, inspect, shown};

fn report_with(edit: impl FnOnce(&mut Report)) -> NamedTempFile {
    let mut report = Report::open_file(REPORT, "", &Limits::default()).unwrap();
    edit(&mut report);
    file_of(&report.export().unwrap())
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
    let mut save = Save::open_file(SAVE, "", &Limits::default()).unwrap();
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
    for (file, plain) in [(file_of(&save.export().unwrap()), SAVE), (report, REPORT)] {
        let text = shown(&mut inspect(&file, ""));
        assert_escapes_nasty(&text);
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
fn a_side_goes_by_the_name_that_its_report_gives_it() {
    for (cause, [first, second]) in [
        (DesyncCause::Check, ["store", "game"]),
        (DesyncCause::SyncTest, ["original", "reloaded"]),
        (DesyncCause::Reload, ["original", "rewritten"]),
    ] {
        let report = report_with(|it| it.cause = cause);
        assert!(
            shown(&mut inspect(&report, "")).contains(&format!("    {second:9}      6  73 77"))
        );
        let hint = format!("add --side {first} or --side {second}");
        assert_fails(&mut inspect(&report, "--table map --out -"), 1, &hint);
        for (side, len) in [(first, 90_000), (second, 90_002)] {
            let output = inspect(&report, "--table map --out - --side").arg(side).output();
            assert_eq!(output.unwrap().stdout.len(), len);
        }
    }
}

#[test]
fn a_record_that_cannot_be_written_out_says_why_and_touches_no_file() {
    let out = file_of(b"kept");
    for (file, options, code, words) in [
        (SAVE, "--table units --id 2", 1, r#"the save has no record 2 of "units""#),
        (SAVE, "--table map --side host", 1, "a save has no sides"),
        (REPORT, "--table map", 1, "add --side host or --side member"),
        (REPORT, "--table roads --side host", 1, "the report has no record 0"),
        (REPORT, "--table units --id 1 --side member", 1, "the side `member` has no record 1"),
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

//! What a report tells a person. The tests of `instep inspect` have the whole text of the fixture.

use instep::{DesyncCause, Evidence, Report};

use crate::{REPORT, open_report};

fn report(edit: impl FnOnce(&mut Report)) -> Report {
    let mut report = open_report(REPORT).unwrap();
    edit(&mut report);
    report
}

#[track_caller]
fn assert_has(text: &str, words: &str) {
    assert!(text.contains(words), "{text}");
}

#[test]
fn the_host_is_alone_only_against_two_or_more_who_agree() {
    for (hashes, is_alone) in [
        ([Some(1), Some(2), Some(2), None], true),
        ([Some(1), Some(2), Some(2), Some(2)], true),
        ([Some(1), Some(2), None, None], false),
        ([Some(1), Some(2), Some(2), Some(1)], false),
        ([Some(1), Some(2), Some(3), None], false),
        ([Some(1), None, Some(1), Some(1)], false),
    ] {
        let report = report(|report| {
            for (witness, hash) in report.witnesses.iter_mut().zip(hashes) {
                witness.state_hash = hash.map(|byte| [byte; 32]);
            }
        });
        assert_eq!(report.is_host_alone(), is_alone, "{hashes:?}");
        assert_eq!(report.to_string().contains("against the host"), is_alone);
    }
}

#[test]
fn a_report_with_nothing_to_compare_says_why() {
    for (evidence, words) in [
        (Evidence::HostForgot, "the host no longer held that checkpoint"),
        (Evidence::MemberSilent, "the member did not send its state"),
    ] {
        let bare = report(|it| (it.evidence, it.differences, it.unlisted) = (evidence, vec![], 0));
        assert_has(&bare.to_string(), words);
        assert!(!bare.to_string().contains("Records that differ"));
    }
}

#[test]
fn a_failure_and_a_check_are_told_in_their_own_words() {
    let failure = report(|it| it.cause = DesyncCause::Failure).to_string();
    assert_has(&failure, r#""小波" (42) could not execute version 412"#);
    let check = report(|it| (it.cause, it.host) = (DesyncCause::Check, it.member)).to_string();
    assert_has(&check, "the store has 90000 bytes, and the game 90002 bytes");
    assert!(!check.contains("host"), "{check}");
}

#[test]
fn the_short_form_says_what_it_leaves_out() {
    let long = report(|report| {
        let mut map = report.differences[0].clone();
        map.ranges[0].host = 0..1000;
        map.ranges.resize(20, map.ranges[1].clone());
        report.differences = vec![map; 40];
    });
    let (short, all) = (format!("{long}"), format!("{long:#}"));
    for words in ["... and 936 more bytes", "... and 12 more ranges", "... and 8 more records"] {
        assert_has(&short, words);
    }
    assert!(!all.contains("... and"));
    assert_eq!(all.matches("host bytes").count(), 40 * 20);
}

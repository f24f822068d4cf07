//! `instep inspect`, on replays.

use std::fs;

use instep::Config;

use crate::game::{Game, replay_of, replay_with_gap, spoil_second_keyframe};
use crate::{
    LOCKSTEP, NASTY, REPLAY, SAVE, assert_escapes_nasty, assert_fails, assert_has, ends, file_of,
    inspect, shown,
};

#[test]
fn a_replay_is_shown_with_all_but_its_actions() {
    assert!(shown(&mut inspect(REPLAY, "")).lines().eq(include_str!("replay.txt").lines()));
}

#[test]
fn all_shows_every_entry_and_keyframe() {
    let text = shown(&mut inspect(REPLAY, "--all"));
    assert_eq!(text.matches("  action for ").count(), 15);
    assert_has(
        &text,
        &[r#"10  action for seat 3, from "Player 3" (4); then turn 1"#, "|surrender|"],
    );

    let long = Game::new().record(1, None, |game| game.play(&"a".repeat(20)));
    assert_has(&shown(&mut inspect(&long, "")), &["... and 5 more lines", "21 keyframes"]);
    assert_eq!(shown(&mut inspect(&long, "--all")).matches("keyframe of").count(), 21);
}

#[test]
fn a_lockstep_replay_is_shown_with_its_tempo_and_on_request_its_frames_and_inputs() {
    let text = shown(&mut inspect(LOCKSTEP, ""));
    assert_has(
        &text,
        &["lockstep at 20 Hz", "Frames        138", "paused, at 100%", "running, at 200%"],
    );
    assert!(!text.contains("frame 1,") && !text.contains("then turn"));
    let text = shown(&mut inspect(LOCKSTEP, "--all"));
    assert_has(&text, &["frame 1, with 0 inputs", "seat 1         0  00 03", "missing seats 2"]);
}

#[test]
fn a_late_start_and_a_gap_are_said_and_are_no_damage() {
    let mut game = Game::new();
    game.play("abc");
    let late = shown(&mut inspect(&game.record(4, None, |game| game.play("d")), ""));
    assert_has(&late, &["3 to 4", "Finished      no", "Has gaps      yes", "start is missing"]);
    let text = shown(&mut inspect(&replay_with_gap(), ""));
    assert_has(&text, &["the entries after 2 are missing", "7  resume", "1 gap, 1 resume"]);
}

#[test]
fn a_keyframe_is_shown_as_a_save_is_and_its_records_written_out() {
    let replay = replay_of("abcdefghi");
    let text = shown(&mut inspect(&replay, "--keyframe 4"));
    assert_has(
        &text,
        &[r#"Keyframe of "Story""#, "Last entry    4", r#""story": 1 record, 8 bytes"#],
    );
    assert_eq!(shown(&mut inspect(&replay, "--table story --out -")), "once");
    assert_eq!(shown(&mut inspect(&replay, "--keyframe 8 --table story --out -")), "onceabcdefgh");
    for (options, words) in [
        ("--keyframe 5", "no keyframe of version 5; the nearest: 4, 8"),
        ("--table story --id 1 --out -", "the keyframe has no record 1"),
        ("--table story --side host --out -", "a replay has no sides"),
    ] {
        assert_fails(&mut inspect(&replay, options), 1, words);
    }
    assert_fails(&mut inspect(SAVE, "--keyframe 0"), 1, "a save has no keyframes");
}

#[test]
fn a_damaged_replay_is_shown_up_to_the_damage_and_exits_with_1_and_the_place() {
    let whole = fs::read(REPLAY).unwrap();
    // That is in the last entry, which a keyframe follows.
    let (mut flipped, late) = (whole.clone(), whole.len() - 300);
    flipped[late] ^= 1;
    let (longer, cut) = ([&whole[..], b"\n"].concat(), format!("it ends after {late} bytes"));
    for (bytes, words) in [
        (&whole[..late], &*cut),
        (&flipped, "plays up to version 24, and then the replay is altered"),
        (&longer, "plays up to version 25, and then the replay is altered"),
    ] {
        let file = file_of(bytes);
        assert_has(
            &ends(&mut inspect(&file, ""), 1, words),
            &["takes over as host", "20  keyframe"],
        );
        assert_eq!(ends(&mut inspect(&file, "--table map --out -"), 1, words), "a small map");

        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_fails(inspect(&file, "--all").stdout(writer), 1, words);
    }
    assert_fails(&mut inspect(&file_of(&whole[..100]), ""), 1, "is truncated");
    ends(&mut inspect(&replay_of("abcdefghi"), "--store-bytes 9"), 1, "version 8, and then");
}

#[test]
fn a_keyframe_that_does_not_unpack_is_damage_although_its_checksums_fit() {
    let replay = replay_of("abcdefghi");
    spoil_second_keyframe(&replay);
    for options in ["", "--keyframe 0"] {
        ends(&mut inspect(&replay, options), 1, "the keyframe of version 4 does not unpack");
    }
}

#[test]
fn a_replays_text_cannot_steer_a_terminal() {
    let mut config = Config::new("Story", "1.0", "Ann");
    config.content.insert(NASTY.into(), vec![]);
    let replay = Game::of(config, 7).record(4, None, |game| game.act(NASTY.as_bytes()));
    assert_escapes_nasty(&shown(&mut inspect(&replay, "--all")));
    assert_escapes_nasty(&ends(&mut crate::diff(&replay, &replay_of("a")), 1, ""));
}

#[cfg(target_os = "linux")]
#[test]
fn a_replay_is_inspected_and_compared_in_less_memory_than_its_size() {
    let action = vec![7; 100_000];
    let replay = Game::new().record(4, None, |game| (0..400).for_each(|_| game.act(&action)));
    for words in [r#"inspect "$1""#, r#"diff "$1" "$1""#] {
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &format!(r#"ulimit -d 20000 && exec "$0" {words}"#)]);
        shown(shell.arg(env!("CARGO_BIN_EXE_instep")).arg(&replay));
    }
}

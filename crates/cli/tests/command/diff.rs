//! `instep diff`.

use std::fs;
use std::path::Path;

use instep::{CheckpointChoice, Config, Limits, Save, Seat};
use tempfile::NamedTempFile;

use crate::game::{Game, replay_of, replay_with_gap, spoil_second_keyframe};
use crate::{
    NASTY, REPLAY, REPORT, SAVE, assert_escapes_nasty, assert_fails, assert_has, diff, ends,
    file_of, shown,
};

#[track_caller]
fn difference(first: impl AsRef<Path>, second: impl AsRef<Path>) -> String {
    ends(&mut diff(&first, &second), 1, "")
}

fn saved(save: &Save) -> NamedTempFile {
    file_of(&save.export().unwrap())
}

fn save_of(actions: &str) -> NamedTempFile {
    let mut game = Game::new();
    game.play(actions);
    saved(&game.save())
}

#[test]
fn one_match_is_the_same_wherever_its_keyframes_are() {
    let sparse = Game::new().record(3, None, |game| game.play("abcdefghi"));
    assert_eq!(shown(&mut diff(&replay_of("abcdefghi"), &sparse)), "");
    assert_eq!(shown(&mut diff(&replay_with_gap(), &replay_with_gap())), "");
    assert_eq!(shown(&mut diff(REPLAY, REPLAY)), "");
    assert_eq!(shown(&mut diff(SAVE, SAVE)), "");
}

#[test]
fn only_the_first_entry_and_the_first_keyframes_that_differ_are_shown() {
    let text = difference(replay_of("abcdefghijkl"), replay_of("abcdeFgHijkl"));
    assert!(text.lines().eq(include_str!("diff.txt").lines()), "{text}");
}

#[test]
fn the_field_of_the_entry_that_differs_is_named() {
    type Change = fn(&mut Game);
    let changes: [(Change, _); _] = [
        (|game| game.seat = Seat(1), "second action for seat 1"),
        (|game| game.turn_id = 5, "Turn\n    first  0, active seats 0\n    second 5,"),
        (|game| game.story[0] = b'O', "  State hash\n"),
        (|game| game.checkpoint = CheckpointChoice::No, "Checkpoint\n    first  true"),
    ];
    for (change, words) in changes {
        let other = Game::new().record(4, None, |game| {
            game.play("a");
            change(game);
            game.play("b");
        });
        let text = difference(replay_of("ab"), other);
        assert_has(&text, &["They first differ at version 2", words]);
        assert_eq!(text.matches("    first  ").count(), 1, "{text}");
    }
}

#[test]
fn a_long_action_is_shown_from_where_it_differs() {
    let [first, second] = [b'a', b'b'].map(|last| {
        let action = [&[0; 1000][..], &[last]].concat();
        Game::new().record(4, None, |game| game.act(&action))
    });
    assert_has(&difference(&first, &second), &["from byte 1000", "992  ", "|........a|"]);
    assert!(ends(diff(&first, &second).arg("--all"), 1, "").contains("976  00"));
}

#[test]
fn a_header_that_differs_is_shown_and_so_is_where_the_states_part() {
    let other =
        Game::of(Config::new("Story", "1.1", "Ann"), 8).record(4, None, |it| it.play("abX"));
    let parts = [
        "The matches differ",
        "Game version\n    first  \"1.0\"\n    second \"1.1\"\n  Seed",
        "They first differ at version 0",
        "Their states first differ at version 3.",
        "No keyframe that both have",
    ];
    assert_has(&difference(replay_of("abc"), other), &parts);
}

#[test]
fn versions_that_only_one_has_are_a_difference() {
    let (short, long) = (replay_of("ab"), replay_of("abcde"));
    assert_eq!(
        difference(&short, &long),
        "Only the second has versions 3 to 5: the first has ended.\n"
    );
    assert_eq!(
        difference(&long, &short),
        "Only the first has versions 3 to 5: the second has ended.\n"
    );

    let [late, strayed] = ["ab", "aB"].map(|actions| {
        let mut game = Game::new();
        game.play(actions);
        game.story = b"onceab".into();
        game.play("c");
        game.record(4, None, |game| game.play("de"))
    });
    let unseen = "Only the first has versions 0 to 2: the second starts later.\n";
    assert_eq!(difference(&long, late), unseen);
    assert_has(&difference(&long, strayed), &[unseen, "They differ before version 3"]);

    let text = difference(replay_of("abcdefgh"), replay_with_gap());
    assert_has(
        &text,
        &["versions 3 to 6: the second has a gap", "at version 7", "resume of a save"],
    );
}

#[test]
fn two_saves_differ_by_field_and_by_record() {
    let parts = ["The saves differ", "State hash", "Records that differ: 1", "first bytes 5..6"];
    assert_has(&difference(save_of("abc"), save_of("aBc")), &parts);

    let mut save = Save::open_file(SAVE, "", &Limits::default()).unwrap();
    save.names.values_mut().for_each(|name| *name = NASTY.into());
    let text = difference(SAVE, saved(&save));
    assert_escapes_nasty(&text);
    assert_eq!(text.lines().count(), 4);
}

#[test]
fn a_save_is_compared_with_the_replay_at_its_version() {
    let replay = replay_of("abcdef");
    for actions in ["", "abc", "abcd"] {
        assert_eq!(shown(&mut diff(&save_of(actions), &replay)), "");
    }
    assert_has(&difference(save_of("aB"), &replay), &["At version 2", "has no keyframe there"]);
    assert_has(&difference(save_of("aBcd"), &replay), &["Records that differ: 1", "|B|", "|b|"]);
    assert_has(&difference(&replay, save_of("aBcd")), &["Records that differ: 1", "|b|", "|B|"]);
    assert_has(&difference(&replay, save_of("abcdefg")), &["version 7, which the replay lacks"]);
}

#[test]
fn a_save_from_between_checkpoints_is_compared_by_its_entries_and_that_is_said() {
    let mut game = Game::new();
    game.checkpoint = CheckpointChoice::No;
    let replay = game.record(4, None, |game| game.play("ab"));
    game.driver.peer().begin_snapshot().unwrap();
    game.driver.peer().write("story", 0, &game.story).unwrap();
    assert_fails(&mut diff(&saved(&game.save()), &replay), 2, "the states were not compared");
}

#[test]
fn trouble_exits_with_2_after_showing_what_can_be_compared() {
    assert_fails(&mut diff(SAVE, "no such file"), 2, "cannot open \"no such file\"");
    assert_fails(&mut diff(SAVE, REPORT), 2, "format-1.report\" is a desync report");
    assert_fails(&mut diff(&file_of(b"a letter"), SAVE), 2, "not one of Instep's");

    let whole = fs::read(replay_of("aBcdef")).unwrap();
    let cut = file_of(&whole[..whole.len() - 50]);
    assert_has(&ends(&mut diff(&replay_of("abcdef"), &cut), 2, "is truncated"), &["at version 2"]);
    assert_fails(&mut diff(&cut, &cut), 2, "is truncated");
    assert_fails(&mut diff(&save_of("a"), &cut), 2, "is truncated");

    let spoiled = replay_of("abcdef");
    spoil_second_keyframe(&spoiled);
    ends(&mut diff(&replay_of("ab"), &spoiled), 2, "the keyframe of version 4 does not unpack");
}

#[test]
fn a_closed_pipe_does_not_hide_a_difference() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    ends(diff(SAVE, REPLAY).stdout(writer), 1, "");
}

//! What a peer's file has, whatever happened to the peer.

use std::fs;

use instep::action_log::Place;
use instep::wire::Recall;

use super::*;

#[test]
fn every_peer_records_the_same_match_and_the_head_says_which() {
    let (shelf, mut table) = (Shelf::new(), Table::lobby(3));
    table[HOST].peer().set_settings(b"fog").unwrap();
    table.run(secs(1));
    (0..3).for_each(|index| shelf.record(&table[index], index));
    table = table.started();
    play(&mut table, HOST, 25);
    finish(&mut table, HOST);

    for index in 0..3 {
        assert_eq!(recordings_ended(&mut table[index]), [Ok(Some(Version(26)))]);
        let bytes = fs::read(shelf.path(index)).unwrap();
        assert_is_whole_match(&bytes, &table[HOST]);
        let replay = open(&bytes);
        assert_eq!((replay.game(), replay.game_version(), replay.seed()), ("Tally", "1.0", 7));
        assert_eq!((replay.seats(), replay.recorded_by()), (&table.seats(), table[index].id));
        assert_eq!((&*replay.names()[&table[2].id], replay.settings()), ("Player 2", &b"fog"[..]));
        assert_eq!(Vec::from_iter(replay.keyframes()), [0, 10, 20, 26].map(Version));
        assert!(replay.is_finished() && !replay.has_gaps() && replay.damage().is_none());
    }
}

#[test]
fn a_replay_spans_a_repair_a_host_change_and_a_resumed_save() {
    let shelf = Shelf::new();
    let mut old = shelf.playing(4);
    old[2].diverges_at = Some(Version(5));
    play(&mut old, HOST, 30);
    old.until_all_in_step();
    assert_eq!(old[2].loads(), [LoadCause::Repair]);
    old.crash(HOST);
    let host = old.until_united(1..4);
    play(&mut old, host, 12);
    old.until_united(1..4);
    let save = old[3].peer().save().unwrap();
    // What is played after the save is no part of the match that resumes it.
    play(&mut old, host, 15);
    let ids = [old[2].id, old[3].id];
    drop(old);

    let mut table = Table::new();
    for id in ids {
        table.add_on(config("Back"), table.wires.add_as(id).unwrap());
    }
    table.gather();
    (0..2).for_each(|index| shelf.continue_recording(&table[index], index + 2));
    table[HOST].peer().begin_resume(&save, None).unwrap();
    table[HOST].peer().commit(save.turn.clone(), CheckpointChoice::Default).unwrap();
    table.until_united(0..2);
    play(&mut table, HOST, 5);
    finish(&mut table, HOST);

    assert_eq!(table[HOST].game.actions, 47);
    for index in 0..2 {
        assert_is_whole_match(&shelf.take(&table[index], index + 2), &table[HOST]);
    }
}

#[test]
fn a_save_between_checkpoints_is_verified_too_and_one_that_was_edited_is_not() {
    for is_edited in [false, true] {
        let shelf = Shelf::new();
        let mut old = shelf.playing(1);
        old[HOST].checkpoints = CheckpointChoice::No;
        play(&mut old, HOST, 3);
        old[HOST].peer().assign_seat(Seat(0), None).unwrap();
        old[HOST].peer().begin_snapshot().unwrap();
        old[HOST].game.write_all(&mut old[HOST].peer());
        let save = old[HOST].peer().save().unwrap();
        drop(old);

        let mut table = Table::lobby(1);
        shelf.continue_recording(&table[HOST], 0);
        table[HOST].peer().begin_resume(&save, None).unwrap();
        if is_edited {
            table[HOST].peer().write("map", 0, b"all gold").unwrap();
        }
        table[HOST].peer().commit(save.turn.clone(), CheckpointChoice::Default).unwrap();
        table.until_united([HOST]);
        finish(&mut table, HOST);
        let bytes = shelf.take(&table[HOST], 0);
        match is_edited {
            false => assert_is_whole_match(&bytes, &table[HOST]),
            true => assert_verdict(&verify(&bytes), Verdict::Diverged, 5, "not the game's state"),
        }
    }
}

#[test]
fn what_a_cut_off_host_did_alone_leaves_its_file() {
    let shelf = Shelf::new();
    let mut table = shelf.playing(3);
    play(&mut table, HOST, 13);
    table.until_all_in_step();
    table.set_apart(&[HOST], true);
    play(&mut table, HOST, 40);
    table.until_united(1..3);
    play(&mut table, 1, 9);
    table.set_apart(&[HOST], false);
    assert_eq!(table.until_united(0..3), 1);
    assert_eq!(table[HOST].loads(), [LoadCause::Superseded]);
    finish(&mut table, 1);
    assert_is_whole_match(&shelf.take(&table[HOST], HOST), &table[1]);
}

#[test]
fn a_member_that_crashes_continues_its_file_with_all_that_it_missed() {
    let shelf = Shelf::new();
    let mut table = shelf.playing(3);
    play(&mut table, HOST, 15);
    let bytes = shelf.take(&table[2], 2);
    fs::write(shelf.path(2), &bytes[..bytes.len() - 70]).unwrap();
    table.crash(2);
    // More than one answer holds.
    (0..1200).for_each(|_| table[HOST].act(Some(Seat(0)), MOVE));

    table.restart(2, &table[HOST].invite());
    shelf.continue_recording(&table[2], 2);
    table.until_all_in_step();
    finish(&mut table, HOST);
    assert_is_whole_match(&shelf.take(&table[2], 2), &table[HOST]);
}

#[test]
fn entries_that_nobody_holds_leave_a_gap_which_plays_and_does_not_verify() {
    let shelf = Shelf::new();
    let limits = |config: &mut Config| {
        (config.limits.payload_bytes, config.limits.log_bytes) = (1000, 64 << 10);
    };
    let mut table = Table::lobby_with(2, limits);
    shelf.record(&table[1], 1);
    table = table.started();
    play(&mut table, HOST, 4);
    table.until_all_in_step();
    table[1].holds_entries = true;
    (0..1000).for_each(|_| table[HOST].act(Some(Seat(0)), MOVE));
    table.run(secs(5));
    table[1].holds_entries = false;
    table.until_all_in_step();
    finish(&mut table, HOST);

    let bytes = shelf.take(&table[1], 1);
    assert!(open(&bytes).has_gaps());
    let viewer = watch_to_the_end(&bytes);
    assert_eq!((&viewer.game, viewer.loads()[1]), (&table[HOST].game, LoadCause::Seek));
    let found = verify(&bytes);
    assert!(found.verdict == Verdict::Incomplete && found.detail.contains("lacks"), "{found:?}");
}

#[test]
fn a_recording_that_starts_late_starts_at_the_latest_checkpoint() {
    let (shelf, mut table) = (Shelf::new(), Table::playing(2));
    play(&mut table, HOST, 6);
    table[HOST].checkpoints = CheckpointChoice::No;
    play(&mut table, HOST, 2);
    shelf.record(&table[HOST], 0);
    finish(&mut table, HOST);

    let bytes = shelf.take(&table[HOST], 0);
    assert_eq!((open(&bytes).first_version(), open(&bytes).action_count()), (Version(6), 2));
    assert_eq!(watch_to_the_end(&bytes).game, table[HOST].game);
    assert_verdict(&verify(&bytes), Verdict::Incomplete, 0, "lacks the entries up to version 6");
}

#[test]
fn the_file_has_an_entry_while_the_game_is_still_executing_it() {
    let shelf = Shelf::new();
    let mut table = shelf.playing(2);
    table[1].holds_entries = true;
    play(&mut table, HOST, 3);
    table.run(secs(1));
    table[1].peer().next_entry().unwrap().unwrap();

    let read = || Replay::open_file(shelf.path(1), "", &Limits::default());
    wait_for(|| read().map(|replay| replay.last_version()) == Ok(Version(1)));
    assert_eq!(read().unwrap().damage().map(Error::status), Some(Status::FileTruncated));
}

#[test]
fn an_older_file_is_kept_until_there_is_a_match_to_replace_it() {
    let shelf = Shelf::new();
    let mut table = shelf.playing(1);
    finish(&mut table, HOST);
    let older = shelf.take(&table[HOST], 0);
    table.frame();
    table.forget();

    shelf.record(&table[HOST], 0);
    let again = table[HOST].driver.start_recording(shelf.path(1), &RecordingOptions::default());
    assert_refused(again, Status::WrongPhase, "already recording");
    assert_eq!(shelf.take(&table[HOST], 0), older);
    table.frame();
    assert_eq!(table[HOST].recording_ends(), [Ok(None)]);

    shelf.continue_recording(&table[HOST], 0);
    let seats = table.seats();
    table[HOST].start_match(8, seats, vec![]);
    assert_refused(table[HOST].driver.stop_recording(), Status::BadArgument, "another match");
    assert_eq!(fs::read(shelf.path(0)).unwrap(), older);
    assert_eq!(fs::read_dir(shelf.0.path()).unwrap().count(), 1);
}

#[test]
fn a_replay_of_another_history_or_build_is_not_continued() {
    let shelf = Shelf::new();
    let (mut recorded, mut other) = (shelf.playing(1), Table::playing(1));
    play(&mut recorded, HOST, 5);
    other[HOST].act(None, MOVE);
    let (older, save) = (shelf.take(&recorded[HOST], 0), other[HOST].peer().save().unwrap());

    let table = resumed(&save, |host| shelf.continue_recording(host, 0));
    assert_refused(table[HOST].driver.stop_recording(), Status::BadArgument, "does not lead to");
    assert_eq!(fs::read(shelf.path(0)).unwrap(), older);

    // With the match at hand the refusal comes at once, in time to record without it.
    let mut options = RecordingOptions::default();
    options.continues = Some(shelf.path(0));
    let at_once = table[HOST].driver.start_recording(shelf.path(0), &options);
    assert_refused(at_once, Status::BadArgument, "does not lead to");
    shelf.record(&table[HOST], 2);
    assert_eq!(open(&shelf.take(&table[HOST], 2)).first_version(), save.version.next());

    let patched = Driver::offline(Config::new("Tally", "1.1", "Ann")).unwrap();
    let start = |options: &_| patched.start_recording(shelf.path(1), options);
    assert_refused(start(&options), Status::FileOfOtherBuild, "version \"1.0\"");
    options.continues = Some(shelf.path(9));
    assert_refused(start(&options), Status::NotFound, "9.replay");
    let nowhere = patched.start_recording(shelf.path(9).join("x"), &RecordingOptions::default());
    assert_refused(nowhere, Status::NotFound, "cannot write");
}

#[test]
fn a_replay_does_not_give_away_the_password() {
    let record = |password: &str| {
        let (shelf, mut table) = (Shelf::new(), cinema());
        table[HOST].peer().create_lobby(&options(|it| it.password = password.into())).unwrap();
        table.run(secs(1));
        shelf.record(&table[HOST], 0);
        shelf.take(&table.started()[HOST], 0)
    };
    assert_eq!(record("swordfish"), record(""));
}

#[test]
fn the_same_moves_roll_the_same_whoever_comes_and_goes_and_across_a_save() {
    let mut calm = Table::playing(2);
    play(&mut calm, HOST, 6);

    let mut rough = Table::playing(2);
    play(&mut rough, HOST, 2);
    rough.restart(1, &rough[HOST].invite());
    play(&mut rough, HOST, 2);
    let save = rough[HOST].peer().save().unwrap();
    let mut resumed = resumed(&save, |_| {});
    play(&mut resumed, HOST, 2);

    assert!(save.version > Version(4));
    assert_eq!(resumed[HOST].game, calm[HOST].game);
}

#[test]
fn a_level_that_is_played_again_does_not_continue_the_last_attempt() {
    for (map, is_finished) in [("a small map", true), ("a small map", false), ("another", false)] {
        let shelf = Shelf::new();
        let mut old = shelf.playing(1);
        play(&mut old, HOST, 5);
        if is_finished {
            finish(&mut old, HOST);
        }
        let older = shelf.take(&old[HOST], 0);

        let mut table = Table::lobby(1);
        shelf.continue_recording(&table[HOST], 0);
        table.start(map.into());
        assert_refused(table[HOST].driver.stop_recording(), Status::BadArgument, "another match");
        assert_eq!(fs::read(shelf.path(0)).unwrap(), older);
    }
}

#[test]
fn continuing_late_keeps_all_that_led_to_the_save_and_still_knows_another_history() {
    let shelf = Shelf::new();
    let (mut old, mut other) = (shelf.playing(1), Table::playing(1));
    play(&mut old, HOST, 5);
    other[HOST].act(None, MOVE);
    let saves = [&other, &old].map(|table| table[HOST].peer().save().unwrap());
    play(&mut old, HOST, 40);
    drop(old);

    let mut options = RecordingOptions::default();
    options.continues = Some(shelf.path(0));
    let [refused, started] = saves.map(|save| {
        let mut table = resumed(&save, |_| {});
        play(&mut table, HOST, 1);
        table[HOST].driver.start_recording(shelf.path(1), &options)
    });
    assert_refused(refused, Status::BadArgument, "does not lead to");
    assert_eq!(started, Ok(()));
    let replay = open(&fs::read(shelf.path(1)).unwrap());
    assert_eq!((replay.action_count(), replay.last_version()), (5, Version(7)));
}

#[test]
fn a_recording_that_is_continued_and_stopped_at_once_is_a_whole_copy() {
    let shelf = Shelf::new();
    let mut table = shelf.playing(1);
    play(&mut table, HOST, 3);
    let older = shelf.take(&table[HOST], 0);
    shelf.record_with(&table[HOST], 1, |options| options.continues = Some(shelf.path(0)));
    let copy = open(&shelf.take(&table[HOST], 1));
    assert_eq!((copy.chain_hash(), copy.damage()), (open(&older).chain_hash(), None));
}

#[test]
fn recalls_are_answered_at_a_members_own_rate_and_a_bad_one_costs_its_link() {
    let mut table = Table::playing(2);
    let (version, _, chain) = table[1].position().unwrap();
    table[HOST].act(Some(Seat(0)), &[7; 120_000]);
    table.until_all_in_step();
    let (sent, place) = (table[HOST].tap.record(), Place { version, chain: chain.into() });
    let recall = |count| ToHost::Recall(Recall { places: vec![place; count], through: Version(9) });
    for _ in 0..200 {
        table[1].tap.send(table[HOST].id, recall(1));
        table.frame();
    }
    let bytes: usize = sent.lock().iter().map(|message| message.encode().len()).sum();
    assert!((1_500_000..2_300_000).contains(&bytes), "{bytes} bytes in 4 s");

    table[1].tap.send(table[HOST].id, recall(65));
    table.run(secs(1));
    assert_eq!(table[1].reasons(), [Reason::BadMessage]);
}

//! Saving a match, and playing on from a save.

use crate::support::game::*;
use crate::support::*;

/// A lobby of these identities, in a game of this version. The first is the host.
fn lobby_of(ids: &[MemberId], game_version: &str) -> Table {
    let mut table = Table::new();
    for &id in ids {
        table.add_on(Config::new("Tally", game_version, "Player"), table.wires.add_as(id).unwrap());
    }
    table.gather();
    table
}

fn through_bytes(save: &Save) -> Save {
    Save::open(&save.export().unwrap(), "Tally", &Limits::default()).unwrap()
}

#[test]
fn a_save_is_resumed_by_another_host_after_a_patch_with_one_player_absent() {
    let mut old = Table::playing(4);
    old[HOST].peer().set_turn_limit(Some(secs(60))).unwrap();
    old[HOST].peer().kick(old[3].id).unwrap();
    old[HOST].act(Some(Seat(0)), END_TURN);
    old.run(secs(20));
    let save = through_bytes(&old[2].peer().save().unwrap());
    assert_eq!((&*save.game_version, &*save.names[&old[1].id]), ("1.0", "Player 1"));

    let mut table = lobby_of(&[old[2].id, old[1].id], "1.1");
    let mut host = table[HOST].peer();
    host.begin_resume(&save, None).unwrap();
    let upgraded = [save.read("map", 0).unwrap(), b" with rivers"].concat();
    host.write("map", 0, &upgraded).unwrap();
    assert_eq!(host.commit(save.turn.clone(), CheckpointChoice::Default), Ok(save.version.next()));
    drop(host);
    table.until_united(0..2);

    assert_eq!(table[1].game, Game { map: upgraded, ..old[1].game.clone() });
    assert_eq!([0, 1, 2, 3].map(|seat| table[1].is_ai(seat)), [true, false, false, true]);
    assert!(table[1].peer().turn_clock().unwrap().left.abs_diff(secs(40)) < secs(1));
    let request = table[1].propose(1, MOVE);
    table.until_united(0..2);
    assert_eq!(table[1].outcomes(request), [None]);

    for index in [HOST, 3] {
        let config = Config::new("Tally", "1.1", "Late");
        let late = table.add_on(config, table.wires.add_as(old[index].id).unwrap());
        table.join(late, "");
    }
    table.until(|table| !table[1].is_ai(0));
    table.until_united(0..3);
    assert_eq!(table[3].reasons(), [Reason::Banned]);
}

#[test]
fn a_save_may_be_given_other_seats_and_not_to_another_game() {
    let old = Table::playing(2);
    let save = old[1].peer().save().unwrap();
    let mut table = lobby_of(&[MemberId(70)], "1.0");
    let refused = table[HOST].peer().begin_resume(&save, None);
    assert_refused(refused, Status::BadArgument, "give the seats");
    let seats = [(Seat(1), Some(MemberId(70)))].into();
    table[HOST].peer().begin_resume(&save, Some(seats)).unwrap();
    table[HOST].peer().commit(save.turn.clone(), CheckpointChoice::Default).unwrap();
    table.until_united([HOST]);
    assert_eq!(table[HOST].game, old[1].game);
    assert_eq!([0, 1].map(|seat| table[HOST].is_ai(seat)), [true, false]);

    let other = Driver::offline(Config::new("Chess", "1.0", "Player")).unwrap();
    assert_refused(other.peer().begin_resume(&save, None), Status::FileOfOtherGame, "\"Tally\"");
}

#[test]
fn a_tables_name_with_its_terminator_is_refused_and_is_no_second_table() {
    let table = Table::playing(1);
    let mut host = table[HOST].peer();
    host.begin_action(None, MOVE).unwrap();
    assert_refused(host.write("map\0", 0, b""), Status::BadArgument, "NUL");
    assert_refused(host.read("map\0", 0), Status::BadArgument, "NUL");
    assert_refused(host.read(&"\0".repeat(100_000), 0), Status::LimitExceeded, "128");
}

#[test]
fn between_checkpoints_a_save_needs_a_snapshot() {
    let mut table = Table::playing(1);
    table[HOST].checkpoints = CheckpointChoice::No;
    table[HOST].act(Some(Seat(0)), MOVE);
    let mut host = table[HOST].peer();
    assert_refused(host.save(), Status::WrongPhase, "begin a snapshot");
    let stored = host.match_info().unwrap().state_hash;
    host.begin_snapshot().unwrap();
    table[HOST].game.write_all(&mut host);
    let save = host.save().unwrap();
    assert_eq!((save.version, host.match_info().unwrap().state_hash), (Version(1), stored));

    let mut resumed = lobby_of(&[host.id()], "1.0");
    resumed[HOST].peer().begin_resume(&save, None).unwrap();
    resumed[HOST].peer().commit(save.turn.clone(), CheckpointChoice::Default).unwrap();
    resumed.until_united([HOST]);
    assert_eq!(resumed[HOST].game, table[HOST].game);
}

#[test]
fn a_member_that_has_desynced_saves_the_last_state_that_was_agreed() {
    let mut table = Table::playing(2);
    table[HOST].act(Some(Seat(0)), MOVE);
    table.until_all_in_step();
    let agreed = table[HOST].peer().save().unwrap();
    table.wires.set_cut(table[1].id, table[HOST].id, true);
    table[1].diverges_at = Some(Version(2));
    table[HOST].act(Some(Seat(0)), MOVE);
    table.run(secs(1));
    assert_eq!(table[1].peer().save().unwrap().export(), agreed.export());
}

#[test]
fn a_save_in_the_games_own_format_starts_a_match() {
    let mut table = Table::lobby(2);
    let game = Game { seats: 3, turn: 40, tally: 99, ..Game::default() };
    let mut seats = table.seats();
    seats.insert(Seat(2), Some(MemberId(70)));
    let mut host = table[HOST].peer();
    assert_refused(
        host.begin_imported(7, Version(u64::MAX), seats.clone()),
        Status::BadArgument,
        "past the limit",
    );
    host.begin_imported(7, Version(5000), seats).unwrap();
    game.write_all(&mut host);
    host.commit(game.turn(), CheckpointChoice::Default).unwrap();
    drop(host);
    table.until_united(0..2);

    let request = table[1].propose(1, MOVE);
    table.until_united(0..2);
    assert!(table[1].has_seen(&Event::RequestApplied { request, version: Version(5001) }));
    assert!(table[1].is_ai(2));
}

#[test]
fn names_and_settings_outlast_the_lobby_and_a_resume() {
    let mut old = Table::playing(3);
    old[HOST].peer().set_settings(b"islands").unwrap();
    old.run(secs(1));
    old[HOST].peer().disband_lobby().unwrap();
    old.run(secs(1));
    let save = old[1].peer().save().unwrap();
    assert_eq!((save.names.len(), &save.settings[..]), (3, &b"islands"[..]));

    let mut table = lobby_of(&[old[1].id, old[2].id], "1.0");
    table[HOST].peer().begin_resume(&save, None).unwrap();
    table[HOST].peer().commit(save.turn.clone(), CheckpointChoice::Default).unwrap();
    table.until_united(0..2);
    let again = table[1].peer().save().unwrap();
    assert_eq!((&*again.names[&old[HOST].id], again.settings), ("Player 0", save.settings));
}

#[test]
fn a_resume_that_is_aborted_leaves_nothing_behind() {
    let mut old = Table::playing(2);
    old[HOST].peer().kick(old[1].id).unwrap();
    old.run(secs(1));
    let save = old[HOST].peer().save().unwrap();
    let mut table = lobby_of(&[old[HOST].id], "1.0");
    table[HOST].peer().begin_resume(&save, None).unwrap();
    table[HOST].peer().abort().unwrap();
    table.add_on(config("Kicked"), table.wires.add_as(old[1].id).unwrap());
    table.join(1, "");
    assert_eq!(table[1].endings(), []);
}

#[test]
fn a_single_players_seat_goes_to_whoever_resumes_under_another_id() {
    let first = Driver::offline(config("Ann")).unwrap();
    first.peer().create_lobby(&LobbyOptions::default()).unwrap();
    let seats = [(Seat(0), Some(first.peer().id())), (Seat(1), None)].into();
    first.peer().begin_match(7, seats).unwrap();
    first.peer().commit(Turn::default(), CheckpointChoice::Default).unwrap();
    let save = first.peer().save().unwrap();

    let table = lobby_of(&[MemberId(77), MemberId(78)], "1.0");
    let later = &table[HOST];
    later.peer().begin_resume(&save, None).unwrap();
    later.peer().commit(Turn::default(), CheckpointChoice::Default).unwrap();
    let holders = Vec::from_iter(later.peer().match_info().unwrap().seats.values().copied());
    assert_eq!(holders, [Some(MemberId(77)), None]);
}

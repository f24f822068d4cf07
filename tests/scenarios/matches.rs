//! How matches start and end, and what one leaves for the next.

use instep::wire::{Progress, Report, Stage};

use crate::seen;
use crate::support::game::*;
use crate::support::*;

#[test]
fn the_state_seed_and_seats_reach_everyone() {
    let mut table = Table::lobby(3);
    let (host, member) = (Some(table[HOST].id), Some(table[1].id));
    let seats =
        Seats::from([(Seat(0), host), (Seat(1), member), (Seat(2), None), (Seat(30), member)]);
    table[HOST].start_match(1234, seats.clone(), noise(100_000));
    table.until_started();

    for player in &table.players {
        let peer = player.peer();
        let info = peer.match_info().unwrap();
        assert_eq!((info.seed, info.seats, info.applied), (1234, &seats, Version(0)));
        assert_eq!((&player.game.map, player.loads()), (&noise(100_000), vec![LoadCause::Start]));
        assert_eq!(peer.lobby().unwrap().data[keys::GAME_STATE], "1");
    }
    let modes = [0, 1, 2].map(|index| table[index].peer().mode());
    assert_eq!(modes, [Mode::Multi, Mode::Multi, Mode::Spectator]);
}

#[test]
fn play_waits_until_everyone_has_loaded() {
    let mut table = Table::lobby(3);
    table[2].holds_loads = true;
    table.start(Vec::new());
    table.run(secs(100));
    let phases = [0, 1, 2].map(|index| table[index].peer().match_phase());
    assert_eq!(phases, [MatchPhase::Waiting, MatchPhase::Waiting, MatchPhase::Loading]);
    assert_eq!(table[1].health_of(table[2].id).state, MemberState::Loading);
    assert_refused(
        table[HOST].peer().begin_action(None, MOVE),
        Status::WrongPhase,
        "still loading",
    );

    table[2].holds_loads = false;
    table.until_started();
    assert!(table[HOST].has_seen(&Event::HostReady));
}

#[test]
fn the_wait_ends_when_the_one_who_is_loading_goes() {
    let ways_to_go: [fn(&mut Table); 4] = [
        |table| table[2].peer().leave_lobby(),
        |table| table[2].peer().quit_match().unwrap(),
        |table| table[HOST].peer().kick(table[2].id).unwrap(),
        |table| table.set_cut(2, true),
    ];
    for go in ways_to_go {
        let mut table = Table::lobby(3);
        table[2].holds_loads = true;
        table.start(Vec::new());
        table.run(secs(3));
        go(&mut table);
        assert!(table.until(|table| table[1].has_seen(&Event::MatchStarted)) <= secs(6));
    }
}

#[test]
fn the_wait_ends_when_a_load_never_does_and_the_latecomer_catches_up() {
    let mut table = Table::lobby(2);
    table[1].holds_loads = true;
    table.start(Vec::new());
    let took = table.until(|table| table[HOST].has_seen(&Event::HostReady));
    assert_eq!(took.as_secs() / 5, 120 / 5);
    table[HOST].act(Some(Seat(0)), MOVE);

    table[1].holds_loads = false;
    table.until_started();
    table.until_all_in_step();
    let states = [MemberState::Loading, MemberState::Timeout, MemberState::Ok];
    assert_eq!(table[HOST].states_of(table[1].id), states);
}

#[test]
fn an_aborted_start_leaves_the_lobby_as_it_was() {
    let mut table = Table::lobby(2);
    let absent = Seats::from([(Seat(0), Some(MemberId(99)))]);
    assert_refused(table[HOST].peer().begin_match(1, absent), Status::NotFound, "member 99");
    table[HOST].peer().begin_match(1, table.seats()).unwrap();
    table[HOST].peer().write("stray", 1, b"x").unwrap();
    table[HOST].peer().abort().unwrap();
    table.run(secs(1));
    assert_eq!((&table[HOST].events, &table[1].events), (&vec![], &vec![]));

    let table = table.started();
    assert_eq!(table[1].peer().tables().unwrap().collect::<Vec<_>>(), ["game", "map"]);
}

#[test]
fn one_who_leaves_while_the_opening_state_is_written_is_logged_as_gone() {
    let mut table = Table::lobby(3);
    let game = Game { seats: 3, ..Game::default() };
    table[HOST].peer().begin_match(1, table.seats()).unwrap();
    table[2].peer().leave_lobby();
    table.clock.advance(secs(1));
    game.write_all(&mut table[HOST].peer());
    table[HOST].peer().commit(game.turn(), CheckpointChoice::Default).unwrap();
    table.until_in_step([1]);

    let departure =
        table[1].peer().log_entry(Version(1)).map(|entry| (entry.kind(), entry.member()));
    assert_eq!(departure, Ok((EntryKind::Departure, Some(table[2].id))));
}

#[test]
fn two_matches_are_played_in_one_lobby() {
    let mut table = Table::lobby(3);
    table[HOST].peer().set_settings(b"large map").unwrap();
    table[1].peer().choose(b"Rome").unwrap();
    table.run(secs(1));

    let mut tallies = Vec::new();
    for seed in [1, 2] {
        table.forget();
        let seats = table.seats();
        table[HOST].start_match(seed, seats, noise(1000));
        table.until_started();
        table.pass_turn();
        table[1].propose(1, MOVE);
        table.until_all_in_step();
        table[HOST].end_match();
        table.until_all_in_step();
        table.run(secs(1));

        for player in &table.players {
            assert_eq!(
                (player.loads(), player.match_ends()),
                (vec![LoadCause::Start], vec![MatchEnd::Finished])
            );
            assert_eq!(player.position().unwrap().0, Version(4));
            let peer = player.peer();
            let lobby = peer.lobby().unwrap();
            assert_eq!(
                (&lobby.settings[..], &lobby.members[1].choice[..]),
                (&b"large map"[..], &b"Rome"[..])
            );
            assert_eq!((lobby.members.len(), &*lobby.data[keys::GAME_STATE]), (3, "0"));
            assert_eq!((peer.match_phase(), peer.mode()), (MatchPhase::None, Mode::None));
        }
        tallies.push(table[2].game.tally);
    }
    assert_ne!(tallies[0], tallies[1]);
}

#[test]
fn messages_of_the_previous_match_are_ignored() {
    let table = Table::lobby(2);
    let (from_host, from_member) = (table[HOST].tap.record(), table[1].tap.record());
    let mut table = table.started();
    table.pass_turn();
    table[1].propose(1, MOVE);
    table.until_all_in_step();
    table[HOST].end_match();
    table.until(|table| !table[HOST].match_ends().is_empty());
    let (old_from_host, old_from_member) = (from_host.lock().clone(), from_member.lock().clone());
    table.forget();
    table.start(b"another map".into());
    table.until_started();
    table.pass_turn();
    table.forget();

    for message in old_from_host {
        use ToMember::{Chunk, Entry, Offer, Play};
        if let Message::ToMember(Offer(_) | Chunk(_) | Entry(..) | Play(_)) = message {
            table[HOST].tap.send(table[1].id, message);
        }
    }
    for mut message in old_from_member {
        match &mut message {
            // With a fresh id, only its match gives it away.
            Message::ToHost(ToHost::Propose(_, proposal)) => proposal.request = RequestId(50),
            Message::ToHost(ToHost::Report(Report {
                game_state,
                progress: Some(Progress { stage, .. }),
                ..
            })) => {
                (*game_state, *stage) = (1, Stage::Quit);
            }
            _ => continue,
        }
        table[1].tap.send(table[HOST].id, message);
    }
    table.run(secs(3));

    assert_eq!((&table[HOST].events, &table[1].events), (&vec![], &vec![]));
    assert_eq!(table[HOST].position().unwrap().0, Version(2));
    table[1].propose(1, MOVE);
    table.until_all_in_step();
    assert_eq!(table[1].game.actions, 3);
}

#[test]
fn members_apply_what_remains_before_the_match_ends() {
    let mut table = Table::playing(3);
    table[2].holds_entries = true;
    (0..5).for_each(|_| table[HOST].act(Some(Seat(0)), MOVE));
    let crossing = table[1].propose(1, MOVE);
    table[HOST].end_match();
    table.run(secs(30));
    assert_eq!(
        (table[1].match_ends(), table[1].outcomes(crossing)),
        (vec![MatchEnd::Finished], vec![Some(Rejection::MatchEnded)])
    );
    assert_eq!(table[HOST].peer().match_phase(), MatchPhase::Ending);
    assert_refused(
        table[HOST].peer().begin_match(1, Seats::new()),
        Status::WrongPhase,
        "member 3 is still finishing",
    );

    table[2].holds_entries = false;
    table.until_all_in_step();
    assert_eq!((table[HOST].match_ends(), table[2].game.actions), (vec![MatchEnd::Finished], 5));
}

#[test]
fn a_member_that_never_finishes_is_left_behind_by_the_next_match() {
    let mut table = Table::playing(2);
    table[1].holds_entries = true;
    table[HOST].end_match();
    assert_eq!(table.until(|table| !table[HOST].match_ends().is_empty()).as_secs(), 120);

    table.forget();
    table.start(Vec::new());
    table.until_started();
    assert_eq!(table[1].match_ends(), [MatchEnd::LeftBehind]);
    table[1].holds_entries = false;
    table.pass_turn();
}

#[test]
fn the_end_does_not_wait_for_a_silent_member() {
    let cases = [
        (0, None, MatchEnd::Finished),
        (6, None, MatchEnd::Finished),
        (0, Some(Version(1)), MatchEnd::LeftBehind),
    ];
    for (silent_secs, diverges_at, its_end) in cases {
        let mut table = Table::playing(2);
        table[1].diverges_at = diverges_at;
        table.set_cut(1, true);
        table.run(secs(silent_secs));
        table[HOST].end_match();
        assert!(table.until(|table| !table[HOST].match_ends().is_empty()) < secs(6));

        table.set_cut(1, false);
        table.run(secs(2));
        assert_eq!((table[1].match_ends(), table[1].endings()), (vec![its_end], vec![]));
    }
}

#[test]
fn a_member_that_holds_the_end_finishes_after_the_host_has_gone() {
    let ways: [fn(&mut Peer); 2] = [Peer::leave_lobby, |host| host.disband_lobby().unwrap()];
    for go in ways {
        let mut table = Table::playing(2);
        table[1].holds_entries = true;
        table[HOST].act(Some(Seat(0)), MOVE);
        table[HOST].end_match();
        go(&mut table[HOST].peer());
        table.run(secs(1));
        assert_eq!(table[1].match_ends(), []);

        table[1].holds_entries = false;
        table.until(|table| table[1].position() == table[HOST].position());
        assert_eq!(table[1].match_ends(), [MatchEnd::Finished]);
    }
}

#[test]
fn a_member_quits_the_match_stays_in_the_lobby_and_plays_the_next() {
    let mut table = Table::playing(3);
    table[HOST].holds_requests = true;
    let request = table[2].propose(2, MOVE);
    table[2].peer().quit_match().unwrap();
    table.run(secs(1));
    table[HOST].holds_requests = false;
    table[HOST].act(Some(Seat(0)), MOVE);
    table.until_in_step([1]);
    assert_eq!((table[2].match_ends(), table[2].game.actions), (vec![MatchEnd::Quit], 0));
    assert_eq!(table[2].outcomes(request), [Some(Rejection::Abandoned)]);
    assert_eq!(table[1].states_of(table[2].id), [MemberState::Left]);
    assert_refused(table[HOST].peer().quit_match(), Status::WrongPhase, "end it");

    table[HOST].end_match();
    table.until(|table| !table[HOST].match_ends().is_empty());
    table.forget();
    table.started().pass_turn();
}

#[test]
fn losing_the_lobby_in_the_middle_of_an_entry_lets_the_game_finish_it() {
    let mut table = Table::playing(2);
    table[1].is_blocked = true;
    table[HOST].act(Some(Seat(0)), MOVE);
    table.run(secs(1));
    let entry = table[1].peer().next_entry().unwrap().unwrap();
    table[HOST].peer().kick(table[1].id).unwrap();
    table.run(secs(1));

    let Player { driver, game, .. } = &mut table[1];
    game.execute(&mut driver.peer(), entry.bytes());
    game.write(&mut driver.peer());
    assert_eq!(driver.peer().applied(), Ok(()));
    table[1].is_blocked = false;
    table.frame();
    assert_eq!(seen!(table[1], Event::Desync { version, .. } => version), []);
    assert_eq!(table[1].match_ends(), [MatchEnd::LeftLobby]);
}

#[test]
fn bytes_that_change_across_a_load_are_reported_and_are_not_fatal() {
    let mut table = Table::lobby(2);
    table[1].holds_loads = true;
    table.start(b"map".into());
    table.until(|table| !table[1].loads().is_empty());
    table[1].peer().write("map", 0, b"pam").unwrap();
    table[1].peer().write("cache", 4, b"").unwrap();
    assert_refused(table[1].peer().loaded(LoadId(9)), Status::BadArgument, "not 9");
    table[1].holds_loads = false;
    table.until_started();

    assert!(table[1].has_seen(&Event::LoadDiffers { table: "map".into(), id: 0, count: 2 }));
    table.pass_turn();
    assert_eq!(table[1].loads(), [LoadCause::Start]);
}

#[test]
fn a_load_whose_match_has_ended_is_not_asked_for_and_harmless_to_finish() {
    let mut table = Table::lobby(3);
    (table[1].holds_loads, table[2].is_blocked) = (true, true);
    table.start(Vec::new());
    table.run(secs(1));
    table[HOST].peer().disband_lobby().unwrap();
    table.run(secs(1));
    table[2].is_blocked = false;
    table.frame();

    assert_eq!((table[2].loads(), table[2].match_ends()), (vec![], vec![MatchEnd::LeftLobby]));
    table[1].peer().create_lobby(&LobbyOptions::default()).unwrap();
    assert_eq!(table[1].peer().loaded(LoadId(1)), Ok(()));
}

#[test]
fn a_quick_rematch_leaves_the_result_readable_until_the_game_hears_of_it() {
    let mut table = Table::playing(2);
    table[1].is_blocked = true;
    table[HOST].end_match();
    table.run(secs(1));
    assert!(table[1].apply_one());
    table.run(secs(1));
    table.start(b"the next map".into());
    table.run(secs(1));
    assert_eq!(Game::read(&table[1].peer()).map, b"a small map");

    table[1].is_blocked = false;
    table.until_started();
    assert_eq!(table[1].game.map, b"the next map");
}

#[test]
fn a_host_that_ends_and_leaves_at_once_still_sends_the_end() {
    let mut table = Table::playing(2);
    let mut host = table[HOST].peer();
    host.begin_end().unwrap();
    host.commit(Turn::default(), CheckpointChoice::Default).unwrap();
    host.leave_lobby();
    drop(host);
    table.run(secs(1));
    assert_eq!(table[1].match_ends(), [MatchEnd::Finished]);
}

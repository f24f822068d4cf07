//! The host goes, and the match or the lobby goes on under another.

use crate::seen;
use crate::support::HostNews::*;
use crate::support::game::*;
use crate::support::*;

const ANYTIME: Waivers = Waivers { turn: true, version: true };

#[test]
fn play_resumes_within_two_seconds_of_the_host_being_found_lost() {
    for (players, phase_ms) in (3..=16).flat_map(|players| [0, 340, 680].map(|ms| (players, ms))) {
        let mut table = Table::playing(players);
        table.wires.set_conditions(Conditions { delay: ms(50), ..Conditions::default() });
        table.run(secs(2) + ms(phase_ms));
        table.crash(HOST);
        table.until(|table| table.players.iter().any(|player| !player.host_news().is_empty()));

        let last = players - 1;
        let request = table[last].peer().propose(Seat(last as u32), ANYTIME, MOVE).unwrap();
        let took = table.until(|table| table.players[1..].iter().all(|one| one.game.actions == 1));
        assert!(took <= secs(2), "{players} players took {took:?}");
        assert_eq!(table[last].outcomes(request), [None]);
        for survivor in &table.players[1..] {
            assert_eq!(survivor.host_news(), [Lost(Reason::TimedOut), Changed(table[1].id)]);
            assert_eq!(survivor.loads(), []);
        }
    }
}

#[test]
fn a_lobby_outlives_its_host_with_all_that_was_agreed() {
    let mut table = Table::lobby(3);
    table[HOST].peer().set_settings(b"islands").unwrap();
    table[HOST].peer().set_lobby_data("Map", "small").unwrap();
    table[HOST].peer().set_turn_limit(Some(secs(90))).unwrap();
    table[2].peer().choose(b"Rome").unwrap();
    table.run(secs(1));
    table[HOST].holds_requests = true;
    let (invite, choice) = (table[HOST].invite(), table[1].peer().choose(b"Ur").unwrap());
    table[HOST].peer().leave_lobby();
    assert!(table.until(|table| table[2].host_news().len() == 2) < secs(1));
    assert_eq!(table[2].host_news(), [Lost(Reason::HostLeft), Changed(table[1].id)]);
    assert_eq!(table[2].reasons_for(table[HOST].id), [Reason::HostLeft]);

    let newcomer = table.add(config("Newcomer"));
    table[newcomer].join(&invite, "");
    table.run(secs(1));
    assert_eq!(table[1].outcomes(choice), [None]);
    let peer = table[newcomer].peer();
    let lobby = peer.lobby().unwrap();
    assert_eq!((lobby.host, &lobby.settings[..]), (table[1].id, &b"islands"[..]));
    assert_eq!((&*lobby.data["Map"], &*lobby.data[keys::OWNER]), ("small", "Player 1"));
    let choices: Vec<_> = lobby.members.iter().map(|member| &member.choice[..]).collect();
    assert_eq!(choices, [&b"Ur"[..], b"Rome", b""]);
    assert_eq!(peer.turn_clock().unwrap().limit, secs(90));
}

#[test]
fn the_password_and_the_bans_carry_over() {
    let mut table = Table::new();
    for name in ["Host", "Next", "Kicked", "Other"] {
        table.add(config(name));
    }
    table[HOST].peer().create_lobby(&options(|options| options.password = "open".into())).unwrap();
    table.frame();
    (1..4).for_each(|index| table.join(index, "open"));
    let mut table = table.started();

    // It ignores the kick, and comes looking for a host like any other survivor.
    table[2].tap.ignore_closes(true);
    table[HOST].peer().kick(table[2].id).unwrap();
    table.run(secs(1));
    table.crash(HOST);
    assert_eq!(table.until_united([1, 3]), 1);
    table.run(secs(40));
    assert!(table[1].reasons_for(table[2].id).contains(&Reason::Banned));
    assert!(table[1].is_ai(2) && table[1].peer().lobby().unwrap().present().count() == 2);

    let invite = table[1].invite();
    table.restart(2, &invite);
    table.restart(HOST, &invite);
    assert_eq!(
        (table[2].reasons(), table[HOST].reasons()),
        (vec![Reason::Banned], vec![Reason::WrongPassword])
    );
}

#[test]
fn the_host_may_die_at_any_message() {
    for last_words in 0..40 {
        // Seat 1 ends its turn, and then the AI plays seat 2 in three moves.
        let mut table = Table::lobby(4);
        table.players.iter_mut().for_each(|player| player.ai_moves = Some(3));
        let holders =
            [Some(0), Some(1), None, Some(2), Some(3)].map(|at| at.map(|at| table[at].id));
        table[HOST].start_match(7, (0..).map(Seat).zip(holders).collect(), Vec::new());
        table.until_started();
        table.pass_turn();
        table[HOST].tap.crash_after(last_words);
        let requests =
            [MOVE, END_TURN].map(|it| table[1].peer().propose(Seat(1), ANYTIME, it).unwrap());

        table.until(|table| (1..4).all(|index| !table[index].host_news().is_empty()));
        table.until(|table| (1..4).all(|index| table[index].game.turn == 3));
        table.until_united(1..4);
        assert_eq!(requests.map(|request| table[1].outcomes(request)), [[None], [None]]);
        assert_eq!(table[1].game.actions, 2 + 3 + 5, "after {last_words} messages");
        assert!((1..4).all(|index| table[index].loads() == [LoadCause::Start]));
    }
}

#[test]
fn a_successor_that_is_behind_is_handed_what_only_one_survivor_has() {
    let mut table = Table::playing(4);
    (1..3).for_each(|index| table.wires.set_cut(table[HOST].id, table[index].id, true));
    (0..200).for_each(|_| table[HOST].act(Some(Seat(0)), MOVE));
    table.run(ms(200));
    table.crash(HOST);
    assert_eq!(table.until_united(1..4), 1);
    assert_eq!((table[1].game.actions, table[3].loads()), (200, vec![]));
}

#[test]
fn a_successor_that_is_animating_is_ready_once_it_has_caught_up() {
    let mut table = Table::playing(3);
    table[1].holds_entries = true;
    (0..50).for_each(|_| table[HOST].act(Some(Seat(0)), MOVE));
    table[HOST].peer().leave_lobby();
    table.until(|table| table[1].peer().is_host());
    assert_refused(table[1].peer().begin_action(None, MOVE), Status::WrongPhase, "catching up");
    table[1].holds_entries = false;
    assert_eq!(table.until_united(1..3), 1);
    assert!(table[1].has_seen(&Event::HostReady));
}

#[test]
fn one_that_is_loading_desynced_or_a_spectator_is_passed_over() {
    let troubles: [fn(&mut Table); 3] = [
        |table| {
            table[1].holds_loads = true;
            table[HOST].peer().push_force_update(Some(table[1].id)).unwrap();
        },
        |table| {
            table[1].tap.rewrite(|it| (!matches!(it, Message::ToHost(_))).then_some(it));
            table[1].diverges_at = Some(Version(1));
            table[HOST].act(Some(Seat(0)), MOVE);
        },
        |table| table[HOST].peer().assign_seat(Seat(1), None).unwrap(),
    ];
    for trouble in troubles {
        let mut table = Table::playing(4);
        trouble(&mut table);
        table.run(secs(1));
        table.crash(HOST);
        table.until(|table| table[2].peer().is_host());
        table[1].holds_loads = false;
        table[1].tap.rewrite(Some);
        assert_eq!(table.until_united(1..4), 2);
    }
}

#[test]
fn the_successor_may_die_too_at_any_message() {
    for last_words in 0..30 {
        let mut table = Table::playing(5);
        table[HOST].act(Some(Seat(0)), MOVE);
        table.run(ms(200));
        table.crash(HOST);
        table.until(|table| !table[1].host_news().is_empty());
        table[1].tap.crash_after(last_words);
        let request = table[4].peer().propose(Seat(4), ANYTIME, MOVE).unwrap();
        table.until(|table| table[1].tap.has_crashed());
        table.until(|table| table[2].peer().is_host());
        table.until_united(2..5);
        assert_eq!((table[4].outcomes(request), table[4].game.actions), (vec![None], 2));
    }
}

#[test]
fn a_match_that_no_survivor_has_received_ends_with_a_reason() {
    let mut table = Table::lobby(3);
    table
        .wires
        .set_conditions(Conditions { bytes_per_second: Some(100_000), ..Conditions::default() });
    table.start(noise(1 << 20));
    table.run(secs(1));
    table.crash(HOST);
    table.until(|table| (1..3).all(|index| table[index].match_ends() == [MatchEnd::HostLost]));

    let seats = table.seats().into_iter().skip(1).collect::<Seats>();
    table[1].start_match(7, (0..).map(Seat).zip(seats.into_values()).collect(), Vec::new());
    table.until_united(1..3);
}

#[test]
fn an_end_that_one_survivor_has_is_everyones() {
    let mut table = Table::playing(3);
    table.wires.set_cut(table[HOST].id, table[1].id, true);
    table[HOST].act(Some(Seat(0)), MOVE);
    table[HOST].end_match();
    table.run(ms(200));
    table.crash(HOST);
    table.until(|table| !table[1].match_ends().is_empty());
    assert_eq!(
        (table[1].match_ends(), table[1].position()),
        (vec![MatchEnd::Finished], table[2].position())
    );
}

#[test]
fn a_host_whose_game_has_stopped_is_replaced_and_rejoins_when_it_wakes() {
    let mut table = Table::playing(3);
    table[HOST].is_blocked = true;
    let took = table.until(|table| table[1].peer().is_host());
    assert!((secs(119)..secs(123)).contains(&took), "{took:?}");
    table[HOST].is_blocked = false;
    assert_eq!(table.until_united(0..3), 1);
}

#[test]
fn a_lone_survivor_is_told_and_may_save_or_go_on_alone() {
    let mut table = Table::playing(2);
    assert_eq!(table[1].peer().go_on_alone(), Ok(false));
    table.set_apart(&[HOST], true);
    table.run(secs(600));
    assert_eq!(table[1].host_news(), [Lost(Reason::TimedOut), Stranded]);
    assert_eq!(table[1].peer().save().unwrap().version, Version(0));

    table[1].peer().go_on_alone().unwrap();
    table.set_apart(&[HOST], false);
    table.run(secs(60));
    for (index, other) in [(0, 1), (1, 0)] {
        assert!(
            table[index].peer().is_host_ready() && table[index].is_ai(other),
            "they never merge"
        );
    }
    table[HOST].peer().leave_lobby();
    table[HOST].join(&table[1].invite(), "");
    table.until_united(0..2);
    assert_eq!(seen!(table[1], Event::SeatChanged { is_ai, .. } => is_ai), [true, false]);
}

#[test]
fn after_a_goodbye_even_a_minority_goes_on() {
    let mut table = Table::playing(4);
    for index in [2, 3] {
        table.crash(index);
    }
    table[HOST].peer().leave_lobby();
    table.until_united([1]);
    assert_eq!(table[1].host_news(), [Lost(Reason::HostLeft), Changed(table[1].id)]);
}

#[test]
fn with_no_match_to_lose_a_lone_survivor_gives_up() {
    let mut table = Table::lobby(2);
    table.crash(HOST);
    table.run(secs(40));
    assert_eq!(
        (table[1].reasons(), table[1].peer().lobby_state()),
        (vec![Reason::TimedOut], LobbyState::None)
    );
}

#[test]
fn a_successor_that_goes_wrong_while_catching_up_steps_down_for_a_healthy_one() {
    let mishaps: [fn(&mut Player); 2] = [
        |successor| successor.diverges_at = Some(Version(2)),
        |successor| {
            successor.peer().next_entry().unwrap().unwrap();
            successor.peer().failed().unwrap();
        },
    ];
    for (mishap, players) in mishaps.into_iter().flat_map(|mishap| [(mishap, 3), (mishap, 5)]) {
        let mut table = Table::playing(players);
        table[1].holds_entries = true;
        (0..3).for_each(|_| table[HOST].act(Some(Seat(0)), MOVE));
        table.run(secs(1));
        table.crash(HOST);
        table.until(|table| table[2].host_news().len() == 2);
        mishap(&mut table[1]);
        table[1].holds_entries = false;
        assert!(table.until(|table| table[2].peer().is_host()) < secs(3));

        assert_eq!(table.until_united(1..players), 2);
        assert_eq!(
            (&table[1].game, table[1].loads()),
            (&table[HOST].game, vec![LoadCause::Repair])
        );
        assert!((2..players).all(|index| table[index].loads().is_empty()));
    }
}

#[test]
fn when_every_survivor_disagrees_with_the_log_one_of_them_prevails() {
    let mut table = Table::playing(3);
    (1..3).for_each(|index| table[index].holds_entries = true);
    table[HOST].game.cache = 5;
    table[HOST].act(Some(Seat(0)), MOVE);
    table.run(secs(1));
    table.crash(HOST);
    table.until(|table| table[1].peer().is_host());
    (1..3).for_each(|index| table[index].holds_entries = false);
    table.until_united(1..3);
    assert_eq!(table[1].game.actions, 1);
}

#[test]
fn a_host_of_two_that_restarts_hands_over_by_coming_back() {
    let mut table = Table::playing(2);
    table[HOST].act(Some(Seat(0)), MOVE);
    table.until_all_in_step();
    table.restart(HOST, &table[HOST].invite());
    assert_eq!(table.until_united(0..2), 1);
    table.run(secs(20));
    assert_eq!((table[HOST].game.actions, table[1].handovers(0)), (1, vec![]));
}

#[test]
fn a_backer_whose_entries_never_come_is_not_counted() {
    let mut table = Table::playing(3);
    table.wires.set_cut(table[HOST].id, table[1].id, true);
    table[HOST].act(Some(Seat(0)), MOVE);
    table.run(ms(200));
    table[2].tap.rewrite(|it| (!matches!(it, Message::Handover(..))).then_some(it));
    table.crash(HOST);
    table.until_united(1..3);
    assert_eq!((table[1].game.actions, table[2].loads()), (1, vec![]));
}

#[test]
fn a_successor_waits_for_those_who_are_still_loading_the_start() {
    let mut table = Table::lobby(3);
    table[2].holds_loads = true;
    table.start(Vec::new());
    table.run(secs(1));
    table.crash(HOST);
    table.run(secs(20));
    assert!(table[1].peer().is_host() && !table[1].has_seen(&Event::MatchStarted));
    table[2].holds_loads = false;
    table.until_united(1..3);
}

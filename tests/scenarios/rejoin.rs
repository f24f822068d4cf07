//! Players who drop out of a match, restart, or come late.

use crate::seen;
use crate::support::HostNews::*;
use crate::support::game::*;
use crate::support::*;

fn act(table: &mut Table, count: u64) {
    (0..count).for_each(|_| table[HOST].act(Some(Seat(0)), MOVE));
}

/// Cuts player 1 off for longer than its link lasts, while the host acts.
fn miss(table: &mut Table, actions: u64) {
    table.set_apart(&[1], true);
    table.run(secs(35));
    act(table, actions);
    table.set_apart(&[1], false);
    table.until_united(0..table.players.len());
}

#[test]
fn a_short_silence_costs_nothing() {
    let mut table = Table::playing(3);
    table.set_apart(&[1], true);
    act(&mut table, 5);
    table.run(secs(7));
    table.set_apart(&[1], false);
    table.until_united(0..3);
    assert_eq!(table[1].host_news(), [Lost(Reason::TimedOut), Found]);
    assert_eq!((table[1].loads(), table[HOST].reasons_for(table[1].id)), (vec![], vec![]));
}

#[test]
fn a_dropped_player_is_back_by_the_entries_that_it_missed() {
    let mut table = Table::playing(3);
    miss(&mut table, 300);
    assert_eq!(table[1].host_news(), [Lost(Reason::TimedOut), Stranded, Found]);
    assert_eq!((table[1].loads(), table[1].game.actions), (vec![], 300));
    assert_eq!(table[2].states_of(table[1].id).last(), Some(&MemberState::Ok));
}

#[test]
fn one_that_missed_too_much_loads_a_delta() {
    let mut table = Table::lobby(2);
    table.start(noise(1 << 20));
    table.until_started();
    table.forget();
    miss(&mut table, 1500);
    assert_eq!(table[1].loads(), [LoadCause::Rejoin]);
    assert!(seen!(table[1], Event::Transfer { total_bytes, .. } => total_bytes)[0] < 500);
}

#[test]
fn it_hears_what_changed_in_the_lobby_meanwhile() {
    let mut table = Table::playing(3);
    table.set_apart(&[1], true);
    table.run(secs(35));
    table[HOST].peer().set_settings(b"new").unwrap();
    table[2].peer().leave_lobby();
    table.set_apart(&[1], false);
    table.until_united(0..2);
    assert!(table[1].has_seen(&Event::SettingsChanged));
    assert_eq!(table[1].reasons_for(table[2].id), [Reason::Unknown]);
    assert_eq!(table[1].health_of(table[2].id).state, MemberState::Left);
}

#[test]
fn a_request_whose_answer_was_lost_has_its_true_outcome() {
    let mut table = Table::playing(2);
    let anytime = Waivers { turn: true, version: true };
    table.wires.set_cut(table[HOST].id, table[1].id, true);
    let requests = [MOVE, ILLEGAL, MOVE, ILLEGAL]
        .map(|action| table[1].peer().propose(Seat(1), anytime, action).unwrap());
    table.run(secs(1));
    miss(&mut table, 1500);
    table.run(secs(1));

    let outcomes = requests.map(|request| table[1].outcomes(request));
    assert_eq!(outcomes[..3], [[None], [Some(Rejection::Unheard)], [None]]);
    assert!(matches!(outcomes[3][..], [Some(_)]), "it is asked again, and rejected again");
    assert_eq!(table[HOST].game.actions, 1502);
}

#[test]
fn a_request_made_with_no_link_waits_for_the_next_and_talk_does_not() {
    let mut table = Table::lobby_with(2, |config| config.timeouts.takeover = secs(600)).started();
    table.pass_turn();
    table.set_apart(&[1], true);
    table.run(secs(35));
    let request = table[1].propose(1, MOVE);
    assert_refused(table[1].peer().send_chat("hello?"), Status::Busy, "no link to the host");
    table.set_apart(&[1], false);
    table.until(|table| !table[1].outcomes(request).is_empty());
    assert_eq!(table[1].outcomes(request), [None]);
}

#[test]
fn a_restarted_player_has_its_seat_and_its_requests_are_new() {
    let mut table = Table::playing(3);
    table.pass_turn();
    for _ in 0..3 {
        table[1].propose(1, MOVE);
        table.until_all_in_step();
    }
    table.restart(1, &table[HOST].invite());
    table.until_united(0..3);
    assert_eq!((table[1].loads(), table[1].peer().mode()), (vec![LoadCause::Join], Mode::Multi));

    let request = table[1].propose(1, MOVE);
    table.until_united(0..3);
    assert_eq!((table[1].outcomes(request), table[HOST].game.moves), (vec![None], 4));
}

#[test]
fn rejoining_a_long_match_takes_no_longer_than_a_short_one() {
    let [short, long] = [100, 100_000].map(|actions| {
        let mut table = Table::playing(2);
        table.crash(1);
        act(&mut table, actions);
        table.run(secs(40));
        let (start, sent) = (table.clock.now(), table[HOST].tap.record());
        table.restart(1, &table[HOST].invite());
        table.until_united(0..2);
        let is_entry =
            |message: &&Message| matches!(message, Message::ToMember(ToMember::Entry(..)));
        (table.clock.now() - start, sent.lock().iter().filter(is_entry).count())
    });
    assert_eq!(long, short);
}

#[test]
fn a_seat_keeps_its_holders_place_in_a_full_lobby() {
    let mut table = Table::new();
    for name in ["Host", "Player", "Stranger"] {
        table.add(config(name));
    }
    let options = options(|options| (options.max_members, options.late_join) = (2, true));
    table[HOST].peer().create_lobby(&options).unwrap();
    table.frame();
    table.join(1, "");
    let seats = table.seats().into_iter().take(2).collect();
    table[HOST].start_match(7, seats, Vec::new());
    table.until_united(0..2);

    table[1].peer().leave_lobby();
    table.run(secs(1));
    table.join(2, "");
    assert_eq!(table[2].reasons(), [Reason::LobbyFull]);
    table.join(1, "");
    table.until_united(0..2);
}

fn with_late_joiner() -> Table {
    let mut table = Table::new();
    for name in ["Host", "Late"] {
        table.add(config(name));
    }
    table[HOST].peer().create_lobby(&options(|options| options.late_join = true)).unwrap();
    table.frame();
    let seats = [(Seat(0), Some(table[HOST].id)), (Seat(1), None)].into();
    table[HOST].start_match(7, seats, b"a small map".into());
    table.until_united([HOST]);
    act(&mut table, 37);
    table.join(1, "");
    table.until_united(0..2);
    table
}

#[test]
fn a_late_joiner_draws_the_same_next_thousand_rolls() {
    let mut table = with_late_joiner();
    assert_eq!(
        (table[1].loads(), table[1].peer().mode()),
        (vec![LoadCause::Join], Mode::Spectator)
    );
    act(&mut table, 1000);
    table.until_united(0..2);
    assert_eq!((table[1].loads().len(), table[1].game.actions), (1, 1037));
}

#[test]
fn the_host_gives_a_late_joiner_a_seat() {
    let mut table = with_late_joiner();
    let late = table[1].id;
    assert_refused(
        table[HOST].peer().assign_seat(Seat(9), Some(late)),
        Status::NotFound,
        "no seat 9",
    );
    assert_refused(
        table[HOST].peer().assign_seat(Seat(1), Some(MemberId(99))),
        Status::NotFound,
        "not in the match",
    );
    table[HOST].peer().assign_seat(Seat(1), Some(late)).unwrap();
    table.pass_turn();
    let request = table[1].propose(1, MOVE);
    table.until_united(0..2);
    assert_eq!((table[1].outcomes(request), table[1].peer().mode()), (vec![None], Mode::Multi));
    assert_eq!(table[1].handovers(1), table[HOST].handovers(1));
}

#[test]
fn one_that_quit_the_match_follows_the_lobby_and_stays_out() {
    let mut table = Table::playing(4);
    table[1].peer().quit_match().unwrap();
    table.run(secs(1));
    table.crash(HOST);
    let host = table.until_united(2..4);
    table.run(secs(5));
    assert_eq!(table[1].host_news(), [Lost(Reason::TimedOut), Changed(table[host].id)]);
    assert_eq!((table[1].match_ends(), table[1].loads()), (vec![MatchEnd::Quit], vec![]));
    assert!(table[host].is_ai(1));
}

#[test]
fn after_the_clock_jumps_an_hour_everyone_is_back_and_no_turn_has_expired() {
    let mut table = Table::playing(4);
    table[HOST].peer().set_turn_limit(Some(secs(180))).unwrap();
    table.run(secs(1));
    table.clock.jump(secs(3600));
    table.run(secs(5));
    assert_eq!(table.until_united(0..4), HOST);
    for player in &table.players {
        assert!(player.events.len() < 40, "{:?}", player.events);
        assert_eq!((player.loads(), player.endings()), (vec![], vec![]));
        assert!(player.peer().turn_clock().unwrap().left > secs(160));
    }
}

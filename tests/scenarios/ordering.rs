//! One order of actions, and one outcome for each request.

use instep::wire::Proposal;

use crate::seen;
use crate::support::game::*;
use crate::support::*;

#[test]
fn a_members_action_is_checked_executed_and_sent_to_all() {
    let mut table = Table::playing(3);
    table.pass_turn();
    let request = table[1].propose(1, MOVE);
    table.until_all_in_step();

    assert!(table[1].has_seen(&Event::RequestApplied { request, version: Version(3) }));
    for player in &table.players {
        let peer = player.peer();
        let entry = peer.log_entry(Version(3)).unwrap();
        assert_eq!((entry.seat(), entry.bytes()), (Some(Seat(1)), MOVE));
        assert_eq!((entry.member(), entry.request()), (Some(table[1].id), Some(request)));
        assert_eq!(peer.log_entry(Version(0)).unwrap().kind(), EntryKind::Start);
    }
}

#[test]
fn a_double_click_and_its_retry_execute_once() {
    let mut table = Table::playing(3);
    table.pass_turn();
    let sent = table[1].tap.record();
    let (first, second) = (table[1].propose(1, MOVE), table[1].propose(1, MOVE));
    table.until_all_in_step();
    for retry in
        sent.lock().iter().filter(|sent| matches!(sent, Message::ToHost(ToHost::Propose(..))))
    {
        table[1].tap.send(table[HOST].id, retry.clone());
    }
    table.until_all_in_step();

    assert_eq!(table[HOST].game.actions, 3, "the turn's end and start, and one move");
    assert_eq!(table[1].outcomes(first), [None]);
    assert_eq!(table[1].outcomes(second), [Some(Rejection::Stale)]);
    table.assert_untroubled(0..3);
}

#[test]
fn a_retry_executes_once_even_with_every_check_waived() {
    let mut table = Table::playing(2);
    let sent = table[1].tap.record();
    let waivers = Waivers { turn: true, version: true };
    let request = table[1].peer().propose(Seat(1), waivers, MOVE).unwrap();
    let retry = sent.lock().pop().unwrap();
    assert!(matches!(retry, Message::ToHost(ToHost::Propose(_, Proposal { .. }))));
    table[1].tap.send(table[HOST].id, retry);
    table.until_all_in_step();

    assert_eq!((table[HOST].game.actions, table[1].outcomes(request)), (1, vec![None]));
}

#[test]
fn ending_a_turn_is_answered_by_its_end_and_the_next_start() {
    let mut table = Table::playing(3);
    table.pass_turn();
    table[1].propose(1, END_TURN);
    table.until_all_in_step();

    let peer = table[2].peer();
    let actions = [3, 4].map(|version| peer.log_entry(Version(version)).unwrap());
    assert_eq!(
        actions.map(|entry| (entry.seat(), entry.bytes())),
        [(Some(Seat(1)), END_TURN), (None, START_TURN)]
    );
    assert_eq!(*peer.match_info().unwrap().turn, Turn { id: 2, active: vec![Seat(2)] });
}

#[test]
fn the_library_checks_seat_and_turn_and_the_game_checks_the_rest() {
    let mut table = Table::playing(3);
    table.pass_turn();
    let anothers_seat = table[2].propose(1, MOVE);
    let waivers = Waivers { turn: true, version: true };
    let anothers_seat_waived = table[2].peer().propose(Seat(1), waivers, MOVE).unwrap();
    let no_such_seat = table[2].propose(99, MOVE);
    let out_of_turn = table[2].propose(2, MOVE);
    let illegal = table[1].propose(1, ILLEGAL);
    let legal = table[1].propose(1, MOVE);
    table.until_all_in_step();

    for request in [anothers_seat, anothers_seat_waived, no_such_seat] {
        assert_eq!(table[2].outcomes(request), [Some(Rejection::NotYourSeat)]);
    }
    assert!(matches!(
        table[2].outcomes(out_of_turn)[..],
        [Some(Rejection::NotYourTurn | Rejection::Stale)]
    ));
    let (rejection, game_code) = (Rejection::ByGame, ILLEGAL_CODE);
    assert!(table[1].has_seen(&Event::RequestRejected { request: illegal, rejection, game_code }));
    assert_eq!(table[1].outcomes(legal), [None]);
    assert_eq!(table[HOST].requests.len(), 2, "the game sees only what passed the library");
    table.assert_untroubled(0..3);

    let out_of_turn = table[2].propose(2, MOVE);
    table.run(secs(1));
    assert_eq!(table[2].outcomes(out_of_turn), [Some(Rejection::NotYourTurn)]);
}

#[test]
fn a_surrender_out_of_turn_is_accepted_and_the_crossed_request_is_stale() {
    let mut table = Table::playing(3);
    table.pass_turn();
    let waivers = Waivers { turn: true, version: true };
    let surrender = table[2].peer().propose(Seat(2), waivers, b"surrender").unwrap();
    table.clock.advance(ms(1));
    let in_flight = table[1].propose(1, MOVE);
    table.until_all_in_step();

    assert_eq!(table[2].outcomes(surrender), [None]);
    assert_eq!(table[HOST].requests[0].waivers, waivers, "the host's game sees what was waived");
    assert_eq!(table[1].outcomes(in_flight), [Some(Rejection::Stale)]);
}

#[test]
fn simultaneous_turns_waive_the_version() {
    let mut table = Table::playing(3);
    table[HOST].holds_requests = true;
    let everyone = Turn { id: 0, active: vec![Seat(0), Seat(1), Seat(2)] };
    let waivers = Waivers { version: true, ..Waivers::default() };
    let requests = [0, 1, 2]
        .map(|seat| table[seat as usize].peer().propose(Seat(seat), waivers, MOVE).unwrap());
    table.players.iter_mut().for_each(|player| player.holds_entries = true);
    table.run(secs(1));

    let mut host = table[HOST].peer();
    host.begin_action(None, START_TURN).unwrap();
    host.commit(everyone.clone(), CheckpointChoice::Default).unwrap();
    let mut seats = Vec::new();
    while let Some(request) = host.next_request().unwrap() {
        host.begin_request(&request.bytes).unwrap();
        host.commit(everyone.clone(), CheckpointChoice::Default).unwrap();
        seats.extend(request.seat);
    }
    drop(host);
    table.run(secs(1));
    assert_eq!(seats, everyone.active);
    assert_eq!(table[HOST].outcomes(requests[HOST]), [None], "a host may ask itself");
}

#[test]
fn a_departure_makes_no_request_stale() {
    let mut table = Table::playing(3);
    table.pass_turn();
    table[2].peer().leave_lobby();
    table.clock.advance(ms(5));
    let request = table[1].propose(1, MOVE);
    table.until_in_step([1]);

    assert_eq!(table[1].peer().log_entry(Version(3)).unwrap().kind(), EntryKind::Departure);
    assert_eq!(table[1].outcomes(request), [None]);
}

#[test]
fn a_burst_of_follow_ups_reaches_everyone() {
    let mut table = Table::playing(4);
    table[HOST].act(Some(Seat(0)), END_TURN);
    table[HOST].act(None, START_TURN);
    (0..200).for_each(|_| table[HOST].act(Some(Seat(1)), &[7; 4000]));
    table.until_all_in_step();

    assert_eq!(table[3].position().unwrap().0, Version(202));
    table.assert_untroubled(0..4);
}

#[test]
fn a_member_fifty_actions_behind_is_ok() {
    let mut table = Table::playing(3);
    table[1].holds_entries = true;
    (0..50).for_each(|_| table[HOST].act(Some(Seat(0)), MOVE));
    table.run(secs(200));
    let behind = table[1].peer().match_info().map(|info| (info.applied, info.received));
    assert_eq!(behind, Ok((Version(0), Version(50))));
    assert_eq!(table[2].health_of(table[1].id).state, MemberState::Ok);

    while table[1].apply_one() {
        table.run(ms(300));
    }
    table.until_all_in_step();
    table.assert_untroubled(0..3);
}

#[test]
fn an_aborted_action_reaches_nobody_and_the_host_rolls_back() {
    let mut table = Table::playing(2);
    table.pass_turn();
    table[HOST].checkpoints = CheckpointChoice::No;
    (0..3).for_each(|_| table[HOST].act(Some(Seat(1)), MOVE));
    table.until_all_in_step();
    let before = (table[HOST].game.clone(), table[HOST].position());

    let request = table[1].propose(1, THROW);
    table.until(|table| table[HOST].has_seen(&Event::HostReady));
    assert_eq!((table[HOST].game.clone(), table[HOST].position()), before);
    let loads = seen!(table[HOST], Event::Load { cause, version, .. } => (cause, version));
    assert_eq!(loads, [(LoadCause::Abort, Version(2))], "it loads, then applies the three since");

    table[HOST].checkpoints = CheckpointChoice::Yes;
    table[HOST].act(Some(Seat(1)), MOVE);
    table.until_all_in_step();
    assert_eq!(table[1].outcomes(request), [Some(Rejection::Aborted)]);
    assert_eq!(table[1].game.actions, 6);
    table.assert_untroubled([1]);
}

#[test]
fn a_host_that_is_rolling_back_cannot_begin() {
    let mut table = Table::playing(2);
    table[HOST].act(Some(Seat(0)), THROW);
    assert_refused(table[HOST].peer().begin_action(None, MOVE), Status::WrongPhase, "catching up");
}

#[test]
fn repeated_aborts_at_one_version_raise_an_event() {
    let mut table = Table::playing(2);
    for action in [THROW, THROW, MOVE, THROW, THROW, THROW, THROW] {
        table[HOST].act(Some(Seat(0)), action);
        table.until_all_in_step();
    }
    let raised = seen!(table[HOST], Event::RepeatedAbort { version, count } => (version.0, count));
    assert_eq!(raised, [(1, 3), (1, 4)]);
}

#[test]
fn calls_out_of_order_are_refused_and_change_nothing() {
    let mut table = Table::playing(2);
    let wrong_phase = |result: Result<()>, words| assert_refused(result, Status::WrongPhase, words);
    let mut host = table[HOST].peer();
    wrong_phase(host.abort(), "no entry has been begun");
    wrong_phase(host.write("game", 0, b""), "during an entry, a load or a snapshot");
    wrong_phase(host.begin_request(MOVE), "no request to answer");
    wrong_phase(host.begin_match(1, Seats::new()), "a match is running");
    assert_refused(host.begin_action(Some(Seat(9)), MOVE), Status::NotFound, "no seat 9");
    host.begin_action(None, MOVE).unwrap();
    wrong_phase(host.begin_action(None, MOVE), "entry 1 was begun");
    assert_eq!(host.next_request(), Ok(None));
    wrong_phase(host.begin_end(), "entry 1 was begun");
    wrong_phase(host.applied(), "no entry is being applied");
    let unknown_seat = Turn { id: 0, active: vec![Seat(9)] };
    assert_refused(host.commit(unknown_seat, CheckpointChoice::Yes), Status::NotFound, "no seat 9");
    host.abort().unwrap();
    drop(host);
    assert_refused(table[1].peer().begin_action(None, MOVE), Status::NotHost, "host");

    table.until_all_in_step();
    table.pass_turn();
    table.assert_untroubled([1]);
}

#[test]
fn draws_outside_an_entry_do_not_disturb_the_shared_stream() {
    let mut table = Table::playing(2);
    for _ in 0..5 {
        let previews = [HOST, 1].map(|index| table[index].peer().random().next_u64());
        assert_ne!(previews[0], previews[1]);
        table[1].peer().random().next_u64();
        table[HOST].act(Some(Seat(0)), MOVE);
        table.until_all_in_step();
    }
    table.assert_untroubled([1]);
}

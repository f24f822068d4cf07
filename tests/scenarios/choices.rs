//! Settings and choices, and what happens to them as a match starts.

use crate::support::game::*;
use crate::support::*;

fn choices(player: &Player) -> Vec<Vec<u8>> {
    player.peer().lobby().unwrap().members.iter().map(|one| one.choice.to_vec()).collect()
}

#[test]
fn settings_come_on_change_on_entering_and_on_request() {
    let mut table = Table::lobby(2);
    table[HOST].peer().set_settings(b"islands").unwrap();
    table[HOST].peer().set_settings(b"islands").unwrap();
    let late = table.add(config("Late"));
    table.join(late, "");
    for player in &table.players {
        assert_eq!(player.peer().lobby().unwrap().settings, b"islands"[..]);
    }
    let told = |table: &Table| crate::seen!(table[1], Event::SettingsChanged => ()).len();
    assert_eq!(told(&table), 1);

    table[1].peer().request_settings().unwrap();
    table.run(secs(1));
    assert_eq!(told(&table), 2);
    assert_refused(table[1].peer().set_settings(b"mine"), Status::NotHost, "host");
}

#[test]
fn of_two_who_pick_one_civilisation_the_first_gets_it() {
    let mut table = Table::lobby(3);
    let requests = [1, 2].map(|index| table[index].peer().choose(b"Rome").unwrap());
    let own = table[HOST].peer().choose(b"Mali").unwrap();
    table.run(secs(1));

    assert_eq!(
        (table[HOST].outcomes(own), table[1].outcomes(requests[0])),
        (vec![None], vec![None])
    );
    let (rejection, game_code) = (Rejection::ByGame, ILLEGAL_CODE);
    assert!(table[2].has_seen(&Event::RequestRejected {
        request: requests[1],
        rejection,
        game_code
    }));
    for player in &table.players {
        assert_eq!(choices(player), [&b"Mali"[..], b"Rome", b""]);
        assert!(player.has_seen(&Event::ChoiceChanged(table[1].id)));
    }
}

#[test]
fn a_choice_that_crosses_the_start_is_rejected() {
    let mut table = Table::lobby(3);
    table[HOST].holds_requests = true;
    let waiting = table[1].peer().choose(b"Rome").unwrap();
    table.run(secs(1));
    let in_flight = table[2].peer().choose(b"Mali").unwrap();
    table.start(Vec::new());
    table[HOST].holds_requests = false;
    table.until_started();

    assert_eq!(table[1].outcomes(waiting), [Some(Rejection::MatchStarted)]);
    assert_eq!(table[2].outcomes(in_flight), [Some(Rejection::MatchStarted)]);
    assert!(table.players.iter().all(|player| choices(player) == [b""; 3]));
}

#[test]
fn someone_still_connecting_at_the_start_is_wholly_in_or_wholly_out() {
    let mut fates = Vec::new();
    for head_start_ms in (0..200).step_by(10) {
        let mut table = Table::lobby(2);
        let seats = table.seats();
        let late = table.add(config("Late"));
        table[late].join(&table[HOST].invite(), "");
        table.clock.advance(ms(head_start_ms));
        table[HOST].start_match(1, seats, Vec::new());
        table.run(secs(2));

        let is_in = table[late].has_seen(&Event::MatchStarted);
        if is_in {
            assert_eq!(table[late].peer().mode(), Mode::Spectator);
            table.pass_turn();
        } else {
            assert_eq!(table[late].reasons(), [Reason::MatchRunning]);
            assert_eq!(table[HOST].reasons_for(table[late].id), [Reason::MatchRunning]);
        }
        assert_eq!(table[1].peer().lobby().unwrap().member(table[late].id).is_some(), is_in);
        fates.push(is_in);
    }
    fates.dedup();
    assert_eq!(fates, [false, true]);
}

#[test]
fn a_request_that_was_taken_must_be_answered_in_kind() {
    let mut table = Table::lobby(2);
    table[HOST].holds_requests = true;
    let request = table[1].peer().choose(b"Rome").unwrap();
    table.run(secs(1));
    let mut host = table[HOST].peer();
    assert_eq!(host.next_request().unwrap().unwrap().kind(), RequestKind::Choice);
    assert_refused(host.next_request(), Status::WrongPhase, "has not been answered");
    assert_refused(host.begin_match(1, Seats::new()), Status::WrongPhase, "has not been answered");
    assert_refused(host.begin_request(b""), Status::WrongPhase, "for a choice");
    host.accept_choice().unwrap();
    drop(host);
    table.run(secs(1));
    assert_eq!(table[1].outcomes(request), [None]);
}

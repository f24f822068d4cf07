//! Heartbeats, pings and member states.

use crate::seen;
use crate::support::game::*;
use crate::support::*;

#[test]
fn everyone_sees_everyones_ping() {
    let mut table = Table::lobby(3);
    let slow = Conditions { delay: ms(180), ..Conditions::default() };
    table.wires.set_path(table[HOST].id, table[2].id, slow);
    table.run(secs(4));
    for player in &table.players {
        let pings = [0, 1, 2].map(|index| player.health_of(table[index].id).ping_ms);
        assert_eq!(pings, [0, 40, 200]);
    }
}

#[test]
fn the_ping_is_right_when_the_round_trip_outlasts_the_heartbeat() {
    let mut table = Table::playing(2);
    table.wires.set_conditions(Conditions { delay: ms(1750), ..Conditions::default() });
    table.run(secs(20));
    assert_eq!([HOST, 1].map(|index| table[index].health_of(table[1].id).ping_ms), [3500, 3500]);
    table.assert_untroubled(0..2);
}

#[test]
fn a_game_thread_that_blocks_for_a_minute_causes_no_timeout() {
    for blocked in [HOST, 1] {
        let mut table = Table::playing(3);
        table.pass_turn();
        table[1].propose(1, MOVE);
        table[blocked].is_blocked = true;
        table.run(secs(60));
        table[blocked].is_blocked = false;
        table.until_all_in_step();

        assert_eq!(table[2].game.actions, 3);
        assert_eq!(seen!(table[2], Event::MemberStateChanged(_, state) => state), []);
        table.assert_untroubled(0..3);
    }
}

#[test]
fn a_game_that_stops_calling_times_out_after_two_minutes_and_comes_back() {
    // One other player is too few to replace a host.
    for (blocked, watcher) in [(HOST, 1), (1, HOST)] {
        let mut table = Table::playing(2);
        table[blocked].is_blocked = true;
        let took = table.until(|table| !table[watcher].states_of(table[blocked].id).is_empty());
        assert!((secs(120)..secs(122)).contains(&took), "{took:?}");
        table[blocked].is_blocked = false;
        table.run(secs(2));
        assert_eq!(
            table[watcher].states_of(table[blocked].id),
            [MemberState::Timeout, MemberState::Ok]
        );
    }
}

#[test]
fn silence_is_a_timeout_on_both_sides_and_play_resumes_after_it() {
    let mut table = Table::playing(3);
    table.set_cut(1, true);
    table[HOST].act(Some(Seat(0)), MOVE);
    let took = table.until(|table| !table[2].states_of(table[1].id).is_empty());
    assert!((secs(4)..ms(5100)).contains(&took), "{took:?}");
    table.run(secs(10));
    table.set_cut(1, false);
    table.until_all_in_step();
    table.run(secs(2));

    let there_and_back = [MemberState::Timeout, MemberState::Ok];
    assert_eq!(table[2].states_of(table[1].id), there_and_back);
    assert_eq!(table[1].states_of(table[HOST].id), there_and_back);
    assert_eq!(table[1].loads(), []);
}

#[test]
fn a_member_in_the_menu_during_play_is_noticed_unless_it_is_loading() {
    let mut table = Table::playing(3);
    table[1].holds_loads = true;
    table[HOST].peer().push_force_update(Some(table[1].id)).unwrap();
    table.run(secs(1));
    for index in [1, 2] {
        table[index].peer().set_game_state(0);
    }
    table[HOST].peer().set_game_state(5);
    table.run(secs(3));

    assert_eq!(table[HOST].states_of(table[1].id), [MemberState::Loading]);
    assert_eq!(table[HOST].states_of(table[2].id), [MemberState::Disconnected]);
    assert_eq!(table[2].health_of(table[HOST].id).game_state, 5);
}

#[test]
fn every_disconnect_gives_both_sides_a_reason() {
    use {LinkState::*, Reason::*};
    type Cause = fn(&mut Table);
    let causes: [(Cause, Reason, LinkState, MemberState); 3] = [
        (|table| table[1].peer().leave_lobby(), Left, None, MemberState::Left),
        (
            |table| table[HOST].peer().kick(table[1].id).unwrap(),
            Kicked,
            ClosedByPeer,
            MemberState::Left,
        ),
        (|table| table.set_cut(1, true), TimedOut, ProblemDetected, MemberState::Disconnected),
    ];
    for (cause, reason, its_link, state) in causes {
        let mut table = Table::playing(3);
        cause(&mut table);
        table.run(secs(35));
        let told = seen!(table[1], Event::LobbyLeft(why) | Event::HostLost(why) => why.reason);
        assert_eq!((told, table[1].peer().link_state()), (vec![reason], its_link));
        let is_out = reason != TimedOut;
        assert_eq!(table[1].match_ends(), Vec::from_iter(is_out.then_some(MatchEnd::LeftLobby)));
        for other in [HOST, 2] {
            assert_eq!(table[other].reasons_for(table[1].id), [reason]);
            assert_eq!(table[other].health_of(table[1].id).state, state);
        }

        table[HOST].end_match();
        table.run(secs(1));
        assert_eq!(
            table[2].peer().lobby().unwrap().members.len(),
            2,
            "it was listed until the end"
        );
    }
}

#[test]
fn members_are_told_why_the_host_went() {
    type Cause = fn(&mut Table);
    let causes: [(Cause, Reason); 4] = [
        (|table| table[HOST].peer().leave_lobby(), Reason::HostLeft),
        (|table| drop(table.players.remove(HOST)), Reason::HostLeft),
        (|table| table[HOST].peer().disband_lobby().unwrap(), Reason::Disbanded),
        (|table| table.set_cut(1, true), Reason::TimedOut),
    ];
    for (cause, reason) in causes {
        let mut table = Table::playing(2);
        cause(&mut table);
        table.run(secs(35));
        let member = table.players.last().unwrap();
        assert_eq!(
            seen!(member, Event::LobbyLeft(why) | Event::HostLost(why) => why.reason),
            [reason]
        );
    }
}

#[test]
fn disbanding_abandons_the_requests_in_flight() {
    let mut table = Table::playing(2);
    table[HOST].holds_requests = true;
    let request = table[1].propose(1, MOVE);
    table[HOST].peer().disband_lobby().unwrap();
    table.run(secs(1));
    assert_eq!(table[1].peer().lobby_state(), LobbyState::None);
    assert_eq!(table[1].outcomes(request), [Some(Rejection::Abandoned)]);
}

#[test]
fn a_second_login_replaces_the_first() {
    let mut table = Table::lobby(2);
    let twin = table.add_on(config("Twin"), table.wires.add_as(table[1].id).unwrap());
    table.join(twin, "");
    table.run(secs(1));
    assert_eq!((table[1].reasons(), table[twin].reasons()), (vec![Reason::Replaced], vec![]));
    assert_eq!(table[HOST].peer().lobby().unwrap().members[1].name, "Twin");
}

//! Matches that outlive a node, the directory, or both.

use super::survival::ServedTable;
use super::*;
use crate::platforms::survival::{Venue, assert_plays, entrance, rejoin};

type Cluster = ServedTable<3>;

crate::survival_stories!(Cluster);

/// The node that has the one lobby.
fn home(table: &Table) -> crate::served::Server {
    let mut nodes = table.server().nodes();
    nodes.find(|node| node.is_up() && node.hub().metrics().rooms == 1).unwrap()
}

/// Waits until three players are with their host on one node, and says how long that took.
#[track_caller]
fn until_together(table: &mut Table) -> Duration {
    let start = table.clock.now();
    table.until(|table| {
        let nodes = each_node(table, |it| (it.rooms, it.clients >= 3 && it.circuits >= 2));
        nodes.iter().map(|it| it.0).sum::<usize>() == 1 && nodes.contains(&(1, true))
    });
    table.until_united(0..3);
    table.clock.now() - start
}

#[track_caller]
fn assert_nothing_was_lost(table: &mut Table) {
    assert_plays(table, 1, 1, &[HOST, 2]);
    for player in &table.players[..3] {
        assert_eq!(player.loads(), []);
        assert!((0..3).all(|seat| player.handovers(seat).is_empty()));
    }
}

#[test]
fn a_match_and_its_code_outlive_one_node_after_another() {
    let table = &mut Cluster::playing(3);
    let code = entrance(&table[HOST]).room_code;
    for _ in 0..2 {
        home(table).kill();
        assert!(until_together(table) < secs(8));
        assert_nothing_was_lost(table);
        table.run(secs(3));
    }
    assert_ending(&losses(&table[1])[..1], Reason::TimedOut, "was silent for 5s");

    table.crash(2);
    home(table).take_next_client();
    let restarted = table.restart(2);
    rejoin(table, restarted, &code, 2);
}

#[test]
fn a_node_that_crashes_and_is_back_at_once_is_given_up_as_soon() {
    let table = &mut Cluster::playing(3);
    home(table).start(|_| {});
    assert!(until_together(table) < secs(8));
    assert_ending(&losses(&table[1])[..1], Reason::TimedOut, "was silent for 5s");
    assert_nothing_was_lost(table);
}

#[test]
fn every_node_can_be_drained_and_started_again_in_turn() {
    let table = &mut Cluster::playing(3);
    for _ in 0..4 {
        let node = home(table);
        node.hub().stop();
        assert!(until_together(table) < secs(2));
        table.until(|_| node.hub().has_stopped());
        node.start(|_| {});
        assert_nothing_was_lost(table);
        table.run(secs(2));
    }
}

#[test]
fn a_match_moves_whole_to_a_node_that_has_just_started_and_is_full() {
    let table = &mut Cluster::playing(3);
    [1, 2].into_iter().for_each(|index| table.server().node(index).kill());
    table.run(secs(5));
    table.server().node(1).start(|settings| settings.limits.max_clients = 1);
    table.server().hub().stop();
    assert!(until_together(table) < secs(3));
    assert_nothing_was_lost(table);
}

#[test]
fn a_match_does_not_notice_an_outage_and_the_directory_is_filled_again() {
    let table = &mut Cluster::playing(3);
    let [_, early, late] = [(); 3].map(|()| table.add_stranger());
    table.run(secs(1));
    table.server().directory.kill();
    table.run(secs(60));
    assert_eq!(each_node(table, |it| it.has_directory), [false; 3]);
    table.join(early, "");
    assert_ending(&table[early].endings(), Reason::ServerBusy, "directory is down");
    table[early].peer().create_lobby(&options(|_| {})).unwrap();
    table.until(|table| table[early].peer().lobby_state() == LobbyState::InLobby);

    table.server().directory.start();
    table.run(secs(2));
    assert_eq!(each_node(table, |it| (it.has_directory, it.nodes)), [(true, 3); 3]);
    table[late].peer().search("", true).unwrap();
    table.until(|table| table[late].peer().listings().len() == 2);
    table[late].join(&table[early].invite(), "");
    table.until(|table| table[late].peer().lobby_state() == LobbyState::InLobby);
    table.assert_untroubled(0..3);
    assert_nothing_was_lost(table);
}

#[test]
fn a_directory_that_hangs_only_delays_a_new_lobby() {
    let mut table = crowd_at(1, 1);
    table.server().directory.kill();
    table.server().directory.set_call_time(ms(1100));
    table.run(secs(5));
    table[HOST].peer().create_lobby(&options(|_| {})).unwrap();
    assert!(
        table.until(|table| table[HOST].peer().lobby_state() != LobbyState::Creating) < secs(3)
    );
    assert_eq!(table[HOST].endings(), []);
}

#[test]
fn a_directory_that_is_emptied_between_two_renewals_is_filled_again() {
    let mut table = crowd_at(3, 2);
    table[HOST].peer().create_lobby(&options(|_| {})).unwrap();
    table.run(secs(2));
    table.server().directory.start();
    table.run(secs(2));
    table.join(1, "");
    assert_eq!(table[1].peer().lobby_state(), LobbyState::InLobby);
}

#[test]
fn players_meet_again_with_both_their_node_and_the_directory_gone() {
    let table = &mut Cluster::playing(3);
    home(table).kill();
    table.server().directory.kill();
    assert!(until_together(table) < secs(8));
    assert_nothing_was_lost(table);
}

#[test]
fn one_who_loses_its_link_and_tries_another_node_finds_its_way_back() {
    for has_directory in [true, false] {
        let table = &mut Cluster::playing(3);
        let address = home(table).address();
        (!has_directory).then(|| table.server().directory.kill());
        table.set_apart(&[1], true);
        table.run(secs(6));
        table.set_apart(&[1], false);
        let took = table.until(|table| table[1].has_seen(&Event::HostFound));
        assert!(took < secs(if has_directory { 3 } else { 30 }), "{took:?}");
        table.run(secs(2));
        assert_eq!(home(table).address(), address);
        assert_plays(table, 1, 1, &[HOST, 2]);
    }
}

#[test]
fn a_straggler_does_not_move_a_match_whose_node_was_cut_off_from_the_directory() {
    let table = &mut Cluster::playing(3);
    let node = home(table);
    node.directory.set_cut(true);
    table.set_apart(&[1], true);
    table.run(secs(6));
    table.set_apart(&[1], false);
    table.until(|table| each_node(table, |it| it.rooms).iter().sum::<usize>() == 2);
    table.run(secs(1));
    node.directory.set_cut(false);
    assert!(table.until(|table| table[1].has_seen(&Event::HostFound)) < secs(12));
    assert_eq!([losses(&table[HOST]), losses(&table[2])], [[], []]);
    assert_eq!(home(table).address(), node.address());
}

#[test]
fn a_directory_that_goes_back_to_an_older_copy_is_put_right() {
    let mut table = crowd_at(3, 3);
    table[0].peer().create_lobby(&options(|_| {})).unwrap();
    table.run(secs(2));
    let copy = table.server().directory.copy();
    table[0].peer().leave_lobby();
    table[1].peer().create_lobby(&options(|_| {})).unwrap();
    table.run(ms(1500));
    table.server().directory.start_from(copy);
    table.run(secs(2));
    table[2].peer().search("", false).unwrap();
    table.until(|table| table[2].has_seen(&Event::SearchFinished(1)));
    assert_eq!(table[2].peer().listings()[0].host, table[1].id);
}

#[test]
fn a_slow_directory_is_filled_once_and_no_lease_runs_out() {
    let mut table = crowd_at(2, 60);
    table.players.iter().for_each(|it| it.peer().create_lobby(&options(|_| {})).unwrap());
    table.run(secs(2));
    let before = table.server().directory_operations();
    table.server().directory.set_call_time(ms(200));
    table.server().directory.start();
    table.run(secs(30));
    assert_eq!(table.server().directory_operations() - before, 2 * 60);
}

#[test]
fn a_code_whose_node_has_died_opens_nothing_for_a_stranger() {
    let table = &mut Cluster::playing(3);
    let code = entrance(&table[HOST]).room_code;
    home(table).kill();
    (0..3).for_each(|index| table.crash(index));
    let [_, stranger] = [(); 2].map(|()| table.add_stranger());
    table.run(secs(5));
    table[stranger].join(&code, "");
    table.run(secs(1));
    assert_ending(&table[stranger].endings(), Reason::NoSuchLobby, &code);
    assert_eq!(each_node(table, |it| it.rooms), [0, 0]);
}

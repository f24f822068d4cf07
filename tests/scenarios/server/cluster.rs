//! Several nodes, which clients take for one server.

use super::*;
use crate::platforms::survival::assert_plays;

fn create(table: &mut Table, index: usize, name: &str) {
    table[index].peer().create_lobby(&options(|it| it.room_name = name.into())).unwrap();
    table.until(|table| table[index].peer().lobby_state() != LobbyState::Creating);
}

fn search(table: &mut Table, index: usize) -> Vec<String> {
    table.forget();
    table[index].peer().search("", true).unwrap();
    table.until(|table| !seen!(table[index], Event::SearchFinished(_) => ()).is_empty());
    let peer = table[index].peer();
    let mut names =
        Vec::from_iter(peer.listings().iter().map(|it| it.text(keys::ROOM_NAME).into()));
    names.sort();
    names
}

/// Three nodes with these limits, which know of each other, and nobody yet.
fn limited(change: impl Fn(&mut instep_server::Limits)) -> Table {
    let mut table = crowd_at(3, 0);
    table.server().nodes().for_each(|node| node.start(|it| change(&mut it.limits)));
    table.run(secs(2));
    table
}

/// Adds a player whose config has the first node's address, and waits for its login.
fn add_at_first(table: &mut Table) -> usize {
    table.server().take_next_client();
    let index = table.add(config("Player"));
    table.run(ms(400));
    index
}

#[test]
fn a_joiner_is_sent_on_to_its_lobbys_node_and_notices_nothing() {
    let mut table = crowd_at(3, 3);
    create(&mut table, HOST, "Friday");
    (1..3).for_each(|index| table.join(index, ""));
    assert_eq!(each_node(&table, |it| (it.clients, it.sent_on)), [(3, 0), (0, 1), (0, 1)]);
    for player in &table.players {
        assert_eq!(seen!(player, Event::PlatformChanged(it) => it), [PlatformState::Online]);
        assert_eq!(losses(player), []);
    }
    table.started().pass_turn();
}

#[test]
fn a_search_lists_every_nodes_public_lobbies_as_they_change() {
    let mut table = crowd_at(3, 5);
    table.run(secs(2));
    [(0, "A"), (1, "B"), (2, "C")].into_iter().for_each(|(it, name)| create(&mut table, it, name));
    table[3].peer().create_lobby(&options(|it| it.visibility = Visibility::Private)).unwrap();
    table.run(secs(1));
    assert_eq!(each_node(&table, |it| it.rooms), [2, 1, 1]);
    assert_eq!(search(&mut table, 4), ["A", "B", "C"]);

    table[0].peer().leave_lobby();
    table.run(secs(1));
    assert_eq!(search(&mut table, 4), ["B", "C"]);
    table.server().node(2).kill();
    table.crash(2);
    table.run(secs(5));
    assert_eq!(search(&mut table, 4), ["B"]);
}

#[test]
fn new_lobbies_go_to_the_nodes_that_have_room_until_none_has() {
    let mut table = limited(|limits| limits.max_rooms = 2);
    for _ in 0..7 {
        let index = add_at_first(&mut table);
        create(&mut table, index, "A");
        table.run(secs(2));
        let rooms = each_node(&table, |it| it.rooms);
        assert!(rooms.iter().max().unwrap() - rooms.iter().min().unwrap() <= 1, "{rooms:?}");
    }
    assert_eq!(each_node(&table, |it| it.rooms), [2, 2, 2]);
    assert_ending(&table[6].endings(), Reason::ServerBusy, "has 2 lobbies");
}

#[test]
fn a_full_node_sends_newcomers_on_but_cannot_take_its_own_lobbys_joiner() {
    let mut table = limited(|limits| limits.max_clients = 2);
    add_at_first(&mut table);
    create(&mut table, HOST, "A");
    add_at_first(&mut table);
    let late = add_at_first(&mut table);
    assert_eq!((losses(&table[late]), metrics(&table).clients), (vec![], 2));
    assert!(table[late].has_seen(&Event::PlatformChanged(PlatformState::Online)));
    table.join(late, "");
    assert_ending(&table[late].endings(), Reason::ServerBusy, "it is full, with 2 clients");
}

#[test]
fn a_node_that_no_client_can_reach_only_delays_a_new_lobby() {
    let mut table = limited(|limits| limits.max_rooms = 10);
    table.server().node(1).kill();
    table.server().node(2).start_as("10.9.9.9:1".parse().unwrap(), |_| {});
    table.run(secs(4));
    for _ in 0..3 {
        let index = add_at_first(&mut table);
        create(&mut table, index, "A");
        assert_eq!(table[index].endings(), []);
    }
    assert_eq!((each_node(&table, |it| it.rooms), metrics(&table).sent_on), (vec![3, 0], 2));
}

#[test]
fn two_nodes_that_draw_the_same_code_do_not_share_it() {
    let mut table = crowd_at(2, 2);
    table.server().nodes().for_each(|node| node.start(|settings| settings.seed = 7));
    (0..2).for_each(|index| table[index].peer().create_lobby(&options(|_| {})).unwrap());
    table.run(secs(1));
    assert_ne!(table[0].invite(), table[1].invite());
    assert_eq!(each_node(&table, |it| it.rooms), [1, 1]);
}

#[test]
fn a_node_whose_address_leads_to_another_is_named() {
    let mut table = crowd_at(3, 3);
    let [first, second] = [0, 1].map(|index| table.server().node(index));
    first.start_as(second.address(), |_| {});
    second.start_as(first.address(), |_| {});
    create(&mut table, HOST, "A");
    table.join(2, "");
    let words = format!("in circles; is {} right?", second.address());
    assert_ending(&table[2].endings(), Reason::ServerBusy, &words);
}

#[test]
fn a_replay_that_is_under_way_follows_its_client_to_another_node() {
    let (mut table, replay) = (crowd_at(2, 2), noise(3 << 20));
    create(&mut table, HOST, "A");
    table[1].peer().submit_replay(&replay).unwrap();
    table.run(ms(100));
    table.join(1, "");
    assert!(verdicts::next_job(&mut table).replay == replay);
    assert_eq!(each_node(&table, |it| it.replays), [1, 0]);
}

#[test]
fn the_directorys_work_grows_with_lobbies_and_not_with_actions() {
    let mut table = crowd_at(3, 3);
    table.gather();
    let mut table = table.started();
    let before = table.server().directory_operations();
    (0..30).for_each(|action| assert_plays(&mut table, action % 3, action as u32 % 3, &[0, 1, 2]));
    assert_eq!(table.server().directory_operations(), before);

    let costs = [1, 10].map(|lobbies| {
        let before = table.server().directory_operations();
        for _ in 0..lobbies {
            let index = table.add(config("Host"));
            create(&mut table, index, "A");
        }
        table.run(secs(2));
        table.server().directory_operations() - before
    });
    assert_eq!(costs, [2, 20]);
}

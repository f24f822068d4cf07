//! Matchmaking leaves no ghost and no stuck room.

use std::collections::BTreeMap;

use super::*;

fn wish(room_size: u32) -> QueueOptions {
    let mut options = QueueOptions::default();
    options.room_size = room_size;
    options
}

fn queue(table: &Table, players: impl IntoIterator<Item = usize>, room_size: u32) {
    players.into_iter().for_each(|it| table[it].peer().find_match(&wish(room_size)).unwrap());
}

/// The players who were told of a match, by lobby. Each of those has just them in it.
#[track_caller]
fn matches(table: &Table) -> Vec<Vec<usize>> {
    let mut rooms = BTreeMap::<_, Vec<_>>::new();
    for (index, player) in table.players.iter().enumerate() {
        let times = seen!(player, Event::MatchFound => ()).len();
        assert!(times <= 1, "player {index} was matched {times} times");
        if let (1, false, Ok(lobby)) = (times, player.tap.has_crashed(), player.peer().lobby()) {
            rooms.entry((lobby.entrance.lobby, lobby.present().count())).or_default().push(index);
        }
    }
    rooms.iter().for_each(|((_, present), players)| assert_eq!(*present, players.len()));
    let mut rooms = Vec::from_iter(rooms.into_values());
    rooms.sort();
    rooms
}

fn queued(table: &Table) -> usize {
    each_node(table, |it| it.queued).iter().sum()
}

/// Everyone leaves, and then the server holds nothing.
#[track_caller]
fn assert_clears(table: &mut Table) {
    table.players.iter().for_each(|player| player.peer().leave_lobby());
    table.run(secs(6));
    let held = each_node(table, |it| it.rooms + it.circuits + it.queued);
    assert!(held.iter().all(|&count| count == 0), "{held:?}");
}

fn those_who_queue_are_put_in_full_rooms_and_can_play(nodes: usize) {
    let mut table = crowd_at(nodes, 3);
    queue(&table, 0..3, 3);
    table.run(secs(2));
    assert_eq!(matches(&table), [[0, 1, 2]]);
    let host = table[0].peer().lobby().unwrap().host;
    let host = table.players.iter().position(|player| player.id == host).unwrap();
    table.players.swap(HOST, host);
    let mut table = table.started();
    table.pass_turn();
    assert_clears(&mut table);
}

fn a_crowd_fills_as_many_rooms_as_it_can_and_the_rest_time_out(nodes: usize) {
    let mut table = crowd_at(nodes, 22);
    queue(&table, 0..22, 4);
    table.run(secs(3));
    assert_eq!(Vec::from_iter(matches(&table).iter().map(Vec::len)), [4; 5]);
    assert_eq!(queued(&table), 2);
    table.frame_time = secs(1);
    table.run(secs(60));
    let endings = Vec::from_iter(table.players.iter().flat_map(Player::endings));
    assert_eq!(endings.len(), 2);
    assert_ending(&endings[..1], Reason::TimedOut, "no room filled within 60s");
    assert_eq!(queued(&table), 0);
}

fn only_those_of_one_game_version_size_and_pool_meet(nodes: usize) {
    let mut table = crowd_at(nodes, 3);
    table.add(Config::new("Other", "1.0", "Player"));
    table.add(Config::new("Tally", "1.1", "Player"));
    let mut ranked = wish(2);
    ranked.pool = "ranked".into();
    table[1].peer().find_match(&ranked).unwrap();
    queue(&table, [2], 3);
    queue(&table, [0, 3, 4], 2);
    table.run(secs(2));
    assert_eq!((matches(&table).len(), queued(&table)), (0, 5));

    let late = table.add(config("Late"));
    table[late].peer().find_match(&ranked).unwrap();
    table.run(secs(2));
    assert_eq!(matches(&table), [[1, late]]);
}

fn a_room_of_none_or_of_too_many_is_refused_and_a_room_of_one_is_found_at_once(nodes: usize) {
    let mut table = crowd_at(nodes, 1);
    for size in [0, 65] {
        assert_refused(table[0].peer().find_match(&wish(size)), Status::BadArgument, "1 to 64");
    }
    queue(&table, [0], 1);
    table.run(secs(1));
    assert_eq!(matches(&table), [[0]]);
}

fn queueing_twice_takes_one_place(nodes: usize) {
    let mut table = crowd_at(nodes, 2);
    queue(&table, [0], 2);
    assert_refused(table[0].peer().find_match(&wish(2)), Status::WrongPhase, "Queued");
    table.run(secs(1));
    let twin = table.add_twin(0);
    queue(&table, [twin], 2);
    table.run(secs(1));
    assert_ending(&table[0].endings(), Reason::Replaced, "has queued again");
    assert_eq!(queued(&table), 1);
    queue(&table, [1], 2);
    table.run(secs(2));
    assert_eq!(matches(&table), [[1, twin]]);
}

/// Every moment from queueing to a full room, for the founder and for a joiner.
fn one_who_cancels_or_crashes_as_the_room_fills_leaves_a_vacancy_for_the_next(nodes: usize) {
    for (quitter, crashes) in [(0, false), (2, false), (0, true), (2, true)] {
        for moment in (0..=280).step_by(40).map(ms) {
            let mut table = crowd_at(nodes, 4);
            table.run(secs(1));
            for index in 0..3 {
                queue(&table, [index], 3);
                table.frame();
            }
            table.run(moment);
            match crashes {
                true => table.crash(quitter),
                false => table[quitter].peer().leave_lobby(),
            }
            queue(&table, [3], 3);
            table.run(if crashes { secs(45) } else { secs(5) });
            let others = Vec::from_iter((0..4).filter(|&index| index != quitter));
            let endings = Vec::from_iter(others.iter().flat_map(|&it| table[it].endings()));
            let story =
                format!("player {quitter} after {moment:?}, crashes: {crashes}, {endings:?}");
            assert_eq!(matches(&table), [others], "{story}");
            assert_clears(&mut table);
        }
    }
}

fn a_dedicated_host_has_the_queue_fill_its_lobby_match_after_match(nodes: usize) {
    let mut table = crowd_at(nodes, 1);
    table.gather_with(|options| options.max_members = 3);
    table[HOST].peer().fill_from_queue(2, "").unwrap();
    table.run(secs(1));
    (0..3).for_each(|_| _ = table.add(config("Player")));
    for index in 1..4 {
        queue(&table, [index], 2);
        table.run(secs(1));
    }
    let lobby_of = |table: &Table, index: usize| table[index].peer().lobby().map(|it| it.host);
    assert_eq!([1, 2].map(|it| lobby_of(&table, it)), [Ok(table[HOST].id), Ok(table[HOST].id)]);
    assert!([1, 2].iter().all(|&it| table[it].has_seen(&Event::MatchFound)));

    let seats = [(Seat(0), Some(table[1].id)), (Seat(1), Some(table[2].id))].into();
    table[HOST].start_match(7, seats, Vec::new());
    table.run(secs(1));
    table[2].peer().leave_lobby();
    table.run(secs(2));
    assert_eq!(table[3].peer().lobby_state(), LobbyState::Queued);
    table[HOST].end_match();
    table.until(|table| table[3].has_seen(&Event::MatchFound));
    assert_eq!(lobby_of(&table, 3), Ok(table[HOST].id));
}

/// Makes a test of each story for a lone server, and for a cluster.
macro_rules! stories {
    ($($story:ident,)+) => {
        mod alone {
            $(#[test] fn $story() { super::$story(1) })+
        }
        mod on_three_nodes {
            $(#[test] fn $story() { super::$story(3) })+
        }
    };
}

stories!(
    those_who_queue_are_put_in_full_rooms_and_can_play,
    a_crowd_fills_as_many_rooms_as_it_can_and_the_rest_time_out,
    only_those_of_one_game_version_size_and_pool_meet,
    a_room_of_none_or_of_too_many_is_refused_and_a_room_of_one_is_found_at_once,
    queueing_twice_takes_one_place,
    one_who_cancels_or_crashes_as_the_room_fills_leaves_a_vacancy_for_the_next,
    a_dedicated_host_has_the_queue_fill_its_lobby_match_after_match,
);

#[test]
fn a_lobby_with_a_password_is_not_filled() {
    let mut table = crowd(1);
    table.gather_with(|options| options.password = "secret".into());
    assert_refused(table[HOST].peer().fill_from_queue(2, ""), Status::WrongPhase, "password");
}

#[test]
fn a_crowd_that_trickles_in_at_three_nodes_leaves_no_room_part_full() {
    let mut table = crowd_at(3, 36);
    for index in 0..36 {
        queue(&table, [index], 4);
        table.run(ms(index as u64 * 37 % 90));
    }
    table.run(secs(3));
    assert_eq!(Vec::from_iter(matches(&table).iter().map(Vec::len)), [4; 9]);
    assert_eq!(each_node(&table, |it| it.placements).iter().sum::<u64>(), 36);
    assert_clears(&mut table);
}

#[test]
fn whoever_has_waited_longest_goes_first_on_any_node() {
    let mut table = crowd_at(3, 4);
    table.gather_with(|options| options.max_members = 2 + 4);
    (4..7).for_each(|_| _ = table.add(config("Player")));
    for index in [5, 4, 6] {
        queue(&table, [index], 8);
        table.run(ms(500));
    }
    table[HOST].peer().fill_from_queue(8, "").unwrap();
    table.run(secs(2));
    let states = [4, 5, 6].map(|it| table[it].peer().lobby_state());
    assert_eq!(states, [LobbyState::InLobby, LobbyState::InLobby, LobbyState::Queued]);
}

#[test]
fn those_who_wait_on_a_node_that_dies_wait_on_at_another() {
    let mut table = crowd_at(3, 3);
    table.run(secs(2));
    queue(&table, [0, 1], 3);
    table.run(secs(1));
    table.server().kill();
    queue(&table, [2], 3);
    table.run(secs(9));
    assert_eq!(matches(&table), [[0, 1, 2]]);
}

#[test]
fn with_no_directory_each_node_matches_its_own_and_the_rest_meet_when_it_is_back() {
    let mut table = crowd_at(3, 4);
    table.run(secs(2));
    table.server().directory.kill();
    queue(&table, 0..4, 2);
    table.run(secs(5));
    assert_eq!(matches(&table), [[0, 3]]);
    table.server().directory.start();
    table.run(secs(3));
    assert_eq!(matches(&table), [[0, 3], [1, 2]]);
}

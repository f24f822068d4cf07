//! Sharing Steam with the game that owns it.

use super::SteamTable;
use crate::seen;
use crate::support::game::*;
use crate::support::*;

#[test]
fn the_games_own_lobby_and_connections_are_untouched_and_steam_outlives_us() {
    let mut table = SteamTable::new(3);
    let [ours, theirs] = [HOST, 2].map(|index| table.games[index].clone().unwrap());
    // Steam answers the game's request first, while ours is waiting too.
    ours.lock().0.create_lobby();
    let listener = ours.lock().0.listen(5);
    table.gather();
    let own = table.hub().lobbies()[0];
    assert_ne!(own, table.lobby_id().0);
    theirs.lock().0.join_lobby(own);
    let connection = theirs.lock().0.connect(table.user(HOST), 5);
    table.run(secs(7));

    let callbacks = |id| ours.lock().1.iter().filter(|(other, _)| *other == id).count();
    assert_eq!(callbacks(513), 2, "the game hears of both lobbies");
    assert_eq!(theirs.lock().0.connection_state(connection), 1, "it is for the game to accept");
    let (host, member) = (table.user(HOST), table.user(2));
    table.players.clear();

    let view = table.hub().lobby(own).unwrap();
    assert_eq!(
        (view.members, view.data.len(), table.hub().lobbies()),
        (vec![host, member], 0, vec![own])
    );
    assert!(table.hub().is_initialised(host));
    theirs.lock().0.close(connection);
    ours.lock().0.close_listener(listener);
    [ours, theirs].iter().for_each(|game| game.lock().0.leave_lobby(own));
}

#[test]
fn an_invite_to_the_games_own_lobby_is_not_ours_to_report_or_join() {
    let mut table = SteamTable::new(3);
    let game = table.games[HOST].clone().unwrap();
    game.lock().0.create_lobby();
    table.run(secs(1));
    let own = table.hub().lobbies()[0];
    game.lock().0.set_lobby_data(own, c"party", c"1");
    table.hub().post_callback(
        table.user(2),
        333,
        [own, table.user(HOST)].map(u64::to_ne_bytes).as_flattened(),
    );
    table[2].peer().search("", true).unwrap();
    table.run(secs(10));
    assert_eq!(table[2].events, [Event::SearchFinished(0)]);

    table.join_id(2, LobbyId(own));
    table.run(secs(1));
    assert_eq!(
        (table[2].reasons(), table.hub().lobby(own).unwrap().members.len()),
        (vec![Reason::NoSuchLobby], 1)
    );
    game.lock().0.leave_lobby(own);
}

#[test]
fn a_virtual_port_that_the_game_uses_is_named() {
    let mut table = SteamTable::new(1);
    let game = table.games[HOST].clone().unwrap();
    let listener = game.lock().0.listen(731);
    table[HOST].peer().create_lobby(&LobbyOptions::default()).unwrap();
    table.run(secs(1));
    assert_eq!(
        table[HOST].endings(),
        [Ending::new(Reason::PlatformFailed, "Steam's virtual port 731 is in use; set another")]
    );
    assert_eq!(table.hub().lobbies(), [0_u64; 0]);
    game.lock().0.close_listener(listener);
}

#[test]
fn a_callback_of_the_wrong_length_is_refused_and_an_unknown_one_ignored() {
    let table = SteamTable::new(2);
    assert_refused(
        table[HOST].peer().forward_callback(513, &[0; 16]),
        Status::BadArgument,
        "has 12 bytes",
    );
    assert_eq!(table[HOST].peer().forward_callback(4242, &[1, 2, 3]), Ok(()));
    assert_refused(table[1].peer().forward_callback(101, &[0]), Status::WrongPhase, "owns Steam");
}

#[test]
fn callbacks_with_odd_values_disturb_no_match() {
    let mut table = SteamTable::playing(2);
    let (mut random, lobby) = (Random::from_seed(1), table.lobby_id().0.to_ne_bytes());
    let sizes = [
        (101, 1),
        (103, 4),
        (304, 12),
        (333, 16),
        (334, 20),
        (337, 264),
        (504, 20),
        (505, 20),
        (506, 28),
        (510, 4),
        (512, 20),
        (513, 12),
        (1221, 704),
        (1251, 136),
        (504, 3),
        (77, 9),
    ];
    for round in 0..30 {
        for (id, size) in sizes {
            let mut bytes = vec![0; size];
            random.fill(&mut bytes);
            if size >= 20 && round % 2 == 0 {
                bytes[..8].copy_from_slice(&lobby);
            }
            (0..2).for_each(|index| table.hub().post_callback(table.user(index), id, &bytes));
        }
        table[HOST].act(Some(Seat(0)), MOVE);
        table.run(ms(100));
    }
    table.until_all_in_step();
    table.assert_untroubled(0..2);
    assert_eq!(
        (table.view().members.len(), seen!(table[1], Event::PlatformChanged(state) => state)),
        (2, vec![])
    );
}

#[test]
fn trying_to_join_a_lobby_that_the_game_is_in_does_not_take_it_out() {
    let mut table = SteamTable::new(1);
    let game = table.games[HOST].clone().unwrap();
    game.lock().0.create_lobby();
    table.run(secs(1));
    let own = table.hub().lobbies()[0];
    table.join_id(HOST, LobbyId(own));
    table.run(secs(5));
    assert_eq!(
        (table[HOST].reasons(), table.hub().lobbies()),
        (vec![Reason::NoSuchLobby], vec![own])
    );
    game.lock().0.leave_lobby(own);
}

#[test]
fn a_joiner_waits_for_lobby_data_that_comes_late() {
    let mut table = SteamTable::new(2);
    let game = table.games[HOST].clone().unwrap();
    game.lock().0.create_lobby();
    table.run(secs(1));
    let lobby = table.hub().lobbies()[0];
    table[1].peer().join_lobby(Target::Lobby(LobbyId(lobby)), "").unwrap();
    table.run(secs(2));
    assert_eq!(table[1].peer().link_state(), LinkState::FindingRoute);

    let mark = std::ffi::CString::new(format!("{} 1 4 0", table.user(HOST))).unwrap();
    game.lock().0.set_lobby_data(lobby, c"instep", &mark);
    table.run(ms(100));
    assert_eq!(table[1].peer().link_state(), LinkState::Connecting);
    game.lock().0.leave_lobby(lobby);
}

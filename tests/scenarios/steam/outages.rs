//! Steam's servers drop, or its client quits.

use super::SteamTable;
use crate::seen;
use crate::support::game::*;
use crate::support::*;

fn states(player: &Player) -> Vec<PlatformState> {
    seen!(player, Event::PlatformChanged(state) => state)
}

/// Drops these players from Steam's servers for ten seconds, while play goes on.
fn play_through_outage(players: &[usize]) -> SteamTable {
    let mut table = SteamTable::playing(3);
    players.iter().for_each(|&index| table.hub().set_logged_on(table.user(index), false));
    for round in 1..=10 {
        table[HOST].act(Some(Seat(0)), MOVE);
        table.run(secs(1));
        assert_eq!((table[1].game.actions, table[2].game.actions), (round, round));
    }
    table[HOST].peer().set_lobby_data("Turn", "10").unwrap();
    players.iter().for_each(|&index| table.hub().set_logged_on(table.user(index), true));
    table.run(secs(6));

    table.assert_untroubled(0..3);
    for &index in players {
        assert_eq!(states(&table[index]), [PlatformState::Offline, PlatformState::Online]);
    }
    let view = table.view();
    assert_eq!(
        (view.owner, view.members.len(), &*view.data["Turn"], view.kind),
        (table.user(HOST), 3, "10", 2)
    );
    table
}

#[test]
fn a_member_that_steams_servers_drop_plays_on_and_rejoins() {
    play_through_outage(&[1]);
}

#[test]
fn a_host_that_steams_servers_drop_gets_its_lobby_back() {
    let table = play_through_outage(&[HOST]);
    assert_eq!(seen!(table[1], Event::OwnerChanged(owner) => owner), [table[2].id, table[HOST].id]);
    assert_eq!(table[1].peer().lobby().unwrap().host, table[HOST].id);
}

#[test]
fn a_lobby_that_steam_forgets_is_opened_again_and_everyone_follows() {
    let mut table = play_through_outage(&[HOST, 1, 2]);
    assert_eq!(table.hub().lobbies().len(), 1);
    let entrance = table[HOST].peer().lobby().unwrap().entrance.clone();
    assert_eq!(table[2].peer().lobby().unwrap().entrance, entrance);
    assert_eq!(table[2].peer().lobby().unwrap().data[keys::ROOM_CODE], entrance.room_code);

    table[HOST].end_match();
    table.run(secs(1));
    let late = table.add_user(|_| {});
    table.join(late, "");
    table.assert_in_lobby(late);
}

#[test]
fn while_steam_is_offline_nothing_new_starts() {
    let mut table = SteamTable::new(1);
    table.hub().set_logged_on(table.user(0), false);
    table[0].peer().create_lobby(&LobbyOptions::default()).unwrap();
    table[0].peer().search("", false).unwrap();
    table.run(secs(1));
    assert_eq!(table[0].endings(), [Ending::new(Reason::PlatformFailed, "Steam is offline")]);
    assert!(table[0].has_seen(&Event::SearchFinished(0)));
}

#[test]
fn steam_quitting_in_mid_match_is_an_event() {
    for quitter in [HOST, 1, 2] {
        let mut table = SteamTable::playing(3);
        table.hub().set_running(table.user(quitter), false);
        table.run(secs(40));
        let player = &table[quitter];
        assert_eq!(
            (states(player), player.reasons()),
            (vec![PlatformState::Gone], vec![Reason::PlatformFailed])
        );
        assert_eq!(
            (player.match_ends(), player.position().is_some()),
            (vec![MatchEnd::LeftLobby], true)
        );
        match quitter {
            HOST => assert_ne!(table[1].peer().lobby().unwrap().host, player.id),
            _ => assert_eq!(table[HOST].reasons_for(player.id).len(), 1),
        }

        assert_refused(player.peer().watch_friends(), Status::PlatformFailed, "has quit");
        player.peer().create_lobby(&LobbyOptions::default()).unwrap();
        table.frame();
        assert_eq!(table[quitter].reasons(), [Reason::PlatformFailed; 2]);
    }
}

#[test]
fn a_host_whose_lobby_falls_to_a_squatter_opens_another() {
    let mut table = SteamTable::lobby(2);
    let (old, squatter) = (table.lobby_id(), table.add_user(|_| {}));
    let game = table.games[squatter].clone().unwrap();
    game.lock().0.join_lobby(old.0);
    table.run(secs(1));
    for is_logged_on in [false, true] {
        table.hub().set_logged_on(table.user(HOST), is_logged_on);
        table.run(secs(2));
    }
    table.run(secs(15));

    assert_ne!(table.lobby_id(), old);
    assert_eq!(table.view().members, [table.user(HOST), table.user(1)]);
    table.assert_untroubled(0..2);
    game.lock().0.leave_lobby(old.0);
}

#[test]
fn lost_callbacks_end_nothing_but_a_broken_pipe_does() {
    let mut table = SteamTable::playing(2);
    table.hub().post_callback(table.user(HOST), 117, &[0]);
    table.run(secs(1));
    table.assert_untroubled(0..2);
    table.hub().post_callback(table.user(HOST), 117, &[1]);
    table.run(secs(1));
    assert_eq!(states(&table[HOST]), [PlatformState::Gone]);
}

#[test]
fn a_restarted_host_that_joins_its_empty_lobby_does_not_keep_it_alive() {
    let mut table = SteamTable::lobby(1);
    let (lobby, user) = (table.lobby_id(), table.user(HOST));
    table[HOST].is_blocked = true;
    table.hub().kill(user);
    let restarted = table.add_client(user, |_| {});
    table.join_id(restarted, lobby);
    assert!(table[restarted].endings()[0].detail.contains("a game that has ended"));
    table.run(secs(1));
    assert_eq!(table.hub().lobbies(), [0_u64; 0]);
}

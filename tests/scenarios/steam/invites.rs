//! Invites: from a friend, at a cold start, and from inside the game.

use super::SteamTable;
use crate::seen;
use crate::support::*;

fn requests(player: &Player) -> Vec<(LobbyId, Option<MemberId>)> {
    seen!(player, Event::JoinRequested { lobby, from } => (lobby, from))
}

fn invites(player: &Player) -> Vec<(LobbyId, MemberId, String)> {
    seen!(player, Event::Invited { lobby, from, name } => (lobby, from, name))
}

#[test]
fn a_friend_accepts_an_invite_to_a_private_lobby() {
    let mut table = SteamTable::new(3);
    assert_refused(
        table[HOST].peer().invite_friend(table[1].id),
        Status::WrongPhase,
        "in no lobby",
    );
    table[HOST]
        .peer()
        .create_lobby(&options(|options| options.visibility = Visibility::Private))
        .unwrap();
    table.run(secs(1));
    let lobby = table.lobby_id();
    for (inviter, friend) in [(HOST, 1), (1, 2)] {
        table.hub().befriend(table.user(inviter), table.user(friend));
        table[inviter].peer().invite_friend(table[friend].id).unwrap();
        table.run(secs(1));
        table.hub().accept_invite(table.user(friend));
        table.run(secs(1));
        assert_eq!(requests(&table[friend]), [(lobby, Some(table[inviter].id))]);
        table.join_id(friend, lobby);
        table.assert_in_lobby(friend);
    }
}

#[test]
fn the_overlay_opens_on_our_lobby() {
    let mut table = SteamTable::lobby(2);
    table[1].peer().open_invite_overlay().unwrap();
    table.frame();
    assert_eq!(table.hub().overlay_invite_dialogs(table.user(1)), [table.lobby_id().0]);
}

#[test]
fn a_friend_joins_through_rich_presence() {
    let mut table = SteamTable::lobby(1);
    let friend = table.add_user(|_| {});
    let mut callback = table.user(HOST).to_ne_bytes().to_vec();
    callback.extend(table.hub().rich_presence(table.user(HOST))["connect"].bytes());
    callback.resize(8 + 256, 0);
    table.hub().post_callback(table.user(friend), 337, &callback);
    table.run(secs(1));
    assert_eq!(requests(&table[friend]), [(table.lobby_id(), Some(table[HOST].id))]);
}

#[test]
fn a_game_that_was_started_for_an_invite_is_told_once() {
    let mut table = SteamTable::lobby(1);
    let (lobby, user) = (table.lobby_id(), table.world.add_user("Invited"));
    table.hub().set_launch_command_line(user, &format!("-windowed +connect_lobby {lobby}"));
    let [first, second] = [(); 2].map(|()| table.add_client(user, |_| {}));
    table.run(secs(1));
    assert_eq!((requests(&table[first]), requests(&table[second])), (vec![(lobby, None)], vec![]));
}

#[test]
fn an_in_game_invite_reaches_a_stranger_who_takes_them() {
    let mut table = SteamTable::lobby(1);
    let [open, closed] =
        [true, false].map(|takes| table.add_user(|steam| steam.game_invites = takes));
    for index in [open, closed] {
        table[HOST].peer().invite_in_game(table[index].id).unwrap();
    }
    table.run(secs(1));
    let lobby = table.lobby_id();
    assert_eq!(
        (invites(&table[open]), invites(&table[closed])),
        (vec![(lobby, table[HOST].id, "Player 0".into())], vec![])
    );
    table.join_id(open, lobby);
    table.assert_in_lobby(open);

    table.run(secs(25));
    assert_eq!([HOST, open].map(|index| table.hub().leaks(table.user(index)).sessions), [0, 0]);
}

#[test]
fn a_flood_of_invites_is_one_event_and_does_not_drown_others() {
    let mut table = SteamTable::lobby(2);
    let victim = table.add_user(|steam| steam.game_invites = true);
    let flooder = table.games[HOST].clone().unwrap();
    for round in 0..100 {
        for junk in [&[0xff; 2000][..], b"instep\0\x01", &[round]] {
            flooder.lock().0.send_to_user(table.user(victim), 731, junk);
        }
        (0..20).for_each(|_| table[HOST].peer().invite_in_game(table[victim].id).unwrap());
        table.frame();
    }
    table[1].peer().invite_in_game(table[victim].id).unwrap();
    table.run(secs(1));
    let senders: Vec<_> = invites(&table[victim]).into_iter().map(|(_, from, _)| from).collect();
    assert_eq!(senders, [table[HOST].id, table[1].id]);
}

#[test]
fn calls_that_wait_for_an_update_are_bounded() {
    let table = SteamTable::lobby(1);
    let mut peer = table[HOST].peer();
    (0..256).for_each(|_| peer.watch_friends().unwrap());
    assert_refused(peer.open_invite_overlay(), Status::Busy, "update the peer");
    peer.update();
    assert_eq!(peer.open_invite_overlay(), Ok(()));
}

#[test]
fn a_platform_without_friends_says_so() {
    let table = Table::lobby(2);
    assert_refused(
        table[HOST].peer().invite_friend(table[1].id),
        Status::PlatformFailed,
        "no friends",
    );
    assert_refused(
        table[HOST].peer().forward_callback(101, &[0]),
        Status::WrongPhase,
        "guest of Steam",
    );
}

#[test]
fn a_stranger_who_sends_on_another_channel_does_not_keep_its_session() {
    let mut table = SteamTable::new(1);
    let victim = table.add_user(|steam| steam.game_invites = true);
    table.games[HOST].as_ref().unwrap().lock().0.send_to_user(table.user(victim), 5, b"junk");
    table.run(secs(1));
    assert_eq!(table.hub().leaks(table.user(victim)).sessions, 1);
    table.run(secs(20));
    assert_eq!(table.hub().leaks(table.user(victim)).sessions, 0);
    table.games[HOST].as_ref().unwrap().lock().0.close_session(table.user(victim));
}

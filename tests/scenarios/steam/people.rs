//! Friends, avatars and rich presence.

use super::SteamTable;
use crate::seen;
use crate::support::*;

#[test]
fn friends_are_listed_and_kept_up_to_date() {
    let mut table = SteamTable::lobby(1);
    let (us, away) = (table.add_user(|_| {}), table.world.add_user("Åsa"));
    for friend in [table.user(HOST), away] {
        table.hub().befriend(table.user(us), friend);
    }
    table.hub().set_persona(away, "Åsa", 3);
    table[us].peer().watch_friends().unwrap();
    table.run(secs(3));
    let list = |table: &SteamTable| {
        let friends = table[us].peer().friends().to_vec();
        Vec::from_iter(
            friends.into_iter().map(|one| (one.name, one.status, one.is_in_game, one.lobby)),
        )
    };
    let host = ("User 0".to_owned(), FriendStatus::Online, true, Some(table.lobby_id()));
    assert_eq!(list(&table), [host.clone(), ("Åsa".into(), FriendStatus::Away, false, None)]);

    table.hub().set_persona(away, "<b>白哉", 12345);
    table.run(secs(3));
    assert_eq!(list(&table), [host, ("<b>白哉".into(), FriendStatus::Online, false, None)]);
    assert_eq!(seen!(table[us], Event::FriendsChanged(count) => count), [2, 2]);
}

#[test]
fn each_avatar_arrives_once_also_when_steam_has_to_fetch_it() {
    let mut table = SteamTable::new(1);
    let [stranger, faceless] =
        ["Stranger", "Faceless"].map(|name| MemberId(table.world.add_user(name)));
    table.hub().set_avatar(stranger.0, Some([1, 2, 3, 255]));
    let cases = [
        (stranger, AvatarSize::Small, 32),
        (stranger, AvatarSize::Medium, 64),
        (stranger, AvatarSize::Large, 184),
        (faceless, AvatarSize::Small, 0),
        (MemberId(5), AvatarSize::Small, 0),
    ];
    for (user, size, side) in cases {
        table.forget();
        table[0].peer().fetch_avatar(user, size).unwrap();
        table.run(secs(11));
        let avatars = seen!(table[0], Event::Avatar(id, avatar) => (id, avatar.width, avatar.height, avatar.rgba.to_vec()));
        assert_eq!(avatars, [(user, side, side, [1, 2, 3, 255].repeat((side * side) as usize))]);
    }
}

#[test]
fn rich_presence_is_set_on_entering_and_cleared_on_leaving() {
    let mut table = SteamTable::lobby(2);
    let lobby = table.lobby_id();
    for index in [HOST, 1] {
        let presence = table.hub().rich_presence(table.user(index));
        let keys = ["status", "connect", "steam_player_group_size"];
        assert_eq!(
            keys.map(|key| &*presence[key]),
            ["Player 0", &format!("+connect_lobby {lobby}"), "2"]
        );
    }
    table[1].peer().leave_lobby();
    table.frame();
    assert_eq!(table.hub().rich_presence(table.user(1)), [].into());
}

#[test]
fn rich_presence_gives_no_way_into_a_private_lobby() {
    let mut table = SteamTable::new(1);
    table[HOST]
        .peer()
        .create_lobby(&options(|options| options.visibility = Visibility::Private))
        .unwrap();
    table.run(secs(1));
    assert_eq!(Vec::from_iter(table.hub().rich_presence(table.user(HOST)).into_keys()), ["status"]);
}

#[test]
fn null_strings_from_steam_are_empty() {
    let mut table = SteamTable::lobby(1);
    let us = table.add_user(|_| {});
    table.hub().befriend(table.user(us), table.user(HOST));
    table.hub().set_null_strings(table.user(us), true);
    table[us].peer().watch_friends().unwrap();
    table[us].peer().search("", false).unwrap();
    table.join(us, "");
    table.run(secs(1));
    assert_eq!(table[us].peer().friends()[0].name, "");
    assert!(table[us].has_seen(&Event::SearchFinished(0)));
    assert_eq!(table[us].reasons(), [Reason::NoSuchLobby]);
}

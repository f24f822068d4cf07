//! Lobbies as Steam sees them, and who may connect.

use super::SteamTable;
use crate::support::*;

const PORT: i32 = 731;

#[test]
fn steam_has_the_lobbys_keys_and_follows_its_state() {
    let mut table = SteamTable::lobby(2);
    table[HOST].peer().set_lobby_data("Map", "群岛").unwrap();
    table.run(secs(1));
    let (view, code) =
        (table.view(), table[HOST].peer().lobby().unwrap().entrance.room_code.clone());
    let keys = ["Game", "Owner", "Version", "RoomName", "RoomCode", "GameState", "Map"];
    assert_eq!(
        keys.map(|key| &*view.data[key]),
        ["Tally", "Player 0", "1.0", "Player 0", &code, "0", "群岛"]
    );
    assert_eq!((view.kind, view.members.len()), (2, 2));

    table[HOST].peer().set_lobby_data("Map", "").unwrap();
    table.start(Vec::new());
    table.until_started();
    assert_eq!((&*table.view().data["GameState"], table.view().data.get("Map")), ("1", None));
}

#[test]
fn lobby_data_that_steam_would_mangle_is_refused() {
    let table = SteamTable::lobby(1);
    let mut host = table[HOST].peer();
    host.set_lobby_data("Map", &"x".repeat(8191)).unwrap();
    assert_refused(host.set_lobby_data("Map", &"x".repeat(8192)), Status::LimitExceeded, "8191");
    assert_refused(host.set_lobby_data("Map", "a\0b"), Status::BadArgument, "NUL");
    assert_refused(host.set_lobby_data("MAP", "a"), Status::BadArgument, "only in case");
    assert_refused(host.set_lobby_data("Instep", "a"), Status::BadArgument, "the library's");
    host.update();
}

#[test]
fn a_lobby_is_joined_by_code_by_id_and_by_search_from_anywhere() {
    let mut table = SteamTable::lobby(1);
    let [by_code, by_id, by_search] = [(); 3].map(|()| table.add_user(|_| {}));
    let code = table[HOST].peer().lobby().unwrap().entrance.room_code.to_lowercase();
    table[by_code].join(&format!(" {code}\n"), "");
    table[by_id].join(&table.lobby_id().to_string(), "");
    table.hub().set_region(table.user(by_search), 7);
    table.run(secs(1));
    table[by_search].peer().search(&code, false).unwrap();
    table.run(secs(1));

    let listing = table[by_search].peer().listings()[0].clone();
    assert_eq!((listing.host, listing.members, listing.max_members), (table[HOST].id, 3, 64));
    assert_eq!(listing.data, table[HOST].peer().lobby().unwrap().data);
    table.join_id(by_search, listing.lobby);
    (1..4).for_each(|index| table.assert_in_lobby(index));
}

#[test]
fn a_mistyped_code_is_refused_or_names_no_lobby() {
    let mut table = SteamTable::new(1);
    assert_refused(table[0].peer().parse_target("ABC12"), Status::BadArgument, "may be mistyped");
    table[0].join("0ABC123", "");
    table.run(secs(1));
    assert_eq!(table[0].reasons(), [Reason::NoSuchLobby]);
}

#[test]
fn a_search_by_name_or_code_reaches_past_steams_fifty_results() {
    let mut table = SteamTable::new(0);
    for index in 0..54 {
        table.add_user(|_| {});
        table[index]
            .peer()
            .create_lobby(&options(|options| options.room_name = format!("Room {index}.")))
            .unwrap();
    }
    table.run(ms(200));
    let search = |table: &mut SteamTable, text: &str| {
        table[0].events.clear();
        table[0].peer().search(text, false).unwrap();
        table.until(|table| !table[0].events.is_empty());
        table[0].peer().listings().iter().map(|listing| listing.host).collect::<Vec<_>>()
    };
    let listed = search(&mut table, "");
    assert_eq!(listed.len(), 50);
    let index = (0..54).find(|&index| !listed.contains(&table[index].id)).unwrap();
    let code = table[index].peer().lobby().unwrap().entrance.room_code.clone();
    for text in [format!("Room {index}."), code.to_lowercase()] {
        assert_eq!(search(&mut table, &text), [table[index].id]);
    }
}

#[test]
fn a_friends_only_lobby_keeps_out_strangers() {
    let mut table = SteamTable::new(3);
    table.hub().befriend(table.user(HOST), table.user(1));
    table[HOST]
        .peer()
        .create_lobby(&options(|options| options.visibility = Visibility::FriendsOnly))
        .unwrap();
    table.run(secs(1));
    table.join(1, "");
    table.join(2, "");
    table.assert_in_lobby(1);
    assert!(table[2].endings()[0].detail.contains("friends"));
}

#[test]
fn another_version_a_wrong_password_and_a_full_lobby_are_refused_and_leave_steams_lobby() {
    let mut table = SteamTable::new(3);
    let newer = table.world.open(
        table.world.add_user("Newer"),
        steam_standin::Flavour::New,
        SteamConfig::default(),
    );
    let newer = table.add_on(Config::new("Tally", "2.0", "Newer"), newer);
    table[HOST]
        .peer()
        .create_lobby(&options(|options| {
            (options.max_members, options.password) = (2, "pw".into())
        }))
        .unwrap();
    table.run(secs(1));
    for (index, password) in [(newer, "pw"), (1, ""), (1, "pw"), (2, "pw")] {
        table.join(index, password);
    }
    table.run(secs(1));
    assert_eq!(
        table[newer].endings()[0].detail,
        r#"the host runs version "1.0", and the joiner "2.0""#
    );
    assert_eq!(
        (table[1].reasons(), table[2].reasons()),
        (vec![Reason::WrongPassword], vec![Reason::LobbyFull])
    );
    assert_eq!(table.view().members, [table.user(HOST), table.user(1)]);
}

#[test]
fn a_kicked_member_leaves_steams_lobby_and_cannot_return() {
    let mut table = SteamTable::lobby(2);
    table[HOST].peer().kick(table[1].id).unwrap();
    table.run(secs(1));
    assert_eq!(table.view().members, [table.user(HOST)]);
    table.join(1, "");
    assert_eq!(table[1].reasons(), [Reason::Kicked, Reason::Banned]);
}

#[test]
fn disbanding_marks_the_lobby_and_nobody_finds_it_while_steam_keeps_it() {
    let mut table = SteamTable::lobby(2);
    let (lobby, late) = (table.lobby_id(), table.add_user(|_| {}));
    table[1].is_blocked = true;
    table[HOST].peer().disband_lobby().unwrap();
    table.run(secs(1));
    let view = table.hub().lobby(lobby.0).unwrap();
    assert_eq!((&*view.data["disbanded"], view.kind), ("true", 0));
    table.join_id(late, lobby);
    assert_eq!(table[late].reasons(), [Reason::NoSuchLobby]);

    table[1].is_blocked = false;
    table.run(secs(1));
    assert_eq!((table[1].reasons(), table.hub().lobbies()), (vec![Reason::Disbanded], vec![]));
}

#[test]
fn only_those_in_steams_lobby_or_already_admitted_may_connect() {
    let mut table = SteamTable::playing(3);
    let stranger = table.add_user(|steam| steam.is_owner = false);
    table[2].peer().leave_lobby();
    table.run(secs(1));
    let games = [stranger, 2].map(|index| table.games[index].clone().unwrap());
    let connections = games.each_ref().map(|game| game.lock().0.connect(table.user(HOST), PORT));
    table.run(secs(1));
    let state = |index: usize| games[index].lock().0.connection_state(connections[index]);
    assert_eq!([0, 1].map(state), [1, 3], "kept waiting, and connected");

    games[1].lock().0.send(connections[1], &[9, 9]);
    table.run(secs(6));
    assert_eq!(state(0), 4, "closed by the host");
    assert_eq!(table[HOST].reasons_for(table[stranger].id), []);
    let goodbye = std::iter::from_fn(|| games[1].lock().0.receive(connections[1])).last().unwrap();
    assert_eq!(goodbye[..2], [3, Reason::BadMessage as u8]);
    games.iter().zip(connections).for_each(|(game, connection)| game.lock().0.close(connection));
}

#[test]
fn giving_up_before_steam_answers_leaves_no_lobby_behind() {
    let mut table = SteamTable::lobby(1);
    let other = table.add_user(|_| {});
    table.hub().set_delay(ms(300));
    table[other].peer().create_lobby(&LobbyOptions::default()).unwrap();
    table.frame();
    table[other].peer().leave_lobby();
    table[other].join(&table[HOST].invite(), "");
    table.frame();
    table[other].peer().leave_lobby();
    table.run(secs(3));
    assert_eq!((table.hub().lobbies().len(), table.view().members), (1, vec![table.user(HOST)]));
}

#[test]
fn settings_choices_chat_and_debug_strings_travel() {
    let mut table = SteamTable::lobby(3);
    table[HOST].peer().set_settings(&noise(256 << 10)).unwrap();
    let request = table[1].peer().choose(b"Rome").unwrap();
    table[1].peer().send_chat("你好").unwrap();
    table[1].peer().send_debug(Audience::One(table[2].id), "fps 12").unwrap();
    table.run(secs(3));

    assert_eq!(table[1].outcomes(request), [None]);
    assert!(table[2].has_seen(&Event::Chat(table[1].id, "你好".into())));
    assert!(table[2].has_seen(&Event::Debug(table[1].id, "fps 12".into())));
    let peer = table[2].peer();
    let lobby = peer.lobby().unwrap();
    assert!(lobby.settings == noise(256 << 10) && lobby.members[1].choice == "Rome");
}

#[test]
fn a_host_that_cannot_be_reached_is_reported_with_steams_reason() {
    let mut table = SteamTable::lobby(1);
    let other_port = table.add_user(|steam| steam.virtual_port = 9);
    table.join(other_port, "");
    assert_eq!(table[other_port].reasons(), [Reason::Unreachable]);
    assert!(table[other_port].endings()[0].detail.contains("Steam's connection ended with"));
}

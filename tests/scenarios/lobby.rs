//! Creating, finding, entering and leaving lobbies.

use crate::seen;
use crate::support::*;

fn search(table: &mut Table, index: usize, text: &str, include_playing: bool) -> Vec<String> {
    table[index].peer().search(text, include_playing).unwrap();
    table.run(secs(1));
    let peer = table[index].peer();
    assert_eq!(table[index].events.last(), Some(&Event::SearchFinished(peer.listings().len())));
    let mut names: Vec<_> =
        peer.listings().iter().map(|one| one.text(keys::ROOM_NAME).to_owned()).collect();
    names.sort();
    names
}

#[test]
fn both_sides_are_told_of_each_step_in_and_out() {
    let mut table = Table::new();
    let [host, guest] = ["白哉", " Åsa 🦀 "].map(|name| table.add(config(name)));
    table[host].peer().create_lobby(&LobbyOptions::default()).unwrap();
    let entrance = table[host].peer().lobby().unwrap().entrance.clone();
    table[guest].join(&format!("  \"{}\"\n", entrance.room_code.to_lowercase()), "");
    assert_eq!(table[guest].peer().lobby_state(), LobbyState::Joining);
    table.run(secs(1));

    for player in &table.players {
        let peer = player.peer();
        let lobby = peer.lobby().unwrap();
        assert_eq!(
            lobby.members.iter().map(|one| &*one.name).collect::<Vec<_>>(),
            ["白哉", "Åsa 🦀"]
        );
        assert_eq!(
            (lobby.host, &lobby.entrance, lobby.max_members),
            (table[host].id, &entrance, 10)
        );
    }
    table[guest].peer().leave_lobby();
    assert_eq!(table[guest].peer().lobby_state(), LobbyState::Leaving);
    table.run(secs(1));
    assert_eq!(table[guest].peer().lobby_state(), LobbyState::None);

    let (lobby, id, left) =
        (entrance.lobby, table[guest].id, Ending::new(Reason::Left, "the player left"));
    use Event::*;
    assert_eq!(
        table[host].events,
        [LobbyCreated(lobby), LobbyEntered(lobby), MemberJoined(id), MemberLeft(id, left.clone())]
    );
    let links = seen!(table[guest], LinkChanged(state) => state);
    assert_eq!(
        links[links.len() - 3..],
        [LinkState::Connecting, LinkState::Connected, LinkState::None]
    );
    table[guest].events.retain(|event| !matches!(event, LinkChanged(_)));
    assert_eq!(table[guest].events, [LobbyEntered(lobby), LobbyLeft(left)]);
}

#[test]
fn a_peer_can_go_from_one_lobby_to_another_in_one_frame() {
    let mut table = Table::lobby(2);
    let other = table.add(config("Other host"));
    table[other].peer().create_lobby(&LobbyOptions::default()).unwrap();
    let target = table[1].driver.peer().parse_target(&table[other].invite()).unwrap();
    let mut peer = table[1].peer();
    assert_refused(peer.join_lobby(target.clone(), ""), Status::WrongPhase, "leave first");
    peer.leave_lobby();
    peer.join_lobby(target, "").unwrap();
    drop(peer);
    table.run(secs(1));

    assert_eq!(table[1].peer().lobby().unwrap().host, table[other].id);
    assert_eq!(table[HOST].reasons_for(table[1].id), [Reason::Left]);
}

#[test]
fn a_search_lists_this_games_public_lobbies_that_are_in_the_menu() {
    let mut table = Table::new();
    let lobbies = [
        (config("Ana"), "Große Karte", Visibility::Public),
        (Config::new("Tally", "2.0", "Bo"), "", Visibility::Public),
        (config("Cy"), "Running", Visibility::Public),
        (config("Di"), "Friends", Visibility::FriendsOnly),
        (config("Ed"), "Private", Visibility::Private),
        (Config::new("Chess", "1.0", "Flo"), "Chess", Visibility::Public),
    ];
    for (config, name, visibility) in lobbies {
        let index = table.add(config);
        let options =
            options(|options| (options.room_name, options.visibility) = (name.into(), visibility));
        table[index].peer().create_lobby(&options).unwrap();
    }
    table[2].start_match(1, [(Seat(0), None)].into(), Vec::new());
    let seeker = table.add(config("Seeker"));

    assert_eq!(search(&mut table, seeker, "", false), ["Bo", "Große Karte"]);
    assert_eq!(search(&mut table, seeker, "", true), ["Bo", "Große Karte", "Running"]);
    assert_eq!(search(&mut table, seeker, " KARTE ", false), ["Große Karte"]);
    let code = table[1].peer().lobby().unwrap().entrance.room_code.to_lowercase();
    assert_eq!(search(&mut table, seeker, &code, false), ["Bo"]);
}

#[test]
fn a_listing_has_the_librarys_keys_and_the_games_and_can_be_joined() {
    let mut table = Table::lobby(2);
    table[HOST].peer().set_lobby_data("Map", "群岛").unwrap();
    table[HOST].peer().set_lobby_data(keys::ROOM_NAME, " Evening game ").unwrap();
    let seeker = table.add(config("Seeker"));
    search(&mut table, seeker, "", false);

    let listing = table[seeker].peer().listings()[0].clone();
    let code = table[HOST].peer().lobby().unwrap().entrance.room_code.clone();
    let data = [
        ("Game", "Tally"),
        ("GameState", "0"),
        ("Map", "群岛"),
        ("Owner", "Player 0"),
        ("RoomCode", &code),
        ("RoomName", "Evening game"),
        ("Version", "1.0"),
    ];
    assert_eq!(listing.data, data.map(|(key, value)| (key.into(), value.into())).into());
    assert_eq!((listing.host, listing.members, listing.max_members), (table[HOST].id, 2, 64));
    assert_eq!(table[1].peer().lobby().unwrap().data, listing.data);

    table[seeker].peer().join_lobby(Target::Lobby(listing.lobby), "").unwrap();
    table.run(secs(1));
    assert!(table[1].has_seen(&Event::MemberJoined(table[seeker].id)));
}

#[test]
fn lobby_data_keeps_to_its_rules() {
    let table = Table::lobby(1);
    let mut host = table[HOST].peer();
    assert_refused(host.set_lobby_data("version", "9"), Status::BadArgument, "the library's");
    assert_refused(host.set_lobby_data("a\0b", "x"), Status::BadArgument, "NUL");
    assert_refused(host.set_lobby_data("a", &"x".repeat(8192)), Status::LimitExceeded, "8191");
    host.set_lobby_data("a", &"x".repeat(8191)).unwrap();
    assert_refused(host.set_lobby_data("b", &"x".repeat(8191)), Status::LimitExceeded, "14336");
    host.set_lobby_data("a", "").unwrap();
    assert_eq!(host.lobby().unwrap().data.len(), 6);
}

#[test]
fn disbanding_marks_the_lobby_and_ends_it_for_all() {
    let mut table = Table::lobby(3);
    let invite = table[HOST].invite();
    table[HOST].peer().disband_lobby().unwrap();
    table.run(secs(1));
    assert!(table.players.iter().all(|player| player.reasons() == [Reason::Disbanded]));
    assert!(table[1].has_seen(&Event::DataChanged));

    table[1].join(&invite, "");
    table.run(secs(1));
    assert_eq!(table[1].reasons(), [Reason::Disbanded, Reason::NoSuchLobby]);
}

#[test]
fn an_unreachable_host_is_tried_again_until_the_time_is_up() {
    let mut table = Table::lobby(1);
    let joiner = table.add(config("Joiner"));
    table.set_cut(joiner, true);
    table[joiner].join(&table[HOST].invite(), "");
    let took = table.until(|table| !table[joiner].reasons().is_empty());
    assert_eq!((took.as_secs(), table[joiner].reasons()), (30, vec![Reason::Unreachable]));
    assert_eq!(table[joiner].peer().link_state(), LinkState::ProblemDetected);

    table[joiner].join(&table[HOST].invite(), "");
    table.run(secs(15));
    table.set_cut(joiner, false);
    table.run(secs(10));
    assert_eq!(table[joiner].peer().lobby_state(), LobbyState::InLobby);
}

#[test]
fn no_call_fails_for_a_lost_link_that_the_game_has_not_heard_of() {
    let mut table = Table::playing(3);
    table[1].is_blocked = true;
    table[HOST].peer().disband_lobby().unwrap();
    table.run(secs(1));

    let mut peer = table[1].peer();
    assert_eq!(peer.lobby().map(|lobby| lobby.members.len()), Ok(3));
    assert_eq!(peer.send_chat("anyone?").and(peer.request_force_update()), Ok(()));
    assert_eq!(peer.request_settings().and(peer.quit_match()), Ok(()));
    let requests = [peer.propose(Seat(1), Waivers::default(), b""), peer.choose(b"")];
    drop(peer);
    table[1].is_blocked = false;
    table.frame();

    for request in requests {
        assert_eq!(table[1].outcomes(request.unwrap()), [Some(Rejection::Abandoned)]);
    }
    assert_refused(table[1].peer().send_chat("anyone?"), Status::WrongPhase, "in no lobby");
}

#[test]
fn one_who_has_just_left_can_still_be_named_written_to_and_banned() {
    let mut table = Table::lobby(2);
    table[1].peer().leave_lobby();
    table.run(secs(1));

    let (mut host, gone) = (table[HOST].peer(), table[1].id);
    let member = host.lobby().unwrap().member(gone).unwrap();
    assert_eq!(
        (&*member.name, member.is_present, member.health.state),
        ("Player 1", false, MemberState::Left)
    );
    assert_eq!(host.send_debug(Audience::One(gone), "bye").and(host.kick(gone)), Ok(()));
    drop(host);
    table.join(1, "");
    assert_eq!(table[1].reasons(), [Reason::Left, Reason::Banned]);
}

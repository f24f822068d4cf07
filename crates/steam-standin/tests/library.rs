//! The libraries, loaded and called as a game would.

#![cfg(target_os = "linux")]

use std::time::Duration;

use steam_standin::{Flavour, Game, Hub, Leaks};

fn ids(callbacks: &[(i32, Vec<u8>)]) -> Vec<i32> {
    callbacks.iter().map(|&(id, _)| id).collect()
}

#[test]
fn the_flavours_export_different_names() {
    let hub = Hub::start_virtual();
    let user = hub.add_user("host");
    let [old, new] = [Flavour::Old, Flavour::New].map(|it| Game::start(hub.install(user, it)));
    for (old_name, new_name) in [
        ("SteamAPI_Init", "SteamAPI_InitFlat"),
        ("SteamAPI_SteamApps_v008", "SteamAPI_SteamApps_v009"),
        ("SteamAPI_SteamFriends_v017", "SteamAPI_SteamFriends_v018"),
        ("SteamAPI_SteamUser_v021", "SteamAPI_SteamUser_v023"),
        ("SteamAPI_SteamUtils_v010", "SteamAPI_SteamUtils_v011"),
    ] {
        assert!(old.exports(old_name) && !old.exports(new_name), "{old_name}");
        assert!(new.exports(new_name) && !new.exports(old_name), "{new_name}");
    }
}

#[test]
fn two_users_of_one_process_meet_and_talk() {
    let hub = Hub::start_virtual();
    let mut now = Duration::ZERO;
    let mut wait = || {
        now += Duration::from_millis(50);
        hub.set_time(now);
    };
    let (a, b) = (hub.add_user("host"), hub.add_user("guest"));
    let host = Game::start(hub.install(a, Flavour::New));
    let guest = Game::start(hub.install(b, Flavour::Old));

    host.create_lobby();
    assert_eq!(host.pump(), []);
    wait();
    assert_eq!(ids(&host.pump()), [513, 703, 504, 505]);
    let lobby = hub.lobbies()[0];
    guest.join_lobby(lobby);
    wait();
    let callbacks = host.pump();
    assert_eq!((callbacks[0].0, callbacks[0].1.len()), (506, 28));
    assert_eq!(hub.lobby(lobby).unwrap().members, [a, b]);

    host.listen(7);
    let outgoing = guest.connect(a, 7);
    wait();
    let (id, bytes) = host.pump().remove(0);
    assert_eq!((id, bytes.len()), (1221, 704));
    let incoming = u32::from_ne_bytes(*bytes.first_chunk().unwrap());
    assert_eq!(host.accept(incoming), 1);
    assert_eq!(guest.send(outgoing, b"hello"), 1);
    wait();
    assert_eq!(guest.connection_state(outgoing), 3);
    assert_eq!(host.receive(incoming).unwrap(), b"hello");
    assert_eq!(host.receive(incoming), None);

    drop(host);
    wait();
    assert!(!hub.is_initialised(a) && hub.is_initialised(b));
    let left_open = Leaks { connections: 1, listen_sockets: 1, lobbies: 1, ..Leaks::default() };
    assert_eq!(hub.leaks(a), left_open);
    assert_eq!(guest.connection_state(outgoing), 4);
    assert_eq!(hub.lobby_call_threads(a).len(), 1);
    assert_eq!(hub.violations(), [""; 0]);
}

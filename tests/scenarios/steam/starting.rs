//! Finding Steam, and the driver's own thread. These run on real time.

use std::path::Path;
use std::time::Instant;

use steam_standin::{Flavour, Game, Hub};

use crate::support::game::MOVE;
use crate::support::*;

fn open(library: impl AsRef<Path>, is_owner: bool) -> Result<Driver> {
    let mut steam = SteamConfig::default();
    (steam.library, steam.is_owner) = (Some(library.as_ref().into()), is_owner);
    Driver::steam(config(""), steam)
}

#[test]
fn whatever_keeps_steam_from_starting_is_named() {
    let hub = Hub::start();
    let user = hub.add_user("Player");
    let refused = |result, words| assert_refused(result, Status::PlatformFailed, words);
    refused(open("no/such/libsteam_api.so", true), "could not be loaded");
    refused(open("libm.so.6", true), "is not Steam's library");

    for flavour in [Flavour::Old, Flavour::New] {
        let library = hub.install(user, flavour);
        refused(open(&library, false), "has not loaded");
        hub.set_running(user, false);
        refused(open(&library, true), "start the Steam client");
        hub.set_running(user, true);
        let _game = Game::start(&library);
        refused(open(&library, true), "already initialised");
    }
    assert_eq!(hub.violations(), [""; 0]);
}

#[test]
fn an_owner_takes_the_steam_name_and_shuts_steam_down() {
    let hub = Hub::start();
    let user = hub.add_user("白哉");
    let mut player =
        <Player>::new(open(hub.install(user, Flavour::New), true).unwrap(), Default::default());
    player.peer().create_lobby(&LobbyOptions::default()).unwrap();
    until(std::slice::from_mut(&mut player), |players| players[0].peer().lobby().is_ok());
    assert_eq!((player.id.0, &*player.peer().lobby().unwrap().members[0].name), (user, "白哉"));
    drop(player);
    assert!(!hub.is_initialised(user) && hub.leaks(user).is_empty());
}

#[test]
fn a_guest_whose_game_shuts_steam_down_first_calls_it_no_more() {
    let hub = Hub::start();
    let library = hub.install(hub.add_user("Player"), Flavour::New);
    let game = Game::start(&library);
    let mut player = <Player>::new(open(&library, false).unwrap(), Default::default());
    drop(game);
    player.frame();
    assert_eq!(player.events, [Event::PlatformChanged(PlatformState::Gone)]);
    drop(player);
    assert_eq!(hub.violations(), [""; 0]);
}

#[expect(clippy::disallowed_methods, reason = "a real thread needs a real deadline")]
fn until(players: &mut [Player], is_done: impl Fn(&[Player]) -> bool) {
    let start = Instant::now();
    while !is_done(players) {
        assert!(start.elapsed() < secs(120), "it never happened");
        players.iter_mut().for_each(Player::frame);
    }
}

#[test]
fn a_match_plays_with_or_without_the_thread_and_lobby_calls_stay_on_the_games() {
    for update_only in [false, true] {
        let hub = Hub::start();
        let users = ["Host", "Member"].map(|name| hub.add_user(name));
        let mut players = Vec::from(users.map(|user| {
            let library = Some(hub.install(user, Flavour::Old));
            let mut steam = SteamConfig::default();
            (steam.library, steam.is_owner, steam.update_only) = (library, true, update_only);
            <Player>::new(Driver::steam(config(""), steam).unwrap(), Default::default())
        }));
        players[HOST].peer().create_lobby(&LobbyOptions::default()).unwrap();
        until(&mut players, |players| players[HOST].peer().lobby().is_ok());
        players[1].join(&players[HOST].invite(), "");
        until(&mut players, |players| players[1].peer().lobby().is_ok());
        let seats = [(Seat(0), Some(players[1].id))].into();
        players[HOST].start_match(1, seats, noise(50_000));
        until(&mut players, |players| players[1].has_seen(&Event::MatchStarted));
        let request = players[1].propose(0, MOVE);
        until(&mut players, |players| players[1].outcomes(request) == [None]);

        drop(players.remove(HOST));
        until(&mut players, |players| players[0].has_seen(&Event::HostChanged(players[0].id)));
        drop(players);
        for user in users {
            assert_eq!((hub.lobby_call_threads(user).len(), hub.leaks(user).is_empty()), (1, true));
        }
        assert_eq!(hub.violations(), [""; 0]);
    }
}

#[test]
fn a_library_of_an_sdk_that_we_do_not_know_is_named() {
    let hub = Hub::start();
    let library = hub.install(hub.add_user("Player"), Flavour::New);
    let mut bytes = std::fs::read(&library).unwrap();
    let (known, newer) = (b"SteamFriends_v018", b"SteamFriends_v019");
    while let Some(at) = bytes.windows(known.len()).position(|name| name == known) {
        bytes[at..][..newer.len()].copy_from_slice(newer);
    }
    std::fs::write(&library, bytes).unwrap();
    let words = "no SteamAPI_SteamFriends_v018 or SteamFriends_v017, so it is older or newer";
    assert_refused(open(&library, true), Status::PlatformFailed, words);
}

/// Runs itself again, with the words that Steam adds.
#[test]
fn an_invite_on_the_real_command_line_is_reported() {
    const LOBBY: LobbyId = LobbyId(0x0186_0000_0000_0524);
    if !std::env::args().any(|word| word == "+connect_lobby") {
        let test = "steam::starting::an_invite_on_the_real_command_line_is_reported";
        let mut child = std::process::Command::new(std::env::current_exe().unwrap());
        let output = child.args(["--exact", test, "+connect_lobby", &LOBBY.to_string()]).output();
        let report = String::from_utf8(output.unwrap().stdout).unwrap();
        return assert!(report.contains("1 passed"), "{report}");
    }
    let hub = Hub::start();
    let library = hub.install(hub.add_user("Player"), Flavour::New);
    let mut players = [<Player>::new(open(library, true).unwrap(), Default::default())];
    until(&mut players, |players| !players[0].events.is_empty());
    assert_eq!(players[0].events, [Event::JoinRequested { lobby: LOBBY, from: None }]);
}

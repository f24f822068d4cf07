//! Pointers, buffers and misuse, through the exported functions themselves.

#![cfg(target_os = "linux")]
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char};
use std::time::Duration;

use libloading::Library;
use steam_standin::{Flavour, Game, Hub};
use steamworks::sys;

macro_rules! call {
    ($library:expr, $name:literal($($value:expr => $type:ty),*) -> $result:ty) => {
        // SAFETY: each use gives the header's types, and pointers that last through the call.
        unsafe {
            let name = concat!("SteamAPI_", $name).as_bytes();
            $library.get::<unsafe extern "C" fn($($type),*) -> $result>(name).unwrap()($($value),*)
        }
    };
}

/// A hub, a user, that user's game, and the game's library again for calls of our own.
fn start() -> (Hub, u64, Game, Library) {
    let hub = Hub::start_virtual();
    let user = hub.add_user("host");
    let path = hub.install(user, Flavour::New);
    // SAFETY: loading the stand-in runs nothing.
    (hub, user, Game::start(&path), unsafe { Library::new(&path) }.unwrap())
}

fn name(library: &Library, friends: usize) -> Option<String> {
    let name = call!(library, "ISteamFriends_GetPersonaName"(friends => usize) -> *const c_char);
    // SAFETY: Steam's strings end in NUL.
    (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) }.to_string_lossy().into())
}

#[test]
fn a_wrong_interface_and_a_call_after_shutdown_are_violations() {
    let (hub, _, game, library) = start();
    let friends = call!(library, "SteamFriends_v018"() -> usize);
    assert_eq!(name(&library, friends).unwrap(), "host");
    assert_eq!(name(&library, call!(library, "SteamUser_v023"() -> usize)), None);
    drop(game);
    assert_eq!(call!(library, "GetHSteamPipe"() -> i32), 0);
    assert_eq!(call!(library, "SteamFriends_v018"() -> usize), 0);
    assert_eq!(name(&library, friends), None);
    let [wrong, late] = &hub.violations()[..] else { panic!("{:?}", hub.violations()) };
    assert!(wrong.contains("not this library's SteamFriends") && late.contains("after shutdown"));
}

#[test]
fn when_steam_quits_calls_fail_harmlessly_and_so_does_a_new_init() {
    let (hub, user, game, library) = start();
    hub.set_running(user, false);
    assert_eq!(game.pump(), [(704, vec![0])]);
    assert!(!call!(library, "IsSteamRunning"() -> bool));
    assert_eq!(name(&library, call!(library, "SteamFriends_v018"() -> usize)), None);
    assert_eq!((game.create_lobby(), game.listen(0)), (0, 0));
    drop(game);
    let mut error = [0; 1024];
    assert_eq!(call!(library, "InitFlat"(error.as_mut_ptr() => *mut u8) -> i32), 1);
    assert!(error.starts_with(b"Cannot create IPC pipe"));
    assert_eq!(hub.violations(), [""; 0]);
}

#[test]
fn a_string_is_cut_to_the_callers_buffer() {
    let (hub, user, _game, library) = start();
    hub.set_launch_command_line(user, "+connect_lobby 1");
    let apps = call!(library, "SteamApps_v009"() -> usize);
    let mut line = [b'.'; 6];
    let len = call!(library, "ISteamApps_GetLaunchCommandLine"(
        apps => usize, line.as_mut_ptr() => *mut u8, 5 => i32
    ) -> i32);
    assert_eq!((len, &line), (4, b"+con\0."));
}

#[test]
fn a_message_is_a_leak_until_released_and_a_violation_if_released_again() {
    type Message = *mut sys::SteamNetworkingMessage_t;
    let (hub, user, game, library) = start();
    game.send_to_user(user, 3, b"hello");
    hub.set_time(Duration::from_secs(1));
    let messages = call!(library, "SteamNetworkingMessages_SteamAPI_v002"() -> usize);
    let mut message: Message = std::ptr::null_mut();
    let count = call!(library, "ISteamNetworkingMessages_ReceiveMessagesOnChannel"(
        messages => usize, 3 => i32, &mut message => *mut Message, 1 => i32
    ) -> i32);
    assert_eq!((count, hub.leaks(user).messages), (1, 1));
    // SAFETY: the message is ours until this call releases it.
    unsafe { (*message).m_pfnRelease.unwrap()(message) };
    assert_eq!((hub.leaks(user).messages, hub.violations().len()), (0, 0));
    call!(library, "SteamNetworkingMessage_t_Release"(message => Message) -> ());
    assert!(hub.violations()[0].contains("not a live message"));
}

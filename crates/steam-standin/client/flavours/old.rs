//! The stand-in with the exports of SDK 1.53a.

#![allow(unsafe_code)]

#[macro_use]
mod exports;

accessors! {
    SteamAPI_SteamApps_v008
    SteamAPI_SteamFriends_v017
    SteamAPI_SteamNetworkingSockets_SteamAPI_v012
    SteamAPI_SteamUser_v021
    SteamAPI_SteamUtils_v010
}

#[unsafe(no_mangle)]
extern "C" fn SteamAPI_Init() -> bool {
    exports::hub::call("Init", &[], &[]).number(0) != 0
}

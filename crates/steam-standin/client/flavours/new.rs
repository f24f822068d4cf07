//! The stand-in with the exports of recent SDKs.

#![allow(unsafe_code)]

#[macro_use]
mod exports;

use steam_standin_client::layout::ERROR_MESSAGE_BYTES;

accessors! {
    SteamAPI_SteamApps_v009
    SteamAPI_SteamFriends_v018
    SteamAPI_SteamNetworkingSockets_SteamAPI_v013
    SteamAPI_SteamUser_v023
    SteamAPI_SteamUtils_v011
}

#[unsafe(no_mangle)]
unsafe extern "C" fn SteamAPI_InitFlat(error: *mut u8) -> i32 {
    let answer = exports::hub::call("Init", &[], &[]);
    // SAFETY: the caller gives a `SteamErrMsg` or null.
    unsafe { exports::memory::write_string(answer.text(0), error, ERROR_MESSAGE_BYTES as i32) };
    // OK, or FailedGeneric.
    i32::from(answer.number(0) == 0)
}

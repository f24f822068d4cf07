//! The functions that read or fill the caller's buffers. Each trusts its pointers as far as
//! Valve's header says that it may.

use std::sync::Mutex;

use steam_standin_client::layout::{
    CallbackMessage, IDENTITY_BYTES, MAX_MESSAGE_BYTES, OPTION_BYTES,
};

use super::hub::call;
use super::memory::{bytes, write, write_string};
use super::messages;

static LAST_CALLBACK: Mutex<Vec<u8>> = Mutex::new(Vec::new());

/// Exports each function, and gives its body its name.
macro_rules! functions {
    (
        $function:ident;
        $(fn $name:ident($($argument:ident: $type:ty),* $(,)?) -> $result:ty $body:block)*
    ) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($argument: $type),*) -> $result {
            let $function = stringify!($name);
            // SAFETY: our caller keeps to Valve's header.
            unsafe { $body }
        }
    )*};
}

/// Makes a call whose answer is a return value and the bytes of one result.
///
/// # Safety
/// `out` is null or has room for that result.
unsafe fn fill(function: &str, numbers: &[u64], out: *mut u8) -> u64 {
    let answer = call(function, numbers, &[]);
    // SAFETY: see above.
    unsafe { write(answer.text(0), out) };
    answer.number(0)
}

/// One byte too many is enough for the hub to refuse.
fn payload_len(len: u32) -> usize {
    (len as usize).min(MAX_MESSAGE_BYTES + 1)
}

fn options_len(count: i32) -> usize {
    count.max(0) as usize * OPTION_BYTES
}

functions! {
    function;

    fn SteamAPI_ManualDispatch_GetNextCallback(pipe: i32, out: *mut CallbackMessage) -> bool {
        let mut answer = call(function, &[pipe as u64], &[]);
        let Some(callback) = answer.texts.pop() else { return false };
        let mut last = LAST_CALLBACK.lock().unwrap();
        *last = callback;
        let (id, data, len) = (answer.number(0) as i32, last.as_mut_ptr(), last.len() as i32);
        out.write(CallbackMessage { user: 1, id, data, len });
        true
    }

    fn SteamAPI_ISteamApps_GetLaunchCommandLine(this: u64, out: *mut u8, capacity: i32) -> i32 {
        write_string(call(function, &[this], &[]).text(0), out, capacity)
    }

    fn SteamAPI_ISteamUtils_GetImageSize(
        this: u64, image: i32, width: *mut u8, height: *mut u8,
    ) -> bool {
        let answer = call(function, &[this, image as u64], &[]);
        write(answer.text(0), width);
        write(answer.text(0), height);
        answer.number(0) != 0
    }

    fn SteamAPI_ISteamUtils_GetImageRGBA(
        this: u64, image: i32, out: *mut u8, capacity: i32,
    ) -> bool {
        fill(function, &[this, image as u64, capacity as u64], out) != 0
    }

    fn SteamAPI_ISteamFriends_GetFriendGamePlayed(this: u64, user: u64, out: *mut u8) -> bool {
        fill(function, &[this, user], out) != 0
    }

    fn SteamAPI_ISteamMatchmaking_GetLobbyDataByIndex(
        this: u64, lobby: u64, index: i32,
        key: *mut u8, key_capacity: i32, value: *mut u8, value_capacity: i32,
    ) -> bool {
        let answer = call(function, &[this, lobby, index as u64], &[]);
        write_string(answer.text(0), key, key_capacity);
        write_string(answer.text(1), value, value_capacity);
        answer.number(0) != 0
    }

    fn SteamAPI_ISteamNetworkingSockets_CreateListenSocketP2P(
        this: u64, port: i32, count: i32, options: *const u8,
    ) -> u32 {
        call(function, &[this, port as u64], &[bytes(options, options_len(count))]).number(0) as u32
    }

    fn SteamAPI_ISteamNetworkingSockets_ConnectP2P(
        this: u64, user: *const u8, port: i32, count: i32, options: *const u8,
    ) -> u32 {
        let texts = [bytes(user, IDENTITY_BYTES), bytes(options, options_len(count))];
        call(function, &[this, port as u64], &texts).number(0) as u32
    }

    fn SteamAPI_ISteamNetworkingSockets_SendMessageToConnection(
        this: u64, connection: u32, data: *const u8, len: u32, flags: i32, number: *mut u8,
    ) -> i32 {
        let numbers = [this, connection.into(), flags as u64];
        let answer = call(function, &numbers, &[bytes(data, payload_len(len))]);
        write(answer.text(0), number);
        answer.number(0) as i32
    }

    fn SteamAPI_ISteamNetworkingSockets_ReceiveMessagesOnConnection(
        this: u64, connection: u32, out: *mut *mut u8, most: i32,
    ) -> i32 {
        messages::receive(function, this, connection.into(), out, most)
    }

    fn SteamAPI_ISteamNetworkingSockets_GetConnectionInfo(
        this: u64, connection: u32, out: *mut u8,
    ) -> bool {
        fill(function, &[this, connection.into()], out) != 0
    }

    fn SteamAPI_ISteamNetworkingSockets_GetConnectionRealTimeStatus(
        this: u64, connection: u32, out: *mut u8, _lane_count: i32, _lanes: *mut u8,
    ) -> i32 {
        fill(function, &[this, connection.into()], out) as i32
    }

    fn SteamAPI_ISteamNetworkingMessages_SendMessageToUser(
        this: u64, user: *const u8, data: *const u8, len: u32, _flags: i32, channel: i32,
    ) -> i32 {
        let texts = [bytes(user, IDENTITY_BYTES), bytes(data, payload_len(len))];
        call(function, &[this, channel as u64], &texts).number(0) as i32
    }

    fn SteamAPI_ISteamNetworkingMessages_ReceiveMessagesOnChannel(
        this: u64, channel: i32, out: *mut *mut u8, most: i32,
    ) -> i32 {
        messages::receive(function, this, channel as u64, out, most)
    }
}

#[unsafe(no_mangle)]
extern "C" fn SteamAPI_SteamNetworkingMessage_t_Release(message: *mut u8) {
    messages::release(message);
}

//! The game that owns Steam, for tests in which the plugin is its guest.

#![allow(unsafe_code)]

use std::ffi::{CStr, c_char};
use std::mem::offset_of;
use std::path::Path;
use std::{ptr, slice};

use libloading::Library;
use steam_standin_client::layout::{CallbackMessage, ERROR_MESSAGE_BYTES};
use steamworks::sys;

use crate::layout::identity;

/// Calls a flat function, given the types that Valve's header gives it.
macro_rules! call {
    ($game:expr, $name:literal($($value:expr => $type:ty),*) -> $result:ty) => {{
        let name = concat!("SteamAPI_", $name);
        // SAFETY: each use gives the header's types, and pointers that last through the call.
        unsafe {
            type Function = unsafe extern "C" fn($($type),*) -> $result;
            $game.library.get::<Function>(name.as_bytes()).expect(name)($($value),*)
        }
    }};
}

/// Keeps Steam initialised through one installed library, and shuts it down when dropped.
pub struct Game {
    library: Library,
    pipe: i32,
}

impl Game {
    /// Loads a library from [`Hub::install`](crate::Hub::install) and initialises Steam, or panics.
    pub fn start(path: impl AsRef<Path>) -> Self {
        // SAFETY: loading the stand-in runs nothing.
        let library = unsafe { Library::new(path.as_ref()) }.expect("cannot load the stand-in");
        let mut game = Self { library, pipe: 0 };
        let started = if game.exports("SteamAPI_InitFlat") {
            let mut error = [0; ERROR_MESSAGE_BYTES];
            call!(game, "InitFlat"(error.as_mut_ptr() => *mut u8) -> i32) == 0
        } else {
            call!(game, "Init"() -> bool)
        };
        assert!(started, "Steam is not running for {}", path.as_ref().display());
        call!(game, "ManualDispatch_Init"() -> ());
        game.pipe = call!(game, "GetHSteamPipe"() -> i32);
        game
    }

    /// Whether the library has a symbol.
    pub fn exports(&self, symbol: &str) -> bool {
        // SAFETY: the address is not used.
        unsafe { self.library.get::<*const u8>(symbol.as_bytes()) }.is_ok()
    }

    /// Runs a frame, and returns the id and the bytes of each callback.
    pub fn pump(&self) -> Vec<(i32, Vec<u8>)> {
        let pipe = self.pipe;
        call!(self, "ManualDispatch_RunFrame"(pipe => i32) -> ());
        let mut callbacks = Vec::new();
        let mut next = CallbackMessage { user: 0, id: 0, data: ptr::null_mut(), len: 0 };
        while call!(self, "ManualDispatch_GetNextCallback"(
            pipe => i32, &mut next => *mut CallbackMessage
        ) -> bool)
        {
            // SAFETY: the bytes last until the callback is freed.
            let bytes = unsafe { slice::from_raw_parts(next.data, next.len as usize) };
            callbacks.push((next.id, bytes.to_vec()));
            call!(self, "ManualDispatch_FreeLastCallback"(pipe => i32) -> ());
        }
        callbacks
    }

    /// Asks for a public lobby of four, and returns the call's handle. Callback 513 has the id.
    pub fn create_lobby(&self) -> u64 {
        let this = call!(self, "SteamMatchmaking_v009"() -> usize);
        call!(self, "ISteamMatchmaking_CreateLobby"(this => usize, 2 => i32, 4 => i32) -> u64)
    }

    /// Asks to join a lobby, and returns the call's handle.
    pub fn join_lobby(&self, lobby: u64) -> u64 {
        let this = call!(self, "SteamMatchmaking_v009"() -> usize);
        call!(self, "ISteamMatchmaking_JoinLobby"(this => usize, lobby => u64) -> u64)
    }

    /// Sets a key of a lobby that the game owns.
    pub fn set_lobby_data(&self, lobby: u64, key: &CStr, value: &CStr) {
        let this = call!(self, "SteamMatchmaking_v009"() -> usize);
        call!(self, "ISteamMatchmaking_SetLobbyData"(
            this => usize, lobby => u64, key.as_ptr() => *const c_char,
            value.as_ptr() => *const c_char
        ) -> bool);
    }

    /// Leaves a lobby.
    pub fn leave_lobby(&self, lobby: u64) {
        let this = call!(self, "SteamMatchmaking_v009"() -> usize);
        call!(self, "ISteamMatchmaking_LeaveLobby"(this => usize, lobby => u64) -> ());
    }

    /// Listens on a virtual port. The handle is zero if the port is taken.
    pub fn listen(&self, port: i32) -> u32 {
        let this = self.sockets();
        call!(self, "ISteamNetworkingSockets_CreateListenSocketP2P"(
            this => usize, port => i32, 0 => i32, ptr::null() => *const u8
        ) -> u32)
    }

    /// Stops listening, and ends the connections that came that way.
    pub fn close_listener(&self, listener: u32) {
        let this = self.sockets();
        call!(self, "ISteamNetworkingSockets_CloseListenSocket"(
            this => usize, listener => u32
        ) -> bool);
    }

    /// Frees a connection's handle.
    pub fn close(&self, connection: u32) {
        let this = self.sockets();
        call!(self, "ISteamNetworkingSockets_CloseConnection"(
            this => usize, connection => u32, 0 => i32, ptr::null() => *const u8, false => bool
        ) -> bool);
    }

    /// Starts to connect, and returns the connection's handle.
    pub fn connect(&self, user: u64, port: i32) -> u32 {
        let (this, user) = (self.sockets(), identity(user));
        call!(self, "ISteamNetworkingSockets_ConnectP2P"(
            this => usize, user.as_ptr() => *const u8, port => i32,
            0 => i32, ptr::null() => *const u8
        ) -> u32)
    }

    /// Accepts a connection, and returns an `EResult`.
    pub fn accept(&self, connection: u32) -> i32 {
        let this = self.sockets();
        call!(self, "ISteamNetworkingSockets_AcceptConnection"(
            this => usize, connection => u32
        ) -> i32)
    }

    /// An `ESteamNetworkingConnectionState`: 0 for a closed handle, 1 connecting, 3 connected,
    /// 4 closed by the peer, 5 timed out.
    pub fn connection_state(&self, connection: u32) -> i32 {
        let this = self.sockets();
        let mut info = [0; size_of::<sys::SteamNetConnectionInfo_t>() / 4];
        call!(self, "ISteamNetworkingSockets_GetConnectionInfo"(
            this => usize, connection => u32, info.as_mut_ptr() => *mut i32
        ) -> bool);
        info[offset_of!(sys::SteamNetConnectionInfo_t, m_eState) / 4]
    }

    /// Sends a reliable message on a connection, and returns an `EResult`.
    pub fn send(&self, connection: u32, bytes: &[u8]) -> i32 {
        let this = self.sockets();
        call!(self, "ISteamNetworkingSockets_SendMessageToConnection"(
            this => usize, connection => u32, bytes.as_ptr() => *const u8,
            bytes.len() as u32 => u32, sys::k_nSteamNetworkingSend_Reliable => i32,
            ptr::null_mut() => *mut i64
        ) -> i32)
    }

    /// Takes a connection's next message.
    pub fn receive(&self, connection: u32) -> Option<Vec<u8>> {
        type Message = *mut sys::SteamNetworkingMessage_t;
        let this = self.sockets();
        let mut message: Message = ptr::null_mut();
        call!(self, "ISteamNetworkingSockets_ReceiveMessagesOnConnection"(
            this => usize, connection => u32, &mut message => *mut Message, 1 => i32
        ) -> i32);
        // SAFETY: a message and its bytes are ours until we release it.
        let bytes = unsafe {
            let message = message.as_ref()?;
            slice::from_raw_parts(message.m_pData.cast::<u8>(), message.m_cbSize as usize).to_vec()
        };
        call!(self, "SteamNetworkingMessage_t_Release"(message => Message) -> ());
        Some(bytes)
    }

    /// Sends a reliable message without a connection, and returns an `EResult`.
    pub fn send_to_user(&self, user: u64, channel: i32, bytes: &[u8]) -> i32 {
        let this = call!(self, "SteamNetworkingMessages_SteamAPI_v002"() -> usize);
        let user = identity(user);
        call!(self, "ISteamNetworkingMessages_SendMessageToUser"(
            this => usize, user.as_ptr() => *const u8, bytes.as_ptr() => *const u8,
            bytes.len() as u32 => u32, sys::k_nSteamNetworkingSend_Reliable => i32, channel => i32
        ) -> i32)
    }

    /// Ends the connectionless session with a user.
    pub fn close_session(&self, user: u64) {
        let this = call!(self, "SteamNetworkingMessages_SteamAPI_v002"() -> usize);
        let user = identity(user);
        call!(self, "ISteamNetworkingMessages_CloseSessionWithUser"(
            this => usize, user.as_ptr() => *const u8
        ) -> bool);
    }

    fn sockets(&self) -> usize {
        if self.exports("SteamAPI_SteamNetworkingSockets_SteamAPI_v013") {
            call!(self, "SteamNetworkingSockets_SteamAPI_v013"() -> usize)
        } else {
            call!(self, "SteamNetworkingSockets_SteamAPI_v012"() -> usize)
        }
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        if self.pipe != 0 {
            call!(self, "Shutdown"() -> ());
        }
    }
}

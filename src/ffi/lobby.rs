//! Entering, running and leaving a lobby.

use std::ffi::{c_char, c_void};

use super::args::{self, Buffer, Out};
use super::config::InstepText;
use super::guard::with_peer;
use super::peer::InstepPeer;
use crate::codes::{Status, Visibility};
use crate::ids::{LobbyId, MemberId};
use crate::link::Target;
use crate::lobby::LobbyOptions;

/// How to open a lobby.
#[repr(C)]
pub struct InstepLobbyOptions {
    pub struct_size: u32,
    /// An `InstepVisibility`.
    pub visibility: u32,
    /// What searches show; by default, the host's name.
    pub room_name: InstepText,
    /// At most 1,024 bytes; by default, none. Spaces around it do not count; letter case does.
    pub password: InstepText,
    /// How many fit, the host and spectators included; by default 10, at most 64.
    pub max_members: u32,
    /// 1 to let strangers join a running match, as spectators. Those who hold a seat always may.
    pub late_join: u32,
}

/// The lobby that a peer is in.
#[repr(C)]
pub struct InstepLobbyInfo {
    pub struct_size: u32,
    pub visibility: Visibility,
    pub lobby: u64,
    /// The host's member id.
    pub host: u64,
    /// How many are in it now, the host included.
    pub members: u32,
    pub max_members: u32,
    /// 1 while a match is running.
    pub is_playing: u32,
    pub reserved: u32,
}

/// Starts to open a lobby, with us as its host. LOBBY_CREATED or LOBBY_FAILED follows. A single
/// player needs one too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_lobby_create(
    peer: InstepPeer,
    options: *const InstepLobbyOptions,
) -> Status {
    with_peer(peer, |peer| {
        let given = args::defaulted("options", options)?;
        let mut options = LobbyOptions {
            visibility: args::variant("visibility", given.visibility, Visibility::from_repr)?,
            room_name: given.room_name.get("room_name")?.into(),
            password: given.password.get("password")?.into(),
            late_join: args::flag("late_join", given.late_join)?,
            ..LobbyOptions::default()
        };
        if given.max_members != 0 {
            options.max_members = given.max_members;
        }
        peer.create_lobby(&options)
    })
}

/// Starts to join a lobby by what a player typed or pasted: an invite, a room code, on the direct
/// platform `ip:port`, or on Steam a lobby's id. Letter case and spaces around it do not matter.
/// LOBBY_ENTERED or LOBBY_FAILED follows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_lobby_join(
    peer: InstepPeer,
    target: *const c_char,
    target_len: u32,
    password: *const c_char,
    password_len: u32,
) -> Status {
    with_peer(peer, |peer| {
        let target = peer.parse_target(args::text("target", target, target_len)?)?;
        peer.join_lobby(target, args::text("password", password, password_len)?)
    })
}

/// Starts to join a lobby by its id, as a listing gives it. LOBBY_ENTERED or LOBBY_FAILED follows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_lobby_join_id(
    peer: InstepPeer,
    lobby: u64,
    password: *const c_char,
    password_len: u32,
) -> Status {
    with_peer(peer, |peer| {
        peer.join_lobby(
            Target::Lobby(LobbyId(lobby)),
            args::text("password", password, password_len)?,
        )
    })
}

/// Leaves the lobby and its match, or gives up entering one. In no lobby it does nothing. When the
/// host leaves, one of the others takes over; `instep_lobby_disband` ends the lobby instead. What a
/// link has no room for is not sent: after a match, wait for MATCH_ENDED.
#[unsafe(no_mangle)]
pub extern "C" fn instep_lobby_leave(peer: InstepPeer) -> Status {
    with_peer(peer, |peer| {
        peer.leave_lobby();
        Ok(())
    })
}

/// Host: closes the lobby for everyone.
#[unsafe(no_mangle)]
pub extern "C" fn instep_lobby_disband(peer: InstepPeer) -> Status {
    with_peer(peer, |peer| peer.disband_lobby())
}

/// Host: closes a member's link, and bans its identity for as long as the lobby lasts.
#[unsafe(no_mangle)]
pub extern "C" fn instep_lobby_kick(peer: InstepPeer, member: u64) -> Status {
    with_peer(peer, |peer| peer.kick(MemberId(member)))
}

/// Reads the lobby that we are in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_lobby_info(peer: InstepPeer, info: *mut InstepLobbyInfo) -> Status {
    with_peer(peer, |peer| {
        let (info, lobby) = (Out::sized("info", info)?, peer.lobby()?);
        info.set(InstepLobbyInfo {
            struct_size: 0,
            visibility: lobby.visibility,
            lobby: lobby.entrance.lobby.0,
            host: lobby.host.0,
            members: lobby.present().count() as u32,
            max_members: lobby.max_members,
            is_playing: lobby.is_playing.into(),
            reserved: 0,
        });
        Ok(())
    })
}

/// Reads the lobby's room code, at most 16 letters and digits. Offline it has no text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_lobby_room_code(
    peer: InstepPeer,
    buffer: *mut c_char,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_peer(peer, |peer| {
        Buffer::new(buffer, capacity, len)?.set(peer.lobby()?.entrance.room_code.as_bytes())
    })
}

/// Reads the lobby's invite: one word of at most 256 bytes, which on the direct platform carries
/// the host's address and key. It does not carry the password. Offline it has no text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_lobby_invite(
    peer: InstepPeer,
    buffer: *mut c_char,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_peer(peer, |peer| {
        Buffer::new(buffer, capacity, len)?.set(peer.lobby()?.entrance.invite.as_bytes())
    })
}

/// Host: sets a key of the lobby's public data, or with an empty value removes it. A key has at
/// most 255 bytes, a value 8,191, and all together 14 KiB, counting 6 bytes more for each key. The
/// library writes `Game`, `Owner`, `Version`, `RoomName`, `RoomCode`, `GameState` and `disbanded`;
/// of those, only `RoomName` can be set. `instep`, and keys that start with `instep.`, are its too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_lobby_set_data(
    peer: InstepPeer,
    key: *const c_char,
    key_len: u32,
    value: *const c_char,
    value_len: u32,
) -> Status {
    with_peer(peer, |peer| {
        peer.set_lobby_data(
            args::text("key", key, key_len)?,
            args::text("value", value, value_len)?,
        )
    })
}

/// Reads a key of the lobby's data. Empty if it is not set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_lobby_data(
    peer: InstepPeer,
    key: *const c_char,
    key_len: u32,
    buffer: *mut c_char,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_peer(peer, |peer| {
        let buffer = Buffer::new(buffer, capacity, len)?;
        let value = peer.lobby()?.data.get(args::text("key", key, key_len)?);
        value.map(|value| buffer.set(value.as_bytes())).transpose()
    })
}

/// Host: sets the lobby's settings, in the game's own bytes. Members get them when they change and
/// when they enter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_lobby_set_settings(
    peer: InstepPeer,
    settings: *const c_void,
    settings_len: u32,
) -> Status {
    with_peer(peer, |peer| peer.set_settings(args::bytes("settings", settings, settings_len)?))
}

/// Reads the lobby's settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_lobby_settings(
    peer: InstepPeer,
    buffer: *mut c_void,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_peer(peer, |peer| Buffer::new(buffer, capacity, len)?.set(&peer.lobby()?.settings))
}

/// Asks the host for the settings again. SETTINGS_CHANGED follows.
#[unsafe(no_mangle)]
pub extern "C" fn instep_lobby_request_settings(peer: InstepPeer) -> Status {
    with_peer(peer, |peer| peer.request_settings())
}

//! What only the server platform offers: logging in, the queue, and verdicts.

use std::ffi::{c_char, c_void};
use std::time::Duration;

use super::args;
use super::config::{InstepText, set};
use super::guard::with_peer;
use super::peer::InstepPeer;
use crate::codes::Status;
use crate::peer::QueueOptions;

/// What a player looks for in the queue. Those who meet also have one game, version and content.
#[repr(C)]
pub struct InstepQueueOptions {
    pub struct_size: u32,
    /// How many players a room has, from 1 to 64.
    pub room_size: u32,
    /// Any text of the game's own, such as a map's name. Only equal ones meet.
    pub pool: InstepText,
    /// How long it may take until a room is full; by default 60,000.
    pub timeout_ms: u32,
    pub reserved: u32,
}

/// Replaces the token that a login shows, as when the last has expired. Unless the peer is online,
/// it tries to log in now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_server_use_token(
    peer: InstepPeer,
    token: *const c_char,
    token_len: u32,
) -> Status {
    with_peer(peer, |peer| peer.use_token(args::text("token", token, token_len)?))
}

/// Enters the server's queue. LOBBY_ENTERED follows, as the host or as a member, and MATCH_FOUND
/// when that lobby is full. Otherwise there is LOBBY_FAILED or LOBBY_LEFT, with the reason TIMED_OUT
/// if the time ran out. `instep_lobby_leave` cancels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_lobby_find_match(
    peer: InstepPeer,
    options: *const InstepQueueOptions,
) -> Status {
    with_peer(peer, |peer| {
        let given = args::sized("options", options)?;
        args::reserved(given.reserved)?;
        let (room_size, pool) = (given.room_size, given.pool.get("pool")?.into());
        let mut options = QueueOptions { room_size, pool, ..QueueOptions::default() };
        set(&mut options.timeout, given.timeout_ms, |ms| Duration::from_millis(ms.into()));
        peer.find_match(&options)
    })
}

/// Host: has the queue for this room size and pool fill its lobby, up to `max_members`, until the
/// match starts. If `max_members` is not the size, it is filled again after each match: a dedicated
/// host's is one more. A size of 0 stops that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_lobby_fill_from_queue(
    peer: InstepPeer,
    room_size: u32,
    pool: *const c_char,
    pool_len: u32,
) -> Status {
    with_peer(peer, |peer| peer.fill_from_queue(room_size, args::text("pool", pool, pool_len)?))
}

/// Sends a replay's bytes to the server's verifier. One REPLAY_JUDGED or REPLAY_UNJUDGED follows,
/// and until then another is busy.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_server_submit_replay(
    peer: InstepPeer,
    replay: *const c_void,
    replay_len: u32,
) -> Status {
    with_peer(peer, |peer| peer.submit_replay(args::bytes("replay", replay, replay_len)?))
}

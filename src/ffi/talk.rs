//! Chat, debug strings and the game's own messages.

use std::ffi::{c_char, c_void};

use super::args;
use super::guard::with_peer;
use super::peer::InstepPeer;
use crate::codes::Status;
use crate::ids::MemberId;
use crate::wire::Audience;

/// In place of a member id: the host, which may be us.
pub const INSTEP_TO_HOST: u64 = 0;
/// In place of a member id: everyone but us.
pub const INSTEP_TO_OTHERS: u64 = u64::MAX;

/// Sends a chat line through the host to everyone, ourselves included. Busy past about eight lines
/// a second.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_chat_send(
    peer: InstepPeer,
    text: *const c_char,
    text_len: u32,
) -> Status {
    with_peer(peer, |peer| peer.send_chat(args::text("text", text, text_len)?))
}

/// Sends a string that is meant for a log, not for a player. `to` is a member id, `INSTEP_TO_HOST`
/// or `INSTEP_TO_OTHERS`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_debug_send(
    peer: InstepPeer,
    to: u64,
    text: *const c_char,
    text_len: u32,
) -> Status {
    with_peer(peer, |peer| peer.send_debug(audience(to), args::text("text", text, text_len)?))
}

/// Sends a message of the game's own, outside the log. `to` is a member id, `INSTEP_TO_HOST` or
/// `INSTEP_TO_OTHERS`. If `reliable` is 1, one sender's messages arrive in order. If it is 0, the
/// message has at most 1,024 bytes, and may be lost or overtaken. Busy when the link or the
/// member's rate has no room.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_message_send(
    peer: InstepPeer,
    to: u64,
    reliable: u32,
    message: *const c_void,
    message_len: u32,
) -> Status {
    with_peer(peer, |peer| {
        let message = args::bytes("message", message, message_len)?;
        peer.send_message(audience(to), args::flag("reliable", reliable)?, message)
    })
}

fn audience(to: u64) -> Audience {
    match to {
        INSTEP_TO_HOST => Audience::Host,
        INSTEP_TO_OTHERS => Audience::Others,
        member => Audience::One(MemberId(member)),
    }
}

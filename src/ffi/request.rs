//! Asking the host for an action or a choice, and on the host, answering.

use std::ffi::c_void;

use super::args::{self, Buffer, Out};
use super::guard::with_peer;
use super::matches::INSTEP_NO_SEAT;
use super::peer::InstepPeer;
use crate::action_log::Waivers;
use crate::codes::{RequestKind, Status};
use crate::error::ensure;
use crate::ids::Seat;

/// A waiver: the seat need not be active, as for a surrender. The sender must still hold it.
pub const INSTEP_WAIVE_TURN: u32 = 1;
/// A waiver: the sender need not have applied the latest action, as in simultaneous turns.
pub const INSTEP_WAIVE_VERSION: u32 = 2;

/// What a member asks of the host's game.
#[repr(C)]
pub struct InstepRequest {
    pub struct_size: u32,
    pub kind: RequestKind,
    /// Who asks, as the platform proved it. It may be the host.
    pub member: u64,
    /// The sender's number for it.
    pub request: u64,
    /// The last entry that the sender had executed.
    pub after: u64,
    /// The seat that is to act, which the sender holds. `INSTEP_NO_SEAT` for a choice.
    pub seat: u32,
    /// The checks that it asked to pass. The game decides whether this action may.
    pub waivers: u32,
}

/// Asks the host to execute an action for `seat`, and gives the request's id. Exactly one
/// REQUEST_APPLIED or REQUEST_REJECTED follows. `waivers` is 0, or `INSTEP_WAIVE_` flags. A host
/// may ask itself. Busy while 64 requests, or 1 MiB of them, have no outcome.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_action_propose(
    peer: InstepPeer,
    seat: u32,
    waivers: u32,
    action: *const c_void,
    action_len: u32,
    request: *mut u64,
) -> Status {
    with_peer(peer, |peer| {
        let (request, action) =
            (Out::new("request", request)?, args::bytes("action", action, action_len)?);
        ensure!(
            waivers & !(INSTEP_WAIVE_TURN | INSTEP_WAIVE_VERSION) == 0,
            BadArgument,
            "`waivers` is {waivers:#x}, which has an unknown flag"
        );
        let waivers = Waivers {
            turn: waivers & INSTEP_WAIVE_TURN != 0,
            version: waivers & INSTEP_WAIVE_VERSION != 0,
        };
        request.set(peer.propose(Seat(seat), waivers, action)?.0);
        Ok(())
    })
}

/// Asks the host's game to accept a choice of at most 1,024 bytes, such as a civilisation, and
/// gives the request's id. Exactly one REQUEST_APPLIED or REQUEST_REJECTED follows. A host asks
/// itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_lobby_choose(
    peer: InstepPeer,
    choice: *const c_void,
    choice_len: u32,
    request: *mut u64,
) -> Status {
    with_peer(peer, |peer| {
        let request = Out::new("request", request)?;
        request.set(peer.choose(args::bytes("choice", choice, choice_len)?)?.0);
        Ok(())
    })
}

/// Takes the next request that has passed the library's checks of sender, seat, version and turn,
/// with its bytes in `buffer`. Empty if there is none, as always on a member, and inside an entry.
/// Answer it before taking another or beginning an entry: begin it, accept it, or reject it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_request_next(
    peer: InstepPeer,
    request: *mut InstepRequest,
    buffer: *mut c_void,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_peer(peer, |peer| {
        let (out, buffer) = (Out::sized("request", request)?, Buffer::new(buffer, capacity, len)?);
        Ok(peer.next_request_if(|request| buffer.set(&request.bytes))?.map(|request| {
            out.set(InstepRequest {
                struct_size: 0,
                kind: request.kind(),
                member: request.member.0,
                request: request.id.0,
                after: request.after.0,
                seat: request.seat.map_or(INSTEP_NO_SEAT, |seat| seat.0),
                waivers: waiver_flags(request.waivers),
            });
        }))
    })
}

/// Host: begins the entry that answers the action request just taken. `action` is what every peer
/// will execute: the request's bytes, or others that the game makes of them. Execute it, write the
/// state, then commit or abort.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_request_begin(
    peer: InstepPeer,
    action: *const c_void,
    action_len: u32,
) -> Status {
    with_peer(peer, |peer| peer.begin_request(args::bytes("action", action, action_len)?))
}

/// Host: accepts the choice just taken. Everyone gets CHOICE_CHANGED.
#[unsafe(no_mangle)]
pub extern "C" fn instep_request_accept_choice(peer: InstepPeer) -> Status {
    with_peer(peer, |peer| peer.accept_choice())
}

/// Host: rejects the request just taken. Its sender gets `game_code`. Codes from 0xFFFFFF00 up are
/// those of Instep's C# loops.
#[unsafe(no_mangle)]
pub extern "C" fn instep_request_reject(peer: InstepPeer, game_code: u32) -> Status {
    with_peer(peer, |peer| peer.reject_request(game_code))
}

pub(super) fn waiver_flags(Waivers { turn, version }: Waivers) -> u32 {
    (u32::from(turn) * INSTEP_WAIVE_TURN) | (u32::from(version) * INSTEP_WAIVE_VERSION)
}

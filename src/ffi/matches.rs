//! Starting, loading, repairing and ending a match.

use super::args::{self, Buffer, Out};
use super::guard::with_peer;
use super::peer::InstepPeer;
use super::talk::INSTEP_TO_OTHERS;
use crate::codes::Status;
use crate::config::check_seat_count;
use crate::error::ensure;
use crate::ids::{LoadId, MemberId, Seat};
use crate::peer::Seats;

/// In place of a seat: none.
pub const INSTEP_NO_SEAT: u32 = u32::MAX;
/// In place of a seat's holder: the AI, which the host's game plays.
pub const INSTEP_AI: u64 = 0;
/// The most seats in a match.
pub const INSTEP_MAX_SEATS: u32 = 256;

/// A seat and who holds it. One member may hold several.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct InstepSeat {
    /// A member id, or `INSTEP_AI`.
    pub holder: u64,
    /// The game's own number for it.
    pub seat: u32,
    /// Ignored, and read as 0.
    pub padding: u32,
}

/// Where a peer stands in the match that it holds.
#[repr(C)]
pub struct InstepMatchInfo {
    pub struct_size: u32,
    /// What the host keeps in order to rebuild earlier checkpoints.
    pub retained_bytes: u32,
    /// The seed of the shared randomness.
    pub seed: u64,
    /// As of the last entry applied.
    pub turn_id: u64,
    /// The oldest entry that the log holds.
    pub oldest: u64,
    /// The entry whose state the store holds.
    pub checkpoint: u64,
    /// The last entry applied.
    pub applied: u64,
    /// The last entry received. Being behind it is no error.
    pub received: u64,
    /// The hash of the store.
    pub state_hash: [u8; 32],
    /// The hash of the entries up to the last applied.
    pub chain_hash: [u8; 32],
}

/// Host: begins a match's first entry, version 0. Write the opening state, then call
/// `instep_entry_commit`; everyone, the host too, then gets a LOAD event. From this call on nobody
/// is admitted, and choices are rejected. A member with no seat is a spectator.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_match_begin(
    peer: InstepPeer,
    seed: u64,
    seats: *const InstepSeat,
    seat_count: u32,
) -> Status {
    with_peer(peer, |peer| {
        check_seat_count(seat_count as usize)?;
        let mut all = Seats::new();
        for &InstepSeat { holder, seat, .. } in args::array("seats", seats, seat_count)? {
            ensure!(
                seat != INSTEP_NO_SEAT,
                BadArgument,
                "seat {seat} is INSTEP_NO_SEAT; use another number"
            );
            let older = all.insert(Seat(seat), (holder != INSTEP_AI).then_some(MemberId(holder)));
            ensure!(older.is_none(), BadArgument, "`seats` has seat {seat} twice");
        }
        peer.begin_match(seed, all)
    })
}

/// Host: begins a match's last entry. Write the state, then call `instep_entry_commit`. Each member
/// gets MATCH_ENDED when it has applied the rest, and the host when they all have, or are timed out
/// or disconnected. The lobby, its settings and its choices remain.
#[unsafe(no_mangle)]
pub extern "C" fn instep_match_begin_end(peer: InstepPeer) -> Status {
    with_peer(peer, |peer| peer.begin_end())
}

/// Member: leaves the match, and stays in the lobby for the next.
#[unsafe(no_mangle)]
pub extern "C" fn instep_match_quit(peer: InstepPeer) -> Status {
    with_peer(peer, |peer| peer.quit_match())
}

/// Says that the game's state is now the store's, as the LOAD event with this id asked. It may come
/// many frames later; the store does not change meanwhile. If MATCH_ENDED comes first, drop the
/// load; this call is then harmless.
#[unsafe(no_mangle)]
pub extern "C" fn instep_match_loaded(peer: InstepPeer, load: u64) -> Status {
    with_peer(peer, |peer| peer.loaded(LoadId(load)))
}

/// Host: has one member, or with `INSTEP_TO_OTHERS` all, load the latest checkpoint.
#[unsafe(no_mangle)]
pub extern "C" fn instep_match_force_update(peer: InstepPeer, member: u64) -> Status {
    with_peer(peer, |peer| {
        peer.force_update((member != INSTEP_TO_OTHERS).then_some(MemberId(member)))
    })
}

/// Member: stops applying entries, and asks the host for its latest checkpoint. Asking again before
/// the LOAD event changes nothing.
#[unsafe(no_mangle)]
pub extern "C" fn instep_match_request_force_update(peer: InstepPeer) -> Status {
    with_peer(peer, |peer| peer.request_force_update())
}

/// Reads the match that the peer holds: from its first LOAD event until the next match or lobby.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_match_info(peer: InstepPeer, info: *mut InstepMatchInfo) -> Status {
    with_peer(peer, |peer| {
        let (out, info) = (Out::sized("info", info)?, peer.match_info()?);
        out.set(InstepMatchInfo {
            struct_size: 0,
            retained_bytes: info.retained_bytes as u32,
            seed: info.seed,
            turn_id: info.turn.id,
            oldest: info.oldest.0,
            checkpoint: info.checkpoint.0,
            applied: info.applied.0,
            received: info.received.0,
            state_hash: info.state_hash,
            chain_hash: info.chain_hash,
        });
        Ok(())
    })
}

/// Reads the match's seats, in the order of their numbers; `capacity` and `len` count seats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_match_seats(
    peer: InstepPeer,
    buffer: *mut InstepSeat,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_peer(peer, |peer| {
        let buffer = Buffer::of(buffer, capacity, len)?;
        buffer.collect(peer.match_info()?.seats.iter().map(|(seat, holder)| InstepSeat {
            holder: holder.map_or(INSTEP_AI, |member| member.0),
            seat: seat.0,
            padding: 0,
        }))
    })
}

/// Reads the seats that may act after the last applied entry; `capacity` and `len` count seats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_match_active_seats(
    peer: InstepPeer,
    buffer: *mut u32,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_peer(peer, |peer| {
        let buffer = Buffer::of(buffer, capacity, len)?;
        buffer.collect(peer.match_info()?.turn.active.iter().map(|seat| seat.0))
    })
}

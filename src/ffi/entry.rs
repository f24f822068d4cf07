//! Making entries on the host, and applying them everywhere.

use std::ffi::c_void;

use super::args::{self, Buffer, Out};
use super::guard::with_peer;
use super::matches::INSTEP_NO_SEAT;
use super::peer::InstepPeer;
use super::request::waiver_flags;
use crate::action_log::{Entry, Turn};
use crate::codes::{CheckpointChoice, EntryKind, Status};
use crate::config::check_seat_count;
use crate::error::Result;
use crate::ids::{Seat, Version};

/// One step of a match.
#[repr(C)]
pub struct InstepEntry {
    pub struct_size: u32,
    pub kind: EntryKind,
    pub version: u64,
    /// Who asked for the action, arrived, departed, was banned, holds the seat, or is now the host.
    /// 0 for an action that the host began.
    pub member: u64,
    /// The request of `member` that the action answers, or 0.
    pub request: u64,
    /// The turn after a start or an action.
    pub turn_id: u64,
    /// The seat that acts or changes hands, or `INSTEP_NO_SEAT`.
    pub seat: u32,
    /// 1 if the game must write its state before it calls `instep_entry_applied`.
    pub is_checkpoint: u32,
    /// From `instep_entry_next`: the `INSTEP_WAIVE_` flags of the action's request, which a verifier's
    /// game allows or refuses. One of the host's own is out of turn if its seat is not active.
    pub waivers: u32,
    /// From `instep_entry_next`: 1 if it need not be shown, as in a seek, where a LOAD will follow.
    pub is_skipped: u32,
}

/// Host: begins an action of its own: its player's, the AI's, or with `INSTEP_NO_SEAT` a follow-up
/// such as the start of a turn. Execute it, write the state, then commit or abort. Refused until
/// HOST_READY, and inside another entry.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_action_begin(
    peer: InstepPeer,
    seat: u32,
    action: *const c_void,
    action_len: u32,
) -> Status {
    with_peer(peer, |peer| {
        let seat = (seat != INSTEP_NO_SEAT).then_some(Seat(seat));
        peer.begin_action(seat, args::bytes("action", action, action_len)?)
    })
}

/// Host: sets `is_due` to 1 if committing the begun entry with this turn id, and the default
/// choice, makes it a checkpoint. If not, the game need not write its state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_entry_checkpoint_due(
    peer: InstepPeer,
    turn_id: u64,
    is_due: *mut u32,
) -> Status {
    with_peer(peer, |peer| {
        Out::new("is_due", is_due)?.set(peer.is_checkpoint_due(turn_id)?.into());
        Ok(())
    })
}

/// Host: appends the begun entry to the log and sends it. `active_seats` may act next: none, one or
/// several. `turn_id` is the game's own number, which changes when a new turn starts. `checkpoint`
/// is an `InstepCheckpointChoice`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_entry_commit(
    peer: InstepPeer,
    active_seats: *const u32,
    active_count: u32,
    turn_id: u64,
    checkpoint: u32,
) -> Status {
    with_peer(peer, |peer| {
        let turn = read_turn(active_seats, active_count, turn_id)?;
        peer.commit(turn, args::variant("checkpoint", checkpoint, CheckpointChoice::from_repr)?)
            .map(drop)
    })
}

/// Host: gives up the begun entry, which no member ever sees. Unless it was a match's start, a LOAD
/// event takes the game back to the last checkpoint, `instep_entry_next` gives the entries since,
/// and HOST_READY follows.
#[unsafe(no_mangle)]
pub extern "C" fn instep_entry_abort(peer: InstepPeer) -> Status {
    with_peer(peer, |peer| peer.abort())
}

/// Takes the next entry, with an action's bytes in `buffer`. Empty if there is none. Execute it,
/// write the state if it is a checkpoint, then say that it was applied or that it failed. A game
/// may leave entries waiting while it animates. A host has entries after a load, and when it has
/// just taken over. Those that the library applies itself show only in `instep_log_read`. A
/// lockstep frame comes only when it is due, to the host too. In state sync it is always empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_entry_next(
    peer: InstepPeer,
    entry: *mut InstepEntry,
    buffer: *mut c_void,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_peer(peer, |peer| {
        let (out, buffer) = (Out::sized("entry", entry)?, Buffer::new(buffer, capacity, len)?);
        let entry = peer.next_entry_if(|entry| buffer.set(entry.bytes()))?;
        let (waivers, is_skipped) =
            (waiver_flags(peer.entry_waivers()), peer.is_entry_skipped().into());
        Ok(entry.map(|entry| out.set(InstepEntry { waivers, is_skipped, ..flatten(&entry) })))
    })
}

/// Finishes the entry just taken. At a checkpoint the hashes are compared. If they differ, this
/// call still succeeds: the member stops, and a DESYNC event and a repair follow.
#[unsafe(no_mangle)]
pub extern "C" fn instep_entry_applied(peer: InstepPeer) -> Status {
    with_peer(peer, |peer| peer.applied())
}

/// Says that the game could not execute the entry just taken. A member is repaired, and a host
/// rolls back again, or steps down if it has only just taken over.
#[unsafe(no_mangle)]
pub extern "C" fn instep_entry_failed(peer: InstepPeer) -> Status {
    with_peer(peer, |peer| peer.failed())
}

/// Reads an entry of the retained log, applied or not, with an action's bytes in `buffer`. The log
/// holds the versions from `oldest` to `received` of `InstepMatchInfo`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_log_read(
    peer: InstepPeer,
    version: u64,
    entry: *mut InstepEntry,
    buffer: *mut c_void,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_peer(peer, |peer| {
        let (out, buffer) = (Out::sized("entry", entry)?, Buffer::new(buffer, capacity, len)?);
        let entry = peer.log_entry(Version(version))?;
        buffer.set(entry.bytes())?;
        out.set(flatten(entry));
        Ok(())
    })
}

pub(super) unsafe fn read_turn(active_seats: *const u32, count: u32, id: u64) -> Result<Turn> {
    check_seat_count(count as usize)?;
    let active = args::array("active_seats", active_seats, count)?;
    Ok(Turn { id, active: active.iter().copied().map(Seat).collect() })
}

fn flatten(entry: &Entry) -> InstepEntry {
    InstepEntry {
        struct_size: 0,
        kind: entry.kind(),
        version: entry.version.0,
        member: entry.member().map_or(0, |member| member.0),
        request: entry.request().map_or(0, |request| request.0),
        turn_id: entry.turn().map_or(0, |turn| turn.id),
        seat: entry.seat().map_or(INSTEP_NO_SEAT, |seat| seat.0),
        is_checkpoint: entry.is_checkpoint.into(),
        waivers: 0,
        is_skipped: 0,
    }
}

//! Saving a match, checking the game's state, and starting a match from a save.

use super::args::Out;
use super::guard::with_peer;
use super::handles;
use super::matches::{InstepSeat, read_seats};
use super::peer::InstepPeer;
use super::report::{self, InstepReport};
use super::save::{self, InstepSave};
use crate::codes::Status;
use crate::ids::Version;

/// Begins a snapshot, between two entries. Write the whole state with `instep_store_write`, then end
/// it with `instep_match_save`, `instep_snapshot_check` or `instep_snapshot_cancel`. The store is
/// untouched, and no entry, request or load comes meanwhile.
#[unsafe(no_mangle)]
pub extern "C" fn instep_snapshot_begin(peer: InstepPeer) -> Status {
    with_peer(peer, |peer| peer.begin_snapshot())
}

/// Ends a snapshot, and forgets what was written.
#[unsafe(no_mangle)]
pub extern "C" fn instep_snapshot_cancel(peer: InstepPeer) -> Status {
    with_peer(peer, |peer| peer.cancel_snapshot())
}

/// The development check. Ends a snapshot by comparing it with the store, which must include the last
/// action. Empty if they are the same. Otherwise the game has changed its state outside an entry, or
/// has not written a record that it changed, and `report` says where. The caller destroys it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_snapshot_check(
    peer: InstepPeer,
    report: *mut InstepReport,
) -> Status {
    with_peer(peer, |peer| {
        let out = Out::new("report", report)?;
        let handle = peer.check_snapshot()?.map(report::insert).transpose()?;
        Ok(handle.map(|handle| out.set(handle)))
    })
}

/// Gives the match as of the last entry applied, for the caller to export and destroy. Any peer can
/// save, also with its host lost. The save is of the snapshot if one was begun, and otherwise of the
/// store, which must then include the last action. A peer that is loading or has desynced saves its
/// last checkpoint. This call copies nothing; exporting does the work, on any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_match_save(peer: InstepPeer, save: *mut InstepSave) -> Status {
    with_peer(peer, |peer| {
        let out = Out::new("save", save)?;
        out.set(save::insert(peer.save()?)?);
        Ok(())
    })
}

/// Host: as `instep_match_begin`, with the records, seed, bans and turn clock of a save. Write what a
/// newer version of the game changes, then commit with the save's active seats and turn id. With a
/// `seat_count` of 0, each seat returns to its holder. The AI plays for a holder who is not in the
/// lobby, until that one joins. The first entry has the version after the save's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_match_begin_resume(
    peer: InstepPeer,
    save: InstepSave,
    seats: *const InstepSeat,
    seat_count: u32,
) -> Status {
    with_peer(peer, |peer| {
        let seats = Some(read_seats(seats, seat_count)?).filter(|seats| !seats.is_empty());
        peer.begin_resume(&*handles::save(save)?, seats)
    })
}

/// Host: as `instep_match_begin`, for a save in the game's own format. The first entry has `version`,
/// and the next action the one after. Holders need not be in the lobby.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_match_begin_imported(
    peer: InstepPeer,
    seed: u64,
    version: u64,
    seats: *const InstepSeat,
    seat_count: u32,
) -> Status {
    with_peer(peer, |peer| {
        peer.begin_imported(seed, Version(version), read_seats(seats, seat_count)?)
    })
}

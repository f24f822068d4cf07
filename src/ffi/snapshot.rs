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

/// Begins a snapshot: a copy of the game's state between two entries, apart from the store. Write
/// every record with `instep_store_write`, then end it with `instep_match_save`,
/// `instep_snapshot_check` or `instep_snapshot_cancel`. No entry, request or load comes meanwhile.
/// WRONG_PHASE during a load or a desync, which on a member can begin at any moment.
#[unsafe(no_mangle)]
pub extern "C" fn instep_snapshot_begin(peer: InstepPeer) -> Status {
    with_peer(peer, |peer| peer.begin_snapshot())
}

/// Ends a snapshot, and forgets what was written.
#[unsafe(no_mangle)]
pub extern "C" fn instep_snapshot_cancel(peer: InstepPeer) -> Status {
    with_peer(peer, |peer| peer.cancel_snapshot())
}

/// The development check: ends a snapshot by comparing it with the store. `report` is 0 if they are
/// the same. Otherwise the game has changed its state outside an entry, or has not written a record
/// that it changed; the report says where, and the caller destroys it. Refused if an action has been
/// applied since the last checkpoint, and even then the snapshot is over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_snapshot_check(
    peer: InstepPeer,
    report: *mut InstepReport,
) -> Status {
    with_peer(peer, |peer| {
        let out = Out::new("report", report)?;
        out.set(peer.check_snapshot()?.map_or(Ok(0), report::insert)?);
        Ok(())
    })
}

/// Gives the match as of the last entry applied, for the caller to export and destroy. Any peer can
/// save, also with its host lost. If a snapshot was begun, this ends it and saves that. Otherwise
/// it saves the store, and is refused if an action has been applied since the last checkpoint. A
/// peer that is loading or has desynced saves its last checkpoint. This call copies no record's
/// content; exporting does the work, on any thread. While the save lives, the first checkpoint that
/// writes to a table copies that table's index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_match_save(peer: InstepPeer, save: *mut InstepSave) -> Status {
    with_peer(peer, |peer| {
        let out = Out::new("save", save)?;
        out.set(save::insert(peer.save()?)?);
        Ok(())
    })
}

/// Host: as `instep_match_begin`, with the records, seed, netcode, bans and turn clock of a save, and
/// its settings if the lobby has none. Write what a newer version of the game changes, reading the old
/// records with `instep_save_read`, then commit with the save's active seats and turn id. A seat that
/// is not among `seats` returns to its holder, and the AI plays it until that one is in the lobby.
/// With no `seats` and no holder here, those of a player who was alone in the match become ours, and
/// any other save with a holder is refused. The first entry has the version after the save's.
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

/// Host: as `instep_match_begin`, for a save in the game's own format: write its state, then commit
/// with whose turn it is. The first entry has `version`, and the match rolls as if it had had that
/// many actions. The AI plays for a holder who is not in the lobby, until that one joins.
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

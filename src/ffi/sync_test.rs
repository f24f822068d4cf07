//! Testing offline whether a game writes all of its state.

use std::ffi::{c_char, c_void};

use super::args::{self, Out};
use super::guard::with_peer;
use super::handles;
use super::peer::InstepPeer;
use super::replay::InstepReplay;
use super::report::{self, InstepReport};
use super::save::InstepSave;
use crate::codes::Status;

/// Runs the game twice through a replay's actions, on a peer that is in no lobby: once with a LOAD
/// before each, and once without. It comes as a member's match, in which every entry is a
/// checkpoint. On each LOAD the game starts from nothing, reads the store, and writes its whole
/// state back. `max_steps` of 0 is all. The replay's own hashes and build do not count.
#[unsafe(no_mangle)]
pub extern "C" fn instep_sync_test_start(
    peer: InstepPeer,
    replay: InstepReplay,
    max_steps: u64,
) -> Status {
    with_peer(peer, |peer| {
        let max_steps = if max_steps == 0 { u64::MAX } else { max_steps };
        peer.sync_test_replay(&handles::replay(replay)?, max_steps)
    })
}

/// As `instep_sync_test_start`, with one LOAD of a save and no entry: it shows whether the save's
/// records survive a reload.
#[unsafe(no_mangle)]
pub extern "C" fn instep_sync_test_start_save(peer: InstepPeer, save: InstepSave) -> Status {
    with_peer(peer, |peer| peer.sync_test_save(&*handles::save(save)?))
}

/// As `instep_sync_test_start_save`, for a save in the game's own format, which the store has as
/// record 0 of `table`. It needs nothing of the game but its serializer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_sync_test_start_bytes(
    peer: InstepPeer,
    table: *const c_char,
    table_len: u32,
    data: *const c_void,
    data_len: u32,
) -> Status {
    with_peer(peer, |peer| {
        let table = args::text("table", table, table_len)?;
        peer.sync_test_bytes(table, args::bytes("data", data, data_len)?)
    })
}

/// Reads how many steps agreed, and a report on the first that did not, which the caller destroys.
/// `report` is 0 if the test passed. EMPTY until the match has ended.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_sync_test_result(
    peer: InstepPeer,
    steps: *mut u64,
    report: *mut InstepReport,
) -> Status {
    with_peer(peer, |peer| {
        let (steps, report) = (Out::new("steps", steps)?, Out::new("report", report)?);
        let Some(result) = peer.sync_test_result()? else { return Ok(None) };
        report.set(result.report.map(report::insert).transpose()?.unwrap_or(0));
        steps.set(result.steps);
        Ok(Some(()))
    })
}

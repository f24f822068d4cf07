//! Opening, exporting and reading a save, with no peer.

use std::ffi::{c_char, c_void};
use std::time::Duration;

use super::args::{self, Buffer, Out};
use super::file::{self, Held, InstepOpenOptions};
use super::guard::with_save;
use super::handles::{self, Object};
use super::matches::InstepSeat;
use crate::codes::{Netcode, Status};
use crate::error::Result;
use crate::formats::Save;
use crate::ids::MemberId;
use crate::store::check_table;

/// A match at one checkpoint. It belongs to no peer and never changes, and calls on it hold up no
/// other, so a worker thread can open or export one while the game plays.
pub type InstepSave = u64;

/// What a save says of its match.
#[repr(C)]
pub struct InstepSaveInfo {
    pub struct_size: u32,
    /// How many records there are.
    pub record_count: u32,
    /// The size of all records together.
    pub record_bytes: u64,
    /// The seed of the shared randomness.
    pub seed: u64,
    /// The last entry that the records include.
    pub version: u64,
    /// As of that entry.
    pub turn_id: u64,
    /// How long a turn may take, or 0 for no limit.
    pub turn_limit_ms: u32,
    /// What was left of that for the present turn.
    pub turn_left_ms: u32,
    /// The hash of the records.
    pub state_hash: [u8; 32],
    /// The hash of the entries up to `version`.
    pub chain_hash: [u8; 32],
    /// How its match was played. Resuming it keeps that, and its options.
    pub netcode: Netcode,
    /// 1 if the match had one member, who held every seat but the AI's.
    pub is_solo: u32,
}

pub(super) fn insert(save: Save) -> Result<InstepSave> {
    handles::insert(Object::Save(Held::new(save)))
}

/// Opens a save from its bytes, and checks all of them. A refusal is one of the `FILE_` statuses,
/// or `LIMIT_EXCEEDED`. A save from another version of the same game opens.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_save_open(
    data: *const c_void,
    data_len: u32,
    options: *const InstepOpenOptions,
    save: *mut InstepSave,
) -> Status {
    file::open(options, ("save", save), |game, limits| {
        insert(Save::open(args::bytes("data", data, data_len)?, game, limits)?)
    })
}

/// Opens a save from a file, as `instep_save_open` does. Not found if there is no such file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_save_open_file(
    path: *const c_char,
    path_len: u32,
    options: *const InstepOpenOptions,
    save: *mut InstepSave,
) -> Status {
    file::open(options, ("save", save), |game, limits| {
        insert(Save::open_file(args::text("path", path, path_len)?, game, limits)?)
    })
}

/// Frees a save.
#[unsafe(no_mangle)]
pub extern "C" fn instep_save_destroy(save: InstepSave) -> Status {
    with_save(save, |_| handles::remove(save))
}

/// Compresses a save into a file's bytes. If they do not fit they are kept for the next call, so
/// asking for the size first costs nothing more.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_save_export(
    save: InstepSave,
    buffer: *mut c_void,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_save(save, |save| save.export(&Buffer::new(buffer, capacity, len)?, Save::export))
}

/// Compresses a save into a file, in a folder that exists, and waits for the disk. A failure leaves
/// the previous file whole.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_save_export_file(
    save: InstepSave,
    path: *const c_char,
    path_len: u32,
) -> Status {
    with_save(save, |save| save.export_file(args::text("path", path, path_len)?))
}

/// Reads what a save says of its match.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_save_info(save: InstepSave, info: *mut InstepSaveInfo) -> Status {
    with_save(save, |save| {
        let millis = |span: Duration| span.as_millis().try_into().unwrap_or(u32::MAX);
        Out::sized("info", info)?.set(InstepSaveInfo {
            struct_size: 0,
            record_count: save.record_count() as u32,
            record_bytes: save.record_bytes() as u64,
            seed: save.seed,
            version: save.version.0,
            turn_id: save.turn.id,
            turn_limit_ms: save.turn_limit.map_or(0, millis),
            turn_left_ms: millis(save.turn_left),
            state_hash: save.state_hash(),
            chain_hash: save.chain_hash,
            netcode: save.netcode(),
            is_solo: save.is_solo.into(),
        });
        Ok(())
    })
}

/// Reads the name of the game that made a save.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_save_game(
    save: InstepSave,
    buffer: *mut c_char,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_save(save, |save| Buffer::new(buffer, capacity, len)?.set(save.game.as_bytes()))
}

/// Reads the version of the game that made a save, which tells a newer one what to upgrade.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_save_game_version(
    save: InstepSave,
    buffer: *mut c_char,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_save(save, |save| Buffer::new(buffer, capacity, len)?.set(save.game_version.as_bytes()))
}

/// Reads a save's seats, in the order of their numbers; `capacity` and `len` count seats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_save_seats(
    save: InstepSave,
    buffer: *mut InstepSeat,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_save(save, |save| {
        Buffer::of(buffer, capacity, len)?.collect(save.seats.iter().map(InstepSeat::of_file))
    })
}

/// Reads the seats that may act next; `capacity` and `len` count seats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_save_active_seats(
    save: InstepSave,
    buffer: *mut u32,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_save(save, |save| {
        Buffer::of(buffer, capacity, len)?.collect(save.turn.active.iter().map(|seat| seat.0))
    })
}

/// Reads what a seat's holder was called. Empty if the save has no name for that member.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_save_member_name(
    save: InstepSave,
    member: u64,
    buffer: *mut c_char,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_save(save, |save| {
        let buffer = Buffer::new(buffer, capacity, len)?;
        save.names.get(&MemberId(member)).map(|name| buffer.set(name.as_bytes())).transpose()
    })
}

/// Reads the ids of those who may not join, oldest ban first; `capacity` and `len` count ids.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_save_bans(
    save: InstepSave,
    buffer: *mut u64,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_save(save, |save| {
        Buffer::of(buffer, capacity, len)?.collect(save.bans.iter().map(|member| member.0))
    })
}

/// Reads the settings that the lobby had.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_save_settings(
    save: InstepSave,
    buffer: *mut c_void,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_save(save, |save| Buffer::new(buffer, capacity, len)?.set(&save.settings))
}

/// Reads a save's record. Empty if it does not exist.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_save_read(
    save: InstepSave,
    table: *const c_char,
    table_len: u32,
    id: u64,
    buffer: *mut c_void,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_save(save, |save| {
        let (buffer, table) = (Buffer::new(buffer, capacity, len)?, table_name(table, table_len)?);
        save.read(table, id).map(|content| buffer.set(content)).transpose()
    })
}

/// Reads the name of one of a save's tables, as `instep_store_table` does a peer's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_save_table(
    save: InstepSave,
    index: u32,
    buffer: *mut c_char,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_save(save, |save| {
        let buffer = Buffer::new(buffer, capacity, len)?;
        save.tables().nth(index as usize).map(|name| buffer.set(name.as_bytes())).transpose()
    })
}

/// Reads the ids of a table's records, in ascending order; `capacity` and `len` count ids.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_save_ids(
    save: InstepSave,
    table: *const c_char,
    table_len: u32,
    buffer: *mut u64,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_save(save, |save| {
        Buffer::of(buffer, capacity, len)?.collect(save.ids(table_name(table, table_len)?))
    })
}

unsafe fn table_name<'a>(table: *const c_char, table_len: u32) -> Result<&'a str> {
    let table = args::text("table", table, table_len)?;
    check_table(table).map(|()| table)
}

//! Reading and writing records.

use std::ffi::{c_char, c_void};

use super::args::{self, Buffer, Out};
use super::guard::with_peer;
use super::peer::InstepPeer;
use crate::codes::Status;
use crate::ids::Version;

/// Writes a record, during an entry. It takes effect at the next checkpoint, and records that are
/// not written stay as they were. A table's name has 1 to 128 bytes, and no NUL. During a load the
/// record is only compared with the store's, and LOAD_DIFFERS reports a difference. During a
/// snapshot it goes to the snapshot, which starts with no records.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_store_write(
    peer: InstepPeer,
    table: *const c_char,
    table_len: u32,
    id: u64,
    content: *const c_void,
    content_len: u32,
) -> Status {
    with_peer(peer, |peer| {
        peer.write(
            args::text("table", table, table_len)?,
            id,
            args::bytes("content", content, content_len)?,
        )
    })
}

/// Removes a record, as `instep_store_write` writes one. It need not exist.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_store_remove(
    peer: InstepPeer,
    table: *const c_char,
    table_len: u32,
    id: u64,
) -> Status {
    with_peer(peer, |peer| peer.remove(args::text("table", table, table_len)?, id))
}

/// Reads a record as of the latest checkpoint. Empty if it does not exist.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_store_read(
    peer: InstepPeer,
    table: *const c_char,
    table_len: u32,
    id: u64,
    buffer: *mut c_void,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_peer(peer, |peer| {
        let buffer = Buffer::new(buffer, capacity, len)?;
        let content = peer.read(args::text("table", table, table_len)?, id)?;
        content.map(|content| buffer.set(content)).transpose()
    })
}

/// Reads a record as of a retained checkpoint. Empty if it did not exist then; not found if the
/// checkpoint is not held. Within its budget, a host retains those from each member's last agreed
/// one on, so on a DESYNC event it can show what the member should have had.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_store_read_at(
    peer: InstepPeer,
    version: u64,
    table: *const c_char,
    table_len: u32,
    id: u64,
    buffer: *mut c_void,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_peer(peer, |peer| {
        let buffer = Buffer::new(buffer, capacity, len)?;
        let content = peer.read_at(Version(version), args::text("table", table, table_len)?, id)?;
        content.map(|content| buffer.set(&content)).transpose()
    })
}

/// Reads the name of a table that has records, counted from 0 in the order of the names' bytes.
/// Empty past the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_store_table(
    peer: InstepPeer,
    index: u32,
    buffer: *mut c_char,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_peer(peer, |peer| {
        let buffer = Buffer::new(buffer, capacity, len)?;
        peer.tables()?.nth(index as usize).map(|name| buffer.set(name.as_bytes())).transpose()
    })
}

/// Reads the ids of a table's records, in ascending order; `capacity` and `len` count ids.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_store_ids(
    peer: InstepPeer,
    table: *const c_char,
    table_len: u32,
    buffer: *mut u64,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_peer(peer, |peer| {
        Buffer::of(buffer, capacity, len)?
            .collect(peer.ids(args::text("table", table, table_len)?)?)
    })
}

/// Reads the state hash of the latest checkpoint, as 64 lower-case hexadecimal digits.
/// `InstepMatchInfo` has it as bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_store_hash_text(
    peer: InstepPeer,
    buffer: *mut c_char,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_peer(peer, |peer| {
        let buffer = Buffer::new(buffer, capacity, len)?;
        buffer.set(blake3::Hash::from(peer.match_info()?.state_hash).to_hex().as_bytes())
    })
}

/// Writes the 32 bytes of a hash of the latest checkpoint's records that, unlike the state hash,
/// resists crafted ones. A verdict uses it. It costs in proportion to their number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_store_digest(peer: InstepPeer, out32: *mut u8) -> Status {
    with_peer(peer, |peer| {
        Out::new("out32", out32.cast::<[u8; 32]>())?.set(peer.store_digest()?);
        Ok(())
    })
}

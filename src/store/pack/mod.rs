//! A checkpoint's records as compressed bytes, whole or as a delta, made and read a step at a time.
//!
//! `docs/protocol.md` describes the bytes. Saves hold the whole form, so it must stay readable.

mod packer;
pub mod probe;
#[cfg(test)]
mod tests;
mod unpacker;

pub(crate) use self::packer::{Packed, Packer};
pub(crate) use self::unpacker::{Unpacked, Unpacker};
use super::MAX_TABLE_NAME_BYTES;

/// Small enough that a chunk at 20 KB/s holds up a ping for less than half a second.
pub(crate) const CHUNK_BYTES: usize = 8 << 10;
/// The most that the whole form holds for one record, beside its content.
pub(crate) const MAX_HEADER_BYTES: usize = 1 + MAX_TABLE_NAME_BYTES + 8 + 4;

/// The first byte: how the rest is laid out.
mod kind {
    pub const WHOLE: u8 = 1;
    pub const DELTA: u8 = 2;
}

/// What a delta holds for a record.
mod form {
    pub const REMOVAL: u8 = 0;
    pub const CONTENT: u8 = 1;
    pub const PATCH: u8 = 2;
}

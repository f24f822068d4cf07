//! A set of records in a file: a block that sums them up, then the store's packed bytes.

use std::collections::VecDeque;
use std::io::Read;

use serde::{Deserialize, Serialize};

use super::envelope::{Reader, Writer};
use crate::config::Limits;
use crate::error::{Result, ensure};
use crate::store::pack::{MAX_HEADER_BYTES, Packer, Unpacker};
use crate::store::{Records, Summary};

/// The block before the packed bytes, in format 1 of every kind.
#[derive(Serialize, Deserialize)]
struct Head {
    records: u64,
    bytes: u64,
    state_hash: [u8; 32],
    packed_bytes: u64,
}

pub(super) fn write(file: &mut Writer, records: &Records) -> Result<()> {
    let packed = finish(Packer::new(records.clone().into(), None), Packer::step).chunks.concat();
    let Summary { records, bytes, state } = records.totals().summary();
    let head = Head { records, bytes, state_hash: state.into(), packed_bytes: packed.len() as u64 };
    file.value("the records' summary", &head)?;
    file.data(&packed);
    Ok(())
}

pub(super) fn read(file: &mut Reader<impl Read>, limits: &Limits) -> Result<Records> {
    announce(file, limits)?.unpack(file)
}

/// A set of records that is within the limits, and whose packed bytes come next in the file.
pub(super) struct Announced {
    pub summary: Summary,
    packed_bytes: u64,
}

pub(super) fn announce(file: &mut Reader<impl Read>, limits: &Limits) -> Result<Announced> {
    let Head { records, bytes, state_hash, packed_bytes } = file.value()?;
    for (name, needed, limit) in [
        ("store_bytes", bytes, limits.store_bytes),
        ("store_records", records, limits.store_records),
    ] {
        ensure!(
            needed <= limit as u64,
            LimitExceeded,
            "the {} needs a `{name}` of {needed}, and the limit is {limit}",
            file.kind()
        );
    }
    // Bytes that do not compress grow by far less than this.
    let unpacked_bytes = bytes.saturating_add(records.saturating_mul(MAX_HEADER_BYTES as u64));
    if packed_bytes > unpacked_bytes.saturating_add(unpacked_bytes / 64 + 1024) {
        return Err(
            file.altered(format!("{bytes} bytes of records cannot pack into {packed_bytes}"))
        );
    }

    Ok(Announced { summary: Summary { records, bytes, state: state_hash.into() }, packed_bytes })
}

impl Announced {
    pub fn unpack(self, file: &mut Reader<impl Read>) -> Result<Records> {
        let mut packed = VecDeque::new();
        file.data(self.packed_bytes, |block| packed.push_back(block))?;
        let unpacked = finish(Unpacker::new(packed, self.summary, None), Unpacker::step);
        let records = unpacked.map_err(|cause| file.altered(cause))?.records;
        if records.totals().summary() != self.summary {
            return Err(file.altered("its records are not those that it announces"));
        }
        Ok(records)
    }

    /// Checks only the checksums.
    pub fn skip(self, file: &mut Reader<impl Read>) -> Result<()> {
        file.data(self.packed_bytes, drop)
    }
}

/// Runs stepped work to its end.
fn finish<Work, T>(mut work: Work, step: fn(&mut Work) -> Option<T>) -> T {
    loop {
        if let Some(result) = step(&mut work) {
            return result;
        }
    }
}

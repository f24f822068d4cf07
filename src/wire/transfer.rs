//! The two ends of a checkpoint's journey in chunks.

use std::collections::VecDeque;
use std::mem;

use bytes::Bytes;

use super::pack::{CHUNK_BYTES, Expected, MAX_HEADER_BYTES, Packed, Packer, Unpacker};
use super::{Chunk, Offer};
use crate::codec::Malformed;
use crate::config::Limits;
use crate::ids::{MatchId, TransferId, Version};
use crate::job::{Jobs, Task, WeakTask};
use crate::store::Records;

/// Packs a checkpoint once, however many members are receiving it.
#[derive(Default)]
pub(crate) struct Packs {
    latest: Option<(Version, WeakTask<Packed>)>,
}

impl Packs {
    pub fn upload(&mut self, offer: &Offer, records: &Records, jobs: &mut Jobs) -> Upload {
        let version = offer.entry.version;
        let shared = self.latest.as_ref().filter(|(packed, _)| *packed == version);
        let packed = shared.and_then(|(_, task)| task.upgrade()).unwrap_or_else(|| {
            let mut packer = Packer::new(records.clone());
            jobs.spawn(move || packer.step())
        });
        self.latest = Some((version, packed.downgrade()));
        Upload { match_id: offer.match_id, transfer: offer.transfer, packed, sent: 0 }
    }
}

pub(crate) struct Upload {
    match_id: MatchId,
    transfer: TransferId,
    packed: Task<Packed>,
    sent: usize,
}

impl Upload {
    /// The size in transit, once packing is done.
    pub fn total_bytes(&self) -> Option<u64> {
        Some(self.packed.result()?.bytes)
    }

    pub fn next_chunk(&mut self) -> Option<Chunk> {
        let packed = self.packed.result()?;
        let bytes = Bytes::copy_from_slice(packed.chunks.get(self.sent)?);
        self.sent += 1;
        let (match_id, transfer) = (self.match_id, self.transfer);
        Some(Chunk { match_id, transfer, total_bytes: packed.bytes, bytes })
    }
}

pub(crate) struct Download {
    expected: Expected,
    received_bytes: u64,
    progress: Progress,
}

enum Progress {
    Receiving(VecDeque<Bytes>),
    Unpacking(Task<Result<Records, Malformed>>),
}

impl Download {
    pub fn new(offer: &Offer, limits: &Limits) -> Result<Self, Malformed> {
        let Offer { records, bytes, state, .. } = *offer;
        if records > limits.store_records as u64 || bytes > limits.store_bytes as u64 {
            return Err(Malformed(format!(
                "a checkpoint of {records} records and {bytes} bytes is past the store's limits"
            )));
        }
        let expected = Expected { records: records as usize, bytes: bytes as usize, state };
        Ok(Self { expected, received_bytes: 0, progress: Progress::Receiving(VecDeque::new()) })
    }

    pub fn received_bytes(&self) -> u64 {
        self.received_bytes
    }

    pub fn handle_chunk(&mut self, chunk: Chunk, jobs: &mut Jobs) -> Result<(), Malformed> {
        let Expected { records, bytes, .. } = self.expected;
        let plain_bytes = bytes as u64 + records as u64 * MAX_HEADER_BYTES as u64;
        // Data that does not compress grows by well under a hundredth.
        if chunk.total_bytes > plain_bytes + plain_bytes / 100 + 1024 {
            return Err(Malformed("the chunks are larger than their checkpoint".into()));
        }
        let due = chunk.total_bytes.saturating_sub(self.received_bytes).min(CHUNK_BYTES as u64);
        match &mut self.progress {
            Progress::Receiving(chunks) if due > 0 && chunk.bytes.len() as u64 == due => {
                chunks.push_back(chunk.bytes);
                self.received_bytes += due;
                if self.received_bytes == chunk.total_bytes {
                    let mut unpacker = Unpacker::new(mem::take(chunks), self.expected);
                    self.progress = Progress::Unpacking(jobs.spawn(move || unpacker.step()));
                }
                Ok(())
            }
            _ => Err(Malformed(format!("a chunk of {} bytes was not due", chunk.bytes.len()))),
        }
    }

    /// The records, once they have all come and have been checked against the state hash.
    pub fn result(&self) -> Option<&Result<Records, Malformed>> {
        match &self.progress {
            Progress::Receiving(_) => None,
            Progress::Unpacking(task) => task.result(),
        }
    }
}

//! The two ends of a checkpoint's journey in pieces.

use std::collections::VecDeque;
use std::mem;

use blake3::Hash;
use bytes::Bytes;
use serde::{Deserialize, Serialize};

use crate::codec::Malformed;
use crate::config::Limits;
use crate::job::{Jobs, Task, WeakTask};
use crate::store::pack::{CHUNK_BYTES, MAX_HEADER_BYTES, Packed, Packer, Unpacker};
use crate::store::{Records, Summary, Unpacked, View};

/// The next part of some packed records.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Piece {
    /// All the pieces together.
    pub total_bytes: u64,
    pub bytes: Bytes,
}

/// The state hashes of a target and its base.
type Hashes = (Hash, Option<Hash>);

/// Packs a checkpoint once for each base, however many peers are receiving it.
#[derive(Default)]
pub(crate) struct Packs {
    wanted: Vec<(Hashes, WeakTask<Packed>)>,
}

impl Packs {
    /// Starts to send `target` to a peer that holds `base`.
    pub fn upload(&mut self, target: View, base: Option<View>, jobs: &mut Jobs) -> Upload {
        let hashes = (target.summary().state, base.as_ref().map(|base| base.summary().state));
        self.wanted.retain(|(_, task)| task.upgrade().is_some());
        let shared = self.wanted.iter().find(|(other, _)| *other == hashes);
        let packed = shared.and_then(|(_, task)| task.upgrade()).unwrap_or_else(|| {
            let mut packer = Packer::new(target, base);
            let task = jobs.spawn(move || packer.step());
            self.wanted.push((hashes, task.downgrade()));
            task
        });
        Upload { packed, sent: 0 }
    }
}

pub(crate) struct Upload {
    packed: Task<Packed>,
    sent: usize,
}

impl Upload {
    /// The size in transit, once packing is done.
    pub fn total_bytes(&self) -> Option<u64> {
        Some(self.packed.result()?.bytes)
    }

    pub fn next_piece(&mut self) -> Option<Piece> {
        let packed = self.packed.result()?;
        let bytes = Bytes::copy_from_slice(packed.chunks.get(self.sent)?);
        self.sent += 1;
        Some(Piece { total_bytes: packed.bytes, bytes })
    }
}

/// A checkpoint on its way in. Nothing that the sender says is trusted.
pub(crate) struct Download {
    expected: Summary,
    base: Option<Records>,
    received_bytes: u64,
    progress: Progress,
}

enum Progress {
    Receiving(VecDeque<Bytes>),
    Unpacking(Task<Result<Unpacked, Malformed>>),
}

impl Download {
    /// `base` is what we hold. The packed bytes say whether the sender used it.
    pub fn new(
        expected: Summary,
        base: Option<Records>,
        limits: &Limits,
    ) -> Result<Self, Malformed> {
        let Summary { records, bytes, .. } = expected;
        if records > limits.store_records as u64 || bytes > limits.store_bytes as u64 {
            return Err(Malformed(format!(
                "a checkpoint of {records} records and {bytes} bytes is past the store's limits"
            )));
        }
        Ok(Self {
            expected,
            base,
            received_bytes: 0,
            progress: Progress::Receiving(VecDeque::new()),
        })
    }

    pub fn received_bytes(&self) -> u64 {
        self.received_bytes
    }

    pub fn handle_piece(&mut self, piece: Piece, jobs: &mut Jobs) -> Result<(), Malformed> {
        let Summary { records, bytes, .. } = self.expected;
        let plain_bytes = bytes + records * MAX_HEADER_BYTES as u64;
        // Data that does not compress grows by well under a hundredth.
        if piece.total_bytes > plain_bytes + plain_bytes / 100 + 1024 {
            return Err(Malformed("the chunks are larger than their checkpoint".into()));
        }
        let due = piece.total_bytes.saturating_sub(self.received_bytes).min(CHUNK_BYTES as u64);
        match &mut self.progress {
            Progress::Receiving(chunks) if due > 0 && piece.bytes.len() as u64 == due => {
                chunks.push_back(piece.bytes);
                self.received_bytes += due;
                if self.received_bytes == piece.total_bytes {
                    let mut unpacker =
                        Unpacker::new(mem::take(chunks), self.expected, self.base.take());
                    self.progress = Progress::Unpacking(jobs.spawn(move || unpacker.step()));
                }
                Ok(())
            }
            _ => Err(Malformed(format!("a chunk of {} bytes was not due", piece.bytes.len()))),
        }
    }

    /// The records, once they have all come and have been checked against the state hash.
    pub fn result(&self) -> Option<&Result<Unpacked, Malformed>> {
        match &self.progress {
            Progress::Receiving(_) => None,
            Progress::Unpacking(task) => task.result(),
        }
    }
}

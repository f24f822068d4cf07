//! Retained checkpoints, kept as what each later one replaced.
//!
//! A replaced record is first kept whole, which costs nothing, and is mostly forgotten within a
//! heartbeat. Only when checkpoints pile up does the oldest give way to a patch. That is done at
//! once, since a burst of commits would outrun a job, and is given up if it takes more than a few
//! times what writing the record did.

use std::collections::VecDeque;
use std::mem;
use std::sync::Arc;

use blake3::Hash;
use bytes::Bytes;

use super::effort::Effort;
use super::patch::{Applying, MIN_PATCHED_BYTES, Making};
use super::records::{Key, Record, Records, Totals};
use super::spare::Spare;
use crate::ids::Version;

/// What it costs to keep a record or a checkpoint, beyond content.
const OVERHEAD_BYTES: usize = size_of::<(Key, Content)>();
/// Records stay whole until this part of the budget is used.
const WHOLE_DIVISOR: usize = 8;

/// The records that make one checkpoint of another, in the order of their keys.
pub(super) type Writes = Arc<[(Key, Content)]>;

#[derive(Debug, Clone)]
pub(super) enum Content {
    Absent,
    Whole(Record),
    /// A patch for the record that was written over it.
    Patched {
        patch: Bytes,
        digest: Hash,
        bytes: u32,
    },
}

impl From<Option<Record>> for Content {
    fn from(record: Option<Record>) -> Self {
        record.map_or(Self::Absent, Self::Whole)
    }
}

impl Content {
    fn kept_bytes(&self) -> usize {
        match self {
            Self::Absent => 0,
            Self::Whole(Record { bytes, .. }) | Self::Patched { patch: bytes, .. } => bytes.len(),
        }
    }

    fn forget(self, spare: &mut Spare) {
        if let Self::Whole(record) = self {
            spare.keep(record.bytes);
        }
    }
}

/// The way back from the current checkpoint to earlier ones, oldest first.
#[derive(Debug, Default)]
pub(super) struct History {
    steps: VecDeque<Undo>,
    /// Oldest first.
    patchable: VecDeque<Patchable>,
    bytes: usize,
}

/// Turns the next checkpoint back into that of `version`.
#[derive(Debug)]
struct Undo {
    version: Version,
    totals: Totals,
    replaced: Writes,
}

/// A large record that is still whole.
#[derive(Debug)]
struct Patchable {
    version: Version,
    /// Its place in that version's undo.
    index: usize,
    /// What was written over it. The store or a later undo holds the same buffer.
    successor: Bytes,
}

impl Undo {
    fn bytes(&self) -> usize {
        let content = self.replaced.iter().map(|(_, old)| old.kept_bytes());
        content.sum::<usize>() + OVERHEAD_BYTES * (2 + self.replaced.len())
    }
}

impl History {
    /// Makes `writes` to the `records` of `version`, and retains what they replace.
    pub fn push(
        &mut self,
        version: Version,
        records: &mut Records,
        writes: impl Iterator<Item = (Key, Option<Record>)>,
    ) {
        let totals = records.totals();
        let replaced = writes.enumerate().map(|(index, (key, new))| {
            let is_large = |record: &&Record| record.bytes.len() >= MIN_PATCHED_BYTES;
            let successor = new.as_ref().filter(is_large).map(|new| new.bytes.clone());
            let old = records.set(&key, new);
            if let Some((successor, _)) = successor.zip(old.as_ref().filter(is_large)) {
                self.patchable.push_back(Patchable { version, index, successor });
            }
            (key, old.into())
        });
        let undo = Undo { version, totals, replaced: replaced.collect() };
        self.bytes += undo.bytes();
        self.steps.push_back(undo);
    }

    /// Forgets the checkpoints before `oldest`.
    pub fn forget_before(&mut self, oldest: Version, spare: &mut Spare) {
        while let Some(undo) = self.steps.front()
            && undo.version < oldest
        {
            self.forget_oldest(spare);
        }
    }

    /// Turns records into patches, and then forgets the oldest checkpoints until the rest fit.
    pub fn fit(&mut self, budget_bytes: usize, spare: &mut Spare) {
        let newest = self.steps.back().map(|undo| undo.version);
        // With nobody behind, the newest is about to be forgotten.
        let room = |next: &Patchable| match Some(next.version) == newest {
            true => budget_bytes,
            false => budget_bytes / WHOLE_DIVISOR,
        };
        while self.patchable.front().is_some_and(|next| self.bytes > room(next))
            && let Some(next) = self.patchable.pop_front()
        {
            self.patch(next, spare);
        }
        while self.bytes > budget_bytes {
            self.forget_oldest(spare);
        }
    }

    fn patch(&mut self, Patchable { version, index, successor }: Patchable, spare: &mut Spare) {
        let step = self.position(version).expect("a patchable record goes with its checkpoint");
        let (_, content) = &mut Arc::make_mut(&mut self.steps[step].replaced)[index];
        let Content::Whole(Record { bytes: whole, digest }) = content else { return };
        let mut effort = Effort::in_proportion_to(whole.len().max(successor.len()));
        let patch = Making::new(successor, whole.clone()).run(&mut effort);
        if let Some(patch) = patch.flatten() {
            self.bytes -= whole.len() - patch.len();
            let patched = Content::Patched { patch, digest: *digest, bytes: whole.len() as u32 };
            mem::replace(content, patched).forget(spare);
        }
    }

    fn forget_oldest(&mut self, spare: &mut Spare) {
        let Some(mut undo) = self.steps.pop_front() else { return };
        self.bytes -= undo.bytes();
        while self.patchable.front().is_some_and(|next| next.version == undo.version) {
            self.patchable.pop_front();
        }
        for (_, content) in Arc::get_mut(&mut undo.replaced).unwrap_or_default() {
            mem::replace(content, Content::Absent).forget(spare);
        }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn holds(&self, version: Version) -> bool {
        self.position(version).is_some()
    }

    fn position(&self, version: Version) -> Option<usize> {
        self.steps.binary_search_by_key(&version, |undo| undo.version).ok()
    }

    /// A retained checkpoint's totals, and the writes that lead back to it, oldest first.
    pub fn since(&self, version: Version) -> Option<(Totals, impl Iterator<Item = &Writes>)> {
        let first = self.position(version)?;
        Some((self.steps[first].totals, self.steps.range(first..).map(|undo| &undo.replaced)))
    }
}

/// What `key` held before some undos, oldest first, after which it holds `latest`.
pub(super) fn read_before<'a>(
    undos: impl Iterator<Item = &'a Writes>,
    key: &Key,
    latest: Option<&'a Record>,
) -> Option<Bytes> {
    let contents = undos.filter_map(|writes| {
        Some(&writes[writes.binary_search_by(|(other, _)| other.cmp(key)).ok()?].1)
    });
    let (mut base, mut patches, mut length) = (latest, Vec::new(), None);
    for content in contents {
        base = match content {
            Content::Patched { patch, bytes, .. } => {
                length.get_or_insert(*bytes as usize);
                patches.push(patch.clone());
                continue;
            }
            Content::Whole(record) => Some(record),
            Content::Absent => None,
        };
        break;
    }
    let base = base?.bytes.clone();
    let Some(length) = length else { return Some(base) };
    patches.reverse();
    let mut applying = Applying::new(base, patches, length);
    Some(Effort::finish(|effort| applying.run(effort)))
}

//! Retained checkpoints, kept as what each later one replaced.

use std::collections::VecDeque;

use super::records::{Key, Record, Totals};
use super::spare::Spare;
use crate::ids::Version;

/// What it costs to keep a record or a checkpoint, beyond content.
const OVERHEAD_BYTES: usize = size_of::<(Key, Option<Record>)>();

type Replaced = Vec<(Key, Option<Record>)>;

/// The way back from the current checkpoint to earlier ones, oldest first.
#[derive(Debug, Default)]
pub(super) struct History {
    steps: VecDeque<Undo>,
    bytes: usize,
}

/// Turns the next checkpoint back into that of `version`.
#[derive(Debug)]
struct Undo {
    version: Version,
    totals: Totals,
    /// In the order of their keys. `None` is a record that did not exist.
    replaced: Vec<(Key, Option<Record>)>,
}

impl Undo {
    fn bytes(&self) -> usize {
        let content = self.replaced.iter().flat_map(|(_, old)| old).map(|old| old.bytes.len());
        content.sum::<usize>() + OVERHEAD_BYTES * (1 + self.replaced.len())
    }
}

impl History {
    pub fn push(&mut self, version: Version, totals: Totals, replaced: Vec<(Key, Option<Record>)>) {
        let undo = Undo { version, totals, replaced };
        self.bytes += undo.bytes();
        self.steps.push_back(undo);
    }

    /// Forgets the checkpoints before `oldest`, and then the oldest until the rest fit the budget.
    pub fn trim(&mut self, oldest: Version, budget_bytes: usize, spare: &mut Spare) {
        while let Some(undo) = self.steps.front()
            && (undo.version < oldest || self.bytes > budget_bytes)
        {
            self.bytes -= undo.bytes();
            let replaced = self.steps.pop_front().into_iter().flat_map(|undo| undo.replaced);
            replaced.flat_map(|(_, old)| old).for_each(|old| spare.keep(old.bytes));
        }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn holds(&self, version: Version) -> bool {
        self.steps.binary_search_by_key(&version, |undo| undo.version).is_ok()
    }

    /// All that was replaced since a checkpoint, oldest first.
    pub fn since(&self, version: Version) -> Option<(Totals, Replaced)> {
        let first = self.steps.binary_search_by_key(&version, |undo| undo.version).ok()?;
        let replaced = self.steps.range(first..).flat_map(|undo| undo.replaced.clone());
        Some((self.steps[first].totals, replaced.collect()))
    }

    /// What `key` held at a checkpoint, if it has been written since.
    pub fn replaced_since(&self, version: Version, key: &Key) -> Option<Option<&Record>> {
        let first = self.steps.partition_point(|undo| undo.version < version);
        self.steps.range(first..).find_map(|undo| {
            let index = undo.replaced.binary_search_by(|(other, _)| other.cmp(key)).ok()?;
            Some(undo.replaced[index].1.as_ref())
        })
    }
}

//! A checkpoint that may have to be rebuilt.

use std::collections::BTreeMap;

use blake3::Hash;
use bytes::Bytes;

use super::effort::{Effort, Work};
use super::history::{Content, Writes};
use super::patch::Applying;
use super::records::{Key, Record, Records, Summary, Totals};

/// A checkpoint that is cheap to take under the lock, and is rebuilt by a job.
#[derive(Debug, Clone)]
pub(crate) struct View {
    totals: Totals,
    /// Those of another checkpoint, on their way to being this one's.
    records: Records,
    /// The next to make are last, and so many of those have been made.
    writes: Vec<Writes>,
    made: usize,
    /// Patches wait until all writes are made, so that a record is rebuilt once.
    chains: BTreeMap<Key, Chain>,
    rebuilding: Option<Box<(Key, Hash, Applying)>>,
}

/// A record's patches in order, with the digest and length of what the last one gives.
#[derive(Debug, Clone)]
struct Chain {
    patches: Vec<Bytes>,
    digest: Hash,
    bytes: u32,
}

impl From<Records> for View {
    fn from(records: Records) -> Self {
        Self::new(records.totals(), records, Vec::new())
    }
}

impl View {
    /// What `records` become with `writes`, the last of which are made first.
    pub(super) fn new(totals: Totals, records: Records, writes: Vec<Writes>) -> Self {
        Self { totals, records, writes, made: 0, chains: BTreeMap::new(), rebuilding: None }
    }

    pub fn summary(&self) -> Summary {
        self.totals.summary()
    }

    /// Does about a millisecond of rebuilding. Once it is done, every call gives the records.
    pub fn step(&mut self) -> Option<Records> {
        self.run(&mut Effort::step()).cloned()
    }

    pub(super) fn run(&mut self, effort: &mut Effort) -> Option<&Records> {
        self.write(effort)?;
        loop {
            if let Some((key, digest, applying)) = self.rebuilding.as_deref_mut() {
                let record = Record { bytes: applying.run(effort)?, digest: *digest };
                self.records.set(key, Some(record));
                effort.spend(Work::Records(1));
            }
            self.rebuilding =
                self.chains.pop_first().map(|(key, Chain { patches, digest, bytes })| {
                    let base = self.records.get(&key).expect("a patch has a base").bytes.clone();
                    Box::new((key, digest, Applying::new(base, patches, bytes as usize)))
                });
            if self.rebuilding.is_none() {
                return Some(&self.records);
            }
        }
    }

    fn write(&mut self, effort: &mut Effort) -> Option<()> {
        while let Some(writes) = self.writes.last() {
            for (key, content) in &writes[self.made..] {
                effort.check()?;
                let mut patches =
                    self.chains.remove(key).map(|chain| chain.patches).unwrap_or_default();
                match content.clone() {
                    Content::Absent => drop(self.records.set(key, None)),
                    Content::Whole(record) => drop(self.records.set(key, Some(record))),
                    Content::Patched { patch, digest, bytes } => {
                        patches.push(patch);
                        self.chains.insert(key.clone(), Chain { patches, digest, bytes });
                    }
                }
                effort.spend(Work::Records(1));
                self.made += 1;
            }
            self.writes.pop();
            self.made = 0;
        }
        Some(())
    }
}

//! Records, and the hash that follows them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use blake3::{Hash, Hasher};
use bytes::Bytes;
use serde::{Deserialize, Serialize};

/// The longest name of a table.
pub const MAX_TABLE_NAME_BYTES: usize = 128;

/// Where a record is kept. Keys order by id first, which seldom needs the names compared.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key {
    pub id: u64,
    pub table: Arc<str>,
}

/// A record's content, with the digest of its content and key.
#[derive(Debug, Clone)]
pub(crate) struct Record {
    pub bytes: Bytes,
    pub digest: Hash,
}

/// Finishes a record's digest from a hasher that has taken its content. The key goes last so that
/// a large content stays aligned with BLAKE3's chunks.
pub(crate) fn digest(content: &mut Hasher, table: &str, id: u64) -> Hash {
    let mut key = [0; MAX_TABLE_NAME_BYTES + 9];
    let (name, rest) = key.split_at_mut(table.len());
    name.copy_from_slice(table.as_bytes());
    rest[..8].copy_from_slice(&id.to_le_bytes());
    rest[8] = table.len() as u8;
    content.update(&key[..table.len() + 9]).finalize()
}

/// What a checkpoint's records amount to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    pub records: u64,
    /// The records' contents together, uncompressed.
    pub bytes: u64,
    pub state: Hash,
}

/// What a set of records adds up to, whatever order they were written in.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Totals {
    pub records: usize,
    pub bytes: usize,
    /// The digests' sum, word by word. It catches accidents, not crafted collisions.
    sum: [u64; 4],
}

impl Totals {
    pub fn replace(&mut self, old: Option<&Record>, new: Option<&Record>) {
        if let Some(old) = old {
            self.records -= 1;
            self.bytes -= old.bytes.len();
            self.mix(old, u64::wrapping_sub);
        }
        if let Some(new) = new {
            self.records += 1;
            self.bytes += new.bytes.len();
            self.mix(new, u64::wrapping_add);
        }
    }

    fn mix(&mut self, record: &Record, operation: fn(u64, u64) -> u64) {
        let (words, _) = record.digest.as_bytes().as_chunks();
        for (sum, word) in self.sum.iter_mut().zip(words) {
            *sum = operation(*sum, u64::from_le_bytes(*word));
        }
    }

    pub fn summary(&self) -> Summary {
        Summary { records: self.records as u64, bytes: self.bytes as u64, state: self.hash() }
    }

    /// The state hash.
    pub fn hash(&self) -> Hash {
        blake3::hash(self.sum.map(u64::to_le_bytes).as_flattened())
    }
}

/// All the records of one checkpoint. A clone shares each table until one side writes to it.
#[derive(Debug, Default, Clone)]
pub(crate) struct Records {
    tables: BTreeMap<Arc<str>, Arc<Table>>,
    totals: Totals,
}

/// Finding a record in a tree costs several cache misses, so the tree only gives the order. The
/// hash map has a random key, or a file could choose ids that all collide.
#[derive(Debug, Default, Clone)]
struct Table {
    #[expect(clippy::disallowed_types, reason = "it is never iterated")]
    records: std::collections::HashMap<u64, Record>,
    ids: BTreeSet<u64>,
}

impl Table {
    fn set(&mut self, id: u64, new: Option<Record>) -> Option<Record> {
        let Some(new) = new else {
            self.ids.remove(&id);
            return self.records.remove(&id);
        };
        let old = self.records.insert(id, new);
        if old.is_none() {
            self.ids.insert(id);
        }
        old
    }
}

impl Records {
    pub fn totals(&self) -> Totals {
        self.totals
    }

    /// The hash of every record's digest, in order. Unlike the state hash it resists crafted
    /// records, and costs in proportion to their number.
    pub fn digest(&self) -> Hash {
        let mut hasher = Hasher::new();
        for (_, record) in self.iter_after(None) {
            hasher.update(record.digest.as_bytes());
        }
        hasher.finalize()
    }

    pub fn get(&self, key: &Key) -> Option<&Record> {
        self.tables.get(&key.table)?.records.get(&key.id)
    }

    /// A record if it exists, and its key, which shares the table's name if that exists.
    pub fn find(&self, table: &str, id: u64) -> (Key, Option<&Record>) {
        match self.tables.get_key_value(table) {
            Some((name, table)) => (Key { table: name.clone(), id }, table.records.get(&id)),
            None => (Key { table: table.into(), id }, None),
        }
    }

    /// Writes or removes a record, and returns the one that it replaced.
    pub fn set(&mut self, key: &Key, new: Option<Record>) -> Option<Record> {
        self.totals.replace(None, new.as_ref());
        let table = Arc::make_mut(match self.tables.get_mut(&key.table) {
            Some(table) => table,
            None => self.tables.entry(key.table.clone()).or_default(),
        });
        let old = table.set(key.id, new);
        if table.ids.is_empty() {
            self.tables.remove(&key.table);
        }
        self.totals.replace(old.as_ref(), None);
        old
    }

    /// The names of the tables that have records, in order.
    pub fn tables(&self) -> impl Iterator<Item = &str> {
        self.tables.keys().map(|name| &**name)
    }

    /// A table's ids, in order.
    pub fn ids(&self, table: &str) -> impl ExactSizeIterator<Item = u64> + use<'_> {
        self.tables.get(table).map(|table| table.ids.iter()).unwrap_or_default().copied()
    }

    /// The records after that of `key`, or all of them, by table and then by id.
    pub fn iter_after(
        &self,
        key: Option<&Key>,
    ) -> impl Iterator<Item = ((&Arc<str>, u64), &Record)> {
        use std::ops::Bound::{Excluded, Included, Unbounded};
        let first_table = key.map_or(Unbounded, |key| Included(&*key.table));
        self.tables.range::<str, _>((first_table, Unbounded)).flat_map(move |(name, table)| {
            let same_table = key.filter(|key| key.table == *name);
            let first_id = same_table.map_or(Unbounded, |key| Excluded(key.id));
            table.ids.range((first_id, Unbounded)).map(move |id| ((name, *id), &table.records[id]))
        })
    }
}

#[cfg(test)]
mod tests {
    use std::hash::BuildHasher;

    use super::*;

    #[test]
    fn where_an_id_is_kept_cannot_be_known_beforehand() {
        let slot = |table: &Table, id: u64| table.records.hasher().hash_one(id) % 1024;
        let (known, other) = (Table::default(), Table::default());
        let colliding = (0..).filter(|&id| slot(&known, id) == 0).take(100);
        assert!(BTreeSet::from_iter(colliding.map(|id| slot(&other, id))).len() > 50);
    }
}

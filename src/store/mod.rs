//! The game's shared state, as records: what is stored is what is hashed and what is sent.

mod changes;
mod comparison;
mod diff;
mod effort;
mod history;
pub(crate) mod pack;
mod patch;
mod records;
mod spare;
mod tentative;
#[cfg(test)]
mod tests;
mod view;

use std::collections::BTreeMap;

use blake3::{Hash, Hasher};
use bytes::Bytes;

pub use self::comparison::{ByteRange, Difference};
pub(crate) use self::comparison::{Comparison, Differences};
use self::history::History;
pub(crate) use self::pack::Unpacked;
pub(crate) use self::records::{Key, Record, Records, Totals, digest};
pub use self::records::{MAX_TABLE_NAME_BYTES, Summary};
use self::spare::Spare;
pub(crate) use self::tentative::Tentative;
pub(crate) use self::view::View;
use crate::config::Limits;
use crate::error::{Result, check_size, ensure};
use crate::ids::Version;

const SMALL_RECORD_BYTES: usize = 128;

/// The records of the latest checkpoint, the writes staged for the next, and the way back to
/// earlier ones.
#[derive(Debug)]
pub(crate) struct Store {
    version: Version,
    records: Records,
    /// `None` is a removal.
    staged: BTreeMap<Key, Option<Record>>,
    /// What the records will add up to with the staged writes.
    staged_totals: Totals,
    history: History,
    spare: Spare,
    limits: Limits,
}

impl Store {
    pub fn new(version: Version, records: Records, limits: Limits) -> Self {
        let staged_totals = records.totals();
        let (staged, history, spare) = Default::default();
        Self { version, records, staged, staged_totals, history, spare, limits }
    }

    /// The latest checkpoint's records. Staged writes are not among them.
    pub fn records(&self) -> &Records {
        &self.records
    }

    /// Stages a write, or with `None` a removal.
    pub fn stage(&mut self, table: &str, id: u64, content: Option<&[u8]>) -> Result<()> {
        check_table(table)?;
        let (key, stored) = self.records.find(table, id);
        let old = self.staged.get(&key).map_or(stored, Option::as_ref);

        // A game that writes everything at each checkpoint pays little for what stood still. A
        // small record is hashed sooner than its old content is fetched from memory.
        let hash = |content| digest(Hasher::new().update(content), table, id);
        let small = content.filter(|content| content.len() <= SMALL_RECORD_BYTES).map(hash);
        let is_unchanged = match small {
            Some(digest) => old.is_some_and(|old| old.digest.as_bytes() == digest.as_bytes()),
            None => old.map(|old| &*old.bytes) == content,
        };
        if is_unchanged {
            return Ok(());
        }

        let mut totals = self.staged_totals;
        totals.replace(old, None);
        content.map(|content| self.check_room(totals, &key, content)).transpose()?;
        let new = content.map(|content| Record {
            digest: small.unwrap_or_else(|| hash(content)),
            bytes: self.spare.copy(content),
        });
        totals.replace(None, new.as_ref());
        self.staged_totals = totals;
        self.staged.insert(key, new);
        Ok(())
    }

    fn check_room(&self, others: Totals, key: &Key, content: &[u8]) -> Result<()> {
        let Limits { store_bytes, store_records, .. } = self.limits;
        let (bytes, Key { table, id }) = (others.bytes + content.len(), key);
        ensure!(
            bytes <= store_bytes,
            LimitExceeded,
            "with record {id} of {table:?} the store would be {bytes} bytes, and the limit is \
             {store_bytes}"
        );
        ensure!(
            others.records < store_records,
            LimitExceeded,
            "record {id} of {table:?} is new, and the store is at its limit of {store_records}"
        );
        Ok(())
    }

    /// The state hash that a checkpoint would have now.
    pub fn staged_hash(&self) -> Hash {
        self.staged_totals.hash()
    }

    /// The keys of the staged writes and removals.
    pub fn staged_keys(&self) -> impl Iterator<Item = &Key> {
        self.staged.keys()
    }

    /// What a checkpoint would hold now.
    pub fn staged_view(&self) -> View {
        self.view_of(&self.tentative())
    }

    pub fn discard_staged(&mut self) {
        self.staged.clear();
        self.staged_totals = self.records.totals();
    }

    /// Makes the staged writes the checkpoint of `version`, and retains the one before it. If
    /// `version` is no later than that one's, there is no way back to any.
    pub fn checkpoint(&mut self, version: Version) {
        // Counting lets the history allocate once.
        let mut staged = std::mem::take(&mut self.staged).into_iter();
        let writes = (0..staged.len()).map(|_| staged.next().expect("it was counted"));
        self.history.push(self.version, &mut self.records, writes);
        if version <= self.version {
            self.history = History::default();
        }
        self.version = version;
        self.history.fit(self.limits.retained_bytes, &mut self.spare);
    }

    /// The records, with the staged writes made.
    pub fn into_records(mut self) -> Records {
        self.checkpoint(self.version);
        self.records
    }

    /// Forgets the checkpoints before `oldest`.
    pub fn retain_from(&mut self, oldest: Version) {
        self.history.forget_before(oldest, &mut self.spare);
    }

    pub fn retained_bytes(&self) -> usize {
        self.history.bytes()
    }

    pub fn holds(&self, version: Version) -> bool {
        version == self.version || self.history.holds(version)
    }

    /// The latest or a retained checkpoint.
    pub fn view_at(&self, version: Version) -> Option<View> {
        if version == self.version {
            return Some(self.records.clone().into());
        }
        let (totals, undos) = self.history.since(version)?;
        Some(View::new(totals, self.records.clone(), undos.cloned().collect()))
    }

    /// A record as it was at the latest or a retained checkpoint. Rebuilding it costs about a copy.
    pub fn read_at(&self, version: Version, table: &str, id: u64) -> Result<Option<Bytes>> {
        let undos = self.history.since(version).map(|(_, undos)| undos);
        ensure!(
            version == self.version || undos.is_some(),
            NotFound,
            "no checkpoint is held for version {version}; the latest is {}",
            self.version
        );
        let (key, latest) = self.records.find(table, id);
        Ok(history::read_before(undos.into_iter().flatten(), &key, latest))
    }
}

pub(crate) fn check_table(name: &str) -> Result<()> {
    ensure!(!name.is_empty(), BadArgument, "the table's name is empty");
    check_size("the table's name", name.len(), MAX_TABLE_NAME_BYTES)?;
    ensure!(!name.contains('\0'), BadArgument, "the table's name {name:?} has a NUL; leave it out");
    Ok(())
}

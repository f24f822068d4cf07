//! A walk over the records that differ between two checkpoints.

use std::cmp::Ordering;

use super::effort::{Effort, Work};
use super::records::{Key, Record, Records};

/// A record that is in only one of two checkpoints, or is not the same in both.
pub(super) struct Change {
    pub key: Key,
    pub old: Option<Record>,
    pub new: Option<Record>,
}

/// Goes by table and then by id.
#[derive(Default)]
pub(super) struct Changes {
    passed: Option<Key>,
}

impl Changes {
    /// The next change, or `Some(None)` after the last.
    pub fn next(
        &mut self,
        old: &Records,
        new: &Records,
        effort: &mut Effort,
    ) -> Option<Option<Change>> {
        effort.check()?;
        effort.spend(Work::Records(1));
        let passed = self.passed.clone();
        let [mut old, mut new] = [old, new].map(|side| side.iter_after(passed.as_ref()).peekable());
        loop {
            let order = match (old.peek(), new.peek()) {
                (Some((old, ..)), Some((new, ..))) => old.cmp(new),
                (Some(_), None) => Ordering::Less,
                (None, _) => Ordering::Greater,
            };
            let (old, new) = (old.next_if(|_| order.is_le()), new.next_if(|_| order.is_ge()));
            let Some(((table, id), _)) = old.or(new) else { return Some(None) };
            let [old, new] = [old, new].map(|side| side.map(|(_, record)| record));
            let differs =
                old.map(|old| old.digest.as_bytes()) != new.map(|new| new.digest.as_bytes());
            effort.spend(Work::Scan(32));
            if differs || effort.check().is_none() {
                let key = self.passed.insert(Key { table: table.clone(), id }).clone();
                return differs.then(|| Some(Change { key, old: old.cloned(), new: new.cloned() }));
            }
        }
    }
}

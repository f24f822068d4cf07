//! Checkpoints that a game has passed before it is known whether they are right.
//!
//! Their writes stay staged, so the store itself only ever holds what was agreed.

use std::collections::BTreeMap;
use std::mem;

use blake3::Hash;

use super::{Key, Record, Store, Totals, View};
use crate::ids::Version;

/// All that was staged at one point. A later one does without an earlier one.
pub(crate) struct Tentative {
    writes: BTreeMap<Key, Option<Record>>,
    totals: Totals,
}

impl Tentative {
    pub fn hash(&self) -> Hash {
        self.totals.hash()
    }
}

impl Store {
    pub fn tentative(&self) -> Tentative {
        Tentative { writes: self.staged.clone(), totals: self.staged_totals }
    }

    /// What the checkpoint would hold.
    pub fn view_of(&self, tentative: &Tentative) -> View {
        let writes = tentative.writes.iter().map(|(key, new)| (key.clone(), new.clone().into()));
        View::new(tentative.totals, self.records.clone(), vec![writes.collect()])
    }

    /// Makes `tentative` the checkpoint of `version`. What was written since stays staged.
    pub fn confirm<'a>(
        &mut self,
        version: Version,
        tentative: Tentative,
        later: impl Iterator<Item = &'a mut Tentative>,
    ) {
        let mut staged = mem::replace(&mut self.staged, tentative.writes);
        let mut later: Vec<_> = later.map(|it| &mut it.writes).collect();
        later.push(&mut staged);
        let digest = |record: &Option<Record>| record.as_ref().map(|record| record.digest);
        for (key, new) in &self.staged {
            if later.iter().all(|writes| writes.get(key).map(digest) == Some(digest(new))) {
                later.iter_mut().for_each(|writes| _ = writes.remove(key));
            }
        }
        self.checkpoint(version);
        self.staged = staged;
    }
}

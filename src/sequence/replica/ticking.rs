//! The ticks of state sync, which move the store on and are not in the log.
//!
//! Each is a checkpoint at the version of the last entry, so a joiner is served as in any match.

use std::collections::BTreeMap;
use std::mem;

use bytes::Bytes;

use super::{Draft, Replica, Step};
use crate::store::Key;

impl Replica {
    /// Makes what the host's game has written a tick, and gives the records that changed. A draft
    /// of the end stays open, with nothing left to write.
    pub fn commit_tick(&mut self) -> Vec<Key> {
        match mem::replace(&mut self.step, Step::Idle) {
            Step::Authoring(Draft::Tick(frame)) => self.applied.count(&frame),
            end => {
                self.applied.count(&Default::default());
                self.step = end;
            }
        }
        self.take_tick()
    }

    /// Brings a member's store to the host's tick `number`, and says how many records changed. One
    /// whose store cannot take it stops, and is repaired.
    pub fn apply_tick(
        &mut self,
        number: u64,
        writes: BTreeMap<Key, Option<Bytes>>,
    ) -> Option<usize> {
        // Removals make room for the rest.
        let mut writes: Vec<_> = writes.into_iter().collect();
        writes.sort_by_key(|(_, content)| content.is_some());
        let mut stage = |(key, content): &(Key, Option<Bytes>)| {
            self.store.stage(&key.table, key.id, content.as_deref())
        };
        if writes.iter().try_for_each(&mut stage).is_err() {
            self.stop(None);
            return None;
        }
        self.applied.actions = number;
        let changed = self.take_tick();
        Some(self.ticked.insert(changed).len())
    }

    fn take_tick(&mut self) -> Vec<Key> {
        let changed = self.store.staged_keys().cloned().collect();
        self.take_checkpoint();
        self.log.trim(self.checkpoint.version, self.limits.log_bytes);
        changed
    }
}

//! The ticks that a member has received, until its game takes them.

use std::collections::BTreeMap;
use std::mem;
use std::sync::Arc;

use bytes::Bytes;

use crate::codec::{self, Malformed};
use crate::store::Key;
use crate::time::Time;
use crate::wire::{Part, Receipt, Update};

/// How many updates may be partly here. Jitter mixes up the parts of a few.
const MAX_PARTIAL: usize = 4;

#[derive(Default)]
pub(crate) struct Mirror {
    /// The newest tick that has come whole, and when.
    pub newest: u64,
    pub arrived_at: Time,
    /// What takes the store there, if it is not there yet.
    due: Option<Receipt>,
    writes: BTreeMap<Key, Option<Bytes>>,
    /// By tick and base, and then by index.
    partial: BTreeMap<(u64, u64), BTreeMap<u16, Bytes>>,
}

impl Mirror {
    /// For a store that holds `tick`.
    pub fn new(tick: u64) -> Self {
        Self { newest: tick, ..Self::default() }
    }

    /// Says whether the part completes a newer tick.
    pub fn handle_part(&mut self, now: Time, part: Part) -> Result<bool, Malformed> {
        let Part { tick, base, receipt, index, count, bytes, .. } = part;
        if index >= count || count > Part::MAX_COUNT || bytes.len() > Part::MAX_BYTES {
            return Err(Malformed(format!("part {index} of {count} has {} bytes", bytes.len())));
        }
        if !(base..tick).contains(&self.newest) {
            return Ok(false);
        }
        let parts = self.partial.entry((tick, base)).or_default();
        parts.insert(index, bytes);
        if parts.len() < count.into() {
            if self.partial.len() > MAX_PARTIAL {
                self.partial.pop_first();
            }
            return Ok(false);
        }
        let whole: Vec<u8> = parts.values().flatten().copied().collect();
        for (table, rows) in codec::decode::<Update>(&whole)? {
            let table = Arc::<str>::from(table);
            let key = |id| Key { table: table.clone(), id };
            self.writes.extend(rows.into_iter().map(|(id, content)| (key(id), content)));
        }
        self.partial.retain(|&(other, _), _| other > tick);
        (self.newest, self.arrived_at, self.due) = (tick, now, Some(receipt));
        Ok(true)
    }

    /// How many records wait for the game.
    pub fn backlog(&self) -> usize {
        self.writes.len()
    }

    /// What takes the store to the newest tick, unless it is there.
    pub fn take(&mut self) -> Option<(Receipt, BTreeMap<Key, Option<Bytes>>)> {
        Some((self.due.take()?, mem::take(&mut self.writes)))
    }
}

//! A match that the host has begun and not yet committed.

use super::Checkpoint;
use crate::action_log::{ActionLog, Body, Entry, Ledger, Roster, Turn};
use crate::config::Limits;
use crate::ids::{Epoch, MemberId, Version};
use crate::random::Random;
use crate::store::{Records, Store};

/// The first entry in the making. The game writes the opening state into its store.
pub(crate) struct Opening {
    seed: u64,
    pub roster: Roster,
    pub store: Store,
    pub random: Random,
}

impl Opening {
    pub fn new(seed: u64, roster: Roster, limits: Limits) -> Self {
        let store = Store::new(Version(0), Records::default(), limits);
        Self { seed, roster, store, random: Random::for_entry(seed, Version(0)) }
    }

    pub fn commit(self, host: MemberId, turn: Turn) -> Checkpoint {
        let Self { seed, roster, mut store, .. } = self;
        let entry = Entry {
            version: Version(0),
            epoch: Epoch { number: 0, host },
            is_checkpoint: true,
            body: Body::Start { seed, roster: Box::new(roster), turn },
        };
        store.checkpoint(entry.version);
        let chain = entry.chain_after(None);
        let log = ActionLog::starting_at(entry, chain, store.staged_hash());
        Checkpoint { ledger: Ledger::start(log.head()), log, records: store.records().clone() }
    }
}

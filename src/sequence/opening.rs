//! A match that the host has begun and not yet committed.

use std::collections::BTreeMap;

use blake3::Hash;
use bytes::Bytes;

use super::Checkpoint;
use crate::action_log::{ActionLog, Body, Entry, Ledger, Pacing, Roster, Turn};
use crate::config::Limits;
use crate::ids::{Epoch, MemberId, Version};
use crate::random::Random;
use crate::store::{Records, Store};
use crate::wire::Reading;

/// What a match starts from.
#[derive(Default)]
pub(crate) struct Outset {
    pub seed: u64,
    /// How many there have been before.
    pub actions: u64,
    /// Of the first entry.
    pub version: Version,
    /// The rest is a save's.
    pub records: Records,
    pub follows: Option<Hash>,
    pub pacing: Pacing,
    pub legacy: Legacy,
}

/// What the lobby takes from a save, once the match is committed.
#[derive(Default)]
pub(crate) struct Legacy {
    pub clock: Option<Reading>,
    pub bans: Vec<MemberId>,
    pub names: BTreeMap<MemberId, String>,
    pub settings: Bytes,
}

/// The first entry in the making. The game writes the opening state into its store.
pub(crate) struct Opening {
    seed: u64,
    actions: u64,
    version: Version,
    follows: Option<Hash>,
    pub legacy: Legacy,
    pub roster: Roster,
    pub pacing: Pacing,
    pub store: Store,
    pub random: Random,
}

impl Opening {
    pub fn new(outset: Outset, roster: Roster, limits: Limits) -> Self {
        let Outset { seed, actions, version, records, follows, pacing, legacy } = outset;
        let store = Store::new(version, records, limits);
        let random = Random::for_entry(seed, actions, None);
        Self { seed, actions, version, follows, legacy, roster, pacing, store, random }
    }

    pub fn commit(self, epoch: Epoch, turn: Turn) -> Checkpoint {
        let Self { seed, actions, version, follows, roster, pacing, mut store, .. } = self;
        store.checkpoint(version);
        let opening = store.records().digest();
        let body =
            Body::Start { seed, actions, opening, roster: Box::new(roster), turn, follows, pacing };
        let entry = Entry { version, epoch, is_checkpoint: true, body };
        let chain = entry.chain_after(None);
        let ledger = Ledger::start(&entry, chain);
        let log = ActionLog::starting_at(entry, chain, store.staged_hash());
        Checkpoint { ledger, log, records: store.records().clone() }
    }
}

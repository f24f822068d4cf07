//! What all games have executed, held against each other.

use std::collections::BTreeMap;

use instep::ids::{Epoch, Lineage};
use instep::{Limits, MatchInfo, MemberId, Version};

use crate::game::Game;

#[derive(Default)]
pub struct History {
    /// The game's tally for each chain hash.
    tallies: BTreeMap<[u8; 32], u64>,
    /// The chain hash of each action, by its match's seed, its lineage and epoch, and its version.
    chains: BTreeMap<(u64, (Lineage, Epoch), Version), [u8; 32]>,
    /// Whether any game's state was ever made to differ.
    pub has_planted_desync: bool,
}

impl History {
    /// A game has just loaded a checkpoint, or executed an action of `epoch`.
    pub fn check(
        &mut self,
        id: MemberId,
        game: &Game,
        info: &MatchInfo,
        epoch: Option<(Lineage, Epoch)>,
    ) {
        let MatchInfo { seed, applied, chain_hash, .. } = *info;
        assert!(game.seed == seed, "peer {id} has the state of another match");
        let tally = *self.tallies.entry(chain_hash).or_insert(game.tally);
        assert!(tally == game.tally, "peer {id} has another game from the same log, at {applied}");
        if let Some(epoch) = epoch {
            let chain = *self.chains.entry((seed, epoch, applied)).or_insert(chain_hash);
            assert!(chain == chain_hash, "{epoch:?} has two histories, at {applied} on peer {id}");
        }
    }
}

/// What a peer keeps of its match is within its limits.
pub fn check_bounds(id: MemberId, info: &MatchInfo, limits: &Limits) {
    /// What the log counts for an entry with no bytes.
    const ENTRY_BYTES: usize = 256;
    let retained = info.retained_bytes;
    assert!(retained <= limits.retained_bytes, "peer {id} retains {retained} bytes");
    let entries = (info.checkpoint.0 - info.oldest.0) as usize;
    assert!(entries * ENTRY_BYTES <= limits.log_bytes, "peer {id} keeps {entries} old entries");
}

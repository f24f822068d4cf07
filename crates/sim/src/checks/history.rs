//! What all games have executed, held against each other.

use std::collections::BTreeMap;

use instep::ids::{Epoch, Lineage};
use instep::time::Time;
use instep::{Limits, MatchInfo, MemberId, Peer, Seat, Version};

use crate::game::Game;

#[derive(Default)]
pub struct History {
    /// The game's tally for each chain hash.
    tallies: BTreeMap<[u8; 32], u64>,
    /// The chain hash of each action, by its match's seed, its lineage and epoch, and its version.
    chains: BTreeMap<(u64, (Lineage, Epoch), Version), [u8; 32]>,
    /// In state sync, the host's game and store at each tick, by the match's seed.
    ticks: BTreeMap<(u64, u64), (u64, [u8; 32])>,
    /// When a host last saw each seat change hands, by the match's seed.
    seat_changes: BTreeMap<(u64, Seat), Time>,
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

    /// A state-sync host has committed its game's state. It has one for each tick.
    pub fn record_tick(&mut self, game: &Game, peer: &Peer) {
        let (id, tick) = (peer.id(), game.arena().frame);
        let state = (game.fingerprint(), peer.match_info().unwrap().state_hash);
        let is_new = self.ticks.insert((game.seed, tick), state).is_none();
        assert!(is_new, "peer {id} made tick {tick} a second time");
    }

    /// A game and its store hold what the host's did at that tick.
    pub fn check_tick(&self, id: MemberId, game: &Game, peer: &Peer) {
        let (info, tick) = (peer.match_info().unwrap(), game.arena().frame);
        assert!(game.seed == info.seed, "peer {id} has the state of another match");
        let (fingerprint, state_hash) = self.ticks[&(game.seed, tick)];
        assert!(info.state_hash == state_hash, "peer {id} has a torn store at tick {tick}");
        let is_same = game.fingerprint() == fingerprint;
        assert!(is_same, "peer {id} was not told of all that had changed by tick {tick}");
    }

    pub fn record_seat_change(&mut self, seed: u64, seat: Seat, now: Time) {
        self.seat_changes.insert((seed, seat), now);
    }

    pub fn has_seat_changed(&self, seed: u64, seat: Seat, since: Time) -> bool {
        self.seat_changes.get(&(seed, seat)).is_some_and(|&at| at >= since)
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

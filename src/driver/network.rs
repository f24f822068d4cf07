//! Several peers in one process, on virtual time.

use std::time::Duration;

use super::{Driver, VirtualClock};
use crate::config::Config;
use crate::error::Result;
use crate::ids::MemberId;
use crate::platform::memory::MemoryNetwork;
use crate::platform::pipe::Conditions;

/// A simulated network for a game's own tests. One seed and one script give one run.
pub struct Network {
    wires: MemoryNetwork,
    clock: VirtualClock,
}

impl Network {
    /// A network with no peers yet.
    pub fn new(seed: u64, conditions: Conditions) -> Self {
        Self { wires: MemoryNetwork::new(seed, conditions), clock: VirtualClock::default() }
    }

    /// Adds a peer, with an identity of its own.
    pub fn add(&self, config: Config) -> Result<Driver> {
        self.clock.drive(config, self.wires.add())
    }

    /// Adds a peer with the identity of an earlier one, as when a game restarts. Dropping a peer
    /// says goodbye, so to crash the earlier one, cut its paths while it is dropped.
    pub fn add_as(&self, config: Config, id: MemberId) -> Result<Driver> {
        self.clock.drive(config, self.wires.add_as(id)?)
    }

    /// Lets time pass. Messages arrive and timers fire on every peer, as its thread would see to on
    /// a real network. Hold no [`super::PeerGuard`] meanwhile.
    pub fn advance(&self, span: Duration) {
        self.clock.advance(span);
    }

    /// Changes how bad every path is.
    pub fn set_conditions(&self, conditions: Conditions) {
        self.wires.set_conditions(conditions);
    }

    /// Cuts or heals one direction between two peers.
    pub fn set_cut(&self, from: MemberId, to: MemberId, is_cut: bool) {
        self.wires.set_cut(from, to, is_cut);
    }
}

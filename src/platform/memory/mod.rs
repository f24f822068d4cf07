//! Several peers in one process, on virtual time, with a seeded bad network.
//!
//! Links behave like Steam's sockets. Each direction has one send buffer, which its lanes share
//! and which drains at the bandwidth. A lost reliable message is sent again a round trip later, and
//! holds back those behind it on its lane. Unreliable messages are lost or reordered.
//!
//! The network has no clock. Its endpoints must all be pumped from one, which moves on to the least
//! [`poll_timeout`](super::Platform::poll_timeout) among them. A pump of one endpoint, or a change
//! to the network, can make any other due, so ask them all again after either. The same seed and
//! the same calls give the same run.

mod endpoint;
mod socket;
mod stream;
mod world;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

pub use self::endpoint::Memory;
use self::world::World;
use super::pipe::Conditions;
use crate::error::{Result, ensure};
use crate::ids::MemberId;

/// How long an attempt to join, or a dial, waits for an answer.
const JOIN_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a link outlives a cut, or a crash of its other end.
const LINK_TIMEOUT: Duration = Duration::from_secs(30);
/// How long a closed link tries to deliver its last messages.
const LINGER: Duration = Duration::from_secs(5);

/// A simulated network. Its clones are handles to the same one.
#[derive(Debug, Clone)]
pub struct MemoryNetwork(Arc<Mutex<World>>);

impl MemoryNetwork {
    /// An empty network whose every path has these conditions.
    pub fn new(seed: u64, conditions: Conditions) -> Self {
        Self(Arc::new(Mutex::new(World::new(seed, conditions))))
    }

    /// Adds an endpoint with the lowest id that this network has never seen, counting from 1.
    pub fn add(&self) -> Memory {
        let mut id = MemberId(1);
        while !self.0.lock().members.insert(id) {
            id.0 += 1;
        }
        Memory::new(id, self.0.clone())
    }

    /// Adds an endpoint with a kept identity, as when a game restarts.
    ///
    /// An older endpoint with this id lives on, until the newer one's link replaces its link to a
    /// host. A dial reaches the newer. Conditions, cuts and refusals go by id, so they apply to
    /// both.
    pub fn add_as(&self, id: MemberId) -> Result<Memory> {
        ensure!(id.0 != 0, BadArgument, "0 is no member id; choose any other number");
        self.0.lock().members.insert(id);
        Ok(Memory::new(id, self.0.clone()))
    }

    /// Sets the conditions of all paths, those of [`set_path`](Self::set_path) too. Messages that
    /// were already sent keep their arrival times.
    pub fn set_conditions(&self, conditions: Conditions) {
        self.0.lock().change_faults(|faults| {
            faults.conditions = conditions;
            faults.exceptions.clear();
        });
    }

    /// Sets the conditions of one direction. Losing every packet is the same as a cut.
    pub fn set_path(&self, from: MemberId, to: MemberId, conditions: Conditions) {
        self.0.lock().change_faults(|faults| {
            faults.exceptions.insert((from, to), conditions);
        });
    }

    /// Cuts one direction, or heals it.
    ///
    /// A cut direction carries nothing, not even what was in flight. Reliable messages are held, up
    /// to a send buffer for each lane, and arrive in order after healing. A link that stays cut for
    /// 30 s times out on both sides, and a join or a dial fails after 10 s.
    pub fn set_cut(&self, from: MemberId, to: MemberId, cut: bool) {
        self.0.lock().change_faults(|faults| set_membership(&mut faults.cuts, (from, to), cut));
    }

    /// While an endpoint is refusing, its reliable lanes are full and its unreliable messages are
    /// dropped.
    pub fn set_refusing(&self, id: MemberId, refusing: bool) {
        self.0.lock().change_faults(|faults| set_membership(&mut faults.refusing, id, refusing));
    }
}

fn set_membership<T: Ord>(set: &mut BTreeSet<T>, value: T, is_member: bool) {
    if is_member {
        set.insert(value);
    } else {
        set.remove(&value);
    }
}

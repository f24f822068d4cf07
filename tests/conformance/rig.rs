//! What the suite needs from a platform's surroundings, and the rigs that run on virtual time.

use std::collections::BTreeMap;
use std::time::Duration;

use instep::ids::MemberId;
use instep::platform::Platform;
use instep::platform::direct::Identity;
use instep::platform::memory::MemoryNetwork;
use instep::platform::offline::Offline;
use instep::platform::pipe::Conditions;
use instep::time::Time;

/// Makes platforms that can reach each other, and owns their clock.
pub trait Rig {
    /// Makes a platform with a fresh identity, or with that of one made earlier. Platforms are
    /// numbered from 0 in the order of these calls.
    fn add(&mut self, identity: Option<MemberId>) -> Box<dyn Platform>;

    /// Keeps an identity's platforms from saying goodbye when they are dropped.
    fn kill(&mut self, _identity: MemberId) {}

    /// The time on the platforms' clock.
    fn now(&self) -> Time;

    /// Lets time pass until `limit`, or until a socket is ready, and returns the numbers of the
    /// platforms whose sockets are. A limit in the past only looks at the sockets.
    fn wait(&mut self, limit: Time) -> Vec<usize>;
}

/// Every identity that a rig has made, so that it can make a twin.
#[derive(Default)]
pub struct Identities(BTreeMap<MemberId, Identity>);

impl Identities {
    pub fn get(&mut self, twin_of: Option<MemberId>, new: impl FnOnce() -> Identity) -> Identity {
        let identity = twin_of.map_or_else(new, |id| self.0[&id].clone());
        self.0.entry(identity.id()).or_insert(identity).clone()
    }
}

#[derive(Default)]
pub struct OfflineRig {
    now: Time,
}

impl Rig for OfflineRig {
    fn add(&mut self, _identity: Option<MemberId>) -> Box<dyn Platform> {
        Box::new(Offline::new(MemberId(1)))
    }

    fn now(&self) -> Time {
        self.now
    }

    fn wait(&mut self, limit: Time) -> Vec<usize> {
        self.now = self.now.max(limit);
        Vec::new()
    }
}

pub struct MemoryRig {
    network: MemoryNetwork,
    now: Time,
}

impl MemoryRig {
    /// A slow path with a round trip of 150 ms or more, which loses one packet in ten.
    pub const BAD: Conditions = Conditions {
        delay: Duration::from_millis(75),
        jitter: Duration::from_millis(40),
        loss_per_million: 100_000,
        bytes_per_second: Some(256 << 10),
        buffer_bytes: 512 << 10,
    };

    pub fn new(network: MemoryNetwork) -> Self {
        Self { network, now: Time::ZERO }
    }

    pub fn perfect() -> Self {
        Self::new(MemoryNetwork::new(1, Conditions::default()))
    }

    pub fn bad() -> Self {
        Self::new(MemoryNetwork::new(1, Self::BAD))
    }
}

impl Rig for MemoryRig {
    fn add(&mut self, identity: Option<MemberId>) -> Box<dyn Platform> {
        Box::new(identity.map_or_else(|| self.network.add(), |id| self.network.add_as(id).unwrap()))
    }

    fn now(&self) -> Time {
        self.now
    }

    fn wait(&mut self, limit: Time) -> Vec<usize> {
        self.now = self.now.max(limit);
        Vec::new()
    }
}

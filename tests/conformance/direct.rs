//! The direct platform's rigs: on the seeded network, and on real sockets over loopback.

use std::collections::BTreeMap;
use std::net::Ipv4Addr;
use std::sync::atomic::{AtomicU16, Ordering};
use std::time::{Duration, Instant};

use instep::ids::MemberId;
use instep::platform::Platform;
use instep::platform::direct::seeded::SeededNetwork;
use instep::platform::direct::{self, DirectConfig, Identity};
use instep::platform::pipe::Conditions;
use instep::time::Time;
use mio::{Events, Poll};

use crate::rig::Rig;

/// Every identity that a rig has made, so that it can make a twin.
#[derive(Default)]
struct Identities(BTreeMap<MemberId, Identity>);

impl Identities {
    fn get(&mut self, twin_of: Option<MemberId>, new: impl FnOnce() -> Identity) -> Identity {
        let identity = twin_of.map_or_else(new, |id| self.0[&id].clone());
        self.0.entry(identity.id()).or_insert(identity).clone()
    }
}

pub struct SeededRig {
    network: SeededNetwork,
    identities: Identities,
    now: Time,
}

impl SeededRig {
    pub fn new(conditions: Conditions) -> Self {
        Self::on(SeededNetwork::new(1, conditions))
    }

    pub fn on(network: SeededNetwork) -> Self {
        Self { network, identities: Identities::default(), now: Time::ZERO }
    }
}

impl Rig for SeededRig {
    fn add(&mut self, identity: Option<MemberId>) -> Box<dyn Platform> {
        Box::new(self.network.add_as(self.identities.get(identity, || self.network.new_identity())))
    }

    fn now(&self) -> Time {
        self.now
    }

    fn wait(&mut self, limit: Time) -> Vec<usize> {
        self.now = self.now.max(limit);
        Vec::new()
    }
}

pub struct LoopbackRig {
    /// One for each platform, which is how the rig knows whose socket is ready.
    polls: Vec<Poll>,
    identities: Identities,
    epoch: Instant,
    /// Each platform gets these settings, with an identity of its own.
    pub config: DirectConfig,
}

#[expect(clippy::disallowed_methods, reason = "real sockets run on the real clock")]
impl LoopbackRig {
    pub fn new() -> Self {
        // Cases run side by side, and each has search ports of its own.
        static NEXT_SEARCH_PORT: AtomicU16 = AtomicU16::new(24_000);
        Self {
            polls: Vec::new(),
            identities: Identities::default(),
            epoch: Instant::now(),
            config: DirectConfig {
                listen: (Ipv4Addr::LOCALHOST, 0).into(),
                search_port: NEXT_SEARCH_PORT.fetch_add(16, Ordering::Relaxed),
                ..DirectConfig::default()
            },
        }
    }

    fn elapsed(&self) -> Duration {
        self.epoch.elapsed()
    }
}

impl Rig for LoopbackRig {
    fn add(&mut self, identity: Option<MemberId>) -> Box<dyn Platform> {
        let config = DirectConfig {
            identity: Some(self.identities.get(identity, || Identity::generate().unwrap())),
            ..self.config.clone()
        };
        let poll = Poll::new().unwrap();
        let platform =
            direct::open(config, Duration::from_secs(30), poll.registry(), self.epoch).unwrap();
        self.polls.push(poll);
        Box::new(platform)
    }

    fn now(&self) -> Time {
        Time::ZERO + self.elapsed()
    }

    fn wait(&mut self, limit: Time) -> Vec<usize> {
        let mut events = Events::with_capacity(4);
        // A thread can block on one poll only, so after a look at each it gives each a short turn.
        let mut turn = Duration::ZERO;
        loop {
            let is_ready = |(index, poll): (usize, &mut Poll)| {
                poll.poll(&mut events, Some(turn)).unwrap();
                (!events.is_empty()).then_some(index)
            };
            let ready: Vec<_> = self.polls.iter_mut().enumerate().filter_map(is_ready).collect();
            if !ready.is_empty() || self.now() >= limit {
                return ready;
            }
            turn = Duration::from_millis(1);
        }
    }
}

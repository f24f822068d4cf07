//! The direct platform's rigs: on the seeded network, and on real sockets over loopback.

use std::net::Ipv4Addr;
use std::sync::atomic::{AtomicU16, Ordering};
use std::time::Duration;

use instep::ids::MemberId;
use instep::platform::Platform;
use instep::platform::direct::seeded::SeededNetwork;
use instep::platform::direct::{self, DirectConfig};
use instep::platform::pipe::Conditions;
use instep::time::Time;

use crate::loopback::LoopbackRig;
use crate::rig::{Identities, Rig};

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

pub fn loopback_config() -> DirectConfig {
    // Cases run side by side, and each has search ports of its own.
    static NEXT_SEARCH_PORT: AtomicU16 = AtomicU16::new(24_000);
    let mut direct = DirectConfig::default();
    direct.listen_address = (Ipv4Addr::LOCALHOST, 0).into();
    direct.search_port = NEXT_SEARCH_PORT.fetch_add(16, Ordering::Relaxed);
    direct
}

pub fn on_loopback() -> LoopbackRig {
    on_loopback_with(loopback_config())
}

/// Each platform gets these settings, with an identity of its own.
pub fn on_loopback_with(config: DirectConfig) -> LoopbackRig {
    LoopbackRig::new(move |identity, registry, epoch| {
        let mut config = config.clone();
        config.identity = Some(identity);
        Box::new(direct::open(config, Duration::from_secs(30), registry, epoch).unwrap())
    })
}

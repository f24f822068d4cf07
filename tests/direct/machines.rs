//! Bare QUIC endpoints on the seeded network. The benchmarks use this too.

use std::time::Duration;

use instep::platform::direct::Sockets;
use instep::platform::direct::seeded::{SeededNetwork, SeededSockets};
use instep::platform::pipe::Conditions;
use instep::quic::{Config, Endpoint, Event, LinkId};
use instep::time::Time;

pub struct Machine {
    pub endpoint: Endpoint,
    pub sockets: SeededSockets,
    /// What has happened and was not taken.
    pub events: Vec<(LinkId, Event)>,
}

/// One side of an open link.
#[derive(Clone, Copy)]
pub struct End {
    pub machine: usize,
    pub link: LinkId,
}

pub struct Machines {
    pub network: SeededNetwork,
    pub all: Vec<Machine>,
    pub now: Time,
}

impl Machines {
    pub fn new(seed: u64, conditions: Conditions) -> Self {
        Self { network: SeededNetwork::new(seed, conditions), all: Vec::new(), now: Time::ZERO }
    }

    /// Adds a machine, and returns its number.
    pub fn add(&mut self, configure: impl FnOnce(&mut Config)) -> usize {
        let mut config = self.network.quic_config(self.network.new_identity());
        configure(&mut config);
        let sockets = self.network.add_sockets(config.identity.id());
        self.all.push(Machine { endpoint: Endpoint::new(config), sockets, events: Vec::new() });
        self.all.len() - 1
    }

    pub fn dial(&mut self, from: usize, to: usize) -> LinkId {
        let address = self.all[to].sockets.local_address();
        self.all[from].endpoint.dial(self.now, address, None).unwrap()
    }

    /// Opens a link, and returns the dialler's end and the other.
    pub fn link(&mut self, from: usize, to: usize) -> (End, End) {
        self.dial(from, to);
        let [dialled, accepted] = [from, to].map(|machine| match self.next(machine) {
            (link, Event::Opened(..)) => End { machine, link },
            other => panic!("dialling gave {other:?}"),
        });
        (dialled, accepted)
    }

    /// Waits for a machine's next event, and takes it.
    pub fn next(&mut self, machine: usize) -> (LinkId, Event) {
        let deadline = self.now + Duration::from_secs(120);
        while self.all[machine].events.is_empty() {
            assert!(self.now < deadline, "nothing happened");
            self.step(deadline);
        }
        self.all[machine].events.remove(0)
    }

    /// Transmits, moves the clock to when something is due or to `limit`, and receives.
    pub fn step(&mut self, limit: Time) {
        for Machine { endpoint, sockets, .. } in &mut self.all {
            endpoint.transmit(self.now, |to, datagram| sockets.send(self.now, to, datagram));
        }
        let timers =
            self.all.iter().flat_map(|m| [m.endpoint.poll_timeout(), m.sockets.next_arrival()]);
        self.now = timers.flatten().fold(limit, Time::min).max(self.now);
        for Machine { endpoint, sockets, events } in &mut self.all {
            while let Some((from, datagram)) = sockets.receive(self.now) {
                endpoint.handle_datagram(self.now, from, datagram);
            }
            endpoint.advance(self.now);
            events.extend(std::iter::from_fn(|| endpoint.poll_event()));
        }
    }
}

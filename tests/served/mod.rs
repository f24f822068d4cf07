//! A server and its clients' platforms on the seeded network. Shared by the conformance suite and the
//! scenarios.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;

use instep::platform::Platform;
use instep::platform::direct::Sockets;
use instep::platform::direct::seeded::{SeededNetwork, SeededSockets};
use instep::platform::server::{self, Locator, Proof, Route};
use instep::time::Time;
use instep::{Conditions, Identity, MemberId};
use instep_server::{Hub, Limits, Settings};
use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};

#[derive(Clone)]
pub struct Server {
    pub network: SeededNetwork,
    identity: Identity,
    machine: Arc<Mutex<Machine>>,
}

struct Machine {
    sockets: SeededSockets,
    /// `None` while the server is down.
    hub: Option<Hub>,
}

/// Each link is from a new address.
struct Way {
    network: SeededNetwork,
    member: MemberId,
    address: SocketAddr,
}

impl Locator for Way {
    fn poll(&mut self) -> Option<io::Result<Route>> {
        let sockets = Box::new(self.network.add_sockets(self.member));
        Some(Ok(Route { sockets, address: self.address }))
    }
}

impl Server {
    pub fn new(seed: u64, conditions: Conditions) -> Self {
        let network = SeededNetwork::new(seed, conditions);
        let identity = network.new_identity();
        let machine = Machine { sockets: network.add_sockets(identity.id()), hub: None };
        let server = Self { network, identity, machine: Arc::new(machine.into()) };
        server.start(|_| {});
        server
    }

    /// Starts it afresh, with the key that it had.
    pub fn start(&self, change: impl FnOnce(&mut Settings)) {
        let seed = self.network.new_identity().id().0;
        let mut settings =
            Settings { limits: Limits::default(), tokens: None, has_verifier: true, seed };
        change(&mut settings);
        let quic = self.network.quic_config(self.identity.clone());
        self.machine.lock().hub = Some(Hub::new(quic, settings));
    }

    /// Starts it afresh, with a key that its clients do not know.
    pub fn impersonate(&self) {
        Self { identity: self.network.new_identity(), ..self.clone() }.start(|_| {});
    }

    pub fn kill(&self) {
        self.machine.lock().hub = None;
    }

    pub fn hub(&self) -> MappedMutexGuard<'_, Hub> {
        MutexGuard::map(self.machine.lock(), |machine| machine.hub.as_mut().unwrap())
    }

    pub fn client(&self, identity: Identity, token: &str) -> impl Platform + use<> {
        let address = self.machine.lock().sockets.local_address();
        let way = Way { network: self.network.clone(), member: identity.id(), address };
        let proof = Proof::Key(self.identity.fingerprint());
        server::on(way, self.network.quic_config(identity), proof, token.into())
    }

    pub fn pump(&self, now: Time) {
        let Machine { sockets, hub } = &mut *self.machine.lock();
        while let Some((from, datagram)) = sockets.receive(now) {
            hub.iter_mut().for_each(|hub| hub.handle_datagram(now, from, datagram));
        }
        if let Some(hub) = hub {
            hub.advance(now);
            hub.transmit(|| now, |to, datagram| sockets.send(now, to, datagram));
        }
    }

    pub fn poll_timeout(&self) -> Option<Time> {
        let Machine { sockets, hub } = &*self.machine.lock();
        Time::earliest([sockets.next_arrival(), hub.as_ref().and_then(Hub::poll_timeout)])
    }
}

//! A server of one node or several, and its clients' platforms, on the seeded network. Shared by the
//! conformance suite and the scenarios.

mod directory;

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;

use instep::platform::Platform;
use instep::platform::direct::Sockets;
use instep::platform::direct::seeded::{SeededNetwork, SeededSockets};
use instep::platform::server::{self, Locator, Proof, Route};
use instep::time::Time;
use instep::{Conditions, Identity, MemberId};
use instep_server::{Clerk, Hub, Limits, Outcomes, Settings};
use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};

use self::directory::SharedDirectory;

/// What concerns one node is done to the first, or to that of [`Self::node`].
#[derive(Clone)]
pub struct Server {
    pub network: SeededNetwork,
    pub directory: SharedDirectory,
    identity: Identity,
    site: Arc<Mutex<Site>>,
    index: usize,
}

struct Site {
    machines: Vec<Machine>,
    /// The node whose address the next client has in its config. They take turns.
    entrance: usize,
    now: Time,
}

struct Machine {
    sockets: SeededSockets,
    /// `None` while it is down.
    node: Option<Node>,
}

struct Node {
    hub: Hub,
    clerk: Clerk,
    outcomes: Option<(Time, Outcomes)>,
}

/// Each link is from a new address.
struct Way {
    network: SeededNetwork,
    member: MemberId,
    address: SocketAddr,
}

impl Locator for Way {
    fn poll(&mut self, node: Option<SocketAddr>) -> Option<io::Result<Route>> {
        let sockets = Box::new(self.network.add_sockets(self.member));
        Some(Ok(Route { sockets, address: node.unwrap_or(self.address) }))
    }
}

impl Server {
    pub fn new(seed: u64, conditions: Conditions, nodes: usize) -> Self {
        let network = SeededNetwork::new(seed, conditions);
        let identity = network.new_identity();
        let machine = |_| Machine { sockets: network.add_sockets(identity.id()), node: None };
        let site =
            Site { machines: (0..nodes).map(machine).collect(), entrance: 0, now: Time::ZERO };
        let (site, directory) = (Arc::new(site.into()), SharedDirectory::new());
        let server = Self { network, directory, identity, site, index: 0 };
        server.nodes().for_each(|node| node.start(|_| {}));
        server
    }

    pub fn node(&self, index: usize) -> Self {
        Self { index, directory: self.directory.for_node(index), ..self.clone() }
    }

    pub fn nodes(&self) -> impl Iterator<Item = Self> {
        let count = self.site.lock().machines.len();
        (0..count).map(|index| self.node(index))
    }

    pub fn address(&self) -> SocketAddr {
        self.site.lock().machines[self.index].sockets.local_address()
    }

    /// Starts it afresh, with the key that it had.
    pub fn start(&self, change: impl FnOnce(&mut Settings)) {
        self.start_as(self.address(), change);
    }

    /// As that, with this for its `--advertise`.
    pub fn start_as(&self, address: SocketAddr, change: impl FnOnce(&mut Settings)) {
        let seed = self.network.new_identity().id().0;
        let mut settings =
            Settings { limits: Limits::default(), tokens: None, has_verifier: true, seed };
        change(&mut settings);
        let (mut site, directory) = (self.site.lock(), Box::new(self.directory.clone()));
        let clerk = Clerk::open(directory, site.now, (address, self.identity.fingerprint()), seed);
        let hub = Hub::new(self.network.quic_config(self.identity.clone()), settings);
        site.machines[self.index].node = Some(Node { hub, clerk: clerk.unwrap(), outcomes: None });
    }

    /// Starts it afresh, with a key that its clients do not know.
    pub fn impersonate(&self) {
        let (identity, directory) = (self.network.new_identity(), SharedDirectory::new());
        Self { identity, directory, ..self.clone() }.start(|_| {});
    }

    pub fn kill(&self) {
        self.site.lock().machines[self.index].node = None;
    }

    pub fn is_up(&self) -> bool {
        self.site.lock().machines[self.index].node.is_some()
    }

    pub fn hub(&self) -> MappedMutexGuard<'_, Hub> {
        MutexGuard::map(self.site.lock(), |site| {
            &mut site.machines[self.index].node.as_mut().unwrap().hub
        })
    }

    /// Of all the nodes, but for the renewals of their leases.
    pub fn directory_operations(&self) -> u64 {
        let counts = self.nodes().flat_map(|node| node.hub().metrics().directory_operations);
        counts.filter(|(purpose, _)| purpose != "lease").map(|(_, count)| count).sum()
    }

    /// Makes it the next client's way in.
    pub fn take_next_client(&self) {
        self.site.lock().entrance = self.index;
    }

    pub fn client(&self, identity: Identity, token: &str) -> impl Platform + use<> {
        let Site { machines, entrance, .. } = &mut *self.site.lock();
        let address = machines[*entrance].sockets.local_address();
        *entrance = (*entrance + 1) % machines.len();
        let way = Way { network: self.network.clone(), member: identity.id(), address };
        let proof = Proof::Key(self.identity.fingerprint());
        server::on(way, self.network.quic_config(identity), proof, token.into())
    }

    pub fn pump(&self, now: Time) {
        let mut site = self.site.lock();
        site.now = now;
        site.machines.iter_mut().for_each(|machine| machine.pump(now, &self.directory));
    }

    pub fn poll_timeout(&self) -> Option<Time> {
        Time::earliest(self.site.lock().machines.iter().map(Machine::poll_timeout))
    }
}

impl Machine {
    fn pump(&mut self, now: Time, directory: &SharedDirectory) {
        while let Some((from, datagram)) = self.sockets.receive(now) {
            self.node.iter_mut().for_each(|node| node.hub.handle_datagram(now, from, datagram));
        }
        let Some(Node { hub, clerk, outcomes }) = &mut self.node else { return };
        hub.advance(now);
        if let Some((_, outcomes)) = outcomes.take_if(|(due_at, _)| *due_at <= now) {
            hub.handle_outcomes(outcomes);
        }
        if let Some(tasks) = hub.poll_tasks() {
            let done = clerk.run(tasks);
            *outcomes = Some((now + directory.take_time_spent(), done));
        }
        hub.transmit(|| now, |to, datagram| self.sockets.send(now, to, datagram));
    }

    fn poll_timeout(&self) -> Option<Time> {
        let node = self.node.as_ref();
        let hub = node.and_then(|node| node.hub.poll_timeout());
        let outcomes = node.and_then(|node| Some(node.outcomes.as_ref()?.0));
        Time::earliest([self.sockets.next_arrival(), hub, outcomes])
    }
}

//! The server platform's rig on the seeded network.

use instep::MemberId;
use instep::platform::Platform;
use instep::platform::pipe::Conditions;
use instep::time::Time;

use crate::rig::{Identities, Rig};
use crate::served::Server;

pub struct ServerRig {
    server: Server,
    identities: Identities,
    now: Time,
}

impl ServerRig {
    pub fn new(conditions: Conditions, nodes: usize) -> Self {
        let (identities, now) = Default::default();
        Self { server: Server::new(1, conditions, nodes), identities, now }
    }
}

impl Rig for ServerRig {
    fn add(&mut self, identity: Option<MemberId>) -> Box<dyn Platform> {
        let identity = self.identities.get(identity, || self.server.network.new_identity());
        Box::new(self.server.client(identity, ""))
    }

    fn now(&self) -> Time {
        self.now
    }

    fn wait(&mut self, limit: Time) -> Vec<usize> {
        self.now = self.now.max(self.server.poll_timeout().map_or(limit, |due| due.min(limit)));
        self.server.pump(self.now);
        Vec::new()
    }
}

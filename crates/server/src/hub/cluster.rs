//! The other nodes, and sending clients on to them.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::Duration;

use instep::platform::server::protocol::Down;
use instep::quic::LinkId;
use instep::time::Time;
use instep::{Ending, Reason};
use tracing::info;

use super::agenda::Topic;
use super::{Hub, Timer};
use crate::clerk::{Load, Renewal, Task};

const RENEWAL_INTERVAL: Duration = Duration::from_secs(1);
/// In this time every node finds that the directory is back, and fills it again.
const REFILL: Duration = Duration::from_secs(3);
/// A node is spared a new lobby if another's load is lower by this.
const MARGIN: Load = 5;
const FULL: Load = 100;
/// No request needs so many, unless a node's address leads to another node.
const MAX_HOPS: u8 = 4;

#[derive(Default)]
pub struct Cluster {
    others: BTreeMap<SocketAddr, Load>,
    /// What clients are told: our own address, and then the others'.
    nodes: Vec<SocketAddr>,
    pub is_cut_off: bool,
    /// Until then, what the directory lacks may only not be back yet.
    doubted_until: Time,
    pub has_resigned: bool,
}

impl Cluster {
    pub fn others(&self) -> usize {
        self.others.len()
    }

    pub fn set_cut_off(&mut self, now: Time, is_cut_off: bool) {
        if std::mem::replace(&mut self.is_cut_off, is_cut_off) {
            self.doubted_until = now + REFILL;
        }
    }

    /// Whether another node may have a lobby that the directory does not tell of.
    pub fn is_in_doubt(&self, now: Time) -> bool {
        !self.others.is_empty() && (self.is_cut_off || now < self.doubted_until)
    }

    /// Whether the directory has anything to tell us that we did not tell it.
    pub fn has_company(&self) -> bool {
        !self.others.is_empty() && !self.is_cut_off
    }

    pub fn introduction(&self) -> Option<Down> {
        (!self.others.is_empty()).then(|| Down::Nodes(self.nodes.clone()))
    }
}

impl Hub {
    pub(super) fn lease_task(&mut self) -> Task {
        if self.is_stopping {
            return Task::Resign(self.now);
        }
        // That many topics are mostly of what is gone, and it is quicker to start again.
        let limits = &self.settings.limits;
        let afresh = self.agenda.shed(4 * (limits.max_rooms + limits.max_clients));
        afresh.then(|| self.raise_everything());
        self.timers.insert((self.now + RENEWAL_INTERVAL, Timer::Lease));
        Task::Renew { now: self.now, load: self.load(self.logins), afresh }
    }

    fn load(&self, clients: usize) -> Load {
        let limits = &self.settings.limits;
        let share =
            |count: usize, most: usize| (count.min(most) * usize::from(FULL) / most) as Load;
        share(clients, limits.max_clients).max(share(self.rooms.len(), limits.max_rooms))
    }

    pub(super) fn handle_renewal(&mut self, Renewal { own, mut others, is_fresh }: Renewal) {
        if is_fresh {
            self.cluster.doubted_until = self.now + REFILL;
            self.raise_everything();
        }
        if self.cluster.is_in_doubt(self.now) {
            self.cluster.others.keys().for_each(|&node| _ = others.entry(node).or_insert(FULL));
        }
        let nodes = Vec::from_iter([own].into_iter().chain(others.keys().copied()));
        let is_news = !others.keys().eq(self.cluster.others.keys());
        (self.cluster.others, self.cluster.nodes) = (others, nodes.clone());
        if is_news {
            info!(?nodes, "the cluster has changed");
            let clients = self.clients.iter().filter(|(_, client)| client.is_logged_in);
            for link in Vec::from_iter(clients.map(|(&link, _)| link)) {
                self.say(link, &Down::Nodes(nodes.clone()));
            }
            self.queues.in_use().for_each(|name| self.agenda.raise(Topic::Queue(name)));
        }
    }

    /// Sends a client that would add to our load to a node that has clearly less, or any room if we
    /// have none. Says whether it did.
    pub(super) fn pass_up(&mut self, link: LinkId) -> bool {
        let client = &self.clients[&link];
        let load = self.load(self.logins - usize::from(client.is_logged_in));
        let has_room = |other: Load| match load {
            // One that comes back a second time does so for its lobby, and must hear that we are full.
            FULL => other < FULL && client.hops <= 1,
            _ => other.saturating_add(MARGIN) <= load && client.hops == 0,
        };
        let others = self.cluster.others.iter().filter(|_| !self.cluster.is_cut_off);
        let nodes = Vec::from_iter(others.filter(|it| has_room(*it.1)).map(|(&node, _)| node));
        if nodes.is_empty() {
            return false;
        }
        // Loads are a second old, so the lowest would get all that come in that second.
        let node = nodes[self.random.below(nodes.len() as u64) as usize];
        self.send_on(&[link], node);
        true
    }

    /// Ends these clients' links. Each says again at `node` what it has had no answer to.
    pub(super) fn send_on(&mut self, links: &[LinkId], node: SocketAddr) {
        let mut detail = "the lobby is on another node".to_owned();
        for &link in links {
            match self.clients[&link].hops {
                MAX_HOPS.. => {
                    detail = format!("its nodes send this client in circles; is {node} right?")
                }
                hops => {
                    self.metrics.sent_on += 1;
                    self.say(link, &Down::Go(node, hops + 1));
                }
            }
        }
        self.see_out(links, &Ending::new(Reason::ServerBusy, detail));
    }
}

//! All of Steam, with no socket, thread or clock: the time comes in through [`World::advance`].

mod clients;
mod connections;
mod friends;
mod lobbies;
mod search;
mod sessions;
mod stream;
#[cfg(test)]
mod tests;
mod users;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::time::Duration;

pub use clients::{ClientId, Leaks};
pub use connections::{Info, State, Status};
pub use friends::AvatarSize;
pub use lobbies::LobbyView;
pub use search::Filter;
pub use stream::{Message, Options};

/// Connections are looked at this often at least, however far the clock jumps.
const STEP: Duration = Duration::from_millis(5);
/// How long Steam's servers take to see that a user has gone without a word.
const GRACE: Duration = Duration::from_secs(30);
const MAX_VIOLATIONS: usize = 100;

/// An `EResult` other than OK.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    NoConnection = 3,
    InvalidParam = 8,
    InvalidState = 11,
    LimitExceeded = 25,
    Ignored = 41,
}

type Event = Box<dyn FnOnce(&mut World) + Send>;

pub struct World {
    /// How long anything takes to travel one way.
    pub delay: Duration,
    pub lobbies: BTreeMap<u64, LobbyView>,
    pub violations: Vec<String>,
    now: Duration,
    events: BTreeMap<(Duration, u32), Event>,
    /// When the last thing that was sent arrives. A shorter delay lets nothing overtake it.
    last_arrival: Duration,
    /// The last handle, of any kind. None is used twice.
    serial: u32,
    users: BTreeMap<u64, users::User>,
    clients: BTreeMap<ClientId, clients::Client>,
    images: Vec<friends::Image>,
    listen_sockets: BTreeMap<u32, connections::ListenSocket>,
    connections: BTreeMap<u32, connections::Connection>,
    /// For a lobby and a user who has gone without a word, when the servers will see it.
    ghosts: BTreeMap<(u64, u64), Duration>,
    /// Pairs of users that cannot reach each other, in both orders.
    cuts: BTreeSet<(u64, u64)>,
}

impl Default for World {
    fn default() -> Self {
        Self {
            delay: Duration::from_millis(3),
            lobbies: BTreeMap::new(),
            ghosts: BTreeMap::new(),
            violations: Vec::new(),
            now: Duration::ZERO,
            events: BTreeMap::new(),
            last_arrival: Duration::ZERO,
            serial: 0,
            users: BTreeMap::new(),
            clients: BTreeMap::new(),
            images: Vec::new(),
            listen_sockets: BTreeMap::new(),
            connections: BTreeMap::new(),
            cuts: BTreeSet::new(),
        }
    }
}

impl World {
    /// Lets everything happen that is due by `time`, in order.
    pub fn advance(&mut self, time: Duration) {
        while self.now <= time {
            let next_event = self.events.first_key_value().map_or(time, |(&(due, _), _)| due);
            let next_step = if self.connections.is_empty() { time } else { self.now + STEP };
            self.now = time.min(next_event).min(next_step);
            self.run_connections();
            while let Some(event) = self.events.first_entry().filter(|it| it.key().0 <= self.now) {
                event.remove()(self);
            }
            if self.now == time {
                break;
            }
        }
    }

    /// Records a misuse of the API, once.
    pub fn violation(&mut self, user: u64, what: impl Display) {
        let text = format!("{:?} ({user}): {what}", self.user(user).name);
        if self.violations.len() < MAX_VIOLATIONS && !self.violations.contains(&text) {
            self.violations.push(text);
        }
    }

    fn next_serial(&mut self) -> u32 {
        self.serial += 1;
        self.serial
    }

    /// Runs `event` at a time, unless the client has gone by then.
    fn at(
        &mut self,
        due: Duration,
        client: ClientId,
        event: impl FnOnce(&mut Self) + Send + 'static,
    ) {
        let key = (due, self.next_serial());
        let event = move |world: &mut Self| {
            if world.clients.get(&client).is_some_and(|client| !client.has_quit) {
                event(world);
            }
        };
        self.events.insert(key, Box::new(event));
    }

    /// Runs `event` once the servers have given up on a user, and gives that time.
    fn after_grace(&mut self, event: impl FnOnce(&mut Self) + Send + 'static) -> Duration {
        let key = (self.now + GRACE, self.next_serial());
        self.events.insert(key, Box::new(event));
        key.0
    }

    /// Runs `event` after one trip over the network.
    fn later(&mut self, client: ClientId, event: impl FnOnce(&mut Self) + Send + 'static) {
        self.last_arrival = self.last_arrival.max(self.now + self.delay);
        self.at(self.last_arrival, client, event);
    }
}

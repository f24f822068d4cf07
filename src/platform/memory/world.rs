//! What the endpoints of one network share: its paths and its lobbies.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;

use super::socket::{SharedStream, Socket};
use super::stream::{Path, Stream, reliable_flight};
use crate::codes::Reason;
use crate::ids::{LobbyId, MemberId};
use crate::link::{Advert, Ending, Entrance, Listing, Query, RoomCode};
use crate::platform::pipe::Conditions;
use crate::random::Random;
use crate::time::Time;

/// From whom, to whom.
type Direction = (MemberId, MemberId);

/// Everything that a test has done to the network.
#[derive(Debug, Default)]
pub(super) struct Faults {
    pub conditions: Conditions,
    pub exceptions: BTreeMap<Direction, Conditions>,
    pub cuts: BTreeSet<Direction>,
    pub refusing: BTreeSet<MemberId>,
}

impl Faults {
    fn path(&self, direction: Direction) -> Path {
        let conditions = *self.exceptions.get(&direction).unwrap_or(&self.conditions);
        Path {
            conditions,
            is_cut: self.cuts.contains(&direction) || conditions.loss_per_million >= 1_000_000,
            is_refusing: self.refusing.contains(&direction.0),
        }
    }
}

#[derive(Debug)]
pub(super) struct Lobby {
    host: MemberId,
    entrance: Entrance,
    pub advert: Advert,
    /// The host's ends of new links, until its next pump. `None` once the host has crashed: its
    /// lobby is then silent, where one that was left is known to be gone.
    pub arrivals: Option<Vec<Socket>>,
}

#[derive(Debug)]
pub(super) struct World {
    random: Random,
    faults: Faults,
    streams: Vec<(Direction, Weak<Mutex<Stream>>)>,
    /// Every identity that was ever added.
    pub members: BTreeSet<MemberId>,
    pub lobbies: BTreeMap<LobbyId, Lobby>,
}

impl World {
    pub fn new(seed: u64, conditions: Conditions) -> Self {
        Self {
            random: Random::from_seed(seed),
            faults: Faults { conditions, ..Faults::default() },
            streams: Vec::new(),
            members: BTreeSet::new(),
            lobbies: BTreeMap::new(),
        }
    }

    /// Changes the faults, for the links that exist and for those to come.
    pub fn change_faults(&mut self, change: impl FnOnce(&mut Faults)) {
        change(&mut self.faults);
        for (direction, stream) in &self.streams {
            if let Some(stream) = stream.upgrade() {
                stream.lock().set_path(self.faults.path(*direction));
            }
        }
    }

    /// Draws how long a question about lobbies takes to be answered.
    pub fn round_trip(&mut self) -> Duration {
        let flights = [(); 2].map(|()| reliable_flight(&self.faults.conditions, &mut self.random));
        flights.into_iter().map(|(resends, flight)| resends + flight).sum()
    }

    pub fn create(&mut self, host: MemberId, advert: Advert) -> Entrance {
        let code = loop {
            let code = RoomCode::generate(&mut self.random);
            if !self.lobbies.contains_key(&code.lobby()) {
                break code;
            }
        };
        let entrance =
            Entrance { lobby: code.lobby(), room_code: code.to_string(), invite: code.to_string() };
        let lobby = Lobby { host, entrance: entrance.clone(), advert, arrivals: Some(Vec::new()) };
        self.lobbies.insert(code.lobby(), lobby);
        entrance
    }

    /// The matching lobbies whose host `searcher` can reach.
    pub fn search(&self, searcher: MemberId, query: &Query) -> Vec<Listing> {
        let is_cut = |from, to| self.faults.path((from, to)).is_cut;
        let listed = |Lobby { host, entrance, advert, arrivals }: &Lobby| {
            let answers =
                arrivals.is_some() && !is_cut(searcher, *host) && !is_cut(*host, searcher);
            let listing = answers.then(|| Listing::new(entrance, *host, advert))?;
            query.matches(advert.visibility, &listing).then_some(listing)
        };
        self.lobbies.values().filter_map(listed).collect()
    }

    /// Starts a link to a lobby's host, and returns the joiner's end.
    pub fn join(&mut self, now: Time, joiner: MemberId, lobby: LobbyId) -> Result<Socket, Ending> {
        let Some(&Lobby { host, .. }) = self.lobbies.get(&lobby) else {
            let detail = format_args!("no lobby on this network has the id {lobby}");
            return Err(Ending::new(Reason::NoSuchLobby, detail));
        };
        if host == joiner {
            let detail = format_args!("member {host} hosts this lobby; join as someone else");
            return Err(Ending::new(Reason::PlatformFailed, detail));
        }
        self.streams.retain(|(_, stream)| stream.strong_count() > 0);
        let (up, down) = (self.stream(now, (joiner, host)), self.stream(now, (host, joiner)));
        let (joiners_end, hosts_end) = Socket::pair(now, (joiner, up), (host, down));
        if let Some(arrivals) = self.arrivals(lobby) {
            arrivals.push(hosts_end);
        }
        Ok(joiners_end)
    }

    pub fn arrivals(&mut self, lobby: LobbyId) -> Option<&mut Vec<Socket>> {
        self.lobbies.get_mut(&lobby)?.arrivals.as_mut()
    }

    /// Each stream has its own randomness, so that traffic on one never changes another's luck.
    fn stream(&mut self, now: Time, direction: Direction) -> SharedStream {
        let random = Random::from_seed(self.random.next_u64());
        let stream = Arc::new(Mutex::new(Stream::new(now, self.faults.path(direction), random)));
        self.streams.push((direction, Arc::downgrade(&stream)));
        stream
    }
}

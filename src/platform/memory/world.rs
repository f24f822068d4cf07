//! What the endpoints of one network share: its paths, its lobbies and who is in them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;

use super::socket::{Origin, SharedStream, Socket};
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

/// Tells endpoints apart, and says which of two endpoints or hosts is the newer.
pub(super) type Serial = u64;

#[derive(Debug)]
struct Lobby {
    entrance: Entrance,
    /// `None` once the lobby is known to be gone. One whose peers all crashed is only silent.
    last_host: Option<MemberId>,
}

/// What the others can find of one endpoint.
#[derive(Debug)]
pub(super) struct Place {
    member: MemberId,
    pub lobby: Option<LobbyId>,
    /// Since when it hosts, and what it shows.
    pub hosting: Option<(Serial, Advert)>,
    /// Its ends of new links, until its next pump.
    pub arrivals: Vec<Socket>,
}

#[derive(Debug)]
pub(super) struct World {
    random: Random,
    faults: Faults,
    streams: Vec<(Direction, Weak<Mutex<Stream>>)>,
    /// Every identity that was ever added.
    pub members: BTreeSet<MemberId>,
    lobbies: BTreeMap<LobbyId, Lobby>,
    /// The endpoints that have not crashed.
    places: BTreeMap<Serial, Place>,
    last_serial: Serial,
}

impl World {
    pub fn new(seed: u64, conditions: Conditions) -> Self {
        Self {
            random: Random::from_seed(seed),
            faults: Faults { conditions, ..Faults::default() },
            streams: Vec::new(),
            members: BTreeSet::new(),
            lobbies: BTreeMap::new(),
            places: BTreeMap::new(),
            last_serial: 0,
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

    pub fn add_place(&mut self, member: MemberId) -> Serial {
        self.last_serial += 1;
        let place = Place { member, lobby: None, hosting: None, arrivals: Vec::new() };
        self.places.insert(self.last_serial, place);
        self.last_serial
    }

    pub fn remove_place(&mut self, serial: Serial) {
        self.places.remove(&serial);
    }

    pub fn place(&mut self, serial: Serial) -> &mut Place {
        self.places.get_mut(&serial).expect("an endpoint has its place until it is dropped")
    }

    /// Puts an endpoint in a new lobby.
    pub fn create(&mut self, serial: Serial) {
        let code = loop {
            let code = RoomCode::generate(&mut self.random);
            if !self.lobbies.contains_key(&code.lobby()) {
                break code;
            }
        };
        let entrance = code.entrance();
        self.lobbies.insert(code.lobby(), Lobby { entrance, last_host: None });
        self.place(serial).lobby = Some(code.lobby());
    }

    /// Makes an endpoint the newest host of the lobby that it is in.
    pub fn host(&mut self, serial: Serial, advert: Advert) -> Option<Entrance> {
        let place = self.places.get_mut(&serial)?;
        let lobby = self.lobbies.get_mut(&place.lobby?)?;
        self.last_serial += 1;
        place.hosting = Some((self.last_serial, advert));
        lobby.last_host = Some(place.member);
        Some(lobby.entrance.clone())
    }

    pub fn leave(&mut self, serial: Serial, reason: Reason) {
        let place = self.place(serial);
        let disbands = place.hosting.take().is_some() && reason == Reason::Disbanded;
        let Some(id) = place.lobby.take() else { return };
        let keeps_it = |it: &Place| it.lobby == Some(id) && (!disbands || it.hosting.is_some());
        if !self.places.values().any(keeps_it)
            && let Some(lobby) = self.lobbies.get_mut(&id)
        {
            lobby.last_host = None;
        }
    }

    /// The matching lobbies, each as shown by the newest host that `searcher` can reach.
    pub fn search(&self, searcher: MemberId, query: &Query) -> Vec<Listing> {
        let listed = |(&id, lobby): (&LobbyId, &Lobby)| {
            let (host, (_, advert)) = (self.places.values())
                .filter(|place| place.lobby == Some(id) && self.connects(searcher, place.member))
                .filter_map(|place| Some((place.member, place.hosting.as_ref()?)))
                .max_by_key(|(_, (since, _))| since)?;
            let listing = Listing::new(&lobby.entrance, host, advert);
            query.matches(advert.visibility, &listing).then_some(listing)
        };
        self.lobbies.iter().filter_map(listed).collect()
    }

    /// Starts a link to a lobby, and returns the joiner's end. It goes to a member only while no
    /// host lives.
    pub fn join(&mut self, now: Time, joiner: MemberId, lobby: LobbyId) -> Result<Socket, Ending> {
        let no_lobby = || {
            let detail = format_args!("no lobby on this network has the id {lobby}");
            Ending::new(Reason::NoSuchLobby, detail)
        };
        let last_host =
            self.lobbies.get(&lobby).and_then(|it| it.last_host).ok_or_else(no_lobby)?;
        let best = (self.places.iter())
            .filter(|(_, it)| it.lobby == Some(lobby))
            .filter(|(_, it)| it.member != joiner || it.hosting.is_some())
            .max_by_key(|(_, it)| {
                let since = it.hosting.as_ref().map(|(since, _)| *since);
                (since.is_some(), it.member != joiner, self.connects(joiner, it.member), since)
            });
        let (serial, called) = match best {
            Some((_, place)) if place.member == joiner => {
                let detail = format_args!("member {joiner} hosts this lobby; join as someone else");
                return Err(Ending::new(Reason::PlatformFailed, detail));
            }
            Some((&serial, place)) => (Some(serial), place.member),
            None if last_host == joiner => return Err(no_lobby()),
            None => (None, last_host),
        };
        Ok(self.call(now, Origin::Join, lobby, (joiner, called), serial))
    }

    /// Starts a link to an identity's newest endpoint, and returns the dialler's end.
    pub fn dial(&mut self, now: Time, lobby: LobbyId, direction: Direction) -> Socket {
        let newest = self.places.iter().rfind(|(_, place)| place.member == direction.1);
        self.call(now, Origin::Dial, lobby, direction, newest.map(|(&serial, _)| serial))
    }

    fn call(
        &mut self,
        now: Time,
        origin: Origin,
        lobby: LobbyId,
        (from, to): Direction,
        endpoint: Option<Serial>,
    ) -> Socket {
        self.streams.retain(|(_, stream)| stream.strong_count() > 0);
        let (up, down) = (self.stream(now, (from, to)), self.stream(now, (to, from)));
        let (ours, theirs) = Socket::pair(now, origin, lobby, (from, up), (to, down));
        if let Some(serial) = endpoint {
            self.place(serial).arrivals.push(theirs);
        }
        ours
    }

    /// Whether packets pass both ways.
    fn connects(&self, one: MemberId, other: MemberId) -> bool {
        !self.faults.path((one, other)).is_cut && !self.faults.path((other, one)).is_cut
    }

    /// Each stream has its own randomness, so that traffic on one never changes another's luck.
    fn stream(&mut self, now: Time, direction: Direction) -> SharedStream {
        let random = Random::from_seed(self.random.next_u64());
        let stream = Arc::new(Mutex::new(Stream::new(now, self.faults.path(direction), random)));
        self.streams.push((direction, Arc::downgrade(&stream)));
        stream
    }
}

//! Lobbies on top of links: hosting one, and finding and joining one.

use std::collections::{BTreeMap, VecDeque};
use std::net::SocketAddr;
use std::ops::RangeInclusive;

use bytes::Bytes;

use super::Sockets;
use super::door::{self, Strangers};
use super::lan::{self, Datagram, Lookup, Responder, Search};
use super::route::{self, Pin, Route};
use crate::codec;
use crate::codes::{LinkState, Reason};
use crate::error::Result;
use crate::ids::{LobbyId, MemberId};
use crate::link::{Advert, Command, Ending, Entrance, Full, Lane, Links, Notice, RoomCode, Target};
use crate::platform::Platform;
use crate::quic::{Endpoint, Event, HANDSHAKE_TIMEOUT, LinkId};
use crate::random::Random;
use crate::time::Time;

/// The work that one pump takes in, counted in ordinary datagrams.
const RECEIVE_BUDGET: usize = 192;
/// What a datagram counts for if it may start a signature or a search's answer.
const COSTLY_DATAGRAM: usize = 24;

pub struct Direct<S> {
    sockets: S,
    endpoint: Endpoint,
    search_ports: Option<RangeInclusive<u16>>,
    random: Random,
    role: Role,
    search: Option<Search>,
    strangers: Strangers,
    /// The links that the peer knows of, both ways round.
    links: BTreeMap<MemberId, LinkId>,
    members: BTreeMap<LinkId, MemberId>,
    /// A link to welcome once the peer has heard that its member's older one is closed.
    replacement: Option<(LinkId, MemberId)>,
    /// Notices that no link's event stands behind. The rest are made as they are polled, so that
    /// each sees what the peer did about the one before.
    notices: VecDeque<Notice>,
    now: Time,
    has_unread_datagrams: bool,
}

enum Role {
    Idle,
    Hosting(Responder),
    Finding {
        lookup: Lookup,
        deadline: Time,
    },
    /// `host` is known once the handshake is done, and we have knocked.
    Dialling {
        link: LinkId,
        route: Route,
        host: Option<MemberId>,
        deadline: Time,
    },
    /// Another lane can overtake the welcome, which is then still to be taken off the control lane.
    Joined {
        awaits_welcome: bool,
    },
}

impl<S: Sockets> Direct<S> {
    pub fn new(sockets: S, endpoint: Endpoint, search_port: u16, random: Random) -> Self {
        Self {
            // IPv6 has no broadcast.
            search_ports: lan::ports(search_port).filter(|_| sockets.local_address().is_ipv4()),
            sockets,
            endpoint,
            random,
            role: Role::Idle,
            search: None,
            strangers: Strangers::default(),
            links: BTreeMap::new(),
            members: BTreeMap::new(),
            replacement: None,
            notices: VecDeque::new(),
            now: Time::ZERO,
            has_unread_datagrams: false,
        }
    }

    fn create(&mut self, advert: Advert) -> Result<(), Ending> {
        if let Some(ports) = self.search_ports.clone() {
            let (first, last) = (*ports.start(), *ports.end());
            self.sockets.open_search_port(ports).map_err(|cause| {
                let advice = "choose another search port, or 0 for none";
                let detail = format!("no port from {first} to {last} is free ({cause}): {advice}");
                Ending::new(Reason::PlatformFailed, detail)
            })?;
        }
        let code = RoomCode::generate(&mut self.random);
        let (lobby, host) = (code.lobby(), self.endpoint.identity().fingerprint());
        let invite = route::invite(self.sockets.advertised_address(), Pin { lobby, host });
        let entrance = Entrance { lobby, room_code: code.to_string(), invite };
        self.role = Role::Hosting(Responder::new(host, entrance.clone(), advert));
        self.notices.push_back(Notice::Created(entrance));
        Ok(())
    }

    fn join(&mut self, target: Target) -> Result<(), Ending> {
        let deadline = self.now + HANDSHAKE_TIMEOUT;
        let no_lobby = |detail| Ending::new(Reason::NoSuchLobby, detail);
        match target {
            Target::Route(bytes) => {
                let route = codec::decode(&bytes).map_err(|_| no_lobby("the route is not ours"))?;
                self.dial(route, deadline)
            }
            Target::Lobby(lobby) => {
                let to = self
                    .search_destinations()
                    .ok_or_else(|| no_lobby("room codes need LAN search, which is off"))?;
                let lookup = Lookup::new(self.now, self.random.next_u64(), to, lobby);
                self.role = Role::Finding { lookup, deadline };
                self.notices.push_back(Notice::Joining(LinkState::FindingRoute));
                Ok(())
            }
        }
    }

    fn search_destinations(&self) -> Option<Vec<SocketAddr>> {
        Some(lan::destinations(&self.sockets, self.search_ports.clone()?))
    }

    fn dial(&mut self, route: Route, deadline: Time) -> Result<(), Ending> {
        let (from, to) = (self.sockets.local_address(), route.address);
        if from.is_ipv4() != to.is_ipv4() || from.ip().is_loopback() && !to.ip().is_loopback() {
            let detail = format!("{to} cannot be reached from {from}: listen on another address");
            return Err(Ending::new(Reason::PlatformFailed, detail));
        }
        let link = self.endpoint.dial(self.now, to, route.pin.map(|pin| pin.host))?;
        self.role = Role::Dialling { link, route, host: None, deadline };
        self.notices.push_back(Notice::Joining(LinkState::Connecting));
        Ok(())
    }

    /// Gives up whatever role we have, and its links.
    fn leave(&mut self, ending: &Ending) {
        let dialling = match std::mem::replace(&mut self.role, Role::Idle) {
            Role::Dialling { link, .. } => Some(link),
            _ => None,
        };
        let replacement = self.replacement.take().map(|(link, _)| link);
        let links = std::mem::take(&mut self.links).into_values();
        for link in links.chain(dialling).chain(replacement) {
            self.endpoint.close(self.now, link, ending.clone());
        }
        self.members.clear();
        self.sockets.close_search_port();
    }

    fn fail(&mut self, ending: Ending) {
        self.leave(&ending);
        self.notices.push_back(Notice::Failed(ending));
    }

    fn close(&mut self, member: MemberId, ending: Ending) {
        if let Some(link) = self.links.remove(&member) {
            self.members.remove(&link);
            self.endpoint.close(self.now, link, ending);
        }
    }

    fn add_link(&mut self, link: LinkId, member: MemberId) {
        self.links.insert(member, link);
        self.members.insert(link, member);
    }

    fn handle_event(&mut self, link: LinkId, event: Event) -> Option<Notice> {
        if matches!(self.role, Role::Dialling { link: dialled, .. } if dialled == link) {
            return self.handle_dialled_event(event);
        }
        match (event, self.members.get(&link).copied()) {
            (Event::Opened(key), _) => self.strangers.insert(self.now, link, key.id()),
            (Event::Message(lane, message), None) => {
                return self.handle_knock(link, lane, &message);
            }
            (Event::Message(lane, message), Some(member)) => match &mut self.role {
                Role::Joined { awaits_welcome } if *awaits_welcome && lane == Lane::Control => {
                    *awaits_welcome = false;
                }
                _ => return Some(Notice::Message(member, lane, message)),
            },
            (Event::Closed(_), None) => _ = self.strangers.remove(link),
            (Event::Closed(ending), Some(member)) => {
                self.close(member, ending.clone());
                return Some(Notice::Closed(member, ending));
            }
        }
        None
    }

    fn handle_dialled_event(&mut self, event: Event) -> Option<Notice> {
        let us = self.id();
        let Role::Dialling { link, route, ref mut host, .. } = self.role else { return None };
        match event {
            Event::Opened(key) if key.id() == us => self.fail(door::same_identity()),
            Event::Opened(key) => {
                *host = Some(key.id());
                let knock = door::knock(route.pin.map(|pin| pin.lobby));
                self.endpoint.send(link, Lane::Control, &knock).expect("a new lane has room");
            }
            // A host says nothing, on any lane, to those that it has not welcomed.
            Event::Message(lane, message) => {
                let (host, awaits_welcome) = ((*host)?, lane != Lane::Control);
                self.add_link(link, host);
                self.role = Role::Joined { awaits_welcome };
                self.notices.extend(awaits_welcome.then_some(Notice::Message(host, lane, message)));
                return Some(Notice::Joined(host, Default::default()));
            }
            Event::Closed(ending) => self.fail(ending),
        }
        None
    }

    fn handle_knock(&mut self, link: LinkId, lane: Lane, message: &[u8]) -> Option<Notice> {
        let member = self.strangers.remove(link)?;
        let verdict = match member == self.id() {
            true => Err(door::same_identity()),
            false => door::check_knock(self.hosted_lobby(), lane, message),
        };
        if let Err(ending) = verdict {
            self.endpoint.close(self.now, link, ending);
            return None;
        }
        if !self.links.contains_key(&member) {
            return Some(self.welcome(link, member));
        }
        let ending = Ending::new(Reason::Replaced, "the same identity connected again");
        self.close(member, ending.clone());
        self.replacement = Some((link, member));
        Some(Notice::Closed(member, Ending::reconnected()))
    }

    fn hosted_lobby(&self) -> Option<LobbyId> {
        match &self.role {
            Role::Hosting(responder) => Some(responder.lobby()),
            _ => None,
        }
    }

    fn welcome(&mut self, link: LinkId, member: MemberId) -> Notice {
        self.endpoint.send(link, Lane::Control, &door::WELCOME).expect("a new lane has room");
        self.add_link(link, member);
        Notice::Connected(member, Default::default())
    }

    fn handle_lan_datagram(&mut self, from: SocketAddr, datagram: Datagram) {
        match (datagram, &mut self.role) {
            (Datagram::Question { nonce, lobby }, Role::Hosting(responder)) => {
                if self.search_ports.is_some() {
                    for part in responder.answer(self.now, from.ip(), nonce, lobby) {
                        self.sockets.send(self.now, from, &part.encode());
                    }
                }
            }
            (Datagram::Question { .. }, _) => {}
            (Datagram::Part(part), role) => {
                if let Some(search) = &mut self.search {
                    search.handle_part(from, &part);
                }
                if let Role::Finding { ref mut lookup, deadline } = *role
                    && let Some(route) = lookup.handle_part(from, &part)
                {
                    self.dial(route, deadline).unwrap_or_else(|ending| self.fail(ending));
                }
            }
        }
    }

    fn handle_timeouts(&mut self) {
        self.strangers.expire(self.now, &mut self.endpoint);
        if let Some(search) = self.search.take_if(|search| search.asking.is_over(self.now)) {
            self.notices.push_back(Notice::Found(search.into_listings()));
        }
        match &self.role {
            Role::Finding { lookup, .. } if lookup.asking.is_over(self.now) => {
                let detail = "no lobby on this network has that code: from afar, use an invite";
                self.fail(Ending::new(Reason::NoSuchLobby, detail));
            }
            Role::Dialling { route, deadline, .. } if self.now >= *deadline => {
                let advice = "check the address, and that the host's port is open to UDP";
                let detail = format!("{} does not answer: {advice}", route.address);
                self.fail(Ending::new(Reason::Unreachable, detail));
            }
            _ => {}
        }
    }
}

impl<S: Sockets> Links for Direct<S> {
    fn send(&mut self, to: MemberId, lane: Lane, message: &Bytes) -> Result<(), Full> {
        self.links.get(&to).map_or(Ok(()), |&link| self.endpoint.send(link, lane, message))
    }
}

impl<S: Sockets> Platform for Direct<S> {
    fn id(&self) -> MemberId {
        self.endpoint.identity().id()
    }

    fn parse_target(&self, text: &str) -> Result<Target> {
        route::parse_target(text)
    }

    fn handle_command(&mut self, now: Time, command: Command) {
        self.now = now;
        if matches!(command, Command::Create(_) | Command::Join(_)) {
            self.leave(&Ending::new(Reason::Left, "went to another lobby"));
        }
        match command {
            Command::Create(advert) => self.create(advert).unwrap_or_else(|why| self.fail(why)),
            Command::Join(target) => self.join(target).unwrap_or_else(|why| self.fail(why)),
            Command::Advertise(advert) => {
                if let Role::Hosting(responder) = &mut self.role {
                    responder.advertise(advert);
                }
            }
            Command::Search(query) => {
                self.notices.retain(|notice| !matches!(notice, Notice::Found(_)));
                let to = self.search_destinations();
                self.search = to.map(|to| Search::new(now, self.random.next_u64(), to, query));
                self.notices.extend(self.search.is_none().then_some(Notice::Found(Vec::new())));
            }
            Command::Close(member, ending) => {
                self.notices.retain(|n| !matches!(n, Notice::Message(from, ..) if *from == member));
                self.close(member, ending);
            }
            Command::Admit(_) | Command::Follow(..) | Command::Host(_) | Command::Social(_) => {}
            Command::Dial(member, _) => self.notices.push_back(Notice::Unreached(member)),
            Command::Leave(ending) => {
                self.notices.retain(Notice::outlasts_lobby);
                self.leave(&ending);
            }
        }
    }

    fn receive(&mut self, now: Time) {
        self.now = now;
        let mut spent = 0;
        while spent < RECEIVE_BUDGET
            && let Some((from, datagram)) = self.sockets.receive(now)
        {
            // Only the short packets of an open link begin with the bits 01.
            let is_ordinary = datagram.first().is_some_and(|first| first >> 6 == 1);
            spent += if is_ordinary { 1 } else { COSTLY_DATAGRAM };
            if !lan::is_ours(datagram) {
                self.endpoint.handle_datagram(now, from, datagram);
            } else if lan::is_nearby(from.ip())
                && let Some(datagram) = Datagram::decode(datagram)
            {
                self.handle_lan_datagram(from, datagram);
            }
        }
        self.has_unread_datagrams = spent >= RECEIVE_BUDGET;
        self.endpoint.advance(now);
        self.handle_timeouts();
    }

    fn poll_notice(&mut self) -> Option<Notice> {
        if let Some((link, member)) = self.replacement.take() {
            return Some(self.welcome(link, member));
        }
        loop {
            if let Some(notice) = self.notices.pop_front() {
                return Some(notice);
            }
            let (link, event) = self.endpoint.poll_event()?;
            if let Some(notice) = self.handle_event(link, event) {
                return Some(notice);
            }
        }
    }

    fn transmit(&mut self, now: Time) {
        self.now = now;
        self.endpoint.transmit(now, |to, datagram| self.sockets.send(now, to, datagram));
        if let Some(search) = &mut self.search {
            search.asking.transmit(now, &mut self.sockets);
        }
        if let Role::Finding { lookup, .. } = &mut self.role {
            lookup.asking.transmit(now, &mut self.sockets);
        }
    }

    fn poll_timeout(&self) -> Option<Time> {
        let role = match &self.role {
            Role::Finding { lookup, .. } => Some(lookup.asking.poll_timeout()),
            Role::Dialling { deadline, .. } => Some(*deadline),
            _ => None,
        };
        let earliest = Time::earliest([
            (self.has_unread_datagrams || !self.notices.is_empty()).then_some(self.now),
            self.sockets.next_arrival(),
            self.endpoint.poll_timeout(),
            self.strangers.poll_timeout(),
            self.search.as_ref().map(|search| search.asking.poll_timeout()),
            role,
        ]);
        earliest.map(|time| time.max(self.now))
    }

    fn is_lingering(&self) -> bool {
        self.endpoint.is_lingering()
    }
}

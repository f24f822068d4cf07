//! Puts the parts together: gives each command, datagram and link's event to the one that it is
//! for.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::ops::RangeInclusive;

use bytes::Bytes;

use super::Sockets;
use super::contact::Whereabouts;
use super::door::{self, FarEnd, Strangers, Welcome};
use super::join::{Join, Lan};
use super::lan::{self, Datagram, Responder, Search};
use super::mesh::{Mesh, Verdict};
use super::route::{self, LobbyKey, Pin};
use crate::codec;
use crate::codes::{LinkState, Reason, Visibility};
use crate::error::Result;
use crate::ids::MemberId;
use crate::link::{Advert, Command, Ending, Entrance, Full, Lane, Links, Notice, RoomCode, Target};
use crate::platform::Platform;
use crate::quic::{Endpoint, Event, LinkId};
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
    /// A link's event becomes notices only when these have been polled, so that each sees what the
    /// peer did about the one before.
    notices: VecDeque<Notice>,
    now: Time,
    has_unread_datagrams: bool,
}

enum Role {
    Idle,
    Joining(Box<Join>),
    Inside(Box<Stay>),
}

struct Stay {
    mesh: Mesh,
    /// Our own, until our host tells us the lobby's.
    key: LobbyKey,
    /// While we host, or have no host.
    responder: Option<Responder>,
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
            notices: VecDeque::new(),
            now: Time::ZERO,
            has_unread_datagrams: false,
        }
    }

    fn create(&mut self, advert: Advert) -> Result<(), Ending> {
        self.open_search_port()?;
        let lobby = RoomCode::generate(&mut self.random).lobby();
        self.enter(Mesh::new(lobby));
        let entrance = self.answer(advert, Some(self.now));
        self.notices.extend(entrance.map(Notice::Created));
        Ok(())
    }

    fn open_search_port(&mut self) -> Result<(), Ending> {
        let Some(ports) = self.search_ports.clone() else { return Ok(()) };
        let (first, last) = (*ports.start(), *ports.end());
        self.sockets.open_search_port(ports).map_err(|cause| {
            let advice = "choose another search port, or 0 for none";
            let detail = format!("no port from {first} to {last} is free ({cause}): {advice}");
            Ending::new(Reason::PlatformFailed, detail)
        })
    }

    /// With no port free, the match goes on, and only our invite leads to it.
    fn reopen_search_port(&mut self) {
        self.sockets.close_search_port();
        _ = self.open_search_port();
    }

    fn enter(&mut self, mesh: Mesh) {
        let key = LobbyKey::new(self.endpoint.identity(), mesh.lobby);
        self.role = Role::Inside(Box::new(Stay { mesh, key, responder: None }));
    }

    /// Starts to answer for the lobby that we are in: as its host, or as a last resort.
    fn answer(&mut self, advert: Advert, hosted_since: Option<Time>) -> Option<Entrance> {
        let Role::Inside(stay) = &mut self.role else { return None };
        let lobby = stay.mesh.lobby;
        let pin = Pin { lobby, host: self.endpoint.identity().fingerprint(), key: stay.key };
        let invite = route::invite(self.sockets.advertised_address(), pin);
        let entrance = Entrance { lobby, room_code: RoomCode::of(lobby).to_string(), invite };
        stay.responder = Some(Responder::new(hosted_since, pin, entrance.clone(), advert));
        Some(entrance)
    }

    fn join(&mut self, target: Target) -> Result<(), Ending> {
        let no_lobby = |detail| Ending::new(Reason::NoSuchLobby, detail);
        let lan = self.lan();
        let (join, state) = match target {
            Target::Route(bytes) => {
                let route = codec::decode(&bytes).map_err(|_| no_lobby("the route is not ours"))?;
                let network = (&self.sockets, &mut self.endpoint);
                (Join::by_route(self.now, network, route, lan), LinkState::Connecting)
            }
            Target::Lobby(lobby) => {
                let lan =
                    lan.ok_or_else(|| no_lobby("room codes need LAN search, which is off"))?;
                (Join::by_id(self.now, &self.sockets, lobby, lan), LinkState::FindingRoute)
            }
        };
        self.role = Role::Joining(Box::new(join));
        self.notices.push_back(Notice::Joining(state));
        Ok(())
    }

    fn lan(&mut self) -> Option<Lan> {
        let to = lan::destinations(&self.sockets, self.search_ports.clone()?);
        Some((self.random.next_u64(), to))
    }

    /// Gives up whatever role we have, and its links.
    fn leave(&mut self, ending: &Ending) {
        match std::mem::replace(&mut self.role, Role::Idle) {
            Role::Idle => {}
            Role::Joining(mut join) => join.call.hang_up(self.now, &mut self.endpoint, ending),
            Role::Inside(stay) => stay.mesh.close_all(self.now, &mut self.endpoint, ending),
        }
        self.sockets.close_search_port();
    }

    fn fail(&mut self, ending: Ending) {
        self.leave(&ending);
        self.notices.push_back(Notice::Failed(ending));
    }

    fn handle_event(&mut self, link: LinkId, event: Event) {
        let (now, endpoint) = (self.now, &mut self.endpoint);
        match (&mut self.role, event) {
            (Role::Inside(stay), event) if stay.mesh.owns(link) => {
                stay.mesh.handle_event(now, endpoint, (link, event), &mut self.notices);
            }
            (Role::Joining(join), event) if join.call.owns(link) => {
                if let Some(answered) = join.handle_event(now, endpoint, link, event) {
                    let mut mesh = Mesh::new(answered.lobby);
                    mesh.adopt(endpoint, answered, Notice::Joined, &mut self.notices);
                    self.enter(mesh);
                }
            }
            (_, Event::Opened(key, seen)) => self.strangers.insert(now, link, FarEnd { key, seen }),
            (_, Event::Message(lane, message)) => {
                if let Err(ending) = self.handle_knock(link, lane, &message) {
                    self.strangers.remove(link);
                    self.endpoint.close(now, link, ending);
                }
            }
            (_, Event::Closed(_)) => self.strangers.remove(link),
        }
    }

    fn handle_knock(&mut self, link: LinkId, lane: Lane, message: &[u8]) -> Result<(), Ending> {
        let Some(FarEnd { key, seen }) = self.strangers.get(link) else { return Ok(()) };
        let us = self.id();
        let mesh = match &mut self.role {
            _ if key.id() == us => return Err(door::same_identity()),
            Role::Inside(stay) => &mut stay.mesh,
            Role::Idle | Role::Joining(_) => return Err(door::no_lobby()),
        };
        let knock = door::read_knock(mesh.lobby, lane, message)?;
        match mesh.judge(us, link, key.id()) {
            Verdict::Welcome => self.strangers.remove(link),
            Verdict::Ignore => return Ok(()),
            Verdict::Refuse(ending) => return Err(ending),
        }
        let welcome = Welcome { lobby: mesh.lobby, advertised: self.sockets.advertised_address() };
        let welcome = codec::encode(&welcome);
        self.endpoint.send(link, Lane::Control, &welcome).expect("a new lane has room");
        let whereabouts = Whereabouts::new(key, seen, knock.advertised);
        mesh.accept(self.now, &mut self.endpoint, (link, whereabouts), &mut self.notices);
        Ok(())
    }

    fn handle_lan_datagram(&mut self, from: SocketAddr, datagram: Datagram) {
        match (datagram, &mut self.role) {
            (Datagram::Question { nonce, lobby }, Role::Inside(stay)) => {
                if let (Some(responder), Some(_)) = (&mut stay.responder, &self.search_ports) {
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
                if let Role::Joining(join) = role {
                    join.handle_part(self.now, from, &part);
                }
            }
        }
    }

    fn handle_timeouts(&mut self) {
        let (now, endpoint) = (self.now, &mut self.endpoint);
        self.strangers.expire(now, endpoint);
        if let Some(search) = self.search.take_if(|search| search.asking.is_over(now)) {
            self.notices.push_back(Notice::Found(search.into_listings()));
        }
        match &mut self.role {
            Role::Idle => {}
            Role::Joining(join) => match join.advance(now, (&self.sockets, endpoint)) {
                Ok(true) => self.notices.push_back(Notice::Joining(LinkState::Connecting)),
                Ok(false) => {}
                Err(ending) => self.fail(ending),
            },
            Role::Inside(stay) => stay.mesh.expire(now, endpoint, &mut self.notices),
        }
    }
}

impl<S: Sockets> Links for Direct<S> {
    fn send(&mut self, to: MemberId, lane: Lane, message: &Bytes) -> Result<(), Full> {
        let Role::Inside(stay) = &self.role else { return Ok(()) };
        stay.mesh.link_to(to).map_or(Ok(()), |link| self.endpoint.send(link, lane, message))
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
        match (command, &mut self.role) {
            (Command::Create(advert), _) => self.create(advert).unwrap_or_else(|it| self.fail(it)),
            (Command::Join(target), _) => self.join(target).unwrap_or_else(|it| self.fail(it)),
            (Command::Advertise(advert), Role::Inside(stay)) => {
                if let Some(responder) = &mut stay.responder {
                    responder.advertise(advert);
                }
            }
            (Command::Remember(entrance), Role::Inside(stay)) => {
                stay.key = LobbyKey::of_invite(&entrance.invite).unwrap_or(stay.key);
            }
            (Command::Host(advert), Role::Inside(_)) => {
                self.reopen_search_port();
                let entrance = self.answer(advert, Some(now));
                self.notices.extend(entrance.map(Notice::Moved));
            }
            (Command::Seek(advert), Role::Inside(_)) => {
                self.reopen_search_port();
                self.answer(Advert { visibility: Visibility::Private, ..advert }, None);
            }
            // A direct lobby never changes its id.
            (Command::Follow(..), Role::Inside(stay)) => {
                stay.responder = None;
                self.sockets.close_search_port();
            }
            (Command::Dial(member, contact), role) => {
                let network = (&self.sockets, &mut self.endpoint);
                let is_under_way = match role {
                    Role::Inside(stay) => stay.mesh.dial(now, network, member, &contact),
                    Role::Idle | Role::Joining(_) => false,
                };
                self.notices.extend((!is_under_way).then_some(Notice::Unreached(member)));
            }
            (Command::Search(query), _) => {
                self.notices.retain(|notice| !matches!(notice, Notice::Found(_)));
                self.search = self.lan().map(|(nonce, to)| Search::new(now, nonce, to, query));
                self.notices.extend(self.search.is_none().then_some(Notice::Found(Vec::new())));
            }
            (Command::Close(member, ending), role) => {
                self.notices.retain(|notice| notice.link() != Some(member));
                if let Role::Inside(stay) = role {
                    stay.mesh.close(now, &mut self.endpoint, member, &ending);
                }
            }
            (Command::Leave(ending), _) => {
                self.notices.retain(Notice::outlasts_lobby);
                self.leave(&ending);
            }
            (Command::Advertise(_) | Command::Remember(_), _) => {}
            (Command::Host(_) | Command::Seek(_) | Command::Follow(..), _) => {}
            (Command::Admit(_) | Command::Social(_) | Command::Service(_), _) => {}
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
        while self.notices.is_empty() {
            let (link, event) = self.endpoint.poll_event()?;
            self.handle_event(link, event);
        }
        self.notices.pop_front()
    }

    fn transmit(&mut self, now: Time) {
        self.now = now;
        self.endpoint.transmit(now, |to, datagram| self.sockets.send(now, to, datagram));
        if let Some(search) = &mut self.search {
            search.asking.transmit(now, &mut self.sockets);
        }
        if let Role::Joining(join) = &mut self.role {
            join.transmit(now, &mut self.sockets);
        }
    }

    fn poll_timeout(&self) -> Option<Time> {
        let role = match &self.role {
            Role::Idle => None,
            Role::Joining(join) => join.poll_timeout(),
            Role::Inside(stay) => stay.mesh.poll_timeout(),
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

    fn deregister(&mut self) {
        self.sockets.deregister();
    }
}

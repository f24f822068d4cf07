//! Keeps a link to the server: dials it, and dials again when it is lost.

use std::time::Duration;

use bytes::Bytes;

use super::Proof;
use super::itinerary::Itinerary;
use super::locator::{Locator, Route};
use super::protocol::{Circuit, Down, Piece, Up};
use super::session::Session;
use crate::codec;
use crate::codes::Reason;
use crate::ids::{LobbyId, MemberId};
use crate::link::{Ending, Lane};
use crate::quic::{Endpoint, Event, LinkId};
use crate::time::Time;

const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(8);
/// With another node to turn to, one that sends nothing for this long is given up. It is over two of
/// QUIC's keep-alives, and longer than a dead node's lease.
const SILENCE: Duration = Duration::from_secs(5);
/// A lookup wakes no poll.
const LOOKUP_POLL: Duration = Duration::from_millis(10);
const DATAGRAMS_PER_PUMP: usize = 256;

pub struct Connection {
    locator: Box<dyn Locator>,
    route: Option<Route>,
    pub itinerary: Itinerary,
    endpoint: Endpoint,
    proof: Proof,
    pub token: String,
    pub session: Option<Session>,
    /// With no session: when to start one, unless the server has refused us.
    retry_at: Option<Time>,
    pause: Duration,
    /// When we dialled, or last had a datagram for a link.
    heard_at: Time,
    /// The server has said where to go when this link ends.
    is_sent_on: bool,
    /// The last pump.
    now: Time,
    has_unread: bool,
}

/// What came of the link.
pub enum Heard {
    Message(Lane, Down),
    /// With the session that is over.
    Lost(Box<Session>, Ending),
    /// As that, but the server has sent us on to another node.
    SentOn(Box<Session>, Ending),
}

impl Connection {
    pub fn new(locator: Box<dyn Locator>, endpoint: Endpoint, proof: Proof, token: String) -> Self {
        let (route, itinerary, session, heard_at, is_sent_on, now, has_unread) = Default::default();
        let (retry_at, pause) = (Some(Time::ZERO), FIRST_PAUSE);
        Self {
            locator,
            route,
            itinerary,
            endpoint,
            proof,
            token,
            session,
            retry_at,
            pause,
            heard_at,
            is_sent_on,
            now,
            has_unread,
        }
    }

    pub fn id(&self) -> MemberId {
        self.endpoint.identity().id()
    }

    /// After a loss: whether it dials again by itself.
    pub fn will_retry(&self) -> bool {
        self.retry_at.is_some()
    }

    pub fn is_retry_due(&self, now: Time) -> bool {
        self.session.is_none() && self.retry_at.is_some_and(|at| at <= now)
    }

    pub fn receive(&mut self, now: Time) {
        (self.now, self.has_unread) = (now, false);
        if let Some(Route { sockets, address }) = &mut self.route {
            self.has_unread = (0..DATAGRAMS_PER_PUMP).all(|_| {
                let Some((from, datagram)) = sockets.receive(now) else { return false };
                // A node that has started again answers with resets that no link of ours accepts.
                if from == *address && self.endpoint.handle_datagram(now, from, datagram) {
                    self.heard_at = now;
                }
                true
            });
        }
        self.endpoint.advance(now);
    }

    /// `lobby` is the one that we are in. Its members all turn to the same node after a loss.
    pub fn poll(&mut self, lobby: Option<LobbyId>) -> Option<Heard> {
        self.session.as_ref()?;
        self.listen().unwrap_or_else(|ending| self.lose(ending, lobby))
    }

    /// Fails when the link has ended.
    fn listen(&mut self) -> Result<Option<Heard>, Ending> {
        let Some(link) = self.link()? else { return Ok(None) };
        while let Some((of, event)) = self.endpoint.poll_event() {
            let (lane, bytes) = match event {
                _ if of != link => continue,
                Event::Opened(..) => {
                    self.session.iter_mut().for_each(|session| session.is_open = true);
                    continue;
                }
                Event::Closed(ending) => return Err(ending),
                Event::Message(lane, bytes) => (lane, bytes),
            };
            let message =
                codec::decode(&bytes).map_err(|fault| self.give_up(link, fault.into()))?;
            self.pause = FIRST_PAUSE;
            match message {
                Down::Nodes(nodes) => self.itinerary.learn(nodes),
                Down::Go(node, hops) => {
                    self.itinerary.follow(node, hops);
                    self.is_sent_on = true;
                }
                message => return Ok(Some(Heard::Message(lane, message))),
            }
        }
        if let Some(Route { address, .. }) = self.route
            && self.silent_at().is_some_and(|at| at <= self.now)
        {
            let detail = format_args!("its node at {address} was silent for {SILENCE:?}");
            return Err(self.give_up(link, Ending::new(Reason::TimedOut, detail)));
        }
        Ok(None)
    }

    fn silent_at(&self) -> Option<Time> {
        self.itinerary.has_choice().then_some(self.heard_at + SILENCE)
    }

    fn give_up(&mut self, link: LinkId, ending: Ending) -> Ending {
        self.endpoint.close(self.now, link, ending.clone());
        ending
    }

    /// The session's link, which is dialled once the address is known.
    fn link(&mut self) -> Result<Option<LinkId>, Ending> {
        let Some(session) = &mut self.session else { return Ok(None) };
        if session.link.is_none()
            && let Some(found) = self.locator.poll(self.itinerary.target())
        {
            let unfound =
                |cause| Ending::new(Reason::Unreachable, format_args!("not found: {cause}"));
            let address = self.route.insert(found.map_err(unfound)?).address;
            self.heard_at = self.now;
            session.link = Some(match &self.proof {
                Proof::Key(key) => self.endpoint.dial(self.now, address, Some(*key)),
                Proof::Certificate(name, roots) => {
                    self.endpoint.dial_certified(self.now, address, (name, roots))
                }
            }?);
        }
        Ok(session.link)
    }

    fn lose(&mut self, ending: Ending, lobby: Option<LobbyId>) -> Option<Heard> {
        let session = self.session.take()?.into();
        let whose = match (ending.reason, &self.proof) {
            (Reason::WrongIdentity, Proof::Certificate(..)) => {
                "the server, whose fingerprint is not set"
            }
            _ => "the server",
        };
        let ending = Ending::new(ending.reason, format_args!("{whose}: {}", ending.detail));
        if std::mem::take(&mut self.is_sent_on) {
            self.retry_at = Some(self.now);
            return Some(Heard::SentOn(session, ending));
        }
        // A node's address may have passed to a stranger, but the config's is to be believed.
        let is_stale = self.itinerary.target().is_some() && ending.reason == Reason::WrongIdentity;
        let is_worth_retrying = ending.is_loss() || ending.reason == Reason::ServerBusy || is_stale;
        // The id spreads out those who lost one server at one moment.
        let pause = self.pause / 2 + self.pause * (self.id().0 % 256) as u32 / 512;
        self.retry_at = is_worth_retrying.then_some(self.now + pause);
        self.pause = (self.pause * 2).min(LONGEST_PAUSE);
        if is_worth_retrying {
            self.itinerary.move_on(lobby.map_or(self.id().0, |lobby| lobby.0));
        }
        Some(Heard::Lost(session, ending))
    }

    pub fn send_datagram(&mut self, circuit: Circuit, bytes: Bytes) {
        if let Some(link) = self.session.as_ref().and_then(|session| session.link) {
            let piece = codec::encode(&Up::Piece(Piece { circuit, has_more: false, bytes }));
            _ = self.endpoint.send(link, Lane::Unreliable, &piece);
        }
    }

    /// Says goodbye, and dials no more.
    pub fn hang_up(&mut self, why: &str) {
        (self.retry_at, self.is_sent_on) = (None, false);
        if let Some(mut session) = self.session.take()
            && let Some(link) = session.link
        {
            session.transmit(self.now, &mut self.endpoint);
            self.endpoint.close(self.now, link, Ending::new(Reason::Left, why));
        }
    }

    pub fn transmit(&mut self, now: Time) {
        self.session.iter_mut().for_each(|session| session.transmit(now, &mut self.endpoint));
        if let Some(Route { sockets, .. }) = &mut self.route {
            self.endpoint.transmit(now, |to, datagram| sockets.send(now, to, datagram));
        }
    }

    pub fn deregister(&mut self) {
        self.route.iter_mut().for_each(|route| route.sockets.deregister());
    }

    pub fn poll_timeout(&self) -> Option<Time> {
        let own = match &self.session {
            None => self.retry_at,
            Some(Session { link: None, .. }) => Some(self.now + LOOKUP_POLL),
            Some(session) => Time::earliest([session.poll_timeout(), self.silent_at()]),
        };
        let arrival = self.route.as_ref().and_then(|route| route.sockets.next_arrival());
        let unread = self.has_unread.then_some(self.now);
        Time::earliest([own, arrival, unread, self.endpoint.poll_timeout()])
    }

    pub fn has_closing_circuits(&self) -> bool {
        self.session.as_ref().is_some_and(|session| session.poll_timeout().is_some())
    }

    pub fn is_lingering(&self) -> bool {
        self.has_closing_circuits() || self.endpoint.is_lingering()
    }
}

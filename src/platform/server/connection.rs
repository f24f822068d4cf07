//! Keeps a link to the server: dials it, and dials again when it is lost.

use std::time::Duration;

use bytes::Bytes;

use super::Proof;
use super::locator::{Locator, Route};
use super::protocol::{Circuit, Down, Piece, Up};
use super::session::Session;
use crate::codec;
use crate::codes::Reason;
use crate::ids::MemberId;
use crate::link::{Ending, Lane};
use crate::quic::{Endpoint, Event};
use crate::time::Time;

const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(8);
/// A lookup wakes no poll.
const LOOKUP_POLL: Duration = Duration::from_millis(10);
const DATAGRAMS_PER_PUMP: usize = 256;

pub struct Connection {
    locator: Box<dyn Locator>,
    route: Option<Route>,
    endpoint: Endpoint,
    proof: Proof,
    pub token: String,
    pub session: Option<Session>,
    /// With no session: when to start one, unless the server has refused us.
    retry_at: Option<Time>,
    pause: Duration,
    /// The last pump.
    now: Time,
    has_unread: bool,
}

/// What came of the link.
pub enum Heard {
    Message(Lane, Down),
    /// With the session that is over.
    Lost(Box<Session>, Ending),
}

impl Connection {
    pub fn new(locator: Box<dyn Locator>, endpoint: Endpoint, proof: Proof, token: String) -> Self {
        let (route, session, now, has_unread) = Default::default();
        let (retry_at, pause) = (Some(Time::ZERO), FIRST_PAUSE);
        Self { locator, route, endpoint, proof, token, session, retry_at, pause, now, has_unread }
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
                if from == *address {
                    self.endpoint.handle_datagram(now, from, datagram);
                }
                true
            });
        }
        self.endpoint.advance(now);
    }

    pub fn poll(&mut self) -> Option<Heard> {
        if self.session.as_ref()?.link.is_none()
            && let Err(ending) = self.dial()
        {
            return self.lose(ending);
        }
        loop {
            let (link, event) = self.endpoint.poll_event()?;
            let Some(session) = self.session.as_mut().filter(|it| it.link == Some(link)) else {
                continue;
            };
            match event {
                Event::Opened(..) => session.is_open = true,
                Event::Closed(ending) => return self.lose(ending),
                Event::Message(lane, bytes) => match codec::decode(&bytes) {
                    Ok(message) => {
                        self.pause = FIRST_PAUSE;
                        return Some(Heard::Message(lane, message));
                    }
                    Err(fault) => {
                        self.endpoint.close(self.now, link, fault.clone().into());
                        return self.lose(fault.into());
                    }
                },
            }
        }
    }

    fn dial(&mut self) -> Result<(), Ending> {
        let Some((found, session)) = self.locator.poll().zip(self.session.as_mut()) else {
            return Ok(());
        };
        let unfound = |cause| Ending::new(Reason::Unreachable, format_args!("not found: {cause}"));
        let address = self.route.insert(found.map_err(unfound)?).address;
        session.link = Some(match &self.proof {
            Proof::Key(key) => self.endpoint.dial(self.now, address, Some(*key)),
            Proof::Certificate(name, roots) => {
                self.endpoint.dial_certified(self.now, address, (name, roots))
            }
        }?);
        Ok(())
    }

    fn lose(&mut self, ending: Ending) -> Option<Heard> {
        let is_worth_retrying = ending.is_loss() || ending.reason == Reason::ServerBusy;
        // The id spreads out those who lost one server at one moment.
        let pause = self.pause / 2 + self.pause * (self.id().0 % 256) as u32 / 512;
        self.retry_at = is_worth_retrying.then_some(self.now + pause);
        self.pause = (self.pause * 2).min(LONGEST_PAUSE);
        let whose = match (ending.reason, &self.proof) {
            (Reason::WrongIdentity, Proof::Certificate(..)) => {
                "the server, whose fingerprint is not set"
            }
            _ => "the server",
        };
        let ending = Ending::new(ending.reason, format_args!("{whose}: {}", ending.detail));
        Some(Heard::Lost(self.session.take()?.into(), ending))
    }

    pub fn send_datagram(&mut self, circuit: Circuit, bytes: Bytes) {
        if let Some(link) = self.session.as_ref().and_then(|session| session.link) {
            let piece = codec::encode(&Up::Piece(Piece { circuit, has_more: false, bytes }));
            _ = self.endpoint.send(link, Lane::Unreliable, &piece);
        }
    }

    /// Says goodbye, and dials no more.
    pub fn hang_up(&mut self, why: &str) {
        self.retry_at = None;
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

    pub fn poll_timeout(&self) -> Option<Time> {
        let own = match &self.session {
            None => self.retry_at,
            Some(Session { link: None, .. }) => Some(self.now + LOOKUP_POLL),
            Some(session) => session.poll_timeout(),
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

//! All the links behind one address.

use std::collections::{BTreeSet, VecDeque};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use bytes::Bytes;
use parking_lot::Mutex;
use quinn_proto::crypto::rustls::QuicClientConfig;
use quinn_proto::{
    ClientConfig, Connection, ConnectionHandle, DatagramEvent, Incoming, ServerConfig, TimeSource,
    Transmit, TransportConfig,
};
use rustc_hash::FxHashMap;

use super::link::Link;
use super::{Authorities, Config, Event, Fingerprint, Identity, LinkId, tls};
use crate::codes::Reason;
use crate::link::{Ending, Full, Lane};
use crate::time::Time;

/// From this many handshakes on, a dialler must first show that it receives at its address.
const HANDSHAKES_BEFORE_RETRY: usize = 8;
/// Answers that belong to no link are dropped beyond this many.
const MAX_REPLIES: usize = 128;
/// After this many datagrams, a call to transmit only finishes its pass over the links.
const DATAGRAMS_PER_TRANSMIT: usize = 96;
/// A pacer's wait can round down to nothing, and virtual time would then stand still.
const LEAST_WAIT: Duration = Duration::from_micros(1);

/// Dials and accepts links.
///
/// One pump is [`handle_datagram`](Self::handle_datagram) for what has arrived,
/// [`advance`](Self::advance), [`poll_event`](Self::poll_event) until it is empty, any sends, then
/// [`transmit`](Self::transmit).
pub struct Endpoint {
    quic: quinn_proto::Endpoint,
    identity: Identity,
    transport: Arc<TransportConfig>,
    max_links: usize,
    datagram_bytes: usize,
    timer_slack: Duration,
    clock: Arc<Clock>,
    slots: FxHashMap<LinkId, Box<Slot>>,
    /// QUIC reuses its handles, so they do not leave this file.
    ids: FxHashMap<ConnectionHandle, LinkId>,
    next_id: u64,
    /// What links are waiting for, so that an idle one costs a pump nothing.
    timers: BTreeSet<(Instant, LinkId)>,
    may_tell: BTreeSet<LinkId>,
    may_send: BTreeSet<LinkId>,
    opening: BTreeSet<LinkId>,
    max_handshakes: usize,
    events: VecDeque<(LinkId, Event)>,
    replies: Vec<(SocketAddr, Vec<u8>)>,
    datagram: Vec<u8>,
}

struct Slot {
    link: Link,
    handle: ConnectionHandle,
    timer: Option<Instant>,
}

/// The latest time that we were given. QUIC dates its retry tokens by it.
struct Clock {
    epoch: Instant,
    latest: Mutex<Time>,
}

impl Clock {
    fn set(&self, now: Time) -> Instant {
        let mut latest = self.latest.lock();
        *latest = now.max(*latest);
        self.epoch + (*latest - Time::ZERO)
    }
}

impl TimeSource for Clock {
    fn now(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH + (*self.latest.lock() - Time::ZERO)
    }
}

impl Endpoint {
    /// An endpoint that accepts anyone who proves a key.
    pub fn new(config: Config) -> Self {
        let clock = Arc::new(Clock { epoch: config.epoch, latest: Mutex::default() });
        let transport = config.transport();
        let crypto = tls::server(config.identity.key(), config.certificate.clone());
        let mut server = ServerConfig::with_crypto(crypto);
        server.transport_config(transport.clone()).time_source(clock.clone());
        Self {
            quic: quinn_proto::Endpoint::new(config.endpoint(), Some(server.into()), false, None),
            identity: config.identity,
            transport,
            max_links: config.max_links,
            datagram_bytes: config.datagram_bytes,
            timer_slack: config.timer_slack,
            clock,
            slots: FxHashMap::default(),
            ids: FxHashMap::default(),
            next_id: 0,
            timers: BTreeSet::new(),
            may_tell: BTreeSet::new(),
            may_send: BTreeSet::new(),
            opening: BTreeSet::new(),
            max_handshakes: config.max_links / 4,
            events: VecDeque::new(),
            replies: Vec::new(),
            datagram: Vec::new(),
        }
    }

    /// Who we are.
    pub fn identity(&self) -> &Identity {
        &self.identity
    }

    /// Starts a link to `address`, which must prove the key `pin` if one is given. It opens or
    /// closes within [`HANDSHAKE_TIMEOUT`](super::HANDSHAKE_TIMEOUT).
    pub fn dial(
        &mut self,
        now: Time,
        address: SocketAddr,
        pin: Option<Fingerprint>,
    ) -> Result<LinkId, Ending> {
        self.connect(now, address, (tls::client(self.identity.key(), pin), "instep"))
    }

    /// As [`Self::dial`], to a side that must have a certificate for `name` from these authorities.
    pub fn dial_certified(
        &mut self,
        now: Time,
        address: SocketAddr,
        (name, authorities): (&str, &Authorities),
    ) -> Result<LinkId, Ending> {
        self.connect(now, address, (tls::certified_client(self.identity.key(), authorities), name))
    }

    fn connect(
        &mut self,
        now: Time,
        address: SocketAddr,
        (crypto, name): (Arc<QuicClientConfig>, &str),
    ) -> Result<LinkId, Ending> {
        let (now, mut config) = (self.clock.set(now), ClientConfig::new(crypto));
        config.transport_config(self.transport.clone());
        match self.quic.connect(now, config, address, name) {
            Ok((handle, connection)) => Ok(self.insert(now, handle, connection)),
            Err(error) => Err(Ending::new(Reason::Unreachable, error)),
        }
    }

    /// The id of the next link to begin, in either direction.
    pub fn next_link(&self) -> LinkId {
        LinkId(self.next_id)
    }

    fn insert(&mut self, now: Instant, handle: ConnectionHandle, connection: Connection) -> LinkId {
        let id = self.next_link();
        self.next_id += 1;
        let link = Link::new(now, connection, self.datagram_bytes);
        self.slots.insert(id, Box::new(Slot { link, handle, timer: None }));
        for waiting in [&mut self.may_tell, &mut self.may_send, &mut self.opening] {
            waiting.insert(id);
        }
        self.ids.insert(handle, id);
        id
    }

    /// As [`Links::send`](crate::link::Links::send), for a link that has opened.
    pub fn send(&mut self, id: LinkId, lane: Lane, message: &Bytes) -> Result<(), Full> {
        let Some(slot) = self.slots.get_mut(&id) else { return Ok(()) };
        self.may_send.insert(id);
        slot.link.send(lane, message)
    }

    /// Closes a link once its control messages and `ending` have arrived, or after a few seconds.
    /// No more of its events are polled.
    pub fn close(&mut self, now: Time, id: LinkId, ending: Ending) {
        self.events.retain(|(of, _)| *of != id);
        if let Some(slot) = self.slots.get_mut(&id) {
            slot.link.close(self.clock.set(now), Ending::new(ending.reason, ending.detail));
            self.may_send.insert(id);
            self.opening.remove(&id);
        }
    }

    /// Takes in one datagram, and says whether it was addressed to a link that we had. Junk gets at
    /// most a short reply from QUIC.
    pub fn handle_datagram(&mut self, now: Time, from: SocketAddr, datagram: &[u8]) -> bool {
        let now = self.clock.set(now);
        let mut bytes = Vec::new();
        let reply = match self.quic.handle(now, from, None, None, datagram.into(), &mut bytes) {
            Some(DatagramEvent::ConnectionEvent(handle, event)) => {
                if let Some(id) = self.ids.get(&handle)
                    && let Some(slot) = self.slots.get_mut(id)
                {
                    slot.link.connection.handle_event(event);
                    self.may_tell.insert(*id);
                }
                return true;
            }
            Some(DatagramEvent::NewConnection(incoming)) => self.accept(now, incoming, &mut bytes),
            Some(DatagramEvent::Response(reply)) => Some(reply),
            None => None,
        };
        if let Some(reply) = reply.filter(|_| self.replies.len() < MAX_REPLIES) {
            self.replies.push((reply.destination, bytes));
        }
        false
    }

    fn accept(&mut self, now: Instant, incoming: Incoming, out: &mut Vec<u8>) -> Option<Transmit> {
        let handshakes = self.opening.len();
        let is_loaded =
            handshakes >= HANDSHAKES_BEFORE_RETRY || self.slots.len() >= self.max_links / 2;
        if is_loaded && !incoming.remote_address_validated() {
            return Some(self.quic.retry(incoming, out).expect("it has not been retried"));
        }
        if self.slots.len() >= self.max_links {
            return Some(self.quic.refuse(incoming, out));
        }
        // It tries again by itself.
        if handshakes >= self.max_handshakes {
            self.quic.ignore(incoming);
            return None;
        }
        match self.quic.accept(incoming, now, out, None) {
            Ok((handle, connection)) => {
                self.insert(now, handle, connection);
                None
            }
            Err(error) => error.response,
        }
    }

    /// Fires the timers that are due, and turns what has arrived into events.
    pub fn advance(&mut self, now: Time) {
        let now = self.clock.set(now);
        self.may_tell.extend(self.timers.iter().take_while(|it| it.0 <= now).map(|it| it.1));
        for id in std::mem::take(&mut self.may_tell) {
            let Some(slot) = self.slots.get_mut(&id) else { continue };
            if slot.link.advance(now, |event| self.events.push_back((id, event))) {
                self.may_tell.insert(id);
            }
            if !slot.link.is_opening() {
                self.opening.remove(&id);
            }
            while let Some(event) = slot.link.connection.poll_endpoint_events() {
                if event.is_drained() {
                    self.ids.remove(&slot.handle);
                }
                if let Some(answer) = self.quic.handle_event(slot.handle, event) {
                    slot.link.connection.handle_event(answer);
                }
            }
            if slot.link.is_closed() && slot.link.connection.is_drained() {
                slot.set_timer(id, None, &mut self.timers);
                self.slots.remove(&id);
            }
            self.may_send.insert(id);
        }
    }

    /// The next thing that happened.
    pub fn poll_event(&mut self) -> Option<(LinkId, Event)> {
        self.events.pop_front()
    }

    /// Gives `send` a bounded number of datagrams. Links take turns, and each gets at least one.
    pub fn transmit(&mut self, now: Time, mut send: impl FnMut(SocketAddr, &[u8])) {
        let now = self.clock.set(now);
        self.replies.drain(..).for_each(|(to, reply)| send(to, &reply));
        self.may_send.retain(|id| self.slots.get_mut(id).map(|it| it.link.flush()).is_some());
        let mut sent = 0;
        while !self.may_send.is_empty() && sent < DATAGRAMS_PER_TRANSMIT {
            self.may_send.retain(|id| {
                let slot = self.slots.get_mut(id).expect("those that are gone were dropped above");
                let to = slot.link.poll_transmit((now, self.timer_slack), &mut self.datagram);
                to.into_iter().for_each(|to| send(to, &self.datagram));
                let timer = slot.link.poll_timeout().map(|timer| timer.max(now + LEAST_WAIT));
                slot.set_timer(*id, timer, &mut self.timers);
                to.is_some()
            });
            sent += self.may_send.len();
        }
    }

    /// When to pump again. With work left over, that is the latest time that we were given.
    pub fn poll_timeout(&self) -> Option<Time> {
        if !self.replies.is_empty() || !self.may_tell.is_empty() || !self.may_send.is_empty() {
            return Some(*self.clock.latest.lock());
        }
        Some(Time::ZERO + (self.timers.first()?.0 - self.clock.epoch))
    }

    /// How many links take up memory, counting those that are opening or closing.
    pub fn links(&self) -> usize {
        self.slots.len()
    }

    /// Whether a closed link has yet to deliver its last messages and its ending.
    pub fn is_lingering(&self) -> bool {
        let owes =
            |id, link: &Link| link.is_closing() || link.is_closed() && self.may_send.contains(id);
        self.slots.iter().any(|(id, slot)| owes(id, &slot.link))
    }
}

impl Slot {
    fn set_timer(
        &mut self,
        id: LinkId,
        at: Option<Instant>,
        all: &mut BTreeSet<(Instant, LinkId)>,
    ) {
        let old = std::mem::replace(&mut self.timer, at);
        if old != at {
            old.into_iter().for_each(|old| _ = all.remove(&(old, id)));
            all.extend(at.map(|at| (at, id)));
        }
    }
}

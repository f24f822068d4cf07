//! All the links behind one address.

use std::collections::{BTreeMap, VecDeque};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use bytes::Bytes;
use parking_lot::Mutex;
use quinn_proto::{
    ClientConfig, Connection, ConnectionHandle, DatagramEvent, Incoming, ServerConfig, TimeSource,
    Transmit, TransportConfig,
};

use super::link::Link;
use super::{Config, Event, Fingerprint, Identity, LinkId, tls};
use crate::codes::Reason;
use crate::link::{Ending, Full, Lane};
use crate::time::Time;

/// From this many handshakes on, a dialler must first show that it receives at its address.
const HANDSHAKES_BEFORE_RETRY: usize = 8;
/// Beyond this many, a dialler is ignored, and tries again by itself.
const MAX_HANDSHAKES: usize = 32;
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
    clock: Arc<Clock>,
    slots: BTreeMap<LinkId, Slot>,
    /// QUIC reuses its handles, so they do not leave this file.
    ids: BTreeMap<ConnectionHandle, LinkId>,
    next_id: u64,
    events: VecDeque<(LinkId, Event)>,
    replies: Vec<(SocketAddr, Vec<u8>)>,
    datagram: Vec<u8>,
}

/// A link and what it is waiting for. An idle link costs a pump only a look at these.
struct Slot {
    link: Link,
    handle: ConnectionHandle,
    timer: Option<Instant>,
    may_tell: bool,
    may_send: bool,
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
        let mut server = ServerConfig::with_crypto(tls::server(config.identity.key()));
        server.transport_config(transport.clone()).time_source(clock.clone());
        Self {
            quic: quinn_proto::Endpoint::new(config.endpoint(), Some(server.into()), false, None),
            identity: config.identity,
            transport,
            max_links: config.max_links,
            clock,
            slots: BTreeMap::new(),
            ids: BTreeMap::new(),
            next_id: 0,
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
        let now = self.clock.set(now);
        let mut config = ClientConfig::new(tls::client(self.identity.key(), pin));
        config.transport_config(self.transport.clone());
        match self.quic.connect(now, config, address, "instep") {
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
        let link = Link::new(now, connection);
        self.slots.insert(id, Slot { link, handle, timer: None, may_tell: true, may_send: true });
        self.ids.insert(handle, id);
        id
    }

    /// As [`Links::send`](crate::link::Links::send), for a link that has opened.
    pub fn send(&mut self, id: LinkId, lane: Lane, message: &Bytes) -> Result<(), Full> {
        let Some(slot) = self.slots.get_mut(&id) else { return Ok(()) };
        slot.may_send = true;
        slot.link.send(lane, message)
    }

    /// Closes a link once its control messages and `ending` have arrived, or after a few seconds.
    /// No more of its events are polled.
    pub fn close(&mut self, now: Time, id: LinkId, ending: Ending) {
        self.events.retain(|(of, _)| *of != id);
        if let Some(slot) = self.slots.get_mut(&id) {
            slot.link.close(self.clock.set(now), Ending::new(ending.reason, ending.detail));
            slot.may_send = true;
        }
    }

    /// Takes in one datagram. What is not QUIC, or not for us, is ignored.
    pub fn handle_datagram(&mut self, now: Time, from: SocketAddr, datagram: &[u8]) {
        let now = self.clock.set(now);
        let mut bytes = Vec::new();
        let reply = match self.quic.handle(now, from, None, None, datagram.into(), &mut bytes) {
            Some(DatagramEvent::ConnectionEvent(handle, event)) => {
                if let Some(slot) = self.ids.get(&handle).and_then(|id| self.slots.get_mut(id)) {
                    slot.link.connection.handle_event(event);
                    slot.may_tell = true;
                }
                None
            }
            Some(DatagramEvent::NewConnection(incoming)) => self.accept(now, incoming, &mut bytes),
            Some(DatagramEvent::Response(reply)) => Some(reply),
            None => None,
        };
        if let Some(reply) = reply.filter(|_| self.replies.len() < MAX_REPLIES) {
            self.replies.push((reply.destination, bytes));
        }
    }

    fn accept(&mut self, now: Instant, incoming: Incoming, out: &mut Vec<u8>) -> Option<Transmit> {
        let handshakes = self.slots.values().filter(|slot| slot.link.is_opening()).count();
        let is_loaded =
            handshakes >= HANDSHAKES_BEFORE_RETRY || self.slots.len() >= self.max_links / 2;
        if is_loaded && !incoming.remote_address_validated() {
            return Some(self.quic.retry(incoming, out).expect("it has not been retried"));
        }
        if self.slots.len() >= self.max_links {
            return Some(self.quic.refuse(incoming, out));
        }
        if handshakes >= MAX_HANDSHAKES {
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
        for (&id, slot) in &mut self.slots {
            if !slot.may_tell && slot.timer.is_none_or(|timer| timer > now) {
                continue;
            }
            slot.may_tell = slot.link.advance(now, |event| self.events.push_back((id, event)));
            slot.may_send = true;
            while let Some(event) = slot.link.connection.poll_endpoint_events() {
                if event.is_drained() {
                    self.ids.remove(&slot.handle);
                }
                if let Some(answer) = self.quic.handle_event(slot.handle, event) {
                    slot.link.connection.handle_event(answer);
                }
            }
        }
        self.slots.retain(|_, slot| !(slot.link.is_closed() && slot.link.connection.is_drained()));
    }

    /// The next thing that happened.
    pub fn poll_event(&mut self) -> Option<(LinkId, Event)> {
        self.events.pop_front()
    }

    /// Gives `send` a bounded number of datagrams. Links take turns, and each gets at least one.
    pub fn transmit(&mut self, now: Time, mut send: impl FnMut(SocketAddr, &[u8])) {
        let now = self.clock.set(now);
        self.replies.drain(..).for_each(|(to, reply)| send(to, &reply));
        let mut busy: Vec<_> = self.slots.values_mut().filter(|slot| slot.may_send).collect();
        busy.iter_mut().for_each(|slot| slot.link.flush());
        let mut sent = 0;
        while !busy.is_empty() && sent < DATAGRAMS_PER_TRANSMIT {
            busy.retain_mut(|slot| {
                match slot.link.poll_transmit(now, &mut self.datagram) {
                    Some(to) => send(to, &self.datagram),
                    None => slot.may_send = false,
                }
                slot.timer = slot.link.poll_timeout().map(|timer| timer.max(now + LEAST_WAIT));
                slot.may_send
            });
            sent += busy.len();
        }
    }

    /// When to pump again. With work left over, that is the latest time that we were given.
    pub fn poll_timeout(&self) -> Option<Time> {
        if !self.replies.is_empty() || self.slots.values().any(|s| s.may_tell || s.may_send) {
            return Some(*self.clock.latest.lock());
        }
        let timer = self.slots.values().filter_map(|slot| slot.timer).min()?;
        Some(Time::ZERO + (timer - self.clock.epoch))
    }

    /// Whether a closed link has yet to deliver its last messages and its ending.
    pub fn is_lingering(&self) -> bool {
        let owes = |slot: &Slot| slot.link.is_closing() || slot.link.is_closed() && slot.may_send;
        self.slots.values().any(owes)
    }
}

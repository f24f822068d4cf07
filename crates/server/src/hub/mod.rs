//! The server's state machine. Datagrams and the time come in, and datagrams, jobs and tasks go out.
//!
//! A client is known by its link, and whatever it gets wrong costs only it that link. `door` lets
//! clients in. `opening`, `listings`, `queues` and `joining` bring them together in `lobbies`. `relay`
//! links them, `sequencing` closes their lockstep frames, and `replays` takes in what is to be
//! verified. `agenda` has what is due with the directory, and `cluster` the other nodes.

mod accounts;
mod agenda;
mod client;
mod cluster;
mod door;
mod joining;
mod listings;
mod lobbies;
mod opening;
mod queues;
mod relay;
mod replays;
mod room;
mod sequencing;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::net::{IpAddr, SocketAddr};

use instep::link::Lane;
use instep::platform::server::protocol::{Down, News, Up, tuned};
use instep::quic::{self, Endpoint, Event, LinkId};
use instep::time::Time;
use instep::{Ending, LobbyId, Random, Reason, codec};
use rustc_hash::FxHashMap;

use self::agenda::{Agenda, Topic};
use self::client::Client;
use self::cluster::Cluster;
use self::door::Address;
use self::listings::Listings;
use self::queues::Queues;
use self::relay::{Wire, WireId};
pub use self::replays::Job;
use self::room::Room;
use crate::{Limits, Metrics, Tokens};

/// How a hub is set up.
pub struct Settings {
    /// How much it takes on.
    pub limits: Limits,
    /// What a login must show, if anything.
    pub tokens: Option<Tokens>,
    /// Whether anyone takes its jobs.
    pub has_verifier: bool,
    /// Room codes follow from this.
    pub seed: u64,
}

/// One pump is [`handle_datagram`](Self::handle_datagram) for what has arrived,
/// [`advance`](Self::advance), then [`transmit`](Self::transmit). No lobby opens unless a
/// [`Clerk`](crate::Clerk) takes its [tasks](Self::poll_tasks).
pub struct Hub {
    endpoint: Endpoint,
    settings: Settings,
    /// Signs tickets. It follows from the server's key, so they outlast a restart.
    secret: [u8; 32],
    random: Random,
    now: Time,
    clients: BTreeMap<LinkId, Box<Client>>,
    /// How many of those are logged in.
    logins: usize,
    addresses: BTreeMap<IpAddr, Address>,
    rooms: BTreeMap<LobbyId, Room>,
    queues: Queues,
    listings: Listings,
    cluster: Cluster,
    agenda: Agenda,
    wires: FxHashMap<WireId, Wire>,
    /// Numbers wires, and says which of two hosts is the newer.
    last_serial: u64,
    /// One that is no longer wanted is found out when it fires.
    timers: BTreeSet<(Time, Timer)>,
    /// The clients whose outboxes QUIC may have room for.
    unflushed: BTreeSet<LinkId>,
    /// Those that have something in them.
    backed_up: BTreeSet<LinkId>,
    /// Clients to drop, once the step that found them out is over.
    doomed: Vec<(LinkId, Ending)>,
    /// What waits on all the clients' accounts, and in their sequencers.
    held_bytes: usize,
    /// The clients whose replays have no verdict yet, even if they have gone.
    submitters: BTreeMap<LinkId, IpAddr>,
    jobs: VecDeque<Job>,
    /// When each frame of this pump was due.
    unsent_frames: Vec<Time>,
    is_stopping: bool,
    metrics: Metrics,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Timer {
    Lease,
    Resigned,
    Publish,
    Scan,
    Login(LinkId),
    Address(IpAddr),
    Wire(WireId),
    Credit(WireId),
    LastWords(LinkId, WireId),
    Founder(LinkId),
    Queue(String),
    Lone(LobbyId),
    Sequencer(LinkId),
    Upload(LinkId),
}

impl Hub {
    /// `quic` has the server's key.
    pub fn new(quic: quic::Config, settings: Settings) -> Self {
        let secret = blake3::derive_key("instep server tickets 1", &quic.identity.export());
        // Those past the limit still shake hands, so that they can be told why.
        let max_links = settings.limits.max_clients + settings.limits.max_clients / 4 + 64;
        Self {
            endpoint: Endpoint::new(quic::Config { max_links, ..tuned(quic) }),
            random: Random::from_seed(settings.seed),
            settings,
            secret,
            now: Time::ZERO,
            clients: BTreeMap::new(),
            logins: 0,
            addresses: BTreeMap::new(),
            rooms: BTreeMap::new(),
            queues: Queues::default(),
            listings: Listings::default(),
            cluster: Cluster::default(),
            agenda: Agenda::default(),
            wires: FxHashMap::default(),
            last_serial: 0,
            timers: [(Time::ZERO, Timer::Lease)].into(),
            unflushed: BTreeSet::new(),
            backed_up: BTreeSet::new(),
            doomed: Vec::new(),
            held_bytes: 0,
            submitters: BTreeMap::new(),
            jobs: VecDeque::new(),
            unsent_frames: Vec::new(),
            is_stopping: false,
            metrics: Metrics::default(),
        }
    }

    /// Takes in one datagram.
    pub fn handle_datagram(&mut self, now: Time, from: SocketAddr, datagram: &[u8]) {
        self.endpoint.handle_datagram(now, from, datagram);
    }

    /// Acts on what has arrived, and on the time.
    pub fn advance(&mut self, now: Time) {
        self.now = now;
        self.endpoint.advance(now);
        while let Some((link, event)) = self.endpoint.poll_event() {
            match event {
                Event::Opened(key, from) => self.handle_opened(link, key.id(), from),
                Event::Closed(ending) => self.remove(link, &ending),
                Event::Message(lane, bytes) => {
                    let message = codec::decode(&bytes).map_err(Ending::from);
                    let handled =
                        message.and_then(|message| self.handle_message(link, lane, message));
                    self.doomed.extend(handled.err().map(|ending| (link, ending)));
                }
            }
            self.drop_doomed();
        }
        while self.timers.first().is_some_and(|(due_at, _)| *due_at <= now)
            && let Some((_, timer)) = self.timers.pop_first()
        {
            self.fire(timer);
        }
        self.unflushed.extend(&self.backed_up);
        while let Some(link) = self.unflushed.pop_first() {
            self.flush(link);
            self.drop_doomed();
        }
        self.drop_doomed();
    }

    fn handle_message(&mut self, link: LinkId, lane: Lane, message: Up) -> Result<(), Ending> {
        let changes_queue = match &message {
            Up::Advertise(advert) | Up::Host(advert) => {
                self.occupant(link).is_some_and(|it| it.changes_queue(advert))
            }
            _ => false,
        };
        let Some(client) = self.clients.get_mut(&link) else { return Ok(()) };
        client.is_deaf = false;
        let cost = match message {
            Up::Piece(piece) if client.is_logged_in => return self.handle_piece(link, lane, piece),
            // It may have overtaken the login.
            Up::Piece(_) if lane == Lane::Unreliable => return Ok(()),
            _ if lane != Lane::Control => return Err(bad("a request came on the wrong lane")),
            Up::Login { version, token, hops, is_returning } => {
                return self.log_in(link, (version, &token), (hops, is_returning));
            }
            _ if !client.is_logged_in => return Err(bad("the first message was not a login")),
            Up::Return(..) => Limits::ERRAND,
            _ if client.owes_ticket => return Err(self.full()),
            Up::Create(_) | Up::Join(_) | Up::Queue(_) | Up::Search(..) => Limits::ERRAND,
            _ if changes_queue => Limits::ERRAND,
            _ => 1,
        };
        if !client.requests.spend(self.now, Limits::REQUESTS, cost) {
            return Err(Ending::new(Reason::Flooding, "the client sent too many requests"));
        }
        match message {
            Up::Login { .. } | Up::Piece(_) => unreachable!("those were handled above"),
            Up::Create(advert) => self.create(link, advert)?,
            Up::Join(lobby) => self.join(link, lobby)?,
            Up::Return(lobby, ticket) => self.come_back(link, lobby, ticket)?,
            Up::Queue(name) => self.enqueue(link, name)?,
            Up::Leave(ending, lingering) => {
                (client.leaves, client.hops) = (client.leaves.wrapping_add(1), 0);
                self.leave(link, &ending, &lingering);
            }
            Up::Advertise(advert) => self.host(link, advert, false)?,
            Up::Host(advert) => self.host(link, advert, true)?,
            Up::Admit(members) => self.admit(link, members)?,
            Up::Follow(host) => self.follow(link, host),
            Up::Dial(member) => self.dial(link, member),
            Up::Accept(circuit) => self.accept(link, circuit),
            Up::Close(circuit, ending) => self.close_circuit(link, circuit, &ending),
            Up::Search(number, query) => self.search(link, number, query)?,
            Up::Submit { game, game_version, bytes } => {
                self.submit(link, (game, game_version), bytes)?
            }
        }
        Ok(())
    }

    fn fire(&mut self, timer: Timer) {
        match timer {
            Timer::Lease if self.is_stopping => {}
            Timer::Lease => self.agenda.raise(Topic::Lease),
            Timer::Resigned => self.handle_resigned(None),
            Timer::Publish => self.raise_changed_listings(),
            Timer::Scan => self.agenda.raise(Topic::Searches),
            Timer::Login(link) => self.check_login(link),
            Timer::Address(ip) => self.forget_address(ip),
            Timer::Wire(wire) => self.check_wire(wire),
            Timer::Credit(wire) => self.pay_credit(wire),
            Timer::LastWords(link, wire) => self.purge(link, wire, Lane::Control),
            Timer::Founder(link) => self.check_founder(link),
            Timer::Queue(name) => self.agenda.raise(Topic::Queue(name)),
            Timer::Lone(lobby) => self.check_lone(lobby),
            Timer::Sequencer(link) => self.run_sequencer(link),
            Timer::Upload(link) => self.check_upload(link),
        }
    }

    fn tell(&mut self, link: LinkId, news: News) {
        if let Some(client) = self.clients.get(&link) {
            self.say(link, &Down::News(client.leaves, news));
        }
    }

    /// Says why a client is in no lobby or queue.
    fn refuse(&mut self, link: LinkId, ending: Ending) {
        self.metrics.count_refusal(ending.reason);
        self.tell(link, News::Failed(ending));
    }

    fn next_serial(&mut self) -> u64 {
        self.last_serial += 1;
        self.last_serial
    }

    /// Gives `send` a bounded number of datagrams. A frame is late until that is done.
    pub fn transmit(&mut self, clock: impl Fn() -> Time, send: impl FnMut(SocketAddr, &[u8])) {
        self.endpoint.transmit(clock(), send);
        let sent_at = clock();
        self.unsent_frames.drain(..).for_each(|due_at| self.metrics.count_frame(sent_at - due_at));
    }

    /// When to pump again, unless a datagram comes first.
    pub fn poll_timeout(&self) -> Option<Time> {
        let unflushed = (!self.unflushed.is_empty()).then_some(self.now);
        Time::earliest([
            self.endpoint.poll_timeout(),
            self.timers.first().map(|it| it.0),
            unflushed,
        ])
    }

    /// How many links it has, counting those of clients that are coming or going.
    pub fn links(&self) -> usize {
        self.endpoint.links()
    }

    /// The counts as they are now.
    pub fn metrics(&self) -> Metrics {
        let mut metrics = self.metrics.clone();
        (metrics.clients, metrics.rooms) = (self.clients.len(), self.rooms.len());
        (metrics.circuits, metrics.queued) = (self.wires.len(), self.queues.waiting());
        metrics.replays = self.submitters.len();
        (metrics.nodes, metrics.has_directory) =
            (self.cluster.others() + 1, !self.cluster.is_cut_off);
        metrics
    }
}

fn bad(detail: &str) -> Ending {
    Ending::new(Reason::BadMessage, detail)
}

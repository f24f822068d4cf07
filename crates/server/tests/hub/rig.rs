//! Clients that say just what a test tells them to, on a network with no delay.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::time::Duration;

use bytes::Bytes;
use instep::link::{Advert, Lane};
use instep::platform::direct::seeded::SeededNetwork;
use instep::platform::server::protocol::{Circuit, Down, News, Piece, Up, VERSION, tuned};
use instep::quic::{Endpoint, Event, LinkId};
use instep::time::Time;
use instep::{Conditions, Ending, Identity, LobbyId, MemberId, Visibility, codec};
use instep_server::{Clerk, Hub, Limits, MemoryDirectory, Settings};

const SERVER: &str = "10.0.0.1:1";

pub struct Rig {
    pub hub: Hub,
    clerk: Clerk,
    pub clients: Vec<Client>,
    seeds: SeededNetwork,
    now: Time,
}

pub struct Client {
    pub id: MemberId,
    address: SocketAddr,
    endpoint: Endpoint,
    link: LinkId,
    unsent: VecDeque<(Lane, Bytes)>,
    pub heard: Vec<Down>,
    pub ending: Option<Ending>,
    /// It takes nothing from the network.
    pub is_stuck: bool,
}

pub fn advert() -> Advert {
    Advert { visibility: Visibility::Public, members: 1, max_members: 8, data: Default::default() }
}

impl Rig {
    pub fn new(change: impl FnOnce(&mut Limits)) -> Self {
        let (seeds, mut limits) = (SeededNetwork::new(1, Conditions::default()), Limits::default());
        change(&mut limits);
        let settings = Settings { limits, tokens: None, has_verifier: true, seed: 1 };
        let (identity, directory) = (seeds.new_identity(), Box::new(MemoryDirectory::default()));
        let node = (SERVER.parse().unwrap(), identity.fingerprint());
        let clerk = Clerk::open(directory, Time::ZERO, node, 1).unwrap();
        let hub = Hub::new(seeds.quic_config(identity), settings);
        Self { hub, clerk, clients: Vec::new(), seeds, now: Time::ZERO }
    }

    /// Adds a client at this IP address, which has not logged in.
    pub fn connect(&mut self, ip: &str) -> usize {
        self.connect_as(ip, self.seeds.new_identity())
    }

    fn connect_as(&mut self, ip: &str, identity: Identity) -> usize {
        let config = self.seeds.quic_config(identity);
        let mut endpoint = Endpoint::new(tuned(config));
        let link = endpoint.dial(self.now, SERVER.parse().unwrap(), None).unwrap();
        let (id, index) = (endpoint.identity().id(), self.clients.len());
        let address = SocketAddr::new(ip.parse().unwrap(), 1000 + index as u16);
        let (unsent, heard, ending, is_stuck) = Default::default();
        self.clients.push(Client { id, address, endpoint, link, unsent, heard, ending, is_stuck });
        self.settle();
        index
    }

    pub fn log_in(&mut self, ip: &str) -> usize {
        self.log_in_as(ip, self.seeds.new_identity())
    }

    /// Adds a second client with this one's identity.
    pub fn twin(&mut self, of: usize) -> usize {
        self.log_in_as("10.3.0.1", self.clients[of].endpoint.identity().clone())
    }

    fn log_in_as(&mut self, ip: &str, identity: Identity) -> usize {
        let client = self.connect_as(ip, identity);
        self.say(
            client,
            Up::Login { version: VERSION, token: String::new(), hops: 0, is_returning: false },
        );
        self.clients[client].heard.clear();
        client
    }

    /// At an address of its own.
    pub fn add(&mut self) -> usize {
        self.log_in(&format!("10.1.0.{}", self.clients.len()))
    }

    /// Adds a host, which has admitted nobody.
    pub fn host(&mut self) -> (usize, LobbyId) {
        let host = self.add();
        let News::Created(lobby) = self.ask(host, Up::Create(advert())) else { panic!() };
        self.say(host, Up::Admit(vec![self.clients[host].id]));
        self.clients[host].heard.clear();
        (host, lobby)
    }

    /// Adds a client that the host has answered, and gives its circuit and the host's.
    pub fn applicant(&mut self, (host, lobby): (usize, LobbyId)) -> (usize, Circuit, Circuit) {
        let client = self.add();
        self.say(client, Up::Join(lobby));
        let News::Opened(hosts, ..) = self.news(host) else { panic!() };
        self.say(host, Up::Accept(hosts));
        let News::Opened(own, ..) = self.news(client) else { panic!() };
        (client, own, hosts)
    }

    /// Has these clients each say that just these are in their lobby, and forgets what they heard.
    pub fn admit(&mut self, clients: &[usize]) {
        let ids = Vec::from_iter(clients.iter().map(|&it| self.clients[it].id));
        clients.iter().for_each(|&it| self.say(it, Up::Admit(ids.clone())));
        clients.iter().for_each(|&it| self.clients[it].heard.clear());
    }

    pub fn queue(&mut self, client: usize, lane: Lane, bytes: Bytes) {
        self.clients[client].unsent.push_back((lane, bytes));
    }

    pub fn say(&mut self, client: usize, message: Up) {
        self.queue(client, Lane::Control, codec::encode(&message));
        self.settle();
    }

    pub fn piece(&mut self, client: usize, (circuit, lane): (Circuit, Lane), bytes: usize) {
        let piece = Piece { circuit, has_more: false, bytes: vec![7; bytes].into() };
        self.queue(client, lane, codec::encode(&Up::Piece(piece)));
    }

    #[track_caller]
    pub fn ask(&mut self, client: usize, message: Up) -> News {
        self.say(client, message);
        self.news(client)
    }

    /// Takes the first thing that it has heard.
    #[track_caller]
    pub fn news(&mut self, client: usize) -> News {
        let Client { heard, ending, .. } = &mut self.clients[client];
        assert!(matches!(heard.first(), Some(Down::News(..))), "{heard:?}, {ending:?}");
        let Down::News(_, news) = heard.remove(0) else { unreachable!() };
        news
    }

    pub fn settle(&mut self) {
        self.run(Duration::from_millis(200));
    }

    pub fn run(&mut self, span: Duration) {
        let end = self.now + span;
        while self.now < end {
            self.now += Duration::from_millis(2);
            self.pump();
        }
    }

    /// Like [`Self::run`], with only a few pumps at the start and at the end.
    #[allow(dead_code, reason = "the fuzzer uses it")]
    pub fn leap(&mut self, span: Duration) {
        self.run(Duration::from_millis(6));
        self.now += span;
        self.run(Duration::from_millis(4));
    }

    fn pump(&mut self) {
        let Self { hub, clerk, clients, now, .. } = self;
        for Client { address, endpoint, link, unsent, heard, ending, .. } in &mut *clients {
            endpoint.advance(*now);
            while let Some((_, event)) = endpoint.poll_event() {
                match event {
                    Event::Opened(..) => {}
                    Event::Message(_, bytes) => heard.push(codec::decode(&bytes).unwrap()),
                    Event::Closed(why) => *ending = Some(why),
                }
            }
            while unsent.front().is_some_and(|(lane, it)| endpoint.send(*link, *lane, it).is_ok()) {
                unsent.pop_front();
            }
            endpoint.transmit(*now, |_, datagram| hub.handle_datagram(*now, *address, datagram));
        }
        hub.advance(*now);
        hub.poll_tasks().into_iter().for_each(|tasks| hub.handle_outcomes(clerk.run(tasks)));
        hub.transmit(
            || *now,
            |to, datagram| {
                for client in clients.iter_mut().filter(|it| it.address == to && !it.is_stuck) {
                    client.endpoint.handle_datagram(*now, SERVER.parse().unwrap(), datagram);
                }
            },
        );
    }
}

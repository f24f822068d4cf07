//! Thousands of whole peers on one thread, each with its own socket on loopback.
//!
//! A peer is pumped when its driver's thread would be: by a datagram, by a timer, and by its game.

#![expect(clippy::disallowed_methods, reason = "real sockets run on the real clock")]

use std::collections::BTreeSet;
use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use instep::platform::direct::Sockets;
use instep::platform::server::{self, Locator, Proof, Route};
use instep::time::Time;
use instep::*;
use mio::net::UdpSocket;
use mio::{Events, Interest, Poll, Token};

use crate::lockstep_player::Player;
use crate::script::Script;

pub const RATE: u32 = 15;
pub const ROOM_SIZE: usize = 4;

pub struct Crowd {
    server: (SocketAddr, Proof),
    pub members: Vec<Member>,
    /// When each is next due.
    timers: BTreeSet<(Time, usize)>,
    poll: Poll,
    epoch: Instant,
}

pub struct Member {
    pub player: Player,
    /// Follows the real one.
    clock: VirtualClock,
    seat: Seat,
    loop_at: Time,
    due_at: Time,
}

impl Crowd {
    pub fn new(server: (SocketAddr, Proof)) -> Self {
        let (members, timers) = Default::default();
        Self { server, members, timers, poll: Poll::new().unwrap(), epoch: Instant::now() }
    }

    fn now(&self) -> Time {
        Time::ZERO + self.epoch.elapsed()
    }

    /// Adds a player who queues for a room, and plays when it is full.
    pub fn add(&mut self) {
        let (index, clock, now) = (self.members.len(), VirtualClock::default(), self.now());
        let mut socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0).into())
            .expect("each player needs a descriptor; raise `ulimit -n`");
        self.poll.registry().register(&mut socket, Token(index), Interest::READABLE).unwrap();
        let way = Way(Some(Route {
            sockets: Box::new(Socket(socket, [0; 1500])),
            address: self.server.0,
        }));
        let quic = quic::Config::new(Identity::generate().unwrap(), self.epoch);
        let platform = server::on(way, quic, self.server.1.clone(), String::new());
        clock.jump(now - Time::ZERO);
        let script = Script::for_all(index as u64, 1, 10).next().unwrap();
        let player = Player::new(&clock, platform, script, ROOM_SIZE);
        let mut wish = QueueOptions::default();
        wish.room_size = ROOM_SIZE as u32;
        player.driver.peer().find_match(&wish).unwrap();
        self.members.push(Member { player, clock, seat: Seat(0), loop_at: now, due_at: now });
        self.timers.insert((now, index));
    }

    pub fn run(&mut self, span: Duration) {
        let (end, mut ready) = (self.now() + span, Events::with_capacity(256));
        while self.now() < end {
            let next = self.timers.first().map_or(end, |it| it.0.min(end));
            self.poll.poll(&mut ready, Some(next - self.now())).unwrap();
            ready.iter().for_each(|event| self.pump(event.token().0));
            let now = self.now();
            while let Some(&(_, index)) = self.timers.first().filter(|it| it.0 <= now) {
                self.pump(index);
            }
        }
    }

    fn pump(&mut self, index: usize) {
        let now = self.now();
        let member = &mut self.members[index];
        member.clock.jump(now - member.clock.now());
        if member.loop_at <= now {
            member.loop_at = (member.loop_at + Duration::from_secs(1) / RATE).max(now);
            member.run_loop();
        } else {
            member.player.driver.peer().update();
        }
        self.timers.remove(&(member.due_at, index));
        member.due_at =
            member.clock.poll_timeout().map_or(member.loop_at, |it| it.min(member.loop_at));
        self.timers.insert((member.due_at, index));
    }
}

impl Member {
    fn run_loop(&mut self) {
        // Past what the machine carries, inputs back up. That shows in the count of frames.
        self.player.run_loop(self.seat, |peer, seat, input| match peer.send_input(seat, input) {
            Err(error) if error.status() == Status::Busy => Ok(()),
            result => result,
        });
        if std::mem::take(&mut self.player.has_found_match) && self.player.disturbance.is_none() {
            let peer = self.player.driver.peer();
            let (id, lobby) = (peer.id(), peer.lobby().unwrap());
            let seats: Seats = (0..).map(Seat).zip(lobby.present().map(|it| Some(it.id))).collect();
            self.seat = *seats.iter().find(|(_, holder)| **holder == Some(id)).unwrap().0;
            if lobby.host == id {
                drop(peer);
                self.player.begin(seats, RATE);
            }
        }
    }
}

struct Way(Option<Route>);

impl Locator for Way {
    fn poll(&mut self, _: Option<SocketAddr>) -> Option<io::Result<Route>> {
        self.0.take().map(Ok)
    }
}

struct Socket(UdpSocket, [u8; 1500]);

impl Sockets for Socket {
    fn local_address(&self) -> SocketAddr {
        self.0.local_addr().unwrap()
    }

    fn advertised_address(&self) -> SocketAddr {
        self.local_address()
    }

    fn broadcast_addresses(&self) -> Vec<IpAddr> {
        Vec::new()
    }

    fn open_search_port(&mut self, _: RangeInclusive<u16>) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn close_search_port(&mut self) {}

    fn send(&mut self, _: Time, to: SocketAddr, datagram: &[u8]) {
        _ = self.0.send_to(datagram, to);
    }

    fn receive(&mut self, _: Time) -> Option<(SocketAddr, &[u8])> {
        self.0.recv_from(&mut self.1).ok().map(|(length, from)| (from, &self.1[..length]))
    }
}

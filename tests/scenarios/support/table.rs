//! Players on one virtual clock.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};
use std::time::Duration;

use instep::platform::Platform;
use instep::platform::memory::MemoryNetwork;
use instep::time::Time;
use instep::*;

use super::game::Game;
use super::tap::Tap;
use super::{Loop, Player, config, ms, secs};
use crate::served::Server;

/// The index of the player who creates the lobby.
pub const HOST: usize = 0;

pub type Table = TableOf<Game>;

pub struct TableOf<G> {
    pub wires: MemoryNetwork,
    pub clock: VirtualClock,
    pub players: Vec<Player<G>>,
    /// The time from one frame of every player's to the next.
    pub frame_time: Duration,
    /// If there is one, players are added on it, and not on the wires.
    pub server: Option<Server>,
    identities: BTreeMap<MemberId, Identity>,
}

impl<G: Loop> TableOf<G> {
    /// Nobody yet, on a network with a 40 ms round trip.
    pub fn new() -> Self {
        let wires = MemoryNetwork::new(1, Conditions { delay: ms(20), ..Conditions::default() });
        let (clock, players, server, identities) = Default::default();
        Self { wires, clock, players, frame_time: G::FRAME, server, identities }
    }

    /// Nobody yet, and a server that all will go through.
    pub fn served(seed: u64, conditions: Conditions) -> Self {
        Self::clustered(seed, conditions, 1)
    }

    /// As that, with so many nodes. Players enter at each in turn.
    pub fn clustered(seed: u64, conditions: Conditions, nodes: usize) -> Self {
        Self { server: Some(Server::new(seed, conditions, nodes)), ..Self::new() }
    }

    pub fn server(&self) -> &Server {
        self.server.as_ref().unwrap()
    }

    pub fn lobby(players: usize) -> Self {
        Self::lobby_with(players, |_| {})
    }

    pub fn lobby_with(players: usize, change: impl Fn(&mut Config)) -> Self {
        let mut table = Self::new();
        for index in 0..players {
            let mut config = config(&format!("Player {index}"));
            change(&mut config);
            table.add(config);
        }
        table.gather();
        table
    }

    pub fn add(&mut self, config: Config) -> usize {
        match &self.server {
            Some(server) => self.add_client(config, server.network.new_identity(), ""),
            None => self.add_on(config, self.wires.add()),
        }
    }

    /// Adds a player with the identity of another.
    pub fn add_twin(&mut self, index: usize) -> usize {
        let (config, id) = (config("Restarted"), self[index].id);
        match self.identities.get(&id) {
            Some(identity) => self.add_client(config, identity.clone(), ""),
            None => self.add_on(config, self.wires.add_as(id).unwrap()),
        }
    }

    pub fn add_client(&mut self, config: Config, identity: Identity, token: &str) -> usize {
        self.identities.insert(identity.id(), identity.clone());
        self.add_on(config, self.server().client(identity, token))
    }

    pub fn add_on(&mut self, config: Config, platform: impl Platform + 'static) -> usize {
        let tap = Tap::default();
        let driver = self.clock.drive(config, tap.around(platform)).unwrap();
        self.players.push(Player::new(driver, tap));
        self.players.len() - 1
    }

    /// Has the first player create a lobby, and the others join it in turn.
    pub fn gather(&mut self) {
        self.gather_with(|options| options.max_members = 64);
    }

    pub fn gather_with(&mut self, change: impl FnOnce(&mut LobbyOptions)) {
        self[HOST].peer().create_lobby(&super::options(change)).unwrap();
        self.until(|table| table[HOST].peer().lobby_state() == LobbyState::InLobby);
        for index in 1..self.players.len() {
            self.join(index, "");
            assert_eq!(self[index].endings(), []);
        }
        self.run(secs(1));
        self.forget();
    }

    /// Has a player try to join the host's lobby, and waits until it is in or has failed.
    pub fn join(&mut self, index: usize, password: &str) {
        self[index].join(&self[HOST].invite(), password);
        self.until(|table| table[index].peer().lobby_state() != LobbyState::Joining);
    }

    pub fn seats(&self) -> Seats {
        (0..).map(Seat).zip(self.players.iter().map(|player| Some(player.id))).collect()
    }

    pub fn until_started(&mut self) {
        self.until(|table| table.players.iter().all(|one| one.has_seen(&Event::MatchStarted)));
    }

    pub fn forget(&mut self) {
        self.players.iter_mut().for_each(|player| player.events.clear());
    }

    pub fn run(&mut self, span: Duration) {
        let end = self.clock.now() + span;
        while self.clock.now() < end {
            self.frame();
        }
    }

    pub fn frame(&mut self) {
        let end = self.clock.now() + self.frame_time;
        while let Some(server) = &self.server
            && let Some(due) = Time::earliest([server.poll_timeout(), self.clock.poll_timeout()])
            && due <= end
        {
            self.clock.advance(due - self.clock.now());
            server.pump(self.clock.now());
        }
        self.clock.advance(end - self.clock.now());
        self.players.iter_mut().filter(|player| !player.tap.has_crashed()).for_each(Player::frame);
    }

    /// Runs until `is_done`, and says how much virtual time that took.
    #[track_caller]
    pub fn until(&mut self, mut is_done: impl FnMut(&Self) -> bool) -> Duration {
        let start = self.clock.now();
        loop {
            self.frame();
            let took = self.clock.now() - start;
            if is_done(self) {
                return took;
            }
            assert!(took < secs(900), "it never happened");
        }
    }

    /// Kills a player's process.
    pub fn crash(&mut self, index: usize) {
        self[index].tap.crash_after(0);
        self[index].peer().update();
    }

    /// Starts a player's game again, with the same identity, and has it join by `invite`.
    pub fn restart(&mut self, index: usize, invite: &str) {
        self.crash(index);
        self.add_twin(index);
        self.players.swap_remove(index);
        self[index].join(invite, "");
        self.until(|table| table[index].peer().lobby_state() != LobbyState::Joining);
    }

    /// Cuts or heals every path between these players and the rest.
    pub fn set_apart(&self, group: &[usize], is_cut: bool) {
        if let Some(Server { network, .. }) = &self.server {
            return group.iter().for_each(|&index| network.set_cut(self[index].id, is_cut));
        }
        for (index, other) in self.players.iter().enumerate() {
            for inside in group.iter().filter(|_| !group.contains(&index)).map(|&one| self[one].id)
            {
                self.wires.set_cut(inside, other.id, is_cut);
                self.wires.set_cut(other.id, inside, is_cut);
            }
        }
    }

    /// Cuts or heals both directions between the host and a player.
    pub fn set_cut(&self, index: usize, is_cut: bool) {
        self.wires.set_cut(self[HOST].id, self[index].id, is_cut);
        self.wires.set_cut(self[index].id, self[HOST].id, is_cut);
    }

    /// Asserts that these players were told of no trouble about themselves, did not reload, kept
    /// their host, and saw no seat pass to the AI.
    #[track_caller]
    pub fn assert_untroubled(&self, players: impl IntoIterator<Item = usize>) {
        for index in players {
            let player = &self[index];
            let trouble = crate::seen!(player, event @ (Event::LobbyLeft(_) | Event::Load { .. } | Event::HostLost(_) | Event::SeatChanged { .. }) => event);
            assert_eq!(trouble, [], "player {index}");
            assert_eq!(self[HOST].states_of(player.id), [], "player {index}");
        }
    }
}

impl Table {
    /// A match in which player K holds seat K, and seat 0 is to act. What led there is forgotten.
    pub fn playing(players: usize) -> Self {
        Self::lobby(players).started()
    }

    /// Starts a match, and does not wait for it.
    pub fn start(&mut self, map: Vec<u8>) {
        let seats = self.seats();
        self[HOST].start_match(7, seats, map);
    }

    pub fn started(mut self) -> Self {
        self.start(b"a small map".into());
        self.until_started();
        self.run(secs(1));
        self.forget();
        self
    }

    /// Waits until these players have the host's log, hashes and game state.
    #[track_caller]
    pub fn until_in_step(&mut self, players: impl IntoIterator<Item = usize> + Clone) {
        self.run(ms(200));
        self.until(|table| {
            let (host, position) = (&table[HOST], table[HOST].position());
            players.clone().into_iter().all(|index| {
                let player = &table[index];
                player.position() == position
                    && player.game == host.game
                    && player.peer().match_phase() != MatchPhase::Loading
            })
        });
    }

    #[track_caller]
    pub fn until_all_in_step(&mut self) {
        self.until_in_step(0..self.players.len());
    }

    /// Waits until these players have one host among them, and its log, hashes and game state. Gives
    /// that host.
    #[track_caller]
    pub fn until_united(&mut self, players: impl IntoIterator<Item = usize> + Clone) -> usize {
        let all = || players.clone().into_iter();
        let host_of = |table: &Self| all().find(|&index| table[index].peer().is_host_ready());
        self.run(ms(200));
        self.until(|table| {
            host_of(table).is_some_and(|host| all().all(|index| table.follows(index, host)))
        });
        host_of(self).unwrap()
    }

    fn follows(&self, index: usize, host: usize) -> bool {
        let (player, host) = (&self[index], &self[host]);
        let is_with_it = |peer: &Peer| {
            peer.host_state() == HostState::Present
                && peer.match_phase() == MatchPhase::Playing
                && peer.lobby().is_ok_and(|lobby| lobby.host == host.id)
        };
        let is_with_it = is_with_it(&player.peer());
        is_with_it && player.position() == host.position() && player.game == host.game
    }

    /// Makes it the turn of seat 1.
    pub fn pass_turn(&mut self) {
        self[HOST].act(Some(Seat(0)), super::game::END_TURN);
        self.until_all_in_step();
    }
}

impl<G> Index<usize> for TableOf<G> {
    type Output = Player<G>;

    fn index(&self, index: usize) -> &Player<G> {
        &self.players[index]
    }
}

impl<G> IndexMut<usize> for TableOf<G> {
    fn index_mut(&mut self, index: usize) -> &mut Player<G> {
        &mut self.players[index]
    }
}

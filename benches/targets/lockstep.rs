//! A lockstep match with the default options, on the direct platform over the seeded network.
//!
//! Every player holds a seat, and the first hosts. Each one's game loop runs at the match's rate,
//! and the loops are evenly out of phase.

use std::time::Duration;

use instep::platform::Platform;
use instep::platform::direct::seeded::SeededNetwork;
use instep::time::Time;
use instep::*;

use crate::lockstep_player::{Player, Submit};
use crate::script::Script;

/// How long a match plays before it is measured, so that its delays have settled.
pub const SETTLING: Duration = Duration::from_secs(10);
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Lockstep {
    pub players: Vec<Player>,
    pub clock: VirtualClock,
    submit: Submit,
    /// From one player's loop to the next one's.
    stagger: Duration,
    next_loop: (Time, usize),
}

impl Lockstep {
    /// A match that has settled. Each player comes with its platform and its script.
    pub fn new<P: Platform + 'static>(
        rate: u32,
        submit: Submit,
        players: impl ExactSizeIterator<Item = (P, Script)>,
    ) -> Self {
        let (clock, count) = (VirtualClock::default(), players.len());
        let new_player = |(platform, script)| Player::new(&clock, platform, script, count);
        let players = players.map(new_player).collect();
        let stagger = Duration::from_secs(1) / rate / count as u32;
        let mut this = Self { players, clock, submit, stagger, next_loop: (Time::ZERO, 0) };
        this.gather();
        this.begin(rate);
        this.play(SETTLING, |_| ());
        assert!(this.players.iter().all(|player| player.is_playing), "the match did not start");
        this
    }

    /// The same, for `count` players whose inputs change on a tenth of frames.
    pub fn on(network: &SeededNetwork, seed: u64, rate: u32, submit: Submit, count: usize) -> Self {
        Self::new(rate, submit, Script::for_all(seed, count, 10).map(|it| (network.add(), it)))
    }

    fn gather(&mut self) {
        self.players[0].driver.peer().create_lobby(&LobbyOptions::default()).unwrap();
        self.await_lobby(0);
        let invite = self.players[0].driver.peer().lobby().unwrap().entrance.invite.clone();
        for index in 1..self.players.len() {
            let mut peer = self.players[index].driver.peer();
            let target = peer.parse_target(&invite).unwrap();
            peer.join_lobby(target, "").unwrap();
            drop(peer);
            self.await_lobby(index);
        }
    }

    fn await_lobby(&mut self, index: usize) {
        let deadline = self.clock.now() + PATIENCE;
        while self.players[index].driver.glance(Peer::lobby_state) != LobbyState::InLobby {
            assert!(self.clock.now() < deadline, "player {index} did not get into the lobby");
            self.play(self.stagger, |_| ());
        }
    }

    fn begin(&mut self, rate: u32) {
        let holders = self.players.iter().map(|player| Some(player.driver.glance(Peer::id)));
        let seats = (0..).map(Seat).zip(holders).collect();
        self.players[0].begin(seats, rate);
    }

    /// Lets `span` pass, and calls `watch` after every moment at which anything happens.
    pub fn play(&mut self, span: Duration, mut watch: impl FnMut(&Self)) {
        let end = self.clock.now() + span;
        while self.clock.now() < end {
            let (due, index) = self.next_loop;
            let next = self.clock.poll_timeout().unwrap_or(end).min(due).min(end);
            self.clock.advance(next - self.clock.now());
            if next == due {
                let player = &mut self.players[index];
                player.run_loop(Seat(index as u32), self.submit);
                assert!(player.disturbance.is_none(), "disturbed by {:?}", player.disturbance);
                self.next_loop = (due + self.stagger, (index + 1) % self.players.len());
            }
            watch(self);
        }
    }
}

//! A lockstep match with the default options, on the direct platform over the seeded network.
//!
//! Every player holds a seat, and the first hosts. Each one's game loop runs at the match's rate,
//! and the loops are evenly out of phase.

use std::time::Duration;

use instep::platform::Platform;
use instep::platform::direct::seeded::SeededNetwork;
use instep::time::Time;
use instep::*;

use crate::script::{Input, Script};

/// How long a match plays before it is measured, so that its delays have settled.
pub const SETTLING: Duration = Duration::from_secs(10);
const PATIENCE: Duration = Duration::from_secs(120);

/// [`Peer::send_input`] or [`Peer::set_input`].
pub type Submit = fn(&mut Peer, Seat, &[u8]) -> Result<()>;

pub struct Lockstep {
    pub players: Vec<Player>,
    pub clock: VirtualClock,
    submit: Submit,
    /// From one player's loop to the next one's.
    stagger: Duration,
    next_loop: (Time, usize),
}

pub struct Player {
    pub driver: Driver,
    /// Each input that it has submitted.
    pub submitted: Vec<Input>,
    script: Script,
    /// The game's state: each seat's latest input.
    held: Vec<Input>,
    is_playing: bool,
}

impl Lockstep {
    /// A match that has settled. Each player comes with its platform and its script.
    pub fn new<P: Platform + 'static>(
        rate: u32,
        submit: Submit,
        players: impl ExactSizeIterator<Item = (P, Script)>,
    ) -> Self {
        let (clock, count) = (VirtualClock::default(), players.len());
        let new_player = |(platform, script)| Player {
            driver: clock.drive(Config::new("Benchmark", "1.0", "Player"), platform).unwrap(),
            submitted: Vec::new(),
            script,
            held: vec![Input::default(); count],
            is_playing: false,
        };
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
        let mut host = self.players[0].driver.peer();
        host.begin_match(0, seats).unwrap();
        let mut options = LockstepOptions::default();
        options.rate = rate;
        host.use_lockstep(&options).unwrap();
        host.write("held", 0, self.players[0].held.as_flattened()).unwrap();
        host.commit(Turn { id: 0, active: Vec::new() }, CheckpointChoice::Default).unwrap();
    }

    /// Lets `span` pass, and calls `watch` after every moment at which anything happens.
    pub fn play(&mut self, span: Duration, mut watch: impl FnMut(&Self)) {
        let end = self.clock.now() + span;
        while self.clock.now() < end {
            let (due, index) = self.next_loop;
            let next = self.clock.poll_timeout().unwrap_or(end).min(due).min(end);
            self.clock.advance(next - self.clock.now());
            if next == due {
                self.players[index].run_loop(Seat(index as u32), self.submit);
                self.next_loop = (due + self.stagger, (index + 1) % self.players.len());
            }
            watch(self);
        }
    }
}

impl Player {
    pub fn timing(&self) -> Timing {
        self.driver.glance(Peer::timing).unwrap()
    }

    fn run_loop(&mut self, seat: Seat, submit: Submit) {
        self.driver.peer().update();
        self.handle_events();
        if !self.is_playing {
            return;
        }
        let input = self.script.next_input();
        submit(&mut self.driver.peer(), seat, &input).unwrap();
        self.submitted.push(input);
        while self.apply_entry() {}
    }

    fn handle_events(&mut self) {
        let mut peer = self.driver.peer();
        while let Some(event) = peer.next_event() {
            match event {
                Event::Load { load, cause: LoadCause::Start, .. } => peer.loaded(load).unwrap(),
                Event::MatchStarted => self.is_playing = true,
                Event::Load { .. }
                | Event::Desync { .. }
                | Event::SeatChanged { .. }
                | Event::LobbyLeft(_) => panic!("the match was disturbed: {event:?}"),
                _ => {}
            }
        }
    }

    fn apply_entry(&mut self) -> bool {
        let mut peer = self.driver.peer();
        let Some(entry) = peer.next_entry().unwrap() else { return false };
        for input in entry.frame().iter().flat_map(|frame| &frame.inputs) {
            self.held[input.seat.0 as usize].copy_from_slice(&input.bytes);
        }
        if entry.is_checkpoint {
            peer.write("held", 0, self.held.as_flattened()).unwrap();
        }
        peer.applied().unwrap();
        true
    }
}

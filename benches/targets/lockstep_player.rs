//! The game of the lockstep benchmarks.

use instep::platform::Platform;
use instep::*;

use crate::script::{Input, Script};

/// [`Peer::send_input`] or [`Peer::set_input`].
pub type Submit = fn(&mut Peer, Seat, &[u8]) -> Result<()>;

pub struct Player {
    pub driver: Driver,
    /// Each input that it has submitted.
    pub submitted: Vec<Input>,
    script: Script,
    /// The game's state: each seat's latest input.
    held: Vec<Input>,
    pub is_playing: bool,
    pub has_found_match: bool,
    pub frames: u64,
    /// What disturbed its match, after which it plays no more.
    pub disturbance: Option<Event>,
}

impl Player {
    pub fn new(
        clock: &VirtualClock,
        platform: impl Platform + 'static,
        script: Script,
        seats: usize,
    ) -> Self {
        let driver = clock.drive(Config::new("Benchmark", "1.0", "Player"), platform).unwrap();
        let (submitted, is_playing, has_found_match, frames) = Default::default();
        Self {
            driver,
            submitted,
            script,
            held: vec![Input::default(); seats],
            is_playing,
            has_found_match,
            frames,
            disturbance: None,
        }
    }

    pub fn begin(&self, seats: Seats, rate: u32) {
        let mut host = self.driver.peer();
        host.begin_match(0, seats).unwrap();
        let mut options = LockstepOptions::default();
        options.rate = rate;
        host.use_lockstep(&options).unwrap();
        host.write("held", 0, self.held.as_flattened()).unwrap();
        host.commit(Turn { id: 0, active: Vec::new() }, CheckpointChoice::Default).unwrap();
    }

    pub fn timing(&self) -> Timing {
        self.driver.glance(Peer::timing).unwrap()
    }

    pub fn run_loop(&mut self, seat: Seat, submit: Submit) {
        self.driver.peer().update();
        self.handle_events();
        if !self.is_playing || self.disturbance.is_some() {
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
                Event::MatchFound => self.has_found_match = true,
                Event::Load { .. }
                | Event::ServerLost(_)
                | Event::Desync { .. }
                | Event::SeatChanged { .. }
                | Event::LobbyLeft(_) => _ = self.disturbance.get_or_insert(event),
                _ => {}
            }
        }
    }

    fn apply_entry(&mut self) -> bool {
        let mut peer = self.driver.peer();
        let Some(entry) = peer.next_entry().unwrap() else { return false };
        self.frames += u64::from(entry.frame().is_some());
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

//! Lockstep and state sync.

mod bad_inputs;
mod fixture;
mod inputs;
mod pace;
mod race;
mod recovery;
mod replays;
mod served;
mod starting;
mod state_sync;

use self::race::*;
use crate::seen;
use crate::support::*;

type Track = TableOf<Race>;

/// Frames or ticks a second, unless a test says otherwise.
const RATE: u32 = 50;

/// Chooses the mode of a match that is begun.
type Choose = fn(&mut Peer) -> Result<()>;

const LOCKSTEP: Choose = |peer| peer.use_lockstep(&lockstep(|_| {}));
const STATE_SYNC: Choose = |peer| peer.use_state_sync(&state_sync(RATE));
const BOTH: [Choose; 2] = [LOCKSTEP, STATE_SYNC];

fn state_sync(rate: u32) -> StateSyncOptions {
    let mut options = StateSyncOptions::default();
    options.rate = rate;
    options
}

fn lockstep(change: impl FnOnce(&mut LockstepOptions)) -> LockstepOptions {
    let mut options = LockstepOptions::default();
    options.rate = RATE;
    change(&mut options);
    options
}

/// A 100 ms round trip with 10 ms of jitter, at 20 Mbit/s.
fn bad_link(loss_percent: u32) -> Conditions {
    Conditions {
        delay: ms(50),
        jitter: ms(10),
        loss_per_million: loss_percent * 10_000,
        bytes_per_second: Some(2_500_000),
        ..Conditions::default()
    }
}

fn delayed(millis: u64) -> Conditions {
    Conditions { delay: ms(millis), ..Conditions::default() }
}

impl Player<Race> {
    fn begin_race(&mut self, seats: Seats, choose: impl FnOnce(&mut Peer) -> Result<()>) {
        let mut peer = self.driver.peer();
        let world = World { runners: vec![Runner::default(); seats.len()], ..World::default() };
        peer.begin_match(7, seats).unwrap();
        choose(&mut peer).unwrap();
        world.write(&mut peer);
        peer.commit(Turn::default(), CheckpointChoice::Default).unwrap();
    }

    fn timing(&self) -> Timing {
        self.peer().timing().unwrap()
    }

    fn runner(&self, seat: usize) -> Runner {
        self.game.world.runners[seat]
    }

    fn hold(&self, seat: usize, speed: i8) {
        self.peer().set_input(Seat(seat as u32), &hold(speed)).unwrap();
    }

    fn tap(&mut self, seat: usize) {
        self.tap_with(seat, 0);
    }

    fn tap_with(&mut self, seat: usize, bytes: usize) {
        self.game.taps += 1;
        self.peer().send_input(Seat(seat as u32), &tap(self.game.taps, bytes)).unwrap();
    }

    fn set_tempo(&self, is_paused: bool, speed_percent: u32) {
        self.peer().set_tempo(Tempo { is_paused, speed_percent }).unwrap();
    }

    fn desyncs(&self) -> Vec<MemberId> {
        seen!(self, Event::Desync { member, .. } => member)
    }
}

impl Track {
    /// A lobby that lets strangers join its match.
    fn open_lobby(players: usize) -> Self {
        let mut track = Self::new();
        (0..players).for_each(|_| _ = track.add(config("Player")));
        track.gather_with(|options| options.late_join = true);
        track
    }

    /// A match in which player K holds seat K. What led there is forgotten.
    fn racing(players: usize, choose: impl FnOnce(&mut Peer) -> Result<()>) -> Self {
        Self::lobby(players).raced(choose)
    }

    fn raced(self, choose: impl FnOnce(&mut Peer) -> Result<()>) -> Self {
        let seats = self.seats();
        self.raced_by(seats, choose)
    }

    fn raced_by(mut self, seats: Seats, choose: impl FnOnce(&mut Peer) -> Result<()>) -> Self {
        self[HOST].begin_race(seats, choose);
        self.until_started();
        self.run(secs(2));
        self.forget();
        self
    }

    /// Has a new player join the match that is on.
    fn add_spectator(&mut self) -> usize {
        let index = self.add(config("Spectator"));
        self.join(index, "");
        assert_eq!(self[index].endings(), []);
        index
    }

    /// Runs, while these players tap for their own seats in every third update.
    fn run_tapping(&mut self, span: Duration, players: impl IntoIterator<Item = usize> + Clone) {
        let end = self.clock.now() + span;
        while self.clock.now() < end {
            players.clone().into_iter().for_each(|index| self[index].tap(index));
            (0..3).for_each(|_| self.frame());
        }
    }

    /// How many frames a player's game goes on by in this time.
    fn progress(&mut self, index: usize, span: Duration) -> u64 {
        let before = self[index].game.world.frame;
        self.run(span);
        self[index].game.world.frame - before
    }

    /// Waits until these players are within half a second of `host`, each in a state that it had.
    #[track_caller]
    fn until_with(&mut self, host: usize, players: impl IntoIterator<Item = usize> + Clone) {
        self.run(secs(1));
        let start = self.clock.now();
        self.until(|track| {
            let host = &track[host].game;
            let is_with_it = |index: usize| {
                let world = &track[index].game.world;
                host.history.get(&world.frame) == Some(world)
                    && world.frame + u64::from(RATE / 2) >= host.world.frame
                    && track[index].peer().match_phase() == MatchPhase::Playing
            };
            let astray = players.clone().into_iter().find(|&index| !is_with_it(index));
            assert!(track.clock.now() - start < secs(60), "{astray:?} is not with the host");
            astray.is_none()
        });
    }

    #[track_caller]
    fn until_together(&mut self) {
        self.until_with(HOST, 0..self.players.len());
    }

    /// Asserts that `host` has counted each tap of these players once, and in order.
    #[track_caller]
    fn assert_taps_counted(&self, host: usize, players: impl IntoIterator<Item = usize>) {
        for index in players {
            let Runner { taps, stray_taps, .. } = self[host].runner(index);
            assert_eq!((taps, stray_taps), (self[index].game.taps.into(), 0), "seat {index}");
        }
    }

    /// Has `host` end the match, and waits for everyone to hear.
    fn finish(&mut self, host: usize) {
        self.until(|track| match track[host].peer().begin_end() {
            Err(error) if error.status() == Status::Busy => false,
            begun => begun.map(|()| true).unwrap(),
        });
        let mut peer = self[host].peer();
        self[host].game.world.write(&mut peer);
        peer.commit(Turn::default(), CheckpointChoice::Default).unwrap();
        drop(peer);
        self.run(secs(2));
    }
}

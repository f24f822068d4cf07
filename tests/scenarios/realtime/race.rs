//! Race: each seat has a runner, which holds a speed and counts its taps. One loop plays it in both
//! modes.

use std::collections::{BTreeMap, VecDeque};

use crate::support::*;

const HOLD: u8 = 0;
const TAP: u8 = 1;

/// The input of a speed, which holds until the next.
pub fn hold(speed: i8) -> [u8; 2] {
    [HOLD, speed as u8]
}

/// The input of a seat's tap with this number, padded to `bytes`. The first is 1.
pub fn tap(number: u32, bytes: usize) -> Vec<u8> {
    let mut input = [&[TAP][..], &number.to_le_bytes()].concat();
    input.extend(noise(bytes.saturating_sub(input.len())));
    input
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Runner {
    pub place: i64,
    pub speed: i64,
    pub taps: i64,
    /// The taps that were not the one after the last.
    pub stray_taps: i64,
    /// The frames in which it was missing.
    pub missed: i64,
    /// The frames in which the AI played it.
    pub coasted: i64,
}

impl Runner {
    pub fn take(&mut self, input: &[u8]) {
        match *input {
            [HOLD, speed] => self.speed = (speed as i8).into(),
            [TAP, a, b, c, d, ..] => {
                self.taps += 1;
                self.stray_taps +=
                    i64::from(i64::from(u32::from_le_bytes([a, b, c, d])) != self.taps);
            }
            _ => {}
        }
    }
}

/// The game's state.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct World {
    pub frame: u64,
    /// Every frame's shared roll, stirred together.
    pub dice: u64,
    pub runners: Vec<Runner>,
    /// Stirred into every frame, and in no record, so a load clears it.
    pub cache: u64,
}

impl World {
    /// Runs the frame in hand, and gives it.
    pub fn step(&mut self, peer: &mut Peer) -> Frame {
        let frame = peer.frame().unwrap().clone();
        self.frame += 1;
        assert_eq!(frame.number, self.frame, "a frame was skipped or repeated");
        self.dice = self.dice.rotate_left(7) ^ peer.random().next_u64() ^ self.cache;
        for input in &frame.inputs {
            self.runners[input.seat.0 as usize].take(&input.bytes);
        }
        for (seat, runner) in (0..).map(Seat).zip(&mut self.runners) {
            let presence = peer.presence(seat).unwrap();
            runner.missed += i64::from(presence == Presence::Missing);
            runner.coasted += i64::from(presence == Presence::Ai);
            runner.place += runner.speed;
        }
        frame
    }

    pub fn write(&self, peer: &mut Peer) {
        peer.write("race", 0, [self.frame, self.dice].map(u64::to_le_bytes).as_flattened())
            .unwrap();
        for (id, runner) in (0..).zip(&self.runners) {
            let Runner { place, speed, taps, stray_taps, missed, coasted } = *runner;
            let fields = [place, speed, taps, stray_taps, missed, coasted];
            peer.write("runners", id, fields.map(i64::to_le_bytes).as_flattened()).unwrap();
        }
    }

    pub fn read(peer: &Peer) -> Self {
        let fields = |table, id| peer.read(table, id).unwrap().unwrap().as_chunks::<8>().0;
        let runner = |id| {
            let field = |index: usize| i64::from_le_bytes(fields("runners", id)[index]);
            let [place, speed, taps, stray_taps, missed, coasted] = std::array::from_fn(field);
            Runner { place, speed, taps, stray_taps, missed, coasted }
        };
        let [frame, dice] = [0, 1].map(|index| u64::from_le_bytes(fields("race", 0)[index]));
        Self { frame, dice, runners: peer.ids("runners").unwrap().map(runner).collect(), cache: 0 }
    }

    /// Applies the lockstep entry just taken, and gives its frame if it is one.
    pub fn apply(&mut self, peer: &mut Peer, entry: &Entry) -> Option<Frame> {
        let frame = (entry.kind() == EntryKind::Frame).then(|| self.step(peer));
        if entry.is_checkpoint {
            self.write(peer);
        }
        peer.applied().unwrap();
        frame
    }
}

/// Changes to the table "props", by id. `None` removes the record.
pub type Props = Vec<(u64, Option<Vec<u8>>)>;

/// The state, and what a test wants to know or to go wrong.
#[derive(Default)]
pub struct Race {
    pub world: World,
    /// Every state that it has had, by frame.
    pub history: BTreeMap<u64, World>,
    /// Every frame that it has run.
    pub frames: Vec<Frame>,
    /// Every tick that it has been sent.
    pub ticks: Vec<Tick>,
    /// The props that the last tick listed as changed.
    pub changed_props: Vec<u64>,
    /// The most frames that one update has handed it.
    pub longest_burst: usize,
    /// How many taps its player has made.
    pub taps: u32,
    /// Its state goes wrong before it runs this frame.
    pub diverges_at: Option<u64>,
    /// As the host of state sync, it makes one of these in each tick.
    pub script: VecDeque<Props>,
}

impl Race {
    fn reach(&mut self, world: World) {
        self.history.insert(world.frame, world.clone());
        self.world = world;
    }

    fn apply_entries(&mut self, peer: &mut Peer) {
        while let Some(entry) = peer.next_entry().unwrap() {
            if self.diverges_at.take_if(|frame| *frame == self.world.frame + 1).is_some() {
                self.world.runners[0].place ^= 1;
            }
            self.frames.extend(self.world.apply(peer, &entry));
            self.reach(self.world.clone());
        }
    }

    fn make_ticks(&mut self, peer: &mut Peer) {
        while peer.begin_tick().unwrap() {
            self.frames.push(self.world.step(peer));
            self.world.write(peer);
            for (id, content) in self.script.pop_front().unwrap_or_default() {
                match content {
                    Some(content) => peer.write("props", id, &content).unwrap(),
                    None => peer.remove("props", id).unwrap(),
                }
            }
            peer.commit_tick().unwrap();
            self.reach(self.world.clone());
        }
    }

    fn take_tick(&mut self, peer: &mut Peer) {
        let Some(tick) = peer.next_tick().unwrap() else { return };
        let changed = peer.changed_records().unwrap().expect("a tick lists its records");
        self.changed_props = changed.filter(|it| it.0 == "props").map(|it| it.1).collect();
        self.reach(World::read(peer));
        assert_eq!(tick.number, self.world.frame, "the store is of another tick");
        self.ticks.push(tick);
    }
}

impl Loop for Race {
    const FRAME: Duration = ms(10);

    fn frame(player: &mut Player<Self>) {
        let load = player.take_load();
        let (race, peer) = (&mut player.game, &mut *player.driver.peer());
        if let Some(load) = load {
            race.reach(World::read(peer));
            race.world.write(peer);
            peer.loaded(load).unwrap();
        }
        if !player.holds_entries {
            let before = race.frames.len();
            match peer.timing().map(|timing| timing.netcode) {
                Ok(Netcode::StateSync) => {
                    race.make_ticks(peer);
                    race.take_tick(peer);
                }
                _ => race.apply_entries(peer),
            }
            race.longest_burst = race.longest_burst.max(race.frames.len() - before);
        }
    }
}

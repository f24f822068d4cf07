//! What a seed decides before anything happens.

use std::time::Duration;

use instep::{
    Conditions, Config, LobbyOptions, LockstepOptions, MemberId, Netcode, StateSyncOptions,
};

use crate::dice::{Dice, ms};
use crate::faults::Fault;

#[derive(Debug)]
pub struct Plan {
    pub netcode: Netcode,
    /// `None` for turns.
    pub realtime: Option<Realtime>,
    pub peers: u64,
    /// Those who are given no seat at a match's start.
    pub spectators: Vec<MemberId>,
    /// Those who misbehave while they are not the host.
    pub liars: Vec<MemberId>,
    pub ai_seats: u64,
    pub late_join: bool,
    pub is_simultaneous: bool,
    pub turn_limit: Option<Duration>,
    pub salted_rolls: bool,
    /// About one action in this many is a checkpoint.
    pub checkpoint_odds: u64,
    pub has_small_limits: bool,
    pub map_bytes: usize,
    pub padding_bytes: u64,
    /// The longest that a player thinks.
    pub pace_ms: u64,
    /// A match that has this many actions or taps is ended, and another is started.
    pub match_actions: usize,
    pub network: Conditions,
    /// How long the first lobby waits for its match.
    pub lobby: Duration,
    /// How long faults go on.
    pub storm: Duration,
    /// Each run has only some kinds, so that no kind always hides another.
    pub faults: Vec<Fault>,
    /// The longest time between two faults.
    pub calm_ms: u64,
}

#[derive(Debug, Clone, Copy)]
pub struct Realtime {
    pub rate: u32,
    pub checkpoint_frames: u32,
    /// How long a frame waits for a late seat.
    pub wait: Duration,
    pub min_input_delay: Duration,
    /// The longest that a game takes to draw a frame. The shortest is half of that.
    pub render_ms: u64,
    pub frames_per_update: u32,
    /// A held input changes about this often.
    pub stick_ms: u64,
    /// Whoever starts a match takes no seat in it.
    pub is_dedicated: bool,
}

impl Realtime {
    fn draw(netcode: Netcode, dice: &mut Dice) -> Self {
        // A run costs in proportion to its rate, and most faults care little about it.
        let rate = match dice.one_in(20) {
            true => dice.among([1, 30, 30, 60, 60, 120]),
            false => dice.among([5, 10, 10, 10, 15, 20]),
        };
        let is_waiting = netcode == Netcode::Lockstep && dice.one_in(3);
        let render_ms = if dice.one_in(20) { 16 } else { dice.among([70, 130, 200, 300]) };
        let mut realtime = Self {
            rate,
            checkpoint_frames: dice.among([1, 3, 10, 30, 100]),
            wait: if is_waiting { dice.among([ms(30), ms(300), ms(2000)]) } else { ms(0) },
            min_input_delay: dice.among([ms(0), ms(0), ms(100), ms(400)]),
            render_ms: render_ms.min(8000 / u64::from(rate)),
            frames_per_update: dice.among([4, 16]),
            stick_ms: dice.among([1, 1000, 20_000]),
            is_dedicated: dice.one_in(4),
        };
        if !realtime.keeps_up_at(100) {
            realtime.frames_per_update = 16;
        }
        realtime
    }

    /// Whether a game can have twice the frames that fall due at this speed, and so catch up.
    pub fn keeps_up_at(&self, speed_percent: u32) -> bool {
        let per_second = u64::from(self.rate * speed_percent / 100);
        2 * per_second * self.render_ms <= 1000 * u64::from(self.frames_per_update)
    }

    pub fn state_sync_options(&self) -> StateSyncOptions {
        let mut options = StateSyncOptions::default();
        options.rate = self.rate;
        options
    }

    pub fn lockstep_options(&self) -> LockstepOptions {
        let mut options = LockstepOptions::default();
        (options.rate, options.checkpoint_frames) = (self.rate, self.checkpoint_frames);
        (options.wait, options.min_input_delay) = (self.wait, self.min_input_delay);
        options
    }
}

impl Plan {
    pub fn draw(netcode: Netcode, dice: &mut Dice) -> Self {
        let realtime = (netcode != Netcode::Turns).then(|| Realtime::draw(netcode, dice));
        let most = match realtime {
            None => dice.among([3, 5, 5, 5, 5, 8, 8, 16]),
            Some(_) if dice.one_in(30) => 16,
            Some(_) => dice.among([3, 4, 4, 5, 5, 8]),
        };
        let peers = dice.within(2..=most);
        let odds = dice.among([2, 3, 6]);
        let mut faults = Vec::from_iter(Fault::of(netcode).filter(|_| dice.one_in(odds)));
        faults.extend(dice.pick(Fault::OF_HOSTS));
        let spectators = (1..=peers).filter(|_| dice.one_in(6)).map(MemberId).collect();
        let liars = match faults.iter().any(|fault| fault.is_lie()) {
            true => (0..=peers / 8).map(|_| MemberId(dice.within(1..=peers))).collect(),
            false => Vec::new(),
        };
        let network = Conditions {
            delay: dice.millis(1..=100),
            jitter: dice.millis(0..=20),
            bytes_per_second: dice.among([None, Some(1 << 20), Some(100 << 10)]),
            ..Conditions::default()
        };
        let mut plan = Self {
            netcode,
            realtime,
            peers,
            spectators,
            liars,
            ai_seats: dice.among([0, 0, 1, 2]),
            late_join: !dice.one_in(3),
            is_simultaneous: dice.one_in(2),
            turn_limit: dice.one_in(3).then(|| dice.millis(500..=8000)),
            salted_rolls: dice.one_in(3),
            checkpoint_odds: dice.among([1, 1, 3, 30]),
            has_small_limits: dice.one_in(3),
            map_bytes: dice.among([0, 100, 100, 2000, 2000, 2000, 20_000, 150_000]),
            padding_bytes: dice.among([0, 0, 100, 8000]),
            pace_ms: dice.among([150, 400, 1000]) * peers,
            match_actions: dice.among([15, 60, 400, 400]),
            network,
            lobby: dice.among([ms(1500), ms(3000), ms(3000), ms(15_000)]),
            storm: dice.millis(15_000..=60_000),
            faults,
            calm_ms: dice.among([1500, 5000, 15_000]),
        };
        if realtime.is_some() {
            plan.hasten(dice);
        }
        plan
    }

    /// In real time every second costs, so the same happens in fewer.
    fn hasten(&mut self, dice: &mut Dice) {
        (self.storm, self.calm_ms, self.lobby) = (self.storm / 2, self.calm_ms / 2, self.lobby / 2);
        self.turn_limit = None;
        self.map_bytes = match self.netcode == Netcode::StateSync && dice.one_in(100) {
            // Past what one update may hold, so that each change of it comes as a load.
            true => 1100 << 10,
            false if dice.one_in(2) => self.map_bytes.min(2000),
            false => self.map_bytes,
        };
        if self.map_bytes > 1 << 20 {
            (self.network.bytes_per_second, self.match_actions) = (None, 30);
        }
    }

    /// A held input changes at one drawn frame in this many.
    pub fn stick_odds(&self) -> u64 {
        self.realtime.map_or(1, |it| it.stick_ms.div_ceil(it.render_ms))
    }

    pub fn config(&self, id: MemberId) -> Config {
        let mut config = Config::new("Sim", "1", &format!("Player {id}"));
        config.salted_rolls = self.salted_rolls;
        if let Some(realtime) = self.realtime {
            config.frames_per_update = realtime.frames_per_update;
        }
        if self.has_small_limits {
            config.limits.payload_bytes = 16 << 10;
            config.limits.log_bytes = 64 << 10;
            config.limits.retained_bytes = 2 << 10;
        }
        config
    }

    /// What the whole run may have in use at once. A peer has a few copies of the state and a log.
    /// Within their limit, it may also retain checkpoints.
    pub fn most_mib(&self, tags: u64, span: Duration) -> isize {
        let frames = self.realtime.map_or(0, |it| u64::from(it.rate) * span.as_secs());
        let actions = tags.max(1000) + frames;
        let (maps, entries) = if self.has_small_limits { (8, 50) } else { (24, actions) };
        let entry_bytes = 1000 + self.padding_bytes / 2;
        // What may wait in its queue, in its host's intake and on the way between them.
        let inputs = if self.realtime.is_some() { 1 << 20 } else { 0 };
        let each = (256 << 10) + inputs + maps * self.map_bytes as u64 + entries * entry_bytes;
        1 + ((self.peers * each) >> 20) as isize
    }

    pub fn lobby_options(&self) -> LobbyOptions {
        let mut options = LobbyOptions::default();
        (options.max_members, options.late_join) = (self.peers as u32, self.late_join);
        options
    }
}

//! What a seed decides before anything happens.

use std::time::Duration;

use instep::{Conditions, Config, LobbyOptions, MemberId};

use crate::dice::{Dice, ms};
use crate::faults::Fault;

#[derive(Debug)]
pub struct Plan {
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
    /// A match that has this many actions is ended, and another is started.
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

impl Plan {
    pub fn draw(dice: &mut Dice) -> Self {
        let most = dice.among([3, 5, 5, 5, 5, 8, 8, 16]);
        let peers = dice.within(2..=most);
        let odds = dice.among([2, 3, 6]);
        let mut faults = Vec::from_iter(Fault::all().filter(|_| dice.one_in(odds)));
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
        Self {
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
        }
    }

    pub fn config(&self, id: MemberId) -> Config {
        let mut config = Config::new("Sim", "1", &format!("Player {id}"));
        config.salted_rolls = self.salted_rolls;
        if self.has_small_limits {
            config.limits.payload_bytes = 16 << 10;
            config.limits.log_bytes = 64 << 10;
            config.limits.retained_bytes = 2 << 10;
        }
        config
    }

    /// What the whole run may have in use at once. A peer has a few copies of the state and a log.
    /// Within their limit, it may also retain checkpoints.
    pub fn most_mib(&self, actions: u64) -> isize {
        let (maps, entries) = if self.has_small_limits { (8, 50) } else { (24, actions) };
        let entry_bytes = 1000 + self.padding_bytes / 2;
        let each = (256 << 10) + maps * self.map_bytes as u64 + entries * entry_bytes;
        1 + ((self.peers * each) >> 20) as isize
    }

    pub fn lobby_options(&self) -> LobbyOptions {
        let mut options = LobbyOptions::default();
        (options.max_members, options.late_join) = (self.peers as u32, self.late_join);
        options
    }
}

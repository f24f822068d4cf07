//! A member's sense of the sequencer's clock: when its game gets each frame, and when its inputs
//! must leave.
//!
//! Both come from one measure, the time at which a frame arrives if nothing holds it up. The game
//! gets it later than that by the worst recent hold-up. An input leaves earlier than that by the
//! round trip, and by the same margin.

use std::time::Duration;

use crate::action_log::{Ledger, Tempo};
use crate::math::Fixed;
use crate::realtime::{SLACK, fraction};
use crate::time::Time;

/// A longer hold-up is an outage, which is better stalled on than buffered against.
const MAX_HOLD_UP: Duration = Duration::from_millis(300);
/// A hold-up is remembered for one or two such spans. About one frame in that many outdoes them.
const WINDOW_FRAMES: u64 = 128;
/// The measure slips by this part of each frame, so that it follows a path that has got longer.
const SLIP: u32 = 32;
/// Each frame makes up for this part of how far off it is.
const STEERING: u32 = 8;
/// How many times faster than real time a game catches up.
const MAX_CATCH_UP: u32 = 4;

pub(crate) struct Playout {
    /// The newest frame that has come.
    newest: u64,
    /// When it would have come with no hold-up. Unknown until one has come at this tempo.
    anchor: Option<Time>,
    tempo: Tempo,
    period: Duration,
    /// The worst of the last window, and of this one.
    hold_ups: [Duration; 2],
    /// When the game was due its last frame, and is due the next.
    step: Option<(Time, Time)>,
    is_stalled: bool,
    /// How many frames were waiting when the game took the first after its load.
    missed_in_load: Option<u64>,
    pub stalls: u64,
}

impl Playout {
    pub fn new(ledger: &Ledger) -> Self {
        Self {
            newest: ledger.actions,
            anchor: None,
            tempo: ledger.tempo,
            period: ledger.period(),
            hold_ups: Default::default(),
            step: None,
            is_stalled: false,
            missed_in_load: None,
            stalls: 0,
        }
    }

    /// The game starts over from a checkpoint. What is known of the link stays.
    pub fn restarted(self, ledger: &Ledger) -> Self {
        Self { hold_ups: self.hold_ups, stalls: self.stalls, ..Self::new(ledger) }
    }

    /// Notes what has come since the last call. The game has `applied` that frame.
    pub fn observe(&mut self, now: Time, head: &Ledger, applied: u64) {
        if head.tempo != self.tempo {
            (self.tempo, self.period, self.anchor) = (head.tempo, head.period(), None);
        }
        if head.actions <= self.newest {
            return;
        }
        if let Some((_, due_at)) = self.step.as_mut().filter(|_| applied == self.newest) {
            *due_at = now.max(*due_at);
        }
        if head.actions / WINDOW_FRAMES != self.newest / WINDOW_FRAMES {
            self.hold_ups = [self.hold_ups[1], Duration::ZERO];
        }
        let hold_up = now - self.arrival(self.newest + 1, now);
        if hold_up <= MAX_HOLD_UP {
            self.hold_ups[1] = hold_up.max(self.hold_ups[1]);
        }
        let expected =
            self.arrival(head.actions, now) + self.span(head.actions - self.newest) / SLIP;
        let is_outage = now - expected > MAX_HOLD_UP;
        let anchor = if is_outage { now } else { expected.min(now) };
        self.anchor = Some(anchor).filter(|_| !self.tempo.is_paused);
        self.newest = head.actions;
    }

    fn span(&self, frames: u64) -> Duration {
        self.period.saturating_mul(frames.try_into().unwrap_or(u32::MAX))
    }

    /// When a frame comes, or came, with no hold-up.
    fn arrival(&self, frame: u64, now: Time) -> Time {
        let (ahead, behind) =
            (frame.saturating_sub(self.newest), self.newest.saturating_sub(frame));
        self.anchor.unwrap_or(now) + self.span(ahead) - self.span(behind)
    }

    /// How long a frame that was not held up waits for the game.
    pub fn buffer(&self) -> Duration {
        self.hold_ups[0].max(self.hold_ups[1]) + self.period.min(MAX_HOLD_UP / 4) / 4
    }

    /// The last frame whose inputs must have left by now, if they take `delay`.
    pub fn input_frame(&self, now: Time, delay: Duration) -> u64 {
        // With no frames flowing, the next is answered for, or a sequencer that waits never starts.
        let since = self.anchor.map_or(self.period, |anchor| (now - anchor).min(self.patience()));
        self.newest.saturating_add(((since + delay).as_nanos() / self.period.as_nanos()) as u64)
    }

    /// When [`Self::input_frame`] gets to `frame`, if it does with no more frames coming.
    pub fn input_time(&self, frame: u64, delay: Duration) -> Option<Time> {
        let anchor = self.anchor?;
        Some(self.arrival(frame, anchor) - delay).filter(|&at| at - anchor <= self.patience())
    }

    /// How long we take the sequencer to be running, with no frame to show for it. If it has
    /// stopped, the frames that we answer for meanwhile can take no input when it goes on.
    fn patience(&self) -> Duration {
        self.period + MAX_HOLD_UP
    }

    pub fn is_due(&self, now: Time) -> bool {
        self.step.is_none_or(|(_, due_at)| due_at <= now)
    }

    /// The game has taken `frame`. The next comes a little sooner or later, to get back on course.
    pub fn take(&mut self, now: Time, frame: u64) {
        self.missed_in_load.get_or_insert(self.newest.saturating_sub(frame));
        let taken_at = self.step.map_or(now, |(_, due_at)| due_at.max(now - SLACK));
        let (plain, ideal) =
            (taken_at + self.period, self.arrival(frame.saturating_add(1), now) + self.buffer());
        let sooner = ((plain - ideal) / STEERING).min(self.period - self.period / MAX_CATCH_UP);
        let later = (ideal - plain).min(self.period) / STEERING;
        (self.step, self.is_stalled) = (Some((taken_at, plain + later - sooner)), false);
    }

    /// How many frames wait after `frame`, less those that the game runs in the time of a load.
    pub fn backlog_past_a_load(&self, frame: u64) -> u64 {
        let load = self.missed_in_load.unwrap_or(0).saturating_mul(MAX_CATCH_UP.into());
        self.newest.saturating_sub(frame).saturating_sub(load)
    }

    /// The game has asked for a frame, and we have none.
    pub fn starve(&mut self, now: Time) {
        if self.step.is_some() && self.is_due(now) && !self.tempo.is_paused && !self.is_stalled {
            (self.is_stalled, self.stalls) = (true, self.stalls + 1);
        }
    }

    pub fn fraction(&self, now: Time) -> Fixed {
        self.step.map_or(Fixed::ONE, |(last, next)| fraction(now - last, next - last))
    }
}

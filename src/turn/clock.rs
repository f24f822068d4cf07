//! The turn limit. The host keeps the time, and members count on from its latest reading.

use std::time::Duration;

use crate::config::Timeouts;
use crate::time::Time;
use crate::wire::Reading;

/// How long the present turn may still take.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct TurnClock {
    /// What each turn starts with.
    pub limit: Duration,
    /// Zero once the turn has expired.
    pub left: Duration,
    /// An active player is loading, no seat is active, or the host is lost or not ready.
    pub is_paused: bool,
}

#[derive(Default)]
pub(crate) struct TurnTimer {
    /// `None` with no limit.
    reading: Option<Reading>,
    read_at: Time,
    /// How long the present turn has waited for its player, and whether it is waiting.
    waited: Duration,
    is_waiting: bool,
}

/// Whether a turn can be played.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pace {
    Running,
    /// Its player is loading.
    Waiting,
    Stopped,
}

impl TurnTimer {
    pub fn read(&self, now: Time) -> Option<Reading> {
        self.reading.map(|reading| match reading.is_running {
            true => Reading { left: reading.left.saturating_sub(now - self.read_at), ..reading },
            false => reading,
        })
    }

    pub fn clock(&self, now: Time) -> Option<TurnClock> {
        let Reading { limit, left, is_running, .. } = self.read(now)?;
        Some(TurnClock { limit, left, is_paused: !is_running })
    }

    pub fn set(&mut self, now: Time, reading: Option<Reading>) {
        (self.reading, self.read_at) = (reading, now);
    }

    /// Sets the limit, which the present turn then has in full.
    pub fn set_limit(&mut self, now: Time, limit: Option<Duration>) {
        let full = |limit| Reading { limit, turn_id: None, left: limit, is_running: false };
        self.set(now, limit.map(full));
    }

    /// Starts over for another match.
    pub fn reset(&mut self, now: Time) {
        self.set_limit(now, self.reading.map(|reading| reading.limit));
    }

    /// Stops at the latest reading, so that the time it took to miss the host costs nobody a turn.
    pub fn hold(&mut self) {
        self.reading.iter_mut().for_each(|reading| reading.is_running = false);
    }

    pub fn pause(&mut self, now: Time) {
        self.set(now, self.read(now));
        self.hold();
    }

    /// Times this turn, and says whether that is more than counting on.
    ///
    /// A step is no longer than the silence timeout, so that a machine that slept ends no turn. A
    /// turn waits no longer than the stall timeout in all, so that a player cannot load for ever.
    pub fn tick(&mut self, now: Time, timeouts: &Timeouts, turn_id: u64, pace: Pace) -> bool {
        let step = (now - self.read_at).min(timeouts.silence);
        let Some(before) = self.read(self.read_at + step) else { return false };
        let mut left = before.left;
        if before.turn_id != Some(turn_id) {
            (left, self.waited) = (before.limit, Duration::ZERO);
        } else if self.is_waiting {
            self.waited += step;
        }
        self.is_waiting = pace == Pace::Waiting && self.waited < timeouts.stall;
        let is_running = pace != Pace::Stopped && !self.is_waiting;
        let after = Reading { turn_id: Some(turn_id), left, is_running, ..before };
        self.set(now, Some(after));
        after != before
    }

    /// The turn whose time is up, and that can still be played.
    pub fn expired(&self) -> Option<u64> {
        self.reading.filter(|it| it.left.is_zero() && (it.is_running || self.is_waiting))?.turn_id
    }

    pub fn poll_timeout(&self) -> Option<Time> {
        let running = self.reading.filter(|it| it.is_running && !it.left.is_zero());
        running.map(|reading| self.read_at + reading.left)
    }
}

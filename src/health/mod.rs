//! Whether the other end of a link is alive, how far away it is, and whether it behaves.

mod allowance;

use std::time::Duration;

pub(crate) use self::allowance::Allowance;
use crate::codes::Reason;
use crate::config::Timeouts;
use crate::link::Ending;
use crate::time::Time;

/// What we have heard on one link. Any message counts as life, a chunk as much as a heartbeat.
pub(crate) struct Pulse {
    heard_at: Time,
    /// When the newest ping to be answered was sent.
    answered: Time,
    round_trip: Duration,
    /// The one before that.
    earlier: Option<Duration>,
}

impl Pulse {
    pub fn new(now: Time) -> Self {
        Self { heard_at: now, answered: Time::ZERO, round_trip: Duration::ZERO, earlier: None }
    }

    pub fn handle_message(&mut self, now: Time) {
        self.heard_at = now;
    }

    /// A pong carries its ping's time, so any number of pings may be in flight.
    pub fn handle_pong(&mut self, now: Time, sent: Time) {
        if (self.answered..=now).contains(&sent) {
            self.earlier = Some(self.round_trip).filter(|it| !it.is_zero());
            self.answered = sent;
            self.round_trip = now - sent;
        }
    }

    /// The shorter of the last two, so that one ping that was held up does not count.
    pub fn usual_round_trip(&self) -> Duration {
        self.round_trip.min(self.earlier.unwrap_or(Duration::MAX))
    }

    pub fn ping_ms(&self) -> u32 {
        self.round_trip.as_millis().try_into().unwrap_or(u32::MAX)
    }

    pub fn is_silent(&self, now: Time, timeouts: &Timeouts) -> bool {
        now >= self.heard_at + timeouts.silence
    }

    /// Refuses a link that has been silent for too long to keep.
    pub fn check(&self, now: Time, timeouts: &Timeouts) -> Result<(), Ending> {
        match now >= self.heard_at + timeouts.link {
            true => Err(Ending::new(
                Reason::TimedOut,
                format_args!("nothing was heard for {:?}", timeouts.link),
            )),
            false => Ok(()),
        }
    }

    /// When more silence will change one of the answers above.
    pub fn poll_timeout(&self, now: Time, timeouts: &Timeouts) -> Time {
        self.heard_at + if self.is_silent(now, timeouts) { timeouts.link } else { timeouts.silence }
    }
}

/// The timer of our own heartbeats.
pub(crate) struct Heartbeat {
    due_at: Time,
}

impl Heartbeat {
    pub fn new(now: Time) -> Self {
        Self { due_at: now }
    }

    /// Whether one is due. Those that were missed are not made up for.
    pub fn beat(&mut self, now: Time, timeouts: &Timeouts) -> bool {
        let is_due = now >= self.due_at;
        if is_due {
            self.due_at = now + timeouts.heartbeat;
        }
        is_due
    }

    pub fn poll_timeout(&self) -> Time {
        self.due_at
    }
}

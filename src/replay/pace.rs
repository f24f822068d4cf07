//! When a replay's next entry is due.

use std::time::Duration;

use crate::error::{Result, ensure};
use crate::math::Fixed;
use crate::realtime::fraction;
use crate::time::Time;

/// In place of a percentage: every entry as soon as the game takes it.
pub const FULL_SPEED: u32 = u32::MAX;

/// How much of a hold-up, such as a slow frame, is made up for afterwards.
const SLACK: Duration = Duration::from_millis(250);

pub(super) struct Pace {
    speed_percent: u32,
    longest_wait: Duration,
    /// Recorded time that has passed, and that no entry has used yet.
    credit: Duration,
    credited_at: Time,
}

impl Pace {
    pub fn new(speed_percent: u32, longest_wait: Duration, now: Time) -> Result<Self> {
        let mut pace =
            Self { speed_percent, longest_wait, credit: Duration::ZERO, credited_at: now };
        pace.set_speed(speed_percent).map(|()| pace)
    }

    pub fn speed_percent(&self) -> u32 {
        self.speed_percent
    }

    pub fn set_speed(&mut self, percent: u32) -> Result<()> {
        ensure!(percent > 0, BadArgument, "the speed is 0%; pause instead");
        self.speed_percent = percent;
        Ok(())
    }

    /// The time up to `now` does not count.
    pub fn hold(&mut self, now: Time) {
        self.credited_at = now;
    }

    /// How much of the wait for an entry that comes `delay` after the last has passed.
    pub fn fraction(&self, delay: Duration, now: Time) -> Fixed {
        fraction(self.credit.saturating_add(self.scaled(now - self.credited_at)), delay)
    }

    fn scaled(&self, span: Duration) -> Duration {
        span.saturating_mul(self.speed_percent) / 100
    }

    /// Whether an entry that came `delay` after the last is due. If so, that time is used.
    pub fn release(&mut self, delay: Duration, now: Time) -> bool {
        let delay = delay.min(self.longest_wait);
        let credit = self.credit.saturating_add(self.scaled(now - self.credited_at));
        (self.credit, self.credited_at) = (credit.min(delay + self.scaled(SLACK)), now);
        let is_due = self.credit >= delay || self.speed_percent == FULL_SPEED;
        if is_due {
            self.credit = self.credit.saturating_sub(delay);
        }
        is_due
    }
}

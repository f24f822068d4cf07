//! When the next frame or tick is due.

use std::time::Duration;

use super::SLACK;
use crate::action_log::Ledger;
use crate::math::Fixed;
use crate::time::Time;

/// It stands still until it is first asked, and again after [`Self::stop`].
#[derive(Default)]
pub(crate) struct Metronome {
    /// The last beat.
    beat_at: Option<Time>,
}

impl Metronome {
    /// Whether a beat is due, at the ledger's tempo.
    pub fn is_due(&mut self, now: Time, ledger: &Ledger) -> bool {
        let period = ledger.period();
        let last = self.beat_at.unwrap_or(now).max(now - period - SLACK);
        self.beat_at = Some(last).filter(|_| !ledger.tempo.is_paused && !ledger.ended);
        self.poll_timeout(ledger).is_some_and(|due_at| due_at <= now)
    }

    /// Takes the beat that is due.
    pub fn beat(&mut self, ledger: &Ledger) {
        self.beat_at = self.poll_timeout(ledger);
    }

    /// The time that the last beat stands for, whenever it was taken.
    pub fn beat_at(&self) -> Option<Time> {
        self.beat_at
    }

    /// Owes nothing for the time until it is next asked.
    pub fn stop(&mut self) {
        self.beat_at = None;
    }

    pub fn fraction(&self, now: Time, ledger: &Ledger) -> Fixed {
        self.beat_at.map_or(Fixed::ONE, |last| fraction(now - last, ledger.period()))
    }

    pub fn poll_timeout(&self, ledger: &Ledger) -> Option<Time> {
        Some(self.beat_at? + ledger.period())
    }
}

/// How much of `whole` has `passed`, from 0 to 1.
pub(crate) fn fraction(passed: Duration, whole: Duration) -> Fixed {
    match passed < whole {
        true => Fixed::from_ratio(passed.as_nanos() as i64, whole.as_nanos() as i64),
        false => Fixed::ONE,
    }
}

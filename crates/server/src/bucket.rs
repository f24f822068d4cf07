//! How often, or how much, a client may.

use std::time::Duration;

use instep::time::Time;

/// So many a minute, of which `burst` may be saved up.
#[derive(Clone, Copy)]
pub struct Rate {
    pub per_minute: u64,
    pub burst: u64,
}

impl Rate {
    /// How long it takes to earn `amount`.
    pub fn span(self, amount: u64) -> Duration {
        Duration::from_secs(60).mul_f64(amount as f64 / self.per_minute as f64)
    }
}

/// A token bucket, kept as the time at which it will be full again.
#[derive(Default)]
pub struct Bucket {
    full_at: Time,
}

impl Bucket {
    /// When it has anything in it.
    pub fn ready_at(&self, rate: Rate) -> Time {
        self.full_at - rate.span(rate.burst - 1)
    }

    /// Spends `amount`, even into debt.
    pub fn charge(&mut self, now: Time, rate: Rate, amount: u64) {
        self.full_at = self.full_at.max(now) + rate.span(amount);
    }

    /// Spends `amount`, unless it is empty.
    pub fn spend(&mut self, now: Time, rate: Rate, amount: u64) -> bool {
        let is_ready = self.ready_at(rate) <= now;
        if is_ready {
            self.charge(now, rate, amount);
        }
        is_ready
    }

    pub fn is_full(&self, now: Time) -> bool {
        self.full_at <= now
    }
}

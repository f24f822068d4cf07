//! Where the time comes from.

#![expect(clippy::disallowed_methods, reason = "this is the real clock")]

use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;

use crate::time::Time;

pub(super) enum Clock {
    /// Counts from this instant.
    Real(Instant),
    /// Stands still until it is advanced.
    Virtual(Arc<Mutex<Time>>),
}

/// An instant for a real clock to count from.
pub(super) fn epoch() -> Instant {
    Instant::now()
}

impl Clock {
    pub fn real() -> Self {
        Self::Real(epoch())
    }

    pub fn now(&self) -> Time {
        match self {
            Self::Real(epoch) => Time::ZERO + epoch.elapsed(),
            Self::Virtual(now) => *now.lock(),
        }
    }
}

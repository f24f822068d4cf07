//! Time that passes only when it is told to, and the peers that run on it.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;

use super::clock::Clock;
use super::{Driver, Shared};
use crate::config::Config;
use crate::error::Result;
use crate::node::Node;
use crate::platform::Platform;
use crate::time::Time;

/// Drives peers on any platform that runs on virtual time.
#[doc(hidden)]
#[derive(Default)]
pub struct VirtualClock {
    now: Arc<Mutex<Time>>,
    drivers: Mutex<Vec<Weak<Shared>>>,
    /// With its id, this gives a peer what a real driver takes from the system's randomness.
    seed: u64,
}

impl VirtualClock {
    pub fn seeded(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    pub fn now(&self) -> Time {
        *self.now.lock()
    }

    pub fn drive(&self, config: Config, platform: impl Platform + 'static) -> Result<Driver> {
        let seed = self.seed ^ platform.id().0;
        let node = Node::new(config, Box::new(platform), seed, self.now())?;
        let driver = Driver::new(node, Clock::Virtual(self.now.clone()));
        self.drivers.lock().push(Arc::downgrade(&driver.shared));
        Ok(driver)
    }

    /// Moves the clock on with no peer running, as when every machine sleeps.
    pub fn jump(&self, span: Duration) {
        *self.now.lock() += span;
    }

    /// When the first of its peers is due.
    pub fn poll_timeout(&self) -> Option<Time> {
        let due = |driver: &Weak<Shared>| driver.upgrade()?.state.lock().node.poll_timeout();
        Time::earliest(self.drivers.lock().iter().map(due))
    }

    pub fn advance(&self, span: Duration) {
        let mut drivers = self.drivers.lock();
        drivers.retain(|driver| driver.strong_count() > 0);
        let alive: Vec<_> = drivers.iter().filter_map(Weak::upgrade).collect();
        let end = self.now() + span;
        loop {
            let healthy = alive.iter().filter(|driver| driver.panic.get().is_none());
            let timers =
                healthy.filter_map(|one| Some((one.state.lock().node.poll_timeout()?, one)));
            let Some((due, driver)) =
                timers.min_by_key(|(due, _)| *due).filter(|(due, _)| *due <= end)
            else {
                break;
            };
            let mut state = driver.state.lock();
            let now = due.max(self.now());
            *self.now.lock() = now;
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| state.node.pump_to_rest(now))) {
                driver.poison(&*panic);
                resume_unwind(panic);
            }
        }
        *self.now.lock() = end;
    }
}

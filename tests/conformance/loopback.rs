//! The rig for any platform on real sockets and the real clock.

#![expect(clippy::disallowed_methods, reason = "real sockets run on the real clock")]

use std::time::{Duration, Instant};

use instep::platform::Platform;
use instep::time::Time;
use instep::{Identity, MemberId};
use mio::{Events, Poll, Registry};

use crate::rig::{Identities, Rig};

type Open = dyn Fn(Identity, &Registry, Instant) -> Box<dyn Platform>;

pub struct LoopbackRig {
    /// One for each platform, which is how the rig knows whose socket is ready.
    polls: Vec<Poll>,
    identities: Identities,
    epoch: Instant,
    open: Box<Open>,
}

impl LoopbackRig {
    pub fn new(open: impl Fn(Identity, &Registry, Instant) -> Box<dyn Platform> + 'static) -> Self {
        let (polls, identities) = Default::default();
        Self { polls, identities, epoch: Instant::now(), open: Box::new(open) }
    }
}

impl Rig for LoopbackRig {
    fn add(&mut self, identity: Option<MemberId>) -> Box<dyn Platform> {
        let identity = self.identities.get(identity, || Identity::generate().unwrap());
        let poll = Poll::new().unwrap();
        let platform = (self.open)(identity, poll.registry(), self.epoch);
        self.polls.push(poll);
        platform
    }

    fn now(&self) -> Time {
        Time::ZERO + self.epoch.elapsed()
    }

    fn wait(&mut self, limit: Time) -> Vec<usize> {
        let mut events = Events::with_capacity(4);
        // A thread can block on one poll only, so after a look at each it gives each a short turn.
        let mut turn = Duration::ZERO;
        loop {
            let is_ready = |(index, poll): (usize, &mut Poll)| {
                poll.poll(&mut events, Some(turn)).unwrap();
                (!events.is_empty()).then_some(index)
            };
            let ready: Vec<_> = self.polls.iter_mut().enumerate().filter_map(is_ready).collect();
            if !ready.is_empty() || self.now() >= limit {
                return ready;
            }
            turn = Duration::from_millis(1);
        }
    }
}

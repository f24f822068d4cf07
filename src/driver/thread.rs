//! The thread that pumps a node on a real network, and does its heavy work.

use std::collections::VecDeque;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;
use std::time::Duration;

use mio::{Events, Poll, Token, Waker};
use parking_lot::MutexGuard;

use super::{Shared, State};
use crate::error::{Error, Result, error};
use crate::job::Job;
use crate::node::Node;
use crate::time::Time;

/// How long a closing driver waits for its goodbyes to arrive.
pub(super) const LINGER: Duration = Duration::from_millis(250);
const WAKER: Token = Token(usize::MAX);

/// Dropping it ends the thread.
pub(super) struct Thread {
    handle: Option<JoinHandle<()>>,
    waker: Waker,
    shared: Arc<Shared>,
    stop_by: Arc<OnceLock<Time>>,
}

/// What the thread is doing, as a call that has just pumped needs to know.
pub(super) enum Sleep {
    /// It will pump again before it sleeps.
    Awake,
    /// It sleeps until this time, or until a socket is ready.
    Until(Option<Time>),
}

impl Sleep {
    /// Whether `node` needs the thread before it would wake by itself.
    pub fn is_overtaken_by(&self, node: &Node, keeps_timers: bool) -> bool {
        let Self::Until(alarm) = *self else { return false };
        node.peer.has_jobs()
            || keeps_timers && Time::earliest([alarm, node.poll_timeout()]) != alarm
    }
}

pub(super) fn poll() -> Result<Poll> {
    Poll::new().map_err(failed)
}

fn failed(cause: io::Error) -> Error {
    error!(PlatformFailed, "the driver's thread could not start: {cause}")
}

impl Thread {
    pub fn spawn(shared: Arc<Shared>, poll: Poll) -> Result<Self> {
        let waker = Waker::new(poll.registry(), WAKER).map_err(failed)?;
        let stop_by = Arc::new(OnceLock::new());
        let body = {
            let (shared, stop_by) = (shared.clone(), stop_by.clone());
            move || {
                if let Err(panic) = catch_unwind(AssertUnwindSafe(|| run(&shared, poll, &stop_by)))
                {
                    shared.poison(&*panic);
                }
            }
        };
        let handle =
            std::thread::Builder::new().name("instep".into()).spawn(body).map_err(failed)?;
        Ok(Self { handle: Some(handle), waker, shared, stop_by })
    }

    pub fn wake(&self) {
        // This fails only once the thread has ended and its poll is gone.
        let _ = self.waker.wake();
    }
}

impl Drop for Thread {
    fn drop(&mut self) {
        self.stop_by.get_or_init(|| self.shared.clock.now() + LINGER);
        self.wake();
        // The thread catches its own panics.
        let _ = self.handle.take().map(JoinHandle::join);
    }
}

fn run(shared: &Shared, mut poll: Poll, stop_by: &OnceLock<Time>) {
    let mut ready = Events::with_capacity(16);
    let mut jobs = VecDeque::<Job>::new();
    loop {
        let mut state = shared.state.lock();
        if shared.panic.get().is_some() {
            return;
        }
        // Read before pumping, so that the goodbyes that came before it are seen lingering.
        let stop_by = stop_by.get().copied();
        let State { node, sleep, update_only, .. } = &mut *state;
        let (now, may_pump) = (shared.clock.now(), !*update_only);
        if may_pump && let Err(panic) = catch_unwind(AssertUnwindSafe(|| node.pump(now))) {
            // While we still hold the lock.
            return shared.poison(&*panic);
        }
        if stop_by
            .is_some_and(|stop_by| now >= stop_by || !may_pump || !node.platform.is_lingering())
        {
            // Under Wine a wait for a socket belongs to the thread that began it. Cancelled after
            // that thread has ended, it may finish once the poll is gone, and mio leaks a handle.
            return node.platform.deregister();
        }
        jobs.extend(std::iter::from_fn(|| node.peer.poll_job()));
        let alarm = Time::earliest([node.poll_timeout(), stop_by]).filter(|_| may_pump);
        *sleep = if jobs.is_empty() { Sleep::Until(alarm) } else { Sleep::Awake };
        // During a transfer this loop is tight, and a waiting game must not be passed over.
        MutexGuard::unlock_fair(state);

        let timeout = match jobs.front_mut().map(Job::step) {
            None => alarm.map(|alarm| alarm - shared.clock.now()),
            Some(is_done) => {
                jobs.drain(..usize::from(is_done));
                Some(Duration::ZERO)
            }
        };
        match poll.poll(&mut ready, timeout) {
            Err(cause) if cause.kind() != io::ErrorKind::Interrupted => {
                return shared.poison(&format!("waiting for the network failed: {cause}"));
            }
            _ => {}
        }
    }
}

//! What keeps a peer going: a clock, a lock, on a real network one thread, and while it records
//! another.

mod clock;
mod network;
mod scribe;
mod server;
#[cfg(feature = "steam")]
mod steam;
mod thread;
mod virtual_clock;

use std::any::Any;
use std::ops::{Deref, DerefMut};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, OnceLock};

use parking_lot::{Mutex, MutexGuard};

use self::clock::Clock;
pub use self::network::Network;
pub use self::scribe::RecordingOptions;
use self::scribe::Scribe;
use self::thread::{Sleep, Thread};
pub use self::virtual_clock::VirtualClock;
use crate::config::Config;
use crate::error::{Error, Result, ensure, error};
use crate::ids::MemberId;
use crate::link::Target;
use crate::node::Node;
use crate::peer::Peer;
use crate::platform::direct::{self, DirectConfig};
use crate::platform::offline::Offline;
use crate::typed;

/// A [`Peer`] on a platform. Any thread may use it.
///
/// Dropping it leaves the lobby. On a real network that waits a moment, at most a quarter of a
/// second, for the goodbyes to arrive, and then ends the thread and frees the ports.
pub struct Driver {
    shared: Arc<Shared>,
    thread: Option<Thread>,
    /// Held while a recording starts or stops, which waits for the disk with the peer unlocked.
    recording: Mutex<()>,
}

struct Shared {
    state: Mutex<State>,
    clock: Clock,
    /// What a panic said. After one, the node is never touched again.
    panic: OnceLock<String>,
}

struct State {
    node: Node,
    sleep: Sleep,
    /// Only an update pumps. The thread does nothing but the heavy work.
    update_only: bool,
    scribe: Option<Scribe>,
    /// Why the latest recording failed, until a call to stop it has said so.
    recording_failure: Option<Error>,
}

/// The peer, locked. Releasing it sends what the calls made on it have queued.
pub struct PeerGuard<'a> {
    driver: &'a Driver,
    state: MutexGuard<'a, State>,
}

impl Driver {
    /// A single player, with the id 1: no socket and no thread.
    pub fn offline(config: Config) -> Result<Self> {
        Self::offline_as(config, MemberId(1))
    }

    /// The same with the id that the player has online, so that a save keeps its seats both ways.
    pub fn offline_as(config: Config, id: MemberId) -> Result<Self> {
        ensure!(id.0 != 0, BadArgument, "no member has the id 0");
        let clock = Clock::real();
        let node = Node::new(config, Box::new(Offline::new(id)), entropy()?, clock.now())?;
        Ok(Self::new(node, clock))
    }

    /// A player on a LAN or the internet, over QUIC. Its thread keeps links, heartbeats and
    /// transfers going while the game's is busy.
    pub fn direct(config: Config, direct: DirectConfig) -> Result<Self> {
        // Before a port is opened.
        let config = config.checked()?;
        let (poll, epoch) = (thread::poll()?, clock::epoch());

        let platform = direct::open(direct, config.timeouts.link, poll.registry(), epoch)?;
        let clock = Clock::Real(epoch);
        let node = Node::new(config, Box::new(platform), entropy()?, clock.now())?;
        let mut driver = Self::new(node, clock);
        driver.thread = Some(Thread::spawn(driver.shared.clone(), poll)?);
        Ok(driver)
    }

    fn new(node: Node, clock: Clock) -> Self {
        let state = Mutex::new(State {
            node,
            sleep: Sleep::Awake,
            update_only: false,
            scribe: None,
            recording_failure: None,
        });
        let shared = Arc::new(Shared { state, clock, panic: OnceLock::new() });
        Self { shared, thread: None, recording: Mutex::new(()) }
    }

    /// Locks the peer for one call or several. The thread waits meanwhile, so hold it briefly.
    pub fn peer(&self) -> PeerGuard<'_> {
        let mut state = self.shared.state.lock();
        state.node.peer.handle_call(self.shared.clock.now());
        PeerGuard { driver: self, state }
    }

    /// Looks at the peer, which does not take that for a call of its game's.
    #[doc(hidden)]
    pub fn glance<T>(&self, look: impl FnOnce(&Peer) -> T) -> T {
        look(&self.shared.state.lock().node.peer)
    }

    /// Refuses a driver that a panic has stopped.
    pub fn check(&self) -> Result<()> {
        match self.shared.panic.get() {
            None => Ok(()),
            Some(message) => Err(error!(Panicked, "a bug in Instep stopped this peer: {message}")),
        }
    }

    /// Makes calls on the locked peer, and sends what they queue. A panic may leave the peer half
    /// changed, so it stops the driver for good before anyone else gets the lock.
    pub(crate) fn call<T>(&self, calls: impl FnOnce(&mut PeerGuard) -> Result<T>) -> Result<T> {
        let mut peer = self.peer();
        self.check()?;
        let result = catch_unwind(AssertUnwindSafe(|| {
            let result = calls(&mut peer);
            peer.pump_if_wanted();
            result
        }));
        result.unwrap_or_else(|panic| {
            self.shared.poison(&*panic);
            self.thread.iter().for_each(Thread::wake);
            resume_unwind(panic)
        })
    }
}

impl Shared {
    fn poison(&self, panic: &(dyn Any + Send)) {
        self.panic.get_or_init(|| panic_message(panic).into());
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        if self.check().is_err() || std::thread::panicking() {
            return self.abandon_recording();
        }
        // Nobody is left to hear of a failure.
        let _ = self.stop_recording();
        let mut peer = self.peer();
        peer.leave_lobby();
        peer.state.node.platform.handle_shutdown();
        peer.update();
        // Otherwise the thread sees the goodbyes out.
        let give_up_at = self.shared.clock.now() + thread::LINGER;
        while peer.state.update_only
            && peer.state.node.platform.is_lingering()
            && self.shared.clock.now() < give_up_at
        {
            #[expect(clippy::disallowed_methods, reason = "Steam can only be polled")]
            std::thread::sleep(std::time::Duration::from_millis(2));
            peer.update();
        }
    }
}

impl PeerGuard<'_> {
    /// Takes in what has arrived. Call it once a frame, before polling the queues.
    pub fn update(&mut self) {
        self.state.node.update(self.driver.shared.clock.now());
        self.pump();
        self.state.transcribe();
    }

    /// As a guest of Steam, takes one of its callbacks for the next update to act on.
    pub fn forward_callback(&mut self, id: i32, bytes: &[u8]) -> Result<()> {
        self.state.node.platform.handle_callback(id, bytes)
    }

    /// Reads an invite, a room code or an address, as a player typed or pasted it.
    pub fn parse_target(&self, text: &str) -> Result<Target> {
        let is_wrapping = |c: char| typed::is_blank(c) || "\"'`<>“”.。".contains(c);
        self.state.node.platform.parse_target(text.trim_matches(is_wrapping))
    }

    fn pump_if_wanted(&mut self) {
        if !self.state.update_only && self.take_wants_pump() {
            self.pump();
        }
        self.state.transcribe();
    }

    fn pump(&mut self) {
        let State { node, sleep, update_only, .. } = &mut *self.state;
        let now = self.driver.shared.clock.now();
        let Some(thread) = &self.driver.thread else { return node.pump_to_rest(now) };
        // Sending from the caller's thread saves a wake-up on the way of every action.
        node.pump(now);
        if sleep.is_overtaken_by(node, !*update_only) {
            *sleep = Sleep::Awake;
            thread.wake();
        }
    }
}

impl Drop for PeerGuard<'_> {
    fn drop(&mut self) {
        if !std::thread::panicking() && self.driver.check().is_ok() {
            self.pump_if_wanted();
        }
    }
}

impl Deref for PeerGuard<'_> {
    type Target = Peer;

    fn deref(&self) -> &Peer {
        &self.state.node.peer
    }
}

impl DerefMut for PeerGuard<'_> {
    fn deref_mut(&mut self) -> &mut Peer {
        &mut self.state.node.peer
    }
}

#[expect(clippy::disallowed_methods, reason = "the driver is where ambient randomness comes in")]
fn entropy() -> Result<u64> {
    getrandom::u64()
        .map_err(|cause| error!(PlatformFailed, "the system gave no randomness: {cause}"))
}

pub(crate) fn panic_message(panic: &(dyn Any + Send)) -> &str {
    let owned = panic.downcast_ref::<String>().map(String::as_str);
    owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic with no message")
}

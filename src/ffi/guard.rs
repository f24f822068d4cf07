//! The one way out of an export: an error or a panic becomes a status and a message.

use std::any::Any;
use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::file::Held;
use super::handles::{self, Player};
use crate::codes::Status;
use crate::driver::{PeerGuard, panic_message};
use crate::error::{Error, Result, error};
use crate::formats::{Replay, Report, Save};

thread_local! {
    static LAST_ERROR: RefCell<String> = const { RefCell::new(String::new()) };
}

/// What an export's body gives: `()` for done, or an `Option` that is `None` for nothing to read.
pub trait Success {
    fn status(self) -> Status;
}

impl Success for () {
    fn status(self) -> Status {
        Status::Ok
    }
}

impl Success for Option<()> {
    fn status(self) -> Status {
        self.map_or(Status::Empty, Success::status)
    }
}

pub fn guard<T: Success>(body: impl FnOnce() -> Result<T>) -> Status {
    let result = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| Err(bug(panic)));
    result.map_or_else(report, Success::status)
}

/// Guards a call that has a result for every argument, and so no status. A panic gives zero.
#[inline]
pub fn total<T: Default>(body: impl FnOnce() -> T) -> T {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        report(bug(panic));
        T::default()
    })
}

fn bug(panic: Box<dyn Any + Send>) -> Error {
    error!(Panicked, "a bug in Instep: {}", panic_message(&*panic))
}

fn report(error: Error) -> Status {
    // A thread that is ending has nowhere to keep it.
    let _ = LAST_ERROR.try_with(|last| last.replace(error.to_string()));
    error.status()
}

pub fn last_error() -> String {
    LAST_ERROR.try_with(|last| last.borrow().clone()).unwrap_or_default()
}

/// Guards a call on a peer's handle that does not touch the peer itself.
pub fn with_player<T: Success>(handle: u64, body: impl FnOnce(&Player) -> Result<T>) -> Status {
    guard(|| {
        let player = handles::player(handle)?;
        player.driver.check().and_then(|()| body(&player))
    })
}

/// Guards a call on a locked peer, which a panic stops for good.
pub fn with_peer<T: Success>(
    handle: u64,
    body: impl FnOnce(&mut PeerGuard) -> Result<T>,
) -> Status {
    guard(|| handles::player(handle)?.driver.call(body))
}

/// Guards a call on a save. No lock is held meanwhile.
pub fn with_save<T: Success>(handle: u64, body: impl FnOnce(&Held<Save>) -> Result<T>) -> Status {
    guard(|| body(&handles::save(handle)?))
}

/// Guards a call on a replay. No lock is held meanwhile.
pub fn with_replay<T: Success>(handle: u64, body: impl FnOnce(&Replay) -> Result<T>) -> Status {
    guard(|| body(&handles::replay(handle)?))
}

/// Guards a call on a report. No lock is held meanwhile.
pub fn with_report<T: Success>(
    handle: u64,
    body: impl FnOnce(&Held<Report>) -> Result<T>,
) -> Status {
    guard(|| body(&handles::report(handle)?))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::config::Config;
    use crate::driver::Driver;
    use crate::ffi::handles::Object;

    fn offline_peer() -> u64 {
        let driver = Driver::offline(Config::new("game", "1", "player")).unwrap();
        handles::insert(Object::Peer(Arc::new(Player { driver, identity: None }))).unwrap()
    }

    #[test]
    fn a_panic_becomes_a_status_and_stops_only_its_own_peer() {
        let (broken, other) = (offline_peer(), offline_peer());
        assert_eq!(with_peer::<()>(broken, |_| panic!("planted")), Status::Panicked);
        assert_eq!(last_error(), "a bug in Instep: planted");

        assert_eq!(with_peer(broken, |_| Ok(())), Status::Panicked);
        assert_eq!(last_error(), "a bug in Instep stopped this peer: planted");
        assert_eq!(with_peer(other, |_| Ok(())), Status::Ok);
        assert_eq!(handles::remove(broken), Ok(()));
    }

    #[test]
    fn a_panic_in_a_call_with_no_status_gives_zero_and_leaves_its_message() {
        assert_eq!(total::<i64>(|| panic!("planted")), 0);
        assert_eq!(last_error(), "a bug in Instep: planted");
    }
}

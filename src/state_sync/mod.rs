//! State sync: only the host simulates, and its members are sent the store.
//!
//! An update has the present content of every record that has changed since the tick that its
//! member last acknowledged. So it fits any store of that tick or a later one, none has to be sent
//! twice, and the newest wins. The host's [`Publisher`] makes them, and a member's [`Mirror`] merges
//! them until its game asks. A [`Forecast`] lets that game run its own unit ahead.

mod forecast;
mod mirror;
mod publisher;

pub(crate) use self::forecast::Forecast;
pub(crate) use self::mirror::Mirror;
pub(crate) use self::publisher::{FellBehind, Publisher};

/// The rules of a state-sync match.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct StateSyncOptions {
    /// Ticks a second at normal speed, from 1 to 240.
    pub rate: u32,
}

impl Default for StateSyncOptions {
    fn default() -> Self {
        Self { rate: 20 }
    }
}

/// A tick of the host's, which a member's store now holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tick {
    /// Later ones are higher. A member skips those that were lost, or that it was too slow for.
    pub number: u64,
    /// How many records it changed or removed. [`crate::Peer::changed_records`] names them.
    pub changed: usize,
    /// The number of our last input that it includes.
    pub last_input: u64,
}

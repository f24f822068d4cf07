//! The numbers that name things, each as a type of its own.

use std::fmt;

use serde::{Deserialize, Serialize};

macro_rules! id {
    ($(#[$doc:meta])* $name:ident($int:ty)) => {
        $(#[$doc])*
        #[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize)]
        pub struct $name(pub $int);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

id! {
    /// A player's stable identity. It comes from the platform, never from a payload, and is never
    /// 0.
    MemberId(u64)
}
id! {
    /// A lobby on one platform. Never 0.
    LobbyId(u64)
}
id! {
    /// A place in the match, numbered by the game. A member or the AI plays it.
    Seat(u32)
}
id! {
    /// An entry's place in the log, counted from 0.
    Version(u64)
}
id! {
    /// One of a peer's requests. Later ones are higher, and none is 0.
    RequestId(u64)
}
id! {
    /// Counts the loads that one peer's game was asked for, from 1.
    LoadId(u64)
}
id! {
    /// Counts the checkpoints that a host has offered on one link, from 1.
    TransferId(u32)
}

id! {
    /// Tells apart the lobbies that one was split into for good. It starts as 0.
    Lineage(u64)
}

impl Version {
    /// No match gets this far, and counting on from here cannot overflow.
    pub(crate) const LIMIT: Self = Self(u64::MAX / 2);
    /// The version after this one.
    pub fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }
}

/// One host's reign over a lobby and its matches. Epochs order by number first.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Epoch {
    /// Starts at 0, and is higher with each new host.
    pub number: u32,
    /// Who orders the entries.
    pub host: MemberId,
}

/// One match of a lobby, so that a late message cannot reach another.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct MatchId {
    /// The one in which it started. Two hosts that are cut off from each other may both start one.
    pub epoch: Epoch,
    /// Counts the lobby's matches, from 1.
    pub number: u32,
}

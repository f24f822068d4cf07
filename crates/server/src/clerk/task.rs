//! What a hub and its clerk pass each other.

use std::collections::BTreeMap;
use std::net::SocketAddr;

use instep::quic::LinkId;
use instep::time::Time;
use instep::{Listing, LobbyId};
use serde::{Deserialize, Serialize};

use super::matching::{Round, Share};

/// What a hub wants of the directory. It has one of these out at a time.
pub struct Tasks(pub(crate) Vec<Task>);

/// What came of [`Tasks`].
pub struct Outcomes {
    pub(crate) outcomes: Vec<Outcome>,
    /// The last of them were done without the directory, as if there were no other node.
    pub(crate) is_cut_off: bool,
    /// How many calls the directory has had so far, by their purpose.
    pub(crate) operations: BTreeMap<String, u64>,
}

pub enum Task {
    /// With `afresh`, all our entries are dropped first.
    Renew {
        now: Time,
        load: Load,
        afresh: bool,
    },
    Resign(Time),
    /// Makes a lobby ours, unless it is another node's.
    Claim {
        lobby: LobbyId,
        claim: Claim,
        is_new: bool,
    },
    Release(LobbyId),
    Find(LinkId, LobbyId),
    Scan,
    /// Publishes our share of a queue, and places whom it can.
    Match(String, Share),
}

pub enum Outcome {
    Renewed(Renewal),
    /// With a last look at the other nodes.
    Resigned(Option<Renewal>),
    /// With the other node that has the lobby, if one does.
    Claimed(LobbyId, Option<SocketAddr>),
    Found(LinkId, LobbyId, Option<SocketAddr>),
    /// The other nodes' public lobbies.
    Scanned(Vec<Listing>),
    /// With nothing if other nodes kept getting in first.
    Matched(String, Option<Round>),
}

/// What a node says of a lobby that it has.
#[derive(Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    /// One member has reopened it, and nobody else has come. Such a claim gives way to a lobby that
    /// is in use, so that no straggler can move a running match.
    pub is_lone: bool,
    /// If it is public.
    pub listing: Option<Listing>,
}

pub struct Renewal {
    pub own: SocketAddr,
    pub others: BTreeMap<SocketAddr, Load>,
    /// The directory has none of our entries.
    pub is_fresh: bool,
}

/// The percentage that a node has of its most clients or of its most lobbies, whichever is higher.
pub type Load = u8;

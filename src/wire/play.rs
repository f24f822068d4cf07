//! The messages of a match.

use std::mem::discriminant;
use std::time::Duration;

use blake3::Hash;
use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::Piece;
use crate::action_log::{Entry, Ledger, Waivers};
use crate::codes::LoadCause;
use crate::ids::{MatchId, RequestId, Seat, TransferId, Version};
use crate::store::Summary;

/// A member's heartbeat. It describes a state, so a newer one replaces an older one, and asking
/// for a repair twice is asking once.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    pub game_state: u32,
    /// The game has made no call for too long.
    pub stalled: bool,
    /// `None` until its first match in this lobby.
    pub progress: Option<Progress>,
}

impl Report {
    /// Whether the host should hear this at once, and not with the next heartbeat.
    pub(crate) fn is_news_after(&self, older: &Self) -> bool {
        let gist = |report: &Self| {
            let progress = report.progress;
            progress.map(|at| (at.match_id, at.transfer, discriminant(&at.stage), at.desync))
        };
        gist(self) != gist(older)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    pub match_id: MatchId,
    /// The newest offer that the member has taken.
    pub transfer: TransferId,
    pub stage: Stage,
    /// Where its state first was not the host's, since that offer.
    pub desync: Option<Desync>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    /// So many bytes of the checkpoint have come. The first such report starts the chunks, which
    /// may be a delta from `base`.
    Receiving {
        bytes: u64,
        base: Option<Mark>,
    },
    Loading,
    Running(Position),
    /// It applies nothing more, because of its desync.
    Stopped,
    Finished,
    Quit,
    /// It applies nothing more, and asks for a checkpoint.
    Asking,
}

/// A checkpoint that a peer holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    pub version: Version,
    pub state: Hash,
}

/// Where a member's state was first not the host's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Desync {
    pub version: Version,
    /// The member's hash there, or `None` if its game could not execute the entry.
    pub state: Option<Hash>,
    /// Its checkpoint before that.
    pub agreed: Mark,
}

/// How far a peer has applied the log, with the hashes that let the host check it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    pub version: Version,
    pub chain: Hash,
    pub checkpoint: Mark,
}

/// A member's request for an action.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proposal {
    pub request: RequestId,
    pub seat: Seat,
    /// The last entry that the sender's game had executed.
    pub after: Version,
    /// The turn that it had got to.
    pub turn_id: u64,
    pub waivers: Waivers,
    pub bytes: Bytes,
}

/// Announces a checkpoint. Its records follow in chunks, and the entries after it as they come.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Offer {
    pub match_id: MatchId,
    pub transfer: TransferId,
    pub cause: LoadCause,
    pub entry: Entry,
    pub ledger: Ledger,
    pub state: Summary,
}

/// The next piece of an offer's packed records.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Chunk {
    pub match_id: MatchId,
    pub transfer: TransferId,
    pub piece: Piece,
}

/// The turn's clock at one moment.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reading {
    pub limit: Duration,
    /// The turn that is being timed. `None` before a match's first.
    pub turn_id: Option<u64>,
    pub left: Duration,
    pub is_running: bool,
}

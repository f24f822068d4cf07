//! The messages of a match.

use std::mem::discriminant;

use blake3::Hash;
use bytes::Bytes;
use serde::{Deserialize, Serialize};

use crate::action_log::{Entry, Ledger, Waivers};
use crate::codes::LoadCause;
use crate::ids::{MatchId, RequestId, Seat, TransferId, Version};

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
    /// The first version since that offer at which its state was not the host's.
    pub desync: Option<Version>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    /// So many bytes of the checkpoint have come. The first such report starts the chunks.
    Receiving(u64),
    Loading,
    Running(Position),
    /// It applies nothing more, and wants a checkpoint.
    Stopped,
    Finished,
    Quit,
}

/// How far a peer has applied the log, with the hashes that let the host check it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    pub version: Version,
    pub chain: Hash,
    pub checkpoint: Version,
    pub state: Hash,
}

/// A member's request for an action.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proposal {
    pub request: RequestId,
    pub seat: Seat,
    /// The last entry that the sender's game had executed.
    pub after: Version,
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
    pub state: Hash,
    pub records: u64,
    /// The records' contents together, uncompressed.
    pub bytes: u64,
}

/// The next piece of an offer's packed records.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Chunk {
    pub match_id: MatchId,
    pub transfer: TransferId,
    /// All the pieces together.
    pub total_bytes: u64,
    pub bytes: Bytes,
}

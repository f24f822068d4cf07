//! The messages by which a host and a member show each other their states at a desync.

use blake3::Hash;
use serde::{Deserialize, Serialize};

use super::{Desync, Piece};
use crate::action_log::Action;
use crate::ids::MemberId;
use crate::store::Summary;

/// The host opens a case and sends its state. The member answers with its own, against the host's.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Hearing {
    Open(Box<Case>),
    /// The member's state, unless it no longer has it.
    Answer(Option<Summary>),
    /// The next piece of the sender's state.
    Piece(Piece),
}

/// What the host knows of a desync.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Case {
    pub desync: Desync,
    /// The entry at which it happened, if that is an action and is still in the log.
    pub action: Option<Action>,
    /// Everyone in the match, with its state hash if it has executed that entry.
    pub witnesses: Vec<(MemberId, Option<Hash>)>,
    /// The host's state, unless it no longer has it. Then the case is closed.
    pub state: Option<Summary>,
}

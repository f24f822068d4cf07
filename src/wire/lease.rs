//! What a lockstep host and a server's sequencer say to each other, beside a member's and a host's
//! own messages.

use serde::{Deserialize, Serialize};

use super::Inputs;
use crate::action_log::{Entry, Ledger};
use crate::ids::{MatchId, MemberId, TransferId, Version};

/// From the host.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Order {
    /// Where the log stands. The sequencer is not running.
    Head(MatchId, Box<(Entry, Ledger)>),
    /// Close the frames that follow, until recalled. With whether the first must be a checkpoint.
    Run(bool),
    /// Answered by the host's missing frames, and then [`Tally::Stopped`].
    Recall,
    /// The members who get the frames, each with its stream and the last entry that it is sure of.
    Listeners(Vec<(MemberId, TransferId, Version)>),
    /// Inputs that reached the host, and not the sequencer.
    Forward(MemberId, Inputs),
}

/// From the sequencer.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tally {
    Stopped,
    /// For each listener: its stream, the last entry that it has, and the last that the host has to
    /// send it.
    Progress(Vec<(MemberId, TransferId, Version, Version)>),
}

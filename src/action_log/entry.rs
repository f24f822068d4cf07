//! One step of a match.
//!
//! The chain hash is of an entry's encoding, and replays hold it. So a kind of entry can be added
//! at the end, and nothing else here may change its bytes.

use std::io::BufWriter;

use blake3::{Hash, Hasher};
use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::{Frame, Input, Pacing, Roster, Tempo};
use crate::codec::{self, Malformed};
use crate::codes::EntryKind;
use crate::ids::{Epoch, MemberId, RequestId, Seat, Version};

/// One step of a match, which every peer sees at the same version.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Entry {
    /// Its place in the log.
    pub version: Version,
    #[doc(hidden)]
    pub epoch: Epoch,
    /// Whether every peer brings the store up to date after it, and compares hashes.
    pub is_checkpoint: bool,
    #[doc(hidden)]
    pub body: Body,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Body {
    /// A match that resumes a save has had `actions` already, and `follows` the save's chain hash.
    /// With the digest of the `opening` state, the chain hash covers all that decides a match.
    Start {
        seed: u64,
        actions: u64,
        opening: Hash,
        roster: Box<Roster>,
        turn: Turn,
        follows: Option<Hash>,
        pacing: Pacing,
    },
    Action {
        action: Action,
        turn: Turn,
    },
    Departure(MemberId),
    Ban(MemberId),
    End,
    Arrival(MemberId),
    Seat {
        seat: Seat,
        holder: Option<MemberId>,
        is_ai: bool,
    },
    /// The first entry of its epoch.
    Succession,
    Frame(Frame),
    Tempo(Tempo),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Action {
    /// `None` for one that is nobody's, such as the start of a turn.
    pub seat: Option<Seat>,
    /// `None` for the host's own.
    pub origin: Option<Origin>,
    /// The host's entropy for the entry's rolls.
    pub salt: Option<u64>,
    pub bytes: Bytes,
}

/// The request that an action answers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    pub member: MemberId,
    pub request: RequestId,
    pub waivers: Waivers,
}

/// The library's checks that a request asks to pass. It must still come from the seat's holder.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Waivers {
    /// The seat need not be active, as for a surrender.
    pub turn: bool,
    /// The sender need not have applied the latest action, as in simultaneous turns. Unless the
    /// request is also out of turn, it must still be for the present turn.
    pub version: bool,
}

/// Who may act next.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Turn {
    /// The game's own number, which changes when a new turn starts.
    pub id: u64,
    /// None, one or several.
    pub active: Vec<Seat>,
}

impl Entry {
    /// What the entry is.
    pub fn kind(&self) -> EntryKind {
        match self.body {
            Body::Start { .. } => EntryKind::Start,
            Body::Action { .. } => EntryKind::Action,
            Body::Departure(_) => EntryKind::Departure,
            Body::Ban(_) => EntryKind::Ban,
            Body::End => EntryKind::End,
            Body::Arrival(_) => EntryKind::Arrival,
            Body::Seat { .. } => EntryKind::Seat,
            Body::Succession => EntryKind::Succession,
            Body::Frame(_) => EntryKind::Frame,
            Body::Tempo(_) => EntryKind::Tempo,
        }
    }

    /// An action's bytes. Other entries have none.
    pub fn bytes(&self) -> &[u8] {
        self.action().map_or(&[], |action| &action.bytes)
    }

    /// The seat that acts or changes hands, if one does.
    pub fn seat(&self) -> Option<Seat> {
        match self.body {
            Body::Seat { seat, .. } => Some(seat),
            _ => self.action()?.seat,
        }
    }

    /// Who asked for the action, arrived, departed, was banned, holds the seat, or is now the host.
    pub fn member(&self) -> Option<MemberId> {
        match self.body {
            Body::Arrival(member) | Body::Departure(member) | Body::Ban(member) => Some(member),
            Body::Seat { holder, .. } => holder,
            Body::Succession => Some(self.epoch.host),
            _ => Some(self.action()?.origin?.member),
        }
    }

    /// The request of [`Entry::member`] that the action answers.
    pub fn request(&self) -> Option<RequestId> {
        Some(self.action()?.origin?.request)
    }

    /// Who may act after a start or an action.
    pub fn turn(&self) -> Option<&Turn> {
        match &self.body {
            Body::Start { turn, .. } | Body::Action { turn, .. } => Some(turn),
            _ => None,
        }
    }

    /// A lockstep frame's inputs.
    pub fn frame(&self) -> Option<&Frame> {
        match &self.body {
            Body::Frame(frame) => Some(frame),
            _ => None,
        }
    }

    pub(crate) fn action(&self) -> Option<&Action> {
        match &self.body {
            Body::Action { action, .. } => Some(action),
            _ => None,
        }
    }

    /// Whether the game applies the entry. The library applies the others by itself.
    pub(crate) fn is_for_game(&self) -> bool {
        matches!(self.body, Body::Action { .. } | Body::Frame(_) | Body::End)
    }

    /// Refuses an entry from another peer or a file that cannot come after `previous`.
    pub(crate) fn check_after(
        &self,
        previous: &Self,
        state: Option<Hash>,
    ) -> Result<(), Malformed> {
        let fault = if previous.body == Body::End {
            "follows the end"
        } else if previous.version.0.checked_add(1) != Some(self.version.0) {
            "is out of order"
        } else if self.body == Body::Succession && self.epoch <= previous.epoch {
            "starts no higher epoch"
        } else if self.body != Body::Succession && self.epoch != previous.epoch {
            "is from another epoch"
        } else if self.is_checkpoint != state.is_some()
            && (state.is_some() || self.frame().is_none())
        {
            "needs a state hash exactly if it is a checkpoint"
        } else {
            match self.body {
                Body::Start { .. } => "is a second start",
                Body::Frame(ref frame) if !frame.is_well_formed() => {
                    "has inputs that no frame can hold"
                }
                Body::Tempo(tempo) if tempo.check().is_err() => {
                    "sets a speed that no match can have"
                }
                Body::End if !self.is_checkpoint => "ends the match with no checkpoint",
                _ if self.is_checkpoint && !self.is_for_game() => "cannot be a checkpoint",
                _ => return Ok(()),
            }
        };
        Err(Malformed(format!("entry {} {fault}", self.version)))
    }

    /// The chain hash of a log that ends with this entry. The start follows 32 zero bytes.
    pub(crate) fn chain_after(&self, previous: Option<&Hash>) -> Hash {
        let mut hasher = Hasher::new();
        hasher.update(previous.map_or(&[0; 32][..], Hash::as_slice));
        // The hasher is slow to take a field at a time.
        codec::encode_into(self, &mut BufWriter::with_capacity(256, &mut hasher));
        hasher.finalize()
    }

    /// About what the entry costs in memory, and the same on every machine.
    pub(crate) fn weight_bytes(&self) -> usize {
        let (seats, inputs) = match &self.body {
            Body::Frame(frame) => (frame.missing.len(), &frame.inputs[..]),
            _ => (self.turn().map_or(0, |turn| turn.active.len()), &[][..]),
        };
        256 + self.bytes().len() + 4 * seats + inputs.iter().map(Input::weight_bytes).sum::<usize>()
    }
}

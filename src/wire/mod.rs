//! Everything that peers send each other. `docs/protocol.md` describes the bytes.
//!
//! A variant's position is its tag, so any change here is a new [`PROTOCOL_VERSION`].

mod election;
mod inquiry;
mod lease;
mod lobby;
mod outbox;
mod play;
mod realtime;
mod recall;
#[cfg(test)]
mod tests;
mod transfer;

use blake3::Hash;
use bytes::Bytes;
use serde::{Deserialize, Serialize};

pub use self::election::{Bid, Fitness, Span, Stance, Word};
pub use self::inquiry::{Case, Hearing};
pub use self::lease::{Order, Tally};
pub use self::lobby::{
    Admission, Application, Audience, Change, Footing, Health, Held, Talk, Welcome,
};
pub(crate) use self::outbox::Outbox;
pub use self::play::{
    Chunk, Desync, Mark, Offer, Position, Progress, Proposal, Reading, Report, Stage,
};
pub use self::realtime::{Batch, Frames, Inputs, Part, Receipt, Run, Slot, Stream, Update};
pub use self::recall::{Recall, Recalled};
pub use self::transfer::Piece;
pub(crate) use self::transfer::{Download, Packs, Upload};
use crate::action_log::Entry;
use crate::codec::{self, Malformed};
use crate::codes::Rejection;
use crate::ids::{MatchId, MemberId, RequestId, Version};
use crate::link::Lane;
use crate::time::Time;

/// A host admits only peers that speak the same version.
pub const PROTOCOL_VERSION: u32 = 1;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Message {
    /// A link's first message. It has this shape in every version, so that any host can say why it
    /// refuses. `application` is an encoded [`Application`].
    Hello {
        protocol: u32,
        application: Bytes,
    },
    /// The sender's clock, for the other side to echo at once.
    Ping(Time),
    Pong(Time),
    ToHost(ToHost),
    ToMember(ToMember),
    /// Between two peers of which neither has admitted the other.
    Word(Word),
    /// An entry that a claimant lacks, with its state hash, from one who backs it.
    Handover(Entry, Option<Hash>),
    /// A step of the inquiry with this number, in either direction.
    Inquiry(u32, Hearing),
    /// From a host to its server's sequencer.
    Order(Order),
    /// From that sequencer.
    Tally(Tally),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum ToHost {
    Report(Report),
    Propose(MatchId, Proposal),
    Choose(RequestId, Bytes),
    Talk(Audience, Talk),
    SendSettings,
    Recall(Recall),
    Inputs(Inputs),
    /// Those that overflow a datagram.
    InputsReliably(Inputs),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum ToMember {
    Welcome(Box<Welcome>),
    Change(Change),
    Talk(MemberId, Talk),
    /// So many relayed messages did not fit the member's queue.
    Dropped(u64),
    ChoiceAccepted(RequestId),
    Rejected(RequestId, Rejection, u32),
    Offer(Box<Offer>),
    Chunk(Chunk),
    /// The wait for loading is over.
    Play(MatchId),
    /// An entry, and the host's state hash if it is a checkpoint that the host has executed.
    Entry(MatchId, Entry, Option<Hash>),
    /// The match is over, and the host has stopped waiting for this member.
    LeftBehind(MatchId),
    /// The member has run out of repairs.
    RepairFailed(MatchId),
    /// The turn's clock, if there is a turn limit.
    Clock(Option<Reading>),
    Recalled(Recalled),
    Frames(Frames),
    /// The host's state hash at a frame that is a checkpoint, and that the member has.
    State(Stream, Version, Hash),
    Part(Part),
}

impl Message {
    /// The one lane on which this message may travel.
    pub fn lane(&self) -> Lane {
        match self {
            Self::Ping(_)
            | Self::Pong(_)
            | Self::ToHost(ToHost::Inputs(_))
            | Self::ToMember(ToMember::Frames(_)) => Lane::Unreliable,
            Self::ToMember(ToMember::Part(part)) if part.count <= Part::MAX_UNRELIABLE => {
                Lane::Unreliable
            }
            Self::ToHost(ToHost::Talk(_, talk)) | Self::ToMember(ToMember::Talk(_, talk)) => {
                talk.lane()
            }
            Self::ToMember(ToMember::Chunk(_) | ToMember::Recalled(_) | ToMember::Part(_))
            | Self::Inquiry(..) => Lane::Bulk,
            _ => Lane::Control,
        }
    }

    /// What a member's message counts as against its allowance: the work that it causes, in bytes.
    pub fn cost_bytes(&self, settings_bytes: usize) -> usize {
        const MESSAGE_BYTES: usize = 2 << 10;
        const LINE_BYTES: usize = 64 << 10;
        match self {
            Self::ToHost(ToHost::Talk(_, talk)) => match talk {
                Talk::Chat(text) | Talk::Debug(text) => LINE_BYTES + text.len(),
                Talk::Reliable(bytes) | Talk::Unreliable(bytes) => MESSAGE_BYTES + bytes.len(),
            },
            Self::ToHost(ToHost::SendSettings) => LINE_BYTES + settings_bytes,
            // Every member hears of an accepted choice.
            Self::ToHost(ToHost::Choose(_, choice)) => 8 * MESSAGE_BYTES + choice.len(),
            Self::ToHost(ToHost::Inputs(inputs) | ToHost::InputsReliably(inputs))
            | Self::Order(Order::Forward(_, inputs)) => {
                32 + 4 * inputs.batch.as_ref().map_or(0, Batch::size)
            }
            // Proposals are also bounded by how many may be waiting.
            _ => 32,
        }
    }

    /// Whether its lane carries a message of its size.
    pub(crate) fn fits(&self) -> bool {
        self.encode().len() <= self.lane().max_message_bytes()
    }

    pub fn encode(&self) -> Bytes {
        codec::encode(self)
    }

    pub fn decode(lane: Lane, bytes: &[u8]) -> Result<Self, Malformed> {
        let message: Self = codec::decode(bytes)?;
        match message.lane() {
            proper if proper == lane => Ok(message),
            proper => Err(Malformed(format!("a {proper:?} message came on the {lane:?} lane"))),
        }
    }
}

impl From<ToHost> for Message {
    fn from(message: ToHost) -> Self {
        Self::ToHost(message)
    }
}

impl From<ToMember> for Message {
    fn from(message: ToMember) -> Self {
        Self::ToMember(message)
    }
}

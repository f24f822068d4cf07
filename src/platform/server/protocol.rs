//! What a client and the server say to each other, over one QUIC link. `docs/server-protocol.md`
//! has the bytes.
//!
//! A link between two peers is a **circuit**: each has a number for it, and the server passes on
//! what they send. Reliable messages go in pieces, against credit that the server returns as it
//! passes them on. So a slow peer holds up no other, and the server holds a bounded amount for it.

use std::net::SocketAddr;
use std::time::Duration;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use crate::codec::Malformed;
use crate::ids::{LobbyId, MemberId};
pub use crate::link::MAX_TOKEN_BYTES;
use crate::link::{Advert, Ending, Lane, Listing, Query};
use crate::quic;

/// A server takes only clients of its own version.
pub const VERSION: u32 = 1;
/// The largest piece of a reliable message.
pub const PIECE_BYTES: usize = 16 << 10;
/// The largest datagram: an unreliable message, and what goes before it.
const DATAGRAM_BYTES: usize = Lane::Unreliable.max_message_bytes() + 16;
/// The two lanes that have credit, in the order of [`index`].
pub const RELIABLE: [Lane; 2] = [Lane::Control, Lane::Bulk];
/// The credit that each of those starts with, on each circuit.
pub const WINDOW_BYTES: [usize; 2] = [64 << 10, 256 << 10];

/// What both ends of the link need beyond the defaults.
pub fn tuned(quic: quic::Config) -> quic::Config {
    // A frame at 15 Hz, and a little.
    let timer_slack = Duration::from_millis(75);
    quic::Config { datagram_bytes: DATAGRAM_BYTES, timer_slack, ..quic }
}

/// A reliable lane's place in an array of two.
pub fn index(lane: Lane) -> usize {
    usize::from(lane == Lane::Bulk)
}

/// One client's number for a circuit. They rise in the order in which it is told of them.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Circuit(pub u32);

impl Circuit {
    /// To the server itself: the sequencer's messages, and on the bulk lane a replay.
    pub const SERVER: Self = Self(0);
}

/// Shows that its holder was admitted to a lobby, and lets it open that one again.
pub type Ticket = [u8; 16];

/// A peer's message, or a part of one, on the lane that it was sent on.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct Piece {
    pub circuit: Circuit,
    pub has_more: bool,
    pub bytes: Bytes,
}

impl Piece {
    /// The credit that a piece of so many bytes takes.
    pub fn cost(bytes: usize) -> usize {
        bytes + 64
    }

    /// Adds it to the pieces before it, and gives the message if that is whole.
    pub fn join(self, partial: &mut Vec<u8>) -> Result<Option<Bytes>, Malformed> {
        let (bytes, limit) = (partial.len() + self.bytes.len(), Lane::Bulk.max_message_bytes());
        if bytes > limit || self.bytes.is_empty() {
            return Err(Malformed(format!("a message is {bytes} bytes, and may be 1 to {limit}")));
        }
        if partial.is_empty() && !self.has_more {
            return Ok(Some(self.bytes));
        }
        partial.extend_from_slice(&self.bytes);
        Ok((!self.has_more).then(|| std::mem::take(partial).into()))
    }
}

/// From a client. All but pieces go on the control lane.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "most are the platform's commands of the same names")]
pub enum Up {
    /// The first message, which has this shape in every version.
    Login {
        version: u32,
        token: String,
        /// As [`Down::Go`] said, or 0.
        hops: u8,
        /// [`Up::Return`] comes next, for which even a full node has room.
        is_returning: bool,
    },
    Piece(Piece),
    Create(Advert),
    Join(LobbyId),
    /// Takes our place in a lobby again, on a new link.
    Return(LobbyId, Ticket),
    Queue(String),
    /// Every circuit closes with this ending, but for those that have last words to send.
    Leave(Ending, Vec<Circuit>),
    Advertise(Advert),
    Admit(Vec<MemberId>),
    Host(Advert),
    Follow(MemberId),
    Dial(MemberId),
    /// Answers a circuit that came in. Until then, its other end is told nothing.
    Accept(Circuit),
    Close(Circuit, Ending),
    /// With a number for the answer.
    Search(u32, Query),
    Submit {
        game: String,
        game_version: String,
        bytes: u64,
    },
}

/// From the server.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Down {
    /// The login is accepted. A refusal is the link's ending.
    Ready,
    /// From the circuit's other end.
    Piece(Piece),
    /// So many bytes more may be sent on a circuit's lane of this [`index`].
    Credit(Circuit, u8, u32),
    /// With how many times the client had left by then, so that it can tell stale news.
    News(u32, News),
    /// A circuit is over, whichever end closed it.
    Closed(Circuit, Ending),
    /// Answers the search of that number.
    Found(u32, Vec<Listing>),
    /// The replay may be sent.
    Upload,
    /// The verifier's exit code and sentence, or why there is no verdict.
    Judged(Result<(u32, String), Ending>),
    /// The link ends next, and the client is to log in at this node, with this count of hops.
    Go(SocketAddr, u8),
    /// The nodes of the cluster, this one first.
    Nodes(Vec<SocketAddr>),
}

/// Of the lobby that a client is in, or is on the way to.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum News {
    /// It is open, and ours.
    Created(LobbyId),
    /// Creating, joining or queueing failed.
    Failed(Ending),
    /// As [`crate::link::ServiceNews::Placed`].
    Placed(Option<LobbyId>),
    /// We have been admitted.
    Ticket(Ticket),
    /// There is a circuit to this member.
    Opened(Circuit, MemberId, Origin),
    /// A dial failed.
    Unreached(MemberId),
}

/// How a circuit came about, for one of its ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    /// We joined a lobby.
    Join,
    /// We dialled.
    Dial,
    /// The other end did one of those.
    Incoming,
}

#[cfg(test)]
mod tests;

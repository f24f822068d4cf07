//! What a peer and a platform say to each other.
//!
//! A peer issues [`Command`]s and sends through [`Links`]; a platform answers with [`Notice`]s.
//! Neither knows the other's type, so one state machine runs on every platform.

mod listing;
mod room_code;
mod social;

use std::fmt;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

pub use self::listing::{Listing, LobbyData, Query, keys};
pub use self::room_code::RoomCode;
pub use self::social::{Avatar, Friend, Social, SocialNews};
use crate::codec::Malformed;
use crate::codes::{LinkState, PlatformState, Reason, Visibility};
use crate::error::Error;
use crate::ids::{LobbyId, MemberId};

/// How a message travels. Order holds within a reliable lane, and not between lanes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lane {
    /// Reliable and ordered.
    Control,
    /// Reliable and ordered, and paced by the platform so that it never starves control.
    Bulk,
    /// May be lost or reordered, and is dropped when the link is full.
    Unreliable,
}

impl Lane {
    /// The largest message that every platform carries on this lane. Empty messages are not sent.
    pub const fn max_message_bytes(self) -> usize {
        match self {
            // Under Steam's 512 KiB, with room for a platform's own framing.
            Self::Control | Self::Bulk => 512_000,
            // Fits one QUIC datagram at the smallest MTU.
            Self::Unreliable => 1_100,
        }
    }
}

/// A reliable lane has no room. The message was not taken; offer it again after the next pump.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Full;

/// The sending half of a platform.
pub trait Links {
    /// Takes a whole message or none of it.
    ///
    /// What a reliable lane takes arrives, unless a [`Notice::Closed`] follows. An idle lane takes
    /// a message of any legal size. The unreliable lane never answers [`Full`], and neither does a
    /// link that is gone: its notice is on the way.
    fn send(&mut self, to: MemberId, lane: Lane, message: &Bytes) -> Result<(), Full>;
}

/// Why something ended: a reason for the game to act on, and a sentence for a person to read.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "(Reason, String)")]
pub struct Ending {
    /// The kind of ending.
    pub reason: Reason,
    /// What happened, on one line. It may come from another player: show it as plain text.
    pub detail: String,
}

impl Ending {
    /// The longest detail that every platform carries.
    pub const MAX_DETAIL_BYTES: usize = 512;

    /// An ending whose detail is cut to length and has no control characters. Details from the
    /// network pass through here too.
    pub fn new(reason: Reason, detail: impl fmt::Display) -> Self {
        let is_break = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
        let mut detail = detail.to_string().replace(is_break, " ");
        detail.truncate(detail.floor_char_boundary(Self::MAX_DETAIL_BYTES));
        Self { reason, detail }
    }

    pub(crate) fn platform_gone() -> Self {
        Self::new(
            Reason::PlatformFailed,
            "the platform's client has quit, or the game has shut it down",
        )
    }
}

impl From<(Reason, String)> for Ending {
    fn from((reason, detail): (Reason, String)) -> Self {
        Self::new(reason, detail)
    }
}

/// Bytes that do not parse cost their sender its link.
impl From<Malformed> for Ending {
    fn from(fault: Malformed) -> Self {
        Self::new(Reason::BadMessage, fault)
    }
}

/// So does a message that the sender's own library would have refused.
impl From<Error> for Ending {
    fn from(error: Error) -> Self {
        Self::new(Reason::BadMessage, error)
    }
}

/// A lobby to join, as its platform read it from what a player typed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Target {
    /// A lobby that the platform has to look up.
    Lobby(LobbyId),
    /// A way to a host, in bytes that only the platform understands.
    Route(Bytes),
}

/// The ways into a lobby, which any of its members may pass on.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entrance {
    /// The lobby's id.
    pub lobby: LobbyId,
    /// Short enough to read aloud.
    pub room_code: String,
    /// Everything that a player needs in order to join, as one word to paste.
    pub invite: String,
}

/// What a host shows of its lobby to those outside it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Advert {
    /// Who can find the lobby.
    pub visibility: Visibility,
    /// How many are in it, the host included.
    pub members: u32,
    /// How many fit. The peer enforces this; a platform need not.
    pub max_members: u32,
    /// The library's keys and the game's.
    pub data: LobbyData,
}

/// What a peer asks of its platform.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Command {
    /// Opens a lobby, and accepts links from then on. Answered by [`Notice::Created`] or
    /// [`Notice::Failed`]. The platform adds [`keys::ROOM_CODE`] to the advert's data.
    Create(Advert),
    /// Replaces the advert of the lobby that we host.
    Advertise(Advert),
    /// Says who has been admitted to the lobby that we host. A platform that lets only its own
    /// lobby's members connect lets these too.
    Admit(Vec<MemberId>),
    /// Our host's platform gave it [`Notice::Moved`], and this is the new lobby.
    Follow(LobbyId),
    /// For a platform that has friends.
    Social(Social),
    /// Makes one attempt to reach a lobby's host. Answered, within about ten seconds, by
    /// [`Notice::Joined`] or [`Notice::Failed`].
    Join(Target),
    /// Looks for public lobbies. Answered once, by [`Notice::Found`]; a new search replaces one
    /// that is still running.
    Search(Query),
    /// Closes a link once the control lane's messages have arrived, or after a few seconds. The
    /// other side gets the ending in its [`Notice::Closed`]. This side hears no more of the link.
    Close(MemberId, Ending),
    /// Gives up the lobby, or the attempt to create or join one, and closes every link as
    /// [`Command::Close`] does. Notices about it that were not yet polled are discarded.
    Leave(Ending),
}

/// What a platform tells its peer.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Notice {
    /// The lobby is open.
    Created(Entrance),
    /// An attempt to join has reached [`LinkState::FindingRoute`] or [`LinkState::Connecting`].
    Joining(LinkState),
    /// The link to the lobby's host is up. The host has yet to admit us.
    Joined(MemberId),
    /// Creating or joining failed. [`Reason::Unreachable`] is worth another attempt.
    Failed(Ending),
    /// A search's results, in the order of their lobby ids.
    Found(Vec<Listing>),
    /// Someone who proved this identity opened a link to the lobby that we host. An older link of
    /// the same identity was closed first, with [`Reason::Replaced`].
    Connected(MemberId),
    /// A whole message, within its lane's size.
    Message(MemberId, Lane, Bytes),
    /// The other side closed the link, or it failed. Its messages came before this.
    Closed(MemberId, Ending),
    /// The platform lost the lobby that we host, and has opened another. The links are as they
    /// were.
    Moved(Entrance),
    /// The platform has made someone else the owner of its lobby. That is only a hint of who should
    /// host.
    OwnerChanged(MemberId),
    /// The platform's own service came or went. Once it is gone, so is every link, with no further
    /// notice.
    State(PlatformState),
    /// Of friends and invites.
    Social(SocialNews),
}

impl Notice {
    /// Whose link it is about.
    pub(crate) fn link(&self) -> Option<MemberId> {
        match *self {
            Self::Joined(other)
            | Self::Connected(other)
            | Self::Message(other, ..)
            | Self::Closed(other, _) => Some(other),
            _ => None,
        }
    }

    /// Whether it still matters after [`Command::Leave`].
    pub(crate) fn outlasts_lobby(&self) -> bool {
        matches!(self, Self::Found(_) | Self::State(_) | Self::Social(_))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_detail_stays_on_one_line_and_is_cut_between_characters() {
        assert_eq!(Ending::new(Reason::Kicked, "a\r\nb\u{1b}[2J").detail, "a  b [2J");
        assert_eq!(Ending::new(Reason::Kicked, "语".repeat(500)).detail, "语".repeat(170));
    }
}

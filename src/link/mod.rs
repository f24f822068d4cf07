//! What a peer and a platform say to each other.
//!
//! A peer issues [`Command`]s and sends through [`Links`]; a platform answers with [`Notice`]s.
//! Neither knows the other's type, so one state machine runs on every platform.
//!
//! From [`Notice::Created`] or [`Notice::Joined`] until [`Command::Leave`], a peer is *in the
//! lobby*, whatever becomes of any one link, its host's too. All that time it accepts links from
//! those who ask for this lobby, and it can dial the others. A platform proves who is at the far
//! end of a link; the peer decides whom to believe, and closes what it does not want. Two peers may
//! both think that they host one lobby, for a while or for good.

mod ending;
mod listing;
mod room_code;
mod service;
mod social;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

pub use self::ending::Ending;
pub use self::listing::{Listing, LobbyData, Query, keys};
pub use self::room_code::RoomCode;
pub(crate) use self::service::checked_token;
pub use self::service::{MAX_TOKEN_BYTES, SEQUENCER, Service, ServiceNews};
pub use self::social::{Avatar, Friend, Social, SocialNews};
#[cfg(doc)]
use crate::codes::Reason;
use crate::codes::{LinkState, PlatformState, Visibility};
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

/// A lobby to join, as its platform read it from what a player typed.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// A lobby that the platform has to look up.
    Lobby(LobbyId),
    /// A way to a host, in bytes that only the platform understands.
    #[doc(hidden)]
    Route(Bytes),
}

/// A way to one peer, in bytes that only its platform understands.
///
/// It is empty where an id is enough. Peers pass it on, so a platform trusts nothing in it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contact(pub Bytes);

impl Contact {
    /// No platform makes a longer one.
    pub const MAX_BYTES: usize = 128;
}

/// The ways into a lobby, which any of its members may pass on.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Entrance {
    /// The lobby's id.
    pub lobby: LobbyId,
    /// Short enough to read aloud.
    pub room_code: String,
    /// Everything that a player needs in order to join, as one word to paste.
    pub invite: String,
}

/// What a host shows of its lobby to those outside it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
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
    /// Says who has been admitted to the lobby that we are in. A platform that lets only its own
    /// lobby's members connect lets these too.
    Admit(Vec<MemberId>),
    /// Our host has admitted us, and gave us its ways in. A platform may need them so that they
    /// still lead here after [`Command::Host`].
    Remember(Entrance),
    /// We now host the lobby that we are in: searches, its id and its room code lead to us.
    /// Answered by [`Notice::Moved`], with the same id and room code where the platform can, and
    /// with our own invite. Links stay. Outside a lobby it does nothing.
    Host(Advert),
    /// We have lost our host. Until [`Command::Host`] or [`Command::Follow`], a join that finds no
    /// host may be led to us, so that those who restart can meet those who stayed.
    Seek(Advert),
    /// Our host is now this member, in this lobby, which is usually the same one. If we hosted, we
    /// are no longer listed as the host. Links stay.
    Follow(MemberId, LobbyId),
    /// For a platform that has friends.
    Social(Social),
    /// For a platform that has a server.
    Service(Service),
    /// Makes one attempt to reach a lobby's host. Answered, within about ten seconds, by
    /// [`Notice::Joined`] or [`Notice::Failed`]. Any lobby that we are in is given up.
    ///
    /// It prefers the newest live host, but may end at another peer in the lobby. The lobby's id,
    /// its room code and a former host's invite lead to a successor wherever the platform can.
    Join(Target),
    /// Makes one attempt to reach another peer in our lobby, beside any other dials and links.
    /// Answered, within about ten seconds, by [`Notice::Connected`] or [`Notice::Unreached`].
    ///
    /// With a link or a dial to that member already there, it does nothing. A link that comes in
    /// from the member takes the dial's place, so two dials that cross may end each other's links.
    Dial(MemberId, Contact),
    /// Looks for public lobbies. Answered once, by [`Notice::Found`]; a new search replaces one
    /// that is still running.
    Search(Query),
    /// Closes a link once the control lane's messages have arrived, or after a few seconds. The
    /// other side gets the ending in its [`Notice::Closed`]. This side hears no more of the link.
    /// A dial to the member is cancelled, with no answer.
    Close(MemberId, Ending),
    /// Gives up the lobby, or the attempt to create or join one, and closes every link as
    /// [`Command::Close`] does. Notices about it that were not yet polled are discarded.
    ///
    /// The lobby is left to those who stay. It goes with the last of them, or with a host whose
    /// reason is [`Reason::Disbanded`].
    Leave(Ending),
}

/// What a platform tells its peer.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Notice {
    /// The lobby is open.
    Created(Entrance),
    /// An attempt to join has reached [`LinkState::FindingRoute`] or [`LinkState::Connecting`].
    Joining(LinkState),
    /// We are in the lobby, with a link to this peer, which is usually its host. The host has yet
    /// to admit us. The contact lets others dial that peer.
    Joined(MemberId, Contact),
    /// Creating or joining failed. [`Reason::Unreachable`] is worth another attempt.
    Failed(Ending),
    /// A search's results, in the order of their lobby ids.
    Found(Vec<Listing>),
    /// A link is up, in either direction, to someone who proved this identity. The contact lets
    /// others dial it.
    ///
    /// There is one link for each identity. An older one was closed first, with
    /// [`Reason::Reconnected`]. Its far end gets the same reason, or [`Reason::Replaced`] if both
    /// links came in from that identity: a second login, which is final for the first.
    Connected(MemberId, Contact),
    /// A dial failed. We are still in the lobby.
    Unreached(MemberId),
    /// A whole message, within its lane's size.
    Message(MemberId, Lane, Bytes),
    /// The other side closed the link, or it failed. Its messages came before this.
    Closed(MemberId, Ending),
    /// These are now the ways into the lobby that we host: after [`Command::Host`], or because the
    /// platform lost its lobby and has opened another. The links are as they were.
    Moved(Entrance),
    /// The platform has given its lobby another owner, who may be us. That is only a hint of who
    /// should host.
    OwnerChanged(MemberId),
    /// The platform's own service came or went. Once it is gone, so is every link, with no further
    /// notice.
    State(PlatformState),
    /// Of friends and invites.
    Social(SocialNews),
    /// From the platform's server.
    Service(ServiceNews),
}

impl Notice {
    /// Whose link it is about.
    pub(crate) fn link(&self) -> Option<MemberId> {
        match *self {
            Self::Joined(other, _)
            | Self::Connected(other, _)
            | Self::Unreached(other)
            | Self::Message(other, ..)
            | Self::Closed(other, _) => Some(other),
            _ => None,
        }
    }

    /// Whether it still matters after [`Command::Leave`].
    pub(crate) fn outlasts_lobby(&self) -> bool {
        match self {
            Self::Service(news) => {
                !matches!(news, ServiceNews::Placed(_) | ServiceNews::Evicted(_))
            }
            _ => matches!(self, Self::Found(_) | Self::State(_) | Self::Social(_)),
        }
    }
}

//! The enums that cross the C ABI and the wire.
//!
//! Their numbers are permanent. Add a variant at the end, and never remove one. The comments here
//! become the header's.

use serde::{Deserialize, Serialize};
use strum::FromRepr;

/// What a call returns: 0 for success, positive for "nothing to read", negative for an error.
/// A call that fails changes nothing, and `instep_last_error` names the cause.
#[repr(i32)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// Done.
    Ok = 0,
    /// There is nothing to read: the queue is empty, or the record or key does not exist.
    Empty = 1,
    /// A pointer that is needed was null.
    NullPointer = -1,
    /// The handle is zero, destroyed, or of another kind.
    BadHandle = -2,
    /// The buffer is too short. The size needed was stored, and nothing was consumed.
    BufferTooSmall = -3,
    /// Text is not UTF-8.
    BadText = -4,
    /// A value makes no sense, such as an unknown enum value or a malformed invite.
    BadArgument = -5,
    /// The call is not possible in the peer's present phase.
    WrongPhase = -6,
    /// Only the host may make this call.
    NotHost = -7,
    /// A size or a count is past its limit.
    LimitExceeded = -8,
    /// A queue or a rate is at its limit for now. Try again on a later frame.
    Busy = -9,
    /// The member, seat or version that was named does not exist, or is no longer held.
    NotFound = -10,
    /// The platform or the operating system refused, as when a port is taken.
    PlatformFailed = -11,
    /// A bug in Instep stopped this handle. Destroy it; other handles are unaffected.
    Panicked = -12,
}

/// Why a link, a membership or an attempt to join ended.
#[repr(u32)]
#[derive(Debug, Clone, Copy, PartialEq, Eq, FromRepr, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Reason {
    /// No reason, or one that only a newer version knows.
    Unknown = 0,
    /// The member chose to leave.
    Left = 1,
    /// The host removed the member.
    Kicked = 2,
    /// The identity was kicked from this lobby before.
    Banned = 3,
    /// The host closed the lobby.
    Disbanded = 4,
    /// The host chose to leave.
    HostLeft = 5,
    /// Nothing was heard from the other side for too long.
    TimedOut = 6,
    /// No lobby has this id or room code, or nobody hosts one at this address.
    NoSuchLobby = 7,
    /// The host could not be reached.
    Unreachable = 8,
    /// The peer at the invite's address is not the one who made the invite.
    WrongIdentity = 9,
    /// The lobby has no room.
    LobbyFull = 10,
    /// The password is wrong or missing.
    WrongPassword = 11,
    /// The two sides run different games.
    OtherGame = 12,
    /// The two sides run different versions of the game.
    OtherVersion = 13,
    /// The two sides have different content or limits.
    OtherContent = 14,
    /// The two sides speak different versions of Instep's protocol.
    OtherProtocol = 15,
    /// The lobby's match has already started.
    MatchRunning = 16,
    /// One side sent something malformed, or not allowed for its role.
    BadMessage = 17,
    /// The member sent more than its rate allows.
    Flooding = 18,
    /// The link could not keep up, and its send queue filled.
    Overwhelmed = 19,
    /// The same identity connected again.
    Replaced = 20,
    /// The platform or the operating system failed.
    PlatformFailed = 21,
}

/// The state of a member's link to the host.
#[repr(u32)]
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum LinkState {
    /// There is no link.
    None = 0,
    /// Shaking hands.
    Connecting = 1,
    /// Looking for the host, or for a way to it.
    FindingRoute = 2,
    /// Messages flow.
    Connected = 3,
    /// The other side closed the link.
    ClosedByPeer = 4,
    /// The link failed or timed out.
    ProblemDetected = 5,
}

/// Who can find a lobby.
#[repr(u32)]
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, FromRepr, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Visibility {
    /// Searches list it.
    #[default]
    Public = 0,
    /// Friends see it. On a platform that has no friends, the same as private.
    FriendsOnly = 1,
    /// Only those who are given its room code, id or invite can find it.
    Private = 2,
}

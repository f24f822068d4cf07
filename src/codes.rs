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
    /// The member, seat, version or file that was named does not exist, or is no longer held.
    NotFound = -10,
    /// The platform or the operating system refused, as when a port is taken.
    PlatformFailed = -11,
    /// A bug in Instep stopped this handle. Destroy it; other handles are unaffected.
    Panicked = -12,
    /// The file ends too soon, as after a copy that was interrupted.
    FileTruncated = -13,
    /// The file was changed after it was written, as by a bad disk or a copy in text mode.
    FileAltered = -14,
    /// The file has a format that only a newer version of Instep reads.
    FileTooNew = -15,
    /// The file is one of Instep's, of another kind: a report where a save is needed, say.
    FileOfOtherKind = -16,
    /// The file is not one of Instep's.
    FileForeign = -17,
    /// The file is from another game.
    FileOfOtherGame = -18,
    /// The file could not be read or written, as when the disk is full or the file is read-only.
    FileFailed = -19,
    /// The replay is from another version of the game, or from other content.
    FileOfOtherBuild = -20,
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
    /// The lobby's match has already started, and takes no late joiners.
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
    /// A newer link between the same two took this one's place, or the host's game has restarted and
    /// is joining again.
    Reconnected = 22,
    /// The members chose another host.
    HostChanged = 23,
    /// The server wants a token, and has none or does not accept ours.
    BadToken = 24,
    /// The server has no room, or this client is past one of its limits. Later it may do.
    ServerBusy = 25,
    /// The server has no verifier, the replay is too large for it, or it gave no verdict.
    NoVerdict = 26,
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

/// Whether a peer has a host.
#[repr(u32)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum HostState {
    /// It has one or is one, or it is in no lobby.
    Present = 0,
    /// It has lost its host, and is finding that one again or agreeing on another.
    Lost = 1,
    /// It can reach neither its host nor enough players to replace it. It keeps trying.
    Stranded = 2,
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

/// Where a peer stands with a lobby.
#[repr(u32)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum LobbyState {
    /// In no lobby.
    None = 0,
    /// Waiting for the platform to open our lobby.
    Creating = 1,
    /// Connecting, or waiting for the host to admit us.
    Joining = 2,
    /// In a lobby, as its host or as a member.
    InLobby = 3,
    /// Out of the lobby, with goodbyes still on their way. Creating or joining need not wait.
    Leaving = 4,
    /// Waiting in the server's queue for a lobby.
    Queued = 5,
}

/// How a peer takes part in its match.
#[repr(u32)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// It has no match, or does not have its seats yet.
    None = 0,
    /// It plays on the offline platform.
    Single = 1,
    /// It holds a seat online.
    Multi = 2,
    /// It is in the match online, with no seat.
    Spectator = 3,
    /// It plays, verifies or tests a replay, and nobody can act.
    Replay = 4,
}

/// Where a peer stands with its match.
#[repr(u32)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum MatchPhase {
    /// It has no match.
    None = 0,
    /// The host is writing the opening state.
    Opening = 1,
    /// It is waiting for a checkpoint, receiving one, or loading one.
    Loading = 2,
    /// It has loaded the opening state, and others have not.
    Waiting = 3,
    /// Play goes on.
    Playing = 4,
    /// The host has committed the end, and members are still applying what remains.
    Ending = 5,
}

/// How a member is doing, as the host judges it.
#[repr(u32)]
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum MemberState {
    /// Not known yet.
    None = 0,
    /// In good health. It may be behind.
    Ok = 1,
    /// It quit the match, left the lobby, or was kicked.
    Left = 2,
    /// Its link is gone, or its game is in the menu during play.
    Disconnected = 3,
    /// It is silent, its game has stopped calling, or its load makes no progress.
    Timeout = 4,
    /// Its state differs from the host's, and it is waiting for repair.
    Error = 5,
    /// It is receiving or loading a checkpoint.
    Loading = 6,
}

/// What a request asks of the host.
#[repr(u32)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum RequestKind {
    /// To execute an action.
    Action = 0,
    /// To change the member's choice in the lobby.
    Choice = 1,
}

/// Why a request was rejected.
#[repr(u32)]
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Rejection {
    /// It was not rejected.
    None = 0,
    /// The host's game said no, and gave a code of its own.
    ByGame = 1,
    /// Another action was committed that the sender had not applied.
    Stale = 2,
    /// The sender does not hold that seat.
    NotYourSeat = 3,
    /// The seat is not among the active ones.
    NotYourTurn = 4,
    /// The host began the action and aborted it.
    Aborted = 5,
    /// The choice crossed the start of a match, or came during one.
    MatchStarted = 6,
    /// The match ended first.
    MatchEnded = 7,
    /// We left the match or the lobby before hearing. The host may have applied it.
    Abandoned = 8,
    /// The seat has passed to the AI, and has yet to be handed back.
    AiPlays = 9,
    /// The host rejected it, and its reason was lost with the link.
    Unheard = 10,
}

/// What an entry of the log is.
#[repr(u32)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum EntryKind {
    /// The first entry: the seed, the roster and the opening state. It is loaded, not executed.
    Start = 0,
    /// An action for the game to execute.
    Action = 1,
    /// A member is out of the match. The library applies this itself.
    Departure = 2,
    /// An identity is banned. The library applies this itself.
    Ban = 3,
    /// The last entry. There is nothing to execute, but it is a checkpoint.
    End = 4,
    /// A member has come into the match, or back. The library applies this itself.
    Arrival = 5,
    /// A seat has passed to the AI, back, or to another holder. The library applies this itself.
    Seat = 6,
    /// A member has taken over as the host. The library applies this itself.
    Succession = 7,
    /// A lockstep frame for the game to execute. `instep_frame_input` has its inputs.
    Frame = 8,
    /// The match has paused, gone on or changed speed. The library applies this itself.
    Tempo = 9,
}

/// What travels between the peers of a match.
#[repr(u32)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Netcode {
    /// Actions, which the host checks and everyone executes.
    Turns = 0,
    /// Inputs, in frames on a clock, which everyone executes.
    Lockstep = 1,
    /// Inputs to the host, which alone simulates, and its records back.
    StateSync = 2,
}

/// Who plays a seat in one frame.
#[repr(u32)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Presence {
    /// Its holder. If the frame has no input of it, the holder made none.
    Present = 0,
    /// Its holder, who is late. Any inputs that it has made come in a later frame.
    Missing = 1,
    /// The game's AI: it is nobody's, or its holder is out.
    Ai = 2,
}

/// Whether a commit is a checkpoint.
#[repr(u32)]
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, FromRepr)]
#[non_exhaustive]
pub enum CheckpointChoice {
    /// Online, every action is. Offline, those that change the turn id are.
    #[default]
    Default = 0,
    /// This one is.
    Yes = 1,
    /// This one is not. Refused for a match's first and last entries, and when the entries since
    /// the last checkpoint fill half the log.
    No = 2,
}

/// Why the game has to load the store.
#[repr(u32)]
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum LoadCause {
    /// There is no load.
    None = 0,
    /// The match is starting.
    Start = 1,
    /// Our state differed from the host's.
    Repair = 2,
    /// We asked for a force update, or the host pushed one.
    ForceUpdate = 3,
    /// We fell so far behind that the host no longer holds our next entry, or that in lockstep
    /// loading is quicker than catching up.
    FellBehind = 4,
    /// We are the host, and aborted an entry.
    Abort = 5,
    /// We have come into a running match: late, or again after a restart.
    Join = 6,
    /// We are back after losing the host, and missed too much to catch up by entries.
    Rejoin = 7,
    /// We hold entries that the match's new host does not, or that are too old for it to check.
    /// What they did may be undone.
    Superseded = 8,
    /// A member's repair did not hold, so everyone loads the same bytes, the host too.
    ReloadAll = 9,
    /// A replay goes on from another point: after a seek, a resumed save, or a gap.
    Seek = 10,
    /// A sync test reloads the game. Keep nothing of its earlier state, as one who has just joined.
    SyncTest = 11,
}

/// How a match ended for one peer.
#[repr(u32)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum MatchEnd {
    /// It has not ended.
    None = 0,
    /// We applied its last entry.
    Finished = 1,
    /// We quit it, and are still in the lobby.
    Quit = 2,
    /// We are no longer in the lobby.
    LeftLobby = 3,
    /// The host ended it and gave up waiting for us, and we could not finish it by ourselves.
    LeftBehind = 4,
    /// The host is gone, and none of the survivors holds the match. In state sync none ever does.
    HostLost = 5,
    /// The replay stops short of the match's end, fails its verification, or has been tested.
    ReplayEnded = 6,
}

/// How a desync was found.
#[repr(u32)]
#[derive(Debug, Clone, Copy, PartialEq, Eq, FromRepr, Serialize, Deserialize)]
#[non_exhaustive]
pub enum DesyncCause {
    /// A member's state hash differed from the host's.
    Mismatch = 0,
    /// A member's game could not execute an entry.
    Failure = 1,
    /// A development check found that a game's state differs from its own store.
    Check = 2,
    /// In a sync test, an action did something else after a reload. The host's side is the run that
    /// was not reloaded.
    SyncTest = 3,
    /// In a sync test, a game wrote back other records than it had loaded. The host's side is what
    /// it loaded.
    Reload = 4,
}

/// Whether a desync report could compare the two stores.
#[repr(u32)]
#[derive(Debug, Clone, Copy, PartialEq, Eq, FromRepr, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Evidence {
    /// It did, and lists the records that differ.
    Compared = 0,
    /// The host no longer held that checkpoint.
    HostForgot = 1,
    /// The member did not send its state.
    MemberSilent = 2,
    /// A sync test ran the action again after a reload, and got another state than the first time.
    NotRepeated = 3,
}

/// What verifying a replay found. The numbers suit a verifier's exit code: none is one that a crash
/// or a wrong option gives.
#[repr(u32)]
#[derive(Debug, Clone, Copy, PartialEq, Eq, FromRepr)]
#[non_exhaustive]
pub enum Verdict {
    /// Every action is legal and gives the recorded state, from the match's start to its end.
    Verified = 0,
    /// An action is illegal or gives another state, or the match is not the one that was required.
    Diverged = 10,
    /// The replay is from another game, version or content, or has a newer format. That says
    /// nothing of its honesty.
    OtherBuild = 11,
    /// All is well as far as it goes, but it lacks part of the match, or the steps ran out.
    Incomplete = 12,
    /// The file is missing, damaged, too large or no replay.
    Unreadable = 13,
}

/// Whether a platform's own service is there.
#[repr(u32)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum PlatformState {
    /// It is, or the platform needs none.
    Online = 0,
    /// Its servers cannot be reached, and nobody can find or join a lobby. On Steam play goes on.
    Offline = 1,
    /// Its client has quit. The peer has left its lobby, and can enter no other.
    Gone = 2,
    /// The first login to the server is under way.
    Connecting = 3,
}

/// Whether a friend is there.
#[repr(u32)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum FriendStatus {
    /// Not logged in, or invisible.
    Offline = 0,
    /// There.
    Online = 1,
    /// There, and not to be disturbed.
    Busy = 2,
    /// Logged in, and idle.
    Away = 3,
}

/// How large an avatar is.
#[repr(u32)]
#[derive(Debug, Clone, Copy, PartialEq, Eq, FromRepr)]
#[non_exhaustive]
pub enum AvatarSize {
    /// 32 pixels square.
    Small = 0,
    /// 64 pixels square.
    Medium = 1,
    /// 184 pixels square.
    Large = 2,
}

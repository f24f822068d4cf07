//! What the library tells the game.

mod queue;

use bytes::Bytes;

pub(crate) use self::queue::Events;
use crate::action_log::Tempo;
use crate::codes::{LinkState, LoadCause, MatchEnd, MemberState, PlatformState, Rejection};
use crate::error::{Error, Result};
use crate::ids::{LoadId, LobbyId, MemberId, RequestId, Seat, Version};
use crate::link::{Avatar, Ending};

/// Something that happened. The peer has already changed, and may have changed again since.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's sentence covers its fields")]
pub enum Event {
    /// Our lobby is open. [`Event::LobbyEntered`] follows.
    LobbyCreated(LobbyId),
    /// We are in the lobby, as its host or as a member.
    LobbyEntered(LobbyId),
    /// Creating or joining failed.
    LobbyFailed(Ending),
    /// We are out of the lobby.
    LobbyLeft(Ending),
    /// Our link to the host changed state.
    LinkChanged(LinkState),
    /// A search ended with this many listings.
    SearchFinished(usize),
    /// Someone else entered the lobby after us.
    MemberJoined(MemberId),
    /// Someone else is out of the lobby.
    MemberLeft(MemberId, Ending),
    /// We are the host, and turned someone away.
    MemberRefused(MemberId, Ending),
    /// A member's state changed. It may be our own.
    MemberStateChanged(MemberId, MemberState),
    /// The host set the lobby's settings, or sent them on request.
    SettingsChanged,
    /// The lobby's data changed.
    DataChanged,
    /// The host accepted this member's choice.
    ChoiceChanged(MemberId),
    /// A chat line. Our own come back too, in the order that everyone sees.
    Chat(MemberId, String),
    /// Another member's debug string.
    Debug(MemberId, String),
    /// A message of the game's own.
    Message { from: MemberId, reliable: bool, bytes: Bytes },
    /// This many messages or lobby events were lost, because we did not take them in time.
    Dropped(u64),
    /// A match is starting, or we are joining one. Exactly one [`Event::MatchEnded`] follows.
    MatchStarting,
    /// So much of a compressed checkpoint has reached `member`.
    Transfer { member: MemberId, bytes: u64, total_bytes: u64 },
    /// Replace the game's state with the store's, which is that of `version`, then call `loaded`.
    /// If only some records need be read again, `changed` counts them.
    Load { load: LoadId, cause: LoadCause, version: Version, changed: Option<u64> },
    /// While loading, the game wrote back `count` records with other bytes than it had read. This
    /// was the first.
    LoadDiffers { table: String, id: u64, count: u64 },
    /// We have loaded the opening state, and so has everyone who is worth waiting for.
    MatchStarted,
    /// We are the host, and may begin entries. Derive any follow-up from the game's state now.
    HostReady,
    /// Our request took effect. An action is at or before `version`; a choice has version 0.
    RequestApplied { request: RequestId, version: Version },
    /// Our request did not take effect. `game_code` goes with [`Rejection::ByGame`].
    RequestRejected { request: RequestId, rejection: Rejection, game_code: u32 },
    /// At `version`, a member's state was not the host's. The member and the host are told.
    Desync { member: MemberId, version: Version },
    /// We are the host, and have aborted `count` times without getting past `version`.
    RepeatedAbort { version: Version, count: u64 },
    /// The match is over for us. Its store and log can be read until the next match or lobby.
    MatchEnded(MatchEnd),
    /// The platform's own service came or went.
    PlatformChanged(PlatformState),
    /// A login to the server failed, or the link to it ended. Unless the server refused us, the peer
    /// tries again by itself.
    ServerLost(Ending),
    /// The lobby that the queue put us in is full, or its match has begun.
    MatchFound,
    /// The server's verdict on our replay with the verifier's sentence, or why there is none.
    ReplayJudged(std::result::Result<(crate::codes::Verdict, String), Ending>),
    /// The platform made this member the owner of its lobby. The host has not changed.
    OwnerChanged(MemberId),
    /// The player accepted an invite, or chose to join a friend, outside the game. Leave any lobby,
    /// and join this one.
    JoinRequested { lobby: LobbyId, from: Option<MemberId> },
    /// Another player's game invites ours. Ask the player. The name is the sender's word.
    Invited { lobby: LobbyId, from: MemberId, name: String },
    /// The list of friends was read, and has this many.
    FriendsChanged(usize),
    /// The avatar that was asked for.
    Avatar(MemberId, Avatar),
    /// We have lost the host, or as the host have met our successor. [`Event::HostFound`],
    /// [`Event::HostChanged`] or [`Event::LobbyLeft`] follows. Requests wait meanwhile.
    HostLost(Ending),
    /// We can reach neither the host nor enough players to replace it, and keep trying. The game
    /// may wait, save, leave, or go on alone.
    Stranded,
    /// We are back with the same host.
    HostFound,
    /// This member is now the host. It may be us.
    HostChanged(MemberId),
    /// From `version` on, `seat` is this holder's, and the AI plays it or does not.
    SeatChanged { seat: Seat, holder: Option<MemberId>, is_ai: bool, version: Version },
    /// We are the host, and this turn's time is up. It is for the game to end the turn.
    TurnExpired { turn_id: u64 },
    /// The report on a member's desync at `version` can be read. The member and the host are told.
    ReportReady { member: MemberId, version: Version },
    /// A member has run out of repairs. It keeps its seat, and a force update tries once more. The
    /// member and the host are told.
    RepairFailed { member: MemberId },
    /// The recording's file is closed: with this last entry, with `None` if there was no match to
    /// record, or for this cause. What was written before a failure can be played.
    RecordingEnded(Result<Option<Version>>),
    /// Playback has nothing after `version`. With the cause, if the file is not whole.
    PlaybackEnded { version: Version, damage: Option<Error> },
    /// From `version` on, the match has this tempo.
    TempoChanged { tempo: Tempo, version: Version },
}

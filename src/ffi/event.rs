//! Events, flattened for C.

use std::ffi::c_void;

use super::args::{Buffer, Out};
use super::guard::with_peer;
use super::peer::InstepPeer;
use crate::codes::{
    LinkState, LoadCause, MatchEnd, MemberState, PlatformState, Reason, Rejection, Status, Verdict,
};
use crate::error::Error;
use crate::event::Event;
use crate::link::{Avatar, Ending};

/// In place of how many records a load changes: any may have.
pub const INSTEP_ALL_RECORDS: u64 = u64::MAX;

/// What happened. Each kind names the fields of `InstepEvent` that it sets, and what it puts in the
/// buffer. The peer has already changed, and may have changed again since.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum EventKind {
    /// Our lobby is open: `lobby`. LOBBY_ENTERED follows.
    LobbyCreated = 1,
    /// We are in `lobby`, as its host or as a member.
    LobbyEntered = 2,
    /// Creating or joining failed: `reason`, and a sentence in the buffer.
    LobbyFailed = 3,
    /// We are out of the lobby: `reason`, and a sentence in the buffer.
    LobbyLeft = 4,
    /// Our link to the host is now in `link_state`.
    LinkChanged = 5,
    /// A search ended with `count` listings.
    SearchFinished = 6,
    /// `member` entered the lobby after us.
    MemberJoined = 7,
    /// `member` is out of the lobby: `reason`, and a sentence in the buffer.
    MemberLeft = 8,
    /// We are the host, and turned `member` away: `reason`, and a sentence in the buffer.
    MemberRefused = 9,
    /// `member`, which may be us, is now in `member_state`.
    MemberStateChanged = 10,
    /// The host set the lobby's settings, or sent them on request.
    SettingsChanged = 11,
    /// The lobby's data changed. On Steam, after an outage, its id, room code and invite may have
    /// too.
    DataChanged = 12,
    /// The host accepted a choice of `member`.
    ChoiceChanged = 13,
    /// A chat line from `member`, in the buffer. Our own come back too.
    Chat = 14,
    /// A debug string from `member`, in the buffer.
    Debug = 15,
    /// A message of the game's own from `member`, in the buffer: `reliable`.
    Message = 16,
    /// `count` messages or lobby events were lost, because we did not take them in time.
    Dropped = 17,
    /// A match is starting, or we are joining one. Exactly one MATCH_ENDED follows.
    MatchStarting = 18,
    /// `count` of the `total` bytes of a compressed checkpoint have reached `member`.
    Transfer = 19,
    /// Replace the game's state with the store's, which is that of `version`, then call
    /// `instep_match_loaded` with `load`: `load_cause`. If `count` is not `INSTEP_ALL_RECORDS`, the
    /// game need only read so many records again, which `instep_match_changed_record` names.
    Load = 20,
    /// While loading, the game wrote back `count` records with other bytes than it had read. The
    /// first was `record`, of the table named in the buffer.
    LoadDiffers = 21,
    /// We have loaded the opening state, and so has everyone who is worth waiting for.
    MatchStarted = 22,
    /// We are the host, and may begin entries. Derive any follow-up from the game's state now.
    HostReady = 23,
    /// Our `request` took effect: an action at or before `version`, or a choice.
    RequestApplied = 24,
    /// Our `request` did not take effect: `rejection`, and with BY_GAME, `game_code`.
    RequestRejected = 25,
    /// At `version`, the state of `member` was not the host's. The member and the host are told.
    Desync = 26,
    /// We are the host, and have aborted `count` times without getting past `version`. If the
    /// game cannot go on, leave the lobby, and another player takes over.
    RepeatedAbort = 27,
    /// The match is over for us: `match_end`. Its store and log can be read until MATCH_STARTING,
    /// or the next lobby.
    MatchEnded = 28,
    /// Steam and server: the platform is now in `platform_state`.
    PlatformChanged = 29,
    /// Steam made `member` the owner of its lobby. The host has not changed.
    OwnerChanged = 30,
    /// Steam: the player accepted an invite to `lobby`, or chose to join a friend there: `member`,
    /// or 0 if the game was started for it. Leave any lobby, and call `instep_lobby_join_id`.
    JoinRequested = 31,
    /// Steam: the game of `member` invites us to `lobby`, with the name that it gives in the
    /// buffer. Ask the player.
    Invited = 32,
    /// Steam: the list of friends was read, and has `count`.
    FriendsChanged = 33,
    /// Steam: the avatar of `member`, `width` by `height` pixels, in the buffer as RGBA with the
    /// top row first. Both are 0 if it has none.
    Avatar = 34,
    /// We have lost the host, or as the host have met our successor: `reason`, and a sentence in
    /// the buffer. HOST_FOUND, HOST_CHANGED or LOBBY_LEFT follows. Requests wait meanwhile.
    HostLost = 35,
    /// We can reach neither the host nor enough players to replace it, and keep trying. The game
    /// may wait, save, leave, or call `instep_lobby_go_on_alone`.
    Stranded = 36,
    /// We are back with the same host.
    HostFound = 37,
    /// `member`, which may be us, is now the host.
    HostChanged = 38,
    /// From `version` on, `seat` is held by `member`, or by `INSTEP_AI`. If `is_ai` is 1 the host's
    /// game plays it, even when it has a holder. A LOAD puts the seats as they were at its
    /// version, with no event, and these follow from there: read the seats again after one.
    SeatChanged = 39,
    /// We are the host, and the time of `turn_id` is up. It is for the game to end the turn,
    /// if that is still the present one. This comes again after an abort.
    TurnExpired = 40,
    /// `instep_match_desync_report` has the report on the desync of `member` at `version`. The
    /// member and the host are told, unless the link goes first or four reports are already
    /// waiting.
    ReportReady = 41,
    /// `member` has run out of repairs. It keeps its seat, and a force update tries once more. The
    /// member and the host are told.
    RepairFailed = 42,
    /// The recording's file is closed. `status` is OK, with its last entry as `version`; EMPTY, if
    /// there was no match to record; or an error, with a sentence in the buffer. What was written
    /// before a failure can be played.
    RecordingEnded = 43,
    /// Playback has nothing after `version`. `status` is OK, or says how the file is damaged there,
    /// with a sentence in the buffer. MATCH_ENDED follows, unless playback holds at the end.
    PlaybackEnded = 44,
    /// From `version` on, the match has `is_paused` and `speed_percent`. A LOAD puts the tempo as it
    /// was at its version, with no event.
    TempoChanged = 45,
    /// Server: a login failed or the link ended, for `reason`, with a sentence in the buffer. Unless
    /// the server refused us, the peer tries again by itself.
    ServerLost = 46,
    /// Server: the lobby that the queue put us in is full, or its match has begun.
    MatchFound = 47,
    /// Server: our replay has a `verdict`, with the verifier's sentence in the buffer.
    ReplayJudged = 48,
    /// Server: our replay gets no verdict, for `reason`, with a sentence in the buffer. `verdict` is
    /// INCOMPLETE.
    ReplayUnjudged = 49,
}

/// An event. The fields that its kind does not name are 0.
#[repr(C)]
pub struct InstepEvent {
    pub struct_size: u32,
    pub kind: EventKind,
    pub lobby: u64,
    pub member: u64,
    pub request: u64,
    pub load: u64,
    pub version: u64,
    pub record: u64,
    pub count: u64,
    pub total: u64,
    pub reason: Reason,
    pub link_state: LinkState,
    pub member_state: MemberState,
    pub load_cause: LoadCause,
    pub rejection: Rejection,
    pub game_code: u32,
    pub match_end: MatchEnd,
    pub reliable: u32,
    pub platform_state: PlatformState,
    pub width: u32,
    pub height: u32,
    pub seat: u32,
    pub turn_id: u64,
    pub is_ai: u32,
    pub status: Status,
    pub is_paused: u32,
    pub speed_percent: u32,
    pub verdict: Verdict,
    pub reserved: u32,
}

/// Takes the oldest event, with its text or bytes in `buffer`. Empty if there is none. A
/// sentence has at most 512 bytes, and chat and messages keep to their limits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_event_next(
    peer: InstepPeer,
    event: *mut InstepEvent,
    buffer: *mut c_void,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_peer(peer, |peer| {
        let (out, buffer) = (Out::sized("event", event)?, Buffer::new(buffer, capacity, len)?);
        let Some((event, payload)) = peer.peek_event().map(flatten) else { return Ok(None) };
        buffer.set(payload)?;
        out.set(event);
        Ok(peer.next_event().map(drop))
    })
}

fn of(kind: EventKind) -> InstepEvent {
    InstepEvent {
        struct_size: 0,
        kind,
        lobby: 0,
        member: 0,
        request: 0,
        load: 0,
        version: 0,
        record: 0,
        count: 0,
        total: 0,
        reason: Reason::Unknown,
        link_state: LinkState::None,
        member_state: MemberState::None,
        load_cause: LoadCause::None,
        rejection: Rejection::None,
        game_code: 0,
        match_end: MatchEnd::None,
        reliable: 0,
        platform_state: PlatformState::Online,
        width: 0,
        height: 0,
        seat: 0,
        turn_id: 0,
        is_ai: 0,
        status: Status::Ok,
        is_paused: 0,
        speed_percent: 0,
        verdict: Verdict::Verified,
        reserved: 0,
    }
}

fn ended(kind: EventKind, member: u64, ending: &Ending) -> (InstepEvent, &[u8]) {
    (InstepEvent { member, reason: ending.reason, ..of(kind) }, ending.detail.as_bytes())
}

/// A path can make the cause longer than an event's sentence may be.
fn failed(event: InstepEvent, cause: &Error) -> (InstepEvent, &[u8]) {
    let sentence = cause.message();
    let end = sentence.floor_char_boundary(Ending::MAX_DETAIL_BYTES);
    (InstepEvent { status: cause.status(), ..event }, &sentence.as_bytes()[..end])
}

fn flatten(event: &Event) -> (InstepEvent, &[u8]) {
    use {EventKind as Kind, InstepEvent as Flat};
    let flat = match *event {
        Event::LobbyFailed(ref ending) => return ended(Kind::LobbyFailed, 0, ending),
        Event::LobbyLeft(ref ending) => return ended(Kind::LobbyLeft, 0, ending),
        Event::HostLost(ref ending) => return ended(Kind::HostLost, 0, ending),
        Event::ServerLost(ref ending) => return ended(Kind::ServerLost, 0, ending),
        Event::ReplayJudged(Err(ref ending)) => {
            let (flat, detail) = ended(Kind::ReplayUnjudged, 0, ending);
            // 0 would be VERIFIED.
            return (Flat { verdict: Verdict::Incomplete, ..flat }, detail);
        }
        Event::ReplayJudged(Ok((verdict, ref sentence))) => {
            return (Flat { verdict, ..of(Kind::ReplayJudged) }, sentence.as_bytes());
        }
        Event::MatchFound => of(Kind::MatchFound),
        Event::MemberLeft(id, ref ending) => return ended(Kind::MemberLeft, id.0, ending),
        Event::MemberRefused(id, ref ending) => return ended(Kind::MemberRefused, id.0, ending),
        Event::Chat(id, ref text) => {
            return (Flat { member: id.0, ..of(Kind::Chat) }, text.as_bytes());
        }
        Event::Debug(id, ref text) => {
            return (Flat { member: id.0, ..of(Kind::Debug) }, text.as_bytes());
        }
        Event::Message { from, reliable, ref bytes } => {
            return (
                Flat { member: from.0, reliable: reliable.into(), ..of(Kind::Message) },
                bytes,
            );
        }
        Event::LoadDiffers { ref table, id, count } => {
            return (Flat { record: id, count, ..of(Kind::LoadDiffers) }, table.as_bytes());
        }

        Event::RecordingEnded(Err(ref cause)) => return failed(of(Kind::RecordingEnded), cause),
        Event::PlaybackEnded { version, damage: Some(ref cause) } => {
            return failed(Flat { version: version.0, ..of(Kind::PlaybackEnded) }, cause);
        }

        Event::Invited { lobby, from, ref name } => {
            return (Flat { lobby: lobby.0, member: from.0, ..of(Kind::Invited) }, name.as_bytes());
        }
        Event::Avatar(id, Avatar { width, height, ref rgba }) => {
            return (Flat { member: id.0, width, height, ..of(Kind::Avatar) }, rgba);
        }

        Event::PlatformChanged(platform_state) => {
            Flat { platform_state, ..of(Kind::PlatformChanged) }
        }
        Event::OwnerChanged(id) => Flat { member: id.0, ..of(Kind::OwnerChanged) },
        Event::JoinRequested { lobby, from } => {
            Flat { lobby: lobby.0, member: from.map_or(0, |id| id.0), ..of(Kind::JoinRequested) }
        }
        Event::FriendsChanged(count) => Flat { count: count as u64, ..of(Kind::FriendsChanged) },
        Event::LobbyCreated(id) => Flat { lobby: id.0, ..of(Kind::LobbyCreated) },
        Event::LobbyEntered(id) => Flat { lobby: id.0, ..of(Kind::LobbyEntered) },
        Event::LinkChanged(link_state) => Flat { link_state, ..of(Kind::LinkChanged) },
        Event::SearchFinished(count) => Flat { count: count as u64, ..of(Kind::SearchFinished) },
        Event::MemberJoined(id) => Flat { member: id.0, ..of(Kind::MemberJoined) },
        Event::MemberStateChanged(id, member_state) => {
            Flat { member: id.0, member_state, ..of(Kind::MemberStateChanged) }
        }
        Event::SettingsChanged => of(Kind::SettingsChanged),
        Event::DataChanged => of(Kind::DataChanged),
        Event::ChoiceChanged(id) => Flat { member: id.0, ..of(Kind::ChoiceChanged) },
        Event::Dropped(count) => Flat { count, ..of(Kind::Dropped) },
        Event::MatchStarting => of(Kind::MatchStarting),
        Event::Transfer { member, bytes, total_bytes } => {
            Flat { member: member.0, count: bytes, total: total_bytes, ..of(Kind::Transfer) }
        }
        Event::Load { load, cause, version, changed } => Flat {
            count: changed.unwrap_or(INSTEP_ALL_RECORDS),
            load: load.0,
            load_cause: cause,
            version: version.0,
            ..of(Kind::Load)
        },
        Event::MatchStarted => of(Kind::MatchStarted),
        Event::HostReady => of(Kind::HostReady),
        Event::RequestApplied { request, version } => {
            Flat { request: request.0, version: version.0, ..of(Kind::RequestApplied) }
        }
        Event::RequestRejected { request, rejection, game_code } => {
            Flat { request: request.0, rejection, game_code, ..of(Kind::RequestRejected) }
        }
        Event::Desync { member, version } => {
            Flat { member: member.0, version: version.0, ..of(Kind::Desync) }
        }
        Event::RepeatedAbort { version, count } => {
            Flat { version: version.0, count, ..of(Kind::RepeatedAbort) }
        }
        Event::MatchEnded(match_end) => Flat { match_end, ..of(Kind::MatchEnded) },
        Event::Stranded => of(Kind::Stranded),
        Event::HostFound => of(Kind::HostFound),
        Event::HostChanged(id) => Flat { member: id.0, ..of(Kind::HostChanged) },
        Event::SeatChanged { seat, holder, is_ai, version } => Flat {
            seat: seat.0,
            member: holder.map_or(0, |id| id.0),
            is_ai: is_ai.into(),
            version: version.0,
            ..of(Kind::SeatChanged)
        },
        Event::TurnExpired { turn_id } => Flat { turn_id, ..of(Kind::TurnExpired) },
        Event::ReportReady { member, version } => {
            Flat { member: member.0, version: version.0, ..of(Kind::ReportReady) }
        }
        Event::TempoChanged { tempo, version } => Flat {
            version: version.0,
            is_paused: tempo.is_paused.into(),
            speed_percent: tempo.speed_percent,
            ..of(Kind::TempoChanged)
        },
        Event::RepairFailed { member } => Flat { member: member.0, ..of(Kind::RepairFailed) },
        Event::RecordingEnded(Ok(None)) => {
            Flat { status: Status::Empty, ..of(Kind::RecordingEnded) }
        }
        Event::RecordingEnded(Ok(Some(last))) => {
            Flat { version: last.0, ..of(Kind::RecordingEnded) }
        }
        Event::PlaybackEnded { version, damage: None } => {
            Flat { version: version.0, ..of(Kind::PlaybackEnded) }
        }
    };
    (flat, &[])
}

// Instep: the whole netcode of a deterministic game. MIT OR Apache-2.0.
// Generated from src/ffi by `cargo xtask gen`. docs/c-api.md is the guide.
//
// These hold for every function, and are not repeated below.
//
// - The library never calls the game. The game polls events, requests and entries.
// - A function returns an InstepStatus. After a negative one the library has changed nothing, and
//   instep_last_error names the cause. The one exception is instep_snapshot_check.
// - Fixed-point and vector arithmetic cannot fail, so it takes values and returns its result. So
//   does reading a timer or a move.
// - Any thread may call, and no call waits on the network. Only destroying a peer waits, for at
//   most 250 ms, until its goodbyes have arrived. On Steam, making, updating and destroying a peer
//   also call the Steam client.
// - A link can go between any two calls. Until the game has taken the LOBBY_LEFT event, its calls
//   act as if the link had gone just after them, so none fails for it.
// - A member can become the host between any two calls, and a call that is only for members then
//   gives INSTEP_STATUS_WRONG_PHASE. A host becomes a member only in instep_peer_update.
// - A handle that is zero, destroyed or of another kind gives INSTEP_STATUS_BAD_HANDLE. At most
//   65,536 are in use at once.
// - An input is a pointer and a length, and is copied before the call returns. Null with length 0
//   is valid.
// - An output of varying size is `buffer, capacity, len`. `*len` gets the size, or 0. If that is
//   more than `capacity`, the status is INSTEP_STATUS_BUFFER_TOO_SMALL and nothing is consumed, so
//   a null buffer with capacity 0 asks for the size.
// - Text is UTF-8, and has no terminating NUL in either direction. What comes from other players
//   is theirs: show it as plain text.
// - Set `struct_size` to the struct's sizeof, in outputs too. In an input, a field that is 0 has
//   its default. Null options or conditions give every default, but for
//   instep_lobby_find_match, which needs a `room_size`.
// - Later versions add enum values. Ignore an event of a kind that you do not know.

#ifndef INSTEP_H
#define INSTEP_H

#include <stdint.h>

// The version of the ABI that this header describes.
#define INSTEP_ABI_VERSION 1

// The game state of a game that is in its menu.
#define INSTEP_GAME_STATE_MENU 0

// The game state that the library sets when a match has loaded.
#define INSTEP_GAME_STATE_PLAYING 1

// In place of how many records a load changes: any may have.
#define INSTEP_ALL_RECORDS UINT64_MAX

// The most members that a lobby can hold.
#define INSTEP_MAX_MEMBERS 64

// In place of a member id: the host, which may be us.
#define INSTEP_TO_HOST 0

// In place of a member id: everyone but us.
#define INSTEP_TO_OTHERS UINT64_MAX

// In place of a seat: none.
#define INSTEP_NO_SEAT UINT32_MAX

// In place of a seat's holder: the AI, which the host's game plays.
#define INSTEP_AI 0

// The most seats in a match.
#define INSTEP_MAX_SEATS 256

// The usual turn limit, for a game that wants one.
#define INSTEP_USUAL_TURN_LIMIT_MS 180000

// A waiver: the seat need not be active, as for a surrender. The sender must still hold it.
#define INSTEP_WAIVE_TURN 1

// A waiver: the sender need not have applied the latest action, as in simultaneous turns.
#define INSTEP_WAIVE_VERSION 2

// The largest input, and the most that one seat's inputs add up to in one frame.
#define INSTEP_MAX_INPUT_BYTES 1024

// The most inputs of one seat in one frame.
#define INSTEP_MAX_FRAME_INPUTS 32

// In place of a percentage: every entry as soon as the game takes it.
#define INSTEP_FULL_SPEED UINT32_MAX

// 1.
#define INSTEP_FIXED_ONE 4294967296

// A quarter turn, in radians.
#define INSTEP_FIXED_HALF_PI 6746518852

// A half turn, in radians.
#define INSTEP_FIXED_PI 13493037705

// A whole turn, in radians.
#define INSTEP_FIXED_TAU 26986075409

// The most bytes that `instep_fixed_format` writes.
#define INSTEP_FIXED_TEXT_BYTES 22

// The most frames a second.
#define INSTEP_CLOCK_MAX_RATE 1000

// The cap on a clock's speed: 64 times normal.
#define INSTEP_CLOCK_MAX_SPEED_PERCENT 6400

// The `times` of a timer that does not end.
#define INSTEP_TIMER_FOREVER UINT32_MAX

// What a call returns: 0 for success, positive for "nothing to read", negative for an error.
// A call that fails changes nothing, and `instep_last_error` names the cause.
enum InstepStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Done.
  INSTEP_STATUS_OK = 0,
  // There is nothing to read: the queue is empty, or the record or key does not exist.
  INSTEP_STATUS_EMPTY = 1,
  // A pointer that is needed was null.
  INSTEP_STATUS_NULL_POINTER = -1,
  // The handle is zero, destroyed, or of another kind.
  INSTEP_STATUS_BAD_HANDLE = -2,
  // The buffer is too short. The size needed was stored, and nothing was consumed.
  INSTEP_STATUS_BUFFER_TOO_SMALL = -3,
  // Text is not UTF-8.
  INSTEP_STATUS_BAD_TEXT = -4,
  // A value makes no sense, such as an unknown enum value or a malformed invite.
  INSTEP_STATUS_BAD_ARGUMENT = -5,
  // The call is not possible in the peer's present phase.
  INSTEP_STATUS_WRONG_PHASE = -6,
  // Only the host may make this call.
  INSTEP_STATUS_NOT_HOST = -7,
  // A size or a count is past its limit.
  INSTEP_STATUS_LIMIT_EXCEEDED = -8,
  // A queue or a rate is at its limit for now. Try again on a later frame.
  INSTEP_STATUS_BUSY = -9,
  // The member, seat, version or file that was named does not exist, or is no longer held.
  INSTEP_STATUS_NOT_FOUND = -10,
  // The platform or the operating system refused, as when a port is taken.
  INSTEP_STATUS_PLATFORM_FAILED = -11,
  // A bug in Instep stopped this handle. Destroy it; other handles are unaffected.
  INSTEP_STATUS_PANICKED = -12,
  // The file ends too soon, as after a copy that was interrupted.
  INSTEP_STATUS_FILE_TRUNCATED = -13,
  // The file was changed after it was written, as by a bad disk or a copy in text mode.
  INSTEP_STATUS_FILE_ALTERED = -14,
  // The file has a format that only a newer version of Instep reads.
  INSTEP_STATUS_FILE_TOO_NEW = -15,
  // The file is one of Instep's, of another kind: a report where a save is needed, say.
  INSTEP_STATUS_FILE_OF_OTHER_KIND = -16,
  // The file is not one of Instep's.
  INSTEP_STATUS_FILE_FOREIGN = -17,
  // The file is from another game.
  INSTEP_STATUS_FILE_OF_OTHER_GAME = -18,
  // The file could not be read or written, as when the disk is full or the file is read-only.
  INSTEP_STATUS_FILE_FAILED = -19,
  // The replay is from another version of the game, or from other content.
  INSTEP_STATUS_FILE_OF_OTHER_BUILD = -20,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepStatus InstepStatus;
#else
typedef int32_t InstepStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Where a peer stands with a lobby.
enum InstepLobbyState
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // In no lobby.
  INSTEP_LOBBY_STATE_NONE = 0,
  // Waiting for the platform to open our lobby.
  INSTEP_LOBBY_STATE_CREATING = 1,
  // Connecting, or waiting for the host to admit us.
  INSTEP_LOBBY_STATE_JOINING = 2,
  // In a lobby, as its host or as a member.
  INSTEP_LOBBY_STATE_IN_LOBBY = 3,
  // Out of the lobby, with goodbyes still on their way. Creating or joining need not wait.
  INSTEP_LOBBY_STATE_LEAVING = 4,
  // Waiting in the server's queue for a lobby.
  INSTEP_LOBBY_STATE_QUEUED = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepLobbyState InstepLobbyState;
#else
typedef uint32_t InstepLobbyState;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The state of a member's link to the host.
enum InstepLinkState
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // There is no link.
  INSTEP_LINK_STATE_NONE = 0,
  // Shaking hands.
  INSTEP_LINK_STATE_CONNECTING = 1,
  // Looking for the host, or for a way to it.
  INSTEP_LINK_STATE_FINDING_ROUTE = 2,
  // Messages flow.
  INSTEP_LINK_STATE_CONNECTED = 3,
  // The other side closed the link.
  INSTEP_LINK_STATE_CLOSED_BY_PEER = 4,
  // The link failed or timed out.
  INSTEP_LINK_STATE_PROBLEM_DETECTED = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepLinkState InstepLinkState;
#else
typedef uint32_t InstepLinkState;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Where a peer stands with its match.
enum InstepMatchPhase
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It has no match.
  INSTEP_MATCH_PHASE_NONE = 0,
  // The host is writing the opening state.
  INSTEP_MATCH_PHASE_OPENING = 1,
  // It is waiting for a checkpoint, receiving one, or loading one.
  INSTEP_MATCH_PHASE_LOADING = 2,
  // It has loaded the opening state, and others have not.
  INSTEP_MATCH_PHASE_WAITING = 3,
  // Play goes on.
  INSTEP_MATCH_PHASE_PLAYING = 4,
  // The host has committed the end, and members are still applying what remains.
  INSTEP_MATCH_PHASE_ENDING = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepMatchPhase InstepMatchPhase;
#else
typedef uint32_t InstepMatchPhase;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a peer takes part in its match.
enum InstepMode
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It has no match, or does not have its seats yet.
  INSTEP_MODE_NONE = 0,
  // It plays on the offline platform.
  INSTEP_MODE_SINGLE = 1,
  // It holds a seat online.
  INSTEP_MODE_MULTI = 2,
  // It is in the match online, with no seat.
  INSTEP_MODE_SPECTATOR = 3,
  // It plays, verifies or tests a replay, and nobody can act.
  INSTEP_MODE_REPLAY = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepMode InstepMode;
#else
typedef uint32_t InstepMode;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Whether a platform's own service is there.
enum InstepPlatformState
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It is, or the platform needs none.
  INSTEP_PLATFORM_STATE_ONLINE = 0,
  // Its servers cannot be reached, and nobody can find or join a lobby. On Steam play goes on.
  INSTEP_PLATFORM_STATE_OFFLINE = 1,
  // Its client has quit. The peer has left its lobby, and can enter no other.
  INSTEP_PLATFORM_STATE_GONE = 2,
  // The first login to the server is under way.
  INSTEP_PLATFORM_STATE_CONNECTING = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepPlatformState InstepPlatformState;
#else
typedef uint32_t InstepPlatformState;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Whether a peer has a host.
enum InstepHostState
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It has one or is one, or it is in no lobby.
  INSTEP_HOST_STATE_PRESENT = 0,
  // It has lost its host, and is finding that one again or agreeing on another.
  INSTEP_HOST_STATE_LOST = 1,
  // It can reach neither its host nor enough players to replace it. It keeps trying.
  INSTEP_HOST_STATE_STRANDED = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepHostState InstepHostState;
#else
typedef uint32_t InstepHostState;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What happened. Each kind names the fields of `InstepEvent` that it sets, and what it puts in the
// buffer. The peer has already changed, and may have changed again since.
enum InstepEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Our lobby is open: `lobby`. LOBBY_ENTERED follows.
  INSTEP_EVENT_KIND_LOBBY_CREATED = 1,
  // We are in `lobby`, as its host or as a member.
  INSTEP_EVENT_KIND_LOBBY_ENTERED = 2,
  // Creating or joining failed: `reason`, and a sentence in the buffer.
  INSTEP_EVENT_KIND_LOBBY_FAILED = 3,
  // We are out of the lobby: `reason`, and a sentence in the buffer.
  INSTEP_EVENT_KIND_LOBBY_LEFT = 4,
  // Our link to the host is now in `link_state`.
  INSTEP_EVENT_KIND_LINK_CHANGED = 5,
  // A search ended with `count` listings.
  INSTEP_EVENT_KIND_SEARCH_FINISHED = 6,
  // `member` entered the lobby after us.
  INSTEP_EVENT_KIND_MEMBER_JOINED = 7,
  // `member` is out of the lobby: `reason`, and a sentence in the buffer.
  INSTEP_EVENT_KIND_MEMBER_LEFT = 8,
  // We are the host, and turned `member` away: `reason`, and a sentence in the buffer.
  INSTEP_EVENT_KIND_MEMBER_REFUSED = 9,
  // `member`, which may be us, is now in `member_state`.
  INSTEP_EVENT_KIND_MEMBER_STATE_CHANGED = 10,
  // The host set the lobby's settings, or sent them on request.
  INSTEP_EVENT_KIND_SETTINGS_CHANGED = 11,
  // The lobby's data changed. On Steam, after an outage, its id, room code and invite may have
  // too.
  INSTEP_EVENT_KIND_DATA_CHANGED = 12,
  // The host accepted a choice of `member`.
  INSTEP_EVENT_KIND_CHOICE_CHANGED = 13,
  // A chat line from `member`, in the buffer. Our own come back too.
  INSTEP_EVENT_KIND_CHAT = 14,
  // A debug string from `member`, in the buffer.
  INSTEP_EVENT_KIND_DEBUG = 15,
  // A message of the game's own from `member`, in the buffer: `reliable`.
  INSTEP_EVENT_KIND_MESSAGE = 16,
  // `count` messages or lobby events were lost, because we did not take them in time.
  INSTEP_EVENT_KIND_DROPPED = 17,
  // A match is starting, or we are joining one. Exactly one MATCH_ENDED follows.
  INSTEP_EVENT_KIND_MATCH_STARTING = 18,
  // `count` of the `total` bytes of a compressed checkpoint have reached `member`.
  INSTEP_EVENT_KIND_TRANSFER = 19,
  // Replace the game's state with the store's, which is that of `version`, then call
  // `instep_match_loaded` with `load`: `load_cause`. If `count` is not `INSTEP_ALL_RECORDS`, the
  // game need only read so many records again, which `instep_match_changed_record` names.
  INSTEP_EVENT_KIND_LOAD = 20,
  // While loading, the game wrote back `count` records with other bytes than it had read. The
  // first was `record`, of the table named in the buffer.
  INSTEP_EVENT_KIND_LOAD_DIFFERS = 21,
  // We have loaded the opening state, and so has everyone who is worth waiting for.
  INSTEP_EVENT_KIND_MATCH_STARTED = 22,
  // We are the host, and may begin entries. Derive any follow-up from the game's state now.
  INSTEP_EVENT_KIND_HOST_READY = 23,
  // Our `request` took effect: an action at or before `version`, or a choice.
  INSTEP_EVENT_KIND_REQUEST_APPLIED = 24,
  // Our `request` did not take effect: `rejection`, and with BY_GAME, `game_code`.
  INSTEP_EVENT_KIND_REQUEST_REJECTED = 25,
  // At `version`, the state of `member` was not the host's. The member and the host are told.
  INSTEP_EVENT_KIND_DESYNC = 26,
  // We are the host, and have aborted `count` times without getting past `version`. If the
  // game cannot go on, leave the lobby, and another player takes over.
  INSTEP_EVENT_KIND_REPEATED_ABORT = 27,
  // The match is over for us: `match_end`. Its store and log can be read until MATCH_STARTING,
  // or the next lobby.
  INSTEP_EVENT_KIND_MATCH_ENDED = 28,
  // Steam and server: the platform is now in `platform_state`.
  INSTEP_EVENT_KIND_PLATFORM_CHANGED = 29,
  // Steam made `member` the owner of its lobby. The host has not changed.
  INSTEP_EVENT_KIND_OWNER_CHANGED = 30,
  // Steam: the player accepted an invite to `lobby`, or chose to join a friend there: `member`,
  // or 0 if the game was started for it. Leave any lobby, and call `instep_lobby_join_id`.
  INSTEP_EVENT_KIND_JOIN_REQUESTED = 31,
  // Steam: the game of `member` invites us to `lobby`, with the name that it gives in the
  // buffer. Ask the player.
  INSTEP_EVENT_KIND_INVITED = 32,
  // Steam: the list of friends was read, and has `count`.
  INSTEP_EVENT_KIND_FRIENDS_CHANGED = 33,
  // Steam: the avatar of `member`, `width` by `height` pixels, in the buffer as RGBA with the
  // top row first. Both are 0 if it has none.
  INSTEP_EVENT_KIND_AVATAR = 34,
  // We have lost the host, or as the host have met our successor: `reason`, and a sentence in
  // the buffer. HOST_FOUND, HOST_CHANGED or LOBBY_LEFT follows. Requests wait meanwhile.
  INSTEP_EVENT_KIND_HOST_LOST = 35,
  // We can reach neither the host nor enough players to replace it, and keep trying. The game
  // may wait, save, leave, or call `instep_lobby_go_on_alone`.
  INSTEP_EVENT_KIND_STRANDED = 36,
  // We are back with the same host.
  INSTEP_EVENT_KIND_HOST_FOUND = 37,
  // `member`, which may be us, is now the host.
  INSTEP_EVENT_KIND_HOST_CHANGED = 38,
  // From `version` on, `seat` is held by `member`, or by `INSTEP_AI`. If `is_ai` is 1 the host's
  // game plays it, even when it has a holder. A LOAD puts the seats as they were at its
  // version, with no event, and these follow from there: read the seats again after one.
  INSTEP_EVENT_KIND_SEAT_CHANGED = 39,
  // We are the host, and the time of `turn_id` is up. It is for the game to end the turn,
  // if that is still the present one. This comes again after an abort.
  INSTEP_EVENT_KIND_TURN_EXPIRED = 40,
  // `instep_match_desync_report` has the report on the desync of `member` at `version`. The
  // member and the host are told, unless the link goes first or four reports are already
  // waiting.
  INSTEP_EVENT_KIND_REPORT_READY = 41,
  // `member` has run out of repairs. It keeps its seat, and a force update tries once more. The
  // member and the host are told.
  INSTEP_EVENT_KIND_REPAIR_FAILED = 42,
  // The recording's file is closed. `status` is OK, with its last entry as `version`; EMPTY, if
  // there was no match to record; or an error, with a sentence in the buffer. What was written
  // before a failure can be played.
  INSTEP_EVENT_KIND_RECORDING_ENDED = 43,
  // Playback has nothing after `version`. `status` is OK, or says how the file is damaged there,
  // with a sentence in the buffer. MATCH_ENDED follows, unless playback holds at the end.
  INSTEP_EVENT_KIND_PLAYBACK_ENDED = 44,
  // From `version` on, the match has `is_paused` and `speed_percent`. A LOAD puts the tempo as it
  // was at its version, with no event.
  INSTEP_EVENT_KIND_TEMPO_CHANGED = 45,
  // Server: a login failed or the link ended, for `reason`, with a sentence in the buffer. Unless
  // the server refused us, the peer tries again by itself.
  INSTEP_EVENT_KIND_SERVER_LOST = 46,
  // Server: the lobby that the queue put us in is full, or its match has begun.
  INSTEP_EVENT_KIND_MATCH_FOUND = 47,
  // Server: our replay has a `verdict`, with the verifier's sentence in the buffer.
  INSTEP_EVENT_KIND_REPLAY_JUDGED = 48,
  // Server: our replay gets no verdict, for `reason`, with a sentence in the buffer. `verdict` is
  // INCOMPLETE.
  INSTEP_EVENT_KIND_REPLAY_UNJUDGED = 49,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepEventKind InstepEventKind;
#else
typedef uint32_t InstepEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Why a link, a membership or an attempt to join ended.
enum InstepReason
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // No reason, or one that only a newer version knows.
  INSTEP_REASON_UNKNOWN = 0,
  // The member chose to leave.
  INSTEP_REASON_LEFT = 1,
  // The host removed the member.
  INSTEP_REASON_KICKED = 2,
  // The identity was kicked from this lobby before.
  INSTEP_REASON_BANNED = 3,
  // The host closed the lobby.
  INSTEP_REASON_DISBANDED = 4,
  // The host chose to leave.
  INSTEP_REASON_HOST_LEFT = 5,
  // Nothing was heard from the other side for too long.
  INSTEP_REASON_TIMED_OUT = 6,
  // No lobby has this id or room code, or nobody hosts one at this address.
  INSTEP_REASON_NO_SUCH_LOBBY = 7,
  // The host could not be reached.
  INSTEP_REASON_UNREACHABLE = 8,
  // The peer at the invite's address is not the one who made the invite.
  INSTEP_REASON_WRONG_IDENTITY = 9,
  // The lobby has no room.
  INSTEP_REASON_LOBBY_FULL = 10,
  // The password is wrong or missing.
  INSTEP_REASON_WRONG_PASSWORD = 11,
  // The two sides run different games.
  INSTEP_REASON_OTHER_GAME = 12,
  // The two sides run different versions of the game.
  INSTEP_REASON_OTHER_VERSION = 13,
  // The two sides have different content or limits.
  INSTEP_REASON_OTHER_CONTENT = 14,
  // The two sides speak different versions of Instep's protocol.
  INSTEP_REASON_OTHER_PROTOCOL = 15,
  // The lobby's match has already started, and takes no late joiners.
  INSTEP_REASON_MATCH_RUNNING = 16,
  // One side sent something malformed, or not allowed for its role.
  INSTEP_REASON_BAD_MESSAGE = 17,
  // The member sent more than its rate allows.
  INSTEP_REASON_FLOODING = 18,
  // The link could not keep up, and its send queue filled.
  INSTEP_REASON_OVERWHELMED = 19,
  // The same identity connected again.
  INSTEP_REASON_REPLACED = 20,
  // The platform or the operating system failed.
  INSTEP_REASON_PLATFORM_FAILED = 21,
  // A newer link between the same two took this one's place, or the host's game has restarted and
  // is joining again.
  INSTEP_REASON_RECONNECTED = 22,
  // The members chose another host.
  INSTEP_REASON_HOST_CHANGED = 23,
  // The server wants a token, and has none or does not accept ours.
  INSTEP_REASON_BAD_TOKEN = 24,
  // The server has no room, or this client is past one of its limits. Later it may do.
  INSTEP_REASON_SERVER_BUSY = 25,
  // The server has no verifier, the replay is too large for it, or it gave no verdict.
  INSTEP_REASON_NO_VERDICT = 26,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepReason InstepReason;
#else
typedef uint32_t InstepReason;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a member is doing, as the host judges it.
enum InstepMemberState
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Not known yet.
  INSTEP_MEMBER_STATE_NONE = 0,
  // In good health. It may be behind.
  INSTEP_MEMBER_STATE_OK = 1,
  // It quit the match, left the lobby, or was kicked.
  INSTEP_MEMBER_STATE_LEFT = 2,
  // Its link is gone, or its game is in the menu during play.
  INSTEP_MEMBER_STATE_DISCONNECTED = 3,
  // It is silent, its game has stopped calling, or its load makes no progress.
  INSTEP_MEMBER_STATE_TIMEOUT = 4,
  // Its state differs from the host's, and it is waiting for repair.
  INSTEP_MEMBER_STATE_ERROR = 5,
  // It is receiving or loading a checkpoint.
  INSTEP_MEMBER_STATE_LOADING = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepMemberState InstepMemberState;
#else
typedef uint32_t InstepMemberState;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Why the game has to load the store.
enum InstepLoadCause
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // There is no load.
  INSTEP_LOAD_CAUSE_NONE = 0,
  // The match is starting.
  INSTEP_LOAD_CAUSE_START = 1,
  // Our state differed from the host's.
  INSTEP_LOAD_CAUSE_REPAIR = 2,
  // We asked for a force update, or the host pushed one.
  INSTEP_LOAD_CAUSE_FORCE_UPDATE = 3,
  // We fell so far behind that the host no longer holds our next entry, or that in lockstep
  // loading is quicker than catching up.
  INSTEP_LOAD_CAUSE_FELL_BEHIND = 4,
  // We are the host, and aborted an entry.
  INSTEP_LOAD_CAUSE_ABORT = 5,
  // We have come into a running match: late, or again after a restart.
  INSTEP_LOAD_CAUSE_JOIN = 6,
  // We are back after losing the host, and missed too much to catch up by entries.
  INSTEP_LOAD_CAUSE_REJOIN = 7,
  // We hold entries that the match's new host does not, or that are too old for it to check.
  // What they did may be undone.
  INSTEP_LOAD_CAUSE_SUPERSEDED = 8,
  // A member's repair did not hold, so everyone loads the same bytes, the host too.
  INSTEP_LOAD_CAUSE_RELOAD_ALL = 9,
  // A replay goes on from another point: after a seek, a resumed save, or a gap.
  INSTEP_LOAD_CAUSE_SEEK = 10,
  // A sync test reloads the game. Keep nothing of its earlier state, as one who has just joined.
  INSTEP_LOAD_CAUSE_SYNC_TEST = 11,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepLoadCause InstepLoadCause;
#else
typedef uint32_t InstepLoadCause;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Why a request was rejected.
enum InstepRejection
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It was not rejected.
  INSTEP_REJECTION_NONE = 0,
  // The host's game said no, and gave a code of its own.
  INSTEP_REJECTION_BY_GAME = 1,
  // Another action was committed that the sender had not applied.
  INSTEP_REJECTION_STALE = 2,
  // The sender does not hold that seat.
  INSTEP_REJECTION_NOT_YOUR_SEAT = 3,
  // The seat is not among the active ones.
  INSTEP_REJECTION_NOT_YOUR_TURN = 4,
  // The host began the action and aborted it.
  INSTEP_REJECTION_ABORTED = 5,
  // The choice crossed the start of a match, or came during one.
  INSTEP_REJECTION_MATCH_STARTED = 6,
  // The match ended first.
  INSTEP_REJECTION_MATCH_ENDED = 7,
  // We left the match or the lobby before hearing. The host may have applied it.
  INSTEP_REJECTION_ABANDONED = 8,
  // The seat has passed to the AI, and has yet to be handed back.
  INSTEP_REJECTION_AI_PLAYS = 9,
  // The host rejected it, and its reason was lost with the link.
  INSTEP_REJECTION_UNHEARD = 10,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepRejection InstepRejection;
#else
typedef uint32_t InstepRejection;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a match ended for one peer.
enum InstepMatchEnd
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It has not ended.
  INSTEP_MATCH_END_NONE = 0,
  // We applied its last entry.
  INSTEP_MATCH_END_FINISHED = 1,
  // We quit it, and are still in the lobby.
  INSTEP_MATCH_END_QUIT = 2,
  // We are no longer in the lobby.
  INSTEP_MATCH_END_LEFT_LOBBY = 3,
  // The host ended it and gave up waiting for us, and we could not finish it by ourselves.
  INSTEP_MATCH_END_LEFT_BEHIND = 4,
  // The host is gone, and none of the survivors holds the match. In state sync none ever does.
  INSTEP_MATCH_END_HOST_LOST = 5,
  // The replay stops short of the match's end, fails its verification, or has been tested.
  INSTEP_MATCH_END_REPLAY_ENDED = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepMatchEnd InstepMatchEnd;
#else
typedef uint32_t InstepMatchEnd;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What verifying a replay found. The numbers suit a verifier's exit code: none is one that a crash
// or a wrong option gives.
enum InstepVerdict
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Every action is legal and gives the recorded state, from the match's start to its end.
  INSTEP_VERDICT_VERIFIED = 0,
  // An action is illegal or gives another state, or the match is not the one that was required.
  INSTEP_VERDICT_DIVERGED = 10,
  // The replay is from another game, version or content, or has a newer format. That says
  // nothing of its honesty.
  INSTEP_VERDICT_OTHER_BUILD = 11,
  // All is well as far as it goes, but it lacks part of the match, or the steps ran out.
  INSTEP_VERDICT_INCOMPLETE = 12,
  // The file is missing, damaged, too large or no replay.
  INSTEP_VERDICT_UNREADABLE = 13,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepVerdict InstepVerdict;
#else
typedef uint32_t InstepVerdict;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Who can find a lobby.
enum InstepVisibility
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Searches list it.
  INSTEP_VISIBILITY_PUBLIC = 0,
  // Friends see it. On a platform that has no friends, the same as private.
  INSTEP_VISIBILITY_FRIENDS_ONLY = 1,
  // Only those who are given its room code, id or invite can find it.
  INSTEP_VISIBILITY_PRIVATE = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepVisibility InstepVisibility;
#else
typedef uint32_t InstepVisibility;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a request asks of the host.
enum InstepRequestKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // To execute an action.
  INSTEP_REQUEST_KIND_ACTION = 0,
  // To change the member's choice in the lobby.
  INSTEP_REQUEST_KIND_CHOICE = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepRequestKind InstepRequestKind;
#else
typedef uint32_t InstepRequestKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What an entry of the log is.
enum InstepEntryKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The first entry: the seed, the roster and the opening state. It is loaded, not executed.
  INSTEP_ENTRY_KIND_START = 0,
  // An action for the game to execute.
  INSTEP_ENTRY_KIND_ACTION = 1,
  // A member is out of the match. The library applies this itself.
  INSTEP_ENTRY_KIND_DEPARTURE = 2,
  // An identity is banned. The library applies this itself.
  INSTEP_ENTRY_KIND_BAN = 3,
  // The last entry. There is nothing to execute, but it is a checkpoint.
  INSTEP_ENTRY_KIND_END = 4,
  // A member has come into the match, or back. The library applies this itself.
  INSTEP_ENTRY_KIND_ARRIVAL = 5,
  // A seat has passed to the AI, back, or to another holder. The library applies this itself.
  INSTEP_ENTRY_KIND_SEAT = 6,
  // A member has taken over as the host. The library applies this itself.
  INSTEP_ENTRY_KIND_SUCCESSION = 7,
  // A lockstep frame for the game to execute. `instep_frame_input` has its inputs.
  INSTEP_ENTRY_KIND_FRAME = 8,
  // The match has paused, gone on or changed speed. The library applies this itself.
  INSTEP_ENTRY_KIND_TEMPO = 9,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepEntryKind InstepEntryKind;
#else
typedef uint32_t InstepEntryKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What travels between the peers of a match.
enum InstepNetcode
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Actions, which the host checks and everyone executes.
  INSTEP_NETCODE_TURNS = 0,
  // Inputs, in frames on a clock, which everyone executes.
  INSTEP_NETCODE_LOCKSTEP = 1,
  // Inputs to the host, which alone simulates, and its records back.
  INSTEP_NETCODE_STATE_SYNC = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepNetcode InstepNetcode;
#else
typedef uint32_t InstepNetcode;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Who plays a seat in one frame.
enum InstepPresence
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Its holder. If the frame has no input of it, the holder made none.
  INSTEP_PRESENCE_PRESENT = 0,
  // Its holder, who is late. Any inputs that it has made come in a later frame.
  INSTEP_PRESENCE_MISSING = 1,
  // The game's AI: it is nobody's, or its holder is out.
  INSTEP_PRESENCE_AI = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepPresence InstepPresence;
#else
typedef uint32_t InstepPresence;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a desync was found.
enum InstepDesyncCause
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // A member's state hash differed from the host's.
  INSTEP_DESYNC_CAUSE_MISMATCH = 0,
  // A member's game could not execute an entry.
  INSTEP_DESYNC_CAUSE_FAILURE = 1,
  // A development check found that a game's state differs from its own store.
  INSTEP_DESYNC_CAUSE_CHECK = 2,
  // In a sync test, an action did something else after a reload. The host's side is the run that
  // was not reloaded.
  INSTEP_DESYNC_CAUSE_SYNC_TEST = 3,
  // In a sync test, a game wrote back other records than it had loaded. The host's side is what
  // it loaded.
  INSTEP_DESYNC_CAUSE_RELOAD = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepDesyncCause InstepDesyncCause;
#else
typedef uint32_t InstepDesyncCause;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Whether a desync report could compare the two stores.
enum InstepEvidence
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It did, and lists the records that differ.
  INSTEP_EVIDENCE_COMPARED = 0,
  // The host no longer held that checkpoint.
  INSTEP_EVIDENCE_HOST_FORGOT = 1,
  // The member did not send its state.
  INSTEP_EVIDENCE_MEMBER_SILENT = 2,
  // A sync test ran the action again after a reload, and got another state than the first time.
  INSTEP_EVIDENCE_NOT_REPEATED = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepEvidence InstepEvidence;
#else
typedef uint32_t InstepEvidence;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Whether a friend is there.
enum InstepFriendStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Not logged in, or invisible.
  INSTEP_FRIEND_STATUS_OFFLINE = 0,
  // There.
  INSTEP_FRIEND_STATUS_ONLINE = 1,
  // There, and not to be disturbed.
  INSTEP_FRIEND_STATUS_BUSY = 2,
  // Logged in, and idle.
  INSTEP_FRIEND_STATUS_AWAY = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepFriendStatus InstepFriendStatus;
#else
typedef uint32_t InstepFriendStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Whether a commit is a checkpoint.
enum InstepCheckpointChoice
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Online, every action is. Offline, those that change the turn id are.
  INSTEP_CHECKPOINT_CHOICE_DEFAULT = 0,
  // This one is.
  INSTEP_CHECKPOINT_CHOICE_YES = 1,
  // This one is not. Refused for a match's first and last entries, and when the entries since
  // the last checkpoint fill half the log.
  INSTEP_CHECKPOINT_CHOICE_NO = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepCheckpointChoice InstepCheckpointChoice;
#else
typedef uint32_t InstepCheckpointChoice;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How large an avatar is.
enum InstepAvatarSize
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // 32 pixels square.
  INSTEP_AVATAR_SIZE_SMALL = 0,
  // 64 pixels square.
  INSTEP_AVATAR_SIZE_MEDIUM = 1,
  // 184 pixels square.
  INSTEP_AVATAR_SIZE_LARGE = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepAvatarSize InstepAvatarSize;
#else
typedef uint32_t InstepAvatarSize;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Where a peer's identity, lobbies and links come from.
enum InstepPlatform
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // A LAN or the internet, over QUIC, with no server.
  INSTEP_PLATFORM_DIRECT = 0,
  // A single player: no socket and no thread.
  INSTEP_PLATFORM_OFFLINE = 1,
  // A simulated network in this process, for tests. See `instep_network_create`.
  INSTEP_PLATFORM_MEMORY = 2,
  // Steam, beside a game that initialises it, pumps it and shuts it down, as with
  // Steamworks.NET. Make the peer after Steam is up, forward callbacks to
  // `instep_steam_callback`, and destroy the peer before shutting Steam down.
  INSTEP_PLATFORM_STEAM_GUEST = 3,
  // Steam, for a game with no other binding: the peer initialises it, pumps it and shuts it
  // down.
  INSTEP_PLATFORM_STEAM_OWNER = 4,
  // Lobbies, a queue and every link through `instep serve`.
  INSTEP_PLATFORM_SERVER = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepPlatform InstepPlatform;
#else
typedef uint32_t InstepPlatform;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// One of the two stores that a report compares.
enum InstepReportSide
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The host's. In a development check, the store.
  INSTEP_REPORT_SIDE_HOST = 0,
  // The member's. In a development check, what the game wrote.
  INSTEP_REPORT_SIDE_MEMBER = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepReportSide InstepReportSide;
#else
typedef uint32_t InstepReportSide;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// UTF-8, with no terminating NUL.
typedef struct InstepText {
  const char *data;
  uint32_t len;
} InstepText;

// Any bytes.
typedef struct InstepBytes {
  const void *data;
  uint32_t len;
} InstepBytes;

// Something that must be the same on all peers, such as a mod or a rule file.
typedef struct InstepContent {
  // What a refusal calls it. At most 255 bytes.
  struct InstepText name;
  // Its version, its hash, or all of it.
  struct InstepBytes value;
} InstepContent;

// A peer's settings. Only `struct_size` and `game` are needed.
typedef struct InstepConfig {
  uint32_t struct_size;
  // An `InstepPlatform`.
  uint32_t platform;
  // The game's name, of at most 255 bytes. Searches list, and hosts admit, only the same game.
  struct InstepText game;
  // At most 255 bytes. A host admits only the same version.
  struct InstepText game_version;
  // What the other players see. Spaces around it are dropped, and a control character is
  // refused. On Steam, by default the name that the player has there.
  struct InstepText player_name;
  // A host admits only those who have the same items, at most 1,024, in any order.
  const struct InstepContent *content;
  uint32_t content_count;
  // 1 to report a hash mismatch and play on, instead of stopping for a repair.
  uint32_t report_only;
  // What `instep_peer_identity` gave. By default, a new identity. Offline it sets the member id,
  // so that saves keep their seats online, and Steam has ids of its own.
  struct InstepBytes identity;
  // Direct: `ip:port` to listen on; by default `0.0.0.0:0`. With a loopback address, nothing
  // leaves the machine.
  struct InstepText listen_address;
  // Direct: `ip:port` to put in invites, such as a forwarded public one. By default, this
  // machine's on its LAN.
  struct InstepText invite_address;
  // Direct: the first of the 16 UDP ports for LAN search and room codes; by default 28640.
  uint32_t search_port;
  // Direct: 1 to turn off LAN search and room codes.
  uint32_t no_search;
  // Memory: the network to be on.
  uint64_t network;
  // Between heartbeats; by default 1,000, at least 10.
  uint32_t heartbeat_ms;
  // Silence until a member's state is Timeout, or a member has lost its host; by default 5,000,
  // and longer than a heartbeat.
  uint32_t silence_ms;
  // Silence until its link is closed; by default 30,000, and from `silence_ms` to a day.
  uint32_t link_ms;
  // Joining a lobby, all attempts together; by default 30,000.
  uint32_t connect_ms;
  // How often an unreachable host is tried; by default 4.
  uint32_t connect_attempts;
  // A load without progress, or a game that makes no call, until its state is Timeout; by
  // default 120,000.
  uint32_t stall_ms;
  // An action, a reliable message or the lobby's settings; by default 256 KiB, at most 350,000.
  // A host admits only those who have its limits, from this one to `send_bytes_per_second`.
  uint32_t payload_bytes;
  // A chat line or a debug string; by default 2 KiB, at most 64 KiB.
  uint32_t chat_bytes;
  // A player's or a room's name; by default 128, at most 256.
  uint32_t name_bytes;
  // All records together; by default 256 MiB.
  uint32_t store_bytes;
  // How many records there are; by default 2,000,000.
  uint32_t store_records;
  // What a host keeps in order to rebuild earlier checkpoints; by default 128 MiB. 1 keeps none.
  uint32_t retained_bytes;
  // The log in memory; by default 64 MiB, at least 64 KiB and four payloads.
  uint32_t log_bytes;
  // A member's chat and messages; by default 512 KiB, from 128 KiB to 256 MiB. Each counts 2 KiB
  // more than its size, and a line of text 64 KiB more.
  uint32_t send_bytes_per_second;
  // Steam: the path of its library. By default a guest uses the copy that the game has loaded,
  // and an owner the one that the system finds.
  struct InstepText steam_library;
  // Steam: where a host listens, and the channel of in-game invites; by default 731. The same on
  // all peers, and none that the game uses itself.
  uint32_t steam_virtual_port;
  // Steam: the fixed rate of each link; by default 256 KiB, from 16 KiB to 64 MiB.
  uint32_t steam_bytes_per_second;
  // Steam: 1 to take in-game invites. Instep then accepts connectionless sessions from anyone,
  // and closes them after 20 s, so the game cannot use `ISteamNetworkingMessages` itself.
  uint32_t steam_game_invites;
  // Steam: 1 to call its sockets only inside `instep_peer_update`, and never from the library's
  // thread. A game that stalls then sends no heartbeats.
  uint32_t steam_update_only;
  // How long a member may be in the state Timeout, Disconnected or Error before its seats pass
  // to the AI; by default 10,000. For this and the next three, the present host's value counts.
  uint32_t takeover_ms;
  // How many times a member is repaired before REPAIR_FAILED; by default 3. The count starts
  // over when it has stayed in step for 100 actions, or in lockstep 100 checkpoints.
  uint32_t repair_attempts;
  // By default, at a member's second repair everyone reloads, the host too. 1 turns that off.
  uint32_t no_reload_all;
  // 1 for the host to add entropy to each action once it has accepted it, so that no member can
  // work out a roll before acting.
  uint32_t salted_rolls;
  // The most frames or ticks that one update hands out, so that a game that is behind still
  // draws; by default 16.
  uint32_t frames_per_update;
  uint32_t reserved;
  // Server: its name or IP address, and its port unless that is 28660.
  struct InstepText server_address;
  // Server: the fingerprint that `instep serve` prints. With none, the server must have a
  // certificate for the name in its address.
  struct InstepText server_fingerprint;
  // Server: the authorities that may have signed that certificate, as PEM. By default, the public
  // ones.
  struct InstepBytes server_roots;
  // Server: from the game's own back end, for a server that wants one.
  struct InstepText server_token;
} InstepConfig;

// One player, on one platform.
typedef uint64_t InstepPeer;

// Where a peer stands.
typedef struct InstepPeerInfo {
  uint32_t struct_size;
  InstepLobbyState lobby_state;
  // Our member id, which is never 0.
  uint64_t id;
  // Of our link to the host. A host has none.
  InstepLinkState link_state;
  InstepMatchPhase match_phase;
  InstepMode mode;
  // 1 if we host a lobby.
  uint32_t is_host;
  // 1 if we are the host, and may begin an entry now.
  uint32_t is_host_ready;
  // See `instep_peer_set_game_state`.
  uint32_t game_state;
  InstepPlatformState platform_state;
  InstepHostState host_state;
} InstepPeerInfo;

// An event. The fields that its kind does not name are 0.
typedef struct InstepEvent {
  uint32_t struct_size;
  InstepEventKind kind;
  uint64_t lobby;
  uint64_t member;
  uint64_t request;
  uint64_t load;
  uint64_t version;
  uint64_t record;
  uint64_t count;
  uint64_t total;
  InstepReason reason;
  InstepLinkState link_state;
  InstepMemberState member_state;
  InstepLoadCause load_cause;
  InstepRejection rejection;
  uint32_t game_code;
  InstepMatchEnd match_end;
  uint32_t reliable;
  InstepPlatformState platform_state;
  uint32_t width;
  uint32_t height;
  uint32_t seat;
  uint64_t turn_id;
  uint32_t is_ai;
  InstepStatus status;
  uint32_t is_paused;
  uint32_t speed_percent;
  InstepVerdict verdict;
  uint32_t reserved;
} InstepEvent;

// How to open a lobby.
typedef struct InstepLobbyOptions {
  uint32_t struct_size;
  // An `InstepVisibility`.
  uint32_t visibility;
  // What searches show; by default, the host's name.
  struct InstepText room_name;
  // At most 1,024 bytes; by default, none. Spaces around it do not count; letter case does.
  struct InstepText password;
  // How many fit, the host and spectators included; by default 10, at most 64.
  uint32_t max_members;
  // 1 to let strangers join a running match, as spectators. Those who hold a seat always may.
  uint32_t late_join;
} InstepLobbyOptions;

// The lobby that a peer is in.
typedef struct InstepLobbyInfo {
  uint32_t struct_size;
  InstepVisibility visibility;
  uint64_t lobby;
  // The host's member id.
  uint64_t host;
  // How many are in it now, the host included.
  uint32_t members;
  uint32_t max_members;
  // 1 while a match is running.
  uint32_t is_playing;
  uint32_t reserved;
} InstepLobbyInfo;

// One result of a search. Its names and version are in `instep_listing_data`.
typedef struct InstepListingInfo {
  uint32_t struct_size;
  // 1 while a match is running.
  uint32_t is_playing;
  // For `instep_lobby_join_id`.
  uint64_t lobby;
  // The host's member id.
  uint64_t host;
  uint32_t members;
  uint32_t max_members;
} InstepListingInfo;

// How a member is doing, as of the host's latest heartbeat.
typedef struct InstepMemberInfo {
  uint32_t struct_size;
  InstepMemberState state;
  // The version that it last said it had applied.
  uint64_t applied;
  // Its latest round trip to the host.
  uint32_t ping_ms;
  // See `instep_peer_set_game_state`.
  uint32_t game_state;
  uint32_t is_host;
  // 0 for one who is out of the lobby.
  uint32_t is_present;
  // How long its state has been other than Ok or Loading.
  uint32_t unwell_ms;
  uint32_t reserved;
} InstepMemberInfo;

// A seat and who holds it. One member may hold several.
typedef struct InstepSeat {
  // A member id, or `INSTEP_AI`.
  uint64_t holder;
  // The game's own number for it.
  uint32_t seat;
  // 1 if the host's game plays it: it is nobody's, or its holder is out. Ignored on the way in.
  uint32_t is_ai;
} InstepSeat;

// How long the present turn may still take.
typedef struct InstepTurnClock {
  uint32_t struct_size;
  // What each turn starts with.
  uint32_t limit_ms;
  // 0 once the turn has expired.
  uint32_t left_ms;
  // 1 while an active player is loading, no seat is active, or the host is lost or not ready.
  uint32_t is_paused;
} InstepTurnClock;

// Where a peer stands in the match that it holds.
typedef struct InstepMatchInfo {
  uint32_t struct_size;
  // What the host keeps in order to rebuild earlier checkpoints.
  uint32_t retained_bytes;
  // The seed of the shared randomness.
  uint64_t seed;
  // As of the last entry applied.
  uint64_t turn_id;
  // The oldest entry that the log holds.
  uint64_t oldest;
  // The entry whose state the store holds.
  uint64_t checkpoint;
  // The last entry applied.
  uint64_t applied;
  // The last entry received. Being behind it is no error.
  uint64_t received;
  // The hash of the store.
  uint8_t state_hash[32];
  // The hash of the entries up to the last applied.
  uint8_t chain_hash[32];
  // Grows with each change of host, as of the last entry applied.
  uint32_t epoch;
  uint32_t reserved;
} InstepMatchInfo;

// What a member asks of the host's game.
typedef struct InstepRequest {
  uint32_t struct_size;
  InstepRequestKind kind;
  // Who asks, as the platform proved it. It may be the host.
  uint64_t member;
  // The sender's number for it.
  uint64_t request;
  // The last entry that the sender had executed.
  uint64_t after;
  // The seat that is to act, which the sender holds. `INSTEP_NO_SEAT` for a choice.
  uint32_t seat;
  // The checks that it asked to pass. The game decides whether this action may.
  uint32_t waivers;
} InstepRequest;

// One step of a match.
typedef struct InstepEntry {
  uint32_t struct_size;
  InstepEntryKind kind;
  uint64_t version;
  // Who asked for the action, arrived, departed, was banned, holds the seat, or is now the host.
  // 0 for an action that the host began.
  uint64_t member;
  // The request of `member` that the action answers, or 0.
  uint64_t request;
  // The turn after a start or an action.
  uint64_t turn_id;
  // The seat that acts or changes hands, or `INSTEP_NO_SEAT`.
  uint32_t seat;
  // 1 if the game must write its state before it calls `instep_entry_applied`.
  uint32_t is_checkpoint;
  // From `instep_entry_next`: the `INSTEP_WAIVE_` flags of the action's request, which a verifier's
  // game allows or refuses. One of the host's own is out of turn if its seat is not active.
  uint32_t waivers;
  // From `instep_entry_next`: 1 if it need not be shown, as in a seek, where a LOAD will follow.
  uint32_t is_skipped;
} InstepEntry;

// The rules of a lockstep match. Only `struct_size` is needed: 0 gives each its default.
typedef struct InstepLockstepOptions {
  uint32_t struct_size;
  // Frames a second at normal speed; by default 30, at most 240.
  uint32_t rate;
  // Every so many frames everyone writes the state, and hashes are compared; by default 30, at
  // most 3,600.
  uint32_t checkpoint_frames;
  // How long a frame waits for a late player. That one is then missing, and is not waited for
  // until it is on time again. By default nobody is, so one bad connection stalls no other.
  uint32_t wait_ms;
  // Everyone's inputs take at least this long, the host's too; at most 500.
  uint32_t min_input_delay_ms;
} InstepLockstepOptions;

// The rules of a state-sync match. Only `struct_size` is needed: 0 gives each its default.
typedef struct InstepStateSyncOptions {
  uint32_t struct_size;
  // Ticks a second at normal speed; by default 20, at most 240.
  uint32_t rate;
} InstepStateSyncOptions;

// How a match is moving on, for one peer.
typedef struct InstepTiming {
  uint32_t struct_size;
  // In a match of turns, the rest means nothing.
  InstepNetcode netcode;
  // Frames or ticks a second at normal speed.
  uint32_t rate;
  uint32_t speed_percent;
  uint32_t is_paused;
  // From an input's leaving until the frame or tick that has it can be back.
  uint32_t input_delay_us;
  // How long a frame then waits, against jitter and loss.
  uint32_t buffer_us;
  uint32_t reserved;
  // The last frame or tick applied.
  uint64_t frame;
  // The newest that has come.
  uint64_t received;
  // How many frames were not there when the game asked for them and they were due.
  uint64_t stalls;
  // Q32.32, from 0 to 1: how far to draw from the frame before the last applied one, to that one.
  int64_t fraction;
  // In state sync, the number of an input that is sent now. A tick includes that input if its
  // `last_input` is at least this.
  uint64_t next_input;
} InstepTiming;

// The lockstep frame being applied, or the tick that the host has begun.
typedef struct InstepFrame {
  uint32_t struct_size;
  // Of all seats together.
  uint32_t input_count;
  // A match's first is 1. One that resumes a save counts on.
  uint64_t number;
} InstepFrame;

// A tick of the host's, which a member's store now holds.
typedef struct InstepTick {
  uint32_t struct_size;
  // How many records it changed or removed. `instep_match_changed_record` names them.
  uint32_t changed;
  // Later ones are higher. A member skips those that were lost, or that it was too slow for.
  uint64_t number;
  // The number of our last input that it includes.
  uint64_t last_input;
} InstepTick;

// What a save, a report or a replay must be, in order to open. Only `struct_size` is needed.
typedef struct InstepOpenOptions {
  uint32_t struct_size;
  // Must be 0.
  uint32_t reserved;
  // The game's name, as in `InstepConfig`. If empty, a file of any game opens.
  struct InstepText game;
  // As in `InstepConfig`, and with the same default. A file that holds more is refused before
  // it is unpacked.
  uint32_t store_bytes;
  // Likewise.
  uint32_t store_records;
} InstepOpenOptions;

// A match at one checkpoint. It belongs to no peer and never changes, and calls on it hold up no
// other, so a worker thread can open or export one while the game plays.
typedef uint64_t InstepSave;

// What a save says of its match.
typedef struct InstepSaveInfo {
  uint32_t struct_size;
  // How many records there are.
  uint32_t record_count;
  // The size of all records together.
  uint64_t record_bytes;
  // The seed of the shared randomness.
  uint64_t seed;
  // The last entry that the records include.
  uint64_t version;
  // As of that entry.
  uint64_t turn_id;
  // How long a turn may take, or 0 for no limit.
  uint32_t turn_limit_ms;
  // What was left of that for the present turn.
  uint32_t turn_left_ms;
  // The hash of the records.
  uint8_t state_hash[32];
  // The hash of the entries up to `version`.
  uint8_t chain_hash[32];
  // How its match was played. Resuming it keeps that, and its options.
  InstepNetcode netcode;
  // 1 if the match had one member, who held every seat but the AI's.
  uint32_t is_solo;
} InstepSaveInfo;

// What a desync was. Like a save, it belongs to no peer and never changes.
typedef uint64_t InstepReport;

// What a report found.
typedef struct InstepReportInfo {
  uint32_t struct_size;
  InstepDesyncCause cause;
  // The first bad checkpoint, or the entry that failed.
  uint64_t version;
  // The last checkpoint that both sides agreed on.
  uint64_t agreed;
  // In a development check, the peer that checked.
  uint64_t host;
  // Who disagreed. In a development check, the peer that checked.
  uint64_t member;
  // Who asked for the action at `version`, or 0.
  uint64_t action_member;
  // The seat that acted, or `INSTEP_NO_SEAT`.
  uint32_t action_seat;
  InstepEvidence evidence;
  uint32_t witness_count;
  // How many records are listed, at most 1,024.
  uint32_t difference_count;
  // How many more differ.
  uint64_t unlisted;
  // 1 if two or more members have a hash, all the same, and it is not the host's.
  uint32_t is_host_alone;
  // 1 if the entry at `version` is an action, and was still held.
  uint32_t has_action;
} InstepReportInfo;

// What one peer had at the version of a desync.
typedef struct InstepWitness {
  uint32_t struct_size;
  // 0 if it had not executed that version.
  uint32_t has_hash;
  uint64_t member;
  uint8_t state_hash[32];
} InstepWitness;

// A record that differs.
typedef struct InstepDifference {
  uint32_t struct_size;
  // At most 256.
  uint32_t range_count;
  uint64_t id;
  // 0 if the record does not exist on the host's side.
  uint32_t host_has;
  uint32_t host_len;
  // 0 if the record does not exist on the member's side.
  uint32_t member_has;
  uint32_t member_len;
} InstepDifference;

// Where a record differs: the host has these bytes where the member has those. An end is one past
// the last byte, so one side of an insertion is empty.
typedef struct InstepByteRange {
  uint32_t host_start;
  uint32_t host_end;
  uint32_t member_start;
  uint32_t member_end;
} InstepByteRange;

// How to record a match. Only `struct_size` is needed.
typedef struct InstepRecordingOptions {
  uint32_t struct_size;
  // A keyframe is written at the first checkpoint this many entries after the last, and at the
  // end. Fewer make seeking quicker, and the file larger. 0 is 500.
  uint32_t keyframe_entries;
  // The path of an earlier replay of the same match, from before it was saved or this peer
  // restarted. The new one begins with its entries up to there. It may be the path that is
  // recorded to.
  struct InstepText continues;
} InstepRecordingOptions;

// A recorded match, as far as its file is whole. It belongs to no peer and never changes. Several
// peers may play it at once, and it may be destroyed while they do.
typedef uint64_t InstepReplay;

// What a replay says of its match.
typedef struct InstepReplayInfo {
  uint32_t struct_size;
  // OK if the file is whole. Otherwise why it cannot be read past `last_version`, which
  // `instep_replay_damage` puts in words. One that is still being recorded is truncated.
  InstepStatus damage;
  // The seed of the shared randomness.
  uint64_t seed;
  // The entry that it starts from.
  uint64_t first_version;
  // The last entry that can be played.
  uint64_t last_version;
  // How many actions or frames it holds.
  uint64_t action_count;
  // How long its entries took when they were recorded.
  uint64_t duration_ms;
  // The member who began the recording.
  uint64_t recorded_by;
  // 1 if its last entry is the match's end.
  uint32_t is_finished;
  // 1 if it lacks the match's start, or entries between two keyframes. It plays all the same,
  // and cannot be verified.
  uint32_t has_gaps;
  // The hash of the entries up to `last_version`.
  uint8_t chain_hash[32];
} InstepReplayInfo;

// How to play a replay. Only `struct_size` is needed.
typedef struct InstepPlaybackOptions {
  uint32_t struct_size;
  // 100 is as it was recorded, and so is 0. It may be `INSTEP_FULL_SPEED`.
  uint32_t speed_percent;
  // A longer wait between two entries, such as a player's thinking, is cut to this. 0 is 2000.
  uint32_t longest_wait_ms;
  // 1 to start paused.
  uint32_t is_paused;
  // 1 to keep the match open after the last entry, instead of ending it as for a member.
  uint32_t holds_at_end;
  // 1 to play one from another version of the game, or from other content. If the rules differ
  // it desyncs, and is put right at each keyframe.
  uint32_t any_build;
} InstepPlaybackOptions;

// Where playback stands.
typedef struct InstepPlaybackInfo {
  uint32_t struct_size;
  uint32_t speed_percent;
  // The last entry applied.
  uint64_t version;
  // The entry that the replay starts from.
  uint64_t first_version;
  // The last that can be played.
  uint64_t last_version;
  uint32_t is_paused;
  // 1 while a seek has yet to arrive.
  uint32_t is_seeking;
  // 1 if there is nothing more to play.
  uint32_t is_at_end;
  // Always 0.
  uint32_t reserved;
} InstepPlaybackInfo;

// What a replay has to be, beyond legal. Only `struct_size` is needed.
typedef struct InstepVerifyOptions {
  uint32_t struct_size;
  // 1 to require `seed`. The rolls must then start at the first, unless `chain_hash` is given.
  uint32_t requires_seed;
  uint64_t seed;
  // How many entries to go through at most. 0 is a million.
  uint64_t max_steps;
  // Empty, or the 32 bytes that `instep_store_digest` gives for the opening state.
  struct InstepBytes opening_digest;
  // Empty, or the 32 bytes of the last entry's chain hash, as a peer that is trusted had it.
  struct InstepBytes chain_hash;
} InstepVerifyOptions;

// The outcome of verifying a replay. What was never reached is zero.
typedef struct InstepVerification {
  uint32_t struct_size;
  InstepVerdict verdict;
  // The entry at fault if it diverged, and otherwise the last that was found good.
  uint64_t version;
  // How many entries were gone through.
  uint64_t steps;
  // The match's seed.
  uint64_t seed;
  // The digest of the opening state, which is the file's word unless it was required.
  uint8_t opening_digest[32];
  // The digest of the final state, if it is verified.
  uint8_t final_digest[32];
  // The chain hash of the last entry, if it is verified.
  uint8_t chain_hash[32];
} InstepVerification;

// A number times 2 to the 32, whose results are the same on every machine. Compare two as
// integers. A result is rounded to the nearest value, with halves away from zero, and stops at
// INT64_MIN or INT64_MAX. docs/fixed-point.md has every edge case.
typedef int64_t InstepFixed;

// A point or a direction in the plane.
typedef struct InstepVec2 {
  InstepFixed x;
  InstepFixed y;
} InstepVec2;

// A point or a direction in space.
typedef struct InstepVec3 {
  InstepFixed x;
  InstepFixed y;
  InstepFixed z;
} InstepVec3;

// A random stream that belongs to no match.
typedef uint64_t InstepStream;

// Says when to run each logic frame. The game owns it, uses it on one thread at a time, and may
// change its settings between any two calls. It is no part of the game's state: only `frame` is.
typedef struct InstepFrameClock {
  uint32_t struct_size;
  // Frames a second at normal speed, from 1 to INSTEP_CLOCK_MAX_RATE.
  uint32_t rate;
  // The most steps that can be due, and so the most in one update. At least 1.
  uint32_t max_steps;
  // Up to INSTEP_CLOCK_MAX_SPEED_PERCENT. The default is 100, which is normal speed.
  uint32_t speed_percent;
  // While this is 1, it ignores time and takes no step.
  uint32_t is_paused;
  // How many steps are waiting to be taken.
  uint32_t due;
  // The number of the frame that is being run, or was last. After a load or a seek, set it, and
  // set `due` and `progress` to 0.
  uint64_t frame;
  // The part of a step that is left over, out of 100,000,000,000.
  uint64_t progress;
  // How many steps' worth of time `max_steps` has dropped.
  uint64_t dropped;
} InstepFrameClock;

// Fires every so many frames after its start, a number of times. All zeros never fires. It does
// not change as it runs, and has no padding, so it can be saved in the state as memory.
typedef struct InstepFrameTimer {
  // The frame in which it was set. It never fires in that one.
  uint64_t start;
  // The frames from the start to the first firing, and between firings. 0 counts as 1.
  uint32_t frames;
  // How often it fires, or INSTEP_TIMER_FOREVER.
  uint32_t times;
} InstepFrameTimer;

// Goes from one number to another at an even pace. It is at `from` up to frame `start`, and at
// `to` from `frames` later on. It does not change as it runs, and has no padding, so it can be
// saved in the state as memory.
typedef struct InstepFrameMove {
  uint64_t start;
  uint32_t frames;
  // Keep it 0, so that equal moves have equal bytes.
  uint32_t reserved;
  InstepFixed from;
  InstepFixed to;
} InstepFrameMove;

// An InstepFrameMove in the plane.
typedef struct InstepFrameMove2 {
  uint64_t start;
  uint32_t frames;
  uint32_t reserved;
  struct InstepVec2 from;
  struct InstepVec2 to;
} InstepFrameMove2;

// An InstepFrameMove in space.
typedef struct InstepFrameMove3 {
  uint64_t start;
  uint32_t frames;
  uint32_t reserved;
  struct InstepVec3 from;
  struct InstepVec3 to;
} InstepFrameMove3;

// Where a unit is, and where it is going.
typedef struct InstepPose {
  // In the game's own unit of length.
  float position[3];
  // In that unit a second.
  float velocity[3];
  // A quaternion, as x, y, z and w. Its length does not matter, and all zeros is no rotation.
  float rotation[4];
} InstepPose;

// Follows one unit, and gives the pose to draw, whatever the frame rate. The game owns it, uses it
// on one thread at a time, and may change its settings between any two calls. A setting of 0 means
// 0: the defaults come from `instep_smoother_init`. Floats differ between machines, so keep it out
// of the game's state.
typedef struct InstepSmoother {
  uint32_t struct_size;
  // An error in position is closed down to this distance, and a smaller one is ignored. 0.1.
  float threshold;
  // In `t` seconds, an error shrinks to `exp(-gain * t)` of itself. 20.
  float gain;
  // For how many seconds after a correction the unit moves on by its velocity. 0.25.
  float max_extrapolation;
  // A correction that is further than this from what is drawn is taken at once. 5.
  float teleport_distance;
  // 1 after a correction. Set it to 0 to have the next one drawn at once.
  uint32_t has_pose;
  // For how many seconds `target` has been moved on.
  float extrapolated;
  // The pose to draw. Its velocity is the host's, or zero once extrapolation has run out.
  struct InstepPose pose;
  // The last correction, moved on by its velocity.
  struct InstepPose target;
} InstepSmoother;

// How bad a simulated network is, in each direction. All 0 is perfect.
typedef struct InstepConditions {
  uint32_t struct_size;
  // The least time that a message travels: half the round trip.
  uint32_t delay_ms;
  // A message travels up to this much longer.
  uint32_t jitter_ms;
  // How many messages in a million are lost. A reliable one is sent again.
  uint32_t loss_per_million;
  // The bandwidth; by default, no limit.
  uint32_t bytes_per_second;
  // The send buffer; by default 512 KiB.
  uint32_t buffer_bytes;
} InstepConditions;

// A simulated network, on virtual time.
typedef uint64_t InstepNetwork;

// One of the player's friends.
typedef struct InstepFriendInfo {
  uint32_t struct_size;
  InstepFriendStatus status;
  // Its member id, in any lobby.
  uint64_t member;
  // The lobby of this game that it is in, if friends may see that; or 0.
  uint64_t lobby;
  // 1 if it is running this game.
  uint32_t is_in_game;
  uint32_t reserved;
} InstepFriendInfo;

// What a player looks for in the queue. Those who meet also have one game, version and content.
typedef struct InstepQueueOptions {
  uint32_t struct_size;
  // How many players a room has, from 1 to 64.
  uint32_t room_size;
  // Any text of the game's own, such as a map's name. Only equal ones meet.
  struct InstepText pool;
  // How long it may take until a room is full; by default 60,000.
  uint32_t timeout_ms;
  uint32_t reserved;
} InstepQueueOptions;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's ABI version. A program works with any library whose version is at least the
// `INSTEP_ABI_VERSION` that it was built with.
uint32_t instep_abi_version(void);

// Writes the 32 bytes of the plain BLAKE3 hash of `data` to `out32`.
InstepStatus instep_hash(const uint8_t *data, uint32_t len, uint8_t *out32);

// The cause of this thread's latest failed call, in English, or no text if none has failed. This
// call never replaces it, so it can be made again with a larger buffer.
InstepStatus instep_last_error(char *buffer, uint32_t capacity, uint32_t *len);

// Destroys every handle, and so ends every thread and frees every port. The library can be used
// again afterwards. Call it before a script reload, or before unloading the library. Calls on
// a peer that other threads have begun are finished first.
InstepStatus instep_shutdown_all(void);

// Makes a peer. On the direct and server platforms that opens a UDP port and starts one thread. On Steam it
// starts one thread, or fails with PLATFORM_FAILED and the reason why Steam is unavailable.
InstepStatus instep_peer_create(const struct InstepConfig *config,
                                InstepPeer *peer);

// Leaves the lobby, ends the peer's thread and frees its ports and memory. Calls on the peer that
// other threads have begun are finished first.
InstepStatus instep_peer_destroy(InstepPeer peer);

// Takes in what has arrived. Call it once a frame, before polling the queues. Links, heartbeats
// and transfers go on without it, but a game that makes no call for `stall_ms` is timed out.
// Steam's lobbies, friends and invites move only in this call, which may wait for the Steam
// client. Only in this call does a host step down, or a seat pass to the AI or back.
InstepStatus instep_peer_update(InstepPeer peer);

// Reads where the peer stands. Valid in every phase.
InstepStatus instep_peer_info(InstepPeer peer, struct InstepPeerInfo *info);

// Sets what our heartbeats say the game is doing: `INSTEP_GAME_STATE_MENU`, `_PLAYING`, or a value
// of the game's own. The library sets playing when a match has loaded, and menu when it ends. A
// member that is in the menu during play, and is not loading, is shown as disconnected.
InstepStatus instep_peer_set_game_state(InstepPeer peer, uint32_t game_state);

// Exports the peer's identity, which on the direct platform is a secret key. A later peer that is
// given it has the same member id, and so the same seats. Offline and on Steam it is
// the one that the peer was given, or empty.
InstepStatus instep_peer_identity(InstepPeer peer, void *buffer, uint32_t capacity, uint32_t *len);

// Takes the oldest event, with its text or bytes in `buffer`. Empty if there is none. A
// sentence has at most 512 bytes, and chat and messages keep to their limits.
InstepStatus instep_event_next(InstepPeer peer,
                               struct InstepEvent *event,
                               void *buffer,
                               uint32_t capacity,
                               uint32_t *len);

// Starts to open a lobby, with us as its host. LOBBY_CREATED or LOBBY_FAILED follows. A single
// player needs one too.
InstepStatus instep_lobby_create(InstepPeer peer, const struct InstepLobbyOptions *options);

// Starts to join a lobby by what a player typed or pasted: an invite, a room code, on the direct
// platform `ip:port`, or on Steam a lobby's id. Letter case and spaces around it do not matter.
// LOBBY_ENTERED or LOBBY_FAILED follows.
InstepStatus instep_lobby_join(InstepPeer peer,
                               const char *target,
                               uint32_t target_len,
                               const char *password,
                               uint32_t password_len);

// Starts to join a lobby by its id, as a listing gives it. LOBBY_ENTERED or LOBBY_FAILED follows.
InstepStatus instep_lobby_join_id(InstepPeer peer,
                                  uint64_t lobby,
                                  const char *password,
                                  uint32_t password_len);

// Leaves the lobby and its match, or gives up entering one. In no lobby it does nothing. When the
// host leaves, one of the others takes over; `instep_lobby_disband` ends the lobby instead. What a
// link has no room for is not sent: after a match, wait for MATCH_ENDED.
InstepStatus instep_lobby_leave(InstepPeer peer);

// Host: closes the lobby for everyone.
InstepStatus instep_lobby_disband(InstepPeer peer);

// Host: closes a member's link, and bans its identity for as long as the lobby lasts.
InstepStatus instep_lobby_kick(InstepPeer peer, uint64_t member);

// Reads the lobby that we are in.
InstepStatus instep_lobby_info(InstepPeer peer, struct InstepLobbyInfo *info);

// Reads the lobby's room code, at most 16 letters and digits. Offline it has no text.
InstepStatus instep_lobby_room_code(InstepPeer peer,
                                    char *buffer,
                                    uint32_t capacity,
                                    uint32_t *len);

// Reads the lobby's invite: one word of at most 256 bytes, which on the direct platform carries
// the host's address and key. It does not carry the password. Offline it has no text.
InstepStatus instep_lobby_invite(InstepPeer peer, char *buffer, uint32_t capacity, uint32_t *len);

// Host: sets a key of the lobby's public data, or with an empty value removes it. A key has at
// most 255 bytes, a value 8,191, and all together 14 KiB, counting 6 bytes more for each key. The
// library writes `Game`, `Owner`, `Version`, `RoomName`, `RoomCode`, `GameState` and `disbanded`;
// of those, only `RoomName` can be set. `instep`, and keys that start with `instep.`, are its too.
InstepStatus instep_lobby_set_data(InstepPeer peer,
                                   const char *key,
                                   uint32_t key_len,
                                   const char *value,
                                   uint32_t value_len);

// Reads a key of the lobby's data. Empty if it is not set.
InstepStatus instep_lobby_data(InstepPeer peer,
                               const char *key,
                               uint32_t key_len,
                               char *buffer,
                               uint32_t capacity,
                               uint32_t *len);

// Host: sets the lobby's settings, in the game's own bytes. Members get them when they change and
// when they enter.
InstepStatus instep_lobby_set_settings(InstepPeer peer,
                                       const void *settings,
                                       uint32_t settings_len);

// Reads the lobby's settings.
InstepStatus instep_lobby_settings(InstepPeer peer, void *buffer, uint32_t capacity, uint32_t *len);

// Asks the host for the settings again. SETTINGS_CHANGED follows.
InstepStatus instep_lobby_request_settings(InstepPeer peer);

// Starts a search for this game's public lobbies, in any of its versions. `text` is part of a
// room's name or a whole room code, in any letter case, or empty for all. Lobbies whose match is
// running are listed only if `include_playing` is 1. SEARCH_FINISHED follows; a new search
// replaces one that is still running.
InstepStatus instep_lobby_search(InstepPeer peer,
                                 const char *text,
                                 uint32_t text_len,
                                 uint32_t include_playing);

// Reads one of the latest search's listings, counted from 0.
InstepStatus instep_listing_info(InstepPeer peer, uint32_t index, struct InstepListingInfo *info);

// Reads a key of a listing's data: `Owner`, `RoomName`, `Version`, `RoomCode`, or one of the
// game's own. Empty if it is not set.
InstepStatus instep_listing_data(InstepPeer peer,
                                 uint32_t index,
                                 const char *key,
                                 uint32_t key_len,
                                 char *buffer,
                                 uint32_t capacity,
                                 uint32_t *len);

// Reads the members' ids, in the order of joining; `capacity` and `len` count ids. Those who drop
// out during a match are listed until it ends.
InstepStatus instep_lobby_members(InstepPeer peer,
                                  uint64_t *buffer,
                                  uint32_t capacity,
                                  uint32_t *len);

// Reads how a member is doing. This call and the next two also know the last 64 who left.
InstepStatus instep_member_info(InstepPeer peer, uint64_t member, struct InstepMemberInfo *info);

// Reads a member's name.
InstepStatus instep_member_name(InstepPeer peer,
                                uint64_t member,
                                char *buffer,
                                uint32_t capacity,
                                uint32_t *len);

// Reads a member's latest choice that the host accepted. Before the first it has no bytes.
InstepStatus instep_member_choice(InstepPeer peer,
                                  uint64_t member,
                                  void *buffer,
                                  uint32_t capacity,
                                  uint32_t *len);

// Sends a chat line through the host to everyone, ourselves included. Busy past about eight lines
// a second.
InstepStatus instep_chat_send(InstepPeer peer, const char *text, uint32_t text_len);

// Sends a string that is meant for a log, not for a player. `to` is a member id, `INSTEP_TO_HOST`
// or `INSTEP_TO_OTHERS`.
InstepStatus instep_debug_send(InstepPeer peer, uint64_t to, const char *text, uint32_t text_len);

// Sends a message of the game's own, outside the log. `to` is a member id, `INSTEP_TO_HOST` or
// `INSTEP_TO_OTHERS`. If `reliable` is 1, one sender's messages arrive in order. If it is 0, the
// message has at most 1,024 bytes, and may be lost or overtaken. Busy when the link or the
// member's rate has no room.
InstepStatus instep_message_send(InstepPeer peer,
                                 uint64_t to,
                                 uint32_t reliable,
                                 const void *message,
                                 uint32_t message_len);

// Host: begins a match's first entry, version 0. Write the opening state, then call
// `instep_entry_commit`; everyone, the host too, then gets a LOAD event. From this call on
// choices are rejected, and strangers get in only if the lobby allows a late join. A member with
// no seat is a spectator.
InstepStatus instep_match_begin(InstepPeer peer,
                                uint64_t seed,
                                const struct InstepSeat *seats,
                                uint32_t seat_count);

// Host: begins a match's last entry. Write the state, then call `instep_entry_commit`. Each member
// gets MATCH_ENDED when it has applied the rest, and the host when they all have, or are timed out
// or disconnected. The lobby, its settings and its choices remain. In lockstep it is busy while
// the host has frames to apply.
InstepStatus instep_match_begin_end(InstepPeer peer);

// Member: leaves the match, and stays in the lobby for the next.
InstepStatus instep_match_quit(InstepPeer peer);

// Says that the game's state is now the store's, as the LOAD event with this id asked. It may come
// many frames later; the store does not change meanwhile. If MATCH_ENDED comes first, drop the
// load; this call is then harmless.
InstepStatus instep_match_loaded(InstepPeer peer, uint64_t load);

// During a load, reads the id of a record that it changes or removes, with its table's name in the
// buffer. `index` is from 0 to below the LOAD event's `count`. Empty past the last, and always if
// `count` is `INSTEP_ALL_RECORDS`. In state sync, outside a load, it reads those of the last tick.
InstepStatus instep_match_changed_record(InstepPeer peer,
                                         uint32_t index,
                                         uint64_t *id,
                                         char *buffer,
                                         uint32_t capacity,
                                         uint32_t *len);

// Host, between entries: gives a seat to a member of the match, such as a late joiner, or with
// `INSTEP_AI` to the AI for good. Everyone gets SEAT_CHANGED at the same version.
InstepStatus instep_match_assign_seat(InstepPeer peer, uint32_t seat, uint64_t holder);

// Host: sets how long each turn may take in this lobby's matches, or with 0 removes the limit. The
// present turn starts over. A turn starts when a commit has a new turn id.
InstepStatus instep_match_set_turn_limit(InstepPeer peer, uint32_t limit_ms);

// Reads the present turn's clock. Empty if there is no turn limit.
InstepStatus instep_match_turn_clock(InstepPeer peer, struct InstepTurnClock *clock);

// Reads the match that the peer holds: from its first LOAD event until the next match or lobby.
InstepStatus instep_match_info(InstepPeer peer, struct InstepMatchInfo *info);

// Reads the match's seats, in the order of their numbers; `capacity` and `len` count seats.
InstepStatus instep_match_seats(InstepPeer peer,
                                struct InstepSeat *buffer,
                                uint32_t capacity,
                                uint32_t *len);

// Reads the seats that may act after the last applied entry; `capacity` and `len` count seats.
InstepStatus instep_match_active_seats(InstepPeer peer,
                                       uint32_t *buffer,
                                       uint32_t capacity,
                                       uint32_t *len);

// Gives 1 if the player should be offered a move: the seat is ours and active, in a match that is
// being played, and its last request without waivers has its outcome.
InstepStatus instep_match_can_act(InstepPeer peer, uint32_t seat, uint32_t *can_act);

// Asks the host to execute an action for `seat`, and gives the request's id. Exactly one
// REQUEST_APPLIED or REQUEST_REJECTED follows. `waivers` is 0, or `INSTEP_WAIVE_` flags. A host
// may ask itself. Busy while 64 requests, or 1 MiB of them, have no outcome.
InstepStatus instep_action_propose(InstepPeer peer,
                                   uint32_t seat,
                                   uint32_t waivers,
                                   const void *action,
                                   uint32_t action_len,
                                   uint64_t *request);

// Asks the host's game to accept a choice of at most 1,024 bytes, such as a civilisation, and
// gives the request's id. Exactly one REQUEST_APPLIED or REQUEST_REJECTED follows. A host asks
// itself.
InstepStatus instep_lobby_choose(InstepPeer peer,
                                 const void *choice,
                                 uint32_t choice_len,
                                 uint64_t *request);

// Takes the next request that has passed the library's checks of sender, seat, version and turn,
// with its bytes in `buffer`. Empty if there is none, as always on a member, and inside an entry.
// Answer it before taking another or beginning an entry: begin it, accept it, or reject it.
InstepStatus instep_request_next(InstepPeer peer,
                                 struct InstepRequest *request,
                                 void *buffer,
                                 uint32_t capacity,
                                 uint32_t *len);

// Host: begins the entry that answers the action request just taken. `action` is what every peer
// will execute: the request's bytes, or others that the game makes of them. Execute it, write the
// state, then commit or abort.
InstepStatus instep_request_begin(InstepPeer peer, const void *action, uint32_t action_len);

// Host: accepts the choice just taken. Everyone gets CHOICE_CHANGED.
InstepStatus instep_request_accept_choice(InstepPeer peer);

// Host: rejects the request just taken. Its sender gets `game_code`. Codes from 0xFFFFFF00 up are
// those of Instep's C# loops.
InstepStatus instep_request_reject(InstepPeer peer, uint32_t game_code);

// Host: begins an action of its own: its player's, the AI's, or with `INSTEP_NO_SEAT` a follow-up
// such as the start of a turn. Execute it, write the state, then commit or abort. Refused until
// HOST_READY, and inside another entry.
InstepStatus instep_action_begin(InstepPeer peer,
                                 uint32_t seat,
                                 const void *action,
                                 uint32_t action_len);

// Host: sets `is_due` to 1 if committing the begun entry with this turn id, and the default
// choice, makes it a checkpoint. If not, the game need not write its state.
InstepStatus instep_entry_checkpoint_due(InstepPeer peer, uint64_t turn_id, uint32_t *is_due);

// Host: appends the begun entry to the log and sends it. `active_seats` may act next: none, one or
// several. `turn_id` is the game's own number, which changes when a new turn starts. `checkpoint`
// is an `InstepCheckpointChoice`.
InstepStatus instep_entry_commit(InstepPeer peer,
                                 const uint32_t *active_seats,
                                 uint32_t active_count,
                                 uint64_t turn_id,
                                 uint32_t checkpoint);

// Host: gives up the begun entry, which no member ever sees. Unless it was a match's start, a LOAD
// event takes the game back to the last checkpoint, `instep_entry_next` gives the entries since,
// and HOST_READY follows.
InstepStatus instep_entry_abort(InstepPeer peer);

// Takes the next entry, with an action's bytes in `buffer`. Empty if there is none. Execute it,
// write the state if it is a checkpoint, then say that it was applied or that it failed. A game
// may leave entries waiting while it animates. A host has entries after a load, and when it has
// just taken over. Those that the library applies itself show only in `instep_log_read`. A
// lockstep frame comes only when it is due, to the host too. In state sync it is always empty.
InstepStatus instep_entry_next(InstepPeer peer,
                               struct InstepEntry *entry,
                               void *buffer,
                               uint32_t capacity,
                               uint32_t *len);

// Finishes the entry just taken. At a checkpoint the hashes are compared. If they differ, this
// call still succeeds: the member stops, and a DESYNC event and a repair follow.
InstepStatus instep_entry_applied(InstepPeer peer);

// Says that the game could not execute the entry just taken. A member is repaired, and a host
// rolls back again, or steps down if it has only just taken over.
InstepStatus instep_entry_failed(InstepPeer peer);

// Reads an entry of the retained log, applied or not, with an action's bytes in `buffer`. The log
// holds the versions from `oldest` to `received` of `InstepMatchInfo`.
InstepStatus instep_log_read(InstepPeer peer,
                             uint64_t version,
                             struct InstepEntry *entry,
                             void *buffer,
                             uint32_t capacity,
                             uint32_t *len);

// Writes a record, during an entry. It takes effect at the next checkpoint, and records that are
// not written stay as they were. A table's name has 1 to 128 bytes, and no NUL. During a load the
// record is only compared with the store's, and LOAD_DIFFERS reports a difference. During a
// snapshot it goes to the snapshot, which starts with no records.
InstepStatus instep_store_write(InstepPeer peer,
                                const char *table,
                                uint32_t table_len,
                                uint64_t id,
                                const void *content,
                                uint32_t content_len);

// Removes a record, as `instep_store_write` writes one. It need not exist.
InstepStatus instep_store_remove(InstepPeer peer,
                                 const char *table,
                                 uint32_t table_len,
                                 uint64_t id);

// Reads a record as of the latest checkpoint. Empty if it does not exist.
InstepStatus instep_store_read(InstepPeer peer,
                               const char *table,
                               uint32_t table_len,
                               uint64_t id,
                               void *buffer,
                               uint32_t capacity,
                               uint32_t *len);

// Reads a record as of a retained checkpoint. Empty if it did not exist then; not found if the
// checkpoint is not held. Within its budget, a host retains those from each member's last agreed
// one on, so on a DESYNC event it can show what the member should have had.
InstepStatus instep_store_read_at(InstepPeer peer,
                                  uint64_t version,
                                  const char *table,
                                  uint32_t table_len,
                                  uint64_t id,
                                  void *buffer,
                                  uint32_t capacity,
                                  uint32_t *len);

// Reads the name of a table that has records, counted from 0 in the order of the names' bytes.
// Empty past the last.
InstepStatus instep_store_table(InstepPeer peer,
                                uint32_t index,
                                char *buffer,
                                uint32_t capacity,
                                uint32_t *len);

// Reads the ids of a table's records, in ascending order; `capacity` and `len` count ids.
InstepStatus instep_store_ids(InstepPeer peer,
                              const char *table,
                              uint32_t table_len,
                              uint64_t *buffer,
                              uint32_t capacity,
                              uint32_t *len);

// Reads the state hash of the latest checkpoint, as 64 lower-case hexadecimal digits.
// `InstepMatchInfo` has it as bytes.
InstepStatus instep_store_hash_text(InstepPeer peer,
                                    char *buffer,
                                    uint32_t capacity,
                                    uint32_t *len);

// Writes the 32 bytes of a hash of the latest checkpoint's records that, unlike the state hash,
// resists crafted ones. A verdict uses it. It costs in proportion to their number.
InstepStatus instep_store_digest(InstepPeer peer, uint8_t *out32);

// Host: makes the match that it has begun a lockstep one. Call it before `instep_entry_commit`.
// Everyone, the host too, then gets frames from `instep_entry_next`, each when it is due.
InstepStatus instep_match_use_lockstep(InstepPeer peer,
                                       const struct InstepLockstepOptions *options);

// Host: makes the match that it has begun a state-sync one. Call it before `instep_entry_commit`.
InstepStatus instep_match_use_state_sync(InstepPeer peer,
                                         const struct InstepStateSyncOptions *options);

// Host: pauses a real-time match, lets it go on, or sets its speed, from 10 to 800; 0 keeps it.
// Everyone gets TEMPO_CHANGED, in lockstep after the same frame. During a tick it takes effect with
// the commit.
InstepStatus instep_match_set_tempo(InstepPeer peer, uint32_t is_paused, uint32_t speed_percent);

// Reads how the match that the peer holds is moving on. For drawing, read it after applying what
// is due.
InstepStatus instep_match_timing(InstepPeer peer, struct InstepTiming *timing);

// Puts in something that must count exactly once, such as a tap or an order, for a seat that we
// hold. Busy if the seat's next frame is full. It is ignored while the AI plays the seat, in a
// replay, and once the match is over.
InstepStatus instep_input_send(InstepPeer peer,
                               uint32_t seat,
                               const void *input,
                               uint32_t input_len);

// Puts in something that holds until it is changed, such as the keys that are down. Only a change
// is sent, so it may be called for every frame that is drawn, and the game keeps each seat's last
// in its state. It is never busy, and the last always arrives.
InstepStatus instep_input_set(InstepPeer peer,
                              uint32_t seat,
                              const void *input,
                              uint32_t input_len);

// Reads the frame being applied, or the tick that the host has begun.
InstepStatus instep_frame_info(InstepPeer peer, struct InstepFrame *frame);

// Reads one of that frame's inputs, and whose it is. They are by seat, and then in the order in
// which they were made; a seat may have none, or several. Empty past the last.
InstepStatus instep_frame_input(InstepPeer peer,
                                uint32_t index,
                                uint32_t *seat,
                                void *buffer,
                                uint32_t capacity,
                                uint32_t *len);

// Reads who plays a seat in that frame. It is the same on every peer.
InstepStatus instep_frame_presence(InstepPeer peer, uint32_t seat, InstepPresence *presence);

// Begins a tick. Empty unless we are the host and one is due. Read the frame's inputs, simulate,
// write the records that change, then call `instep_tick_commit` or `instep_entry_abort`.
InstepStatus instep_tick_begin(InstepPeer peer);

// Host: sends the begun tick to every member.
InstepStatus instep_tick_commit(InstepPeer peer);

// Brings a member's store to the newest tick that has come, whole. Empty if there is none, and on
// the host. Call it after each update: it is also how changes of seats and tempo, and the end,
// take effect.
InstepStatus instep_tick_next(InstepPeer peer, struct InstepTick *tick);

// Reads what `instep_input_set` was for `seat` since the moment that the store has got to, oldest
// first, and how long it has been in effect in the game's time. Empty past the last. A member
// predicts its own unit by stepping the store's through them. They add up to a second at most.
InstepStatus instep_input_unconfirmed(InstepPeer peer,
                                      uint32_t seat,
                                      uint32_t index,
                                      uint32_t *span_us,
                                      void *buffer,
                                      uint32_t capacity,
                                      uint32_t *len);

// Opens a save from its bytes, and checks all of them. A refusal is one of the `FILE_` statuses,
// or `LIMIT_EXCEEDED`. A save from another version of the same game opens.
InstepStatus instep_save_open(const void *data,
                              uint32_t data_len,
                              const struct InstepOpenOptions *options,
                              InstepSave *save);

// Opens a save from a file, as `instep_save_open` does. Not found if there is no such file.
InstepStatus instep_save_open_file(const char *path,
                                   uint32_t path_len,
                                   const struct InstepOpenOptions *options,
                                   InstepSave *save);

// Frees a save.
InstepStatus instep_save_destroy(InstepSave save);

// Compresses a save into a file's bytes. If they do not fit they are kept for the next call, so
// asking for the size first costs nothing more.
InstepStatus instep_save_export(InstepSave save, void *buffer, uint32_t capacity, uint32_t *len);

// Compresses a save into a file, in a folder that exists, and waits for the disk. A failure leaves
// the previous file whole.
InstepStatus instep_save_export_file(InstepSave save, const char *path, uint32_t path_len);

// Reads what a save says of its match.
InstepStatus instep_save_info(InstepSave save, struct InstepSaveInfo *info);

// Reads the name of the game that made a save.
InstepStatus instep_save_game(InstepSave save, char *buffer, uint32_t capacity, uint32_t *len);

// Reads the version of the game that made a save, which tells a newer one what to upgrade.
InstepStatus instep_save_game_version(InstepSave save,
                                      char *buffer,
                                      uint32_t capacity,
                                      uint32_t *len);

// Reads a save's seats, in the order of their numbers; `capacity` and `len` count seats.
InstepStatus instep_save_seats(InstepSave save,
                               struct InstepSeat *buffer,
                               uint32_t capacity,
                               uint32_t *len);

// Reads the seats that may act next; `capacity` and `len` count seats.
InstepStatus instep_save_active_seats(InstepSave save,
                                      uint32_t *buffer,
                                      uint32_t capacity,
                                      uint32_t *len);

// Reads what a seat's holder was called. Empty if the save has no name for that member.
InstepStatus instep_save_member_name(InstepSave save,
                                     uint64_t member,
                                     char *buffer,
                                     uint32_t capacity,
                                     uint32_t *len);

// Reads the ids of those who may not join, oldest ban first; `capacity` and `len` count ids.
InstepStatus instep_save_bans(InstepSave save, uint64_t *buffer, uint32_t capacity, uint32_t *len);

// Reads the settings that the lobby had.
InstepStatus instep_save_settings(InstepSave save, void *buffer, uint32_t capacity, uint32_t *len);

// Reads a save's record. Empty if it does not exist.
InstepStatus instep_save_read(InstepSave save,
                              const char *table,
                              uint32_t table_len,
                              uint64_t id,
                              void *buffer,
                              uint32_t capacity,
                              uint32_t *len);

// Reads the name of one of a save's tables, as `instep_store_table` does a peer's.
InstepStatus instep_save_table(InstepSave save,
                               uint32_t index,
                               char *buffer,
                               uint32_t capacity,
                               uint32_t *len);

// Reads the ids of a table's records, in ascending order; `capacity` and `len` count ids.
InstepStatus instep_save_ids(InstepSave save,
                             const char *table,
                             uint32_t table_len,
                             uint64_t *buffer,
                             uint32_t capacity,
                             uint32_t *len);

// Opens a report from its bytes, as `instep_save_open` does a save. The limits apply to each side.
InstepStatus instep_report_open(const void *data,
                                uint32_t data_len,
                                const struct InstepOpenOptions *options,
                                InstepReport *report);

// Opens a report from a file, as `instep_save_open_file` does a save.
InstepStatus instep_report_open_file(const char *path,
                                     uint32_t path_len,
                                     const struct InstepOpenOptions *options,
                                     InstepReport *report);

// Frees a report.
InstepStatus instep_report_destroy(InstepReport report);

// Compresses a report into a file's bytes, as `instep_save_export` does a save.
InstepStatus instep_report_export(InstepReport report,
                                  void *buffer,
                                  uint32_t capacity,
                                  uint32_t *len);

// Compresses a report into a file, as `instep_save_export_file` does a save. The command
// `instep inspect` reads it.
InstepStatus instep_report_export_file(InstepReport report, const char *path, uint32_t path_len);

// Reads a report as lines of English, for a log. Long lists and contents are cut short, and
// players' text is escaped. The wording may change.
InstepStatus instep_report_text(InstepReport report,
                                char *buffer,
                                uint32_t capacity,
                                uint32_t *len);

// Reads what a report found.
InstepStatus instep_report_info(InstepReport report, struct InstepReportInfo *info);

// Reads the name of the game that made a report.
InstepStatus instep_report_game(InstepReport report,
                                char *buffer,
                                uint32_t capacity,
                                uint32_t *len);

// Reads the version of the game that made a report.
InstepStatus instep_report_game_version(InstepReport report,
                                        char *buffer,
                                        uint32_t capacity,
                                        uint32_t *len);

// Reads the bytes of the action at the report's version. Empty if it has none.
InstepStatus instep_report_action(InstepReport report,
                                  void *buffer,
                                  uint32_t capacity,
                                  uint32_t *len);

// Reads a witness, counted from 0, with its name in the buffer. Empty past the last. The host and
// the member are among them.
InstepStatus instep_report_witness(InstepReport report,
                                   uint32_t index,
                                   struct InstepWitness *witness,
                                   char *buffer,
                                   uint32_t capacity,
                                   uint32_t *len);

// Reads a record that differs, counted from 0 by table and then by id, with its table's name in
// the buffer. Empty past the last.
InstepStatus instep_report_difference(InstepReport report,
                                      uint32_t index,
                                      struct InstepDifference *difference,
                                      char *buffer,
                                      uint32_t capacity,
                                      uint32_t *len);

// Reads where the record of a difference differs, in order; `capacity` and `len` count ranges. If
// there are 256, the last covers all that is left.
InstepStatus instep_report_ranges(InstepReport report,
                                  uint32_t index,
                                  struct InstepByteRange *buffer,
                                  uint32_t capacity,
                                  uint32_t *len);

// Reads the whole record of a difference, as one `InstepReportSide` had it. Empty if that side had
// none.
InstepStatus instep_report_content(InstepReport report,
                                   uint32_t index,
                                   uint32_t side,
                                   void *buffer,
                                   uint32_t capacity,
                                   uint32_t *len);

// Host: has one member, or with `INSTEP_TO_OTHERS` all, load the latest checkpoint.
InstepStatus instep_match_push_force_update(InstepPeer peer, uint64_t member);

// Member: stops applying entries, and asks the host for its latest checkpoint. Asking again before
// the LOAD event changes nothing. After REPAIR_FAILED this is one more attempt.
InstepStatus instep_match_request_force_update(InstepPeer peer);

// Gives the latest report on a desync of `member`, for the caller to destroy. Empty if there is
// none. A member has only its own. A host forgets the oldest when their contents exceed
// `store_bytes`.
InstepStatus instep_match_desync_report(InstepPeer peer, uint64_t member, InstepReport *report);

// Member, while its `host_state` is LOST or STRANDED: becomes the host of a separate match that
// never merges back. The AI plays for everyone else, unless they join it by its invite.
// HOST_CHANGED follows. Empty if the peer has a host, as it may at any moment.
InstepStatus instep_lobby_go_on_alone(InstepPeer peer);

// Begins a snapshot: a copy of the game's state between two entries, apart from the store. Write
// every record with `instep_store_write`, then end it with `instep_match_save`,
// `instep_snapshot_check` or `instep_snapshot_cancel`. No entry, request or load comes meanwhile.
// WRONG_PHASE during a load or a desync, which on a member can begin at any moment.
InstepStatus instep_snapshot_begin(InstepPeer peer);

// Ends a snapshot, and forgets what was written.
InstepStatus instep_snapshot_cancel(InstepPeer peer);

// The development check: ends a snapshot by comparing it with the store. `report` is 0 if they are
// the same. Otherwise the game has changed its state outside an entry, or has not written a record
// that it changed; the report says where, and the caller destroys it. Refused if an action has been
// applied since the last checkpoint, and even then the snapshot is over.
InstepStatus instep_snapshot_check(InstepPeer peer, InstepReport *report);

// Gives the match as of the last entry applied, for the caller to export and destroy. Any peer can
// save, also with its host lost. If a snapshot was begun, this ends it and saves that. Otherwise
// it saves the store, and is refused if an action has been applied since the last checkpoint. A
// peer that is loading or has desynced saves its last checkpoint. This call copies no record's
// content; exporting does the work, on any thread. While the save lives, the first checkpoint that
// writes to a table copies that table's index.
InstepStatus instep_match_save(InstepPeer peer, InstepSave *save);

// Host: as `instep_match_begin`, with the records, seed, netcode, bans and turn clock of a save, and
// its settings if the lobby has none. Write what a newer version of the game changes, reading the old
// records with `instep_save_read`, then commit with the save's active seats and turn id. A seat that
// is not among `seats` returns to its holder, and the AI plays it until that one is in the lobby.
// With no `seats` and no holder here, those of a player who was alone in the match become ours, and
// any other save with a holder is refused. The first entry has the version after the save's.
InstepStatus instep_match_begin_resume(InstepPeer peer,
                                       InstepSave save,
                                       const struct InstepSeat *seats,
                                       uint32_t seat_count);

// Host: as `instep_match_begin`, for a save in the game's own format: write its state, then commit
// with whose turn it is. The first entry has `version`, and the match rolls as if it had had that
// many actions. The AI plays for a holder who is not in the lobby, until that one joins.
InstepStatus instep_match_begin_imported(InstepPeer peer,
                                         uint64_t seed,
                                         uint64_t version,
                                         const struct InstepSeat *seats,
                                         uint32_t seat_count);

// Records the match that the peer is in, from its latest checkpoint on, or else its next. To have
// all of a match, call this before its first LOAD is finished. A thread appends to the file as the
// match runs. The recording ends with the match, and exactly one RECORDING_ENDED follows. A file at
// `path` is replaced only once there is a match to put there.
InstepStatus instep_recording_start(InstepPeer peer,
                                    const char *path,
                                    uint32_t path_len,
                                    const struct InstepRecordingOptions *options);

// Ends any recording, and waits until the disk has it all, as destroying the peer does. If
// the latest recording has failed, now or earlier, this returns its error once.
InstepStatus instep_recording_stop(InstepPeer peer);

// Opens a replay from its bytes, which it copies, and checks every checksum. It is refused, with
// one of the `FILE_` statuses or `LIMIT_EXCEEDED`, only if nothing of it can be played. A replay
// from another version of the same game opens.
InstepStatus instep_replay_open(const void *data,
                                uint32_t data_len,
                                const struct InstepOpenOptions *options,
                                InstepReplay *replay);

// Opens a replay from a file, as `instep_replay_open` does. It keeps the file open, and holds only
// an index of its keyframes. Not found if there is no such file.
InstepStatus instep_replay_open_file(const char *path,
                                     uint32_t path_len,
                                     const struct InstepOpenOptions *options,
                                     InstepReplay *replay);

// Frees a replay.
InstepStatus instep_replay_destroy(InstepReplay replay);

// Reads what a replay says of its match.
InstepStatus instep_replay_info(InstepReplay replay, struct InstepReplayInfo *info);

// Reads a sentence that says where a replay is damaged, and how. Empty if it is whole.
InstepStatus instep_replay_damage(InstepReplay replay,
                                  char *buffer,
                                  uint32_t capacity,
                                  uint32_t *len);

// Reads the name of the game that made a replay.
InstepStatus instep_replay_game(InstepReplay replay,
                                char *buffer,
                                uint32_t capacity,
                                uint32_t *len);

// Reads the version of the game that made a replay.
InstepStatus instep_replay_game_version(InstepReplay replay,
                                        char *buffer,
                                        uint32_t capacity,
                                        uint32_t *len);

// Reads the settings that the lobby had.
InstepStatus instep_replay_settings(InstepReplay replay,
                                    void *buffer,
                                    uint32_t capacity,
                                    uint32_t *len);

// Reads who held each seat when the recording began; `capacity` and `len` count seats.
InstepStatus instep_replay_seats(InstepReplay replay,
                                 struct InstepSeat *buffer,
                                 uint32_t capacity,
                                 uint32_t *len);

// Reads what a member was called. Empty if the replay has no name for it.
InstepStatus instep_replay_member_name(InstepReplay replay,
                                       uint64_t member,
                                       char *buffer,
                                       uint32_t capacity,
                                       uint32_t *len);

// Plays a replay, on a peer that is in no lobby. The game gets the events, the loads and the
// entries that a member would, and the lobby's calls give the replay's names and settings. What it
// proposes is rejected. `instep_match_quit` stops it. FILE_OF_OTHER_BUILD if the game's version or
// content is not the replay's.
InstepStatus instep_playback_start(InstepPeer peer,
                                   InstepReplay replay,
                                   const struct InstepPlaybackOptions *options);

// Reads where playback stands.
InstepStatus instep_playback_info(InstepPeer peer, struct InstepPlaybackInfo *info);

// Pauses playback, or with 0 lets it go on. A seek goes on while it is paused.
InstepStatus instep_playback_pause(InstepPeer peer, uint32_t is_paused);

// Sets the speed of playback: 100 as it was recorded, or `INSTEP_FULL_SPEED`. The game's own
// animations still hold entries up.
InstepStatus instep_playback_set_speed(InstepPeer peer, uint32_t percent);

// Pauses playback, and lets one more of the game's entries through.
InstepStatus instep_playback_step(InstepPeer peer);

// Takes the game to `version`, or to the nearest before it that the replay has, in either
// direction. That comes as LOAD events and entries, some of them with `is_skipped`. After
// MATCH_ENDED, the match starts again.
InstepStatus instep_playback_seek(InstepPeer peer, uint64_t version);

// Verifies a replay's bytes, on a peer that is in no lobby. It plays at full speed, and the game
// calls `instep_verify_entry` on each entry. Whatever is wrong with the replay is a verdict, and no
// error: MATCH_STARTING and MATCH_ENDED always follow.
InstepStatus instep_verify_start(InstepPeer peer,
                                 const void *data,
                                 uint32_t data_len,
                                 const struct InstepVerifyOptions *options);

// As `instep_verify_start`, for a file, which is read as it is verified.
InstepStatus instep_verify_start_file(InstepPeer peer,
                                      const char *path,
                                      uint32_t path_len,
                                      const struct InstepVerifyOptions *options);

// Judges the entry just taken, before it is executed. The turn is the one that the game's own
// state says it is now. `is_legal` is the rules' answer for an action's seat, bytes and waivers, as
// a host would give it, and for the end whether the match may end here. If it is 0, `game_code`
// says why. OK means go on and execute it. EMPTY means that the entry is over, and so is the match.
InstepStatus instep_verify_entry(InstepPeer peer,
                                 const uint32_t *active_seats,
                                 uint32_t active_count,
                                 uint64_t turn_id,
                                 uint32_t is_legal,
                                 uint32_t game_code);

// Reads the verdict, with a sentence in `buffer` that gives its cause. EMPTY until the match has
// ended, and `verification` then says incomplete, with the progress so far. A short buffer
// does not keep `verification` from being written.
InstepStatus instep_verify_result(InstepPeer peer,
                                  struct InstepVerification *verification,
                                  char *buffer,
                                  uint32_t capacity,
                                  uint32_t *len);

// Runs the game twice through a replay's actions, on a peer that is in no lobby: once with a LOAD
// before each, and once without. It comes as a member's match, in which every entry is a
// checkpoint. On each LOAD the game starts from nothing, reads the store, and writes its whole
// state back. `max_steps` of 0 is all. The replay's own hashes and build do not count.
InstepStatus instep_sync_test_start(InstepPeer peer, InstepReplay replay, uint64_t max_steps);

// As `instep_sync_test_start`, with one LOAD of a save and no entry: it shows whether the save's
// records survive a reload.
InstepStatus instep_sync_test_start_save(InstepPeer peer, InstepSave save);

// As `instep_sync_test_start_save`, for a save in the game's own format, which the store has as
// record 0 of `table`. It needs nothing of the game but its serializer.
InstepStatus instep_sync_test_start_bytes(InstepPeer peer,
                                          const char *table,
                                          uint32_t table_len,
                                          const void *data,
                                          uint32_t data_len);

// Reads how many steps agreed, and a report on the first that did not, which the caller destroys.
// `report` is 0 if the test passed. EMPTY until the match has ended.
InstepStatus instep_sync_test_result(InstepPeer peer, uint64_t *steps, InstepReport *report);

// A whole number.
InstepFixed instep_fixed_from_int(int32_t value);

// The whole part, rounded towards zero.
int32_t instep_fixed_to_int(InstepFixed value);

// The nearest value to a fraction of two integers.
InstepFixed instep_fixed_from_ratio(int64_t numerator, int64_t denominator);

// The nearest value, or zero for NaN. It is for tools and constants: the conversion is the same
// everywhere, but a double that was computed may not be.
InstepFixed instep_fixed_from_double(double value);

// The nearest double, for drawing.
double instep_fixed_to_double(InstepFixed value);

// Reads a decimal number of any length, such as "-12.5", "+3" or ".25", to the nearest value.
// Blanks around it are ignored. Other text, or a number out of range, is
// INSTEP_STATUS_BAD_ARGUMENT.
InstepStatus instep_fixed_parse(const char *text, uint32_t text_len, InstepFixed *value);

// Writes the shortest text that parses back to `value`.
InstepStatus instep_fixed_format(InstepFixed value, char *buffer, uint32_t capacity, uint32_t *len);

// The sum.
InstepFixed instep_fixed_add(InstepFixed a, InstepFixed b);

// `a` minus `b`.
InstepFixed instep_fixed_sub(InstepFixed a, InstepFixed b);

// The product.
InstepFixed instep_fixed_mul(InstepFixed a, InstepFixed b);

// `a` over `b`. Division by zero gives the limit that has the sign of `a`, or zero for zero.
InstepFixed instep_fixed_div(InstepFixed a, InstepFixed b);

// The remainder of `a` over `b`, with the sign of `a`, or zero if `b` is zero.
InstepFixed instep_fixed_rem(InstepFixed a, InstepFixed b);

// `value * factor / divisor`, rounded once and with no overflow in between.
InstepFixed instep_fixed_mul_div(InstepFixed value, InstepFixed factor, InstepFixed divisor);

// The number with the other sign.
InstepFixed instep_fixed_neg(InstepFixed value);

// The number without its sign.
InstepFixed instep_fixed_abs(InstepFixed value);

// The lesser.
InstepFixed instep_fixed_min(InstepFixed a, InstepFixed b);

// The greater.
InstepFixed instep_fixed_max(InstepFixed a, InstepFixed b);

// The nearest value from `min` to `max`, or `min` if that is the greater.
InstepFixed instep_fixed_clamp(InstepFixed value, InstepFixed min, InstepFixed max);

// Rounds down to a whole number.
InstepFixed instep_fixed_floor(InstepFixed value);

// Rounds up to a whole number.
InstepFixed instep_fixed_ceil(InstepFixed value);

// Rounds to the nearest whole number, with halves away from zero.
InstepFixed instep_fixed_round(InstepFixed value);

// Rounds towards zero, to a whole number.
InstepFixed instep_fixed_trunc(InstepFixed value);

// The square root, or zero for a negative number.
InstepFixed instep_fixed_sqrt(InstepFixed value);

// The value that is the fraction `t` of the way from `a` to `b`. `t` is clamped to 0 to 1.
InstepFixed instep_fixed_lerp(InstepFixed a, InstepFixed b, InstepFixed t);

// The sine of an angle in radians, within one unit in the last place.
InstepFixed instep_fixed_sin(InstepFixed angle);

// The cosine of an angle in radians, within one unit in the last place.
InstepFixed instep_fixed_cos(InstepFixed angle);

// The tangent of an angle in radians, within one unit in the last place.
InstepFixed instep_fixed_tan(InstepFixed angle);

// The angle from -pi/2 to pi/2 that has this sine, which is clamped to -1 to 1.
InstepFixed instep_fixed_asin(InstepFixed sine);

// The angle from 0 to pi that has this cosine, which is clamped to -1 to 1.
InstepFixed instep_fixed_acos(InstepFixed cosine);

// The angle of a point, from -pi to pi. That of the origin is zero.
InstepFixed instep_fixed_atan2(InstepFixed y, InstepFixed x);

// The sum.
struct InstepVec2 instep_vec2_add(struct InstepVec2 a, struct InstepVec2 b);

// `a` minus `b`.
struct InstepVec2 instep_vec2_sub(struct InstepVec2 a, struct InstepVec2 b);

// Multiplies each component.
struct InstepVec2 instep_vec2_mul(struct InstepVec2 vector, InstepFixed factor);

// Divides each component.
struct InstepVec2 instep_vec2_div(struct InstepVec2 vector, InstepFixed divisor);

// The dot product, rounded once.
InstepFixed instep_vec2_dot(struct InstepVec2 a, struct InstepVec2 b);

// The cross product, rounded once. It is positive if the shorter turn from `a` to `b` is from x
// towards y.
InstepFixed instep_vec2_cross(struct InstepVec2 a, struct InstepVec2 b);

// The length, even if its square is out of range.
InstepFixed instep_vec2_length(struct InstepVec2 vector);

// The length of the way from `a` to `b`.
InstepFixed instep_vec2_distance(struct InstepVec2 a, struct InstepVec2 b);

// The same direction with a length of 1. Zero stays zero.
struct InstepVec2 instep_vec2_normalize(struct InstepVec2 vector);

// The same direction with this length, or the opposite if it is negative. Zero stays zero.
struct InstepVec2 instep_vec2_with_length(struct InstepVec2 vector, InstepFixed length);

// `instep_fixed_lerp` of each component.
struct InstepVec2 instep_vec2_lerp(struct InstepVec2 a, struct InstepVec2 b, InstepFixed t);

// The point that is `step` nearer to `target`, or exactly `target` if it is within reach. A
// negative step moves away.
struct InstepVec2 instep_vec2_move_towards(struct InstepVec2 point,
                                           struct InstepVec2 target,
                                           InstepFixed step);

// Turns by an angle in radians, from x towards y.
struct InstepVec2 instep_vec2_rotate(struct InstepVec2 vector, InstepFixed angle);

// The angle from the x axis, from -pi to pi.
InstepFixed instep_vec2_angle(struct InstepVec2 vector);

// The turn from the direction of `a` to that of `b`, from -pi to pi, or zero if either is zero.
InstepFixed instep_vec2_angle_to(struct InstepVec2 a, struct InstepVec2 b);

// The sum.
struct InstepVec3 instep_vec3_add(struct InstepVec3 a, struct InstepVec3 b);

// `a` minus `b`.
struct InstepVec3 instep_vec3_sub(struct InstepVec3 a, struct InstepVec3 b);

// Multiplies each component.
struct InstepVec3 instep_vec3_mul(struct InstepVec3 vector, InstepFixed factor);

// Divides each component.
struct InstepVec3 instep_vec3_div(struct InstepVec3 vector, InstepFixed divisor);

// The dot product, rounded once.
InstepFixed instep_vec3_dot(struct InstepVec3 a, struct InstepVec3 b);

// The cross product, with each component rounded once.
struct InstepVec3 instep_vec3_cross(struct InstepVec3 a, struct InstepVec3 b);

// The length, even if its square is out of range.
InstepFixed instep_vec3_length(struct InstepVec3 vector);

// The length of the way from `a` to `b`.
InstepFixed instep_vec3_distance(struct InstepVec3 a, struct InstepVec3 b);

// The same direction with a length of 1. Zero stays zero.
struct InstepVec3 instep_vec3_normalize(struct InstepVec3 vector);

// The same direction with this length, or the opposite if it is negative. Zero stays zero.
struct InstepVec3 instep_vec3_with_length(struct InstepVec3 vector, InstepFixed length);

// `instep_fixed_lerp` of each component.
struct InstepVec3 instep_vec3_lerp(struct InstepVec3 a, struct InstepVec3 b, InstepFixed t);

// The point that is `step` nearer to `target`, or exactly `target` if it is within reach. A
// negative step moves away.
struct InstepVec3 instep_vec3_move_towards(struct InstepVec3 point,
                                           struct InstepVec3 target,
                                           InstepFixed step);

// Turns by an angle in radians about an axis of any length: about z, that is from x towards y. A
// zero axis changes nothing.
struct InstepVec3 instep_vec3_rotate(struct InstepVec3 vector,
                                     struct InstepVec3 axis,
                                     InstepFixed angle);

// The angle between two directions, from 0 to pi, or zero if either is zero.
InstepFixed instep_vec3_angle_to(struct InstepVec3 a, struct InstepVec3 b);

// Draws 64 bits from `source`, which is a peer or a stream. During an entry, a peer's draws are
// the same on every peer. At any other time they are local, so previews and AI thinking do no
// harm. A worker thread, which cannot know whether an entry is open, must draw from a stream.
InstepStatus instep_random_next(uint64_t source, uint64_t *value);

// Draws a number from `min` up to but not including `max`, without bias. See `instep_random_next`.
InstepStatus instep_random_range(uint64_t source, int64_t min, int64_t max, int64_t *value);

// Draws a fixed-point number from `min` up to but not including `max`, without bias. See
// `instep_random_next`.
InstepStatus instep_random_fixed(uint64_t source,
                                 InstepFixed min,
                                 InstepFixed max,
                                 InstepFixed *value);

// Fills all of `buffer`, with one 64-bit draw for each eight bytes or part of them. See
// `instep_random_next`.
InstepStatus instep_random_fill(uint64_t source, void *buffer, uint32_t buffer_len);

// Makes a stream that gives the same numbers for the same seed on every machine, for map
// generation or simulation.
InstepStatus instep_stream_create(uint64_t seed, InstepStream *stream);

// Frees a stream.
InstepStatus instep_stream_destroy(InstepStream stream);

// Lets time go by, unless the clock is paused. Whole steps past `max_steps` are dropped: the game
// falls behind real time by that much for good, and no frame's number is skipped.
InstepStatus instep_clock_advance(struct InstepFrameClock *clock, uint64_t nanoseconds);

// Takes a step, after which `frame` is the frame to run. The first is 1. Gives INSTEP_STATUS_EMPTY
// if no step is due, or the clock is paused. A game that cannot run a frame yet leaves its step
// due.
InstepStatus instep_clock_step(struct InstepFrameClock *clock);

// How far time has gone from `frame` to the next, from 0 to 1, for drawing. It stays at 1 while a
// step is left due, so that the picture holds still.
InstepStatus instep_clock_fraction(const struct InstepFrameClock *clock, InstepFixed *fraction);

// The least time to advance by for a step to be due. Gives INSTEP_STATUS_EMPTY while the clock is
// paused.
InstepStatus instep_clock_until_step(const struct InstepFrameClock *clock, uint64_t *nanoseconds);

// 1 if it fires in `frame`, and otherwise 0.
uint32_t instep_timer_fires(struct InstepFrameTimer timer, uint64_t frame);

// How often it has fired, up to and including `frame`.
uint64_t instep_timer_count(struct InstepFrameTimer timer, uint64_t frame);

// The frames from `frame` to its next firing, or 0 if it will not fire after `frame`.
uint64_t instep_timer_frames_left(struct InstepFrameTimer timer, uint64_t frame);

// Where it is `fraction` of the way from `frame` to the next, rounded towards `from`. Logic passes
// 0, and drawing passes the clock's fraction. Under 0 or over 1 counts as that end.
InstepFixed instep_move_position(struct InstepFrameMove motion,
                                 uint64_t frame,
                                 InstepFixed fraction);

// See `instep_move_position`.
struct InstepVec2 instep_move2_position(struct InstepFrameMove2 motion,
                                        uint64_t frame,
                                        InstepFixed fraction);

// See `instep_move_position`.
struct InstepVec3 instep_move3_position(struct InstepFrameMove3 motion,
                                        uint64_t frame,
                                        InstepFixed fraction);

// Gives a smoother the default settings, and no pose. Set its `struct_size` first.
InstepStatus instep_smoother_init(struct InstepSmoother *smoother);

// Takes the host's word for the unit. The first pose and a teleport are drawn at once, and any
// other is approached as time goes by. A number that is NaN or infinite is refused.
InstepStatus instep_smoother_correct(struct InstepSmoother *smoother,
                                     const struct InstepPose *pose);

// Lets time go by: the unit moves on, its error closes, and it turns by the shorter arc. No length
// of time makes it overshoot. Before the first correction, nothing happens.
InstepStatus instep_smoother_advance(struct InstepSmoother *smoother, float seconds);

// Makes a network for peers of the memory platform. They have no threads, and their time stands
// still between calls of `instep_network_advance`, so one seed and one script give one run.
InstepStatus instep_network_create(uint64_t seed,
                                   const struct InstepConditions *conditions,
                                   InstepNetwork *network);

// Frees a network. Time stops for any peers that are still on it.
InstepStatus instep_network_destroy(InstepNetwork network);

// Lets virtual time pass: messages arrive and timers fire on every peer of the network.
InstepStatus instep_network_advance(InstepNetwork network, uint32_t span_ms);

// Changes how bad every path is.
InstepStatus instep_network_set_conditions(InstepNetwork network,
                                           const struct InstepConditions *conditions);

// With `is_cut` 1, lets nothing through from one member id to another; with 0, heals that.
// Reliable messages wait, unless the cut lasts long enough to close the link. A peer that is
// destroyed while its paths to the others are cut has crashed: its goodbyes never arrive.
InstepStatus instep_network_set_cut(InstepNetwork network,
                                    uint64_t from,
                                    uint64_t to,
                                    uint32_t is_cut);

// Steam guest: hands over one of Steam's callbacks, as its id and its struct's bytes. The next
// update acts on it. Forward them all, or at least 101, 103, 117, 304, 333, 334, 337, 504, 505,
// 506, 510, 512, 513, 704, 1221 and 1251. Other ids, and the game's own lobbies and connections,
// are ignored. A length that is not the struct's is refused.
InstepStatus instep_steam_callback(InstepPeer peer,
                                   int32_t id,
                                   const void *data,
                                   uint32_t data_len);

// Steam: asks for the player's friends. FRIENDS_CHANGED follows, and comes again whenever one of
// them changes. This call and the next ones that ask Steam for something are carried out in the
// next update, and are busy while 256 wait for it.
InstepStatus instep_friends_watch(InstepPeer peer);

// Reads one of the friends, counted from 0. The list changes only during an update.
InstepStatus instep_friend_info(InstepPeer peer, uint32_t index, struct InstepFriendInfo *info);

// Reads the name of one of the friends, counted from 0.
InstepStatus instep_friend_name(InstepPeer peer,
                                uint32_t index,
                                char *buffer,
                                uint32_t capacity,
                                uint32_t *len);

// Steam: asks for any user's avatar. `size` is an `InstepAvatarSize`. One AVATAR event follows,
// within 10 s, with at most 256 KiB.
InstepStatus instep_avatar_fetch(InstepPeer peer, uint64_t member, uint32_t size);

// Steam: invites a friend to our lobby, through Steam's chat. If the friend accepts, its game gets
// JOIN_REQUESTED, also when Steam has to start it first.
InstepStatus instep_invite_friend(InstepPeer peer, uint64_t member);

// Steam: opens the overlay, for the player to pick friends to invite to our lobby.
InstepStatus instep_invite_open_overlay(InstepPeer peer);

// Steam: invites any user who is running this game, friend or not. Its game gets INVITED if it has
// set `steam_game_invites`, at most once in 20 s from one sender. Nothing says whether it did.
InstepStatus instep_invite_in_game(InstepPeer peer, uint64_t member);

// Replaces the token that a login shows, as when the last has expired. Unless the peer is online,
// it tries to log in now.
InstepStatus instep_server_use_token(InstepPeer peer, const char *token, uint32_t token_len);

// Enters the server's queue. LOBBY_ENTERED follows, as the host or as a member, and MATCH_FOUND
// when that lobby is full. Otherwise there is LOBBY_FAILED or LOBBY_LEFT, with the reason TIMED_OUT
// if the time ran out. `instep_lobby_leave` cancels.
InstepStatus instep_lobby_find_match(InstepPeer peer, const struct InstepQueueOptions *options);

// Host: has the queue for this room size and pool fill its lobby, up to `max_members`, until the
// match starts. If `max_members` is not the size, it is filled again after each match: a dedicated
// host's is one more. A size of 0 stops that.
InstepStatus instep_lobby_fill_from_queue(InstepPeer peer,
                                          uint32_t room_size,
                                          const char *pool,
                                          uint32_t pool_len);

// Sends a replay's bytes to the server's verifier. One REPLAY_JUDGED or REPLAY_UNJUDGED follows,
// and until then another is busy.
InstepStatus instep_server_submit_replay(InstepPeer peer, const void *replay, uint32_t replay_len);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* INSTEP_H */

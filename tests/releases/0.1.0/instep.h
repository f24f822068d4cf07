#ifndef INSTEP_H
#define INSTEP_H
#include <stdint.h>
#define INSTEP_ABI_VERSION 1
#define INSTEP_GAME_STATE_MENU 0
#define INSTEP_GAME_STATE_PLAYING 1
#define INSTEP_ALL_RECORDS UINT64_MAX
#define INSTEP_MAX_MEMBERS 64
#define INSTEP_TO_HOST 0
#define INSTEP_TO_OTHERS UINT64_MAX
#define INSTEP_NO_SEAT UINT32_MAX
#define INSTEP_AI 0
#define INSTEP_MAX_SEATS 256
#define INSTEP_USUAL_TURN_LIMIT_MS 180000
#define INSTEP_WAIVE_TURN 1
#define INSTEP_WAIVE_VERSION 2
#define INSTEP_MAX_INPUT_BYTES 1024
#define INSTEP_MAX_FRAME_INPUTS 32
#define INSTEP_FULL_SPEED UINT32_MAX
#define INSTEP_FIXED_ONE 4294967296
#define INSTEP_FIXED_HALF_PI 6746518852
#define INSTEP_FIXED_PI 13493037705
#define INSTEP_FIXED_TAU 26986075409
#define INSTEP_FIXED_TEXT_BYTES 22
#define INSTEP_CLOCK_MAX_RATE 1000
#define INSTEP_CLOCK_MAX_SPEED_PERCENT 6400
#define INSTEP_TIMER_FOREVER UINT32_MAX
enum InstepStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  INSTEP_STATUS_OK = 0,
  INSTEP_STATUS_EMPTY = 1,
  INSTEP_STATUS_NULL_POINTER = -1,
  INSTEP_STATUS_BAD_HANDLE = -2,
  INSTEP_STATUS_BUFFER_TOO_SMALL = -3,
  INSTEP_STATUS_BAD_TEXT = -4,
  INSTEP_STATUS_BAD_ARGUMENT = -5,
  INSTEP_STATUS_WRONG_PHASE = -6,
  INSTEP_STATUS_NOT_HOST = -7,
  INSTEP_STATUS_LIMIT_EXCEEDED = -8,
  INSTEP_STATUS_BUSY = -9,
  INSTEP_STATUS_NOT_FOUND = -10,
  INSTEP_STATUS_PLATFORM_FAILED = -11,
  INSTEP_STATUS_PANICKED = -12,
  INSTEP_STATUS_FILE_TRUNCATED = -13,
  INSTEP_STATUS_FILE_ALTERED = -14,
  INSTEP_STATUS_FILE_TOO_NEW = -15,
  INSTEP_STATUS_FILE_OF_OTHER_KIND = -16,
  INSTEP_STATUS_FILE_FOREIGN = -17,
  INSTEP_STATUS_FILE_OF_OTHER_GAME = -18,
  INSTEP_STATUS_FILE_FAILED = -19,
  INSTEP_STATUS_FILE_OF_OTHER_BUILD = -20,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepStatus InstepStatus;
#else
typedef int32_t InstepStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
enum InstepLobbyState
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  INSTEP_LOBBY_STATE_NONE = 0,
  INSTEP_LOBBY_STATE_CREATING = 1,
  INSTEP_LOBBY_STATE_JOINING = 2,
  INSTEP_LOBBY_STATE_IN_LOBBY = 3,
  INSTEP_LOBBY_STATE_LEAVING = 4,
  INSTEP_LOBBY_STATE_QUEUED = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepLobbyState InstepLobbyState;
#else
typedef uint32_t InstepLobbyState;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
enum InstepLinkState
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  INSTEP_LINK_STATE_NONE = 0,
  INSTEP_LINK_STATE_CONNECTING = 1,
  INSTEP_LINK_STATE_FINDING_ROUTE = 2,
  INSTEP_LINK_STATE_CONNECTED = 3,
  INSTEP_LINK_STATE_CLOSED_BY_PEER = 4,
  INSTEP_LINK_STATE_PROBLEM_DETECTED = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepLinkState InstepLinkState;
#else
typedef uint32_t InstepLinkState;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
enum InstepMatchPhase
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  INSTEP_MATCH_PHASE_NONE = 0,
  INSTEP_MATCH_PHASE_OPENING = 1,
  INSTEP_MATCH_PHASE_LOADING = 2,
  INSTEP_MATCH_PHASE_WAITING = 3,
  INSTEP_MATCH_PHASE_PLAYING = 4,
  INSTEP_MATCH_PHASE_ENDING = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepMatchPhase InstepMatchPhase;
#else
typedef uint32_t InstepMatchPhase;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
enum InstepMode
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  INSTEP_MODE_NONE = 0,
  INSTEP_MODE_SINGLE = 1,
  INSTEP_MODE_MULTI = 2,
  INSTEP_MODE_SPECTATOR = 3,
  INSTEP_MODE_REPLAY = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepMode InstepMode;
#else
typedef uint32_t InstepMode;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
enum InstepPlatformState
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  INSTEP_PLATFORM_STATE_ONLINE = 0,
  INSTEP_PLATFORM_STATE_OFFLINE = 1,
  INSTEP_PLATFORM_STATE_GONE = 2,
  INSTEP_PLATFORM_STATE_CONNECTING = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepPlatformState InstepPlatformState;
#else
typedef uint32_t InstepPlatformState;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
enum InstepHostState
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  INSTEP_HOST_STATE_PRESENT = 0,
  INSTEP_HOST_STATE_LOST = 1,
  INSTEP_HOST_STATE_STRANDED = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepHostState InstepHostState;
#else
typedef uint32_t InstepHostState;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
enum InstepEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  INSTEP_EVENT_KIND_LOBBY_CREATED = 1,
  INSTEP_EVENT_KIND_LOBBY_ENTERED = 2,
  INSTEP_EVENT_KIND_LOBBY_FAILED = 3,
  INSTEP_EVENT_KIND_LOBBY_LEFT = 4,
  INSTEP_EVENT_KIND_LINK_CHANGED = 5,
  INSTEP_EVENT_KIND_SEARCH_FINISHED = 6,
  INSTEP_EVENT_KIND_MEMBER_JOINED = 7,
  INSTEP_EVENT_KIND_MEMBER_LEFT = 8,
  INSTEP_EVENT_KIND_MEMBER_REFUSED = 9,
  INSTEP_EVENT_KIND_MEMBER_STATE_CHANGED = 10,
  INSTEP_EVENT_KIND_SETTINGS_CHANGED = 11,
  INSTEP_EVENT_KIND_DATA_CHANGED = 12,
  INSTEP_EVENT_KIND_CHOICE_CHANGED = 13,
  INSTEP_EVENT_KIND_CHAT = 14,
  INSTEP_EVENT_KIND_DEBUG = 15,
  INSTEP_EVENT_KIND_MESSAGE = 16,
  INSTEP_EVENT_KIND_DROPPED = 17,
  INSTEP_EVENT_KIND_MATCH_STARTING = 18,
  INSTEP_EVENT_KIND_TRANSFER = 19,
  INSTEP_EVENT_KIND_LOAD = 20,
  INSTEP_EVENT_KIND_LOAD_DIFFERS = 21,
  INSTEP_EVENT_KIND_MATCH_STARTED = 22,
  INSTEP_EVENT_KIND_HOST_READY = 23,
  INSTEP_EVENT_KIND_REQUEST_APPLIED = 24,
  INSTEP_EVENT_KIND_REQUEST_REJECTED = 25,
  INSTEP_EVENT_KIND_DESYNC = 26,
  INSTEP_EVENT_KIND_REPEATED_ABORT = 27,
  INSTEP_EVENT_KIND_MATCH_ENDED = 28,
  INSTEP_EVENT_KIND_PLATFORM_CHANGED = 29,
  INSTEP_EVENT_KIND_OWNER_CHANGED = 30,
  INSTEP_EVENT_KIND_JOIN_REQUESTED = 31,
  INSTEP_EVENT_KIND_INVITED = 32,
  INSTEP_EVENT_KIND_FRIENDS_CHANGED = 33,
  INSTEP_EVENT_KIND_AVATAR = 34,
  INSTEP_EVENT_KIND_HOST_LOST = 35,
  INSTEP_EVENT_KIND_STRANDED = 36,
  INSTEP_EVENT_KIND_HOST_FOUND = 37,
  INSTEP_EVENT_KIND_HOST_CHANGED = 38,
  INSTEP_EVENT_KIND_SEAT_CHANGED = 39,
  INSTEP_EVENT_KIND_TURN_EXPIRED = 40,
  INSTEP_EVENT_KIND_REPORT_READY = 41,
  INSTEP_EVENT_KIND_REPAIR_FAILED = 42,
  INSTEP_EVENT_KIND_RECORDING_ENDED = 43,
  INSTEP_EVENT_KIND_PLAYBACK_ENDED = 44,
  INSTEP_EVENT_KIND_TEMPO_CHANGED = 45,
  INSTEP_EVENT_KIND_SERVER_LOST = 46,
  INSTEP_EVENT_KIND_MATCH_FOUND = 47,
  INSTEP_EVENT_KIND_REPLAY_JUDGED = 48,
  INSTEP_EVENT_KIND_REPLAY_UNJUDGED = 49,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepEventKind InstepEventKind;
#else
typedef uint32_t InstepEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
enum InstepReason
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  INSTEP_REASON_UNKNOWN = 0,
  INSTEP_REASON_LEFT = 1,
  INSTEP_REASON_KICKED = 2,
  INSTEP_REASON_BANNED = 3,
  INSTEP_REASON_DISBANDED = 4,
  INSTEP_REASON_HOST_LEFT = 5,
  INSTEP_REASON_TIMED_OUT = 6,
  INSTEP_REASON_NO_SUCH_LOBBY = 7,
  INSTEP_REASON_UNREACHABLE = 8,
  INSTEP_REASON_WRONG_IDENTITY = 9,
  INSTEP_REASON_LOBBY_FULL = 10,
  INSTEP_REASON_WRONG_PASSWORD = 11,
  INSTEP_REASON_OTHER_GAME = 12,
  INSTEP_REASON_OTHER_VERSION = 13,
  INSTEP_REASON_OTHER_CONTENT = 14,
  INSTEP_REASON_OTHER_PROTOCOL = 15,
  INSTEP_REASON_MATCH_RUNNING = 16,
  INSTEP_REASON_BAD_MESSAGE = 17,
  INSTEP_REASON_FLOODING = 18,
  INSTEP_REASON_OVERWHELMED = 19,
  INSTEP_REASON_REPLACED = 20,
  INSTEP_REASON_PLATFORM_FAILED = 21,
  INSTEP_REASON_RECONNECTED = 22,
  INSTEP_REASON_HOST_CHANGED = 23,
  INSTEP_REASON_BAD_TOKEN = 24,
  INSTEP_REASON_SERVER_BUSY = 25,
  INSTEP_REASON_NO_VERDICT = 26,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepReason InstepReason;
#else
typedef uint32_t InstepReason;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
enum InstepMemberState
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  INSTEP_MEMBER_STATE_NONE = 0,
  INSTEP_MEMBER_STATE_OK = 1,
  INSTEP_MEMBER_STATE_LEFT = 2,
  INSTEP_MEMBER_STATE_DISCONNECTED = 3,
  INSTEP_MEMBER_STATE_TIMEOUT = 4,
  INSTEP_MEMBER_STATE_ERROR = 5,
  INSTEP_MEMBER_STATE_LOADING = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepMemberState InstepMemberState;
#else
typedef uint32_t InstepMemberState;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
enum InstepLoadCause
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  INSTEP_LOAD_CAUSE_NONE = 0,
  INSTEP_LOAD_CAUSE_START = 1,
  INSTEP_LOAD_CAUSE_REPAIR = 2,
  INSTEP_LOAD_CAUSE_FORCE_UPDATE = 3,
  INSTEP_LOAD_CAUSE_FELL_BEHIND = 4,
  INSTEP_LOAD_CAUSE_ABORT = 5,
  INSTEP_LOAD_CAUSE_JOIN = 6,
  INSTEP_LOAD_CAUSE_REJOIN = 7,
  INSTEP_LOAD_CAUSE_SUPERSEDED = 8,
  INSTEP_LOAD_CAUSE_RELOAD_ALL = 9,
  INSTEP_LOAD_CAUSE_SEEK = 10,
  INSTEP_LOAD_CAUSE_SYNC_TEST = 11,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepLoadCause InstepLoadCause;
#else
typedef uint32_t InstepLoadCause;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
enum InstepRejection
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  INSTEP_REJECTION_NONE = 0,
  INSTEP_REJECTION_BY_GAME = 1,
  INSTEP_REJECTION_STALE = 2,
  INSTEP_REJECTION_NOT_YOUR_SEAT = 3,
  INSTEP_REJECTION_NOT_YOUR_TURN = 4,
  INSTEP_REJECTION_ABORTED = 5,
  INSTEP_REJECTION_MATCH_STARTED = 6,
  INSTEP_REJECTION_MATCH_ENDED = 7,
  INSTEP_REJECTION_ABANDONED = 8,
  INSTEP_REJECTION_AI_PLAYS = 9,
  INSTEP_REJECTION_UNHEARD = 10,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepRejection InstepRejection;
#else
typedef uint32_t InstepRejection;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
enum InstepMatchEnd
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  INSTEP_MATCH_END_NONE = 0,
  INSTEP_MATCH_END_FINISHED = 1,
  INSTEP_MATCH_END_QUIT = 2,
  INSTEP_MATCH_END_LEFT_LOBBY = 3,
  INSTEP_MATCH_END_LEFT_BEHIND = 4,
  INSTEP_MATCH_END_HOST_LOST = 5,
  INSTEP_MATCH_END_REPLAY_ENDED = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepMatchEnd InstepMatchEnd;
#else
typedef uint32_t InstepMatchEnd;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
enum InstepVerdict
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  INSTEP_VERDICT_VERIFIED = 0,
  INSTEP_VERDICT_DIVERGED = 10,
  INSTEP_VERDICT_OTHER_BUILD = 11,
  INSTEP_VERDICT_INCOMPLETE = 12,
  INSTEP_VERDICT_UNREADABLE = 13,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepVerdict InstepVerdict;
#else
typedef uint32_t InstepVerdict;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
enum InstepVisibility
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  INSTEP_VISIBILITY_PUBLIC = 0,
  INSTEP_VISIBILITY_FRIENDS_ONLY = 1,
  INSTEP_VISIBILITY_PRIVATE = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepVisibility InstepVisibility;
#else
typedef uint32_t InstepVisibility;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
enum InstepRequestKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  INSTEP_REQUEST_KIND_ACTION = 0,
  INSTEP_REQUEST_KIND_CHOICE = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepRequestKind InstepRequestKind;
#else
typedef uint32_t InstepRequestKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
enum InstepEntryKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  INSTEP_ENTRY_KIND_START = 0,
  INSTEP_ENTRY_KIND_ACTION = 1,
  INSTEP_ENTRY_KIND_DEPARTURE = 2,
  INSTEP_ENTRY_KIND_BAN = 3,
  INSTEP_ENTRY_KIND_END = 4,
  INSTEP_ENTRY_KIND_ARRIVAL = 5,
  INSTEP_ENTRY_KIND_SEAT = 6,
  INSTEP_ENTRY_KIND_SUCCESSION = 7,
  INSTEP_ENTRY_KIND_FRAME = 8,
  INSTEP_ENTRY_KIND_TEMPO = 9,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepEntryKind InstepEntryKind;
#else
typedef uint32_t InstepEntryKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
enum InstepNetcode
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  INSTEP_NETCODE_TURNS = 0,
  INSTEP_NETCODE_LOCKSTEP = 1,
  INSTEP_NETCODE_STATE_SYNC = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepNetcode InstepNetcode;
#else
typedef uint32_t InstepNetcode;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
enum InstepPresence
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  INSTEP_PRESENCE_PRESENT = 0,
  INSTEP_PRESENCE_MISSING = 1,
  INSTEP_PRESENCE_AI = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepPresence InstepPresence;
#else
typedef uint32_t InstepPresence;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
enum InstepDesyncCause
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  INSTEP_DESYNC_CAUSE_MISMATCH = 0,
  INSTEP_DESYNC_CAUSE_FAILURE = 1,
  INSTEP_DESYNC_CAUSE_CHECK = 2,
  INSTEP_DESYNC_CAUSE_SYNC_TEST = 3,
  INSTEP_DESYNC_CAUSE_RELOAD = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepDesyncCause InstepDesyncCause;
#else
typedef uint32_t InstepDesyncCause;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
enum InstepEvidence
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  INSTEP_EVIDENCE_COMPARED = 0,
  INSTEP_EVIDENCE_HOST_FORGOT = 1,
  INSTEP_EVIDENCE_MEMBER_SILENT = 2,
  INSTEP_EVIDENCE_NOT_REPEATED = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepEvidence InstepEvidence;
#else
typedef uint32_t InstepEvidence;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
enum InstepFriendStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  INSTEP_FRIEND_STATUS_OFFLINE = 0,
  INSTEP_FRIEND_STATUS_ONLINE = 1,
  INSTEP_FRIEND_STATUS_BUSY = 2,
  INSTEP_FRIEND_STATUS_AWAY = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepFriendStatus InstepFriendStatus;
#else
typedef uint32_t InstepFriendStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
enum InstepCheckpointChoice
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  INSTEP_CHECKPOINT_CHOICE_DEFAULT = 0,
  INSTEP_CHECKPOINT_CHOICE_YES = 1,
  INSTEP_CHECKPOINT_CHOICE_NO = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepCheckpointChoice InstepCheckpointChoice;
#else
typedef uint32_t InstepCheckpointChoice;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
enum InstepAvatarSize
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  INSTEP_AVATAR_SIZE_SMALL = 0,
  INSTEP_AVATAR_SIZE_MEDIUM = 1,
  INSTEP_AVATAR_SIZE_LARGE = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepAvatarSize InstepAvatarSize;
#else
typedef uint32_t InstepAvatarSize;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
enum InstepPlatform
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  INSTEP_PLATFORM_DIRECT = 0,
  INSTEP_PLATFORM_OFFLINE = 1,
  INSTEP_PLATFORM_MEMORY = 2,
  INSTEP_PLATFORM_STEAM_GUEST = 3,
  INSTEP_PLATFORM_STEAM_OWNER = 4,
  INSTEP_PLATFORM_SERVER = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepPlatform InstepPlatform;
#else
typedef uint32_t InstepPlatform;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
enum InstepReportSide
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  INSTEP_REPORT_SIDE_HOST = 0,
  INSTEP_REPORT_SIDE_MEMBER = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum InstepReportSide InstepReportSide;
#else
typedef uint32_t InstepReportSide;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
typedef struct InstepText {
  const char *data;
  uint32_t len;
} InstepText;
typedef struct InstepBytes {
  const void *data;
  uint32_t len;
} InstepBytes;
typedef struct InstepContent {
  struct InstepText name;
  struct InstepBytes value;
} InstepContent;
typedef struct InstepConfig {
  uint32_t struct_size;
  uint32_t platform;
  struct InstepText game;
  struct InstepText game_version;
  struct InstepText player_name;
  const struct InstepContent *content;
  uint32_t content_count;
  uint32_t report_only;
  struct InstepBytes identity;
  struct InstepText listen_address;
  struct InstepText invite_address;
  uint32_t search_port;
  uint32_t no_search;
  uint64_t network;
  uint32_t heartbeat_ms;
  uint32_t silence_ms;
  uint32_t link_ms;
  uint32_t connect_ms;
  uint32_t connect_attempts;
  uint32_t stall_ms;
  uint32_t payload_bytes;
  uint32_t chat_bytes;
  uint32_t name_bytes;
  uint32_t store_bytes;
  uint32_t store_records;
  uint32_t retained_bytes;
  uint32_t log_bytes;
  uint32_t send_bytes_per_second;
  struct InstepText steam_library;
  uint32_t steam_virtual_port;
  uint32_t steam_bytes_per_second;
  uint32_t steam_game_invites;
  uint32_t steam_update_only;
  uint32_t takeover_ms;
  uint32_t repair_attempts;
  uint32_t no_reload_all;
  uint32_t salted_rolls;
  uint32_t frames_per_update;
  uint32_t reserved;
  struct InstepText server_address;
  struct InstepText server_fingerprint;
  struct InstepBytes server_roots;
  struct InstepText server_token;
} InstepConfig;
typedef uint64_t InstepPeer;
typedef struct InstepPeerInfo {
  uint32_t struct_size;
  InstepLobbyState lobby_state;
  uint64_t id;
  InstepLinkState link_state;
  InstepMatchPhase match_phase;
  InstepMode mode;
  uint32_t is_host;
  uint32_t is_host_ready;
  uint32_t game_state;
  InstepPlatformState platform_state;
  InstepHostState host_state;
} InstepPeerInfo;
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
typedef struct InstepLobbyOptions {
  uint32_t struct_size;
  uint32_t visibility;
  struct InstepText room_name;
  struct InstepText password;
  uint32_t max_members;
  uint32_t late_join;
} InstepLobbyOptions;
typedef struct InstepLobbyInfo {
  uint32_t struct_size;
  InstepVisibility visibility;
  uint64_t lobby;
  uint64_t host;
  uint32_t members;
  uint32_t max_members;
  uint32_t is_playing;
  uint32_t reserved;
} InstepLobbyInfo;
typedef struct InstepListingInfo {
  uint32_t struct_size;
  uint32_t is_playing;
  uint64_t lobby;
  uint64_t host;
  uint32_t members;
  uint32_t max_members;
} InstepListingInfo;
typedef struct InstepMemberInfo {
  uint32_t struct_size;
  InstepMemberState state;
  uint64_t applied;
  uint32_t ping_ms;
  uint32_t game_state;
  uint32_t is_host;
  uint32_t is_present;
  uint32_t unwell_ms;
  uint32_t reserved;
} InstepMemberInfo;
typedef struct InstepSeat {
  uint64_t holder;
  uint32_t seat;
  uint32_t is_ai;
} InstepSeat;
typedef struct InstepTurnClock {
  uint32_t struct_size;
  uint32_t limit_ms;
  uint32_t left_ms;
  uint32_t is_paused;
} InstepTurnClock;
typedef struct InstepMatchInfo {
  uint32_t struct_size;
  uint32_t retained_bytes;
  uint64_t seed;
  uint64_t turn_id;
  uint64_t oldest;
  uint64_t checkpoint;
  uint64_t applied;
  uint64_t received;
  uint8_t state_hash[32];
  uint8_t chain_hash[32];
  uint32_t epoch;
  uint32_t reserved;
} InstepMatchInfo;
typedef struct InstepRequest {
  uint32_t struct_size;
  InstepRequestKind kind;
  uint64_t member;
  uint64_t request;
  uint64_t after;
  uint32_t seat;
  uint32_t waivers;
} InstepRequest;
typedef struct InstepEntry {
  uint32_t struct_size;
  InstepEntryKind kind;
  uint64_t version;
  uint64_t member;
  uint64_t request;
  uint64_t turn_id;
  uint32_t seat;
  uint32_t is_checkpoint;
  uint32_t waivers;
  uint32_t is_skipped;
} InstepEntry;
typedef struct InstepLockstepOptions {
  uint32_t struct_size;
  uint32_t rate;
  uint32_t checkpoint_frames;
  uint32_t wait_ms;
  uint32_t min_input_delay_ms;
} InstepLockstepOptions;
typedef struct InstepStateSyncOptions {
  uint32_t struct_size;
  uint32_t rate;
} InstepStateSyncOptions;
typedef struct InstepTiming {
  uint32_t struct_size;
  InstepNetcode netcode;
  uint32_t rate;
  uint32_t speed_percent;
  uint32_t is_paused;
  uint32_t input_delay_us;
  uint32_t buffer_us;
  uint32_t reserved;
  uint64_t frame;
  uint64_t received;
  uint64_t stalls;
  int64_t fraction;
  uint64_t next_input;
} InstepTiming;
typedef struct InstepFrame {
  uint32_t struct_size;
  uint32_t input_count;
  uint64_t number;
} InstepFrame;
typedef struct InstepTick {
  uint32_t struct_size;
  uint32_t changed;
  uint64_t number;
  uint64_t last_input;
} InstepTick;
typedef struct InstepOpenOptions {
  uint32_t struct_size;
  uint32_t reserved;
  struct InstepText game;
  uint32_t store_bytes;
  uint32_t store_records;
} InstepOpenOptions;
typedef uint64_t InstepSave;
typedef struct InstepSaveInfo {
  uint32_t struct_size;
  uint32_t record_count;
  uint64_t record_bytes;
  uint64_t seed;
  uint64_t version;
  uint64_t turn_id;
  uint32_t turn_limit_ms;
  uint32_t turn_left_ms;
  uint8_t state_hash[32];
  uint8_t chain_hash[32];
  InstepNetcode netcode;
  uint32_t is_solo;
} InstepSaveInfo;
typedef uint64_t InstepReport;
typedef struct InstepReportInfo {
  uint32_t struct_size;
  InstepDesyncCause cause;
  uint64_t version;
  uint64_t agreed;
  uint64_t host;
  uint64_t member;
  uint64_t action_member;
  uint32_t action_seat;
  InstepEvidence evidence;
  uint32_t witness_count;
  uint32_t difference_count;
  uint64_t unlisted;
  uint32_t is_host_alone;
  uint32_t has_action;
} InstepReportInfo;
typedef struct InstepWitness {
  uint32_t struct_size;
  uint32_t has_hash;
  uint64_t member;
  uint8_t state_hash[32];
} InstepWitness;
typedef struct InstepDifference {
  uint32_t struct_size;
  uint32_t range_count;
  uint64_t id;
  uint32_t host_has;
  uint32_t host_len;
  uint32_t member_has;
  uint32_t member_len;
} InstepDifference;
typedef struct InstepByteRange {
  uint32_t host_start;
  uint32_t host_end;
  uint32_t member_start;
  uint32_t member_end;
} InstepByteRange;
typedef struct InstepRecordingOptions {
  uint32_t struct_size;
  uint32_t keyframe_entries;
  struct InstepText continues;
} InstepRecordingOptions;
typedef uint64_t InstepReplay;
typedef struct InstepReplayInfo {
  uint32_t struct_size;
  InstepStatus damage;
  uint64_t seed;
  uint64_t first_version;
  uint64_t last_version;
  uint64_t action_count;
  uint64_t duration_ms;
  uint64_t recorded_by;
  uint32_t is_finished;
  uint32_t has_gaps;
  uint8_t chain_hash[32];
} InstepReplayInfo;
typedef struct InstepPlaybackOptions {
  uint32_t struct_size;
  uint32_t speed_percent;
  uint32_t longest_wait_ms;
  uint32_t is_paused;
  uint32_t holds_at_end;
  uint32_t any_build;
} InstepPlaybackOptions;
typedef struct InstepPlaybackInfo {
  uint32_t struct_size;
  uint32_t speed_percent;
  uint64_t version;
  uint64_t first_version;
  uint64_t last_version;
  uint32_t is_paused;
  uint32_t is_seeking;
  uint32_t is_at_end;
  uint32_t reserved;
} InstepPlaybackInfo;
typedef struct InstepVerifyOptions {
  uint32_t struct_size;
  uint32_t requires_seed;
  uint64_t seed;
  uint64_t max_steps;
  struct InstepBytes opening_digest;
  struct InstepBytes chain_hash;
} InstepVerifyOptions;
typedef struct InstepVerification {
  uint32_t struct_size;
  InstepVerdict verdict;
  uint64_t version;
  uint64_t steps;
  uint64_t seed;
  uint8_t opening_digest[32];
  uint8_t final_digest[32];
  uint8_t chain_hash[32];
} InstepVerification;
typedef int64_t InstepFixed;
typedef struct InstepVec2 {
  InstepFixed x;
  InstepFixed y;
} InstepVec2;
typedef struct InstepVec3 {
  InstepFixed x;
  InstepFixed y;
  InstepFixed z;
} InstepVec3;
typedef uint64_t InstepStream;
typedef struct InstepFrameClock {
  uint32_t struct_size;
  uint32_t rate;
  uint32_t max_steps;
  uint32_t speed_percent;
  uint32_t is_paused;
  uint32_t due;
  uint64_t frame;
  uint64_t progress;
  uint64_t dropped;
} InstepFrameClock;
typedef struct InstepFrameTimer {
  uint64_t start;
  uint32_t frames;
  uint32_t times;
} InstepFrameTimer;
typedef struct InstepFrameMove {
  uint64_t start;
  uint32_t frames;
  uint32_t reserved;
  InstepFixed from;
  InstepFixed to;
} InstepFrameMove;
typedef struct InstepFrameMove2 {
  uint64_t start;
  uint32_t frames;
  uint32_t reserved;
  struct InstepVec2 from;
  struct InstepVec2 to;
} InstepFrameMove2;
typedef struct InstepFrameMove3 {
  uint64_t start;
  uint32_t frames;
  uint32_t reserved;
  struct InstepVec3 from;
  struct InstepVec3 to;
} InstepFrameMove3;
typedef struct InstepPose {
  float position[3];
  float velocity[3];
  float rotation[4];
} InstepPose;
typedef struct InstepSmoother {
  uint32_t struct_size;
  float threshold;
  float gain;
  float max_extrapolation;
  float teleport_distance;
  uint32_t has_pose;
  float extrapolated;
  struct InstepPose pose;
  struct InstepPose target;
} InstepSmoother;
typedef struct InstepConditions {
  uint32_t struct_size;
  uint32_t delay_ms;
  uint32_t jitter_ms;
  uint32_t loss_per_million;
  uint32_t bytes_per_second;
  uint32_t buffer_bytes;
} InstepConditions;
typedef uint64_t InstepNetwork;
typedef struct InstepFriendInfo {
  uint32_t struct_size;
  InstepFriendStatus status;
  uint64_t member;
  uint64_t lobby;
  uint32_t is_in_game;
  uint32_t reserved;
} InstepFriendInfo;
typedef struct InstepQueueOptions {
  uint32_t struct_size;
  uint32_t room_size;
  struct InstepText pool;
  uint32_t timeout_ms;
  uint32_t reserved;
} InstepQueueOptions;
#ifdef __cplusplus
extern "C" {
#endif // __cplusplus
uint32_t instep_abi_version(void);
InstepStatus instep_hash(const uint8_t *data, uint32_t len, uint8_t *out32);
InstepStatus instep_last_error(char *buffer, uint32_t capacity, uint32_t *len);
InstepStatus instep_shutdown_all(void);
InstepStatus instep_peer_create(const struct InstepConfig *config,
                                InstepPeer *peer);
InstepStatus instep_peer_destroy(InstepPeer peer);
InstepStatus instep_peer_update(InstepPeer peer);
InstepStatus instep_peer_info(InstepPeer peer, struct InstepPeerInfo *info);
InstepStatus instep_peer_set_game_state(InstepPeer peer, uint32_t game_state);
InstepStatus instep_peer_identity(InstepPeer peer, void *buffer, uint32_t capacity, uint32_t *len);
InstepStatus instep_event_next(InstepPeer peer,
                               struct InstepEvent *event,
                               void *buffer,
                               uint32_t capacity,
                               uint32_t *len);
InstepStatus instep_lobby_create(InstepPeer peer, const struct InstepLobbyOptions *options);
InstepStatus instep_lobby_join(InstepPeer peer,
                               const char *target,
                               uint32_t target_len,
                               const char *password,
                               uint32_t password_len);
InstepStatus instep_lobby_join_id(InstepPeer peer,
                                  uint64_t lobby,
                                  const char *password,
                                  uint32_t password_len);
InstepStatus instep_lobby_leave(InstepPeer peer);
InstepStatus instep_lobby_disband(InstepPeer peer);
InstepStatus instep_lobby_kick(InstepPeer peer, uint64_t member);
InstepStatus instep_lobby_info(InstepPeer peer, struct InstepLobbyInfo *info);
InstepStatus instep_lobby_room_code(InstepPeer peer,
                                    char *buffer,
                                    uint32_t capacity,
                                    uint32_t *len);
InstepStatus instep_lobby_invite(InstepPeer peer, char *buffer, uint32_t capacity, uint32_t *len);
InstepStatus instep_lobby_set_data(InstepPeer peer,
                                   const char *key,
                                   uint32_t key_len,
                                   const char *value,
                                   uint32_t value_len);
InstepStatus instep_lobby_data(InstepPeer peer,
                               const char *key,
                               uint32_t key_len,
                               char *buffer,
                               uint32_t capacity,
                               uint32_t *len);
InstepStatus instep_lobby_set_settings(InstepPeer peer,
                                       const void *settings,
                                       uint32_t settings_len);
InstepStatus instep_lobby_settings(InstepPeer peer, void *buffer, uint32_t capacity, uint32_t *len);
InstepStatus instep_lobby_request_settings(InstepPeer peer);
InstepStatus instep_lobby_search(InstepPeer peer,
                                 const char *text,
                                 uint32_t text_len,
                                 uint32_t include_playing);
InstepStatus instep_listing_info(InstepPeer peer, uint32_t index, struct InstepListingInfo *info);
InstepStatus instep_listing_data(InstepPeer peer,
                                 uint32_t index,
                                 const char *key,
                                 uint32_t key_len,
                                 char *buffer,
                                 uint32_t capacity,
                                 uint32_t *len);
InstepStatus instep_lobby_members(InstepPeer peer,
                                  uint64_t *buffer,
                                  uint32_t capacity,
                                  uint32_t *len);
InstepStatus instep_member_info(InstepPeer peer, uint64_t member, struct InstepMemberInfo *info);
InstepStatus instep_member_name(InstepPeer peer,
                                uint64_t member,
                                char *buffer,
                                uint32_t capacity,
                                uint32_t *len);
InstepStatus instep_member_choice(InstepPeer peer,
                                  uint64_t member,
                                  void *buffer,
                                  uint32_t capacity,
                                  uint32_t *len);
InstepStatus instep_chat_send(InstepPeer peer, const char *text, uint32_t text_len);
InstepStatus instep_debug_send(InstepPeer peer, uint64_t to, const char *text, uint32_t text_len);
InstepStatus instep_message_send(InstepPeer peer,
                                 uint64_t to,
                                 uint32_t reliable,
                                 const void *message,
                                 uint32_t message_len);
InstepStatus instep_match_begin(InstepPeer peer,
                                uint64_t seed,
                                const struct InstepSeat *seats,
                                uint32_t seat_count);
InstepStatus instep_match_begin_end(InstepPeer peer);
InstepStatus instep_match_quit(InstepPeer peer);
InstepStatus instep_match_loaded(InstepPeer peer, uint64_t load);
InstepStatus instep_match_changed_record(InstepPeer peer,
                                         uint32_t index,
                                         uint64_t *id,
                                         char *buffer,
                                         uint32_t capacity,
                                         uint32_t *len);
InstepStatus instep_match_assign_seat(InstepPeer peer, uint32_t seat, uint64_t holder);
InstepStatus instep_match_set_turn_limit(InstepPeer peer, uint32_t limit_ms);
InstepStatus instep_match_turn_clock(InstepPeer peer, struct InstepTurnClock *clock);
InstepStatus instep_match_info(InstepPeer peer, struct InstepMatchInfo *info);
InstepStatus instep_match_seats(InstepPeer peer,
                                struct InstepSeat *buffer,
                                uint32_t capacity,
                                uint32_t *len);
InstepStatus instep_match_active_seats(InstepPeer peer,
                                       uint32_t *buffer,
                                       uint32_t capacity,
                                       uint32_t *len);
InstepStatus instep_match_can_act(InstepPeer peer, uint32_t seat, uint32_t *can_act);
InstepStatus instep_action_propose(InstepPeer peer,
                                   uint32_t seat,
                                   uint32_t waivers,
                                   const void *action,
                                   uint32_t action_len,
                                   uint64_t *request);
InstepStatus instep_lobby_choose(InstepPeer peer,
                                 const void *choice,
                                 uint32_t choice_len,
                                 uint64_t *request);
InstepStatus instep_request_next(InstepPeer peer,
                                 struct InstepRequest *request,
                                 void *buffer,
                                 uint32_t capacity,
                                 uint32_t *len);
InstepStatus instep_request_begin(InstepPeer peer, const void *action, uint32_t action_len);
InstepStatus instep_request_accept_choice(InstepPeer peer);
InstepStatus instep_request_reject(InstepPeer peer, uint32_t game_code);
InstepStatus instep_action_begin(InstepPeer peer,
                                 uint32_t seat,
                                 const void *action,
                                 uint32_t action_len);
InstepStatus instep_entry_checkpoint_due(InstepPeer peer, uint64_t turn_id, uint32_t *is_due);
InstepStatus instep_entry_commit(InstepPeer peer,
                                 const uint32_t *active_seats,
                                 uint32_t active_count,
                                 uint64_t turn_id,
                                 uint32_t checkpoint);
InstepStatus instep_entry_abort(InstepPeer peer);
InstepStatus instep_entry_next(InstepPeer peer,
                               struct InstepEntry *entry,
                               void *buffer,
                               uint32_t capacity,
                               uint32_t *len);
InstepStatus instep_entry_applied(InstepPeer peer);
InstepStatus instep_entry_failed(InstepPeer peer);
InstepStatus instep_log_read(InstepPeer peer,
                             uint64_t version,
                             struct InstepEntry *entry,
                             void *buffer,
                             uint32_t capacity,
                             uint32_t *len);
InstepStatus instep_store_write(InstepPeer peer,
                                const char *table,
                                uint32_t table_len,
                                uint64_t id,
                                const void *content,
                                uint32_t content_len);
InstepStatus instep_store_remove(InstepPeer peer,
                                 const char *table,
                                 uint32_t table_len,
                                 uint64_t id);
InstepStatus instep_store_read(InstepPeer peer,
                               const char *table,
                               uint32_t table_len,
                               uint64_t id,
                               void *buffer,
                               uint32_t capacity,
                               uint32_t *len);
InstepStatus instep_store_read_at(InstepPeer peer,
                                  uint64_t version,
                                  const char *table,
                                  uint32_t table_len,
                                  uint64_t id,
                                  void *buffer,
                                  uint32_t capacity,
                                  uint32_t *len);
InstepStatus instep_store_table(InstepPeer peer,
                                uint32_t index,
                                char *buffer,
                                uint32_t capacity,
                                uint32_t *len);
InstepStatus instep_store_ids(InstepPeer peer,
                              const char *table,
                              uint32_t table_len,
                              uint64_t *buffer,
                              uint32_t capacity,
                              uint32_t *len);
InstepStatus instep_store_hash_text(InstepPeer peer,
                                    char *buffer,
                                    uint32_t capacity,
                                    uint32_t *len);
InstepStatus instep_store_digest(InstepPeer peer, uint8_t *out32);
InstepStatus instep_match_use_lockstep(InstepPeer peer,
                                       const struct InstepLockstepOptions *options);
InstepStatus instep_match_use_state_sync(InstepPeer peer,
                                         const struct InstepStateSyncOptions *options);
InstepStatus instep_match_set_tempo(InstepPeer peer, uint32_t is_paused, uint32_t speed_percent);
InstepStatus instep_match_timing(InstepPeer peer, struct InstepTiming *timing);
InstepStatus instep_input_send(InstepPeer peer,
                               uint32_t seat,
                               const void *input,
                               uint32_t input_len);
InstepStatus instep_input_set(InstepPeer peer,
                              uint32_t seat,
                              const void *input,
                              uint32_t input_len);
InstepStatus instep_frame_info(InstepPeer peer, struct InstepFrame *frame);
InstepStatus instep_frame_input(InstepPeer peer,
                                uint32_t index,
                                uint32_t *seat,
                                void *buffer,
                                uint32_t capacity,
                                uint32_t *len);
InstepStatus instep_frame_presence(InstepPeer peer, uint32_t seat, InstepPresence *presence);
InstepStatus instep_tick_begin(InstepPeer peer);
InstepStatus instep_tick_commit(InstepPeer peer);
InstepStatus instep_tick_next(InstepPeer peer, struct InstepTick *tick);
InstepStatus instep_input_unconfirmed(InstepPeer peer,
                                      uint32_t seat,
                                      uint32_t index,
                                      uint32_t *span_us,
                                      void *buffer,
                                      uint32_t capacity,
                                      uint32_t *len);
InstepStatus instep_save_open(const void *data,
                              uint32_t data_len,
                              const struct InstepOpenOptions *options,
                              InstepSave *save);
InstepStatus instep_save_open_file(const char *path,
                                   uint32_t path_len,
                                   const struct InstepOpenOptions *options,
                                   InstepSave *save);
InstepStatus instep_save_destroy(InstepSave save);
InstepStatus instep_save_export(InstepSave save, void *buffer, uint32_t capacity, uint32_t *len);
InstepStatus instep_save_export_file(InstepSave save, const char *path, uint32_t path_len);
InstepStatus instep_save_info(InstepSave save, struct InstepSaveInfo *info);
InstepStatus instep_save_game(InstepSave save, char *buffer, uint32_t capacity, uint32_t *len);
InstepStatus instep_save_game_version(InstepSave save,
                                      char *buffer,
                                      uint32_t capacity,
                                      uint32_t *len);
InstepStatus instep_save_seats(InstepSave save,
                               struct InstepSeat *buffer,
                               uint32_t capacity,
                               uint32_t *len);
InstepStatus instep_save_active_seats(InstepSave save,
                                      uint32_t *buffer,
                                      uint32_t capacity,
                                      uint32_t *len);
InstepStatus instep_save_member_name(InstepSave save,
                                     uint64_t member,
                                     char *buffer,
                                     uint32_t capacity,
                                     uint32_t *len);
InstepStatus instep_save_bans(InstepSave save, uint64_t *buffer, uint32_t capacity, uint32_t *len);
InstepStatus instep_save_settings(InstepSave save, void *buffer, uint32_t capacity, uint32_t *len);
InstepStatus instep_save_read(InstepSave save,
                              const char *table,
                              uint32_t table_len,
                              uint64_t id,
                              void *buffer,
                              uint32_t capacity,
                              uint32_t *len);
InstepStatus instep_save_table(InstepSave save,
                               uint32_t index,
                               char *buffer,
                               uint32_t capacity,
                               uint32_t *len);
InstepStatus instep_save_ids(InstepSave save,
                             const char *table,
                             uint32_t table_len,
                             uint64_t *buffer,
                             uint32_t capacity,
                             uint32_t *len);
InstepStatus instep_report_open(const void *data,
                                uint32_t data_len,
                                const struct InstepOpenOptions *options,
                                InstepReport *report);
InstepStatus instep_report_open_file(const char *path,
                                     uint32_t path_len,
                                     const struct InstepOpenOptions *options,
                                     InstepReport *report);
InstepStatus instep_report_destroy(InstepReport report);
InstepStatus instep_report_export(InstepReport report,
                                  void *buffer,
                                  uint32_t capacity,
                                  uint32_t *len);
InstepStatus instep_report_export_file(InstepReport report, const char *path, uint32_t path_len);
InstepStatus instep_report_text(InstepReport report,
                                char *buffer,
                                uint32_t capacity,
                                uint32_t *len);
InstepStatus instep_report_info(InstepReport report, struct InstepReportInfo *info);
InstepStatus instep_report_game(InstepReport report,
                                char *buffer,
                                uint32_t capacity,
                                uint32_t *len);
InstepStatus instep_report_game_version(InstepReport report,
                                        char *buffer,
                                        uint32_t capacity,
                                        uint32_t *len);
InstepStatus instep_report_action(InstepReport report,
                                  void *buffer,
                                  uint32_t capacity,
                                  uint32_t *len);
InstepStatus instep_report_witness(InstepReport report,
                                   uint32_t index,
                                   struct InstepWitness *witness,
                                   char *buffer,
                                   uint32_t capacity,
                                   uint32_t *len);
InstepStatus instep_report_difference(InstepReport report,
                                      uint32_t index,
                                      struct InstepDifference *difference,
                                      char *buffer,
                                      uint32_t capacity,
                                      uint32_t *len);
InstepStatus instep_report_ranges(InstepReport report,
                                  uint32_t index,
                                  struct InstepByteRange *buffer,
                                  uint32_t capacity,
                                  uint32_t *len);
InstepStatus instep_report_content(InstepReport report,
                                   uint32_t index,
                                   uint32_t side,
                                   void *buffer,
                                   uint32_t capacity,
                                   uint32_t *len);
InstepStatus instep_match_push_force_update(InstepPeer peer, uint64_t member);
InstepStatus instep_match_request_force_update(InstepPeer peer);
InstepStatus instep_match_desync_report(InstepPeer peer, uint64_t member, InstepReport *report);
InstepStatus instep_lobby_go_on_alone(InstepPeer peer);
InstepStatus instep_snapshot_begin(InstepPeer peer);
InstepStatus instep_snapshot_cancel(InstepPeer peer);
InstepStatus instep_snapshot_check(InstepPeer peer, InstepReport *report);
InstepStatus instep_match_save(InstepPeer peer, InstepSave *save);
InstepStatus instep_match_begin_resume(InstepPeer peer,
                                       InstepSave save,
                                       const struct InstepSeat *seats,
                                       uint32_t seat_count);
InstepStatus instep_match_begin_imported(InstepPeer peer,
                                         uint64_t seed,
                                         uint64_t version,
                                         const struct InstepSeat *seats,
                                         uint32_t seat_count);
InstepStatus instep_recording_start(InstepPeer peer,
                                    const char *path,
                                    uint32_t path_len,
                                    const struct InstepRecordingOptions *options);
InstepStatus instep_recording_stop(InstepPeer peer);
InstepStatus instep_replay_open(const void *data,
                                uint32_t data_len,
                                const struct InstepOpenOptions *options,
                                InstepReplay *replay);
InstepStatus instep_replay_open_file(const char *path,
                                     uint32_t path_len,
                                     const struct InstepOpenOptions *options,
                                     InstepReplay *replay);
InstepStatus instep_replay_destroy(InstepReplay replay);
InstepStatus instep_replay_info(InstepReplay replay, struct InstepReplayInfo *info);
InstepStatus instep_replay_damage(InstepReplay replay,
                                  char *buffer,
                                  uint32_t capacity,
                                  uint32_t *len);
InstepStatus instep_replay_game(InstepReplay replay,
                                char *buffer,
                                uint32_t capacity,
                                uint32_t *len);
InstepStatus instep_replay_game_version(InstepReplay replay,
                                        char *buffer,
                                        uint32_t capacity,
                                        uint32_t *len);
InstepStatus instep_replay_settings(InstepReplay replay,
                                    void *buffer,
                                    uint32_t capacity,
                                    uint32_t *len);
InstepStatus instep_replay_seats(InstepReplay replay,
                                 struct InstepSeat *buffer,
                                 uint32_t capacity,
                                 uint32_t *len);
InstepStatus instep_replay_member_name(InstepReplay replay,
                                       uint64_t member,
                                       char *buffer,
                                       uint32_t capacity,
                                       uint32_t *len);
InstepStatus instep_playback_start(InstepPeer peer,
                                   InstepReplay replay,
                                   const struct InstepPlaybackOptions *options);
InstepStatus instep_playback_info(InstepPeer peer, struct InstepPlaybackInfo *info);
InstepStatus instep_playback_pause(InstepPeer peer, uint32_t is_paused);
InstepStatus instep_playback_set_speed(InstepPeer peer, uint32_t percent);
InstepStatus instep_playback_step(InstepPeer peer);
InstepStatus instep_playback_seek(InstepPeer peer, uint64_t version);
InstepStatus instep_verify_start(InstepPeer peer,
                                 const void *data,
                                 uint32_t data_len,
                                 const struct InstepVerifyOptions *options);
InstepStatus instep_verify_start_file(InstepPeer peer,
                                      const char *path,
                                      uint32_t path_len,
                                      const struct InstepVerifyOptions *options);
InstepStatus instep_verify_entry(InstepPeer peer,
                                 const uint32_t *active_seats,
                                 uint32_t active_count,
                                 uint64_t turn_id,
                                 uint32_t is_legal,
                                 uint32_t game_code);
InstepStatus instep_verify_result(InstepPeer peer,
                                  struct InstepVerification *verification,
                                  char *buffer,
                                  uint32_t capacity,
                                  uint32_t *len);
InstepStatus instep_sync_test_start(InstepPeer peer, InstepReplay replay, uint64_t max_steps);
InstepStatus instep_sync_test_start_save(InstepPeer peer, InstepSave save);
InstepStatus instep_sync_test_start_bytes(InstepPeer peer,
                                          const char *table,
                                          uint32_t table_len,
                                          const void *data,
                                          uint32_t data_len);
InstepStatus instep_sync_test_result(InstepPeer peer, uint64_t *steps, InstepReport *report);
InstepFixed instep_fixed_from_int(int32_t value);
int32_t instep_fixed_to_int(InstepFixed value);
InstepFixed instep_fixed_from_ratio(int64_t numerator, int64_t denominator);
InstepFixed instep_fixed_from_double(double value);
double instep_fixed_to_double(InstepFixed value);
InstepStatus instep_fixed_parse(const char *text, uint32_t text_len, InstepFixed *value);
InstepStatus instep_fixed_format(InstepFixed value, char *buffer, uint32_t capacity, uint32_t *len);
InstepFixed instep_fixed_add(InstepFixed a, InstepFixed b);
InstepFixed instep_fixed_sub(InstepFixed a, InstepFixed b);
InstepFixed instep_fixed_mul(InstepFixed a, InstepFixed b);
InstepFixed instep_fixed_div(InstepFixed a, InstepFixed b);
InstepFixed instep_fixed_rem(InstepFixed a, InstepFixed b);
InstepFixed instep_fixed_mul_div(InstepFixed value, InstepFixed factor, InstepFixed divisor);
InstepFixed instep_fixed_neg(InstepFixed value);
InstepFixed instep_fixed_abs(InstepFixed value);
InstepFixed instep_fixed_min(InstepFixed a, InstepFixed b);
InstepFixed instep_fixed_max(InstepFixed a, InstepFixed b);
InstepFixed instep_fixed_clamp(InstepFixed value, InstepFixed min, InstepFixed max);
InstepFixed instep_fixed_floor(InstepFixed value);
InstepFixed instep_fixed_ceil(InstepFixed value);
InstepFixed instep_fixed_round(InstepFixed value);
InstepFixed instep_fixed_trunc(InstepFixed value);
InstepFixed instep_fixed_sqrt(InstepFixed value);
InstepFixed instep_fixed_lerp(InstepFixed a, InstepFixed b, InstepFixed t);
InstepFixed instep_fixed_sin(InstepFixed angle);
InstepFixed instep_fixed_cos(InstepFixed angle);
InstepFixed instep_fixed_tan(InstepFixed angle);
InstepFixed instep_fixed_asin(InstepFixed sine);
InstepFixed instep_fixed_acos(InstepFixed cosine);
InstepFixed instep_fixed_atan2(InstepFixed y, InstepFixed x);
struct InstepVec2 instep_vec2_add(struct InstepVec2 a, struct InstepVec2 b);
struct InstepVec2 instep_vec2_sub(struct InstepVec2 a, struct InstepVec2 b);
struct InstepVec2 instep_vec2_mul(struct InstepVec2 vector, InstepFixed factor);
struct InstepVec2 instep_vec2_div(struct InstepVec2 vector, InstepFixed divisor);
InstepFixed instep_vec2_dot(struct InstepVec2 a, struct InstepVec2 b);
InstepFixed instep_vec2_cross(struct InstepVec2 a, struct InstepVec2 b);
InstepFixed instep_vec2_length(struct InstepVec2 vector);
InstepFixed instep_vec2_distance(struct InstepVec2 a, struct InstepVec2 b);
struct InstepVec2 instep_vec2_normalize(struct InstepVec2 vector);
struct InstepVec2 instep_vec2_with_length(struct InstepVec2 vector, InstepFixed length);
struct InstepVec2 instep_vec2_lerp(struct InstepVec2 a, struct InstepVec2 b, InstepFixed t);
struct InstepVec2 instep_vec2_move_towards(struct InstepVec2 point,
                                           struct InstepVec2 target,
                                           InstepFixed step);
struct InstepVec2 instep_vec2_rotate(struct InstepVec2 vector, InstepFixed angle);
InstepFixed instep_vec2_angle(struct InstepVec2 vector);
InstepFixed instep_vec2_angle_to(struct InstepVec2 a, struct InstepVec2 b);
struct InstepVec3 instep_vec3_add(struct InstepVec3 a, struct InstepVec3 b);
struct InstepVec3 instep_vec3_sub(struct InstepVec3 a, struct InstepVec3 b);
struct InstepVec3 instep_vec3_mul(struct InstepVec3 vector, InstepFixed factor);
struct InstepVec3 instep_vec3_div(struct InstepVec3 vector, InstepFixed divisor);
InstepFixed instep_vec3_dot(struct InstepVec3 a, struct InstepVec3 b);
struct InstepVec3 instep_vec3_cross(struct InstepVec3 a, struct InstepVec3 b);
InstepFixed instep_vec3_length(struct InstepVec3 vector);
InstepFixed instep_vec3_distance(struct InstepVec3 a, struct InstepVec3 b);
struct InstepVec3 instep_vec3_normalize(struct InstepVec3 vector);
struct InstepVec3 instep_vec3_with_length(struct InstepVec3 vector, InstepFixed length);
struct InstepVec3 instep_vec3_lerp(struct InstepVec3 a, struct InstepVec3 b, InstepFixed t);
struct InstepVec3 instep_vec3_move_towards(struct InstepVec3 point,
                                           struct InstepVec3 target,
                                           InstepFixed step);
struct InstepVec3 instep_vec3_rotate(struct InstepVec3 vector,
                                     struct InstepVec3 axis,
                                     InstepFixed angle);
InstepFixed instep_vec3_angle_to(struct InstepVec3 a, struct InstepVec3 b);
InstepStatus instep_random_next(uint64_t source, uint64_t *value);
InstepStatus instep_random_range(uint64_t source, int64_t min, int64_t max, int64_t *value);
InstepStatus instep_random_fixed(uint64_t source,
                                 InstepFixed min,
                                 InstepFixed max,
                                 InstepFixed *value);
InstepStatus instep_random_fill(uint64_t source, void *buffer, uint32_t buffer_len);
InstepStatus instep_stream_create(uint64_t seed, InstepStream *stream);
InstepStatus instep_stream_destroy(InstepStream stream);
InstepStatus instep_clock_advance(struct InstepFrameClock *clock, uint64_t nanoseconds);
InstepStatus instep_clock_step(struct InstepFrameClock *clock);
InstepStatus instep_clock_fraction(const struct InstepFrameClock *clock, InstepFixed *fraction);
InstepStatus instep_clock_until_step(const struct InstepFrameClock *clock, uint64_t *nanoseconds);
uint32_t instep_timer_fires(struct InstepFrameTimer timer, uint64_t frame);
uint64_t instep_timer_count(struct InstepFrameTimer timer, uint64_t frame);
uint64_t instep_timer_frames_left(struct InstepFrameTimer timer, uint64_t frame);
InstepFixed instep_move_position(struct InstepFrameMove motion,
                                 uint64_t frame,
                                 InstepFixed fraction);
struct InstepVec2 instep_move2_position(struct InstepFrameMove2 motion,
                                        uint64_t frame,
                                        InstepFixed fraction);
struct InstepVec3 instep_move3_position(struct InstepFrameMove3 motion,
                                        uint64_t frame,
                                        InstepFixed fraction);
InstepStatus instep_smoother_init(struct InstepSmoother *smoother);
InstepStatus instep_smoother_correct(struct InstepSmoother *smoother,
                                     const struct InstepPose *pose);
InstepStatus instep_smoother_advance(struct InstepSmoother *smoother, float seconds);
InstepStatus instep_network_create(uint64_t seed,
                                   const struct InstepConditions *conditions,
                                   InstepNetwork *network);
InstepStatus instep_network_destroy(InstepNetwork network);
InstepStatus instep_network_advance(InstepNetwork network, uint32_t span_ms);
InstepStatus instep_network_set_conditions(InstepNetwork network,
                                           const struct InstepConditions *conditions);
InstepStatus instep_network_set_cut(InstepNetwork network,
                                    uint64_t from,
                                    uint64_t to,
                                    uint32_t is_cut);
InstepStatus instep_steam_callback(InstepPeer peer,
                                   int32_t id,
                                   const void *data,
                                   uint32_t data_len);
InstepStatus instep_friends_watch(InstepPeer peer);
InstepStatus instep_friend_info(InstepPeer peer, uint32_t index, struct InstepFriendInfo *info);
InstepStatus instep_friend_name(InstepPeer peer,
                                uint32_t index,
                                char *buffer,
                                uint32_t capacity,
                                uint32_t *len);
InstepStatus instep_avatar_fetch(InstepPeer peer, uint64_t member, uint32_t size);
InstepStatus instep_invite_friend(InstepPeer peer, uint64_t member);
InstepStatus instep_invite_open_overlay(InstepPeer peer);
InstepStatus instep_invite_in_game(InstepPeer peer, uint64_t member);
InstepStatus instep_server_use_token(InstepPeer peer, const char *token, uint32_t token_len);
InstepStatus instep_lobby_find_match(InstepPeer peer, const struct InstepQueueOptions *options);
InstepStatus instep_lobby_fill_from_queue(InstepPeer peer,
                                          uint32_t room_size,
                                          const char *pool,
                                          uint32_t pool_len);
InstepStatus instep_server_submit_replay(InstepPeer peer, const void *replay, uint32_t replay_len);
#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
#endif  /* INSTEP_H */

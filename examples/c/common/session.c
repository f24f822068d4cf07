#include "session.h"

#include <stdio.h>

#include "faults.h"
#include "files.h"
#include "lobby.h"
#include "news.h"
#include "note.h"
#include "os.h"
#include "replays.h"

enum { LINGER_MS = 10000 };

void session_open(Player *player, char **arguments, Blob *blob) {
  // A map or a note goes out in one piece, even when players share a terminal.
  static char map_buffer[1 << 14], note_buffer[1 << 13];
  setvbuf(stdout, map_buffer, _IOFBF, sizeof map_buffer);
  setvbuf(stderr, note_buffer, _IOFBF, sizeof note_buffer);

  player->options = options_parse(arguments);
  const Options *options = &player->options;
  if (instep_abi_version() < INSTEP_ABI_VERSION) {
    fail("the Instep library is older than this game; use one of ABI version %d or later",
         INSTEP_ABI_VERSION);
  }
  if (options->state_path) blob_read_file(blob, options->state_path);
  player->save = files_open_save(options);

  lobby_make_peer(player);
  files_record(player);
  if (options->replay_path) replays_start(player);
  else lobby_enter(player);
}

// The library finds a new host by itself, if most players can reach each other. One of two cannot
// tell whether the host has gone or its own network has, so that is the game's decision.
static void handle_stranded(Player *player) {
  if (game_standing(player->game).seat_count > 2) return;
  InstepStatus status = instep_lobby_go_on_alone(player->peer);
  if (status == INSTEP_STATUS_EMPTY) return;  // The host has just come back.
  CHECK(status);
  note("alone", "going on without the other player");
}

static void handle_report(const Player *player, uint64_t member) {
  InstepReport report;
  if (!CHECK(instep_match_desync_report(player->peer, member, &report))) return;
  news_tell_report(report);
  files_keep_report(&player->options, report);
  CHECK(instep_report_destroy(report));
}

static void handle(Player *player, const InstepEvent *event, const char *text, int len) {
  switch (event->kind) {
    case INSTEP_EVENT_KIND_LOBBY_CREATED:
      lobby_open(player);
      break;
    case INSTEP_EVENT_KIND_JOIN_REQUESTED:
      lobby_follow_invite(player, event->lobby);
      break;
    case INSTEP_EVENT_KIND_REQUEST_APPLIED:
    case INSTEP_EVENT_KIND_REQUEST_REJECTED:
      player->is_waiting = false;
      break;
    case INSTEP_EVENT_KIND_STRANDED:
      handle_stranded(player);
      break;
    case INSTEP_EVENT_KIND_SEAT_CHANGED:
      faults_see_seat(player, event->is_ai);
      break;
    case INSTEP_EVENT_KIND_DESYNC:
      player->reports_due++;
      break;
    case INSTEP_EVENT_KIND_REPORT_READY:
      player->reports_due--;
      handle_report(player, event->member);
      break;
    case INSTEP_EVENT_KIND_REPAIR_FAILED:
      if (event->member == player->id) fail("our state keeps differing from the host's");
      break;
    case INSTEP_EVENT_KIND_MATCH_ENDED:
      if (event->match_end == INSTEP_MATCH_END_HOST_LOST) fail("the match was lost with its host");
      if (event->match_end == INSTEP_MATCH_END_LEFT_BEHIND) fail("the host ended without us");
      player->is_finished = event->match_end == INSTEP_MATCH_END_FINISHED ||
                            event->match_end == INSTEP_MATCH_END_REPLAY_ENDED;
      break;
    case INSTEP_EVENT_KIND_LOBBY_FAILED:
    case INSTEP_EVENT_KIND_LOBBY_LEFT:
      if (!player->is_finished) fail("%.*s", len, text);
      break;
    default:
      break;
  }
}

bool session_next_event(Player *player, InstepEvent *event) {
  *event = (InstepEvent){.struct_size = sizeof *event};
  char text[PAYLOAD_BYTES];
  uint32_t len;
  if (!CHECK(instep_event_next(player->peer, event, text, sizeof text, &len))) return false;
  news_tell(player, event, text, (int)len);
  handle(player, event, text, (int)len);
  return true;
}

void session_rest(const Player *player) {
  if (!player->options.is_headless) os_sleep_ms(UPDATE_MS);
}

// The report on a late desync may come after the end, and needs both sides to be there.
static void linger(Player *player) {
  for (uint32_t waited_ms = 0; waited_ms < LINGER_MS; waited_ms += UPDATE_MS) {
    InstepPeerInfo info = session_info(player);
    if (info.lobby_state != INSTEP_LOBBY_STATE_IN_LOBBY) return;
    if (info.is_host && player->reports_due <= 0) break;
    os_sleep_ms(UPDATE_MS);
    CHECK(instep_peer_update(player->peer));
    for (InstepEvent event; session_next_event(player, &event);) {
    }
  }
  // A host that merely left would hand the lobby to another player.
  if (session_info(player).is_host) CHECK(instep_lobby_disband(player->peer));
}

int session_close(Player *player) {
  linger(player);
  warn_if_failed(instep_recording_stop(player->peer));
  int exit_code = replays_conclude(player);
  CHECK(instep_peer_destroy(player->peer));
  if (player->save) CHECK(instep_save_destroy(player->save));
  return exit_code;
}

InstepPeerInfo session_info(const Player *player) {
  InstepPeerInfo info = {.struct_size = sizeof info};
  CHECK(instep_peer_info(player->peer, &info));
  return info;
}

bool session_is_before_match(const Player *player) {
  return !game_standing(player->game).is_open &&
         session_info(player).match_phase == INSTEP_MATCH_PHASE_NONE;
}

bool session_is_playing(const Player *player) {
  return session_info(player).match_phase == INSTEP_MATCH_PHASE_PLAYING;
}

InstepSeat session_seat(const Player *player, uint32_t seat) {
  InstepSeat seats[MAX_SEATS];
  uint32_t count;
  CHECK(instep_match_seats(player->peer, seats, MAX_SEATS, &count));
  return seat < count ? seats[seat] : (InstepSeat){0};
}

uint32_t session_own_seat(const Player *player) {
  InstepSeat seats[MAX_SEATS];
  uint32_t count;
  CHECK(instep_match_seats(player->peer, seats, MAX_SEATS, &count));
  for (const InstepSeat *it = seats; it < seats + count; it++) {
    if (it->holder == player->id && !it->is_ai) return it->seat;
  }
  return INSTEP_NO_SEAT;
}

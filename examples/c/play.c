#include "play.h"

#include <inttypes.h>
#include <string.h>

#include "bot.h"
#include "draw.h"
#include "faults.h"
#include "files.h"
#include "host.h"
#include "lobby.h"
#include "news.h"
#include "note.h"
#include "os.h"
#include "records.h"
#include "replays.h"

enum { FRAME_MS = 4, LINGER_MS = 10000 };

// A start, a repair, a return after a crash and a seek are the same to the game: its state is
// replaced.
static void load(Player *player, uint64_t load_id) {
  records_read(&player->game, instep_store_read, player->peer);
  // Writing it back lets the library check that reading lost nothing.
  records_write(&player->game, player->peer);
  CHECK(instep_match_loaded(player->peer, load_id));
  play_show(player);
}

// The library finds a new host by itself, if most players can reach each other. One of two cannot
// tell whether the host has gone or its own network has, so that is the game's decision.
static void handle_stranded(Player *player) {
  if (player->game.seat_count != 2) return;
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

static void handle_events(Player *player) {
  InstepEvent event = {.struct_size = sizeof event};
  char text[PAYLOAD_BYTES];
  uint32_t len;
  while (CHECK(instep_event_next(player->peer, &event, text, sizeof text, &len))) {
    news_tell(player, &event, text, (int)len);
    switch (event.kind) {
      case INSTEP_EVENT_KIND_LOBBY_CREATED:
        lobby_open(player);
        break;
      case INSTEP_EVENT_KIND_JOIN_REQUESTED:
        lobby_follow_invite(player, event.lobby);
        break;
      case INSTEP_EVENT_KIND_LOAD:
        load(player, event.load);
        break;
      case INSTEP_EVENT_KIND_REQUEST_APPLIED:
      case INSTEP_EVENT_KIND_REQUEST_REJECTED:
        player->is_waiting = false;
        break;
      case INSTEP_EVENT_KIND_STRANDED:
        handle_stranded(player);
        break;
      case INSTEP_EVENT_KIND_SEAT_CHANGED:
        faults_see_seat(player, event.is_ai);
        break;
      case INSTEP_EVENT_KIND_DESYNC:
        player->reports_due++;
        break;
      case INSTEP_EVENT_KIND_REPORT_READY:
        player->reports_due--;
        handle_report(player, event.member);
        break;
      case INSTEP_EVENT_KIND_REPAIR_FAILED:
        if (event.member == player->id) fail("our state keeps differing from the host's");
        break;
      case INSTEP_EVENT_KIND_MATCH_ENDED:
        if (event.match_end == INSTEP_MATCH_END_HOST_LOST) fail("the match was lost with its host");
        if (event.match_end == INSTEP_MATCH_END_LEFT_BEHIND) fail("the host ended without us");
        player->is_finished = event.match_end == INSTEP_MATCH_END_FINISHED ||
                              event.match_end == INSTEP_MATCH_END_REPLAY_ENDED;
        break;
      case INSTEP_EVENT_KIND_LOBBY_FAILED:
      case INSTEP_EVENT_KIND_LOBBY_LEFT:
        if (!player->is_finished) fail("%.*s", (int)len, text);
        break;
      default:
        break;
    }
  }
}

// Executes what the host has committed. If our state then differs from the host's, the entries
// stop, and a LOAD event brings the repair. A new host catches up here too.
static void apply_entries(Player *player) {
  InstepEntry entry = {.struct_size = sizeof entry};
  uint8_t bytes[PAYLOAD_BYTES] = {0};
  uint32_t len;
  while (CHECK(instep_entry_next(player->peer, &entry, bytes, sizeof bytes, &len))) {
    Action action;
    memcpy(&action, bytes, sizeof action);
    if (!replays_admit(player, &entry, action, len)) continue;
    bool is_action = entry.kind == INSTEP_ENTRY_KIND_ACTION;
    if (is_action && (len != sizeof action || action.tile >= TILES)) {
      CHECK(instep_entry_failed(player->peer));
      continue;
    }
    if (is_action) game_execute(&player->game, action, player->peer);
    faults_strike(player);
    if (entry.is_checkpoint) records_write(&player->game, player->peer);
    CHECK(instep_entry_applied(player->peer));
    if (is_action && !entry.is_skipped) play_show(player);
  }
}

// A move is only proposed. It takes effect when it comes back as an entry, as everyone's does. If
// the host changes meanwhile, the library asks the new one, and the move is made once at most.
static void propose_move(Player *player) {
  uint32_t seat = game_active_seat(&player->game);
  InstepSeat active = play_seat(player, seat);
  if (active.holder != player->id || active.is_ai || !play_think(player)) return;

  Action move = bot_move(&player->game, seat);
  uint64_t request;
  CHECK(instep_action_propose(player->peer, seat, 0, &move, sizeof move, &request));
  player->is_waiting = true;
}

// One request at a time: a banner in the lobby, a move in the match.
static void make_request(Player *player, InstepPeerInfo info) {
  if (player->is_waiting || info.lobby_state != INSTEP_LOBBY_STATE_IN_LOBBY) return;
  if (play_is_before_match(player, info)) lobby_choose(player);
  if (info.match_phase != INSTEP_MATCH_PHASE_PLAYING) return;
  propose_move(player);
  if (!info.is_host) faults_hang(player, player->is_waiting);
}

// The report on a late desync may come after the end, and needs both sides to be there.
static void linger(Player *player) {
  for (uint32_t waited_ms = 0; waited_ms < LINGER_MS; waited_ms += FRAME_MS) {
    InstepPeerInfo info = play_info(player);
    if (info.lobby_state != INSTEP_LOBBY_STATE_IN_LOBBY) return;
    if (info.is_host && player->reports_due <= 0) break;
    os_sleep_ms(FRAME_MS);
    CHECK(instep_peer_update(player->peer));
    handle_events(player);
  }
  // A host that merely left would hand the lobby to another player.
  if (play_info(player).is_host) CHECK(instep_lobby_disband(player->peer));
}

void play_match(Player *player) {
  for (;;) {
    CHECK(instep_peer_update(player->peer));
    handle_events(player);
    if (player->is_finished) break;
    apply_entries(player);
    InstepPeerInfo info = play_info(player);
    if (info.match_phase == INSTEP_MATCH_PHASE_PLAYING) files_autosave(player);
    make_request(player, info);
    host_update(player);
    if (!player->options.is_headless) os_sleep_ms(FRAME_MS);
  }
  linger(player);
}

InstepPeerInfo play_info(const Player *player) {
  InstepPeerInfo info = {.struct_size = sizeof info};
  CHECK(instep_peer_info(player->peer, &info));
  return info;
}

bool play_is_before_match(const Player *player, InstepPeerInfo info) {
  return info.match_phase == INSTEP_MATCH_PHASE_NONE && player->game.turn == 0;
}

InstepSeat play_seat(const Player *player, uint32_t seat) {
  InstepSeat seats[MAX_SEATS];
  uint32_t count;
  CHECK(instep_match_seats(player->peer, seats, MAX_SEATS, &count));
  return seat < count ? seats[seat] : (InstepSeat){0};
}

bool play_think(Player *player) {
  player->thought_ms += FRAME_MS;
  if (player->thought_ms < player->options.think_ms) return false;
  player->thought_ms = 0;
  return true;
}

void play_show(const Player *player) {
  if (player->options.is_verbose) note("action", "%" PRIu32, player->game.actions);
  if (player->options.has_map) draw_live(&player->game);
}

#include "play.h"

#include <inttypes.h>

#include "bot.h"
#include "draw.h"
#include "faults.h"
#include "host.h"
#include "lobby.h"
#include "news.h"
#include "note.h"
#include "os.h"
#include "records.h"

enum { FRAME_MS = 4 };

// The start of a match and a repair are the same to the game: its state is replaced.
static void load(Player *player, uint64_t load_id) {
  records_read(&player->game, player->peer);
  // Writing it back lets the library check that reading lost nothing.
  records_write(&player->game, player->peer);
  CHECK(instep_match_loaded(player->peer, load_id));
  play_show(player);
}

static void handle_events(Player *player) {
  InstepEvent event = {.struct_size = sizeof event};
  char text[PAYLOAD_BYTES];
  uint32_t len;
  while (!player->is_finished &&
         CHECK(instep_event_next(player->peer, &event, text, sizeof text, &len))) {
    news_tell(player, &event, text, (int)len);
    switch (event.kind) {
      case INSTEP_EVENT_KIND_LOBBY_CREATED:
        lobby_invite(player);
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
      case INSTEP_EVENT_KIND_MATCH_ENDED:
        if (event.match_end == INSTEP_MATCH_END_LEFT_BEHIND) fail("the host ended without us");
        player->is_finished = event.match_end == INSTEP_MATCH_END_FINISHED;
        break;
      case INSTEP_EVENT_KIND_LOBBY_FAILED:
      case INSTEP_EVENT_KIND_LOBBY_LEFT:
        fail("%.*s", (int)len, text);
      default:
        break;
    }
  }
}

// Executes what the host has committed. If our state then differs from the host's, the entries
// stop, and a LOAD event brings the repair.
static void apply_entries(Player *player) {
  InstepEntry entry = {.struct_size = sizeof entry};
  Action action;
  uint32_t len;
  while (CHECK(instep_entry_next(player->peer, &entry, &action, sizeof action, &len))) {
    bool is_action = entry.kind == INSTEP_ENTRY_KIND_ACTION;
    if (is_action && action.tile >= TILES) {
      CHECK(instep_entry_failed(player->peer));
      continue;
    }
    if (is_action) game_execute(&player->game, action, player->peer);
    faults_strike(player);
    if (entry.is_checkpoint) records_write(&player->game, player->peer);
    CHECK(instep_entry_applied(player->peer));
    if (is_action) play_show(player);
  }
}

// A move is only proposed. It takes effect when it comes back as an entry, as everyone's does.
static void propose_move(Player *player) {
  uint32_t seat = game_active_seat(&player->game);
  if (seat == INSTEP_NO_SEAT || play_holder(player->peer, seat) != player->id) return;
  player->thought_ms += FRAME_MS;
  if (player->thought_ms < player->options.think_ms) return;

  Action move = bot_move(&player->game, seat);
  uint64_t request;
  CHECK(instep_action_propose(player->peer, seat, 0, &move, sizeof move, &request));
  player->is_waiting = true;
  player->thought_ms = 0;
}

// One request at a time: a banner in the lobby, a move in the match.
static void make_request(Player *player) {
  InstepPeerInfo info = {.struct_size = sizeof info};
  CHECK(instep_peer_info(player->peer, &info));
  if (player->is_waiting || info.lobby_state != INSTEP_LOBBY_STATE_IN_LOBBY) return;
  if (info.match_phase == INSTEP_MATCH_PHASE_NONE && player->game.turn == 0) lobby_choose(player);
  if (info.match_phase == INSTEP_MATCH_PHASE_PLAYING) propose_move(player);
}

void play_match(Player *player) {
  lobby_enter(player);
  for (;;) {
    CHECK(instep_peer_update(player->peer));
    handle_events(player);
    if (player->is_finished) return;
    apply_entries(player);
    make_request(player);
    if (player->options.is_host) host_update(player);
    os_sleep_ms(FRAME_MS);
  }
}

uint64_t play_holder(InstepPeer peer, uint32_t seat) {
  InstepSeat seats[MAX_SEATS];
  uint32_t count;
  CHECK(instep_match_seats(peer, seats, MAX_SEATS, &count));
  return seat < count ? seats[seat].holder : INSTEP_AI;
}

void play_show(const Player *player) {
  if (player->options.is_verbose) note("action", "%" PRIu32, player->game.actions);
  if (player->options.has_map) draw_live(&player->game);
}

#include "play.h"

#include <inttypes.h>
#include <string.h>

#include "../common/faults.h"
#include "../common/files.h"
#include "../common/note.h"
#include "../common/session.h"
#include "bot.h"
#include "draw.h"
#include "host.h"
#include "records.h"

// A start, a repair, a return after a crash and a seek are the same to the game: its state is
// replaced.
static void load(Player *player, uint64_t load_id) {
  records_read(player->game, instep_store_read, player->peer);
  // Writing it back lets the library check that reading lost nothing.
  records_write(player->game, player->peer);
  CHECK(instep_match_loaded(player->peer, load_id));
  play_show(player);
}

// A host judges only its members' moves. Here the host's own entries are not trusted either.
static enum Verdict judge(const Game *game, const InstepEntry *entry, Action action, uint32_t len) {
  if (entry->kind == INSTEP_ENTRY_KIND_END) return game_is_over(game) ? LEGAL : NOT_DUE;
  if (len != sizeof action || entry->waivers != 0) return NOT_A_MOVE;
  if (entry->seat != INSTEP_NO_SEAT) return game_judge(game, entry->seat, action);
  bool is_due = game_active_seat(game) == INSTEP_NO_SEAT && !game_is_over(game);
  return is_due && action.kind == game_follow_up(game).kind ? LEGAL : NOT_DUE;
}

// Whether to execute the entry just taken. It is always so, unless we are a verifier.
static bool admit(const Player *player, const InstepEntry *entry, Action action, uint32_t len) {
  if (player->options.viewing != VERIFY) return true;
  const Game *game = player->game;
  uint32_t seat = game_active_seat(game);
  enum Verdict verdict = judge(game, entry, action, len);
  return CHECK(instep_verify_entry(player->peer, &seat, seat == INSTEP_NO_SEAT ? 0 : 1, game->turn,
                                   verdict == LEGAL, verdict));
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
    if (!admit(player, &entry, action, len)) continue;
    bool is_action = entry.kind == INSTEP_ENTRY_KIND_ACTION;
    if (is_action && (len != sizeof action || action.tile >= TILES)) {
      CHECK(instep_entry_failed(player->peer));
      continue;
    }
    if (is_action) game_execute(player->game, action, player->peer);
    faults_strike(player);
    if (entry.is_checkpoint) records_write(player->game, player->peer);
    CHECK(instep_entry_applied(player->peer));
    if (is_action && !entry.is_skipped) play_show(player);
  }
}

// A move is only proposed. It takes effect when it comes back as an entry, as everyone's does. If
// the host changes meanwhile, the library asks the new one, and the move is made once at most.
static void propose_move(Player *player) {
  uint32_t seat = game_active_seat(player->game);
  InstepSeat active = session_seat(player, seat);
  if (active.holder != player->id || active.is_ai || !play_think(player)) return;

  Action move = bot_move(player->game, seat);
  uint64_t request;
  CHECK(instep_action_propose(player->peer, seat, 0, &move, sizeof move, &request));
  player->is_waiting = true;
}

void play_match(Player *player) {
  for (;; session_rest(player)) {
    CHECK(instep_peer_update(player->peer));
    for (InstepEvent event; session_next_event(player, &event);) {
      if (event.kind == INSTEP_EVENT_KIND_LOAD) load(player, event.load);
    }
    if (player->is_finished) return;
    apply_entries(player);
    InstepPeerInfo info = session_info(player);
    if (info.match_phase == INSTEP_MATCH_PHASE_PLAYING) {
      files_autosave(player, player->game->turn);
      if (!player->is_waiting && info.lobby_state == INSTEP_LOBBY_STATE_IN_LOBBY) {
        propose_move(player);
        if (!info.is_host) faults_hang(player, player->is_waiting);
      }
    }
    host_update(player);
  }
}

bool play_think(Player *player) {
  player->thought_ms += UPDATE_MS;
  if (player->thought_ms < player->options.think_ms) return false;
  player->thought_ms = 0;
  return true;
}

void play_show(const Player *player) {
  if (player->options.is_verbose) note("action", "%" PRIu32, player->game->actions);
  if (player->options.has_map) draw_live(player->game);
}

#include "host.h"

#include <string.h>

#include "../common/faults.h"
#include "../common/lobby.h"
#include "../common/note.h"
#include "../common/session.h"
#include "bot.h"
#include "play.h"
#include "records.h"

// Finishes the begun entry. Nothing reaches the members before this.
static void commit(Player *player) {
  const Game *game = player->game;
  uint32_t is_checkpoint;
  CHECK(instep_entry_checkpoint_due(player->peer, game->turn, &is_checkpoint));
  if (is_checkpoint) records_write(game, player->peer);

  uint32_t seat = game_active_seat(game);
  uint32_t seat_count = seat == INSTEP_NO_SEAT ? 0 : 1;
  CHECK(instep_entry_commit(player->peer, &seat, seat_count, game->turn,
                            INSTEP_CHECKPOINT_CHOICE_DEFAULT));
}

static void execute_and_commit(Player *player, Action action) {
  game_execute(player->game, action, player->peer);
  faults_strike(player);
  commit(player);
  play_show(player);
}

static void start(Player *player, const Opening *opening) {
  Game *game = player->game;
  if (player->save) {
    records_read(game, instep_save_read, player->save);
  } else {
    game->seat_count = (uint8_t)opening->seat_count;
    memcpy(game->banners, opening->banners, MAX_SEATS);
    game_open(game, opening->seed);
  }
  uint64_t last_action = (uint64_t)game->actions + opening->steps;
  game->last_action = last_action < UINT32_MAX ? (uint32_t)last_action : UINT32_MAX;
  commit(player);
}

// The library has checked the sender, the seat and the turn. The bytes may be anything.
static void answer(Player *player, const InstepRequest *request, const uint8_t *bytes,
                   uint32_t len) {
  InstepPeer peer = player->peer;
  Action action;
  memcpy(&action, bytes, sizeof action);
  // No move of this game may skip a check.
  bool is_action = request->kind == INSTEP_REQUEST_KIND_ACTION;
  bool is_move = is_action && len == sizeof action && request->waivers == 0;
  enum Verdict verdict = is_move ? game_judge(player->game, request->seat, action) : NOT_A_MOVE;
  if (verdict == LEGAL) {
    faults_hang(player, request->member != player->id);
    CHECK(instep_request_begin(peer, &action, sizeof action));
    execute_and_commit(player, action);
  } else {
    CHECK(instep_request_reject(peer, verdict));
  }
}

// Makes the entry that nobody will ask for, if the state calls for one: the end of the match, the
// end or start of a turn, or the move of a seat that the AI plays.
static void follow_up(Player *player) {
  const Game *game = player->game;
  uint32_t seat = game_active_seat(game);
  if (game_is_over(game)) {
    faults_hang(player, false);
    CHECK(instep_match_begin_end(player->peer));
    faults_strike(player);
    commit(player);
  } else if (seat == INSTEP_NO_SEAT || (session_seat(player, seat).is_ai && play_think(player))) {
    Action action = seat == INSTEP_NO_SEAT ? game_follow_up(game) : bot_move(game, seat);
    CHECK(instep_action_begin(player->peer, seat, &action, sizeof action));
    execute_and_commit(player, action);
  }
}

void host_update(Player *player) {
  if (session_is_before_match(player)) {
    Opening opening;
    if (lobby_gather(player, &opening)) start(player, &opening);
    return;
  }

  InstepRequest request = {.struct_size = sizeof request};
  uint8_t bytes[PAYLOAD_BYTES] = {0};
  uint32_t len;
  while (!faults_hold_match(player) &&
         CHECK(instep_request_next(player->peer, &request, bytes, sizeof bytes, &len))) {
    answer(player, &request, bytes, len);
  }

  if (session_info(player).is_host_ready && !faults_hold_match(player)) follow_up(player);
}

#include "faults.h"

#include <inttypes.h>

#include "news.h"
#include "note.h"
#include "os.h"

enum { STALL_MS = SILENCE_MS + 1500, ACTIONS_WHILE_AWAY = 6 };

static bool is_due(const Game *game, uint64_t *action) {
  if (game->actions < *action) return false;
  *action = NEVER;
  return true;
}

// As a stray pointer would, behind the library's back.
static void corrupt(Game *game) {
  game->map[TILES / 2].walls ^= 0x10;
  if (game->blob.len > 0) game->blob.bytes[game->blob.len / 2] ^= 0x10;
}

void faults_strike(Player *player) {
  Game *game = &player->game;
  Name name = name_of(player->peer, player->id);
  if (is_due(game, &player->options.corrupt_at)) {
    note("fault", "%s corrupts its own memory at action %" PRIu32, name.text, game->actions);
    corrupt(game);
  }
  if (is_due(game, &player->options.stall_at)) {
    note("fault", "%s blocks its thread for %d ms at action %" PRIu32 "; silence times out at %d",
         name.text, STALL_MS, game->actions, SILENCE_MS);
    os_sleep_ms(STALL_MS);
  }
}

void faults_hang(Player *player, bool is_request_open) {
  const Game *game = &player->game;
  if (!(is_request_open || game_is_over(game)) || !is_due(game, &player->options.hang_at)) return;
  note("fault", "%s hangs at action %" PRIu32 ", %s", name_of(player->peer, player->id).text,
       game->actions, is_request_open ? "with a request in flight" : "before the last entry");
  for (;;) os_sleep_ms(STALL_MS);
}

void faults_see_seat(Player *player, bool is_ai) {
  if (is_ai) player->options.hold_at = (uint64_t)player->game.actions + ACTIONS_WHILE_AWAY;
  else player->options.awaits_return = false;
}

bool faults_hold_match(const Player *player) {
  const Game *game = &player->game;
  return player->options.awaits_return && game->turn > 0 &&
         (game->actions >= player->options.hold_at || game_is_over(game));
}

#include "faults.h"

#include <inttypes.h>
#include <stdio.h>

#include "news.h"
#include "note.h"
#include "os.h"

enum { STALL_MS = SILENCE_MS + 1500, STEPS_WHILE_AWAY = 6 };

static bool is_due(uint32_t steps, uint64_t *step) {
  if (steps < *step) return false;
  *step = NEVER;
  return true;
}

void faults_strike(Player *player) {
  uint32_t steps = game_standing(player->game).steps;
  if (is_due(steps, &player->options.corrupt_at)) {
    note("fault", "%s corrupts its own memory at %s %" PRIu32,
         name_of(player->peer, player->id).text, ABOUT.step, steps);
    game_corrupt(player->game);
  }
  if (is_due(steps, &player->options.stall_at)) {
    note("fault", "%s blocks its thread for %d ms at %s %" PRIu32 "; silence times out at %d",
         name_of(player->peer, player->id).text, STALL_MS, ABOUT.step, steps, SILENCE_MS);
    os_sleep_ms(STALL_MS);
  }
  if (is_due(steps, &player->options.wait_at)) {
    note("fault", "%s waits at %s %" PRIu32, name_of(player->peer, player->id).text, ABOUT.step,
         steps);
    (void)getchar();
  }
}

void faults_hang(Player *player, bool is_request_open) {
  Standing game = game_standing(player->game);
  const char *moment = is_request_open                ? "with a request in flight"
                       : game.is_over                 ? "before the last entry"
                       : player->options.mode != TURN ? "in full flight"
                                                      : NULL;
  if (!moment || !is_due(game.steps, &player->options.hang_at)) return;
  note("fault", "%s hangs at %s %" PRIu32 ", %s", name_of(player->peer, player->id).text,
       ABOUT.step, game.steps, moment);
  for (;;) os_sleep_ms(STALL_MS);
}

void faults_see_seat(Player *player, bool is_ai) {
  uint64_t steps = game_standing(player->game).steps;
  if (is_ai) player->options.hold_at = steps + STEPS_WHILE_AWAY;
  else player->options.awaits_return = false;
}

bool faults_hold_match(const Player *player) {
  Standing game = game_standing(player->game);
  return player->options.awaits_return && game.is_open &&
         (game.steps >= player->options.hold_at || game.is_over);
}

void faults_pause_match(Player *player) {
  if (player->is_holding == faults_hold_match(player)) return;
  player->is_holding = !player->is_holding;
  CHECK(instep_match_set_tempo(player->peer, player->is_holding, 100));
}

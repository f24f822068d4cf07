#include "bot.h"

#include <limits.h>

Action bot_move(const Game *game, uint32_t seat) {
  Action best = {PASS, 0};
  int best_worth = INT_MIN;
  for (uint32_t i = 0; i < TILES; i++) {
    // Starting somewhere else each time spreads the ties over the map.
    Action move = {ATTACK, (uint8_t)((game->actions * 67 + i) % TILES)};
    if (game_judge(game, seat, move) != LEGAL) continue;
    bool is_enemy = game->map[move.tile].owner != NOBODY;
    int worth = game_odds(game, seat, move.tile) + is_enemy;
    if (worth > best_worth) {
      best = move;
      best_worth = worth;
    }
  }
  return best;
}

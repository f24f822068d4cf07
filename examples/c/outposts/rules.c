#include "rules.h"

#include "../common/dice.h"
#include "../common/note.h"

enum { MOVES_PER_TURN = 4, MAX_WALLS = 2, DIE_SIDES = 6 };

static void start_turn(Game *game) {
  game->turn++;
  game->is_in_turn = true;
  game->moves_left = MOVES_PER_TURN;
}

static uint8_t seat_in_turn(const Game *game) {
  return (uint8_t)((game->turn - 1) % game->seat_count);
}

void game_open(Game *game, uint64_t seed) {
  InstepStream dice;
  CHECK(instep_stream_create(seed, &dice));
  for (uint32_t tile = 0; tile < TILES; tile++) {
    uint32_t height = roll(dice, 10);
    game->map[tile] = (Tile){height == 0 ? WATER : height < 8 ? PLAIN : HILL, NOBODY, 0};
  }
  for (uint8_t seat = 0; seat < game->seat_count;) {
    Tile *tile = &game->map[roll(dice, TILES)];
    if (tile->owner == NOBODY) *tile = (Tile){CAPITAL, seat++, 0};
  }
  CHECK(instep_stream_destroy(dice));
  start_turn(game);
}

bool game_is_over(const Game *game) {
  return game->actions >= game->last_action;
}

uint32_t game_active_seat(const Game *game) {
  return game->moves_left > 0 && !game_is_over(game) ? seat_in_turn(game) : INSTEP_NO_SEAT;
}

Action game_follow_up(const Game *game) {
  return (Action){game->is_in_turn ? TURN_END : TURN_START, 0};
}

// How many of the four tiles beside `tile` the seat owns.
static int support(const Game *game, uint32_t seat, uint32_t tile) {
  uint32_t x = tile % MAP_WIDTH, y = tile / MAP_WIDTH;
  return (x > 0 && game->map[tile - 1].owner == seat) +
         (x < MAP_WIDTH - 1 && game->map[tile + 1].owner == seat) +
         (y > 0 && game->map[tile - MAP_WIDTH].owner == seat) +
         (y < MAP_HEIGHT - 1 && game->map[tile + MAP_WIDTH].owner == seat);
}

enum Verdict game_judge(const Game *game, uint32_t seat, Action action) {
  if (seat != game_active_seat(game)) return NOT_ITS_TURN;
  if (action.kind == PASS) return LEGAL;
  if (action.kind != ATTACK || action.tile >= TILES) return NOT_A_MOVE;
  Tile target = game->map[action.tile];
  if (target.owner == seat || target.terrain == WATER || target.terrain == CAPITAL) {
    return NO_TARGET;
  }
  return support(game, seat, action.tile) > 0 ? LEGAL : OUT_OF_REACH;
}

int game_odds(const Game *game, uint32_t seat, uint32_t tile) {
  Tile target = game->map[tile];
  return 1 + support(game, seat, tile) - target.walls - (target.terrain == HILL);
}

static void attack(Game *game, uint32_t tile, InstepPeer dice) {
  uint8_t seat = seat_in_turn(game);
  // One roll to a statement: C leaves the order within an expression to the compiler.
  int attacker = (int)roll(dice, DIE_SIDES);
  int defender = (int)roll(dice, DIE_SIDES);
  if (attacker + game_odds(game, seat, tile) >= defender) {
    game->map[tile].owner = seat;
    game->map[tile].walls = 0;
  }
  game->moves_left--;
}

static void end_turn(Game *game) {
  for (Tile *tile = game->map; tile < game->map + TILES; tile++) {
    if (tile->owner == seat_in_turn(game) && tile->walls < MAX_WALLS) tile->walls++;
  }
  game->is_in_turn = false;
}

void game_execute(Game *game, Action action, InstepPeer dice) {
  switch (action.kind) {
    case ATTACK: attack(game, action.tile, dice); break;
    case PASS: game->moves_left = 0; break;
    case TURN_END: end_turn(game); break;
    case TURN_START: start_turn(game); break;
  }
  if (game->blob.bytes) blob_edit(&game->blob, dice);
  game->actions++;
}

uint32_t game_land(const Game *game, uint32_t seat) {
  uint32_t land = 0;
  for (uint32_t tile = 0; tile < TILES; tile++) land += game->map[tile].owner == seat;
  return land;
}

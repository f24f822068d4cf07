// The game: each seat spreads from its capital by attacking the tiles beside its land.
//
// The rules are deterministic. They read only the state, the action and the dice, and know nothing
// of the network.

#ifndef RULES_H
#define RULES_H

#include "../common/blob.h"
#include "../common/game.h"

enum { MAP_WIDTH = 20, MAP_HEIGHT = 8, TILES = MAP_WIDTH * MAP_HEIGHT };
enum { NOBODY = 0xff };

enum Terrain { WATER, PLAIN, HILL, CAPITAL, TERRAINS };

typedef struct Tile {
  uint8_t terrain;
  uint8_t owner;  // A seat, or NOBODY.
  uint8_t walls;
} Tile;

struct Game {
  uint32_t actions;      // How many have been executed, follow-ups included.
  uint32_t last_action;  // The game is over after so many.
  uint32_t turn;         // From 1; it is 0 until the game opens.
  uint8_t is_in_turn;
  uint8_t moves_left;
  uint8_t seat_count;
  uint8_t banners[MAX_SEATS];  // The character that marks each seat's land.
  Tile map[TILES];
  Blob blob;
};

// A seat attacks or passes. The host adds the two follow-ups, which belong to no seat.
enum ActionKind { ATTACK, PASS, TURN_END, TURN_START };

// Bytes only, so that an action is its own serialized form on every machine.
typedef struct Action {
  uint8_t kind;
  uint8_t tile;
} Action;

// What the host says of a move. A rejected player gets it as the game's code.
enum Verdict { LEGAL, NOT_A_MOVE, NOT_ITS_TURN, NO_TARGET, OUT_OF_REACH, NOT_DUE };

// Draws a map and starts the first turn, in a game whose seats and banners are set.
void game_open(Game *game, uint64_t seed);

bool game_is_over(const Game *game);

// The seat that is to move, or INSTEP_NO_SEAT when a follow-up or the end is due.
uint32_t game_active_seat(const Game *game);

// The follow-up that is due when no seat is active. It comes from the state alone, so a host can
// work it out afresh after any load.
Action game_follow_up(const Game *game);

// Whether `seat` may make this move now. The action may hold any bytes.
enum Verdict game_judge(const Game *game, uint32_t seat, Action action);

// Executes a legal move or a follow-up.
void game_execute(Game *game, Action action, InstepPeer dice);

// What an attack by `seat` adds to its roll, less what the defence adds to its own.
int game_odds(const Game *game, uint32_t seat, uint32_t tile);

uint32_t game_land(const Game *game, uint32_t seat);

#endif

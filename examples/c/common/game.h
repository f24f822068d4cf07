// What the code in this folder needs to know of a game. Each game defines these in its main.c.

#ifndef GAME_H
#define GAME_H

#include <stdbool.h>
#include <stdint.h>

#include "instep.h"

enum { MAX_SEATS = INSTEP_MAX_MEMBERS };

// What a player can choose from in the lobby: one character for each seat.
#define BANNERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789@&"

enum Mode { TURN, LOCKSTEP, STATE_SYNC };

typedef struct About {
  const char *name;
  const char *program;
  const char *step;  // What it calls a step of its match: an action, or a frame.
  uint32_t steps;    // A match's length, by default.
  enum Mode mode;    // By default.
} About;

extern const About ABOUT;

// All that the players share.
typedef struct Game Game;

typedef struct Standing {
  bool is_open;  // Until it is, there is no state.
  bool is_over;
  uint32_t seat_count;
  uint32_t steps;
} Standing;

Standing game_standing(const Game *game);

// Flips a bit, as a stray pointer would, behind the library's back.
void game_corrupt(Game *game);

#endif

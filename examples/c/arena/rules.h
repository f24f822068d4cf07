// The game: ships race for orbs, and bump each other out of the way.
//
// The rules are deterministic. They read only the state, the inputs and the dice, and use no
// floats. examples/love/rules.lua is the same game: change both.

#ifndef RULES_H
#define RULES_H

#include "../common/blob.h"
#include "../common/game.h"

enum { RATE = 30, WIDTH = 32, HEIGHT = 18, ORBS = 12 };

// An input is one byte: the directions that are held from now on, or DASH, which is a tap.
enum { LEFT = 1, RIGHT = 2, UP = 4, DOWN = 8, DASH = 16 };

typedef struct Ship {
  InstepVec2 position;
  InstepVec2 velocity;
  InstepFixed heading;
  uint32_t score;
  uint8_t keys;      // Only changes travel, so what is held is part of the state.
  uint8_t recharge;  // The frames until it can dash again.
  uint8_t banner;
} Ship;

typedef struct Orb {
  InstepVec2 position;
  bool exists;
} Orb;

struct Game {
  uint32_t frame;       // How many have been run.
  uint32_t last_frame;  // The game is over after so many.
  uint32_t seat_count;  // It is 0 until the game opens.
  Ship ships[MAX_SEATS];
  Orb orbs[ORBS];
  Blob blob;
};

// Puts the ships in a ring.
void game_open(Game *game, uint32_t frames, const uint8_t *banners, uint32_t seat_count);

bool game_is_over(const Game *game);

// Runs a frame, once the ships have taken its inputs.
void game_step(Game *game, InstepPeer dice);

// The input may hold any bytes. What makes no sense is ignored, on every peer alike.
void ship_take(Ship *ship, const uint8_t *input, uint32_t len);

// Flies on as if it were alone.
void ship_fly(Ship *ship, InstepFixed seconds);

#endif

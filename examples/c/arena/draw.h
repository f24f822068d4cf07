// The arena, on stdout. Floats are for drawing only, and never go back into the state.

#ifndef DRAW_H
#define DRAW_H

#include "rules.h"

InstepPose draw_pose(const Ship *ship);

// On a terminal, draws the arena in place, below the notes so far, with a pose for each seat.
void draw_live(const Game *game, const InstepPose *poses);

// Draws the arena so that it stays.
void draw_final(const Game *game);

#endif

// The map, on stdout.

#ifndef DRAW_H
#define DRAW_H

#include "rules.h"

// On a terminal, draws the map in place, below the notes so far. A log gets only the opening map.
void draw_live(const Game *game);

// Draws the map so that it stays.
void draw_final(const Game *game);

#endif

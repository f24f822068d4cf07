// The bot that flies for each player, and as the AI for a seat whose player is away.

#ifndef PILOT_H
#define PILOT_H

#include "rules.h"

// The directions to hold, and DASH if it is to dash. It depends only on the state, as it must: in
// lockstep, every peer runs the AI for itself.
uint8_t pilot_choose(const Game *game, uint32_t seat);

#endif

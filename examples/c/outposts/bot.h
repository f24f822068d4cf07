// The bot that chooses each player's moves.

#ifndef BOT_H
#define BOT_H

#include "rules.h"

// A legal move for the active seat. It depends only on the state, so one seed gives one match.
Action bot_move(const Game *game, uint32_t seat);

#endif

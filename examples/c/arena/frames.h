// What both modes do: sending inputs, running a frame on them, and a match's first and last entry.

#ifndef FRAMES_H
#define FRAMES_H

#include "../common/lobby.h"
#include "rules.h"

// Sends what our bot chooses, if we play a seat. Call it once an update.
void frames_send_input(Player *player);

// Runs the frame in hand: in lockstep the entry just taken, and in state sync the begun tick.
void frames_run(Player *player);

// Plants any fault that is due, and notes our progress. Call it when the state has moved on.
void frames_observe(Player *player);

// Host: writes the opening state, and commits the first entry.
void frames_open(Player *player, const Opening *opening);

// Ends the match if the game is over, and we are the host. That may be any player by now.
void frames_end_when_over(Player *player);

#endif

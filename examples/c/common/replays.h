// Watching, verifying and sync-testing a replay.
//
// A replay stands in for the host, so a game's loop loads and applies as it does for any
// member. Only a verifier does more: it asks the rules about each entry.

#ifndef REPLAYS_H
#define REPLAYS_H

#include "player.h"

// Starts what the command line asks for, in place of entering a lobby.
void replays_start(const Player *player);

// Once the match has ended: says what a verifier or a sync test found, and gives the exit code.
int replays_conclude(const Player *player);

#endif

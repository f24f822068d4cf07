// What only the host does: it starts the match, answers requests, and makes every entry.
//
// Any player may become the host, or stop being it, in the middle of a match. So nothing here is
// remembered from one frame to the next: what is due follows from the game's state and the seats.

#ifndef HOST_H
#define HOST_H

#include "player.h"

// Call it once a frame, on every player. On a member it does nothing.
void host_update(Player *player);

#endif

// What only the host does: it starts the match, answers requests, and makes every entry.
//
// Any player may become the host, or stop being it, in the middle of a match. So nothing here is
// remembered from one update to the next: what is due follows from the game's state and the seats.

#ifndef HOST_H
#define HOST_H

#include "../common/player.h"

// Call it once an update, on every player. A member only chooses its banner here.
void host_update(Player *player);

#endif

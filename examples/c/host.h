// What only the host does: it starts the match, answers requests, and makes every entry.

#ifndef HOST_H
#define HOST_H

#include "player.h"

// Call it once a frame.
void host_update(Player *player);

#endif

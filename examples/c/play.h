// The netcode loop that every player runs. Start reading at `play_match`.

#ifndef PLAY_H
#define PLAY_H

#include "player.h"

// Runs frames, from entering the lobby until the match has finished.
void play_match(Player *player);

// The member that holds a seat.
uint64_t play_holder(InstepPeer peer, uint32_t seat);

// Shows the state after an action or a load.
void play_show(const Player *player);

#endif

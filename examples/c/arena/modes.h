// The netcode loops. Each runs until the match has finished, or the replay has ended.

#ifndef MODES_H
#define MODES_H

#include "../common/player.h"

void lockstep_play(Player *player);
void state_sync_play(Player *player);

#endif

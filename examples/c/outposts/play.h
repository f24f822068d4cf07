// The netcode loop that every player runs. Start reading at `play_match`.

#ifndef PLAY_H
#define PLAY_H

#include "../common/player.h"

// Updates, until the match has finished or the replay has ended.
void play_match(Player *player);

// Lets the bot think for an update, and says whether it is ready to move.
bool play_think(Player *player);

// Shows the state after an action or a load.
void play_show(const Player *player);

#endif

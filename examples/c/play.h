// The netcode loop that every player runs. Start reading at `play_match`.

#ifndef PLAY_H
#define PLAY_H

#include "player.h"

// Runs frames, until the match has finished and the lobby is closed, or the replay has ended.
void play_match(Player *player);

InstepPeerInfo play_info(const Player *player);

bool play_is_before_match(const Player *player, InstepPeerInfo info);

// Who holds a seat, and whether the AI plays it for now.
InstepSeat play_seat(const Player *player, uint32_t seat);

// Lets the bot think for a frame, and says whether it is ready to move.
bool play_think(Player *player);

// Shows the state after an action or a load.
void play_show(const Player *player);

#endif

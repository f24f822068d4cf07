// Before the match: entering a lobby, and choosing banners that differ.

#ifndef LOBBY_H
#define LOBBY_H

#include "player.h"

// Makes the peer, and starts to create or join a lobby, unless we are to wait for an invite.
void lobby_enter(Player *player);

// Host: invites the friend of `--invite`, if there is one.
void lobby_invite(const Player *player);

// Joins the lobby of an invite that the player accepted in Steam, unless we have a lobby.
void lobby_follow_invite(const Player *player, uint64_t lobby);

// Asks the host for a banner that nobody has, unless we have one.
void lobby_choose(Player *player);

// Host: whether `choice` is a banner that is free.
bool lobby_allows(InstepPeer peer, const uint8_t *choice, uint32_t len);

// Host: if all the players are in and have chosen, gives each a seat in the order of their
// banners, in `seats` and in the game.
bool lobby_assign_seats(Player *player, InstepSeat *seats);

#endif

// Before the match: entering a lobby, and choosing banners that differ.

#ifndef LOBBY_H
#define LOBBY_H

#include "player.h"

// How a match opens. The seats are in the order of their banners.
typedef struct Opening {
  uint64_t seed;
  uint32_t steps;
  uint32_t seat_count;
  uint8_t banners[MAX_SEATS];
} Opening;

// For a replay it is an offline peer, which has no socket.
void lobby_make_peer(Player *player);

// Starts to create or join a lobby, unless we are to wait for an invite.
void lobby_enter(const Player *player);

// Host, once the lobby is created: sets its terms, and invites the friend of `--invite`.
void lobby_open(const Player *player);

// Joins the lobby of an invite that the player accepted in Steam, unless we have a lobby.
void lobby_follow_invite(const Player *player, uint64_t lobby);

// Call it once an update, before the match. It asks for a banner, and as the host answers those
// who ask. When enough have one, the host begins the match's first entry, and this gives true:
// write the opening state, and commit.
bool lobby_gather(Player *player, Opening *opening);

#endif

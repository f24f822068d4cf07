// Before the match: entering a lobby, and choosing banners that differ.

#ifndef LOBBY_H
#define LOBBY_H

#include "player.h"

typedef struct Terms {
  uint64_t players;
  uint64_t actions;
  uint64_t seed;
} Terms;

// For a replay it is an offline peer, which has no socket.
void lobby_make_peer(Player *player);

// Starts to create or join a lobby, unless we are to wait for an invite.
void lobby_enter(const Player *player);

// Host, once the lobby is created: sets its terms, and invites the friend of `--invite`.
void lobby_open(const Player *player);

// The terms are the lobby's settings, so whoever is the host by then can start the match.
Terms lobby_terms(InstepPeer peer);

// Joins the lobby of an invite that the player accepted in Steam, unless we have a lobby.
void lobby_follow_invite(const Player *player, uint64_t lobby);

// Asks the host for a banner that nobody has, unless we have one.
void lobby_choose(Player *player);

// Host: whether `choice` is a banner that is free.
bool lobby_allows(InstepPeer peer, const uint8_t *choice, uint32_t len);

// Host: gives each player who has chosen a seat, in the order of their banners, in `seats` and in
// the game.
void lobby_assign_seats(Player *player, InstepSeat *seats);

#endif

// Faults that the command line plants, to show that a match survives them. A real game has none
// of this.

#ifndef FAULTS_H
#define FAULTS_H

#include "player.h"

// Corrupts or stalls, once, if that is due. Call it between executing an entry and writing the
// state.
void faults_strike(Player *player);

// If a hang is due, never returns, so that the process can be killed at this very point. In a game
// of turns, a hang waits for an open request, or failing that for the game to be over.
void faults_hang(Player *player, bool is_request_open);

// Takes note of a seat that has changed hands.
void faults_see_seat(Player *player, bool is_ai);

// Whether the host is to make no entry for now. Bots are so quick that the match would otherwise
// be over before a killed player is back.
bool faults_hold_match(const Player *player);

// In real time: pauses the match for as long as it is to be held. Call it on a host that is ready.
void faults_pause_match(Player *player);

#endif

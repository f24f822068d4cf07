// What a player does whatever the game: it starts, reacts to the lobby and to faults, and leaves.

#ifndef SESSION_H
#define SESSION_H

#include "blob.h"
#include "player.h"

// How long a player sleeps between two updates.
enum { UPDATE_MS = 4 };

// Reads the command line, and the file of `--state` into `blob`. Then makes the peer, and starts
// to enter a lobby or a replay.
void session_open(Player *player, char **arguments, Blob *blob);

// Takes the next event, tells of it, and does what any game would. A LOAD is left to the caller.
bool session_next_event(Player *player, InstepEvent *event);

// Sleeps until the next update, unless nobody watches.
void session_rest(const Player *player);

// Once the player is finished: closes the lobby and the peer, and gives the exit code.
int session_close(Player *player);

InstepPeerInfo session_info(const Player *player);

bool session_is_before_match(const Player *player);

bool session_is_playing(const Player *player);

// Who holds a seat, and whether the AI plays it for now.
InstepSeat session_seat(const Player *player, uint32_t seat);

// The seat that we play at present, or INSTEP_NO_SEAT.
uint32_t session_own_seat(const Player *player);

#endif

// One process's player: its peer, its copy of the game, and what it is waiting for.

#ifndef PLAYER_H
#define PLAYER_H

#include "instep.h"
#include "options.h"
#include "rules.h"

// The peer's limits. A buffer of PAYLOAD_BYTES holds any event, request or action.
enum { PAYLOAD_BYTES = 4096, NAME_BYTES = 128, SILENCE_MS = 5000 };

typedef struct Player {
  Options options;
  InstepPeer peer;
  uint64_t id;
  Game game;
  bool is_waiting;      // For the outcome of its request.
  uint32_t thought_ms;  // About its next move.
  bool is_finished;
} Player;

#endif

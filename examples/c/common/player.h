// One process's player: its peer, its copy of the game, and what it is waiting for.

#ifndef PLAYER_H
#define PLAYER_H

#include "game.h"
#include "options.h"

// The peer's limits. A buffer of PAYLOAD_BYTES holds any event, request or action.
enum { PAYLOAD_BYTES = 4096, NAME_BYTES = 128, SILENCE_MS = 5000 };

typedef struct Player {
  Options options;
  InstepPeer peer;
  uint64_t id;
  Game *game;
  InstepSave save;      // The match to go on with, or 0 for a new one.
  uint32_t saved_turn;  // Of its latest autosave.
  bool is_waiting;      // For the outcome of its request.
  uint32_t thought_ms;  // About its next move.
  uint32_t tapped_at;   // The frame of its latest tap.
  bool is_holding;      // Has paused the match, for `--await-return`.
  int reports_due;      // Desyncs that have yet to be reported on.
  bool is_finished;
} Player;

#endif

// The game's state as records of the store. Numbers are little-endian.
//
// - `game` 0: frame, last_frame and seat_count, in 32 bits each.
// - `ship` seat: position, velocity and heading in 64 bits each; score in 32; keys, recharge and
//   banner in a byte each.
// - `orb` slot: its position, for as long as it exists.
// - `blob` 0: the blob, if the game has one.

#ifndef RECORDS_H
#define RECORDS_H

#include "rules.h"

// Writes the whole state.
void records_write(const Game *game, InstepPeer peer);

// Answers a LOAD event: replaces the whole state with the store's.
void records_load(Game *game, InstepPeer peer, uint64_t load_id);

// Brings one part of the state up to date with the store, where its record may have been removed.
void records_read_one(Game *game, InstepPeer peer, const char *table, uint64_t id);

// Writes the blob to a file, or if there is none, the other records. It reads the game's own
// memory, and not the store.
void records_write_file(const Game *game, const char *path);

#endif

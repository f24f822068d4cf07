// The game's state as records of the store.
//
// - `game` 0: actions, last_action and turn in 32 bits each, little-endian; is_in_turn, moves_left
//   and seat_count in a byte each; 64 banners.
// - `row` y: terrain, owner and walls in a byte each, for each tile.
// - `blob` 0: the blob, if the game has one.

#ifndef RECORDS_H
#define RECORDS_H

#include "../common/store.h"
#include "rules.h"

// Writes the whole state. A larger game would write only the records that an action touched.
void records_write(const Game *game, InstepPeer peer);

// Replaces the whole state with the source's.
void records_read(Game *game, ReadRecord *read, uint64_t source);

// Writes the blob to a file, or if there is none, the other records. It reads the game's own
// memory, and not the store.
void records_write_file(const Game *game, const char *path);

#endif

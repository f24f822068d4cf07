// The game's state as records of the store.
//
// - `game` 0: actions, last_action and turn in 32 bits each, little-endian; is_in_turn, moves_left
//   and seat_count in a byte each; 64 banners.
// - `row` y: terrain, owner and walls in a byte each, for each tile.
// - `blob` 0: the blob, if the game has one.
//
// Every byte is hashed, so none may depend on a struct's padding or the machine's byte order.

#ifndef RECORDS_H
#define RECORDS_H

#include "rules.h"

// Writes the whole state. A larger game would write only the records that an action touched.
void records_write(const Game *game, InstepPeer peer);

// `instep_store_read`, whose source is a peer, or `instep_save_read`, whose source is a save.
typedef InstepStatus ReadRecord(uint64_t source, const char *table, uint32_t table_len, uint64_t id,
                                void *buffer, uint32_t capacity, uint32_t *len);

// Replaces the whole state with the source's.
void records_read(Game *game, ReadRecord *read, uint64_t source);

// Writes the blob to a file, or if there is none, the other records. It reads the game's own
// memory, and not the store.
void records_write_file(const Game *game, const char *path);

#endif

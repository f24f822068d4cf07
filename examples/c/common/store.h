// Helpers for writing a state as records, and reading it back.
//
// Every byte is hashed, so none may depend on a struct's padding or the machine's byte order.

#ifndef STORE_H
#define STORE_H

#include "blob.h"

// A table's name, as a pointer and a length.
#define TABLE(name) name, sizeof name - 1

// Little-endian, in `size` bytes. Each moves its pointer on.
void put_number(uint8_t **to, uint64_t value, int size);
uint64_t take_number(const uint8_t **from, int size);

// `instep_store_read`, whose source is a peer, or `instep_save_read`, whose source is a save.
typedef InstepStatus ReadRecord(uint64_t source, const char *table, uint32_t table_len, uint64_t id,
                                void *buffer, uint32_t capacity, uint32_t *len);

// Fails unless the record exists, and has this size.
void store_read_exactly(ReadRecord *read, uint64_t source, const char *table, uint32_t table_len,
                        uint64_t id, uint8_t *to, uint32_t size);

// The blob is record 0 of `blob`, if the game has one.
void store_write_blob(const Blob *blob, InstepPeer peer);
void store_read_blob(Blob *blob, ReadRecord *read, uint64_t source);

#endif

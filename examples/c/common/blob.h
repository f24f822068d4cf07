// A file's bytes as part of the state. It stands in for the one big blob that many games
// serialize, and shows what such a state costs to hash, send and repair.

#ifndef BLOB_H
#define BLOB_H

#include <stdint.h>

#include "instep.h"

// Leaves room in the store's 256 MiB for the other records.
#define BLOB_MAX_BYTES (255u << 20)

// Until it is first resized, `bytes` is null, and the game has no blob.
typedef struct Blob {
  uint8_t *bytes;
  uint32_t len;
  uint32_t capacity;
} Blob;

// Keeps the bytes that fit. Any new ones are undefined.
void blob_resize(Blob *blob, uint32_t len);

// Overwrites, inserts or removes a few bytes, as the draws from `dice` decide.
void blob_edit(Blob *blob, InstepPeer dice);

// Flips a bit, if there is one.
void blob_corrupt(Blob *blob);

void blob_read_file(Blob *blob, const char *path);
void blob_write_file(const Blob *blob, const char *path);
void blob_free(Blob *blob);

#endif

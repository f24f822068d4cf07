#include "blob.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "dice.h"
#include "note.h"

enum { MAX_EDIT_BYTES = 64, READ_BYTES = 1 << 20 };
enum { OVERWRITE, INSERT, REMOVE, EDIT_KINDS };

void blob_resize(Blob *blob, uint32_t len) {
  if (len >= blob->capacity) {
    blob->capacity = len + len / 4 + MAX_EDIT_BYTES;
    blob->bytes = realloc(blob->bytes, blob->capacity);
    if (!blob->bytes) fail("there is no memory for a state of %lu bytes", (unsigned long)len);
  }
  blob->len = len;
}

void blob_edit(Blob *blob, InstepPeer dice) {
  uint32_t kind = roll(dice, EDIT_KINDS);
  uint32_t count = 1 + roll(dice, MAX_EDIT_BYTES);
  if (count > blob->len) kind = INSERT;
  if (kind == INSERT && blob->len + count > BLOB_MAX_BYTES) kind = REMOVE;

  uint32_t removed = kind == INSERT ? 0 : count;
  uint32_t added = kind == REMOVE ? 0 : count;
  uint32_t at = roll(dice, blob->len - removed + 1);
  uint32_t tail = blob->len - at - removed;
  // Shrinking never moves the bytes, so the tail is still there to be copied.
  blob_resize(blob, at + added + tail);
  memmove(blob->bytes + at + added, blob->bytes + at + removed, tail);
  CHECK(instep_random_fill(dice, blob->bytes + at, added));
}

void blob_corrupt(Blob *blob) {
  if (blob->len > 0) blob->bytes[blob->len / 2] ^= 0x10;
}

void blob_read_file(Blob *blob, const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file) fail("cannot read %s: %s", path, strerror(errno));
  blob->len = 0;
  while (!feof(file)) {
    uint32_t at = blob->len;
    blob_resize(blob, at + READ_BYTES);
    blob->len = at + (uint32_t)fread(blob->bytes + at, 1, READ_BYTES, file);
    if (ferror(file)) fail("cannot read %s: %s", path, strerror(errno));
    if (blob->len > BLOB_MAX_BYTES) {
      fail("%s is larger than %u MiB; use a smaller file", path, BLOB_MAX_BYTES >> 20);
    }
  }
  fclose(file);
}

void blob_write_file(const Blob *blob, const char *path) {
  FILE *file = fopen(path, "wb");
  if (!file || fwrite(blob->bytes, 1, blob->len, file) != blob->len || fclose(file) != 0) {
    fail("cannot write %s: %s", path, strerror(errno));
  }
}

void blob_free(Blob *blob) {
  free(blob->bytes);
  *blob = (Blob){0};
}

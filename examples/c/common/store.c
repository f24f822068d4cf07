#include "store.h"

#include <stddef.h>

#include "note.h"

void put_number(uint8_t **to, uint64_t value, int size) {
  for (int i = 0; i < size; i++) *(*to)++ = (uint8_t)(value >> 8 * i);
}

uint64_t take_number(const uint8_t **from, int size) {
  uint64_t value = 0;
  for (int i = 0; i < size; i++) value |= (uint64_t)*(*from)++ << 8 * i;
  return value;
}

void store_read_exactly(ReadRecord *read, uint64_t source, const char *table, uint32_t table_len,
                        uint64_t id, uint8_t *to, uint32_t size) {
  uint32_t len;
  if (!CHECK(read(source, table, table_len, id, to, size, &len)) || len != size) {
    fail("the state to load lacks a whole `%s` record", table);
  }
}

void store_write_blob(const Blob *blob, InstepPeer peer) {
  if (blob->bytes) CHECK(instep_store_write(peer, TABLE("blob"), 0, blob->bytes, blob->len));
}

void store_read_blob(Blob *blob, ReadRecord *read, uint64_t source) {
  // With no buffer, a read gives the size.
  uint32_t len;
  InstepStatus status = read(source, TABLE("blob"), 0, NULL, 0, &len);
  if (status == INSTEP_STATUS_BUFFER_TOO_SMALL || CHECK(status)) {
    blob_resize(blob, len);
    store_read_exactly(read, source, TABLE("blob"), 0, blob->bytes, len);
  }
}

#include "records.h"

#include <string.h>

#include "note.h"

// A table's name, as a pointer and a length.
#define TABLE(name) name, sizeof name - 1

enum { GAME_BYTES = 3 * 4 + 3 + MAX_SEATS, ROW_BYTES = 3 * MAP_WIDTH };

static void put_u32(uint8_t *to, uint32_t value) {
  for (int i = 0; i < 4; i++) to[i] = (uint8_t)(value >> 8 * i);
}

static uint32_t get_u32(const uint8_t *from) {
  uint32_t value = 0;
  for (int i = 0; i < 4; i++) value |= (uint32_t)from[i] << 8 * i;
  return value;
}

static void encode_game(const Game *game, uint8_t *to) {
  put_u32(to, game->actions);
  put_u32(to + 4, game->last_action);
  put_u32(to + 8, game->turn);
  to[12] = game->is_in_turn;
  to[13] = game->moves_left;
  to[14] = game->seat_count;
  memcpy(to + 15, game->banners, MAX_SEATS);
}

static void decode_game(Game *game, const uint8_t *from) {
  game->actions = get_u32(from);
  game->last_action = get_u32(from + 4);
  game->turn = get_u32(from + 8);
  game->is_in_turn = from[12];
  game->moves_left = from[13];
  game->seat_count = from[14];
  memcpy(game->banners, from + 15, MAX_SEATS);
  if (game->seat_count == 0 || game->seat_count > MAX_SEATS) {
    fail("the state to load has %d seats", game->seat_count);
  }
}

static void encode_row(const Tile *row, uint8_t *to) {
  for (const Tile *tile = row; tile < row + MAP_WIDTH; tile++) {
    *to++ = tile->terrain;
    *to++ = tile->owner;
    *to++ = tile->walls;
  }
}

static void decode_row(Tile *row, const uint8_t *from) {
  for (Tile *tile = row; tile < row + MAP_WIDTH; tile++, from += 3) {
    *tile = (Tile){from[0], from[1], from[2]};
    if (tile->terrain >= TERRAINS || (tile->owner >= MAX_SEATS && tile->owner != NOBODY)) {
      fail("the state to load has a tile of terrain %d and owner %d", tile->terrain, tile->owner);
    }
  }
}

void records_write(const Game *game, InstepPeer peer) {
  uint8_t head[GAME_BYTES], row[ROW_BYTES];
  encode_game(game, head);
  CHECK(instep_store_write(peer, TABLE("game"), 0, head, sizeof head));
  for (uint32_t y = 0; y < MAP_HEIGHT; y++) {
    encode_row(game->map + y * MAP_WIDTH, row);
    CHECK(instep_store_write(peer, TABLE("row"), y, row, sizeof row));
  }
  if (game->blob.bytes) {
    CHECK(instep_store_write(peer, TABLE("blob"), 0, game->blob.bytes, game->blob.len));
  }
}

static void read_exactly(ReadRecord *read, uint64_t source, const char *table, uint32_t table_len,
                         uint64_t id, uint8_t *to, uint32_t size) {
  uint32_t len;
  if (!CHECK(read(source, table, table_len, id, to, size, &len)) || len != size) {
    fail("the state to load lacks a whole `%s` record", table);
  }
}

void records_read(Game *game, ReadRecord *read, uint64_t source) {
  // Nothing outlives a load, so a sync test finds any field that is not written.
  blob_free(&game->blob);
  *game = (Game){0};

  uint8_t head[GAME_BYTES], row[ROW_BYTES];
  read_exactly(read, source, TABLE("game"), 0, head, sizeof head);
  decode_game(game, head);
  for (uint32_t y = 0; y < MAP_HEIGHT; y++) {
    read_exactly(read, source, TABLE("row"), y, row, sizeof row);
    decode_row(game->map + y * MAP_WIDTH, row);
  }

  // With no buffer, a read gives the size.
  uint32_t len;
  InstepStatus status = read(source, TABLE("blob"), 0, NULL, 0, &len);
  if (status == INSTEP_STATUS_BUFFER_TOO_SMALL || CHECK(status)) {
    blob_resize(&game->blob, len);
    read_exactly(read, source, TABLE("blob"), 0, game->blob.bytes, len);
  }
}

void records_write_file(const Game *game, const char *path) {
  uint8_t bytes[GAME_BYTES + MAP_HEIGHT * ROW_BYTES];
  encode_game(game, bytes);
  for (uint32_t y = 0; y < MAP_HEIGHT; y++) {
    encode_row(game->map + y * MAP_WIDTH, bytes + GAME_BYTES + y * ROW_BYTES);
  }
  Blob records = {bytes, sizeof bytes, sizeof bytes};
  blob_write_file(game->blob.bytes ? &game->blob : &records, path);
}

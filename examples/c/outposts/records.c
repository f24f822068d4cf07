#include "records.h"

#include <string.h>

#include "../common/note.h"

enum { GAME_BYTES = 3 * 4 + 3 + MAX_SEATS, ROW_BYTES = 3 * MAP_WIDTH };

static void encode_game(const Game *game, uint8_t *to) {
  put_number(&to, game->actions, 4);
  put_number(&to, game->last_action, 4);
  put_number(&to, game->turn, 4);
  *to++ = game->is_in_turn;
  *to++ = game->moves_left;
  *to++ = game->seat_count;
  memcpy(to, game->banners, MAX_SEATS);
}

static void decode_game(Game *game, const uint8_t *from) {
  game->actions = (uint32_t)take_number(&from, 4);
  game->last_action = (uint32_t)take_number(&from, 4);
  game->turn = (uint32_t)take_number(&from, 4);
  game->is_in_turn = *from++;
  game->moves_left = *from++;
  game->seat_count = *from++;
  memcpy(game->banners, from, MAX_SEATS);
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
  store_write_blob(&game->blob, peer);
}

void records_read(Game *game, ReadRecord *read, uint64_t source) {
  // Nothing outlives a load, so a sync test finds any field that is not written.
  blob_free(&game->blob);
  *game = (Game){0};

  uint8_t head[GAME_BYTES], row[ROW_BYTES];
  store_read_exactly(read, source, TABLE("game"), 0, head, sizeof head);
  decode_game(game, head);
  for (uint32_t y = 0; y < MAP_HEIGHT; y++) {
    store_read_exactly(read, source, TABLE("row"), y, row, sizeof row);
    decode_row(game->map + y * MAP_WIDTH, row);
  }
  store_read_blob(&game->blob, read, source);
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

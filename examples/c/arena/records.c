#include "records.h"

#include <inttypes.h>
#include <string.h>

#include "../common/note.h"
#include "../common/store.h"

enum { GAME_BYTES = 3 * 4, SHIP_BYTES = 5 * 8 + 4 + 3, ORB_BYTES = 2 * 8 };

static void put_vector(uint8_t **to, InstepVec2 vector) {
  put_number(to, (uint64_t)vector.x, 8);
  put_number(to, (uint64_t)vector.y, 8);
}

static InstepVec2 take_vector(const uint8_t **from) {
  InstepFixed x = (InstepFixed)take_number(from, 8);
  return (InstepVec2){x, (InstepFixed)take_number(from, 8)};
}

// Each of these gives the end of what it wrote.
static uint8_t *encode_game(const Game *game, uint8_t *to) {
  put_number(&to, game->frame, 4);
  put_number(&to, game->last_frame, 4);
  put_number(&to, game->seat_count, 4);
  return to;
}

static uint8_t *encode_ship(const Ship *ship, uint8_t *to) {
  put_vector(&to, ship->position);
  put_vector(&to, ship->velocity);
  put_number(&to, (uint64_t)ship->heading, 8);
  put_number(&to, ship->score, 4);
  *to++ = ship->keys;
  *to++ = ship->recharge;
  *to++ = ship->banner;
  return to;
}

static uint8_t *encode_orb(const Orb *orb, uint8_t *to) {
  if (orb->exists) put_vector(&to, orb->position);
  return to;
}

void records_write(const Game *game, InstepPeer peer) {
  uint8_t bytes[SHIP_BYTES];
  encode_game(game, bytes);
  CHECK(instep_store_write(peer, TABLE("game"), 0, bytes, GAME_BYTES));
  for (uint32_t seat = 0; seat < game->seat_count; seat++) {
    encode_ship(&game->ships[seat], bytes);
    CHECK(instep_store_write(peer, TABLE("ship"), seat, bytes, SHIP_BYTES));
  }
  for (uint32_t slot = 0; slot < ORBS; slot++) {
    encode_orb(&game->orbs[slot], bytes);
    CHECK(game->orbs[slot].exists ? instep_store_write(peer, TABLE("orb"), slot, bytes, ORB_BYTES)
                                  : instep_store_remove(peer, TABLE("orb"), slot));
  }
  store_write_blob(&game->blob, peer);
}

static void read_game(Game *game, InstepPeer peer) {
  uint8_t bytes[GAME_BYTES];
  const uint8_t *from = bytes;
  store_read_exactly(instep_store_read, peer, TABLE("game"), 0, bytes, sizeof bytes);
  game->frame = (uint32_t)take_number(&from, 4);
  game->last_frame = (uint32_t)take_number(&from, 4);
  game->seat_count = (uint32_t)take_number(&from, 4);
  if (game->seat_count == 0 || game->seat_count > MAX_SEATS) {
    fail("the state to load has %" PRIu32 " seats", game->seat_count);
  }
}

static void read_ship(Ship *ship, InstepPeer peer, uint64_t seat) {
  uint8_t bytes[SHIP_BYTES];
  const uint8_t *from = bytes;
  store_read_exactly(instep_store_read, peer, TABLE("ship"), seat, bytes, sizeof bytes);
  ship->position = take_vector(&from);
  ship->velocity = take_vector(&from);
  ship->heading = (InstepFixed)take_number(&from, 8);
  ship->score = (uint32_t)take_number(&from, 4);
  ship->keys = *from++;
  ship->recharge = *from++;
  ship->banner = *from;
}

static void read_orb(Orb *orb, InstepPeer peer, uint64_t slot) {
  uint8_t bytes[ORB_BYTES] = {0};
  const uint8_t *from = bytes;
  uint32_t len;
  orb->exists = CHECK(instep_store_read(peer, TABLE("orb"), slot, bytes, sizeof bytes, &len));
  orb->position = take_vector(&from);
}

void records_read_one(Game *game, InstepPeer peer, const char *table, uint64_t id) {
  if (!strcmp(table, "game")) read_game(game, peer);
  if (!strcmp(table, "ship") && id < MAX_SEATS) read_ship(&game->ships[id], peer, id);
  if (!strcmp(table, "orb") && id < ORBS) read_orb(&game->orbs[id], peer, id);
  if (!strcmp(table, "blob")) store_read_blob(&game->blob, instep_store_read, peer);
}

void records_load(Game *game, InstepPeer peer, uint64_t load_id) {
  // Nothing outlives a load, so a sync test finds any field that is not written.
  blob_free(&game->blob);
  *game = (Game){0};

  read_game(game, peer);
  for (uint32_t seat = 0; seat < game->seat_count; seat++) {
    read_ship(&game->ships[seat], peer, seat);
  }
  for (uint32_t slot = 0; slot < ORBS; slot++) read_orb(&game->orbs[slot], peer, slot);
  store_read_blob(&game->blob, instep_store_read, peer);

  // Writing it back lets the library check that reading lost nothing.
  records_write(game, peer);
  CHECK(instep_match_loaded(peer, load_id));
}

void records_write_file(const Game *game, const char *path) {
  uint8_t bytes[GAME_BYTES + MAX_SEATS * SHIP_BYTES + ORBS * ORB_BYTES];
  uint8_t *end = encode_game(game, bytes);
  for (uint32_t seat = 0; seat < game->seat_count; seat++) {
    end = encode_ship(&game->ships[seat], end);
  }
  for (uint32_t slot = 0; slot < ORBS; slot++) end = encode_orb(&game->orbs[slot], end);
  Blob records = {bytes, (uint32_t)(end - bytes), sizeof bytes};
  blob_write_file(game->blob.bytes ? &game->blob : &records, path);
}

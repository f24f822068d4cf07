#include "frames.h"

#include <inttypes.h>
#include <stddef.h>

#include "../common/faults.h"
#include "../common/note.h"
#include "../common/session.h"
#include "pilot.h"
#include "records.h"

void frames_send_input(Player *player) {
  uint32_t seat = session_own_seat(player);
  if (seat >= player->game->seat_count) return;
  uint8_t choice = pilot_choose(player->game, seat), keys = choice & ~DASH, dash = DASH;
  // What is held travels only when it changes. A tap counts exactly once.
  CHECK(instep_input_set(player->peer, seat, &keys, 1));
  if (!(choice & DASH) || player->game->frame == player->tapped_at) return;
  player->tapped_at = player->game->frame;
  InstepStatus status = instep_input_send(player->peer, seat, &dash, 1);
  if (status != INSTEP_STATUS_BUSY) CHECK(status);
}

void frames_run(Player *player) {
  Game *game = player->game;
  if (game_is_over(game)) return;  // Frames keep coming until the host has ended the match.

  // A seat with no input, or one that is late, holds the keys that it held.
  uint8_t input[INSTEP_MAX_INPUT_BYTES];
  uint32_t seat, len;
  for (uint32_t i = 0; CHECK(instep_frame_input(player->peer, i, &seat, input, sizeof input, &len));
       i++) {
    if (seat < game->seat_count) ship_take(&game->ships[seat], input, len);
  }
  for (seat = 0; seat < game->seat_count; seat++) {
    InstepPresence presence;
    CHECK(instep_frame_presence(player->peer, seat, &presence));
    if (presence != INSTEP_PRESENCE_AI) continue;
    uint8_t choice = pilot_choose(game, seat), keys = choice & ~DASH, dash = DASH;
    ship_take(&game->ships[seat], &keys, 1);
    if (choice & DASH) ship_take(&game->ships[seat], &dash, 1);
  }
  game_step(game, player->peer);
}

void frames_observe(Player *player) {
  faults_strike(player);
  faults_hang(player, false);
  if (player->options.is_verbose) note("frame", "%" PRIu32, player->game->frame);
}

static void commit(const Player *player) {
  records_write(player->game, player->peer);
  // In real time no seat is active, and there are no turns.
  CHECK(instep_entry_commit(player->peer, NULL, 0, 0, INSTEP_CHECKPOINT_CHOICE_DEFAULT));
}

void frames_open(Player *player, const Opening *opening) {
  game_open(player->game, opening->steps, opening->banners, opening->seat_count);
  commit(player);
}

void frames_end_when_over(Player *player) {
  if (!session_info(player).is_host_ready) return;
  faults_pause_match(player);
  if (!game_is_over(player->game) || faults_hold_match(player)) return;
  InstepStatus status = instep_match_begin_end(player->peer);
  if (status == INSTEP_STATUS_BUSY) return;  // There is a frame to apply first.
  CHECK(status);
  frames_observe(player);
  commit(player);
}

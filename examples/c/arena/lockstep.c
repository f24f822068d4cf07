// Lockstep: only inputs travel, and every peer runs every frame, the host as any other.
//
// A frame is an entry of the log. So nothing here is about repair, rejoin, a new host or playing a
// replay: each is a LOAD, more entries, or both.

#include <stddef.h>

#include "../common/note.h"
#include "../common/session.h"
#include "draw.h"
#include "frames.h"
#include "modes.h"
#include "records.h"

static void start_when_full(Player *player) {
  Opening opening;
  if (!lobby_gather(player, &opening)) return;
  InstepLockstepOptions options = {.struct_size = sizeof options, .rate = RATE};
  CHECK(instep_match_use_lockstep(player->peer, &options));
  frames_open(player, &opening);
}

static void remember(const Game *game, InstepVec2 *before) {
  for (uint32_t seat = 0; seat < game->seat_count; seat++) {
    before[seat] = game->ships[seat].position;
  }
}

// A verifier asks the rules about each entry. Any input is legal, but an early end is not.
static bool admit(const Player *player, const InstepEntry *entry) {
  if (player->options.viewing != VERIFY) return true;
  bool is_legal = entry->kind != INSTEP_ENTRY_KIND_END || game_is_over(player->game);
  return CHECK(instep_verify_entry(player->peer, NULL, 0, 0, is_legal, 0));
}

// The library gives a frame only when it is due: it buffers against jitter, and bounds catching up.
static void apply_entries(Player *player, InstepVec2 *before) {
  InstepEntry entry = {.struct_size = sizeof entry};
  uint32_t len;
  while (CHECK(instep_entry_next(player->peer, &entry, NULL, 0, &len))) {
    if (!admit(player, &entry)) continue;
    remember(player->game, before);
    if (entry.kind == INSTEP_ENTRY_KIND_FRAME) frames_run(player);
    frames_observe(player);
    if (entry.is_checkpoint) records_write(player->game, player->peer);
    CHECK(instep_entry_applied(player->peer));
  }
}

// Draws each ship part of the way from where it was a frame before.
static void show(const Player *player, const InstepVec2 *before) {
  InstepTiming timing = {.struct_size = sizeof timing};
  CHECK(instep_match_timing(player->peer, &timing));
  InstepPose poses[MAX_SEATS];
  for (uint32_t seat = 0; seat < player->game->seat_count; seat++) {
    Ship ship = player->game->ships[seat];
    ship.position = instep_vec2_lerp(before[seat], ship.position, timing.fraction);
    poses[seat] = draw_pose(&ship);
  }
  draw_live(player->game, poses);
}

void lockstep_play(Player *player) {
  InstepVec2 before[MAX_SEATS] = {{0, 0}};
  for (;; session_rest(player)) {
    CHECK(instep_peer_update(player->peer));
    for (InstepEvent event; session_next_event(player, &event);) {
      if (event.kind != INSTEP_EVENT_KIND_LOAD) continue;
      records_load(player->game, player->peer, event.load);
      remember(player->game, before);
    }
    if (player->is_finished) return;
    if (session_is_before_match(player)) start_when_full(player);

    apply_entries(player, before);
    if (!session_is_playing(player)) continue;
    frames_send_input(player);
    if (player->options.has_map) show(player, before);
    frames_end_when_over(player);
  }
}

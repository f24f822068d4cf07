// State sync: only the host runs the rules. Members send inputs, and get the records that changed.
//
// What a member has is always a little old, and comes in jumps. So it predicts its own ship, and
// draws every ship through a smoother.

#include "../common/note.h"
#include "../common/os.h"
#include "../common/session.h"
#include "draw.h"
#include "frames.h"
#include "modes.h"
#include "records.h"

static void start_when_full(Player *player) {
  Opening opening;
  if (!lobby_gather(player, &opening)) return;
  InstepStateSyncOptions options = {.struct_size = sizeof options, .rate = RATE};
  CHECK(instep_match_use_state_sync(player->peer, &options));
  frames_open(player, &opening);
}

// Host: runs the ticks that are due. It writes every record, and only those that changed are sent.
static bool run_ticks(Player *player) {
  bool has_run = false;
  while (CHECK(instep_tick_begin(player->peer))) {
    frames_run(player);
    records_write(player->game, player->peer);
    CHECK(instep_tick_commit(player->peer));
    has_run = true;
  }
  return has_run;
}

// Member: takes the newest tick, whole, however many it has missed.
static bool take_tick(Player *player) {
  InstepTick tick = {.struct_size = sizeof tick};
  if (!CHECK(instep_tick_next(player->peer, &tick))) return false;
  for (uint32_t i = 0; i < tick.changed; i++) {
    char table[128 + 1] = {0};
    uint64_t id;
    uint32_t len;
    CHECK(instep_match_changed_record(player->peer, i, &id, table, sizeof table - 1, &len));
    records_read_one(player->game, player->peer, table, id);
  }
  return true;
}

// Our ship as the host will have it: the record, flown on by the inputs that it does not reflect.
static Ship predict(const Player *player, uint32_t seat) {
  Ship ship = player->game->ships[seat];
  uint8_t input;
  uint32_t span_us, len;
  for (uint32_t i = 0;
       CHECK(instep_input_unconfirmed(player->peer, seat, i, &span_us, &input, 1, &len)); i++) {
    ship_take(&ship, &input, len);
    InstepFixed left = instep_fixed_from_ratio(span_us, 1000000), step = INSTEP_FIXED_ONE / RATE;
    for (; left > 0; left -= step) ship_fly(&ship, instep_fixed_min(left, step));
  }
  return ship;
}

// Another's ship is corrected at each tick, and moves on by its velocity in between. Ours is
// corrected at each update, so it answers a key at once.
static void show(const Player *player, InstepSmoother *smoothers, bool is_news, double seconds) {
  uint32_t own_seat = session_own_seat(player);
  InstepTiming timing = {.struct_size = sizeof timing};
  CHECK(instep_match_timing(player->peer, &timing));
  seconds *= timing.is_paused ? 0 : timing.speed_percent / 100.0;  // Velocities are in game time.
  InstepPose poses[MAX_SEATS];
  for (uint32_t seat = 0; seat < player->game->seat_count; seat++) {
    InstepSmoother *smoother = &smoothers[seat];
    CHECK(instep_smoother_advance(smoother, (float)seconds));
    if (is_news || seat == own_seat || !smoother->has_pose) {
      Ship ship = seat == own_seat ? predict(player, seat) : player->game->ships[seat];
      InstepPose pose = draw_pose(&ship);
      CHECK(instep_smoother_correct(smoother, &pose));
    }
    poses[seat] = smoother->pose;
  }
  draw_live(player->game, poses);
}

void state_sync_play(Player *player) {
  InstepSmoother smoothers[MAX_SEATS];
  for (InstepSmoother *it = smoothers; it < smoothers + MAX_SEATS; it++) {
    it->struct_size = sizeof *it;
    CHECK(instep_smoother_init(it));
  }

  for (double then = os_seconds(), now = then;; then = now, session_rest(player)) {
    now = os_seconds();
    CHECK(instep_peer_update(player->peer));
    bool is_news = false;
    for (InstepEvent event; session_next_event(player, &event);) {
      if (event.kind != INSTEP_EVENT_KIND_LOAD) continue;
      records_load(player->game, player->peer, event.load);
      is_news = true;
    }
    if (player->is_finished) return;
    if (session_is_before_match(player)) start_when_full(player);

    is_news |= session_info(player).is_host ? run_ticks(player) : take_tick(player);
    if (is_news) frames_observe(player);
    if (!session_is_playing(player)) continue;
    frames_send_input(player);
    if (player->options.has_map) show(player, smoothers, is_news, now - then);
    frames_end_when_over(player);
  }
}

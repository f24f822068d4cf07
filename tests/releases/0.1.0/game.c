// A whole game: two players on a simulated network take turns to roll a die into one sum.
//
// Built against this release's header, it passes with every later library.

#include <stdio.h>
#include <stdlib.h>

#include "instep.h"

#define SIZED(Type, name) Type name = {.struct_size = sizeof name}
#define TABLE "game", 4

typedef struct {
  InstepPeer peer;
  uint64_t id;
  struct { int64_t sum, turn; } game;
  int is_waiting, has_ended;
} Player;

// Says whether there was anything to read.
static int check(InstepStatus status) {
  if (status >= 0) return status == INSTEP_STATUS_OK;
  char cause[512];
  uint32_t len;
  instep_last_error(cause, sizeof cause, &len);
  fprintf(stderr, "%.*s\n", (int)len, cause);
  exit(1);
}

static void write_state(Player *player) {
  check(instep_store_write(player->peer, TABLE, 0, &player->game, sizeof player->game));
}

static void execute(Player *player) {
  int64_t die;
  check(instep_random_range(player->peer, 1, 7, &die));
  player->game.sum += die;
  player->game.turn++;
}

static void commit(Player *player) {
  uint32_t seat = (uint32_t)player->game.turn % 2;
  write_state(player);
  check(instep_entry_commit(player->peer, &seat, 1, (uint64_t)player->game.turn, 0));
}

static void run_frame(Player *player, uint32_t seat) {
  InstepPeer peer = player->peer;
  char bytes[1024];
  uint32_t len;
  check(instep_peer_update(peer));

  SIZED(InstepEvent, event);
  while (check(instep_event_next(peer, &event, bytes, sizeof bytes, &len))) {
    if (event.kind == INSTEP_EVENT_KIND_LOAD) {
      check(instep_store_read(peer, TABLE, 0, &player->game, sizeof player->game, &len));
      check(instep_match_loaded(peer, event.load));
    }
    if (event.kind == INSTEP_EVENT_KIND_REQUEST_APPLIED) player->is_waiting = 0;
    if (event.kind == INSTEP_EVENT_KIND_REQUEST_REJECTED) player->is_waiting = 0;
    if (event.kind == INSTEP_EVENT_KIND_MATCH_ENDED) player->has_ended = 1;
  }

  SIZED(InstepEntry, entry);
  while (check(instep_entry_next(peer, &entry, bytes, sizeof bytes, &len))) {
    if (entry.kind == INSTEP_ENTRY_KIND_ACTION) execute(player);
    if (entry.is_checkpoint) write_state(player);
    check(instep_entry_applied(peer));
  }

  SIZED(InstepRequest, request);
  while (check(instep_request_next(peer, &request, bytes, sizeof bytes, &len))) {
    check(instep_request_begin(peer, bytes, len));
    execute(player);
    commit(player);
  }

  SIZED(InstepPeerInfo, info);
  check(instep_peer_info(peer, &info));
  if (player->game.turn == 10 && info.is_host_ready) {
    check(instep_match_begin_end(peer));
    commit(player);
  }
  int is_ours = player->game.turn < 10 && player->game.turn % 2 == seat;
  if (is_ours && !player->is_waiting && info.match_phase == INSTEP_MATCH_PHASE_PLAYING) {
    player->is_waiting = check(instep_action_propose(peer, seat, 0, "roll", 4, &(uint64_t){0}));
  }
}

static void run(InstepNetwork network, Player players[2], int frames) {
  while (frames--) {
    check(instep_network_advance(network, 20));
    for (uint32_t seat = 0; seat < 2; seat++) run_frame(&players[seat], seat);
  }
}

int main(void) {
  SIZED(InstepConditions, conditions);
  SIZED(InstepConfig, config);
  conditions.delay_ms = 30;
  check(instep_network_create(1, &conditions, &config.network));
  config.platform = INSTEP_PLATFORM_MEMORY;
  config.game = (InstepText){"Dice", 4};

  Player players[2] = {{0}}, *host = &players[0];
  for (int index = 0; index < 2; index++) {
    SIZED(InstepPeerInfo, info);
    check(instep_peer_create(&config, &players[index].peer));
    check(instep_peer_info(players[index].peer, &info));
    players[index].id = info.id;
  }
  check(instep_lobby_create(host->peer, NULL));
  run(config.network, players, 10);
  char invite[256];
  uint32_t len;
  check(instep_lobby_invite(host->peer, invite, sizeof invite, &len));
  check(instep_lobby_join(players[1].peer, invite, len, NULL, 0));
  run(config.network, players, 50);

  InstepSeat seats[] = {{.seat = 0, .holder = host->id}, {.seat = 1, .holder = players[1].id}};
  check(instep_match_begin(host->peer, 2026, seats, 2));
  commit(host);
  run(config.network, players, 200);
  check(instep_shutdown_all());

  // The seed gives these rolls in every release.
  printf("the sums are %d and %d\n", (int)host->game.sum, (int)players[1].game.sum);
  for (int index = 0; index < 2; index++) {
    if (!players[index].has_ended || players[index].game.sum != 33) return 1;
  }
  return 0;
}

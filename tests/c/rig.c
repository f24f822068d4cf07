#define _POSIX_C_SOURCE 200809L

#include "rig.h"

#include <sched.h>
#include <time.h>

#include "os.h"
#include "steam_game.h"

#define FRAME_MS 10
#define PATIENCE_SECONDS 60

// All that a player can read without taking anything.
typedef struct {
    InstepPeerInfo peer;
    InstepLobbyInfo lobby;
    InstepMatchInfo match;
    uint8_t settings_hash[32], data_hash[32];
    size_t events;
} View;

static Player players[8];
static View views[COUNT(players)];
static size_t player_count;
static time_t waiting_since;
static uint32_t waited_ms;

Player *const host = &players[0], *const guest = &players[1], *const third = &players[2];
InstepNetwork network;
char out[OUT_BYTES];
uint32_t len;
uint64_t number;

void clear_rig(void) {
    instep_shutdown_all();
    stop_steam();
    memset(players, 0, sizeof players);
    player_count = 0;
    network = 0;
}

const char *letters(void) {
    static char all[OUT_BYTES];
    return all[0] ? all : memset(all, 'k', sizeof all);
}

InstepConfig config_for(InstepPlatform platform, const char *name) {
    if (platform == INSTEP_PLATFORM_MEMORY && !network) {
        InstepConditions conditions = {.struct_size = sizeof conditions, .delay_ms = 5};
        OK(instep_network_create(1, &conditions, &network));
    }
    return (InstepConfig){
        .struct_size = sizeof(InstepConfig),
        .platform = platform,
        .game = {TEXT("harness")},
        .game_version = {TEXT("1.0")},
        .player_name = {TEXT(name)},
        .listen_address = {TEXT("127.0.0.1:0")},
        .no_search = 1,
        .network = network,
    };
}

Player *add_player(InstepConfig config) {
    CHECK(player_count < COUNT(players));
    Player *player = &players[player_count++];
    OK(instep_peer_create(&config, &player->peer));
    player->id = peer_info(player).id;
    return player;
}

Player *player_of(uint64_t id) {
    Player *player = players;
    while (player->id != id) CHECK(++player < players + player_count);
    return player;
}

void isolate(const Player *player, bool is_cut) {
    for (const Player *other = players; other < players + player_count; other++) {
        OK(instep_network_set_cut(network, player->id, other->id, is_cut));
        OK(instep_network_set_cut(network, other->id, player->id, is_cut));
    }
}

void crash(Player *player) {
    OK(instep_peer_identity(player->peer, player->identity, sizeof player->identity, &len));
    isolate(player, true);
    OK(instep_peer_destroy(player->peer));
    isolate(player, false);
    player->peer = 0;
}

void restart(Player *player) {
    InstepConfig config = config_for(INSTEP_PLATFORM_MEMORY, "Restarted");
    config.identity = (InstepBytes){player->identity, sizeof player->identity};
    InstepPeer peer;
    OK(instep_peer_create(&config, &peer));
    *player = (Player){.peer = peer, .id = player->id};
    EQUAL(peer_info(player).id, player->id);
}

void open_lobby(InstepLobbyOptions options) {
    options.struct_size = sizeof options;
    OK(instep_lobby_create(host->peer, &options));
    AWAIT(host, LOBBY_ENTERED);
}

void join(Player *player) {
    OK(instep_lobby_invite(host->peer, OUT));
    OK(instep_lobby_join(player->peer, out, len, NULL, 0));
    AWAIT(player, LOBBY_ENTERED);
    EQUAL(AWAIT(host, MEMBER_JOINED).member, player->id);
}

void gather(InstepConfig config) {
    add_player(config);
    open_lobby((InstepLobbyOptions){0});
    config.player_name = (InstepText){TEXT("Guest")};
    if (config.platform != INSTEP_PLATFORM_OFFLINE) join(add_player(config));
}

void gather_on(InstepPlatform platform) {
    gather(config_for(platform, "Host"));
}

InstepPeerInfo peer_info(const Player *player) {
    InstepPeerInfo info = {.struct_size = sizeof info};
    OK(instep_peer_info(player->peer, &info));
    return info;
}

InstepLobbyInfo lobby_info(const Player *player) {
    InstepLobbyInfo info = {.struct_size = sizeof info};
    OK(instep_lobby_info(player->peer, &info));
    return info;
}

InstepMatchInfo match_info(const Player *player) {
    InstepMatchInfo info = {.struct_size = sizeof info};
    OK(instep_match_info(player->peer, &info));
    return info;
}

InstepSeat seat_info(const Player *player, uint32_t seat) {
    InstepSeat seats[INSTEP_MAX_SEATS];
    uint32_t count;
    OK(instep_match_seats(player->peer, seats, COUNT(seats), &count));
    CHECK(seat < count && seats[seat].seat == seat);
    return seats[seat];
}

InstepTurnClock turn_clock(const Player *player) {
    InstepTurnClock clock = {.struct_size = sizeof clock};
    OK(instep_match_turn_clock(player->peer, &clock));
    return clock;
}

static void take_events(Player *player) {
    static char bytes[OUT_BYTES];
    for (;;) {
        Seen seen = {.event.struct_size = sizeof seen.event};
        InstepStatus status =
            instep_event_next(player->peer, &seen.event, bytes, sizeof bytes, &seen.len);
        if (status == INSTEP_STATUS_EMPTY) return;
        OK(status);
        memcpy(seen.bytes, bytes, seen.len < sizeof seen.bytes ? seen.len : sizeof seen.bytes - 1);
        if (seen.event.kind == INSTEP_EVENT_KIND_LOAD) player->load = seen.event.load;
        CHECK(player->seen_count < COUNT(player->seen));
        player->seen[player->seen_count++] = seen;
    }
}

void pass_ms(uint32_t span_ms) {
    OK(instep_network_advance(network, span_ms));
    waited_ms += span_ms;
}

void play_frame(void) {
    if (network) {
        pass_ms(FRAME_MS);
    } else {
        sched_yield();
    }
    pump_steam();
    for (Player *player = players; player < players + player_count; player++) {
        if (!player->peer) continue;
        OK(instep_peer_update(player->peer));
        take_events(player);
        if (!player->is_manual) run_game(player);
    }
}

void play_ms(uint32_t span_ms) {
    for (uint32_t ms = 0; ms < span_ms; ms += FRAME_MS) play_frame();
}

void start_waiting(void) {
    waiting_since = time(NULL);
    waited_ms = 0;
}

bool may_wait_longer(void) {
    return waited_ms / 1000 < PATIENCE_SECONDS && time(NULL) - waiting_since < PATIENCE_SECONDS;
}

void await_threads(size_t count) {
    for (start_waiting(); count_threads() != count; sched_yield()) CHECK(may_wait_longer());
}

InstepEvent await(const char *file, int line, const char *code, Player *player,
                  InstepEventKind kind) {
    for (start_waiting();; play_frame()) {
        for (Seen *seen = player->seen; seen < player->seen + player->seen_count; seen++) {
            if (seen->event.kind != kind || seen->was_awaited) continue;
            seen->was_awaited = true;
            memcpy(out, seen->bytes, sizeof seen->bytes);
            len = seen->len;
            return seen->event;
        }
        check(file, line, code, may_wait_longer());
    }
}

size_t count_events(Player *player, InstepEventKind kind) {
    take_events(player);
    size_t count = 0;
    for (size_t i = 0; i < player->seen_count; i++) count += player->seen[i].event.kind == kind;
    return count;
}

void forget_events(void) {
    for (size_t i = 0; i < player_count; i++) players[i].seen_count = 0;
}

// A part that the player's phase does not have stays 0.
static View view_of(Player *player) {
    static uint8_t bytes[OUT_BYTES];
    uint32_t size;
    if (!player->peer) return (View){0};
    View view = {.peer = peer_info(player),
                 .lobby.struct_size = sizeof view.lobby,
                 .match.struct_size = sizeof view.match};
    instep_lobby_info(player->peer, &view.lobby);
    instep_match_info(player->peer, &view.match);
    if (instep_lobby_settings(player->peer, bytes, sizeof bytes, &size) == INSTEP_STATUS_OK) {
        OK(instep_hash(bytes, size, view.settings_hash));
    }
    if (instep_lobby_data(player->peer, TEXT("k"), (char *)bytes, sizeof bytes, &size) ==
        INSTEP_STATUS_OK) {
        OK(instep_hash(bytes, size, view.data_hash));
    }
    take_events(player);
    view.events = player->seen_count;
    return view;
}

void remember_players(void) {
    for (size_t i = 0; i < player_count; i++) views[i] = view_of(&players[i]);
}

bool players_are_unchanged(void) {
    for (size_t i = 0; i < player_count; i++) {
        View now = view_of(&players[i]);
        if (memcmp(&now, &views[i], sizeof now) != 0) return false;
    }
    return true;
}

// The game that rig.h describes.

#include "rig.h"

static char bytes[OUT_BYTES];
static uint32_t size;

// Offline, the host plays both seats.
static Player *holder(uint64_t seat) {
    return seat == 1 && guest->peer ? guest : host;
}

static bool took(InstepStatus status) {
    if (status != INSTEP_STATUS_EMPTY) OK(status);
    return status == INSTEP_STATUS_OK;
}

void write_state(const Player *player) {
    OK(instep_store_write(player->peer, TEXT("game"), 0, &player->state, sizeof player->state));
}

void execute(Player *player, const char *action, uint32_t action_len) {
    int64_t die;
    OK(instep_random_range(player->peer, 1, 7, &die));
    player->state = player->state * 31 + action_len + (uint8_t)action[0] + (uint64_t)die;
    player->state += player->is_faulty + (player->keeps_a_cache ? player->cache++ : 0);
    write_state(player);
}

static void commit_turn_as(const Player *leader) {
    uint64_t turn_id = match_info(leader).turn_id + 1;
    uint32_t next_seat = turn_id % 2;
    OK(instep_entry_commit(leader->peer, &next_seat, 1, turn_id, INSTEP_CHECKPOINT_CHOICE_DEFAULT));
}

void commit_turn(void) {
    commit_turn_as(host);
}

static void load(Player *player) {
    uint64_t *state = &player->state;
    OK(instep_store_read(player->peer, TEXT("game"), 0, state, sizeof *state, &size));
    write_state(player);
    OK(instep_match_loaded(player->peer, player->load));
    player->load = player->cache = 0;
}

static void answer(Player *leader, const InstepRequest *request) {
    if (size == 2 && memcmp(bytes, "no", 2) == 0) {
        OK(instep_request_reject(leader->peer, GAME_SAID_NO));
    } else if (request->kind == INSTEP_REQUEST_KIND_CHOICE) {
        OK(instep_request_accept_choice(leader->peer));
    } else {
        OK(instep_request_begin(leader->peer, bytes, size));
        execute(leader, bytes, size);
        commit_turn_as(leader);
    }
}

// Whether to execute the entry just taken. The turn is the library's, as the state has none.
static bool admit(const Player *player) {
    if (!player->is_verifier) return true;
    uint64_t turn_id = match_info(player).turn_id;
    uint32_t seat = turn_id % 2;
    const char *bad = player->forbids;
    bool is_legal = !bad || size != strlen(bad) || memcmp(bytes, bad, size) != 0;
    return took(instep_verify_entry(player->peer, &seat, 1, turn_id, is_legal, GAME_SAID_NO));
}

static bool is_state_sync(const Player *player) {
    InstepTiming timing = {.struct_size = sizeof timing};
    return instep_match_timing(player->peer, &timing) == INSTEP_STATUS_OK &&
           timing.netcode == INSTEP_NETCODE_STATE_SYNC;
}

static InstepFrame frame_info(const Player *player) {
    InstepFrame frame = {.struct_size = sizeof frame};
    OK(instep_frame_info(player->peer, &frame));
    return frame;
}

void finish_frame(Player *player) {
    player->state = player->state * 31 + frame_info(player).number + frame_info(player).input_count;
    write_state(player);
    OK(is_state_sync(player) ? instep_tick_commit(player->peer) : instep_entry_applied(player->peer));
}

InstepFrame await_inputs(Player *player) {
    for (;;) {
        UNTIL(took(is_state_sync(player)
                       ? instep_tick_begin(player->peer)
                       : instep_entry_next(player->peer, SIZED(InstepEntry), NULL, 0, &size)));
        if (frame_info(player).input_count > 0) return frame_info(player);
        finish_frame(player);
    }
}

static void run_ticks(Player *player) {
    while (took(instep_tick_begin(player->peer))) finish_frame(player);
    if (!took(instep_tick_next(player->peer, SIZED(InstepTick)))) return;
    OK(instep_store_read(player->peer, TEXT("game"), 0, &player->state, sizeof player->state, &size));
}

void run_game(Player *player) {
    InstepRequest request = {.struct_size = sizeof request};
    InstepEntry entry = {.struct_size = sizeof entry};
    if (player->load) load(player);
    if (is_state_sync(player)) {
        run_ticks(player);
        return;
    }
    while (took(instep_request_next(player->peer, &request, bytes, sizeof bytes, &size))) {
        answer(player, &request);
    }
    while (took(instep_entry_next(player->peer, &entry, bytes, sizeof bytes, &size))) {
        if (!admit(player)) continue;
        if (entry.kind == INSTEP_ENTRY_KIND_FRAME) {
            finish_frame(player);
            continue;
        }
        if (entry.kind == INSTEP_ENTRY_KIND_ACTION) execute(player, bytes, size);
        OK(instep_entry_applied(player->peer));
    }
}

void begin_match(void) {
    InstepSeat seats[] = {{.seat = 0, .holder = host->id}, {.seat = 1, .holder = holder(1)->id}};
    OK(instep_match_begin(host->peer, MATCH_SEED, seats, COUNT(seats)));
    host->state = 1;
    write_state(host);
}

void start_match(void) {
    begin_match();
    OK(instep_entry_commit(host->peer, &(uint32_t){0}, 1, 0, INSTEP_CHECKPOINT_CHOICE_DEFAULT));
    AWAIT(host, HOST_READY);
    AWAIT(holder(1), MATCH_STARTED);
}

void start_match_on(InstepPlatform platform) {
    gather_on(platform);
    start_match();
}

void start_realtime(InstepNetcode netcode) {
    gather_on(INSTEP_PLATFORM_MEMORY);
    begin_match();
    InstepLockstepOptions *lockstep = WITH(InstepLockstepOptions, .rate = REALTIME_RATE);
    InstepStateSyncOptions *sync = WITH(InstepStateSyncOptions, .rate = REALTIME_RATE);
    OK(netcode == INSTEP_NETCODE_LOCKSTEP ? instep_match_use_lockstep(host->peer, lockstep)
                                          : instep_match_use_state_sync(host->peer, sync));
    OK(instep_entry_commit(host->peer, NULL, 0, 0, INSTEP_CHECKPOINT_CHOICE_DEFAULT));
    AWAIT(guest, MATCH_STARTED);
    play_ms(500);
}

void start_match_of_three(void) {
    gather_on(INSTEP_PLATFORM_MEMORY);
    join(add_player(config_for(INSTEP_PLATFORM_MEMORY, "Third")));
    InstepSeat seats[] = {{host->id, 0, 0}, {guest->id, 1, 0}, {third->id, 2, 0}};
    OK(instep_match_begin(host->peer, MATCH_SEED, seats, COUNT(seats)));
    write_state(host);
    OK(instep_entry_commit(host->peer, &(uint32_t){0}, 1, 0, INSTEP_CHECKPOINT_CHOICE_DEFAULT));
    AWAIT(guest, MATCH_STARTED);
    AWAIT(third, MATCH_STARTED);
    forget_events();
}

void act(Player *leader, const char *action) {
    OK(instep_action_begin(leader->peer, INSTEP_NO_SEAT, TEXT(action)));
    execute(leader, TEXT(action));
    commit_turn_as(leader);
}

void await_in_step(const Player *player, const Player *leader) {
    UNTIL(peer_info(player).match_phase == INSTEP_MATCH_PHASE_PLAYING &&
          memcmp(match_info(player).chain_hash, match_info(leader).chain_hash, 32) == 0);
    CHECK(memcmp(match_info(player).state_hash, match_info(leader).state_hash, 32) == 0);
    EQUAL(player->state, leader->state);
}

void play_turn(const char *action) {
    uint32_t seat, count;
    uint64_t request;
    OK(instep_match_active_seats(host->peer, &seat, 1, &count));
    OK(instep_action_propose(holder(seat)->peer, seat, 0, TEXT(action), &request));
    while (AWAIT(holder(seat), REQUEST_APPLIED).request != request) continue;
    UNTIL(match_info(holder(1)).applied == match_info(host).applied);
}

InstepReport report_a_desync(void) {
    InstepReport report;
    guest->state++;
    act(host, "storm");
    AWAIT(host, REPORT_READY);
    OK(instep_match_desync_report(host->peer, guest->id, &report));
    await_in_step(guest, host);
    return report;
}

void end_match(void) {
    OK(instep_match_begin_end(host->peer));
    OK(instep_entry_commit(host->peer, NULL, 0, 0, INSTEP_CHECKPOINT_CHOICE_DEFAULT));
    EQUAL(AWAIT(host, MATCH_ENDED).match_end, INSTEP_MATCH_END_FINISHED);
    if (!guest->peer) return;
    EQUAL(AWAIT(guest, MATCH_ENDED).match_end, INSTEP_MATCH_END_FINISHED);
    InstepMatchInfo ours = match_info(host), theirs = match_info(guest);
    CHECK(memcmp(ours.state_hash, theirs.state_hash, 32) == 0);
    CHECK(memcmp(ours.chain_hash, theirs.chain_hash, 32) == 0);
    EQUAL(guest->state, host->state);
}

void check_match_goes_on(void) {
    host->is_manual = guest->is_manual = false;
    UNTIL(match_info(holder(1)).applied == match_info(host).applied);
    play_turn("one");
    play_turn("two");
    end_match();
    EQUAL(SEEN(host, DESYNC), 0);
}

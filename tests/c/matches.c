// Whole matches, and what can be read from them.

#include "rig.h"

static const char *const SCRIPT[] = {"settle", "scout", "build", "march", "attack", "retreat"};

typedef struct {
    uint8_t after_turn[COUNT(SCRIPT)][32];
} Hashes;

static Hashes play_script(InstepPlatform platform, InstepMode mode) {
    Hashes hashes;
    start_match_on(platform);
    EQUAL(peer_info(host).mode, mode);
    for (size_t turn = 0; turn < COUNT(SCRIPT); turn++) {
        play_turn(SCRIPT[turn]);
        InstepMatchInfo info = match_info(host);
        EQUAL(info.checkpoint, turn + 1);
        memcpy(hashes.after_turn[turn], info.state_hash, 32);
        CHECK(turn == 0 || memcmp(hashes.after_turn[turn - 1], info.state_hash, 32) != 0);
    }
    end_match();
    EQUAL(SEEN(host, DESYNC), 0);
    clear_rig();
    return hashes;
}

static void one_script_gives_the_same_hashes_on_every_platform(void) {
    Hashes offline = play_script(INSTEP_PLATFORM_OFFLINE, INSTEP_MODE_SINGLE);
    Hashes memory = play_script(INSTEP_PLATFORM_MEMORY, INSTEP_MODE_MULTI);
    Hashes direct = play_script(INSTEP_PLATFORM_DIRECT, INSTEP_MODE_MULTI);
    CHECK(memcmp(&offline, &memory, sizeof offline) == 0);
    CHECK(memcmp(&offline, &direct, sizeof offline) == 0);
}

static void one_lobby_plays_two_matches_over_a_bad_network(void) {
    gather_on(INSTEP_PLATFORM_MEMORY);
    InstepConditions bad = {
        .struct_size = sizeof bad, .delay_ms = 80, .jitter_ms = 40, .loss_per_million = 100000};
    OK(instep_network_set_conditions(network, &bad));
    for (int match = 0; match < 2; match++) {
        start_match();
        check_match_goes_on();
    }
}

static void a_desync_is_caught_and_repaired(void) {
    start_match_on(INSTEP_PLATFORM_DIRECT);
    AWAIT(guest, LOAD);
    guest->state++;
    play_turn("settle");
    InstepEvent desync = AWAIT(host, DESYNC);
    CHECK(desync.member == guest->id && desync.version == 1);
    EQUAL(AWAIT(guest, LOAD).load_cause, INSTEP_LOAD_CAUSE_REPAIR);
    play_turn("scout");
    end_match();
    EQUAL(SEEN(host, DESYNC), 1);
}

static void an_entry_that_fails_gets_a_repair(void) {
    start_match_on(INSTEP_PLATFORM_MEMORY);
    AWAIT(guest, LOAD);
    guest->is_manual = true;
    OK(instep_action_propose(host->peer, 0, 0, TEXT("settle"), &number));
    UNTIL(instep_entry_next(guest->peer, SIZED(InstepEntry), OUT) == INSTEP_STATUS_OK);
    OK(instep_entry_failed(guest->peer));
    guest->is_manual = false;
    EQUAL(AWAIT(guest, LOAD).load_cause, INSTEP_LOAD_CAUSE_REPAIR);
    end_match();
}

static void a_force_update_is_pushed_or_asked_for(void) {
    start_match_on(INSTEP_PLATFORM_MEMORY);
    AWAIT(guest, LOAD);
    guest->state++;
    OK(instep_match_push_force_update(host->peer, INSTEP_TO_OTHERS));
    EQUAL(AWAIT(guest, LOAD).load_cause, INSTEP_LOAD_CAUSE_FORCE_UPDATE);
    play_turn("settle");
    guest->state++;
    OK(instep_match_request_force_update(guest->peer));
    EQUAL(AWAIT(guest, LOAD).load_cause, INSTEP_LOAD_CAUSE_FORCE_UPDATE);
    check_match_goes_on();
}

static void an_aborted_entry_takes_the_host_back(void) {
    start_match_on(INSTEP_PLATFORM_MEMORY);
    AWAIT(host, LOAD);
    OK(instep_action_begin(host->peer, INSTEP_NO_SEAT, TEXT("storm")));
    execute(host, TEXT("storm"));
    OK(instep_entry_abort(host->peer));
    EQUAL(AWAIT(host, LOAD).load_cause, INSTEP_LOAD_CAUSE_ABORT);
    AWAIT(host, HOST_READY);
    EQUAL(host->state, 1);
    check_match_goes_on();
}

static void acting_out_of_turn_needs_a_waiver(void) {
    start_match_on(INSTEP_PLATFORM_MEMORY);
    OK(instep_action_propose(guest->peer, 1, 0, TEXT("yield"), &number));
    EQUAL(AWAIT(guest, REQUEST_REJECTED).rejection, INSTEP_REJECTION_NOT_YOUR_TURN);
    OK(instep_action_propose(guest->peer, 0, INSTEP_WAIVE_TURN, TEXT("yield"), &number));
    EQUAL(AWAIT(guest, REQUEST_REJECTED).rejection, INSTEP_REJECTION_NOT_YOUR_SEAT);
    OK(instep_action_propose(guest->peer, 1, INSTEP_WAIVE_TURN, TEXT("yield"), &number));
    EQUAL(AWAIT(guest, REQUEST_APPLIED).request, number);
}

static void one_who_quits_stays_in_the_lobby(void) {
    start_match_on(INSTEP_PLATFORM_MEMORY);
    OK(instep_match_quit(guest->peer));
    EQUAL(AWAIT(guest, MATCH_ENDED).match_end, INSTEP_MATCH_END_QUIT);
    CHECK(AWAIT(host, SEAT_CHANGED).is_ai);
    InstepEntry entry = {.struct_size = sizeof entry};
    OK(instep_log_read(host->peer, 1, &entry, OUT));
    CHECK(entry.kind == INSTEP_ENTRY_KIND_DEPARTURE && entry.member == guest->id);
    EQUAL(lobby_info(host).members, 2);
}

static void offline_only_a_new_turn_is_a_checkpoint(void) {
    uint32_t is_due;
    start_match_on(INSTEP_PLATFORM_OFFLINE);
    OK(instep_action_begin(host->peer, 0, TEXT("move")));
    OK(instep_entry_checkpoint_due(host->peer, 0, &is_due));
    EQUAL(is_due, 0);
    OK(instep_entry_checkpoint_due(host->peer, 1, &is_due));
    EQUAL(is_due, 1);
}

static void the_store_and_the_seats_can_be_walked(void) {
    uint64_t ids[4];
    InstepSeat seats[INSTEP_MAX_SEATS];
    start_match_on(INSTEP_PLATFORM_MEMORY);
    OK(instep_match_seats(guest->peer, seats, COUNT(seats), &len));
    CHECK(len == 2 && seats[0].holder == host->id && seats[1].holder == guest->id);

    guest->is_manual = true;
    OK(instep_action_begin(host->peer, 0, TEXT("train")));
    OK(instep_store_write(host->peer, TEXT("units"), UINT64_MAX, TEXT("archer")));
    OK(instep_store_write(host->peer, TEXT("units"), 3, NULL, 0));
    OK(instep_store_remove(host->peer, TEXT("game"), 0));
    GIVES(instep_store_read(host->peer, TEXT("units"), 3, OUT), EMPTY);
    commit_turn();

    OK(instep_store_table(host->peer, 0, OUT));
    OUT_IS("units");
    GIVES(instep_store_table(host->peer, 1, OUT), EMPTY);
    OK(instep_store_ids(host->peer, TEXT("units"), ids, COUNT(ids), &len));
    CHECK(len == 2 && ids[0] == 3 && ids[1] == UINT64_MAX);
    OK(instep_store_read(host->peer, TEXT("units"), UINT64_MAX, OUT));
    OUT_IS("archer");
    OK(instep_store_read_at(host->peer, 0, TEXT("game"), 0, &number, sizeof number, &len));
    EQUAL(number, 1);

    InstepMatchInfo info = match_info(host);
    OK(instep_store_hash_text(host->peer, OUT));
    EQUAL(len, 64);
    for (size_t i = 0; i < 64; i++) {
        EQUAL(out[i], "0123456789abcdef"[info.state_hash[i / 2] >> (i % 2 ? 0 : 4) & 15]);
    }
}

void match_tests(void) {
    RUN(one_script_gives_the_same_hashes_on_every_platform);
    RUN(one_lobby_plays_two_matches_over_a_bad_network);
    RUN(a_desync_is_caught_and_repaired);
    RUN(an_entry_that_fails_gets_a_repair);
    RUN(a_force_update_is_pushed_or_asked_for);
    RUN(an_aborted_entry_takes_the_host_back);
    RUN(acting_out_of_turn_needs_a_waiver);
    RUN(one_who_quits_stays_in_the_lobby);
    RUN(offline_only_a_new_turn_is_a_checkpoint);
    RUN(the_store_and_the_seats_can_be_walked);
}

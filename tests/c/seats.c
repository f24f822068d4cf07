// Who plays a seat, for how long, and with what dice.

#include "rig.h"

static void a_late_joiner_watches_until_it_is_given_a_seat(void) {
    add_player(config_for(INSTEP_PLATFORM_MEMORY, "Host"));
    open_lobby((InstepLobbyOptions){.late_join = 1});
    join(add_player(config_for(INSTEP_PLATFORM_MEMORY, "Guest")));
    start_match();
    play_turn("settle");

    join(add_player(config_for(INSTEP_PLATFORM_MEMORY, "Late")));
    EQUAL(AWAIT(third, LOAD).load_cause, INSTEP_LOAD_CAUSE_JOIN);
    await_in_step(third, host);
    EQUAL(peer_info(third).mode, INSTEP_MODE_SPECTATOR);
    OK(instep_action_propose(third->peer, 1, 0, TEXT("scout"), &number));
    EQUAL(AWAIT(third, REQUEST_REJECTED).rejection, INSTEP_REJECTION_NOT_YOUR_SEAT);

    OK(instep_match_assign_seat(host->peer, 1, third->id));
    uint64_t version = match_info(host).applied;
    for (Player *player = host; player <= third; player++) {
        InstepEvent change = AWAIT(player, SEAT_CHANGED);
        CHECK(change.seat == 1 && change.member == third->id && !change.is_ai);
        EQUAL(change.version, version);
    }
    InstepEntry entry = {.struct_size = sizeof entry};
    OK(instep_log_read(guest->peer, version, &entry, OUT));
    CHECK(entry.kind == INSTEP_ENTRY_KIND_SEAT && entry.seat == 1 && entry.member == third->id);
    EQUAL(peer_info(third).mode, INSTEP_MODE_MULTI);
    EQUAL(peer_info(guest).mode, INSTEP_MODE_SPECTATOR);
    OK(instep_action_propose(third->peer, 1, 0, TEXT("scout"), &number));
    EQUAL(AWAIT(third, REQUEST_APPLIED).request, number);
}

static void a_seat_that_is_given_to_the_ai_is_not_handed_back(void) {
    start_match_on(INSTEP_PLATFORM_MEMORY);
    OK(instep_match_assign_seat(host->peer, 1, INSTEP_AI));
    InstepEvent change = AWAIT(guest, SEAT_CHANGED);
    CHECK(change.seat == 1 && change.member == INSTEP_AI && change.is_ai);
    play_ms(2000);
    CHECK(seat_info(guest, 1).holder == INSTEP_AI && seat_info(guest, 1).is_ai);
}

// A game that is in its menu during play counts as disconnected, with its link whole.
static void the_ai_plays_for_one_who_is_out_until_it_is_back(void) {
    InstepConfig config = config_for(INSTEP_PLATFORM_MEMORY, "Host");
    config.takeover_ms = 3000;
    gather(config);
    start_match();
    play_turn("settle");
    OK(instep_peer_set_game_state(guest->peer, INSTEP_GAME_STATE_MENU));
    InstepEvent change = AWAIT(host, SEAT_CHANGED);
    CHECK(change.seat == 1 && change.member == guest->id && change.is_ai);
    EQUAL(AWAIT(guest, SEAT_CHANGED).version, change.version);
    CHECK(seat_info(guest, 1).holder == guest->id && seat_info(guest, 1).is_ai);

    InstepMemberInfo health = {.struct_size = sizeof health};
    OK(instep_member_info(host->peer, guest->id, &health));
    CHECK(health.unwell_ms >= 2000 && health.unwell_ms <= 3100);
    OK(instep_action_propose(guest->peer, 1, 0, TEXT("scout"), &number));
    EQUAL(AWAIT(guest, REQUEST_REJECTED).rejection, INSTEP_REJECTION_AI_PLAYS);

    OK(instep_peer_set_game_state(guest->peer, INSTEP_GAME_STATE_PLAYING));
    change = AWAIT(guest, SEAT_CHANGED);
    CHECK(change.seat == 1 && change.member == guest->id && !change.is_ai);
    check_match_goes_on();
}

static void a_turn_expires_once_and_the_next_has_its_full_time(void) {
    gather_on(INSTEP_PLATFORM_MEMORY);
    OK(instep_match_set_turn_limit(host->peer, 2000));
    start_match();
    play_turn("settle");
    play_ms(1500);
    InstepTurnClock clock = turn_clock(guest);
    CHECK(clock.limit_ms == 2000 && !clock.is_paused);
    CHECK(clock.left_ms > 450 && clock.left_ms < 550);
    EQUAL(SEEN(host, TURN_EXPIRED), 0);

    EQUAL(AWAIT(host, TURN_EXPIRED).turn_id, 1);
    play_ms(3000);
    CHECK(turn_clock(host).left_ms == 0 && turn_clock(guest).left_ms == 0);
    CHECK(SEEN(host, TURN_EXPIRED) == 1 && SEEN(guest, TURN_EXPIRED) == 0);
    act(host, "pass");
    UNTIL(turn_clock(guest).left_ms > 1900);

    OK(instep_match_set_turn_limit(host->peer, 0));
    UNTIL(instep_match_turn_clock(guest->peer, &clock) == INSTEP_STATUS_EMPTY);
}

static void the_clock_stands_still_while_its_player_loads(void) {
    start_match_on(INSTEP_PLATFORM_MEMORY);
    play_turn("settle");
    OK(instep_match_set_turn_limit(host->peer, 2000));
    guest->is_manual = true;
    OK(instep_match_push_force_update(host->peer, guest->id));
    UNTIL(guest->load && turn_clock(guest).is_paused);
    uint32_t left_ms = turn_clock(host).left_ms;
    play_ms(3000);
    EQUAL(turn_clock(host).left_ms, left_ms);
    EQUAL(SEEN(host, TURN_EXPIRED), 0);
    guest->is_manual = false;
    AWAIT(host, TURN_EXPIRED);
}

static void the_clock_waits_for_a_new_host_and_goes_on_from_there(void) {
    start_match_of_three();
    OK(instep_match_set_turn_limit(host->peer, 8000));
    act(host, "settle");
    play_ms(4000);
    crash(host);
    AWAIT(guest, HOST_LOST);
    Player *successor = player_of(AWAIT(guest, HOST_CHANGED).member);
    UNTIL(!turn_clock(guest).is_paused);
    CHECK(turn_clock(guest).left_ms > 3500 && turn_clock(guest).left_ms <= 5000);
    EQUAL(AWAIT(successor, TURN_EXPIRED).turn_id, 1);
}

static uint64_t state_after_rolling(uint32_t salted_rolls, InstepPlatform platform) {
    InstepConfig config = config_for(platform, "Host");
    config.salted_rolls = salted_rolls;
    gather(config);
    start_match();
    for (int turn = 0; turn < 16; turn++) play_turn("roll");
    end_match();
    EQUAL(SEEN(host, DESYNC), 0);
    uint64_t state = host->state;
    clear_rig();
    return state;
}

static void salted_rolls_are_shared_and_do_not_follow_from_the_seed(void) {
    uint64_t foreseen = state_after_rolling(0, INSTEP_PLATFORM_OFFLINE);
    EQUAL(state_after_rolling(0, INSTEP_PLATFORM_MEMORY), foreseen);
    CHECK(state_after_rolling(1, INSTEP_PLATFORM_MEMORY) != foreseen);
}

static uint32_t can_act(const Player *player, uint32_t seat) {
    uint32_t can = 7;
    OK(instep_match_can_act(player->peer, seat, &can));
    return can;
}

static void a_player_can_act_in_its_turn_and_not_again_before_the_outcome(void) {
    start_match_on(INSTEP_PLATFORM_MEMORY);
    CHECK(can_act(host, 0) && !can_act(guest, 1) && !can_act(guest, 0));
    play_turn("move");
    CHECK(can_act(guest, 1));
    OK(instep_action_propose(guest->peer, 1, 0, TEXT("no"), &number));
    CHECK(!can_act(guest, 1));
    AWAIT(guest, REQUEST_REJECTED);
    CHECK(can_act(guest, 1));
}

static void an_offline_peer_keeps_the_identity_that_it_is_given_and_has_its_id(void) {
    Player *online = add_player(config_for(INSTEP_PLATFORM_DIRECT, "Ann"));
    char kept[256];
    InstepConfig config = config_for(INSTEP_PLATFORM_OFFLINE, "Ann");
    OK(instep_peer_identity(online->peer, kept, sizeof kept, &config.identity.len));
    config.identity.data = kept;
    Player *offline = add_player(config);
    EQUAL(offline->id, online->id);
    OK(instep_peer_identity(offline->peer, OUT));
    CHECK(len == config.identity.len && memcmp(out, kept, len) == 0);
}

void seat_tests(void) {
    RUN(a_player_can_act_in_its_turn_and_not_again_before_the_outcome);
    RUN(an_offline_peer_keeps_the_identity_that_it_is_given_and_has_its_id);
    RUN(a_late_joiner_watches_until_it_is_given_a_seat);
    RUN(a_seat_that_is_given_to_the_ai_is_not_handed_back);
    RUN(the_ai_plays_for_one_who_is_out_until_it_is_back);
    RUN(a_turn_expires_once_and_the_next_has_its_full_time);
    RUN(the_clock_stands_still_while_its_player_loads);
    RUN(the_clock_waits_for_a_new_host_and_goes_on_from_there);
    RUN(salted_rolls_are_shared_and_do_not_follow_from_the_seed);
}

// Lockstep and state sync, from a match's start to its end.

#include "rig.h"

static InstepTiming timing(const Player *player) {
    InstepTiming timing = {.struct_size = sizeof timing};
    OK(instep_match_timing(player->peer, &timing));
    return timing;
}

static void in_lockstep_everyone_gets_the_same_inputs_in_the_same_frame(void) {
    start_realtime(INSTEP_NETCODE_LOCKSTEP);
    host->is_manual = guest->is_manual = true;
    OK(instep_input_set(guest->peer, 1, TEXT("left")));
    OK(instep_input_set(guest->peer, 1, TEXT("left")));
    OK(instep_input_send(guest->peer, 1, TEXT("fire")));

    InstepFrame frame = await_inputs(guest);
    EQUAL(await_inputs(host).number, frame.number);
    EQUAL(frame.input_count, 2);
    for (Player *player = host; player <= guest; player++) {
        uint32_t seat;
        InstepPresence presence;
        OK(instep_frame_input(player->peer, 0, &seat, OUT));
        OUT_IS("left");
        OK(instep_frame_input(player->peer, 1, &seat, OUT));
        OUT_IS("fire");
        GIVES(instep_frame_input(player->peer, 2, &seat, OUT), EMPTY);
        OK(instep_frame_presence(player->peer, seat, &presence));
        CHECK(seat == 1 && presence == INSTEP_PRESENCE_PRESENT);
        REFUSED(instep_frame_presence(player->peer, 9, &presence), NOT_FOUND, "seat 9");
        finish_frame(player);
    }
    host->is_manual = guest->is_manual = false;
    play_ms(500);
    end_match();
    EQUAL(SEEN(host, DESYNC), 0);
}

static void in_lockstep_a_late_seat_is_missing_and_the_host_plays_on(void) {
    InstepPresence presence;
    start_realtime(INSTEP_NETCODE_LOCKSTEP);
    isolate(guest, true);
    play_ms(1000);
    CHECK(timing(host).frame > timing(guest).frame + 20 && timing(guest).stalls == 1);
    host->is_manual = true;
    OK(instep_input_send(host->peer, 0, TEXT("fire")));
    await_inputs(host);
    OK(instep_frame_presence(host->peer, 1, &presence));
    EQUAL(presence, INSTEP_PRESENCE_MISSING);
}

static void a_member_of_state_sync_predicts_an_input_until_a_tick_has_it(void) {
    uint32_t span_us;
    start_realtime(INSTEP_NETCODE_STATE_SYNC);
    host->is_manual = guest->is_manual = true;
    OK(instep_input_set(guest->peer, 1, TEXT("left")));
    play_ms(40);
    OK(instep_input_unconfirmed(guest->peer, 1, 0, &span_us, OUT));
    OUT_IS("left");
    EQUAL(span_us, 40000);
    GIVES(instep_input_unconfirmed(guest->peer, 1, 1, &span_us, OUT), EMPTY);

    GIVES(instep_tick_begin(guest->peer), EMPTY);
    uint64_t made = await_inputs(host).number;
    OK(instep_store_write(host->peer, TEXT("units"), 7, TEXT("west")));
    OK(instep_tick_commit(host->peer));
    InstepTick tick = {.struct_size = sizeof tick};
    UNTIL(instep_tick_next(guest->peer, &tick) == INSTEP_STATUS_OK && tick.number == made);
    CHECK(tick.last_input == 1 && tick.changed == 1);
    OK(instep_match_changed_record(guest->peer, 0, &number, OUT));
    OUT_IS("units");
    OK(instep_store_read(guest->peer, TEXT("units"), number, OUT));
    OUT_IS("west");

    host->is_manual = guest->is_manual = false;
    end_match();
}

static void check_tempo(InstepNetcode netcode) {
    start_realtime(netcode);
    CHECK(timing(guest).netcode == netcode && timing(guest).rate == REALTIME_RATE);
    REFUSED(instep_match_set_tempo(host->peer, 2, 100), BAD_ARGUMENT, "`is_paused` is 2");
    REFUSED(instep_match_set_tempo(host->peer, 0, 9), BAD_ARGUMENT, "from 10 to 800");
    OK(instep_match_set_tempo(host->peer, 1, 200));
    InstepEvent paused = AWAIT(guest, TEMPO_CHANGED);
    CHECK(paused.is_paused == 1 && paused.speed_percent == 200);
    EQUAL(AWAIT(host, TEMPO_CHANGED).version, paused.version);
    uint64_t frame = timing(host).frame;
    play_ms(1000);
    CHECK(timing(host).frame == frame && timing(guest).frame == frame && timing(guest).is_paused);

    OK(instep_match_set_tempo(host->peer, 0, 0));
    play_ms(1010);
    EQUAL(timing(host).frame, frame + 2 * REALTIME_RATE);
}

static void lockstep_pauses_and_changes_speed(void) {
    check_tempo(INSTEP_NETCODE_LOCKSTEP);
}

static void state_sync_pauses_and_changes_speed(void) {
    check_tempo(INSTEP_NETCODE_STATE_SYNC);
}

static void each_netcode_refuses_the_calls_of_the_others(void) {
    start_match_on(INSTEP_PLATFORM_MEMORY);
    InstepPeer peer = host->peer;
    EQUAL(timing(host).netcode, INSTEP_NETCODE_TURNS);
    REFUSED(instep_match_use_state_sync(peer, NULL), WRONG_PHASE, "before the commit");
    REFUSED(instep_input_send(peer, 0, TEXT("fire")), WRONG_PHASE, "propose an action");
    REFUSED(instep_match_set_tempo(peer, 1, 100), WRONG_PHASE, "has no tempo");
    REFUSED(instep_frame_info(peer, SIZED(InstepFrame)), WRONG_PHASE, "no frame");
    clear_rig();

    start_realtime(INSTEP_NETCODE_LOCKSTEP);
    peer = host->peer;
    REFUSED(instep_action_begin(peer, 0, TEXT("move")), WRONG_PHASE, "input");
    REFUSED(instep_tick_begin(peer), WRONG_PHASE, "has no ticks");
    REFUSED(instep_tick_commit(peer), WRONG_PHASE, "no tick");
    REFUSED(instep_input_unconfirmed(peer, 0, 0, &len, OUT), WRONG_PHASE, "has no prediction");
}

void realtime_tests(void) {
    RUN(in_lockstep_everyone_gets_the_same_inputs_in_the_same_frame);
    RUN(in_lockstep_a_late_seat_is_missing_and_the_host_plays_on);
    RUN(a_member_of_state_sync_predicts_an_input_until_a_tick_has_it);
    RUN(lockstep_pauses_and_changes_speed);
    RUN(state_sync_pauses_and_changes_speed);
    RUN(each_netcode_refuses_the_calls_of_the_others);
}

// A match that outlives its links, its players' games and its host.

#include "rig.h"

// How many of the log's entries are of this kind, and name this player.
static size_t count_entries(const Player *reader, InstepEntryKind kind, const Player *named) {
    InstepMatchInfo info = match_info(reader);
    size_t count = 0;
    for (uint64_t version = info.oldest; version <= info.received; version++) {
        InstepEntry entry = {.struct_size = sizeof entry};
        OK(instep_log_read(reader->peer, version, &entry, OUT));
        count += entry.kind == kind && entry.member == named->id;
    }
    return count;
}

// Of the guest and the third player, gives the one who takes over, once both agree on it.
static Player *await_successor(void) {
    Player *successor = player_of(AWAIT(guest, HOST_CHANGED).member);
    EQUAL(AWAIT(third, HOST_CHANGED).member, successor->id);
    AWAIT(successor, HOST_READY);
    CHECK(successor != host && peer_info(successor).is_host);
    CHECK(lobby_info(guest).host == successor->id && lobby_info(third).host == successor->id);
    return successor;
}

static void a_member_that_was_cut_off_catches_up_by_entries(void) {
    start_match_on(INSTEP_PLATFORM_MEMORY);
    forget_events();
    isolate(guest, true);
    EQUAL(AWAIT(guest, HOST_LOST).reason, INSTEP_REASON_TIMED_OUT);
    CHECK(len > 0);
    EQUAL(peer_info(guest).host_state, INSTEP_HOST_STATE_LOST);
    act(host, "missed");
    const uint32_t waivers = INSTEP_WAIVE_TURN | INSTEP_WAIVE_VERSION;
    OK(instep_action_propose(guest->peer, 1, waivers, TEXT("waited"), &number));

    isolate(guest, false);
    AWAIT(guest, HOST_FOUND);
    EQUAL(peer_info(guest).host_state, INSTEP_HOST_STATE_PRESENT);
    EQUAL(AWAIT(guest, REQUEST_APPLIED).request, number);
    EQUAL(count_entries(host, INSTEP_ENTRY_KIND_ACTION, guest), 1);
    check_match_goes_on();
    EQUAL(SEEN(guest, LOAD), 0);
}

static void a_member_that_missed_more_than_the_log_holds_loads(void) {
    InstepConfig config = config_for(INSTEP_PLATFORM_MEMORY, "Host");
    config.payload_bytes = 16 << 10;
    config.log_bytes = 64 << 10;
    gather(config);
    start_match();
    forget_events();
    isolate(guest, true);
    AWAIT(host, MEMBER_LEFT);
    while (match_info(host).oldest < 5) {
        OK(instep_action_begin(host->peer, 0, LETTERS(config.payload_bytes)));
        execute(host, LETTERS(config.payload_bytes));
        commit_turn();
    }
    isolate(guest, false);
    EQUAL(AWAIT(guest, LOAD).load_cause, INSTEP_LOAD_CAUSE_REJOIN);
    await_in_step(guest, host);
}

static void a_rejection_that_was_lost_with_the_link_is_still_an_outcome(void) {
    start_match_on(INSTEP_PLATFORM_MEMORY);
    OK(instep_network_set_cut(network, host->id, guest->id, 1));
    uint64_t later;
    OK(instep_action_propose(guest->peer, 1, INSTEP_WAIVE_TURN, TEXT("no"), &number));
    OK(instep_action_propose(guest->peer, 1, INSTEP_WAIVE_TURN, TEXT("yield"), &later));
    AWAIT(guest, HOST_LOST);
    AWAIT(host, MEMBER_LEFT);
    OK(instep_network_set_cut(network, host->id, guest->id, 0));
    InstepEvent outcome = AWAIT(guest, REQUEST_REJECTED);
    EQUAL(outcome.request, number);
    EQUAL(outcome.rejection, INSTEP_REJECTION_UNHEARD);
    EQUAL(AWAIT(guest, REQUEST_APPLIED).request, later);
}

static void a_restarted_player_gets_its_seat_back_and_a_stranger_stays_out(void) {
    start_match_on(INSTEP_PLATFORM_MEMORY);
    play_turn("settle");
    crash(guest);
    EQUAL(AWAIT(host, MEMBER_LEFT).reason, INSTEP_REASON_TIMED_OUT);
    act(host, "missed");

    Player *stranger = add_player(config_for(INSTEP_PLATFORM_MEMORY, "Stranger"));
    OK(instep_lobby_join_id(stranger->peer, lobby_info(host).lobby, NULL, 0));
    EQUAL(AWAIT(stranger, LOBBY_FAILED).reason, INSTEP_REASON_MATCH_RUNNING);

    restart(guest);
    join(guest);
    InstepEvent load = AWAIT(guest, LOAD);
    CHECK(load.load_cause == INSTEP_LOAD_CAUSE_JOIN && load.count == INSTEP_ALL_RECORDS);
    UNTIL(!seat_info(guest, 1).is_ai);
    EQUAL(peer_info(guest).mode, INSTEP_MODE_MULTI);
    EQUAL(count_entries(host, INSTEP_ENTRY_KIND_ARRIVAL, guest), 1);
    check_match_goes_on();
}

static void a_player_restarts_before_the_host_has_missed_it(void) {
    start_match_on(INSTEP_PLATFORM_MEMORY);
    play_turn("settle");
    play_turn("scout");
    crash(guest);
    restart(guest);
    OK(instep_lobby_join_id(guest->peer, lobby_info(host).lobby, NULL, 0));
    AWAIT(guest, MATCH_STARTED);
    check_match_goes_on();
}

static void a_host_that_leaves_hands_its_lobby_over(void) {
    gather_on(INSTEP_PLATFORM_MEMORY);
    join(add_player(config_for(INSTEP_PLATFORM_MEMORY, "Third")));
    Player *kicked = add_player(config_for(INSTEP_PLATFORM_MEMORY, "Kicked"));
    join(kicked);
    OK(instep_lobby_kick(host->peer, kicked->id));
    OK(instep_lobby_set_settings(host->peer, TEXT("hard")));
    uint64_t lobby = lobby_info(host).lobby;
    OK(instep_lobby_leave(host->peer));

    EQUAL(AWAIT(guest, HOST_LOST).reason, INSTEP_REASON_HOST_LEFT);
    Player *successor = player_of(AWAIT(guest, HOST_CHANGED).member);
    EQUAL(AWAIT(third, HOST_CHANGED).member, successor->id);
    OK(instep_lobby_join_id(kicked->peer, lobby, NULL, 0));
    EQUAL(AWAIT(kicked, LOBBY_FAILED).reason, INSTEP_REASON_BANNED);
    OK(instep_lobby_join_id(host->peer, lobby, NULL, 0));
    AWAIT(host, LOBBY_ENTERED);
    CHECK(lobby_info(host).host == successor->id && lobby_info(host).members == 3);
    OK(instep_lobby_settings(host->peer, OUT));
    OUT_IS("hard");
}

static void the_last_player_takes_over_from_a_host_that_says_goodbye(void) {
    start_match_on(INSTEP_PLATFORM_MEMORY);
    play_turn("settle");
    OK(instep_lobby_leave(host->peer));
    EQUAL(AWAIT(guest, HOST_CHANGED).member, guest->id);
    InstepEvent change = AWAIT(guest, SEAT_CHANGED);
    CHECK(change.seat == 0 && change.member == host->id && change.is_ai);
    OK(instep_action_propose(guest->peer, 1, 0, TEXT("scout"), &number));
    EQUAL(AWAIT(guest, REQUEST_APPLIED).request, number);
    EQUAL(SEEN(guest, STRANDED), 0);
}

static void a_request_to_a_host_that_crashes_is_applied_once_by_its_successor(void) {
    start_match_of_three();
    act(host, "settle");
    await_in_step(guest, host);
    OK(instep_action_propose(guest->peer, 1, 0, TEXT("scout"), &number));
    crash(host);
    EQUAL(AWAIT(guest, HOST_LOST).reason, INSTEP_REASON_TIMED_OUT);
    Player *successor = await_successor();
    EQUAL(AWAIT(guest, REQUEST_APPLIED).request, number);
    await_in_step(guest, third);
    EQUAL(match_info(third).epoch, 1);
    EQUAL(count_entries(third, INSTEP_ENTRY_KIND_ACTION, guest), 1);
    EQUAL(count_entries(third, INSTEP_ENTRY_KIND_SUCCESSION, successor), 1);
    EQUAL(SEEN(guest, LOAD) + SEEN(third, LOAD), 0);

    restart(host);
    OK(instep_lobby_join_id(host->peer, lobby_info(successor).lobby, NULL, 0));
    await_in_step(host, successor);
    EQUAL(lobby_info(host).host, successor->id);
}

static void a_host_that_was_cut_off_steps_down_and_loses_what_it_did_alone(void) {
    start_match_of_three();
    isolate(host, true);
    act(host, "unseen");
    Player *successor = await_successor();
    act(successor, "seen");

    isolate(host, false);
    EQUAL(AWAIT(host, HOST_LOST).reason, INSTEP_REASON_HOST_CHANGED);
    EQUAL(AWAIT(host, HOST_CHANGED).member, successor->id);
    EQUAL(AWAIT(host, LOAD).load_cause, INSTEP_LOAD_CAUSE_SUPERSEDED);
    await_in_step(host, successor);
    REFUSED(instep_action_begin(host->peer, 0, TEXT("move")), NOT_HOST, "only the lobby's host");
}

static void a_match_that_no_survivor_has_received_ends_with_its_host(void) {
    gather_on(INSTEP_PLATFORM_MEMORY);
    join(add_player(config_for(INSTEP_PLATFORM_MEMORY, "Third")));
    InstepConditions slow = {.struct_size = sizeof slow, .bytes_per_second = 20000};
    OK(instep_network_set_conditions(network, &slow));
    begin_match();
    OK(instep_random_fill(host->peer, out, 100000));
    OK(instep_store_write(host->peer, TEXT("map"), 0, out, 100000));
    OK(instep_entry_commit(host->peer, NULL, 0, 0, INSTEP_CHECKPOINT_CHOICE_DEFAULT));
    AWAIT(guest, MATCH_STARTING);
    AWAIT(third, MATCH_STARTING);
    crash(host);
    EQUAL(AWAIT(guest, MATCH_ENDED).match_end, INSTEP_MATCH_END_HOST_LOST);
    EQUAL(AWAIT(third, MATCH_ENDED).match_end, INSTEP_MATCH_END_HOST_LOST);
    CHECK(lobby_info(guest).host == lobby_info(third).host && !lobby_info(guest).is_playing);
}

static void a_stranded_player_saves_and_goes_on_alone(void) {
    start_match_on(INSTEP_PLATFORM_MEMORY);
    play_turn("settle");
    crash(host);
    AWAIT(guest, STRANDED);
    EQUAL(peer_info(guest).host_state, INSTEP_HOST_STATE_STRANDED);
    InstepSave save;
    OK(instep_match_save(guest->peer, &save));
    OK(instep_save_read(save, TEXT("game"), 0, &number, sizeof number, &len));
    EQUAL(number, host->state);

    OK(instep_lobby_go_on_alone(guest->peer));
    EQUAL(AWAIT(guest, HOST_CHANGED).member, guest->id);
    AWAIT(guest, HOST_READY);
    EQUAL(peer_info(guest).host_state, INSTEP_HOST_STATE_PRESENT);
    UNTIL(seat_info(guest, 0).is_ai);
    act(guest, "scout");
    EQUAL(match_info(guest).turn_id, 2);
}

static void a_stranded_player_that_waits_finds_its_host_again(void) {
    start_match_on(INSTEP_PLATFORM_MEMORY);
    isolate(guest, true);
    AWAIT(guest, STRANDED);
    isolate(guest, false);
    AWAIT(guest, HOST_FOUND);
    GIVES(instep_lobby_go_on_alone(guest->peer), EMPTY);
    play_ms(1000);
    check_match_goes_on();
}

void recovery_tests(void) {
    RUN(a_member_that_was_cut_off_catches_up_by_entries);
    RUN(a_member_that_missed_more_than_the_log_holds_loads);
    RUN(a_rejection_that_was_lost_with_the_link_is_still_an_outcome);
    RUN(a_restarted_player_gets_its_seat_back_and_a_stranger_stays_out);
    RUN(a_player_restarts_before_the_host_has_missed_it);
    RUN(a_host_that_leaves_hands_its_lobby_over);
    RUN(the_last_player_takes_over_from_a_host_that_says_goodbye);
    RUN(a_request_to_a_host_that_crashes_is_applied_once_by_its_successor);
    RUN(a_host_that_was_cut_off_steps_down_and_loses_what_it_did_alone);
    RUN(a_match_that_no_survivor_has_received_ends_with_its_host);
    RUN(a_stranded_player_saves_and_goes_on_alone);
    RUN(a_stranded_player_that_waits_finds_its_host_again);
}

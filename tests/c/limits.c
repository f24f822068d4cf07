// Each limit: one past it is refused, and then the limit itself works.

#include <stdio.h>

#include "rig.h"

#define PAYLOAD_BYTES 262144

// In `call`, `n` is the size or count. The message has to give the one that was refused.
#define EDGE(good, bad, status, call)       \
    do {                                    \
        char digits[16];                    \
        uint32_t n = (bad);                 \
        sprintf(digits, "%u", (unsigned)n); \
        REFUSED(call, status, digits);      \
        n = (good);                         \
        OK(call);                           \
    } while (0)

#define LIMIT(most, call) EDGE(most, (most) + 1, LIMIT_EXCEEDED, call)

#define CREATE_WITH(field, value)                                             \
    (config = config_for(INSTEP_PLATFORM_OFFLINE, "P"), config.field = value, \
     instep_peer_create(&config, &number))

static InstepText long_text(uint32_t size) {
    return (InstepText){LETTERS(size)};
}

static InstepStatus create_with_content(uint32_t count, uint32_t name_bytes) {
    static InstepContent items[1025];
    static char names[COUNT(items)][257];
    for (uint32_t i = 0; i < count; i++) {
        sprintf(names[i], "%0*u", (int)name_bytes, (unsigned)i);
        items[i].name = (InstepText){TEXT(names[i])};
    }
    InstepConfig config = config_for(INSTEP_PLATFORM_OFFLINE, "Player");
    config.content = items;
    config.content_count = count;
    return instep_peer_create(&config, &number);
}

static void a_config_has_limits(void) {
    InstepConfig config;
    LIMIT(255, CREATE_WITH(game, long_text(n)));
    LIMIT(255, CREATE_WITH(game_version, long_text(n)));
    LIMIT(128, CREATE_WITH(player_name, long_text(n)));
    LIMIT(1024, create_with_content(n, 4));
    LIMIT(255, create_with_content(1, n));
    EDGE(350000, 350001, BAD_ARGUMENT, CREATE_WITH(payload_bytes, n));
    EDGE(65536, 65537, BAD_ARGUMENT, CREATE_WITH(chat_bytes, n));
    EDGE(256, 257, BAD_ARGUMENT, CREATE_WITH(name_bytes, n));
    EDGE(INT32_MAX, INT32_MAX + 1u, BAD_ARGUMENT, CREATE_WITH(store_bytes, n));
    EDGE(INT32_MAX / 8, INT32_MAX / 8 + 1, BAD_ARGUMENT, CREATE_WITH(store_records, n));
    EDGE(INT32_MAX, INT32_MAX + 1u, BAD_ARGUMENT, CREATE_WITH(retained_bytes, n));
    EDGE(4 * PAYLOAD_BYTES, 4 * PAYLOAD_BYTES - 1, BAD_ARGUMENT, CREATE_WITH(log_bytes, n));
    EDGE(131072, 131071, BAD_ARGUMENT, CREATE_WITH(send_bytes_per_second, n));

    InstepConditions lossy = {.struct_size = sizeof lossy};
    EDGE(1000000, 1000001, BAD_ARGUMENT,
         (lossy.loss_per_million = n, instep_network_create(0, &lossy, &number)));
    REFUSED(instep_hash((uint8_t *)out, UINT32_MAX, (uint8_t *)out), LIMIT_EXCEEDED, "4294967295");
}

#define OPEN_WITH(field, value) open_with((InstepLobbyOptions){.field = value})

static InstepStatus open_with(InstepLobbyOptions options) {
    options.struct_size = sizeof options;
    return instep_lobby_create(host->peer, &options);
}

static void opening_and_joining_a_lobby_have_limits(void) {
    add_player(config_for(INSTEP_PLATFORM_MEMORY, "Host"));
    add_player(config_for(INSTEP_PLATFORM_MEMORY, "Guest"));
    LIMIT(INSTEP_MAX_MEMBERS, OPEN_WITH(max_members, n));
    OK(instep_lobby_leave(host->peer));
    LIMIT(128, OPEN_WITH(room_name, long_text(n)));
    OK(instep_lobby_leave(host->peer));
    LIMIT(1024, OPEN_WITH(password, long_text(n)));
    UNTIL(peer_info(host).lobby_state == INSTEP_LOBBY_STATE_IN_LOBBY);
    LIMIT(128, instep_lobby_search(guest->peer, LETTERS(n), 0));
    LIMIT(1024, instep_lobby_join_id(guest->peer, lobby_info(host).lobby, LETTERS(n)));
    AWAIT(guest, LOBBY_ENTERED);
}

static void a_full_lobby_turns_the_next_one_away(void) {
    InstepConfig config = config_for(INSTEP_PLATFORM_MEMORY, "Player");
    add_player(config);
    open_lobby((InstepLobbyOptions){.max_members = 2});
    join(add_player(config));
    Player *third = add_player(config);
    OK(instep_lobby_join_id(third->peer, lobby_info(host).lobby, NULL, 0));
    EQUAL(AWAIT(third, LOBBY_FAILED).reason, INSTEP_REASON_LOBBY_FULL);
    EQUAL(lobby_info(host).members, 2);
}

static void data_settings_and_choices_have_limits(void) {
    gather_on(INSTEP_PLATFORM_MEMORY);
    InstepPeer peer = host->peer;
    LIMIT(128, instep_lobby_set_data(peer, TEXT("RoomName"), LETTERS(n)));
    LIMIT(255, instep_lobby_set_data(peer, LETTERS(n), TEXT("value")));
    OK(instep_lobby_set_data(peer, LETTERS(255), NULL, 0));
    LIMIT(8191, instep_lobby_set_data(peer, TEXT("first"), LETTERS(n)));
    // Each key counts 6 bytes more than its text and its value.
    const uint32_t used = (5 + 8191 + 6) + (1 + 6);
    LIMIT(14 * 1024, instep_lobby_set_data(peer, TEXT("k"), LETTERS(n - used)));
    LIMIT(PAYLOAD_BYTES, instep_lobby_set_settings(peer, LETTERS(n)));
    LIMIT(1024, instep_lobby_choose(guest->peer, LETTERS(n), &number));
    AWAIT(guest, CHOICE_CHANGED);

    Player *late = add_player(config_for(INSTEP_PLATFORM_MEMORY, "Late"));
    join(late);
    OK(instep_lobby_settings(late->peer, OUT));
    EQUAL(len, PAYLOAD_BYTES);
    OK(instep_lobby_data(late->peer, TEXT("first"), OUT));
    EQUAL(len, 8191);
    OK(instep_member_choice(late->peer, guest->id, OUT));
    EQUAL(len, 1024);
}

static void chat_and_messages_have_limits(void) {
    gather_on(INSTEP_PLATFORM_MEMORY);
    LIMIT(2048, instep_chat_send(guest->peer, LETTERS(n)));
    AWAIT(host, CHAT);
    EQUAL(len, 2048);
    LIMIT(2048, instep_debug_send(guest->peer, INSTEP_TO_HOST, LETTERS(n)));
    AWAIT(host, DEBUG);
    EQUAL(len, 2048);
    LIMIT(1024, instep_message_send(guest->peer, INSTEP_TO_HOST, 0, LETTERS(n)));
    AWAIT(host, MESSAGE);
    EQUAL(len, 1024);
    LIMIT(PAYLOAD_BYTES, instep_message_send(guest->peer, INSTEP_TO_HOST, 1, LETTERS(n)));
    AWAIT(host, MESSAGE);
    EQUAL(len, PAYLOAD_BYTES);
}

static void chat_past_the_rate_is_busy_and_what_was_accepted_arrives(void) {
    gather_on(INSTEP_PLATFORM_MEMORY);
    size_t sent = 0;
    while (sent < 100 && instep_chat_send(guest->peer, TEXT("spam")) == INSTEP_STATUS_OK) sent++;
    REFUSED(instep_chat_send(guest->peer, TEXT("spam")), BUSY, "bytes a second");
    pass_ms(1000);
    EQUAL(SEEN(host, CHAT), sent);
    OK(instep_chat_send(guest->peer, TEXT("sorry")));
    UNTIL(SEEN(host, CHAT) == sent + 1);
}

static void actions_have_a_limit(void) {
    start_match_on(INSTEP_PLATFORM_MEMORY);
    LIMIT(PAYLOAD_BYTES, instep_action_begin(host->peer, 0, LETTERS(n)));
    execute(host, LETTERS(PAYLOAD_BYTES));
    commit_turn();
    UNTIL(match_info(guest).applied == 1);

    host->is_manual = true;
    LIMIT(PAYLOAD_BYTES, instep_action_propose(guest->peer, 1, 0, LETTERS(n), &number));
    UNTIL(instep_request_next(host->peer, SIZED(InstepRequest), OUT) == INSTEP_STATUS_OK);
    EQUAL(len, PAYLOAD_BYTES);
    LIMIT(PAYLOAD_BYTES, instep_request_begin(host->peer, LETTERS(n)));
    execute(host, LETTERS(PAYLOAD_BYTES));
    commit_turn();
    check_match_goes_on();
}

static void waiting_requests_have_a_limit_in_count_and_in_bytes(void) {
    start_match_on(INSTEP_PLATFORM_MEMORY);
    for (int i = 0; i < 64; i++) OK(instep_action_propose(guest->peer, 1, 0, TEXT("no"), &number));
    REFUSED(instep_action_propose(guest->peer, 1, 0, TEXT("no"), &number), BUSY, "64 requests");
    UNTIL(SEEN(guest, REQUEST_REJECTED) == 64);

    InstepPeer peer = host->peer;
    for (int i = 0; i < 4; i++) {
        OK(instep_action_propose(peer, 1, 0, LETTERS(PAYLOAD_BYTES), &number));
    }
    REFUSED(instep_action_propose(peer, 1, 0, LETTERS(1), &number), BUSY, "4 requests");
    UNTIL(SEEN(host, REQUEST_REJECTED) == 4);
    check_match_goes_on();
}

static void inputs_have_a_limit_in_size_and_in_count(void) {
    start_realtime(INSTEP_NETCODE_LOCKSTEP);
    LIMIT(INSTEP_MAX_INPUT_BYTES, instep_input_set(host->peer, 0, LETTERS(n)));
    LIMIT(INSTEP_MAX_INPUT_BYTES, instep_input_send(guest->peer, 1, LETTERS(n)));
    REFUSED(instep_input_send(guest->peer, 1, LETTERS(1)), BUSY, "1024 bytes together");
    for (uint32_t i = 1; i < INSTEP_MAX_FRAME_INPUTS; i++) {
        OK(instep_input_send(guest->peer, 1, NULL, 0));
    }
    REFUSED(instep_input_send(guest->peer, 1, NULL, 0), BUSY, "a frame takes 32");
}

static void seats_have_a_limit(void) {
    InstepSeat seats[INSTEP_MAX_SEATS + 1];
    uint32_t active[COUNT(seats)];
    for (uint32_t i = 0; i < COUNT(seats); i++) {
        seats[i] = (InstepSeat){.holder = INSTEP_AI, .seat = i};
        active[i] = i;
    }
    gather_on(INSTEP_PLATFORM_MEMORY);
    LIMIT(INSTEP_MAX_SEATS, instep_match_begin(host->peer, 0, seats, n));
    write_state(host);
    LIMIT(INSTEP_MAX_SEATS, instep_entry_commit(host->peer, active, n, 0, 0));
    AWAIT(guest, MATCH_STARTED);
    EQUAL(peer_info(guest).mode, INSTEP_MODE_SPECTATOR);
    OK(instep_match_active_seats(guest->peer, active, COUNT(active), &len));
    EQUAL(len, INSTEP_MAX_SEATS);
}

static void the_store_has_limits(void) {
    InstepConfig config = config_for(INSTEP_PLATFORM_MEMORY, "Host");
    config.store_bytes = 1000;
    config.store_records = 3;
    gather(config);
    InstepPeer peer = host->peer;
    begin_match();
    LIMIT(128, instep_store_write(peer, LETTERS(n), 0, NULL, 0));
    LIMIT(1000, instep_store_write(peer, TEXT("map"), 0, LETTERS(n - sizeof host->state)));
    REFUSED(instep_store_write(peer, TEXT("map"), 1, NULL, 0), LIMIT_EXCEEDED, "limit of 3");
    OK(instep_entry_commit(peer, &(uint32_t){0}, 1, 0, 0));
    AWAIT(guest, MATCH_STARTED);
    OK(instep_store_ids(guest->peer, TEXT("map"), &number, 1, &len));
    EQUAL(len, 1);
    LIMIT(128, instep_store_read(guest->peer, LETTERS(n), 0, OUT));
    OK(instep_snapshot_begin(peer));
    LIMIT(1000, instep_store_write(peer, TEXT("map"), 0, LETTERS(n)));
    OK(instep_snapshot_cancel(peer));
    check_match_goes_on();
}

static void entries_that_fill_half_the_log_need_a_checkpoint(void) {
    InstepConfig config = config_for(INSTEP_PLATFORM_OFFLINE, "Host");
    config.log_bytes = 4 * PAYLOAD_BYTES;
    gather(config);
    start_match();
    InstepStatus status = INSTEP_STATUS_OK;
    for (int entries = 0; status == INSTEP_STATUS_OK; entries++) {
        CHECK(entries <= 2);
        OK(instep_action_begin(host->peer, 0, LETTERS(PAYLOAD_BYTES)));
        status = instep_entry_commit(host->peer, NULL, 0, 0, INSTEP_CHECKPOINT_CHOICE_NO);
    }
    REFUSED(instep_entry_commit(host->peer, NULL, 0, 0, INSTEP_CHECKPOINT_CHOICE_NO),
            LIMIT_EXCEEDED, "half of the log");
    OK(instep_entry_commit(host->peer, NULL, 0, 0, INSTEP_CHECKPOINT_CHOICE_YES));
}

static void a_resumed_or_imported_match_has_limits(void) {
    InstepSeat seats[INSTEP_MAX_SEATS + 1];
    for (uint32_t i = 0; i < COUNT(seats); i++) seats[i] = (InstepSeat){.seat = i};
    start_match_on(INSTEP_PLATFORM_OFFLINE);
    InstepSave save;
    OK(instep_match_save(host->peer, &save));
    end_match();
    LIMIT(INSTEP_MAX_SEATS, instep_match_begin_resume(host->peer, save, seats, n));
    OK(instep_entry_abort(host->peer));
    LIMIT(INSTEP_MAX_SEATS, instep_match_begin_imported(host->peer, 0, 0, seats, n));

    InstepConfig config = config_for(INSTEP_PLATFORM_OFFLINE, "Small");
    config.store_bytes = 7;
    Player *small = add_player(config);
    OK(instep_lobby_create(small->peer, SIZED(InstepLobbyOptions)));
    AWAIT(small, LOBBY_ENTERED);
    REFUSED(instep_match_begin_resume(small->peer, save, NULL, 0), LIMIT_EXCEEDED, "has 8 bytes");
}

static void handles_have_a_limit(void) {
    InstepStream last = 0;
    for (int i = 0; i < 65536; i++) OK(instep_stream_create(0, &last));
    REFUSED(instep_stream_create(0, &number), LIMIT_EXCEEDED, "65536 handles");
    OK(instep_stream_destroy(last));
    OK(instep_stream_create(0, &number));
}

void limit_tests(void) {
    RUN(a_config_has_limits);
    RUN(opening_and_joining_a_lobby_have_limits);
    RUN(a_full_lobby_turns_the_next_one_away);
    RUN(data_settings_and_choices_have_limits);
    RUN(chat_and_messages_have_limits);
    RUN(chat_past_the_rate_is_busy_and_what_was_accepted_arrives);
    RUN(actions_have_a_limit);
    RUN(waiting_requests_have_a_limit_in_count_and_in_bytes);
    RUN(inputs_have_a_limit_in_size_and_in_count);
    RUN(seats_have_a_limit);
    RUN(the_store_has_limits);
    RUN(entries_that_fill_half_the_log_need_a_checkpoint);
    RUN(a_resumed_or_imported_match_has_limits);
    RUN(handles_have_a_limit);
}

// Every output of varying size, with a buffer that is too short.

#include <stdlib.h>

#include "replays.h"
#include "steam_game.h"

// Asks for the size, offers one item too few, then exactly enough, and leaves the result in `OUT`.
// The buffer is on the heap, where valgrind sees a write past its end.
#define SHORT(Item, function, ...)                                                         \
    do {                                                                                   \
        uint32_t needed = 0;                                                               \
        FAILS(function(__VA_ARGS__, NULL, 0, &needed), BUFFER_TOO_SMALL, "holds 0");       \
        Item *exact = calloc(needed, sizeof(Item));                                        \
        FAILS(function(__VA_ARGS__, exact, needed - 1, &len), BUFFER_TOO_SMALL, "needed"); \
        EQUAL(len, needed);                                                                \
        CHECK(is_untouched(exact, needed * sizeof(Item)));                                 \
        OK(function(__VA_ARGS__, exact, needed, &len));                                    \
        EQUAL(len, needed);                                                                \
        memcpy(out, exact, needed * sizeof(Item));                                         \
        free(exact);                                                                       \
    } while (0)

static bool is_untouched(const void *buffer, size_t size) {
    const char *bytes = buffer;
    while (size > 0 && bytes[size - 1] == 0) size--;
    return size == 0;
}

static void a_short_buffer_leaves_an_event_request_or_entry_in_its_queue(void) {
    start_match_on(INSTEP_PLATFORM_MEMORY);
    OK(instep_chat_send(guest->peer, TEXT("hello")));
    pass_ms(100);
    InstepEvent event = {.struct_size = sizeof event};
    while (instep_event_next(host->peer, &event, NULL, 0, &len) == INSTEP_STATUS_OK) continue;
    SHORT(char, instep_event_next, host->peer, &event);
    EQUAL(event.kind, INSTEP_EVENT_KIND_CHAT);
    OUT_IS("hello");
    EQUAL(SEEN(host, CHAT), 0);

    OK(instep_action_propose(host->peer, 0, 0, TEXT("move"), &number));
    SHORT(char, instep_request_next, host->peer, SIZED(InstepRequest));
    OUT_IS("move");
    OK(instep_request_begin(host->peer, out, len));
    execute(host, out, len);
    commit_turn();

    pass_ms(100);
    SHORT(char, instep_entry_next, guest->peer, SIZED(InstepEntry));
    OUT_IS("move");
    execute(guest, out, len);
    OK(instep_entry_applied(guest->peer));
    check_match_goes_on();
}

static void a_short_buffer_gets_the_size_of_anything_in_a_lobby(void) {
    gather_on(INSTEP_PLATFORM_MEMORY);
    InstepPeer peer = host->peer;
    OK(instep_lobby_set_settings(peer, TEXT("hard")));
    OK(instep_lobby_choose(peer, TEXT("red"), &number));
    OK(instep_lobby_search(peer, NULL, 0, 0));
    AWAIT(host, CHOICE_CHANGED);
    AWAIT(host, SEARCH_FINISHED);

    SHORT(char, instep_lobby_room_code, peer);
    SHORT(char, instep_lobby_invite, peer);
    SHORT(char, instep_lobby_data, peer, TEXT("Game"));
    OUT_IS("harness");
    SHORT(char, instep_lobby_settings, peer);
    OUT_IS("hard");
    SHORT(char, instep_listing_data, peer, 0, TEXT("Version"));
    OUT_IS("1.0");
    SHORT(uint64_t, instep_lobby_members, peer);
    EQUAL(len, 2);
    SHORT(char, instep_member_name, peer, guest->id);
    OUT_IS("Guest");
    SHORT(char, instep_member_choice, peer, host->id);
    OUT_IS("red");
    InstepPeer direct = add_player(config_for(INSTEP_PLATFORM_DIRECT, "Player"))->peer;
    SHORT(char, instep_peer_identity, direct);
    SHORT(char, instep_peer_identity, peer);
}

static void a_short_buffer_gets_the_size_of_anything_in_a_match(void) {
    start_match_on(INSTEP_PLATFORM_OFFLINE);
    play_turn("move");
    InstepPeer peer = host->peer;
    SHORT(InstepSeat, instep_match_seats, peer);
    EQUAL(len, 2);
    SHORT(uint32_t, instep_match_active_seats, peer);
    EQUAL(len, 1);
    SHORT(char, instep_log_read, peer, 1, SIZED(InstepEntry));
    OUT_IS("move");
    SHORT(char, instep_store_read, peer, TEXT("game"), 0);
    EQUAL(len, 8);
    SHORT(char, instep_store_read_at, peer, 1, TEXT("game"), 0);
    EQUAL(len, 8);
    SHORT(char, instep_store_table, peer, 0);
    OUT_IS("game");
    SHORT(uint64_t, instep_store_ids, peer, TEXT("game"));
    EQUAL(len, 1);
    SHORT(char, instep_store_hash_text, peer);
    EQUAL(len, 64);
}

static void a_short_buffer_gets_the_size_of_a_changed_records_table(void) {
    start_match_on(INSTEP_PLATFORM_MEMORY);
    guest->state++;
    act(host, "storm");
    AWAIT(guest, DESYNC);
    guest->is_manual = true;
    UNTIL(guest->load);
    SHORT(char, instep_match_changed_record, guest->peer, 0, &number);
    OUT_IS("game");
}

static void a_short_buffer_gets_the_size_of_anything_in_a_save_or_a_report(void) {
    InstepSave save;
    gather_on(INSTEP_PLATFORM_MEMORY);
    join(add_player(config_for(INSTEP_PLATFORM_MEMORY, "Kicked")));
    OK(instep_lobby_kick(host->peer, third->id));
    OK(instep_lobby_set_settings(host->peer, TEXT("hard")));
    start_match();
    OK(instep_match_save(host->peer, &save));
    SHORT(char, instep_save_export, save);
    SHORT(char, instep_save_game, save);
    SHORT(char, instep_save_game_version, save);
    SHORT(InstepSeat, instep_save_seats, save);
    SHORT(uint32_t, instep_save_active_seats, save);
    SHORT(char, instep_save_member_name, save, guest->id);
    SHORT(uint64_t, instep_save_bans, save);
    SHORT(char, instep_save_settings, save);
    SHORT(char, instep_save_read, save, TEXT("game"), 0);
    SHORT(char, instep_save_table, save, 0);
    SHORT(uint64_t, instep_save_ids, save, TEXT("game"));

    InstepReport report = report_a_desync();
    SHORT(char, instep_report_export, report);
    SHORT(char, instep_report_text, report);
    SHORT(char, instep_report_game, report);
    SHORT(char, instep_report_game_version, report);
    SHORT(char, instep_report_action, report);
    SHORT(char, instep_report_witness, report, 0, SIZED(InstepWitness));
    SHORT(char, instep_report_difference, report, 0, SIZED(InstepDifference));
    SHORT(InstepByteRange, instep_report_ranges, report, 0);
    SHORT(char, instep_report_content, report, 0, INSTEP_REPORT_SIDE_MEMBER);
}

static void a_short_buffer_gets_the_size_of_anything_in_a_replay_or_a_verdict(void) {
    InstepReplay replay = record_match();
    SHORT(char, instep_replay_game, replay);
    SHORT(char, instep_replay_game_version, replay);
    SHORT(char, instep_replay_settings, replay);
    SHORT(InstepSeat, instep_replay_seats, replay);
    SHORT(char, instep_replay_member_name, replay, guest->id);
    OK(instep_replay_open(replay_bytes, replay_len - 1, SIZED(InstepOpenOptions), &replay));
    SHORT(char, instep_replay_damage, replay);

    InstepPeer verifier = add_viewer()->peer;
    OK(instep_verify_start(verifier, NULL, 0, SIZED(InstepVerifyOptions)));
    SHORT(char, instep_verify_result, verifier, SIZED(InstepVerification));
}

static void the_last_error_survives_bad_attempts_to_read_it_and_good_calls(void) {
    const char *message = "`stream` is null";
    GIVES(instep_stream_create(0, NULL), NULL_POINTER);
    GIVES(instep_last_error(out, 3, &len), BUFFER_TOO_SMALL);
    EQUAL(len, strlen(message));
    GIVES(instep_last_error(NULL, 1, &len), NULL_POINTER);
    GIVES(instep_last_error(out, 1, NULL), NULL_POINTER);
    OK(instep_stream_create(0, &number));
    OK(instep_last_error(OUT));
    OUT_IS(message);
}

static void a_short_buffer_gets_the_size_of_a_steam_friends_name(void) {
    add_player(steam_config(INSTEP_PLATFORM_STEAM_OWNER, ANN));
    OK(instep_friends_watch(host->peer));
    AWAIT(host, FRIENDS_CHANGED);
    SHORT(char, instep_friend_name, host->peer, 0);
    OUT_IS("Bob");
}

static void a_short_buffer_gets_the_size_of_an_input(void) {
    start_realtime(INSTEP_NETCODE_STATE_SYNC);
    host->is_manual = true;
    OK(instep_input_set(guest->peer, 1, TEXT("left")));
    await_inputs(host);
    SHORT(char, instep_frame_input, host->peer, 0, &(uint32_t){0});
    OUT_IS("left");
    SHORT(char, instep_input_unconfirmed, guest->peer, 1, 0, &(uint32_t){0});
    OUT_IS("left");
}

static void a_short_buffer_gives_the_size_of_a_number(void) {
    SHORT(char, instep_fixed_format, -INT64_MAX);
    OUT_IS("-2147483647.9999999998");
    EQUAL(len, INSTEP_FIXED_TEXT_BYTES);
}

void buffer_tests(void) {
    RUN(a_short_buffer_gives_the_size_of_a_number);
    RUN(a_short_buffer_gets_the_size_of_an_input);
    RUN(a_short_buffer_leaves_an_event_request_or_entry_in_its_queue);
    RUN(a_short_buffer_gets_the_size_of_anything_in_a_lobby);
    RUN(a_short_buffer_gets_the_size_of_anything_in_a_match);
    RUN(a_short_buffer_gets_the_size_of_a_changed_records_table);
    RUN(a_short_buffer_gets_the_size_of_anything_in_a_save_or_a_report);
    RUN(a_short_buffer_gets_the_size_of_anything_in_a_replay_or_a_verdict);
    RUN(the_last_error_survives_bad_attempts_to_read_it_and_good_calls);
}

void steam_buffer_tests(void) {
    RUN(a_short_buffer_gets_the_size_of_a_steam_friends_name);
}

// A null in place of each pointer that the ABI takes.

#include "replays.h"

#define NULL_IS(name, call) REFUSED(call, NULL_POINTER, "`" name "` is null")

// For a function that ends in `buffer, capacity, len`.
#define NULL_OUTPUTS(function, ...)                           \
    (NULL_IS("buffer", function(__VA_ARGS__, NULL, 1, &len)), \
     NULL_IS("len", function(__VA_ARGS__, NULL, 0, NULL)))

#define NULL_FIELD(field)                                                             \
    (config = config_for(INSTEP_PLATFORM_DIRECT, "Player"), config.field.data = NULL, \
     config.field.len = 1, NULL_IS(#field, instep_peer_create(&config, &number)))

static void null_is_refused_when_making_things(void) {
    InstepConfig config = config_for(INSTEP_PLATFORM_MEMORY, "Player");
    NULL_IS("config", instep_peer_create(NULL, &number));
    NULL_IS("peer", instep_peer_create(&config, NULL));
    config.content_count = 1;
    NULL_IS("content", instep_peer_create(&config, &number));
    config.content = &(InstepContent){.name = {NULL, 1}};
    NULL_IS("content.name", instep_peer_create(&config, &number));
    config.content = &(InstepContent){.name = {TEXT("mod")}, .value = {NULL, 1}};
    NULL_IS("content.value", instep_peer_create(&config, &number));
    NULL_FIELD(game);
    NULL_FIELD(game_version);
    NULL_FIELD(player_name);
    NULL_FIELD(identity);
    NULL_FIELD(listen_address);
    NULL_FIELD(invite_address);
    config = config_for(INSTEP_PLATFORM_STEAM_GUEST, "Player");
    config.steam_library = (InstepText){NULL, 1};
    NULL_IS("steam_library", instep_peer_create(&config, &number));

    NULL_IS("network", instep_network_create(0, SIZED(InstepConditions), NULL));
    NULL_IS("stream", instep_stream_create(0, NULL));
    NULL_IS("data", instep_hash(NULL, 1, (uint8_t *)out));
    NULL_IS("out32", instep_hash(NULL, 0, NULL));
}

static void null_is_refused_outside_a_lobby(void) {
    gather_on(INSTEP_PLATFORM_MEMORY);
    Player *alone = add_player(config_for(INSTEP_PLATFORM_MEMORY, "Alone"));
    InstepPeer peer = alone->peer;
    OK(instep_lobby_search(peer, NULL, 0, 0));
    AWAIT(alone, SEARCH_FINISHED);

    NULL_IS("info", instep_peer_info(peer, NULL));
    NULL_OUTPUTS(instep_peer_identity, peer);
    NULL_IS("event", instep_event_next(peer, NULL, OUT));
    NULL_OUTPUTS(instep_event_next, peer, SIZED(InstepEvent));
    NULL_IS("value", instep_random_next(peer, NULL));
    NULL_IS("value", instep_random_range(peer, 0, 1, NULL));
    NULL_IS("value", instep_random_fixed(peer, 0, 1, NULL));
    NULL_IS("value", instep_fixed_parse(TEXT("1"), NULL));
    NULL_IS("text", instep_fixed_parse(NULL, 1, &(InstepFixed){0}));
    NULL_OUTPUTS(instep_fixed_format, INSTEP_FIXED_PI);
    NULL_IS("buffer", instep_random_fill(peer, NULL, 1));
    NULL_IS("data", instep_steam_callback(peer, 513, NULL, 12));
    NULL_IS("info", instep_friend_info(peer, 0, NULL));
    NULL_OUTPUTS(instep_friend_name, peer, 0);

    InstepLobbyOptions named = {.struct_size = sizeof named, .room_name = {NULL, 1}};
    InstepLobbyOptions locked = {.struct_size = sizeof locked, .password = {NULL, 1}};
    NULL_IS("room_name", instep_lobby_create(peer, &named));
    NULL_IS("password", instep_lobby_create(peer, &locked));
    OK(instep_lobby_invite(host->peer, OUT));
    NULL_IS("password", instep_lobby_join(peer, out, len, NULL, 1));
    NULL_IS("target", instep_lobby_join(peer, NULL, 1, NULL, 0));
    NULL_IS("password", instep_lobby_join_id(peer, 1, NULL, 1));
    NULL_IS("text", instep_lobby_search(peer, NULL, 1, 0));
    NULL_IS("info", instep_listing_info(peer, 0, NULL));
    NULL_IS("key", instep_listing_data(peer, 0, NULL, 1, OUT));
    NULL_OUTPUTS(instep_listing_data, peer, 0, TEXT("Owner"));
    join(alone);
}

static void null_is_refused_in_a_lobby(void) {
    gather_on(INSTEP_PLATFORM_MEMORY);
    InstepPeer peer = host->peer;
    NULL_IS("info", instep_lobby_info(peer, NULL));
    NULL_OUTPUTS(instep_lobby_room_code, peer);
    NULL_OUTPUTS(instep_lobby_invite, peer);
    NULL_IS("key", instep_lobby_set_data(peer, NULL, 1, TEXT("value")));
    NULL_IS("value", instep_lobby_set_data(peer, TEXT("k"), NULL, 1));
    NULL_IS("key", instep_lobby_data(peer, NULL, 1, OUT));
    NULL_OUTPUTS(instep_lobby_data, peer, TEXT("Owner"));
    NULL_IS("settings", instep_lobby_set_settings(peer, NULL, 1));
    NULL_OUTPUTS(instep_lobby_settings, peer);
    NULL_OUTPUTS(instep_lobby_members, peer);
    NULL_IS("info", instep_member_info(peer, guest->id, NULL));
    NULL_OUTPUTS(instep_member_name, peer, guest->id);
    NULL_OUTPUTS(instep_member_choice, peer, guest->id);
    NULL_IS("choice", instep_lobby_choose(peer, NULL, 1, &number));
    NULL_IS("request", instep_lobby_choose(peer, TEXT("red"), NULL));
    NULL_IS("text", instep_chat_send(peer, NULL, 1));
    NULL_IS("text", instep_debug_send(peer, guest->id, NULL, 1));
    NULL_IS("message", instep_message_send(peer, guest->id, 1, NULL, 1));
    NULL_IS("seats", instep_match_begin(peer, 0, NULL, 1));
    NULL_IS("seats", instep_match_begin_imported(peer, 0, 0, NULL, 1));
    GIVES(instep_request_next(peer, SIZED(InstepRequest), OUT), EMPTY);
    start_match();
    EQUAL(SEEN(guest, CHAT) + SEEN(guest, DEBUG) + SEEN(guest, MESSAGE), 0);
}

static void null_is_refused_in_a_match(void) {
    start_match_on(INSTEP_PLATFORM_MEMORY);
    InstepPeer peer = host->peer;
    NULL_IS("info", instep_match_info(peer, NULL));
    NULL_IS("clock", instep_match_turn_clock(peer, NULL));
    NULL_IS("report", instep_match_desync_report(peer, guest->id, NULL));
    NULL_IS("id", instep_match_changed_record(peer, 0, NULL, OUT));
    NULL_OUTPUTS(instep_match_changed_record, peer, 0, &number);
    NULL_OUTPUTS(instep_match_seats, peer);
    NULL_OUTPUTS(instep_match_active_seats, peer);
    NULL_IS("entry", instep_log_read(peer, 0, NULL, OUT));
    NULL_OUTPUTS(instep_log_read, peer, 0, SIZED(InstepEntry));
    NULL_IS("table", instep_store_read(peer, NULL, 1, 0, OUT));
    NULL_OUTPUTS(instep_store_read, peer, TEXT("game"), 0);
    NULL_IS("table", instep_store_read_at(peer, 0, NULL, 1, 0, OUT));
    NULL_OUTPUTS(instep_store_read_at, peer, 0, TEXT("game"), 0);
    NULL_OUTPUTS(instep_store_table, peer, 0);
    NULL_IS("table", instep_store_ids(peer, NULL, 1, &number, 1, &len));
    NULL_OUTPUTS(instep_store_ids, peer, TEXT("game"));
    NULL_OUTPUTS(instep_store_hash_text, peer);
    NULL_IS("out32", instep_store_digest(peer, NULL));
    NULL_IS("action", instep_action_begin(peer, 0, NULL, 1));
    NULL_IS("action", instep_action_propose(peer, 0, 0, NULL, 1, &number));
    NULL_IS("request", instep_action_propose(peer, 0, 0, TEXT("lost"), NULL));

    OK(instep_action_propose(peer, 0, 0, TEXT("move"), &number));
    NULL_IS("request", instep_request_next(peer, NULL, OUT));
    NULL_OUTPUTS(instep_request_next, peer, SIZED(InstepRequest));
    OK(instep_request_next(peer, SIZED(InstepRequest), OUT));
    OUT_IS("move");
    NULL_IS("action", instep_request_begin(peer, NULL, 1));

    OK(instep_request_begin(peer, TEXT("move")));
    execute(host, TEXT("move"));
    NULL_IS("table", instep_store_write(peer, NULL, 1, 0, TEXT("content")));
    NULL_IS("content", instep_store_write(peer, TEXT("game"), 0, NULL, 1));
    NULL_IS("table", instep_store_remove(peer, NULL, 1, 0));
    NULL_IS("is_due", instep_entry_checkpoint_due(peer, 1, NULL));
    NULL_IS("active_seats", instep_entry_commit(peer, NULL, 1, 1, 0));
    commit_turn();

    pass_ms(100);
    EQUAL(match_info(guest).received, 1);
    NULL_IS("entry", instep_entry_next(guest->peer, NULL, OUT));
    NULL_OUTPUTS(instep_entry_next, guest->peer, SIZED(InstepEntry));
    check_match_goes_on();
}

static void null_is_refused_in_real_time(void) {
    start_realtime(INSTEP_NETCODE_STATE_SYNC);
    InstepPeer peer = host->peer;
    NULL_IS("timing", instep_match_timing(peer, NULL));
    NULL_IS("input", instep_input_send(peer, 0, NULL, 1));
    NULL_IS("input", instep_input_set(peer, 0, NULL, 1));
    NULL_IS("span_us", instep_input_unconfirmed(peer, 0, 0, NULL, OUT));
    NULL_OUTPUTS(instep_input_unconfirmed, peer, 0, 0, &len);
    NULL_IS("frame", instep_frame_info(peer, NULL));
    NULL_IS("seat", instep_frame_input(peer, 0, NULL, OUT));
    NULL_OUTPUTS(instep_frame_input, peer, 0, &len);
    NULL_IS("presence", instep_frame_presence(peer, 0, NULL));
    NULL_IS("tick", instep_tick_next(guest->peer, NULL));
    end_match();
}

static void null_is_refused_when_saving_and_the_snapshot_stays(void) {
    InstepSave save;
    start_match_on(INSTEP_PLATFORM_MEMORY);
    OK(instep_snapshot_begin(host->peer));
    OK(instep_store_write(host->peer, TEXT("notes"), 0, TEXT("kept")));
    NULL_IS("report", instep_snapshot_check(host->peer, NULL));
    NULL_IS("save", instep_match_save(host->peer, NULL));
    OK(instep_match_save(host->peer, &save));
    OK(instep_save_read(save, TEXT("notes"), 0, OUT));
    OUT_IS("kept");
    end_match();
    NULL_IS("seats", instep_match_begin_resume(host->peer, save, NULL, 1));
}

static void null_is_refused_when_recording_or_opening_a_replay(void) {
    InstepReplay replay = record_match();
    InstepOpenOptions *any = SIZED(InstepOpenOptions);
    InstepRecordingOptions *continuing = WITH(InstepRecordingOptions, .continues = {NULL, 1});
    NULL_IS("path", instep_recording_start(host->peer, NULL, 1, SIZED(InstepRecordingOptions)));
    NULL_IS("continues", instep_recording_start(host->peer, TEXT("no such folder/a"), continuing));
    NULL_IS("data", instep_replay_open(NULL, 1, any, &number));
    NULL_IS("replay", instep_replay_open(RECORDED, any, NULL));
    NULL_IS("path", instep_replay_open_file(NULL, 1, any, &number));
    NULL_IS("replay", instep_replay_open_file(TEXT(REPLAY_PATH), any, NULL));
    NULL_IS("info", instep_replay_info(replay, NULL));
    NULL_OUTPUTS(instep_replay_damage, replay);
    NULL_OUTPUTS(instep_replay_game, replay);
    NULL_OUTPUTS(instep_replay_game_version, replay);
    NULL_OUTPUTS(instep_replay_settings, replay);
    NULL_OUTPUTS(instep_replay_seats, replay);
    NULL_OUTPUTS(instep_replay_member_name, replay, guest->id);
}

static void null_is_refused_when_playing_verifying_or_sync_testing(void) {
    record_match();
    InstepPeer peer = add_viewer()->peer;
    InstepVerifyOptions *usual = SIZED(InstepVerifyOptions);
    InstepVerifyOptions *opening = WITH(InstepVerifyOptions, .opening_digest = {NULL, 32});
    InstepVerifyOptions *chain = WITH(InstepVerifyOptions, .chain_hash = {NULL, 32});
    NULL_IS("info", instep_playback_info(peer, NULL));
    NULL_IS("data", instep_verify_start(peer, NULL, 1, usual));
    NULL_IS("opening_digest", instep_verify_start(peer, RECORDED, opening));
    NULL_IS("chain_hash", instep_verify_start(peer, RECORDED, chain));
    NULL_IS("path", instep_verify_start_file(peer, NULL, 1, usual));
    NULL_IS("active_seats", instep_verify_entry(peer, NULL, 1, 0, 1, 0));
    NULL_IS("verification", instep_verify_result(peer, NULL, OUT));
    NULL_OUTPUTS(instep_verify_result, peer, SIZED(InstepVerification));
    NULL_IS("table", instep_sync_test_start_bytes(peer, NULL, 1, TEXT("state")));
    NULL_IS("data", instep_sync_test_start_bytes(peer, TEXT("game"), NULL, 1));
    NULL_IS("steps", instep_sync_test_result(peer, NULL, &number));
    NULL_IS("report", instep_sync_test_result(peer, &number, NULL));
}

static uint32_t rate_with(InstepNetcode netcode) {
    gather_on(INSTEP_PLATFORM_MEMORY);
    begin_match();
    OK(netcode == INSTEP_NETCODE_LOCKSTEP ? instep_match_use_lockstep(host->peer, NULL)
                                          : instep_match_use_state_sync(host->peer, NULL));
    OK(instep_entry_commit(host->peer, NULL, 0, 0, INSTEP_CHECKPOINT_CHOICE_DEFAULT));
    InstepTiming timing = {.struct_size = sizeof timing};
    OK(instep_match_timing(host->peer, &timing));
    clear_rig();
    return timing.rate;
}

static void null_options_give_the_defaults(void) {
    EQUAL(rate_with(INSTEP_NETCODE_LOCKSTEP), 30);
    EQUAL(rate_with(INSTEP_NETCODE_STATE_SYNC), 20);

    record_match();
    InstepReplay replay;
    OK(instep_replay_open(RECORDED, NULL, &replay));
    OK(instep_playback_start(add_viewer()->peer, replay, NULL));
    OK(instep_verify_start(add_viewer()->peer, RECORDED, NULL));
    OK(instep_network_set_conditions(network, NULL));
}

static void null_with_no_length_is_an_empty_input(void) {
    start_match_on(INSTEP_PLATFORM_MEMORY);
    OK(instep_random_fill(host->peer, NULL, 0));
    OK(instep_lobby_set_settings(host->peer, NULL, 0));
    OK(instep_message_send(host->peer, guest->id, 1, NULL, 0));
    AWAIT(guest, MESSAGE);
    OUT_IS("");
    OK(instep_action_begin(host->peer, 0, NULL, 0));
    commit_turn();
    OK(instep_log_read(host->peer, 1, SIZED(InstepEntry), NULL, 0, &len));
    EQUAL(len, 0);
}

void pointer_tests(void) {
    RUN(null_is_refused_when_making_things);
    RUN(null_is_refused_outside_a_lobby);
    RUN(null_is_refused_in_a_lobby);
    RUN(null_is_refused_in_a_match);
    RUN(null_is_refused_in_real_time);
    RUN(null_is_refused_when_saving_and_the_snapshot_stays);
    RUN(null_is_refused_when_recording_or_opening_a_replay);
    RUN(null_is_refused_when_playing_verifying_or_sync_testing);
    RUN(null_options_give_the_defaults);
    RUN(null_with_no_length_is_an_empty_input);
}

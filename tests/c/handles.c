// Every function that takes a handle, with one that is zero, stale or of another kind.

#include "replays.h"

#define BAD(call) REFUSED(call, BAD_HANDLE, words)

static void refuse_as_peer(uint64_t bad, const char *words) {
    BAD(instep_peer_destroy(bad));
    BAD(instep_peer_update(bad));
    BAD(instep_peer_info(bad, SIZED(InstepPeerInfo)));
    BAD(instep_peer_set_game_state(bad, 7));
    BAD(instep_peer_identity(bad, OUT));
    BAD(instep_event_next(bad, SIZED(InstepEvent), OUT));

    BAD(instep_lobby_create(bad, SIZED(InstepLobbyOptions)));
    BAD(instep_lobby_join(bad, TEXT("ABCDEF"), NULL, 0));
    BAD(instep_lobby_join_id(bad, 1, NULL, 0));
    BAD(instep_lobby_leave(bad));
    BAD(instep_lobby_disband(bad));
    BAD(instep_lobby_go_on_alone(bad));
    BAD(instep_lobby_kick(bad, guest->id));
    BAD(instep_lobby_info(bad, SIZED(InstepLobbyInfo)));
    BAD(instep_lobby_room_code(bad, OUT));
    BAD(instep_lobby_invite(bad, OUT));
    BAD(instep_lobby_set_data(bad, TEXT("k"), TEXT("value")));
    BAD(instep_lobby_data(bad, TEXT("k"), OUT));
    BAD(instep_lobby_set_settings(bad, TEXT("hard")));
    BAD(instep_lobby_settings(bad, OUT));
    BAD(instep_lobby_request_settings(bad));
    BAD(instep_lobby_search(bad, NULL, 0, 0));
    BAD(instep_lobby_members(bad, &number, 1, &len));
    BAD(instep_lobby_choose(bad, TEXT("red"), &number));
    BAD(instep_listing_info(bad, 0, SIZED(InstepListingInfo)));
    BAD(instep_listing_data(bad, 0, TEXT("k"), OUT));
    BAD(instep_member_info(bad, guest->id, SIZED(InstepMemberInfo)));
    BAD(instep_member_name(bad, guest->id, OUT));
    BAD(instep_member_choice(bad, guest->id, OUT));
    BAD(instep_chat_send(bad, TEXT("hello")));
    BAD(instep_debug_send(bad, INSTEP_TO_HOST, TEXT("hello")));
    BAD(instep_message_send(bad, INSTEP_TO_HOST, 1, TEXT("hello")));

    BAD(instep_match_begin(bad, 0, NULL, 0));
    BAD(instep_match_begin_resume(bad, 0, NULL, 0));
    BAD(instep_match_begin_imported(bad, 0, 0, NULL, 0));
    BAD(instep_match_begin_end(bad));
    BAD(instep_match_changed_record(bad, 0, &number, OUT));
    BAD(instep_match_assign_seat(bad, 1, INSTEP_AI));
    BAD(instep_match_set_turn_limit(bad, 1));
    BAD(instep_match_turn_clock(bad, SIZED(InstepTurnClock)));
    BAD(instep_match_desync_report(bad, guest->id, &number));
    BAD(instep_match_save(bad, &number));
    BAD(instep_snapshot_begin(bad));
    BAD(instep_snapshot_cancel(bad));
    BAD(instep_snapshot_check(bad, &number));
    BAD(instep_match_quit(bad));
    BAD(instep_match_loaded(bad, 1));
    BAD(instep_match_push_force_update(bad, INSTEP_TO_OTHERS));
    BAD(instep_match_request_force_update(bad));
    BAD(instep_match_info(bad, SIZED(InstepMatchInfo)));
    BAD(instep_match_seats(bad, NULL, 0, &len));
    BAD(instep_match_active_seats(bad, NULL, 0, &len));
    BAD(instep_action_propose(bad, 0, 0, TEXT("move"), &number));
    BAD(instep_action_begin(bad, 0, TEXT("move")));
    BAD(instep_request_next(bad, SIZED(InstepRequest), OUT));
    BAD(instep_request_begin(bad, TEXT("move")));
    BAD(instep_request_accept_choice(bad));
    BAD(instep_request_reject(bad, 0));
    BAD(instep_entry_checkpoint_due(bad, 0, &len));
    BAD(instep_entry_commit(bad, NULL, 0, 0, 0));
    BAD(instep_entry_abort(bad));
    BAD(instep_entry_next(bad, SIZED(InstepEntry), OUT));
    BAD(instep_entry_applied(bad));
    BAD(instep_entry_failed(bad));
    BAD(instep_log_read(bad, 0, SIZED(InstepEntry), OUT));

    BAD(instep_match_use_lockstep(bad, SIZED(InstepLockstepOptions)));
    BAD(instep_match_use_state_sync(bad, NULL));
    BAD(instep_match_set_tempo(bad, 0, 100));
    BAD(instep_match_timing(bad, SIZED(InstepTiming)));
    BAD(instep_input_send(bad, 0, TEXT("fire")));
    BAD(instep_input_set(bad, 0, TEXT("left")));
    BAD(instep_input_unconfirmed(bad, 0, 0, &len, OUT));
    BAD(instep_frame_info(bad, SIZED(InstepFrame)));
    BAD(instep_frame_input(bad, 0, &len, OUT));
    BAD(instep_frame_presence(bad, 0, &(InstepPresence){0}));
    BAD(instep_tick_begin(bad));
    BAD(instep_tick_commit(bad));
    BAD(instep_tick_next(bad, SIZED(InstepTick)));

    BAD(instep_store_write(bad, TEXT("game"), 0, TEXT("content")));
    BAD(instep_store_remove(bad, TEXT("game"), 0));
    BAD(instep_store_read(bad, TEXT("game"), 0, OUT));
    BAD(instep_store_read_at(bad, 0, TEXT("game"), 0, OUT));
    BAD(instep_store_table(bad, 0, OUT));
    BAD(instep_store_ids(bad, TEXT("game"), &number, 1, &len));
    BAD(instep_store_hash_text(bad, OUT));
    BAD(instep_store_digest(bad, (uint8_t *)out));

    BAD(instep_recording_start(bad, TEXT("no such folder/replay"), SIZED(InstepRecordingOptions)));
    BAD(instep_recording_stop(bad));
    BAD(instep_playback_start(bad, 0, SIZED(InstepPlaybackOptions)));
    BAD(instep_playback_info(bad, SIZED(InstepPlaybackInfo)));
    BAD(instep_playback_pause(bad, 1));
    BAD(instep_playback_set_speed(bad, 200));
    BAD(instep_playback_step(bad));
    BAD(instep_playback_seek(bad, 0));
    BAD(instep_verify_start(bad, NULL, 0, SIZED(InstepVerifyOptions)));
    BAD(instep_verify_start_file(bad, TEXT(REPLAY_PATH), SIZED(InstepVerifyOptions)));
    BAD(instep_verify_entry(bad, NULL, 0, 0, 1, 0));
    BAD(instep_verify_result(bad, SIZED(InstepVerification), OUT));
    BAD(instep_sync_test_start(bad, 0, 0));
    BAD(instep_sync_test_start_save(bad, 0));
    BAD(instep_sync_test_start_bytes(bad, TEXT("game"), NULL, 0));
    BAD(instep_sync_test_result(bad, &number, &number));

    BAD(instep_steam_callback(bad, 0, NULL, 0));
    BAD(instep_friends_watch(bad));
    BAD(instep_friend_info(bad, 0, SIZED(InstepFriendInfo)));
    BAD(instep_friend_name(bad, 0, OUT));
    BAD(instep_avatar_fetch(bad, guest->id, INSTEP_AVATAR_SIZE_SMALL));
    BAD(instep_invite_friend(bad, guest->id));
    BAD(instep_invite_open_overlay(bad));
    BAD(instep_invite_in_game(bad, guest->id));
}

static void refuse_as_network(uint64_t bad, const char *words) {
    InstepConfig config = config_for(INSTEP_PLATFORM_MEMORY, "Player");
    config.network = bad;
    BAD(instep_peer_create(&config, &number));
    BAD(instep_network_destroy(bad));
    BAD(instep_network_advance(bad, 1));
    BAD(instep_network_set_conditions(bad, SIZED(InstepConditions)));
    BAD(instep_network_set_cut(bad, host->id, guest->id, 1));
}

static void refuse_as_save(uint64_t bad, const char *words) {
    BAD(instep_match_begin_resume(host->peer, bad, NULL, 0));
    BAD(instep_sync_test_start_save(host->peer, bad));
    BAD(instep_save_destroy(bad));
    BAD(instep_save_export(bad, OUT));
    BAD(instep_save_export_file(bad, TEXT("no such folder/save")));
    BAD(instep_save_info(bad, SIZED(InstepSaveInfo)));
    BAD(instep_save_game(bad, OUT));
    BAD(instep_save_game_version(bad, OUT));
    BAD(instep_save_seats(bad, NULL, 0, &len));
    BAD(instep_save_active_seats(bad, NULL, 0, &len));
    BAD(instep_save_member_name(bad, guest->id, OUT));
    BAD(instep_save_bans(bad, NULL, 0, &len));
    BAD(instep_save_settings(bad, OUT));
    BAD(instep_save_read(bad, TEXT("game"), 0, OUT));
    BAD(instep_save_table(bad, 0, OUT));
    BAD(instep_save_ids(bad, TEXT("game"), &number, 1, &len));
}

static void refuse_as_report(uint64_t bad, const char *words) {
    BAD(instep_report_destroy(bad));
    BAD(instep_report_export(bad, OUT));
    BAD(instep_report_export_file(bad, TEXT("no such folder/report")));
    BAD(instep_report_text(bad, OUT));
    BAD(instep_report_info(bad, SIZED(InstepReportInfo)));
    BAD(instep_report_game(bad, OUT));
    BAD(instep_report_game_version(bad, OUT));
    BAD(instep_report_action(bad, OUT));
    BAD(instep_report_witness(bad, 0, SIZED(InstepWitness), OUT));
    BAD(instep_report_difference(bad, 0, SIZED(InstepDifference), OUT));
    BAD(instep_report_ranges(bad, 0, NULL, 0, &len));
    BAD(instep_report_content(bad, 0, INSTEP_REPORT_SIDE_HOST, OUT));
}

static void refuse_as_replay(uint64_t bad, const char *words) {
    BAD(instep_playback_start(host->peer, bad, SIZED(InstepPlaybackOptions)));
    BAD(instep_sync_test_start(host->peer, bad, 0));
    BAD(instep_replay_destroy(bad));
    BAD(instep_replay_info(bad, SIZED(InstepReplayInfo)));
    BAD(instep_replay_damage(bad, OUT));
    BAD(instep_replay_game(bad, OUT));
    BAD(instep_replay_game_version(bad, OUT));
    BAD(instep_replay_settings(bad, OUT));
    BAD(instep_replay_seats(bad, NULL, 0, &len));
    BAD(instep_replay_member_name(bad, guest->id, OUT));
}

static void refuse_as_random_source(uint64_t bad, const char *words) {
    BAD(instep_random_next(bad, &number));
    BAD(instep_random_range(bad, 0, 6, &(int64_t){0}));
    BAD(instep_random_fixed(bad, 0, 6, &(InstepFixed){0}));
    BAD(instep_random_fill(bad, out, 8));
}

static void refuse_everywhere(uint64_t bad, const char *words) {
    refuse_as_peer(bad, words);
    refuse_as_network(bad, words);
    refuse_as_save(bad, words);
    refuse_as_report(bad, words);
    refuse_as_replay(bad, words);
    refuse_as_random_source(bad, words);
    BAD(instep_stream_destroy(bad));
}

static void a_handle_that_is_zero_or_made_up_is_refused(void) {
    start_match_on(INSTEP_PLATFORM_MEMORY);
    refuse_everywhere(0, "the handle is 0");
    refuse_everywhere(UINT64_MAX, "never made");
    check_match_goes_on();
}

static void a_destroyed_handle_stays_refused_when_others_are_made(void) {
    InstepConfig config = config_for(INSTEP_PLATFORM_OFFLINE, "Player");
    uint64_t stale[7];
    start_match_on(INSTEP_PLATFORM_MEMORY);
    OK(instep_match_save(host->peer, &stale[3]));
    stale[4] = report_a_desync();
    OK(instep_save_destroy(stale[3]));
    OK(instep_report_destroy(stale[4]));
    OK(instep_replay_open_file(TEXT(REPLAY_PATH), SIZED(InstepOpenOptions), &stale[5]));
    OK(instep_replay_open_file(TEXT(REPLAY_PATH), SIZED(InstepOpenOptions), &stale[6]));
    OK(instep_replay_destroy(stale[5]));
    clear_rig();
    OK(instep_peer_create(&config, &stale[0]));
    OK(instep_network_create(0, SIZED(InstepConditions), &stale[1]));
    OK(instep_stream_create(0, &stale[2]));
    OK(instep_peer_destroy(stale[0]));
    OK(instep_network_destroy(stale[1]));
    OK(instep_stream_destroy(stale[2]));

    start_match_on(INSTEP_PLATFORM_MEMORY);
    for (size_t i = 0; i < COUNT(stale); i++) refuse_everywhere(stale[i], "was destroyed");
    check_match_goes_on();
}

static void a_handle_of_another_kind_is_refused_and_lives_on(void) {
    InstepStream stream;
    OK(instep_stream_create(0, &stream));
    start_match_on(INSTEP_PLATFORM_MEMORY);
    refuse_as_peer(network, "is a network, and a peer");
    refuse_as_peer(stream, "is a stream, and a peer");
    refuse_as_network(host->peer, "is a peer, and a network");
    refuse_as_network(stream, "is a stream, and a network");
    refuse_as_random_source(network, "is a network, and a peer or a stream");
    REFUSED(instep_stream_destroy(host->peer), BAD_HANDLE, "is a peer, and a stream");
    REFUSED(instep_stream_destroy(network), BAD_HANDLE, "is a network, and a stream");
    OK(instep_stream_destroy(stream));

    InstepSave save;
    OK(instep_match_save(host->peer, &save));
    InstepReport report = report_a_desync();
    refuse_as_peer(save, "is a save, and a peer");
    refuse_as_save(report, "is a report, and a save");
    refuse_as_save(host->peer, "is a peer, and a save");
    refuse_as_report(save, "is a save, and a report");
    InstepReplay replay;
    OK(instep_replay_open_file(TEXT(REPLAY_PATH), SIZED(InstepOpenOptions), &replay));
    refuse_as_replay(save, "is a save, and a replay");
    refuse_as_save(replay, "is a replay, and a save");
    refuse_as_peer(replay, "is a replay, and a peer");
    OK(instep_replay_destroy(replay));
    OK(instep_save_destroy(save));
    OK(instep_report_destroy(report));
    forget_events();
    check_match_goes_on();
}

static void peers_outlive_their_network(void) {
    start_match_on(INSTEP_PLATFORM_MEMORY);
    OK(instep_network_destroy(network));
    OK(instep_peer_update(host->peer));
    EQUAL(match_info(guest).seed, MATCH_SEED);
    OK(instep_peer_destroy(host->peer));
}

void handle_tests(void) {
    RUN(a_handle_that_is_zero_or_made_up_is_refused);
    RUN(a_destroyed_handle_stays_refused_when_others_are_made);
    RUN(a_handle_of_another_kind_is_refused_and_lives_on);
    RUN(peers_outlive_their_network);
}

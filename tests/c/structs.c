// Every `struct_size`: unset, too small, absurd, and larger, as from a later header.

#include "os.h"
#include "replays.h"
#include "steam_game.h"

// In `call`, `it` points to the struct.
#define BAD_SIZES(Type, call)                                       \
    do {                                                            \
        const uint32_t sizes[] = {0, sizeof(Type) - 1, UINT32_MAX}; \
        for (size_t i = 0; i < COUNT(sizes); i++) {                 \
            Type *it = &(Type){.struct_size = sizes[i]};            \
            FAILS(call, BAD_ARGUMENT, "struct_size` is");           \
        }                                                           \
    } while (0)

// A field that the library does not know reads as 0, and nothing past it is written.
#define OUTPUT(Type, call)                                                        \
    do {                                                                          \
        BAD_SIZES(Type, call);                                                    \
        struct { Type known; uint32_t added[2], beyond; } later = {               \
            .known.struct_size = sizeof(Type) + 8, .added = {1, 1}, .beyond = 1}; \
        Type *it = &later.known;                                                  \
        OK(call);                                                                 \
        EQUAL(it->struct_size, sizeof(Type) + 8);                                 \
        CHECK(later.added[0] == 0 && later.added[1] == 0 && later.beyond == 1);   \
    } while (0)

// A field that the library does not know is accepted only at its default.
#define INPUT(Type, value, call)                                           \
    do {                                                                   \
        BAD_SIZES(Type, call);                                             \
        struct { Type known; uint32_t added[2]; } later = {value, {0, 1}}; \
        Type *it = &later.known;                                           \
        it->struct_size = sizeof later;                                    \
        REFUSED(call, BAD_ARGUMENT, "update the library");                 \
        later.added[1] = 0;                                                \
        OK(call);                                                          \
    } while (0)

static void an_input_struct_is_read_by_its_size(void) {
    InstepConfig config = config_for(INSTEP_PLATFORM_MEMORY, "Host");
    add_player(config);
    INPUT(InstepConfig, config, instep_peer_create(it, &number));
    INPUT(InstepConditions, {0}, instep_network_create(0, it, &number));
    INPUT(InstepConditions, {0}, instep_network_set_conditions(network, it));
    INPUT(InstepLobbyOptions, {0}, instep_lobby_create(host->peer, it));
    AWAIT(host, LOBBY_ENTERED);
}

static void an_output_struct_is_written_by_its_size(void) {
    start_match_on(INSTEP_PLATFORM_MEMORY);
    InstepPeer peer = host->peer;
    OK(instep_lobby_search(peer, NULL, 0, 1));
    AWAIT(host, SEARCH_FINISHED);
    OUTPUT(InstepPeerInfo, instep_peer_info(peer, it));
    OUTPUT(InstepLobbyInfo, instep_lobby_info(peer, it));
    OUTPUT(InstepListingInfo, instep_listing_info(peer, 0, it));
    OUTPUT(InstepMemberInfo, instep_member_info(peer, guest->id, it));
    OUTPUT(InstepMatchInfo, instep_match_info(peer, it));
    OUTPUT(InstepEntry, instep_log_read(peer, 0, it, OUT));
    OK(instep_match_set_turn_limit(peer, INSTEP_USUAL_TURN_LIMIT_MS));
    OUTPUT(InstepTurnClock, instep_match_turn_clock(peer, it));

    OK(instep_chat_send(peer, TEXT("hello")));
    OUTPUT(InstepEvent, instep_event_next(peer, it, OUT));
    OUT_IS("hello");
    OK(instep_action_propose(peer, 0, 0, TEXT("move"), &number));
    OUTPUT(InstepRequest, instep_request_next(peer, it, OUT));
    OK(instep_request_begin(peer, out, len));
    commit_turn();
    pass_ms(100);
    OUTPUT(InstepEntry, instep_entry_next(guest->peer, it, OUT));
    OUT_IS("move");
}

static void the_structs_of_saves_and_reports_go_by_their_size(void) {
    InstepSave save;
    start_match_on(INSTEP_PLATFORM_MEMORY);
    OK(instep_match_save(host->peer, &save));
    OUTPUT(InstepSaveInfo, instep_save_info(save, it));
    OK(instep_save_export(save, OUT));
    INPUT(InstepOpenOptions, {0}, instep_save_open(out, len, it, &save));

    InstepReport report = report_a_desync();
    OUTPUT(InstepReportInfo, instep_report_info(report, it));
    OUTPUT(InstepWitness, instep_report_witness(report, 0, it, OUT));
    OUTPUT(InstepDifference, instep_report_difference(report, 0, it, OUT));
}

static void the_structs_of_replays_go_by_their_size(void) {
    InstepReplay replay = record_match();
    OUTPUT(InstepReplayInfo, instep_replay_info(replay, it));
    InstepPeer viewer = add_viewer()->peer, verifier = add_viewer()->peer;
    INPUT(InstepPlaybackOptions, {0}, instep_playback_start(viewer, replay, it));
    OUTPUT(InstepPlaybackInfo, instep_playback_info(viewer, it));
    INPUT(InstepVerifyOptions, {0}, instep_verify_start(verifier, NULL, 0, it));
    OUTPUT(InstepVerification, instep_verify_result(verifier, it, OUT));

    const char *path = make_folder_for("replay");
    INPUT(InstepRecordingOptions, {0}, instep_recording_start(host->peer, TEXT(path), it));
    start_match();
    OK(instep_recording_stop(host->peer));
    remove_folder();
}

static void the_structs_of_real_time_go_by_their_size(void) {
    gather_on(INSTEP_PLATFORM_MEMORY);
    begin_match();
    INPUT(InstepLockstepOptions, {0}, instep_match_use_lockstep(host->peer, it));
    INPUT(InstepStateSyncOptions, {0}, instep_match_use_state_sync(host->peer, it));
    clear_rig();

    start_realtime(INSTEP_NETCODE_STATE_SYNC);
    guest->is_manual = true;
    play_ms(100);
    OUTPUT(InstepTick, instep_tick_next(guest->peer, it));
    OUTPUT(InstepTiming, instep_match_timing(guest->peer, it));
    pass_ms(100);
    OK(instep_tick_begin(host->peer));
    OUTPUT(InstepFrame, instep_frame_info(host->peer, it));
}

static void a_steam_friend_is_written_by_its_size(void) {
    add_player(steam_config(INSTEP_PLATFORM_STEAM_OWNER, ANN));
    OK(instep_friends_watch(host->peer));
    AWAIT(host, FRIENDS_CHANGED);
    OUTPUT(InstepFriendInfo, instep_friend_info(host->peer, 0, it));
}

void struct_tests(void) {
    RUN(an_input_struct_is_read_by_its_size);
    RUN(an_output_struct_is_written_by_its_size);
    RUN(the_structs_of_saves_and_reports_go_by_their_size);
    RUN(the_structs_of_replays_go_by_their_size);
    RUN(the_structs_of_real_time_go_by_their_size);
}

void steam_struct_tests(void) {
    RUN(a_steam_friend_is_written_by_its_size);
}

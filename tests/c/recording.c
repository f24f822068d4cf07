// Recording a match, and what is on the disk however the recording ends.

#include <stdio.h>

#include "os.h"
#include "replays.h"

#define FILE_NAME "对局 1.replay"
#define ANY SIZED(InstepOpenOptions)
#define USUAL SIZED(InstepRecordingOptions)
#define CONTINUING(path) WITH(InstepRecordingOptions, .continues = {TEXT(path)})

char replay_bytes[OUT_BYTES];
uint32_t replay_len;

InstepReplay record_match(void) {
    const char *path = make_folder_for("replay");
    gather_on(INSTEP_PLATFORM_MEMORY);
    OK(instep_lobby_set_settings(host->peer, TEXT("hard")));
    OK(instep_recording_start(guest->peer, TEXT(path),
                              WITH(InstepRecordingOptions, .keyframe_entries = 4)));
    start_match();
    for (int turn = 0; turn < RECORDED_ACTIONS; turn++) {
        play_ms(RECORDED_PAUSE_MS);
        play_turn(turn == 2 ? "storm" : "move");
    }
    end_match();
    OK(instep_recording_stop(guest->peer));

    FILE *file = fopen(path, "rb");
    CHECK(file != NULL);
    replay_len = (uint32_t)fread(replay_bytes, 1, sizeof replay_bytes, file);
    fclose(file);
    remove_folder();
    InstepReplay replay;
    OK(instep_replay_open(RECORDED, ANY, &replay));
    return replay;
}

InstepReplayInfo replay_info(InstepReplay replay) {
    InstepReplayInfo info = {.struct_size = sizeof info};
    OK(instep_replay_info(replay, &info));
    return info;
}

// The file is whole, and has no gap.
static InstepReplayInfo read_whole(const char *path) {
    InstepReplay replay;
    OK(instep_replay_open_file(TEXT(path), ANY, &replay));
    InstepReplayInfo info = replay_info(replay);
    OK(instep_replay_destroy(replay));
    CHECK(info.damage == INSTEP_STATUS_OK && !info.has_gaps);
    return info;
}

// And it ends with this entry.
static InstepReplayInfo check_whole(const char *path, uint64_t last_version) {
    InstepReplayInfo info = read_whole(path);
    EQUAL(info.last_version, last_version);
    return info;
}

// The host records a match to a new folder, and makes two actions.
static const char *record_two_actions(InstepPlatform platform) {
    const char *path = make_folder_for(FILE_NAME);
    gather_on(platform);
    OK(instep_recording_start(host->peer, TEXT(path), USUAL));
    start_match();
    play_turn("one");
    play_turn("two");
    return path;
}

static void a_recording_ends_with_its_match_and_says_so_once(void) {
    const char *path = record_two_actions(INSTEP_PLATFORM_OFFLINE);
    end_match();
    InstepEvent ended = AWAIT(host, RECORDING_ENDED);
    CHECK(ended.status == INSTEP_STATUS_OK && ended.version == 3);
    OK(instep_recording_stop(host->peer));
    EQUAL(SEEN(host, RECORDING_ENDED), 1);

    InstepReplayInfo info = check_whole(path, 3);
    CHECK(info.is_finished && info.action_count == 2 && info.recorded_by == host->id);
    CHECK(memcmp(info.chain_hash, match_info(host).chain_hash, 32) == 0);
    remove_folder();
}

static void destroying_a_peer_in_mid_recording_leaves_a_whole_file_and_no_thread(void) {
    const char *path = record_two_actions(INSTEP_PLATFORM_MEMORY);
    await_threads(2);
    OK(instep_peer_destroy(host->peer));
    host->peer = 0;
    CHECK(!check_whole(path, 2).is_finished);
    await_threads(1);
    remove_folder();
}

static void shutting_down_in_mid_recording_leaves_a_whole_file_and_no_thread(void) {
    const InstepPlatform platforms[] = {INSTEP_PLATFORM_OFFLINE, INSTEP_PLATFORM_DIRECT};
    size_t descriptors_before = count_descriptors();
    for (size_t i = 0; i < COUNT(platforms); i++) {
        const char *path = record_two_actions(platforms[i]);
        OK(instep_shutdown_all());
        EQUAL(count_descriptors(), descriptors_before);
        // If the guest is shut down first, its departure may be the last entry.
        EQUAL(read_whole(path).action_count, 2);
        clear_rig();
        await_threads(1);
        remove_folder();
    }
}

static void a_recording_with_no_match_leaves_the_previous_file_and_no_other(void) {
    const char *path = record_two_actions(INSTEP_PLATFORM_OFFLINE);
    end_match();
    AWAIT(host, RECORDING_ENDED);
    OK(instep_recording_start(host->peer, TEXT(path), USUAL));
    OK(instep_recording_stop(host->peer));
    EQUAL(AWAIT(host, RECORDING_ENDED).status, INSTEP_STATUS_EMPTY);
    OK(instep_recording_start(host->peer, TEXT(path), USUAL));
    OK(instep_shutdown_all());
    check_whole(path, 3);
    remove_folder();
}

static void a_restarted_member_continues_its_replay_onto_its_own_path(void) {
    const char *path = make_folder_for(FILE_NAME);
    start_match_of_three();
    OK(instep_recording_start(third->peer, TEXT(path), USUAL));
    act(host, "seen");
    await_in_step(third, host);
    crash(third);
    act(host, "missed");
    act(host, "missed too");

    restart(third);
    OK(instep_recording_start(third->peer, TEXT(path), CONTINUING(path)));
    OK(instep_lobby_invite(host->peer, OUT));
    OK(instep_lobby_join(third->peer, out, len, NULL, 0));
    await_in_step(third, host);
    play_ms(100);
    end_match();
    AWAIT(third, MATCH_ENDED);
    OK(instep_recording_stop(third->peer));
    EQUAL(check_whole(path, match_info(host).applied).action_count, 3);
    remove_folder();
}

static void a_resumed_match_continues_its_replay_from_the_save(void) {
    InstepSave save;
    const char *path = record_two_actions(INSTEP_PLATFORM_OFFLINE);
    OK(instep_match_save(host->peer, &save));
    play_turn("after the save");
    end_match();

    OK(instep_recording_start(host->peer, TEXT(path), CONTINUING(path)));
    OK(instep_match_begin_resume(host->peer, save, NULL, 0));
    OK(instep_entry_commit(host->peer, &(uint32_t){0}, 1, 2, INSTEP_CHECKPOINT_CHOICE_DEFAULT));
    AWAIT(host, HOST_READY);
    end_match();
    OK(instep_recording_stop(host->peer));
    InstepReplayInfo info = check_whole(path, match_info(host).applied);
    CHECK(info.is_finished && info.first_version == 0 && info.action_count == 2);
    remove_folder();
}

static void recording_over_a_replay_that_is_open_leaves_that_one_playable(void) {
    InstepReplay earlier;
    const char *path = record_two_actions(INSTEP_PLATFORM_OFFLINE);
    end_match();
    uint64_t earlier_state = host->state;
    OK(instep_recording_stop(host->peer));
    OK(instep_replay_open_file(TEXT(path), ANY, &earlier));

    OK(instep_recording_start(host->peer, TEXT(path), USUAL));
    start_match();
    end_match();
    OK(instep_recording_stop(host->peer));
    check_whole(path, 1);

    Player *viewer = add_viewer();
    OK(instep_playback_start(viewer->peer, earlier, SIZED(InstepPlaybackOptions)));
    EQUAL(AWAIT(viewer, PLAYBACK_ENDED).version, 3);
    EQUAL(viewer->state, earlier_state);
    OK(instep_shutdown_all());
    remove_folder();
}

static void a_file_that_cannot_be_written_ends_the_recording_and_not_the_match(void) {
    const char *path = record_two_actions(INSTEP_PLATFORM_OFFLINE);
    end_match();
    AWAIT(host, RECORDING_ENDED);
    start_match();

    const char *words = obstruct_writing();
    InstepStatus started = instep_recording_start(host->peer, TEXT(path), USUAL);
    InstepStatus stopped = instep_recording_stop(host->peer);
    allow_writing();
    check_status(HERE(stopped), stopped, INSTEP_STATUS_FILE_FAILED, words);
    OK(started);
    EQUAL(AWAIT(host, RECORDING_ENDED).status, INSTEP_STATUS_FILE_FAILED);
    CHECK(strstr(out, "cannot write") != NULL);
    check_match_goes_on();
    check_whole(path, 3);
    remove_folder();
}

static void a_recording_that_cannot_start_says_why_and_touches_no_file(void) {
    const char *path = record_two_actions(INSTEP_PLATFORM_MEMORY);
    const char *save = "tests/formats/fixtures/format-1.save";
    InstepPeer peer = guest->peer;
    REFUSED(instep_recording_start(host->peer, TEXT(path), USUAL), WRONG_PHASE, "already");
    REFUSED(instep_recording_start(peer, TEXT("no such folder/a"), USUAL), NOT_FOUND, "folder");
    REFUSED(instep_recording_start(peer, TEXT("tests"), USUAL), FILE_FAILED, "not a plain file");
    REFUSED(instep_recording_start(peer, NULL, 0, USUAL), BAD_ARGUMENT, "cannot write \"\"");
    REFUSED(instep_recording_start(peer, TEXT("\xff"), USUAL), BAD_TEXT, "`path`");
    REFUSED(instep_recording_start(peer, TEXT(path), CONTINUING("\xff")), BAD_TEXT, "`continues`");
    REFUSED(instep_recording_start(peer, TEXT(path), CONTINUING("gone")), NOT_FOUND, "gone");
    REFUSED(instep_recording_start(peer, TEXT(path), CONTINUING(save)), FILE_OF_OTHER_KIND, "save");
    REFUSED(instep_recording_start(peer, TEXT(path), CONTINUING(REPLAY_PATH)), FILE_OF_OTHER_GAME,
            "Tally");
    OK(instep_recording_stop(peer));
    EQUAL(SEEN(guest, RECORDING_ENDED), 0);
    check_match_goes_on();
    OK(instep_recording_stop(host->peer));
    check_whole(path, 5);
    remove_folder();
}

void recording_tests(void) {
    RUN(a_recording_ends_with_its_match_and_says_so_once);
    RUN(destroying_a_peer_in_mid_recording_leaves_a_whole_file_and_no_thread);
    RUN(shutting_down_in_mid_recording_leaves_a_whole_file_and_no_thread);
    RUN(a_recording_with_no_match_leaves_the_previous_file_and_no_other);
    RUN(a_restarted_member_continues_its_replay_onto_its_own_path);
    RUN(a_resumed_match_continues_its_replay_from_the_save);
    RUN(recording_over_a_replay_that_is_open_leaves_that_one_playable);
    RUN(a_file_that_cannot_be_written_ends_the_recording_and_not_the_match);
    RUN(a_recording_that_cannot_start_says_why_and_touches_no_file);
}

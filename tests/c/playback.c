// Opening a replay, and playing it with the game that plays a match.

#include "replays.h"

#define ANY SIZED(InstepOpenOptions)
#define USUAL SIZED(InstepPlaybackOptions)
#define HOW(...) WITH(InstepPlaybackOptions, __VA_ARGS__)
#define NOT_PLAYING(call) REFUSED(call, WRONG_PHASE, "not playing a replay")

static InstepPlaybackInfo playback(const Player *viewer) {
    InstepPlaybackInfo info = {.struct_size = sizeof info};
    OK(instep_playback_info(viewer->peer, &info));
    return info;
}

static void seek(const Player *viewer, uint64_t version) {
    OK(instep_playback_seek(viewer->peer, version));
    UNTIL(!playback(viewer).is_seeking);
}

static void a_replay_tells_of_its_match(void) {
    InstepReplay replay;
    InstepOpenOptions *tally = WITH(InstepOpenOptions, .game = {TEXT("Tally")});
    OK(instep_replay_open_file(TEXT(REPLAY_PATH), tally, &replay));
    InstepReplayInfo info = replay_info(replay);
    CHECK(info.damage == INSTEP_STATUS_OK && info.is_finished == 1 && info.has_gaps == 0);
    CHECK(info.seed == 7 && info.first_version == 0 && info.last_version == 25);
    CHECK(info.action_count == 15 && info.duration_ms == 8580 && info.recorded_by == 3);
    CHECK(info.chain_hash[0] == 0x45 && info.chain_hash[31] == 0xfa);
    GIVES(instep_replay_damage(replay, OUT), EMPTY);
    OK(instep_replay_game(replay, OUT));
    OUT_IS("Tally");
    OK(instep_replay_game_version(replay, OUT));
    OUT_IS("1.0");
    OK(instep_replay_settings(replay, OUT));
    CHECK(len == 8 && memcmp(out, "fog=on\0\xff", len) == 0);

    InstepSeat seats[4];
    OK(instep_replay_seats(replay, seats, COUNT(seats), &len));
    CHECK(len == 4 && seats[2].seat == 2 && seats[2].holder == 3);
    OK(instep_replay_member_name(replay, 3, OUT));
    OUT_IS("小波");
    GIVES(instep_replay_member_name(replay, 99, OUT), EMPTY);
    OK(instep_replay_destroy(replay));
}

static void a_replay_of_which_nothing_can_be_played_is_refused_with_the_cause(void) {
    InstepOpenOptions *go = WITH(InstepOpenOptions, .game = {TEXT("Go")});
    InstepOpenOptions *small = WITH(InstepOpenOptions, .store_bytes = 7);
    InstepReplay replay = 0;
    record_match();
    FAILS(instep_replay_open(NULL, 0, ANY, &replay), FILE_TRUNCATED, "empty");
    FAILS(instep_replay_open(replay_bytes, 150, ANY, &replay), FILE_TRUNCATED, "after 150 bytes");
    FAILS(instep_replay_open(TEXT("a letter"), ANY, &replay), FILE_FOREIGN, "not one of Instep's");
    FAILS(instep_replay_open(RECORDED, go, &replay), FILE_OF_OTHER_GAME, "Go");
    FAILS(instep_replay_open(RECORDED, small, &replay), LIMIT_EXCEEDED, "the limit is 7");
    FAILS(instep_replay_open_file(TEXT("没有"), ANY, &replay), NOT_FOUND, "没有");
    FAILS(instep_save_open(RECORDED, ANY, &replay), FILE_OF_OTHER_KIND, "is a replay");
    EQUAL(replay, 0);
}

static void a_viewer_gets_a_members_match_even_if_the_replay_is_destroyed(void) {
    InstepReplay replay = record_match();
    Player *viewer = add_viewer();
    OK(instep_playback_start(viewer->peer, replay, HOW(.speed_percent = INSTEP_FULL_SPEED)));
    OK(instep_replay_destroy(replay));
    EQUAL(peer_info(viewer).mode, INSTEP_MODE_REPLAY);
    OK(instep_member_name(viewer->peer, guest->id, OUT));
    OUT_IS("Guest");
    OK(instep_lobby_settings(viewer->peer, OUT));
    OUT_IS("hard");

    AWAIT(viewer, MATCH_STARTED);
    InstepEvent ended = AWAIT(viewer, PLAYBACK_ENDED);
    CHECK(ended.status == INSTEP_STATUS_OK && ended.version == RECORDED_END);
    EQUAL(AWAIT(viewer, MATCH_ENDED).match_end, INSTEP_MATCH_END_FINISHED);
    EQUAL(viewer->state, host->state);
    EQUAL(SEEN(viewer, DESYNC), 0);
}

static void playback_keeps_its_pace_and_can_be_paused_stepped_and_sped_up(void) {
    InstepReplay replay = record_match();
    Player *viewer = add_viewer();
    OK(instep_playback_start(viewer->peer, replay, USUAL));
    play_ms(RECORDED_PAUSE_MS * 5 / 2);
    InstepPlaybackInfo info = playback(viewer);
    CHECK(info.version == 2 && info.speed_percent == 100 && !info.is_paused && !info.is_at_end);
    CHECK(info.first_version == 0 && info.last_version == RECORDED_END);

    OK(instep_playback_pause(viewer->peer, 1));
    play_ms(RECORDED_PAUSE_MS * 4);
    CHECK(playback(viewer).version == 2 && playback(viewer).is_paused);
    OK(instep_playback_step(viewer->peer));
    play_ms(RECORDED_PAUSE_MS * 4);
    EQUAL(playback(viewer).version, 3);

    OK(instep_action_propose(viewer->peer, 1, 0, TEXT("move"), &number));
    EQUAL(AWAIT(viewer, REQUEST_REJECTED).request, number);
    OK(instep_playback_set_speed(viewer->peer, 1000));
    OK(instep_playback_pause(viewer->peer, 0));
    play_ms(RECORDED_PAUSE_MS);
    CHECK(playback(viewer).is_at_end && viewer->state == host->state);
}

static void a_seek_in_either_direction_gives_the_state_of_its_version(void) {
    InstepReplay replay = record_match();
    Player *viewer = add_viewer();
    uint64_t states[RECORDED_END + 1];
    OK(instep_playback_start(viewer->peer, replay, HOW(.is_paused = 1, .holds_at_end = 1)));
    AWAIT(viewer, MATCH_STARTED);
    for (uint64_t version = 0; version < COUNT(states); version++) {
        UNTIL(playback(viewer).version == version);
        states[version] = viewer->state;
        OK(instep_playback_step(viewer->peer));
    }

    const uint64_t targets[] = {3, 10, 0, 7, 4, 5, RECORDED_END};
    for (size_t i = 0; i < COUNT(targets); i++) {
        seek(viewer, targets[i]);
        EQUAL(playback(viewer).version, targets[i]);
        EQUAL(viewer->state, states[targets[i]]);
    }
    seek(viewer, 0);
    viewer->is_manual = true;
    OK(instep_playback_seek(viewer->peer, 3));
    InstepEntry entry = {.struct_size = sizeof entry};
    OK(instep_entry_next(viewer->peer, &entry, OUT));
    CHECK(entry.version == 1 && entry.is_skipped);
    EQUAL(SEEN(viewer, MATCH_ENDED) + SEEN(viewer, DESYNC), 0);
}

static void a_damaged_replay_plays_up_to_the_damage_and_says_where_that_is(void) {
    InstepReplay replay;
    record_match();
    replay_bytes[replay_len * 3 / 4] ^= 1;
    OK(instep_replay_open(RECORDED, ANY, &replay));
    InstepReplayInfo info = replay_info(replay);
    CHECK(info.damage == INSTEP_STATUS_FILE_ALTERED && !info.is_finished);
    CHECK(info.last_version > 4 && info.last_version < RECORDED_ACTIONS);
    OK(instep_replay_damage(replay, OUT));
    out[len] = 0;
    CHECK(strstr(out, "plays up to version") && strstr(out, "byte"));

    Player *viewer = add_viewer();
    OK(instep_playback_start(viewer->peer, replay, USUAL));
    InstepEvent ended = AWAIT(viewer, PLAYBACK_ENDED);
    CHECK(ended.status == info.damage && ended.version == info.last_version);
    CHECK(strstr(out, "is altered") != NULL);
    EQUAL(AWAIT(viewer, MATCH_ENDED).match_end, INSTEP_MATCH_END_REPLAY_ENDED);
}

static void a_replay_of_another_build_plays_only_if_that_is_asked_for(void) {
    InstepReplay replay = record_match(), foreign;
    InstepConfig config = config_for(INSTEP_PLATFORM_MEMORY, "Viewer");
    config.game_version = (InstepText){TEXT("2.0")};
    Player *viewer = add_player(config);
    OK(instep_replay_open_file(TEXT(REPLAY_PATH), ANY, &foreign));
    REFUSED(instep_playback_start(viewer->peer, foreign, HOW(.any_build = 1)), FILE_OF_OTHER_GAME,
            "Tally");
    REFUSED(instep_playback_start(viewer->peer, replay, USUAL), FILE_OF_OTHER_BUILD, "\"2.0\"");
    viewer->is_faulty = true;
    OK(instep_playback_start(viewer->peer, replay, HOW(.any_build = 1)));
    EQUAL(AWAIT(viewer, DESYNC).version, 1);
    EQUAL(AWAIT(viewer, PLAYBACK_ENDED).version, RECORDED_END);
}

static void refuse_steering(InstepPeer peer) {
    NOT_PLAYING(instep_playback_info(peer, SIZED(InstepPlaybackInfo)));
    NOT_PLAYING(instep_playback_pause(peer, 1));
    NOT_PLAYING(instep_playback_set_speed(peer, 200));
    NOT_PLAYING(instep_playback_step(peer));
    NOT_PLAYING(instep_playback_seek(peer, 0));
}

static void playback_refuses_a_wrong_time_or_value_and_goes_on(void) {
    InstepReplay replay = record_match();
    Player *viewer = add_viewer();
    InstepPeer peer = viewer->peer;
    refuse_steering(host->peer);
    refuse_steering(peer);
    REFUSED(instep_playback_start(host->peer, replay, USUAL), WRONG_PHASE, "lobby");
    REFUSED(instep_playback_start(peer, replay, HOW(.is_paused = 2)), BAD_ARGUMENT, "`is_paused`");
    REFUSED(instep_playback_start(peer, replay, HOW(.holds_at_end = 2)), BAD_ARGUMENT, "`holds_");
    REFUSED(instep_playback_start(peer, replay, HOW(.any_build = 2)), BAD_ARGUMENT, "`any_build`");

    OK(instep_playback_start(peer, replay, USUAL));
    AWAIT(viewer, MATCH_STARTED);
    REFUSED(instep_playback_pause(peer, 2), BAD_ARGUMENT, "`is_paused`");
    REFUSED(instep_playback_set_speed(peer, 0), BAD_ARGUMENT, "pause instead");
    UNTIL(playback(viewer).version == 1);
    OK(instep_match_quit(peer));
    EQUAL(AWAIT(viewer, MATCH_ENDED).match_end, INSTEP_MATCH_END_QUIT);
    refuse_steering(peer);
    join(viewer);
}

void playback_tests(void) {
    RUN(a_replay_tells_of_its_match);
    RUN(a_replay_of_which_nothing_can_be_played_is_refused_with_the_cause);
    RUN(a_viewer_gets_a_members_match_even_if_the_replay_is_destroyed);
    RUN(playback_keeps_its_pace_and_can_be_paused_stepped_and_sped_up);
    RUN(a_seek_in_either_direction_gives_the_state_of_its_version);
    RUN(a_damaged_replay_plays_up_to_the_damage_and_says_where_that_is);
    RUN(a_replay_of_another_build_plays_only_if_that_is_asked_for);
    RUN(playback_refuses_a_wrong_time_or_value_and_goes_on);
}

// The code that the manual shows.

#include <stdio.h>

#include "os.h"
#include "rig.h"

static InstepPeer make_peer(InstepPlatform platform) {
    InstepConfig config = {.struct_size = sizeof config};
    config.platform = platform;
    config.game = (InstepText){"Outposts", 8};
    config.game_version = (InstepText){"1.0", 3};
    InstepPeer peer = 0;
    if (instep_peer_create(&config, &peer) < 0) {
        char cause[512];
        uint32_t len;
        if (instep_last_error(cause, sizeof cause, &len) == INSTEP_STATUS_OK)
            fprintf(stderr, "%.*s\n", (int)len, cause);
    }
    return peer;
}

static void a_peer_is_made_or_the_cause_is_shown(void) {
    OK(instep_peer_destroy(make_peer(INSTEP_PLATFORM_OFFLINE)));
    EQUAL(make_peer(INSTEP_PLATFORM_MEMORY), 0);
}

static InstepStatus save_to(InstepPeer peer, const char *path, uint32_t path_len) {
    InstepSave save;
    if (instep_snapshot_begin(peer) == INSTEP_STATUS_OK) write_state(host);
    InstepStatus status = instep_match_save(peer, &save);
    if (status < 0) return status;
    status = instep_save_export_file(save, path, path_len);
    instep_save_destroy(save);
    return status;
}

static void a_match_is_saved_read_and_resumed(void) {
    start_match_on(INSTEP_PLATFORM_OFFLINE);
    act(host, "move");
    const char *path = make_folder_for("save");
    uint32_t path_len = (uint32_t)strlen(path);
    InstepPeer peer = host->peer;
    OK(save_to(peer, path, path_len));
    uint64_t saved = host->state, state = 0;
    end_match();

    InstepSave save;
    if (instep_save_open_file(path, path_len, NULL, &save) == INSTEP_STATUS_OK)
        instep_save_read(save, "game", 4, 0, &state, sizeof state, &len);

    remove_folder();
    EQUAL(state, saved);
    uint32_t active[] = {1}, active_count = 1;
    uint64_t turn_id = 1;

    instep_match_begin_resume(peer, save, NULL, 0);
    instep_entry_commit(peer, active, active_count, turn_id, INSTEP_CHECKPOINT_CHOICE_DEFAULT);
    instep_save_destroy(save);

    forget_events();
    AWAIT(host, HOST_READY);
    EQUAL(host->state, saved);
}

static void a_desyncs_report_is_kept(void) {
    start_match_on(INSTEP_PLATFORM_MEMORY);
    OK(instep_report_destroy(report_a_desync()));
    InstepPeer peer = host->peer;
    InstepEvent event = {.member = guest->id};
    const char *path = make_folder_for("report");
    uint32_t path_len = (uint32_t)strlen(path);

    InstepReport report;
    if (instep_match_desync_report(peer, event.member, &report) == INSTEP_STATUS_OK) {
        instep_report_export_file(report, path, path_len);
        instep_report_destroy(report);
    }

    OK(instep_report_open_file(path, path_len, SIZED(InstepOpenOptions), &report));
    OK(instep_report_destroy(report));
    remove_folder();
}

static void the_development_check_finds_a_stray_change(void) {
    start_match_on(INSTEP_PLATFORM_MEMORY);
    InstepPeer peer = host->peer;
    host->state++;

    InstepReport report = 0;
    if (instep_snapshot_begin(peer) == INSTEP_STATUS_OK) {
        write_state(host);
        OK(instep_snapshot_check(peer, &report));
    }

    OK(instep_report_destroy(report));
}

static void a_unit_moves_in_fixed_point(void) {
    InstepFixed speed = instep_fixed_from_int(30);
    InstepVec2 position = {0, 0}, target = {instep_fixed_from_int(9), 0};

    InstepFixed step = instep_fixed_mul(speed, instep_fixed_from_ratio(1, 30));
    position = instep_vec2_move_towards(position, target, step);
    double drawn_x = instep_fixed_to_double(position.x);

    CHECK(drawn_x > 0.999 && drawn_x < 1.001);
}

void manual_tests(void) {
    RUN(a_peer_is_made_or_the_cause_is_shown);
    RUN(a_match_is_saved_read_and_resumed);
    RUN(a_desyncs_report_is_kept);
    RUN(the_development_check_finds_a_stray_change);
    RUN(a_unit_moves_in_fixed_point);
}

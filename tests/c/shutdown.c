// What an editor that never unloads the library needs.

#include "os.h"
#include "rig.h"

static void shutting_down_again_and_again_leaves_no_thread_or_descriptor(void) {
    size_t descriptors_before = count_descriptors();
    await_threads(1);
    for (int round = 0; round < 5; round++) {
        InstepStream stream;
        OK(instep_stream_create(0, &stream));
        start_match_on(INSTEP_PLATFORM_DIRECT);
        play_turn("move");
        CHECK(count_threads() >= 3 && count_descriptors() > descriptors_before);

        OK(instep_shutdown_all());
        EQUAL(count_descriptors(), descriptors_before);
        OK(instep_shutdown_all());
        FAILS(instep_peer_update(host->peer), BAD_HANDLE, "was destroyed");
        FAILS(instep_stream_destroy(stream), BAD_HANDLE, "was destroyed");
        clear_rig();
        await_threads(1);
    }
}

// Each ends while the threads of others run, and the system may finish its closing on any of them.
static void peers_that_end_together_leave_no_descriptor(void) {
    size_t descriptors_before = count_descriptors();
    for (int round = 0; round < 50; round++) {
        for (int i = 0; i < 8; i++) add_player(config_for(INSTEP_PLATFORM_DIRECT, "Player"));
        play_frame();
        clear_rig();
    }
    EQUAL(count_descriptors(), descriptors_before);
}

static void offline_and_memory_peers_have_no_thread_or_descriptor(void) {
    size_t descriptors_before = count_descriptors();
    await_threads(1);
    start_match_on(INSTEP_PLATFORM_MEMORY);
    add_player(config_for(INSTEP_PLATFORM_OFFLINE, "Alone"));
    EQUAL(count_threads(), 1);
    EQUAL(count_descriptors(), descriptors_before);
}

void shutdown_tests(void) {
    RUN(shutting_down_again_and_again_leaves_no_thread_or_descriptor);
    RUN(peers_that_end_together_leave_no_descriptor);
    RUN(offline_and_memory_peers_have_no_thread_or_descriptor);
}

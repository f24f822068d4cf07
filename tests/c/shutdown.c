// What an editor that never unloads the library needs. Threads and descriptors are counted in
// Linux's /proc.

#define _POSIX_C_SOURCE 200809L

#include <dirent.h>

#include "rig.h"

static size_t count_files(const char *path) {
    DIR *folder = opendir(path);
    CHECK(folder != NULL);
    size_t count = 0;
    for (struct dirent *file; (file = readdir(folder));) count += file->d_name[0] != '.';
    closedir(folder);
    return count;
}

static size_t threads(void) {
    return count_files("/proc/self/task");
}

static size_t descriptors(void) {
    return count_files("/proc/self/fd");
}

// The kernel lists a thread for a moment after it has been joined.
static void await_only_this_thread(void) {
    UNTIL(threads() == 1);
}

static void shutting_down_again_and_again_leaves_no_thread_or_descriptor(void) {
    size_t descriptors_before = descriptors();
    await_only_this_thread();
    for (int round = 0; round < 5; round++) {
        InstepStream stream;
        OK(instep_stream_create(0, &stream));
        start_match_on(INSTEP_PLATFORM_DIRECT);
        play_turn("move");
        CHECK(threads() >= 3 && descriptors() > descriptors_before);

        OK(instep_shutdown_all());
        EQUAL(descriptors(), descriptors_before);
        OK(instep_shutdown_all());
        FAILS(instep_peer_update(host->peer), BAD_HANDLE, "was destroyed");
        FAILS(instep_stream_destroy(stream), BAD_HANDLE, "was destroyed");
        clear_rig();
        await_only_this_thread();
    }
}

static void offline_and_memory_peers_have_no_thread_or_descriptor(void) {
    size_t descriptors_before = descriptors();
    await_only_this_thread();
    start_match_on(INSTEP_PLATFORM_MEMORY);
    add_player(config_for(INSTEP_PLATFORM_OFFLINE, "Alone"));
    EQUAL(threads(), 1);
    EQUAL(descriptors(), descriptors_before);
}

void shutdown_tests(void) {
    RUN(shutting_down_again_and_again_leaves_no_thread_or_descriptor);
    RUN(offline_and_memory_peers_have_no_thread_or_descriptor);
}

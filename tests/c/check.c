// Runs every test, or those whose name contains the first argument.

#include "check.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdio.h>

#include "rig.h"

static const char *filter = "";
static int passed, failed;
static jmp_buf test_failed;

void run(const char *name, void (*test)(void)) {
    if (!strstr(name, filter)) return;
    if (setjmp(test_failed) == 0) {
        test();
        printf("ok      %s\n", name);
        passed++;
    } else {
        printf("FAILED  %s\n", name);
        failed++;
    }
    fflush(stdout);
    clear_rig();
}

void check(const char *file, int line, const char *code, bool holds) {
    if (holds) return;
    printf("%s:%d: %s\n", file, line, code);
    longjmp(test_failed, 1);
}

void check_equal(const char *file, int line, const char *code, uint64_t value, uint64_t wanted) {
    if (value != wanted) printf("got %" PRIu64 ", and wanted %" PRIu64 "\n", value, wanted);
    check(file, line, code, value == wanted);
}

void check_status(const char *file, int line, const char *code, InstepStatus status,
                  InstepStatus wanted, const char *words) {
    char message[1024] = "";
    uint32_t message_len;
    if (status < 0) instep_last_error(message, sizeof message - 1, &message_len);
    bool holds = status == wanted && strstr(message, words);
    if (!holds) printf("got %d \"%s\", and wanted %d \"%s\"\n", status, message, wanted, words);
    check(file, line, code, holds);
}

// Leaves a message that no test looks for, so that an old one cannot pass for a new one.
void replace_last_error(void) {
    InstepConditions impossible = {.struct_size = sizeof impossible, .loss_per_million = 7777777};
    instep_network_create(0, &impossible, &(InstepNetwork){0});
}

int main(int argc, char **argv) {
    if (argc > 1) filter = argv[1];

    number_tests();
    vector_tests();
    lobby_tests();
    match_tests();
    realtime_tests();
    recovery_tests();
    seat_tests();
    desync_tests();
    resume_tests();
    recording_tests();
    playback_tests();
    verifying_tests();
    server_tests();
    text_tests();
    pointer_tests();
    handle_tests();
    buffer_tests();
    struct_tests();
    value_tests();
    phase_tests();
    limit_tests();
    frame_tests();
    smoothing_tests();
    save_tests();
    manual_tests();
    thread_tests();
    shutdown_tests();
#if defined __linux__ || defined _WIN32
    steam_tests();
#else
    printf("not run: the tests of Steam, whose stand-in needs Linux\n");
#endif

    printf("%d passed, %d failed\n", passed, failed);
    return failed > 0 || passed == 0;
}

// The runner and its assertions. One that fails ends its test, so only the main thread may assert.

#ifndef CHECK_H
#define CHECK_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include "instep.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define HERE(code) __FILE__, __LINE__, #code

#define RUN(test) run(#test, test)
#define CHECK(condition) check(HERE(condition), (condition))
#define EQUAL(value, wanted) check_equal(HERE(value), (uint64_t)(value), (uint64_t)(wanted))
#define GIVES(call, status) check_status(HERE(call), (call), INSTEP_STATUS_##status, "")
#define OK(call) check_status(HERE(call), (call), INSTEP_STATUS_OK, "")

// The call fails with this status, and its own message contains `words`.
#define FAILS(call, status, words) \
    (replace_last_error(), check_status(HERE(call), (call), INSTEP_STATUS_##status, words))

void run(const char *name, void (*test)(void));
void check(const char *file, int line, const char *code, bool holds);
void check_equal(const char *file, int line, const char *code, uint64_t value, uint64_t wanted);
void check_status(const char *file, int line, const char *code, InstepStatus status,
                  InstepStatus wanted, const char *words);
void replace_last_error(void);

// One for each file of tests.
void buffer_tests(void);
void desync_tests(void);
void frame_tests(void);
void handle_tests(void);
void limit_tests(void);
void lobby_tests(void);
void manual_tests(void);
void match_tests(void);
void number_tests(void);
void phase_tests(void);
void playback_tests(void);
void pointer_tests(void);
void realtime_tests(void);
void recording_tests(void);
void recovery_tests(void);
void resume_tests(void);
void save_tests(void);
void seat_tests(void);
void server_tests(void);
void shutdown_tests(void);
void smoothing_tests(void);
void steam_tests(void);
void struct_tests(void);
void text_tests(void);
void thread_tests(void);
void value_tests(void);
void vector_tests(void);
void verifying_tests(void);

// The tests of those files that need Steam.
void steam_buffer_tests(void);
void steam_struct_tests(void);

#endif

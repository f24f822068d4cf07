// What the game has to say, and how it stops on an error.
//
// A note is one line on stderr, `topic: text`. `cargo xtask demo` follows a match by the topics.

#ifndef NOTE_H
#define NOTE_H

#include <stdbool.h>

#include "instep.h"

#ifdef __GNUC__
#define LIKE_PRINTF(at) __attribute__((format(printf, at, at + 1)))
#define NO_RETURN __attribute__((noreturn))
#else
#define LIKE_PRINTF(at)
#define NO_RETURN
#endif

// Safe for other players' text: control characters come out as `?`.
LIKE_PRINTF(2) void note(const char *topic, const char *format, ...);

// Notes an error, says goodbye to the other players, and exits.
NO_RETURN LIKE_PRINTF(1) void fail(const char *format, ...);

// Fails if an Instep call does. Gives false if there was nothing to read, so that
// `while (CHECK(instep_event_next(...)))` drains a queue.
#define CHECK(call) check(call, __FILE__, __LINE__)
bool check(InstepStatus status, const char *file, int line);

// Notes why an Instep call failed, if it did, and plays on: a full disk need not end a match.
void warn_if_failed(InstepStatus status);

#endif

// What the C standard library lacks.

#ifndef OS_H
#define OS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

void os_sleep_ms(uint32_t span_ms);

// A clock that never goes back.
double os_seconds(void);

// Whether `stream`, which is stdout or stderr, understands colours and cursor movement.
bool os_is_terminal(FILE *stream);

// Opens a file for writing a secret. If it is new, only this user can read it.
FILE *os_create_private(const char *path);

#endif

#include "note.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "os.h"

enum { LINE_BYTES = 4096 };

// The size of the control character that UTF-8 `text` starts with, or 0.
static size_t control_bytes(const unsigned char *text) {
  if (text[0] < 0x20 || text[0] == 0x7f) return 1;
  if (text[0] == 0xc2 && text[1] >= 0x80 && text[1] <= 0x9f) return 2;
  // Line separators and changes of direction: U+2028 to U+202E, and U+2066 to U+2069.
  if (text[0] == 0xe2 && text[1] == 0x80 && text[2] >= 0xa8 && text[2] <= 0xae) return 3;
  if (text[0] == 0xe2 && text[1] == 0x81 && text[2] >= 0xa6 && text[2] <= 0xa9) return 3;
  return 0;
}

// Replaces each character that could steer a terminal, or reorder a line, with `?`.
static void make_printable(char *text) {
  char *to = text;
  while (*text) {
    size_t control = control_bytes((const unsigned char *)text);
    *to++ = control ? '?' : *text;
    text += control ? control : 1;
  }
  *to = '\0';
}

static void write_note(const char *topic, const char *format, va_list values) {
  char text[LINE_BYTES];
  vsnprintf(text, sizeof text, format, values);
  make_printable(text);
  // On a terminal, the cursor may be at the top of the map.
  const char *erase_below = os_is_terminal(stderr) ? "\x1b[J" : "";
  fprintf(stderr, "%s%s: %s\n", erase_below, topic, text);
  fflush(stderr);
}

void note(const char *topic, const char *format, ...) {
  va_list values;
  va_start(values, format);
  write_note(topic, format, values);
  va_end(values);
}

void fail(const char *format, ...) {
  va_list values;
  va_start(values, format);
  write_note("error", format, values);
  va_end(values);
  // We are failing already, whatever this returns.
  (void)instep_shutdown_all();
  exit(EXIT_FAILURE);
}

static const char *last_error(void) {
  static char cause[LINE_BYTES];
  uint32_t len;
  if (instep_last_error(cause, sizeof cause - 1, &len) != INSTEP_STATUS_OK) len = 0;
  cause[len] = '\0';
  return cause;
}

bool check(InstepStatus status, const char *file, int line) {
  if (status < 0) fail("%s (status %d at %s:%d)", last_error(), (int)status, file, line);
  return status == INSTEP_STATUS_OK;
}

void warn_if_failed(InstepStatus status) {
  if (status < 0) note("warning", "%s", last_error());
}

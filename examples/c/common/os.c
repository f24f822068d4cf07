#define _POSIX_C_SOURCE 200809L

#include "os.h"

#ifdef _WIN32

#include <windows.h>

void os_sleep_ms(uint32_t span_ms) {
  Sleep(span_ms);
}

double os_seconds(void) {
  LARGE_INTEGER count, rate;
  QueryPerformanceCounter(&count);
  QueryPerformanceFrequency(&rate);
  return (double)count.QuadPart / (double)rate.QuadPart;
}

bool os_is_terminal(FILE *stream) {
  HANDLE out = GetStdHandle(stream == stderr ? STD_ERROR_HANDLE : STD_OUTPUT_HANDLE);
  DWORD mode;
  return GetConsoleMode(out, &mode) &&
         SetConsoleMode(out, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

// A file takes the rights of its folder.
FILE *os_create_private(const char *path) {
  return fopen(path, "wb");
}

#else

#include <errno.h>
#include <fcntl.h>
#include <time.h>
#include <unistd.h>

void os_sleep_ms(uint32_t span_ms) {
  struct timespec left = {span_ms / 1000, span_ms % 1000 * 1000000L};
  while (nanosleep(&left, &left) != 0 && errno == EINTR) {
  }
}

double os_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

bool os_is_terminal(FILE *stream) {
  return isatty(fileno(stream));
}

FILE *os_create_private(const char *path) {
  int file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
  return file < 0 ? NULL : fdopen(file, "wb");
}

#endif

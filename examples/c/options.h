// The command line.

#ifndef OPTIONS_H
#define OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

// In place of an action's number, for a fault that is not planted.
#define NEVER UINT64_MAX

typedef struct Options {
  const char *target;  // What to join. Empty for the host, and to wait for an invite.
  const char *name;    // Empty for the name that the player has on Steam.
  const char *steam_library;
  const char *state_path;
  const char *out_path;
  uint64_t players;
  uint64_t actions;
  uint64_t seed;
  uint64_t port;
  uint64_t invitee;  // A Steam id, or 0.
  uint64_t think_ms;
  uint64_t corrupt_at;
  uint64_t stall_at;
  uint8_t banner;
  bool is_host;
  bool is_steam;
  bool is_lan;
  bool has_map;
  bool is_verbose;
} Options;

// Exits after `--help`, and on anything that it does not understand.
Options options_parse(char **arguments);

#endif

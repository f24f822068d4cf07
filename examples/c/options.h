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
  const char *identity_path;
  const char *save_path;
  const char *load_path;
  const char *report_path;
  uint64_t players;
  uint64_t actions;
  uint64_t seed;
  uint64_t port;
  uint64_t invitee;  // A Steam id, or 0.
  uint64_t think_ms;
  uint64_t corrupt_at;
  uint64_t stall_at;
  uint64_t hang_at;
  uint64_t hold_at;  // Where `--await-return` holds the match, once the AI has a seat.
  uint8_t banner;
  bool opens_lobby;  // Who is the host may change, so only the peer knows that.
  bool awaits_return;
  bool is_steam;
  bool is_lan;
  bool has_map;
  bool is_verbose;
} Options;

// Exits after `--help`, and on anything that it does not understand.
Options options_parse(char **arguments);

#endif

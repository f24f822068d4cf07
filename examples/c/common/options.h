// The command line.

#ifndef OPTIONS_H
#define OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

#include "game.h"

// In place of a step's number, for a fault that is not planted.
#define NEVER UINT64_MAX

// What is done with a replay.
enum Viewing { NO_REPLAY, PLAY, VERIFY, SYNC_TEST };

typedef struct Options {
  const char *target;  // What to join. Empty for the host, and to wait for an invite.
  const char *name;    // Empty for the name that the player has on Steam.
  const char *steam_library;
  const char *server;  // Empty unless there is one, as are the next two.
  const char *fingerprint;
  const char *token;
  const char *state_path;
  const char *out_path;
  const char *identity_path;
  const char *save_path;
  const char *load_path;
  const char *report_path;
  const char *record_path;
  const char *earlier_path;  // The replay that the recording continues, or empty.
  const char *replay_path;
  enum Viewing viewing;
  enum Mode mode;
  uint64_t speed_percent;
  uint64_t seek_to;
  uint64_t players;
  uint64_t actions;
  uint64_t seed;
  uint64_t port;
  uint64_t invitee;  // A Steam id, or 0.
  uint64_t think_ms;
  uint64_t corrupt_at;
  uint64_t stall_at;
  uint64_t hang_at;
  uint64_t wait_at;
  uint64_t hold_at;  // Where `--await-return` holds the match.
  uint8_t banner;
  bool opens_lobby;  // Who is the host may change, so only the peer knows that.
  bool is_queueing;
  bool fills_from_queue;
  bool awaits_return;
  bool is_dedicated;
  bool is_steam;
  bool is_lan;
  bool is_headless;  // Nobody watches, so no update waits.
  bool has_map;
  bool is_verbose;
} Options;

// As `--mode` spells it.
const char *options_mode_name(enum Mode mode);

// Exits after `--help`, and on anything that it does not understand.
Options options_parse(char **arguments);

#endif

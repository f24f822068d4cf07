#include "replays.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "files.h"
#include "news.h"
#include "note.h"

void replays_start(const Player *player) {
  const Options *options = &player->options;
  if (options->viewing == VERIFY) {
    // The verifier opens the file, so that a damaged one gets a verdict too.
    CHECK(instep_verify_start_file(player->peer, PATH(options->replay_path), NULL));
    return;
  }

  InstepReplay replay = files_open_replay(options);
  if (options->viewing == PLAY) {
    InstepPlaybackOptions how = {.struct_size = sizeof how,
                                 .speed_percent = (uint32_t)options->speed_percent};
    CHECK(instep_playback_start(player->peer, replay, &how));
    if (options->seek_to) CHECK(instep_playback_seek(player->peer, options->seek_to));
  } else {
    CHECK(instep_sync_test_start(player->peer, replay, 0));
  }
  CHECK(instep_replay_destroy(replay));
}

static int conclude_verification(const Player *player) {
  InstepVerification found = {.struct_size = sizeof found};
  static char sentence[1 << 16];  // It may quote a path.
  uint32_t len;
  CHECK(instep_verify_result(player->peer, &found, sentence, sizeof sentence, &len));
  note("verdict", "%.*s", (int)len, sentence);
  printf("%.*s\n", (int)len, sentence);  // Where `instep serve` reads it.
  return (int)found.verdict;
}

static int conclude_sync_test(const Player *player) {
  uint64_t steps;
  InstepReport report;
  CHECK(instep_sync_test_result(player->peer, &steps, &report));
  note("sync test", "%s after %" PRIu64 " steps", report ? "failed" : "passed", steps);
  if (!report) return EXIT_SUCCESS;
  news_tell_report(report);
  files_keep_report(&player->options, report);
  CHECK(instep_report_destroy(report));
  return EXIT_FAILURE;
}

int replays_conclude(const Player *player) {
  switch (player->options.viewing) {
    case VERIFY: return conclude_verification(player);
    case SYNC_TEST: return conclude_sync_test(player);
    default: return EXIT_SUCCESS;
  }
}

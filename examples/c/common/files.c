#include "files.h"

#include <errno.h>
#include <string.h>

#include "note.h"
#include "os.h"

static InstepOpenOptions ours(void) {
  InstepText game = {ABOUT.name, (uint32_t)strlen(ABOUT.name)};
  return (InstepOpenOptions){.struct_size = sizeof(InstepOpenOptions), .game = game};
}

Blob files_read_identity(const Options *options) {
  Blob identity = {0};
  FILE *kept = options->identity_path ? fopen(options->identity_path, "rb") : NULL;
  if (kept) {
    fclose(kept);
    blob_read_file(&identity, options->identity_path);
  }
  return identity;
}

void files_keep_identity(const Player *player) {
  const char *path = player->options.identity_path;
  if (!path) return;
  uint8_t key[256];
  uint32_t len;
  CHECK(instep_peer_identity(player->peer, key, sizeof key, &len));
  FILE *file = os_create_private(path);
  if (!file || fwrite(key, 1, len, file) != len || fclose(file) != 0) {
    fail("cannot write %s: %s", path, strerror(errno));
  }
}

void files_autosave(Player *player, uint32_t turn) {
  const char *path = player->options.save_path;
  if (!path || player->saved_turn == turn) return;
  player->saved_turn = turn;
  InstepSave save;
  CHECK(instep_match_save(player->peer, &save));
  // This compresses, and waits for the disk. A larger game would do it on a worker thread.
  warn_if_failed(instep_save_export_file(save, PATH(path)));
  CHECK(instep_save_destroy(save));
}

InstepSave files_open_save(const Options *options) {
  if (!options->load_path) return 0;
  InstepSave save;
  InstepOpenOptions how = ours();
  CHECK(instep_save_open_file(PATH(options->load_path), &how, &save));
  return save;
}

void files_record(const Player *player) {
  const Options *options = &player->options;
  if (!options->record_path) return;
  InstepRecordingOptions how = {.struct_size = sizeof how, .continues = {PATH(options->earlier_path)}};
  CHECK(instep_recording_start(player->peer, PATH(options->record_path), &how));
}

InstepReplay files_open_replay(const Options *options) {
  InstepReplay replay;
  char damage[1024];
  uint32_t len;
  InstepOpenOptions how = ours();
  CHECK(instep_replay_open_file(PATH(options->replay_path), &how, &replay));
  if (CHECK(instep_replay_damage(replay, damage, sizeof damage, &len))) {
    note("damaged", "%.*s", (int)len, damage);
  }
  return replay;
}

void files_keep_report(const Options *options, InstepReport report) {
  if (!options->report_path) return;
  warn_if_failed(instep_report_export_file(report, PATH(options->report_path)));
}

// Outposts: a small turn-based game on Instep's C ABI. The netcode is in play.c and host.c.

#include <stdio.h>

#include "draw.h"
#include "files.h"
#include "lobby.h"
#include "note.h"
#include "play.h"
#include "records.h"
#include "replays.h"

int main(int argc, char **argv) {
  // A map or a note goes out in one piece, even when players share a terminal.
  static char map_buffer[1 << 14], note_buffer[1 << 13];
  setvbuf(stdout, map_buffer, _IOFBF, sizeof map_buffer);
  setvbuf(stderr, note_buffer, _IOFBF, sizeof note_buffer);

  Player player = {.options = options_parse(argv + (argc > 0))};
  const Options *options = &player.options;
  if (instep_abi_version() < INSTEP_ABI_VERSION) {
    fail("the Instep library is older than this game; use one of ABI version %d or later",
         INSTEP_ABI_VERSION);
  }
  if (options->state_path) blob_read_file(&player.game.blob, options->state_path);
  player.save = files_open_save(options);

  lobby_make_peer(&player);
  files_record(&player);
  if (options->replay_path) replays_start(&player);
  else lobby_enter(&player);
  play_match(&player);
  warn_if_failed(instep_recording_stop(player.peer));
  int exit_code = replays_conclude(&player);

  if (options->has_map) draw_final(&player.game);
  bool has_state = player.game.turn > 0;  // An unreadable replay gives none.
  if (options->out_path && has_state) records_write_file(&player.game, options->out_path);
  CHECK(instep_peer_destroy(player.peer));
  if (player.save) CHECK(instep_save_destroy(player.save));
  blob_free(&player.game.blob);
  return exit_code;
}

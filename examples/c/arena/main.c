// Arena: a small real-time game on Instep's C ABI. Read lockstep.c or state_sync.c first.

#include "../common/session.h"
#include "draw.h"
#include "modes.h"
#include "records.h"

const About ABOUT = {"Arena", "arena", "frame", 60 * RATE, LOCKSTEP};

Standing game_standing(const Game *game) {
  bool is_open = game->seat_count > 0;
  return (Standing){is_open, is_open && game_is_over(game), game->seat_count, game->frame};
}

void game_corrupt(Game *game) {
  game->ships[0].score ^= 0x100;
  blob_corrupt(&game->blob);
}

int main(int argc, char **argv) {
  Game game = {0};
  Player player = {.game = &game};
  session_open(&player, argv + (argc > 0), &game.blob);
  if (player.options.mode == LOCKSTEP) lockstep_play(&player);
  else state_sync_play(&player);
  int exit_code = session_close(&player);

  if (player.options.has_map) draw_final(&game);
  bool has_state = game.seat_count > 0;  // An unreadable replay gives none.
  if (player.options.out_path && has_state) records_write_file(&game, player.options.out_path);
  blob_free(&game.blob);
  return exit_code;
}

// Outposts: a small turn-based game on Instep's C ABI. The netcode is in play.c and host.c.

#include "../common/session.h"
#include "draw.h"
#include "play.h"
#include "records.h"

const About ABOUT = {"Outposts", "outposts", "action", 120, TURN};

Standing game_standing(const Game *game) {
  bool is_open = game->turn > 0;
  return (Standing){is_open, is_open && game_is_over(game), game->seat_count, game->actions};
}

void game_corrupt(Game *game) {
  game->map[TILES / 2].walls ^= 0x10;
  blob_corrupt(&game->blob);
}

int main(int argc, char **argv) {
  Game game = {0};
  Player player = {.game = &game};
  session_open(&player, argv + (argc > 0), &game.blob);
  play_match(&player);
  int exit_code = session_close(&player);

  if (player.options.has_map) draw_final(&game);
  bool has_state = game.turn > 0;  // An unreadable replay gives none.
  if (player.options.out_path && has_state) records_write_file(&game, player.options.out_path);
  blob_free(&game.blob);
  return exit_code;
}

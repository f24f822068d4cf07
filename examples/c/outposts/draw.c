#include "draw.h"

#include <inttypes.h>
#include <stdio.h>

#include "../common/os.h"

#define ERASE_BELOW "\x1b[J"

// A blank line, the title, the rows, and another blank line.
enum { LINES = MAP_HEIGHT + 3 };

static void draw_banner(const Game *game, uint32_t seat, bool is_capital, bool has_colour) {
  // The state comes from the host, so a banner is another player's text too.
  uint8_t banner = game->banners[seat];
  if (has_colour) printf("\x1b[%d;%dm", is_capital ? 7 : 1, 31 + (int)(seat % 6));
  printf("%c%c", banner > ' ' && banner <= '~' ? banner : '?', is_capital ? '*' : ' ');
  if (has_colour) printf("\x1b[m");
}

static void draw(const Game *game, bool has_colour) {
  printf("\n  Turn %" PRIu32 ", action %" PRIu32 " of %" PRIu32 "\n", game->turn, game->actions,
         game->last_action);
  for (uint32_t y = 0; y < MAP_HEIGHT; y++) {
    printf("  ");
    for (uint32_t x = 0; x < MAP_WIDTH; x++) {
      Tile tile = game->map[y * MAP_WIDTH + x];
      if (tile.owner == NOBODY) {
        printf("%c ", "~.^*"[tile.terrain]);
      } else {
        draw_banner(game, tile.owner, tile.terrain == CAPITAL, has_colour);
      }
    }
    // The first seats' scores stand beside the map.
    if (y < game->seat_count) {
      printf("  ");
      draw_banner(game, y, false, has_colour);
      printf("holds %" PRIu32, game_land(game, y));
    }
    printf("\n");
  }
  printf("\n");
}

void draw_live(const Game *game) {
  if (os_is_terminal(stdout)) {
    // The cursor goes back to the top of the map, so the next note or map takes its place.
    printf(ERASE_BELOW);
    draw(game, true);
    printf("\x1b[%dA", LINES);
  } else if (game->actions == 0) {
    draw(game, false);
  }
  fflush(stdout);
}

void draw_final(const Game *game) {
  bool is_terminal = os_is_terminal(stdout);
  if (is_terminal) printf(ERASE_BELOW);
  draw(game, is_terminal);
  fflush(stdout);
}

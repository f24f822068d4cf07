#include "draw.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "../common/os.h"

#define ERASE_BELOW "\x1b[J"
#define SECONDS_PER_PICTURE (1.0 / 60)
#define PI 3.14159265358979

// A unit is two characters wide. Around the rows are a blank line, the title and two walls.
enum { COLUMNS = 2 * WIDTH, LINES = HEIGHT + 4 };

typedef struct Cell {
  char glyph;
  uint8_t colour;  // The terminal's code, or 0.
} Cell;

static float real(InstepFixed value) {
  return (float)instep_fixed_to_double(value);
}

InstepPose draw_pose(const Ship *ship) {
  float half_turn = real(ship->heading) / 2;
  return (InstepPose){{real(ship->position.x), real(ship->position.y), 0},
                      {real(ship->velocity.x), real(ship->velocity.y), 0},
                      {0, 0, sinf(half_turn), cosf(half_turn)}};
}

// The state comes from the host, so a banner is another player's text too.
static Cell banner(const Game *game, uint32_t seat) {
  uint8_t glyph = game->ships[seat].banner;
  return (Cell){glyph > ' ' && glyph <= '~' ? (char)glyph : '?', (uint8_t)(31 + seat % 6)};
}

static void plot(Cell cells[HEIGHT][COLUMNS], float x, float y, Cell cell) {
  if (x >= 0 && x < WIDTH && y >= 0 && y < HEIGHT) cells[(int)y][(int)(2 * x)] = cell;
}

static void print(Cell cell, bool has_colour) {
  if (has_colour && cell.colour) printf("\x1b[1;%dm%c\x1b[m", cell.colour, cell.glyph);
  else putchar(cell.glyph ? cell.glyph : ' ');
}

static void draw(const Game *game, const InstepPose *poses, bool has_colour) {
  Cell cells[HEIGHT][COLUMNS] = {{{0, 0}}};
  for (const Orb *orb = game->orbs; orb < game->orbs + ORBS; orb++) {
    if (orb->exists) plot(cells, real(orb->position.x), real(orb->position.y), (Cell){'o', 0});
  }
  for (uint32_t seat = 0; seat < game->seat_count; seat++) {
    const float *at = poses[seat].position, *turn = poses[seat].rotation;
    long quarters = lround(atan2(turn[2], turn[3]) * 4 / PI);
    Cell ship = banner(game, seat), nose = {">v<^"[quarters & 3], ship.colour};
    plot(cells, at[0] + (nose.glyph == '<' ? -0.5f : 0.5f), at[1], nose);
    plot(cells, at[0], at[1], ship);
  }

  char wall[COLUMNS + 1] = {0};
  memset(wall, '-', COLUMNS);
  printf("\n  Frame %" PRIu32 " of %" PRIu32 "\n  +%s+\n", game->frame, game->last_frame, wall);
  for (uint32_t y = 0; y < HEIGHT; y++) {
    printf("  |");
    for (uint32_t x = 0; x < COLUMNS; x++) print(cells[y][x], has_colour);
    printf("|");
    // The first seats' scores stand beside the arena.
    if (y < game->seat_count) {
      printf("  ");
      print(banner(game, y), has_colour);
      printf(" %" PRIu32, game->ships[y].score);
    }
    printf("\n");
  }
  printf("  +%s+\n", wall);
}

void draw_live(const Game *game, const InstepPose *poses) {
  static double drawn_at;
  if (os_seconds() - drawn_at < SECONDS_PER_PICTURE || !os_is_terminal(stdout)) return;
  drawn_at = os_seconds();
  // The cursor goes back to the top of the arena, so the next note or picture takes its place.
  printf(ERASE_BELOW);
  draw(game, poses, true);
  printf("\x1b[%dA", LINES);
  fflush(stdout);
}

void draw_final(const Game *game) {
  InstepPose poses[MAX_SEATS];
  for (uint32_t seat = 0; seat < game->seat_count; seat++) {
    poses[seat] = draw_pose(&game->ships[seat]);
  }
  bool is_terminal = os_is_terminal(stdout);
  if (is_terminal) printf(ERASE_BELOW);
  draw(game, poses, is_terminal);
  printf("\n");
  fflush(stdout);
}

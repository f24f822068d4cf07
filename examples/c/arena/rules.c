#include "rules.h"

#include "../common/dice.h"

#define UNITS(count) ((InstepFixed)(count) * INSTEP_FIXED_ONE)

// A ship's radius is 1/2, and it takes an orb within 1.
#define RADIUS (UNITS(1) / 2)
enum { SPEED = 8, DASH_SPEED = 22, THRUST = 30, RECHARGE_FRAMES = RATE, ORB_ODDS = 20 };

static const InstepVec2 EAST = {UNITS(1), 0};

void game_open(Game *game, uint32_t frames, const uint8_t *banners, uint32_t seat_count) {
  game->last_frame = frames;
  game->seat_count = seat_count;
  InstepVec2 centre = {UNITS(WIDTH / 2), UNITS(HEIGHT / 2)};
  for (uint32_t seat = 0; seat < seat_count; seat++) {
    InstepFixed heading = INSTEP_FIXED_TAU * seat / seat_count;
    InstepVec2 inwards = instep_vec2_rotate((InstepVec2){UNITS(7), 0}, heading);
    game->ships[seat] = (Ship){.position = instep_vec2_sub(centre, inwards),
                               .heading = heading,
                               .banner = banners[seat]};
  }
}

bool game_is_over(const Game *game) {
  return game->frame >= game->last_frame;
}

void ship_take(Ship *ship, const uint8_t *input, uint32_t len) {
  if (len != 1) return;
  if (*input < DASH) {
    ship->keys = *input;
  } else if (*input == DASH && ship->recharge == 0) {
    ship->velocity = instep_vec2_mul(instep_vec2_rotate(EAST, ship->heading), UNITS(DASH_SPEED));
    ship->recharge = RECHARGE_FRAMES;
  }
}

static InstepFixed axis(uint8_t keys, uint8_t less, uint8_t more) {
  return UNITS(((keys & more) != 0) - ((keys & less) != 0));
}

void ship_fly(Ship *ship, InstepFixed seconds) {
  InstepVec2 way = {axis(ship->keys, LEFT, RIGHT), axis(ship->keys, UP, DOWN)};
  InstepVec2 wish = instep_vec2_with_length(way, UNITS(SPEED));
  ship->velocity = instep_vec2_move_towards(ship->velocity, wish, THRUST * seconds);
  if (ship->velocity.x || ship->velocity.y) ship->heading = instep_vec2_angle(ship->velocity);
  InstepVec2 to = instep_vec2_add(ship->position, instep_vec2_mul(ship->velocity, seconds));
  ship->position.x = instep_fixed_clamp(to.x, RADIUS, UNITS(WIDTH) - RADIUS);
  ship->position.y = instep_fixed_clamp(to.y, RADIUS, UNITS(HEIGHT) - RADIUS);
}

// Two ships that touch, and are closing, trade their speeds along the line between them.
static void bump(Ship *a, Ship *b) {
  if (instep_vec2_distance(a->position, b->position) >= 2 * RADIUS) return;
  InstepVec2 line = instep_vec2_normalize(instep_vec2_sub(b->position, a->position));
  InstepFixed closing = instep_vec2_dot(instep_vec2_sub(a->velocity, b->velocity), line);
  if (closing <= 0) return;
  InstepVec2 push = instep_vec2_mul(line, closing);
  a->velocity = instep_vec2_sub(a->velocity, push);
  b->velocity = instep_vec2_add(b->velocity, push);
}

static void step_orb(Game *game, Orb *orb, InstepPeer dice) {
  if (!orb->exists) {
    if (roll(dice, ORB_ODDS) != 0) return;
    // One roll to a statement: C leaves the order within an expression to the compiler.
    orb->position.x = UNITS(1 + roll(dice, WIDTH - 1));
    orb->position.y = UNITS(1 + roll(dice, HEIGHT - 1));
    orb->exists = true;
  }
  for (Ship *ship = game->ships; orb->exists && ship < game->ships + game->seat_count; ship++) {
    if (instep_vec2_distance(ship->position, orb->position) >= UNITS(1)) continue;
    ship->score++;
    orb->exists = false;
  }
}

void game_step(Game *game, InstepPeer dice) {
  for (Ship *ship = game->ships; ship < game->ships + game->seat_count; ship++) {
    ship_fly(ship, UNITS(1) / RATE);
    if (ship->recharge > 0) ship->recharge--;
    for (Ship *other = game->ships; other < ship; other++) bump(other, ship);
  }
  for (Orb *orb = game->orbs; orb < game->orbs + ORBS; orb++) step_orb(game, orb, dice);
  if (game->blob.bytes) blob_edit(&game->blob, dice);
  game->frame++;
}

#include "pilot.h"

static uint8_t key_towards(InstepFixed way, uint8_t less, uint8_t more) {
  return way < -INSTEP_FIXED_ONE / 2 ? less : way > INSTEP_FIXED_ONE / 2 ? more : 0;
}

uint8_t pilot_choose(const Game *game, uint32_t seat) {
  const Ship *ship = &game->ships[seat];
  InstepVec2 way = {0, 0};
  InstepFixed nearest = INT64_MAX;
  for (const Orb *orb = game->orbs; orb < game->orbs + ORBS; orb++) {
    InstepFixed distance = instep_vec2_distance(ship->position, orb->position);
    if (!orb->exists || distance >= nearest) continue;
    nearest = distance;
    way = instep_vec2_sub(orb->position, ship->position);
  }
  // It dashes when the orb is far, and it is already going that way.
  bool is_far = instep_vec2_dot(way, ship->velocity) > 40 * INSTEP_FIXED_ONE;
  uint8_t dash = is_far && ship->recharge == 0 ? DASH : 0;
  return (uint8_t)(key_towards(way.x, LEFT, RIGHT) | key_towards(way.y, UP, DOWN) | dash);
}

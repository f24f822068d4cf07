// A game's only source of chance.

#ifndef DICE_H
#define DICE_H

#include "instep.h"
#include "note.h"

// A number below `sides`. `dice` is a stream or a peer; during an entry, every peer rolls the same.
static inline uint32_t roll(uint64_t dice, uint32_t sides) {
  int64_t value;
  CHECK(instep_random_range(dice, 0, sides, &value));
  return (uint32_t)value;
}

#endif

// Faults that the command line plants, to show that a match survives them. A real game has none
// of this.

#ifndef FAULTS_H
#define FAULTS_H

#include "player.h"

// Strikes with any fault that is due, once. Call it between executing an entry and writing the
// state.
void faults_strike(Player *player);

#endif

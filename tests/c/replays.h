// A recorded match of the rig's game, for the tests that need one.

#ifndef REPLAYS_H
#define REPLAYS_H

#include "rig.h"

// Of another game. tests/formats checks it in full.
#define REPLAY_PATH "tests/formats/fixtures/format-1.replay"

// Each action follows a pause, and the third is "storm". Every fourth entry has a keyframe.
enum { RECORDED_ACTIONS = 10, RECORDED_END = RECORDED_ACTIONS + 1, RECORDED_PAUSE_MS = 500 };

// As arguments: the file that `record_match` left.
#define RECORDED replay_bytes, replay_len
extern char replay_bytes[OUT_BYTES];
extern uint32_t replay_len;

// The guest records a whole match on the memory platform. It and the host stay in their lobby.
InstepReplay record_match(void);
InstepReplayInfo replay_info(InstepReplay replay);

// A player that is in no lobby, on virtual time.
static inline Player *add_viewer(void) {
    return add_player(config_for(INSTEP_PLATFORM_MEMORY, "Viewer"));
}

#endif

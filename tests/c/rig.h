// The players of a test, and the tiny game that they play. Each test starts with none.
//
// The game's state is one number, in record 0 of the table "game". An action stirs its length, its
// first byte and a shared die into it. The host's game rejects "no". Seats 0 and 1 take turns.
// In real time, each frame stirs in its number and how many inputs it has.

#ifndef RIG_H
#define RIG_H

#include "check.h"

#define MATCH_SEED 42
#define REALTIME_RATE 25
#define GAME_SAID_NO 451
#define OUT_BYTES (1 << 19)

// As arguments: a string and its length; so many letters; an output buffer; an output struct;
// an input struct with these fields.
#define TEXT(string) (string), (uint32_t)strlen(string)
#define LETTERS(count) letters(), (count)
#define OUT out, OUT_BYTES, &len
#define SIZED(Type) (&(Type){.struct_size = sizeof(Type)})
#define WITH(Type, ...) (&(Type){.struct_size = sizeof(Type), __VA_ARGS__})

// What the last call put in `OUT` is this string.
#define OUT_IS(string) CHECK(len == strlen(string) && memcmp(out, string, len) == 0)

// Like FAILS, and no player has a new event or reads anything other than before.
// Not for a lobby on the direct platform, where time passes by itself.
#define REFUSED(call, status, words) \
    (remember_players(), FAILS(call, status, words), check(HERE(call), players_are_unchanged()))

// Lets every player's game run until the condition holds.
#define UNTIL(condition) \
    for (start_waiting(); !(condition); play_frame()) check(HERE(condition), may_wait_longer())

// Waits for the player's next event of this kind, and gives it, with its first bytes in `OUT`.
#define AWAIT(player, kind) await(HERE(kind), player, INSTEP_EVENT_KIND_##kind)
#define SEEN(player, kind) count_events(player, INSTEP_EVENT_KIND_##kind)

typedef struct {
    InstepEvent event;
    char bytes[256];
    uint32_t len;
    bool was_awaited;
} Seen;

typedef struct {
    InstepPeer peer;
    uint64_t id;
    uint64_t state;
    uint64_t load;        // The load that the game has yet to finish, or 0.
    bool is_manual;       // The test itself loads, and takes requests and entries.
    bool is_faulty;       // Its game gets every action wrong.
    bool is_verifier;     // Its game judges each entry.
    const char *forbids;  // An action that it judges to be illegal, or null.
    bool keeps_a_cache;   // Its actions read `cache`, which a load clears and nothing writes.
    uint64_t cache;
    uint8_t identity[8];  // Kept at a crash.
    Seen seen[256];
    size_t seen_count;
} Player;

extern Player *const host, *const guest, *const third;  // The first players, whoever hosts later.
extern InstepNetwork network;  // Made by the first config for the memory platform.
extern char out[OUT_BYTES];
extern uint32_t len;
extern uint64_t number;

// rig.c
void clear_rig(void);
const char *letters(void);
InstepConfig config_for(InstepPlatform platform, const char *name);
Player *add_player(InstepConfig config);
Player *player_of(uint64_t id);
void isolate(const Player *player, bool is_cut);  // From everyone, in both directions.
void crash(Player *player);
void restart(Player *player);  // A new peer and a new game, with the same identity.
void open_lobby(InstepLobbyOptions options);
void join(Player *player);
void gather(InstepConfig config);  // A lobby of the host and, if online, the guest.
void gather_on(InstepPlatform platform);
InstepPeerInfo peer_info(const Player *player);
InstepLobbyInfo lobby_info(const Player *player);
InstepMatchInfo match_info(const Player *player);
InstepSeat seat_info(const Player *player, uint32_t seat);
InstepTurnClock turn_clock(const Player *player);
void play_frame(void);
void play_ms(uint32_t span_ms);  // Virtual time passes, and every game runs.
void pass_ms(uint32_t span_ms);  // Virtual time passes, and no game takes anything.
void start_waiting(void);
bool may_wait_longer(void);
void await_threads(size_t count);  // The kernel lists one for a moment after it has been joined.
InstepEvent await(const char *file, int line, const char *code, Player *player,
                  InstepEventKind kind);
size_t count_events(Player *player, InstepEventKind kind);
void forget_events(void);
void remember_players(void);
bool players_are_unchanged(void);

// game.c
void run_game(Player *player);
void write_state(const Player *player);
void execute(Player *player, const char *action, uint32_t action_len);
void commit_turn(void);
void begin_match(void);
void start_match(void);
void start_match_on(InstepPlatform platform);
void start_match_of_three(void);  // On the memory platform. The third player holds seat 2.
void act(Player *leader, const char *action);  // A host's game takes a turn by itself.
void play_turn(const char *action);  // Whoever is to act does, and both players apply it.
void await_in_step(const Player *player, const Player *leader);
InstepReport report_a_desync(void);  // The guest has one, and is repaired.
void start_realtime(InstepNetcode netcode);  // On the memory platform, and half a second in.
InstepFrame await_inputs(Player *player);    // Leaves its next frame with inputs in hand.
void finish_frame(Player *player);
void end_match(void);
void check_match_goes_on(void);  // To its end, in step, and with no repair.

#endif

#include "options.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "note.h"

static const char USAGE[] =
    "%s: a small game on Instep. One process is one player, and a bot plays it.\n"
    "\n"
    "Usage: %s host [OPTIONS]\n"
    "       %s join INVITE|ROOM_CODE|IP:PORT [OPTIONS]\n"
    "       %s join [INVITE|ROOM_CODE|LOBBY_ID] --steam [OPTIONS]\n"
    "       %s queue --server ADDRESS [OPTIONS]\n"
    "       %s play|verify|sync-test REPLAY [OPTIONS]\n"
    "\n";

static const char TURN_HELP[] =
    "For this game, whose steps are actions:\n"
    "  --think MS       How long the bot waits before each move [150]\n"
    "  --save FILE      Save the match to FILE each turn\n"
    "  --load FILE      For the host: play --actions more of a match that any player saved\n"
    "\n";

static const char REAL_TIME_HELP[] =
    "For this game, whose steps are frames:\n"
    "  --mode MODE      lockstep or state-sync, the same for every player [lockstep]\n"
    "\n";

static const char HELP[] =
    "Options:\n"
    "  --name TEXT      What the others see [Player, or your name on Steam]\n"
    "  --banner CHAR    The character for your land; if it is taken, the next free one [A]\n"
    "  --identity FILE  Keep the player's secret key in FILE, to get its seat back after a crash\n"
    "  --lan            Play over the LAN. By default nothing leaves this machine\n"
    "  --port N         The UDP port to listen on [any]\n"
    "  --record FILE    Record the match to FILE, as a replay\n"
    "  --continue FILE  Begin the recording with FILE, from before a crash or a save\n"
    "  --report FILE    Write the report on a desync to FILE\n"
    "  --out FILE       Write the final state to FILE\n"
    "  --no-map         Draw no map\n"
    "  --verbose        Note every step and transfer\n"
    "  -h, --help       Print this\n"
    "\n"
    "For the host:\n"
    "  --players N      Start when N players have a banner: 1 to 64 [2]\n"
    "  --dedicated      Take no seat, and draw no map\n"
    "  --actions N      End after N steps [%lu]\n"
    "  --seed N         The seed of the map and the dice [1]\n"
    "  --state FILE     Add FILE to the state, for each step to edit\n"
    "\n"
    "For a replay:\n"
    "  play             Watch it\n"
    "  --speed N        At N percent of the speed that it was recorded at [100]\n"
    "  --seek N         From version N on\n"
    "  verify           Check every entry by the rules. Exits with 0 if it is verified, 10 if it\n"
    "                   diverged, 11 for another build, 12 if incomplete, 13 if unreadable\n"
    "  sync-test        Check that the game writes all of its state. Exits with 1 if not\n"
    "\n"
    "Faults:\n"
    "  --corrupt-at N   Corrupt this player's state at step N\n"
    "  --stall-at N     Block this player's thread past the silence timeout at step N\n"
    "  --hang-at N      Block it for good, to be killed, from step N on: in turns, at a request\n"
    "  --wait-at N      Block it at step N until its input has a line, for a fault from outside\n"
    "  --await-return N For the host: hold the match at step N until the AI has a seat, and soon\n"
    "                   after that until the seat is handed back\n"
    "\n"
    "Through `instep serve`:\n"
    "  --server ADDRESS    Its name or IP address, and any port\n"
    "  --fingerprint TEXT  What it printed, unless it has a certificate from a public authority\n"
    "  --token TEXT        For a server that wants one\n"
    "  queue               Meet strangers who queue for as many --players. Whoever is made the\n"
    "                      host has its own --actions and --seed count\n"
    "  --from-queue        For the host: have the queue for this many --players fill the lobby\n"
    "\n"
    "On Steam, which needs its client running and steam_appid.txt in the current folder:\n"
    "  --steam               Play over Steam. A bare `join` waits for you to accept an invite\n"
    "  --steam-library PATH  Valve's steam_api library [the one that the system finds]\n"
    "  --invite STEAM_ID     For the host: invite this friend through Steam's chat\n";

static void help(void) {
  const char *program = ABOUT.program;
  printf(USAGE, ABOUT.name, program, program, program, program, program);
  fputs(ABOUT.mode == TURN ? TURN_HELP : REAL_TIME_HELP, stdout);
  printf(HELP, (unsigned long)ABOUT.steps);
  exit(EXIT_SUCCESS);
}

// Steps from a flag to its value.
static const char *text(char ***at) {
  const char *flag = **at, *value = *++*at;
  if (!value) fail("%s needs a value; see --help", flag);
  return value;
}

static uint64_t number(char ***at, uint64_t min, uint64_t max) {
  const char *flag = **at, *digits = text(at);
  char *end;
  errno = 0;
  uint64_t value = strtoull(digits, &end, 10);
  if (!isdigit((unsigned char)*digits) || *end || errno || value < min || value > max) {
    fail("%s is `%s`; give a number from %" PRIu64 " to %" PRIu64, flag, digits, min, max);
  }
  return value;
}

static uint8_t banner(char ***at) {
  const char *value = text(at);
  if (strlen(value) != 1 || !strchr(BANNERS, *value)) {
    fail("--banner is `%s`; give one of %s", value, BANNERS);
  }
  return (uint8_t)*value;
}

static bool is(const char *argument, const char *word) {
  while (*word && tolower((unsigned char)*argument) == *word) argument++, word++;
  return !*argument && !*word;
}

static bool is_value(const char *argument) {
  return argument && *argument != '-' && *argument != '+';
}

const char *options_mode_name(enum Mode mode) {
  return mode == TURN ? "turn" : mode == LOCKSTEP ? "lockstep" : "state-sync";
}

static enum Mode mode(char ***at) {
  const char *value = text(at);
  if (is(value, options_mode_name(LOCKSTEP))) return LOCKSTEP;
  if (is(value, options_mode_name(STATE_SYNC))) return STATE_SYNC;
  fail("--mode is `%s`; give lockstep or state-sync", value);
}

static bool parse_host_flag(Options *options, char ***at) {
  if (is(**at, "--players")) options->players = number(at, 1, MAX_SEATS);
  else if (is(**at, "--actions")) options->actions = number(at, 0, UINT32_MAX);
  else if (is(**at, "--seed")) options->seed = number(at, 0, UINT64_MAX);
  else if (is(**at, "--state")) options->state_path = text(at);
  else if (is(**at, "--load") && ABOUT.mode == TURN) options->load_path = text(at);
  else if (is(**at, "--await-return")) options->hold_at = number(at, 0, UINT32_MAX);
  else if (is(**at, "--dedicated")) options->is_dedicated = true;
  else if (is(**at, "--from-queue")) options->fills_from_queue = true;
  else if (is(**at, "--invite")) options->invitee = number(at, 1, UINT64_MAX);
  else return false;
  return true;
}

static enum Viewing viewing(const char *word) {
  if (is(word, "play")) return PLAY;
  return is(word, "verify") ? VERIFY : is(word, "sync-test") ? SYNC_TEST : NO_REPLAY;
}

static void check_replays(const Options *options) {
  if (*options->earlier_path && !options->record_path) fail("--continue needs --record");
  if (options->record_path && options->viewing) fail("only a live match takes --record; drop it");
  if ((options->speed_percent || options->seek_to) && options->viewing != PLAY) {
    fail("--speed and --seek are for `play`; leave them out");
  }
}

static void check_state_sync(const Options *options) {
  if (options->viewing || options->record_path) fail("state sync has no log, and so no replay");
  if (options->corrupt_at != NEVER) fail("in state sync nobody can desync; drop --corrupt-at");
}

static void check_server(const Options *options) {
  if (*options->server) {
    if (options->viewing || options->is_steam || options->is_lan || options->port) {
      fail("--server goes with none of a replay, --steam, --lan and --port");
    }
  } else if (*options->fingerprint || *options->token || options->is_queueing ||
             options->fills_from_queue) {
    fail("queue, --from-queue, --fingerprint and --token are for a server; add --server");
  }
  if (options->is_queueing && (options->is_dedicated || options->fills_from_queue)) {
    fail("--dedicated and --from-queue are for `host`; leave them out");
  }
}

static void check_platform(const Options *options) {
  check_server(options);
  if (options->viewing) {
    if (options->is_steam || options->is_lan || options->port || options->identity_path) {
      fail("a replay needs no network; leave out --steam, --lan, --port and --identity");
    }
  } else if (options->is_steam) {
    if (options->is_lan || options->port) fail("Steam takes no --lan or --port; leave them out");
    if (options->identity_path) fail("on Steam your account is your identity; drop --identity");
  } else if (*options->steam_library || options->invitee) {
    fail("--steam-library and --invite are for Steam; add --steam");
  } else if (!options->opens_lobby && !options->is_queueing && !*options->target) {
    fail("join needs an invite, a room code or IP:PORT; see --help");
  }
}

Options options_parse(char **arguments) {
  Options options = {.target = "", .steam_library = "", .players = 2, .actions = ABOUT.steps,
                     .seed = 1, .mode = ABOUT.mode, .think_ms = 150, .earlier_path = "",
                     .corrupt_at = NEVER, .stall_at = NEVER, .hang_at = NEVER, .wait_at = NEVER,
                     .hold_at = NEVER,
                     .server = "", .fingerprint = "", .token = "", .banner = 'A', .has_map = true};
  const char *host_flag = NULL;
  bool is_joining = false, is_invited = false, has_turns = ABOUT.mode == TURN;
  for (char **at = arguments; *at; at++) {
    const char *word = *at;
    if (is(word, "--help") || is(word, "-h")) help();
    else if (is(word, "host")) options.opens_lobby = true;
    else if (is(word, "join")) is_joining = true, options.target = is_value(at[1]) ? *++at : "";
    else if (is(word, "queue")) options.is_queueing = true;
    else if (viewing(word)) options.viewing = viewing(word), options.replay_path = text(&at);
    // Steam adds this when it starts the game for an invite. The library reads it by itself.
    else if (is(word, "+connect_lobby")) text(&at), is_invited = options.is_steam = true;
    else if (is(word, "--steam")) options.is_steam = true;
    else if (is(word, "--steam-library")) options.steam_library = text(&at);
    else if (is(word, "--server")) options.server = text(&at);
    else if (is(word, "--fingerprint")) options.fingerprint = text(&at);
    else if (is(word, "--token")) options.token = text(&at);
    else if (is(word, "--name")) options.name = text(&at);
    else if (is(word, "--banner")) options.banner = banner(&at);
    else if (is(word, "--lan")) options.is_lan = true;
    else if (is(word, "--port")) options.port = number(&at, 0, UINT16_MAX);
    else if (is(word, "--mode") && !has_turns) options.mode = mode(&at);
    else if (is(word, "--think") && has_turns) options.think_ms = number(&at, 0, 60000);
    else if (is(word, "--out")) options.out_path = text(&at);
    else if (is(word, "--identity")) options.identity_path = text(&at);
    else if (is(word, "--save") && has_turns) options.save_path = text(&at);
    else if (is(word, "--report")) options.report_path = text(&at);
    else if (is(word, "--record")) options.record_path = text(&at);
    else if (is(word, "--continue")) options.earlier_path = text(&at);
    else if (is(word, "--speed")) options.speed_percent = number(&at, 1, 100000);
    else if (is(word, "--seek")) options.seek_to = number(&at, 0, UINT64_MAX);
    else if (is(word, "--no-map")) options.has_map = false;
    else if (is(word, "--verbose")) options.is_verbose = true;
    else if (is(word, "--corrupt-at")) options.corrupt_at = number(&at, 0, UINT32_MAX);
    else if (is(word, "--stall-at")) options.stall_at = number(&at, 0, UINT32_MAX);
    else if (is(word, "--hang-at")) options.hang_at = number(&at, 0, UINT32_MAX);
    else if (is(word, "--wait-at")) options.wait_at = number(&at, 0, UINT32_MAX);
    else if (parse_host_flag(&options, &at)) host_flag = word;
    else fail("`%s` is no command or option; see --help", word);
  }
  if (is_invited && !options.opens_lobby) is_joining = true;
  bool may_host = options.opens_lobby || options.is_queueing;
  if (options.opens_lobby + options.is_queueing + is_joining + !!options.viewing != 1) {
    fail("give one of `host`, `join`, `queue`, `play`, `verify` and `sync-test`; see --help");
  }
  if (host_flag && !may_host) fail("only the host sets %s; leave it out", host_flag);
  if (options.load_path && options.state_path) fail("a save has its own state; drop --state");
  if (options.players + options.is_dedicated > INSTEP_MAX_MEMBERS) {
    fail("a dedicated host is one of a lobby's %d members; give fewer --players", MAX_SEATS);
  }
  if (options.mode == STATE_SYNC) check_state_sync(&options);
  check_platform(&options);
  check_replays(&options);
  options.is_headless = options.viewing == VERIFY || options.viewing == SYNC_TEST;
  options.awaits_return = options.hold_at != NEVER;
  if (options.is_headless || options.is_dedicated) options.has_map = false;
  if (!options.name) options.name = options.is_steam ? "" : "Player";
  return options;
}

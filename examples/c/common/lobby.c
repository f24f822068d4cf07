#include "lobby.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "files.h"
#include "note.h"
#include "session.h"

enum { SETTINGS_BYTES = 64, BANNER_TAKEN = 1 };

typedef struct Terms {
  uint64_t players;
  uint64_t steps;
  uint64_t seed;
} Terms;

static InstepText text(const char *string) {
  return (InstepText){string, (uint32_t)strlen(string)};
}

void lobby_make_peer(Player *player) {
  const Options *options = &player->options;
  char address[32];
  snprintf(address, sizeof address, "%s:%d", options->is_lan ? "0.0.0.0" : "127.0.0.1",
           (int)options->port);
  Blob identity = files_read_identity(options);
  // The host refuses a player whose mode is another, and names the item.
  InstepText mode = text(options_mode_name(options->mode));
  InstepContent content = {text("--mode"), {mode.data, mode.len}};
  InstepConfig config = {
      .struct_size = sizeof config,
      .platform = options->replay_path ? INSTEP_PLATFORM_OFFLINE
                  : options->is_steam  ? INSTEP_PLATFORM_STEAM_OWNER
                  : *options->server   ? INSTEP_PLATFORM_SERVER
                                       : INSTEP_PLATFORM_DIRECT,
      .game = text(ABOUT.name),
      .game_version = text("1"),
      .player_name = text(options->name),
      .content = &content,
      .content_count = 1,
      .identity = {identity.bytes, identity.len},
      .listen_address = text(address),
      .silence_ms = SILENCE_MS,
      .payload_bytes = PAYLOAD_BYTES,
      .name_bytes = NAME_BYTES,
      .steam_library = text(options->steam_library),
      .server_address = text(options->server),
      .server_fingerprint = text(options->fingerprint),
      .server_token = text(options->token),
  };
  CHECK(instep_peer_create(&config, &player->peer));
  if (identity.len == 0) files_keep_identity(player);
  blob_free(&identity);
  player->id = session_info(player).id;
}

void lobby_enter(const Player *player) {
  const Options *options = &player->options;
  if (options->opens_lobby) {
    // A save may have more seats than there are players at the start.
    uint32_t room = player->save ? MAX_SEATS : (uint32_t)options->players + options->is_dedicated;
    InstepLobbyOptions lobby = {.struct_size = sizeof lobby, .max_members = room};
    CHECK(instep_lobby_create(player->peer, &lobby));
  } else if (options->is_queueing) {
    // From here on it is as if one of the players had opened a lobby, and the others had joined.
    InstepQueueOptions wish = {.struct_size = sizeof wish, .room_size = (uint32_t)options->players};
    CHECK(instep_lobby_find_match(player->peer, &wish));
    note("queued", "for a room of %" PRIu64, options->players);
  } else if (*options->target) {
    // Coming back after a crash is the same as joining: the host knows us by our identity.
    InstepText target = text(options->target);
    CHECK(instep_lobby_join(player->peer, target.data, target.len, NULL, 0));
  } else {
    note("waiting", "accept an invite in Steam; your Steam id is %" PRIu64, player->id);
  }
}

void lobby_open(const Player *player) {
  const Options *options = &player->options;
  char settings[SETTINGS_BYTES];
  int len = snprintf(settings, sizeof settings, "%" PRIu64 " %" PRIu64 " %" PRIu64,
                     options->players, options->actions, options->seed);
  CHECK(instep_lobby_set_settings(player->peer, settings, (uint32_t)len));

  if (options->fills_from_queue) {
    CHECK(instep_lobby_fill_from_queue(player->peer, (uint32_t)options->players, NULL, 0));
  }
  if (!options->invitee) return;
  CHECK(instep_invite_friend(player->peer, options->invitee));
  note("invited", "%" PRIu64 ", through Steam's chat", options->invitee);
}

// The terms are the lobby's settings, so whoever is the host by then can start the match.
static Terms read_terms(InstepPeer peer) {
  char settings[SETTINGS_BYTES] = {0};
  uint32_t len;
  CHECK(instep_lobby_settings(peer, settings, sizeof settings - 1, &len));
  Terms terms = {.players = NEVER};  // Until there are settings.
  sscanf(settings, "%" SCNu64 " %" SCNu64 " %" SCNu64, &terms.players, &terms.steps, &terms.seed);
  return terms;
}

void lobby_follow_invite(const Player *player, uint64_t lobby) {
  if (session_info(player).lobby_state == INSTEP_LOBBY_STATE_NONE) {
    CHECK(instep_lobby_join_id(player->peer, lobby, NULL, 0));
  } else {
    note("ignored", "an invite to lobby %" PRIu64 ", because we have a lobby already", lobby);
  }
}

// Who has chosen each banner, by its character; 0 for nobody.
typedef struct Choices {
  uint64_t by_banner[256];
} Choices;

static Choices read_choices(InstepPeer peer) {
  Choices choices = {{0}};
  uint64_t members[INSTEP_MAX_MEMBERS];
  uint32_t count, len;
  CHECK(instep_lobby_members(peer, members, INSTEP_MAX_MEMBERS, &count));
  for (uint32_t i = 0; i < count; i++) {
    uint8_t banner;
    CHECK(instep_member_choice(peer, members[i], &banner, 1, &len));
    if (len == 1) choices.by_banner[banner] = members[i];
  }
  return choices;
}

// Asks the host for a banner that nobody has, unless we have one.
static void choose(Player *player) {
  uint8_t banner;
  uint32_t len;
  CHECK(instep_member_choice(player->peer, player->id, &banner, 1, &len));
  if (len > 0) return;

  // Another player may be asking for the same one. The host decides, and the loser asks again.
  Choices choices = read_choices(player->peer);
  const char *wish = strchr(BANNERS, player->options.banner);
  size_t first = sizeof BANNERS - 1 - strlen(wish);
  for (size_t i = 0; i < MAX_SEATS; i++) {
    banner = (uint8_t)BANNERS[(first + i) % MAX_SEATS];
    if (!choices.by_banner[banner]) break;
  }
  uint64_t request;
  CHECK(instep_lobby_choose(player->peer, &banner, 1, &request));
  player->is_waiting = true;
}

static void answer_choices(InstepPeer peer) {
  InstepRequest request = {.struct_size = sizeof request};
  uint8_t choice[PAYLOAD_BYTES];
  uint32_t len;
  while (CHECK(instep_request_next(peer, &request, choice, sizeof choice, &len))) {
    bool is_banner = len == 1 && memchr(BANNERS, *choice, MAX_SEATS);
    bool is_free = is_banner && !read_choices(peer).by_banner[*choice];
    CHECK(is_free ? instep_request_accept_choice(peer) : instep_request_reject(peer, BANNER_TAKEN));
  }
}

static bool begin_when_full(const Player *player, Opening *opening) {
  Terms terms = read_terms(player->peer);
  Choices choices = read_choices(player->peer);
  InstepSeat seats[MAX_SEATS];
  *opening = (Opening){.seed = terms.seed, .steps = (uint32_t)terms.steps};
  for (const char *banner = BANNERS; *banner; banner++) {
    uint64_t member = choices.by_banner[(uint8_t)*banner];
    if (!member) continue;
    seats[opening->seat_count] = (InstepSeat){.holder = member, .seat = opening->seat_count};
    opening->banners[opening->seat_count++] = (uint8_t)*banner;
  }
  if (opening->seat_count < terms.players) return false;

  // Seats that are not given return to their holders. The AI plays for those who are not here.
  if (player->save) return CHECK(instep_match_begin_resume(player->peer, player->save, NULL, 0));
  InstepStatus status = instep_match_begin(player->peer, terms.seed, seats, opening->seat_count);
  return status != INSTEP_STATUS_NOT_FOUND && CHECK(status);  // Someone may have just left.
}

bool lobby_gather(Player *player, Opening *opening) {
  InstepPeerInfo info = session_info(player);
  if (info.lobby_state != INSTEP_LOBBY_STATE_IN_LOBBY) return false;
  // This is all that makes a host dedicated: with no banner, it gets no seat.
  if (!player->options.is_dedicated && !player->is_waiting) choose(player);
  if (!info.is_host) return false;
  answer_choices(player->peer);
  return begin_when_full(player, opening);
}

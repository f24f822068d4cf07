#include "lobby.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "note.h"

static InstepText text(const char *string) {
  return (InstepText){string, (uint32_t)strlen(string)};
}

void lobby_enter(Player *player) {
  const Options *options = &player->options;
  char address[32];
  snprintf(address, sizeof address, "%s:%d", options->is_lan ? "0.0.0.0" : "127.0.0.1",
           (int)options->port);
  InstepConfig config = {
      .struct_size = sizeof config,
      .platform = options->is_steam ? INSTEP_PLATFORM_STEAM_OWNER : INSTEP_PLATFORM_DIRECT,
      .game = text("Outposts"),
      .game_version = text("1"),
      .player_name = text(options->name),
      .listen_address = text(address),
      .silence_ms = SILENCE_MS,
      .payload_bytes = PAYLOAD_BYTES,
      .name_bytes = NAME_BYTES,
      .steam_library = text(options->steam_library),
  };
  CHECK(instep_peer_create(&config, &player->peer));

  InstepPeerInfo info = {.struct_size = sizeof info};
  CHECK(instep_peer_info(player->peer, &info));
  player->id = info.id;

  if (options->is_host) {
    InstepLobbyOptions lobby = {.struct_size = sizeof lobby,
                                .max_members = (uint32_t)options->players};
    CHECK(instep_lobby_create(player->peer, &lobby));
  } else if (*options->target) {
    InstepText target = text(options->target);
    CHECK(instep_lobby_join(player->peer, target.data, target.len, NULL, 0));
  } else {
    note("waiting", "accept an invite in Steam; your Steam id is %" PRIu64, player->id);
  }
}

void lobby_invite(const Player *player) {
  uint64_t invitee = player->options.invitee;
  if (!invitee) return;
  CHECK(instep_invite_friend(player->peer, invitee));
  note("invited", "%" PRIu64 ", through Steam's chat", invitee);
}

void lobby_follow_invite(const Player *player, uint64_t lobby) {
  InstepPeerInfo info = {.struct_size = sizeof info};
  CHECK(instep_peer_info(player->peer, &info));
  if (info.lobby_state == INSTEP_LOBBY_STATE_NONE) {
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

void lobby_choose(Player *player) {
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

bool lobby_allows(InstepPeer peer, const uint8_t *choice, uint32_t len) {
  return len == 1 && memchr(BANNERS, *choice, MAX_SEATS) && !read_choices(peer).by_banner[*choice];
}

bool lobby_assign_seats(Player *player, InstepSeat *seats) {
  Choices choices = read_choices(player->peer);
  Game *game = &player->game;
  memset(game->banners, 0, sizeof game->banners);
  game->seat_count = 0;
  for (const char *banner = BANNERS; *banner; banner++) {
    uint64_t member = choices.by_banner[(uint8_t)*banner];
    if (!member) continue;
    seats[game->seat_count] = (InstepSeat){.holder = member, .seat = game->seat_count};
    game->banners[game->seat_count++] = (uint8_t)*banner;
  }
  return game->seat_count == player->options.players;
}

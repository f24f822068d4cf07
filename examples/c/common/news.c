#include "news.h"

#include <inttypes.h>
#include <stdio.h>

#include "note.h"

Name name_of(InstepPeer peer, uint64_t member) {
  Name name = {{0}};
  uint32_t len;
  InstepStatus status = instep_member_name(peer, member, name.text, NAME_BYTES, &len);
  // Events tell of the past: the member may have left long since.
  if (status == INSTEP_STATUS_NOT_FOUND) {
    snprintf(name.text, sizeof name.text, "member %" PRIu64, member);
  } else {
    CHECK(status);
  }
  return name;
}

static void tell_ways_in(InstepPeer peer) {
  char text[256];
  uint32_t len;
  CHECK(instep_lobby_room_code(peer, text, sizeof text, &len));
  note("room code", "%.*s", (int)len, text);
  CHECK(instep_lobby_invite(peer, text, sizeof text, &len));
  note("invite", "%.*s", (int)len, text);
}

static void tell_result(const Player *player) {
  InstepMatchInfo match = {.struct_size = sizeof match};
  char hash[64];
  uint32_t len;
  CHECK(instep_match_info(player->peer, &match));
  CHECK(instep_store_hash_text(player->peer, hash, sizeof hash, &len));
  note("finished", "version %" PRIu64 ", state hash %.*s", match.applied, (int)len, hash);
}

void news_tell_report(InstepReport report) {
  InstepReportInfo info = {.struct_size = sizeof info};
  CHECK(instep_report_info(report, &info));
  if (info.difference_count == 0) {
    note("no evidence", "the report on version %" PRIu64 " names no record", info.version);
  }
  for (uint32_t i = 0; i < info.difference_count; i++) {
    InstepDifference record = {.struct_size = sizeof record};
    InstepByteRange ranges[256] = {{0}};
    char table[128];
    uint32_t len, count;
    CHECK(instep_report_difference(report, i, &record, table, sizeof table, &len));
    CHECK(instep_report_ranges(report, i, ranges, 256, &count));
    note("report", "version %" PRIu64 ": record %" PRIu64 " of `%.*s` differs from byte %" PRIu32,
         info.version, record.id, (int)len, table, ranges[0].host_start);
  }
}

static void tell_load(const Player *player, const InstepEvent *event) {
  if (event->load_cause == INSTEP_LOAD_CAUSE_START || player->options.replay_path) return;
  const char *topic = event->load_cause == INSTEP_LOAD_CAUSE_REPAIR ? "repaired"
                      : event->load_cause == INSTEP_LOAD_CAUSE_JOIN ? "rejoined"
                                                                    : "reloaded";
  note(topic, "%s loads the host's state of version %" PRIu64,
       name_of(player->peer, player->id).text, event->version);
}

void news_tell(const Player *player, const InstepEvent *event, const char *text, int len) {
  InstepPeer peer = player->peer;
  switch (event->kind) {
    case INSTEP_EVENT_KIND_LOBBY_CREATED:
      tell_ways_in(peer);
      break;
    case INSTEP_EVENT_KIND_LOBBY_ENTERED:
      note("lobby", "waiting for the other players");
      break;
    case INSTEP_EVENT_KIND_MEMBER_JOINED:
      note("joined", "%s", name_of(peer, event->member).text);
      break;
    case INSTEP_EVENT_KIND_MEMBER_REFUSED:
      note("refused", "%.*s", len, text);
      break;
    case INSTEP_EVENT_KIND_MEMBER_LEFT:
      if (game_standing(player->game).is_over) break;
      note("left", "%s: %.*s", name_of(peer, event->member).text, len, text);
      break;
    case INSTEP_EVENT_KIND_MEMBER_STATE_CHANGED:
      if (event->member_state != INSTEP_MEMBER_STATE_TIMEOUT) break;
      note("timeout", "%s does not answer", name_of(peer, event->member).text);
      break;
    case INSTEP_EVENT_KIND_CHAT:
      note("chat", "%s: %.*s", name_of(peer, event->member).text, len, text);
      break;
    case INSTEP_EVENT_KIND_TRANSFER:
      if (!player->options.is_verbose) break;
      note("transfer", "%" PRIu64 " of %" PRIu64 " bytes", event->count, event->total);
      break;
    case INSTEP_EVENT_KIND_MATCH_STARTED:
      if (!player->options.replay_path) note("started", "everyone has loaded the opening state");
      break;
    case INSTEP_EVENT_KIND_DESYNC:
      note("desync", "at version %" PRIu64 ", the state of %s is not the host's", event->version,
           name_of(peer, event->member).text);
      break;
    case INSTEP_EVENT_KIND_LOAD:
      tell_load(player, event);
      break;
    case INSTEP_EVENT_KIND_REPAIR_FAILED:
      note("repair failed", "%s has run out of repairs", name_of(peer, event->member).text);
      break;
    case INSTEP_EVENT_KIND_HOST_LOST:
      note("host lost", "%.*s", len, text);
      break;
    case INSTEP_EVENT_KIND_SERVER_LOST:
      note("server lost", "%.*s", len, text);
      break;
    case INSTEP_EVENT_KIND_STRANDED:
      note("stranded", "too few players are in reach to choose a new host");
      break;
    case INSTEP_EVENT_KIND_HOST_FOUND:
      note("host found", "play goes on");
      break;
    case INSTEP_EVENT_KIND_HOST_CHANGED:
      note("new host", "%s", name_of(peer, event->member).text);
      break;
    case INSTEP_EVENT_KIND_SEAT_CHANGED:
      note(event->is_ai ? "taken over" : "handed back", "%s %s",
           event->is_ai ? "the AI plays for" : "the AI makes way for",
           name_of(peer, event->member).text);
      break;
    case INSTEP_EVENT_KIND_LOAD_DIFFERS:
      note("load differs", "record %" PRIu64 " of `%.*s` changes when it is read and written back",
           event->record, len, text);
      break;
    case INSTEP_EVENT_KIND_RECORDING_ENDED:
      if (event->status < 0) note("warning", "%.*s", len, text);
      break;
    case INSTEP_EVENT_KIND_MATCH_ENDED:
      if (event->match_end == INSTEP_MATCH_END_FINISHED) tell_result(player);
      break;
    default:
      break;
  }
}

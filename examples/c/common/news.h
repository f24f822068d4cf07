// Events as notes for the person watching. Nothing here affects the match.

#ifndef NEWS_H
#define NEWS_H

#include "player.h"

typedef struct Name {
  char text[NAME_BYTES + 1];
} Name;

// What the others call `member`, which may be ourselves.
Name name_of(InstepPeer peer, uint64_t member);

// `text` and `len` are what came with the event.
void news_tell(const Player *player, const InstepEvent *event, const char *text, int len);

// The gist of a report. `instep_report_text` has all of it.
void news_tell_report(InstepReport report);

#endif

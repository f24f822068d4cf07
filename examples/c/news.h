// Events as notes for the person watching. Nothing here affects the match.

#ifndef NEWS_H
#define NEWS_H

#include "player.h"

// `text` and `len` are what came with the event.
void news_tell(const Player *player, const InstepEvent *event, const char *text, int len);

#endif

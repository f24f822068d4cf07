// What the game keeps on disk: its identity, saves and desync reports.

#ifndef FILES_H
#define FILES_H

#include "player.h"

// The identity that an earlier run kept in the file of `--identity`. It may have no bytes.
Blob files_read_identity(const Options *options);

// Keeps the peer's identity. With it, a later run is the same member, and so has the same seat.
void files_keep_identity(const Player *player);

// Saves the match to the file of `--save`, once a turn. Call it between entries.
void files_autosave(Player *player);

// Opens the file of `--load`, or gives 0 if there is no such flag.
InstepSave files_open_save(const Options *options);

// Writes a report to the file of `--report`, for `instep inspect` to read.
void files_keep_report(const Options *options, InstepReport report);

#endif

// What the game keeps on disk: its identity, saves, replays and desync reports.

#ifndef FILES_H
#define FILES_H

#include <string.h>

#include "blob.h"
#include "player.h"

// A path, as a pointer and a length.
#define PATH(path) path, (uint32_t)strlen(path)

// The identity that an earlier run kept in the file of `--identity`. It may have no bytes.
Blob files_read_identity(const Options *options);

// Keeps the peer's identity. With it, a later run is the same member, and so has the same seat.
void files_keep_identity(const Player *player);

// Saves the match to the file of `--save`, once a turn. Call it between entries.
void files_autosave(Player *player, uint32_t turn);

// Opens the file of `--load`, or gives 0 if there is no such flag.
InstepSave files_open_save(const Options *options);

// Has the library record the coming match to the file of `--record`.
void files_record(const Player *player);

// Opens the file of `play` or `sync-test`. One that is damaged opens up to the damage.
InstepReplay files_open_replay(const Options *options);

// Writes a report to the file of `--report`, for `instep inspect` to read.
void files_keep_report(const Options *options, InstepReport report);

#endif

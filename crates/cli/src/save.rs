//! A save, for a person. Text from the file is quoted and escaped.

use std::io::{Result, Write};

use data_encoding::HEXLOWER;
use instep::Save;

use crate::words::{self, count, list};

// How many of each are shown without `--all`.
const SHORT_TABLES: usize = 32;
const SHORT_RECORDS: usize = 8;

/// A replay's keyframe is shown as one too, under another `title`.
pub fn show(save: &Save, title: &str, shows_all: bool, out: &mut impl Write) -> Result<()> {
    writeln!(out, "{title} of {:?}, game version {:?}\n", save.game, save.game_version)?;
    let facts = [
        ("Netcode", words::netcode(save.pacing)),
        ("Last entry", save.version.to_string()),
        ("Actions", save.actions.to_string()),
        ("Seed", save.seed.to_string()),
        ("Turn", save.turn.id.to_string()),
        ("Active seats", list(&save.turn.active)),
        ("Turn limit", clock(save)),
        ("Solo", words::yes_or_no(save.is_solo)),
        ("Settings", count(save.settings.len(), "byte")),
        ("Banned", list(&save.bans)),
        ("State hash", HEXLOWER.encode(&save.state_hash())),
        ("Chain hash", HEXLOWER.encode(&save.chain_hash)),
    ];
    words::show_facts(&facts, out)?;
    words::show_seats(&save.seats, &save.names, out)?;
    show_records(save, shows_all, out)
}

pub fn clock(save: &Save) -> String {
    save.turn_limit
        .map_or("none".into(), |limit| format!("{limit:?}, with {:?} left", save.turn_left))
}

fn show_records(save: &Save, shows_all: bool, out: &mut impl Write) -> Result<()> {
    let (most_tables, most_records) =
        if shows_all { (usize::MAX, usize::MAX) } else { (SHORT_TABLES, SHORT_RECORDS) };
    let amount = |records, bytes| format!("{}, {}", count(records, "record"), count(bytes, "byte"));

    writeln!(out, "\n{}", amount(save.record_count(), save.record_bytes()))?;
    for table in save.tables().take(most_tables) {
        let size = |id| save.read(table, id).map_or(0, <[u8]>::len);
        let (records, bytes) = (save.ids(table).len(), save.ids(table).map(size).sum());
        writeln!(out, "  {table:?}: {}", amount(records, bytes))?;
        for id in save.ids(table).take(most_records) {
            writeln!(out, "    {id}: {}", count(size(id), "byte"))?;
        }
        if records > most_records {
            writeln!(out, "    ... and {}", count(records - most_records, "more record"))?;
        }
    }
    match save.tables().skip(most_tables).count() {
        0 => Ok(()),
        hidden => writeln!(out, "  ... and {}", count(hidden, "more table")),
    }
}

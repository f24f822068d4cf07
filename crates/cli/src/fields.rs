//! What `instep diff` compares, as labelled values, and how it shows those that differ.

use std::io::{Result, Write};

use data_encoding::HEXLOWER;
use instep::action_log::{Body, Ledger};
use instep::{Input, Replay, Rows, Save, Waivers};

use crate::replay::describe;
use crate::walk::Step;
use crate::words::{self, Names, Seats, count, list, who};

pub const SIDES: [&str; 2] = ["first", "second"];

/// Two sets are compared by the labels that both have.
#[derive(Default)]
pub struct Fields(Vec<(&'static str, Value)>);

#[derive(PartialEq)]
enum Value {
    Text(String),
    Bytes(Vec<u8>),
}

impl Fields {
    pub fn of_save(save: &Save) -> Self {
        let names = save.names.keys().map(|&member| who(Some(member), &save.names));
        Self::of_match(&save.game, &save.game_version, save.seed, &save.settings)
            .text("Netcode", words::netcode(save.pacing))
            .text("Last entry", save.version)
            .text("Actions", save.actions)
            .text("Seats", seats(&save.seats))
            .text("Names", list(names))
            .text("Solo", words::yes_or_no(save.is_solo))
            .text("Banned", list(&save.bans))
            .text("Turn", words::turn(&save.turn))
            .text("Turn limit", crate::save::clock(save))
            .hash("State hash", Some(save.state_hash()))
            .hash("Chain hash", Some(save.chain_hash))
    }

    /// Who recorded it is no part of the match, and its seats are those of its first step.
    pub fn of_head(replay: &Replay) -> Self {
        let content = replay.content_hashes().iter().map(|(name, hash)| format!("{name:?} {hash}"));
        Self::of_match(replay.game(), replay.game_version(), replay.seed(), replay.settings())
            .text("Content", list(content))
    }

    /// What a save of that version would have.
    pub fn of_standing(step: &Step) -> Self {
        let Ledger { actions, roster, turn, chain, .. } = &step.ledger;
        Self::default()
            .text("Actions", actions)
            .text("Seats", seats(&roster.seats))
            .text("Banned", list(&roster.bans.0))
            .text("Turn", words::turn(turn))
            .hash("State hash", step.state)
            .hash("Chain hash", Some((*chain).into()))
    }

    /// With these, two entries that differ at all have a field that does.
    pub fn of_entry(step: &Step) -> Self {
        let (entry, roster) = (&step.entry, &step.ledger.roster);
        let mut fields = Self::default().text("Entry", describe(entry, &Names::new()));
        match &entry.body {
            Body::Start { seed, actions, follows, pacing, .. } => {
                fields = (fields.text("Seed", seed).text("Actions", actions))
                    .text("Netcode", words::netcode(*pacing))
                    .text("Members", list(&roster.members))
                    .text("Seats", seats(&roster.seats))
                    .text("Taken over", list(&roster.taken_over))
                    .text("Banned", list(&roster.bans.0))
                    .text("Follows", list(follows));
            }
            Body::Action { action, .. } => {
                let Waivers { turn, version } =
                    action.origin.map(|origin| origin.waivers).unwrap_or_default();
                let waivers = [(turn, "out of turn"), (version, "any version")];
                fields = (fields.bytes("Bytes", &action.bytes))
                    .text("Request", list(entry.request()))
                    .text("Waivers", list(waivers.iter().filter(|it| it.0).map(|it| it.1)))
                    .text("Salt", list(action.salt));
            }
            Body::Frame(frame) => {
                fields = fields.text("Inputs", list(frame.inputs.iter().map(input)))
            }
            Body::Seat { is_ai, .. } => fields = fields.text("Played by the AI", is_ai),
            _ => {}
        }
        (fields.text("Turn", words::turn(&step.ledger.turn)))
            .text("Epoch", format!("{} of member {}", entry.epoch.number, entry.epoch.host))
            .text("Checkpoint", entry.is_checkpoint)
            .hash("State hash", step.state)
    }

    fn of_match(game: &str, game_version: &str, seed: u64, settings: &[u8]) -> Self {
        Self::default()
            .text("Game", format!("{game:?}"))
            .text("Game version", format!("{game_version:?}"))
            .text("Seed", seed)
            .bytes("Settings", settings)
    }

    fn text(mut self, label: &'static str, value: impl ToString) -> Self {
        self.0.push((label, Value::Text(value.to_string())));
        self
    }

    fn bytes(mut self, label: &'static str, bytes: &[u8]) -> Self {
        self.0.push((label, Value::Bytes(bytes.into())));
        self
    }

    /// One that is not known is left out.
    pub fn hash(mut self, label: &'static str, hash: Option<[u8; 32]>) -> Self {
        self.0.extend(hash.map(|hash| (label, Value::Text(HEXLOWER.encode(&hash)))));
        self
    }

    /// Shows the fields that differ, and says whether there are any.
    pub fn contrast(&self, second: &Self, shows_all: bool, out: &mut impl Write) -> Result<bool> {
        let mut differs = false;
        for (label, ours) in &self.0 {
            let found = second.0.iter().find(|(other, theirs)| other == label && theirs != ours);
            match (ours, found.map(|(_, theirs)| theirs)) {
                (Value::Text(ours), Some(Value::Text(theirs))) => {
                    let [first, second] = SIDES;
                    writeln!(out, "  {label}\n    {first:6} {ours}\n    {second:6} {theirs}")?;
                }
                (Value::Bytes(ours), Some(Value::Bytes(theirs))) => {
                    contrast_bytes(label, [ours, theirs], shows_all, out)?;
                }
                _ => continue,
            }
            differs = true;
        }
        Ok(differs)
    }
}

fn contrast_bytes(
    label: &str,
    both: [&[u8]; 2],
    shows_all: bool,
    out: &mut impl Write,
) -> Result<()> {
    let same = both[0].iter().zip(both[1]).take_while(|(ours, theirs)| ours == theirs).count();
    let [ours, theirs] = both.map(|bytes| count(bytes.len(), "byte"));
    writeln!(out, "  {label}, from byte {same}: the first has {ours}, and the second {theirs}")?;
    let start = if shows_all { 0 } else { same - same % Rows::BYTES };
    for (label, bytes) in SIDES.into_iter().zip(both) {
        words::show(Rows { label, start, bytes: &bytes[start..] }, shows_all, out)?;
    }
    Ok(())
}

fn seats(seats: &Seats) -> String {
    list(seats.iter().map(|(seat, &holder)| format!("{seat}: {}", who(holder, &Names::new()))))
}

fn input(Input { seat, number, bytes, .. }: &Input) -> String {
    format!("[{}] of seat {seat} for frame {number}", HEXLOWER.encode(bytes))
}

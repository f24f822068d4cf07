//! Small things, for a person. Text from a file is quoted and escaped.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{Result, Write};

use instep::action_log::Pacing;
use instep::{MemberId, Seat, Turn};

pub type Names = BTreeMap<MemberId, String>;
pub type Seats = BTreeMap<Seat, Option<MemberId>>;

pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    if items.is_empty() { "none".into() } else { items.join(", ") }
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn yes_or_no(flag: bool) -> String {
    if flag { "yes" } else { "no" }.into()
}

/// `None` is the AI.
pub fn who(member: Option<MemberId>, names: &Names) -> String {
    match member.map(|member| (member, names.get(&member))) {
        Some((member, Some(name))) => format!("{name:?} ({member})"),
        Some((member, None)) => format!("member {member}"),
        None => "the AI".into(),
    }
}

pub fn turn(Turn { id, active }: &Turn) -> String {
    format!("{id}, active seats {}", list(active))
}

pub fn netcode(pacing: Pacing) -> String {
    match pacing {
        Pacing::Turns => "turns".into(),
        Pacing::Lockstep { rate, checkpoint_frames, wait_ms, min_input_delay_ms } => format!(
            "lockstep at {rate} Hz; checkpoint every {checkpoint_frames} frames, wait {wait_ms} ms, \
             least input delay {min_input_delay_ms} ms"
        ),
        Pacing::StateSync { rate } => format!("state sync at {rate} Hz"),
    }
}

pub fn show_facts(facts: &[(&str, String)], out: &mut impl Write) -> Result<()> {
    facts.iter().try_for_each(|(label, value)| writeln!(out, "{label:13} {value}"))
}

pub fn show_seats(seats: &Seats, names: &Names, out: &mut impl Write) -> Result<()> {
    writeln!(out, "\n{}", count(seats.len(), "seat"))?;
    seats.iter().try_for_each(|(seat, &holder)| writeln!(out, "  {seat}: {}", who(holder, names)))
}

/// For what the library shows in full as `{:#}`.
pub fn show(what: impl Display, shows_all: bool, out: &mut impl Write) -> Result<()> {
    if shows_all { write!(out, "{what:#}") } else { write!(out, "{what}") }
}

//! A report, for a person. Text from the file is quoted and escaped, and contents show as ASCII.

use std::fmt::{self, Display, Formatter};
use std::ops::Range;

use blake3::Hash;
use bytes::Bytes;

use super::{Report, ReportedAction};
use crate::codes::{DesyncCause, Evidence};
use crate::ids::MemberId;
use crate::store::Difference;

// How much of each the short form shows.
const SHORT_RECORDS: usize = 32;
const SHORT_RANGES: usize = 8;
const SHORT_BYTES: usize = 4 * Rows::BYTES;

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "Desync report of {:?}, game version {:?}\n", self.game, self.game_version)?;
        self.write_cause(f)?;
        self.write_action(f)?;
        let is_between_peers = matches!(self.cause, DesyncCause::Mismatch | DesyncCause::Failure);
        if is_between_peers && !self.witnesses.is_empty() {
            self.write_witnesses(f)?;
        }
        self.write_differences(f)
    }
}

impl Report {
    /// What its text calls the host's side, and the member's.
    #[doc(hidden)]
    pub fn sides(&self) -> [&'static str; 2] {
        match self.cause {
            DesyncCause::Check => ["store", "game"],
            DesyncCause::SyncTest => ["original", "reloaded"],
            DesyncCause::Reload => ["original", "rewritten"],
            DesyncCause::Mismatch | DesyncCause::Failure => ["host", "member"],
        }
    }

    fn who(&self, member: MemberId) -> String {
        match self.witness(member) {
            Some(witness) => format!("{:?} ({member})", witness.name),
            None => format!("member {member}"),
        }
    }

    fn write_cause(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { version, agreed, .. } = self;
        let (host, member) = (self.who(self.host), self.who(self.member));
        match self.cause {
            DesyncCause::Mismatch => {
                writeln!(f, "At version {version}, {member} disagreed with the host, {host}.")?;
            }
            DesyncCause::Failure if self.host == self.member => {
                return writeln!(f, "The game could not execute version {version}.");
            }
            DesyncCause::Failure => {
                writeln!(f, "{member} could not execute version {version} from the host, {host}.")?;
            }
            DesyncCause::Check => {
                return writeln!(
                    f,
                    "At version {version}, a check found that the game of {member} differs from \
                     its store."
                );
            }
            DesyncCause::SyncTest if self.evidence == Evidence::NotRepeated => {
                return writeln!(
                    f,
                    "Version {version} gives different states from one loaded state. Look for a \
                     clock, a thread or a static that the game's logic reads."
                );
            }
            DesyncCause::SyncTest => {
                return writeln!(
                    f,
                    "Version {version} gives another state when the game has just been reloaded. \
                     Look for state that the game keeps and does not write, such as the order inside a \
                     dictionary."
                );
            }
            DesyncCause::Reload => {
                return writeln!(
                    f,
                    "The state of version {version} does not survive a reload: the game wrote back \
                     other records than it loaded."
                );
            }
        }
        writeln!(f, "They last agreed at version {agreed}.")
    }

    fn write_action(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Some(ReportedAction { seat, member, bytes }) = &self.action else {
            return writeln!(f, "\nThe report has no action for version {}.", self.version);
        };
        let seat = seat.map_or("no seat".into(), |seat| format!("seat {seat}"));
        let sender = member.map_or("the host".into(), |member| self.who(member));
        writeln!(
            f,
            "\nAction of {}, for {seat}, from {sender}",
            count(bytes.len() as u64, "byte")
        )?;
        Rows { label: "", start: 0, bytes }.fmt(f)
    }

    fn write_witnesses(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "\nState hashes at version {}", self.version)?;
        let hash_of = |member| self.witness(member).and_then(|witness| witness.state_hash);
        for witness in &self.witnesses {
            let (id, hash) = (witness.member, witness.state_hash);
            let standing = match hash {
                _ if id == self.host => "is the host".into(),
                None => "had not executed it".into(),
                _ if hash == hash_of(self.host) => "agrees with the host".into(),
                _ if hash_of(self.host).is_none() => "cannot be compared with the host".into(),
                _ if id != self.member && hash == hash_of(self.member) => {
                    format!("agrees with {}", self.who(self.member))
                }
                _ => "disagrees with the host".into(),
            };
            let digits = hash.map(|hash| Hash::from(hash).to_hex());
            writeln!(
                f,
                "  {:16.16}  {} {standing}",
                digits.as_deref().unwrap_or("-"),
                self.who(id)
            )?;
        }
        if self.is_host_alone() {
            writeln!(
                f,
                "The members agree with each other against the host, so look first for state that \
                 the host's game has and does not write."
            )?;
        }
        Ok(())
    }

    fn write_differences(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let total = self.unlisted.saturating_add(self.differences.len() as u64);
        match self.evidence {
            Evidence::Compared => writeln!(f, "\nRecords that differ: {total}")?,
            Evidence::HostForgot => writeln!(
                f,
                "\nNo records were compared: the host no longer held that checkpoint. A larger \
                 `retained_bytes` keeps more, unless it had only just taken over."
            )?,
            Evidence::MemberSilent => {
                writeln!(f, "\nNo records were compared: the member did not send its state.")?;
            }
            Evidence::NotRepeated => {
                writeln!(f, "\nRecords that differed when it was repeated: {total}")?
            }
        }
        Listed { differences: &self.differences, sides: self.sides() }.fmt(f)?;
        if self.unlisted > 0 {
            writeln!(f, "\nThe report had no room for {}.", count(self.unlisted, "more record"))?;
        }
        Ok(())
    }
}

/// Records that differ, for a person.
pub struct Listed<'a> {
    /// `{}` cuts them short, and `{:#}` shows them all.
    pub differences: &'a [Difference],
    /// What to call the host's side, and the member's.
    pub sides: [&'a str; 2],
}

impl Display for Listed<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (shown, hidden) = shorten(f, self.differences, SHORT_RECORDS);
        for difference in shown {
            write_difference(f, difference, self.sides)?;
        }
        if hidden > 0 {
            writeln!(f, "\n... and {}", count(hidden, "more record"))?;
        }
        Ok(())
    }
}

fn write_difference(f: &mut Formatter<'_>, it: &Difference, sides: [&str; 2]) -> fmt::Result {
    let ([host, member], Difference { table, id, .. }) = (sides, it);
    let size = |content: &Option<Bytes>| {
        content.as_ref().map_or("none".into(), |content| count(content.len() as u64, "byte"))
    };
    let (hosts, members) = (size(&it.host), size(&it.member));
    writeln!(f, "\nRecord {id} of {table:?}: the {host} has {hosts}, and the {member} {members}")?;

    let (shown, hidden) = shorten(f, &it.ranges, SHORT_RANGES);
    for range in shown {
        writeln!(f, "  {host} bytes {:?}, {member} bytes {:?}", range.host, range.member)?;
        write_range(f, host, &it.host, &range.host)?;
        write_range(f, member, &it.member, &range.member)?;
    }
    if hidden > 0 {
        writeln!(f, "  ... and {}", count(hidden, "more range"))?;
    }
    Ok(())
}

fn write_range(
    f: &mut Formatter<'_>,
    side: &str,
    content: &Option<Bytes>,
    range: &Range<u32>,
) -> fmt::Result {
    let (start, end) = (range.start as usize, range.end as usize);
    let bytes = content.as_deref().and_then(|content| content.get(start..end));
    Rows { label: side, start, bytes: bytes.unwrap_or_default() }.fmt(f)
}

/// Bytes, for a person. Each row has its offset in decimal, as ranges do, then hexadecimal and text.
pub struct Rows<'a> {
    /// Whose they are.
    pub label: &'a str,
    /// The offset of the first.
    pub start: usize,
    /// `{}` cuts them short, and `{:#}` shows them all.
    pub bytes: &'a [u8],
}

impl Rows<'_> {
    /// How many are in a row.
    pub const BYTES: usize = 16;
}

impl Display for Rows<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { mut label, start, bytes } = *self;
        let (shown, hidden) = shorten(f, bytes, SHORT_BYTES);
        for (row, offset) in shown.chunks(Self::BYTES).zip((start..).step_by(Self::BYTES)) {
            let hex: String = row.iter().map(|byte| format!("{byte:02x} ")).collect();
            let letter = |&byte: &u8| if matches!(byte, b' '..=b'~') { byte.into() } else { '.' };
            let text: String = row.iter().map(letter).collect();
            let digits = 15usize.saturating_sub(label.len());
            writeln!(f, "    {label} {offset:digits$}  {hex:0$} |{text}|", 3 * Self::BYTES)?;
            label = "";
        }
        if hidden > 0 {
            writeln!(f, "    {:16}  ... and {}", "", count(hidden, "more byte"))?;
        }
        Ok(())
    }
}

/// The items to show, and how many that leaves out.
fn shorten<'a, T>(f: &Formatter<'_>, items: &'a [T], most: usize) -> (&'a [T], u64) {
    let shown = if f.alternate() { items.len() } else { items.len().min(most) };
    (&items[..shown], (items.len() - shown) as u64)
}

fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

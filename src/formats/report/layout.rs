//! A report as a file: a head, a block for each difference, then each side's contents.

use std::io::Read;
use std::ops::Range;

use blake3::Hasher;
use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::{Report, ReportedAction, Witness};
use crate::codes::{DesyncCause, Evidence};
use crate::config::Limits;
use crate::error::{Result, check_size, ensure, error};
use crate::formats::envelope::{Kind, Reader, Writer};
use crate::formats::{check_game, records};
use crate::ids::{MemberId, Seat, Version};
use crate::store::{self, ByteRange, Difference, Record, Records};

const MAX_DIFFERENCES: usize = 1024;
const MAX_RANGES: usize = 256;
const MAX_WITNESSES: usize = 1024;
const MAX_NAME_BYTES: usize = 256;

impl Report {
    /// Opens a report of `game`, or of any game if that is empty. One with a side whose contents
    /// are past the store's `limits` is refused before they are unpacked.
    pub fn open(bytes: &[u8], game: &str, limits: &Limits) -> Result<Self> {
        Self::read_from(bytes, game, limits)
    }

    /// The report as a file's bytes. This compresses the contents, so do not hold a peer meanwhile.
    pub fn export(&self) -> Result<Vec<u8>> {
        let (mut file, head) = (Writer::new(Kind::Report), Head::from(self));
        head.check()?;
        file.value("the report without its differences", &head)?;
        let (mut hosts, mut members) = (Records::default(), Records::default());
        for (index, difference) in self.differences.iter().enumerate() {
            let listed = Listed::from(difference);
            listed.check(self.differences[..index].last())?;
            check_contents(difference)?;
            file.value("a difference", &listed)?;

            let Difference { table, id, host, member, .. } = difference;
            for (side, content) in [(&mut hosts, host), (&mut members, member)] {
                let (key, _) = side.find(table, *id);
                let record = content.clone().map(|bytes| Record {
                    digest: store::digest(Hasher::new().update(&bytes), table, *id),
                    bytes,
                });
                side.set(&key, record);
            }
        }
        records::write(&mut file, &hosts)?;
        records::write(&mut file, &members)?;
        Ok(file.finish())
    }

    pub(crate) fn read_from(source: impl Read, game: &str, limits: &Limits) -> Result<Self> {
        Self::decode(Reader::open(source)?, game, limits)
    }

    pub(in crate::formats) fn decode(
        mut file: Reader<impl Read>,
        game: &str,
        limits: &Limits,
    ) -> Result<Self> {
        file.expect(Kind::Report)?;
        let head: Head = file.value()?;
        check_game(Kind::Report, &head.game, game)?;
        head.check().map_err(|cause| file.altered(cause))?;
        let (count, mut report) = (head.listed, head.into_report()?);
        for _ in 0..count {
            let listed: Listed = file.value()?;
            listed.check(report.differences.last()).map_err(|cause| file.altered(cause))?;
            report.differences.push(listed.into());
        }

        let (hosts, members) =
            (records::read(&mut file, limits)?, records::read(&mut file, limits)?);
        for difference in &mut report.differences {
            let Difference { table, id, host, member, .. } = difference;
            for (side, content) in [(&hosts, host), (&members, member)] {
                *content = side.find(table, *id).1.map(|record| record.bytes.clone());
            }
            check_contents(difference).map_err(|cause| file.altered(cause))?;
        }
        file.finish().map(|()| report)
    }
}

fn check_count(what: &str, count: usize, limit: usize) -> Result<()> {
    ensure!(count <= limit, LimitExceeded, "{count} {what} are past the limit of {limit}");
    Ok(())
}

/// Whoever reads a report may index a content with its ranges.
fn check_contents(Difference { table, id, host, member, ranges, .. }: &Difference) -> Result<()> {
    ensure!(
        host.is_some() || member.is_some(),
        BadArgument,
        "no side has record {id} of {table:?}"
    );
    let is_within = |range: &Range<u32>, content: &Option<Bytes>| {
        range.start <= range.end && range.end as usize <= content.as_ref().map_or(0, Bytes::len)
    };
    ensure!(
        ranges.iter().all(|range| is_within(&range.host, host) && is_within(&range.member, member)),
        BadArgument,
        "a range is outside record {id} of {table:?}"
    );
    Ok(())
}

/// The first block of format 1.
#[derive(Serialize, Deserialize)]
struct Head {
    game: String,
    game_version: String,
    cause: u32,
    version: u64,
    agreed: u64,
    action: Option<(Option<u32>, Option<u64>, Bytes)>,
    host: u64,
    member: u64,
    witnesses: Vec<(u64, String, Option<[u8; 32]>)>,
    evidence: u32,
    listed: u32,
    unlisted: u64,
}

impl From<&Report> for Head {
    fn from(report: &Report) -> Self {
        let action = |ReportedAction { seat, member, bytes }: &ReportedAction| {
            (seat.map(|seat| seat.0), member.map(|id| id.0), bytes.clone())
        };
        let witness = |one: &Witness| (one.member.0, one.name.clone(), one.state_hash);
        Self {
            game: report.game.clone(),
            game_version: report.game_version.clone(),
            cause: report.cause as u32,
            version: report.version.0,
            agreed: report.agreed.0,
            action: report.action.as_ref().map(action),
            host: report.host.0,
            member: report.member.0,
            witnesses: report.witnesses.iter().map(witness).collect(),
            evidence: report.evidence as u32,
            listed: report.differences.len() as u32,
            unlisted: report.unlisted,
        }
    }
}

impl Head {
    fn check(&self) -> Result<()> {
        check_count("differences", self.listed as usize, MAX_DIFFERENCES)?;
        check_count("witnesses", self.witnesses.len(), MAX_WITNESSES)?;
        let mut names = self.witnesses.iter().map(|(_, name, _)| name);
        names.try_for_each(|name| check_size("a witness's name", name.len(), MAX_NAME_BYTES))
    }

    fn into_report(self) -> Result<Report> {
        let unknown = |what: &str, number: u32| {
            error!(
                FileTooNew,
                "the report's {what} is {number}, which needs a newer version of Instep"
            )
        };
        let action = |(seat, member, bytes): (Option<u32>, Option<u64>, _)| ReportedAction {
            seat: seat.map(Seat),
            member: member.map(MemberId),
            bytes,
        };
        let witness = |(id, name, state_hash)| Witness { member: MemberId(id), name, state_hash };
        Ok(Report {
            game: self.game,
            game_version: self.game_version,
            cause: DesyncCause::from_repr(self.cause)
                .ok_or_else(|| unknown("cause", self.cause))?,
            version: Version(self.version),
            agreed: Version(self.agreed),
            action: self.action.map(action),
            host: MemberId(self.host),
            member: MemberId(self.member),
            witnesses: self.witnesses.into_iter().map(witness).collect(),
            evidence: Evidence::from_repr(self.evidence)
                .ok_or_else(|| unknown("evidence", self.evidence))?,
            differences: Vec::new(),
            unlisted: self.unlisted,
        })
    }
}

/// A difference's block in format 1.
#[derive(Serialize, Deserialize)]
struct Listed {
    table: String,
    id: u64,
    /// The start and the end for the host, then for the member.
    ranges: Vec<[u32; 4]>,
}

impl Listed {
    fn check(&self, previous: Option<&Difference>) -> Result<()> {
        let Self { table, id, ranges } = self;
        store::check_table(table)?;
        ensure!(
            previous.is_none_or(|previous| (&previous.table, previous.id) < (table, *id)),
            BadArgument,
            "record {id} of {table:?} is listed out of order"
        );
        check_count("ranges", ranges.len(), MAX_RANGES)
    }
}

impl From<&Difference> for Listed {
    fn from(Difference { table, id, ranges, .. }: &Difference) -> Self {
        let range = |it: &ByteRange| [it.host.start, it.host.end, it.member.start, it.member.end];
        Self { table: table.clone(), id: *id, ranges: ranges.iter().map(range).collect() }
    }
}

impl From<Listed> for Difference {
    fn from(Listed { table, id, ranges }: Listed) -> Self {
        let range = |[a, b, c, d]: [u32; 4]| ByteRange { host: a..b, member: c..d };
        Self {
            table,
            id,
            host: None,
            member: None,
            ranges: ranges.into_iter().map(range).collect(),
        }
    }
}

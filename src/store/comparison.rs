//! Where two checkpoints differ, down to the byte.

use std::mem;
use std::ops::Range;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::changes::{Change, Changes};
use super::diff::{Differ, Edit};
use super::effort::Effort;
use super::view::View;

const MAX_LISTED: usize = 1024;
const MAX_RANGES: usize = 256;

/// A record that is not the same on the host and on a member.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Difference {
    /// The record's table.
    pub table: String,
    /// The record's id.
    pub id: u64,
    /// The host's content, if it has the record.
    pub host: Option<Bytes>,
    /// The member's content, if it has the record.
    pub member: Option<Bytes>,
    /// Where the contents differ, in order. A missing record counts as empty. There are at most
    /// 256, and the last then covers the rest.
    pub ranges: Vec<ByteRange>,
}

/// Bytes of the host's content, and those that the member has in their place. One side is empty
/// where the other has extra bytes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ByteRange {
    /// Offsets into the host's content.
    pub host: Range<u32>,
    /// Offsets into the member's content.
    pub member: Range<u32>,
}

/// The records that differ, by table and then by id.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub(crate) struct Differences {
    pub listed: Vec<Difference>,
    /// How many more there are.
    pub unlisted: u64,
}

/// Compares two checkpoints, a step at a time.
pub(crate) struct Comparison {
    ours: View,
    theirs: View,
    changes: Changes,
    found: Differences,
    /// Of the last record listed.
    aligning: Option<Aligning>,
}

impl Comparison {
    /// The differences will call `ours` the host's.
    pub fn new(ours: View, theirs: View) -> Self {
        let (changes, found) = Default::default();
        Self { ours, theirs, changes, found, aligning: None }
    }

    pub fn finish(mut self) -> Differences {
        loop {
            if let Some(differences) = self.step() {
                return differences;
            }
        }
    }

    pub fn step(&mut self) -> Option<Differences> {
        let effort = &mut Effort::step();
        let (ours, theirs) = (self.ours.run(effort)?, self.theirs.run(effort)?);
        loop {
            if let Some((aligning, last)) = self.aligning.as_mut().zip(self.found.listed.last_mut())
            {
                last.ranges = aligning.run(effort)?;
                self.aligning = None;
            }
            match self.changes.next(ours, theirs, effort)? {
                None => return Some(mem::take(&mut self.found)),
                Some(_) if self.found.listed.len() == MAX_LISTED => self.found.unlisted += 1,
                Some(Change { key, old, new }) => {
                    let [host, member] = [old, new].map(|side| side.map(|record| record.bytes));
                    let contents = [&host, &member].map(|side| side.clone().unwrap_or_default());
                    self.aligning = Some(Aligning::new(contents));
                    let (table, id, ranges) = (key.table.to_string(), key.id, Vec::new());
                    self.found.listed.push(Difference { table, id, host, member, ranges });
                }
            }
        }
    }
}

/// Finds one record's ranges. In repetitive data an edit can look like two shifts that cancel, so
/// contents of one length are also compared in place, and the cheaper account is given.
struct Aligning {
    aligned: Alignment,
    in_place: Option<Alignment>,
}

impl Aligning {
    fn new([host, member]: [Bytes; 2]) -> Self {
        let is_same_length = host.len() == member.len();
        let in_place = is_same_length.then(|| Differ::in_place(host.clone(), member.clone()));
        Self { aligned: Differ::new(host, member).into(), in_place: in_place.map(Into::into) }
    }

    fn run(&mut self, effort: &mut Effort) -> Option<Vec<ByteRange>> {
        let mut best = &mut self.aligned;
        best.run(usize::MAX, effort)?;
        if let Some(in_place) = self.in_place.as_mut().filter(|_| best.has_shifts) {
            in_place.run(best.cost, effort)?;
            if in_place.cost <= best.cost {
                best = in_place;
            }
        }
        Some(mem::take(&mut best.ranges))
    }
}

struct Alignment {
    differ: Differ,
    ranges: Vec<ByteRange>,
    cost: usize,
    has_shifts: bool,
}

impl From<Differ> for Alignment {
    fn from(differ: Differ) -> Self {
        Self { differ, ranges: Vec::new(), cost: 0, has_shifts: false }
    }
}

impl Alignment {
    /// Takes edits until they end, or cost more than `most`.
    fn run(&mut self, most: usize, effort: &mut Effort) -> Option<()> {
        while self.cost <= most
            && let Some(edit) = self.differ.next(effort)?
        {
            self.cost = self.cost.saturating_add(edit.cost());
            self.has_shifts |= edit.is_shift();
            let Edit { old, new } = edit;
            let [host, member] = [old, new].map(|side| side.start as u32..side.end as u32);
            let is_full = self.ranges.len() == MAX_RANGES;
            match self.ranges.last_mut() {
                Some(last) if is_full || last.host.end == host.start => {
                    (last.host.end, last.member.end) = (host.end, member.end);
                }
                _ => self.ranges.push(ByteRange { host, member }),
            }
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::random::Random;
    use crate::store::Records;
    use crate::store::diff::tests::{below, contents, noise};
    use crate::store::tests::records;

    fn compare(host: Records, member: Records) -> Differences {
        let mut comparison = Comparison::new(host.into(), member.into());
        std::iter::repeat_with(|| comparison.step()).flatten().next().unwrap()
    }

    fn ranges(host: &[u8], member: &[u8]) -> Vec<(Range<u32>, Range<u32>)> {
        let mut found = compare(records(&[("t", 0, host)]), records(&[("t", 0, member)]));
        found.listed.remove(0).ranges.into_iter().map(|range| (range.host, range.member)).collect()
    }

    #[test]
    fn edits_in_place_are_given_exactly_in_any_content() {
        let random = &mut Random::from_seed(1);
        for round in 0..120 {
            for host in contents([9, 700, 9000][round % 3], random) {
                // Either side may have the odd bytes.
                let mut sides = [host.clone(), host];
                for _ in 0..=round / 10 {
                    let (side, at) = (below(2, random), below(sides[0].len(), random));
                    let count = if round < 10 { 1 } else { 1 + below(12, random) };
                    sides[side][at..]
                        .iter_mut()
                        .take(count)
                        .for_each(|byte| *byte = byte.wrapping_add(1));
                }
                let [host, member] = &sides;
                let differing: BTreeSet<_> = (0..host.len() as u32)
                    .filter(|&at| host[at as usize] != member[at as usize])
                    .collect();
                let ranges = ranges(host, member);
                assert!(ranges.iter().all(|(host, member)| host == member), "{ranges:?}");
                assert!(ranges.is_sorted_by(|(a, _), (b, _)| a.end < b.start), "{ranges:?}");
                assert_eq!(
                    BTreeSet::from_iter(ranges.into_iter().flat_map(|(host, _)| host)),
                    differing
                );
            }
        }
    }

    #[test]
    fn ranges_stay_aligned_over_an_insertion_and_a_removal() {
        let host: Vec<_> =
            noise(20_000, &mut Random::from_seed(2)).iter().map(|byte| byte % 200).collect();
        let mut member = [&host[..1000], &[255; 80], &host[1000..15_000], &host[15_080..]].concat();
        member[1100] = 254;
        member[19_000] = 254;
        let expected = [
            (1000..1000, 1000..1080),
            (1020..1021, 1100..1101),
            (15_000..15_080, 15_080..15_080),
            (19_000..19_001, 19_000..19_001),
        ];
        assert_eq!(ranges(&host, &member), expected);
    }

    #[test]
    fn the_last_range_covers_the_rest() {
        let ranges = ranges(&[0; 3000], &[0, 1, 0].repeat(1000));
        assert_eq!((ranges.len(), &ranges[255]), (256, &(766..2999, 766..2999)));
    }

    #[test]
    fn records_are_listed_by_table_and_id_and_the_rest_counted() {
        let host = records(&[("a", 7, b"ours"), ("b", 1, b"same"), ("b", 2, b"")]);
        let mut member = vec![("b", 1, &b"same"[..])];
        member.extend((0..30_000).map(|id| ("c", id, &b"x"[..])));
        let Differences { listed, unlisted } = compare(host, records(&member));
        assert_eq!((listed.len(), unlisted), (1024, 28_978));
        let gist =
            listed.iter().map(|it| (&*it.table, it.id, it.host.is_some(), it.ranges.clone()));
        assert_eq!(
            gist.take(3).collect::<Vec<_>>(),
            [
                ("a", 7, true, vec![ByteRange { host: 0..4, member: 0..0 }]),
                ("b", 2, true, vec![]),
                ("c", 0, false, vec![ByteRange { host: 0..0, member: 0..1 }]),
            ]
        );
    }
}

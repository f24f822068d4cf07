//! Where two checkpoints differ, down to the byte.

use std::ops::Range;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::view::View;

const MAX_LISTED: usize = 1024;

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
}

impl Comparison {
    /// The differences will call `ours` the host's.
    pub fn new(ours: View, theirs: View) -> Self {
        Self { ours, theirs }
    }

    pub fn step(&mut self) -> Option<Differences> {
        let (ours, theirs) = (self.ours.step()?, self.theirs.step()?);
        let mut keys = std::collections::BTreeSet::new();
        for records in [&ours, &theirs] {
            keys.extend(records.tables().flat_map(|t| records.ids(t).map(move |id| (t, id))));
        }
        let mut all = keys.into_iter().filter_map(|(table, id)| {
            let [host, member] =
                [&ours, &theirs].map(|side| side.find(table, id).1.map(|r| r.bytes.clone()));
            let [a, b] = [&host, &member].map(|side| side.as_deref().unwrap_or_default());
            let start = a.iter().zip(b).take_while(|(a, b)| a == b).count();
            let tails = a[start..].iter().rev().zip(b[start..].iter().rev());
            let tail = tails.take_while(|(a, b)| a == b).count();
            let range = |side: &[u8]| start as u32..(side.len() - tail) as u32;
            let ranges = vec![ByteRange { host: range(a), member: range(b) }];
            (host != member).then(|| Difference { table: table.into(), id, host, member, ranges })
        });
        let listed = all.by_ref().take(MAX_LISTED).collect();
        Some(Differences { listed, unlisted: all.count() as u64 })
    }
}

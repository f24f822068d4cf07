//! A checkpoint that may have to be rebuilt.

use super::records::{Key, Record, Records, Summary, Totals};

/// A checkpoint that is cheap to take under the lock, and is rebuilt by a job.
#[derive(Debug, Clone)]
pub(crate) struct View {
    totals: Totals,
    records: Records,
    writes: Vec<(Key, Option<Record>)>,
}

impl From<Records> for View {
    fn from(records: Records) -> Self {
        Self::new(records.totals(), records, Vec::new())
    }
}

impl View {
    pub(super) fn new(
        totals: Totals,
        records: Records,
        writes: Vec<(Key, Option<Record>)>,
    ) -> Self {
        Self { totals, records, writes }
    }

    pub fn summary(&self) -> Summary {
        self.totals.summary()
    }

    /// Does about a millisecond of rebuilding. Once it is done, every call gives the records.
    pub fn step(&mut self) -> Option<Records> {
        for _ in 0..2048 {
            let Some((key, record)) = self.writes.pop() else { return Some(self.records.clone()) };
            self.records.set(&key, record);
        }
        None
    }
}

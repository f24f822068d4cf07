//! Where the one insertion or removal in a gap fits best.

use crate::store::effort::{Effort, PART_BYTES, Work};

#[derive(Default)]
pub(super) struct ShiftSearch {
    at: usize,
    /// How many more bytes match with the shift at `at` than with it at the start.
    gain: isize,
    best_at: usize,
    best_gain: isize,
}

impl ShiftSearch {
    /// How many bytes come before the shift.
    pub fn run(&mut self, old: &[u8], new: &[u8], effort: &mut Effort) -> Option<usize> {
        let (short, long) = if old.len() < new.len() { (old, new) } else { (new, old) };
        let shifted = &long[long.len() - short.len()..];
        while self.at < short.len() {
            effort.check()?;
            let end = short.len().min(self.at + PART_BYTES);
            for at in self.at..end {
                let byte = short[at];
                self.gain += isize::from(byte == long[at]) - isize::from(byte == shifted[at]);
                if self.gain > self.best_gain {
                    (self.best_at, self.best_gain) = (at + 1, self.gain);
                }
            }
            effort.spend(Work::Scan(end - self.at));
            self.at = end;
        }
        Some(self.best_at)
    }
}

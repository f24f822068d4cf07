//! Aligns two versions of a record's content, in linear time. History, deltas and reports all
//! use this one alignment.
//!
//! A gap is a stretch of each content that has yet to be aligned. What its two sides start and end
//! with is cut off. Then it is cut at an anchor, a block that both sides have, and what lies before
//! the anchor is a gap to be searched with smaller blocks. A gap without anchors is given the one
//! shift that its lengths call for, and compared byte by byte.
//!
//! The order of the bytes is kept, so a block that has moved is a removal and an insertion.

mod anchor;
mod runs;
mod shift;
#[cfg(test)]
pub(super) mod tests;

use std::ops::Range;

use bytes::Bytes;

use self::anchor::{Anchor, AnchorSearch};
use self::runs::{common_prefix, common_suffix};
use self::shift::ShiftSearch;
use super::effort::{Effort, PART_BYTES, Work};

/// A game's state is so repetitive that small blocks match by chance, so large ones come first.
const BLOCK_BYTES: [usize; 2] = [512, 64];
/// A shift has to explain so many bytes more than it moves, or they count as edited in place.
const SHIFT_COST: usize = 32;

/// Bytes of the old content, and those that take their place in the new.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Edit {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

impl Edit {
    pub fn is_shift(&self) -> bool {
        self.old.len() != self.new.len()
    }

    /// The cheaper of two alignments is the more likely.
    pub fn cost(&self) -> usize {
        self.old.len().max(self.new.len()) + if self.is_shift() { SHIFT_COST } else { 0 }
    }

    /// Takes so many bytes off the front of each side.
    fn split_to(&mut self, old_bytes: usize, new_bytes: usize) -> Self {
        let (old, new) = (self.old.start, self.new.start);
        self.old.start += old_bytes;
        self.new.start += new_bytes;
        Self { old: old..self.old.start, new: new..self.new.start }
    }
}

pub(super) struct Differ {
    old: Bytes,
    new: Bytes,
    /// The next one is last. Each has the sizes of block that it has yet to be searched with.
    gaps: Vec<(Edit, &'static [usize])>,
    /// Of the next gap.
    search: Option<Search>,
}

enum Search {
    Anchor(AnchorSearch),
    Shift(ShiftSearch),
}

impl Differ {
    pub fn new(old: Bytes, new: Bytes) -> Self {
        Self::with_blocks(old, new, &BLOCK_BYTES)
    }

    /// Finds no shift in contents of the same length.
    pub fn in_place(old: Bytes, new: Bytes) -> Self {
        Self::with_blocks(old, new, &[])
    }

    fn with_blocks(old: Bytes, new: Bytes, blocks: &'static [usize]) -> Self {
        let gaps = vec![(Edit { old: 0..old.len(), new: 0..new.len() }, blocks)];
        Self { old, new, gaps, search: None }
    }

    /// The next edit, or `Some(None)` after the last. Edits may touch, and none brings more than
    /// [`PART_BYTES`] of new bytes.
    pub fn next(&mut self, effort: &mut Effort) -> Option<Option<Edit>> {
        loop {
            effort.check()?;
            let Some((gap, blocks)) = self.gaps.last_mut() else { return Some(None) };
            let (old, new) = (&self.old[gap.old.clone()], &self.new[gap.new.clone()]);
            match &mut self.search {
                Some(Search::Anchor(search)) => {
                    let smaller = &blocks[1..];
                    match search.run(old, new, effort)? {
                        Some(Anchor { old, new }) => {
                            let before = gap.split_to(old, new);
                            self.gaps.push((before, smaller));
                        }
                        None => *blocks = smaller,
                    }
                    self.search = None;
                }
                Some(Search::Shift(search)) => {
                    let at = search.run(old, new, effort)?;
                    let shorter = old.len().min(new.len());
                    let before = gap.split_to(at, at);
                    let shift = gap.split_to(old.len() - shorter, new.len() - shorter);
                    self.gaps.extend([shift, before].map(|gap| (gap, &[][..])));
                    self.search = None;
                }
                None => {
                    if let Some(edit) = self.narrow(effort) {
                        return Some(Some(edit));
                    }
                }
            }
        }
    }

    /// Cuts equal bytes off the next gap. With none left, takes an edit from it or starts a search.
    fn narrow(&mut self, effort: &mut Effort) -> Option<Edit> {
        let (gap, blocks) = self.gaps.last_mut()?;
        let (old, new) = (&self.old[gap.old.clone()], &self.new[gap.new.clone()]);
        let head = common_prefix(old, new, PART_BYTES);
        let (old, new) = (&old[head..], &new[head..]);
        let tail = if head < PART_BYTES { common_suffix(old, new, PART_BYTES) } else { 0 };
        let (old, new) = (&old[..old.len() - tail], &new[..new.len() - tail]);
        gap.split_to(head, head);
        gap.old.end -= tail;
        gap.new.end -= tail;
        effort.spend(Work::Compare(head + tail));

        if head == PART_BYTES || tail == PART_BYTES {
            return None;
        }
        match (old.len(), new.len(), blocks.first()) {
            (0, 0, _) => drop(self.gaps.pop()),
            (0, _, _) | (_, 0, _) => {
                return Some(gap.split_to(old.len(), new.len().min(PART_BYTES)));
            }
            (_, _, Some(&block)) => self.search = Some(Search::Anchor(AnchorSearch::new(block))),
            _ if gap.is_shift() => self.search = Some(Search::Shift(ShiftSearch::default())),
            _ => {
                let pairs = old.iter().zip(new).take(PART_BYTES);
                let unlike = pairs.take_while(|(old, new)| old != new).count();
                effort.spend(Work::Scan(unlike));
                return Some(gap.split_to(unlike, unlike));
            }
        }
        None
    }
}

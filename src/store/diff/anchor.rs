//! Where two contents that start differently agree again.
//!
//! The search looks at a window of each, and widens it until it has an anchor. So it costs in
//! proportion to what the anchor lets the differ pass.

use super::SHIFT_COST;
use super::runs::common_prefix;
use crate::store::effort::{Effort, PART_BYTES, Work};

const WIDENING: usize = 4;
/// The most blocks of the old content that are looked for in one window.
const MAX_PROBES: usize = 256;
const SLOT_BITS: u32 = 12;
const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

/// The offsets of a block that both contents have.
#[derive(Clone, Copy)]
pub(super) struct Anchor {
    pub old: usize,
    pub new: usize,
}

pub(super) struct AnchorSearch {
    block: usize,
    window: usize,
    /// For old blocks in the new content, and the other way round.
    scans: Option<[Scan; 2]>,
}

impl AnchorSearch {
    pub fn new(block: usize) -> Self {
        Self { block, window: block * WIDENING, scans: None }
    }

    /// The likeliest anchor near the start, or `Some(None)` if there is none at all.
    pub fn run(&mut self, old: &[u8], new: &[u8], effort: &mut Effort) -> Option<Option<Anchor>> {
        let Self { block, .. } = *self;
        if old.len().min(new.len()) < block {
            return Some(None);
        }
        loop {
            effort.check()?;
            let window = Window { old, new, block, bytes: self.window };
            let in_place = window.along(0);
            effort.spend(Work::Scan(window.probes().len()));
            if in_place.is_some_and(|anchor| window.edited_before(anchor) <= SHIFT_COST) {
                return Some(in_place);
            }
            let mirror = Window { old: new, new: old, ..window };
            let [ahead, behind] = self
                .scans
                .get_or_insert_with(|| [&window, &mirror].map(|it| Scan::new(it, effort)));
            let (inserted, removed) = (ahead.run(&window, effort)?, behind.run(&mirror, effort)?);
            let removed = removed.map(|Anchor { old, new }| Anchor { old: new, new: old });
            // In a pattern that repeats, the nearest shift is seldom the real one.
            let best = window.choose([in_place, window.along(window.growth()), inserted, removed]);
            if best.is_some() || self.window >= old.len().max(new.len()) {
                return Some(best);
            }
            (self.window, self.scans) = (self.window.saturating_mul(WIDENING), None);
        }
    }
}

/// The blocks that start in the first `bytes` of each content.
struct Window<'a> {
    old: &'a [u8],
    new: &'a [u8],
    block: usize,
    bytes: usize,
}

impl Window<'_> {
    /// A run of zeros matches at any shift, but only as far as the next thing in it. So this takes
    /// the cheapest of the anchors whose match goes about the farthest.
    fn choose(&self, anchors: [Option<Anchor>; 4]) -> Option<Anchor> {
        let reach = |Anchor { old, new }| {
            old + common_prefix(&self.old[old..], &self.new[new..], PART_BYTES)
        };
        let anchors = anchors.map(|anchor| anchor.map(|anchor| (anchor, reach(anchor))));
        let farthest = anchors.iter().flatten().map(|&(_, reach)| reach).max()?;
        let far = anchors.into_iter().flatten().filter(|(_, reach)| farthest - reach <= self.bytes);
        far.map(|(anchor, _)| anchor).min_by_key(|&anchor| self.cost(anchor))
    }

    /// The bytes that are edited on the way to an anchor, and shifted there and after it.
    fn cost(&self, anchor: Anchor) -> usize {
        let shift = anchor.new as isize - anchor.old as isize;
        let shifted = if shift == 0 { 0 } else { SHIFT_COST + shift.unsigned_abs() };
        self.edited_before(anchor) + shifted + self.growth().abs_diff(shift)
    }

    fn edited_before(&self, Anchor { old, new }: Anchor) -> usize {
        let bytes = old.min(new).min(PART_BYTES);
        let pairs = self.old[old - bytes..old].iter().zip(&self.new[new - bytes..]);
        pairs.filter(|(old, new)| old != new).count()
    }

    fn growth(&self) -> isize {
        self.new.len() as isize - self.old.len() as isize
    }

    /// The offsets of the old blocks to look for.
    fn probes(&self) -> impl ExactSizeIterator<Item = usize> {
        let starts = self.starts(self.old);
        (0..starts).step_by(self.block.max(starts.next_power_of_two() / MAX_PROBES))
    }

    fn starts(&self, content: &[u8]) -> usize {
        self.bytes.min(content.len() - self.block + 1)
    }

    fn holds(&self, Anchor { old, new }: Anchor) -> bool {
        new < self.starts(self.new)
            && self.old[old..][..self.block] == self.new[new..][..self.block]
    }

    /// The first anchor with the given shift.
    fn along(&self, shift: isize) -> Option<Anchor> {
        let anchor = |old: usize| Some(Anchor { old, new: old.checked_add_signed(shift)? });
        self.probes().filter_map(anchor).find(|&anchor| self.holds(anchor))
    }
}

/// Rolls a hash over the new content's window, in search of the probes.
struct Scan {
    /// Each probe's hash and offset. The first stands for an empty slot.
    probes: Vec<(u64, usize)>,
    /// Indices into `probes`, by the top of the hash. The earlier of two probes keeps the slot.
    slots: Box<[u16; 1 << SLOT_BITS]>,
    at: usize,
    /// Of the block at `at`.
    hash: u64,
    nearest: Option<Anchor>,
}

impl Scan {
    fn new(window: &Window, effort: &mut Effort) -> Self {
        let hash =
            |content: &[u8]| content[..window.block].iter().fold(0, |hash, &byte| roll(hash, byte));
        let (mut probes, mut slots) = (vec![(0, 0)], Box::new([0; 1 << SLOT_BITS]));
        for offset in window.probes() {
            let hash = hash(&window.old[offset..]);
            if slots[slot(hash)] == 0 {
                slots[slot(hash)] = probes.len() as u16;
                probes.push((hash, offset));
            }
        }
        effort.spend(Work::Scan(window.probes().len() * window.block));
        Self { probes, slots, at: 0, hash: hash(window.new), nearest: None }
    }

    /// The anchor that passes the fewest bytes of the two contents together.
    fn run(&mut self, window: &Window, effort: &mut Effort) -> Option<Option<Anchor>> {
        let Window { new, block, .. } = *window;
        let (starts, weight) = (window.starts(new), MULTIPLIER.wrapping_pow(block as u32));
        let mut to_beat = self.nearest.map_or(usize::MAX, |anchor| anchor.old + anchor.new);
        while self.at < starts.min(to_beat) {
            effort.check()?;
            let (start, end) = (self.at, starts.min(self.at + PART_BYTES));
            let (mut at, mut hash) = (start, self.hash);
            while at < end && at < to_beat {
                let index = self.slots[slot(hash)] as usize;
                let (wanted, old) = self.probes[index];
                if wanted == hash && index != 0 && old + at < to_beat {
                    let anchor = Anchor { old, new: at };
                    effort.spend(Work::Compare(block));
                    if window.holds(anchor) {
                        (self.nearest, to_beat) = (Some(anchor), old + at);
                    }
                }
                if at + block < new.len() {
                    let rest = hash.wrapping_sub(weight.wrapping_mul(new[at] as u64));
                    hash = roll(rest, new[at + block]);
                }
                at += 1;
            }
            (self.at, self.hash) = (at, hash);
            effort.spend(Work::Scan(at - start));
        }
        Some(self.nearest)
    }
}

fn roll(hash: u64, byte: u8) -> u64 {
    hash.wrapping_add(byte as u64).wrapping_mul(MULTIPLIER)
}

fn slot(hash: u64) -> usize {
    (hash >> (u64::BITS - SLOT_BITS)) as usize
}

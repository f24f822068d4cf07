//! Patches, which turn one content into another: making, joining and applying them.
//!
//! A patch is a series of encoded `(Operation, u32)`, each a count of bytes. It reads its base once,
//! from the start, and drops whatever it does not reach.

use std::collections::VecDeque;
use std::mem;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::diff::{Differ, Edit};
use super::effort::{Effort, PART_BYTES, Work};
use crate::codec::{self, Malformed};

/// A smaller record is kept and sent whole.
pub(super) const MIN_PATCHED_BYTES: usize = 256;
/// Fewer equal bytes between two edits cost less to repeat than to keep.
const MIN_KEPT_BYTES: usize = 12;
const OURS: &str = "we made this patch for this base";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Operation {
    /// Copies the base's next bytes.
    Keep,
    /// Passes over them.
    Skip,
    /// Copies the patch's next bytes.
    Insert,
}

fn write(patch: &mut Vec<u8>, operation: Operation, count: usize) {
    if count > 0 {
        codec::encode_into(&(operation, count as u32), patch);
    }
}

#[derive(Debug, Clone)]
struct Reader {
    patch: Bytes,
    at: usize,
    operation: Operation,
    /// What is left of the operation's count.
    left: usize,
}

impl Reader {
    fn new(patch: Bytes) -> Self {
        Self { patch, at: 0, operation: Operation::Keep, left: 0 }
    }

    /// The next operation, or what is left of it.
    fn peek(&mut self) -> Result<Option<(Operation, usize)>, Malformed> {
        if self.left == 0 && self.at < self.patch.len() {
            let ((operation, count), rest) =
                codec::decode_prefix::<(Operation, u32)>(&self.patch[self.at..])?;
            let left = count as usize;
            if left == 0 || operation == Operation::Insert && left > rest.len() {
                return Err(Malformed(format!("a patch cannot {operation:?} {count} bytes")));
            }
            (self.at, self.operation, self.left) = (self.patch.len() - rest.len(), operation, left);
        }
        Ok((self.left > 0).then_some((self.operation, self.left)))
    }

    /// Moves past part of the operation, and gives the bytes that this part inserts.
    fn take(&mut self, count: usize) -> &[u8] {
        let start = self.at;
        self.left -= count;
        self.at += if self.operation == Operation::Insert { count } else { 0 };
        &self.patch[start..self.at]
    }
}

/// Makes a patch.
pub(super) struct Making {
    differ: Differ,
    target: Bytes,
    patch: Vec<u8>,
    /// Not written yet, since the next edit may join it.
    last: Edit,
}

impl Making {
    pub fn new(base: Bytes, target: Bytes) -> Self {
        let (differ, last) = (Differ::new(base, target.clone()), Edit { old: 0..0, new: 0..0 });
        Self { differ, target, patch: Vec::new(), last }
    }

    /// The patch, or `Some(None)` if it would be no smaller than its target.
    pub fn run(&mut self, effort: &mut Effort) -> Option<Option<Bytes>> {
        while self.patch.len() < self.target.len() {
            let edit = self.differ.next(effort)?;
            let Edit { old, new } = &mut self.last;
            let kept = edit.as_ref().map_or(self.target.len(), |edit| edit.new.start) - new.end;
            if let Some(edit) =
                edit.as_ref().filter(|_| kept < MIN_KEPT_BYTES && new.len() < PART_BYTES)
            {
                (old.end, new.end) = (edit.old.end, edit.new.end);
                continue;
            }
            write(&mut self.patch, Operation::Skip, old.len());
            write(&mut self.patch, Operation::Insert, new.len());
            self.patch.extend_from_slice(&self.target[new.clone()]);
            write(&mut self.patch, Operation::Keep, kept);
            effort.spend(Work::Copy(new.len()));
            match edit {
                Some(edit) => self.last = edit,
                None => break,
            }
        }
        let patch = mem::take(&mut self.patch).into_boxed_slice();
        Some((patch.len() < self.target.len()).then(|| patch.into()))
    }
}

/// Makes one patch of two, the second of which is for what the first gives.
#[derive(Debug, Clone)]
struct Joining {
    first: Reader,
    second: Reader,
    joined: Vec<u8>,
}

impl Joining {
    fn run(&mut self, effort: &mut Effort) -> Option<Bytes> {
        use Operation::{Insert, Keep, Skip};
        while let Some((second, wanted)) = self.second.peek().expect(OURS) {
            effort.check()?;
            let (operation, count, inserted) = match (self.first.peek().expect(OURS), second) {
                (_, Insert) => {
                    let count = wanted.min(PART_BYTES);
                    (Insert, count, self.second.take(count))
                }
                (Some((Skip, count)), _) => (Skip, count, self.first.take(count)),
                (Some((first, offered)), _) => {
                    let most = if first == Insert { PART_BYTES } else { usize::MAX };
                    let count = wanted.min(offered).min(most);
                    self.second.take(count);
                    match (first, second, self.first.take(count)) {
                        (Insert, Keep, inserted) => (Insert, count, inserted),
                        (Insert, ..) => (Insert, 0, &[][..]),
                        (_, _, nothing) => (second, count, nothing),
                    }
                }
                (None, _) => unreachable!("{OURS}"),
            };
            write(&mut self.joined, operation, count);
            self.joined.extend_from_slice(inserted);
            effort.spend(Work::Copy(64 + inserted.len()));
        }
        Some(mem::take(&mut self.joined).into())
    }
}

/// Checks a patch that anyone may have made against the length of its base.
pub(super) struct Checking {
    reader: Reader,
    base_bytes: usize,
    target_bytes: usize,
}

impl Checking {
    pub fn new(patch: Bytes, base_bytes: usize) -> Self {
        Self { reader: Reader::new(patch), base_bytes, target_bytes: 0 }
    }

    /// The length of what the patch gives.
    pub fn run(&mut self, effort: &mut Effort) -> Result<Option<usize>, Malformed> {
        while let Some((operation, count)) = self.reader.peek()? {
            let Some(()) = effort.check() else { return Ok(None) };
            if operation != Operation::Insert {
                let past = || Malformed("a patch reads past the end of its record".into());
                self.base_bytes = self.base_bytes.checked_sub(count).ok_or_else(past)?;
            }
            if operation != Operation::Skip {
                self.target_bytes += count;
            }
            self.reader.take(count);
            effort.spend(Work::Scan(8));
        }
        Ok(Some(self.target_bytes))
    }
}

/// Applies patches that we made or have checked, each to what the one before it gives. They are
/// joined first, in pairs, so the content is copied once however many there are.
#[derive(Debug, Clone)]
pub(super) struct Applying {
    base: Bytes,
    /// Those that this round of joining has yet to take, and those that it has made.
    patches: VecDeque<Bytes>,
    joined: VecDeque<Bytes>,
    joining: Option<Joining>,
    /// The last patch left, and how much of the base it has read.
    reader: Option<(Reader, usize)>,
    target: Vec<u8>,
}

impl Applying {
    pub fn new(base: Bytes, patches: Vec<Bytes>, target_bytes: usize) -> Self {
        let (patches, target) = (patches.into(), Vec::with_capacity(target_bytes));
        Self { base, patches, joined: VecDeque::new(), joining: None, reader: None, target }
    }

    pub fn run(&mut self, effort: &mut Effort) -> Option<Bytes> {
        if self.reader.is_none() {
            self.reader = Some((Reader::new(self.join(effort)?), 0));
        }
        let (reader, read) = self.reader.as_mut()?;
        while let Some((operation, count)) = reader.peek().expect(OURS) {
            effort.check()?;
            let count = count.min(PART_BYTES);
            self.target.extend_from_slice(reader.take(count));
            if operation == Operation::Keep {
                self.target.extend_from_slice(&self.base[*read..][..count]);
            }
            *read += if operation == Operation::Insert { 0 } else { count };
            effort.spend(Work::Copy(count));
        }
        Some(mem::take(&mut self.target).into())
    }

    fn join(&mut self, effort: &mut Effort) -> Option<Bytes> {
        loop {
            if let Some(joining) = &mut self.joining {
                self.joined.push_back(joining.run(effort)?);
                self.joining = None;
            }
            match (self.patches.pop_front(), self.patches.pop_front()) {
                (Some(first), Some(second)) => {
                    let (first, second) = (Reader::new(first), Reader::new(second));
                    self.joining = Some(Joining { first, second, joined: Vec::new() });
                }
                (only, _) if self.joined.is_empty() => {
                    return Some(only.expect("there is a patch"));
                }
                (odd, _) => {
                    self.joined.extend(odd);
                    mem::swap(&mut self.patches, &mut self.joined);
                }
            }
        }
    }
}

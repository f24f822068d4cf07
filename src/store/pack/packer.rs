//! Records to packed bytes.

use std::io::{self, Write};
use std::sync::Arc;

use bytes::{Buf, Bytes};

use super::{CHUNK_BYTES, form, kind};
use crate::store::changes::{Change, Changes};
use crate::store::effort::{Effort, PART_BYTES, Work};
use crate::store::patch::{MIN_PATCHED_BYTES, Making};
use crate::store::{Key, Records, View};

const LEVEL: i32 = 1;
/// A delta also says which records changed, so it may be this much larger than the whole.
const DELTA_GRACE_BYTES: u64 = 512;
const IN_MEMORY: &str = "compressing into memory does not fail";

/// Packed records, in pieces of [`CHUNK_BYTES`].
#[derive(Default)]
pub(crate) struct Packed {
    pub chunks: Vec<Vec<u8>>,
    pub bytes: u64,
}

impl Write for Packed {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.chunks.last().is_none_or(|chunk| chunk.len() == CHUNK_BYTES) {
            self.chunks.push(Vec::with_capacity(CHUNK_BYTES));
        }
        let chunk = self.chunks.last_mut().expect("one was just added");
        let taken = bytes.len().min(CHUNK_BYTES - chunk.len());
        chunk.extend_from_slice(&bytes[..taken]);
        self.bytes += taken as u64;
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(crate) struct Packer {
    target: View,
    /// Until the delta is made.
    base: Option<View>,
    delta: Option<Packed>,
    frame: Option<Frame>,
}

impl Packer {
    /// With a `base` it makes a delta, unless the whole turns out smaller.
    pub fn new(target: View, base: Option<View>) -> Self {
        Self { target, base, delta: None, frame: None }
    }

    pub fn step(&mut self) -> Option<Packed> {
        let effort = &mut Effort::step();
        let target = self.target.run(effort)?;
        if let Some(base) = &mut self.base {
            let base = base.run(effort)?;
            let frame = self.frame.get_or_insert_with(|| Frame::new(Some(base)));
            frame.run(base, target, effort)?;
            (self.delta, self.base) = (Some(self.frame.take()?.finish()), None);
        }
        // The whole is packed only for as long as it may still win.
        let loses = |bytes| {
            self.delta.as_ref().is_some_and(|delta| delta.bytes <= bytes + DELTA_GRACE_BYTES)
        };
        if loses(self.frame.as_ref().map_or(0, |frame| frame.encoder.get_ref().bytes)) {
            return self.delta.take();
        }
        self.frame.get_or_insert_with(|| Frame::new(None)).run(
            &Records::default(),
            target,
            effort,
        )?;
        let whole = self.frame.take()?.finish();
        if loses(whole.bytes) { self.delta.take() } else { Some(whole) }
    }
}

/// Writes the records that differ from a base. The whole form's base is empty.
struct Frame {
    encoder: zstd::Encoder<'static, Packed>,
    is_delta: bool,
    changes: Changes,
    last_table: Option<Arc<str>>,
    /// A record whose patch is being made, and its content in case that is smaller.
    making: Option<(Key, Making, Bytes)>,
    /// What is left to write of the last record.
    rest: Bytes,
}

impl Frame {
    fn new(base: Option<&Records>) -> Self {
        let mut packed = Packed::default();
        let header = match base {
            Some(base) => [&[kind::DELTA][..], base.totals().hash().as_bytes()].concat(),
            None => vec![kind::WHOLE],
        };
        packed.write_all(&header).expect(IN_MEMORY);
        let encoder = zstd::Encoder::new(packed, LEVEL).expect(IN_MEMORY);
        let (changes, last_table, making, rest) = Default::default();
        Self { encoder, is_delta: base.is_some(), changes, last_table, making, rest }
    }

    fn run(&mut self, base: &Records, target: &Records, effort: &mut Effort) -> Option<()> {
        loop {
            if let Some((_, making, _)) = &mut self.making {
                let patch = making.run(effort)?;
                let (key, _, content) = self.making.take()?;
                match patch {
                    Some(patch) => self.start(key, form::PATCH, patch),
                    None => self.start(key, form::CONTENT, content),
                }
            }
            while !self.rest.is_empty() {
                effort.check()?;
                let part = self.rest.len().min(PART_BYTES);
                self.encoder.write_all(&self.rest[..part]).expect(IN_MEMORY);
                self.rest.advance(part);
                effort.spend(Work::Scan(part));
            }
            let Some(Change { key, old, new }) = self.changes.next(base, target, effort)? else {
                return Some(());
            };
            match (old, new.map(|new| new.bytes)) {
                (_, None) => self.start(key, form::REMOVAL, Bytes::new()),
                (Some(old), Some(new)) if new.len() >= MIN_PATCHED_BYTES => {
                    self.making = Some((key, Making::new(old.bytes, new.clone()), new));
                }
                (_, Some(new)) => self.start(key, form::CONTENT, new),
            }
        }
    }

    /// Writes a record's header.
    fn start(&mut self, Key { table, id }: Key, form: u8, bytes: Bytes) {
        let name = if self.last_table.as_ref() == Some(&table) { &[] } else { table.as_bytes() };
        let form = if self.is_delta { &[form][..] } else { &[] };
        let length = (bytes.len() as u32).to_le_bytes();
        let header = [&[name.len() as u8], name, &id.to_le_bytes(), &length, form].concat();
        self.encoder.write_all(&header).expect(IN_MEMORY);
        (self.last_table, self.rest) = (Some(table), bytes);
    }

    fn finish(self) -> Packed {
        self.encoder.finish().expect(IN_MEMORY)
    }
}

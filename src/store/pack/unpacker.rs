//! Packed bytes to records. Nothing in them is trusted.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};
use std::mem;

use blake3::Hasher;
use bytes::{Buf, Bytes};

use super::{form, kind};
use crate::codec::Malformed;
use crate::store::effort::{Effort, PART_BYTES, Work};
use crate::store::patch::{Applying, Checking};
use crate::store::{self, Key, Record, Records, Summary};

/// Bounds what a frame can make the decoder allocate.
const MAX_WINDOW_LOG: u32 = 23;
/// A record's buffer is at most so many times what has really come of it.
const GROWTH: usize = 16;
const INFLATES: &str = "it inflates past its announced size";

/// Records that have been checked against their summary.
#[derive(Debug, Clone)]
pub(crate) struct Unpacked {
    pub records: Records,
    /// For a delta, the records that are not as in its base, by table and then by id.
    pub changed: Option<Vec<Key>>,
}

pub(crate) struct Unpacker(Result<Unpacking, Malformed>);

impl Unpacker {
    /// `expected` must be within the store's limits. A delta needs the `base` that it was made for.
    pub fn new(chunks: VecDeque<Bytes>, expected: Summary, base: Option<Records>) -> Self {
        Self(Unpacking::new(Chunks(chunks), expected, base).map_err(damaged))
    }

    pub fn step(&mut self) -> Option<Result<Unpacked, Malformed>> {
        match &mut self.0 {
            Ok(unpacking) => unpacking.run(&mut Effort::step()).map_err(damaged).transpose(),
            Err(fault) => Some(Err(fault.clone())),
        }
    }
}

fn damaged(error: io::Error) -> Malformed {
    Malformed(format!("the checkpoint is damaged: {error}"))
}

fn require(holds: bool, otherwise: &str) -> io::Result<()> {
    if holds { Ok(()) } else { Err(io::Error::other(otherwise)) }
}

struct Unpacking {
    frame: BufReader<zstd::Decoder<'static, BufReader<Chunks>>>,
    expected: Summary,
    /// How many more records may be written, and how many bytes they may have together.
    room: (u64, u64),
    records: Records,
    changed: Option<Vec<Key>>,
    /// The record being read, or the last one.
    current: Option<(Key, Stage)>,
    hasher: Hasher,
}

enum Stage {
    Reading { length: usize, is_patch: bool, bytes: Vec<u8> },
    Checking { checking: Checking, base: Bytes, patch: Bytes },
    Applying(Applying),
    Hashing(Bytes),
    Done,
}

impl Unpacking {
    fn new(mut chunks: Chunks, expected: Summary, base: Option<Records>) -> io::Result<Self> {
        let (records, changed) = match array(&mut chunks)? {
            [kind::WHOLE] => (Records::default(), None),
            [kind::DELTA] => {
                let state = array(&mut chunks)?;
                let base = base.filter(|base| base.totals().hash() == state);
                let missing =
                    || io::Error::other("it is a delta from a checkpoint that is not held");
                (base.ok_or_else(missing)?, Some(Vec::new()))
            }
            [other] => return Err(io::Error::other(format!("its packing, {other}, is unknown"))),
        };
        let mut frame = zstd::Decoder::new(chunks)?;
        frame.window_log_max(MAX_WINDOW_LOG)?;
        let (frame, room) = (BufReader::new(frame), (expected.records, expected.bytes));
        Ok(Self { frame, expected, room, records, changed, current: None, hasher: Hasher::new() })
    }

    fn run(&mut self, effort: &mut Effort) -> io::Result<Option<Unpacked>> {
        while effort.check().is_some() {
            if !matches!(self.current, None | Some((_, Stage::Done))) {
                self.advance(effort)?;
            } else if self.frame.fill_buf()?.is_empty() {
                let is_expected = self.records.totals().summary() == self.expected;
                require(is_expected, "its records do not have its state hash")?;
                let (records, changed) = (mem::take(&mut self.records), self.changed.take());
                return Ok(Some(Unpacked { records, changed }));
            } else {
                self.current = Some(self.header()?);
                effort.spend(Work::Records(2));
            }
        }
        Ok(None)
    }

    fn header(&mut self) -> io::Result<(Key, Stage)> {
        let last = self.current.as_ref().map(|(key, _)| key);
        let table = match (array(&mut self.frame)?, last) {
            ([0], Some(last)) => last.table.clone(),
            ([length], _) => {
                let mut name = vec![0; length.into()];
                self.frame.read_exact(&mut name)?;
                let name = String::from_utf8(name).map_err(io::Error::other)?;
                store::check_table(&name).map_err(io::Error::other)?;
                name.into()
            }
        };
        let key = Key { table, id: u64::from_le_bytes(array(&mut self.frame)?) };
        let length = u32::from_le_bytes(array(&mut self.frame)?) as usize;
        let is_next = last.is_none_or(|last| (&last.table, last.id) < (&key.table, key.id));
        require(is_next, "its records are out of order")?;

        let [form] = if self.changed.is_some() { array(&mut self.frame)? } else { [form::CONTENT] };
        let is_held = || require(self.records.get(&key).is_some(), "it changes a missing record");
        match form {
            form::REMOVAL if length == 0 => {
                is_held()?;
                self.records.set(&key, None);
                self.changed.iter_mut().for_each(|changed| changed.push(key.clone()));
                return Ok((key, Stage::Done));
            }
            form::CONTENT => {}
            form::PATCH => is_held()?,
            _ => return Err(io::Error::other(format!("a record's form, {form}, is unknown"))),
        }
        require(self.room.0 > 0 && length as u64 <= self.room.1, INFLATES)?;
        Ok((key, Stage::Reading { length, is_patch: form == form::PATCH, bytes: Vec::new() }))
    }

    /// Does a part of the current record's stage.
    fn advance(&mut self, effort: &mut Effort) -> io::Result<()> {
        let Some((key, stage)) = &mut self.current else { return Ok(()) };
        match stage {
            Stage::Reading { length, bytes, .. } if bytes.len() < *length => {
                let (done, part) = (bytes.len(), PART_BYTES.min(*length - bytes.len()));
                let sizes = std::iter::successors(Some(*length), |size| Some(size / GROWTH));
                let capacity = sizes.take_while(|&size| size >= done + part).last();
                bytes.reserve_exact(capacity.unwrap_or(*length) - done);
                bytes.resize(done + part, 0);
                self.frame.read_exact(&mut bytes[done..])?;
                effort.spend(Work::Scan(part));
            }
            Stage::Reading { is_patch, bytes, .. } => {
                let bytes = Bytes::from(mem::take(bytes));
                *stage = match is_patch.then(|| self.records.get(key)).flatten() {
                    Some(Record { bytes: base, .. }) => {
                        let checking = Checking::new(bytes.clone(), base.len());
                        Stage::Checking { checking, base: base.clone(), patch: bytes }
                    }
                    None => Stage::Hashing(bytes),
                };
            }
            Stage::Checking { checking, base, patch } => {
                if let Some(length) = checking.run(effort).map_err(io::Error::other)? {
                    require(length as u64 <= self.room.1, INFLATES)?;
                    require(patch.len() < length, "a patch is no smaller than its record")?;
                    *stage =
                        Stage::Applying(Applying::new(base.clone(), vec![patch.clone()], length));
                }
            }
            Stage::Applying(applying) => {
                if let Some(content) = applying.run(effort) {
                    *stage = Stage::Hashing(content);
                }
            }
            Stage::Hashing(content) if self.hasher.count() < content.len() as u64 => {
                let rest = &content[self.hasher.count() as usize..];
                let part = rest.len().min(PART_BYTES);
                self.hasher.update(&rest[..part]);
                effort.spend(Work::Copy(part));
            }
            Stage::Hashing(content) => {
                let digest = store::digest(&mut self.hasher, &key.table, key.id);
                self.hasher.reset();
                self.room = (self.room.0 - 1, self.room.1 - content.len() as u64);
                let old = self.records.set(key, Some(Record { bytes: mem::take(content), digest }));
                if let Some(changed) = &mut self.changed
                    && old.is_none_or(|old| old.digest != digest)
                {
                    changed.push(key.clone());
                }
                *stage = Stage::Done;
            }
            Stage::Done => {}
        }
        Ok(())
    }
}

fn array<const N: usize>(reader: &mut impl Read) -> io::Result<[u8; N]> {
    let mut array = [0; N];
    reader.read_exact(&mut array)?;
    Ok(array)
}

/// Reads chunks in turn, freeing each behind it. None is empty.
struct Chunks(VecDeque<Bytes>);

impl Read for Chunks {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(chunk) = self.0.front_mut() else { return Ok(0) };
        let read = chunk.reader().read(buffer)?;
        if chunk.is_empty() {
            self.0.pop_front();
        }
        Ok(read)
    }
}

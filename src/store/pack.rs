//! A checkpoint's records as one zstd frame, made and read a step at a time.
//!
//! Inside the frame, records follow each other by table and then by id: the length of the
//! table's name (one byte, 0 for the previous record's table), the name, the id (8 bytes), the
//! content's length (4 bytes) and the content. Integers are little-endian.

use std::collections::VecDeque;
use std::io::{self, BufReader, Read, Write};

use blake3::Hasher;
use bytes::{Buf, Bytes};

use crate::codec::Malformed;
use crate::store::{self, Key, MAX_TABLE_NAME_BYTES, Record, Records, Summary, View};

/// Small enough that a chunk at 20 KB/s holds up a ping for less than half a second.
pub(crate) const CHUNK_BYTES: usize = 8 << 10;
/// The most that the frame holds for one record, beside its content.
pub(crate) const MAX_HEADER_BYTES: usize = 1 + MAX_TABLE_NAME_BYTES + 8 + 4;

/// The byte before the frame.
const WHOLE: u8 = 1;
const STEP_BYTES: usize = 256 << 10;
/// What a record counts towards a step, beside its content.
const RECORD_STEP_BYTES: usize = 256;
const LEVEL: i32 = 1;
/// Bounds what a frame can make the decoder allocate.
const MAX_WINDOW_LOG: u32 = 23;

/// A frame, in pieces of [`CHUNK_BYTES`].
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
    /// The record being written, and what is left of its content.
    key: Option<Key>,
    rest: Bytes,
    frame: Option<zstd::Encoder<'static, Packed>>,
}

impl Packer {
    pub fn new(target: View, _base: Option<View>) -> Self {
        Self { target, key: None, rest: Bytes::new(), frame: None }
    }

    pub fn step(&mut self) -> Option<Packed> {
        self.try_step().expect("compressing into memory does not fail")
    }

    fn try_step(&mut self) -> io::Result<Option<Packed>> {
        let Some(records) = self.target.step() else { return Ok(None) };
        let mut frame = match self.frame.take() {
            Some(frame) => frame,
            None => zstd::Encoder::new(Packed { chunks: vec![vec![WHOLE]], bytes: 1 }, LEVEL)?,
        };
        let mut work = 0;
        while work < STEP_BYTES {
            if self.rest.is_empty() {
                let Some((key, record)) = records.after(self.key.as_ref()) else {
                    return frame.finish().map(Some);
                };
                let same_table = self.key.as_ref().is_some_and(|last| last.table == key.table);
                let name = if same_table { &[] } else { key.table.as_bytes() };
                let length = (record.bytes.len() as u32).to_le_bytes();
                frame.write_all(
                    &[&[name.len() as u8], name, &key.id.to_le_bytes(), &length].concat(),
                )?;
                self.rest = record.bytes.clone();
                self.key = Some(key);
                work += RECORD_STEP_BYTES;
            }
            let part = self.rest.len().min(STEP_BYTES);
            frame.write_all(&self.rest[..part])?;
            self.rest.advance(part);
            work += part;
        }
        self.frame = Some(frame);
        Ok(None)
    }
}

/// Records that have been checked against their summary.
#[derive(Debug, Clone)]
pub(crate) struct Unpacked {
    pub records: Records,
    /// For a delta, the records that are not as in its base, by table and then by id.
    pub changed: Option<Vec<Key>>,
}

pub(crate) struct Unpacker {
    frame: BufReader<zstd::Decoder<'static, BufReader<Chunks>>>,
    kind: u8,
    expected: Summary,
    records: Records,
    last_key: Option<Key>,
    partial: Option<Partial>,
}

/// A record whose content is still being read.
struct Partial {
    key: Key,
    length: usize,
    content: Vec<u8>,
    hasher: Hasher,
}

impl Unpacker {
    pub fn new(chunks: VecDeque<Bytes>, expected: Summary, _base: Option<Records>) -> Self {
        let mut chunks = Chunks(chunks);
        let kind = &mut [0];
        let kind = chunks.read_exact(kind).map_or(0, |()| kind[0]);
        let mut frame = zstd::Decoder::new(chunks).expect("a decoder needs only memory");
        frame.window_log_max(MAX_WINDOW_LOG).expect("the window is within zstd's range");
        let frame = BufReader::new(frame);
        Self { frame, kind, expected, records: Records::default(), last_key: None, partial: None }
    }

    pub fn step(&mut self) -> Option<Result<Unpacked, Malformed>> {
        let describe = |error| Malformed(format!("the checkpoint is damaged: {error}"));
        Some(
            self.try_step()
                .map_err(describe)
                .transpose()?
                .map(|records| Unpacked { records, changed: None }),
        )
    }

    fn try_step(&mut self) -> io::Result<Option<Records>> {
        if self.kind != WHOLE {
            return Err(io::Error::other("it is packed in an unknown way"));
        }
        let mut work = 0;
        while work < STEP_BYTES {
            let mut partial = match self.partial.take() {
                Some(partial) => partial,
                None if self.records.totals().records < self.expected.records as usize => {
                    self.header()?
                }
                None => return self.finish().map(Some),
            };
            let done = partial.content.len();
            let part = (partial.length - done).min(STEP_BYTES);
            partial.content.resize(done + part, 0);
            self.frame.read_exact(&mut partial.content[done..])?;
            partial.hasher.update(&partial.content[done..]);
            work += part + RECORD_STEP_BYTES;

            if partial.content.len() < partial.length {
                self.partial = Some(partial);
            } else {
                let Partial { key, content, mut hasher, .. } = partial;
                let digest = store::digest(&mut hasher, &key.table, key.id);
                self.records.set(&key, Some(Record { bytes: content.into(), digest }));
                self.last_key = Some(key);
            }
        }
        Ok(None)
    }

    fn header(&mut self) -> io::Result<Partial> {
        let table = match (self.array()?, &self.last_key) {
            ([0], Some(last)) => last.table.clone(),
            ([length], _) => {
                let mut name = vec![0; length.into()];
                self.frame.read_exact(&mut name)?;
                let name = String::from_utf8(name).map_err(io::Error::other)?;
                store::check_table(&name).map_err(io::Error::other)?;
                name.into()
            }
        };
        let key = Key { table, id: u64::from_le_bytes(self.array()?) };
        let length = u32::from_le_bytes(self.array()?) as usize;
        if self.last_key.as_ref().is_some_and(|last| (&last.table, last.id) >= (&key.table, key.id))
        {
            return Err(io::Error::other("its records are out of order"));
        }
        if length > self.expected.bytes as usize - self.records.totals().bytes {
            return Err(io::Error::other("it inflates past its announced size"));
        }
        Ok(Partial { key, length, content: Vec::with_capacity(length), hasher: Hasher::new() })
    }

    fn array<const N: usize>(&mut self) -> io::Result<[u8; N]> {
        let mut array = [0; N];
        self.frame.read_exact(&mut array)?;
        Ok(array)
    }

    fn finish(&mut self) -> io::Result<Records> {
        if self.frame.read(&mut [0])? != 0 {
            return Err(io::Error::other("it inflates past its announced size"));
        }
        if self.records.totals().hash() != self.expected.state {
            return Err(io::Error::other("its records do not have its state hash"));
        }
        Ok(std::mem::take(&mut self.records))
    }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Limits;
    use crate::ids::Version;
    use crate::random::Random;
    use crate::store::Store;

    fn sample() -> (Vec<u8>, Summary) {
        let mut store = Store::new(Version(0), Records::default(), Limits::default());
        let mut noise = vec![0; 2 * STEP_BYTES + 5];
        Random::from_seed(1).fill(&mut noise);
        store.stage("地图", 0, Some(&noise)).unwrap();
        for id in [0, 1, u64::MAX] {
            store.stage("units", id, Some(&noise[..id as u8 as usize])).unwrap();
        }
        store.checkpoint(Version(0));
        let totals = store.records().totals();
        let mut packer = Packer::new(store.records().clone().into(), None);
        let packed = std::iter::repeat_with(|| packer.step()).flatten().next().unwrap();
        let expected = totals.summary();
        (packed.chunks.concat(), expected)
    }

    fn unpack(frame: &[u8], expected: Summary) -> Result<Records, Malformed> {
        let mut unpacker =
            Unpacker::new(frame.chunks(1000).map(Bytes::copy_from_slice).collect(), expected, None);
        std::iter::repeat_with(|| unpacker.step()).flatten().next().unwrap().map(|all| all.records)
    }

    #[test]
    fn records_come_back_as_they_were() {
        let (frame, expected) = sample();
        let records = unpack(&frame, expected).unwrap();
        assert_eq!(records.tables().collect::<Vec<_>>(), ["units", "地图"]);
        assert_eq!(records.ids("units").collect::<Vec<_>>(), [0, 1, u64::MAX]);
        assert_eq!(records.find("地图", 0).1.unwrap().bytes.len(), 2 * STEP_BYTES + 5);
    }

    #[test]
    fn damage_anywhere_is_refused() {
        let (frame, expected) = sample();
        let mut random = Random::from_seed(2);
        for _ in 0..40 {
            // Past the frame's header, which has bits that zstd ignores.
            let at = 7 + random.below(frame.len() as u64 - 7) as usize;
            let mut flipped = frame.clone();
            flipped[at] ^= 0x10;
            assert!(unpack(&flipped, expected).is_err(), "flipped byte {at}");
            assert!(unpack(&frame[..at], expected).is_err(), "cut at byte {at}");
        }
    }

    #[test]
    fn more_than_was_announced_is_refused() {
        let (frame, expected) = sample();
        for smaller in [Summary { bytes: 1000, ..expected }, Summary { records: 3, ..expected }] {
            let fault = unpack(&frame, smaller).unwrap_err().0;
            assert_eq!(fault, "the checkpoint is damaged: it inflates past its announced size");
        }
    }
}

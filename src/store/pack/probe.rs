//! The packer and the unpacker on their own, for the fuzzer. Records are given as their contents.

use std::iter::repeat_with;

use blake3::Hasher;
use bytes::Bytes;

use super::{Packer, Unpacker};
use crate::codec::Malformed;
use crate::store::{Key, Record, Records, digest};

fn records(contents: &[&[u8]]) -> Records {
    let mut records = Records::default();
    for (id, &content) in (0..).zip(contents) {
        let digest = digest(Hasher::new().update(content), "t", id);
        let record = Record { bytes: Bytes::copy_from_slice(content), digest };
        records.set(&Key { id, table: "t".into() }, Some(record));
    }
    records
}

/// `target` as a delta from `base`.
pub fn pack(target: &[&[u8]], base: &[&[u8]]) -> Vec<u8> {
    let mut packer = Packer::new(records(target).into(), Some(records(base).into()));
    repeat_with(|| packer.step()).flatten().next().expect("it never ends").chunks.concat()
}

/// Succeeds if `packed` leads from `base` to `target`.
pub fn unpack(packed: &[u8], target: &[&[u8]], base: &[&[u8]]) -> Result<(), Malformed> {
    let chunks = packed.chunks(100).map(Bytes::copy_from_slice).collect();
    let mut unpacker =
        Unpacker::new(chunks, records(target).totals().summary(), Some(records(base)));
    repeat_with(|| unpacker.step()).flatten().next().expect("it never ends").map(|_| ())
}

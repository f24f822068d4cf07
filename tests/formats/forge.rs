//! A second writer, which follows `docs/formats.md` and can write what the library never would.

use instep::codec::encode;

pub const SAVE: u16 = 1;
pub const REPORT: u16 = 2;

pub type Block = Vec<u8>;

/// A file with a right checksum for everything. It has no end unless a block is empty.
pub fn file(kind: u16, format: u16, blocks: &[Block]) -> Vec<u8> {
    let hash = |parts: &[&[u8]], bytes| blake3::hash(&parts.concat()).as_bytes()[..bytes].to_vec();
    let mut file =
        [&b"\x89INSTEP\r\n\x1a\n\0"[..], &kind.to_le_bytes(), &format.to_le_bytes()].concat();
    let mut last = hash(&[&file], 16);
    file.extend(&last);
    for block in blocks {
        let length = (block.len() as u32).to_le_bytes();
        file.extend([&length, &hash(&[&last, &length], 4)[..], block].concat());
        last = hash(&[block, &last], 16);
        file.extend(&last);
    }
    file
}

/// A file's blocks, its empty last one too.
pub fn blocks(file: &[u8]) -> Vec<Block> {
    let (mut rest, mut blocks) = (&file[32..], Vec::new());
    while let Some(length) = rest.first_chunk().map(|bytes| u32::from_le_bytes(*bytes) as usize) {
        blocks.push(rest[8..8 + length].to_vec());
        rest = &rest[8 + length + 16..];
    }
    blocks
}

/// A set of records, which can be made to lie before it is written.
pub struct Records {
    pub count: u64,
    pub bytes: u64,
    pub state_hash: [u8; 32],
    pub packed: Vec<u8>,
}

impl Records {
    pub fn new(records: &[(&str, u64, &[u8])]) -> Self {
        let (mut plain, mut sum) = (Vec::new(), [0u64; 4]);
        for &(table, id, content) in records {
            let (name, id, name_length) = (table.as_bytes(), id.to_le_bytes(), [table.len() as u8]);
            let length = (content.len() as u32).to_le_bytes();
            plain.extend([&name_length, name, &id, &length, content].concat());
            let digest = blake3::hash(&[content, name, &id, &name_length].concat());
            for (sum, word) in sum.iter_mut().zip(digest.as_bytes().as_chunks().0) {
                *sum = sum.wrapping_add(u64::from_le_bytes(*word));
            }
        }
        Self {
            count: records.len() as u64,
            bytes: records.iter().map(|(_, _, content)| content.len() as u64).sum(),
            state_hash: blake3::hash(sum.map(u64::to_le_bytes).as_flattened()).into(),
            packed: [vec![1], zstd::encode_all(&plain[..], 3).unwrap()].concat(),
        }
    }

    pub fn blocks(&self) -> Vec<Block> {
        let summary = encode(&(self.count, self.bytes, self.state_hash, self.packed.len() as u64));
        [summary.to_vec()].into_iter().chain(self.packed.chunks(1 << 20).map(Vec::from)).collect()
    }
}

//! What all our files share: a header, then blocks that each carry their checksums.
//!
//! Nothing is believed before its checksum is, so damage to a length or a format number is called
//! damage. A block needs only the checksum before it, so a file can grow, and be read up to a cut.

use std::fmt::Display;
use std::io::Read;

use blake3::Hasher;
use bytes::Bytes;
use serde::Serialize;
use serde::de::DeserializeOwned;
use strum::FromRepr;

use crate::codec;
use crate::error::{Error, Result, check_size, ensure, error};

/// As in PNG's, the bytes around the name are those that a program for text would change.
const SIGNATURE: &[u8; 12] = b"\x89INSTEP\r\n\x1a\n\0";
const NAME: &[u8; 6] = b"INSTEP";
const LABEL_BYTES: usize = 4;
const HEADER_BYTES: usize = SIGNATURE.len() + LABEL_BYTES + size_of::<Checksum>();
const LENGTH_CHECK_BYTES: usize = 4;
const MAX_BLOCK_BYTES: usize = 1 << 20;

type Checksum = [u8; 16];

/// What a file holds.
#[repr(u16)]
#[derive(Debug, Clone, Copy, PartialEq, Eq, FromRepr, strum::Display)]
pub(super) enum Kind {
    #[strum(to_string = "save")]
    Save = 1,
    #[strum(to_string = "desync report")]
    Report = 2,
    #[strum(to_string = "replay")]
    Replay = 3,
}

impl Kind {
    /// The format that we write, and the newest that we read.
    fn format(self) -> u16 {
        match self {
            Self::Save | Self::Report | Self::Replay => 1,
        }
    }
}

fn checksum<const N: usize>(parts: &[&[u8]]) -> [u8; N] {
    let mut hasher = Hasher::new();
    for part in parts {
        hasher.update(part);
    }
    *hasher.finalize().as_bytes().first_chunk().expect("a checksum is shorter than a hash")
}

/// A point between two blocks, from which a file can be read or written on.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Bookmark {
    pub offset: u64,
    last: Checksum,
}

pub(super) struct Writer {
    bytes: Vec<u8>,
    last: Checksum,
}

impl Writer {
    pub fn new(kind: Kind) -> Self {
        let label = [kind as u16, kind.format()].map(u16::to_le_bytes);
        let last = checksum(&[SIGNATURE, label.as_flattened()]);
        Self { bytes: [SIGNATURE, label.as_flattened(), &last].concat(), last }
    }

    /// For the blocks that follow `bookmark`.
    pub fn resume(bookmark: Bookmark) -> Self {
        Self { bytes: Vec::new(), last: bookmark.last }
    }

    /// The bytes that have been written since they were last taken.
    pub fn take(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.bytes)
    }

    fn block(&mut self, content: &[u8]) {
        let length = (content.len() as u32).to_le_bytes();
        let check: [u8; LENGTH_CHECK_BYTES] = checksum(&[&self.last, &length]);
        self.last = checksum(&[content, &self.last]);
        for part in [&length, &check, content, &self.last] {
            self.bytes.extend_from_slice(part);
        }
    }

    /// Writes one block.
    pub fn value(&mut self, what: &str, value: &impl Serialize) -> Result<()> {
        let content = codec::encode(value);
        check_size(what, content.len(), MAX_BLOCK_BYTES)?;
        self.block(&content);
        Ok(())
    }

    /// Writes as many blocks as `data` needs.
    pub fn data(&mut self, data: &[u8]) {
        data.chunks(MAX_BLOCK_BYTES).for_each(|content| self.block(content));
    }

    pub fn finish(&mut self) -> Vec<u8> {
        self.block(&[]);
        self.take()
    }
}

pub(super) struct Reader<R> {
    source: R,
    kind: Kind,
    last: Checksum,
    offset: u64,
}

impl<R: Read> Reader<R> {
    /// Reads and checks the header.
    pub fn open(mut source: R) -> Result<Self> {
        let header = read_up_to(&mut source, HEADER_BYTES)?;
        ensure!(!header.is_empty(), FileTruncated, "the file is empty");
        if !header.iter().zip(SIGNATURE).all(|(found, wanted)| found == wanted) {
            return Err(explain_signature(&header));
        }
        ensure!(
            header.len() == HEADER_BYTES,
            FileTruncated,
            "the file is truncated: it ends after {} bytes, inside its header",
            header.len()
        );
        let (kind, format, last) = parse_header(&header).ok_or_else(|| {
            error!(FileAltered, "the file is altered: its header does not match its checksum")
        })?;
        let kind = Kind::from_repr(kind).ok_or_else(|| {
            error!(FileTooNew, "the file is of kind {kind}, which needs a newer version of Instep")
        })?;
        let reader = Self { source, kind, last, offset: HEADER_BYTES as u64 };
        ensure!(
            format <= kind.format(),
            FileTooNew,
            "the {kind} has format {format}, and this version of Instep reads up to format {}; \
             open it with a newer version",
            kind.format()
        );
        if format == 0 {
            return Err(reader.altered("there is no format 0"));
        }
        Ok(reader)
    }

    /// For a `source` that stands at `bookmark`.
    pub fn resume(source: R, kind: Kind, bookmark: Bookmark) -> Self {
        Self { source, kind, last: bookmark.last, offset: bookmark.offset }
    }

    pub fn bookmark(&self) -> Bookmark {
        Bookmark { offset: self.offset, last: self.last }
    }

    pub fn kind(&self) -> Kind {
        self.kind
    }

    pub fn expect(&self, wanted: Kind) -> Result<()> {
        let found = self.kind;
        ensure!(
            found == wanted,
            FileOfOtherKind,
            "the file is a {found}, and a {wanted} is needed"
        );
        Ok(())
    }

    pub fn altered(&self, how: impl Display) -> Error {
        error!(FileAltered, "the {} is altered: {how}", self.kind)
    }

    fn take(&mut self, count: usize) -> Result<Vec<u8>> {
        let bytes = read_up_to(&mut self.source, count)?;
        self.offset += bytes.len() as u64;
        // A replay is cut short by any crash, and is then as good as it gets.
        let advice =
            if self.kind == Kind::Replay { "" } else { "; copy it again, or use an earlier one" };
        ensure!(
            bytes.len() == count,
            FileTruncated,
            "the {} is truncated: it ends after {} bytes{advice}",
            self.kind,
            self.offset
        );
        Ok(bytes)
    }

    /// The next block, or `None` for the empty one that ends the file.
    fn next_block(&mut self) -> Result<Option<Vec<u8>>> {
        let start = self.offset;
        let prefix = self.take(size_of::<u32>() + LENGTH_CHECK_BYTES)?;
        let (length, check) = prefix.split_first_chunk().expect("both were read");
        if check != checksum::<LENGTH_CHECK_BYTES>(&[&self.last, length]) {
            return Err(
                self.altered(format!("the length at byte {start} does not match its check"))
            );
        }
        let length = u32::from_le_bytes(*length) as usize;
        if length > MAX_BLOCK_BYTES {
            return Err(self.altered(format!("the block at byte {start} claims {length} bytes")));
        }
        let content = self.take(length)?;
        self.last = checksum(&[&content, &self.last]);
        if self.take(size_of::<Checksum>())? != self.last {
            let end = self.offset;
            return Err(self.altered(format!("bytes {start}..{end} do not match their checksum")));
        }
        Ok((length > 0).then_some(content))
    }

    fn missing_block(&self) -> Error {
        self.altered("a block is missing before its end")
    }

    /// The next block's value, or `None` where the file ends.
    pub fn next_value<T: DeserializeOwned>(&mut self) -> Result<Option<T>> {
        let start = self.offset;
        let value = self.next_block()?.map(|block| codec::decode(&block)).transpose();
        value.map_err(|cause| self.altered(format!("in the block at byte {start}, {cause}")))
    }

    /// The value of a block that must be there.
    pub fn value<T: DeserializeOwned>(&mut self) -> Result<T> {
        self.next_value()?.ok_or_else(|| self.missing_block())
    }

    /// Reads what [`Writer::data`] wrote, and gives it to `take` a block at a time.
    pub fn data(&mut self, mut count: u64, mut take: impl FnMut(Bytes)) -> Result<()> {
        while count > 0 {
            let (start, wanted) = (self.offset, count.min(MAX_BLOCK_BYTES as u64));
            let block = self.next_block()?.ok_or_else(|| self.missing_block())?;
            if block.len() as u64 != wanted {
                return Err(
                    self.altered(format!("the block at byte {start} is not {wanted} bytes"))
                );
            }
            count -= wanted;
            take(block.into());
        }
        Ok(())
    }

    /// Checks that the file ends here.
    pub fn finish(mut self) -> Result<()> {
        let start = self.offset;
        if self.next_block()?.is_some() {
            return Err(self.altered(format!("the block at byte {start} is one too many")));
        }
        self.check_nothing_follows()
    }

    /// For after the block that ends the file.
    pub fn check_nothing_follows(&mut self) -> Result<()> {
        if !read_up_to(&mut self.source, 1)?.is_empty() {
            return Err(self.altered(format!("it goes on past its end, at byte {}", self.offset)));
        }
        Ok(())
    }
}

fn read_up_to(source: &mut impl Read, count: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(count);
    let read = source.take(count as u64).read_to_end(&mut bytes);
    read.map_err(|cause| error!(FileFailed, "the file cannot be read: {cause}"))?;
    Ok(bytes)
}

/// The kind, the format and the checksum, if that is the one that they have after our signature.
fn parse_header(header: &[u8]) -> Option<(u16, u16, Checksum)> {
    let (label, stored) = header.get(SIGNATURE.len()..)?.split_first_chunk::<LABEL_BYTES>()?;
    let sum = checksum(&[SIGNATURE, label]);
    let [kind, format] = [0, 2].map(|at| u16::from_le_bytes([label[at], label[at + 1]]));
    (stored == sum).then_some((kind, format, sum))
}

/// Tells a file of ours whose signature was damaged from somebody else's.
fn explain_signature(header: &[u8]) -> Error {
    const ADVICE: &str = "copy the original again, as binary";
    if parse_header(header).is_some() {
        return error!(FileAltered, "the file is altered: its signature is damaged");
    }
    if header.strip_prefix("\u{feff}".as_bytes()).is_some_and(|rest| rest.starts_with(SIGNATURE)) {
        return error!(
            FileAltered,
            "the file is altered: a byte order mark was put in front of it; {ADVICE}"
        );
    }
    // Whatever encoding it went through, the first byte is now some that are not letters, and
    // UTF-16 has put zeros between the rest.
    let text: Vec<u8> = header.iter().copied().filter(|&byte| byte != 0).collect();
    let name_at = text.windows(NAME.len()).position(|window| window == NAME);
    if name_at.is_some_and(|at| at > 0 && !text[..at].iter().any(is_plain_text)) {
        return error!(
            FileAltered,
            "the file is altered: it was handled as text, which changed its line ends or its \
             encoding; {ADVICE}"
        );
    }
    // An exported identity has its secret further on.
    let start = header[..header.len().min(8)].escape_ascii();
    error!(FileForeign, "the file is not one of Instep's: it starts with \"{start}\"")
}

/// A converter writes `?` for a byte that its encoding lacks.
fn is_plain_text(byte: &u8) -> bool {
    byte.is_ascii() && *byte != b'?'
}

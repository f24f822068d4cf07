//! Bytes that several readers go through at once, each at its own place.

use std::io::{self, BufReader, Read};
use std::sync::Arc;

use bytes::Bytes;

/// A file, or its bytes in memory.
pub(crate) trait Source: Send + Sync {
    /// As [`Read::read`], from `offset` on.
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize>;
}

impl Source for Bytes {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let rest = usize::try_from(offset).ok().and_then(|offset| self.get(offset..));
        rest.unwrap_or_default().read(buffer)
    }
}

/// One reader's place in a source.
pub(super) struct Stream {
    source: Arc<dyn Source>,
    offset: u64,
}

impl Stream {
    pub fn at(source: Arc<dyn Source>, offset: u64) -> BufReader<Self> {
        BufReader::with_capacity(64 << 10, Self { source, offset })
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.source.read_at(self.offset, buffer).inspect(|&count| self.offset += count as u64)
    }
}

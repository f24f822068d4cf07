//! The buffer of a large record that was forgotten, kept for its successor.

use std::ops::RangeInclusive;

use bytes::{Bytes, BytesMut};

/// An allocator gives blocks of these sizes back to the system, and faulting them in again costs a
/// game with one blob more than copying it does. Larger ones are not worth holding on to.
const WORTH_KEEPING_BYTES: RangeInclusive<usize> = 64 << 10..=32 << 20;

#[derive(Debug, Default)]
pub(super) struct Spare(BytesMut);

impl Spare {
    pub fn keep(&mut self, content: Bytes) {
        if WORTH_KEEPING_BYTES.contains(&content.len())
            && let Ok(buffer) = content.try_into_mut()
        {
            self.0 = buffer;
        }
    }

    pub fn copy(&mut self, content: &[u8]) -> Bytes {
        let bytes = content.len();
        if !WORTH_KEEPING_BYTES.contains(&bytes) {
            return Bytes::copy_from_slice(content);
        }
        // With a little room, a blob that grows still fits next time.
        let mut buffer = match (bytes..bytes + bytes / 8).contains(&self.0.capacity()) {
            true => std::mem::take(&mut self.0),
            false => BytesMut::with_capacity(bytes + bytes / 64),
        };
        buffer.clear();
        buffer.extend_from_slice(content);
        buffer.freeze()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_buffer_is_reused_only_once_nobody_else_reads_it() {
        let mut spare = Spare::default();
        let first = spare.copy(&[1; 100_000]);
        spare.keep(first.clone());
        let second = spare.copy(&[2; 100_000]);
        assert_eq!(first, [1; 100_000][..]);

        let address = second.as_ptr();
        spare.keep(second);
        let third = spare.copy(&[3; 100_100]);
        assert_eq!((third.as_ptr(), &third[..]), (address, &[3; 100_100][..]));
    }
}

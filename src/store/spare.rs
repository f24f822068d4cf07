//! The buffers of records that were forgotten, kept for their successors.

use std::collections::VecDeque;
use std::mem;
use std::ops::RangeInclusive;

use bytes::{Bytes, BytesMut};

/// An allocator gives blocks of these sizes back to the system, and faulting them in again costs a
/// game with one blob more than copying it does. Larger ones are not worth holding on to.
const LARGE_BYTES: RangeInclusive<usize> = 64 << 10..=32 << 20;
/// Freeing one of these waits for memory that is long out of the cache. Writing over it does not.
const SMALL_BYTES: RangeInclusive<usize> = 1..=512;
const MOST_SMALL: usize = 32;

#[derive(Debug, Default)]
pub(super) struct Spare {
    large: BytesMut,
    /// Oldest first.
    small: VecDeque<BytesMut>,
}

impl Spare {
    pub fn keep(&mut self, content: Bytes) {
        match content.try_into_mut() {
            Ok(buffer) if LARGE_BYTES.contains(&buffer.len()) => self.large = buffer,
            Ok(buffer) if SMALL_BYTES.contains(&buffer.len()) => {
                if self.small.len() == MOST_SMALL {
                    self.small.pop_front();
                }
                self.small.push_back(buffer);
            }
            _ => {}
        }
    }

    pub fn copy(&mut self, content: &[u8]) -> Bytes {
        let Some(mut buffer) = self.take(content.len()) else {
            return Bytes::copy_from_slice(content);
        };
        buffer.clear();
        buffer.extend_from_slice(content);
        buffer.freeze()
    }

    fn take(&mut self, bytes: usize) -> Option<BytesMut> {
        if !LARGE_BYTES.contains(&bytes) {
            return self.small.remove(self.small.iter().rposition(|it| it.capacity() == bytes)?);
        }
        // With a little room, a blob that grows still fits next time.
        Some(match (bytes..bytes + bytes / 8).contains(&self.large.capacity()) {
            true => mem::take(&mut self.large),
            false => BytesMut::with_capacity(bytes + bytes / 64),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_buffer_is_reused_only_once_nobody_else_reads_it() {
        for (bytes, growth) in [(100_000, 100), (80, 0)] {
            let mut spare = Spare::default();
            let first = spare.copy(&vec![1; bytes]);
            spare.keep(first.clone());
            let second = spare.copy(&vec![2; bytes]);
            assert_eq!(first, vec![1; bytes]);

            let (address, content) = (second.as_ptr(), vec![3; bytes + growth]);
            spare.keep(second);
            let third = spare.copy(&content);
            assert_eq!((third.as_ptr(), &third[..]), (address, &content[..]));
        }
    }
}

//! Messages on a stream: a 32-bit little-endian length, then that many bytes.

use bytes::{Buf, BufMut, Bytes, BytesMut};

use crate::codec::Malformed;
use crate::codes::Reason;
use crate::link::{Ending, Lane};

const HEADER_BYTES: usize = 4;
/// Set in the length of the control lane's last frame, which holds an ending and no message.
const ENDING_FLAG: u32 = 1 << 31;
const REASON_BYTES: usize = 4;

/// What a stream carries.
#[derive(Debug, PartialEq, Eq)]
pub enum Frame {
    Message(Bytes),
    Ending(Ending),
}

/// Appends a message's frame.
pub fn put_message(stream: &mut BytesMut, message: &[u8]) {
    stream.reserve(HEADER_BYTES + message.len());
    stream.put_u32_le(message.len() as u32);
    stream.put_slice(message);
}

/// Appends an ending's frame.
pub fn put_ending(stream: &mut BytesMut, ending: &Ending) {
    stream.put_u32_le(ENDING_FLAG | (REASON_BYTES + ending.detail.len()) as u32);
    stream.put_u32_le(ending.reason as u32);
    stream.put_slice(ending.detail.as_bytes());
}

/// An ending from the network, whose reason may be newer than we are.
pub fn read_ending(reason: u64, detail: &[u8]) -> Ending {
    let reason = reason.try_into().ok().and_then(Reason::from_repr).unwrap_or(Reason::Unknown);
    Ending::new(reason, String::from_utf8_lossy(detail))
}

/// Refuses a message that its lane does not carry.
pub fn check_length(lane: Lane, bytes: usize, limit: usize) -> Result<(), Malformed> {
    if (1..=limit).contains(&bytes) {
        return Ok(());
    }
    Err(Malformed(format!("a message is {bytes} bytes, and the {lane:?} lane takes 1 to {limit}")))
}

/// Puts one lane's frames together. It holds only bytes that have arrived, whatever a length
/// claims.
#[derive(Default)]
pub struct Reader {
    /// The frame so far, with its header.
    partial: Vec<u8>,
}

impl Reader {
    /// The next whole frame. `read` gives up to so many more bytes of the stream, if it has any.
    pub fn next(
        &mut self,
        lane: Lane,
        mut read: impl FnMut(usize) -> Option<Bytes>,
    ) -> Result<Option<Frame>, Malformed> {
        if !self.fill(HEADER_BYTES, &mut read) {
            return Ok(None);
        }
        let header = self.partial.as_slice().get_u32_le();
        let ending_bytes = REASON_BYTES..=REASON_BYTES + Ending::MAX_DETAIL_BYTES;
        let is_ending =
            lane == Lane::Control && ending_bytes.contains(&((header ^ ENDING_FLAG) as usize));
        if !is_ending {
            check_length(lane, header as usize, lane.max_message_bytes())?;
        }
        if !self.fill(HEADER_BYTES + (header & !ENDING_FLAG) as usize, &mut read) {
            return Ok(None);
        }
        let mut body = Bytes::from(std::mem::take(&mut self.partial));
        body.advance(HEADER_BYTES);
        Ok(Some(match is_ending {
            true => Frame::Ending(read_ending(body.get_u32_le().into(), &body)),
            false => Frame::Message(body),
        }))
    }

    fn fill(&mut self, bytes: usize, read: &mut impl FnMut(usize) -> Option<Bytes>) -> bool {
        while self.partial.len() < bytes {
            let Some(more) = read(bytes - self.partial.len()) else { return false };
            let held = self.partial.len();
            if held + more.len() > self.partial.capacity() {
                // Doubles, but never past the frame's end: the message keeps this allocation.
                self.partial.reserve_exact(held.max(more.len()).min(bytes - held));
            }
            self.partial.extend_from_slice(&more);
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Reads `stream` as it arrives in pieces of `piece_bytes`.
    fn read(lane: Lane, stream: &[u8], piece_bytes: usize) -> Result<Vec<Frame>, Malformed> {
        let (mut reader, mut frames) = (Reader::default(), Vec::new());
        for piece in stream.chunks(piece_bytes) {
            let mut piece = Bytes::copy_from_slice(piece);
            let mut take =
                |most: usize| (!piece.is_empty()).then(|| piece.split_to(most.min(piece.len())));
            while let Some(frame) = reader.next(lane, &mut take)? {
                frames.push(frame);
            }
        }
        Ok(frames)
    }

    #[test]
    fn the_framing_is_pinned_and_survives_any_split() {
        let ending = Ending::new(Reason::Kicked, "no");
        let mut stream = BytesMut::new();
        put_message(&mut stream, b"abc");
        put_ending(&mut stream, &ending);
        assert_eq!(stream, b"\x03\0\0\0abc\x06\0\0\x80\x02\0\0\0no"[..]);
        let frames = [Frame::Message("abc".into()), Frame::Ending(ending)];
        for piece_bytes in 1..=stream.len() {
            assert_eq!(read(Lane::Control, &stream, piece_bytes).unwrap(), frames);
        }
    }

    #[test]
    fn a_bad_length_is_refused_on_its_header_alone() {
        for length in [0, 512_001, ENDING_FLAG, ENDING_FLAG | 3, ENDING_FLAG | 517, u32::MAX] {
            assert!(read(Lane::Control, &length.to_le_bytes(), 4).is_err(), "{length}");
        }
        assert!(read(Lane::Bulk, &(ENDING_FLAG | 4).to_le_bytes(), 4).is_err());
    }

    #[test]
    fn a_length_allocates_nothing_until_its_bytes_come() {
        let mut reader = Reader::default();
        let mut pieces = [Bytes::from(512_000u32.to_le_bytes().to_vec()), "x".into()].into_iter();
        assert_eq!(reader.next(Lane::Bulk, |_| pieces.next()), Ok(None));
        assert!(reader.partial.capacity() < 64);
    }

    #[test]
    fn an_ending_from_a_newer_or_hostile_peer_is_still_one_line() {
        let ending = read_ending(1 << 40, b"a\n\xffb");
        assert_eq!((ending.reason, &*ending.detail), (Reason::Unknown, "a \u{fffd}b"));
    }
}

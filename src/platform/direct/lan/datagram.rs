//! What searchers and hosts send each other.

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use crate::codec;
use crate::ids::LobbyId;
use crate::link::Listing;
use crate::quic::Fingerprint;

/// No QUIC packet begins with a zero. The last byte is the format's version.
const MAGIC: &[u8] = b"\0instep\x01";
/// With its header, a part fits any path unfragmented.
const PART_BYTES: usize = 1150;
/// Room for 16 KiB of lobby data, however many keys it is spread over.
const MAX_PARTS: u8 = 48;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Datagram {
    /// Asks for one lobby, or for every public one. Answers repeat the `nonce`.
    Question { nonce: u64, lobby: Option<LobbyId> },
    /// A piece of an [`Answer`].
    Part(Part),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    pub nonce: u64,
    /// Of the whole answer. It keeps apart the answers from before and after a lobby changed.
    pub checksum: [u8; 4],
    pub index: u8,
    pub count: u8,
    pub bytes: Bytes,
}

/// What a host says of its lobby.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Answer {
    pub host: Fingerprint,
    pub listing: Listing,
    /// Only for a question that names the lobby.
    pub claim: Option<Claim>,
}

/// Why a joiner should take this host for the lobby's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim {
    /// For the host's fingerprint, under the key in the lobby's invites.
    pub voucher: [u8; 16],
    /// How long it has hosted. Of two hosts, the newer has taken over from the older.
    pub hosted_ms: u64,
}

/// Whether a datagram is for this module, and not QUIC's.
pub fn is_ours(datagram: &[u8]) -> bool {
    datagram.first() == MAGIC.first()
}

pub fn checksum(answer: &[u8]) -> [u8; 4] {
    *blake3::hash(answer).as_bytes().first_chunk().expect("a hash has 32 bytes")
}

impl Datagram {
    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        codec::encode_into(self, &mut bytes);
        bytes
    }

    /// `None` for junk.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        codec::decode(bytes.strip_prefix(MAGIC)?).ok().filter(|datagram| match datagram {
            Self::Question { .. } => true,
            Self::Part(Part { index, count, bytes, .. }) => {
                index < count && *count <= MAX_PARTS && bytes.len() <= PART_BYTES
            }
        })
    }
}

impl Answer {
    /// Cuts the answer into datagrams.
    pub fn parts(&self, nonce: u64) -> Vec<Datagram> {
        let whole = codec::encode(self);
        let (checksum, count) = (checksum(&whole), whole.len().div_ceil(PART_BYTES) as u8);
        let part = |(index, bytes)| {
            Datagram::Part(Part { nonce, checksum, index, count, bytes: whole.slice_ref(bytes) })
        };
        (0..count).zip(whole.chunks(PART_BYTES)).map(part).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_datagrams_are_pinned() {
        let question = Datagram::Question { nonce: 7, lobby: Some(LobbyId(9)) };
        assert_eq!(question.encode(), b"\0instep\x01\x00\x07\x01\x09");

        let host = Fingerprint(*b"\x05\0\0\0\0\0\0\0abcdefgh");
        let data = [("k".into(), "v".into())].into();
        let listing =
            Listing { lobby: LobbyId(9), host: host.id(), members: 2, max_members: 4, data };
        let answer =
            b"\x05\0\0\0\0\0\0\0abcdefgh\x09\x05\x02\x04\x01\x01k\x01v\x01ABCDEFGHIJKLMNOP\x03";
        let claim = Some(Claim { voucher: *b"ABCDEFGHIJKLMNOP", hosted_ms: 3 });
        let expected = [b"\0instep\x01\x01\x07", &checksum(answer)[..], b"\x00\x01\x2b", answer];
        assert_eq!(Answer { host, listing, claim }.parts(7)[0].encode(), expected.concat());
    }

    #[test]
    fn a_part_that_is_out_of_bounds_is_junk() {
        let decodes = |index, count, length| {
            let bytes = vec![0; length].into();
            let part = Datagram::Part(Part { nonce: 1, checksum: [0; 4], index, count, bytes });
            Datagram::decode(&part.encode()).is_some()
        };
        assert!(decodes(47, 48, 1150));
        assert!(!decodes(1, 1, 1) && !decodes(0, 49, 1) && !decodes(0, 1, 1151));
    }
}

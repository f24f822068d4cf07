//! Values to bytes and back. This is the only module that names bincode.
//!
//! Integers are variable-length and little-endian; `docs/protocol.md` gives the rules.

use std::io::Write;

use bincode::config::{Config, standard};
use bytes::Bytes;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The most that one value may claim to hold. A length beyond it is refused before allocating.
const DECODE_LIMIT_BYTES: usize = 2 << 20;

fn config() -> impl Config {
    standard().with_limit::<DECODE_LIMIT_BYTES>()
}

/// Bytes that do not hold what they should.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Malformed(pub String);

/// Encodes `value`.
pub fn encode(value: &impl Serialize) -> Bytes {
    let mut bytes = Vec::with_capacity(128);
    encode_into(value, &mut bytes);
    bytes.into()
}

/// Encodes `value` into a sink that cannot fail, such as a vector or a hasher.
pub fn encode_into(value: &impl Serialize, sink: &mut impl Write) {
    bincode::serde::encode_into_std_write(value, sink, config())
        .expect("our types encode, and the sink takes everything");
}

/// Decodes a value that fills `bytes` exactly.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Malformed> {
    match decode_prefix(bytes)? {
        (value, []) => Ok(value),
        (_, rest) => Err(Malformed(format!("{} stray bytes follow the value", rest.len()))),
    }
}

/// Decodes a value from the front of `bytes`, and returns the rest with it.
pub fn decode_prefix<T: DeserializeOwned>(bytes: &[u8]) -> Result<(T, &[u8]), Malformed> {
    use bincode::error::DecodeError;
    match bincode::serde::decode_from_slice(bytes, config()) {
        Ok((value, used)) => Ok((value, &bytes[used..])),
        Err(DecodeError::UnexpectedEnd { .. }) => Err(Malformed("the value is cut short".into())),
        Err(DecodeError::LimitExceeded) => Err(Malformed("a length is past the limit".into())),
        Err(other) => Err(Malformed(other.to_string())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_encoding_is_pinned() {
        let value = (7u8, 250u32, 251u32, 70_000u64, u64::MAX, Some("é"), None::<u8>, true);
        let golden = [
            &[7, 250][..],
            &[251, 251, 0],
            &[252, 0x70, 0x11, 1, 0],
            &[253, 255, 255, 255, 255, 255, 255, 255, 255],
            &[1, 2, 0xc3, 0xa9],
            &[0, 1],
        ];
        assert_eq!(encode(&value), golden.concat());
    }

    #[test]
    fn a_huge_length_is_refused_before_allocating() {
        let claim = encode(&(1u64 << 40));
        assert_eq!(decode::<Bytes>(&claim), Err(Malformed("a length is past the limit".into())));
    }

    #[test]
    fn missing_and_stray_bytes_are_named() {
        assert_eq!(decode::<String>(&[2, b'a']).unwrap_err().0, "the value is cut short");
        assert_eq!(decode::<u8>(&[1, 2, 3]).unwrap_err().0, "2 stray bytes follow the value");
    }
}

//! Packed records, whole or as a delta, and the differ that makes those.

use instep::{Random, probe};

use crate::input::{Input, part};

/// The kind of packing, and the hash of the base.
const HEAD_BYTES: usize = 33;

fn noise(seed: u64, bytes: usize) -> Vec<u8> {
    let mut noise = vec![0; bytes];
    Random::from_seed(seed).fill(&mut noise);
    noise
}

fn with_records<T>(act: impl FnOnce(&[&[u8]], &[&[u8]]) -> T) -> T {
    let map = noise(1, 900);
    let edited = [&map[..300], b"new", &map[320..]].concat();
    act(&[&edited, b"", b"c"], &[&map, b"", b"a", b"b"])
}

/// The first byte says what the rest is: packed bytes, what a whole form or a delta inflates to, or
/// edits to a record.
pub fn run(input: &[u8]) {
    let mut input = Input(input);
    let choice = input.byte() % 4;
    if choice == 3 {
        return round_trip(input);
    }
    with_records(|target, base| {
        let deflate = |head: &[u8]| [head, &zstd::bulk::compress(input.0, -5).unwrap()].concat();
        let packed = match choice {
            0 => input.0.to_vec(),
            1 => deflate(&[1]),
            _ => deflate(&probe::pack(base, base)[..HEAD_BYTES]),
        };
        _ = probe::unpack(&packed, target, base);
    });
}

/// Whatever is cut from a record, put into it or repeated in it, its delta gives it back.
fn round_trip(mut input: Input) {
    let pattern = noise(2, usize::from(input.byte()).pow(2) / 8 + 1);
    let base = Vec::from_iter(pattern.into_iter().cycle().take(8 << 10));
    let mut target = base.clone();
    for _ in 0..32 {
        let start = (usize::from(input.byte()) * 37).min(target.len());
        let end = (start + usize::from(input.byte())).min(target.len());
        let new = match input.byte() {
            from @ 1.. => &base[usize::from(from) * 16..][..usize::from(input.byte()) * 8],
            0 => input.part(),
        };
        target.splice(start..end, new.iter().copied());
    }
    let (target, base) = (&[&target[..]], &[&base[..]]);
    probe::unpack(&probe::pack(target, base), target, base).unwrap();
}

pub fn seeds() -> Vec<Vec<u8>> {
    let packed = with_records(probe::pack);
    let plain = zstd::decode_all(&packed[HEAD_BYTES..]).unwrap();
    let whole = b"\x01\x01t\x02\0\0\0\0\0\0\0\x02\0\0\0hi\0\x03\0\0\0\0\0\0\0\0\0\0\0".into();
    let edits = [&[3, 200, 9, 4, 0][..], &part(b"new"), &[90, 0, 7, 30]].concat();
    vec![[&[0], &packed[..]].concat(), whole, [&[2], &plain[..]].concat(), edits]
}

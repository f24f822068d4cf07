//! Seeded random streams: ChaCha20, with range reduction of our own so that no upgrade changes a
//! roll.

use rand_chacha::ChaCha20Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::error::{Result, ensure};
use crate::math::Fixed;

/// A stream of random numbers that is the same on every machine.
#[derive(Debug, Clone)]
pub struct Random(ChaCha20Rng);

/// Keeps apart streams that share a seed.
enum Domain {
    Detached = 0,
    Entry = 1,
    Secret = 2,
}

impl Random {
    /// A stream that belongs to no match, for map generation or simulation.
    pub fn from_seed(seed: u64) -> Self {
        Self::new(seed, Domain::Detached, 0, 0)
    }

    /// The shared stream of the action with this number. It restarts at each, so there is no
    /// position to save. The version would not do: the library's own entries take versions too, so
    /// a player could roll again by reconnecting, and a forger by adding some to a replay.
    pub(crate) fn for_entry(match_seed: u64, action: u64, salt: Option<u64>) -> Self {
        Self::new(match_seed, Domain::Entry, salt.unwrap_or(0), action)
    }

    /// A stream for the library's own secrets, which no game can draw from.
    pub(crate) fn secret(seed: u64) -> Self {
        Self::new(seed, Domain::Secret, 0, 0)
    }

    fn new(seed: u64, domain: Domain, salt: u64, stream: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        key[8] = domain as u8;
        key[16..24].copy_from_slice(&salt.to_le_bytes());
        let mut chacha = ChaCha20Rng::from_seed(key);
        chacha.set_stream(stream);
        Self(chacha)
    }

    /// The next 64 bits.
    pub fn next_u64(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number from `min` up to but not including `max`, without bias.
    pub fn range(&mut self, min: i64, max: i64) -> Result<i64> {
        ensure!(min < max, BadArgument, "the range from {min} up to {max} is empty");
        Ok(min.wrapping_add_unsigned(self.below(max.abs_diff(min))))
    }

    /// A fixed-point number from `min` up to but not including `max`, without bias.
    pub fn fixed_range(&mut self, min: Fixed, max: Fixed) -> Result<Fixed> {
        ensure!(min < max, BadArgument, "the range from {min} up to {max} is empty");
        self.range(min.raw(), max.raw()).map(Fixed::from_raw)
    }

    /// Fills `bytes`, using one 64-bit draw for each eight bytes or part of them.
    pub fn fill(&mut self, bytes: &mut [u8]) {
        for part in bytes.chunks_mut(8) {
            part.copy_from_slice(&self.next_u64().to_le_bytes()[..part.len()]);
        }
    }

    /// A number under `bound`, or 0 if `bound` is 0.
    #[doc(hidden)]
    pub fn below(&mut self, bound: u64) -> u64 {
        // The draw times the bound has the result in its high word. Low words under 2^64 mod bound
        // are the surplus that would favour some results.
        let surplus = bound.wrapping_neg().checked_rem(bound).unwrap_or(0);
        loop {
            let product = u128::from(self.next_u64()) * u128::from(bound);
            if product as u64 >= surplus {
                return (product >> 64) as u64;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seed_zero_is_the_published_chacha20_keystream() {
        let mut bytes = [0; 12];
        Random::from_seed(0).fill(&mut bytes);
        // RFC 8439, appendix A.1, test vector 1.
        assert_eq!(bytes, [0x76, 0xb8, 0xe0, 0xad, 0xa0, 0xf1, 0x3d, 0x90, 0x40, 0x5d, 0x6a, 0xe5]);
    }

    #[test]
    fn rolls_are_pinned() {
        let mut random = Random::for_entry(2024, 7, None);
        assert_eq!(random.next_u64(), 0xd0e7b2d69574df96);
        let dice: Vec<_> = (0..8).map(|_| random.range(1, 7).unwrap()).collect();
        assert_eq!(dice, [4, 1, 2, 5, 6, 4, 4, 6]);
    }

    #[test]
    fn ranges_are_half_open_and_may_span_every_integer() {
        let mut random = Random::from_seed(1);
        assert!((0..100).all(|_| random.range(-3, -2) == Ok(-3)));
        assert!(random.range(i64::MIN, i64::MAX).is_ok());
        assert_eq!(
            random.range(5, 5).unwrap_err().to_string(),
            "the range from 5 up to 5 is empty"
        );
    }

    #[test]
    fn a_fixed_range_has_its_lower_end_and_not_its_upper() {
        let mut random = Random::from_seed(1);
        let mut seen = [0; 3];
        for _ in 0..900 {
            let value = random.fixed_range(Fixed::from_raw(-1), Fixed::from_raw(2)).unwrap();
            seen[(value.raw() + 1) as usize] += 1;
        }
        assert!(seen.iter().all(|count| (250..350).contains(count)), "{seen:?}");
        assert_eq!(
            random.fixed_range(Fixed::ONE, Fixed::HALF).unwrap_err().to_string(),
            "the range from 1 up to 0.5 is empty"
        );
    }

    #[test]
    fn a_bound_that_does_not_divide_the_draw_is_still_fair() {
        // Without rejection, multiples of three would come up half the time.
        let mut random = Random::from_seed(2);
        let multiples = (0..9000).filter(|_| random.below(3 << 62).is_multiple_of(3)).count();
        assert!((2800..3200).contains(&multiples), "{multiples}");
    }
}

//! The simulator's own randomness.

use std::ops::RangeInclusive;
use std::time::Duration;

use instep::Random;

pub const fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

pub const fn secs(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}

pub struct Dice(Random);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Random::from_seed(seed))
    }

    pub fn any(&mut self) -> u64 {
        self.0.next_u64()
    }

    pub fn one_in(&mut self, odds: u64) -> bool {
        self.0.below(odds) == 0
    }

    pub fn within(&mut self, range: RangeInclusive<u64>) -> u64 {
        range.start() + self.0.below(range.end() - range.start() + 1)
    }

    pub fn millis(&mut self, range: RangeInclusive<u64>) -> Duration {
        ms(self.within(range))
    }

    pub fn among<T: Copy, const N: usize>(&mut self, values: [T; N]) -> T {
        values[self.0.below(N as u64) as usize]
    }

    pub fn pick<T>(&mut self, values: impl IntoIterator<Item = T>) -> Option<T> {
        let values = Vec::from_iter(values);
        let index = self.0.below(values.len() as u64);
        values.into_iter().nth(index as usize)
    }

    pub fn bytes(&mut self, count: usize) -> Vec<u8> {
        let mut bytes = vec![0; count];
        self.0.fill(&mut bytes);
        bytes
    }
}

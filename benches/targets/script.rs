//! What the players of the lockstep benchmarks press.

use instep::Random;

pub type Input = [u8; 8];

/// One player's input, frame after frame. A change gives it eight new random bytes.
pub struct Script {
    random: Random,
    change_percent: u64,
    input: Input,
}

impl Script {
    pub fn for_all(
        seed: u64,
        players: usize,
        change_percent: u64,
    ) -> impl ExactSizeIterator<Item = Self> {
        let mut seeds = Random::from_seed(seed);
        (0..players).map(move |_| {
            let mut random = Random::from_seed(seeds.next_u64());
            Self { input: random.next_u64().to_le_bytes(), random, change_percent }
        })
    }

    pub fn next_input(&mut self) -> Input {
        if self.random.below(100) < self.change_percent {
            self.random.fill(&mut self.input);
        }
        self.input
    }
}

//! Seeded arguments of every size, with more than their share of edges.

use instep::{Fixed, Random, Vec2, Vec3};

const CASES: usize = 3000;

pub struct Cases(pub Random);

/// Runs `case` many times.
pub fn for_many(mut case: impl FnMut(&mut Cases)) {
    let mut cases = Cases(Random::from_seed(1));
    (0..CASES).for_each(|_| case(&mut cases));
}

impl Cases {
    pub fn between(&mut self, min: i64, max: i64) -> i64 {
        self.0.range(min, max + 1).unwrap()
    }

    /// A number whose raw value has at most so many bits and a sign.
    pub fn of_bits(&mut self, bits: i64) -> Fixed {
        let shift = self.between(63 - bits, 63);
        let raw = match self.between(0, 7) {
            0 => (i64::MAX >> shift).saturating_add(self.between(-1, 2)),
            1 => (i64::MIN >> shift).saturating_add(self.between(-1, 1)),
            _ => self.0.next_u64() as i64 >> shift,
        };
        Fixed::from_raw(raw)
    }

    pub fn fixed(&mut self) -> Fixed {
        match self.between(0, 39) {
            0 => Fixed::MIN,
            1 => Fixed::MAX,
            2 => Fixed::ZERO,
            _ => self.of_bits(63),
        }
    }

    pub fn vec2(&mut self) -> Vec2 {
        let Vec3 { x, y, .. } = self.vec3();
        Vec2::new(x, y)
    }

    /// Half of them have components of one size.
    pub fn vec3(&mut self) -> Vec3 {
        if self.between(0, 1) == 0 {
            return Vec3::new(self.fixed(), self.fixed(), self.fixed());
        }
        let shift = self.between(0, 63);
        Vec3::from_raw([(); 3].map(|()| self.0.next_u64() as i64 >> shift))
    }
}

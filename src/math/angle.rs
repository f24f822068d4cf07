//! Arc tangent, sine and cosine: the nearest of 128 slopes in an eighth of a turn, and a short
//! series.

use super::Fixed;
use super::root::root;
use super::wide::product;

/// In Q48.
const HALF_PI: i64 = 0x1_921f_b544_42d2;

/// The arc tangent of each 128th from 0 to 1 in Q48, by Euler's series.
static ARC_TANGENTS: [i64; 129] = {
    let mut table = [0; 129];
    let mut rise = 0;
    while rise <= 128 {
        let hypotenuse_squared = 128 * 128 + rise * rise;
        let (mut term, mut even) = ((rise << 55) / hypotenuse_squared, 0);
        while term != 0 {
            table[rise as usize] += term;
            even += 2;
            term = term * rise * rise / hypotenuse_squared * even / (even + 1);
        }
        rise += 1;
    }
    table
};

impl Fixed {
    /// The angle of the point (`x`, `self`), from -π to π, within one unit in the last place. That
    /// of the origin is zero.
    pub fn atan2(self, x: Self) -> Self {
        atan2(self.0, x.0)
    }

    /// The angle from -π/2 to π/2 that has this sine, which is clamped to -1 to 1. It is within one
    /// unit in the last place.
    pub fn asin(self) -> Self {
        let (side, other) = self.sides();
        atan2(side, other)
    }

    /// The angle from 0 to π that has this cosine, which is clamped to -1 to 1. It is within one
    /// unit in the last place.
    pub fn acos(self) -> Self {
        let (side, other) = self.sides();
        atan2(other, side)
    }

    /// This and the other short side of a right triangle whose long side is 1, in Q48.
    fn sides(self) -> (i64, i64) {
        let (side, one) = (self.clamp(-Self::ONE, Self::ONE).0 << 16, 1 << 48);
        (side, root(product(one - side, one + side) as u128))
    }
}

/// The angle of a point whose coordinates have any one scale.
pub fn atan2(y: i64, x: i64) -> Fixed {
    let (rise, run) = (y.unsigned_abs(), x.unsigned_abs());
    let angle = first_octant(rise.min(run), rise.max(run));
    let angle = if rise > run { HALF_PI - angle } else { angle };
    let angle = if x < 0 { 2 * HALF_PI - angle } else { angle };
    let size = (angle + (1 << 15)) >> 16;
    Fixed(if y < 0 { -size } else { size })
}

/// The arc tangent in Q48 of a slope of at most 1, within 2 to the -36.
fn first_octant(rise: u64, run: u64) -> i64 {
    if run == 0 {
        return 0;
    }
    // With 54 bits, nothing below overflows.
    let [rise, run] = [rise, run].map(|side| (side << run.leading_zeros() >> 10) as i64);
    let step = (128 * rise + run / 2) / run;
    // The slope that is left after turning back by that step: under 1/256, in Q39.
    let rest = ((128 * rise - step * run) << 9) / ((128 * run + step * rise) >> 30);
    let cube = (((rest * rest) >> 39) * rest) >> 30;
    ARC_TANGENTS[step as usize] + (rest << 9) - cube / 3
}

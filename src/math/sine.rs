//! Sine, cosine and tangent: the nearest of 1,024 steps round the circle, and a short series.

use super::Fixed;
use super::wide::{high, narrow, quotient};

/// In Q127.
const HALF_PI: u128 = 0xc90f_daa2_2168_c234_c4c6_628b_80dc_1cd1;
/// In Q96, which keeps 64 bits of a turn for the largest angle.
const TURNS_PER_RADIAN: u128 = 0x28be_60db_9391_054a_7f09_d5f4;
/// The radians from one entry of the table to the next, in Q64.
const STEP: i64 = (HALF_PI >> 71) as i64;
/// 1 in Q62, the form of a sine before it is rounded.
pub const UNIT: i64 = 1 << 62;

/// A quarter turn of sines in Q62, by Taylor's series.
static SINES: [i64; 257] = {
    let mut table = [UNIT; 257];
    let mut index = 0;
    while index < 256 {
        let angle = (((HALF_PI >> 9) * index as u128) >> 64) as i64;
        let (mut sum, mut term, mut power) = (0, angle, 1);
        while term != 0 {
            sum += [0, term, 0, -term][power as usize % 4];
            power += 1;
            term = high(term / power, angle) * 4;
        }
        table[index] = sum;
        index += 1;
    }
    table
};

impl Fixed {
    /// The sine of an angle in radians, within one unit in the last place.
    #[inline]
    pub fn sin(self) -> Self {
        Self(round(sin_cos(self).0))
    }

    /// The cosine of an angle in radians, within one unit in the last place.
    #[inline]
    pub fn cos(self) -> Self {
        Self(round(sin_cos(self).1))
    }

    /// The tangent of an angle in radians, within one unit in the last place.
    pub fn tan(self) -> Self {
        let (sin, cos) = sin_cos(self);
        if cos.abs() >= UNIT / 64 {
            return Self(quotient(i128::from(sin) << 32, cos));
        }
        // Near a pole, the cosine has too few good bits to divide by.
        let size = self.0.unsigned_abs();
        let quarter_turn = Self::HALF_PI.0 as u64;
        let pole = HALF_PI.wrapping_mul(((size + quarter_turn / 2) / quarter_turn).into());
        let short_by = pole.wrapping_sub(u128::from(size) << 95) as i128;
        let sign = short_by.signum() * i128::from(self.0.signum());
        Self(narrow(sign * cotangent(short_by.unsigned_abs()), 8))
    }
}

/// The sine and the cosine in Q62, each within 2 to the -57.
#[inline(always)]
pub fn sin_cos(angle: Fixed) -> (i64, i64) {
    // Whole turns fall off the top. The sign is put back last, so that the symmetries are exact.
    let phase = (u128::from(angle.0.unsigned_abs()).wrapping_mul(TURNS_PER_RADIAN) >> 64) as u64;
    let step = (phase.wrapping_add(1 << 53) >> 54) as usize;
    let (step_sin, step_cos) = (sine_at(step), sine_at(step + 256));

    // What is left of the angle, its sine, and 1 minus its cosine, in Q64.
    let rest = high((phase << 10) as i64, STEP);
    let square = high(rest, rest);
    let rest_sin = rest - high(high(rest, square), i64::MAX / 3 - square / 120);
    let rest_versine = (square >> 1) - high(square, square) / 24;

    let sin = step_sin + high(step_cos, rest_sin) - high(step_sin, rest_versine);
    let cos = step_cos - high(step_sin, rest_sin) - high(step_cos, rest_versine);
    (if angle.0 < 0 { -sin } else { sin }, cos)
}

#[inline(always)]
fn sine_at(step: usize) -> i64 {
    let size = SINES[256 - (step % 512).abs_diff(256)];
    if step & 512 == 0 { size } else { -size }
}

/// From Q62 to Q32. It is [`narrow`] for a value that cannot overflow.
#[inline(always)]
fn round(value: i64) -> i64 {
    (value + (1 << 29) + (value >> 63)) >> 30
}

/// `1/x - x/3 - x³/45` in Q40, for a Q127 angle under about 1/64.
fn cotangent(angle: u128) -> i128 {
    let mut remainder = 1 << 96;
    if angle <= remainder {
        return i128::MAX;
    }
    // Long division of 2^167.
    let mut reciprocal = 0;
    for _ in 96..167 {
        (remainder, reciprocal) = (remainder << 1, reciprocal << 1);
        if remainder >= angle {
            (remainder, reciprocal) = (remainder - angle, reciprocal + 1);
        }
    }
    let x = (angle >> 63) as i64;
    reciprocal - i128::from((x / 3 + high(high(x, x), x) / 45) >> 24)
}

//! Sine, cosine and tangent: the nearest of 1,024 steps round the circle, and a short series.

use super::Fixed;
use super::wide::{high, narrow, quotient};

/// In Q127.
const HALF_PI: u128 = 0xc90f_daa2_2168_c234_c4c6_628b_80dc_1cd1;
/// In Q96, which keeps 64 bits of a turn for the largest angle.
const TURNS_PER_RADIAN: u128 = 0x28be_60db_9391_054a_7f09_d5f4;
/// The radians from one entry of the table to the next, in Q64.
const STEP: i64 = (HALF_PI >> 71) as i64;
/// In Q32. A build for size would divide.
const SIXTH: i64 = (1 << 32) / 6;
/// 1 in Q62, the form of a sine before it is rounded.
pub const UNIT: i64 = 1 << 62;

/// A turn of sines in Q62, by Taylor's series.
static SINES: [i64; 1024] = {
    let mut table = [0; 1024];
    (table[256], table[768]) = (UNIT, -UNIT);
    let mut index = 0;
    while index < 256 {
        let angle = (((HALF_PI >> 9) * index as u128) >> 64) as i64;
        let (mut sum, mut term, mut power) = (0, angle, 1);
        while term != 0 {
            sum += [0, term, 0, -term][power as usize % 4];
            power += 1;
            term = high(term / power, angle) * 4;
        }
        (table[index], table[512 - index]) = (sum, sum);
        (table[512 + index], table[(1024 - index) % 1024]) = (-sum, -sum);
        index += 1;
    }
    table
};

impl Fixed {
    /// The sine of an angle in radians, within one unit in the last place.
    #[inline]
    pub fn sin(self) -> Self {
        let sine = quick_sine(phase(self));
        Self(if self.0 < 0 { -sine } else { sine })
    }

    /// The cosine of an angle in radians, within one unit in the last place.
    #[inline]
    pub fn cos(self) -> Self {
        Self(quick_sine(phase(self).wrapping_add(1 << 62)))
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

/// The angle's size as a part of a turn, in Q64: whole turns fall off the top. Callers put the sign
/// back last, so that the symmetries are exact.
#[inline(always)]
fn phase(angle: Fixed) -> u64 {
    (u128::from(angle.0.unsigned_abs()).wrapping_mul(TURNS_PER_RADIAN) >> 64) as u64
}

/// The sine and cosine of the nearest step, and how far the phase is past it, in Q64 steps.
#[inline(always)]
fn nearest_step(phase: u64) -> (i64, i64, i64) {
    let step = (phase.wrapping_add(1 << 53) >> 54) as usize;
    (SINES[step], SINES[(step + 256) % 1024], (phase << 10) as i64)
}

/// The sine in Q32, from 36 good bits, which need no product wider than 64.
#[inline(always)]
fn quick_sine(phase: u64) -> i64 {
    let (sin, cos, past) = nearest_step(phase);
    // sin + x (cos - x (sin/2 + x cos/6)), with x in Q40, the inner sum in Q30 and the outer in
    // Q31.
    let x = ((past >> 32) * (STEP >> 25)) >> 31;
    let bend = (sin >> 33) + ((x * (((cos >> 32) * SIXTH) >> 32)) >> 40);
    let slope = (cos >> 31) - ((x * bend) >> 39);
    (sin + ((x * slope) >> 9) + (1 << 29)) >> 30
}

/// The sine and the cosine in Q62, each within 2 to the -57, for what magnifies their error.
pub fn sin_cos(angle: Fixed) -> (i64, i64) {
    let (step_sin, step_cos, past) = nearest_step(phase(angle));

    // What is left of the angle, its sine, and 1 minus its cosine, in Q64.
    let rest = high(past, STEP);
    let square = high(rest, rest);
    let rest_sin = rest - high(high(rest, square), i64::MAX / 3 - square / 120);
    let rest_versine = (square >> 1) - high(square, square) / 24;

    let sin = step_sin + high(step_cos, rest_sin) - high(step_sin, rest_versine);
    let cos = step_cos - high(step_sin, rest_sin) - high(step_cos, rest_versine);
    (if angle.0 < 0 { -sin } else { sin }, cos)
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

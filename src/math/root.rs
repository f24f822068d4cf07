//! Square roots, always the nearest.

use super::Fixed;

/// 1 over the root of the middle of each 256th from 1/4 to 1, in Q15.
static RECIPROCAL_ROOTS: [u16; 192] = {
    let mut table = [0; 192];
    let mut index = 0;
    while index < table.len() {
        table[index] = ((1 << 39) / (2 * index as u64 + 129)).isqrt() as u16;
        index += 1;
    }
    table
};

impl Fixed {
    /// The nearest value to the square root, or zero for a negative number.
    #[inline]
    pub fn sqrt(self) -> Self {
        Self(root((self.0.max(0) as u128) << 32))
    }
}

/// The nearest integer to the square root, saturated.
#[inline(always)]
pub fn root(square: u128) -> i64 {
    if square == 0 {
        return 0;
    }
    if square >> 126 != 0 {
        return i64::MAX;
    }
    let shift = square.leading_zeros() & !1;
    let surplus = shift / 2 - 1;
    let mut root = (estimate((square << shift >> 64) as u64) + (1 << surplus >> 1)) >> surplus;
    // Newton's method, until the root is proved nearest. Few roots under 2^48 need a step.
    loop {
        let excess = square as i128 - (u128::from(root) * u128::from(root)) as i128;
        if -i128::from(root) < excess && excess <= i128::from(root) {
            return root.min(i64::MAX as u64) as i64;
        }
        let step = (excess.unsigned_abs() / u128::from(root)).div_ceil(2) as u64;
        root = if excess < 0 { root - step } else { root + step };
    }
}

/// About 55 bits of the root, in Q63, of a Q64 number from 1/4 up to 1.
#[inline(always)]
fn estimate(square: u64) -> u64 {
    // Goldschmidt's method doubles the good bits of the root (Q32) and its reciprocal (Q31).
    let mut reciprocal = u64::from(RECIPROCAL_ROOTS[(square >> 56) as usize - 64]) << 16;
    let mut root = ((square >> 32) * reciprocal) >> 31;
    for _ in 0..2 {
        let factor = (3 << 30) - ((root * reciprocal) >> 33);
        root = (root * factor) >> 31;
        reciprocal = (reciprocal * factor) >> 31;
    }
    let excess = square.wrapping_sub(root.wrapping_mul(root)) as i64;
    (root << 31).wrapping_add_signed(((excess >> 8) * reciprocal as i64) >> 25)
}

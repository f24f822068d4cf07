//! Square roots, always the nearest.

use super::Fixed;

/// 1 over the root of each 256th from 1/4 to 1, in Q15.
static RECIPROCAL_ROOTS: [u32; 257] = {
    let mut table = [0; 257];
    let mut index = 64;
    while index <= 256 {
        table[index] = ((1 << 38) / index as u64).isqrt() as u32;
        index += 1;
    }
    table
};

impl Fixed {
    /// The nearest value to the square root, or zero for a negative number.
    #[inline]
    pub fn sqrt(self) -> Self {
        // Zero takes the same path. Told that it cannot occur, the compiler counts zeros on x64
        // with an instruction that waits for the previous call's result.
        let raw = self.0.max(0) as u64;
        let shift = raw.leading_zeros() & 62;
        // The estimate has bits to spare, so the nearest is this one or the next, and the low half
        // of the square says which.
        let root = (estimate(raw << shift) >> (15 + shift / 2)) as i64;
        let excess = ((raw << 32) as i64).wrapping_sub(root.wrapping_mul(root));
        Self(root + i64::from(excess > root))
    }
}

/// The nearest integer to the square root, saturated.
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

/// About 55 bits of the root, in Q63, of a Q64 number from 1/4 up to 1, or of zero.
#[inline(always)]
fn estimate(square: u64) -> u64 {
    // Between two entries of the table, the reciprocal (Q31) and the root (Q32) have 15 good bits.
    let index = (square >> 56) as usize;
    let (before, after) =
        (u64::from(RECIPROCAL_ROOTS[index]), u64::from(RECIPROCAL_ROOTS[index + 1]));
    let reciprocal = (before << 16) - (before - after) * ((square >> 40) & 0xffff);
    let root = ((square >> 32) * reciprocal) >> 31;
    // A step of Goldschmidt's method doubles them, and one of Newton's doubles the root's again.
    let factor = (3 << 30) - ((root * reciprocal) >> 33);
    let (root, reciprocal) = ((root * factor) >> 31, (reciprocal * factor) >> 31);
    let excess = square.wrapping_sub(root.wrapping_mul(root)) as i64;
    (root << 31).wrapping_add_signed(((excess >> 8) * reciprocal as i64) >> 25)
}

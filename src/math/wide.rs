//! Exact intermediate results, and the one way back to 64 bits: round to nearest, with halves away
//! from zero, and saturate.

#[inline]
pub fn product(a: i64, b: i64) -> i128 {
    i128::from(a) * i128::from(b)
}

/// The top half of the product, which is rounded down.
#[inline]
pub const fn high(a: i64, b: i64) -> i64 {
    ((a as i128 * b as i128) >> 64) as i64
}

#[inline]
pub fn saturate(value: i128) -> i64 {
    value.clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

/// `value` over 2 to the `bits`, of which there is at least one.
#[inline]
pub fn narrow(value: i128, bits: u32) -> i64 {
    let half = (1 << (bits - 1)) - i128::from(value < 0);
    saturate(value.saturating_add(half) >> bits)
}

/// Division by zero gives the limit that has the dividend's sign, or zero for zero.
pub fn quotient(dividend: i128, divisor: i64) -> i64 {
    let size = u128::from(divisor.unsigned_abs());
    let nearest = (dividend.unsigned_abs() + size / 2).checked_div(size);
    let magnitude = nearest.unwrap_or(u128::MAX).min(1 << 63) as i128;
    saturate(magnitude * if divisor < 0 { -dividend.signum() } else { dividend.signum() })
}

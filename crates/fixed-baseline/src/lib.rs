//! `fixed_analytics` on raw Q32.32 values.
//!
//! Its functions are generic, so they are compiled in the crate that calls them. This one is built
//! for speed, and the benchmarks, like the plugin, for size.

use fixed::types::I32F32;

/// The sine.
#[inline(never)]
pub fn sin(angle: i64) -> i64 {
    fixed_analytics::sin(I32F32::from_bits(angle)).to_bits()
}

/// The angle of a point.
#[inline(never)]
pub fn atan2(y: i64, x: i64) -> i64 {
    fixed_analytics::atan2(I32F32::from_bits(y), I32F32::from_bits(x)).to_bits()
}

/// The square root, or zero for a negative number.
#[inline(never)]
pub fn sqrt(value: i64) -> i64 {
    fixed_analytics::sqrt(I32F32::from_bits(value)).map_or(0, I32F32::to_bits)
}

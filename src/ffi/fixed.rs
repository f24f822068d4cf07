//! Fixed-point numbers.

use std::ffi::c_char;

use super::args::{self, Buffer, Out};
use super::guard::{guard, total};
use crate::codes::Status;
use crate::math::Fixed;

/// A number times 2 to the 32, whose results are the same on every machine. Compare two as
/// integers. A result is rounded to the nearest value, with halves away from zero, and stops at
/// INT64_MIN or INT64_MAX. docs/fixed-point.md has every edge case.
pub type InstepFixed = i64;

/// 1.
pub const INSTEP_FIXED_ONE: i64 = 4294967296;
/// A quarter turn, in radians.
pub const INSTEP_FIXED_HALF_PI: i64 = 6746518852;
/// A half turn, in radians.
pub const INSTEP_FIXED_PI: i64 = 13493037705;
/// A whole turn, in radians.
pub const INSTEP_FIXED_TAU: i64 = 26986075409;
/// The most bytes that `instep_fixed_format` writes.
pub const INSTEP_FIXED_TEXT_BYTES: u32 = 22;

// The header needs literals.
const _: () = {
    assert!(INSTEP_FIXED_ONE == Fixed::ONE.raw());
    assert!(INSTEP_FIXED_HALF_PI == Fixed::HALF_PI.raw());
    assert!(INSTEP_FIXED_PI == Fixed::PI.raw());
    assert!(INSTEP_FIXED_TAU == Fixed::TAU.raw());
    assert!(INSTEP_FIXED_TEXT_BYTES as usize == "-2147483647.9999999998".len());
};

pub(super) const fn fixed(raw: InstepFixed) -> Fixed {
    Fixed::from_raw(raw)
}

/// A whole number.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_from_int(value: i32) -> InstepFixed {
    total(|| Fixed::from_int(value).raw())
}

/// The whole part, rounded towards zero.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_to_int(value: InstepFixed) -> i32 {
    total(|| fixed(value).to_int())
}

/// The nearest value to a fraction of two integers.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_from_ratio(numerator: i64, denominator: i64) -> InstepFixed {
    total(|| Fixed::from_ratio(numerator, denominator).raw())
}

/// The nearest value, or zero for NaN. It is for tools and constants: the conversion is the same
/// everywhere, but a double that was computed may not be.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_from_double(value: f64) -> InstepFixed {
    total(|| Fixed::from_f64(value).raw())
}

/// The nearest double, for drawing.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_to_double(value: InstepFixed) -> f64 {
    total(|| fixed(value).to_f64())
}

/// Reads a decimal number of any length, such as "-12.5", "+3" or ".25", to the nearest value.
/// Blanks around it are ignored. Other text, or a number out of range, is
/// INSTEP_STATUS_BAD_ARGUMENT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_fixed_parse(
    text: *const c_char,
    text_len: u32,
    value: *mut InstepFixed,
) -> Status {
    guard(|| {
        let value = Out::new("value", value)?;
        value.set(args::text("text", text, text_len)?.parse::<Fixed>()?.raw());
        Ok(())
    })
}

/// Writes the shortest text that parses back to `value`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_fixed_format(
    value: InstepFixed,
    buffer: *mut c_char,
    capacity: u32,
    len: *mut u32,
) -> Status {
    guard(|| Buffer::new(buffer, capacity, len)?.set(fixed(value).to_string().as_bytes()))
}

/// The sum.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_add(a: InstepFixed, b: InstepFixed) -> InstepFixed {
    total(|| (fixed(a) + fixed(b)).raw())
}

/// `a` minus `b`.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_sub(a: InstepFixed, b: InstepFixed) -> InstepFixed {
    total(|| (fixed(a) - fixed(b)).raw())
}

/// The product.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_mul(a: InstepFixed, b: InstepFixed) -> InstepFixed {
    total(|| (fixed(a) * fixed(b)).raw())
}

/// `a` over `b`. Division by zero gives the limit that has the sign of `a`, or zero for zero.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_div(a: InstepFixed, b: InstepFixed) -> InstepFixed {
    total(|| (fixed(a) / fixed(b)).raw())
}

/// The remainder of `a` over `b`, with the sign of `a`, or zero if `b` is zero.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_rem(a: InstepFixed, b: InstepFixed) -> InstepFixed {
    total(|| (fixed(a) % fixed(b)).raw())
}

/// `value * factor / divisor`, rounded once and with no overflow in between.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_mul_div(
    value: InstepFixed,
    factor: InstepFixed,
    divisor: InstepFixed,
) -> InstepFixed {
    total(|| fixed(value).mul_div(fixed(factor), fixed(divisor)).raw())
}

/// The number with the other sign.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_neg(value: InstepFixed) -> InstepFixed {
    total(|| (-fixed(value)).raw())
}

/// The number without its sign.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_abs(value: InstepFixed) -> InstepFixed {
    total(|| fixed(value).abs().raw())
}

/// The lesser.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_min(a: InstepFixed, b: InstepFixed) -> InstepFixed {
    total(|| fixed(a).min(fixed(b)).raw())
}

/// The greater.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_max(a: InstepFixed, b: InstepFixed) -> InstepFixed {
    total(|| fixed(a).max(fixed(b)).raw())
}

/// The nearest value from `min` to `max`, or `min` if that is the greater.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_clamp(
    value: InstepFixed,
    min: InstepFixed,
    max: InstepFixed,
) -> InstepFixed {
    total(|| fixed(value).clamp(fixed(min), fixed(max)).raw())
}

/// Rounds down to a whole number.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_floor(value: InstepFixed) -> InstepFixed {
    total(|| fixed(value).floor().raw())
}

/// Rounds up to a whole number.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_ceil(value: InstepFixed) -> InstepFixed {
    total(|| fixed(value).ceil().raw())
}

/// Rounds to the nearest whole number, with halves away from zero.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_round(value: InstepFixed) -> InstepFixed {
    total(|| fixed(value).round().raw())
}

/// Rounds towards zero, to a whole number.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_trunc(value: InstepFixed) -> InstepFixed {
    total(|| fixed(value).trunc().raw())
}

/// The square root, or zero for a negative number.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_sqrt(value: InstepFixed) -> InstepFixed {
    total(|| fixed(value).sqrt().raw())
}

/// The value that is the fraction `t` of the way from `a` to `b`. `t` is clamped to 0 to 1.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_lerp(a: InstepFixed, b: InstepFixed, t: InstepFixed) -> InstepFixed {
    total(|| fixed(a).lerp(fixed(b), fixed(t)).raw())
}

/// The sine of an angle in radians, within one unit in the last place.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_sin(angle: InstepFixed) -> InstepFixed {
    total(|| fixed(angle).sin().raw())
}

/// The cosine of an angle in radians, within one unit in the last place.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_cos(angle: InstepFixed) -> InstepFixed {
    total(|| fixed(angle).cos().raw())
}

/// The tangent of an angle in radians, within one unit in the last place.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_tan(angle: InstepFixed) -> InstepFixed {
    total(|| fixed(angle).tan().raw())
}

/// The angle from -pi/2 to pi/2 that has this sine, which is clamped to -1 to 1.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_asin(sine: InstepFixed) -> InstepFixed {
    total(|| fixed(sine).asin().raw())
}

/// The angle from 0 to pi that has this cosine, which is clamped to -1 to 1.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_acos(cosine: InstepFixed) -> InstepFixed {
    total(|| fixed(cosine).acos().raw())
}

/// The angle of a point, from -pi to pi. That of the origin is zero.
#[unsafe(no_mangle)]
pub extern "C" fn instep_fixed_atan2(y: InstepFixed, x: InstepFixed) -> InstepFixed {
    total(|| fixed(y).atan2(fixed(x)).raw())
}

//! The number, and its arithmetic.

use std::iter::Sum;
use std::ops::{
    Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Rem, RemAssign, Sub, SubAssign,
};

use serde::{Deserialize, Serialize};

use super::wide::{narrow, product, quotient, saturate};

const FRACTION: i64 = (1 << 32) - 1;

/// A number with 32 bits on each side of the point, whose results are the same on every machine.
///
/// Nothing panics. A result is rounded to the nearest value, with halves away from zero, and stops
/// at [`MIN`](Self::MIN) or [`MAX`](Self::MAX). `docs/fixed-point.md` has every edge case.
///
/// ```
/// use instep::Fixed;
///
/// let speed: Fixed = "2.5".parse()?;
/// assert_eq!((speed * Fixed::from_ratio(1, 4)).to_string(), "0.625");
/// assert_eq!(speed / Fixed::ZERO, Fixed::MAX);
/// # Ok::<(), instep::Error>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
#[repr(transparent)]
#[must_use]
pub struct Fixed(pub(super) i64);

impl Fixed {
    /// 0.
    pub const ZERO: Self = Self(0);
    /// 0.5.
    pub const HALF: Self = Self(1 << 31);
    /// 1.
    pub const ONE: Self = Self(1 << 32);
    /// The unit in the last place: 2 to the -32.
    pub const EPSILON: Self = Self(1);
    /// -2,147,483,648.
    pub const MIN: Self = Self(i64::MIN);
    /// One unit under 2,147,483,648.
    pub const MAX: Self = Self(i64::MAX);
    /// A quarter turn, in radians.
    pub const HALF_PI: Self = Self(6_746_518_852);
    /// A half turn, in radians.
    pub const PI: Self = Self(13_493_037_705);
    /// A whole turn, in radians.
    pub const TAU: Self = Self(26_986_075_409);

    /// The number that is `raw` over 2 to the 32.
    pub const fn from_raw(raw: i64) -> Self {
        Self(raw)
    }

    /// The number times 2 to the 32: what to store and to send.
    pub const fn raw(self) -> i64 {
        self.0
    }

    /// A whole number.
    pub const fn from_int(value: i32) -> Self {
        Self((value as i64) << 32)
    }

    /// The whole part, rounded towards zero.
    pub const fn to_int(self) -> i32 {
        (self.0 / Self::ONE.0) as i32
    }

    /// The nearest value to a fraction.
    pub fn from_ratio(numerator: i64, denominator: i64) -> Self {
        Self(numerator) / Self(denominator)
    }

    /// The nearest value, or zero for NaN. It is for tools and constants: the conversion is the
    /// same everywhere, but a float that was computed may not be.
    pub fn from_f64(value: f64) -> Self {
        // `f64::round` is the C library's, and MinGW's rounds up from just under a half. Each step
        // here is exact.
        let scaled = value * Self::ONE.0 as f64;
        let whole = scaled as i64;
        Self(whole.saturating_add(((scaled - whole as f64) * 2.0) as i64))
    }

    /// The nearest float, for drawing.
    pub fn to_f64(self) -> f64 {
        self.0 as f64 / Self::ONE.0 as f64
    }

    /// `self * factor / divisor`, rounded once and with no overflow in between.
    pub fn mul_div(self, factor: Self, divisor: Self) -> Self {
        Self(quotient(product(self.0, factor.0), divisor.0))
    }

    /// The number without its sign.
    pub const fn abs(self) -> Self {
        Self(self.0.saturating_abs())
    }

    /// The nearest value from `min` to `max`, or `min` if that is the greater.
    pub fn clamp(self, min: Self, max: Self) -> Self {
        self.min(max).max(min)
    }

    /// Rounds down to a whole number.
    pub const fn floor(self) -> Self {
        Self(self.0 & !FRACTION)
    }

    /// Rounds up to a whole number.
    pub fn ceil(self) -> Self {
        Self(saturate((i128::from(self.0) + i128::from(FRACTION)) >> 32 << 32))
    }

    /// Rounds to the nearest whole number, with halves away from zero.
    pub fn round(self) -> Self {
        Self(narrow(self.0.into(), 32).saturating_mul(Self::ONE.0))
    }

    /// Rounds towards zero, to a whole number.
    pub const fn trunc(self) -> Self {
        Self::from_int(self.to_int())
    }

    /// The value that is the fraction `t` of the way to `to`. `t` is clamped to 0 to 1.
    pub fn lerp(self, to: Self, t: Self) -> Self {
        let t = t.clamp(Self::ZERO, Self::ONE).0;
        Self(narrow(product(self.0, Self::ONE.0 - t) + product(to.0, t), 32))
    }
}

impl From<i32> for Fixed {
    fn from(value: i32) -> Self {
        Self::from_int(value)
    }
}

impl Neg for Fixed {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(self.0.saturating_neg())
    }
}

impl Sum for Fixed {
    fn sum<I: Iterator<Item = Self>>(values: I) -> Self {
        values.fold(Self::ZERO, Add::add)
    }
}

/// Implements an operator and its assigning form.
macro_rules! operator {
    ($trait:ident::$method:ident, $assign_trait:ident::$assign:ident,
     |$a:ident: $left:ty, $b:ident: $right:ty| $result:expr) => {
        impl $trait<$right> for $left {
            type Output = Self;

            #[inline]
            fn $method(self, $b: $right) -> Self {
                let $a = self;
                $result
            }
        }

        impl $assign_trait<$right> for $left {
            #[inline]
            fn $assign(&mut self, other: $right) {
                *self = $trait::$method(*self, other);
            }
        }
    };
}

pub(super) use operator;

operator!(Add::add, AddAssign::add_assign, |a: Fixed, b: Fixed| Self(a.0.saturating_add(b.0)));
operator!(Sub::sub, SubAssign::sub_assign, |a: Fixed, b: Fixed| Self(a.0.saturating_sub(b.0)));
operator!(Mul::mul, MulAssign::mul_assign, |a: Fixed, b: Fixed| {
    Self(narrow(product(a.0, b.0), 32))
});
operator!(Div::div, DivAssign::div_assign, |a: Fixed, b: Fixed| a.mul_div(Self::ONE, b));
operator!(Rem::rem, RemAssign::rem_assign, |a: Fixed, b: Fixed| {
    Self(a.0.checked_rem(b.0).unwrap_or(0))
});

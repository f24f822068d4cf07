//! Real numbers with 256 bits after the point.

use std::fmt::Debug;
use std::ops::{Add, Div, Mul, Neg, Sub};
use std::sync::LazyLock;

use instep::Fixed;
use num_bigint::BigInt;

const BITS: usize = 256;

/// By the Gauss-Legendre iteration.
pub static PI: LazyLock<Real> = LazyLock::new(|| {
    let (mut a, mut b, mut t) = (int(1), (int(1) / int(2)).sqrt(), int(1) / int(4));
    for round in 0..8 {
        let mean = (a.clone() + b.clone()) / int(2);
        t = t - (a.clone() - mean.clone()).squared() * int(1 << round);
        (a, b) = (mean, (a * b).sqrt());
    }
    (a + b).squared() / (t * int(4))
});

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Real(BigInt);

pub fn real(value: Fixed) -> Real {
    Real(BigInt::from(value.raw()) << (BITS - 32))
}

pub fn int(value: impl Into<BigInt>) -> Real {
    Real(value.into() << BITS)
}

impl Real {
    pub fn abs(&self) -> Self {
        Self(self.0.magnitude().clone().into())
    }

    pub fn squared(&self) -> Self {
        self.clone() * self.clone()
    }

    pub fn sqrt(self) -> Self {
        Self((self.0 << BITS).sqrt())
    }

    pub fn floor(&self) -> Self {
        int(&self.0 >> BITS)
    }

    /// By Taylor's series over a whole turn.
    pub fn sin_cos(&self) -> (Self, Self) {
        let angle = Self(&self.0 % (&PI.0 * 2));
        let (mut sin, mut cos, mut term, mut power) = (int(0), int(0), int(1), 0);
        while term != int(0) {
            match power % 4 {
                0 => cos.0 += &term.0,
                1 => sin.0 += &term.0,
                2 => cos.0 -= &term.0,
                _ => sin.0 -= &term.0,
            }
            power += 1;
            term = Self((term * angle.clone()).0 / power);
        }
        (sin, cos)
    }

    /// The nearest value in range, with halves away from zero.
    pub fn nearest(&self) -> Fixed {
        let size: BigInt = ((self.abs().0 >> (BITS - 33)) + 1) >> 1;
        Fixed::from_raw(match self.0 < BigInt::ZERO {
            true => i64::try_from(-size).unwrap_or(i64::MIN),
            false => i64::try_from(size).unwrap_or(i64::MAX),
        })
    }

    /// Its size in units in the last place.
    pub fn units(&self) -> f64 {
        (self.abs() * int(1_i64 << 32)).nearest().to_f64()
    }

    /// Fails unless `result` is within so many units of this number, or of the limit that it is
    /// past.
    #[track_caller]
    pub fn assert_near(self, result: Fixed, units: f64, arguments: impl Debug) {
        let error = (self.clamp(real(Fixed::MIN), real(Fixed::MAX)) - real(result)).units();
        assert!(error <= units, "{result} is {error} units off, for {arguments:?}");
    }
}

impl Add for Real {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Real {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Mul for Real {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self((self.0 * other.0) >> BITS)
    }
}

impl Div for Real {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        Self((self.0 << BITS) / other.0)
    }
}

impl Neg for Real {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

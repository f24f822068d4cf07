//! Vectors in the plane and in space.

use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use serde::{Deserialize, Serialize};

use super::angle::atan2;
use super::components::{self, cross, direction, dot};
use super::fixed::{Fixed, operator};
use super::sine::{UNIT, sin_cos};
use super::wide::{narrow, product};

/// Defines a vector, with all that does not depend on its size.
macro_rules! vector {
    ($(#[$doc:meta])* $name:ident, $size:literal: $($axis:ident),+) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[repr(C)]
        #[must_use]
        pub struct $name {
            $(#[doc = concat!("The ", stringify!($axis), " component.")] pub $axis: Fixed,)+
        }

        impl $name {
            /// The origin.
            pub const ZERO: Self = Self { $($axis: Fixed::ZERO),+ };

            /// The vector with these components.
            pub const fn new($($axis: Fixed),+) -> Self {
                Self { $($axis),+ }
            }

            /// [`Fixed::from_raw`] of each component.
            pub const fn from_raw([$($axis),+]: [i64; $size]) -> Self {
                Self { $($axis: Fixed($axis)),+ }
            }

            /// [`Fixed::raw`] of each component.
            pub const fn raw(self) -> [i64; $size] {
                [$(self.$axis.0),+]
            }

            /// The dot product, rounded once.
            pub fn dot(self, other: Self) -> Fixed {
                Fixed(narrow(dot(&self.raw(), &other.raw()), 32))
            }

            /// The nearest value to the length, even if its square is out of range.
            pub fn length(self) -> Fixed {
                Fixed(components::length(&self.raw()))
            }

            /// The length of the way to `other`.
            pub fn distance(self, other: Self) -> Fixed {
                (other - self).length()
            }

            /// The same direction with a length of 1. Zero stays zero.
            pub fn normalize(self) -> Self {
                self.with_length(Fixed::ONE)
            }

            /// The same direction with this length, or the opposite if it is negative. Zero stays
            /// zero.
            pub fn with_length(self, length: Fixed) -> Self {
                Self::from_raw(components::with_length(self.raw(), length.0))
            }

            /// [`Fixed::lerp`] of each component.
            pub fn lerp(self, to: Self, t: Fixed) -> Self {
                Self { $($axis: self.$axis.lerp(to.$axis, t)),+ }
            }

            /// The point that is `step` nearer to `target`, or exactly `target` if it is within
            /// reach. A negative step moves away.
            pub fn move_towards(self, target: Self, step: Fixed) -> Self {
                Self::from_raw(components::move_towards(self.raw(), target.raw(), step.0))
            }
        }

        impl Neg for $name {
            type Output = Self;

            fn neg(self) -> Self {
                Self { $($axis: -self.$axis),+ }
            }
        }

        operator!(Add::add, AddAssign::add_assign, |a: $name, b: $name| {
            Self { $($axis: a.$axis + b.$axis),+ }
        });
        operator!(Sub::sub, SubAssign::sub_assign, |a: $name, b: $name| {
            Self { $($axis: a.$axis - b.$axis),+ }
        });
        operator!(Mul::mul, MulAssign::mul_assign, |a: $name, b: Fixed| {
            Self { $($axis: a.$axis * b),+ }
        });
        operator!(Div::div, DivAssign::div_assign, |a: $name, b: Fixed| {
            Self { $($axis: a.$axis / b),+ }
        });
    };
}

vector! {
    /// A point or a direction in the plane. It rounds and saturates as [`Fixed`] does.
    Vec2, 2: x, y
}

vector! {
    /// A point or a direction in space. It rounds and saturates as [`Fixed`] does.
    Vec3, 3: x, y, z
}

impl Vec2 {
    /// The cross product, rounded once. It is positive if the shorter turn to `other` is from x
    /// towards y.
    pub fn cross(self, other: Self) -> Fixed {
        Fixed(narrow(cross(self.raw(), other.raw()), 32))
    }

    /// Turns by an angle in radians, from x towards y.
    pub fn rotate(self, angle: Fixed) -> Self {
        let (sin, cos) = sin_cos(angle);
        Self::from_raw([[cos, -sin], [sin, cos]].map(|row| narrow(dot(&row, &self.raw()), 62)))
    }

    /// The angle from the x axis, from -π to π.
    pub fn angle(self) -> Fixed {
        self.y.atan2(self.x)
    }

    /// The turn to the direction of `other`, from -π to π, or zero if either is zero.
    pub fn angle_to(self, other: Self) -> Fixed {
        let (from, to) = (direction(self.raw()), direction(other.raw()));
        let size = atan2(narrow(cross(from, to), 63).abs(), narrow(dot(&from, &to), 63));
        // Next to a half turn, only the exact product knows which way is shorter.
        if cross(self.raw(), other.raw()) < 0 { -size } else { size }
    }
}

impl Vec3 {
    /// The cross product, with each component rounded once.
    pub fn cross(self, other: Self) -> Self {
        Self::from_raw(cross_in_space(self.raw(), other.raw(), 32))
    }

    /// Turns by an angle in radians about an axis of any length: about z, that is from x towards y.
    /// A zero axis changes nothing.
    pub fn rotate(self, axis: Self, angle: Fixed) -> Self {
        if axis == Self::ZERO {
            return self;
        }
        // Rodrigues' matrix, in Q62. Each row is a part that turns and a part along the axis.
        let times = |a, b| narrow(product(a, b), 62);
        let (sin, cos) = sin_cos(angle);
        let axis = components::with_length(axis.raw(), UNIT);
        let [x, y, z] = axis.map(|part| times(part, sin));
        let rows = [([cos, -z, y], axis[0]), ([z, cos, -x], axis[1]), ([-y, x, cos], axis[2])];
        Self::from_raw(rows.map(|(turning, share)| {
            let row = [0, 1, 2].map(|column| {
                let along = times(axis[column], share);
                turning[column] - times(along, cos) + along
            });
            narrow(dot(&row, &self.raw()), 62)
        }))
    }

    /// The angle to the direction of `other`, from 0 to π, or zero if either is zero.
    pub fn angle_to(self, other: Self) -> Fixed {
        let (from, to) = (direction(self.raw()), direction(other.raw()));
        atan2(components::length(&cross_in_space(from, to, 63)), narrow(dot(&from, &to), 63))
    }
}

/// The cross product over 2 to the `bits`.
fn cross_in_space([ax, ay, az]: [i64; 3], [bx, by, bz]: [i64; 3], bits: u32) -> [i64; 3] {
    [cross([ay, az], [by, bz]), cross([az, ax], [bz, bx]), cross([ax, ay], [bx, by])]
        .map(|part| narrow(part, bits))
}

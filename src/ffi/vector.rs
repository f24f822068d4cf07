//! Vectors of fixed-point numbers.

use super::fixed::{InstepFixed, fixed};
use super::guard::total;
use crate::math::{Vec2, Vec3};

/// A point or a direction in the plane.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct InstepVec2 {
    pub x: InstepFixed,
    pub y: InstepFixed,
}

pub(super) fn vec2(InstepVec2 { x, y }: InstepVec2) -> Vec2 {
    Vec2::from_raw([x, y])
}

impl From<Vec2> for InstepVec2 {
    fn from(vector: Vec2) -> Self {
        let [x, y] = vector.raw();
        Self { x, y }
    }
}

/// A point or a direction in space.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct InstepVec3 {
    pub x: InstepFixed,
    pub y: InstepFixed,
    pub z: InstepFixed,
}

pub(super) fn vec3(InstepVec3 { x, y, z }: InstepVec3) -> Vec3 {
    Vec3::from_raw([x, y, z])
}

impl From<Vec3> for InstepVec3 {
    fn from(vector: Vec3) -> Self {
        let [x, y, z] = vector.raw();
        Self { x, y, z }
    }
}

/// The sum.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vec2_add(a: InstepVec2, b: InstepVec2) -> InstepVec2 {
    total(|| (vec2(a) + vec2(b)).into())
}

/// `a` minus `b`.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vec2_sub(a: InstepVec2, b: InstepVec2) -> InstepVec2 {
    total(|| (vec2(a) - vec2(b)).into())
}

/// Multiplies each component.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vec2_mul(vector: InstepVec2, factor: InstepFixed) -> InstepVec2 {
    total(|| (vec2(vector) * fixed(factor)).into())
}

/// Divides each component.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vec2_div(vector: InstepVec2, divisor: InstepFixed) -> InstepVec2 {
    total(|| (vec2(vector) / fixed(divisor)).into())
}

/// The dot product, rounded once.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vec2_dot(a: InstepVec2, b: InstepVec2) -> InstepFixed {
    total(|| vec2(a).dot(vec2(b)).raw())
}

/// The cross product, rounded once. It is positive if the shorter turn from `a` to `b` is from x
/// towards y.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vec2_cross(a: InstepVec2, b: InstepVec2) -> InstepFixed {
    total(|| vec2(a).cross(vec2(b)).raw())
}

/// The length, even if its square is out of range.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vec2_length(vector: InstepVec2) -> InstepFixed {
    total(|| vec2(vector).length().raw())
}

/// The length of the way from `a` to `b`.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vec2_distance(a: InstepVec2, b: InstepVec2) -> InstepFixed {
    total(|| vec2(a).distance(vec2(b)).raw())
}

/// The same direction with a length of 1. Zero stays zero.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vec2_normalize(vector: InstepVec2) -> InstepVec2 {
    total(|| vec2(vector).normalize().into())
}

/// The same direction with this length, or the opposite if it is negative. Zero stays zero.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vec2_with_length(vector: InstepVec2, length: InstepFixed) -> InstepVec2 {
    total(|| vec2(vector).with_length(fixed(length)).into())
}

/// `instep_fixed_lerp` of each component.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vec2_lerp(a: InstepVec2, b: InstepVec2, t: InstepFixed) -> InstepVec2 {
    total(|| vec2(a).lerp(vec2(b), fixed(t)).into())
}

/// The point that is `step` nearer to `target`, or exactly `target` if it is within reach. A
/// negative step moves away.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vec2_move_towards(
    point: InstepVec2,
    target: InstepVec2,
    step: InstepFixed,
) -> InstepVec2 {
    total(|| vec2(point).move_towards(vec2(target), fixed(step)).into())
}

/// Turns by an angle in radians, from x towards y.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vec2_rotate(vector: InstepVec2, angle: InstepFixed) -> InstepVec2 {
    total(|| vec2(vector).rotate(fixed(angle)).into())
}

/// The angle from the x axis, from -pi to pi.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vec2_angle(vector: InstepVec2) -> InstepFixed {
    total(|| vec2(vector).angle().raw())
}

/// The turn from the direction of `a` to that of `b`, from -pi to pi, or zero if either is zero.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vec2_angle_to(a: InstepVec2, b: InstepVec2) -> InstepFixed {
    total(|| vec2(a).angle_to(vec2(b)).raw())
}

/// The sum.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vec3_add(a: InstepVec3, b: InstepVec3) -> InstepVec3 {
    total(|| (vec3(a) + vec3(b)).into())
}

/// `a` minus `b`.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vec3_sub(a: InstepVec3, b: InstepVec3) -> InstepVec3 {
    total(|| (vec3(a) - vec3(b)).into())
}

/// Multiplies each component.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vec3_mul(vector: InstepVec3, factor: InstepFixed) -> InstepVec3 {
    total(|| (vec3(vector) * fixed(factor)).into())
}

/// Divides each component.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vec3_div(vector: InstepVec3, divisor: InstepFixed) -> InstepVec3 {
    total(|| (vec3(vector) / fixed(divisor)).into())
}

/// The dot product, rounded once.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vec3_dot(a: InstepVec3, b: InstepVec3) -> InstepFixed {
    total(|| vec3(a).dot(vec3(b)).raw())
}

/// The cross product, with each component rounded once.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vec3_cross(a: InstepVec3, b: InstepVec3) -> InstepVec3 {
    total(|| vec3(a).cross(vec3(b)).into())
}

/// The length, even if its square is out of range.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vec3_length(vector: InstepVec3) -> InstepFixed {
    total(|| vec3(vector).length().raw())
}

/// The length of the way from `a` to `b`.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vec3_distance(a: InstepVec3, b: InstepVec3) -> InstepFixed {
    total(|| vec3(a).distance(vec3(b)).raw())
}

/// The same direction with a length of 1. Zero stays zero.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vec3_normalize(vector: InstepVec3) -> InstepVec3 {
    total(|| vec3(vector).normalize().into())
}

/// The same direction with this length, or the opposite if it is negative. Zero stays zero.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vec3_with_length(vector: InstepVec3, length: InstepFixed) -> InstepVec3 {
    total(|| vec3(vector).with_length(fixed(length)).into())
}

/// `instep_fixed_lerp` of each component.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vec3_lerp(a: InstepVec3, b: InstepVec3, t: InstepFixed) -> InstepVec3 {
    total(|| vec3(a).lerp(vec3(b), fixed(t)).into())
}

/// The point that is `step` nearer to `target`, or exactly `target` if it is within reach. A
/// negative step moves away.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vec3_move_towards(
    point: InstepVec3,
    target: InstepVec3,
    step: InstepFixed,
) -> InstepVec3 {
    total(|| vec3(point).move_towards(vec3(target), fixed(step)).into())
}

/// Turns by an angle in radians about an axis of any length: about z, that is from x towards y. A
/// zero axis changes nothing.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vec3_rotate(
    vector: InstepVec3,
    axis: InstepVec3,
    angle: InstepFixed,
) -> InstepVec3 {
    total(|| vec3(vector).rotate(vec3(axis), fixed(angle)).into())
}

/// The angle between two directions, from 0 to pi, or zero if either is zero.
#[unsafe(no_mangle)]
pub extern "C" fn instep_vec3_angle_to(a: InstepVec3, b: InstepVec3) -> InstepFixed {
    total(|| vec3(a).angle_to(vec3(b)).raw())
}

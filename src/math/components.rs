//! What vectors of any size do alike, on their raw components.

use std::array;

use super::root::root;
use super::wide::{product, quotient};

/// The exact dot product, or a limit if it is far past what any result can hold.
#[inline]
pub fn dot(a: &[i64], b: &[i64]) -> i128 {
    a.iter().zip(b).fold(0, |sum, (&a, &b)| sum.saturating_add(product(a, b)))
}

/// The exact cross product of two vectors in a plane.
#[inline]
pub fn cross([ax, ay]: [i64; 2], [bx, by]: [i64; 2]) -> i128 {
    product(ax, by) - product(ay, bx)
}

pub fn length(vector: &[i64]) -> i64 {
    root(dot(vector, vector) as u128)
}

/// The same direction, with 62 bits in its largest component. The shortest vector then has as
/// precise a length as any, and the longest has one that fits.
pub fn direction<const N: usize>(vector: [i64; N]) -> [i64; N] {
    let zeros = vector.iter().fold(0, |bits, part| bits | part.unsigned_abs()).leading_zeros();
    vector.map(|part| if zeros < 2 { part / (4 >> zeros) } else { part << (zeros - 2) })
}

/// Zero stays zero.
pub fn with_length<const N: usize>(vector: [i64; N], wanted: i64) -> [i64; N] {
    let direction = direction(vector);
    let length = length(&direction);
    direction.map(|part| quotient(product(part, wanted), length))
}

pub fn move_towards<const N: usize>(from: [i64; N], to: [i64; N], step: i64) -> [i64; N] {
    let mut way: [_; N] = array::from_fn(|axis| to[axis].saturating_sub(from[axis]));
    match length(&way) {
        // The way may have saturated, and half of it cannot.
        i64::MAX => way = array::from_fn(|axis| to[axis] / 2 - from[axis] / 2),
        distance if distance <= step => return to,
        _ => {}
    }
    let stride = with_length(way, step);
    array::from_fn(|axis| from[axis].saturating_add(stride[axis]))
}

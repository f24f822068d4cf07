use instep::Fixed;

use crate::cases::for_many;
use crate::exact::{PI, Real, int, real};

// In units in the last place. Rounding alone costs a half.
const SINE_BOUND: f64 = 0.55;
const TANGENT_BOUND: f64 = 0.6;
pub const ANGLE_BOUND: f64 = 0.6;

fn check_angle(angle: Fixed) {
    let (sin, cos) = real(angle).sin_cos();
    (sin.clone() / cos.clone()).assert_near(angle.tan(), TANGENT_BOUND, angle);
    sin.assert_near(angle.sin(), SINE_BOUND, angle);
    cos.assert_near(angle.cos(), SINE_BOUND, angle);
}

/// Fails unless `angle` is that of the point, and on the same side of the x axis.
#[track_caller]
pub fn assert_points_at(angle: Fixed, y: Real, x: Real) {
    if y == int(0) && x == int(0) {
        return assert_eq!(angle, Fixed::ZERO);
    }
    assert!(angle.abs() <= Fixed::PI);
    assert!(angle == Fixed::ZERO || (angle < Fixed::ZERO) == (y < int(0)), "{angle}");
    // The point as seen along that angle. So small a tangent is its own angle.
    let (sin, cos) = real(angle).sin_cos();
    let ahead = x.clone() * cos.clone() + y.clone() * sin.clone();
    assert!(ahead > int(0), "{angle} points away");
    let error = ((y * cos - x * sin) / ahead).units();
    assert!(error <= ANGLE_BOUND, "{angle} is {error} units off");
}

#[test]
fn angles_of_every_size_are_accurate() {
    for_many(|cases| check_angle(cases.fixed()));
}

#[test]
fn every_entry_of_the_table_is_accurate_to_its_edges() {
    for half_step in 0..2048 {
        let angle = (PI.clone() * int(half_step) / int(1024)).nearest();
        check_angle(angle - Fixed::EPSILON);
        check_angle(angle + Fixed::EPSILON);
    }
}

#[test]
fn the_tangent_is_accurate_beside_near_and_distant_poles() {
    for_many(|cases| {
        let pole = PI.clone() * (int(cases.of_bits(29).raw()) + real(Fixed::HALF));
        check_angle(pole.nearest() + cases.of_bits(28));
    });
}

#[test]
fn symmetries_and_right_angles_are_exact() {
    for_many(|cases| {
        let value = cases.of_bits(62);
        assert_eq!((-value).sin(), -value.sin());
        assert_eq!((-value).cos(), value.cos());
        assert_eq!((-value).asin(), -value.asin());
    });
    assert_eq!((Fixed::ZERO.sin(), Fixed::ZERO.cos()), (Fixed::ZERO, Fixed::ONE));
    assert_eq!((Fixed::HALF_PI.sin(), Fixed::HALF_PI.cos()), (Fixed::ONE, Fixed::ZERO));
    assert_eq!((Fixed::PI.sin(), Fixed::PI.cos()), (Fixed::ZERO, -Fixed::ONE));
    assert_eq!((Fixed::ONE.asin(), (-Fixed::ONE).acos()), (Fixed::HALF_PI, Fixed::PI));
}

#[test]
fn atan2_is_accurate_for_points_of_every_size() {
    for_many(|cases| {
        let point = cases.vec2();
        assert_points_at(point.y.atan2(point.x), real(point.y), real(point.x));
    });
}

#[test]
fn every_slope_of_the_table_is_accurate_to_its_edges() {
    let run = Fixed::from_int(256);
    for half_step in (0..=256).map(Fixed::from_int) {
        for rise in [half_step - Fixed::EPSILON, half_step] {
            assert_points_at(rise.atan2(run), real(rise), real(run));
        }
    }
}

#[test]
fn asin_and_acos_are_accurate_up_to_their_ends_and_clamp_past_them() {
    for_many(|cases| {
        let offset = cases.of_bits(32);
        for value in [offset, Fixed::ONE - offset, offset - Fixed::ONE] {
            let side = real(value).clamp(int(-1), int(1));
            let other = (int(1) - side.squared()).sqrt();
            assert_points_at(value.asin(), side.clone(), other.clone());
            assert_points_at(value.acos(), other, side);
        }
    });
}

use instep::Fixed;

use crate::cases::for_many;
use crate::exact::{PI, Real, int, real};

#[test]
fn the_constants_are_the_nearest() {
    assert_eq!(Fixed::HALF_PI, (PI.clone() / int(2)).nearest());
    assert_eq!(Fixed::PI, PI.nearest());
    assert_eq!(Fixed::TAU, (PI.clone() * int(2)).nearest());
}

#[test]
fn arithmetic_gives_the_nearest_value_in_range() {
    for_many(|cases| {
        let (a, b, c) = (cases.fixed(), cases.fixed(), cases.fixed());
        assert_eq!(a + b, (real(a) + real(b)).nearest(), "{a} + {b}");
        assert_eq!(a - b, (real(a) - real(b)).nearest(), "{a} - {b}");
        assert_eq!(a * b, (real(a) * real(b)).nearest(), "{a} * {b}");
        assert_eq!(-a, (-real(a)).nearest());
        assert_eq!(a.abs(), real(a).abs().nearest());
        if b != Fixed::ZERO {
            assert_eq!(a / b, (real(a) / real(b)).nearest(), "{a} / {b}");
            assert_eq!(Fixed::from_ratio(a.raw(), b.raw()), a / b);
            assert_eq!(a.mul_div(c, b), (real(a) * real(c) / real(b)).nearest(), "{a} {c} {b}");
            assert_eq!(i128::from((a % b).raw()), i128::from(a.raw()) % i128::from(b.raw()));
        }
    });
}

#[test]
fn division_by_zero_gives_a_limit_or_zero() {
    let results = [-Fixed::EPSILON, Fixed::ZERO, Fixed::EPSILON].map(|it| it / Fixed::ZERO);
    assert_eq!(results, [Fixed::MIN, Fixed::ZERO, Fixed::MAX]);
    assert_eq!(Fixed::PI % Fixed::ZERO, Fixed::ZERO);
    assert_eq!(Fixed::MIN % -Fixed::EPSILON, Fixed::ZERO);
}

#[test]
fn whole_numbers_are_rounded_each_way() {
    for_many(|cases| {
        let value = cases.fixed();
        let signed = |size: Real| if value < Fixed::ZERO { -size } else { size };
        assert_eq!(value.floor(), real(value).floor().nearest());
        assert_eq!(value.ceil(), (-(-real(value)).floor()).nearest());
        assert_eq!(value.trunc(), signed(real(value).abs().floor()).nearest());
        assert_eq!(
            value.round(),
            signed((real(value).abs() + real(Fixed::HALF)).floor()).nearest()
        );
        assert_eq!(Fixed::from(value.to_int()), value.trunc());
    });
}

#[test]
fn lerp_is_the_nearest_between_any_two_ends() {
    for_many(|cases| {
        let (from, to, t) = (cases.fixed(), cases.fixed(), cases.of_bits(33));
        let exact = real(from) + (real(to) - real(from)) * real(t).clamp(int(0), int(1));
        assert_eq!(from.lerp(to, t), exact.nearest(), "{from} {to} {t}");
    });
}

#[test]
fn a_root_is_the_nearest_on_both_sides_of_each_rounding_point() {
    for_many(|cases| {
        let halfway = real(cases.of_bits(48)) + real(Fixed::EPSILON) / int(2);
        let edge = halfway.squared().nearest();
        for value in [cases.fixed(), edge - Fixed::EPSILON, edge, edge + Fixed::EPSILON] {
            assert_eq!(value.sqrt(), real(value).max(int(0)).sqrt().nearest(), "{value}");
        }
    });
}

#[test]
fn floats_convert_to_the_nearest() {
    for_many(|cases| {
        let value = cases.of_bits(52);
        assert_eq!(Fixed::from_f64(value.to_f64()), value);
    });
    let half_a_unit = Fixed::EPSILON.to_f64() / 2.0;
    for (float, raw) in [
        (half_a_unit, 1),
        (-half_a_unit, -1),
        (half_a_unit.next_down(), 0),
        (f64::NAN, 0),
        (2147483648.0, i64::MAX),
        (f64::NEG_INFINITY, i64::MIN),
    ] {
        assert_eq!(Fixed::from_f64(float).raw(), raw, "{float}");
    }
}

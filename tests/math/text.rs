use instep::{Fixed, Status};
use num_bigint::BigInt;

use crate::cases::for_many;
use crate::exact::int;

fn parse(text: &str) -> Fixed {
    text.parse().unwrap()
}

/// `scaled` over 10 to the `places`.
fn decimal(scaled: &BigInt, places: usize) -> String {
    let mut digits = format!("{:0>1$}", scaled.to_string(), places + 1);
    digits.insert(digits.len() - places, '.');
    digits
}

#[test]
fn any_number_of_digits_gives_the_nearest_value() {
    for_many(|cases| {
        let places = cases.between(0, 50) as usize;
        let whole = BigInt::from(cases.of_bits(30).raw().abs());
        let scaled = (0..places).fold(whole, |sum, _| sum * 10 + cases.between(0, 9));
        let exact = int(scaled.clone()) / int(BigInt::from(10).pow(places as u32));
        let text = decimal(&scaled, places);
        assert_eq!(parse(&text), exact.nearest(), "{text}");
        assert_eq!(parse(&format!("-{text}")), -exact.nearest(), "{text}");
    });
}

#[test]
fn the_hundredth_digit_can_decide_a_tie() {
    for_many(|cases| {
        let below = cases.of_bits(62).abs();
        let halfway = ((BigInt::from(below.raw()) * 2 + 1) * BigInt::from(10).pow(100)) >> 33;
        assert_eq!(parse(&decimal(&halfway, 100)), below + Fixed::EPSILON);
        assert_eq!(parse(&decimal(&(halfway - 1), 100)), below);
    });
}

#[test]
fn printed_text_parses_back_and_no_shorter_text_does() {
    for_many(|cases| {
        let brief =
            Fixed::from_ratio(cases.between(0, 99_999), 10_i64.pow(cases.between(0, 9) as u32));
        for value in [cases.fixed(), brief] {
            let text = value.to_string();
            assert_eq!(parse(&text), value);
            if let Some((_, fraction)) = text.split_once('.') {
                let places = fraction.len() - 1;
                let under = (BigInt::from(value.abs().raw()) * 10_i64.pow(places as u32)) >> 32;
                for shorter in [decimal(&under, places), decimal(&(under + 1), places)] {
                    assert_ne!(shorter.parse(), Ok(value.abs()), "{text}");
                }
            }
        }
    });
    assert_eq!(format!("{:>6}|{:+}|{:.2}", -Fixed::HALF, Fixed::ONE, Fixed::PI), "  -0.5|+1|3.14");
}

#[test]
fn what_people_type_is_read_like_the_clean_form() {
    for text in [" 0.5 ", "+0.5", ".5", "000.500", "\t0.5\r\n", "\u{feff}\u{a0}0.5\u{200b}"] {
        assert_eq!(parse(text), Fixed::HALF, "{text:?}");
    }
    assert_eq!(parse("1."), Fixed::ONE);
    assert_eq!(parse("-0").to_string(), "0");
    assert_eq!(parse("-2147483648"), Fixed::MIN);
    assert_eq!(parse("2147483647.9999999998"), Fixed::MAX);
}

#[test]
fn anything_else_is_refused_with_its_cause() {
    for (text, cause) in [
        ("", "no digits"),
        (" -. ", "no digits"),
        ("1,5", "a comma; use a point"),
        ("1.000.000", "a second point"),
        ("1e3", "no exponent"),
        ("1 000", "has ' '"),
        ("--1", "has '-'"),
        ("1.5f", "has 'f'"),
        ("\u{2212}1", "U+2212"),
        ("１", "U+FF11"),
        ("1\u{1b}[2J", "U+001B"),
        ("2147483648", "outside the range"),
        ("2147483647.9999999999", "outside the range"),
        ("-2147483648.0000000002", "outside the range"),
        (&"9".repeat(100), "outside the range"),
    ] {
        let error = text.parse::<Fixed>().unwrap_err();
        assert_eq!(error.status(), Status::BadArgument);
        assert!(error.to_string().contains(cause), "{text:?}: {error}");
    }
}

//! Decimal text, exact in both directions and the same in every culture.

use std::fmt::{self, Debug, Display};
use std::str::FromStr;

use super::Fixed;
use crate::error::{Error, Result, ensure, error};
use crate::typed;

impl FromStr for Fixed {
    type Err = Error;

    /// The nearest value to a decimal number of any length, such as `-12.5`, `+3` or `.25`. Blanks
    /// around it are ignored.
    fn from_str(text: &str) -> Result<Self> {
        let text = typed::trim(text);
        let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        if let Some(stray) = whole.chars().chain(fraction.chars()).find(|it| !it.is_ascii_digit()) {
            return Err(refuse(stray));
        }
        let has_digits = !whole.is_empty() || !fraction.is_empty();
        ensure!(has_digits, BadArgument, "the number has no digits; write it like -12.5");

        let value = |digit: u8| u64::from(digit - b'0');
        let whole = whole.bytes().fold(0, |sum, digit| (sum * 10 + value(digit)).min(1 << 32));
        // From the last digit to the first, rounding down at each step is the same as doing so
        // once.
        let halves = fraction.bytes().rfold(0, |sum, digit| ((value(digit) << 33) + sum) / 10);
        let size = (i128::from(whole) << 32) + i128::from(halves.div_ceil(2));
        i64::try_from(if text.starts_with('-') { -size } else { size }).map(Self).map_err(|_| {
            error!(
                BadArgument,
                "the number is outside the range -2147483648 to 2147483647.9999999998"
            )
        })
    }
}

fn refuse(stray: char) -> Error {
    let cause = match stray {
        ',' => "a comma; use a point for the fraction, and nothing between thousands".into(),
        '.' => "a second point; put nothing between thousands".into(),
        'e' | 'E' => format!("'{stray}'; write it out in digits, with no exponent"),
        ' '..='~' => format!("'{stray}'; write it like -12.5"),
        _ => format!("U+{:04X}; write it in ASCII, like -12.5", u32::from(stray)),
    };
    error!(BadArgument, "the number has {cause}")
}

impl Display for Fixed {
    /// The shortest text that parses back to this value. With a precision, as in `{:.2}`, it prints
    /// as its nearest float does.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match formatter.precision() {
            Some(_) => Display::fmt(&self.to_f64(), formatter),
            None => formatter.pad_integral(self.0 >= 0, "", &shortest(self.0.unsigned_abs())),
        }
    }
}

impl Debug for Fixed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, formatter)
    }
}

fn shortest(size: u64) -> String {
    let (whole, fraction) = (size >> 32, size & u64::from(u32::MAX));
    if fraction == 0 {
        return whole.to_string();
    }
    // Ten places always do. A power of ten is taken as one of five and a shift, to fit in 64 bits.
    let (mut places, mut fives) = (1, 5);
    loop {
        let digits = ((fraction * fives) >> (31 - places)).div_ceil(2);
        if ((digits << (33 - places)) / fives).div_ceil(2) == fraction {
            return format!("{whole}.{digits:0places$}");
        }
        (places, fives) = (places + 1, fives * 5);
    }
}

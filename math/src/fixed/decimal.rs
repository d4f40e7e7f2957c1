//! Decimal text to and from fixed point, with no float in between.
//!
//! Parsing looks at every digit and rounds once, half up. Printing gives every digit, since a
//! binary fraction always ends, so what is printed parses back to the same bits.

use super::{Fixed32, Fixed64};
use crate::NumberError;
use crate::rounding::{checked_i32, checked_i64};
use core::fmt::{self, Alignment, Write};
use core::str::FromStr;

/// A [`Fixed32`] constant from a decimal literal, parsed exactly at compile time.
///
/// ```
/// use isostep_math::{Fixed32, fixed32};
///
/// const GRAVITY: Fixed32<20> = fixed32!(-9.81);
/// assert_eq!(GRAVITY.raw(), -10_286_531);
/// ```
///
/// A literal that does not fit stops the build:
///
/// ```compile_fail,E0080
/// let _: isostep_math::Fixed32<20> = isostep_math::fixed32!(2048);
/// ```
#[macro_export]
macro_rules! fixed32 {
    ($literal:literal) => {
        const { $crate::Fixed32::from_literal(::core::stringify!($literal)) }
    };
}

/// A [`Fixed64`] constant from a decimal literal, parsed exactly at compile time.
///
/// ```
/// use isostep_math::{Fixed64, fixed64};
///
/// let far: Fixed64<20> = fixed64!(8_000_000_000_000.000_001);
/// assert_eq!(far.raw(), (8_000_000_000_000 << 20) + 1);
/// ```
///
/// A literal that does not fit stops the build:
///
/// ```compile_fail,E0080
/// let _: isostep_math::Fixed64<20> = isostep_math::fixed64!(9e12);
/// ```
#[macro_export]
macro_rules! fixed64 {
    ($literal:literal) => {
        const { $crate::Fixed64::from_literal(::core::stringify!($literal)) }
    };
}

/// Any larger exponent gives the same result, for text of any length that fits in memory.
const EXPONENT_LIMIT: i64 = 1 << 56;

/// Text whose form has been checked.
struct Decimal<'a> {
    negative: bool,
    /// Digits, among which there may be a point and underscores.
    digits: &'a [u8],
    /// The power of ten by which the last digit is multiplied.
    last_power: i64,
}

const fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [b'-', rest @ ..] => (true, rest),
        [b'+', rest @ ..] => (false, rest),
        _ => (false, text),
    }
}

const fn parse_exponent(text: &[u8]) -> Option<i64> {
    let (negative, mut rest) = split_sign(text);
    if rest.is_empty() {
        return None;
    }
    let mut exponent = 0;
    while let [digit @ b'0'..=b'9', tail @ ..] = rest {
        if exponent < EXPONENT_LIMIT {
            exponent = exponent * 10 + (*digit - b'0') as i64;
        }
        rest = tail;
    }
    match rest {
        [] if negative => Some(-exponent),
        [] => Some(exponent),
        _ => None,
    }
}

impl<'a> Decimal<'a> {
    const fn scan(text: &'a [u8]) -> Option<Self> {
        let (negative, text) = split_sign(text);
        let (mut end, mut last_power, mut any_digit, mut past_point) = (0, 0, false, false);
        while end < text.len() {
            match text[end] {
                b'0'..=b'9' => {
                    any_digit = true;
                    last_power -= past_point as i64;
                }
                b'.' if !past_point => past_point = true,
                b'_' if any_digit => {}
                b'e' | b'E' => {
                    let Some(exponent) = parse_exponent(text.split_at(end + 1).1) else {
                        return None;
                    };
                    last_power += exponent;
                    break;
                }
                _ => return None,
            }
            end += 1;
        }
        if any_digit {
            Some(Self { negative, digits: text.split_at(end).0, last_power })
        } else {
            None
        }
    }

    /// The nearest number of steps of `2^-fraction_bits`, if it fits.
    const fn to_fixed(&self, fraction_bits: u32) -> Option<i64> {
        // Counted in half steps. From the last digit up, each digit of the fraction is added and
        // the sum divided by ten, which gives the exact floor however many digits there are.
        let (mut whole, mut fraction, mut inexact) = (0u128, 0u128, false);
        let (mut rest, mut power) = (self.digits, self.last_power);
        while !rest.is_empty() || (power < 0 && fraction != 0) {
            let mut digit = 0;
            if let [head @ .., last] = rest {
                rest = head;
                if !last.is_ascii_digit() {
                    continue;
                }
                digit = (*last - b'0') as u128;
            }
            if power < 0 {
                fraction += digit << (fraction_bits + 1);
                inexact |= !fraction.is_multiple_of(10);
                fraction /= 10;
            } else if power < 19 {
                whole += digit * 10u128.pow(power as u32);
            } else if digit != 0 {
                return None;
            }
            power += 1;
        }
        let halves = ((whole << (fraction_bits + 1)) + fraction) as i128;
        let floor = if self.negative { -halves - inexact as i128 } else { halves };
        checked_i64((floor + 1) >> 1)
    }
}

const fn parse(text: &str, fraction_bits: u32) -> Result<i64, NumberError> {
    let Some(decimal) = Decimal::scan(text.as_bytes()) else { return Err(NumberError::Malformed) };
    match decimal.to_fixed(fraction_bits) {
        Some(raw) => Ok(raw),
        None => Err(NumberError::OutOfRange),
    }
}

/// Prints every digit, or as many as the formatter's precision asks for, rounded half up.
fn print(raw: i64, fraction_bits: u32, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let one = 1u128 << fraction_bits;
    let mut whole = raw.unsigned_abs() >> fraction_bits;
    let mut rest = u128::from(raw.unsigned_abs()) % one;

    // Each digit uses up one bit of the fraction, so there are at most 62.
    let mut digits = [0u8; 62];
    let mut count = 0;
    while rest != 0 && count < f.precision().unwrap_or(usize::MAX) {
        digits[count] = ((rest * 10) >> fraction_bits) as u8;
        rest = rest * 10 % one;
        count += 1;
    }
    if 2 * rest > one || (2 * rest == one && raw > 0) {
        let absorbs_carry = digits[..count].iter().rposition(|&digit| digit < 9);
        digits[absorbs_carry.map_or(0, |at| at + 1)..].fill(0);
        match absorbs_carry {
            Some(at) => digits[at] += 1,
            None => whole += 1,
        }
    }

    let places = f.precision().unwrap_or(count);
    let negative = raw < 0 && (whole != 0 || digits != [0; 62]);
    let sign = if negative {
        "-"
    } else if f.sign_plus() {
        "+"
    } else {
        ""
    };
    let whole_digits = whole.checked_ilog10().unwrap_or(0) as usize + 1;
    let length = sign.len() + whole_digits + usize::from(places > 0) + places;
    let padding = f.width().unwrap_or(0).saturating_sub(length);
    let (before, zeros, after) = match f.align() {
        _ if f.sign_aware_zero_pad() => (0, padding, 0),
        Some(Alignment::Left) => (0, 0, padding),
        Some(Alignment::Center) => (padding / 2, 0, padding.div_ceil(2)),
        Some(Alignment::Right) | None => (padding, 0, 0),
    };

    let fill = f.fill();
    (0..before).try_for_each(|_| f.write_char(fill))?;
    write!(f, "{sign}{whole:0width$}", width = whole_digits + zeros)?;
    if places > 0 {
        f.write_char('.')?;
    }
    (0..places).try_for_each(|at| f.write_char(char::from(b'0' + digits.get(at).unwrap_or(&0))))?;
    (0..after).try_for_each(|_| f.write_char(fill))
}

impl<const F: u32> Fixed32<F> {
    const fn parse(text: &str) -> Result<Self, NumberError> {
        match parse(text, F) {
            Ok(raw) => match checked_i32(raw) {
                Some(raw) => Ok(Self::from_raw(raw)),
                None => Err(NumberError::OutOfRange),
            },
            Err(error) => Err(error),
        }
    }
}

impl<const F: u32> Fixed64<F> {
    const fn parse(text: &str) -> Result<Self, NumberError> {
        match parse(text, F) {
            Ok(raw) => Ok(Self::from_raw(raw)),
            Err(error) => Err(error),
        }
    }
}

macro_rules! text {
    ($($name:ident),*) => {$(
        impl<const F: u32> $name<F> {
            /// What the literal macro expands to.
            #[doc(hidden)]
            pub const fn from_literal(text: &str) -> Self {
                match Self::parse(text) {
                    Ok(value) => value,
                    Err(NumberError::OutOfRange) => panic!("the literal does not fit the format"),
                    Err(_) => panic!("the literal is not a plain decimal number"),
                }
            }
        }

        /// Reads text such as `-12.5`, `1_000` or `2.5e-3`, and rounds it once, half up.
        impl<const F: u32> FromStr for $name<F> {
            type Err = NumberError;
            fn from_str(text: &str) -> Result<Self, NumberError> {
                Self::parse(text)
            }
        }

        /// Prints the exact value. With a precision, as in `{:.3}`, it rounds half up.
        impl<const F: u32> fmt::Display for $name<F> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                print(self.0.into(), F, f)
            }
        }

        impl<const F: u32> fmt::Debug for $name<F> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }
    )*};
}

text!(Fixed32, Fixed64);

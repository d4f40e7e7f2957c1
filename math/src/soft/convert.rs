//! Conversions between binary32 and integers, ties to even in both directions.

use super::format::{SIGN, is_nan, round, shift_ties_even, unpack};
use crate::rounding::saturating_i32;

/// The nearest binary32 to an integer.
#[inline]
pub const fn from_i64(value: i64) -> u32 {
    round(if value < 0 { SIGN } else { 0 }, value.unsigned_abs(), 0)
}

/// The nearest `i64`. Values beyond its range saturate, and NaN gives 0.
#[inline]
pub const fn round_to_i64(bits: u32) -> i64 {
    if is_nan(bits) || bits & !SIGN == 0 {
        return 0;
    }
    let negative = bits & SIGN != 0;
    let (significand, exponent) = unpack(bits);
    let magnitude = match exponent {
        ..-24 => 0,
        -24..0 => shift_ties_even(significand, -exponent as u32),
        0..40 => significand << exponent,
        _ => return if negative { i64::MIN } else { i64::MAX },
    } as i64;
    if negative { -magnitude } else { magnitude }
}

/// The nearest `i32`. Values beyond its range saturate, and NaN gives 0.
#[inline]
pub const fn round_to_i32(bits: u32) -> i32 {
    saturating_i32(round_to_i64(bits))
}

//! The binary32 layout: classifying, ordering, unpacking, and the one rounding step that every
//! operation ends with.

use core::cmp::Ordering;
use core::num::FpCategory;

/// The quiet NaN that every invalid operation returns.
pub const NAN: u32 = 0x7fc0_0000;
pub(crate) const SIGN: u32 = 0x8000_0000;
pub(crate) const INFINITY: u32 = 0x7f80_0000;
const HIDDEN_BIT: u32 = 1 << 23;
/// The weight of a subnormal's lowest bit is `2^LEAST_EXPONENT`.
const LEAST_EXPONENT: i32 = -149;

/// Whether the value is zero, subnormal, normal, infinite or NaN.
#[inline]
pub const fn classify(bits: u32) -> FpCategory {
    match bits & !SIGN {
        0 => FpCategory::Zero,
        1..HIDDEN_BIT => FpCategory::Subnormal,
        HIDDEN_BIT..INFINITY => FpCategory::Normal,
        INFINITY => FpCategory::Infinite,
        _ => FpCategory::Nan,
    }
}

/// The IEEE order: the two zeros are equal, and NaN is unordered with everything.
#[inline]
pub fn compare(a: u32, b: u32) -> Option<Ordering> {
    let rank = |bits: u32| if bits & SIGN == 0 { bits as i32 } else { -((bits & !SIGN) as i32) };
    (!is_nan(a) && !is_nan(b)).then(|| rank(a).cmp(&rank(b)))
}

#[inline(always)]
pub(super) const fn is_nan(bits: u32) -> bool {
    bits & !SIGN > INFINITY
}

/// The magnitude of a finite value that is not zero, as `significand * 2^exponent` with the
/// significand's top bit at 23, subnormals included.
#[inline(always)]
pub(super) const fn unpack(bits: u32) -> (u64, i32) {
    let fraction = bits & (HIDDEN_BIT - 1);
    match (bits >> 23) as i32 & 0xff {
        0 => {
            let shift = fraction.leading_zeros() - 8;
            ((fraction << shift) as u64, LEAST_EXPONENT - shift as i32)
        }
        biased => ((fraction | HIDDEN_BIT) as u64, biased - 1 + LEAST_EXPONENT),
    }
}

/// `value / 2^right`, ties to even, for `right` from 1 to 63 and `value` up to `2^63`.
#[inline(always)]
pub(crate) const fn shift_ties_even(value: u64, right: u32) -> u64 {
    (value + ((1 << (right - 1)) - 1) + ((value >> right) & 1)) >> right
}

/// The binary32 nearest to `magnitude * 2^exponent`, for a magnitude up to `2^63`.
///
/// A caller whose magnitude is inexact gives at least 26 bits and sets the lowest, which keeps it
/// on the right side of every tie.
#[inline(always)]
pub(crate) const fn round(sign: u32, magnitude: u64, exponent: i32) -> u32 {
    if magnitude == 0 {
        return sign;
    }
    let mut excess = 40 - magnitude.leading_zeros() as i32;
    if exponent + excess < LEAST_EXPONENT {
        excess = LEAST_EXPONENT - exponent;
    }
    let significand = match excess {
        ..=0 => magnitude << -excess,
        1..64 => shift_ties_even(magnitude, excess as u32),
        _ => 0,
    };
    // The hidden bit adds one to the exponent field, and a carry out of the rounding adds another.
    let bits = (((exponent + excess - LEAST_EXPONENT) as u64) << 23) + significand;
    sign | if bits < INFINITY as u64 { bits as u32 } else { INFINITY }
}

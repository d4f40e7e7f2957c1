//! Takes `f64` values apart and puts them together in integer code, so that no conversion depends
//! on the thread's rounding mode or on how it treats subnormals.

use crate::{rounding, soft};

/// A finite number as `significand * 2^exponent`, exactly.
#[derive(Clone, Copy)]
pub(crate) struct Dyadic {
    pub(crate) significand: i64,
    pub(crate) exponent: i32,
}

impl Dyadic {
    /// `None` for infinities and NaN.
    #[inline]
    pub(crate) const fn from_f64(value: f64) -> Option<Self> {
        let bits = value.to_bits();
        let fraction = (bits & ((1 << 52) - 1)) as i64;
        let (magnitude, exponent) = match (bits >> 52) as i32 & 0x7ff {
            0x7ff => return None,
            0 => (fraction, -1074),
            biased => (fraction | 1 << 52, biased - 1075),
        };
        Some(Self { significand: if bits >> 63 == 1 { -magnitude } else { magnitude }, exponent })
    }

    /// The number of steps of `2^-fraction_bits`, rounded half up, if it fits.
    #[inline]
    pub(crate) const fn to_fixed(self, fraction_bits: u32) -> Option<i64> {
        rounding::checked_i64(rounding::shift_i128(
            self.significand as i128,
            -self.exponent - fraction_bits as i32,
        ))
    }

    /// The least `n` for which the magnitude is under `2^n`, or `None` for zero.
    #[inline]
    pub(crate) fn ceiling_exponent(self) -> Option<i32> {
        self.significand.unsigned_abs().checked_ilog2().map(|top| top as i32 + 1 + self.exponent)
    }
}

/// `2^exponent`, for an exponent in the normal range.
#[inline(always)]
const fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

/// `raw * 2^-fraction_bits`, ties to even. Every float operation here is exact.
#[inline]
pub(crate) const fn fixed_to_f64(raw: i64, fraction_bits: u32) -> f64 {
    let magnitude = raw.unsigned_abs();
    if magnitude <= 1 << 53 {
        return raw as f64 * power_of_two(-(fraction_bits as i32));
    }
    let excess = 11 - magnitude.leading_zeros();
    let rounded = soft::shift_ties_even(magnitude, excess) as i64;
    (rounded * raw.signum()) as f64 * power_of_two(excess as i32 - fraction_bits as i32)
}

/// The `f64` equal to the binary32 value with these bits.
#[inline]
pub(crate) const fn widen(bits: u32) -> f64 {
    let fraction = bits & 0x007f_ffff;
    let magnitude = match (bits >> 23) & 0xff {
        0 => (fraction as i32 as f64 * power_of_two(-149)).to_bits(),
        0xff if fraction == 0 => 0x7ff << 52,
        0xff => 0xfff << 51,
        biased => ((biased + 1023 - 127) as u64) << 52 | (fraction as u64) << 29,
    };
    f64::from_bits(((bits >> 31) as u64) << 63 | magnitude)
}

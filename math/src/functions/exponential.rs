//! `exp` and `ln` for every fixed-point format.

use super::{ONE, inverse_factorials, inverse_odds, polynomial, times};
use crate::rounding::{checked_i64, divide_i128, in_range, product, shift_i128};
use crate::{Fixed32, Fixed64};

/// ln 2 with 96 fraction bits.
const LN_2: i128 = 0xb172_17f7_d1cf_79ab_c9e3_b398;
/// 1 / ln 2 with 32 fraction bits. It only picks the power of two, so it need not be precise.
const LOG2_E: i64 = 0x1_7154_7653;
/// √2 with 62 fraction bits.
const SQRT_2: i128 = 0x5a82_7999_fcef_3242;
/// `e^45` is over `2^64`, so beyond ±45 every format overflows or rounds to zero.
const EXP_LIMIT: i64 = 45;

// Up to (ln 2) / 2, the first term left out is under 2^-63.
const EXPONENTIAL: [i64; 15] = inverse_factorials(0, 1);
// Up to (√2 - 1) / (√2 + 1), the first term left out is under 2^-68.
const HYPERBOLIC_ARCTANGENT: [i64; 12] = inverse_odds();

#[inline]
fn exp(raw: i64, fraction_bits: u32) -> Option<i64> {
    match raw >> fraction_bits {
        EXP_LIMIT.. => return None,
        whole if whole < -EXP_LIMIT => return Some(0),
        _ => {}
    }
    // e^x is 2^k e^r, with r = x - k ln 2.
    let k = shift_i128(product(raw, LOG2_E), fraction_bits as i32 + 32);
    let r = shift_i128((i128::from(raw) << (96 - fraction_bits)) - k * LN_2, 34) as i64;
    let significand = i128::from(polynomial(&EXPONENTIAL, r));
    checked_i64(shift_i128(significand, 62 - fraction_bits as i32 - k as i32))
}

#[inline]
fn ln(raw: i64, fraction_bits: u32) -> Option<i64> {
    // x is 2^k m, with m between √½ and √2, and ln m is 2 atanh((m - 1) / (m + 1)).
    let top = raw.checked_ilog2()?;
    let m = i128::from(raw) << (62 - top);
    let halved = i32::from(m > SQRT_2);
    let one = i128::from(ONE) << halved;
    let k = top as i32 - fraction_bits as i32 + halved;
    let twice_z = divide_i128((m - one) << 63, m + one) as i64;
    let z_squared = times(twice_z, twice_z) / 4;
    let ln_m = product(twice_z, polynomial(&HYPERBOLIC_ARCTANGENT, z_squared)) >> 28;
    checked_i64(shift_i128(i128::from(k) * LN_2 + ln_m, 96 - fraction_bits as i32))
}

macro_rules! functions {
    ($($name:ident),*) => {$(
        impl<const F: u32> $name<F> {
            /// `e` to this power, within half a step plus `2^-60` of the result. Panics on
            /// overflow.
            #[inline]
            #[track_caller]
            pub fn exp(self) -> Self {
                in_range(self.checked_exp())
            }

            /// [`exp`](Self::exp), or `None` on overflow.
            #[inline]
            pub fn checked_exp(self) -> Option<Self> {
                exp(self.raw().into(), F)?.try_into().ok().map(Self::from_raw)
            }

            /// The natural logarithm, within half a step plus `2^-61`. Panics if the number is not
            /// positive or the result does not fit.
            #[inline]
            #[track_caller]
            pub fn ln(self) -> Self {
                in_range(self.checked_ln())
            }

            /// [`ln`](Self::ln), or `None` if the number is not positive or the result does not
            /// fit.
            #[inline]
            pub fn checked_ln(self) -> Option<Self> {
                ln(self.raw().into(), F)?.try_into().ok().map(Self::from_raw)
            }
        }
    )*};
}

functions!(Fixed32, Fixed64);

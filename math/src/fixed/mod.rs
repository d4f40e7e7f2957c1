//! Binary fixed point: a signed integer that counts steps of `2^-F`.
//!
//! Every operation is exact or rounds once, half up. The plain forms panic on overflow in every
//! build profile, the `checked_` forms return `None`, and the `saturating_` forms clamp.

mod arithmetic;
mod decimal;
mod four;
mod full_width;

pub use four::{Fixed32x4, Fixed64x4};
pub use full_width::Fixed128;

use crate::{Float32, binary, rounding};
use bytemuck::{Pod, Zeroable};

/// A 32-bit fixed-point number with `F` fraction bits, from 0 to 30.
///
/// It covers `-2^(31-F)` up to just under `2^(31-F)` in steps of `2^-F`. Results round half up.
/// Operators panic on overflow and on division by zero, in release builds too.
///
/// ```
/// use isostep_math::{Fixed32, fixed32};
///
/// let speed: Fixed32<20> = fixed32!(1500.25);
/// let cosine: Fixed32<30> = fixed32!(0.5);
/// let along: Fixed32<20> = speed.mul_into(cosine);
/// assert_eq!(along.to_string(), "750.125");
/// assert_eq!(speed.checked_add(speed), None);
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
#[repr(transparent)]
pub struct Fixed32<const F: u32>(i32);

/// A 64-bit fixed-point number with `F` fraction bits, from 0 to 62.
///
/// It covers `-2^(63-F)` up to just under `2^(63-F)` in steps of `2^-F`. Results round half up.
/// Operators panic on overflow and on division by zero, in release builds too.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
#[repr(transparent)]
pub struct Fixed64<const F: u32>(i64);

macro_rules! representation {
    ($name:ident, $raw:ty) => {
        impl<const F: u32> $name<F> {
            /// Zero.
            pub const ZERO: Self = Self::from_raw(0);
            /// One.
            pub const ONE: Self = Self::from_raw(1 << F);
            /// One step, `2^-F`.
            pub const EPSILON: Self = Self::from_raw(1);
            /// The most negative value.
            pub const MIN: Self = Self::from_raw(<$raw>::MIN);
            /// The largest value.
            pub const MAX: Self = Self::from_raw(<$raw>::MAX);

            /// The number `raw * 2^-F`.
            #[inline(always)]
            pub const fn from_raw(raw: $raw) -> Self {
                const { assert!(F <= <$raw>::BITS - 2, "the format must be able to hold one") };
                Self(raw)
            }

            /// The number of steps of `2^-F`.
            #[inline(always)]
            pub const fn raw(self) -> $raw {
                self.0
            }

            /// The nearest `f64`, ties to even. It is exact up to `2^53` steps.
            #[inline]
            pub const fn to_f64(self) -> f64 {
                binary::fixed_to_f64(self.0 as i64, F)
            }

            /// The nearest [`Float32`], ties to even.
            #[inline]
            pub fn to_float32(self) -> Float32 {
                Float32::from_i64(self.0 as i64) * Float32::from_bits((127 - F) << 23)
            }
        }
    };
}

representation!(Fixed32, i32);
representation!(Fixed64, i64);

impl<const F: u32> Fixed32<F> {
    /// The same number in 64 bits.
    #[inline]
    pub const fn widen(self) -> Fixed64<F> {
        Fixed64::from_raw(self.0 as i64)
    }
}

impl<const F: u32> Fixed64<F> {
    /// The same number in 32 bits with `R` fraction bits, rounded half up, or `None` if it does not
    /// fit.
    #[inline]
    pub const fn narrow<const R: u32>(self) -> Option<Fixed32<R>> {
        match rounding::checked_i32(rounding::shift_i64(self.0, F as i32 - R as i32)) {
            Some(raw) => Some(Fixed32::from_raw(raw)),
            None => None,
        }
    }
}

impl<const F: u32> From<Fixed32<F>> for Fixed64<F> {
    #[inline]
    fn from(value: Fixed32<F>) -> Self {
        value.widen()
    }
}

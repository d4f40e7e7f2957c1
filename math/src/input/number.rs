//! [`Number`], one unchecked scalar, and the ways in which converting it can fail.

use crate::binary::{self, Dyadic};
use crate::{Fixed32, Fixed64, Float32, soft};
use bytemuck::{Pod, Zeroable};
use core::fmt;

/// Why a number, vector or quaternion could not be converted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NumberError {
    /// It is NaN or infinite.
    NotFinite,
    /// It is too large for the format.
    OutOfRange,
    /// It has to be normalised, and its length is zero.
    Zero,
    /// The text is not a decimal number.
    Malformed,
}

impl fmt::Display for NumberError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotFinite => "the value is not finite",
            Self::OutOfRange => "the value is out of range",
            Self::Zero => "the value has zero length",
            Self::Malformed => "the text is not a decimal number",
        })
    }
}

impl core::error::Error for NumberError {}

/// Any scalar that a caller may pass, held as an `f64` and not yet checked.
///
/// Every source converts exactly, except 64-bit fixed point beyond `2^53` steps (8.6 million
/// kilometres, for a distance), which rounds to the nearest `f64`.
///
/// ```
/// use isostep_math::{Number, NumberError};
///
/// assert_eq!(Number::from(1.5).to_fixed32::<20>().unwrap().raw(), 3 << 19);
/// assert_eq!(Number::from(2048).to_fixed32::<20>(), Err(NumberError::OutOfRange));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
#[repr(transparent)]
pub struct Number(f64);

impl Number {
    /// Carries `value`.
    #[inline]
    pub const fn new(value: f64) -> Self {
        Self(value)
    }

    /// The value carried.
    #[inline]
    pub const fn get(self) -> f64 {
        self.0
    }

    #[inline]
    pub(crate) fn to_dyadic(self) -> Result<Dyadic, NumberError> {
        Dyadic::from_f64(self.0).ok_or(NumberError::NotFinite)
    }

    /// The nearest fixed-point number, half up. Fails if it is not finite or does not fit.
    #[inline]
    pub fn to_fixed64<const F: u32>(self) -> Result<Fixed64<F>, NumberError> {
        self.to_dyadic()?.to_fixed(F).map(Fixed64::from_raw).ok_or(NumberError::OutOfRange)
    }

    /// The nearest fixed-point number, half up. Fails if it is not finite or does not fit.
    #[inline]
    pub fn to_fixed32<const F: u32>(self) -> Result<Fixed32<F>, NumberError> {
        self.to_fixed64::<F>()?.narrow().ok_or(NumberError::OutOfRange)
    }

    /// The nearest [`Float32`], ties to even. Fails if it is not finite or rounds to infinity.
    ///
    /// A zero result is always `+0`, so that inputs which compare equal give equal bits.
    #[inline]
    pub fn to_float32(self) -> Result<Float32, NumberError> {
        let Dyadic { significand, exponent } = self.to_dyadic()?;
        match soft::round(0, significand.unsigned_abs(), exponent) {
            soft::INFINITY => Err(NumberError::OutOfRange),
            magnitude if significand < 0 && magnitude != 0 => {
                Ok(Float32::from_bits(soft::SIGN | magnitude))
            }
            magnitude => Ok(Float32::from_bits(magnitude)),
        }
    }
}

impl From<f64> for Number {
    #[inline]
    fn from(value: f64) -> Self {
        Self(value)
    }
}

impl From<f32> for Number {
    #[inline]
    fn from(value: f32) -> Self {
        Self(binary::widen(value.to_bits()))
    }
}

macro_rules! from_integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Number {
            #[inline]
            fn from(value: $integer) -> Self {
                Self(value.into())
            }
        }
    )*};
}
from_integers!(i8, i16, i32, u8, u16, u32);

impl From<Float32> for Number {
    #[inline]
    fn from(value: Float32) -> Self {
        Self(value.to_f64())
    }
}

impl<const F: u32> From<Fixed32<F>> for Number {
    #[inline]
    fn from(value: Fixed32<F>) -> Self {
        Self(value.to_f64())
    }
}

impl<const F: u32> From<Fixed64<F>> for Number {
    #[inline]
    fn from(value: Fixed64<F>) -> Self {
        Self(value.to_f64())
    }
}

//! [`Float32`]: binary32 restricted to the operations that give the same bits everywhere.

use crate::binary::{self, Dyadic};
use crate::{Fixed32, Fixed64, soft};
use bytemuck::{Pod, Zeroable};
use core::cmp::Ordering;
use core::fmt;
use core::num::FpCategory;
use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

/// Whether the integer implementation stands in for the hardware. The x87 unit of a 32-bit x86
/// without SSE2 keeps extra precision between operations, so it is never used.
pub(crate) const SOFT: bool =
    cfg!(any(feature = "soft-float", all(target_arch = "x86", not(target_feature = "sse2"))));

/// `1.5 * 2^52`. Adding it to a smaller `f64` leaves the nearest integer in the low bits, which
/// rounds without the library call that baseline x86-64 would need.
const ROUNDER: f64 = 6_755_399_441_055_744.0;

/// An IEEE-754 binary32 number, whose results are defined by the [`soft`] module.
///
/// The hardware does the work unless the `soft-float` feature is on. The two agree on every bit of
/// every result except the sign and payload of a NaN, provided that
/// [`float_environment_is_standard`](crate::float_environment_is_standard).
///
/// ```
/// use isostep_math::Float32;
///
/// let (a, b) = (Float32::new(3.0), Float32::new(4.0));
/// assert_eq!((a * a + b * b).sqrt(), Float32::from_i32(5));
/// ```
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(transparent)]
pub struct Float32(f32);

impl Float32 {
    /// Positive zero.
    pub const ZERO: Self = Self(0.0);
    /// One.
    pub const ONE: Self = Self(1.0);
    /// Positive infinity.
    pub const INFINITY: Self = Self(f32::INFINITY);
    /// The largest finite value, about `3.4e38`.
    pub const MAX: Self = Self(f32::MAX);

    /// Copies the bits of an `f32`, such as a literal.
    #[inline(always)]
    pub const fn new(value: f32) -> Self {
        Self(value)
    }

    /// The value with this bit pattern.
    #[inline(always)]
    pub const fn from_bits(bits: u32) -> Self {
        Self(f32::from_bits(bits))
    }

    /// The bit pattern. A NaN's pattern is not the same on every target.
    #[inline(always)]
    pub const fn to_bits(self) -> u32 {
        self.0.to_bits()
    }

    /// Copies the bits to an `f32`.
    #[inline(always)]
    pub const fn to_f32(self) -> f32 {
        self.0
    }

    /// The same value as an `f64`, exactly, whatever the float environment.
    #[inline]
    pub const fn to_f64(self) -> f64 {
        binary::widen(self.to_bits())
    }

    /// The nearest value to an integer, ties to even.
    #[inline(always)]
    pub fn from_i32(value: i32) -> Self {
        if SOFT { Self::from_bits(soft::from_i64(value.into())) } else { Self(value as f32) }
    }

    /// The nearest value to an integer, ties to even.
    #[inline(always)]
    pub fn from_i64(value: i64) -> Self {
        if SOFT { Self::from_bits(soft::from_i64(value)) } else { Self(value as f32) }
    }

    /// The nearest `i32`, ties to even. Values beyond its range saturate, and NaN gives 0.
    #[inline(always)]
    pub fn round_to_i32(self) -> i32 {
        if SOFT {
            soft::round_to_i32(self.to_bits())
        } else if self.0.abs() < (1u32 << 31) as f32 {
            (f64::from(self.0) + ROUNDER).to_bits() as i32
        } else {
            self.0 as i32
        }
    }

    /// The nearest `i64`, ties to even. Values beyond its range saturate, and NaN gives 0.
    #[inline(always)]
    pub fn round_to_i64(self) -> i64 {
        if SOFT {
            soft::round_to_i64(self.to_bits())
        } else if self.0.abs() < (1u64 << 51) as f32 {
            (f64::from(self.0) + ROUNDER).to_bits() as i64 - ROUNDER.to_bits() as i64
        } else {
            self.0 as i64
        }
    }

    /// The nearest fixed-point number, half up, or `None` if it is out of range or not finite.
    #[inline]
    pub fn to_fixed64<const F: u32>(self) -> Option<Fixed64<F>> {
        Dyadic::from_f64(self.to_f64())?.to_fixed(F).map(Fixed64::from_raw)
    }

    /// The nearest fixed-point number, half up, or `None` if it is out of range or not finite.
    #[inline]
    pub fn to_fixed32<const F: u32>(self) -> Option<Fixed32<F>> {
        self.to_fixed64::<F>()?.narrow()
    }

    /// The value with its sign bit cleared.
    #[inline(always)]
    pub const fn abs(self) -> Self {
        Self(self.0.abs())
    }

    /// The square root, correctly rounded. It is NaN below zero.
    #[inline(always)]
    pub fn sqrt(self) -> Self {
        #[cfg(feature = "std")]
        if !SOFT {
            return Self(self.0.sqrt());
        }
        Self::from_bits(soft::sqrt(self.to_bits()))
    }

    /// `if self < other { self } else { other }`, so a NaN or a pair of zeros gives `other`.
    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        if self < other { self } else { other }
    }

    /// `if self > other { self } else { other }`, so a NaN or a pair of zeros gives `other`.
    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        if self > other { self } else { other }
    }

    /// Whether the value is neither infinite nor NaN.
    #[inline(always)]
    pub const fn is_finite(self) -> bool {
        self.to_bits() & !soft::SIGN < soft::INFINITY
    }

    /// Whether the value is NaN.
    #[inline(always)]
    pub const fn is_nan(self) -> bool {
        self.to_bits() & !soft::SIGN > soft::INFINITY
    }

    /// Whether the value is zero, subnormal, normal, infinite or NaN.
    #[inline]
    pub const fn classify(self) -> FpCategory {
        soft::classify(self.to_bits())
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, $assign_trait:ident, $assign:ident, $op:tt) => {
        impl $trait for Float32 {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                if SOFT {
                    Self::from_bits(soft::$method(self.to_bits(), other.to_bits()))
                } else {
                    Self(self.0 $op other.0)
                }
            }
        }

        impl $assign_trait for Float32 {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                *self = *self $op other;
            }
        }
    };
}

operator!(Add, add, AddAssign, add_assign, +);
operator!(Sub, sub, SubAssign, sub_assign, -);
operator!(Mul, mul, MulAssign, mul_assign, *);
operator!(Div, div, DivAssign, div_assign, /);

impl Neg for Float32 {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

macro_rules! comparison {
    ($method:ident, $op:tt, $accepts:ident) => {
        #[inline(always)]
        fn $method(&self, other: &Self) -> bool {
            if SOFT {
                self.partial_cmp(other).is_some_and(Ordering::$accepts)
            } else {
                self.0 $op other.0
            }
        }
    };
}

impl PartialEq for Float32 {
    comparison!(eq, ==, is_eq);
}

impl PartialOrd for Float32 {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        if SOFT {
            soft::compare(self.to_bits(), other.to_bits())
        } else {
            self.0.partial_cmp(&other.0)
        }
    }

    comparison!(lt, <, is_lt);
    comparison!(le, <=, is_le);
    comparison!(gt, >, is_gt);
    comparison!(ge, >=, is_ge);
}

impl fmt::Debug for Float32 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.0, f)
    }
}

impl fmt::Display for Float32 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

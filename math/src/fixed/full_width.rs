//! Products that drop no bit, and the square roots that bring them back to the narrow width.

use super::{Fixed32, Fixed64};
use crate::root::{floor_root, nearest_root};
use crate::rounding::{checked_i64, in_range, product, shift_i128};
use bytemuck::{Pod, Zeroable};
use core::ops::{Add, Neg, Sub};

/// A 128-bit fixed-point number with `F` fraction bits, from 0 to 126, for exact sums of products.
///
/// Operators panic on overflow, in release builds too.
///
/// ```
/// use isostep_math::{Fixed64, Fixed128, fixed64};
///
/// let (a, b): (Fixed64<20>, Fixed64<20>) = (fixed64!(3e9), fixed64!(4e9));
/// let square: Fixed128<40> = a.widening_mul(a) + b.widening_mul(b);
/// assert_eq!(square.narrowing_sqrt::<20>(), Some(fixed64!(5e9)));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
#[repr(transparent)]
pub struct Fixed128<const F: u32>(i128);

impl<const F: u32> Fixed32<F> {
    /// The exact product. It does not compile unless `R` is `F + G`.
    #[inline]
    pub const fn widening_mul<const R: u32, const G: u32>(self, other: Fixed32<G>) -> Fixed64<R> {
        const { assert!(R == F + G, "a full-width product has the fraction bits of both factors") };
        Fixed64::from_raw(self.0 as i64 * other.0 as i64)
    }
}

impl<const F: u32> Fixed64<F> {
    /// The exact product. It does not compile unless `R` is `F + G`.
    ///
    /// ```compile_fail,E0080
    /// use isostep_math::{Fixed64, Fixed128};
    ///
    /// let _: Fixed128<20> = Fixed64::<20>::ONE.widening_mul(Fixed64::<20>::ONE);
    /// ```
    #[inline]
    pub const fn widening_mul<const R: u32, const G: u32>(self, other: Fixed64<G>) -> Fixed128<R> {
        const { assert!(R == F + G, "a full-width product has the fraction bits of both factors") };
        Fixed128::from_raw(product(self.0, other.0))
    }

    /// The nearest 32-bit value to the square root, or `None` if the number is negative or the
    /// root does not fit.
    #[inline]
    pub fn narrowing_sqrt<const R: u32>(self) -> Option<Fixed32<R>> {
        Fixed128::<F>(self.0.into()).narrowing_sqrt::<R>()?.narrow()
    }
}

impl<const F: u32> Fixed128<F> {
    /// Zero.
    pub const ZERO: Self = Self::from_raw(0);

    /// The number `raw * 2^-F`.
    #[inline]
    pub const fn from_raw(raw: i128) -> Self {
        const { assert!(F <= 126, "the format must be able to hold one") };
        Self(raw)
    }

    /// The number of steps of `2^-F`.
    #[inline]
    pub const fn raw(self) -> i128 {
        self.0
    }

    /// The sum, or `None` on overflow.
    #[inline]
    pub fn checked_add(self, other: Self) -> Option<Self> {
        self.0.checked_add(other.0).map(Self)
    }

    /// The difference, or `None` on overflow.
    #[inline]
    pub fn checked_sub(self, other: Self) -> Option<Self> {
        self.0.checked_sub(other.0).map(Self)
    }

    /// The same number in 64 bits with `R` fraction bits, rounded half up, or `None` if it does not
    /// fit.
    #[inline]
    pub const fn narrow<const R: u32>(self) -> Option<Fixed64<R>> {
        Fixed64::wrap(checked_i64(shift_i128(self.0, F as i32 - R as i32)))
    }

    /// The nearest 64-bit value to the square root, or `None` if the number is negative or the
    /// root does not fit.
    #[inline]
    pub fn narrowing_sqrt<const R: u32>(self) -> Option<Fixed64<R>> {
        if self.0 < 0 {
            return None;
        }
        let right = F as i32 - 2 * R as i32;
        let root = if right <= 0 {
            // A square that saturates still has a root beyond 64 bits.
            nearest_root(shift_i128(self.0, right) as u128)
        } else {
            // Dropping bits of the square cannot change the floor of twice the root.
            floor_root(((self.0 as u128) << 1) >> (right - 1)).div_ceil(2)
        };
        Fixed64::wrap(checked_i64(root as i128))
    }
}

impl<const F: u32> Add for Fixed128<F> {
    type Output = Self;
    #[inline]
    #[track_caller]
    fn add(self, other: Self) -> Self {
        in_range(self.checked_add(other))
    }
}

impl<const F: u32> Sub for Fixed128<F> {
    type Output = Self;
    #[inline]
    #[track_caller]
    fn sub(self, other: Self) -> Self {
        in_range(self.checked_sub(other))
    }
}

impl<const F: u32> Neg for Fixed128<F> {
    type Output = Self;
    #[inline]
    #[track_caller]
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

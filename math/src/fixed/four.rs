//! Four fixed-point numbers at once, equal to the scalars lane by lane.
//!
//! Sums, comparisons and clamps use `wide`. Products, quotients and roots go through the scalar
//! code, because baseline SIMD has no signed full-width multiply and no integer division.

use super::{Fixed32, Fixed64};
use crate::rounding::in_range;
use bytemuck::{Pod, Zeroable, cast};
use core::fmt;
use core::ops::{Add, Div, Mul, Neg, Sub};
use wide::{i32x4, i64x4};

macro_rules! operator {
    ($name:ident, $trait:ident, $method:ident, $checked:ident) => {
        impl<const F: u32> $trait for $name<F> {
            type Output = Self;
            #[inline]
            #[track_caller]
            fn $method(self, other: Self) -> Self {
                in_range(self.$checked(other))
            }
        }
    };
}

macro_rules! four {
    ($(#[$doc:meta])* $name:ident, $scalar:ident, $simd:ident) => {
        $(#[$doc])*
        ///
        /// Operators panic if any lane overflows or divides by zero, in release builds too.
        #[derive(Clone, Copy, Default, PartialEq, Eq, Pod, Zeroable)]
        #[repr(transparent)]
        pub struct $name<const F: u32>($simd);

        impl<const F: u32> $name<F> {
            /// Zero in every lane.
            pub const ZERO: Self = Self::splat($scalar::ZERO);

            /// The values in lane order.
            #[inline]
            pub const fn new([a, b, c, d]: [$scalar<F>; 4]) -> Self {
                Self($simd::from_array([a.0, b.0, c.0, d.0]))
            }

            /// The same value in every lane.
            #[inline]
            pub const fn splat(value: $scalar<F>) -> Self {
                Self::new([value; 4])
            }

            /// The values in lane order.
            #[inline]
            pub fn to_array(self) -> [$scalar<F>; 4] {
                cast(self)
            }

            #[inline(always)]
            fn each<const R: u32, const G: u32>(
                self,
                other: $name<G>,
                operation: impl Fn($scalar<F>, $scalar<G>) -> Option<$scalar<R>>,
            ) -> Option<$name<R>> {
                let (a, b) = (self.to_array(), other.to_array());
                let lane = |i: usize| operation(a[i], b[i]);
                Some($name::new([lane(0)?, lane(1)?, lane(2)?, lane(3)?]))
            }

            /// The sums, or `None` if any lane overflows.
            #[inline]
            pub fn checked_add(self, other: Self) -> Option<Self> {
                let (sum, overflowed) = self.0.overflowing_add(other.0);
                overflowed.none().then_some(Self(sum))
            }

            /// The differences, or `None` if any lane overflows.
            #[inline]
            pub fn checked_sub(self, other: Self) -> Option<Self> {
                let (difference, overflowed) = self.0.overflowing_sub(other.0);
                overflowed.none().then_some(Self(difference))
            }

            /// The products with `R` fraction bits, or `None` if any lane overflows.
            #[inline]
            pub fn checked_mul_into<const R: u32, const G: u32>(
                self,
                other: $name<G>,
            ) -> Option<$name<R>> {
                self.each(other, $scalar::checked_mul_into)
            }

            /// The quotients with `R` fraction bits, or `None` if any lane overflows or divides by
            /// zero.
            #[inline]
            pub fn checked_div_into<const R: u32, const G: u32>(
                self,
                other: $name<G>,
            ) -> Option<$name<R>> {
                self.each(other, $scalar::checked_div_into)
            }

            /// The square roots, or `None` if any lane is negative.
            #[inline]
            pub fn checked_sqrt(self) -> Option<Self> {
                self.each(self, |value, _| value.checked_sqrt())
            }

            /// The sums, each clamped to the range.
            #[inline]
            pub fn saturating_add(self, other: Self) -> Self {
                Self(self.0.saturating_add(other.0))
            }

            /// The differences, each clamped to the range.
            #[inline]
            pub fn saturating_sub(self, other: Self) -> Self {
                Self(self.0.saturating_sub(other.0))
            }

            /// The products with `R` fraction bits, each clamped to the range.
            #[inline]
            pub fn saturating_mul_into<const R: u32, const G: u32>(
                self,
                other: $name<G>,
            ) -> $name<R> {
                let (a, b) = (self.to_array(), other.to_array());
                $name::new(core::array::from_fn(|i| a[i].saturating_mul_into(b[i])))
            }

            /// The lesser value in each lane.
            #[inline]
            pub fn min(self, other: Self) -> Self {
                Self(self.0.min(other.0))
            }

            /// The greater value in each lane.
            #[inline]
            pub fn max(self, other: Self) -> Self {
                Self(self.0.max(other.0))
            }

            /// Bit `i` is set if lane `i` is less than `other`'s.
            #[inline]
            pub fn less_bits(self, other: Self) -> u32 {
                self.0.simd_lt(other.0).to_bitmask()
            }
        }

        impl<const F: u32> Neg for $name<F> {
            type Output = Self;
            #[inline]
            #[track_caller]
            fn neg(self) -> Self {
                Self::ZERO - self
            }
        }

        impl<const F: u32> fmt::Debug for $name<F> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.to_array().fmt(f)
            }
        }

        operator!($name, Add, add, checked_add);
        operator!($name, Sub, sub, checked_sub);
        operator!($name, Mul, mul, checked_mul_into);
        operator!($name, Div, div, checked_div_into);
    };
}

four!(
    /// Four [`Fixed32`] values.
    Fixed32x4, Fixed32, i32x4
);
four!(
    /// Four [`Fixed64`] values.
    Fixed64x4, Fixed64, i64x4
);

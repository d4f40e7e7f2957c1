//! Sums, products and quotients of fixed-point numbers, in plain, checked and saturating forms.
//!
//! Each result is worked out at twice the width and then narrowed, so it is rounded exactly once.

use super::{Fixed32, Fixed64};
use crate::root::nearest_root;
use crate::rounding::{self, in_range};
use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

macro_rules! operator {
    ($name:ident, $trait:ident, $method:ident, $assign_trait:ident, $assign:ident,
        $checked:ident) => {
        impl<const F: u32> $trait for $name<F> {
            type Output = Self;
            #[inline]
            #[track_caller]
            fn $method(self, other: Self) -> Self {
                in_range(self.$checked(other))
            }
        }

        impl<const F: u32> $assign_trait for $name<F> {
            #[inline]
            #[track_caller]
            fn $assign(&mut self, other: Self) {
                *self = in_range(self.$checked(other));
            }
        }
    };
}

macro_rules! arithmetic {
    ($name:ident, $raw:ty, $wide:ty, $shift:ident, $divide:ident, $checked:ident,
        $saturating:ident) => {
        impl<const F: u32> $name<F> {
            #[inline(always)]
            pub(crate) const fn wrap(raw: Option<$raw>) -> Option<Self> {
                match raw {
                    Some(raw) => Some(Self::from_raw(raw)),
                    None => None,
                }
            }

            #[inline(always)]
            const fn product<const R: u32, const G: u32>(self, other: $name<G>) -> $wide {
                rounding::$shift(self.0 as $wide * other.0 as $wide, (F + G) as i32 - R as i32)
            }

            /// A numerator that saturates still gives a quotient beyond the narrow range.
            #[inline(always)]
            const fn quotient<const R: u32, const G: u32>(self, other: $name<G>) -> $wide {
                let left = (R + G) as i32 - F as i32;
                if left >= 0 {
                    rounding::$divide(rounding::$shift(self.0 as $wide, -left), other.0 as $wide)
                } else {
                    rounding::$divide(self.0 as $wide, (other.0 as $wide) << -left)
                }
            }

            /// The whole number `value`. Panics if it does not fit.
            #[inline]
            #[track_caller]
            pub const fn from_int(value: $raw) -> Self {
                in_range(Self::checked_from_int(value))
            }

            /// The whole number `value`, or `None` if it does not fit.
            #[inline]
            pub const fn checked_from_int(value: $raw) -> Option<Self> {
                $name::<0>::from_raw(value).checked_rescale()
            }

            /// The largest whole number that is not greater.
            #[inline]
            pub const fn floor_to_int(self) -> $raw {
                self.0 >> F
            }

            /// The smallest whole number that is not less.
            #[inline]
            pub const fn ceil_to_int(self) -> $raw {
                (self.0 >> F) + (self.0 & (Self::ONE.0 - 1) != 0) as $raw
            }

            /// The nearest whole number, half up.
            #[inline]
            pub const fn round_to_int(self) -> $raw {
                self.rescale::<0>().0
            }

            /// The same number with `R` fraction bits. Panics if it does not fit.
            #[inline]
            #[track_caller]
            pub const fn rescale<const R: u32>(self) -> $name<R> {
                in_range(self.checked_rescale())
            }

            /// The same number with `R` fraction bits, or `None` if it does not fit.
            #[inline]
            pub const fn checked_rescale<const R: u32>(self) -> Option<$name<R>> {
                self.checked_mul_into($name::<0>::ONE)
            }

            /// The nearest number with `R` fraction bits.
            #[inline]
            pub const fn saturating_rescale<const R: u32>(self) -> $name<R> {
                self.saturating_mul_into($name::<0>::ONE)
            }

            /// The magnitude. Panics for [`Self::MIN`].
            #[inline]
            #[track_caller]
            pub const fn abs(self) -> Self {
                in_range(self.checked_abs())
            }

            /// The magnitude, or `None` for [`Self::MIN`].
            #[inline]
            pub const fn checked_abs(self) -> Option<Self> {
                Self::wrap(self.0.checked_abs())
            }

            /// The magnitude, clamped to the range.
            #[inline]
            pub const fn saturating_abs(self) -> Self {
                Self(self.0.saturating_abs())
            }

            /// The negation, or `None` for [`Self::MIN`].
            #[inline]
            pub const fn checked_neg(self) -> Option<Self> {
                Self::wrap(self.0.checked_neg())
            }

            /// The negation, clamped to the range.
            #[inline]
            pub const fn saturating_neg(self) -> Self {
                Self(self.0.saturating_neg())
            }

            /// The sum, or `None` on overflow.
            #[inline]
            pub const fn checked_add(self, other: Self) -> Option<Self> {
                Self::wrap(self.0.checked_add(other.0))
            }

            /// The sum, clamped to the range.
            #[inline]
            pub const fn saturating_add(self, other: Self) -> Self {
                Self(self.0.saturating_add(other.0))
            }

            /// The difference, or `None` on overflow.
            #[inline]
            pub const fn checked_sub(self, other: Self) -> Option<Self> {
                Self::wrap(self.0.checked_sub(other.0))
            }

            /// The difference, clamped to the range.
            #[inline]
            pub const fn saturating_sub(self, other: Self) -> Self {
                Self(self.0.saturating_sub(other.0))
            }

            /// The product, or `None` on overflow.
            #[inline]
            pub const fn checked_mul(self, other: Self) -> Option<Self> {
                self.checked_mul_into(other)
            }

            /// The product, clamped to the range.
            #[inline]
            pub const fn saturating_mul(self, other: Self) -> Self {
                self.saturating_mul_into(other)
            }

            /// The quotient, or `None` on overflow or division by zero.
            #[inline]
            pub const fn checked_div(self, other: Self) -> Option<Self> {
                self.checked_div_into(other)
            }

            /// The quotient, clamped to the range. Panics on division by zero.
            #[inline]
            pub const fn saturating_div(self, other: Self) -> Self {
                self.saturating_div_into(other)
            }

            /// The product with a number of any format, with `R` fraction bits. Panics on overflow.
            #[inline]
            #[track_caller]
            pub const fn mul_into<const R: u32, const G: u32>(self, other: $name<G>) -> $name<R> {
                in_range(self.checked_mul_into(other))
            }

            /// The product with `R` fraction bits, or `None` on overflow.
            #[inline]
            pub const fn checked_mul_into<const R: u32, const G: u32>(
                self,
                other: $name<G>,
            ) -> Option<$name<R>> {
                $name::wrap(rounding::$checked(self.product::<R, G>(other)))
            }

            /// The product with `R` fraction bits, clamped to the range.
            #[inline]
            pub const fn saturating_mul_into<const R: u32, const G: u32>(
                self,
                other: $name<G>,
            ) -> $name<R> {
                $name::from_raw(rounding::$saturating(self.product::<R, G>(other)))
            }

            /// The quotient by a number of any format, with `R` fraction bits. Panics on overflow
            /// or division by zero.
            #[inline]
            #[track_caller]
            pub const fn div_into<const R: u32, const G: u32>(self, other: $name<G>) -> $name<R> {
                in_range(self.checked_div_into(other))
            }

            /// The quotient with `R` fraction bits, or `None` on overflow or division by zero.
            #[inline]
            pub const fn checked_div_into<const R: u32, const G: u32>(
                self,
                other: $name<G>,
            ) -> Option<$name<R>> {
                if other.0 == 0 {
                    None
                } else {
                    $name::wrap(rounding::$checked(self.quotient::<R, G>(other)))
                }
            }

            /// The quotient with `R` fraction bits, clamped to the range. Panics on division by
            /// zero.
            #[inline]
            pub const fn saturating_div_into<const R: u32, const G: u32>(
                self,
                other: $name<G>,
            ) -> $name<R> {
                $name::from_raw(rounding::$saturating(self.quotient::<R, G>(other)))
            }

            /// The nearest value to the square root. Panics if the number is negative.
            #[inline]
            #[track_caller]
            pub fn sqrt(self) -> Self {
                in_range(self.checked_sqrt())
            }

            /// The nearest value to the square root, or `None` if the number is negative.
            #[inline]
            pub fn checked_sqrt(self) -> Option<Self> {
                if self.0 < 0 {
                    None
                } else {
                    Some(Self(nearest_root((self.0 as u128) << F) as $raw))
                }
            }
        }

        impl<const F: u32> Neg for $name<F> {
            type Output = Self;
            #[inline]
            #[track_caller]
            fn neg(self) -> Self {
                in_range(self.checked_neg())
            }
        }

        operator!($name, Add, add, AddAssign, add_assign, checked_add);
        operator!($name, Sub, sub, SubAssign, sub_assign, checked_sub);
        operator!($name, Mul, mul, MulAssign, mul_assign, checked_mul);
        operator!($name, Div, div, DivAssign, div_assign, checked_div);
    };
}

arithmetic!(Fixed32, i32, i64, shift_i64, divide_i64, checked_i32, saturating_i32);
arithmetic!(Fixed64, i64, i128, shift_i128, divide_i128, checked_i64, saturating_i64);

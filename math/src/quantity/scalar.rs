//! The scalar quantities that are held in fixed point.

use crate::{Fixed32, Fixed64, Number, NumberError};
use bytemuck::{Pod, Zeroable};
use core::ops::{Add, AddAssign, Neg, Sub, SubAssign};

macro_rules! scalar {
    ($(#[$doc:meta])* $name:ident, $fixed:ty, $raw:ty, $convert:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
        #[repr(transparent)]
        pub struct $name($fixed);

        impl $name {
            /// Zero.
            pub const ZERO: Self = Self::from_raw(0);
            /// The largest value.
            pub const MAX: Self = Self(<$fixed>::MAX);

            /// Gives a plain number this quantity's unit.
            #[inline]
            pub const fn new(value: $fixed) -> Self {
                Self(value)
            }

            /// The plain number, in this quantity's unit.
            #[inline]
            pub const fn get(self) -> $fixed {
                self.0
            }

            /// The value that is this many steps of the format.
            #[inline]
            pub const fn from_raw(raw: $raw) -> Self {
                Self(<$fixed>::from_raw(raw))
            }

            /// The number of steps of the format.
            #[inline]
            pub const fn raw(self) -> $raw {
                self.0.raw()
            }

            /// The nearest `f64`, in this quantity's unit.
            #[inline]
            pub const fn to_f64(self) -> f64 {
                self.0.to_f64()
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
        }

        impl From<$name> for Number {
            #[inline]
            fn from(value: $name) -> Self {
                value.0.into()
            }
        }

        impl TryFrom<Number> for $name {
            type Error = NumberError;
            #[inline]
            fn try_from(number: Number) -> Result<Self, NumberError> {
                number.$convert().map(Self)
            }
        }

        impl Add for $name {
            type Output = Self;
            #[inline]
            #[track_caller]
            fn add(self, other: Self) -> Self {
                Self(self.0 + other.0)
            }
        }
        impl Sub for $name {
            type Output = Self;
            #[inline]
            #[track_caller]
            fn sub(self, other: Self) -> Self {
                Self(self.0 - other.0)
            }
        }
        impl Neg for $name {
            type Output = Self;
            #[inline]
            #[track_caller]
            fn neg(self) -> Self {
                Self(-self.0)
            }
        }
        impl AddAssign for $name {
            #[inline]
            fn add_assign(&mut self, other: Self) {
                *self = *self + other;
            }
        }
        impl SubAssign for $name {
            #[inline]
            fn sub_assign(&mut self, other: Self) {
                *self = *self - other;
            }
        }
    };
}

scalar!(
    /// A signed distance in metres, at world scale: steps of `2^-20` m, up to `2^43` m.
    Distance, Fixed64<20>, i64, to_fixed64
);
scalar!(
    /// A signed length in metres, at the scale of one body: steps of `2^-20` m, up to 2,048 m.
    Length, Fixed32<20>, i32, to_fixed32
);

//! The scalar quantities that are held in fixed point.

use super::operators::{negation, scaling, sums};
use crate::{Fixed32, Fixed64, Number, NumberError};
use bytemuck::{Pod, Zeroable};
use core::fmt;

macro_rules! scalar {
    ($(#[$doc:meta])* $name:ident, $fixed:ty, $raw:ty, $convert:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "serde", serde(transparent))]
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

            /// The magnitude. Panics for the most negative value.
            #[inline]
            #[track_caller]
            pub const fn abs(self) -> Self {
                Self(self.0.abs())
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

        /// The plain number, without a unit.
        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        sums!($name + $name => 0);
        negation!($name => 0);
        scaling!($name => 0);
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
scalar!(
    /// A signed speed in metres per second: steps of `2^-20`. It holds the length of any velocity.
    Speed, Fixed64<20>, i64, to_fixed64
);
scalar!(
    /// A signed time in seconds: steps of `2^-32` s, up to 68 years.
    Seconds, Fixed64<32>, i64, to_fixed64
);
scalar!(
    /// A signed angle in radians, of any number of turns: steps of `2^-32`, up to `2^31`.
    ///
    /// One step moves a point 4 km away by a micrometre.
    Angle, Fixed64<32>, i64, to_fixed64
);
scalar!(
    /// The inverse of a stiffness, in metres per newton or radians per newton metre: steps of
    /// `2^-48`, up to 32,768.
    ///
    /// A spring of `10^10` N/m is held to within 0.002%, and zero is rigid.
    Compliance, Fixed64<48>, i64, to_fixed64
);

impl From<Length> for Distance {
    #[inline]
    fn from(length: Length) -> Self {
        Self(length.0.widen())
    }
}

impl TryFrom<Distance> for Length {
    type Error = NumberError;
    #[inline]
    fn try_from(distance: Distance) -> Result<Self, NumberError> {
        distance.0.narrow().map(Self).ok_or(NumberError::OutOfRange)
    }
}

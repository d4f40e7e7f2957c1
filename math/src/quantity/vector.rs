//! The vector quantities that are held in fixed point.

use super::operators::{negation, scaling, sums};
use crate::{Fixed32, Fixed64, NumberError, Vector};
use bytemuck::{Pod, Zeroable};
use core::ops::Sub;

macro_rules! vector {
    ($(#[$doc:meta])* $name:ident, $fixed:ty, $raw:ty) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[repr(C)]
        pub struct $name {
            /// The x component.
            pub x: $fixed,
            /// The y component.
            pub y: $fixed,
            /// The z component.
            pub z: $fixed,
        }

        impl $name {
            /// All zeros.
            pub const ZERO: Self = Self::from_raw([0; 3]);

            /// Gives three plain numbers this quantity's unit.
            #[inline]
            pub const fn new(x: $fixed, y: $fixed, z: $fixed) -> Self {
                Self { x, y, z }
            }

            /// The value whose components are this many steps of the format.
            #[inline]
            pub const fn from_raw([x, y, z]: [$raw; 3]) -> Self {
                Self {
                    x: <$fixed>::from_raw(x),
                    y: <$fixed>::from_raw(y),
                    z: <$fixed>::from_raw(z),
                }
            }

            /// The components, in steps of the format.
            #[inline]
            pub const fn raw(self) -> [$raw; 3] {
                [self.x.raw(), self.y.raw(), self.z.raw()]
            }

            /// The nearest `f64` to each component.
            #[inline]
            pub const fn to_f64(self) -> [f64; 3] {
                [self.x.to_f64(), self.y.to_f64(), self.z.to_f64()]
            }
        }

        impl From<$name> for Vector {
            #[inline]
            fn from(value: $name) -> Self {
                Self::new(value.to_f64())
            }
        }
    };
}

macro_rules! input {
    ($($name:ident: $convert:ident),*) => {$(
        impl TryFrom<Vector> for $name {
            type Error = NumberError;
            #[inline]
            fn try_from(vector: Vector) -> Result<Self, NumberError> {
                let [x, y, z] = vector.convert(|number| number.$convert())?;
                Ok(Self { x, y, z })
            }
        }
    )*};
}

vector!(
    /// A point in the world, in metres: steps of `2^-20` m, up to `2^43` m from the origin.
    Position, Fixed64<20>, i64
);
vector!(
    /// A vector at world scale, such as the difference of two positions, in metres.
    Offset, Fixed64<20>, i64
);
vector!(
    /// A vector at the scale of one body or one step, in metres: up to 2,048 m on each axis.
    Displacement, Fixed32<20>, i32
);
vector!(
    /// A velocity in metres per second: up to 2,048 on each axis.
    Velocity, Fixed32<20>, i32
);
vector!(
    /// An angular velocity in radians per second: up to 2,048 about each axis.
    AngularVelocity, Fixed32<20>, i32
);
vector!(
    /// A unit vector, in steps of `2^-30`.
    ///
    /// The `direction` methods and `TryFrom<Vector>` normalise. `new` and `from_raw` do not check.
    Direction, Fixed32<30>, i32
);

input!(
    Position: to_fixed64,
    Offset: to_fixed64,
    Displacement: to_fixed32,
    Velocity: to_fixed32,
    AngularVelocity: to_fixed32
);

macro_rules! checked_sums {
    ($($name:ident + $other:ident),*) => {$(
        impl $name {
            /// The sum, or `None` on overflow.
            #[inline]
            pub fn checked_add(self, other: $other) -> Option<Self> {
                let (x, y) = (self.x.checked_add(other.x)?, self.y.checked_add(other.y)?);
                Some(Self { x, y, z: self.z.checked_add(other.z)? })
            }

            /// The difference, or `None` on overflow.
            #[inline]
            pub fn checked_sub(self, other: $other) -> Option<Self> {
                let (x, y) = (self.x.checked_sub(other.x)?, self.y.checked_sub(other.y)?);
                Some(Self { x, y, z: self.z.checked_sub(other.z)? })
            }
        }

        sums!($name + $other => x, y, z);
    )*};
}

checked_sums!(
    Position + Offset,
    Offset + Offset,
    Displacement + Displacement,
    Velocity + Velocity,
    AngularVelocity + AngularVelocity
);
negation!(Offset => x, y, z);
negation!(Displacement => x, y, z);
negation!(Velocity => x, y, z);
negation!(AngularVelocity => x, y, z);
negation!(Direction => x, y, z);
scaling!(Offset => x, y, z);
scaling!(Displacement => x, y, z);
scaling!(Velocity => x, y, z);
scaling!(AngularVelocity => x, y, z);

impl Position {
    /// The origin of the world.
    pub const ORIGIN: Self = Self::ZERO;

    /// `self - origin`, or `None` if they are more than `2^43` m apart on an axis.
    #[inline]
    pub fn checked_offset_from(self, origin: Self) -> Option<Offset> {
        (self - Self::ORIGIN).checked_sub(origin - Self::ORIGIN)
    }
}

impl Sub for Position {
    type Output = Offset;
    #[inline]
    #[track_caller]
    fn sub(self, other: Self) -> Offset {
        Offset { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl From<Displacement> for Offset {
    #[inline]
    fn from(Displacement { x, y, z }: Displacement) -> Self {
        Self { x: x.widen(), y: y.widen(), z: z.widen() }
    }
}

impl TryFrom<Offset> for Displacement {
    type Error = NumberError;
    #[inline]
    fn try_from(Offset { x, y, z }: Offset) -> Result<Self, NumberError> {
        let narrow = |component: Fixed64<20>| component.narrow().ok_or(NumberError::OutOfRange);
        Ok(Self { x: narrow(x)?, y: narrow(y)?, z: narrow(z)? })
    }
}

impl Direction {
    /// Along the x axis.
    pub const X: Self = Self::from_raw([1 << 30, 0, 0]);
    /// Along the y axis.
    pub const Y: Self = Self::from_raw([0, 1 << 30, 0]);
    /// Along the z axis.
    pub const Z: Self = Self::from_raw([0, 0, 1 << 30]);

    /// How many steps the squared length may be from one. Rounding moves it by under two.
    pub(crate) const TOLERANCE: u32 = 4;
}

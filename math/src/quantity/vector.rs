//! The vector quantities that are held in fixed point.

use crate::{Fixed32, Fixed64, NumberError, Vector};
use bytemuck::{Pod, Zeroable};
use core::ops::{Add, AddAssign, Neg, Sub, SubAssign};

macro_rules! vector {
    ($(#[$doc:meta])* $name:ident, $fixed:ty, $raw:ty) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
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

            /// The value whose components are this many steps of the format.
            #[inline]
            pub const fn from_raw([x, y, z]: [$raw; 3]) -> Self {
                Self { x: <$fixed>::from_raw(x), y: <$fixed>::from_raw(y), z: <$fixed>::from_raw(z) }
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

macro_rules! sums {
    ($($name:ident + $other:ident),*) => {$(
        impl Add<$other> for $name {
            type Output = Self;
            #[inline]
            #[track_caller]
            fn add(self, other: $other) -> Self {
                Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
            }
        }
        impl Sub<$other> for $name {
            type Output = Self;
            #[inline]
            #[track_caller]
            fn sub(self, other: $other) -> Self {
                Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
            }
        }
        impl AddAssign<$other> for $name {
            #[inline]
            fn add_assign(&mut self, other: $other) {
                *self = *self + other;
            }
        }
        impl SubAssign<$other> for $name {
            #[inline]
            fn sub_assign(&mut self, other: $other) {
                *self = *self - other;
            }
        }
    )*};
}

macro_rules! negation {
    ($($name:ident),*) => {$(
        impl Neg for $name {
            type Output = Self;
            #[inline]
            #[track_caller]
            fn neg(self) -> Self {
                Self { x: -self.x, y: -self.y, z: -self.z }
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
    Direction, Fixed32<30>, i32
);

input!(Position: to_fixed64, Offset: to_fixed64, Displacement: to_fixed32, Velocity: to_fixed32, AngularVelocity: to_fixed32);
sums!(
    Position + Offset,
    Offset + Offset,
    Displacement + Displacement,
    Velocity + Velocity,
    AngularVelocity + AngularVelocity
);
negation!(Offset, Displacement, Velocity, AngularVelocity, Direction);

impl Position {
    /// The origin of the world.
    pub const ORIGIN: Self = Self::ZERO;
}

impl Sub for Position {
    type Output = Offset;
    #[inline]
    #[track_caller]
    fn sub(self, other: Self) -> Offset {
        Offset { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl Direction {
    /// How many steps the squared length may be from one. Rounding three components moves it by under two.
    pub(crate) const TOLERANCE: u32 = 4;
}

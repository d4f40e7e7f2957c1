//! Lengths, directions, dot products and cross products of the fixed-point vectors.
//!
//! Each is worked out exactly in wide integers and rounded once, so it is right from one raw unit
//! to the largest value.

use super::operators::relation;
use crate::functions::trigonometry;
use crate::rounding::{checked_i32, checked_i64, in_range, shift_i128};
use crate::{
    Angle, AngularVelocity, Direction, Displacement, Distance, Fixed32, Fixed64, Fixed128, Length,
    Offset, Speed, Velocity, scale,
};

macro_rules! directed {
    ($($name:ident),*) => {$(
        impl $name {
            /// The unit vector that points the same way, or `None` for zero.
            #[inline]
            pub fn direction(self) -> Option<Direction> {
                scale::normalize(self.raw().map(i128::from)).map(Direction::from_raw)
            }
        }
    )*};
}

directed!(Offset, Displacement, Velocity, AngularVelocity);

/// The component of a vector along a direction, in the vector's steps.
#[inline]
#[track_caller]
fn along(vector: [i64; 3], direction: Direction) -> i64 {
    let exact = in_range(scale::dot(vector, direction.raw().map(i64::from)));
    in_range(checked_i64(shift_i128(exact, 30)))
}

macro_rules! measured {
    ($($name:ident: $measure:ty),*) => {$(
        impl $name {
            /// The length, to the nearest step. The result is wide enough for any vector.
            #[inline]
            pub fn length(self) -> $measure {
                <$measure>::from_raw(scale::length(self.raw().map(i64::from)) as i64)
            }

            /// The signed component along a direction.
            #[inline]
            pub fn along(self, direction: Direction) -> $measure {
                <$measure>::from_raw(along(self.raw().map(i64::from), direction))
            }
        }
    )*};
}

measured!(Displacement: Distance, Velocity: Speed, AngularVelocity: Fixed64<20>);

impl Offset {
    /// The length, to the nearest step. Panics if it is more than `2^43` m.
    #[inline]
    #[track_caller]
    pub fn length(self) -> Distance {
        in_range(self.checked_length())
    }

    /// The length, or `None` if it is more than `2^43` m.
    #[inline]
    pub fn checked_length(self) -> Option<Distance> {
        scale::length(self.raw()).try_into().ok().map(Distance::from_raw)
    }

    /// The signed component along a direction. Panics if it is more than `2^43` m.
    #[inline]
    #[track_caller]
    pub fn along(self, direction: Direction) -> Distance {
        Distance::from_raw(along(self.raw(), direction))
    }

    /// The exact dot product, in square metres. Panics beyond `2^87`, which two vectors whose
    /// lengths fit a [`Distance`] never reach.
    #[inline]
    #[track_caller]
    pub fn dot(self, other: Self) -> Fixed128<40> {
        Fixed128::from_raw(in_range(scale::dot(self.raw(), other.raw())))
    }

    /// The exact cross product, in square metres.
    #[inline]
    pub fn cross(self, other: Self) -> [Fixed128<40>; 3] {
        scale::cross(self.raw(), other.raw()).map(Fixed128::from_raw)
    }

    /// The direction of the cross product, or `None` if the vectors are exactly parallel or one is
    /// zero. It is as good for a sliver of a triangle as for a fat one.
    #[inline]
    pub fn normal_with(self, other: Self) -> Option<Direction> {
        scale::normalize(scale::cross(self.raw(), other.raw())).map(Direction::from_raw)
    }
}

impl Direction {
    /// The cosine of the angle between two directions. Rounding may leave it a step or two past ±1.
    #[inline]
    #[track_caller]
    pub fn dot(self, other: Self) -> Fixed32<30> {
        Fixed32::from_raw(in_range(checked_i32(along(self.raw().map(i64::from), other))))
    }

    /// The direction of the cross product, or `None` if the two are exactly parallel.
    #[inline]
    pub fn normal_with(self, other: Self) -> Option<Self> {
        Offset::from_raw(self.raw().map(i64::from))
            .normal_with(Offset::from_raw(other.raw().map(i64::from)))
    }

    /// Some direction at a right angle to this one. Zero gives zero.
    #[inline]
    pub fn perpendicular(self) -> Self {
        let far_axis = if self.x.raw().unsigned_abs() < 1 << 29 { Self::X } else { Self::Y };
        self.normal_with(far_axis).unwrap_or(Self::ZERO)
    }

    /// The angle between two directions, from 0 to π. Unlike the arccosine of
    /// [`dot`](Self::dot), it stays accurate at both ends.
    #[inline]
    pub fn angle_to(self, other: Self) -> Angle {
        let (a, b) = (self.raw().map(i64::from), other.raw().map(i64::from));
        // Two bits are dropped so that vectors which are not unit fit too.
        let sine = scale::length(scale::cross(a, b).map(|c| (c >> 2) as i64));
        let cosine = in_range(scale::dot(a, b)) >> 2;
        Angle::from_precise(trigonometry::atan2(sine as i64, cosine as i64))
    }

    #[inline]
    #[track_caller]
    fn times(self, magnitude: Fixed64<20>) -> Offset {
        let Self { x, y, z } = self;
        Offset::new(
            magnitude.mul_into(x.widen()),
            magnitude.mul_into(y.widen()),
            magnitude.mul_into(z.widen()),
        )
    }
}

relation!(Mul::mul(direction: Direction, distance: Distance) -> Offset {
    direction.times(distance.get())
});
relation!(Mul::mul(direction: Direction, length: Length) -> Displacement {
    in_range(direction.times(length.get().widen()).try_into().ok())
});
relation!(Mul::mul(direction: Direction, speed: Speed) -> Velocity {
    Velocity::from_raw(in_range(Displacement::try_from(direction.times(speed.get())).ok()).raw())
});

//! Rotations to and from an axis and an angle, and what is built on that: the exponential map,
//! the shortest arc and spherical interpolation.

use crate::functions::trigonometry::{atan2, sin_cos};
use crate::root::nearest_root;
use crate::rounding::{in_range, product, shift_i128};
use crate::{Angle, AngularVelocity, Direction, Fixed32, Rotation, Seconds, scale};

impl Rotation {
    /// A right-handed turn by `angle` about `axis`. A zero axis gives no rotation.
    #[inline]
    pub fn from_axis_angle(axis: Direction, angle: Angle) -> Self {
        // The same raw value with one more fraction bit is half the angle.
        Self::about(axis.raw().map(i64::from), sin_cos(angle.raw(), 33))
    }

    /// The exponential map: a turn about the vector, by its length. Panics if that is more than
    /// `2^31` radians.
    #[inline]
    #[track_caller]
    pub fn from_scaled_axis(vector: [Angle; 3]) -> Self {
        let vector = vector.map(Angle::raw);
        Self::about(vector, sin_cos(in_range(scale::length(vector).try_into().ok()), 33))
    }

    /// The turn about an axis of any length, given the sine and cosine of half the angle.
    #[inline]
    fn about(axis: [i64; 3], (sin, cos): (i64, i64)) -> Self {
        let Some(axis) = scale::normalize_precisely(axis.map(i128::from)) else {
            return Self::IDENTITY;
        };
        let [x, y, z] = axis.map(|c| shift_i128(product(c, sin), 92) as i32);
        Self::from_raw([x, y, z, shift_i128(cos.into(), 32) as i32])
    }

    /// The shortest turn that takes `from` to `to`. If they are opposite, it is half a turn about
    /// [`from.perpendicular()`](Direction::perpendicular).
    #[inline]
    pub fn between(from: Direction, to: Direction) -> Self {
        let axis = from.normal_with(to).unwrap_or_else(|| from.perpendicular());
        Self::from_axis_angle(axis, from.angle_to(to))
    }

    /// The vector part of whichever of `q` and `-q` turns the shorter way, and half its angle with
    /// 61 fraction bits.
    #[inline]
    fn shorter_way(self) -> ([i64; 3], i64) {
        let [x, y, z, w] = self.unit();
        let sine = nearest_root(((x * x + y * y + z * z) as u128) << 60) as i64;
        (if w < 0 { [-x, -y, -z] } else { [x, y, z] }, atan2(sine, w.abs() << 30))
    }

    /// The axis, and the angle from 0 to π. With no rotation the axis is x.
    #[inline]
    pub fn to_axis_angle(self) -> (Direction, Angle) {
        let (vector, half_angle) = self.shorter_way();
        let axis =
            scale::normalize(vector.map(i128::from)).map_or(Direction::X, Direction::from_raw);
        (axis, Angle::from_precise(2 * half_angle))
    }

    /// The inverse of [`from_scaled_axis`](Self::from_scaled_axis), with a length from 0 to π.
    #[inline]
    pub fn to_scaled_axis(self) -> [Angle; 3] {
        let (vector, half_angle) = self.shorter_way();
        let axis = scale::normalize_precisely(vector.map(i128::from)).unwrap_or_default();
        axis.map(|c| Angle::from_raw(shift_i128(product(c, half_angle), 88) as i64))
    }

    /// The angle from 0 to π of the turn that takes this rotation to `other`.
    #[inline]
    pub fn angle_to(self, other: Self) -> Angle {
        Angle::from_precise(2 * (self.inverse() * other).shorter_way().1)
    }

    /// The rotation a fraction `t` of the way to `other`, the shorter way and at an even rate.
    ///
    /// 0 gives `self` and 1 gives `other`, bit for bit. Other values carry on along the same arc.
    #[inline]
    pub fn slerp(self, other: Self, t: Fixed32<30>) -> Self {
        if t == Fixed32::ONE {
            return other;
        }
        let (axis, half_angle) = (self.inverse() * other).shorter_way();
        let part = shift_i128(product(half_angle, t.raw().into()), 31) as i64;
        self * Self::about(axis, sin_cos(part, 60))
    }

    /// This rotation after spinning for `time` at a steady rate about world axes. Panics if that
    /// is more than `2^31` radians.
    #[inline]
    #[track_caller]
    pub fn integrate(self, spin: AngularVelocity, time: Seconds) -> Self {
        let turn = |rate: Fixed32<20>| Angle::new(time.get().mul_into(rate.widen()));
        Self::from_scaled_axis([spin.x, spin.y, spin.z].map(turn)) * self
    }
}

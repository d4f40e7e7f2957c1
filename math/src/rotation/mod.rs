//! [`Rotation`]: a unit quaternion in fixed point, composed and applied with wide intermediates.

mod axis_angle;

use crate::rounding::{
    checked_i32, checked_i64, in_range, product, saturating_i32, shift_i64, shift_i128,
};
use crate::{AngularVelocity, Direction, Displacement, Fixed32, Offset, Velocity, scale};
use bytemuck::{Pod, Zeroable};
use core::ops::Mul;

/// A rotation, held as a unit quaternion in steps of `2^-30`, in the order x, y, z, w.
///
/// A quaternion on a grid is seldom exactly unit, so turning a vector divides the norm out. `a * b`
/// applies `b` first. A quaternion and its negation turn vectors alike but do not compare equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Rotation([Fixed32<30>; 4]);

impl Rotation {
    /// No rotation. This is the default.
    pub const IDENTITY: Self = Self::from_raw([0, 0, 0, 1 << 30]);

    /// How many steps the squared norm may be from one: `2^-19`, several times what normalising in
    /// `Float32` leaves.
    pub(crate) const TOLERANCE: u32 = 1 << 11;

    /// The rotation with these components, in steps of `2^-30`. They are not checked.
    ///
    /// If the squared norm is not within `2^-19` of one, every operation pays to normalise it
    /// first, and if all four are zero, operations panic.
    #[inline]
    pub const fn from_raw([x, y, z, w]: [i32; 4]) -> Self {
        Self([
            Fixed32::from_raw(x),
            Fixed32::from_raw(y),
            Fixed32::from_raw(z),
            Fixed32::from_raw(w),
        ])
    }

    /// The components `[x, y, z, w]`, in steps of `2^-30`.
    #[inline]
    pub const fn raw(self) -> [i32; 4] {
        let [x, y, z, w] = self.0;
        [x.raw(), y.raw(), z.raw(), w.raw()]
    }

    /// The components `[x, y, z, w]`, exactly.
    #[inline]
    pub const fn to_f64(self) -> [f64; 4] {
        let [x, y, z, w] = self.0;
        [x.to_f64(), y.to_f64(), z.to_f64(), w.to_f64()]
    }

    /// Whether the squared norm is within `2^-19` of one. Only raw data can make this false.
    #[inline]
    pub fn is_normalized(self) -> bool {
        scale::is_unit(self.raw(), Self::TOLERANCE)
    }

    /// The rotation that undoes this one.
    #[inline]
    pub fn inverse(self) -> Self {
        let [x, y, z, w] = self.0;
        Self([-x, -y, -z, w])
    }

    /// Turns a vector, to within one raw unit up to `10^10` m. Panics if the result does not fit.
    #[inline]
    #[track_caller]
    pub fn rotate(self, offset: Offset) -> Offset {
        if self == Self::IDENTITY {
            offset
        } else {
            Offset::from_raw(in_range(self.rotate_raw(offset.raw())))
        }
    }

    #[inline]
    pub(crate) fn rotate_raw(self, vector: [i64; 3]) -> Option<[i64; 3]> {
        let turn = |row: [i64; 3]| {
            let term = |i: usize| product(row[i], vector[i]);
            checked_i64(shift_i128(term(0) + term(1) + term(2), 60))
        };
        let [x, y, z] = self.rows();
        Some([turn(x)?, turn(y)?, turn(z)?])
    }

    /// The rows of the rotation matrix, with 60 fraction bits.
    #[inline]
    pub(crate) fn rows(self) -> [[i64; 3]; 3] {
        let [x, y, z, w] = self.unit();
        let (xx, yy, zz, ww) = (x * x, y * y, z * z, w * w);
        let times = |a: i64, b: i64| (product(a, b) >> 60) as i64;
        // 1 / (1 + e) is 1 - e + e², to within 2^-57 for any e that the tolerance allows.
        let excess = xx + yy + zz + ww - (1 << 60);
        let correction = times(excess, excess) - excess;
        let unit = |entry: i64| entry + times(entry, correction);
        [
            [unit(ww + xx - yy - zz), unit(2 * (x * y - w * z)), unit(2 * (x * z + w * y))],
            [unit(2 * (x * y + w * z)), unit(ww - xx + yy - zz), unit(2 * (y * z - w * x))],
            [unit(2 * (x * z - w * y)), unit(2 * (y * z + w * x)), unit(ww - xx - yy + zz)],
        ]
    }

    /// Components whose norm is within the tolerance, so that sums of their products fit in 64
    /// bits.
    #[inline]
    pub(crate) fn unit(self) -> [i64; 4] {
        let [x, y, z, w] =
            if self.is_normalized() { self } else { Self::normalized(self.raw().map(i128::from)) }
                .raw();
        [x.into(), y.into(), z.into(), w.into()]
    }

    #[cold]
    pub(crate) fn normalized(components: [i128; 4]) -> Self {
        Self::from_raw(scale::normalize(components).expect("a zero quaternion is not a rotation"))
    }
}

impl Default for Rotation {
    #[inline]
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Mul for Rotation {
    type Output = Self;

    /// The product is normalised only once it has drifted past the tolerance, so a long chain stays
    /// unit and multiplying by the identity changes no bit.
    #[inline]
    fn mul(self, other: Self) -> Self {
        let ([ax, ay, az, aw], [bx, by, bz, bw]) = (self.unit(), other.unit());
        let exact = [
            aw * bx + ax * bw + ay * bz - az * by,
            aw * by - ax * bz + ay * bw + az * bx,
            aw * bz + ax * by - ay * bx + az * bw,
            aw * bw - ax * bx - ay * by - az * bz,
        ];
        let rounded = Self::from_raw(exact.map(|c| shift_i64(c, 30) as i32));
        if rounded.is_normalized() { rounded } else { Self::normalized(exact.map(i128::from)) }
    }
}

impl Mul<Offset> for Rotation {
    type Output = Offset;
    #[inline]
    #[track_caller]
    fn mul(self, offset: Offset) -> Offset {
        self.rotate(offset)
    }
}

macro_rules! turns {
    ($($name:ident),*) => {$(
        /// Panics if a component of the result does not fit.
        impl Mul<$name> for Rotation {
            type Output = $name;
            #[inline]
            #[track_caller]
            fn mul(self, vector: $name) -> $name {
                let [x, y, z] =
                    in_range(self.rotate_raw(vector.raw().map(i64::from))).map(checked_i32);
                $name::from_raw([in_range(x), in_range(y), in_range(z)])
            }
        }
    )*};
}

turns!(Displacement, Velocity, AngularVelocity);

/// The result is normalised again if rounding has moved its length, so repeated turns never drift.
impl Mul<Direction> for Rotation {
    type Output = Direction;
    #[inline]
    fn mul(self, direction: Direction) -> Direction {
        let turned = in_range(self.rotate_raw(direction.raw().map(i64::from)));
        let raw = turned.map(saturating_i32);
        if scale::is_unit(raw, Direction::TOLERANCE) {
            return Direction::from_raw(raw);
        }
        scale::normalize(turned.map(i128::from)).map_or(Direction::ZERO, Direction::from_raw)
    }
}

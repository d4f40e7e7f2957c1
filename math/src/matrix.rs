//! [`Matrix3`]: a general linear map in fixed point, for scales, shears and changes of basis.

use crate::rounding::{checked_i64, in_range, shift_i64, shift_i128};
use crate::{Fixed64, Offset, Rotation, scale};
use bytemuck::{Pod, Zeroable};
use core::array::from_fn;
use core::ops::Mul;

/// A row is scaled down to this many bits, so that a determinant of three rows fits in 126.
const ROW_BITS: u32 = 41;

/// A three-by-three matrix of plain numbers in steps of `2^-32`, which multiplies column vectors.
///
/// Each entry of a product is rounded once. Products panic on overflow.
///
/// ```
/// use isostep_math::{Matrix3, Offset, fixed64};
///
/// let stretch = Matrix3::from_diagonal([fixed64!(2), fixed64!(1), fixed64!(0.25)]);
/// let corner = Offset::new(fixed64!(1), fixed64!(1), fixed64!(1));
/// assert_eq!((stretch.inverse().unwrap() * corner).to_f64(), [0.5, 1.0, 4.0]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
#[repr(transparent)]
pub struct Matrix3([[Fixed64<32>; 3]; 3]);

impl Matrix3 {
    /// The map that changes nothing. This is the default.
    pub const IDENTITY: Self = Self::from_diagonal([Fixed64::ONE; 3]);

    /// The matrix with these rows.
    #[inline]
    pub const fn from_rows(rows: [[Fixed64<32>; 3]; 3]) -> Self {
        Self(rows)
    }

    /// The map that scales each axis.
    #[inline]
    pub const fn from_diagonal([x, y, z]: [Fixed64<32>; 3]) -> Self {
        let zero = Fixed64::ZERO;
        Self([[x, zero, zero], [zero, y, zero], [zero, zero, z]])
    }

    /// The rows.
    #[inline]
    pub const fn rows(self) -> [[Fixed64<32>; 3]; 3] {
        self.0
    }

    /// The matrix with rows and columns exchanged.
    #[inline]
    pub fn transpose(self) -> Self {
        Self(from_fn(|i| from_fn(|j| self.0[j][i])))
    }

    /// The determinant, or `None` if it does not fit.
    ///
    /// It is rounded once if every entry is under 512. A row with a larger entry is first rounded
    /// to 41 bits.
    #[inline]
    pub fn determinant(self) -> Option<Fixed64<32>> {
        let Expansion { determinant, shifts, .. } = self.expand();
        Fixed64::wrap(checked_i64(shift_i128(determinant, 64 - shifts.iter().sum::<i32>())))
    }

    /// The inverse, or `None` if the matrix is singular or an entry of the inverse does not fit.
    ///
    /// It rounds as [`determinant`](Self::determinant) does, but works when that is too large or
    /// too small to hold.
    #[inline]
    pub fn inverse(self) -> Option<Self> {
        let Expansion { cofactors, determinant, shifts } = self.expand();
        let entry = |i: usize, j: usize| {
            Fixed64::wrap(shifted_quotient(cofactors[j][i], determinant, 64 - shifts[j] as u32))
        };
        let row = |i: usize| Some([entry(i, 0)?, entry(i, 1)?, entry(i, 2)?]);
        Some(Self([row(0)?, row(1)?, row(2)?]))
    }

    #[inline]
    fn raw(self) -> [[i64; 3]; 3] {
        self.0.map(|row| row.map(Fixed64::raw))
    }

    fn expand(self) -> Expansion {
        let raw = self.raw();
        let shifts = raw.map(|row| {
            let any_bits = row.iter().fold(0, |bits, entry| bits | entry.unsigned_abs());
            (64 - any_bits.leading_zeros()).saturating_sub(ROW_BITS) as i32
        });
        let [a, b, c] = from_fn(|i| raw[i].map(|entry| shift_i64(entry, shifts[i])));
        let cofactors = [scale::cross(b, c), scale::cross(c, a), scale::cross(a, b)];
        let determinant = (0..3).map(|j| i128::from(a[j]) * cofactors[0][j]).sum();
        Expansion { cofactors, determinant, shifts }
    }

    #[inline]
    #[track_caller]
    fn apply(self, vector: [i64; 3]) -> [i64; 3] {
        let [x, y, z] = self.raw().map(|row| checked_i64(shift_i128(scale::dot(row, vector)?, 32)));
        [in_range(x), in_range(y), in_range(z)]
    }
}

/// The exact cofactors and determinant of the matrix whose row `i` is divided by `2^shifts[i]`.
struct Expansion {
    cofactors: [[i128; 3]; 3],
    determinant: i128,
    shifts: [i32; 3],
}

/// `numerator * 2^left / denominator`, rounded half up, by long division in the spare bits.
fn shifted_quotient(numerator: i128, denominator: i128, left: u32) -> Option<i64> {
    let (n, d) = (numerator.unsigned_abs(), denominator.unsigned_abs());
    let (mut quotient, mut remainder) = (n.checked_div(d)?, n % d);
    // One bit more than was asked for decides the rounding.
    let mut bits = left + 1;
    while bits > 0 {
        let step = bits.min(d.leading_zeros());
        remainder <<= step;
        quotient = quotient.checked_mul(1 << step)? + remainder / d;
        remainder %= d;
        bits -= step;
    }
    let halves = i128::try_from(quotient).ok()?;
    let negative = (numerator < 0) != (denominator < 0);
    checked_i64(shift_i128(if negative { -halves - i128::from(remainder != 0) } else { halves }, 1))
}

impl Default for Matrix3 {
    #[inline]
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl From<Rotation> for Matrix3 {
    #[inline]
    fn from(rotation: Rotation) -> Self {
        Self(rotation.rows().map(|row| row.map(|entry| Fixed64::<60>::from_raw(entry).rescale())))
    }
}

impl Mul for Matrix3 {
    type Output = Self;
    #[inline]
    fn mul(self, other: Self) -> Self {
        Self(other.transpose().raw().map(|column| self.apply(column).map(Fixed64::from_raw)))
            .transpose()
    }
}

impl Mul<Offset> for Matrix3 {
    type Output = Offset;
    #[inline]
    #[track_caller]
    fn mul(self, offset: Offset) -> Offset {
        Offset::from_raw(self.apply(offset.raw()))
    }
}

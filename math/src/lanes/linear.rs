//! Vectors, quaternions and matrices with one value a lane in each component.
//!
//! With the default parameter they are ordinary [`Float32`] vectors. The order of every sum is
//! fixed here, and is part of the result.

use core::ops::{Add, Mul, Neg, Sub};

use super::{Float32x4, Lanes, assigning_forms};
use crate::Float32;

/// A three-component vector.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
#[allow(missing_docs)]
pub struct Vec3<L = Float32> {
    pub x: L,
    pub y: L,
    pub z: L,
}

impl<L: Lanes> Vec3<L> {
    /// From components.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub const fn new(x: L, y: L, z: L) -> Self {
        Self { x, y, z }
    }

    /// The same value in every component.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub const fn all(value: L) -> Self {
        Self::new(value, value, value)
    }

    /// The zero vector.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn zero() -> Self {
        Self::all(L::zero())
    }

    /// The same vector in every lane.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn splat(vector: Vec3) -> Self {
        Self::new(L::splat(vector.x), L::splat(vector.y), L::splat(vector.z))
    }

    /// Asks for one chunk a lane, and returns its first three values and its fourth.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn gather(chunk: impl FnMut(usize) -> Float32x4) -> (Self, L) {
        let [x, y, z, fourth] = L::gather(chunk);
        (Self::new(x, y, z), fourth)
    }

    /// The inverse of [`gather`](Self::gather).
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn scatter(self, fourth: L, store: impl FnMut(usize, Float32x4)) {
        L::scatter([self.x, self.y, self.z, fourth], store);
    }

    /// The components in order.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn to_array(self) -> [L; 3] {
        [self.x, self.y, self.z]
    }

    /// The dot product.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn dot(self, other: Self) -> L {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// The cross product.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    /// The product component by component.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn times(self, other: Self) -> Self {
        Self::new(self.x * other.x, self.y * other.y, self.z * other.z)
    }

    /// The squared length.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn length_squared(self) -> L {
        self.dot(self)
    }

    /// The length, for components whose squares neither overflow nor vanish.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn length(self) -> L {
        self.length_squared().sqrt()
    }

    /// The absolute value of each component.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn abs(self) -> Self {
        Self::new(self.x.abs(), self.y.abs(), self.z.abs())
    }

    /// The nearest point of the box from `-limit` to `limit`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn clamp_to(self, limit: Self) -> Self {
        Self::new(
            Lanes::clamp(self.x, -limit.x, limit.x),
            Lanes::clamp(self.y, -limit.y, limit.y),
            Lanes::clamp(self.z, -limit.z, limit.z),
        )
    }

    /// `yes` where the mask is true and `no` elsewhere.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn select(mask: L::Mask, yes: Self, no: Self) -> Self {
        Self::new(
            L::select(mask, yes.x, no.x),
            L::select(mask, yes.y, no.y),
            L::select(mask, yes.z, no.z),
        )
    }

    /// Two unit vectors that make a right-handed frame `(first, second, self)` with this unit
    /// vector, by the method of Duff and others, "Building an Orthonormal Basis, Revisited".
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn tangents(self) -> [Self; 2] {
        let one = L::of(1.0);
        let sign = L::select(self.z.less(L::zero()), -one, one);
        let a = -one / (sign + self.z);
        let b = self.x * self.y * a;
        [
            Self::new(one + sign * self.x * self.x * a, sign * b, -sign * self.x),
            Self::new(b, sign + self.y * self.y * a, -self.y),
        ]
    }
}

impl Vec3 {
    /// This vector and a fourth value as one chunk.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn with(self, fourth: Float32) -> Float32x4 {
        Float32x4::new([self.x, self.y, self.z, fourth])
    }
}

impl From<Float32x4> for Vec3 {
    /// The first three values.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn from(chunk: Float32x4) -> Self {
        let [x, y, z, _] = chunk.to_array();
        Self::new(x, y, z)
    }
}

impl<L: Lanes> From<[L; 3]> for Vec3<L> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn from([x, y, z]: [L; 3]) -> Self {
        Self::new(x, y, z)
    }
}

impl<L: Lanes> Add for Vec3<L> {
    type Output = Self;
    #[cfg_attr(not(unoptimised), inline(always))]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl<L: Lanes> Sub for Vec3<L> {
    type Output = Self;
    #[cfg_attr(not(unoptimised), inline(always))]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

assigning_forms!([L: Lanes] for Vec3<L>);

impl<L: Lanes> Neg for Vec3<L> {
    type Output = Self;
    #[cfg_attr(not(unoptimised), inline(always))]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y, -self.z)
    }
}

impl<L: Lanes> Mul<L> for Vec3<L> {
    type Output = Self;
    #[cfg_attr(not(unoptimised), inline(always))]
    fn mul(self, factor: L) -> Self {
        Self::new(self.x * factor, self.y * factor, self.z * factor)
    }
}

/// A quaternion.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Quat<L = Float32> {
    /// The vector part.
    pub v: Vec3<L>,
    /// The scalar part.
    pub w: L,
}

impl<L: Lanes> Quat<L> {
    /// No rotation.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn identity() -> Self {
        Self { v: Vec3::zero(), w: L::of(1.0) }
    }

    /// Asks for one chunk `[x, y, z, w]` a lane.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn gather(chunk: impl FnMut(usize) -> Float32x4) -> Self {
        let (v, w) = Vec3::gather(chunk);
        Self { v, w }
    }

    /// The conjugate, which for a unit quaternion is the opposite rotation.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn conjugate(self) -> Self {
        Self { v: -self.v, w: self.w }
    }

    /// Scaled to unit length. It must not be zero.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn normalized(self) -> Self {
        let scale = L::of(1.0) / (self.v.length_squared() + self.w * self.w).sqrt();
        Self { v: self.v * scale, w: self.w * scale }
    }

    /// How far this unit quaternion moves the tip of `vector`. Exactly zero with no rotation.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn sweep(self, vector: Vec3<L>) -> Vec3<L> {
        let twice = (self.v + self.v).cross(vector);
        twice * self.w + self.v.cross(twice)
    }

    /// `vector` turned by this unit quaternion.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn rotate(self, vector: Vec3<L>) -> Vec3<L> {
        vector + self.sweep(vector)
    }

    /// The matrix of this unit quaternion.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn to_matrix(self) -> Mat3<L> {
        let Self { v: Vec3 { x, y, z }, w } = self;
        let (one, x2, y2, z2) = (L::of(1.0), x + x, y + y, z + z);
        let (xx, yy, zz, xy, xz, yz) = (x * x2, y * y2, z * z2, x * y2, x * z2, y * z2);
        let (wx, wy, wz) = (w * x2, w * y2, w * z2);
        Mat3 {
            x: Vec3::new(one - (yy + zz), xy + wz, xz - wy),
            y: Vec3::new(xy - wz, one - (xx + zz), yz + wx),
            z: Vec3::new(xz + wy, yz - wx, one - (xx + yy)),
        }
    }
}

impl From<Float32x4> for Quat {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn from(chunk: Float32x4) -> Self {
        Self::gather(|_| chunk)
    }
}

impl From<Quat> for Float32x4 {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn from(quat: Quat) -> Self {
        quat.v.with(quat.w)
    }
}

impl<L: Lanes> Mul for Quat<L> {
    type Output = Self;
    /// The rotation `other`, then `self`.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn mul(self, other: Self) -> Self {
        Self {
            v: other.v * self.w + self.v * other.w + self.v.cross(other.v),
            w: self.w * other.w - self.v.dot(other.v),
        }
    }
}

/// A three-by-three matrix, by columns.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
#[allow(missing_docs)]
pub struct Mat3<L = Float32> {
    pub x: Vec3<L>,
    pub y: Vec3<L>,
    pub z: Vec3<L>,
}

impl<L: Lanes> Mat3<L> {
    /// The columns in order.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn columns(self) -> [Vec3<L>; 3] {
        [self.x, self.y, self.z]
    }

    /// The transpose times `vector`: for a rotation, `vector` in the turned frame.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn transpose_mul(self, vector: Vec3<L>) -> Vec3<L> {
        Vec3::new(self.x.dot(vector), self.y.dot(vector), self.z.dot(vector))
    }

    /// The absolute value of each entry.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn abs(self) -> Self {
        Self { x: self.x.abs(), y: self.y.abs(), z: self.z.abs() }
    }
}

impl<L: Lanes> Mul<Vec3<L>> for Mat3<L> {
    type Output = Vec3<L>;
    #[cfg_attr(not(unoptimised), inline(always))]
    fn mul(self, vector: Vec3<L>) -> Vec3<L> {
        self.x * vector.x + self.y * vector.y + self.z * vector.z
    }
}

/// A symmetric three-by-three matrix, such as an inertia tensor.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Sym3<L = Float32> {
    /// The entries xx, yy and zz.
    pub diagonal: Vec3<L>,
    /// The entries yz, zx and xy: each component is the one that does not involve its axis.
    pub off: Vec3<L>,
}

impl<L: Lanes> Sym3<L> {
    /// The zero matrix.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn zero() -> Self {
        Self { diagonal: Vec3::zero(), off: Vec3::zero() }
    }

    /// `vector` times its own transpose, times `scale`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn outer(vector: Vec3<L>, scale: L) -> Self {
        let scaled = vector * scale;
        let off = Vec3::new(scaled.y * vector.z, scaled.z * vector.x, scaled.x * vector.y);
        Self { diagonal: scaled.times(vector), off }
    }

    /// The matrix whose eigenvectors are the columns of `axes`, with eigenvalues `values`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn from_principal(axes: Mat3<L>, values: Vec3<L>) -> Self {
        Self::outer(axes.x, values.x)
            + Self::outer(axes.y, values.y)
            + Self::outer(axes.z, values.z)
    }

    /// The full matrix.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn to_matrix(self) -> Mat3<L> {
        let Self { diagonal, off } = self;
        Mat3 {
            x: Vec3::new(diagonal.x, off.z, off.y),
            y: Vec3::new(off.z, diagonal.y, off.x),
            z: Vec3::new(off.y, off.x, diagonal.z),
        }
    }
}

impl<L: Lanes> Add for Sym3<L> {
    type Output = Self;
    #[cfg_attr(not(unoptimised), inline(always))]
    fn add(self, other: Self) -> Self {
        Self { diagonal: self.diagonal + other.diagonal, off: self.off + other.off }
    }
}

impl<L: Lanes> Mul<Vec3<L>> for Sym3<L> {
    type Output = Vec3<L>;
    #[cfg_attr(not(unoptimised), inline(always))]
    fn mul(self, vector: Vec3<L>) -> Vec3<L> {
        self.to_matrix() * vector
    }
}

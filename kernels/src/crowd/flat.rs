//! Vectors in the horizontal plane.

use std::ops::{Add, Mul, Neg, Sub};

use isostep_math::Float32;
use isostep_math::lanes::{Lanes, Vec3};

use crate::convert::{RAW_PER_UNIT, UNIT_PER_RAW, metres};

/// The x and z of a vector, a lane each.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flat<L = Float32> {
    /// Along x.
    pub x: L,
    /// Along z.
    pub z: L,
}

impl<L: Lanes> Flat<L> {
    /// From its parts.
    #[inline(always)]
    pub const fn new(x: L, z: L) -> Self {
        Self { x, z }
    }

    /// No length.
    #[inline(always)]
    pub fn zero() -> Self {
        Self::new(L::zero(), L::zero())
    }

    /// The same vector in every lane.
    #[inline(always)]
    pub fn splat(vector: Flat) -> Self {
        Self::new(L::splat(vector.x), L::splat(vector.z))
    }

    /// The dot product.
    #[inline(always)]
    pub fn dot(self, other: Self) -> L {
        self.x * other.x + self.z * other.z
    }

    /// The length.
    #[inline(always)]
    pub fn length(self) -> L {
        self.dot(self).sqrt()
    }

    /// Turned a quarter turn to the right, as seen from above.
    #[inline(always)]
    pub fn right(self) -> Self {
        Self::new(-self.z, self.x)
    }

    /// The unit vector along it, or zero.
    #[inline(always)]
    pub fn unit(self) -> Self {
        self * (L::of(1.0) / self.length().max(L::of(1e-12)))
    }

    /// Shortened to `limit`, if it is longer.
    #[inline(always)]
    pub fn capped(self, limit: L) -> Self {
        self * (limit / self.length().max(L::of(1e-12))).min(L::of(1.0))
    }

    /// `yes` where the mask is true and `no` elsewhere.
    #[inline(always)]
    pub fn select(mask: L::Mask, yes: Self, no: Self) -> Self {
        Self::new(L::select(mask, yes.x, no.x), L::select(mask, yes.z, no.z))
    }
}

impl Flat {
    /// A vector seen from above.
    #[inline(always)]
    pub fn of(vector: Vec3) -> Self {
        Self::new(vector.x, vector.z)
    }

    /// At a height.
    #[inline(always)]
    pub fn at(self, y: Float32) -> Vec3 {
        Vec3::new(self.x, y, self.z)
    }

    /// From raw units.
    #[inline(always)]
    pub fn from_raw([x, z]: [i32; 2]) -> Self {
        Self::new(Float32::from_i32(x), Float32::from_i32(z)) * UNIT_PER_RAW
    }

    /// From a raw position to a raw x and z.
    #[inline(always)]
    pub fn between([x, _, z]: [i64; 3], to: [i64; 2]) -> Self {
        Self::new(metres(to[0] - x), metres(to[1] - z))
    }

    /// In raw units. It must be within ±2,047.
    #[inline(always)]
    pub fn to_raw(self) -> [i32; 2] {
        [(self.x * RAW_PER_UNIT).round_to_i32(), (self.z * RAW_PER_UNIT).round_to_i32()]
    }
}

impl<L: Lanes> Add for Flat<L> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.z + other.z)
    }
}

impl<L: Lanes> Sub for Flat<L> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.z - other.z)
    }
}

impl<L: Lanes> Neg for Flat<L> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.z)
    }
}

impl<L: Lanes> Mul<L> for Flat<L> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, scale: L) -> Self {
        Self::new(self.x * scale, self.z * scale)
    }
}

//! The Minkowski difference of two cores, sampled on an integer grid.
//!
//! GJK and EPA go wrong in floats when rounding gives them signs that no set of points could have.
//! So each sampled point is rounded once, to a grid finer than a float, and every decision about
//! the points is then exact. Slivers and coplanar points need no tolerance.

use std::ops::Sub;

use isostep_math::Float32;
use isostep_math::lanes::Vec3;

use super::{ONE, Posed, ZERO};
use crate::convert::float;
use crate::narrow::preference;

/// Points lie within two to this power of the origin, so a cross product of their differences fits
/// an `i64` and its square fits a float.
const GRID_BITS: u32 = 28;
/// The rounding of a point's height along a direction, as a share of the size of the pair.
const ROUNDING: Float32 = float(5e-7);
/// Two points have no size, and are given this one, in metres.
const LEAST_SIZE: Float32 = float(1e-6);

/// A vector of grid steps, or a product of two.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Exact([i64; 3]);

impl Exact {
    /// A unit vector at the scale of the grid.
    #[inline(always)]
    pub fn along(direction: Vec3) -> Self {
        Self::round(direction * Float32::from_i32(1 << GRID_BITS))
    }

    #[inline(always)]
    fn round(vector: Vec3) -> Self {
        let [x, y, z, _] = vector.with(ZERO).round_to_i32();
        Self([x.into(), y.into(), z.into()])
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        let (Self([a, b, c]), Self([x, y, z])) = (self, other);
        Self([b * z - c * y, c * x - a * z, a * y - b * x])
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> i128 {
        let term = |axis: usize| i128::from(self.0[axis]) * i128::from(other.0[axis]);
        term(0) + term(1) + term(2)
    }

    #[inline(always)]
    pub fn floats(self) -> Vec3 {
        let [x, y, z] = self.0;
        Vec3::new(Float32::from_i64(x), Float32::from_i64(y), Float32::from_i64(z))
    }
}

impl Sub for Exact {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self([self.0[0] - other.0[0], self.0[1] - other.0[1], self.0[2] - other.0[2]])
    }
}

/// A point of the second core less a point of the first.
#[derive(Clone, Copy, Default)]
pub(super) struct Corner {
    pub at: Exact,
    pub points: [Vec3; 2],
}

impl Corner {
    /// In metres.
    #[inline(always)]
    pub fn height(&self, normal: Vec3) -> Float32 {
        normal.dot(self.points[1] - self.points[0])
    }
}

/// A unit vector from the first core towards the second, and the gap between their shadows on it.
/// No gap exceeds the signed distance, and the best one equals it.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub normal: Vec3,
    pub gap: Float32,
}

/// What a search ends with.
pub(super) struct Estimate {
    pub axis: Axis,
    /// The nearest or deepest point of each core.
    pub points: [Vec3; 2],
    /// The corners between which those lie. Some may be repeated.
    pub corners: [Corner; 3],
}

impl Estimate {
    /// From the corners' weights, in any scale.
    pub fn blend(axis: Axis, corners: [Corner; 3], weights: [i128; 3]) -> Self {
        let (a, b, c) = (weights[0].max(0), weights[1].max(0), weights[2].max(0));
        // The sum is cut down to 62 bits.
        let excess = 66_u32.saturating_sub((a + b + c).leading_zeros());
        let narrow = |weight: i128| Float32::from_i64((weight >> excess) as i64);
        let scale = ONE / narrow(a + b + c).max(ONE);
        let (b, c) = (narrow(b) * scale, narrow(c) * scale);
        let point = |shape: usize| {
            let first = corners[0].points[shape];
            first + (corners[1].points[shape] - first) * b + (corners[2].points[shape] - first) * c
        };
        let points = [point(0), point(1)];
        Self { axis, points, corners }
    }
}

/// The weights of the point at which the line through the origin along `direction` crosses the
/// plane of three corners.
#[inline(always)]
pub(super) fn crossing([a, b, c]: [Exact; 3], direction: Exact) -> [i128; 3] {
    [direction.dot(b.cross(c)), direction.dot(c.cross(a)), direction.dot(a.cross(b))]
}

/// Two shapes, around the second one's centre.
pub(super) struct Pair<'a> {
    pub shapes: [Posed<'a>; 2],
    /// How far rounding may move a point, in metres.
    pub noise: Float32,
    /// How near the true distance a search must come.
    pub tolerance: Float32,
    /// Grid steps in a metre, which is a power of two.
    pub grid: Float32,
}

impl<'a> Pair<'a> {
    #[inline(always)]
    pub fn new(first: &Posed<'a>, second: &Posed<'a>) -> Self {
        let shapes = [first.moved(-second.centre), Posed { centre: Vec3::zero(), ..*second }];
        let size =
            shapes[0].centre.length() + first.shape.outer_radius() + second.shape.outer_radius();
        let size = size.max(LEAST_SIZE);
        let exponent = (2 * 127 + GRID_BITS - 1).saturating_sub(size.to_bits() >> 23);
        let noise = size * ROUNDING;
        Self { shapes, noise, tolerance: noise, grid: Float32::from_bits(exponent << 23) }
    }

    /// Lets a search on a cylinder or a cone stop once it is well within what counts as level, which
    /// saves about a third of its steps. Near contact, polishing then recovers the normal. It cannot for
    /// a shape with a radius, whose core stays far off.
    #[inline]
    pub fn for_contact(mut self) -> Self {
        let (first, second) = (&self.shapes[0].shape, &self.shapes[1].shape);
        if (first.has_rim() || second.has_rim()) && first.radius() + second.radius() == ZERO {
            self.tolerance = self.noise.max(self.preference() * float(0.1));
        }
        self
    }

    /// The corner that lies least far along a unit vector.
    #[inline(always)]
    pub fn corner(&self, normal: Vec3) -> Corner {
        let points = [self.shapes[0].core_support(normal), self.shapes[1].core_support(-normal)];
        Corner { at: Exact::round((points[1] - points[0]) * self.grid), points }
    }

    pub fn axis(&self, normal: Vec3) -> Axis {
        let between = self.shapes[1].core_support(-normal) - self.shapes[0].core_support(normal);
        Axis { normal, gap: normal.dot(between) }
    }

    /// How much separation is given up, in a near tie, for a face or for steadier points.
    #[inline]
    pub fn preference(&self) -> Float32 {
        preference(self.shapes[0].shape.thickness().min(self.shapes[1].shape.thickness()))
    }

    /// Heights that differ by less than this are level.
    #[inline]
    pub fn level(&self) -> Float32 {
        self.preference().max(self.noise + self.noise)
    }
}

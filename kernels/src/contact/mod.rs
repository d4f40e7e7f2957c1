//! A contact between two shapes as it is kept from frame to frame.
//!
//! Side `b` is always dynamic. The normal points from `a` to `b`, and its tangents are those of
//! [`Vec3::tangents`](isostep_math::lanes::Vec3::tangents).

mod build;
mod reuse;
mod seam;

pub use build::{Placement, ReuseRules, Surface, build, carry_impulses};
use bytemuck::{Pod, Zeroable};
use isostep_math::lanes::Float32x4;
use isostep_math::{Float32, Offset, Rotation};
pub use reuse::{Refresh, relative_motion};
pub use seam::{Face, least_gap, turn_normal};

use crate::convert::float;
use crate::solver::Layout;

/// Who is in contact, and how the solver takes the contact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Link {
    /// The body slots of sides `a` and `b`.
    pub bodies: [u32; 2],
    /// The shape slots of sides `a` and `b`.
    pub shapes: [u32; 2],
    /// Which of its pair's contacts it is.
    pub feature: u8,
    /// Its pair may have others, because one of the shapes is not convex.
    pub shared: bool,
    /// Its place in the order in which each body meets its constraints.
    pub colour: u8,
    /// The smallest row layout that holds it.
    pub layout: Layout,
}

/// What the solver reads. The points lie in one plane, around a centre at which friction acts.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Manifold {
    /// The normal; then the restitution.
    pub normal: Float32x4,
    /// From each body's centre of mass to the centre on its surface; then, for side `a` the dynamic
    /// friction and for side `b` the static friction.
    pub levers: [Float32x4; 2],
    /// For each tangent, how fast each point's gap opens as `b` turns about that tangent.
    pub arms: [Float32x4; 2],
    /// Each point's gap at the start of the solve, or [`FAR`](crate::narrow::FAR) with no point.
    pub gaps: Float32x4,
}

/// The poses from which a manifold was made, which decide how long it may be reused.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Reference {
    /// From `a`'s centre of mass to `b`'s.
    pub offset: Offset,
    /// The relative motion, in metres, at which the manifold is rebuilt. Zero forces that.
    pub allowance: Float32,
    /// The number of points.
    pub points: u32,
    /// Each body's rotation.
    pub rotations: [Rotation; 2],
    /// Each point's gap at those poses.
    pub gaps: Float32x4,
    /// The manifold's levers at those poses.
    pub levers: [Float32x4; 2],
    /// How far each shape's core reaches from its centre of mass; then each shape's radius.
    pub extents: Float32x4,
}

/// The multipliers that survive substeps and frames, in kilogram metres.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Impulses {
    /// One for each point.
    pub normal: Float32x4,
    /// Along each tangent, and about the normal; then the sum of the flags below that apply.
    pub friction: Float32x4,
}

impl Impulses {
    /// The pair slides, so its dynamic friction applies.
    pub(crate) const SLIPPING: Float32 = float(1.0);
    /// The shapes touch, rather than being merely close.
    pub(crate) const TOUCHING: Float32 = float(2.0);

    /// Whether the shapes touched in the last solve.
    #[inline]
    pub fn touching(&self) -> bool {
        self.friction.to_array()[3] >= Self::TOUCHING
    }

    /// Multiplies every multiplier by `factor`, as a change of substep requires.
    pub fn scale(&mut self, factor: Float32) {
        use crate::convert::storable;
        use isostep_math::lanes::Lanes;
        self.normal = storable(self.normal * Float32x4::splat(factor));
        self.friction =
            storable(self.friction * Float32x4::new([factor, factor, factor, Float32::ONE]));
    }
}

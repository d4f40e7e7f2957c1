//! [`Aabb`]: an axis-aligned box in world coordinates, whose tests are exact.

use crate::Position;
use bytemuck::{Pod, Zeroable};

/// An axis-aligned box that includes its faces. `min` must not exceed `max` on any axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Aabb {
    /// The corner that is least on every axis.
    pub min: Position,
    /// The corner that is greatest on every axis.
    pub max: Position,
}

/// Whether `a <= b` on every axis. It has no branches, because a broad phase's answers are unpredictable.
#[inline(always)]
fn all_at_most(a: &Position, b: &Position) -> bool {
    (a.x.raw() <= b.x.raw()) & (a.y.raw() <= b.y.raw()) & (a.z.raw() <= b.z.raw())
}

impl Aabb {
    /// Whether the boxes share a point. Touching counts.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        all_at_most(&self.min, &other.max) & all_at_most(&other.min, &self.max)
    }

    /// Whether every point of `other` is in this box.
    #[inline]
    pub fn contains(&self, other: &Self) -> bool {
        all_at_most(&self.min, &other.min) & all_at_most(&other.max, &self.max)
    }
}

//! [`Aabb`]: an axis-aligned box in world coordinates, whose tests are exact.

use crate::rounding::{checked_i64, in_range, product, shift_i128};
use crate::{Distance, Fixed64, Offset, Pose, Position};
use bytemuck::{Pod, Zeroable};

/// An axis-aligned box that includes its faces. `min` must not exceed `max` on any axis.
///
/// Methods that make a box panic if a corner is beyond the range of a [`Position`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Aabb {
    /// The corner that is least on every axis.
    pub min: Position,
    /// The corner that is greatest on every axis.
    pub max: Position,
}

/// Whether `a <= b` on every axis. It has no branches, because a broad phase's answers are
/// unpredictable.
#[inline(always)]
fn all_at_most(a: &Position, b: &Position) -> bool {
    (a.x.raw() <= b.x.raw()) & (a.y.raw() <= b.y.raw()) & (a.z.raw() <= b.z.raw())
}

#[inline(always)]
fn each(
    a: Position,
    b: Position,
    pick: impl Fn(Fixed64<20>, Fixed64<20>) -> Fixed64<20>,
) -> Position {
    Position { x: pick(a.x, b.x), y: pick(a.y, b.y), z: pick(a.z, b.z) }
}

impl Aabb {
    /// The smallest box that holds the points, or `None` if there are none.
    #[inline]
    pub fn from_points(points: impl IntoIterator<Item = Position>) -> Option<Self> {
        points.into_iter().map(|point| Self { min: point, max: point }).reduce(|a, b| a.union(&b))
    }

    /// The box that reaches `half_extents` each way from `center`.
    #[inline]
    #[track_caller]
    pub fn around(center: Position, half_extents: Offset) -> Self {
        Self { min: center - half_extents, max: center + half_extents }
    }

    /// The middle, rounded half up.
    #[inline]
    pub fn center(&self) -> Position {
        // The mean by bits, because the sum of the corners may not fit.
        each(self.min, self.max, |a, b| {
            Fixed64::from_raw((a.raw() | b.raw()) - ((a.raw() ^ b.raw()) >> 1))
        })
    }

    /// The full extent on each axis. Panics if it is more than `2^43` m.
    #[inline]
    #[track_caller]
    pub fn size(&self) -> Offset {
        self.max - self.min
    }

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

    /// Whether the point is in this box or on a face.
    #[inline]
    pub fn contains_point(&self, point: Position) -> bool {
        all_at_most(&self.min, &point) & all_at_most(&point, &self.max)
    }

    /// The smallest box that holds both.
    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        Self { min: each(self.min, other.min, Ord::min), max: each(self.max, other.max, Ord::max) }
    }

    /// The points that the boxes share, if there are any.
    #[inline]
    pub fn intersection(&self, other: &Self) -> Option<Self> {
        let (min, max) = (each(self.min, other.min, Ord::max), each(self.max, other.max, Ord::min));
        all_at_most(&min, &max).then_some(Self { min, max })
    }

    /// The box with every face moved out by `margin`.
    #[inline]
    #[track_caller]
    pub fn expanded(&self, margin: Distance) -> Self {
        let margin = Offset::from_raw([margin.raw(); 3]);
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// The world bounds of this box, taken to be in the frame `pose`.
    ///
    /// They are exactly the bounds of [`Pose::to_world`] of its corners, and so hold that of every
    /// point in the box.
    #[inline]
    #[track_caller]
    pub fn transformed(&self, pose: Pose) -> Self {
        let (rows, low, high) = (pose.rotation.rows(), self.min.raw(), self.max.raw());
        let reach = |pick: fn(i128, i128) -> i128| {
            Offset::from_raw(rows.map(|row| {
                let term = |i: usize| pick(product(row[i], low[i]), product(row[i], high[i]));
                in_range(checked_i64(shift_i128(term(0) + term(1) + term(2), 60)))
            }))
        };
        Self { min: pose.position + reach(Ord::min), max: pose.position + reach(Ord::max) }
    }
}

//! The swept box of a shape, which defines exactly which pairs a frame considers.

use isostep_math::lanes::{Float32x4, Lanes, Vec3};
use isostep_math::{Aabb, Float32, Pose, Position};

use crate::convert::{RAW_PER_UNIT, float, rotation_quat};
use crate::shape::Extents;

/// How far a shape may move within a frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sweep {
    /// The expected displacement.
    pub travel: Vec3,
    /// Added on every side: the margin, the arc of any rotation and room for acceleration.
    pub padding: Float32,
}

/// The box around a shape at `pose` and everywhere along `sweep`.
///
/// Only the reach from the centre is computed in floats, so the box moves exactly with the shape.
#[inline]
pub fn swept_box(pose: Pose, extents: Extents, sweep: Sweep) -> Aabb {
    /// Covers the rounding of the rotation matrix, which matters for kilometre-long boxes.
    const ROUNDING: Float32 = float(1.000_001);
    let core = rotation_quat(pose.rotation).to_matrix().abs() * extents.core();
    let reach = core.with(Float32::ZERO) * Float32x4::splat(ROUNDING)
        + Float32x4::splat(extents.radius() + sweep.padding);
    let travel = sweep.travel.with(Float32::ZERO);
    let below = raw_offsets(travel.min(Float32x4::ZERO) - reach);
    let above = raw_offsets(travel.max(Float32x4::ZERO) + reach);
    let centre = pose.position.raw();
    Aabb {
        min: Position::from_raw(std::array::from_fn(|axis| centre[axis] + below[axis])),
        max: Position::from_raw(std::array::from_fn(|axis| centre[axis] + above[axis])),
    }
}

#[inline(always)]
fn raw_offsets(metres: Float32x4) -> [i64; 4] {
    use isostep_math::lanes::Mask;
    let raw = metres * Float32x4::splat(RAW_PER_UNIT);
    if Float32x4::of(2e9).less(raw.abs()).any() {
        return raw.to_array().map(Float32::round_to_i64);
    }
    raw.round_to_i32().map(i64::from)
}

//! The swept box of a shape, which defines exactly which pairs a frame considers.

use isostep_math::lanes::{Float32x4, Lanes, Vec3};
use isostep_math::{Aabb, Float32, Pose, Position};

use crate::convert::{RAW_PER_UNIT, float, rotation_quat};
use crate::shape::Extents;

/// Covers a stored rotation's distance from unit length, and the rounding of its matrix.
const MATRIX_ERROR: Float32 = float(5e-6);
/// Covers the rounding of the sums that make a reach.
const SUM_ROUNDING: Float32 = float(1.000_001);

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
#[inline(always)]
pub fn swept_box(pose: Pose, extents: Extents, sweep: Sweep) -> Aabb {
    let rotation = rotation_quat(pose.rotation);
    // A row of the matrix is wrong by a share of the turn about the other two axes, however small
    // its entries are. So a level floor stays thin, and one on its side is still held.
    let (turn, error) = (rotation.v.abs(), extents.core().dot(Vec3::all(MATRIX_ERROR)));
    let doubt = Vec3::new(turn.y + turn.z, turn.z + turn.x, turn.x + turn.y) * error;
    let core = rotation.to_matrix().abs() * extents.core() + doubt;
    let reach = core.with(Float32::ZERO) + Float32x4::splat(extents.radius() + sweep.padding);
    let travel = sweep.travel.with(Float32::ZERO);
    let below = raw_offsets(travel.min(Float32x4::ZERO) - reach);
    let above = raw_offsets(travel.max(Float32x4::ZERO) + reach);
    let centre = pose.position.raw();
    // One more unit on each side, because the offsets were rounded to the nearest.
    Aabb {
        min: Position::from_raw(std::array::from_fn(|axis| centre[axis] + below[axis] - 1)),
        max: Position::from_raw(std::array::from_fn(|axis| centre[axis] + above[axis] + 1)),
    }
}

#[inline(always)]
fn raw_offsets(metres: Float32x4) -> [i64; 4] {
    use isostep_math::lanes::Mask;
    let raw = metres * Float32x4::splat(RAW_PER_UNIT * SUM_ROUNDING);
    if Float32x4::of(2e9).less(raw.abs()).any() {
        return raw.to_array().map(Float32::round_to_i64);
    }
    raw.round_to_i32().map(i64::from)
}

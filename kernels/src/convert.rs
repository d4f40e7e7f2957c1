//! The crossings between stored fixed point and the floats that kernels work in.

use isostep_math::lanes::{Float32x4, Lanes, Quat, Vec3};
use isostep_math::{Direction, Float32, Offset, Rotation};

/// A literal as a [`Float32`].
#[allow(clippy::disallowed_types)]
#[inline(always)]
pub const fn float(literal: f32) -> Float32 {
    Float32::new(literal)
}

/// Raw units in a metre, a metre a second or a radian a second.
pub const RAW_PER_UNIT: Float32 = float(1_048_576.0);
/// The inverse of [`RAW_PER_UNIT`].
pub const UNIT_PER_RAW: Float32 = float(1.0 / 1_048_576.0);
/// Raw units in a quaternion component of one.
pub const RAW_PER_ROTATION: Float32 = float(1_073_741_824.0);

/// A raw distance in metres.
#[inline(always)]
pub fn metres(raw: i64) -> Float32 {
    Float32::from_i64(raw) * UNIT_PER_RAW
}

/// The nearest raw distance.
#[inline(always)]
pub fn raw_distance(metres: Float32) -> i64 {
    (metres * RAW_PER_UNIT).round_to_i64()
}

/// An offset in metres.
#[inline(always)]
pub fn offset_vector(offset: Offset) -> Vec3 {
    let [x, y, z] = offset.raw();
    Vec3::new(metres(x), metres(y), metres(z))
}

/// The nearest offset.
#[inline(always)]
pub fn vector_offset(vector: Vec3) -> Offset {
    Offset::from_raw([raw_distance(vector.x), raw_distance(vector.y), raw_distance(vector.z)])
}

/// A raw linear or angular velocity times `scale`, with zero as the fourth value.
#[inline(always)]
pub fn rate_chunk([x, y, z]: [i32; 3], scale: Float32) -> Float32x4 {
    Float32x4::from_i32([x, y, z, 0]) * Float32x4::splat(scale)
}

/// Raw quaternion components as floats.
#[inline(always)]
pub fn quaternion_chunk(raw: [i32; 4]) -> Float32x4 {
    Float32x4::from_i32(raw) * Float32x4::of(1.0 / 1_073_741_824.0)
}

/// A rotation in floats.
#[inline(always)]
pub fn rotation_quat(rotation: Rotation) -> Quat {
    quaternion_chunk(rotation.raw()).into()
}

/// A direction in floats.
#[inline(always)]
pub fn direction_vector(direction: Direction) -> Vec3 {
    let [x, y, z] = direction.raw();
    quaternion_chunk([x, y, z, 0]).into()
}

/// What is safe to save: zero has one sign, and NaN and values that would decay into slow
/// subnormals become zero.
#[inline(always)]
pub fn canonical<L: Lanes>(value: L) -> L {
    L::select(L::of(1e-30).less(value.abs()), value, L::zero())
}

/// Every multiplier that is kept is smaller than this, so a snapshot can hold it.
pub const LARGEST_LOAD: Float32 = float(1e30);

/// A multiplier as it is kept. One that has run away is not carried into the next solve.
#[inline(always)]
pub fn storable<L: Lanes>(value: L) -> L {
    L::select(value.abs().less(L::splat(LARGEST_LOAD)), canonical(value), L::zero())
}

/// `1 / value` where `value` exceeds `floor`, else zero.
#[inline(always)]
pub fn inverse_above<L: Lanes>(value: L, floor: L) -> L {
    L::select(floor.less(value), L::of(1.0) / value, L::zero())
}

//! Cutting a large box down to the part near another shape, in fixed point, so that floats never
//! hold a distance much longer than that shape.

use isostep_math::lanes::Vec3;
use isostep_math::{Float32, Offset, Rotation};

use crate::convert::{float, offset_vector, raw_distance, rotation_quat};
use crate::shape::Extents;

/// A box with a longer half diagonal than this, in metres, is cut down. Within it a float resolves
/// about a micrometre, as a position does.
pub const LARGE_BOX: Float32 = float(8.0);

/// The part of a box that a shape can touch, and the offset to the shape from that part's centre.
///
/// `offset` leads from the box's centre to the shape's, and `reach` bounds the shape and its margin.
#[inline]
pub fn window(half: Offset, rotation: Rotation, offset: Offset, reach: Float32) -> (Extents, Vec3) {
    let upright = rotation == Rotation::IDENTITY;
    let centre = if upright { offset } else { rotation.inverse().rotate(offset) }.raw();
    let half = half.raw();
    // A cut face must be farther than the nearest true one, or a buried shape would leave by it.
    let depth = (0..3).map(|axis| half[axis] - centre[axis].abs()).min().unwrap_or(0).max(0);
    let width = depth + raw_distance(reach * float(3.0));
    let (mut size, mut twice_offset) = ([0; 3], [0; 3]);
    for axis in 0..3 {
        let nearest = centre[axis].clamp(-half[axis], half[axis]);
        let (low, high) = ((nearest - width).max(-half[axis]), (nearest + width).min(half[axis]));
        size[axis] = high - low;
        twice_offset[axis] = 2 * centre[axis] - (low + high);
    }
    let halved = |raw: [i64; 3]| offset_vector(Offset::from_raw(raw)) * float(0.5);
    let offset = halved(twice_offset);
    let offset = if upright { offset } else { rotation_quat(rotation).rotate(offset) };
    (Extents(halved(size).with(Float32::ZERO)), offset)
}

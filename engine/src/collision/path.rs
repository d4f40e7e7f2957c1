//! A straight path of any length through the world, and how its start is brought near a shape so
//! that floats need only hold short distances.

use std::array::from_fn;

use isostep_kernels::convert::{direction_vector, float};
use isostep_math::lanes::Vec3;
use isostep_math::{Direction, Float32, Offset, Position};

/// The share by which a crossing that was worked out in floats is moved to the safe side.
const CROSSING_ERROR: Float32 = float(1e-6);

#[derive(Clone, Copy, Debug)]
pub(super) struct Path {
    pub origin: Position,
    pub direction: Direction,
    /// The direction in floats.
    pub heading: Vec3,
    /// In raw units, under 2^57.
    pub length: i64,
}

impl Path {
    #[inline]
    pub fn new(origin: Position, direction: Direction, length: i64) -> Self {
        Self { origin, direction, heading: direction_vector(direction), length }
    }

    /// Given the path's origin as seen from the centre of a ball, skips ahead to about where the
    /// path draws level with the ball, and no further. Returns that point and the raw distance.
    #[inline]
    pub fn approach(&self, origin: Offset, radius: i64) -> (Offset, i64) {
        /// A direction's length is one to within 2^-28, so a step this much short never overshoots.
        const SHORT_BITS: u32 = 20;
        /// After a step of under a kilometre, less than a millimetre is left.
        const LAST_STEP: i64 = 1 << 30;
        let (mut start, mut skipped) = (origin, 0);
        loop {
            let term = |axis: usize| {
                i128::from(start.raw()[axis]) * i128::from(self.direction.raw()[axis])
            };
            let ahead = (-((term(0) + term(1) + term(2)) >> 30) as i64 - radius).max(0);
            skipped += ahead - (ahead >> SHORT_BITS);
            start = origin + travel(self.direction, skipped);
            if ahead < LAST_STEP {
                return (start, skipped);
            }
        }
    }
}

/// `direction * distance`, for a raw distance that is known to fit.
#[inline]
pub(super) fn travel(direction: Direction, distance: i64) -> Offset {
    let part = |unit: i32| ((i128::from(unit) * i128::from(distance) + (1 << 29)) >> 30) as i64;
    Offset::from_raw(direction.raw().map(part))
}

/// The raw distances between which a path is inside the box from `-half` to `half`, if it ever is.
/// The span errs on the wide side.
#[inline]
pub(super) fn clip(start: Offset, direction: Direction, half: Offset) -> Option<[i64; 2]> {
    let (start, half, slopes) =
        (start.raw(), half.raw(), direction_vector(direction).abs().to_array());
    let start: [i64; 3] = from_fn(|i| if direction.raw()[i] < 0 { -start[i] } else { start[i] });
    let (mut enter, mut leave) = (Float32::ZERO, Float32::MAX);
    for axis in 0..3 {
        if slopes[axis] > Float32::ZERO {
            let crossing = |face: i64| Float32::from_i64(face - start[axis]) / slopes[axis];
            (enter, leave) = (enter.max(crossing(-half[axis])), leave.min(crossing(half[axis])));
        } else if start[axis].abs() > half[axis] {
            return None;
        }
    }
    let (enter, leave) = (enter - enter * CROSSING_ERROR, leave + leave * CROSSING_ERROR);
    (enter <= leave).then(|| [enter.round_to_i64(), leave.round_to_i64()])
}

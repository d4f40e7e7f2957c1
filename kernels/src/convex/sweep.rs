//! The first touch of a shape that moves in a straight line, by conservative advancement.
//!
//! The distance is convex along the path, so stepping to where its tangent reaches zero is safe,
//! and is Newton's method.

use isostep_math::Float32;
use isostep_math::lanes::Vec3;

use super::difference::Pair;
use super::separation::separate;
use super::{Posed, Separation, ZERO};
use crate::convert::float;

/// Each step at least halves the distance to a grazing touch.
const MOST_STEPS: usize = 48;
/// At a shallower angle than this sine, rounding of the last gap would be a long way along the path.
const GRAZING: Float32 = float(0.02);

/// The share of `travel` after which `second` first touches `first`, and how they lie then. Zero,
/// with a distance of zero or less, if they overlap at the start.
pub fn sweep(first: &Posed<'_>, second: &Posed<'_>, travel: Vec3) -> Option<(Float32, Separation)> {
    const TICKS: i64 = 1 << 30;
    const TICK: Float32 = float(1.0 / 1_073_741_824.0);
    /// The rounding of the distance travelled, as a share of it.
    const ROUNDING: Float32 = float(2e-7);
    let length = travel.length();
    let (ticks, found) = advance([0, TICKS], travel * TICK, |ticks| {
        let share = Float32::from_i64(ticks) * TICK;
        let moved = second.moved(travel * share);
        let pair = Pair::new(first, &moved);
        let tolerance = pair.noise + (length * share + moved.centre.length()) * ROUNDING;
        let found = separate(&pair, length * (Float32::ONE - share) + tolerance, -travel, ZERO)?;
        Some((found.moved(moved.centre), tolerance))
    })?;
    Some((Float32::from_i64(ticks) * TICK, found))
}

/// The first tick from `start` to `end` at which shapes touch, if each tick moves the second by
/// `step`. Only shapes that overlap at tick zero touch then.
///
/// `measure` gives their separation at a tick, with the gap that counts as none; or `None` if they
/// are too far apart to meet.
#[inline]
pub(super) fn advance(
    [start, end]: [i64; 2],
    step: Vec3,
    mut measure: impl FnMut(i64) -> Option<(Separation, Float32)>,
) -> Option<(i64, Separation)> {
    let (mut now, mut before, mut steps) = (start, None, 0);
    loop {
        let (mut found, tolerance) = measure(now)?;
        if now == 0 && found.distance <= ZERO {
            return Some((0, found));
        }
        let closing = -found.normal.dot(step);
        let landing = || now.saturating_add((found.distance / closing).round_to_i64()).min(end);
        if now > 0 && (found.distance <= tolerance || steps == MOST_STEPS) {
            if closing > step.length() * GRAZING {
                now = landing().max(1);
            } else if closing <= ZERO {
                // Corners that touch have many normals. The plane that led here opposes the motion.
                found.normal = before.unwrap_or(found.normal);
            }
            return Some((now, found));
        }
        let reach = closing * Float32::from_i64(end - now) + tolerance;
        if closing <= ZERO || found.distance > reach || now == end {
            return None;
        }
        (now, before, steps) = (landing().max(now + 1), Some(found.normal), steps + 1);
    }
}

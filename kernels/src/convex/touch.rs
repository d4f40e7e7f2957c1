//! The contact of two convex shapes, taken from where they will meet if they are fast.

use isostep_math::Float32;
use isostep_math::lanes::Vec3;

use super::axes::{Verdict, by_axes};
use super::difference::Pair;
use super::manifold::patch;
use super::separation::separate;
use super::{ONE, Posed, ZERO};
use crate::convert::float;
use crate::narrow::{Patch, Touch};
use crate::target::Approach;

/// A plane that stands this close to the true surface, in metres, is as good as it.
const TOLERANCE: Float32 = float(1e-3);
/// Each step at least halves the distance to a grazing impact.
const MOST_STEPS: usize = 12;

/// The patch of two shapes as they lie, with points measured from the second one's centre. `None`
/// if they are more than `margin` apart.
pub fn contact(
    first: &Posed<'_>,
    second: &Posed<'_>,
    margin: Float32,
    hint: Vec3,
) -> Option<Patch> {
    let pair = Pair::new(first, second).for_contact();
    match by_axes(&pair, margin) {
        Verdict::Apart => None,
        Verdict::Proved(patch) => Some(patch),
        Verdict::Unknown => {
            let found = separate(&pair, margin, hint, pair.preference())?;
            Some(patch(&pair, &found, margin))
        }
    }
}

/// The contact of two shapes as the second approaches the first, with points measured from the
/// second one's centre and both parts zero. `None` if they are too far apart, or pass each other.
pub fn touch(first: &Posed<'_>, second: &Posed<'_>, approach: &Approach) -> Option<Touch> {
    let radii = first.shape.radius() + second.shape.radius();
    landing(approach, radii, |moved, margin, hint| {
        contact(first, &second.moved(moved), margin, hint)
    })
}

/// Follows a pair along its travel as [`impact`](crate::narrow::impact) does, for the same reason.
///
/// `contact` gives the patch after the second shape has moved by a vector, for a margin and a hint.
#[inline]
pub(super) fn landing(
    approach: &Approach,
    radii: Float32,
    contact: impl Fn(Vec3, Float32, Vec3) -> Option<Patch>,
) -> Option<Touch> {
    let (travel, square) = (approach.travel, approach.travel.length_squared());
    let margin = approach.margin + square.sqrt();
    let mut patch = contact(Vec3::zero(), margin, approach.hint)?;
    // A round surface falls away from its plane by the square of the distance across it.
    let harmless = (radii * float(4.0) + float(0.1)) * TOLERANCE;
    let mut time = ZERO;
    for step in 0..MOST_STEPS {
        let (gap, closing) = (patch.least(), -patch.normal.dot(travel));
        if step > 0 && closing <= ZERO {
            return None;
        }
        let head_on = step == 0 && square - closing * closing <= harmless;
        if gap <= TOLERANCE || closing * (ONE - time) <= gap || head_on {
            break;
        }
        time += (gap - TOLERANCE * float(0.5)) / closing;
        patch = contact(travel * time, margin, patch.normal)?;
    }
    let closed = -patch.normal.dot(travel) * time;
    for point in &mut patch.points[..patch.count] {
        *point += Vec3::zero().with(closed);
    }
    Some(Touch { patch, across: travel * time + patch.normal * closed, parts: [0; 2] })
}

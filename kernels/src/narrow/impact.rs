//! Taking a fast pair's patch from where it will meet, rather than from where it is.
//!
//! The solver treats a patch as a plane for the whole frame. Between shapes that are still apart
//! and passing each other, that plane lies across a path which the shapes themselves leave clear.
//! So the second shape is advanced along its travel until it lands or is seen to miss. The
//! separation is convex along that path, so stepping to where its tangent reaches zero is safe.

use isostep_math::Float32;
use isostep_math::lanes::{Backend, Vec3};

use super::{Patch, Routine, ShapePair, Sink, collide};
use crate::convert::float;

/// A plane that stands this close to the true surface, in metres, is as good as it.
const TOLERANCE: Float32 = float(1e-3);
/// Each step at least halves the distance to a grazing impact.
const MOST_STEPS: usize = 10;

/// How a patch should be used.
pub enum Impact {
    /// As it is.
    Here,
    /// Not at all: the shapes pass each other.
    Miss,
    /// This one instead, whose separations are those of now. By then the second shape has moved
    /// across the normal by the vector.
    Later(Patch, Vec3),
}

/// Judges `patch` for a second shape that will move by `travel` against the first.
#[inline]
pub fn impact(
    backend: Backend,
    routine: Routine,
    pair: &ShapePair,
    patch: &Patch,
    travel: Vec3,
) -> Impact {
    let (gap, closing) = (patch.least(), -patch.normal.dot(travel));
    // A round surface falls away from its plane by the square of the distance across it.
    let radii = pair.extents[0].radius() + pair.extents[1].radius();
    let harmless = (radii * float(4.0) + float(0.1)) * TOLERANCE;
    if gap <= TOLERANCE || closing <= gap || travel.length_squared() - closing * closing <= harmless
    {
        return Impact::Here;
    }
    advance(backend, routine, pair, *patch, travel)
}

#[inline(never)]
fn advance(
    backend: Backend,
    routine: Routine,
    pair: &ShapePair,
    mut patch: Patch,
    travel: Vec3,
) -> Impact {
    let mut time = Float32::ZERO;
    for _ in 0..MOST_STEPS {
        let (gap, closing) = (patch.least(), -patch.normal.dot(travel));
        if closing <= Float32::ZERO {
            return Impact::Miss;
        }
        if gap <= TOLERANCE || closing * (Float32::ONE - time) <= gap {
            break;
        }
        time += (gap - TOLERANCE * float(0.5)) / closing;
        let moved =
            ShapePair { offset: pair.offset + (travel * time).with(Float32::ZERO), ..*pair };
        let Some(next) = collide_one(backend, routine, &moved, patch.normal) else {
            return Impact::Miss;
        };
        patch = next;
    }
    let closed = -patch.normal.dot(travel) * time;
    for point in &mut patch.points[..patch.count] {
        *point += Vec3::zero().with(closed);
    }
    Impact::Later(patch, travel * time + patch.normal * closed)
}

/// The patch of one pair, whose centres part along `hint` if they coincide.
pub(crate) fn collide_one(
    backend: Backend,
    routine: Routine,
    pair: &ShapePair,
    hint: Vec3,
) -> Option<Patch> {
    let mut only = Only { patch: None, hint };
    collide(backend, routine, std::slice::from_ref(pair), &mut only);
    only.patch
}

/// Receives the patch of one pair.
struct Only {
    patch: Option<Patch>,
    hint: Vec3,
}

impl Sink for Only {
    fn touch(&mut self, _: usize, patch: &Patch) {
        self.patch = Some(*patch);
    }

    fn tie_break(&self, _: usize) -> Vec3 {
        self.hint
    }
}

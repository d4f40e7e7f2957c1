//! Gyroscopic torque, by splitting Euler's equations into rotations about principal axes.
//!
//! With the middle moment as the reference, the free body's motion is the sum of two flows, each
//! of which turns the angular momentum about one axis at a steady rate. Turning keeps its length
//! exactly and the energy bounded, where an implicit step bleeds both and an explicit one gains.

use isostep_math::lanes::{Lanes, Mat3, Vec3};

/// The change over one substep of `turn`, a substep's rotation vector, for a body whose principal
/// axes are `axes`.
#[inline(always)]
pub(super) fn change<L: Lanes>(axes: Mat3<L>, inverse_moments: Vec3<L>, turn: Vec3<L>) -> Vec3<L> {
    let (local, inverse) = (axes.transpose_mul(turn), inverse_moments);
    let start = Vec3::new(local.x / inverse.x, local.y / inverse.y, local.z / inverse.z);
    let (about_x, about_z) = ((inverse.x - inverse.y) * L::of(0.5), inverse.z - inverse.y);
    let Vec3 { mut x, mut y, mut z } = start;
    (y, z) = turned(y, z, about_x * x);
    (x, y) = turned(x, y, about_z * z);
    (y, z) = turned(y, z, about_x * x);
    axes * (Vec3::new(x, y, z) - start).times(inverse)
}

/// `(first, second)` in axes turned by `angle`, in Cayley's form, which needs no trigonometry.
#[inline(always)]
fn turned<L: Lanes>(first: L, second: L, angle: L) -> (L, L) {
    let tangent = angle * (L::of(0.5) + angle * angle * L::of(1.0 / 24.0));
    let sine = (tangent + tangent) / (L::of(1.0) + tangent * tangent);
    (first + sine * (second - tangent * first), second - sine * (first + tangent * second))
}

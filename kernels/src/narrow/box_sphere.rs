//! A box against a sphere.

use isostep_math::lanes::{Lanes, Vec3};

use super::{FAR, PairLanes, PatchLanes, side};

#[inline(always)]
pub(super) fn closest<L: Lanes>(pair: &PairLanes<L>) -> PatchLanes<L> {
    let (zero, half, radius) = (L::zero(), pair.cores[0], pair.radii[1]);
    let axes = pair.rotations[0].to_matrix();
    let centre = axes.transpose_mul(pair.offset);
    let between = centre - centre.clamp_to(half);
    let distance = between.length();

    // A centre inside leaves by the nearest face. Ties go to y, then x.
    let beyond = centre.abs() - half;
    let nearest = beyond.x.max(beyond.y).max(beyond.z);
    let by_y = nearest.less_equal(beyond.y);
    let by_x = nearest.less_equal(beyond.x) & !by_y;
    let face = Vec3::new(
        L::select(by_x, side(centre.x), zero),
        L::select(by_y, side(centre.y), zero),
        L::select(by_x | by_y, zero, side(centre.z)),
    );

    let outside = L::of(1e-12).less(distance);
    let normal = axes * Vec3::select(outside, between * (L::of(1.0) / distance), face);
    let separation = L::select(outside, distance, nearest) - radius;
    let point = -normal * radius;
    PatchLanes {
        normal,
        points: [(point, separation), (point, L::splat(FAR))],
        deep: zero.less(zero),
    }
}

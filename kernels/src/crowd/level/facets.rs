//! Meshes and height fields, triangle by triangle. Either side of a triangle counts.

use isostep_math::lanes::{Float32x4, Lanes, Mask, Vec3};
use isostep_math::{Float32, Offset, Rotation};

use super::{Stance, Support, WALKABLE, Wall};
use crate::convert::{float, metres, raw_distance, rotation_quat};
use crate::crowd::{Flat, ONE, ZERO};
use crate::form::Placed;
use crate::triangles::nearby::facets;

/// An axis within this many metres of a triangle, seen from above, passes through it.
const THROUGH: Float32 = float(1e-5);

/// Calls `found` with the triangles within `reach` of the axis and between two heights, as seen from
/// the feet in world axes, and with a vector along each one's normal.
#[inline(always)]
fn around(
    Placed { form, pose }: &Placed<'_>,
    stance: &Stance,
    (reach, [bottom, top]): (Float32, [Float32; 2]),
    mut found: impl FnMut([Vec3; 3], Vec3),
) {
    let middle = raw_distance((bottom + top) * float(0.5));
    let mut centre = stance.feet - pose.position + Offset::from_raw([0, middle, 0]);
    let mut half = Vec3::new(reach, (top - bottom) * float(0.5), reach);
    let axes =
        (pose.rotation != Rotation::IDENTITY).then(|| rotation_quat(pose.rotation).to_matrix());
    if let Some(axes) = axes {
        (centre, half) = (pose.rotation.inverse().rotate(centre), axes.abs().transpose_mul(half));
    }
    let up = Vec3::new(ZERO, metres(middle), ZERO);
    facets(*form, centre, half, |[a, b, c], normal| match axes {
        None => found([a + up, b + up, c + up], normal),
        Some(axes) => found([axes * a + up, axes * b + up, axes * c + up], axes * normal),
    });
}

/// The point of four edges that is nearest to the axis, and a bit for each edge that has the axis on
/// its left and for each that has it on its right.
#[inline(always)]
fn nearest(from: Vec3<Float32x4>, to: Vec3<Float32x4>) -> (Vec3, [u32; 2]) {
    let (edge, zero) = (to - from, Float32x4::ZERO);
    let share = -(from.x * edge.x + from.z * edge.z)
        / (edge.x * edge.x + edge.z * edge.z).max(Float32x4::of(1e-20));
    let point = from + edge * share.clamp(zero, Float32x4::of(1.0));
    let squares = (point.x * point.x + point.z * point.z).to_array();
    let best = (1..4).fold(0, |best, lane| if squares[lane] < squares[best] { lane } else { best });
    let turn = from.x * edge.z - from.z * edge.x;
    let point = Vec3::from(point.to_array().map(|part| part.to_array()[best]));
    (point, [turn.less(zero).bits(), zero.less(turn).bits()])
}

#[inline(always)]
fn lanes(points: [Vec3; 4]) -> Vec3<Float32x4> {
    let part = |of: fn(Vec3) -> Float32| Float32x4::new(points.map(of));
    Vec3::new(part(|point| point.x), part(|point| point.y), part(|point| point.z))
}

/// The part of a polygon that is on one side of a height.
fn clip((corners, count): ([Vec3; 5], usize), level: Float32, side: Float32) -> ([Vec3; 5], usize) {
    let (mut kept, mut total) = (corners, 0);
    let mut keep = |point: Vec3| {
        kept[total.min(4)] = point;
        total += 1;
    };
    for index in 0..count {
        let (from, to) = (corners[index], corners[(index + 1) % count]);
        let (before, after) = ((from.y - level) * side, (to.y - level) * side);
        if before >= ZERO {
            keep(from);
        }
        if (before >= ZERO) != (after >= ZERO) {
            keep(from + (to - from) * (before / (before - after)));
        }
    }
    (kept, total.min(5))
}

pub(super) fn walls(
    placed: &Placed<'_>,
    stance: &Stance,
    reach: Float32,
    found: &mut dyn FnMut(Wall),
) {
    let Stance { radius, low, top, .. } = *stance;
    around(placed, stance, (radius + reach, [low, top]), |[a, b, c], upward| {
        if a.y.max(b.y).max(c.y) <= low || a.y.min(b.y).min(c.y) >= top {
            return;
        }
        let (corners, count) = clip(clip(([a, b, c, c, c], 3), low, ONE), top, -ONE);
        if count == 0 {
            return;
        }
        let at = |index: usize| corners[if index < count { index } else { 0 }];
        let edges = |[a, b, c, d]: [usize; 4]| {
            nearest(
                lanes([at(a), at(b), at(c), at(d)]),
                lanes([at(a + 1), at(b + 1), at(c + 1), at(d + 1)]),
            )
        };
        let (point, mut turns) = edges([0, 1, 2, 3]);
        let mut way = Flat::of(point);
        if count == 5 {
            let (other, more) = edges([4; 4]);
            turns = [turns[0] | more[0], turns[1] | more[1]];
            way = if Flat::of(other).length() < way.length() { Flat::of(other) } else { way };
        }
        let (distance, facing) = (way.length(), Flat::of(upward));
        let steep = upward.y.abs() < upward.length() * WALKABLE;
        if distance <= THROUGH && steep {
            found(Wall { normal: -facing.unit(), gap: -radius });
        } else if distance > THROUGH && (is_sheer(upward) || !encloses(turns)) {
            found(Wall { normal: way.unit(), gap: distance - radius });
        }
    });
}

/// Whether the axis is on the same side of every edge.
#[inline(always)]
fn encloses([left, right]: [u32; 2]) -> bool {
    (left == 0) != (right == 0)
}

/// Whether a triangle is so near to vertical that only rounding gives it an inside, seen from above.
#[inline(always)]
fn is_sheer(upward: Vec3) -> bool {
    upward.y.abs() <= (upward.x.abs() + upward.z.abs()) * float(1e-3)
}

pub(super) fn support(placed: &Placed<'_>, stance: &Stance, drop: Float32) -> Support {
    let (mut best, highest) = (Support::NONE, stance.low.max(stance.waist));
    around(placed, stance, (stance.radius, [-drop, highest]), |[a, b, c], upward| {
        if is_sheer(upward) {
            return;
        }
        let gradient = Flat::of(upward) * (-ONE / upward.y);
        let slope = gradient.length();
        let walkable = slope * slope <= ONE / (WALKABLE * WALKABLE) - ONE;
        let (point, turns) = nearest(lanes([a, b, c, c]), lanes([b, c, a, a]));
        let (distance, height) = if encloses(turns) {
            (ZERO, a.y - gradient.dot(Flat::of(a)))
        } else {
            (Flat::of(point).length(), point.y)
        };
        let through = distance <= THROUGH;
        if height > if through { highest } else { stance.low } || !(walkable || through) {
            return;
        }
        let found = Support::of(stance, drop, [distance, height, slope, a.y.max(b.y).max(c.y)]);
        best =
            best.with(if walkable { found } else { Support { feet: found.feet, ..Support::NONE } });
    });
    best
}

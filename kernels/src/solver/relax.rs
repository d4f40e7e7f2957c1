//! The velocity pass: takes back the speed that pushing out of overlap gave, and applies friction.

use isostep_math::Float32;
use isostep_math::lanes::Lanes;

use super::normals::{self, Aim};
use super::rows::{Rows, Steps};
use super::{BodyView, Settings};
use crate::convert::float;

/// A pair that friction cannot bring below this speed, in metres a second, has broken loose. The
/// first substeps of a new contact fall short by less, and must not cost it its static friction.
const SLIP_SPEED: Float32 = float(0.02);

#[inline(always)]
pub(super) fn relax<L: Lanes>(
    rows: &mut Rows<'_, L>,
    bodies: &mut impl BodyView,
    settings: &Settings,
) {
    let zero = L::zero();
    let advanced = rows.approach(&rows.load(bodies, true));
    let mut aims = [Aim { bias: zero, scale: L::of(1.0) }; 4];
    for (index, aim) in aims.iter_mut().enumerate().take(rows.points.len()) {
        let gap = rows.points[index].gap + rows.opening(index, advanced);
        (rows.points[index].gap, aim.bias) = (gap, gap.max(zero));
    }
    let mut steps = rows.load(bodies, false);
    let load = normals::solve(rows, &mut steps, &aims, settings);
    if !rows.arms.is_empty() {
        twist(rows, &mut steps);
    }
    slide(rows, &mut steps, load, L::splat(SLIP_SPEED * settings.substep));
    rows.store(bodies, &steps);
}

#[inline(always)]
fn twist<L: Lanes>(rows: &mut Rows<'_, L>, steps: &mut Steps<L>) {
    let mut load = L::zero();
    for (point, arm) in rows.points.iter().zip(rows.arms.iter()) {
        load += point.lambda * arm.radius;
    }
    let (normal, limit) = (rows.head.normal, rows.head.grip * load);
    let Some(spin) = &mut rows.spin else { return };
    let turn = normal.dot(steps.angular[1] - steps.angular[0]);
    let next = (spin.twist - turn * spin.twist_mass).clamp(-limit, limit);
    let moment = normal * (next - spin.twist);
    spin.twist = next;
    rows.turn(steps, moment, moment);
}

#[inline(always)]
fn slide<L: Lanes>(rows: &mut Rows<'_, L>, steps: &mut Steps<L>, load: L, loose_slip: L) {
    let ([first, second], slip) = (rows.tangents(), rows.slip(steps));
    let head = &mut *rows.head;
    let (slip, old, mass) =
        ([slip.dot(first), slip.dot(second)], head.friction, head.friction_mass);
    let limit = head.grip * load;
    let stopping = [
        old[0] - (mass.x * slip[0] + mass.z * slip[1]),
        old[1] - (mass.z * slip[0] + mass.y * slip[1]),
    ];
    let holds = length(stopping).less_equal(limit);

    // Shortening the stopping impulse would bend the friction away from the slip wherever the two
    // tangents have different masses. One mass for both converges on opposing it.
    let sliding = [old[0] - head.sliding_mass * slip[0], old[1] - head.sliding_mass * slip[1]];
    let size = length(sliding);
    let scale = L::select(limit.less(size), limit / size, L::of(1.0));
    let next = [
        L::select(holds, stopping[0], sliding[0] * scale),
        L::select(holds, stopping[1], sliding[1] * scale),
    ];
    let loose = (head.sliding_mass * loose_slip).less(size - limit);
    let grip =
        L::select(holds, head.coefficients[1], L::select(loose, head.coefficients[0], head.grip));
    head.grip = L::select(L::zero().less(load), grip, head.grip);
    head.friction = next;
    rows.apply(steps, first * (next[0] - old[0]) + second * (next[1] - old[1]), None);
}

#[inline(always)]
fn length<L: Lanes>([x, y]: [L; 2]) -> L {
    (x * x + y * y).sqrt()
}

//! The position pass: normal rows close no more than their gap, and push softly out of overlap.

use isostep_math::lanes::{Lanes, Vec3};

use super::rows::{Point, Rows};
use super::{BodyView, Settings};

#[inline(always)]
pub(super) fn project<L: Lanes>(
    rows: &mut Rows<'_, L>,
    bodies: &mut impl BodyView,
    settings: &Settings,
) {
    let softness = settings.softness[usize::from(rows.paired)];
    let (zero, push) = (L::zero(), L::splat(-settings.push_speed * settings.substep));
    let mut steps = rows.load(bodies, false);
    let (mut approach, mut total, mut load) = (rows.approach(&steps), Vec3::zero(), zero);
    for point in 0..rows.points.len() {
        let Point { gap, lambda, mass } = rows.points[point];
        let open = zero.less(gap);
        let bias = L::select(open, gap, (gap * L::splat(softness.bias)).max(push));
        let scale = L::select(open, L::of(1.0), L::splat(softness.scale));
        let next = ((lambda - (rows.opening(point, approach) + bias) * mass) * scale).max(zero);
        rows.points[point].lambda = next;
        rows.press(point, next - lambda, &mut approach, &mut total);
        load += next;
    }
    rows.note_load(load);
    rows.apply_normal(&mut steps, total);
    rows.store(bodies, &steps);
}

//! The position pass: normal rows close no more than their gap, and push softly out of overlap.

use isostep_math::lanes::Lanes;

use super::normals::{self, Aim};
use super::rows::Rows;
use super::{BodyView, Settings};

#[inline(always)]
pub(super) fn project<L: Lanes>(
    rows: &mut Rows<'_, L>,
    bodies: &mut impl BodyView,
    settings: &Settings,
) {
    let softness = settings.softness[usize::from(rows.paired)];
    let (zero, push) = (L::zero(), L::splat(-settings.push_speed * settings.substep));
    let mut aims = [Aim { bias: zero, scale: zero }; 4];
    for (aim, point) in aims.iter_mut().zip(rows.points.iter()) {
        let open = zero.less(point.gap);
        aim.bias = L::select(open, point.gap, (point.gap * L::splat(softness.bias)).max(push));
        aim.scale = L::select(open, L::of(1.0), L::splat(softness.scale));
    }
    let mut steps = rows.load(bodies, false);
    normals::solve(rows, &mut steps, &aims, settings);
    rows.store(bodies, &steps);
}

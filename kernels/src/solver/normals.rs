//! The normal rows of a manifold, which the position pass and the velocity pass both solve.

use isostep_math::Float32;
use isostep_math::lanes::{Lanes, Mask, Vec3};

use super::Settings;
use super::rows::{PRESSED, Rows, Steps};
use crate::convert::float;

/// In an impact, one sweep over a manifold's points loads the first ones most, and would set a box
/// spinning that lands flat. Sweeps go on while one changes a point's speed by more than this, in
/// metres a second. Resting contacts are warm started, and take just one.
const SETTLED: Float32 = float(0.1);
const MOST_SWEEPS: usize = 8;

/// What a point's row aims at: `λ' = max(0, (λ - (J D + bias) / w) * scale)`.
#[derive(Clone, Copy)]
pub(super) struct Aim<L> {
    pub bias: L,
    pub scale: L,
}

/// Solves the rows, moves the bodies, and returns the sum of the multipliers.
#[inline(always)]
pub(super) fn solve<L: Lanes>(
    rows: &mut Rows<'_, L>,
    steps: &mut Steps<L>,
    aims: &[Aim<L>; 4],
    settings: &Settings,
) -> L {
    let zero = L::zero();
    let (mut approach, mut total) = (rows.approach(steps), Vec3::zero());
    let settled = L::splat(SETTLED * settings.substep);
    let mut unsettled = sweep(rows, aims, None, settled, &mut approach, &mut total);
    if let Some(arm) = rows.arms.first() {
        // Only lanes that need this layout, since in a smaller one they would get a single sweep.
        let tilts = zero.less(arm.response.y.abs() + arm.response.z.abs());
        unsettled = unsettled & tilts & rows.points[1].gap.less(L::splat(PRESSED));
        let mut sweeps = 1;
        while sweeps < MOST_SWEEPS && unsettled.any() {
            unsettled = sweep(rows, aims, Some(unsettled), settled, &mut approach, &mut total);
            sweeps += 1;
        }
    }
    let mut load = zero;
    for point in rows.points.iter() {
        load += point.lambda;
    }
    // A select that kept the old value would compile to a masked store, which is slow on Zen.
    rows.head.touch_gap =
        rows.head.touch_gap.max(L::select(zero.less(load), L::splat(PRESSED), zero));
    rows.apply_normal(steps, total);
    load
}

/// One sweep over the points of `lanes`, or of all. Returns the lanes that it changed by much.
#[inline(always)]
fn sweep<L: Lanes>(
    rows: &mut Rows<'_, L>,
    aims: &[Aim<L>; 4],
    lanes: Option<L::Mask>,
    settled: L,
    approach: &mut Vec3<L>,
    total: &mut Vec3<L>,
) -> L::Mask {
    let zero = L::zero();
    let mut unsettled = zero.less(zero);
    for (index, aim) in aims.iter().enumerate().take(rows.points.len()) {
        let (lambda, mass) = (rows.points[index].lambda, rows.points[index].mass);
        let mut next =
            ((lambda - (rows.opening(index, *approach) + aim.bias) * mass) * aim.scale).max(zero);
        if let Some(lanes) = lanes {
            next = L::select(lanes, next, lambda);
        }
        rows.points[index].lambda = next;
        rows.press(index, next - lambda, approach, total);
        unsettled = unsettled | (settled * mass).less((next - lambda).abs());
    }
    unsettled
}

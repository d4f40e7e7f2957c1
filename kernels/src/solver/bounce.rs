//! Restitution, applied after the substeps, once the multipliers are stored.
//!
//! The substeps stop a body at the surface. It then leaves with a share of the speed at which it
//! arrived: the speed at the start, plus what it gained in closing the gap. Without that gain, and
//! without allowing for the half substep by which a velocity trails its position, a perfectly
//! elastic ball would lose a tenth of a metre with every bounce.
//!
//! All contacts are solved for these speeds together, and those that do not bounce only hold. So a
//! ball in a groove gains no energy, and a plate on the floor gives a ball something to push on.
//! Where nothing bounces the passes change no bit, so it does not matter whether they are run.

use isostep_math::Float32;
use isostep_math::lanes::{Lanes, Mask, Vec3};

use super::integrate::displacement;
use super::passes::Batch;
use super::rows::{PRESSED, Point, Rows, TOUCH_GAP};
use super::{BodyView, Settings, SolverMass};
use crate::convert::float;

/// The most [`Bounce`](super::RowPass::Bounce) passes in a solve.
pub const BOUNCE_PASSES: usize = 24;
/// Sweeps over a manifold's points. One alone would set a box spinning that lands flat.
const SWEEPS: usize = 8;
/// A manifold whose points are all this close to their speeds, in metres a second, is left alone.
pub(super) const CLOSE_ENOUGH: Float32 = float(2e-3);

/// Turns the rows into those of the bounce: each point's `gap` becomes the displacement at which it
/// should open, and its `lambda` starts again. Returns whether any point bounces.
#[inline(always)]
pub(super) fn aim<L: Lanes>(
    rows: &mut Rows<'_, L>,
    bodies: &mut impl BodyView,
    batch: &Batch<'_>,
    settings: &Settings,
) -> bool {
    let (zero, manifolds) = (L::zero(), batch.manifolds::<L>());
    let (_, restitution) = gather!(Vec3, |lane| manifolds[lane].normal);
    let lively = zero.less(restitution) & L::splat(PRESSED).less_equal(rows.head.touch_gap);
    let steps = rows.load(bodies, false);
    let (mut start, mut kick) = (steps, Vec3::zero());
    if lively.any() {
        for side in usize::from(!rows.paired)..2 {
            [start.linear[side], start.angular[side]] = displacement(
                #[inline(always)]
                |lane| batch.state(lane, side),
                settings.substep,
            );
            let indices = &bodies.indices()[(1 - side) * L::WIDTH..];
            kick = kicks(batch.input.masses, indices) - kick;
        }
    }
    let (now, arrival, pull) =
        (rows.approach(&steps), rows.approach(&start), rows.head.normal.dot(kick));
    let first_gaps: [L; 4] = gather!(L, |lane| manifolds[lane].gaps);

    let (threshold, mut bounced) =
        (L::splat(settings.bounce_speed * settings.substep), zero.less(zero));
    for (index, &first_gap) in first_gaps.iter().enumerate().take(rows.points.len()) {
        let Point { gap, lambda, mass } = rows.points[index];
        let (speed, twice_pull) = (rows.opening(index, arrival) + pull * L::of(0.5), pull + pull);
        let impact = (speed * speed - twice_pull * first_gap).max(zero).sqrt();
        // Points that arrive within a quarter of a substep of each other land together.
        let landed = zero.less(lambda) | gap.less_equal(impact * L::of(0.25));
        let hit = lively & landed & speed.less(zero) & threshold.less(impact) & zero.less(mass);
        // The last substep may have stopped it short of the surface, with part of the climb done.
        let rebound = restitution * impact;
        let leaving = (rebound * rebound + twice_pull * gap).max(zero).sqrt() - pull * L::of(0.5);
        let holds = zero.less(lambda) | gap.less_equal(L::splat(TOUCH_GAP));
        rows.points[index] = Point {
            gap: L::select(hit, leaving, rows.opening(index, now).min(zero)),
            lambda: zero,
            mass: mass * L::select(hit | holds, L::of(1.0), zero),
        };
        bounced = bounced | hit;
    }
    bounced.any()
}

/// Returns whether anything changed.
#[inline(always)]
pub(super) fn bounce<L: Lanes>(
    rows: &mut Rows<'_, L>,
    bodies: &mut impl BodyView,
    settings: &Settings,
) -> bool {
    let (zero, close) = (L::zero(), L::splat(CLOSE_ENOUGH * settings.substep));
    let mut steps = rows.load(bodies, false);
    let (mut approach, mut total, mut astray) =
        (rows.approach(&steps), Vec3::zero(), zero.less(zero));
    for (index, point) in rows.points.iter().enumerate() {
        astray = astray
            | (close * point.mass).less((wanted(rows, index, approach) - point.lambda).abs());
    }
    if !astray.any() {
        return false;
    }
    for _ in 0..SWEEPS {
        for index in 0..rows.points.len() {
            let lambda = rows.points[index].lambda;
            let next = L::select(astray, wanted(rows, index, approach), lambda);
            rows.points[index].lambda = next;
            rows.press(index, next - lambda, &mut approach, &mut total);
        }
    }
    rows.apply_normal(&mut steps, total);
    rows.store(bodies, &steps);
    true
}

#[inline(always)]
fn wanted<L: Lanes>(rows: &Rows<'_, L>, index: usize, approach: Vec3<L>) -> L {
    let Point { gap: target, lambda, mass } = rows.points[index];
    (lambda + (target - rows.opening(index, approach)) * mass).max(L::zero())
}

#[inline(always)]
fn kicks<L: Lanes>(masses: &[SolverMass], indices: &[u32]) -> Vec3<L> {
    gather!(Vec3, |lane| {
        let [x, y, z] = masses[indices[lane] as usize].chunks;
        Vec3::new(x.to_array()[3], y.to_array()[3], z.to_array()[3]).with(Float32::ZERO)
    })
    .0
}

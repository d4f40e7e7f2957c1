//! Restitution, applied once after the substeps.
//!
//! The substeps stop a body at the surface. It then leaves with a share of the speed at which it
//! arrived: the speed at the start, plus what it gained in closing the gap. Without that gain, and
//! without allowing for the half substep by which a velocity trails its position, a perfectly
//! elastic ball would lose a tenth of a metre with every bounce.

use isostep_math::lanes::{Lanes, Mask, Vec3};

use super::integrate::displacement;
use super::passes::Batch;
use super::rows::{PRESSED, Rows};
use super::{BodyView, Settings, SolverMass};

/// Sweeps over a manifold's points. One alone would set a box spinning that lands flat.
const SWEEPS: usize = 12;

#[inline(always)]
pub(super) fn bounce<L: Lanes>(
    rows: &mut Rows<'_, L>,
    bodies: &mut impl BodyView,
    batch: &Batch<'_>,
    settings: &Settings,
) {
    let (zero, manifolds) = (L::zero(), batch.manifolds::<L>());
    let (_, restitution) = gather!(Vec3, |lane| manifolds[lane].normal);
    let lively = zero.less(restitution) & L::splat(PRESSED).less_equal(rows.head.touch_gap);
    if !lively.any() {
        return;
    }
    let mut steps = rows.load(bodies, false);
    let (mut start, mut kick) = (steps, Vec3::zero());
    for side in usize::from(!rows.paired)..2 {
        [start.linear[side], start.angular[side]] = displacement(
            #[inline(always)]
            |lane| batch.state(lane, side),
            settings.substep,
        );
        let indices = &bodies.indices()[(1 - side) * L::WIDTH..];
        kick = kicks(batch.input.masses, indices) - kick;
    }
    let (arrival, pull) = (rows.approach(&start), rows.head.normal.dot(kick));
    let first_gaps: [L; 4] = gather!(L, |lane| manifolds[lane].gaps);

    let threshold = L::splat(settings.bounce_speed * settings.substep);
    let (mut targets, mut masses, mut bounced) = ([zero; 4], [zero; 4], zero.less(zero));
    for (index, point) in rows.points.iter().enumerate() {
        let opening = rows.opening(index, arrival);
        let (speed, twice_pull) = (opening + pull * L::of(0.5), pull + pull);
        let impact = (speed * speed - twice_pull * first_gaps[index]).max(zero).sqrt();
        // Points that arrive within a quarter of a substep of each other land together.
        let landed = zero.less(point.lambda) | point.gap.less_equal(impact * L::of(0.25));
        let hit = lively & landed & speed.less(zero) & threshold.less(impact);
        // The last substep may have stopped it short of the surface, with part of the climb done.
        let rebound = restitution * impact;
        let leaving = (rebound * rebound + twice_pull * point.gap).max(zero).sqrt();
        targets[index] = L::select(hit, leaving - pull * L::of(0.5), zero);
        masses[index] = L::select(hit, point.mass, zero);
        bounced = bounced | hit;
    }

    let (mut approach, mut total, mut extra) = (rows.approach(&steps), Vec3::zero(), [zero; 4]);
    for _ in 0..SWEEPS {
        for point in 0..rows.points.len() {
            let shortfall = targets[point] - rows.opening(point, approach);
            let next = (extra[point] + shortfall * masses[point]).max(zero);
            rows.press(point, next - extra[point], &mut approach, &mut total);
            extra[point] = next;
        }
    }
    rows.apply_normal(&mut steps, total);
    rows.store(bodies, &steps);

    // The load of an impact is no guess for the next frame.
    for point in rows.points.iter_mut() {
        point.lambda = L::select(bounced, zero, point.lambda);
    }
    for friction in &mut rows.head.friction {
        *friction = L::select(bounced, zero, *friction);
    }
    if let Some(spin) = &mut rows.spin {
        spin.twist = L::select(bounced, zero, spin.twist);
    }
}

#[inline(always)]
fn kicks<L: Lanes>(masses: &[SolverMass], indices: &[u32]) -> Vec3<L> {
    gather!(Vec3, |lane| {
        let [x, y, z] = masses[indices[lane] as usize].chunks;
        Vec3::new(x.to_array()[3], y.to_array()[3], z.to_array()[3])
            .with(isostep_math::Float32::ZERO)
    })
    .0
}

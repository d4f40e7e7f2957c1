//! Constraints on one to four particles, a lane each.

use bytemuck::{cast_slice, cast_slice_mut};
use isostep_math::Float32;
use isostep_math::lanes::{Backend, Float32x4, Kernel, Lanes, Vec3, dispatch};

use super::{Bend, Grain, Particles, Strand};
use crate::convert::{float, inverse_above};
use crate::solver::{BodyView, Spring};

/// Constraints come in whole batches of this many, whatever the width of the lanes.
pub const BATCH: usize = 8;
/// The share of an overlap between particles that acts as a spring in each step.
const SPRING: Float32 = float(0.25);
/// Stands in for zero in a divisor.
const TINY: Float32 = float(1e-12);

/// What a constraint does. A record of zeros does nothing under any rule.
#[derive(Clone, Copy, Debug)]
pub enum Rule {
    /// Keeps two particles a length apart.
    Stretch {
        /// Whether any has more damping than its steps give it.
        damped: bool,
    },
    /// Keeps a weighted sum of places, which measures curvature, at its size.
    Bend,
    /// Keeps a weighted sum of places above a plane, with friction.
    Touch {
        /// The steps for which the plane has moved.
        elapsed: Float32,
        /// The most that an overlap may add to a step's displacement, and so to the velocity.
        spring: Float32,
        /// The most by which the rest of it is lifted out in a step, which adds no velocity.
        lift: Float32,
    },
}

impl Rule {
    /// The chunks in a constraint's record.
    pub const fn chunks(self) -> usize {
        if matches!(self, Self::Touch { .. }) { 3 } else { 2 }
    }
}

/// A constraint for [`Rule::Touch`].
#[derive(Clone, Copy, Debug)]
pub struct Stencil {
    /// The first `count` are used.
    pub particles: [u32; 4],
    /// How many particles it has.
    pub count: usize,
    /// The normal and the gap with no particle moved; the weights; the surface's displacement in a
    /// step and the friction.
    pub record: [Float32x4; 3],
}

impl Strand {
    /// Its record for [`Rule::Stretch`], in steps of `step` seconds.
    #[inline]
    pub fn record(&self, particles: &Particles, step: Float32) -> [Float32x4; 2] {
        let ([a, b], zero) = (self.ends, Float32::ZERO);
        let Spring { share, alpha } = Spring::new(self.compliance, self.damping, step);
        let mobility = particles.inverse_masses[a as usize] + particles.inverse_masses[b as usize];
        let floor = if self.slack { zero } else { -Float32::MAX };
        let gain = inverse_above(mobility + alpha, zero);
        [particles.between(a, b).with(self.length), Float32x4::new([gain, floor, share, zero])]
    }
}

impl Bend {
    /// Its record for [`Rule::Bend`]. The weights are scaled so that the correction needs no gain.
    #[inline]
    pub fn record(&self, particles: &Particles, step: Float32) -> [Float32x4; 2] {
        let mut mobility = self.compliance / (step * step);
        for (particle, weight) in self.particles.into_iter().zip(self.weights) {
            mobility += weight * weight * particles.inverse_masses[particle as usize];
        }
        let scale = Float32x4::splat(inverse_above(mobility.sqrt(), Float32::ZERO));
        [self.curvature(particles).with(self.rest) * scale, Float32x4::new(self.weights) * scale]
    }
}

/// Turns records of `chunks` chunks, one after another, into lanes.
pub fn to_lanes(backend: Backend, chunks: usize, records: &mut [Float32x4]) {
    dispatch(backend, ToLanes { chunks, records });
}

struct ToLanes<'a> {
    chunks: usize,
    records: &'a mut [Float32x4],
}

impl Kernel for ToLanes<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        for batch in self.records.chunks_exact_mut(self.chunks * L::WIDTH) {
            let mut lanes = [[L::zero(); 4]; 4];
            for (chunk, lanes) in lanes.iter_mut().enumerate().take(self.chunks) {
                *lanes = gather!(L, |lane| batch[lane * self.chunks + chunk]);
            }
            cast_slice_mut::<_, L>(batch).copy_from_slice(&lanes.as_flattened()[..4 * self.chunks]);
        }
    }
}

/// One pass over constraints that share no particle. `records` are [in lanes](to_lanes), and
/// `grains` has each constraint's `arity` particles in turn.
pub fn solve_stencils(
    backend: Backend,
    (rule, arity): (Rule, usize),
    records: &[Float32x4],
    grains: impl BodyView<Grain>,
) {
    match arity {
        1 => dispatch(backend, Pass::<_, 1> { rule, records, grains }),
        2 => dispatch(backend, Pass::<_, 2> { rule, records, grains }),
        3 => dispatch(backend, Pass::<_, 3> { rule, records, grains }),
        _ => dispatch(backend, Pass::<_, 4> { rule, records, grains }),
    }
}

struct Pass<'a, B, const N: usize> {
    rule: Rule,
    records: &'a [Float32x4],
    grains: B,
}

impl<B: BodyView<Grain>, const N: usize> Kernel for Pass<'_, B, N> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        // The commonest rules have loops of their own, which keep their lanes in registers.
        match self.rule {
            Rule::Stretch { damped: false } if N == 2 => {
                self.walk::<L>(Rule::Stretch { damped: false })
            }
            Rule::Bend if N > 2 => self.walk::<L>(Rule::Bend),
            rule => self.walk::<L>(rule),
        }
    }
}

impl<B: BodyView<Grain>, const N: usize> Pass<'_, B, N> {
    #[inline(always)]
    fn walk<L: Lanes>(mut self, rule: Rule) {
        let records = cast_slice::<_, L>(self.records).chunks_exact(4 * rule.chunks());
        for (index, record) in records.enumerate() {
            let grains = &mut self.grains.window(index * N * L::WIDTH, N * L::WIDTH);
            let (mut at, mut masses) = ([Vec3::zero(); N], [L::zero(); N]);
            for which in 0..N {
                (at[which], masses[which]) = gather!(Vec3, |lane| grains.get(lane * N + which).at);
            }
            match rule {
                Rule::Stretch { damped } if N == 2 => {
                    let from = if damped { Some(starts::<L, N>(grains)) } else { None };
                    stretch(record, &mut at, from, masses);
                }
                Rule::Bend if N > 2 => bend(record, &mut at, masses),
                Rule::Touch { elapsed, spring, lift } => {
                    let mut from = starts::<L, N>(grains);
                    let limits = [L::splat(elapsed), L::splat(spring), L::splat(lift)];
                    touch(record, (&mut at, &mut from), masses, limits);
                    for which in 0..N {
                        scatter!(from[which], masses[which], |lane| grains
                            .get_mut(lane * N + which)
                            .from);
                    }
                }
                _ => debug_assert!(false, "no constraint has this rule and {N} particles"),
            }
            for which in 0..N {
                scatter!(at[which], masses[which], |lane| grains.get_mut(lane * N + which).at);
            }
        }
    }
}

#[inline(always)]
fn starts<L: Lanes, const N: usize>(grains: &impl BodyView<Grain>) -> [Vec3<L>; N] {
    let mut from = [Vec3::zero(); N];
    for (which, from) in from.iter_mut().enumerate() {
        *from = gather!(Vec3, |lane| grains.get(lane * N + which).from).0;
    }
    from
}

#[inline(always)]
fn vector<L: Lanes>(record: &[L], chunk: usize) -> Vec3<L> {
    Vec3::new(record[4 * chunk], record[4 * chunk + 1], record[4 * chunk + 2])
}

#[inline(always)]
fn weighted<L: Lanes, const N: usize>(places: &[Vec3<L>; N], weights: &[L]) -> Vec3<L> {
    let mut sum = places[0] * weights[0];
    for which in 1..N {
        sum += places[which] * weights[which];
    }
    sum
}

#[inline(always)]
fn stretch<L: Lanes, const N: usize>(
    record: &[L],
    at: &mut [Vec3<L>; N],
    from: Option<[Vec3<L>; N]>,
    masses: [L; N],
) {
    let (moved, (gain, floor, share)) = (at[N - 1] - at[0], (record[4], record[5], record[6]));
    let between = vector(record, 0) + moved;
    let length = between.length();
    let (per_length, mut error) = (L::of(1.0) / length.max(L::splat(TINY)), length - record[3]);
    if let Some(from) = from {
        let opening = between.dot(moved - (from[N - 1] - from[0])) * per_length;
        error = L::select(floor.less(error), share * error + (L::of(1.0) - share) * opening, floor);
    }
    let pull = between * (error.max(floor) * gain * per_length);
    at[0] += pull * masses[0];
    at[N - 1] -= pull * masses[N - 1];
}

#[inline(always)]
fn bend<L: Lanes, const N: usize>(record: &[L], at: &mut [Vec3<L>; N], masses: [L; N]) {
    // The weights sum to zero but for rounding, which must not make a moving sheet look bent.
    let (weights, mut curvature) = (&record[4..4 + N], vector(record, 0));
    for which in 1..N {
        curvature += (at[which] - at[0]) * weights[which];
    }
    let size = curvature.length();
    let excess = curvature * ((size - record[3]) / size.max(L::of(1e-30)));
    for which in 0..N {
        at[which] -= excess * (weights[which] * masses[which]);
    }
}

#[inline(always)]
fn touch<L: Lanes, const N: usize>(
    record: &[L],
    (at, from): (&mut [Vec3<L>; N], &mut [Vec3<L>; N]),
    masses: [L; N],
    [elapsed, spring, lift]: [L; 3],
) {
    let (zero, normal, weights, surface) =
        (L::zero(), vector(record, 0), &record[4..4 + N], vector(record, 2));
    let (mut steps, mut mobility) = (*at, zero);
    for which in 0..N {
        steps[which] -= from[which];
        mobility += weights[which] * weights[which] * masses[which];
    }
    let gap = record[3] + normal.dot(weighted(from, weights) - surface * elapsed);
    let moved = weighted(&steps, weights) - surface;
    let (opening, overlap) = (normal.dot(moved), (-gap).max(zero));
    let sprung = (overlap * L::splat(SPRING)).min(spring);
    let depth = (sprung - gap.max(zero) - opening).max(zero);
    let slip = moved - normal * opening;
    let held = (record[11] * depth / slip.length().max(L::splat(TINY))).min(L::of(1.0));
    let gain = inverse_above(mobility, L::of(1e-30));
    let lifted =
        normal * ((overlap - sprung * L::splat(Float32::ONE / SPRING)).clamp(zero, lift) * gain);
    let pushed = (normal * depth - slip * held) * gain + lifted;
    for which in 0..N {
        at[which] += pushed * (weights[which] * masses[which]);
        from[which] += lifted * (weights[which] * masses[which]);
    }
}

//! Reusing a manifold while its bodies have moved little: Erin Catto's contact recycling.
//!
//! The normal and levers stay as they were, and only the gaps follow the poses. Besides saving the
//! narrow phase, this is what lets tall stacks come to rest. A body on one or two points can rock,
//! and a stale lever would keep it rocking for ever, so there the levers turn with the bodies.

use isostep_math::lanes::{Float32x4, Kernel, Lanes, Mask, Quat, Vec3, prefetch};
use isostep_math::{Float32, Rotation};

use super::{Link, Manifold, Reference};
use crate::body::BodyState;
use crate::convert::{UNIT_PER_RAW, float, quaternion_chunk, rate_chunk};
use crate::narrow::{FAR, set_bits};

/// The sine of half of 10°, the turn after which a body's manifolds are rebuilt.
const TURN_LIMIT: Float32 = float(0.087_156);

/// Brings the gaps of a run of contacts up to date, and lists those that must be rebuilt.
pub struct Refresh<'a> {
    /// Every body, by slot.
    pub states: &'a [BodyState],
    /// The run's links.
    pub links: &'a [Link],
    /// The run's references.
    pub references: &'a [Reference],
    /// The run's manifolds.
    pub manifolds: &'a mut [Manifold],
    /// How many seconds the manifolds must last.
    pub duration: Float32,
    /// Receives positions within the run, rising.
    pub expired: &'a mut Vec<u32>,
}

/// What one contact brings to a batch, with every difference taken exactly in fixed point.
#[derive(Clone, Copy, Default)]
struct Change {
    /// The change of the offset between the bodies; then the allowance.
    offset: Float32x4,
    rotations: [Float32x4; 2],
    velocity: Float32x4,
    spins: [Float32x4; 2],
}

impl Change {
    #[inline(always)]
    fn of(reference: &Reference, a: &BodyState, b: &BodyState) -> Self {
        let (from, to, then) = (a.position.raw(), b.position.raw(), reference.offset.raw());
        let mut offset = Vec3::zero().to_array();
        for axis in 0..3 {
            offset[axis] = Float32::from_i64(to[axis] - from[axis] - then[axis]);
        }
        Self {
            offset: Vec3::from(offset).with(reference.allowance),
            rotations: [
                difference(a.rotation, reference.rotations[0]),
                difference(b.rotation, reference.rotations[1]),
            ],
            velocity: rate_chunk(b.velocity.raw(), UNIT_PER_RAW)
                - rate_chunk(a.velocity.raw(), UNIT_PER_RAW),
            spins: [
                rate_chunk(a.angular_velocity.raw(), UNIT_PER_RAW),
                rate_chunk(b.angular_velocity.raw(), UNIT_PER_RAW),
            ],
        }
    }
}

/// Only a component that went from one to minus one can wrap, and it stays as large.
#[inline(always)]
fn difference(now: Rotation, then: Rotation) -> Float32x4 {
    let (now, then) = (wide::i32x4::from_array(now.raw()), wide::i32x4::from_array(then.raw()));
    quaternion_chunk((now - then).to_array())
}

impl Kernel for Refresh<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { states, links, references, manifolds, duration, expired } = self;
        let mut changes = [Change::default(); 8];
        let mut ahead = links.iter().skip(2 * L::WIDTH);
        let batches = links.chunks(L::WIDTH).zip(references.chunks(L::WIDTH));
        for (batch, ((links, references), manifolds)) in
            batches.zip(manifolds.chunks_mut(L::WIDTH)).enumerate()
        {
            for slot in ahead.by_ref().take(L::WIDTH).flat_map(|link| link.bodies) {
                prefetch(&states[slot as usize]);
            }
            for ((change, link), reference) in changes.iter_mut().zip(links).zip(references) {
                let [a, b] = link.bodies;
                *change = Change::of(reference, &states[a as usize], &states[b as usize]);
            }
            let (gaps, levers, reusable) = refresh::<L>(&changes, references, manifolds, duration);
            let mut by_lane = [[Float32x4::ZERO; 3]; 8];
            scatter!(gaps, |lane| by_lane[lane][0]);
            scatter!(levers[0], |lane| by_lane[lane][1]);
            scatter!(levers[1], |lane| by_lane[lane][2]);
            for (manifold, &[gaps, first, second]) in manifolds.iter_mut().zip(&by_lane) {
                (manifold.gaps, manifold.levers) = (gaps, [first, second]);
            }
            let first = batch * L::WIDTH;
            expired
                .extend(set_bits(!reusable.bits(), links.len()).map(|lane| (first + lane) as u32));
        }
    }
}

#[inline(always)]
fn refresh<L: Lanes>(
    changes: &[Change; 8],
    references: &[Reference],
    manifolds: &[Manifold],
    duration: Float32,
) -> ([L; 4], [[L; 4]; 2], L::Mask) {
    let last = references.len().min(manifolds.len()) - 1;
    let (offset, allowance) = gather!(Vec3, |lane| changes[lane].offset);
    let offset = offset * L::splat(UNIT_PER_RAW);
    let (normal, _) = gather!(Vec3, |lane| manifolds[lane.min(last)].normal);
    let extents: [L; 4] = gather!(L, |lane| references[lane.min(last)].extents);
    let mut speed = gather!(Vec3, |lane| changes[lane].velocity).0.length();
    let (mut motion, mut most_turned) = (offset.length(), L::zero());

    let mut gaps: [L; 4] = gather!(L, |lane| references[lane.min(last)].gaps);
    let (rocks, mut levers) = (L::splat(FAR).less_equal(gaps[2]), [[L::zero(); 4]; 2]);

    // Each gap is followed between points of the cores, so that rolling does not change it.
    let (mut opening, mut tilt) = (normal.dot(offset), Vec3::zero());
    for (side, sign) in [(0, L::of(-1.0)), (1, L::of(1.0))] {
        let then = gather!(Quat, |lane| quaternion_chunk(
            references[lane.min(last)].rotations[side].raw()
        ));
        let change = gather!(Quat, |lane| changes[lane].rotations[side]) * then.conjugate();
        let turn = Quat { v: change.v, w: change.w + L::of(1.0) };
        let (lever, friction) = gather!(Vec3, |lane| references[lane.min(last)].levers[side]);
        let to_core = lever + normal * (extents[2 + side] * sign);
        let lever = Vec3::select(rocks, lever + turn.sweep(to_core), lever);
        levers[side] = [lever.x, lever.y, lever.z, friction];
        let swing = turn.conjugate().sweep(normal) * sign;
        opening += swing.dot(to_core);
        tilt += swing;

        let half_sine = turn.v.length();
        most_turned = most_turned.max(half_sine);
        motion += (half_sine + half_sine) * extents[side];
        speed += gather!(Vec3, |lane| changes[lane].spins[side]).0.length() * extents[side];
    }
    let [first, second] = normal.tangents();
    let (about_first, about_second) = (tilt.dot(second), -tilt.dot(first));
    let first_arms: [L; 4] = gather!(L, |lane| manifolds[lane.min(last)].arms[0]);
    let second_arms: [L; 4] = gather!(L, |lane| manifolds[lane.min(last)].arms[1]);
    for point in 0..4 {
        gaps[point] +=
            opening + (first_arms[point] * about_first + second_arms[point] * about_second);
    }
    let reusable = (motion + speed * L::splat(duration)).less(allowance)
        & most_turned.less(L::splat(TURN_LIMIT));
    (gaps, levers, reusable)
}

/// The velocity of `b` against `a`; then its size, and a bound on what rotation adds to it, given
/// how far each core reaches from its centre of mass.
#[inline]
pub fn relative_motion(
    a: &BodyState,
    b: &BodyState,
    [reach_a, reach_b]: [Float32; 2],
) -> (Vec3, [Float32; 2]) {
    let rates = [
        rate_chunk(b.velocity.raw(), UNIT_PER_RAW) - rate_chunk(a.velocity.raw(), UNIT_PER_RAW),
        rate_chunk(a.angular_velocity.raw(), UNIT_PER_RAW),
        rate_chunk(b.angular_velocity.raw(), UNIT_PER_RAW),
        Float32x4::ZERO,
    ];
    let [linear, spin_a, spin_b, _] =
        Vec3::<Float32x4>::gather(|lane| rates[lane]).0.length().to_array();
    (rates[0].into(), [linear, spin_a * reach_a + spin_b * reach_b])
}

//! The pairs that have no routine in lanes, one at a time.
//!
//! Such a pair may touch in several directions, and then has a contact for each. They are made
//! together and given one allowance, so they also expire together.

use isostep_kernels::body::BodyState;
use isostep_kernels::contact::Impulses;
use isostep_kernels::convert::{UNIT_PER_RAW, float, offset_vector, rate_chunk, rotation_quat};
use isostep_kernels::form::{Meeting, Placed, meet};
use isostep_kernels::narrow::{MOST_PATCHES, Patches};
use isostep_kernels::shape::Kind;
use isostep_kernels::target::Approach;
use isostep_math::Float32;
use isostep_math::lanes::Vec3;
use isostep_schedule::{Outputs, Partition, Tasks, per_worker};

use super::view::{Made, Site, View};
use super::{Ending, Found, Source};
use crate::collision::Collider;
use crate::dynamics::Contacts;
use crate::tuning::Tune;

/// The work that each thread does before the results are stored, so that they stay in its cache.
const ROUND: usize = 512;
/// A normal whose cosine with a cylinder's axis is less than this is on its side.
const ON_THE_SIDE: Float32 = float(0.02);
/// One whose cosine is more than this is on its cap.
const ON_THE_CAP: Float32 = float(0.9999);

/// An expired contact, or a candidate.
#[derive(Clone, Copy)]
pub(super) struct Work {
    pub shapes: [u32; 2],
    pub feature: u8,
    pub source: Source,
}

/// What a contact becomes.
pub(super) struct Rebuilt {
    contact: u32,
    made: Made,
    impulses: Impulses,
}

#[derive(Default)]
pub(super) struct Scratch {
    work: Vec<Work>,
    benches: Vec<Bench>,
}

/// One thread's working memory.
#[derive(Default)]
#[repr(align(128))]
struct Bench {
    patches: Patches,
    made: Vec<Made>,
}

pub(super) fn run(
    tasks: &Tasks,
    tune: &Tune,
    view: View<'_>,
    earlier: &Outputs<Found>,
    contacts: &mut Contacts,
    Scratch { work, benches }: &mut Scratch,
    found: &mut Outputs<Found>,
) {
    work.clear();
    earlier.iter().for_each(|found| work.extend_from_slice(&found.deferred));
    tasks.sort_by_key(work, tune.grain(512), |&Work { shapes: [a, b], feature, .. }| {
        (u64::from(b) << 32 | u64::from(a), feature)
    });
    if benches.len() < tasks.threads() {
        benches.resize_with(tasks.threads(), Bench::default);
    }
    let (work, round) = (&work[..], tune.grain(ROUND) * tasks.spread());
    let count = tasks.split(work.len().min(round), tune.grain(16)).count();
    // A pair that lies across the start of a range belongs to the range before.
    let pair_start = |index: usize| {
        let continues = |i: usize| i > 0 && work[i].shapes == work[i - 1].shapes;
        (index..work.len()).find(|&i| !continues(i)).unwrap_or(work.len())
    };
    for first in (0..work.len().max(1)).step_by(round) {
        let (partition, old) = (Partition::even(round.min(work.len() - first), count), &*contacts);
        tasks.for_each(count, (found.lend(count), per_worker(benches)), |task, (found, bench)| {
            if first == 0 {
                found.clear();
            }
            let range = partition.range(task);
            let own = &work[pair_start(first + range.start)..pair_start(first + range.end)];
            for pair in own.chunk_by(|first, second| first.shapes == second.shapes) {
                fetch(pair, old);
                bench.collide(&view, pair[0].shapes);
                hand_over(&view, pair, &bench.made, old, found);
            }
        });
        found.iter_mut().for_each(|found| store(&mut found.rebuilt, contacts));
    }
}

/// Asks for a pair's old contacts, which arrive while its shapes are collided.
#[inline]
fn fetch(pair: &[Work], old: &Contacts) {
    for work in pair {
        if let Source::Contact(contact) = work.source {
            old.prefetch(contact as usize);
        }
    }
}

fn store(rebuilt: &mut Vec<Rebuilt>, contacts: &mut Contacts) {
    for Rebuilt { contact, made, impulses } in rebuilt.drain(..) {
        let index = contact as usize;
        let stored = contacts.revise(index);
        (*stored.0, *stored.1, *stored.2) = (made.manifold, made.reference, impulses);
        let before = std::mem::replace(&mut contacts.links[index].layout, made.layout);
        contacts.version += u64::from(before != made.layout);
    }
}

impl Bench {
    /// Fills `made` with the pair's manifolds.
    fn collide(&mut self, view: &View<'_>, shapes: [u32; 2]) {
        let hot @ [a, b] = view.hot(shapes);
        let states = hot.map(|collider| &view.bodies.states[collider.owner.slot as usize]);
        let placed = [0, 1].map(|side| view.colliders.placed(shapes[side], states[side].pose()));
        let closing = view.closing(a, b);
        let swing = [0, 1].map(|side| swing(hot[side], states[side], &placed[side]));
        let surge = (closing.speed - closing.linear - closing.swing).max(Float32::ZERO);
        let approach = Approach {
            margin: view.rules.reuse.margin + (swing[0] + swing[1] + surge) * view.rules.pass,
            travel: closing.velocity * view.horizon(),
            hint: view.colliders.parting(shapes),
        };
        let Meeting { swapped, origin, touches } = meet(placed, &approach, &mut self.patches);

        // A shape that is not convex has parts just beyond the margin, which no patch speaks for.
        let mut allowance = if a.is_convex_with(b) { Float32::INFINITY } else { approach.margin };
        self.made.clear();
        for touch in touches {
            let (patch, site) = (&touch.patch, Site { shapes, swapped, origin });
            let radii = [0, 1].map(|side| rounding(hot[side], &placed[side], patch.normal));
            // On one or two points a body can roll, and the points would not follow a curve.
            let rolls = (0..2).any(|side| radii[side].is_none() && hot[side].owner.spins);
            let radii = radii.map(Option::unwrap_or_default);
            let made = view.make(site, patch, Some(&touch.across), radii);
            allowance = allowance.min(made.reference.allowance);
            if rolls && patch.count <= 2 {
                allowance = Float32::ZERO;
            }
            self.made.push(made);
        }
        self.made.iter_mut().for_each(|made| made.reference.allowance = allowance);
    }
}

/// How fast rotation can move a shape's surface. Spin about an axis of symmetry does not.
#[inline]
fn swing(collider: &Collider, state: &BodyState, placed: &Placed<'_>) -> Float32 {
    let spin = Vec3::from(rate_chunk(state.angular_velocity.raw(), UNIT_PER_RAW));
    if !matches!(collider.kind, Kind::Capsule | Kind::Cylinder | Kind::Cone) {
        return spin.length() * collider.reach;
    }
    let axis = rotation_quat(placed.pose.rotation).to_matrix().y;
    let off_axis = offset_vector(placed.pose.position - state.position).cross(axis).length();
    spin.cross(axis).length() * collider.reach + spin.dot(axis).abs() * off_axis
}

/// The radius of the ball or roller that the shape acts as where its normal is `normal`: zero for
/// flat faces and corners, and nothing for any other curve.
fn rounding(collider: &Collider, placed: &Placed<'_>, normal: Vec3) -> Option<Float32> {
    match collider.kind {
        Kind::Cylinder => {
            let cosine = rotation_quat(placed.pose.rotation).to_matrix().y.dot(normal).abs();
            if cosine < ON_THE_SIDE {
                Some(collider.extents.core().x)
            } else {
                (cosine > ON_THE_CAP).then_some(Float32::ZERO)
            }
        }
        Kind::Cone | Kind::Sdf => None,
        Kind::Cluster => Some(collider.inner_radius),
        _ => Some(collider.extents.radius()),
    }
}

/// Gives the new manifolds to the old contacts whose normals are nearest, best match first. What is
/// left of the old ones ends, and what is left of the new ones begins.
fn hand_over(view: &View<'_>, pair: &[Work], made: &[Made], old: &Contacts, found: &mut Found) {
    let (shapes, mut candidate, mut features) = (pair[0].shapes, None, 0_u32);
    let mut waiting = [None; MOST_PATCHES];
    for (work, waiting) in pair.iter().zip(&mut waiting) {
        match work.source {
            Source::Contact(contact) => {
                *waiting = Some(contact);
                features |= 1 << work.feature;
            }
            Source::Candidate(index) => candidate = Some(index),
        }
    }
    let (waiting, mut taken) = (&mut waiting[..pair.len()], 0_u32);
    loop {
        let mut best: Option<(Float32, usize, usize, u32)> = None;
        for (from, contact) in waiting.iter().enumerate() {
            let Some(contact) = *contact else { continue };
            let normal = Vec3::from(old.manifolds[contact as usize].normal);
            for to in (0..made.len()).filter(|to| taken >> to & 1 == 0) {
                let cosine = normal.dot(made[to].manifold.normal.into());
                if best.is_none_or(|(most, ..)| cosine > most) {
                    best = Some((cosine, from, to, contact));
                }
            }
        }
        let Some((_, from, to, contact)) = best else { break };
        (waiting[from], taken) = (None, taken | 1 << to);
        let (index, made) = (contact as usize, made[to]);
        let before = (&old.manifolds[index], &old.references[index], &old.impulses[index]);
        found.rebuilt.push(Rebuilt { contact, impulses: view.carry(shapes, before, &made), made });
    }
    for (position, &contact) in waiting.iter().flatten().enumerate() {
        found.ended.push(Ending { contact, last: made.is_empty() && position == 0 });
    }
    for to in (0..made.len()).filter(|to| taken >> to & 1 == 0) {
        let feature = features.trailing_ones();
        features |= 1 << feature;
        found.arrivals.push(view.arrival(shapes, feature as u8, &made[to]));
        found.taken.extend(candidate.take());
    }
}

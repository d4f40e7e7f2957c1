//! The pairs that have no routine in lanes, one at a time.
//!
//! Such a pair may touch in several directions, and then has a contact for each. They are made
//! together and given one allowance, so they also expire together.

use isostep_kernels::body::BodyState;
use isostep_kernels::contact::{Impulses, Link, Manifold, Reference};
use isostep_kernels::convert::{UNIT_PER_RAW, float, offset_vector, rate_chunk, rotation_quat};
use isostep_kernels::form::{Meeting, Placed, meet};
use isostep_kernels::narrow::{MOST_PATCHES, Patches};
use isostep_kernels::shape::Kind;
use isostep_kernels::target::Approach;
use isostep_math::Float32;
use isostep_math::lanes::{Vec3, prefetch};
use isostep_schedule::{Outputs, Scatter, ScatterPlan, Tasks, per_worker, scatter_ranges};

use super::view::{Made, Site, View};
use super::{Ending, Found, Source};
use crate::collision::Collider;
use crate::dynamics::{Contacts, Edition, prefetch_manifold};
use crate::tuning::Tune;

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

impl Work {
    #[inline]
    fn contact(&self) -> Option<u32> {
        match self.source {
            Source::Contact(contact) => Some(contact),
            Source::Candidate(_) => None,
        }
    }
}

/// One task's expired contacts, by their positions in its work.
struct Expired<'a> {
    links: Scatter<'a, Link>,
    manifolds: Scatter<'a, Manifold>,
    references: Scatter<'a, Reference>,
    editions: Scatter<'a, Edition>,
    impulses: Scatter<'a, Impulses>,
}

#[derive(Default)]
pub(super) struct Scratch {
    /// Contacts first and then candidates, each by pair.
    work: Vec<Work>,
    /// The indices of those contacts.
    expired: ScatterPlan,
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
    Scratch { work, expired, benches }: &mut Scratch,
    found: &mut Outputs<Found>,
) {
    work.clear();
    tasks.gather(work, (earlier, tune.grain(2048)), |found| &found.deferred, |work| *work);
    tasks.sort_by_key(work, tune.grain(256), |work @ &Work { shapes: [a, b], feature, .. }| {
        (work.contact().is_none(), u64::from(b) << 32 | u64::from(a), feature)
    });
    expired.clear();
    let phase = expired.push_phase(work.iter().map_while(Work::contact));
    if benches.len() < tasks.threads() {
        benches.resize_with(tasks.threads(), Bench::default);
    }
    let (work, partition) = (&work[..], tasks.split(work.len(), tune.grain(16)));
    let count = partition.count();
    // A pair that lies across the start of a range belongs to the range before.
    let start = |task: usize| {
        let continues = |i: usize| i > 0 && work[i].shapes == work[i - 1].shapes;
        let from = if task < count { partition.range(task).start } else { work.len() };
        (from..work.len()).find(|&i| !continues(i)).unwrap_or(work.len())
    };
    let (plan, boundary) = ((&*expired, phase), |task| start(task).min(expired.phase(phase).len()));
    let columns = (
        scatter_ranges(&mut contacts.links, plan, count, boundary),
        scatter_ranges(&mut contacts.manifolds, plan, count, boundary),
        scatter_ranges(&mut contacts.references, plan, count, boundary),
        scatter_ranges(&mut contacts.editions, plan, count, boundary),
        scatter_ranges(&mut contacts.impulses, plan, count, boundary),
    );
    let parts = (columns, found.lend(count), per_worker(benches));
    tasks.for_each(count, parts, |task, (columns, found, bench)| {
        found.clear();
        let (links, manifolds, references, editions, impulses) = columns;
        let (mut old, mut first) =
            (Expired { links, manifolds, references, editions, impulses }, 0);
        for pair in work[start(task)..start(task + 1)].chunk_by(|x, y| x.shapes == y.shapes) {
            // They arrive while the shapes are collided.
            (first..old.links.len().min(first + pair.len())).for_each(|at| old.prefetch(at));
            bench.collide(&view, pair[0].shapes);
            hand_over(&view, (first, pair), &bench.made, &mut old, found);
            first += pair.len();
        }
    });
}

impl Expired<'_> {
    #[inline]
    fn prefetch(&self, position: usize) {
        prefetch(self.links.get(position));
        prefetch(self.impulses.get(position));
        prefetch(self.editions.get(position));
        prefetch_manifold(self.manifolds.get(position), self.references.get(position));
    }

    /// Returns whether its layout changed.
    fn rebuild(&mut self, view: &View<'_>, position: usize, made: &Made) -> bool {
        let (link, impulses) = (self.links.get_mut(position), self.impulses.get_mut(position));
        let (manifold, reference) =
            (self.manifolds.get_mut(position), self.references.get_mut(position));
        *impulses = view.carry(link.shapes, (manifold, reference, impulses), made);
        (*manifold, *reference) = (made.manifold, made.reference);
        self.editions.get_mut(position).revise();
        std::mem::replace(&mut link.layout, made.layout) != made.layout
    }
}

impl Bench {
    /// Fills `made` with the pair's manifolds.
    fn collide(&mut self, view: &View<'_>, shapes: [u32; 2]) {
        let hot @ [a, b] = view.hot(shapes);
        let [from, to] = hot.map(|collider| &view.bodies.states[collider.owner.slot as usize]);
        let closing = view.closing(a, b);
        // Not through `map`, which would copy them through memory in odd pieces.
        let placed = [
            view.colliders.placed(shapes[0], from.pose()),
            view.colliders.placed(shapes[1], to.pose()),
        ];
        let swing = [swing(a, from, &placed[0]), swing(b, to, &placed[1])];
        let surge = (closing.speed - closing.linear - closing.swing).max(Float32::ZERO);
        let approach = Approach {
            margin: view.rules.reuse.margin + (swing[0] + swing[1] + surge) * view.rules.pass,
            travel: closing.velocity * view.horizon(),
            hint: view.colliders.parting(shapes),
        };
        let Meeting { swapped, origin, touches } = meet(&placed, &approach, &mut self.patches);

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
/// left of the old ones ends, and what is left of the new ones begins. The pair starts at
/// position `first`.
fn hand_over(
    view: &View<'_>,
    (first, pair): (usize, &[Work]),
    made: &[Made],
    old: &mut Expired<'_>,
    found: &mut Found,
) {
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
        let mut best: Option<(Float32, usize, usize)> = None;
        for from in (0..waiting.len()).filter(|&from| waiting[from].is_some()) {
            let normal = Vec3::from(old.manifolds.get(first + from).normal);
            for to in (0..made.len()).filter(|to| taken >> to & 1 == 0) {
                let cosine = normal.dot(made[to].manifold.normal.into());
                if best.is_none_or(|(most, ..)| cosine > most) {
                    best = Some((cosine, from, to));
                }
            }
        }
        let Some((_, from, to)) = best else { break };
        (waiting[from], taken) = (None, taken | 1 << to);
        found.layouts_changed |= old.rebuild(view, first + from, &made[to]);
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

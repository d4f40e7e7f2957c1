//! The narrow phase: refreshes or rebuilds each contact, and tries each candidate pair.
//!
//! A contact lasts until a rebuild finds no point, and a candidate becomes one when it has a point.
//! Both are only noted here; [`link`](super::link) acts on them in key order.

use std::ops::Range;

use isostep_kernels::contact::{
    Impulses, Link, Manifold, Placement, Reference, Refresh, Surface, build, carry_impulses,
    relative_motion,
};
use isostep_kernels::convert::{float, offset_vector, quaternion_chunk};
use isostep_kernels::narrow::{
    Impact, LARGE_BOX, Patch, Routine, ShapePair, Sink, collide, impact, window,
};
use isostep_kernels::shape::Kind;
use isostep_kernels::solver::Layout;
use isostep_math::lanes::{Backend, Vec3, dispatch, prefetch};
use isostep_math::{Float32, Position, Random};
use isostep_schedule::{Outputs, Partition, Tasks, chunks, per_worker};

use crate::ShapeId;
use crate::collision::{Candidate, Collider, Colliders, Pairs};
use crate::dynamics::{Bodies, Contact, Contacts};
use crate::rules::{Combine, Constants};
use crate::tuning::Tune;

/// Pairs of one routine that wait for each other. Their data stays in the first-level cache.
const QUEUE: usize = 32;
/// Contacts refreshed before their rebuilds are queued, for the same reason.
const RUN: usize = 128;

/// A candidate that has a point.
pub(super) struct Arrival {
    pub key: [ShapeId; 2],
    pub candidate: u32,
    pub paired: bool,
    pub contact: Contact,
}

/// What one task found.
#[derive(Default)]
pub(super) struct Found {
    /// The contacts that have no point any more.
    pub ended: Vec<u32>,
    pub arrivals: Vec<Arrival>,
    layouts_changed: bool,
}

#[derive(Default)]
pub(crate) struct Findings {
    pub(super) found: Outputs<Found>,
    queues: Vec<Queues>,
    pub(super) scratch: super::link::Scratch,
}

/// Why a pair is being tried.
#[derive(Clone, Copy)]
enum Source {
    /// The contact at this position in the task's range.
    Contact(u32),
    Candidate(u32),
}

#[derive(Clone, Copy)]
struct Job {
    source: Source,
    shapes: [u32; 2],
    /// The routine's first shape is side `b`.
    swapped: bool,
    /// The centre of its second shape.
    origin: Position,
    /// How that shape will move against the first; zero if rotation makes that a poor guide.
    travel: Vec3,
}

#[derive(Default)]
#[repr(align(128))]
struct Queues {
    pairs: [Vec<ShapePair>; Routine::ALL.len()],
    jobs: [Vec<Job>; Routine::ALL.len()],
    /// The contacts or candidates of the current run that are to be tried.
    picked: Vec<u32>,
}

/// One task's view of the world.
struct Task<'a> {
    rules: &'a Constants,
    backend: Backend,
    bodies: &'a Bodies,
    colliders: &'a Colliders,
    /// The index of the first contact of its range.
    first: usize,
    links: &'a mut [Link],
    manifolds: &'a mut [Manifold],
    references: &'a mut [Reference],
    impulses: &'a mut [Impulses],
    found: &'a mut Found,
}

#[allow(clippy::too_many_arguments, reason = "a node takes its declared sets")]
pub(super) fn run(
    tasks: &Tasks,
    rules: &Constants,
    tune: &Tune,
    bodies: &Bodies,
    colliders: &Colliders,
    pairs: &Pairs,
    contacts: &mut Contacts,
    findings: &mut Findings,
) {
    let count = tasks.split(contacts.len() + pairs.candidates.len(), tune.grain(128)).count();
    let (owned, tried) =
        (Partition::even(contacts.len(), count), Partition::even(pairs.candidates.len(), count));
    if findings.queues.len() < tasks.threads() {
        findings.queues.resize_with(tasks.threads(), Queues::default);
    }
    let parts = (
        chunks(&mut contacts.links, owned),
        chunks(&mut contacts.manifolds, owned),
        chunks(&mut contacts.references, owned),
        chunks(&mut contacts.impulses, owned),
        findings.found.lend(count),
        per_worker(&mut findings.queues),
    );
    tasks.for_each(
        count,
        parts,
        |index, (links, manifolds, references, impulses, found, queues)| {
            found.ended.clear();
            found.arrivals.clear();
            found.layouts_changed = false;
            let (backend, first) = (tune.packing.backend, owned.range(index).start);
            let mut task = Task {
                rules,
                backend,
                bodies,
                colliders,
                first,
                links,
                manifolds,
                references,
                impulses,
                found,
            };
            task.refresh(queues);
            task.try_candidates(queues, &pairs.candidates, tried.range(index));
            for routine in Routine::ALL {
                task.flush(queues, routine);
            }
            task.found.ended.sort_unstable();
        },
    );
    contacts.version += u64::from(findings.found.iter().any(|found| found.layouts_changed));
}

impl Task<'_> {
    fn refresh(&mut self, queues: &mut Queues) {
        for start in (0..self.links.len()).step_by(RUN) {
            let run = start..(start + RUN).min(self.links.len());
            queues.picked.clear();
            let refresh = Refresh {
                states: &self.bodies.states,
                links: &self.links[run.clone()],
                references: &self.references[run.clone()],
                manifolds: &mut self.manifolds[run],
                duration: self.rules.pass,
                expired: &mut queues.picked,
            };
            dispatch(self.backend, refresh);
            let expired = queues.picked.iter().map(|&contact| self.links[start + contact as usize]);
            self.prefetch(expired.map(|link| link.shapes));
            for position in 0..queues.picked.len() {
                let contact = start + queues.picked[position] as usize;
                self.queue(queues, Source::Contact(contact as u32), self.links[contact].shapes);
            }
        }
    }

    fn try_candidates(
        &mut self,
        queues: &mut Queues,
        candidates: &[Candidate],
        range: Range<usize>,
    ) {
        for start in range.clone().step_by(RUN) {
            let run = start..(start + RUN).min(range.end);
            queues.picked.clear();
            queues
                .picked
                .extend(run.filter(|&index| candidates[index].near).map(|index| index as u32));
            self.prefetch(queues.picked.iter().map(|&index| candidates[index as usize].shapes));
            for position in 0..queues.picked.len() {
                let index = queues.picked[position];
                self.queue(queues, Source::Candidate(index), candidates[index as usize].shapes);
            }
        }
    }

    /// Fetches the shapes and bodies of a run of pairs in one short loop, where the misses overlap.
    #[inline(always)]
    fn prefetch(&self, pairs: impl Iterator<Item = [u32; 2]>) {
        for slot in pairs.flatten() {
            prefetch(&self.bodies.states[self.colliders.hot[slot as usize].owner.slot as usize]);
        }
    }

    /// Places two shapes for their routine.
    #[inline]
    fn queue(&mut self, queues: &mut Queues, source: Source, shapes: [u32; 2]) {
        let hot = &self.colliders.hot;
        let (a, b) = (&hot[shapes[0] as usize], &hot[shapes[1] as usize]);
        let (margin, travel) = self.approach(a, b);
        // The smaller shape goes second, because the routine works around that one's centre.
        let swapped = b.kind > a.kind || (b.kind == a.kind && b.outer_radius > a.outer_radius);
        let ([first_slot, second_slot], first, second) =
            if swapped { ([shapes[1], shapes[0]], b, a) } else { (shapes, a, b) };
        let from =
            self.colliders.pose(first_slot, self.bodies.states[first.owner.slot as usize].pose());
        let to =
            self.colliders.pose(second_slot, self.bodies.states[second.owner.slot as usize].pose());
        let offset = to.position - from.position;
        let (extents, offset) = if first.kind == Kind::Box && first.outer_radius > LARGE_BOX {
            let half = self.colliders.shapes[first_slot as usize].geometry.core;
            window(half, from.rotation, offset, second.outer_radius + margin)
        } else {
            (first.extents, offset_vector(offset))
        };
        // Every face of concentric boxes ties, and a nudge lets the ids choose among them.
        let offset = if first.kind == Kind::Box && to.position == from.position {
            let direction = parting(self.colliders, [first_slot, second_slot]);
            direction * (second.inner_radius * float(1e-3) / direction.length())
        } else {
            offset
        };
        let routine = Routine::of(first.kind, second.kind);
        queues.pairs[routine as usize].push(ShapePair {
            offset: offset.with(margin),
            rotations: [quaternion_chunk(from.rotation.raw()), quaternion_chunk(to.rotation.raw())],
            extents: [extents, second.extents],
        });
        queues.jobs[routine as usize].push(Job {
            source,
            shapes,
            swapped,
            origin: to.position,
            travel: if swapped { -travel } else { travel },
        });
        if queues.jobs[routine as usize].len() == QUEUE {
            self.flush(queues, routine);
        }
    }

    /// The rules' margin plus the most that the shapes can close in this pass, and how `b` will
    /// move against `a`.
    #[inline]
    fn approach(&self, a: &Collider, b: &Collider) -> (Float32, Vec3) {
        let (slots, time) = ([a.owner.slot as usize, b.owner.slot as usize], self.rules.pass);
        let states = &self.bodies.states;
        let (velocity, [linear, swing]) =
            relative_motion(&states[slots[0]], &states[slots[1]], [a.reach, b.reach]);
        // The last velocity pass looks one substep further.
        let horizon = time + self.rules.solver.substep;
        let travel = if swing + swing < linear { velocity * horizon } else { Vec3::zero() };
        let mut speed = linear + swing;
        if !a.owner.yields {
            speed += self.rules.gravity_strength * time;
        }
        if self.bodies.any_loaded() {
            for (slot, reach) in slots.into_iter().zip([a.reach, b.reach]) {
                let (response, load) = (&self.bodies.responses[slot], &self.bodies.loads[slot]);
                let surge = response.acceleration(load).length()
                    + response.angular_acceleration_bound(load) * reach;
                speed += (surge * time).min(self.rules.solver.max_speed);
            }
        }
        (self.rules.reuse.margin + speed * time, travel)
    }

    fn flush(&mut self, queues: &mut Queues, routine: Routine) {
        let (pairs, jobs) =
            (&mut queues.pairs[routine as usize], &mut queues.jobs[routine as usize]);
        let backend = self.backend;
        let mut results = Results { task: self, routine, pairs, jobs, touched: 0 };
        collide(backend, routine, pairs, &mut results);
        let touched = results.touched;
        for (index, job) in jobs.drain(..).enumerate() {
            if let (Source::Contact(contact), 0) = (job.source, touched >> index & 1) {
                self.found.ended.push(self.first as u32 + contact);
            }
        }
        pairs.clear();
    }

    /// Makes the manifold of a job's patch. `across` is how far the patch will have moved over the
    /// first shape when they meet.
    fn keep(&mut self, job: &Job, patch: &Patch, across: Option<&Vec3>) {
        let Job { source, shapes, swapped, origin, .. } = *job;
        let (a, b) =
            (&self.colliders.hot[shapes[0] as usize], &self.colliders.hot[shapes[1] as usize]);
        let place = |collider: &Collider, is_first: bool| {
            let state = &self.bodies.states[collider.owner.slot as usize];
            let to_origin = offset_vector(origin - state.position);
            Placement {
                state,
                to_origin: across
                    .filter(|_| is_first)
                    .map_or(to_origin, |&across| to_origin + across),
                reach: collider.reach,
                radius: collider.extents.radius(),
                inner_radius: collider.inner_radius,
            }
        };
        let surface = self.surface(a.surface, b.surface);
        let (manifold, reference) = build(
            patch,
            swapped,
            [place(a, !swapped), place(b, swapped)],
            surface,
            self.rules.reuse,
        );
        let layout = Layout::of(reference.points, a.owner.spins || b.owner.spins);
        match source {
            Source::Contact(contact) => {
                let contact = contact as usize;
                let old = (&self.manifolds[contact], self.references[contact].points);
                // The points travel with the smaller shape.
                let (new, anchor) =
                    ((&manifold, reference.points), usize::from(b.outer_radius <= a.outer_radius));
                self.impulses[contact] = carry_impulses(old, &self.impulses[contact], new, anchor);
                (self.manifolds[contact], self.references[contact]) = (manifold, reference);
                self.found.layouts_changed |=
                    std::mem::replace(&mut self.links[contact].layout, layout) != layout;
            }
            Source::Candidate(candidate) => {
                let link = Link { bodies: [a.owner.slot, b.owner.slot], shapes, colour: 0, layout };
                let contact = Contact { link, manifold, reference, impulses: Impulses::default() };
                let key = self.colliders.key(shapes);
                self.found.arrivals.push(Arrival {
                    key,
                    candidate,
                    paired: a.owner.yields,
                    contact,
                });
            }
        }
    }

    fn surface(&self, a: Surface, b: Surface) -> Surface {
        let mean = |x: Float32, y: Float32| if x == y { x } else { (x * y).sqrt() };
        let friction = mean(a.friction, b.friction);
        Surface {
            friction,
            static_friction: mean(a.static_friction, b.static_friction).max(friction),
            restitution: match self.rules.restitution_combine {
                Combine::Max => a.restitution.max(b.restitution),
                Combine::Min => a.restitution.min(b.restitution),
            },
        }
    }
}

/// Receives the patches of one queue.
struct Results<'a, 'task> {
    task: &'a mut Task<'task>,
    routine: Routine,
    pairs: &'a [ShapePair],
    jobs: &'a [Job],
    /// A bit for each job that had a patch.
    touched: u64,
}

impl Sink for Results<'_, '_> {
    fn touch(&mut self, index: usize, patch: &Patch) {
        let (pair, job) = (&self.pairs[index], &self.jobs[index]);
        match &impact(self.task.backend, self.routine, pair, patch, job.travel) {
            Impact::Here => self.task.keep(job, patch, None),
            Impact::Later(patch, across) => self.task.keep(job, patch, Some(across)),
            Impact::Miss => return,
        }
        self.touched |= 1 << index;
    }

    fn tie_break(&self, index: usize) -> Vec3 {
        let Job { shapes: [a, b], swapped, .. } = self.jobs[index];
        parting(self.task.colliders, if swapped { [b, a] } else { [a, b] })
    }
}

/// The direction in which the second of two coincident shapes leaves the first.
///
/// Each body has a point of its own, drawn from its id, and they part as those points lie. A crowd
/// made at one spot then opens like a cloud, where a fixed direction would stack it in a line and
/// fire the ends off.
#[cold]
fn parting(colliders: &Colliders, shapes: [u32; 2]) -> Vec3 {
    let [first, second] = shapes.map(|slot| {
        let mut random = Random::new(colliders.ids[slot as usize].body().get());
        Vec3::from([(); 3].map(|()| Float32::from_i32(random.below(1 << 20) as i32)))
    });
    // The half keeps it from being zero.
    second - first + Vec3::new(Float32::ZERO, float(0.5), Float32::ZERO)
}

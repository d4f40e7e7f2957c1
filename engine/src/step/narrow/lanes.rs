//! Refreshing every contact, and colliding spheres, capsules and boxes a lane each.

use std::ops::Range;

use isostep_kernels::contact::{Impulses, Link, Manifold, Reference, Refresh};
use isostep_kernels::convert::{float, offset_vector, quaternion_chunk};
use isostep_kernels::narrow::{
    Impact, LARGE_BOX, Patch, Routine, ShapePair, Sink, collide, impact, window,
};
use isostep_kernels::shape::Kind;
use isostep_math::lanes::{Backend, Vec3, dispatch, prefetch};
use isostep_schedule::{Outputs, Partition, Tasks, chunks, per_worker};

use super::general::Work;
use super::view::{Site, View};
use super::{Ending, Found, Source};
use crate::collision::Candidate;
use crate::dynamics::{Contacts, Edition};
use crate::tuning::Tune;

/// Pairs of one routine that wait for each other. Their data stays in the first-level cache.
const QUEUE: usize = 32;
/// Contacts refreshed before their rebuilds are queued, for the same reason.
const RUN: usize = 128;

#[derive(Clone, Copy)]
struct Job {
    source: Source,
    site: Site,
    /// How the second shape will move against the first; zero if rotation makes that a poor guide.
    travel: Vec3,
}

#[derive(Default)]
#[repr(align(128))]
pub(super) struct Queues {
    pairs: [Vec<ShapePair>; Routine::ALL.len()],
    jobs: [Vec<Job>; Routine::ALL.len()],
    /// The contacts or candidates of the current run that are to be tried.
    picked: Vec<u32>,
}

/// One task's view of the world.
struct Task<'a> {
    view: View<'a>,
    backend: Backend,
    /// The index of the first contact of its range.
    first: usize,
    links: &'a mut [Link],
    manifolds: &'a mut [Manifold],
    references: &'a mut [Reference],
    editions: &'a mut [Edition],
    impulses: &'a mut [Impulses],
    found: &'a mut Found,
}

pub(super) fn run(
    tasks: &Tasks,
    tune: &Tune,
    view: View<'_>,
    candidates: &[Candidate],
    contacts: &mut Contacts,
    queues: &mut Vec<Queues>,
    found: &mut Outputs<Found>,
) {
    let count = tasks.split(contacts.len() + candidates.len(), tune.grain(128)).count();
    let (owned, tried) =
        (Partition::even(contacts.len(), count), Partition::even(candidates.len(), count));
    if queues.len() < tasks.threads() {
        queues.resize_with(tasks.threads(), Queues::default);
    }
    let parts = (
        chunks(&mut contacts.links, owned),
        chunks(&mut contacts.manifolds, owned),
        (chunks(&mut contacts.references, owned), chunks(&mut contacts.editions, owned)),
        chunks(&mut contacts.impulses, owned),
        found.lend(count),
        per_worker(queues),
    );
    tasks.for_each(
        count,
        parts,
        |index, (links, manifolds, (references, editions), impulses, found, queues)| {
            found.clear();
            let (backend, first) = (tune.packing.backend, owned.range(index).start);
            let mut task = Task {
                view,
                backend,
                first,
                links,
                manifolds,
                references,
                editions,
                impulses,
                found,
            };
            task.refresh(queues);
            task.try_candidates(queues, candidates, tried.range(index));
            for routine in Routine::ALL {
                task.flush(queues, routine);
            }
        },
    );
}

impl Task<'_> {
    fn refresh(&mut self, queues: &mut Queues) {
        for start in (0..self.links.len()).step_by(RUN) {
            let run = start..(start + RUN).min(self.links.len());
            queues.picked.clear();
            let refresh = Refresh {
                states: &self.view.bodies.states,
                links: &self.links[run.clone()],
                references: &self.references[run.clone()],
                manifolds: &mut self.manifolds[run],
                duration: self.view.rules.pass,
                expired: &mut queues.picked,
            };
            dispatch(self.backend, refresh);
            let expired = queues.picked.iter().map(|&contact| self.links[start + contact as usize]);
            self.prefetch(expired.map(|link| link.shapes));
            for position in 0..queues.picked.len() {
                let contact = start + queues.picked[position] as usize;
                let Link { shapes, feature, .. } = self.links[contact];
                let source = Source::Contact((self.first + contact) as u32);
                self.queue(queues, Work { shapes, feature, source });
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
            queues.picked.extend(
                run.filter(|&index| candidates[index].near & !candidates[index].senses)
                    .map(|index| index as u32),
            );
            self.prefetch(queues.picked.iter().map(|&index| candidates[index as usize].shapes));
            for position in 0..queues.picked.len() {
                let index = queues.picked[position];
                let shapes = candidates[index as usize].shapes;
                self.queue(queues, Work { shapes, feature: 0, source: Source::Candidate(index) });
            }
        }
    }

    /// Fetches the shapes and bodies of a run of pairs in one short loop, where the misses overlap.
    #[inline(always)]
    fn prefetch(&self, pairs: impl Iterator<Item = [u32; 2]>) {
        for slot in pairs.flatten() {
            prefetch(
                &self.view.bodies.states
                    [self.view.colliders.hot[slot as usize].owner.slot as usize],
            );
        }
    }

    /// Places two shapes for their routine.
    #[inline]
    fn queue(&mut self, queues: &mut Queues, work @ Work { shapes, source, .. }: Work) {
        let [a, b] = self.view.hot(shapes);
        // A face or a side needs several points to rest on a round floor.
        let on_dome =
            a.extents.radius() > b.outer_radius && b.kind != Kind::Sphere && !a.owner.yields;
        if a.kind.max(b.kind) > Kind::Box || on_dome {
            let sifted = matches!(source, Source::Candidate(_)) && a.is_convex_with(b) && !on_dome;
            if !(sifted && self.view.are_apart(shapes)) {
                self.found.deferred.push(work);
            }
            return;
        }
        let closing = self.view.closing(a, b);
        let margin = self.view.rules.reuse.margin + closing.speed * self.view.rules.pass;
        let mainly_travels = closing.swing + closing.swing < closing.linear;
        let travel =
            if mainly_travels { closing.velocity * self.view.horizon() } else { Vec3::zero() };
        // The smaller shape goes second, because the routine works around that one's centre.
        let swapped = b.kind > a.kind || (b.kind == a.kind && b.outer_radius > a.outer_radius);
        let ([first_slot, second_slot], first, second) =
            if swapped { ([shapes[1], shapes[0]], b, a) } else { (shapes, a, b) };
        let from = self
            .view
            .colliders
            .pose(first_slot, self.view.bodies.states[first.owner.slot as usize].pose());
        let to = self
            .view
            .colliders
            .pose(second_slot, self.view.bodies.states[second.owner.slot as usize].pose());
        let offset = to.position - from.position;
        let (extents, offset) = if first.kind == Kind::Box && first.outer_radius > LARGE_BOX {
            let half = self.view.colliders.shapes[first_slot as usize].geometry.core;
            window(half, from.rotation, offset, second.outer_radius + margin)
        } else {
            (first.extents, offset_vector(offset))
        };
        // Every face of concentric boxes ties, and a nudge lets the ids choose among them.
        let offset = if first.kind == Kind::Box && to.position == from.position {
            let direction = self.view.colliders.parting([first_slot, second_slot]);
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
            site: Site { shapes, swapped, origin: to.position },
            travel: if swapped { -travel } else { travel },
        });
        if queues.jobs[routine as usize].len() == QUEUE {
            self.flush(queues, routine);
        }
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
                self.found.ended.push(Ending { contact, last: true });
            }
        }
        pairs.clear();
    }

    /// Makes the manifold of a job's patch. `across` is how far the patch will have moved over the
    /// first shape when they meet.
    fn keep(&mut self, job: &Job, patch: &Patch, across: Option<&Vec3>) {
        let (Job { source, site, .. }, view) = (*job, &self.view);
        let [a, b] = view.hot(site.shapes);
        let made = view.make(site, patch, across, [a.extents.radius(), b.extents.radius()]);
        match source {
            Source::Contact(contact) => {
                let index = contact as usize - self.first;
                let old = (&self.manifolds[index], &self.references[index], &self.impulses[index]);
                self.impulses[index] = view.carry(site.shapes, old, &made);
                (self.manifolds[index], self.references[index]) = (made.manifold, made.reference);
                self.editions[index].revise();
                self.found.layouts_changed |=
                    std::mem::replace(&mut self.links[index].layout, made.layout) != made.layout;
            }
            Source::Candidate(candidate) => {
                self.found.arrivals.push(view.arrival(site.shapes, 0, &made));
                self.found.taken.push(candidate);
            }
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
        let Site { shapes: [a, b], swapped, .. } = self.jobs[index].site;
        self.task.view.colliders.parting(if swapped { [b, a] } else { [a, b] })
    }
}

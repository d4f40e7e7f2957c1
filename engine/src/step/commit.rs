//! Gathers the solver nodes' outputs into the stored state: poses and velocities in fixed point,
//! and the multipliers of contacts and joints.

use isostep_kernels::body::Notes;
use isostep_schedule::{Outputs, ScatterPlan, Tasks, chunks, scatter};

use super::continuous::{Start, passes_a_static};
use super::{Plan, Solved, Starts};
use crate::collision::{Colliders, Proxies};
use crate::dynamics::{Bodies, Contacts, Joints};
use crate::events::{Events, TouchChange};
use crate::rules::Constants;
use crate::tuning::Tune;
use crate::{Event, Quantity};

#[derive(Default)]
pub(crate) struct CommitCache {
    /// The awake bodies and then their joints, as of these versions of them.
    awake: ScatterPlan,
    versions: Option<[u64; 2]>,
    broken: Outputs<Vec<u32>>,
    ranges: Outputs<Vec<Event>>,
    fast: Outputs<Vec<Start>>,
    changes: Outputs<Vec<TouchChange>>,
}

pub(super) const CLAMPS: [(Notes, Quantity); 3] = [
    (Notes::POSITION, Quantity::Position),
    (Notes::VELOCITY, Quantity::Velocity),
    (Notes::ANGULAR_VELOCITY, Quantity::AngularVelocity),
];

#[allow(clippy::too_many_arguments, reason = "a node takes its declared sets")]
pub(super) fn run(
    tasks: &Tasks,
    rules: &Constants,
    tune: &Tune,
    plan: &Plan,
    colliders: &Colliders,
    proxies: &Proxies,
    free: &Solved,
    packs: &Solved,
    large: &Solved,
    bodies: &mut Bodies,
    contacts: &mut Contacts,
    joints: &mut Joints,
    events: &mut Events,
    starts: &mut Starts,
    cache: &mut CommitCache,
) {
    let versions = [bodies.version, joints.version];
    if cache.versions.replace(versions) != Some(versions) {
        cache.awake.clear();
        cache.awake.push_phase(bodies.awake.iter().copied());
        cache.awake.push_phase(plan.assemblies.awake.iter().copied());
    }
    let Bodies { states, calm, ids, awake, leeways, responses, .. } = bodies;
    let motions = [free, packs, large].map(|solved| &solved.motions[..]);
    let partition = tasks.split(awake.len(), tune.grain(512));
    let parts = (
        scatter(states, &cache.awake, 0, partition, 1),
        scatter(calm, &cache.awake, 0, partition, 1),
        cache.ranges.lend(partition.count()),
        cache.fast.lend(partition.count()),
    );
    tasks.for_each(partition.count(), parts, |_, (mut states, mut calm, ranges, fast)| {
        ranges.clear();
        fast.clear();
        for (position, &slot) in states.indices().iter().enumerate() {
            let (share, index) = plan.body_places[slot as usize].get();
            let (state, motion) = (states.get_mut(position), &motions[share][index]);
            let leeway = leeways[slot as usize];
            let start = leeway.is_exceeded_by(motion).then(|| Start { slot, pose: state.pose() });
            let notes = state.commit(motion, rules.solver.substep);
            if let Some(start) = start {
                let radius = leeway.lever + responses[slot as usize].reach();
                let way = [start.pose.position, state.position];
                if colliders.with_ccd > 0 || passes_a_static(proxies, way, radius) {
                    fast.push(start);
                }
            }
            let calm = calm.get_mut(position);
            *calm = if notes.has(Notes::CALM) { (*calm + 1).min(rules.sleep_after) } else { 0 };
            if notes.any_clamped() {
                let clamped = CLAMPS.into_iter().filter(|&(note, _)| notes.has(note));
                ranges.extend(
                    clamped
                        .map(|(_, quantity)| Event::Range { body: ids[slot as usize], quantity }),
                );
            }
        }
    });
    starts.bodies.extend(cache.fast.iter().flatten());
    events.ranges.extend(cache.ranges.iter().flatten());

    let Contacts { links, impulses, .. } = contacts;
    let solved = [free, packs, large].map(|solved| &solved.impulses[..]);
    let partition = tasks.split(links.len(), tune.grain(2048));
    let parts = (chunks(impulses, partition), cache.changes.lend(partition.count()));
    tasks.for_each(partition.count(), parts, |task, (impulses, changes)| {
        changes.clear();
        for (contact, impulses) in partition.range(task).zip(impulses) {
            let (share, index) = plan.contact_places[contact].get();
            let before = std::mem::replace(impulses, solved[share][index]);
            if before.touching() != impulses.touching() {
                changes.push(TouchChange::new(links[contact].bodies, ids, impulses.touching()));
            }
        }
    });
    tasks.gather(&mut events.changes, (&cache.changes, tune.grain(2048)), |own| own, |it| *it);
    events.end_pass();

    let solved = [free, packs, large].map(|solved| &solved.joints[..]);
    let Joints { impulses, terms, broken, .. } = joints;
    let partition = tasks.split(plan.assemblies.awake.len(), tune.grain(1024));
    let parts =
        (scatter(impulses, &cache.awake, 1, partition, 1), cache.broken.lend(partition.count()));
    tasks.for_each(partition.count(), parts, |_, (mut impulses, broken)| {
        broken.clear();
        for (position, &joint) in impulses.indices().iter().enumerate() {
            let (share, index) = plan.joint_places[joint as usize].get();
            *impulses.get_mut(position) = solved[share][index];
            broken
                .extend(solved[share][index].passed(terms[joint as usize].breaks).then_some(joint));
        }
    });
    broken.extend(cache.broken.iter().flatten());
}

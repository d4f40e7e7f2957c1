//! Puts to sleep each island whose bodies have all been calm for long enough.

use std::sync::atomic::{AtomicBool, Ordering};

use isostep_schedule::{Tasks, words};

use super::Plan;
use super::islands::GRAIN;
use crate::collision::Colliders;
use crate::dynamics::{Bodies, BodyKind, Contacts, Joints, Sleepers};
use crate::particles::Sets;
use crate::rules::Constants;
use crate::tuning::Tune;

/// Marks in place of an island's group, until it has a group of sleepers.
const RESTLESS: u32 = u32::MAX;
const READY: u32 = u32::MAX - 1;

#[allow(clippy::too_many_arguments, reason = "a node takes its declared sets")]
pub(super) fn run(
    tasks: &Tasks,
    rules: &Constants,
    tune: &Tune,
    joints: &Joints,
    plan: &mut Plan,
    bodies: &mut Bodies,
    colliders: &mut Colliders,
    contacts: &mut Contacts,
    sets: &mut Sets,
    sleepers: &mut Sleepers,
) {
    if rules.sleep_after == 0 {
        return;
    }
    let Plan { islands, group_of, partners_move, assemblies, .. } = plan;
    let (island, fates) = (|slot: u32| islands.of[slot as usize] as usize, words(group_of));
    let (awake, grain, any) = (&bodies.awake, tune.grain(2 * GRAIN), AtomicBool::new(false));
    let is_calm = |slot: u32| {
        bodies.calm[slot as usize] >= rules.sleep_after
            && bodies.kinds[slot as usize] == BodyKind::Dynamic
    };
    // Each body marks its own slot first. Only those that islands go by are read.
    tasks.for_ranges(awake.len(), grain, |range| {
        let mut calm = false;
        for &slot in &awake[range] {
            fates.set(slot as usize, if is_calm(slot) { READY } else { RESTLESS });
            calm |= is_calm(slot) && island(slot) == slot as usize;
        }
        any.fetch_or(calm, Ordering::Relaxed);
    });
    if !any.into_inner() {
        return;
    }
    let rouse = |slot: u32| {
        if fates.get(island(slot)) != RESTLESS {
            fates.set(island(slot), RESTLESS);
        }
    };
    tasks.for_ranges(awake.len(), grain, |range| {
        awake[range].iter().copied().filter(|&slot| !is_calm(slot)).for_each(rouse);
    });
    // However slowly a platform or a motor moves, it must not leave its load behind.
    let travels = |slot: u32| {
        bodies.kinds[slot as usize] == BodyKind::Kinematic && bodies.is_awake(slot as usize)
    };
    if *partners_move {
        for link in contacts.links.iter().filter(|link| travels(link.bodies[0])) {
            rouse(link.bodies[1]);
        }
    }
    for joint in assemblies.awake.iter().map(|&joint| joint as usize) {
        let solved = joints.roles[joint].layout.is_some();
        if solved && (joints.drives(joint) || joints.specs[joint].bodies.into_iter().any(travels)) {
            rouse(joints.leader(joint));
        }
    }
    for set in sets.solved().filter(|set| set.partners.iter().copied().any(travels)) {
        rouse(set.slot);
    }
    let mut any = false;
    for &slot in awake.iter().filter(|&&slot| island(slot) == slot as usize) {
        if fates.get(slot as usize) == READY {
            fates.set(slot as usize, sleepers.open());
            any = true;
        }
    }
    if !any {
        return;
    }
    for &place in &sets.awake {
        let set = &mut sets.all[place as usize];
        let group = fates.get(island(set.slot));
        if group != RESTLESS {
            set.stop();
            let unyielding = |slot: &&u32| bodies.kinds[**slot as usize] != BodyKind::Dynamic;
            set.partners
                .iter()
                .filter(unyielding)
                .for_each(|&slot| sleepers.add_support(group, slot));
        }
    }
    // Backwards, because the last item takes the place of each one that leaves.
    for index in (0..contacts.len()).rev() {
        let group = fates.get(island(contacts.links[index].bodies[1]));
        if group != RESTLESS {
            sleepers.add_contact(group, index, contacts, colliders);
        }
    }
    for index in (0..bodies.awake.len()).rev() {
        let slot = bodies.awake[index];
        let group = fates.get(island(slot));
        if group != RESTLESS {
            sleepers.add_body(group, slot as usize, bodies, colliders, joints);
        }
    }
}

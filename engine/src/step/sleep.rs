//! Puts to sleep each island whose bodies have all been calm for long enough.

use isostep_schedule::Tasks;

use super::Plan;
use crate::collision::Colliders;
use crate::dynamics::{Bodies, BodyKind, Contacts, Joints, Sleepers};
use crate::particles::Sets;
use crate::rules::Constants;

/// Marks in an island's `group`, until it has a group of sleepers.
const RESTLESS: u32 = u32::MAX;
const READY: u32 = u32::MAX - 1;

#[allow(clippy::too_many_arguments, reason = "a node takes its declared sets")]
pub(super) fn run(
    _: &Tasks,
    rules: &Constants,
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
    let Plan { islands, island_of, partners_move, assemblies, .. } = plan;
    let island = |slot: u32| island_of[slot as usize] as usize;
    islands.iter_mut().for_each(|island| island.group = READY);
    for &slot in &bodies.awake {
        if bodies.calm[slot as usize] < rules.sleep_after
            || bodies.kinds[slot as usize] != BodyKind::Dynamic
        {
            islands[island(slot)].group = RESTLESS;
        }
    }
    // However slowly a platform or a motor moves, it must not leave its load behind.
    let travels = |slot: u32| {
        bodies.kinds[slot as usize] == BodyKind::Kinematic && bodies.is_awake(slot as usize)
    };
    if *partners_move {
        for link in contacts.links.iter().filter(|link| travels(link.bodies[0])) {
            islands[island(link.bodies[1])].group = RESTLESS;
        }
    }
    for joint in assemblies.awake.iter().map(|&joint| joint as usize) {
        let solved = joints.roles[joint].layout.is_some();
        if solved && (joints.drives(joint) || joints.specs[joint].bodies.into_iter().any(travels)) {
            islands[island(joints.leader(joint))].group = RESTLESS;
        }
    }
    for set in sets.solved().filter(|set| set.partners.iter().copied().any(travels)) {
        islands[island(set.slot)].group = RESTLESS;
    }
    let mut any = false;
    for island in islands.iter_mut().filter(|island| island.group == READY) {
        (island.group, any) = (sleepers.open(), true);
    }
    if !any {
        return;
    }
    for &place in &sets.awake {
        let set = &mut sets.all[place as usize];
        let group = islands[island(set.slot)].group;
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
        let group = islands[island(contacts.links[index].bodies[1])].group;
        if group != RESTLESS {
            sleepers.add_contact(group, index, contacts, colliders);
        }
    }
    for index in (0..bodies.awake.len()).rev() {
        let slot = bodies.awake[index];
        let group = islands[island(slot)].group;
        if group != RESTLESS {
            sleepers.add_body(group, slot as usize, bodies, colliders, joints);
        }
    }
}

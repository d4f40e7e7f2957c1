//! Removes the joints that were overloaded in this step.

use isostep_schedule::Tasks;

use crate::Event;
use crate::collision::Colliders;
use crate::dynamics::{Bodies, Contacts, Joints};
use crate::events::Events;

pub(super) fn run(
    _: &Tasks,
    joints: &mut Joints,
    bodies: &mut Bodies,
    colliders: &mut Colliders,
    contacts: &mut Contacts,
    events: &mut Events,
) {
    let mut broken = std::mem::take(&mut joints.broken);
    broken.sort_unstable_by_key(|&joint| joints.ids[joint as usize]);
    broken.dedup();
    for joint in broken.into_iter().map(|joint| joint as usize) {
        let [a, b] = joints.specs[joint].bodies.map(|slot| bodies.ids[slot as usize]);
        events.breaks.push(Event::JointBreak { joint: joints.ids[joint], a, b });
        joints.moved(joint).iter().for_each(|&slot| bodies.calm[slot as usize] = 0);
        joints.remove(joint, (bodies, colliders), &mut contacts.colours);
    }
}

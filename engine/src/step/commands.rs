//! Acting on what the caller changed since the last step, and clearing it afterwards.

use isostep_math::Float32;
use isostep_schedule::Tasks;

use crate::collision::{Colliders, Pairs};
use crate::dynamics::{Bodies, Colour, Contacts, Joints};
use crate::events::Events;

/// Ends the contacts that an edit made impossible, and has the rest of an edited shape's contacts
/// rebuilt. Whatever slept on such a shape is already awake. Then colours the new joints.
pub(super) fn run(
    _: &Tasks,
    bodies: &Bodies,
    colliders: &Colliders,
    contacts: &mut Contacts,
    joints: &mut Joints,
    pairs: &mut Pairs,
    events: &mut Events,
) {
    contacts.colours.resize(bodies.ids.len(), 0);
    if colliders.contacts_outdated {
        review(bodies, colliders, contacts, pairs, events);
    }
    joints.colour_pending(&mut contacts.colours);
}

fn review(
    bodies: &Bodies,
    colliders: &Colliders,
    contacts: &mut Contacts,
    pairs: &mut Pairs,
    events: &mut Events,
) {
    for index in (0..contacts.len()).rev() {
        let link = contacts.links[index];
        let [a, b] = link.shapes.map(|slot| &colliders.hot[slot as usize]);
        if !(a.edited || b.edited) {
            continue;
        }
        if colliders.allows(&link, Colour(link.colour).is_paired()) {
            contacts.revise(index).1.allowance = Float32::ZERO;
        } else {
            pairs.forget(contacts.end(index, &bodies.ids, events));
        }
    }
}

pub(super) fn clear(_: &Tasks, bodies: &mut Bodies, colliders: &mut Colliders) {
    bodies.finish_step();
    colliders.finish_step();
}

//! Acting on what the caller changed since the last step, and clearing it afterwards.

use isostep_math::Float32;
use isostep_schedule::{Outputs, Tasks};

use crate::collision::{Colliders, Pairs};
use crate::dynamics::{Bodies, Colour, Contacts, Joints};
use crate::events::Events;
use crate::tuning::Tune;

#[derive(Default)]
pub(crate) struct CommandCache {
    /// By slot, whether a shape was edited. It stays in a core's cache, as the shapes would not.
    edited: Vec<bool>,
    /// The contacts of those shapes, rising.
    affected: Outputs<Vec<u32>>,
    ended: Vec<u32>,
}

/// Ends the contacts that an edit made impossible, and has the rest of an edited shape's contacts
/// rebuilt. Whatever slept on such a shape is already awake. Then colours the new joints.
#[allow(clippy::too_many_arguments, reason = "a node takes its declared sets")]
pub(super) fn run(
    tasks: &Tasks,
    tune: &Tune,
    bodies: &Bodies,
    colliders: &Colliders,
    contacts: &mut Contacts,
    joints: &mut Joints,
    pairs: &mut Pairs,
    events: &mut Events,
    cache: &mut CommandCache,
) {
    contacts.colours.resize(bodies.ids.len(), 0);
    if colliders.contacts_outdated {
        cache.find_affected((tasks, tune), colliders, contacts);
        let CommandCache { affected, ended, .. } = cache;
        ended.clear();
        for &index in affected.iter().flatten().rev() {
            let link = contacts.links[index as usize];
            if colliders.allows(&link, Colour(link.colour).is_paired()) {
                contacts.revise(index as usize).1.allowance = Float32::ZERO;
            } else {
                ended.push(index);
            }
        }
        let forget = |_, shapes: [u32; 2]| pairs.forget(shapes);
        contacts.end((tasks, tune.grain(32)), ended, (&bodies.ids, events), forget);
    }
    joints.colour_pending(&mut contacts.colours);
}

impl CommandCache {
    fn find_affected(
        &mut self,
        (tasks, tune): (&Tasks, &Tune),
        colliders: &Colliders,
        contacts: &Contacts,
    ) {
        let Self { edited, affected, .. } = self;
        let stale = colliders.stale.iter().map(|&slot| slot as usize);
        edited.resize(colliders.hot.len(), false);
        stale.clone().for_each(|slot| edited[slot] = colliders.hot[slot].edited);
        let partition = tasks.split(contacts.len(), tune.grain(4096));
        tasks.for_each(partition.count(), affected.lend(partition.count()), |task, affected| {
            affected.clear();
            for index in partition.range(task) {
                let [a, b] = contacts.links[index].shapes.map(|slot| edited[slot as usize]);
                if a | b {
                    contacts.prefetch(index);
                    affected.push(index as u32);
                }
            }
        });
        stale.for_each(|slot| edited[slot] = false);
    }
}

pub(super) fn clear(_: &Tasks, bodies: &mut Bodies, colliders: &mut Colliders) {
    bodies.finish_step();
    colliders.finish_step();
}

//! Finding the islands of awake bodies: the exact connected components of contacts, joints and
//! particles. Each goes by its lowest body slot, so the threads that share the search cannot differ.

use isostep_schedule::{Tasks, Words, words};

use crate::dynamics::{Bodies, BodyKind, Colour, Contacts, Joints};
use crate::particles::Sets;
use crate::tuning::Tune;

/// Bodies or contacts that are worth a task, at a few nanoseconds each.
pub(super) const GRAIN: usize = 2048;

/// By slot. Only the entries of awake bodies mean anything.
#[derive(Default)]
pub(super) struct Islands {
    /// Each body's island.
    pub of: Vec<u32>,
    /// For each island, its bodies but for one.
    pub others: Vec<u32>,
    /// For each island, its contacts, joints and particles, weighed in contacts.
    pub constraints: Vec<u32>,
}

impl Islands {
    /// `awake_joints` are those of awake bodies.
    pub fn find(
        &mut self,
        (tasks, tune): (&Tasks, &Tune),
        (bodies, contacts, sets): (&Bodies, &Contacts, &Sets),
        (joints, awake_joints): (&Joints, &[u32]),
    ) {
        let (grain, awake, links) = (tune.grain(GRAIN), &bodies.awake[..], &contacts.links[..]);
        let columns = [&mut self.of, &mut self.others, &mut self.constraints];
        let [parents, others, constraints] = columns.map(|column| {
            column.resize(bodies.ids.len(), 0);
            words(column)
        });
        tasks.for_ranges(awake.len(), grain, move |range| {
            for slot in awake[range].iter().map(|&slot| slot as usize) {
                parents.set(slot, slot as u32);
                others.set(slot, 0);
                constraints.set(slot, 0);
            }
        });

        tasks.for_ranges(links.len(), grain, move |range| {
            let paired = links[range].iter().filter(|link| Colour(link.colour).is_paired());
            paired.for_each(|link| _ = unite(parents, link.bodies));
        });
        tasks.for_ranges(awake_joints.len(), grain, move |range| {
            for &joint in &awake_joints[range] {
                if let &[a, b] = joints.moved(joint as usize) {
                    unite(parents, [a, b]);
                }
            }
        });
        for set in sets.solved() {
            let dynamic = |slot: &&u32| bodies.kinds[**slot as usize] == BodyKind::Dynamic;
            set.partners
                .iter()
                .filter(dynamic)
                .for_each(|&slot| _ = unite(parents, [set.slot, slot]));
        }

        tasks.for_ranges(awake.len(), grain, move |range| {
            others.count(awake[range].iter().filter_map(|&slot| flatten(parents, slot)));
        });
        let island = move |slot: u32| parents.get(slot as usize);
        tasks.for_ranges(links.len(), grain, move |range| {
            constraints.count(links[range].iter().map(|link| island(link.bodies[1])));
        });
        // A joint's rows take about twice the room of a contact's.
        tasks.for_ranges(awake_joints.len(), grain, move |range| {
            let led = awake_joints[range].iter().map(|&joint| joints.leader(joint as usize));
            constraints.count(led.flat_map(|slot| [island(slot); 2]));
        });
        for set in sets.solved() {
            let island = island(set.slot) as usize;
            let sum = constraints.get(island).saturating_add(1 + set.len() as u32);
            constraints.set(island, sum.min(u32::MAX >> 1));
        }
    }
}

/// Joins two sets of a union-find, while other tasks may do so too. Returns whether they were apart.
#[inline]
pub(crate) fn unite(parents: Words<'_>, mut ends: [u32; 2]) -> bool {
    loop {
        ends = ends.map(|slot| root(parents, slot));
        let (low, high) = (ends[0].min(ends[1]), ends[0].max(ends[1]));
        if low == high || parents.replace(high as usize, high, low) {
            return low != high;
        }
    }
}

/// With path halving, which only ever points a slot at one of its ancestors.
#[inline]
pub(crate) fn root(parents: Words<'_>, mut slot: u32) -> u32 {
    loop {
        let parent = parents.get(slot as usize);
        let grandparent = parents.get(parent as usize);
        if parent == grandparent {
            return parent;
        }
        parents.set(slot as usize, grandparent);
        slot = grandparent;
    }
}

/// Points a slot and its ancestors straight at their root, and returns that unless it is the slot.
/// Halving could undo what another task has flattened.
#[inline]
fn flatten(parents: Words<'_>, slot: u32) -> Option<u32> {
    let up = |slot: u32| parents.get(slot as usize);
    let mut root = up(slot);
    while up(root) != root {
        root = up(root);
    }
    let mut next = slot;
    while let parent = up(next)
        && parent != root
    {
        parents.set(next as usize, root);
        next = parent;
    }
    (root != slot).then_some(root)
}

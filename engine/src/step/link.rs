//! The only node that changes which contacts exist: removals first, then additions in key order,
//! so that colours do not depend on how the narrow phase was divided.

use isostep_kernels::contact::Refresh;
use isostep_math::Float32;
use isostep_math::lanes::dispatch;
use isostep_schedule::Tasks;

use super::Findings;
use crate::ShapeId;
use crate::collision::{Pairs, Proxies};
use crate::dynamics::{Activity, Bodies, Contacts, Sleepers};
use crate::events::Events;
use crate::tuning::Tune;

/// More arrivals than this are a level being loaded, and their buffers are not worth keeping.
const BURST: usize = 1 << 14;

#[derive(Default)]
pub(super) struct Scratch {
    /// Each arrival's key, task and position there.
    order: Vec<([ShapeId; 2], u32, u32)>,
    indices: Vec<u32>,
}

#[allow(clippy::too_many_arguments, reason = "a node takes its declared sets")]
pub(super) fn run(
    _: &Tasks,
    tune: &Tune,
    proxies: &Proxies,
    findings: &mut Findings,
    bodies: &mut Bodies,
    contacts: &mut Contacts,
    pairs: &mut Pairs,
    sleepers: &mut Sleepers,
    events: &mut Events,
) {
    let Findings { found, scratch: Scratch { order, indices }, .. } = findings;
    order.clear();
    indices.clear();
    for (task, found) in (0..).zip(found.iter()) {
        order.extend(
            (0..).zip(&found.arrivals).map(|(position, arrival)| (arrival.key, task, position)),
        );
        indices.extend(found.arrivals.iter().map(|arrival| arrival.candidate));
    }
    indices.sort_unstable();
    for &candidate in indices.iter().rev() {
        pairs.candidates.swap_remove(candidate as usize);
    }
    for &index in found.iter().flat_map(|found| &found.ended).rev() {
        pairs.demote(contacts.end(index as usize, &bodies.ids, events), proxies);
    }

    // Woken contacts missed the narrow phase, and their gaps are a frame old.
    let first_woken = contacts.len();
    for arrival in found.iter().flat_map(|found| &found.arrivals) {
        for slot in arrival.contact.link.bodies {
            if let Activity::Asleep(group) = bodies.activities[slot as usize] {
                sleepers.wake(group, bodies, contacts);
            }
        }
    }
    let refresh = Refresh {
        states: &bodies.states,
        links: &contacts.links[first_woken..],
        references: &contacts.references[first_woken..],
        manifolds: &mut contacts.manifolds[first_woken..],
        duration: Float32::ZERO,
        expired: indices,
    };
    dispatch(tune.packing.backend, refresh);

    order.sort_unstable_by_key(|&(key, ..)| key);
    contacts.reserve(order.len());
    for &(_, task, position) in order.iter() {
        let arrival = &found.get(task as usize).arrivals[position as usize];
        contacts.begin(&arrival.contact, arrival.paired);
    }
    if order.len() > BURST.max(contacts.len() / 4) {
        found.iter_mut().for_each(|found| found.arrivals = Vec::new());
        *order = Vec::new();
    }
}

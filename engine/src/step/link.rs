//! The only node that changes which contacts exist: removals first, then additions in key order,
//! so that colours do not depend on how the narrow phase was divided.

use isostep_kernels::contact::Refresh;
use isostep_math::Float32;
use isostep_math::lanes::dispatch;
use isostep_schedule::{Outputs, Tasks};

use super::Findings;
use super::narrow::Ending;
use crate::collision::{Pairs, Proxies};
use crate::dynamics::{Bodies, ContactKey, Contacts, Sleepers};
use crate::events::Events;
use crate::tuning::Tune;

/// More arrivals than this are a level being loaded, and their buffers are not worth keeping.
const BURST: usize = 1 << 14;

#[derive(Default)]
pub(super) struct Scratch {
    /// Each arrival's key, and its half of the narrow phase, its task and its position there.
    order: Vec<(ContactKey, u8, u32, u32)>,
    ended: Vec<Ending>,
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
    let Findings { found, scratch: Scratch { order, ended, indices }, .. } = findings;
    order.clear();
    ended.clear();
    indices.clear();
    for (half, found) in (0..).zip(found.iter()) {
        for (task, found) in (0..).zip(found.iter()) {
            let arrivals = (0..).zip(&found.arrivals);
            order.extend(arrivals.map(|(position, arrival)| (arrival.key, half, task, position)));
            indices.extend(found.arrivals.iter().filter_map(|arrival| arrival.candidate));
            ended.extend_from_slice(&found.ended);
        }
    }
    indices.sort_unstable();
    for &candidate in indices.iter().rev() {
        pairs.candidates.swap_remove(candidate as usize);
    }
    ended.sort_unstable();
    for &Ending { contact, last } in ended.iter().rev() {
        let shapes = contacts.end(contact as usize, &bodies.ids, events);
        if last {
            pairs.demote(shapes, proxies);
        }
    }

    let first_woken = contacts.len();
    for arrival in found.iter().flat_map(Outputs::iter).flat_map(|found| &found.arrivals) {
        for slot in arrival.contact.link.bodies {
            sleepers.wake_body(slot as usize, bodies, contacts);
        }
    }
    refresh_woken(first_woken, tune, bodies, contacts, indices);

    order.sort_unstable_by_key(|&(key, ..)| key);
    contacts.reserve(order.len());
    for &(_, half, task, position) in order.iter() {
        let arrival = &found[usize::from(half)].get(task as usize).arrivals[position as usize];
        contacts.begin(&arrival.contact, arrival.paired);
    }
    if order.len() > BURST.max(contacts.len() / 4) {
        found.iter_mut().flat_map(Outputs::iter_mut).for_each(|found| found.arrivals = Vec::new());
        *order = Vec::new();
    }
}

/// The contacts from `first` were just woken. They missed the narrow phase, and their gaps are a
/// frame old.
pub(super) fn refresh_woken(
    first: usize,
    tune: &Tune,
    bodies: &Bodies,
    contacts: &mut Contacts,
    scratch: &mut Vec<u32>,
) {
    scratch.clear();
    let refresh = Refresh {
        states: &bodies.states,
        links: &contacts.links[first..],
        references: &contacts.references[first..],
        manifolds: &mut contacts.manifolds[first..],
        duration: Float32::ZERO,
        expired: scratch,
    };
    dispatch(tune.packing.backend, refresh);
}

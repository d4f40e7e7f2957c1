//! The only node that changes which contacts exist: removals first, then additions in key order,
//! so that colours do not depend on how the narrow phase was divided.

use std::cmp::Reverse;

use isostep_kernels::contact::Refresh;
use isostep_math::Float32;
use isostep_math::lanes::dispatch;
use isostep_schedule::Tasks;

use super::Findings;
use super::narrow::{Arrival, Ending};
use crate::collision::{Pairs, Proxies};
use crate::dynamics::{Bodies, Colour, ContactKey, Contacts, Sleepers};
use crate::events::Events;
use crate::tuning::Tune;

/// More arrivals than this are a level being loaded, and their buffers are not worth keeping.
const BURST: usize = 1 << 14;

/// Arrivals that are worth a task.
const GRAIN: usize = 256;

/// As much of an arrival as it takes to order and colour it.
struct Newcomer {
    key: ContactKey,
    bodies: [u32; 2],
    paired: bool,
    colour: Colour,
    /// Its half of the narrow phase, its task, and its position there.
    half: u8,
    task: u32,
    position: u32,
}

#[derive(Default)]
pub(super) struct Scratch {
    order: Vec<Newcomer>,
    /// For each task that found any, its half of the narrow phase, its number, and where its arrivals
    /// end among all.
    finders: Vec<(u8, u32, usize)>,
    ended: Vec<Ending>,
    indices: Vec<u32>,
}

#[allow(clippy::too_many_arguments, reason = "a node takes its declared sets")]
pub(super) fn run(
    tasks: &Tasks,
    tune: &Tune,
    proxies: &Proxies,
    findings: &mut Findings,
    bodies: &mut Bodies,
    contacts: &mut Contacts,
    pairs: &mut Pairs,
    sleepers: &mut Sleepers,
    events: &mut Events,
) {
    let Findings { found, scratch: Scratch { order, finders, ended, indices }, .. } = findings;
    let (grain, mut count) = (tune.grain(GRAIN), 0);
    finders.clear();
    ended.clear();
    indices.clear();
    for (half, found) in (0..).zip(found.iter()) {
        for (task, found) in (0..).zip(found.iter()) {
            count += found.arrivals.len();
            finders.extend((!found.arrivals.is_empty()).then_some((half, task, count)));
            indices.extend_from_slice(&found.taken);
            ended.extend_from_slice(&found.ended);
        }
    }
    indices.sort_unstable();
    for &candidate in indices.iter().rev() {
        pairs.candidates.swap_remove(candidate as usize);
    }
    ended.sort_unstable_by_key(|&ending| Reverse(ending));
    indices.clear();
    indices.extend(ended.iter().map(|ending| ending.contact));
    contacts.end((tasks, grain / 8), indices, (&bodies.ids, events), |turn, shapes| {
        if ended[turn].last {
            pairs.demote(shapes, proxies);
        }
    });

    let arrivals = |half: u8, task: u32| &found[usize::from(half)].get(task as usize).arrivals;
    order.clear();
    tasks.extend(order, (count, grain / 2), |index| {
        let (half, task, end) = finders[finders.partition_point(|finder| finder.2 <= index)];
        let position = arrivals(half, task).len() - (end - index);
        let Arrival { key, paired, ref contact } = arrivals(half, task)[position];
        let (bodies, position) = (contact.link.bodies, position as u32);
        Newcomer { key, bodies, paired, colour: Colour(0), half, task, position }
    });
    tasks.sort_by_key(order, grain, |newcomer| newcomer.key);

    let first_woken = contacts.len();
    for newcomer in order.iter_mut() {
        newcomer
            .bodies
            .into_iter()
            .for_each(|slot| sleepers.wake_body(slot as usize, bodies, contacts));
        newcomer.colour = contacts.take_colour(newcomer.bodies, newcomer.paired);
    }
    refresh_woken(first_woken, tune, bodies, contacts, indices);
    contacts.extend(tasks, (count, grain), |index| {
        let Newcomer { colour, half, task, position, .. } = order[index];
        (&arrivals(half, task)[position as usize].contact, colour)
    });

    if count > BURST.max(contacts.len() / 4) {
        for found in found {
            let count = found.iter().len();
            tasks.for_each(count, found.lend(count), |_, found| found.arrivals = Vec::new());
        }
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

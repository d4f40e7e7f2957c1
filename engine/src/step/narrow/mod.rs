//! The narrow phase: refreshes or rebuilds each contact, and tries each candidate pair.
//!
//! A contact lasts until a rebuild finds no point, and a candidate gets one when it has a point.
//! Both are only noted here; [`link`](super::link) acts on them in key order. Spheres, capsules and
//! boxes are done in [`lanes`] as they are met, and every other pair afterwards in [`general`].

mod general;
mod lanes;
mod view;

use isostep_schedule::{Outputs, Tasks};
use view::View;

use crate::collision::{Colliders, Pairs};
use crate::dynamics::{Bodies, Contact, ContactKey, Contacts};
use crate::rules::Constants;
use crate::tuning::Tune;

/// A contact that is to begin.
pub(super) struct Arrival {
    pub key: ContactKey,
    pub paired: bool,
    pub contact: Contact,
}

/// A contact that has no point any more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ending {
    pub contact: u32,
    /// Its pair has no other left.
    pub last: bool,
}

/// What one task found.
#[derive(Default)]
pub(super) struct Found {
    pub ended: Vec<Ending>,
    pub arrivals: Vec<Arrival>,
    /// The candidates that those replace.
    pub taken: Vec<u32>,
    layouts_changed: bool,
    /// What [`lanes`] left to [`general`].
    deferred: Vec<general::Work>,
}

impl Found {
    fn clear(&mut self) {
        self.ended.clear();
        self.arrivals.clear();
        self.taken.clear();
        self.layouts_changed = false;
        self.deferred.clear();
    }
}

#[derive(Default)]
pub(crate) struct Findings {
    /// By [`lanes`], then by [`general`].
    pub(super) found: [Outputs<Found>; 2],
    queues: Vec<lanes::Queues>,
    general: general::Scratch,
    pub(super) scratch: super::link::Scratch,
}

/// Why a pair is being tried.
#[derive(Clone, Copy)]
enum Source {
    Contact(u32),
    Candidate(u32),
}

#[allow(clippy::too_many_arguments, reason = "a node takes its declared sets")]
pub(super) fn run(
    tasks: &Tasks,
    rules: &Constants,
    tune: &Tune,
    bodies: &Bodies,
    colliders: &Colliders,
    pairs: &Pairs,
    contacts: &mut Contacts,
    findings: &mut Findings,
) {
    let (view, [first, second]) = (View { rules, bodies, colliders }, &mut findings.found);
    lanes::run(tasks, tune, view, &pairs.candidates, contacts, &mut findings.queues, first);
    general::run(tasks, tune, view, first, contacts, &mut findings.general, second);
    contacts.version +=
        u64::from(first.iter().chain(second.iter()).any(|found| found.layouts_changed));
}

//! The nodes that move characters.

use isostep_schedule::Tasks;

use crate::characters::Characters;
use crate::collision::Colliders;
use crate::dynamics::{Bodies, Contacts, Joints, Sleepers};
use crate::events::Events;
use crate::rules::Constants;
use crate::tuning::Tune;

#[derive(Default)]
pub(crate) struct CharacterCache {}

/// Before the bodies move.
#[allow(clippy::too_many_arguments, reason = "a node takes its declared sets")]
pub(super) fn walk(
    _: &Tasks,
    _: &Constants,
    _: &Tune,
    _: &Joints,
    _: &mut Characters,
    _: &mut Bodies,
    _: &mut Colliders,
    _: &mut Contacts,
    _: &mut Sleepers,
    _: &mut Events,
    _: &mut CharacterCache,
) {
}

/// After they have.
#[allow(clippy::too_many_arguments, reason = "a node takes its declared sets")]
pub(super) fn ride(
    _: &Tasks,
    _: &Constants,
    _: &Tune,
    _: &Joints,
    _: &mut Characters,
    _: &mut Bodies,
    _: &mut Colliders,
    _: &mut Contacts,
    _: &mut Sleepers,
    _: &mut Events,
    _: &mut CharacterCache,
) {
}

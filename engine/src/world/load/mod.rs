//! Adding a snapshot's records to a world: to an empty one to restore it, or to any to merge it.
//!
//! A checksum catches accidents, but not a file that was made wrong. So every value is held to the
//! range that the API allows, and every invariant that a step relies on is checked.

mod agents;
mod bodies;
mod joints;
mod particles;
mod touches;
mod walkers;

use std::collections::BTreeMap;

use isostep_math::Float32;

use super::{IdMap, World};
use crate::codec::require;
use crate::collision::Library;
use crate::snapshot::records::{EventsRow, WorldRow};
use crate::{BodyId, Error, JointId, SIMULATION_VERSION, Snapshot, input};

/// The largest id, and the last frame from which a snapshot can start.
pub(super) const LAST: u64 = u64::MAX >> 1;

impl World {
    /// A world with a snapshot's state, which steps on the calling thread alone.
    ///
    /// # Errors
    /// If the snapshot lacks some of its geometry, or describes no state that a world could have.
    pub fn from_snapshot(snapshot: &Snapshot) -> Result<Self, Error> {
        Self::rebuilt(snapshot, &Library::default())
    }

    /// Takes on a snapshot's whole state, rules and counters included. Threads and tuning stay.
    /// Geometry that the world already has is shared, and need not be in the snapshot.
    ///
    /// # Errors
    /// As for [`from_snapshot`](Self::from_snapshot).
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        let mut loaded = Self::rebuilt(snapshot, &self.library())?;
        std::mem::swap(&mut loaded.collision.executor, &mut self.collision.executor);
        loaded.set_tuning(self.tuning.clone());
        loaded.records = std::mem::take(&mut self.records);
        *self = loaded;
        Ok(())
    }

    pub(super) fn library(&self) -> Library {
        let (mut library, shapes) = (Library::default(), self.collision.colliders.shapes.iter());
        shapes.flat_map(|shape| &shape.shared).for_each(|shared| library.add(shared));
        library
    }

    pub(super) fn rebuilt(snapshot: &Snapshot, at_hand: &Library) -> Result<Self, Error> {
        let WorldRow { frame, rules, last_body_id, last_joint_id, random } =
            snapshot.world_row()?;
        let mut world = Self::new(rules).map_err(|error| error.within("rules"))?;
        require!(frame.max(last_body_id).max(last_joint_id) <= LAST, "a counter is out of range");
        Loader::new(&mut world, snapshot, at_hand, None).run()?;
        require!(
            world.bodies.last_id <= last_body_id && world.joints.last_id <= last_joint_id,
            "an id is above its counter"
        );
        (world.bodies.last_id, world.joints.last_id) = (last_body_id, last_joint_id);
        (world.frame, world.random) = (frame, random);
        snapshot.each(|_, EventsRow { events }| {
            world.events.set_merged(events);
            Ok(())
        })?;
        let comparable = snapshot.simulation_version() == SIMULATION_VERSION;
        require!(
            !comparable || world.hash() == snapshot.hash(),
            "its state does not have its hash"
        );
        Ok(world)
    }
}

pub(super) struct Loader<'a> {
    world: &'a mut World,
    snapshot: &'a Snapshot,
    at_hand: &'a Library,
    /// When merging, the ids that the records get.
    renamed: Option<&'a IdMap>,
    /// What multipliers are scaled by for the world's substep.
    pub scale: Float32,
    /// Whether what slept is left asleep.
    pub keeps_sleep: bool,
    /// The slots of stand-ins that wait for their sets, by the snapshot's ids.
    stand_ins: BTreeMap<u64, u32>,
    /// By body slot, the id that names the group which it will sleep in.
    groups: BTreeMap<u32, BodyId>,
    /// The shapes that adding marks as edited, though the snapshot does not.
    unedited: Vec<u32>,
    /// The slots of removed shapes by key.
    departed: BTreeMap<[u64; 2], u32>,
}

impl<'a> Loader<'a> {
    pub fn new(
        world: &'a mut World,
        snapshot: &'a Snapshot,
        at_hand: &'a Library,
        renamed: Option<&'a IdMap>,
    ) -> Self {
        Self {
            world,
            snapshot,
            at_hand,
            renamed,
            scale: Float32::ONE,
            keeps_sleep: true,
            stand_ins: BTreeMap::new(),
            groups: BTreeMap::new(),
            unedited: Vec::new(),
            departed: BTreeMap::new(),
        }
    }

    pub fn run(mut self) -> Result<(), Error> {
        input::check_float_environment()?;
        let first_contact = self.world.contacts.len();
        self.bodies()?;
        self.joints()?;
        self.sets()?;
        self.characters()?;
        self.agents()?;
        let colliders = &mut self.world.collision.colliders;
        self.unedited.iter().for_each(|&slot| colliders.hot[slot as usize].edited = false);
        self.touches()?;
        self.sleep(first_contact);

        let colliders = &mut self.world.collision.colliders;
        colliders.contacts_outdated = true;
        if self.renamed.is_some() {
            // As newcomers, they must look for whatever was here before them.
            self.unedited.iter().for_each(|&slot| colliders.mark_edited(slot));
        }
        Ok(())
    }

    /// As the sleep node does it.
    fn sleep(&mut self, first_contact: usize) {
        let World { bodies, collision, contacts, joints, sets, sleepers, .. } = &mut *self.world;
        let mut opened: BTreeMap<BodyId, u32> = BTreeMap::new();
        let mut group_of: BTreeMap<u32, u32> = BTreeMap::new();
        for (&slot, &lowest) in self.groups.iter().filter(|_| self.keeps_sleep) {
            let group = *opened.entry(lowest).or_insert_with(|| sleepers.open());
            sleepers.add_body(group, slot as usize, bodies, &mut collision.colliders, joints);
            group_of.insert(slot, group);
        }
        for index in (first_contact..contacts.len()).rev() {
            if let Some(&group) = group_of.get(&contacts.links[index].bodies[1]) {
                sleepers.add_contact(group, index, contacts, &collision.colliders);
            }
        }
        for set in &sets.all {
            if let Some(&group) = group_of.get(&set.slot) {
                set.partners.iter().for_each(|&support| sleepers.add_support(group, support));
            }
        }
    }

    fn body_id(&self, id: u64) -> Result<BodyId, Error> {
        input::count("id", id, 1..=LAST)?;
        let id = BodyId::new(id);
        self.renamed.map_or(Some(id), |ids| ids.body(id)).ok_or(Error::UnknownBody(id))
    }

    fn joint_id(&self, id: u64) -> Result<JointId, Error> {
        input::count("id", id, 1..=LAST)?;
        let id = JointId::new(id);
        self.renamed.map_or(Some(id), |ids| ids.joint(id)).ok_or(Error::UnknownJoint(id))
    }

    fn body_slot(&self, id: BodyId) -> Result<usize, Error> {
        self.world.bodies.slot(self.body_id(id.get())?)
    }

    /// Refuses bodies that are solved together unless they sleep together. Returns whether they sleep.
    fn together(&self, moved: &[u32]) -> Result<bool, Error> {
        let mut groups = moved.iter().map(|slot| self.groups.get(slot));
        let first = groups.next().flatten();
        require!(groups.all(|group| group == first), "its bodies do not sleep together");
        Ok(first.is_some())
    }
}

/// Refuses any of `values` whose size is above `limit`.
fn bounded(
    field: &str,
    values: impl IntoIterator<Item = Float32>,
    limit: Float32,
) -> Result<(), Error> {
    require!(values.into_iter().all(|value| value.abs() <= limit), "{field} is out of range");
    Ok(())
}

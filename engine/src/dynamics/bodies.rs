//! Every body in the world, in columns by slot. No result depends on a slot's number.

use isostep_kernels::body::{BodyState, Leeway, Load, Response};
use isostep_kernels::reusing_clone;
use isostep_math::{AngularVelocity, Float32, Offset, Pose, Velocity};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::moves::Moves;
use super::{Axes, BodyKind, MassProperties, Properties};
use crate::collision::Owner;
use crate::hash::{self, Digest};
use crate::tracked::Tracked;
use crate::{BodyId, Error};

/// Whether a step moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Activity {
    /// Static, or kinematic with no velocity.
    #[default]
    Still,
    /// At this position in [`Bodies::awake`].
    Awake(u32),
    /// In this group of sleepers.
    Asleep(u32),
    /// The slot holds no body.
    Removed,
}

/// The part of a body that a step seldom reads.
#[derive(Clone, Debug, Default)]
pub(crate) struct Record {
    pub properties: Properties,
    pub mass: MassProperties,
    /// Shape slots, by rising ordinal.
    pub shapes: SmallVec<[u32; 4]>,
    pub next_ordinal: u32,
    pub user_data: u64,
}

#[derive(Default)]
pub(crate) struct Bodies {
    pub states: Vec<BodyState>,
    pub responses: Tracked<Vec<Response>>,
    /// Only as long as it need be. See [`load`](Self::load).
    pub loads: Tracked<Vec<Load>>,
    pub leeways: Tracked<Vec<Leeway>>,
    pub ids: Tracked<Vec<BodyId>>,
    pub kinds: Tracked<Vec<BodyKind>>,
    pub activities: Vec<Activity>,
    /// For how many collision passes in a row it has been calm.
    pub calm: Vec<u32>,
    pub records: Tracked<Vec<Record>>,
    /// The digest of its id and properties.
    digests: Tracked<Vec<u64>>,
    pub slots: Tracked<FxHashMap<BodyId, u32>>,
    /// The bodies that a step moves, in no order that matters.
    pub awake: Vec<u32>,
    /// How many came or went since that was in the order of slots.
    strays: usize,
    /// Rises whenever the awake bodies, their kinds or their shapes change.
    pub version: u64,
    /// The largest id so far.
    pub last_id: u64,
    pub moves: Moves,
    /// The bodies that have a force or torque.
    loaded: Vec<u32>,
    is_loaded: Vec<bool>,
    /// What each body adds to the hash while it is not awake, and the sum of those.
    resting_hashes: Vec<u64>,
    resting_hash: u64,
    free: Vec<u32>,
    /// Slots that contacts may still name until the next step has run.
    removed: Vec<u32>,
}

reusing_clone!(Bodies {
    states, responses, loads, leeways, ids, kinds, activities, calm, records, digests, slots, awake, strays,
    last_id, loaded, is_loaded, resting_hashes, resting_hash, free, removed;
    version, moves
});

impl Bodies {
    #[inline]
    pub fn slot(&self, id: BodyId) -> Result<usize, Error> {
        // Ids from the counter are their slots plus one until a slot is used again, and checking
        // that spares a loop over the bodies a cache miss for each.
        let guess = id.get().wrapping_sub(1) as usize;
        if self.ids.get(guess) == Some(&id) && self.activities[guess] != Activity::Removed {
            return Ok(guess);
        }
        match self.slots.get(&id) {
            Some(&slot) => Ok(slot as usize),
            None => Err(Error::UnknownBody(id)),
        }
    }

    /// Adds a still body with default properties.
    pub fn add(&mut self, id: BodyId, state: BodyState) -> usize {
        let slot = self.occupy(id, state);
        self.slots.insert(id, slot as u32);
        self.last_id = self.last_id.max(id.get());
        slot
    }

    /// Adds an awake body that cannot move, to take the place of a set of particles in islands. Its
    /// own id is zero, so no caller can name it.
    pub fn add_stand_in(&mut self, set: BodyId) -> u32 {
        let slot = self.occupy(BodyId::default(), BodyState::default());
        let properties = Properties {
            lock_translation: Axes::ALL,
            lock_rotation: Axes::ALL,
            ..Properties::default()
        };
        self.configure(
            slot,
            properties,
            MassProperties { mass: Float32::ONE, ..MassProperties::default() },
        );
        self.rouse(slot);
        self.last_id = self.last_id.max(set.get());
        slot as u32
    }

    /// Adds the slot of a body that was removed since the last step. Another may have its id by now.
    pub fn add_departed(&mut self, id: BodyId) -> usize {
        let slot = self.occupy(id, BodyState::default());
        self.activities[slot] = Activity::Removed;
        self.removed.push(slot as u32);
        slot
    }

    #[inline]
    pub fn is_stand_in(&self, slot: usize) -> bool {
        self.ids[slot] == BodyId::default()
    }

    fn occupy(&mut self, id: BodyId, state: BodyState) -> usize {
        let slot = self.free.pop().map_or(self.ids.len(), |slot| slot as usize);
        if slot == self.ids.len() {
            self.states.push(state);
            self.responses.push(Response::default());
            self.leeways.push(Leeway::BOUNDLESS);
            self.ids.push(id);
            self.kinds.push(BodyKind::Static);
            self.activities.push(Activity::Still);
            self.calm.push(0);
            self.records.push(Record::default());
            self.digests.push(0);
            self.resting_hashes.push(0);
            self.moves.make_room(slot + 1);
        }
        (self.states[slot], self.ids[slot], self.activities[slot]) = (state, id, Activity::Still);
        slot
    }

    pub fn remove(&mut self, slot: usize) {
        self.set_activity(slot, Activity::Removed);
        self.resting_hash =
            self.resting_hash.wrapping_sub(std::mem::take(&mut self.resting_hashes[slot]));
        self.records[slot] = Record::default();
        self.unload(slot);
        self.slots.remove(&self.ids[slot]);
        self.removed.push(slot as u32);
    }

    /// Gives a body that is not asleep new properties, keeping its origin where it is.
    pub fn configure(&mut self, slot: usize, properties: Properties, mass: MassProperties) {
        if mass.centre != self.records[slot].mass.centre {
            self.states[slot].position = self.origin(slot).to_world(mass.centre);
        }
        let (state, record) = (&mut self.states[slot], &mut self.records[slot]);
        let (linear, angular) = match properties.kind {
            BodyKind::Static => (Axes::ALL, Axes::ALL),
            _ => (properties.lock_translation, properties.lock_rotation),
        };
        state.velocity = Velocity::from_raw(linear.replace(state.velocity.raw(), 0));
        state.angular_velocity =
            AngularVelocity::from_raw(angular.replace(state.angular_velocity.raw(), 0));
        let mut digest = Digest::default();
        digest.plain(self.ids[slot].get());
        digest.words([record.next_ordinal]);
        properties.write(&mut digest);
        self.digests[slot] = digest.finish();
        self.responses[slot] = mass.response(&properties);
        self.leeways[slot] = mass.leeway;
        self.kinds[slot] = properties.kind;
        (record.properties, record.mass) = (properties, mass);
        if self.kinds[slot] != BodyKind::Dynamic {
            self.unload(slot);
        }
        self.version += 1;
    }

    /// The pose of a body's origin.
    #[inline]
    pub fn origin(&self, slot: usize) -> Pose {
        let Pose { position, rotation } = self.states[slot].pose();
        match self.records[slot].mass.centre {
            Offset::ZERO => Pose { position, rotation },
            centre => Pose { position: position - rotation.rotate(centre), rotation },
        }
    }

    pub fn owner(&self, slot: usize) -> Owner {
        let Properties { kind, lock_rotation, ccd, .. } = self.records[slot].properties;
        let fixed = kind == BodyKind::Static;
        Owner {
            slot: slot as u32,
            yields: kind == BodyKind::Dynamic,
            fixed,
            spins: !fixed && lock_rotation != Axes::ALL,
            ccd,
            ghost: self.is_stand_in(slot),
        }
    }

    /// Makes a body that is not asleep awake or still, as its kind and velocity require, and starts
    /// its sleep timer again.
    #[inline]
    pub fn rouse(&mut self, slot: usize) {
        let state = &self.states[slot];
        let moves =
            state.velocity != Velocity::ZERO || state.angular_velocity != AngularVelocity::ZERO;
        self.calm[slot] = 0;
        if self.kinds[slot] != BodyKind::Dynamic && !moves {
            self.set_activity(slot, Activity::Still);
        } else if !self.is_awake(slot) {
            self.set_activity(slot, Activity::Awake(self.awake.len() as u32));
        }
    }

    #[inline]
    pub fn is_awake(&self, slot: usize) -> bool {
        matches!(self.activities[slot], Activity::Awake(_))
    }

    /// Keeps the awake list and the resting hash in step with a body's activity.
    pub fn set_activity(&mut self, slot: usize, activity: Activity) {
        if let Activity::Awake(position) = self.activities[slot] {
            self.awake.swap_remove(position as usize);
            if let Some(&moved) = self.awake.get(position as usize) {
                self.activities[moved as usize] = Activity::Awake(position);
            }
            self.version += 1;
        }
        (self.activities[slot], self.calm[slot]) = (activity, 0);
        self.strays += 1;
        let mut hash = 0;
        if self.is_awake(slot) {
            self.awake.push(slot as u32);
            self.version += 1;
        } else {
            hash = !self.hash_of(slot);
        }
        let old = std::mem::replace(&mut self.resting_hashes[slot], hash);
        self.resting_hash = self.resting_hash.wrapping_sub(old).wrapping_add(hash);
        if hash != old {
            self.moves.note(slot);
        }
    }

    /// The slots of the bodies that are awake, or that have changed since the last step but one.
    pub fn moved(&self) -> impl Iterator<Item = usize> {
        let rests = |&slot: &usize| {
            matches!(self.activities.get(slot), Some(Activity::Still | Activity::Asleep(_)))
        };
        let awake = self.awake.iter().map(|&slot| slot as usize);
        awake.chain(self.moves.slots().filter(rests)).filter(|&slot| !self.is_stand_in(slot))
    }

    /// Puts the awake bodies back in the order of their memory, once enough are out of it.
    pub fn tidy(&mut self) {
        if self.strays <= self.awake.len() / 16 {
            return;
        }
        self.strays = 0;
        if self.awake.is_sorted() {
            return;
        }
        if self.awake.len() < self.activities.len() / 16 {
            self.awake.sort_unstable();
        } else {
            self.awake.clear();
            let awake =
                |(slot, it): (u32, &Activity)| matches!(it, Activity::Awake(_)).then_some(slot);
            self.awake.extend((0..).zip(&self.activities).filter_map(awake));
        }
        for (position, &slot) in (0..).zip(&self.awake) {
            self.activities[slot as usize] = Activity::Awake(position);
        }
        self.version += 1;
    }

    pub fn swap_awake(&mut self, first: usize, second: usize) {
        self.awake.swap(first, second);
        for position in [first, second] {
            self.activities[self.awake[position] as usize] = Activity::Awake(position as u32);
        }
        self.version += 1;
    }

    #[inline]
    pub fn load(&self, slot: usize) -> &Load {
        self.loads.get(slot).unwrap_or(&Load::NONE)
    }

    fn unload(&mut self, slot: usize) {
        if slot < self.loads.len() {
            self.loads[slot] = Load::NONE;
        }
    }

    pub fn set_load(&mut self, slot: usize, load: Load) {
        if self.loads.len() <= slot {
            self.loads.resize(slot + 1, Load::NONE);
            self.is_loaded.resize(slot + 1, false);
        }
        self.loads[slot] = load;
        if !std::mem::replace(&mut self.is_loaded[slot], true) {
            self.loaded.push(slot as u32);
        }
    }

    pub fn any_loaded(&self) -> bool {
        !self.loaded.is_empty()
    }

    /// Clears the forces, and frees the slots of removed bodies.
    pub fn finish_step(&mut self) {
        for slot in self.loaded.drain(..) {
            self.loads[slot as usize] = Load::default();
            self.is_loaded[slot as usize] = false;
        }
        self.removed.sort_unstable();
        self.free.append(&mut self.removed);
    }

    #[inline]
    pub fn hash_of(&self, slot: usize) -> u64 {
        let seed = self.digests[slot].wrapping_add(self.calm[slot].into());
        xxh3_64_with_seed(bytemuck::bytes_of(&self.states[slot]), seed)
    }

    /// The hash of the bodies that are not awake, and of the pending forces.
    pub fn hash_of_the_rest(&self) -> u64 {
        let loads = self
            .loaded
            .iter()
            .map(|&slot| (&self.loads[slot as usize], self.digests[slot as usize]));
        let loads = loads.filter(|(load, _)| **load != Load::default());
        let hashes =
            loads.map(|(load, digest)| xxh3_64_with_seed(bytemuck::bytes_of(load), digest));
        self.resting_hash.wrapping_add(hash::sum(hashes))
    }
}

//! Adding everything in one world to another.

use std::borrow::Borrow;

use super::World;
use super::load::{LAST, Loader};
use crate::agents::AgentRow;
use crate::collision::CAPACITY;
use crate::snapshot::records::{BodyRow, JointRow};
use crate::{BodyId, Error, JointId, ParticleId, ShapeId, Snapshot};

/// The ids that things got in the world that they were [merged](World::merge) into.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IdMap {
    bodies: Renaming,
    joints: Renaming,
}

/// The old ids, rising, which get those after `last` in turn.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Renaming {
    old: Vec<u64>,
    last: u64,
}

impl Renaming {
    fn get(&self, id: u64) -> Option<u64> {
        self.old.binary_search(&id).ok().map(|rank| self.last + 1 + rank as u64)
    }

    fn pairs(&self) -> impl ExactSizeIterator<Item = (u64, u64)> {
        self.old.iter().enumerate().map(|(rank, &old)| (old, self.last + 1 + rank as u64))
    }
}

impl IdMap {
    /// The new id of a body, or of anything else that shares the ids of bodies.
    pub fn body(&self, old: BodyId) -> Option<BodyId> {
        self.bodies.get(old.get()).map(BodyId::new)
    }

    /// The new id of a joint.
    pub fn joint(&self, old: JointId) -> Option<JointId> {
        self.joints.get(old.get()).map(JointId::new)
    }

    /// The new id of a shape, which keeps its ordinal.
    pub fn shape(&self, old: ShapeId) -> Option<ShapeId> {
        Some(ShapeId::new(self.body(old.body())?, old.ordinal()))
    }

    /// The new id of a particle, which keeps its ordinal.
    pub fn particle(&self, old: ParticleId) -> Option<ParticleId> {
        Some(ParticleId::new(self.body(old.set())?, old.ordinal()))
    }

    /// Each old id that [`body`](Self::body) knows and its new one, rising.
    pub fn bodies(&self) -> impl ExactSizeIterator<Item = (BodyId, BodyId)> {
        self.bodies.pairs().map(|(old, new)| (BodyId::new(old), BodyId::new(new)))
    }

    /// Each joint's old id and its new one, rising.
    pub fn joints(&self) -> impl ExactSizeIterator<Item = (JointId, JointId)> {
        self.joints.pairs().map(|(old, new)| (JointId::new(old), JointId::new(new)))
    }
}

impl World {
    /// Adds a copy of everything in `other`, where it is and as it moves, under the next ids of this
    /// world's counters. It takes time in proportion to `other`.
    ///
    /// This world keeps its rules, frame and generator. Contacts and joints keep their loads, so a
    /// stack does not sag anew, and what touched raises no second [`Event`](crate::Event). Sleepers
    /// stay asleep unless the rules differ.
    ///
    /// ```
    /// # use isostep::{BodyDef, Rules, World};
    /// # let (mut world, mut district) = (World::new(Rules::default())?, World::new(Rules::default())?);
    /// # world.add_body(BodyDef::fixed())?;
    /// let cart = district.add_body(BodyDef::dynamic().at([90, 0, 0]))?;
    /// let ids = world.merge(&district)?;
    /// let cart = ids.body(cart).expect("it was in the district");
    /// assert_eq!(world.body(cart)?.position().to_f64(), [90.0, 0.0, 0.0]);
    /// # Ok::<(), isostep::Error>(())
    /// ```
    ///
    /// # Errors
    /// If this world has no room or no ids left for it all.
    pub fn merge(&mut self, other: &Self) -> Result<IdMap, Error> {
        self.merge_snapshot(other.snapshot())
    }

    pub(crate) fn merge_snapshot(
        &mut self,
        snapshot: impl Borrow<Snapshot>,
    ) -> Result<IdMap, Error> {
        let snapshot = snapshot.borrow();
        // Whatever could be refused is refused here, before anything changes.
        let other = Self::rebuilt(snapshot, &Default::default())?;
        let keys = snapshot.keys::<BodyRow>().chain(snapshot.keys::<AgentRow>());
        let mut old: Vec<u64> = keys.map(|[id, ..]| id).collect();
        old.sort_unstable();
        let bodies = Renaming { old, last: self.bodies.last_id };
        let old = snapshot.keys::<JointRow>().map(|[id, ..]| id).collect();
        let joints = Renaming { old, last: self.joints.last_id };
        let counts = |world: &Self| {
            [
                world.body_count() + world.sets.all.len() + world.agents.len(),
                world.collision.colliders.count,
                world.joint_count(),
            ]
        };
        let full = counts(self).into_iter().zip(counts(&other)).any(|(x, y)| x + y > CAPACITY);
        if full || [&bodies, &joints].iter().any(|ids| ids.last + ids.old.len() as u64 > LAST) {
            return Err(Error::invalid(
                "other",
                "the world has no room or no ids left for all of it",
            ));
        }

        let (ids, at_hand) = (IdMap { bodies, joints }, other.library());
        let ratio = self.constants.solver.substep / other.constants.solver.substep;
        let same_rules = self.constants.digest == other.constants.digest;
        let mut loader = Loader::new(self, snapshot, &at_hand, Some(&ids));
        (loader.scale, loader.keeps_sleep) = (ratio * ratio, same_rules);
        loader.run()?;
        Ok(ids)
    }
}

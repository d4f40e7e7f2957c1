//! Copying a world's state as it lies in memory, for rollback.

use std::fmt;

use super::{Caches, World};
use crate::{Error, StateHash, step};

/// A place to keep one frame of a world, in this process. Use it again and again: it keeps its
/// buffers, and what has not changed since its last use is not copied.
///
/// ```
/// # use isostep::{BodyDef, Checkpoint, Rules, World};
/// # let mut world = World::new(Rules::default())?;
/// # let player = world.add_body(BodyDef::dynamic())?;
/// let mut confirmed = Checkpoint::default();
/// world.checkpoint(&mut confirmed);
/// world.step()?; // A guess at the player's input...
///
/// world.roll_back(&confirmed)?;
/// world.set_velocity(player, [2, 0, 0])?; // ...and the true one.
/// world.step()?;
/// # Ok::<(), isostep::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Checkpoint(Option<Box<World>>);

impl Checkpoint {
    /// The frame that it holds, unless it has never been used.
    pub fn frame(&self) -> Option<u64> {
        self.0.as_deref().map(World::frame)
    }

    /// That frame's hash.
    pub fn hash(&self) -> Option<StateHash> {
        self.0.as_deref().map(World::hash)
    }
}

impl fmt::Debug for Checkpoint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Checkpoint").field("frame", &self.frame()).finish_non_exhaustive()
    }
}

impl World {
    /// Copies the whole state into `checkpoint`, in place of what that held.
    pub fn checkpoint(&self, checkpoint: &mut Checkpoint) {
        match &mut checkpoint.0 {
            Some(kept) => kept.copy_state(self),
            none => *none = Some(Box::new(self.clone())),
        }
    }

    /// Takes on the state in `checkpoint`, which may be of any frame or any world. Threads and tuning
    /// stay.
    ///
    /// # Errors
    /// If the checkpoint has never been used.
    pub fn roll_back(&mut self, checkpoint: &Checkpoint) -> Result<(), Error> {
        let kept = checkpoint.0.as_ref().ok_or_else(|| Error::invalid("checkpoint", "is empty"))?;
        self.copy_state(kept);
        Ok(())
    }

    fn copy_state(&mut self, source: &Self) {
        let Self {
            rules,
            constants,
            frame,
            random,
            bodies,
            collision,
            contacts,
            joints,
            sets,
            characters,
            agents,
            sleepers,
            sensors,
            events,
            caches: Caches { proxies, pairs, .. },
            tuning: _,
            graph: _,
            records: _,
        } = source;
        self.outdate_index(source);
        if self.constants.passes != constants.passes {
            self.graph = step::compile(constants.passes);
        }
        (self.rules, self.constants) = (rules.clone(), constants.clone());
        (self.frame, self.random) = (*frame, *random);
        self.bodies.clone_from(bodies);
        self.bodies.moves.note_all(bodies.ids.len());
        self.collision.colliders.clone_from(&collision.colliders);
        self.collision.restitution_combine = collision.restitution_combine;
        self.contacts.copy_from(contacts);
        self.joints.clone_from(joints);
        self.sets.clone_from(sets);
        self.characters.clone_from(characters);
        self.agents.copy_from(agents);
        self.sleepers.clone_from(sleepers);
        self.sensors.clone_from(sensors);
        self.events.clone_from(events);

        // Copying the broad phase costs a twentieth of searching for every pair again.
        self.caches.proxies.clone_from(proxies);
        self.caches.pairs.clone_from(pairs);
        self.caches.characters = Default::default();
        self.caches.plan.counters = source.counters();
        // The other caches know these, which were not copied, and so see that they are out of date.
        self.bodies.version += 1;
        self.contacts.version += 1;
        self.joints.version += 1;
        self.sets.version += 1;
    }

    /// Tells the queries' trees of each shape that `source` has in another place.
    fn outdate_index(&mut self, source: &Self) {
        let (ours, theirs) = (&mut self.collision.colliders, &source.collision.colliders);
        let slots = ours.hot.len().max(theirs.hot.len());
        for slot in ours.index.first_untouched()..slots {
            let same = ours.hot.get(slot).zip(theirs.hot.get(slot)).is_some_and(|(x, y)| {
                let bodies = [x.owner.slot as usize, y.owner.slot as usize];
                (x.removed, ours.digests[slot]) == (y.removed, theirs.digests[slot])
                    && !self.bodies.is_awake(bodies[0])
                    && ours.pose(slot as u32, self.bodies.states[bodies[0]].pose())
                        == theirs.pose(slot as u32, source.bodies.states[bodies[1]].pose())
            });
            if !same {
                ours.index.note_change(slot as u32);
            }
        }
    }
}

/// The copy has the same state and future, the default tuning, and no threads of its own.
impl Clone for World {
    fn clone(&self) -> Self {
        let mut copy = Self::empty(self.rules.clone(), self.constants.clone());
        copy.copy_state(self);
        copy
    }
}

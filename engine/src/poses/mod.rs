//! [`Poses`]: where everything was before and after the last step, for drawing between the two.
#![allow(clippy::disallowed_types, reason = "nothing here reaches the simulation")]

mod transform;

use std::fmt;

use isostep_kernels::reusing_clone;
use isostep_math::{Pose, Position, Rotation, Vector};
use rustc_hash::FxHashMap;
pub use transform::Transform;

use crate::agents::Agents;
use crate::dynamics::Bodies;
use crate::particles::Sets;
use crate::tracked::Tracked;
use crate::{BodyId, Error, input};

/// The pose of every body, agent and particle at both ends of one step.
///
/// The earlier one is taken after that frame's commands, so a teleport or a new body does not smear
/// across the screen. See [`World::set_keep_poses`](crate::World::set_keep_poses).
#[derive(Default)]
pub struct Poses {
    frame: u64,
    slots: Tracked<FxHashMap<BodyId, u32>>,
    /// By slot.
    bodies: Vec<[Pose; 2]>,
    ranks: Tracked<FxHashMap<BodyId, u32>>,
    /// By rank.
    agents: Vec<[Position; 2]>,
    /// By rising id.
    sets: Vec<SetPoses>,
}

reusing_clone!(Poses { frame, slots, bodies, ranks, agents, sets });

#[derive(Default)]
struct SetPoses {
    id: BodyId,
    particles: Vec<[Position; 2]>,
}

reusing_clone!(SetPoses { id, particles });

type Movers<'a> = (&'a Bodies, &'a Agents, &'a Sets);

impl Poses {
    /// With both poses of everything as it is now.
    pub(crate) fn new(movers @ (bodies, ..): Movers<'_>, frame: u64) -> Self {
        let all = (0..bodies.ids.len()).map(|slot| [bodies.origin(slot); 2]);
        let mut poses = Self { frame, bodies: all.collect(), ..Self::default() };
        poses.begin_step(movers);
        poses
    }

    pub(crate) fn begin_step(&mut self, (bodies, agents, sets): Movers<'_>) {
        self.slots.clone_from(&bodies.slots);
        self.bodies.resize(bodies.ids.len(), [Pose::IDENTITY; 2]);
        bodies.moved().for_each(|slot| self.bodies[slot] = [bodies.origin(slot); 2]);
        self.ranks.clone_from(&agents.rank_of);
        self.agents.resize(agents.len(), [Position::ORIGIN; 2]);
        for (stride, &rank) in agents.strides.iter().zip(&agents.ranks) {
            self.agents[rank as usize] = [stride.position; 2];
        }
        self.sets.resize_with(sets.all.len(), SetPoses::default);
        for (kept, set) in self.sets.iter_mut().zip(&sets.all) {
            kept.id = set.id;
            kept.particles.clear();
            kept.particles.extend(set.particles.positions.iter().map(|&position| [position; 2]));
        }
    }

    /// A step adds and removes nothing that has a pose.
    pub(crate) fn end_step(&mut self, (bodies, agents, sets): Movers<'_>, frame: u64) {
        self.frame = frame;
        bodies.moved().for_each(|slot| self.bodies[slot][1] = bodies.origin(slot));
        for (stride, &rank) in agents.strides.iter().zip(&agents.ranks) {
            self.agents[rank as usize][1] = stride.position;
        }
        for (kept, set) in self.sets.iter_mut().zip(&sets.all) {
            let positions = kept.particles.iter_mut().zip(&set.particles.positions);
            positions.for_each(|(ends, &position)| ends[1] = position);
        }
    }

    /// The frame that the step ended on.
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// The id of every body and agent, rising.
    pub fn ids(&self) -> Vec<BodyId> {
        let mut ids: Vec<BodyId> = self.slots.keys().chain(self.ranks.keys()).copied().collect();
        ids.sort_unstable();
        ids
    }

    /// The previous and the current pose of a body's origin or an agent's feet, if it took part in
    /// the step. An agent never turns.
    #[inline]
    pub fn get(&self, id: BodyId) -> Option<[Pose; 2]> {
        if let Some(&slot) = self.slots.get(&id) {
            return Some(self.bodies[slot as usize]);
        }
        let ends = self.agents[*self.ranks.get(&id)? as usize];
        Some(ends.map(|position| Pose { position, rotation: Rotation::IDENTITY }))
    }

    /// The previous and the current position of each particle of a set.
    pub fn particles(&self, set: BodyId) -> Option<&[[Position; 2]]> {
        let place = self.sets.binary_search_by_key(&set, |set| set.id).ok()?;
        Some(&self.sets[place].particles)
    }

    /// Fills `transforms` with [`Transform::between`] for each body or agent. A `blend` of 0 is the
    /// previous pose and 1 the current one, and more than that extrapolates.
    ///
    /// # Errors
    /// If the lengths differ, `blend` is not from 0 to 10,001, `origin` is out of range, or an id is
    /// unknown. The slice may then be partly filled.
    pub fn interpolate(
        &self,
        ids: &[BodyId],
        blend: f32,
        origin: impl Into<Vector>,
        transforms: &mut [Transform],
    ) -> Result<(), Error> {
        let ends = |id| self.get(id).ok_or(Error::UnknownBody(id));
        Blend::new(blend, origin.into())?.poses(ids, ends, transforms)
    }

    /// As [`interpolate`](Self::interpolate), for all the particles of a set.
    ///
    /// # Errors
    /// As for `interpolate`.
    pub fn interpolate_particles(
        &self,
        set: BodyId,
        blend: f32,
        origin: impl Into<Vector>,
        positions: &mut [[f32; 3]],
    ) -> Result<(), Error> {
        let ends = self.particles(set).ok_or(Error::UnknownParticleSet(set))?;
        Blend::new(blend, origin.into())?.particles(ends.iter().copied(), positions)
    }
}

impl fmt::Debug for Poses {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Poses").field("frame", &self.frame).finish_non_exhaustive()
    }
}

/// A checked blend factor and origin.
pub(crate) struct Blend(f32, Position);

impl Blend {
    /// A second at the highest rate.
    pub const MOST: f32 = 10_001.0;

    pub fn new(blend: f32, origin: Vector) -> Result<Self, Error> {
        if !(0.0..=Self::MOST).contains(&blend) {
            let reason = format!("must be from 0 to {}, not {blend}", Self::MOST);
            return Err(Error::invalid("blend", reason));
        }
        Ok(Self(blend, input::position("origin", origin)?))
    }

    pub fn poses(
        &self,
        ids: &[BodyId],
        ends: impl Fn(BodyId) -> Result<[Pose; 2], Error>,
        transforms: &mut [Transform],
    ) -> Result<(), Error> {
        input::check_length("transforms", transforms.len(), ids.len(), "ids")?;
        for (&id, transform) in ids.iter().zip(transforms) {
            let [previous, current] = ends(id)?;
            *transform = Transform::between(previous, current, self.0, self.1);
        }
        Ok(())
    }

    pub fn particles(
        &self,
        ends: impl ExactSizeIterator<Item = [Position; 2]>,
        positions: &mut [[f32; 3]],
    ) -> Result<(), Error> {
        input::check_length("positions", positions.len(), ends.len(), "particles")?;
        for (ends, position) in ends.zip(positions) {
            *position = transform::lerp(ends, self.0, self.1);
        }
        Ok(())
    }
}

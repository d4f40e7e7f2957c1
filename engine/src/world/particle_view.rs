//! Reading particles.

use std::fmt;

use isostep_kernels::convert::raw_distance;
use isostep_math::{Distance, Float32, Mass, Position, Velocity};

use super::World;
use crate::particles::Set;
use crate::{BodyId, Error, ParticleId};

impl World {
    /// The number of particles in all sets.
    pub fn particle_count(&self) -> usize {
        self.sets.all.iter().map(Set::len).sum()
    }

    /// A set of particles as it is now.
    ///
    /// # Errors
    /// If no set has the id.
    pub fn particle_set(&self, set: BodyId) -> Result<ParticleSet<'_>, Error> {
        let set = &self.sets.all[self.sets.place(set)?];
        Ok(ParticleSet { set, asleep: !self.bodies.is_awake(set.slot as usize) })
    }

    /// Every set's id, rising.
    pub fn particle_set_ids(&self) -> Vec<BodyId> {
        self.sets.all.iter().map(|set| set.id).collect()
    }
}

/// A view of one set of particles. Its columns are in the order of the particles' ids, so until one
/// is removed, a particle's index is its ordinal.
#[derive(Clone, Copy)]
pub struct ParticleSet<'a> {
    set: &'a Set,
    asleep: bool,
}

impl<'a> ParticleSet<'a> {
    /// Its id.
    pub fn id(&self) -> BodyId {
        self.set.id
    }

    /// The number of particles.
    pub fn len(&self) -> usize {
        self.set.len()
    }

    /// Whether it has no particles.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The particles' ids.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = ParticleId> + use<'a> {
        let set = self.set;
        set.ordinals.iter().map(|&ordinal| ParticleId::new(set.id, ordinal))
    }

    /// A particle's index in the columns, if it is in this set.
    pub fn index_of(&self, particle: ParticleId) -> Option<usize> {
        self.set
            .ordinals
            .binary_search(&particle.ordinal())
            .ok()
            .filter(|_| particle.set() == self.id())
    }

    /// The particles' centres.
    pub fn positions(&self) -> &'a [Position] {
        &self.set.particles.positions
    }

    /// The particles' velocities.
    pub fn velocities(&self) -> &'a [Velocity] {
        &self.set.particles.velocities
    }

    /// The particles' radii.
    pub fn radii(&self) -> impl ExactSizeIterator<Item = Distance> + use<'a> {
        self.set.particles.radii.iter().map(|&radius| Distance::from_raw(raw_distance(radius)))
    }

    /// The particles' masses, which are infinite for pinned ones.
    pub fn masses(&self) -> impl ExactSizeIterator<Item = Mass> + use<'a> {
        self.set.particles.inverse_masses.iter().map(|&inverse| Mass::new(Float32::ONE / inverse))
    }

    /// A cloth's surface, as indices.
    pub fn triangles(&self) -> &'a [[u32; 3]] {
        &self.set.fabric.triangles
    }

    /// The links within the set, as indices.
    pub fn links(&self) -> impl ExactSizeIterator<Item = [u32; 2]> + use<'a> {
        self.set.fabric.links.iter().map(|link| link.ends)
    }

    /// Whether it sleeps. A set sleeps and wakes as a whole.
    pub fn is_asleep(&self) -> bool {
        self.asleep
    }
}

impl fmt::Debug for ParticleSet<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("ParticleSet")
            .field("id", &self.id())
            .field("len", &self.len())
            .finish_non_exhaustive()
    }
}

//! Sets of particles: loose ones, rope and cloth.

mod def;
mod link_def;
mod particle_def;
mod phases;
mod sets;

pub use def::ParticleSetDef;
pub use link_def::LinkDef;
pub use particle_def::ParticleDef;
pub(crate) use particle_def::check_radius;
pub(crate) use phases::{Phases, SPARE_GRAINS};
pub(crate) use sets::{Bond, Far, Set, Sets, Traits};

/// The most particles in a set.
pub(crate) const MOST_PARTICLES: usize = 1 << 24;

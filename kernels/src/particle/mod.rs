//! Particles, rope and cloth: XPBD in small steps, after Macklin and others, "Small Steps in Physics
//! Simulation".
//!
//! Particles take several steps in each of the bodies' substeps, with one pass over the constraints
//! in each. They hold only how far they have moved since the solve began, and each constraint holds
//! the offset that it began with, so neither their place nor their spread costs precision.

mod air;
mod fabric;
mod features;
mod mover;
mod mutual;
mod nearest;
mod pace;
mod press;
mod shapes;
mod stencil;
mod tethers;
mod tiles;

pub use air::{Air, exposures};
pub use fabric::{Bend, Fabric, Stiffness, Strand};
use isostep_math::lanes::Vec3;
use isostep_math::{Float32, Position, Velocity};
pub use mover::{Mover, Partner, Tie};
pub use mutual::{Bout, Extent, Piece, Spot, TileScratch};
pub use pace::{Grain, Pace, ParticleMotion, advance};
pub use press::Press;
pub use shapes::{Nearby, ShapeContact, ShapeScratch};
pub use stencil::{BATCH, Rule, Stencil, solve_stencils, to_lanes};
pub use tethers::{Tethers, solve_tethers};
pub use tiles::Tiles;

use crate::convert::offset_vector;
use crate::solver::Settings;

/// A set's particles, in columns.
#[derive(Debug, Default)]
pub struct Particles {
    /// Their centres.
    pub positions: Vec<Position>,
    /// Their velocities.
    pub velocities: Vec<Velocity>,
    /// Zero for one that is pinned.
    pub inverse_masses: Vec<Float32>,
    /// In metres.
    pub radii: Vec<Float32>,
}

reusing_clone!(Particles { positions, velocities, inverse_masses, radii });

impl Particles {
    /// From the first particle to the second.
    #[inline(always)]
    pub fn between(&self, from: u32, to: u32) -> Vec3 {
        offset_vector(self.positions[to as usize] - self.positions[from as usize])
    }
}

impl Settings {
    /// The length of a particle's step in seconds.
    #[inline]
    pub fn particle_step(&self) -> Float32 {
        self.substep / self.steps()
    }

    #[inline]
    fn steps(&self) -> Float32 {
        Float32::from_i32(self.particle_steps as i32)
    }
}

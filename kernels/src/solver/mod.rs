//! Warm-started XPBD: the substep of Müller and Macklin, with multipliers that survive substeps
//! and frames. It is algebraically Erin Catto's soft step in position units.
//!
//! A solve is [`BodyPass::Begin`], [`RowPass::Prepare`]; then for each substep
//! [`BodyPass::Predict`] (but for the first), [`RowPass::Project`], [`BodyPass::Advance`] and
//! [`RowPass::Relax`]; then [`store_impulses`]; if anything can bounce, [`RowPass::Aim`] and up to
//! [`BOUNCE_PASSES`] of [`RowPass::Bounce`]; and last [`BodyPass::Finish`].
//!
//! Rows come in several [`Layout`]s. A smaller one only leaves out terms that are zero, so a
//! contact gets the same numbers in any layout that holds it, whatever shares its batch.

mod bounce;
mod integrate;
mod normals;
mod passes;
mod prepare;
mod project;
mod relax;
mod rows;
mod turning;

pub use bounce::BOUNCE_PASSES;
use bytemuck::{Pod, Zeroable};
pub use integrate::{BodyInput, BodyPass, Integrate, body_chunks};
use isostep_math::Float32;
use isostep_math::lanes::{Float32x4, Vec3};
pub use passes::{ContactInput, RowPass, SolveRows, store_impulses};
pub use rows::Layout;

use crate::convert::float;

/// A body as rows see it: one cache line.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct SolverBody {
    /// The linear and angular displacement of this substep.
    step: [Float32x4; 2],
    /// The displacement by which the pose last advanced.
    advanced: [Float32x4; 2],
}

/// A body's inverse mass in world axes, which is held for the whole solve.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct SolverMass {
    /// Along each axis, the inertia's diagonal, and its other entries. The three fourth values are
    /// what gravity and forces add to the displacement in each substep.
    chunks: [Float32x4; 3],
}

/// Storage for lanes of any backend.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Line(pub [Float32x4; 4]);

/// The bodies of a run of batches. Position `j` names the `j`-th body that the run lists: for each
/// batch, side `b` of every lane and then, if the batch is paired, side `a` of every lane.
pub trait BodyView {
    /// The positions from `start`, of which there are `len`.
    fn window(&mut self, start: usize, len: usize) -> impl BodyView;
    /// The index of each position's body.
    fn indices(&self) -> &[u32];
    /// The body at a position.
    fn get(&self, position: usize) -> &SolverBody;
    /// The body at a position.
    fn get_mut(&mut self, position: usize) -> &mut SolverBody;
}

/// How a penetrating contact yields.
#[derive(Clone, Copy, Debug, Default)]
pub struct Softness {
    /// β, the share of the penetration to remove in a substep.
    bias: Float32,
    /// `1 / (1 + a)`.
    scale: Float32,
}

impl Softness {
    /// For a spring of `hz` and damping ratio `damping`, in substeps of `substep` seconds.
    pub fn new(hz: Float32, damping: Float32, substep: Float32) -> Self {
        let phase = float(6.283_185_5) * hz * substep;
        let bias = Float32::ONE / (Float32::ONE + (damping + damping) / phase);
        Self { bias, scale: Float32::ONE / (Float32::ONE + bias / (phase * phase)) }
    }
}

/// The constants of a solve. Speeds are in metres or radians a second.
#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    /// The substep in seconds.
    pub substep: Float32,
    /// The number of substeps in one solve.
    pub substeps: u32,
    /// In metres a second squared.
    pub gravity: Vec3,
    /// Against a body that does not yield, and between two that do.
    pub softness: [Softness; 2],
    /// The fastest that overlapping shapes are pushed apart.
    pub push_speed: Float32,
    /// The slowest approach that bounces.
    pub bounce_speed: Float32,
    /// The cap on speed.
    pub max_speed: Float32,
    /// The cap on angular speed.
    pub max_angular_speed: Float32,
    /// A body none of whose points is faster than this is calm.
    pub sleep_speed: Float32,
}

//! Warm-started XPBD: the substep of Müller and Macklin, with multipliers that survive substeps
//! and frames. It is algebraically Erin Catto's soft step in position units.
//!
//! A solve is [`BodyPass::Begin`], [`RowPass::Prepare`]; then for each substep
//! [`BodyPass::Predict`] (but for the first), [`RowPass::Project`], [`BodyPass::Advance`] and
//! [`RowPass::Relax`]; then [`store_impulses`]; if anything can bounce, [`RowPass::Aim`] and up to
//! [`BOUNCE_PASSES`] of [`RowPass::Bounce`]; and last [`BodyPass::Finish`]. Where there are joints or
//! particles, [`BodyPass::Publish`] follows each prediction, and [`RowPass::Refresh`] each later one.
//!
//! Rows come in several [`Layout`]s. A smaller one only leaves out terms that are zero, so a
//! contact gets the same numbers in any layout that holds it, whatever shares its batch.

mod bounce;
mod integrate;
pub mod joint;
mod normals;
mod passes;
mod prepare;
mod project;
mod relax;
mod rows;
mod stance;
mod turning;

pub use bounce::BOUNCE_PASSES;
use bytemuck::{Pod, Zeroable};
pub use integrate::{BodyInput, BodyPass, Integrate, body_chunks};
pub(crate) use integrate::{cap, decay, displacement};
use isostep_math::lanes::{Float32x4, Lanes, Sym3, Vec3};
use isostep_math::{Float32, lane_record};
pub use passes::{ContactInput, RowPass, SolveRows, store_impulses};
pub use rows::Layout;
pub use stance::SolverPose;
pub(crate) use stance::Stance;

use crate::convert::float;

/// A body as rows see it: one cache line.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct SolverBody {
    /// The linear and angular displacement of this substep.
    pub(crate) step: [Float32x4; 2],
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

impl SolverMass {
    /// The inverse mass along each axis, and the inverse inertia.
    pub(crate) fn parts(&self) -> (Vec3, Sym3) {
        let [mass, diagonal, off] = self.chunks.map(Vec3::from);
        (mass, Sym3 { diagonal, off })
    }
}

/// A displacement, or none if it has run away. Contacts get the same numbers in every layout only
/// while all of theirs are finite.
#[inline(always)]
pub(crate) fn finite_step<L: Lanes>(step: Vec3<L>) -> Vec3<L> {
    Vec3::select(step.length_squared().less(L::of(1e10)), step, Vec3::zero())
}

/// Storage for lanes of any backend.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Line(pub [Float32x4; 4]);

/// The bodies of a run of batches. Position `j` names the `j`-th body that the run lists: for each
/// batch of contacts, side `b` of every lane and then, if the batch is paired, side `a` of every lane.
pub trait BodyView<T = SolverBody> {
    /// The positions from `start`, of which there are `len`.
    fn window(&mut self, start: usize, len: usize) -> impl BodyView<T>;
    /// The index of each position's body.
    fn indices(&self) -> &[u32];
    /// The body at a position.
    fn get(&self, position: usize) -> &T;
    /// The body at a position.
    fn get_mut(&mut self, position: usize) -> &mut T;
}

/// How a penetrating contact, or a rigid joint that has a gap, yields.
#[derive(Clone, Copy, Debug, Default)]
pub struct Softness {
    /// β, the share of the penetration to remove in a substep.
    bias: Float32,
    /// `a`.
    give: Float32,
    /// `1 / (1 + a)`.
    scale: Float32,
}

impl Softness {
    /// For a spring of `hz` and damping ratio `damping`, in substeps of `substep` seconds.
    pub fn new(hz: Float32, damping: Float32, substep: Float32) -> Self {
        let phase = float(6.283_185_5) * hz * substep;
        let bias = Float32::ONE / (Float32::ONE + (damping + damping) / phase);
        let give = bias / (phase * phase);
        Self { bias, give, scale: Float32::ONE / (Float32::ONE + give) }
    }
}

lane_record! {
    /// A spring as the equation `J D + share × C + α λ = 0`. It is rigid if α is zero.
    pub(crate) struct Spring<L> {
        pub share: L,
        pub alpha: L,
    }
}

impl<L: Lanes> Spring<L> {
    /// An implicit step damps a spring by its stiffness times `step`. That counts towards `damping`,
    /// so any greater damping is exact.
    #[inline(always)]
    pub fn new(compliance: L, damping: L, step: L) -> Self {
        let lag = (compliance * damping).max(step);
        Self { share: step / lag, alpha: compliance / (step * lag) }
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
    /// Of rigid joints.
    pub joint_softness: Softness,
    /// The steps that particles take in a substep.
    pub particle_steps: u32,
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

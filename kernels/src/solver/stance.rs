//! Where a body has got to within a solve, for the rows that are remade in every substep.

use bytemuck::{Pod, Zeroable};
use isostep_math::lane_record;
use isostep_math::lanes::{Float32x4, Lanes, Quat, Vec3};

use super::turning::exponential;

/// A body's pose and velocity, as they are published at the start of each substep.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct SolverPose([Float32x4; 5]);

impl Default for SolverPose {
    fn default() -> Self {
        let (zero, unturned) = (Float32x4::ZERO, Quat::identity().into());
        Self([zero, unturned, unturned, zero, zero])
    }
}

lane_record! {
    pub(crate) struct Stance<L> {
        /// The change of position and the rotation since the solve began.
        pub shift: Vec3<L>,
        pub turn: Quat<L>,
        /// From the axes in which rows see its rotation to the world's.
        pub swing: Quat<L>,
        /// The linear and angular displacement of a substep at its present speed, in world axes.
        pub velocity: [Vec3<L>; 2],
    }
}

impl<L: Lanes> Stance<L> {
    #[inline(always)]
    pub fn at_start(velocity: [Vec3<L>; 2]) -> Self {
        Self { shift: Vec3::zero(), turn: Quat::identity(), swing: Quat::identity(), velocity }
    }

    /// Takes a body that does not yield through a substep.
    #[inline(always)]
    pub fn coast(&mut self) {
        self.shift += self.velocity[0];
        self.turn = (exponential(self.velocity[1]) * self.turn).normalized();
    }

    /// Of the first `indices`, a lane each.
    #[inline(always)]
    pub fn gather(poses: &[SolverPose], indices: &[u32]) -> Self {
        let mut picked = [&poses[0].0; 8];
        for (picked, &index) in picked.iter_mut().zip(&indices[..L::WIDTH]) {
            *picked = &poses[index as usize].0;
        }
        Self {
            shift: gather!(Vec3, |lane| picked[lane][0]).0,
            turn: gather!(Quat, |lane| picked[lane][1]),
            swing: gather!(Quat, |lane| picked[lane][2]),
            velocity: [
                gather!(Vec3, |lane| picked[lane][3]).0,
                gather!(Vec3, |lane| picked[lane][4]).0,
            ],
        }
    }

    #[inline(always)]
    pub fn publish(&self, poses: &mut [SolverPose]) {
        scatter!(self.shift, L::zero(), |lane| poses[lane].0[0]);
        scatter!(self.turn.v, self.turn.w, |lane| poses[lane].0[1]);
        scatter!(self.swing.v, self.swing.w, |lane| poses[lane].0[2]);
        scatter!(self.velocity[0], L::zero(), |lane| poses[lane].0[3]);
        scatter!(self.velocity[1], L::zero(), |lane| poses[lane].0[4]);
    }
}

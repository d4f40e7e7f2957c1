//! Bodies that particles can move, and ties to bodies and to other sets.
//!
//! A body may have hundreds of ties and presses, far more than there are colours, so they run one
//! after another. Within a substep the body goes through the particles' steps as a free one, with
//! all else that acts on it spread evenly over them. What the particles did is then added to its
//! displacement, for its own rows to have the last word.

use isostep_math::Float32;
use isostep_math::lanes::{Mat3, Quat, Vec3};

use super::Grain;
use crate::body::BodyState;
use crate::convert::{float, inverse_above};
use crate::solver::{
    Settings, SolverBody, SolverMass, SolverPose, Spring, Stance, displacement, finite_step,
};

/// A body, as particles see it. Pairs are linear, then angular, in world axes.
#[derive(Clone, Copy)]
pub struct Mover {
    /// At the start of the substep.
    stance: Stance<Float32>,
    mass: Vec3,
    inertia: Mat3,
    /// Its displacement in this step, what that gains in each, and their sum in this substep.
    step: [Vec3; 2],
    gain: [Vec3; 2],
    moved: [Vec3; 2],
    /// What particles have added to its step in this substep.
    pushed: [Vec3; 2],
    /// What they added to its displacement in the last one, which is now part of its warm start.
    warm: [Vec3; 2],
}

impl Mover {
    /// At the start of a solve.
    pub fn new(state: &BodyState, settings: &Settings) -> Self {
        let (zero, stance) =
            (Vec3::zero(), Stance::at_start(displacement(|_| state, settings.substep)));
        let (inertia, none) = (Mat3 { x: zero, y: zero, z: zero }, [zero; 2]);
        Self {
            stance,
            mass: zero,
            inertia,
            step: none,
            gain: none,
            moved: none,
            pushed: none,
            warm: none,
        }
    }

    /// Starts a substep, with the body's records if it yields.
    pub fn begin(
        &mut self,
        yields: Option<(&SolverBody, &SolverMass, &SolverPose)>,
        settings: &Settings,
    ) {
        let share = Float32::ONE / settings.steps();
        if let Some((body, mass, pose)) = yields {
            self.stance = Stance::gather(std::slice::from_ref(pose), &[0]);
            let ((mass, inertia), swing) = (mass.parts(), self.stance.swing);
            let column = |axis: Vec3| swing.rotate(inertia * swing.conjugate().rotate(axis));
            let [x, y, z] = Quat::identity().to_matrix().columns().map(column);
            (self.mass, self.inertia) = (mass, Mat3 { x, y, z });
            let [linear, angular] =
                [0, 1].map(|part| Vec3::from(body.step[part]) - self.warm[part]);
            let alone = [linear, swing.rotate(angular)];
            self.gain =
                [0, 1].map(|part| (alone[part] - self.stance.velocity[part]) * (share * share));
        }
        self.step = [0, 1].map(|part| self.stance.velocity[part] * share + self.gain[part]);
        (self.moved, self.pushed) = ([Vec3::zero(); 2], [Vec3::zero(); 2]);
    }

    /// Ends a step.
    pub fn advance(&mut self) {
        for part in 0..2 {
            self.moved[part] += self.step[part];
            self.step[part] += self.gain[part];
        }
    }

    /// Ends a substep.
    pub fn end(&mut self, yields: Option<&mut SolverBody>, settings: &Settings) {
        let Some(body) = yields else { return self.stance.coast() };
        let pushed = [self.pushed[0], self.stance.swing.conjugate().rotate(self.pushed[1])];
        for (part, pushed) in pushed.into_iter().enumerate() {
            let pushed = finite_step(pushed * settings.steps());
            body.step[part] +=
                (pushed - std::mem::replace(&mut self.warm[part], pushed)).with(Float32::ZERO);
        }
    }

    #[inline]
    pub(super) fn step_at(&self, lever: Vec3) -> Vec3 {
        self.step[0] + self.step[1].cross(lever)
    }

    #[inline]
    pub(super) fn mobility(&self, lever: Vec3, direction: Vec3) -> Float32 {
        let arm = lever.cross(direction);
        direction.times(self.mass).dot(direction) + (self.inertia * arm).dot(arm)
    }

    #[inline]
    pub(super) fn push(&mut self, lever: Vec3, impulse: Vec3) {
        let change = [impulse.times(self.mass), self.inertia * lever.cross(impulse)];
        for (part, change) in change.into_iter().enumerate() {
            self.step[part] += change;
            self.pushed[part] += change;
        }
    }

    /// How far its surface at `lever` had moved when this step began. The lever stays as it was, so
    /// that rolling does not change a gap.
    #[inline]
    pub(super) fn surface_shift(&self, lever: Vec3) -> Vec3 {
        let turned = self.stance.turn.v * float(2.0) + self.moved[1];
        self.stance.shift + self.moved[0] + turned.cross(lever)
    }
}

/// The far end of a tie.
#[derive(Clone, Copy, Debug)]
pub enum Partner {
    /// Another grain.
    Particle(u32),
    /// A mover, and its lever in world axes as the solve began.
    Body(u32, Vec3),
}

/// A link from a particle to something outside its set.
#[derive(Clone, Copy, Debug)]
pub struct Tie {
    /// Its grain.
    pub particle: u32,
    /// The other end.
    pub partner: Partner,
    /// From the partner to the particle, as the solve began.
    pub offset: Vec3,
    /// In metres.
    pub length: Float32,
    /// In metres a newton.
    pub compliance: Float32,
    /// In newton seconds a metre.
    pub damping: Float32,
    /// It only pulls.
    pub slack: bool,
}

impl Tie {
    /// Solves it, in a step of `step` seconds.
    pub fn solve(&self, grains: &mut [Grain], movers: &mut [Mover], step: Float32) {
        let own = grains[self.particle as usize];
        let (at, moved, lever) = match self.partner {
            Partner::Particle(other) => {
                let Grain { at, from } = grains[other as usize];
                (at.into(), (at - from).into(), Vec3::zero())
            }
            Partner::Body(mover, lever) => {
                let mover = &movers[mover as usize];
                let (swept, turned) =
                    (mover.stance.turn.sweep(lever), mover.moved[1] + mover.step[1]);
                let around = turned.cross(lever + swept);
                let swept = swept + around + turned.cross(around) * float(0.5);
                let shift = mover.stance.shift + mover.moved[0] + mover.step[0];
                (shift + swept, mover.step_at(lever + swept), lever + swept)
            }
        };
        let between = self.offset + (Vec3::from(own.at) - at);
        let length = between.length();
        if length < float(1e-12) || (self.slack && length < self.length) {
            return;
        }
        let along = between * (Float32::ONE / length);
        let theirs = match self.partner {
            Partner::Particle(other) => grains[other as usize].inverse_mass(),
            Partner::Body(mover, _) => movers[mover as usize].mobility(lever, along),
        };
        let Spring { share, alpha } = Spring::new(self.compliance, self.damping, step);
        let opening = along.dot(Vec3::from(own.at - own.from) - moved);
        let error = share * (length - self.length) + (Float32::ONE - share) * opening;
        let error = if self.slack { error.max(Float32::ZERO) } else { error };
        let pull =
            along * (error * inverse_above(own.inverse_mass() + theirs + alpha, float(1e-30)));
        grains[self.particle as usize].push(-pull);
        match self.partner {
            Partner::Particle(other) => grains[other as usize].push(pull),
            Partner::Body(mover, _) => movers[mover as usize].push(lever, pull),
        }
    }
}

//! The passes of a solve over bodies.

use bytemuck::cast_slice_mut;
use isostep_math::lanes::{Float32x4, Kernel, LaneRecord, Lanes, Mask, Quat, Vec3, records_mut};
use isostep_math::{Float32, lane_record};

use super::turning::Turning;
use super::{Settings, SolverBody, SolverMass, SolverPose, Stance};
use crate::body::{BodyState, Load, Motion, Notes, Response, world_inverse_inertia};
use crate::convert::{RAW_PER_ROTATION, RAW_PER_UNIT, UNIT_PER_RAW, quaternion_chunk, rate_chunk};

lane_record! {
    /// What a batch of bodies keeps through a solve. Pairs are linear, then angular.
    struct Bodies<L> {
        /// What forces add to the displacement in each substep.
        kick: [Vec3<L>; 2],
        /// The share of the displacement that damping takes in each substep.
        loss: [L; 2],
        /// This substep's displacement before any constraint.
        predicted: [Vec3<L>; 2],
        /// One if the speed was capped in any substep.
        capped: [L; 2],
        /// The change of position so far.
        shift: Vec3<L>,
        turning: Turning<L>,
    }
}

/// The chunks of storage that a batch of `width` bodies needs.
pub const fn body_chunks(width: usize) -> usize {
    <Bodies<Float32> as LaneRecord<Float32>>::LEN * width / 4
}

/// The world's bodies, by slot.
#[derive(Clone, Copy)]
pub struct BodyInput<'a> {
    /// Poses and velocities.
    pub states: &'a [BodyState],
    /// Masses and damping.
    pub responses: &'a [Response],
    /// Forces and torques. A slot beyond its end has none.
    pub loads: &'a [Load],
}

/// What to do with each body.
pub enum BodyPass<'a> {
    /// Loads the bodies in `slots` and predicts the first substep.
    Begin {
        /// The world's bodies.
        input: BodyInput<'a>,
        /// One for each solver body.
        slots: &'a [u32],
        /// Receives each body's inverse mass.
        masses: &'a mut [SolverMass],
    },
    /// Predicts the next substep and warm starts it.
    Predict,
    /// Writes each body's pose and velocity at the start of the substep that was just predicted.
    Publish(&'a mut [SolverPose]),
    /// Advances the pose by the displacement.
    Advance,
    /// Writes each body's motion.
    Finish {
        /// The world's bodies.
        input: BodyInput<'a>,
        /// One for each solver body.
        slots: &'a [u32],
        /// Receives each body's motion.
        motions: &'a mut [Motion],
    },
}

/// One pass over whole batches of bodies.
pub struct Integrate<'a> {
    /// The pass.
    pub pass: BodyPass<'a>,
    /// The constants.
    pub settings: &'a Settings,
    /// A whole number of batches.
    pub bodies: &'a mut [SolverBody],
    /// [`body_chunks`] for each batch.
    pub storage: &'a mut [Float32x4],
}

impl Kernel for Integrate<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { mut pass, settings, bodies, storage } = self;
        let count = bodies.len() / L::WIDTH;
        let (batches, _) = records_mut::<L, Bodies<L>>(cast_slice_mut(storage), count);
        for (index, (batch, bodies)) in
            batches.iter_mut().zip(bodies.chunks_exact_mut(L::WIDTH)).enumerate()
        {
            let first = index * L::WIDTH;
            match &mut pass {
                BodyPass::Begin { input, slots, masses } => {
                    let (slots, masses) =
                        (&slots[first..][..L::WIDTH], &mut masses[first..][..L::WIDTH]);
                    let start = batch.load(settings, input, slots, masses);
                    batch.predict(settings, start);
                    store_step(bodies, batch.predicted);
                }
                BodyPass::Predict => {
                    // Jacobians and masses are held for the whole solve, so the sum of every row's
                    // warm start is just what the rows did to the body in the last substep.
                    let last = load_step::<L>(bodies);
                    let warm = [last[0] - batch.predicted[0], last[1] - batch.predicted[1]];
                    batch.predict(settings, last);
                    store_step(
                        bodies,
                        [batch.predicted[0] + warm[0], batch.predicted[1] + warm[1]],
                    );
                }
                BodyPass::Publish(poses) => batch.stance().publish(&mut poses[first..][..L::WIDTH]),
                BodyPass::Advance => {
                    batch.advance(load_step(bodies));
                    for body in bodies {
                        body.advanced = body.step;
                    }
                }
                BodyPass::Finish { input, slots, motions } => {
                    let (slots, motions) =
                        (&slots[first..][..L::WIDTH], &mut motions[first..][..L::WIDTH]);
                    batch.finish(settings, input, slots, load_step(bodies), motions);
                }
            }
        }
    }
}

#[inline(always)]
fn load_step<L: Lanes>(bodies: &[SolverBody]) -> [Vec3<L>; 2] {
    [gather!(Vec3, |lane| bodies[lane].step[0]).0, gather!(Vec3, |lane| bodies[lane].step[1]).0]
}

#[inline(always)]
fn store_step<L: Lanes>(bodies: &mut [SolverBody], step: [Vec3<L>; 2]) {
    scatter!(step[0], L::zero(), |lane| bodies[lane].step[0]);
    scatter!(step[1], L::zero(), |lane| bodies[lane].step[1]);
}

/// The displacement in a substep of `substep` seconds of the body that `state` gives each lane.
#[inline(always)]
pub(crate) fn displacement<'a, L: Lanes>(
    state: impl Fn(usize) -> &'a BodyState,
    substep: Float32,
) -> [Vec3<L>; 2] {
    let scale = substep * UNIT_PER_RAW;
    [
        gather!(Vec3, |lane| rate_chunk(state(lane).velocity.raw(), scale)).0,
        gather!(Vec3, |lane| rate_chunk(state(lane).angular_velocity.raw(), scale)).0,
    ]
}

/// Gravity acts along every axis on which the body can move.
#[inline(always)]
fn acceleration<L: Lanes>(inverse_mass: Vec3<L>, gravity: Vec3<L>, force: Vec3<L>) -> Vec3<L> {
    let zero = L::zero();
    let pull = Vec3::new(
        L::select(zero.less(inverse_mass.x), gravity.x, zero),
        L::select(zero.less(inverse_mass.y), gravity.y, zero),
        L::select(zero.less(inverse_mass.z), gravity.z, zero),
    );
    pull + force.times(inverse_mass)
}

/// `1 - exp(-rate)`, from a series for `exp(rate)` so that any rate gives a share below one.
#[inline(always)]
pub(crate) fn decay<L: Lanes>(rate: L) -> L {
    let one = L::of(1.0);
    let tail = L::of(1.0 / 6.0) + rate * (L::of(1.0 / 24.0) + rate * L::of(1.0 / 120.0));
    let growth = rate * (one + rate * (L::of(0.5) + rate * tail));
    growth / (one + growth)
}

/// `vector` no longer than `limit`, and where that changed it. What is not finite becomes zero.
#[inline(always)]
pub(crate) fn cap<L: Lanes>(vector: Vec3<L>, limit: L) -> (Vec3<L>, L::Mask) {
    /// A speed set to the cap itself must not be reported for its rounding.
    const ROUNDING: Float32 = crate::convert::float(1.000_002);
    let square = vector.length_squared();
    let over = !square.less_equal(limit * limit * L::splat(ROUNDING));
    if !over.any() {
        return (vector, over);
    }
    let scaled =
        Vec3::select(square.less(L::of(3e38)), vector * (limit / square.sqrt()), Vec3::zero());
    (Vec3::select(over, scaled, vector), over)
}

impl<L: Lanes> Bodies<L> {
    /// Returns the displacement of the stored velocities.
    #[inline(always)]
    fn load(
        &mut self,
        settings: &Settings,
        input: &BodyInput<'_>,
        slots: &[u32],
        masses: &mut [SolverMass],
    ) -> [Vec3<L>; 2] {
        let mut sources = [(&input.states[0], &input.responses[0], &Load::NONE); 8];
        for (source, &slot) in sources.iter_mut().zip(slots) {
            let slot = slot as usize;
            let load = input.loads.get(slot).unwrap_or(&Load::NONE);
            *source = (&input.states[slot], &input.responses[slot], load);
        }
        let (zero, substep) = (L::zero(), L::splat(settings.substep));
        let rotation = gather!(Quat, |lane| quaternion_chunk(sources[lane].0.rotation.raw()));
        let (inverse_mass, gravity_scale) = gather!(Vec3, |lane| sources[lane].1.inverse_mass);
        let (inverse_moments, gyroscopic) = gather!(Vec3, |lane| sources[lane].1.inverse_moments);
        let principal = rotation * gather!(Quat, |lane| sources[lane].1.principal);
        let (locks, _) = gather!(Vec3, |lane| sources[lane].1.spin_locks);
        let (damping, _) = gather!(Vec3, |lane| sources[lane].1.damping);
        let (force, _) = gather!(Vec3, |lane| sources[lane].2.force);
        let (torque, _) = gather!(Vec3, |lane| sources[lane].2.torque);

        let inertia = world_inverse_inertia(principal, inverse_moments, locks);
        let gravity = Vec3::splat(settings.gravity) * gravity_scale;
        let kick = acceleration(inverse_mass, gravity, force) * (substep * substep);
        scatter!(inverse_mass, kick.x, |lane| masses[lane].chunks[0]);
        scatter!(inertia.diagonal, kick.y, |lane| masses[lane].chunks[1]);
        scatter!(inertia.off, kick.z, |lane| masses[lane].chunks[2]);
        *self = Self {
            kick: [kick, (inertia * torque) * (substep * substep)],
            loss: [decay(damping.x * substep), decay(damping.y * substep)],
            predicted: [Vec3::zero(); 2],
            capped: [zero; 2],
            shift: Vec3::zero(),
            turning: Turning::new(principal, inverse_moments, gyroscopic, locks),
        };
        displacement(
            #[inline(always)]
            |lane| sources[lane].0,
            settings.substep,
        )
    }

    #[inline(always)]
    fn predict(&mut self, settings: &Settings, mut step: [Vec3<L>; 2]) {
        step[1] = self.turning.coast(step[1]);
        for (part, step) in step.into_iter().enumerate() {
            let kicked = step + self.kick[part];
            self.predicted[part] = self.limit(settings, part, kicked - kicked * self.loss[part]);
        }
    }

    /// Caps the linear (0) or angular (1) part of a displacement, and remembers having done so.
    #[inline(always)]
    fn limit(&mut self, settings: &Settings, part: usize, step: Vec3<L>) -> Vec3<L> {
        let speed = [settings.max_speed, settings.max_angular_speed][part];
        let (step, over) = cap(step, L::splat(speed * settings.substep));
        self.capped[part] = self.capped[part].max(L::select(over, L::of(1.0), L::zero()));
        step
    }

    #[inline(always)]
    fn stance(&self) -> Stance<L> {
        let swing = self.turning.swing();
        let velocity =
            [self.predicted[0] - self.kick[0], swing.rotate(self.predicted[1] - self.kick[1])];
        Stance { shift: self.shift, turn: self.turning.turn, swing, velocity }
    }

    #[inline(always)]
    fn advance(&mut self, [linear, angular]: [Vec3<L>; 2]) {
        self.shift += linear;
        self.turning.advance(angular);
    }

    #[inline(always)]
    fn finish(
        &mut self,
        settings: &Settings,
        input: &BodyInput<'_>,
        slots: &[u32],
        step: [Vec3<L>; 2],
        motions: &mut [Motion],
    ) {
        let (zero, one) = (L::zero(), L::of(1.0));
        let (linear, angular) = (
            self.limit(settings, 0, step[0]),
            self.limit(settings, 1, self.turning.in_world(step[1])),
        );
        let turn = self.turning.turn;
        let (shift, too_far) = cap(self.shift, L::of(2047.0));

        // The turn less one, times the rotation, is what the rotation gains.
        let usable =
            turn.w.abs().less(L::of(2.0)) & L::of(0.5).less(turn.w.abs() + turn.v.length_squared());
        let sign = L::select(turn.w.less(zero), -one, one);
        let v = Vec3::select(usable, turn.v * sign, Vec3::zero());
        let less_one =
            Quat { v, w: L::select(usable, -v.length_squared() / (one + turn.w * sign), zero) };
        let rotation = gather!(Quat, |lane| quaternion_chunk(
            input.states[slots[lane] as usize].rotation.raw()
        ));
        let gain = less_one * rotation;

        // A body that is being pushed out of an overlap moves without having a velocity.
        let substeps = L::splat(Float32::from_i32(settings.substeps as i32));
        let (damping, _) = gather!(Vec3, |lane| input.responses[slots[lane] as usize].damping);
        let moved = (shift.length() + (v + v).length() * damping.z) / substeps;
        let moving = linear.length() + angular.length() * damping.z;
        // However slowly it falls, a body that nothing holds up has not come to rest.
        let held = (step[0] - self.predicted[0]).length_squared();
        let falling = held.less(self.kick[0].length_squared() * L::of(1e-4));
        let calm =
            !falling & moved.max(moving).less(L::splat(settings.sleep_speed * settings.substep));

        let notes = L::select(calm, note(Notes::CALM), zero)
            + self.capped[0] * note(Notes::VELOCITY)
            + L::select(usable, self.capped[1], one) * note(Notes::ANGULAR_VELOCITY)
            + L::select(too_far, note(Notes::POSITION), zero);
        let raw = L::splat(RAW_PER_ROTATION);
        scatter!(shift * L::splat(RAW_PER_UNIT), notes, |lane| motions[lane].shift);
        scatter!(gain.v * raw, gain.w * raw, |lane| motions[lane].turn);
        scatter!(linear, zero, |lane| motions[lane].linear);
        scatter!(angular, zero, |lane| motions[lane].angular);
    }
}

#[inline(always)]
fn note<L: Lanes>(note: Notes) -> L {
    L::splat(Float32::from_i32(note.0))
}

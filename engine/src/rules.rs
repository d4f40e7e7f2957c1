//! The settings that are part of the result, and the constants that a step derives from them.

use isostep_kernels::contact::ReuseRules;
use isostep_kernels::convert::float;
use isostep_kernels::solver::{Settings, Softness};
use isostep_math::{Float32, Number, Vector};

use crate::codec::record;
use crate::hash::Digest;
use crate::{Combine, Error, input};

/// The settings that change results. Peers must agree on all of them.
///
/// ```
/// # use isostep::{Rules, World};
/// let moon = World::new(Rules::default().gravity([0.0, -1.62, 0.0]).hz(30).substeps(8))?;
/// # Ok::<(), isostep::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Rules {
    pub(crate) gravity: Vector,
    hz: u32,
    substeps: u32,
    collision_passes: u32,
    contact_hz: Option<Number>,
    contact_damping: Number,
    push_speed: Number,
    margin: Number,
    reuse_distance: Number,
    restitution_combine: Combine,
    exact_joints: Number,
    particle_steps: u32,
    sleep: bool,
    sleep_speed: Number,
    sleep_time: Number,
    max_speed: Number,
    max_angular_speed: Number,
}

record!(Rules {
    gravity,
    hz,
    substeps,
    collision_passes,
    contact_hz,
    contact_damping,
    push_speed,
    margin,
    reuse_distance,
    restitution_combine,
    exact_joints,
    particle_steps,
    sleep,
    sleep_speed,
    sleep_time,
    max_speed,
    max_angular_speed,
});

impl Default for Rules {
    fn default() -> Self {
        Self {
            gravity: Vector::new([0.0, -9.81, 0.0]),
            hz: 60,
            substeps: 4,
            collision_passes: 1,
            contact_hz: None,
            contact_damping: Number::new(10.0),
            push_speed: Number::new(3.0),
            margin: Number::new(0.02),
            reuse_distance: Number::new(0.05),
            restitution_combine: Combine::Max,
            exact_joints: Number::new(24.0),
            particle_steps: 8,
            sleep: true,
            sleep_speed: Number::new(0.05),
            sleep_time: Number::new(0.5),
            max_speed: Number::new(500.0),
            max_angular_speed: Number::new(500.0),
        }
    }
}

impl Rules {
    /// In m/s², each component within ±10,000. Default `[0, -9.81, 0]`.
    pub fn gravity(self, gravity: impl Into<Vector>) -> Self {
        Self { gravity: gravity.into(), ..self }
    }

    /// Frames a second, from 1 to 10,000. Default 60.
    pub fn hz(self, hz: u32) -> Self {
        Self { hz, ..self }
    }

    /// Solver substeps a frame, from 1 to 1,000. Default 4.
    pub fn substeps(self, substeps: u32) -> Self {
        Self { substeps, ..self }
    }

    /// How many times a frame contacts are found. It must divide the substeps. Default 1.
    pub fn collision_passes(self, collision_passes: u32) -> Self {
        Self { collision_passes, ..self }
    }

    /// The stiffness of contacts as a frequency; it is doubled against bodies that do not yield.
    /// More than an eighth of the substep rate is unstable, and is refused. The default is that
    /// eighth, but at most 60.
    pub fn contact_hz(self, hz: impl Into<Number>) -> Self {
        Self { contact_hz: Some(hz.into()), ..self }
    }

    /// The damping ratio of contacts, from 0.1 to 1,000. Default 10.
    pub fn contact_damping(self, ratio: impl Into<Number>) -> Self {
        Self { contact_damping: ratio.into(), ..self }
    }

    /// The fastest that overlapping shapes are pushed apart, up to 2,000 m/s. Default 3.
    pub fn push_speed(self, speed: impl Into<Number>) -> Self {
        Self { push_speed: speed.into(), ..self }
    }

    /// The gap within which resting shapes have a contact, from 0.0001 to 10 m. Default 0.02.
    pub fn margin(self, margin: impl Into<Number>) -> Self {
        Self { margin: margin.into(), ..self }
    }

    /// How far two shapes move against each other before their contact is made anew, up to 10 m.
    /// Tall stacks need this reuse to come to rest. Default 0.05.
    pub fn reuse_distance(self, distance: impl Into<Number>) -> Self {
        Self { reuse_distance: distance.into(), ..self }
    }

    /// How a pair's restitution follows from its shapes'. Default [`Combine::Max`].
    pub fn restitution_combine(self, restitution_combine: Combine) -> Self {
        Self { restitution_combine, ..self }
    }

    /// Jointed bodies are solved all at once, at several times the cost, if one of them lies between
    /// two loads of more than this many times its mass. From 0 to 1e30, at which none are. Default 24.
    pub fn exact_joints(self, ratio: impl Into<Number>) -> Self {
        Self { exact_joints: ratio.into(), ..self }
    }

    /// The steps that particles take in each substep, from 1 to 64. Cloth stretches less with more.
    /// Default 8.
    pub fn particle_steps(self, particle_steps: u32) -> Self {
        Self { particle_steps, ..self }
    }

    /// Whether islands of calm bodies fall asleep. Default true.
    pub fn sleep(self, sleep: bool) -> Self {
        Self { sleep, ..self }
    }

    /// A body is calm while none of its points is faster than this, up to 2,000 m/s. Default 0.05.
    pub fn sleep_speed(self, speed: impl Into<Number>) -> Self {
        Self { sleep_speed: speed.into(), ..self }
    }

    /// How long all of an island must be calm before it sleeps, up to 100 s. Default 0.5.
    pub fn sleep_time(self, seconds: impl Into<Number>) -> Self {
        Self { sleep_time: seconds.into(), ..self }
    }

    /// The cap on speed, from 0.001 to 2,000 m/s. Reaching it gives a
    /// [`Range`](crate::Event::Range) event. Default 500.
    pub fn max_speed(self, speed: impl Into<Number>) -> Self {
        Self { max_speed: speed.into(), ..self }
    }

    /// The cap on angular speed, from 0.001 to 2,000 rad/s. Reaching it gives a
    /// [`Range`](crate::Event::Range) event. Default 500.
    pub fn max_angular_speed(self, speed: impl Into<Number>) -> Self {
        Self { max_angular_speed: speed.into(), ..self }
    }

    /// Checks every setting.
    pub(crate) fn resolve(&self) -> Result<Constants, Error> {
        input::check_float_environment()?;
        input::count("hz", self.hz.into(), 1..=10_000)?;
        input::count("substeps", self.substeps.into(), 1..=1000)?;
        input::count("particle_steps", self.particle_steps.into(), 1..=64)?;
        let (substeps, passes) = (self.substeps, self.collision_passes);
        if !substeps.is_multiple_of(passes) {
            let reason =
                format!("must divide substeps, which is {substeps}, and {passes} does not");
            return Err(Error::invalid("collision_passes", reason));
        }
        let per_second = |times: u32| Float32::from_i32((self.hz * times) as i32);
        let (frame, substep) = (Float32::ONE / per_second(1), Float32::ONE / per_second(substeps));
        let stiffest = per_second(substeps) * float(0.125);
        let contact_hz = match self.contact_hz {
            Some(hz) => input::scalar("contact_hz", hz, 0.01..=stiffest.to_f64())?,
            None => stiffest.min(float(60.0)),
        };
        let damping = input::scalar("contact_damping", self.contact_damping, 0.1..=1000.0)?;
        let gravity = input::vector("gravity", self.gravity, -1e4..=1e4)?;
        let solver = Settings {
            substep,
            substeps: substeps / passes,
            gravity,
            softness: [
                Softness::new(contact_hz * float(2.0), damping * float(0.5), substep),
                Softness::new(contact_hz, damping, substep),
            ],
            // Any stiffer, and a light link under a heavy load would not settle.
            joint_softness: Softness::new(per_second(substeps) * float(0.25), float(5.0), substep),
            particle_steps: self.particle_steps,
            push_speed: input::scalar("push_speed", self.push_speed, 0.0..=2000.0)?,
            // What three frames of falling give. A slower bounce would never die away.
            bounce_speed: (gravity.length() * frame * float(3.0)).max(float(0.01)),
            max_speed: input::scalar("max_speed", self.max_speed, 0.001..=2000.0)?,
            max_angular_speed: input::scalar(
                "max_angular_speed",
                self.max_angular_speed,
                0.001..=2000.0,
            )?,
            sleep_speed: input::scalar("sleep_speed", self.sleep_speed, 0.0..=2000.0)?,
        };
        let reuse = ReuseRules {
            margin: input::scalar("margin", self.margin, 1e-4..=10.0)?,
            distance: input::scalar("reuse_distance", self.reuse_distance, 0.0..=10.0)?,
        };
        let sleep_time = input::scalar("sleep_time", self.sleep_time, 0.0..=100.0)?;
        let calm_passes = (sleep_time * per_second(passes)).round_to_i32().max(1).cast_unsigned();
        let sleep_after = if self.sleep { calm_passes } else { 0 };
        let exact_joints = input::scalar("exact_joints", self.exact_joints, 0.0..=1e30)?;

        let mut digest = Digest::default();
        digest.words([self.hz, substeps, passes, sleep_after, self.restitution_combine as u32]);
        digest.floats(gravity.to_array());
        digest.floats([contact_hz, damping, solver.push_speed, reuse.margin, reuse.distance]);
        digest.floats([solver.max_speed, solver.max_angular_speed, solver.sleep_speed]);
        if (exact_joints, self.particle_steps) != (float(24.0), 8) {
            digest.words([exact_joints.to_bits(), self.particle_steps]);
        }
        Ok(Constants {
            hz: self.hz,
            passes,
            frame,
            pass: Float32::ONE / per_second(passes),
            gravity_strength: gravity.length(),
            solver,
            reuse,
            restitution_combine: self.restitution_combine,
            exact_joints,
            sleep_after,
            digest: digest.finish(),
        })
    }
}

/// Checked rules, in the form that a step uses.
#[derive(Clone, Debug)]
pub(crate) struct Constants {
    pub hz: u32,
    pub passes: u32,
    /// The length of a frame in seconds.
    pub frame: Float32,
    /// The length of a collision pass in seconds.
    pub pass: Float32,
    /// The length of the gravity vector.
    pub gravity_strength: Float32,
    pub solver: Settings,
    pub reuse: ReuseRules,
    pub restitution_combine: Combine,
    pub exact_joints: Float32,
    /// The calm passes after which a body may sleep; zero if none ever does.
    pub sleep_after: u32,
    pub digest: u64,
}

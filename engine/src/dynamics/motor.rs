//! Describing a joint's motor.

use isostep_kernels::solver::joint::{JointSpec, UNLIMITED};
use isostep_math::lanes::Float32x4;
use isostep_math::{Float32, Number};

use super::joint_def::{COORDINATE_LIMIT, LOAD_LIMIT, check_yielding};
use crate::codec::record;
use crate::{Error, input};

/// Drives a joint's [`coordinate`](crate::Joint::coordinate), within its limits. Where that is an
/// angle, read radians for metres and newton metres for newtons.
///
/// ```
/// # use isostep::Motor;
/// let wheel = Motor::velocity(10, 200);
/// let brake = Motor::velocity(0, 50);
/// let lift = Motor::position(3, 20_000).max_speed(0.5);
/// let door_closer = Motor::position(0, 100).compliance(0.05).damping(8);
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Motor {
    seeks: bool,
    goal: Number,
    max_force: Number,
    max_speed: Option<Number>,
    compliance: Number,
    damping: Number,
}

record!(Motor { seeks, goal, max_force, max_speed, compliance, damping });

impl Motor {
    /// Holds `speed`, within ±2,047 m/s, with at most `max_force`, up to 1e18 N.
    pub fn velocity(speed: impl Into<Number>, max_force: impl Into<Number>) -> Self {
        let (goal, max_force, zero) = (speed.into(), max_force.into(), Number::new(0.0));
        Self { seeks: false, goal, max_force, max_speed: None, compliance: zero, damping: zero }
    }

    /// Goes to `target`, within ±100,000 m, and stays there, with at most `max_force`.
    pub fn position(target: impl Into<Number>, max_force: impl Into<Number>) -> Self {
        Self { seeks: true, ..Self::velocity(target, max_force) }
    }

    /// The fastest that a position motor goes, up to 2,047 m/s. By default only its force holds it back.
    pub fn max_speed(self, speed: impl Into<Number>) -> Self {
        Self { max_speed: Some(speed.into()), ..self }
    }

    /// Makes a position motor a spring, which gives this many metres for each newton. Default 0.
    pub fn compliance(self, compliance: impl Into<Number>) -> Self {
        Self { compliance: compliance.into(), ..self }
    }

    /// In N s/m: the damping of a position motor's spring, or the force of a velocity motor for each
    /// m/s that it is off its speed. At the default, 0, a velocity motor uses all the force it needs.
    pub fn damping(self, damping: impl Into<Number>) -> Self {
        Self { damping: damping.into(), ..self }
    }

    /// The two motor chunks of a [`JointSpec`].
    pub(super) fn check(&self) -> Result<[Float32x4; 2], Error> {
        let (zero, rates) = (Float32::ZERO, -input::RATE_LIMIT..=input::RATE_LIMIT);
        let force = input::scalar("max_force", self.max_force, 0.0..=LOAD_LIMIT)?;
        if self.seeks {
            let target = input::scalar("target", self.goal, -COORDINATE_LIMIT..=COORDINATE_LIMIT)?;
            let speed = match self.max_speed {
                Some(speed) => input::scalar("max_speed", speed, 0.0..=input::RATE_LIMIT)?,
                None => UNLIMITED,
            };
            let [compliance, damping] = check_yielding(
                ("motor_compliance", self.compliance),
                ("motor_damping", self.damping),
            )?;
            return Ok([
                Float32x4::new([target, speed, force, Float32::ONE]),
                Float32x4::new([compliance, damping, zero, zero]),
            ]);
        }
        let only_for_position = |field| Error::invalid(field, "applies only to a position motor");
        if self.max_speed.is_some() {
            return Err(only_for_position("max_speed"));
        }
        if input::scalar("motor_compliance", self.compliance, 0.0..=LOAD_LIMIT)? != zero {
            return Err(only_for_position("motor_compliance"));
        }
        let speed = input::scalar("speed", self.goal, rates)?;
        let damping = input::zero_or("motor_damping", self.damping, 1e-12..=LOAD_LIMIT)?;
        Ok([
            Float32x4::new([zero, speed, force, zero]),
            Float32x4::new([zero, damping, zero, zero]),
        ])
    }

    /// The motor that [`check`](Self::check) made these from.
    pub(super) fn of(spec: &JointSpec) -> Self {
        let ([target, speed, force, seeks], [compliance, damping, ..]) =
            (spec.motor.to_array(), spec.motor_yielding.to_array());
        let mut motor = Self::velocity(speed, force);
        if seeks > Float32::ZERO {
            let max_speed = (speed < UNLIMITED).then(|| speed.into());
            motor = Self { max_speed, ..Self::position(target, force) };
        }
        motor.compliance(compliance).damping(damping)
    }
}

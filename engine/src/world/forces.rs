//! Forces, torques and impulses. All are in world axes, and any but zero wakes the body.

use isostep_kernels::body::{BodyState, Load};
use isostep_kernels::convert::{canonical, metres, offset_vector, raw_distance, rotation_quat};
use isostep_math::lanes::Vec3;
use isostep_math::{AngularVelocity, Float32, Vector, Velocity};

use super::World;
use crate::{BodyId, BodyKind, Error, input};

/// A linear and an angular part, and the argument that they came from.
struct Push {
    slot: usize,
    field: &'static str,
    linear: Vec3,
    angular: Vec3,
}

impl World {
    /// Applies a force at the centre of mass throughout the next step. Forces add up.
    ///
    /// # Errors
    /// If the id names no dynamic body, or the acceleration would be beyond 1e12 m/s².
    pub fn apply_force(&mut self, body: BodyId, force: impl Into<Vector>) -> Result<(), Error> {
        self.load(self.push(body, "force", force.into())?)
    }

    /// As [`apply_force`](Self::apply_force), at a point in the world.
    ///
    /// # Errors
    /// As for `apply_force`, or if the point is out of range.
    pub fn apply_force_at(
        &mut self,
        body: BodyId,
        force: impl Into<Vector>,
        point: impl Into<Vector>,
    ) -> Result<(), Error> {
        self.load(self.at(self.push(body, "force", force.into())?, point.into())?)
    }

    /// Applies a torque throughout the next step. Torques add up.
    ///
    /// # Errors
    /// If the id names no dynamic body, or the acceleration could be beyond 1e12 rad/s².
    pub fn apply_torque(&mut self, body: BodyId, torque: impl Into<Vector>) -> Result<(), Error> {
        self.load(self.push(body, "torque", torque.into())?.into_angular())
    }

    /// Changes the momentum of a body, a character or an agent at once.
    ///
    /// # Errors
    /// If the id names no dynamic body, character with mass or agent, or a component of the
    /// velocity would be beyond ±2,047.
    pub fn apply_impulse(&mut self, body: BodyId, impulse: impl Into<Vector>) -> Result<(), Error> {
        if let Some(slot) = self.agents.find(body) {
            return self.kick_agent(slot, impulse.into());
        }
        if let Ok(place) = self.find_character(body) {
            return self.kick_character(place, impulse.into());
        }
        self.kick(self.push(body, "impulse", impulse.into())?)
    }

    /// As [`apply_impulse`](Self::apply_impulse), at a point in the world.
    ///
    /// # Errors
    /// As for `apply_impulse` and `apply_angular_impulse`, or if the point is out of range.
    pub fn apply_impulse_at(
        &mut self,
        body: BodyId,
        impulse: impl Into<Vector>,
        point: impl Into<Vector>,
    ) -> Result<(), Error> {
        self.kick(self.at(self.push(body, "impulse", impulse.into())?, point.into())?)
    }

    /// Changes the body's angular momentum at once.
    ///
    /// # Errors
    /// If the id names no dynamic body, or a component of the angular velocity would be beyond
    /// ±2,047.
    pub fn apply_angular_impulse(
        &mut self,
        body: BodyId,
        impulse: impl Into<Vector>,
    ) -> Result<(), Error> {
        self.kick(self.push(body, "angular_impulse", impulse.into())?.into_angular())
    }

    fn push(&self, body: BodyId, field: &'static str, value: Vector) -> Result<Push, Error> {
        input::check_float_environment()?;
        let (slot, linear) = (self.bodies.slot(body)?, input::vector(field, value, -1e27..=1e27)?);
        if self.bodies.kinds[slot] != BodyKind::Dynamic {
            self.unless_character(body, "body", "is moved by `apply_impulse` alone")?;
            return Err(Error::invalid(
                "body",
                format!("body {body} is not dynamic, so it takes no {field}"),
            ));
        }
        Ok(Push { slot, field, linear, angular: Vec3::zero() })
    }

    fn at(&self, push: Push, point: Vector) -> Result<Push, Error> {
        let lever = offset_vector(
            input::position("point", point)? - self.bodies.states[push.slot].position,
        );
        Ok(Push { angular: lever.cross(push.linear), ..push })
    }

    fn load(&mut self, Push { slot, field, linear, angular }: Push) -> Result<(), Error> {
        let (Load { force, torque }, response) =
            (*self.bodies.load(slot), &self.bodies.responses[slot]);
        let load = Load {
            force: canonical(force + linear.with(Float32::ZERO)),
            torque: canonical(torque + angular.with(Float32::ZERO)),
        };
        let [x, y, z] = response.acceleration(&load).to_array();
        for acceleration in [x, y, z, response.angular_acceleration_bound(&load)] {
            input::derived(field, "the acceleration that it gives", acceleration, -1e12..=1e12)?;
        }
        if load != *self.bodies.load(slot) {
            self.change_state(slot, |_| ());
            self.bodies.set_load(slot, load);
        }
        Ok(())
    }

    fn kick(&mut self, Push { slot, field, linear, angular }: Push) -> Result<(), Error> {
        let (state, response) = (self.bodies.states[slot], &self.bodies.responses[slot]);
        let add = |what: &str, raw, change| add_rate(field, what, raw, change);
        let change = linear.times(response.inverse_mass.into());
        let velocity =
            Velocity::from_raw(add("the velocity that it gives", state.velocity.raw(), change)?);
        let change = response.inverse_inertia(rotation_quat(state.rotation)) * angular;
        let spin = add("the angular velocity that it gives", state.angular_velocity.raw(), change)?;
        self.change_rate(
            slot,
            BodyState { velocity, angular_velocity: AngularVelocity::from_raw(spin), ..state },
        );
        Ok(())
    }
}

/// A raw velocity with a change, unless that is out of range.
pub(super) fn add_rate(
    field: &'static str,
    what: &str,
    mut raw: [i32; 3],
    change: Vec3,
) -> Result<[i32; 3], Error> {
    for (raw, change) in raw.iter_mut().zip(change.to_array()) {
        let range = -input::RATE_LIMIT..=input::RATE_LIMIT;
        input::derived(field, what, metres((*raw).into()) + change, range)?;
        *raw = (i64::from(*raw) + raw_distance(change)) as i32;
    }
    Ok(raw)
}

impl Push {
    fn into_angular(self) -> Self {
        Self { linear: Vec3::zero(), angular: self.linear, ..self }
    }
}

//! Describing an agent, and checking the description.

use std::sync::Arc;

use isostep_kernels::convert::float;
use isostep_kernels::crowd::{Profile, Stride};
use isostep_math::{Float32, Number, Vector};

use crate::codec::record;
use crate::{BodyId, Error, Filter, input};

/// The raw x and z of an agent's waypoints, and last of its goal.
pub(crate) type Route = Arc<[[i64; 2]]>;

/// The most waypoints before a goal.
pub(super) const MOST_WAYPOINTS: u64 = 65_535;

/// A crowd agent: an upright cylinder that walks to a goal, around other agents and over any ground.
///
/// ```
/// use isostep::{AgentDef, BodyDef, Event, Rules, ShapeDef, World};
///
/// let mut world = World::new(Rules::default())?;
/// let floor = world.add_body(BodyDef::fixed().at([0, -1, 0]))?;
/// world.add_shape(floor, ShapeDef::cuboid([50, 1, 50]))?;
/// let east = world.add_agent(AgentDef::default().at([-5, 0, 0]).goal([5, 0]))?;
/// let west = world.add_agent(AgentDef::default().at([5, 0, 0]).goal([-5, 0]))?;
///
/// while !matches!(world.events(), [Event::Arrival { .. }, ..]) {
///     world.step()?;
/// }
/// assert!(world.agent(east)?.has_arrived() || world.agent(west)?.has_arrived());
/// # Ok::<(), isostep::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct AgentDef {
    pub(crate) id: Option<BodyId>,
    position: Vector,
    radius: Number,
    height: Number,
    step_height: Option<Number>,
    speed: Number,
    mass: Number,
    filter: Filter,
    goal: Option<[Number; 2]>,
    via: Vec<[Number; 2]>,
}

record!(AgentDef { id, position, goal, via, radius, height, step_height, speed, mass, filter });

impl Default for AgentDef {
    /// A person who stands at the origin.
    fn default() -> Self {
        Self {
            id: None,
            position: Vector::ZERO,
            radius: Number::new(0.3),
            height: Number::new(1.8),
            step_height: None,
            speed: Number::new(1.4),
            mass: Number::new(80.0),
            filter: Filter::default(),
            goal: None,
            via: Vec::new(),
        }
    }
}

impl AgentDef {
    /// Its id, which no body, agent or set of particles may have. By default it is the next of the
    /// world's counter.
    pub fn id(self, id: BodyId) -> Self {
        Self { id: Some(id), ..self }
    }

    /// Where its feet are.
    pub fn at(self, position: impl Into<Vector>) -> Self {
        Self { position: position.into(), ..self }
    }

    /// From 0.01 to 10 m. Default 0.3.
    pub fn radius(self, radius: impl Into<Number>) -> Self {
        Self { radius: radius.into(), ..self }
    }

    /// From 0.01 to 100 m. Default 1.8.
    pub fn height(self, height: impl Into<Number>) -> Self {
        Self { height: height.into(), ..self }
    }

    /// The highest ledge that it mounts, from 0.001 m to half its height. The default is 0.3 m, or a
    /// third of its height if that is less.
    pub fn step_height(self, step_height: impl Into<Number>) -> Self {
        Self { step_height: Some(step_height.into()), ..self }
    }

    /// How fast it walks to a goal, or out of another's way, from 0 to 100 m/s. Default 1.4.
    pub fn speed(self, speed: impl Into<Number>) -> Self {
        Self { speed: speed.into(), ..self }
    }

    /// What bodies feel of it, from 0.001 to 1e6 kg. Default 80.
    pub fn mass(self, mass: impl Into<Number>) -> Self {
        Self { mass: mass.into(), ..self }
    }

    /// Which shapes it meets. It always meets other agents.
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// The `[x, z]` that it walks to. With none, it stands.
    pub fn goal(self, goal: [impl Into<Number>; 2]) -> Self {
        Self { goal: Some(goal.map(Into::into)), ..self }
    }

    /// Up to 65,535 waypoints before the goal, as `[x, z]`. Each is passed when it is within 0.5 m.
    pub fn via<T: Into<Number>>(self, waypoints: impl IntoIterator<Item = [T; 2]>) -> Self {
        Self { via: waypoints.into_iter().map(|point| point.map(Into::into)).collect(), ..self }
    }

    pub(crate) fn check(&self, id: BodyId) -> Result<(Stride, Profile, Option<Route>), Error> {
        let position = input::position("position", self.position)?;
        let sizes = [self.radius, self.height, self.speed, self.mass];
        let profile = check_profile(id, sizes, self.step_height, self.filter.words())?;
        if self.goal.is_none() && !self.via.is_empty() {
            return Err(Error::invalid("via", "has no effect without a goal"));
        }
        let route =
            self.goal.map(|goal| check_route(goal, self.via.iter().copied())).transpose()?;
        Ok((Stride { position, ..Stride::default() }, profile, route))
    }
}

pub(super) fn check_profile(
    id: BodyId,
    [radius, height, speed, mass]: [Number; 4],
    step_height: Option<Number>,
    filter: [u32; 3],
) -> Result<Profile, Error> {
    let radius = input::scalar_near("radius", radius, 0.01..=10.0)?;
    let height = input::scalar_near("height", height, 0.01..=100.0)?;
    let step_height = match step_height {
        Some(step) => {
            input::scalar_near("step_height", step, 0.001..=(height * float(0.5)).to_f64())?
        }
        None => float(0.3).min(height / float(3.0)),
    };
    let (speed, mass) = (check_speed(speed)?, input::scalar_near("mass", mass, 0.001..=1e6)?);
    Ok(Profile {
        id: id.get(),
        radius,
        height,
        step_height,
        speed,
        mass,
        filter,
        ..Profile::default()
    })
}

pub(crate) fn check_speed(speed: Number) -> Result<Float32, Error> {
    input::scalar("speed", speed, 0.0..=100.0)
}

/// A preferred velocity in raw units.
#[inline]
pub(crate) fn check_preferred([x, z]: [Number; 2]) -> Result<[i32; 2], Error> {
    let part = |part| input::distance("velocities", part, -100.0..=100.0).map(|raw| raw as i32);
    Ok([part(x)?, part(z)?])
}

pub(crate) fn check_route(
    goal: [Number; 2],
    via: impl IntoIterator<Item = [Number; 2]>,
) -> Result<Route, Error> {
    let point = |field: &'static str, [x, z]: [Number; 2]| {
        let [x, _, z] = input::position(field, [x, Number::new(0.0), z].into())?.raw();
        Ok([x, z])
    };
    let most = ("via", MOST_WAYPOINTS as usize);
    let mut points = input::at_most(most, via, |waypoint| point("via", waypoint))?;
    points.push(point("goal", goal)?);
    Ok(points.into())
}

//! Adding, steering and reading crowd agents.

use std::fmt;

use isostep_kernels::convert::{metres, raw_distance};
use isostep_kernels::crowd::{Profile, Stride};
use isostep_math::{Distance, Mass, Number, Position, Speed, Vector, Velocity};

use super::World;
use crate::agents::{check_preferred, check_route, check_speed};
use crate::{AgentDef, BodyId, Error, input};

impl World {
    /// Adds a crowd agent. It is not a body, but its id is from the same counter, and
    /// [`remove_body`](Self::remove_body), [`set_position`](Self::set_position),
    /// [`set_velocity`](Self::set_velocity) and [`apply_impulse`](Self::apply_impulse) take it.
    ///
    /// # Errors
    /// If a value is out of range, or the id is in use.
    pub fn add_agent(&mut self, def: AgentDef) -> Result<BodyId, Error> {
        input::check_float_environment()?;
        let id = self.check_new_id(def.id)?;
        let (stride, profile, route) = def.check(id)?;
        self.agents.add(stride, profile, route);
        self.bodies.last_id = self.bodies.last_id.max(id.get());
        Ok(id)
    }

    /// Sends an agent straight to `goal`, which is `[x, z]`.
    ///
    /// # Errors
    /// If no agent has the id, or the goal is out of range.
    pub fn set_goal(&mut self, agent: BodyId, goal: [impl Into<Number>; 2]) -> Result<(), Error> {
        self.set_goal_via(agent, goal, [[0; 2]; 0])
    }

    /// As [`set_goal`](Self::set_goal), by way of waypoints. See [`AgentDef::via`].
    ///
    /// # Errors
    /// If no agent has the id, a point is out of range, or there are too many.
    pub fn set_goal_via<T: Into<Number>>(
        &mut self,
        agent: BodyId,
        goal: [impl Into<Number>; 2],
        waypoints: impl IntoIterator<Item = [T; 2]>,
    ) -> Result<(), Error> {
        let slot = self.agents.slot(agent)?;
        let via = waypoints.into_iter().map(|point| point.map(Into::into));
        self.agents.set_route(slot, Some(check_route(goal.map(Into::into), via)?));
        Ok(())
    }

    /// See [`AgentDef::speed`].
    ///
    /// # Errors
    /// If no agent has the id, or the speed is out of range.
    pub fn set_agent_speed(
        &mut self,
        agent: BodyId,
        speed: impl Into<Number>,
    ) -> Result<(), Error> {
        input::check_float_environment()?;
        let slot = self.agents.slot(agent)?;
        self.agents.profiles[slot].speed = check_speed(speed.into())?;
        self.agents.refresh(slot);
        Ok(())
    }

    /// Gives each agent the `[x, z]` velocity that it keeps to from now on, as far as others let it.
    /// That ends its route. An agent that is listed twice takes the later one.
    ///
    /// ```
    /// # use isostep::{AgentDef, Rules, World, math::Position};
    /// # let mut world = World::new(Rules::default())?;
    /// let ids = [0, 2].map(|x| world.add_agent(AgentDef::default().at([x, 0, 0])).unwrap());
    /// world.set_preferred_velocities(&ids, &[[0.0, 1.5], [0.0, -1.5]])?;
    /// world.step()?;
    ///
    /// let mut positions = [Position::ORIGIN; 2];
    /// world.read_agent_positions(&ids, &mut positions)?;
    /// assert!(positions[0].to_f64()[2] > 0.0 && positions[1].to_f64()[2] < 0.0);
    /// # Ok::<(), isostep::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the lengths differ, an id names no agent, or a component is beyond ±100 m/s.
    pub fn set_preferred_velocities<T: Into<Number> + Copy>(
        &mut self,
        agents: &[BodyId],
        velocities: &[[T; 2]],
    ) -> Result<(), Error> {
        input::check_length("velocities", velocities.len(), agents.len(), "agents")?;
        let mut changes = Vec::with_capacity(agents.len());
        for (index, (rank, &[x, z])) in self.agents.ranks_of(agents).zip(velocities).enumerate() {
            let preferred = check_preferred([x.into(), z.into()]);
            let preferred = preferred.map_err(|error| input::in_item(error, index))?;
            changes.push((rank.map_err(Error::UnknownAgent)? as u32, preferred));
        }
        self.agents.set_preferred(&changes);
        Ok(())
    }

    /// An agent as it is now.
    ///
    /// # Errors
    /// If no agent has the id.
    #[inline]
    pub fn agent(&self, agent: BodyId) -> Result<Agent<'_>, Error> {
        let slot = self.agents.slot(agent)?;
        Ok(Agent { stride: &self.agents.strides[slot], profile: &self.agents.profiles[slot] })
    }

    /// The number of agents.
    pub fn agent_count(&self) -> usize {
        self.agents.len()
    }

    /// Every agent's id, rising.
    pub fn agent_ids(&self) -> Vec<BodyId> {
        self.agents.by_id().into_iter().map(|(id, _)| id).collect()
    }

    /// Fills `positions` with the feet of the agents. It is quickest for agents that are listed in
    /// the order they were added.
    ///
    /// # Errors
    /// If the lengths differ, or an id names no agent. The slice may then be partly filled.
    pub fn read_agent_positions(
        &self,
        agents: &[BodyId],
        positions: &mut [Position],
    ) -> Result<(), Error> {
        self.read_agents(agents, ("positions", positions), |stride| stride.position)
    }

    /// As [`read_agent_positions`](Self::read_agent_positions), for [`Agent::velocity`].
    ///
    /// # Errors
    /// As for `read_agent_positions`.
    pub fn read_agent_velocities(
        &self,
        agents: &[BodyId],
        velocities: &mut [Velocity],
    ) -> Result<(), Error> {
        self.read_agents(agents, ("velocities", velocities), velocity_of)
    }

    fn read_agents<T>(
        &self,
        agents: &[BodyId],
        (field, values): (&'static str, &mut [T]),
        read: impl Fn(&Stride) -> T,
    ) -> Result<(), Error> {
        input::check_length(field, values.len(), agents.len(), "agents")?;
        for (rank, value) in self.agents.ranks_of(agents).zip(values) {
            *value = read(self.agents.stride_in_turn(rank.map_err(Error::UnknownAgent)?));
        }
        Ok(())
    }

    pub(super) fn teleport_agent(&mut self, slot: usize, position: Vector) -> Result<(), Error> {
        let position = input::position("position", position)?;
        let stride = &mut self.agents.strides[slot];
        let velocity = velocity_of(stride);
        *stride = Stride {
            position,
            velocity,
            leg: stride.leg,
            flags: stride.flags,
            ..Stride::default()
        };
        stride.set(Stride::GROUNDED, false);
        self.agents.refresh(slot);
        Ok(())
    }

    pub(super) fn set_agent_velocity(
        &mut self,
        slot: usize,
        velocity: Vector,
    ) -> Result<(), Error> {
        self.launch_agent(slot, input::rate("velocity", velocity)?);
        Ok(())
    }

    pub(super) fn kick_agent(&mut self, slot: usize, impulse: Vector) -> Result<(), Error> {
        input::check_float_environment()?;
        let impulse = input::vector("impulse", impulse, -1e27..=1e27)?;
        let mut velocity = velocity_of(&self.agents.strides[slot]).raw();
        for (raw, impulse) in velocity.iter_mut().zip(impulse.to_array()) {
            let change = impulse / self.agents.profiles[slot].mass;
            let range = -input::RATE_LIMIT..=input::RATE_LIMIT;
            input::derived(
                "impulse",
                "the velocity that it gives",
                metres((*raw).into()) + change,
                range,
            )?;
            *raw = within_range(i64::from(*raw) + raw_distance(change));
        }
        self.launch_agent(slot, velocity);
        Ok(())
    }

    /// Sets the velocity in the world. A rise in its y takes the agent off the ground.
    fn launch_agent(&mut self, slot: usize, [x, y, z]: [i32; 3]) {
        let stride = &mut self.agents.strides[slot];
        if y > stride.velocity.raw()[1].max(0) {
            (stride.ground, stride.carried, stride.footing) = (0, [0; 2], 0);
            stride.set(Stride::GROUNDED, false);
        }
        let over_ground =
            |raw: i32, carried: i32| within_range(i64::from(raw) - i64::from(carried));
        let [along_x, along_z] = stride.carried;
        stride.velocity = Velocity::from_raw([over_ground(x, along_x), y, over_ground(z, along_z)]);
    }
}

/// A sum of two raw velocities, as one. Only an agent that races over racing ground reaches the limit.
#[inline]
fn within_range(raw: i64) -> i32 {
    raw.clamp(-2047 << 20, 2047 << 20) as i32
}

#[inline]
fn velocity_of(stride: &Stride) -> Velocity {
    let ([x, y, z], [along_x, along_z]) = (stride.velocity.raw(), stride.carried);
    let sum = |own: i32, carried: i32| within_range(i64::from(own) + i64::from(carried));
    Velocity::from_raw([sum(x, along_x), y, sum(z, along_z)])
}

/// A view of one crowd agent.
#[derive(Clone, Copy)]
pub struct Agent<'a> {
    stride: &'a Stride,
    profile: &'a Profile,
}

impl Agent<'_> {
    /// Its id.
    pub fn id(&self) -> BodyId {
        BodyId::new(self.profile.id)
    }

    /// Where its feet are.
    #[inline]
    pub fn position(&self) -> Position {
        self.stride.position
    }

    /// Its velocity in the world, with that of whatever carries it.
    #[inline]
    pub fn velocity(&self) -> Velocity {
        velocity_of(self.stride)
    }

    /// The radius of its cylinder.
    pub fn radius(&self) -> Distance {
        Distance::from_raw(raw_distance(self.profile.radius))
    }

    /// From its feet to the top of its head.
    pub fn height(&self) -> Distance {
        Distance::from_raw(raw_distance(self.profile.height))
    }

    /// See [`AgentDef::speed`].
    pub fn speed(&self) -> Speed {
        Speed::from_raw(raw_distance(self.profile.speed))
    }

    /// What bodies feel of it.
    pub fn mass(&self) -> Mass {
        Mass::new(self.profile.mass)
    }

    /// Whether it ended the last step standing on something.
    pub fn is_grounded(&self) -> bool {
        self.stride.has(Stride::GROUNDED)
    }

    /// How many waypoints of its route it has passed.
    pub fn waypoints_passed(&self) -> usize {
        self.stride.leg.into()
    }

    /// Whether it has come within its radius of its present goal.
    pub fn has_arrived(&self) -> bool {
        self.stride.has(Stride::ARRIVED)
    }
}

impl fmt::Debug for Agent<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Agent");
        fields.field("id", &self.id()).field("position", &self.position());
        fields.field("velocity", &self.velocity()).finish_non_exhaustive()
    }
}

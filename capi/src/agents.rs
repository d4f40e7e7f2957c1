//! Crowd agents.

use std::mem::MaybeUninit;

use isostep::{AgentDef, BodyId};

use crate::lists::list;
use crate::poses::ids;
use crate::status::{IsostepStatus, fill, given, offer};
use crate::values::{IsostepBodyId, IsostepFilter, IsostepFlat, IsostepVec3, When};
use crate::world::{IsostepWorld, change, read};

/// Describes a crowd agent. Start from `isostep_agent_def_default`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct IsostepAgentDef {
    /// Zero takes the next of the world's counter.
    pub id: IsostepBodyId,
    /// Of its feet.
    pub position: IsostepVec3,
    pub radius: f64,
    pub height: f64,
    /// Zero takes 0.3, or a third of its height if that is less.
    pub step_height: f64,
    pub speed: f64,
    pub mass: f64,
    /// Which shapes it meets.
    pub filter: IsostepFilter,
}

/// An agent as it is now.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct IsostepAgent {
    /// Of its feet.
    pub position: IsostepVec3,
    pub velocity: IsostepVec3,
    pub waypoints_passed: u32,
    pub grounded: bool,
    pub arrived: bool,
}

impl IsostepAgentDef {
    fn get(&self) -> AgentDef {
        AgentDef::default()
            .when(self.id != 0, |def| def.id(BodyId::new(self.id)))
            .at(self.position)
            .radius(self.radius)
            .height(self.height)
            .speed(self.speed)
            .mass(self.mass)
            .when(self.step_height != 0.0, |def| def.step_height(self.step_height))
            .filter(self.filter.into())
    }
}

/// A person who stands at the origin.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_agent_def_default() -> IsostepAgentDef {
    IsostepAgentDef {
        id: 0,
        position: IsostepVec3::default(),
        radius: 0.3,
        height: 1.8,
        step_height: 0.0,
        speed: 1.4,
        mass: 80.0,
        filter: IsostepFilter::default(),
    }
}

/// Adds an agent, which stands until it has a goal or a velocity. `isostep_body_remove` removes it.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_agent_add(
    world: Option<&mut IsostepWorld>,
    def: Option<&IsostepAgentDef>,
    id: Option<&mut MaybeUninit<IsostepBodyId>>,
) -> IsostepStatus {
    change(world, |world| offer(id, world.add_agent(given("def", def)?.get())?.get()))
}

/// Sends an agent to a goal, by way of `count` waypoints.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isostep_agent_set_goal(
    world: Option<&mut IsostepWorld>,
    agent: IsostepBodyId,
    goal: IsostepFlat,
    waypoints: *const IsostepFlat,
    count: usize,
) -> IsostepStatus {
    change(world, |world| {
        // SAFETY: the caller keeps the rule for lists.
        let waypoints = unsafe { list("waypoints", waypoints, count) }?;
        let via = waypoints.iter().map(|point| point.get());
        Ok(world.set_goal_via(BodyId::new(agent), goal.get(), via)?)
    })
}

/// Sets how fast it walks to a goal.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_agent_set_speed(
    world: Option<&mut IsostepWorld>,
    agent: IsostepBodyId,
    speed: f64,
) -> IsostepStatus {
    change(world, |world| Ok(world.set_agent_speed(BodyId::new(agent), speed)?))
}

/// Gives each of `count` agents a velocity to keep to, in place of its route.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isostep_agents_set_preferred_velocities(
    world: Option<&mut IsostepWorld>,
    agents: *const IsostepBodyId,
    velocities: *const IsostepFlat,
    count: usize,
) -> IsostepStatus {
    change(world, |world| {
        // SAFETY: the caller keeps the rule for lists.
        let agents = unsafe { list("agents", agents, count) }?;
        // SAFETY: the caller keeps the rule for lists.
        let velocities = unsafe { list("velocities", velocities, count) }?;
        let velocities: Vec<_> = velocities.iter().map(|velocity| velocity.get()).collect();
        Ok(world.set_preferred_velocities(&ids(agents), &velocities)?)
    })
}

/// Reads an agent.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_agent_get(
    world: Option<&IsostepWorld>,
    agent: IsostepBodyId,
    state: Option<&mut MaybeUninit<IsostepAgent>>,
) -> IsostepStatus {
    read(world, |world| {
        let agent = world.agent(BodyId::new(agent))?;
        fill("state", state, || {
            Ok(IsostepAgent {
                position: agent.position().to_f64().into(),
                velocity: agent.velocity().to_f64().into(),
                waypoints_passed: agent.waypoints_passed() as u32,
                grounded: agent.is_grounded(),
                arrived: agent.has_arrived(),
            })
        })
    })
}

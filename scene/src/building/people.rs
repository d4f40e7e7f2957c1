//! Translates a scene's characters and agents into the engine's, and engine errors back.

use isostep::{AgentDef, BodyId, CharacterDef, World};

use super::builder::Builder;
use super::refusals::refusal;
use super::workshop::filter;
use crate::description::{Agent, Character, Contents, Traits};
use crate::place::Fault;

pub(crate) fn add_all(world: &mut World, scene: &Contents) -> Result<(), Fault> {
    for (index, character) in scene.characters.iter().enumerate() {
        let added = world.add_character(character_def(character));
        added.map_err(|error| {
            character_refusal(&error, character).within_entry("character", index)
        })?;
    }
    for (index, agent) in scene.agents.iter().enumerate() {
        let added = world.add_agent(agent_def(agent));
        added.map_err(|error| refusal(&error).within_entry("agent", index))?;
    }
    Ok(())
}

fn character_def(character: &Character) -> CharacterDef {
    CharacterDef::default()
        .id(BodyId::new(character.id))
        .at(character.position)
        .radius(character.radius)
        .height(character.height)
        .max_slope(character.max_slope_degrees.to_radians())
        .step_height(character.step_height)
        .walk(character.walk)
        .maybe(character.snap_distance, CharacterDef::snap_distance)
        .maybe(character.skin, CharacterDef::skin)
        .maybe(character.mass, CharacterDef::mass)
        .maybe(character.strength, CharacterDef::strength)
        .filter(filter(character.sieve))
}

/// The engine speaks of the slope in radians.
fn character_refusal(error: &isostep::Error, character: &Character) -> Fault {
    if error.field() != Some("max_slope") {
        return refusal(error);
    }
    let cause = format!("must be from 0 to 89, not {:?}", character.max_slope_degrees);
    Fault::new(cause).within("max_slope_degrees")
}

fn agent_def(agent: &Agent) -> AgentDef {
    let Traits { step_height, mass, sieve } = agent.traits.as_deref().copied().unwrap_or_default();
    AgentDef::default()
        .id(BodyId::new(agent.id))
        .at(agent.position)
        .radius(agent.radius)
        .height(agent.height)
        .speed(agent.speed)
        .maybe(agent.goal, AgentDef::goal)
        .via(agent.via.iter().copied())
        .maybe(step_height, AgentDef::step_height)
        .maybe(mass, AgentDef::mass)
        .filter(filter(sieve))
}

//! The `character` and `agent` tables.

use super::node::Node;
use super::shape::{SIEVE_KEYS, sieve};
use super::table::Table;
use super::values::{id, list, number, numbers};
use crate::description::{Agent, Character, Traits};
use crate::place::Fault;

const COMMON_KEYS: &[&str] = &["id", "position", "radius", "height", "step_height", "mass"];
const CHARACTER_KEYS: &[&str] = &["max_slope_degrees", "walk", "snap_distance", "skin", "strength"];
const AGENT_KEYS: &[&str] = &["goal", "via", "speed"];

pub(super) fn character(node: Node<'_>) -> Result<Character, Fault> {
    let table = Table::open(node)?;
    table.allow_only("a character", &[COMMON_KEYS, CHARACTER_KEYS, SIEVE_KEYS])?;
    let mut character = Character::new([0.0; 3], [0.0; 2]);
    table.update("id", id, &mut character.id)?;
    table.update("position", numbers, &mut character.position)?;
    table.update("radius", number, &mut character.radius)?;
    table.update("height", number, &mut character.height)?;
    table.update("max_slope_degrees", number, &mut character.max_slope_degrees)?;
    table.update("step_height", number, &mut character.step_height)?;
    table.update("walk", numbers, &mut character.walk)?;
    Ok(Character {
        snap_distance: table.optional("snap_distance", number)?,
        skin: table.optional("skin", number)?,
        mass: table.optional("mass", number)?,
        strength: table.optional("strength", number)?,
        sieve: sieve(&table)?,
        ..character
    })
}

pub(super) fn agent(node: Node<'_>) -> Result<Agent, Fault> {
    let table = Table::open(node)?;
    table.allow_only("an agent", &[COMMON_KEYS, AGENT_KEYS, SIEVE_KEYS])?;
    let mut agent = Agent::new([0.0; 3], table.optional("goal", numbers)?);
    table.update("id", id, &mut agent.id)?;
    table.update("position", numbers, &mut agent.position)?;
    table.update("radius", number, &mut agent.radius)?;
    table.update("height", number, &mut agent.height)?;
    table.update("speed", number, &mut agent.speed)?;
    table.update("via", |node| list(node, numbers).map(Vec::into), &mut agent.via)?;
    let traits = Traits {
        step_height: table.optional("step_height", number)?,
        mass: table.optional("mass", number)?,
        sieve: sieve(&table)?,
    };
    agent.traits = (traits != Traits::default()).then(|| Box::new(traits));
    Ok(agent)
}

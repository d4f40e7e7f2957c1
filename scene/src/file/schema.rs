//! The top level of a scene file, and its `world` table.

use super::library::Library;
use super::node::Node;
use super::source::Section;
use super::table::{Table, repeated_key, unknown_key, unsupported};
use super::values::{choice, entries, flag, frame, number, numbers, unsigned};
use super::{body, command, ids, query};
use crate::description::{Combine, Contents, Settings};
use crate::place::Fault;

const KEYS: [&str; 9] =
    ["version", "world", "body", "command", "joint", "character", "agent", "cloth", "query"];

/// Gathers a scene from its sections, in whatever order they come.
#[derive(Default)]
pub(super) struct Reader {
    contents: Contents,
    seen: [bool; KEYS.len()],
}

impl Reader {
    pub fn read(&mut self, section: &Section<'_>, library: &mut Library) -> Result<(), Fault> {
        let key = section.key;
        let Some(index) = KEYS.iter().position(|&known| known == key) else {
            return Err(unknown_key(key, "a scene", KEYS));
        };
        let continues = section.may_continue && matches!(key, "body" | "command" | "query");
        if std::mem::replace(&mut self.seen[index], true) && !continues {
            return Err(repeated_key(key));
        }
        self.read_value(key, section.node, library).map_err(|fault| fault.within(key))
    }

    fn read_value(
        &mut self,
        key: &str,
        node: Node<'_>,
        library: &mut Library,
    ) -> Result<(), Fault> {
        let Contents { settings, bodies, commands, queries } = &mut self.contents;
        match key {
            "version" => check_version(node)?,
            "world" => *settings = read_world(node)?,
            "body" => {
                for entry in entries(node, key)? {
                    let body = body::read(entry, bodies.last(), library);
                    bodies.push(body.map_err(|fault| fault.within(bodies.len()))?);
                }
            }
            "command" => {
                for entry in entries(node, key)? {
                    let command = command::read(entry);
                    commands.push(command.map_err(|fault| fault.within(commands.len()))?);
                }
            }
            "query" => {
                for entry in entries(node, key)? {
                    let query = query::read(entry, library);
                    queries.push(query.map_err(|fault| fault.within(queries.len()))?);
                }
            }
            _ if entries(node, key).is_ok_and(|entries| entries.is_empty()) => {}
            _ => return Err(unsupported(&format!("`{key}` is"))),
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Contents, Fault> {
        ids::number_bodies(&mut self.contents.bodies)?;
        ids::check_commands(&self.contents)?;
        ids::check_queries(&self.contents)?;
        Ok(self.contents)
    }
}

fn check_version(node: Node<'_>) -> Result<(), Fault> {
    match unsigned(node)? {
        1 => Ok(()),
        other => Err(Fault::new(format!("only version 1 can be read, not version {other}"))),
    }
}

const WORLD_KEYS: &[&str] = &[
    "gravity",
    "hz",
    "substeps",
    "collision_passes",
    "sleep",
    "frames",
    "restitution_combine",
    "max_speed",
    "max_angular_speed",
    "contact_hz",
    "contact_damping",
    "push_speed",
    "margin",
    "reuse_distance",
    "sleep_speed",
    "sleep_time",
];

fn read_world(node: Node<'_>) -> Result<Settings, Fault> {
    let table = Table::open(node)?;
    table.allow_only("the world", &[WORLD_KEYS])?;
    let mut world = Settings {
        max_speed: table.optional("max_speed", number)?,
        max_angular_speed: table.optional("max_angular_speed", number)?,
        contact_hz: table.optional("contact_hz", number)?,
        contact_damping: table.optional("contact_damping", number)?,
        push_speed: table.optional("push_speed", number)?,
        margin: table.optional("margin", number)?,
        reuse_distance: table.optional("reuse_distance", number)?,
        sleep_speed: table.optional("sleep_speed", number)?,
        sleep_time: table.optional("sleep_time", number)?,
        ..Settings::default()
    };
    table.update("gravity", numbers, &mut world.gravity)?;
    table.update("hz", unsigned, &mut world.hz)?;
    table.update("substeps", unsigned, &mut world.substeps)?;
    table.update("collision_passes", unsigned, &mut world.collision_passes)?;
    table.update("sleep", flag, &mut world.sleep)?;
    table.update("frames", frame, &mut world.frames)?;
    let combine = |node| choice(node, &[("max", Combine::Max), ("min", Combine::Min)]);
    table.update("restitution_combine", combine, &mut world.restitution_combine)?;
    Ok(world)
}

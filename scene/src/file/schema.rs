//! The top level of a scene file, and its `world` table.

use super::library::Library;
use super::node::Node;
use super::source::Section;
use super::table::{Table, repeated_key, unknown_key};
use super::values::{choice, entries, flag, frame, number, numbers, unsigned};
use super::{body, command, ids, joint, particles, people, query};
use crate::description::{Combine, Contents, Settings};
use crate::place::Fault;

const KEYS: [&str; 12] = [
    "version",
    "world",
    "body",
    "command",
    "joint",
    "character",
    "agent",
    "cloth",
    "rope",
    "particles",
    "link",
    "query",
];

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
        let continues = section.may_continue && !matches!(key, "version" | "world");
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
        let Contents {
            settings,
            bodies,
            characters,
            agents,
            joints,
            sets,
            links,
            commands,
            queries,
            ..
        } = &mut self.contents;
        let ([cloths, ropes, loose], list) = (sets, (key, node));
        match key {
            "version" => check_version(node)?,
            "world" => *settings = read_world(node)?,
            "body" => extend(bodies, list, |node, last| body::read(node, last, library))?,
            "character" => extend(characters, list, |node, _| people::character(node))?,
            "agent" => extend(agents, list, |node, _| people::agent(node))?,
            "joint" => extend(joints, list, joint::read)?,
            "cloth" => extend(cloths, list, |node, _| particles::cloth(node, library))?,
            "rope" => extend(ropes, list, |node, _| particles::rope(node, library))?,
            "particles" => extend(loose, list, |node, _| particles::loose(node, library))?,
            "link" => extend(links, list, |node, _| particles::link(node))?,
            "command" => extend(commands, list, |node, _| command::read(node))?,
            "query" => extend(queries, list, |node, _| query::read(node, library))?,
            _ => unreachable!("`{key}` is among the keys, and has no reader"),
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Contents, Fault> {
        ids::settle(&mut self.contents)?;
        super::limits::check(&self.contents)?;
        Ok(self.contents)
    }
}

/// Adds a section's entries to `list`. `read` also gets the entry before the one that it reads.
fn extend<T>(
    list: &mut Vec<T>,
    (key, node): (&str, Node<'_>),
    mut read: impl FnMut(Node<'_>, Option<&T>) -> Result<T, Fault>,
) -> Result<(), Fault> {
    for entry in entries(node, key)? {
        let entry = read(entry, list.last()).map_err(|fault| fault.within(list.len()))?;
        list.push(entry);
    }
    Ok(())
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
    "exact_joints",
    "particle_steps",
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
        exact_joints: table.optional("exact_joints", number)?,
        particle_steps: table.optional("particle_steps", unsigned)?,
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

//! The `command` table.

use super::node::Node;
use super::table::Table;
use super::values::{choice, frame, id, numbers};
use crate::description::{Action, Command};
use crate::place::Fault;

/// What a type of command takes as its `value`.
#[derive(Clone, Copy)]
enum Takes {
    Nothing(Action),
    Vector(fn([f64; 3]) -> Action),
    Quaternion(fn([f64; 4]) -> Action),
}

const TYPES: &[(&str, Takes)] = &[
    ("remove", Takes::Nothing(Action::Remove)),
    ("set_position", Takes::Vector(Action::SetPosition)),
    ("set_rotation", Takes::Quaternion(Action::SetRotation)),
    ("set_velocity", Takes::Vector(Action::SetVelocity)),
    ("set_angular_velocity", Takes::Vector(Action::SetAngularVelocity)),
    ("impulse", Takes::Vector(Action::Impulse)),
    ("angular_impulse", Takes::Vector(Action::AngularImpulse)),
    ("force", Takes::Vector(Action::Force)),
    ("torque", Takes::Vector(Action::Torque)),
];

pub(super) fn read(node: Node<'_>) -> Result<Command, Fault> {
    let table = Table::open(node)?;
    table.allow_only("a command", &[&["frame", "type", "body", "value"]])?;
    let action = match table.required("type", |node| choice(node, TYPES))? {
        Takes::Nothing(action) => {
            table.optional::<()>("value", |_| Err(Fault::new("this command takes no value")))?;
            action
        }
        Takes::Vector(action) => action(table.required("value", numbers)?),
        Takes::Quaternion(action) => action(table.required("value", numbers)?),
    };
    Ok(Command {
        frame: table.required("frame", frame)?,
        body: table.required("body", id)?,
        action,
    })
}

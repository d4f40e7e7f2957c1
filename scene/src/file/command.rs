//! The `command` table.

use super::joint::motor;
use super::node::Node;
use super::table::{Table, missing_key};
use super::values::{choice, frame, id, numbers};
use crate::description::{Action, Command, JointAction, Order};
use crate::place::Fault;

/// What a type of command acts on, and what it takes as its `value`.
#[derive(Clone, Copy)]
enum Type {
    Remove,
    Vector(fn([f64; 3]) -> Action),
    Quaternion(fn([f64; 4]) -> Action),
    RemoveJoint,
    SetMotor,
}

const TYPES: &[(&str, Type)] = &[
    ("remove", Type::Remove),
    ("set_position", Type::Vector(Action::SetPosition)),
    ("set_rotation", Type::Quaternion(Action::SetRotation)),
    ("set_velocity", Type::Vector(Action::SetVelocity)),
    ("set_angular_velocity", Type::Vector(Action::SetAngularVelocity)),
    ("impulse", Type::Vector(Action::Impulse)),
    ("angular_impulse", Type::Vector(Action::AngularImpulse)),
    ("force", Type::Vector(Action::Force)),
    ("torque", Type::Vector(Action::Torque)),
    ("remove_joint", Type::RemoveJoint),
    ("set_motor", Type::SetMotor),
];

pub(super) fn read(node: Node<'_>) -> Result<Command, Fault> {
    let table = Table::open(node)?;
    table.allow_only("a command", &[&["frame", "type", "body", "joint", "value"]])?;
    let no_value =
        || table.optional::<()>("value", |_| Err(Fault::new("this command takes no value")));
    let subject = |key, other| {
        let mistaken = |_| Err(Fault::new(format!("this type of command takes a `{key}`")));
        table.optional::<()>(other, mistaken)?;
        table.optional(key, id)?.ok_or_else(|| missing_key(key))
    };
    let on_body = |action| Ok::<_, Fault>(Order::Body(subject("body", "joint")?, action));
    let on_joint = |action| Ok::<_, Fault>(Order::Joint(subject("joint", "body")?, action));
    let order = match table.required("type", |node| choice(node, TYPES))? {
        Type::Remove => no_value().and_then(|_| on_body(Action::Remove)),
        Type::Vector(action) => on_body(action(table.required("value", numbers)?)),
        Type::Quaternion(action) => on_body(action(table.required("value", numbers)?)),
        Type::RemoveJoint => no_value().and_then(|_| on_joint(JointAction::Remove)),
        Type::SetMotor => on_joint(JointAction::SetMotor(table.optional("value", motor)?)),
    }?;
    Ok(Command { frame: table.required("frame", frame)?, order })
}

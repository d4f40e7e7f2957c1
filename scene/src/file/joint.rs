//! The `joint` table, and the `motor` table within it or within a command.

use std::sync::Arc;

use isostep::JointKind;

use super::node::Node;
use super::table::Table;
use super::values::{choice, flag, id, number, numbers};
use crate::description::{Degrees, Goal, Joint, Motor, Terms, UNNUMBERED};
use crate::place::Fault;

const JOINT_KEYS: &[&str] = &[
    "id",
    "type",
    "a",
    "b",
    "anchor_a",
    "anchor_b",
    "axis",
    "limits",
    "limits_degrees",
    "swing_limit",
    "swing_limit_degrees",
    "length",
    "compliance",
    "damping",
    "angular_compliance",
    "angular_damping",
    "motor",
    "break_force",
    "break_torque",
    "collide",
];

const MOTOR_KEYS: &[&str] = &[
    "speed",
    "speed_degrees",
    "target",
    "target_degrees",
    "max_force",
    "max_speed",
    "max_speed_degrees",
    "compliance",
    "damping",
];

const KINDS: &[(&str, JointKind)] = &[
    ("ball", JointKind::Ball),
    ("distance", JointKind::Distance),
    ("hinge", JointKind::Hinge),
    ("slider", JointKind::Slider),
    ("fixed", JointKind::Fixed),
];

/// Reads one joint. It shares the terms of the `previous` one if they are the same.
pub(super) fn read(node: Node<'_>, previous: Option<&Joint>) -> Result<Joint, Fault> {
    let table = Table::open(node)?;
    table.allow_only("a joint", &[JOINT_KEYS])?;
    let kind = table.required("type", |node| choice(node, KINDS))?;
    let amount = |key| table.optional(key, number);
    let terms = Terms {
        axis: table.optional("axis", numbers)?,
        limits: angles(&table, ["limits", "limits_degrees"], numbers)?,
        swing_limit: angle(&table, ["swing_limit", "swing_limit_degrees"])?,
        length: amount("length")?,
        compliance: amount("compliance")?.unwrap_or(0.0),
        damping: amount("damping")?.unwrap_or(0.0),
        angular_compliance: amount("angular_compliance")?.unwrap_or(0.0),
        angular_damping: amount("angular_damping")?.unwrap_or(0.0),
        motor: table.optional("motor", motor)?,
        break_force: amount("break_force")?,
        break_torque: amount("break_torque")?,
        collide: table.optional("collide", flag)?.unwrap_or(false),
        degrees: Degrees::among(|key| table.has(key)),
    };
    check_degrees(terms.degrees, kind)?;
    if let Some(motor) = terms.motor {
        check_degrees(motor.degrees, kind).map_err(|fault| fault.within("motor"))?;
    }
    Ok(Joint {
        id: table.optional("id", id)?.unwrap_or(UNNUMBERED),
        kind,
        bodies: [table.required("a", id)?, table.required("b", id)?],
        anchors: [table.optional("anchor_a", numbers)?, table.optional("anchor_b", numbers)?],
        terms: match previous {
            Some(previous) if *previous.terms == terms => Arc::clone(&previous.terms),
            _ => Arc::new(terms),
        },
    })
}

pub(super) fn motor(node: Node<'_>) -> Result<Motor, Fault> {
    let table = Table::open(node)?;
    table.allow_only("a motor", &[MOTOR_KEYS])?;
    let speed = angle(&table, ["speed", "speed_degrees"])?;
    let goal = match (speed, angle(&table, ["target", "target_degrees"])?) {
        (Some(speed), None) => Goal::Speed(speed),
        (None, Some(target)) => Goal::Target(target),
        _ => return Err(Fault::new("a motor takes either a `speed` or a `target`")),
    };
    let mut motor = Motor::new(goal, table.required("max_force", number)?);
    motor.max_speed = angle(&table, ["max_speed", "max_speed_degrees"])?;
    motor.degrees = Degrees::among(|key| table.has(key));
    table.update("compliance", number, &mut motor.compliance)?;
    table.update("damping", number, &mut motor.damping)?;
    Ok(motor)
}

/// Refuses degrees on a joint whose coordinate is not an angle.
pub(super) fn check_degrees(degrees: Degrees, kind: JointKind) -> Result<(), Fault> {
    match degrees.keys().next() {
        Some(key) if !Joint::turns(kind) => {
            Err(Fault::new("degrees apply only to a hinge or a ball joint").within(key))
        }
        _ => Ok(()),
    }
}

fn angle(table: &Table<'_>, keys: [&str; 2]) -> Result<Option<f64>, Fault> {
    Ok(angles(table, keys, |node| number(node).map(|one| [one]))?.map(|[one]| one))
}

/// The value of the `plain` key, or that of its twin in `degrees` as radians.
fn angles<const N: usize>(
    table: &Table<'_>,
    [plain, degrees]: [&str; 2],
    read: fn(Node<'_>) -> Result<[f64; N], Fault>,
) -> Result<Option<[f64; N]>, Fault> {
    if table.has(plain) {
        table.forbid(&[degrees], plain)?;
        return table.optional(plain, read);
    }
    Ok(table.optional(degrees, read)?.map(|angles| angles.map(f64::to_radians)))
}

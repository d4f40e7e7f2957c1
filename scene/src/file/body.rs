//! The `body` table.

use std::sync::Arc;

use super::library::Library;
use super::node::Node;
use super::shape;
use super::table::Table;
use super::values::{axes, choice, entries, flag, id, number, numbers};
use crate::description::{Body, Kind, Mass, Shape};
use crate::place::Fault;

const BODY_KEYS: &[&str] = &[
    "id",
    "kind",
    "position",
    "rotation",
    "velocity",
    "angular_velocity",
    "lock_rotation",
    "lock_translation",
    "linear_damping",
    "angular_damping",
    "gravity_scale",
    "gyroscopic",
    "mass",
    "center_of_mass",
    "inertia",
    "inertia_rotation",
    "ccd",
    "steer",
    "shape",
];

const KINDS: &[(&str, Kind)] =
    &[("dynamic", Kind::Dynamic), ("static", Kind::Static), ("kinematic", Kind::Kinematic)];

/// Reads one body. It shares the shapes of the `previous` one if they are the same, as they mostly
/// are in a large scene.
pub(super) fn read(
    node: Node<'_>,
    previous: Option<&Body>,
    library: &mut Library,
) -> Result<Body, Fault> {
    let table = Table::open(node)?;
    table.allow_only("a body", &[BODY_KEYS])?;

    let shapes = table.optional("shape", |node| read_shapes(node, library))?.unwrap_or_default();
    let shapes = match previous {
        Some(previous) if *previous.shapes == *shapes => Arc::clone(&previous.shapes),
        _ => shapes.into(),
    };
    let mut body = Body::new(Kind::Dynamic, [0.0; 3], shapes);
    table.update("id", id, &mut body.id)?;
    table.update("kind", |node| choice(node, KINDS), &mut body.kind)?;
    table.update("position", numbers, &mut body.position)?;
    table.update("rotation", numbers, &mut body.rotation)?;
    table.update("velocity", numbers, &mut body.velocity)?;
    table.update("angular_velocity", numbers, &mut body.angular_velocity)?;
    table.update("lock_rotation", axes, &mut body.lock_rotation)?;
    table.update("lock_translation", axes, &mut body.lock_translation)?;
    table.update("linear_damping", number, &mut body.linear_damping)?;
    table.update("angular_damping", number, &mut body.angular_damping)?;
    table.update("gravity_scale", number, &mut body.gravity_scale)?;
    table.update("ccd", flag, &mut body.ccd)?;
    body.gyroscopic = table.optional("gyroscopic", flag)?;
    body.steer = table.optional("steer", numbers)?;

    let mass = Mass {
        mass: table.optional("mass", number)?,
        center: table.optional("center_of_mass", numbers)?,
        inertia: table.optional("inertia", numbers)?,
        inertia_rotation: table.optional("inertia_rotation", numbers)?,
    };
    // The engine would make do with 1 kg, which suits a body under construction but not a file.
    let is_massless =
        mass.mass.is_none() && body.shapes.iter().all(|shape| shape.density == 0.0 || shape.sensor);
    if body.kind == Kind::Dynamic && is_massless {
        let cause = "a dynamic body needs a shape with a density above 0 that is not a sensor, or \
                     a `mass`";
        return Err(Fault::new(cause).within("shape"));
    }
    if body.kind == Kind::Static && body.steer.is_some() {
        return Err(Fault::new("a static body cannot be steered").within("steer"));
    }
    body.mass = (mass != Mass::default()).then(|| Box::new(mass));
    Ok(body)
}

fn read_shapes(node: Node<'_>, library: &mut Library) -> Result<Vec<Shape>, Fault> {
    let read = |(index, entry): (usize, _)| {
        shape::read(entry, library).map_err(|fault| fault.within(index))
    };
    entries(node, "body.shape")?.into_iter().enumerate().map(read).collect()
}

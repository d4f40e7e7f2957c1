//! The `body` table and its `shape` tables.

use std::sync::Arc;

use super::node::Node;
use super::table::{Table, missing_key, unsupported};
use super::values::{axes, choice, entries, flag, id, number, numbers, unsigned};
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
pub(super) fn read(node: Node<'_>, previous: Option<&Body>) -> Result<Body, Fault> {
    let table = Table::open(node)?;
    table.allow_only("a body", &[BODY_KEYS])?;
    table.optional("ccd", |node| off(node, "continuous collision is"))?;

    let shapes = table.optional("shape", read_shapes)?.unwrap_or_default();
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
    body.gyroscopic = table.optional("gyroscopic", flag)?;
    body.steer = table.optional("steer", numbers)?;

    let mass = Mass {
        mass: table.optional("mass", number)?,
        center: table.optional("center_of_mass", numbers)?,
        inertia: table.optional("inertia", numbers)?,
        inertia_rotation: table.optional("inertia_rotation", numbers)?,
    };
    // The engine would make do with 1 kg, which suits a body under construction but not a file.
    let is_massless = mass.mass.is_none() && body.shapes.iter().all(|shape| shape.density == 0.0);
    if body.kind == Kind::Dynamic && is_massless {
        let cause = "a dynamic body needs a shape with a density above 0, or a `mass`";
        return Err(Fault::new(cause).within("shape"));
    }
    if body.kind == Kind::Static && body.steer.is_some() {
        return Err(Fault::new("a static body cannot be steered").within("steer"));
    }
    body.mass = (mass != Mass::default()).then(|| Box::new(mass));
    Ok(body)
}

/// A flag of the format that this version can honour only when it is false.
fn off(node: Node<'_>, feature: &str) -> Result<(), Fault> {
    if flag(node)? { Err(unsupported(feature)) } else { Ok(()) }
}

const SHAPE_KEYS: &[&str] = &[
    "type",
    "position",
    "rotation",
    "density",
    "friction",
    "static_friction",
    "restitution",
    "sensor",
    "layers",
    "mask",
    "group",
];

#[derive(Clone, Copy)]
enum Form {
    Sphere,
    Box,
    Capsule,
}

fn read_form(node: Node<'_>) -> Result<Form, Fault> {
    const PRESENT: &[(&str, Form)] =
        &[("sphere", Form::Sphere), ("box", Form::Box), ("capsule", Form::Capsule)];
    const RESERVED: [&str; 7] =
        ["cylinder", "cone", "hull", "mesh", "heightfield", "cluster", "sdf"];
    choice(node, PRESENT).map_err(|unknown| {
        match choice(node, &RESERVED.map(|name| (name, name))) {
            Ok(name) => unsupported(&format!("the shape `{name}` is")),
            Err(_) => unknown,
        }
    })
}

fn read_shapes(node: Node<'_>) -> Result<Vec<Shape>, Fault> {
    let entries = entries(node, "body.shape")?.into_iter().enumerate();
    entries.map(|(index, entry)| read_shape(entry).map_err(|fault| fault.within(index))).collect()
}

fn read_shape(node: Node<'_>) -> Result<Shape, Fault> {
    let table = Table::open(node)?;
    let allow = |owner, sizes| table.allow_only(owner, &[sizes, SHAPE_KEYS]);
    let mut shape = match table.optional("type", read_form)? {
        Some(Form::Sphere) => {
            allow("a sphere", &["radius"])?;
            Shape::sphere(table.required("radius", number)?)
        }
        Some(Form::Box) => {
            allow("a box", &["half_extents"])?;
            Shape::cuboid(table.required("half_extents", numbers)?)
        }
        Some(Form::Capsule) => {
            allow("a capsule", &["half_height", "radius"])?;
            let half_height = table.required("half_height", number)?;
            Shape::capsule(half_height, table.required("radius", number)?)
        }
        None => {
            allow("a shape", &["radius", "half_extents", "half_height"])?;
            return Err(missing_key("type"));
        }
    };
    table.optional("sensor", |node| off(node, "sensors are"))?;
    table.update("position", numbers, &mut shape.position)?;
    table.update("rotation", numbers, &mut shape.rotation)?;
    table.update("density", number, &mut shape.density)?;
    table.update("friction", number, &mut shape.friction)?;
    table.update("restitution", number, &mut shape.restitution)?;
    shape.static_friction = table.optional("static_friction", number)?;
    shape.layers = table.optional("layers", unsigned)?;
    shape.mask = table.optional("mask", unsigned)?;
    shape.group = table.optional("group", unsigned)?;
    Ok(shape)
}

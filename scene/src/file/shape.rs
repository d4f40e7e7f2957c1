//! The `shape` table, of a body or of a query.

use super::geometry;
use super::library::Library;
use super::node::Node;
use super::table::{Table, missing_key};
use super::values::{choice, flag, number, numbers, unsigned};
use crate::description::{Geometry, Shape, Sieve};
use crate::place::Fault;

pub(super) const SIEVE_KEYS: &[&str] = &["layers", "mask", "group"];

const COMMON_KEYS: &[&str] = &[
    "type",
    "position",
    "rotation",
    "density",
    "friction",
    "static_friction",
    "restitution",
    "sensor",
];

/// A `type` of shape.
#[derive(Clone, Copy)]
struct Form {
    /// What messages call it.
    owner: &'static str,
    keys: &'static [&'static str],
    read: fn(&Table<'_>, &mut Library) -> Result<Geometry, Fault>,
}

const UPRIGHT: &[&str] = &["half_height", "radius"];

#[rustfmt::skip]
const FORMS: &[(&str, Form)] = &[
    ("sphere", Form { owner: "a sphere", keys: &["radius"], read: sphere }),
    ("box", Form { owner: "a box", keys: &["half_extents"], read: cuboid }),
    ("capsule", Form { owner: "a capsule", keys: UPRIGHT, read: capsule }),
    ("cylinder", Form { owner: "a cylinder", keys: UPRIGHT, read: cylinder }),
    ("cone", Form { owner: "a cone", keys: UPRIGHT, read: cone }),
    ("hull", Form { owner: "a hull", keys: &["points", "file", "scale"], read: geometry::hull }),
    ("mesh", Form {
        owner: "a mesh",
        keys: &["vertices", "triangles", "file", "scale"],
        read: geometry::mesh,
    }),
    ("heightfield", Form {
        owner: "a height field",
        keys: &["heights", "file", "cell_size", "height_scale"],
        read: geometry::height_field,
    }),
    ("cluster", Form {
        owner: "a cluster",
        keys: &["points", "file", "scale", "radius"],
        read: geometry::cluster,
    }),
    ("sdf", Form {
        owner: "a distance field",
        keys: &["vertices", "triangles", "file", "scale", "samples", "voxel_size"],
        read: geometry::sdf,
    }),
];

pub(super) fn read(node: Node<'_>, library: &mut Library) -> Result<Shape, Fault> {
    let table = Table::open(node)?;
    let Some(form) = table.optional("type", |node| choice(node, FORMS))? else {
        let keys: Vec<_> = FORMS.iter().flat_map(|(_, form)| form.keys).copied().collect();
        table.allow_only("a shape", &[&keys, COMMON_KEYS, SIEVE_KEYS])?;
        return Err(missing_key("type"));
    };
    table.allow_only(form.owner, &[form.keys, COMMON_KEYS, SIEVE_KEYS])?;
    let mut shape = Shape::new((form.read)(&table, library)?);
    table.update("position", numbers, &mut shape.position)?;
    table.update("rotation", numbers, &mut shape.rotation)?;
    table.update("density", number, &mut shape.density)?;
    table.update("friction", number, &mut shape.friction)?;
    table.update("restitution", number, &mut shape.restitution)?;
    table.update("sensor", flag, &mut shape.sensor)?;
    shape.static_friction = table.optional("static_friction", number)?;
    shape.sieve = sieve(&table)?;
    Ok(shape)
}

pub(super) fn sieve(table: &Table<'_>) -> Result<Sieve, Fault> {
    Ok(Sieve {
        layers: table.optional("layers", unsigned)?,
        mask: table.optional("mask", unsigned)?,
        group: table.optional("group", unsigned)?,
    })
}

fn sphere(table: &Table<'_>, _: &mut Library) -> Result<Geometry, Fault> {
    Ok(Geometry::Sphere { radius: table.required("radius", number)? })
}

fn cuboid(table: &Table<'_>, _: &mut Library) -> Result<Geometry, Fault> {
    Ok(Geometry::Box { half_extents: table.required("half_extents", numbers)? })
}

fn upright(table: &Table<'_>) -> Result<(f64, f64), Fault> {
    Ok((table.required("half_height", number)?, table.required("radius", number)?))
}

fn capsule(table: &Table<'_>, _: &mut Library) -> Result<Geometry, Fault> {
    upright(table).map(|(half_height, radius)| Geometry::Capsule { half_height, radius })
}

fn cylinder(table: &Table<'_>, _: &mut Library) -> Result<Geometry, Fault> {
    upright(table).map(|(half_height, radius)| Geometry::Cylinder { half_height, radius })
}

fn cone(table: &Table<'_>, _: &mut Library) -> Result<Geometry, Fault> {
    upright(table).map(|(half_height, radius)| Geometry::Cone { half_height, radius })
}

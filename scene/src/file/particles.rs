//! The `cloth`, `rope`, `particles` and `link` tables.

use super::geometry;
use super::library::Library;
use super::limits::MOST_PARTICLES;
use super::node::{Node, Value};
use super::shape::{SIEVE_KEYS, sieve};
use super::table::Table;
use super::values::{array, entries, flag, id, list, number, numbers, unsigned, whole};
use crate::description::{Attachment, Link, ParticleSet, Pattern, Placed, Sheet, Tie};
use crate::import::Model;
use crate::place::Fault;
use crate::shared::Shared;

const SET_KEYS: &[&str] = &[
    "id",
    "mass",
    "pinned",
    "velocity",
    "linear_damping",
    "gravity_scale",
    "friction",
    "self_collision",
    "wind",
    "drag",
    "queryable",
    "attach",
];
const FABRIC_KEYS: &[&str] = &["thickness", "compliance", "bend_compliance", "damping"];
const SHEET_KEYS: &[&str] = &["origin", "u", "v", "resolution", "shear_compliance"];
const MESH_KEYS: &[&str] = &["vertices", "triangles"];
const LINE_KEYS: &[&str] = &["from", "to", "resolution"];
const MODEL_KEYS: &[&str] = &["file", "scale", "position", "rotation"];
const TIE_KEYS: &[&str] = &["length", "compliance", "damping", "slack"];

pub(super) fn cloth(node: Node<'_>, library: &mut Library) -> Result<ParticleSet, Fault> {
    let table = Table::open(node)?;
    let keys = [SHEET_KEYS, MESH_KEYS, MODEL_KEYS, FABRIC_KEYS, SET_KEYS, SIEVE_KEYS];
    table.allow_only("a cloth", &keys)?;
    let pattern = if let Some(key) = ["file", "vertices"].into_iter().find(|key| table.has(key)) {
        table.forbid(SHEET_KEYS, key)?;
        Pattern::Mesh(placed(&table, geometry::surface(&table, library)?)?)
    } else {
        let vector = |key| table.required(key, numbers);
        let (origin, u, v) = (vector("origin")?, vector("u")?, vector("v")?);
        table.forbid(&[MESH_KEYS, MODEL_KEYS].concat(), "origin")?;
        let resolution = table.required("resolution", |node| array(node, resolution))?;
        Pattern::Sheet(Sheet { origin, u, v, resolution })
    };
    read_set(&table, "cloth", pattern)
}

pub(super) fn rope(node: Node<'_>, library: &mut Library) -> Result<ParticleSet, Fault> {
    let table = Table::open(node)?;
    let keys = [&["points"], LINE_KEYS, MODEL_KEYS, FABRIC_KEYS, SET_KEYS, SIEVE_KEYS];
    table.allow_only("a rope", &keys)?;
    let pattern = if let Some(key) = ["file", "points"].into_iter().find(|key| table.has(key)) {
        table.forbid(LINE_KEYS, key)?;
        Pattern::Rope(placed(&table, geometry::points(&table, library)?)?)
    } else {
        let ends = [table.required("from", numbers)?, table.required("to", numbers)?];
        table.forbid(MODEL_KEYS, "from")?;
        Pattern::Line { ends, resolution: table.required("resolution", resolution)? }
    };
    read_set(&table, "rope", pattern)
}

pub(super) fn loose(node: Node<'_>, library: &mut Library) -> Result<ParticleSet, Fault> {
    let table = Table::open(node)?;
    let keys = [&["points", "radius", "velocities"], MODEL_KEYS, SET_KEYS, SIEVE_KEYS];
    table.allow_only("a set of particles", &keys)?;
    let points = placed(&table, geometry::points(&table, library)?)?;
    let count = points.model.vertices.len();
    let velocities = table.optional("velocities", |node| match list(node, numbers)? {
        all if all.len() == count => Ok(all),
        some => Err(Value::Number(some.len() as f64).mismatch(&format!("{count}, one a point"))),
    })?;
    if velocities.is_some() {
        table.forbid(&["velocity"], "velocities")?;
    }
    let velocities = velocities.unwrap_or_default();
    read_set(&table, "particles", Pattern::Loose { points, velocities })
}

pub(super) fn link(node: Node<'_>) -> Result<Link, Fault> {
    let table = Table::open(node)?;
    table.allow_only("a link", &[&["a", "b"], TIE_KEYS])?;
    let end = |node: Node<'_>| match node.value()? {
        Value::List(items) if items.len() == 2 => Ok((
            id(items[0]).map_err(|fault| fault.within(0))?,
            unsigned(items[1]).map_err(|fault| fault.within(1))?,
        )),
        other => Err(other.mismatch("a list of a set's id and a particle's index")),
    };
    Ok(Link { ends: [table.required("a", end)?, table.required("b", end)?], tie: tie(&table)? })
}

/// Refuses an index that a set of `count` particles does not have.
pub(super) fn check_index(index: u32, count: u64) -> Result<u32, Fault> {
    if u64::from(index) < count {
        return Ok(index);
    }
    Err(Fault::new(format!("there is no particle {index}: {count} count from 0")))
}

/// The keys that do not make the pattern. `header` is the name of the table's list.
fn read_set(table: &Table<'_>, header: &str, pattern: Pattern) -> Result<ParticleSet, Fault> {
    let mut set = ParticleSet::new(pattern);
    let count = set.count();
    table.update("id", id, &mut set.id)?;
    table.update("mass", number, &mut set.mass)?;
    table.update("radius", number, &mut set.radius)?;
    table.update("thickness", |node| Ok(number(node)? / 2.0), &mut set.radius)?;
    table.update("pinned", |node| indices(node, count), &mut set.pinned)?;
    table.update("velocity", numbers, &mut set.velocity)?;
    table.update("compliance", number, &mut set.compliance)?;
    table.update("damping", number, &mut set.damping)?;
    table.update("linear_damping", number, &mut set.linear_damping)?;
    table.update("gravity_scale", number, &mut set.gravity_scale)?;
    table.update("friction", number, &mut set.friction)?;
    table.update("self_collision", flag, &mut set.self_collision)?;
    table.update("queryable", flag, &mut set.queryable)?;
    set.shear_compliance = table.optional("shear_compliance", number)?;
    set.bend_compliance = table.optional("bend_compliance", number)?;
    set.wind = table.optional("wind", numbers)?;
    set.drag = table.optional("drag", number)?;
    if set.drag.is_some() && set.wind.is_none() {
        let cause = "has no effect without `wind`; still air is `wind = [0, 0, 0]`";
        return Err(Fault::new(cause).within("drag"));
    }
    set.sieve = sieve(table)?;
    let attachments = |node| {
        let read =
            |(index, entry): (usize, _)| attachment(entry, count).map_err(|f| f.within(index));
        entries(node, &format!("{header}.attach"))?.into_iter().enumerate().map(read).collect()
    };
    table.update("attach", attachments, &mut set.attachments)?;
    Ok(set)
}

fn attachment(node: Node<'_>, count: u64) -> Result<Attachment, Fault> {
    let table = Table::open(node)?;
    table.allow_only("an attachment", &[&["particles", "body", "anchor"], TIE_KEYS])?;
    Ok(Attachment {
        particles: table.required("particles", |node| indices(node, count))?,
        body: table.required("body", id)?,
        anchor: table.optional("anchor", numbers)?,
        tie: tie(&table)?,
    })
}

fn tie(table: &Table<'_>) -> Result<Tie, Fault> {
    let mut tie = Tie { length: table.optional("length", number)?, ..Tie::default() };
    table.update("compliance", number, &mut tie.compliance)?;
    table.update("damping", number, &mut tie.damping)?;
    table.update("slack", flag, &mut tie.slack)?;
    Ok(tie)
}

fn indices(node: Node<'_>, count: u64) -> Result<Vec<u32>, Fault> {
    list(node, |node| check_index(unsigned(node)?, count))
}

fn resolution(node: Node<'_>) -> Result<u32, Fault> {
    whole(node, 2..=MOST_PARTICLES).map(|count| count as u32)
}

fn placed(table: &Table<'_>, model: Shared<Model>) -> Result<Placed, Fault> {
    let mut placed = Placed::as_it_lies(model);
    table.update("position", numbers, &mut placed.position)?;
    table.update("rotation", unit_quaternion, &mut placed.rotation)?;
    Ok(placed)
}

fn unit_quaternion(node: Node<'_>) -> Result<[f64; 4], Fault> {
    let given: [f64; 4] = numbers(node)?;
    let largest = given.iter().fold(0.0, |largest, part| part.abs().max(largest));
    if largest == 0.0 {
        return Err(Fault::new("a rotation of length 0 has no meaning; none is [0, 0, 0, 1]"));
    }
    // Scaled first, so that no square overflows or vanishes.
    let scaled = given.map(|part| part / largest);
    let length = scaled.iter().map(|part| part * part).sum::<f64>().sqrt();
    Ok(scaled.map(|part| part / length))
}

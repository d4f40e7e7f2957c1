//! The keys of shapes that are made of many numbers, written in the scene or kept in a file.

use super::library::Library;
use super::node::{Node, Value};
use super::table::Table;
use super::values::{array, list, number, numbers, one_or_each, unsigned};
use crate::description::Geometry;
use crate::import::{Grid, Model, has_extension};
use crate::place::Fault;
use crate::shared::Shared;

pub(super) fn hull(table: &Table<'_>, library: &mut Library) -> Result<Geometry, Fault> {
    Ok(Geometry::Hull { model: points(table, library)? })
}

pub(super) fn cluster(table: &Table<'_>, library: &mut Library) -> Result<Geometry, Fault> {
    let radius = table.required("radius", number)?;
    Ok(Geometry::Cluster { model: points(table, library)?, radius })
}

pub(super) fn mesh(table: &Table<'_>, library: &mut Library) -> Result<Geometry, Fault> {
    Ok(Geometry::Mesh { model: surface(table, library)? })
}

pub(super) fn sdf(table: &Table<'_>, library: &mut Library) -> Result<Geometry, Fault> {
    let voxel_size = table.required("voxel_size", number)?;
    if !table.has("samples") {
        return Ok(Geometry::Sdf { model: surface(table, library)?, voxel_size });
    }
    table.forbid(&["vertices", "triangles", "file", "scale"], "samples")?;
    let (counts, samples) = table.required("samples", |node| block(node, number))?;
    Ok(Geometry::SampledSdf { counts, samples: Shared::new(samples, None), voxel_size })
}

pub(super) fn height_field(table: &Table<'_>, library: &mut Library) -> Result<Geometry, Fault> {
    let scale = table.optional("height_scale", number)?;
    let cell_size = table.optional("cell_size", one_or_each)?;
    let missing = |key, why| Fault::new(format!("the key `{key}` is missing{why}"));
    let (grid, why) = if let Some(path) = table.optional("file", |node| library.path(node))? {
        table.forbid(&["heights"], "file")?;
        let grid = library.grid(&path, scale)?;
        if !has_extension(&path, "png") {
            (grid, ": the file gives none, or gives it in degrees")
        } else if scale.is_some() {
            (grid, ": an image gives none")
        } else {
            return Err(missing("height_scale", ": it gives the height of an image's white"));
        }
    } else {
        let ([columns, _], heights) = or_file(table, "heights", |node| block(node, height))?;
        let grid = Grid { columns, heights, cell_size: None };
        (Shared::new(grid.scaled(scale.unwrap_or(1.0)), None), "")
    };
    let cell_size = cell_size.or(grid.cell_size).ok_or_else(|| missing("cell_size", why))?;
    Ok(Geometry::HeightField { grid, cell_size })
}

pub(super) fn points(table: &Table<'_>, library: &mut Library) -> Result<Shared<Model>, Fault> {
    model(table, library, &["points"], || {
        let vertices = or_file(table, "points", |node| list(node, numbers))?;
        Ok(Model { vertices, triangles: Vec::new() })
    })
}

pub(super) fn surface(table: &Table<'_>, library: &mut Library) -> Result<Shared<Model>, Fault> {
    let model = model(table, library, &["vertices", "triangles"], || {
        let vertices = or_file(table, "vertices", |node| list(node, numbers))?;
        let count = vertices.len();
        let index = |node: Node<'_>| match unsigned(node)? {
            index if (index as usize) < count => Ok(index),
            index => Err(Fault::new(format!("there is no vertex {index}: {count} count from 0"))),
        };
        let triangles =
            table.required("triangles", |node| list(node, |node| array(node, index)))?;
        Ok(Model { vertices, triangles })
    })?;
    match model.file() {
        Some(file) if model.triangles.is_empty() => {
            Err(Fault::new(format!("{file}: the file has no faces")).within("file"))
        }
        _ => Ok(model),
    }
}

/// The model in `file`, or else the one that `inline` reads from `inline_keys`.
fn model(
    table: &Table<'_>,
    library: &mut Library,
    inline_keys: &[&str],
    inline: impl FnOnce() -> Result<Model, Fault>,
) -> Result<Shared<Model>, Fault> {
    let scale = table.optional("scale", |node| match one_or_each::<3>(node)? {
        scale if scale.contains(&0.0) => Err(Fault::new("a scale of 0 would leave nothing")),
        scale => Ok(scale),
    })?;
    match table.optional("file", |node| library.path(node))? {
        Some(path) => table.forbid(inline_keys, "file").and_then(|()| library.model(&path, scale)),
        None => Ok(Shared::new(inline()?.scaled(scale.unwrap_or([1.0; 3])), None)),
    }
}

/// A key that is needed because there is no `file`.
fn or_file<T>(
    table: &Table<'_>,
    key: &str,
    read: impl FnOnce(Node<'_>) -> Result<T, Fault>,
) -> Result<T, Fault> {
    table.optional(key, read)?.ok_or_else(|| Fault::new(format!("give either `{key}` or `file`")))
}

fn height(node: Node<'_>) -> Result<Option<f64>, Fault> {
    match node.value()? {
        Value::Number(height) if height.is_finite() => Ok(Some(height)),
        Value::Text(text) if text.trim().eq_ignore_ascii_case("hole") => Ok(None),
        other => Err(other.mismatch("a finite number or \"hole\"")),
    }
}

/// Lists within lists, `N` deep, that are all alike. Their lengths come innermost first.
fn block<T, const N: usize>(
    node: Node<'_>,
    read: fn(Node<'_>) -> Result<T, Fault>,
) -> Result<([usize; N], Vec<T>), Fault> {
    let (mut lengths, mut values) = ([None; N], Vec::new());
    unfold(node, &mut lengths, &mut |node| read(node).map(|value| values.push(value)))?;
    Ok((lengths.map(|length| length.unwrap_or(0)), values))
}

fn unfold(
    node: Node<'_>,
    lengths: &mut [Option<usize>],
    take: &mut dyn FnMut(Node<'_>) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let Some((length, inner)) = lengths.split_last_mut() else { return take(node) };
    let found = list(node, |item| unfold(item, inner, take))?.len();
    match *length.get_or_insert(found) {
        _ if found < 2 => Err(Fault::new(format!("expected a list of 2 or more, found {found}"))),
        first if first != found => {
            Err(Fault::new(format!("expected a list of {first}, like the first, found {found}")))
        }
        _ => Ok(()),
    }
}

//! Large geometry, which shapes share.

use std::mem::MaybeUninit;

use isostep::{Cluster, HeightField, Hull, Mesh, Sdf, ShapeDef};

use crate::lists::list;
use crate::status::{Failure, ISOSTEP_INVALID, IsostepStatus, fill, given, guard};
use crate::values::IsostepVec3;
use crate::world::destroy;

/// A hull, mesh, height field, cluster or distance field. Any number of shapes and worlds can use it,
/// and they keep it alive after it is destroyed.
pub struct IsostepGeometry(Built);

enum Built {
    /// Kept as it is, so that a distance field can be baked from it.
    Mesh(Mesh),
    Other(ShapeDef),
}

impl IsostepGeometry {
    pub fn shape(&self) -> ShapeDef {
        match &self.0 {
            Built::Mesh(mesh) => ShapeDef::mesh(mesh),
            Built::Other(shape) => shape.clone(),
        }
    }
}

/// Three indices from zero, counter-clockwise from outside.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct IsostepTriangle {
    pub a: u32,
    pub b: u32,
    pub c: u32,
}

/// Makes the convex hull of some points.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isostep_geometry_hull(
    points: *const IsostepVec3,
    count: usize,
    geometry: Option<&mut MaybeUninit<Box<IsostepGeometry>>>,
) -> IsostepStatus {
    guard(|| {
        // SAFETY: the caller keeps the rule for lists.
        let points = unsafe { list("points", points, count) }?;
        let hull = Hull::new(points.iter().copied())?;
        fill("geometry", geometry, || {
            Ok(Box::new(IsostepGeometry(Built::Other(ShapeDef::hull(&hull)))))
        })
    })
}

/// Makes a triangle mesh. For a dynamic body it must be closed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isostep_geometry_mesh(
    vertices: *const IsostepVec3,
    vertex_count: usize,
    triangles: *const IsostepTriangle,
    triangle_count: usize,
    geometry: Option<&mut MaybeUninit<Box<IsostepGeometry>>>,
) -> IsostepStatus {
    guard(|| {
        // SAFETY: the caller keeps the rule for lists.
        let vertices = unsafe { list("vertices", vertices, vertex_count) }?;
        // SAFETY: the caller keeps the rule for lists.
        let triangles = unsafe { list("triangles", triangles, triangle_count) }?;
        let corners = triangles.iter().map(|it| [it.a, it.b, it.c]);
        let mesh = Mesh::new(vertices.iter().copied(), corners)?;
        fill("geometry", geometry, || Ok(Box::new(IsostepGeometry(Built::Mesh(mesh)))))
    })
}

/// Makes a height field. Height `i + columns * k` is at `(i * dx, height, k * dz)`, and NaN is a
/// hole.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isostep_geometry_height_field(
    heights: *const f64,
    count: usize,
    columns: usize,
    dx: f64,
    dz: f64,
    geometry: Option<&mut MaybeUninit<Box<IsostepGeometry>>>,
) -> IsostepStatus {
    guard(|| {
        // SAFETY: the caller keeps the rule for lists.
        let heights = unsafe { list("heights", heights, count) }?;
        let heights = heights.iter().map(|&height| (!height.is_nan()).then_some(height));
        let field = HeightField::with_holes(columns, heights, [dx, dz])?;
        fill("geometry", geometry, || {
            Ok(Box::new(IsostepGeometry(Built::Other(ShapeDef::height_field(&field)))))
        })
    })
}

/// Makes a cluster of spheres.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isostep_geometry_cluster(
    points: *const IsostepVec3,
    count: usize,
    radius: f64,
    geometry: Option<&mut MaybeUninit<Box<IsostepGeometry>>>,
) -> IsostepStatus {
    guard(|| {
        // SAFETY: the caller keeps the rule for lists.
        let points = unsafe { list("points", points, count) }?;
        let cluster = Cluster::new(points.iter().copied(), radius)?;
        fill("geometry", geometry, || {
            Ok(Box::new(IsostepGeometry(Built::Other(ShapeDef::cluster(&cluster)))))
        })
    })
}

/// Bakes a signed distance field from a closed mesh.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_geometry_sdf(
    mesh: Option<&IsostepGeometry>,
    voxel_size: f64,
    geometry: Option<&mut MaybeUninit<Box<IsostepGeometry>>>,
) -> IsostepStatus {
    guard(|| {
        let Built::Mesh(mesh) = &given("mesh", mesh)?.0 else {
            return Err(Failure(ISOSTEP_INVALID, "mesh: is geometry of another kind".into()));
        };
        let sdf = Sdf::from_mesh(mesh, voxel_size)?;
        fill("geometry", geometry, || {
            Ok(Box::new(IsostepGeometry(Built::Other(ShapeDef::sdf(&sdf)))))
        })
    })
}

/// Frees a handle, which may be null.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_geometry_destroy(geometry: Option<Box<IsostepGeometry>>) {
    destroy(geometry);
}

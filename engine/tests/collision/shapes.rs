//! Geometry for the tests.

use crate::support::*;

pub fn corners(half: V) -> Vec<V> {
    (0..8).map(|i| [0, 1, 2].map(|axis| half[axis] * f64::from((i >> axis & 1) * 2 - 1))).collect()
}

pub const CUBE_TRIANGLES: [[u32; 3]; 12] = [
    [0, 2, 1],
    [1, 2, 3],
    [4, 5, 6],
    [5, 7, 6],
    [0, 1, 4],
    [1, 5, 4],
    [2, 6, 3],
    [3, 6, 7],
    [0, 4, 2],
    [2, 4, 6],
    [1, 3, 5],
    [3, 7, 5],
];

pub fn box_mesh(half: V) -> Mesh {
    Mesh::new(corners(half), CUBE_TRIANGLES).unwrap()
}

/// Two triangles in the plane x = 0.
pub fn pane(half: f64) -> ShapeDef {
    let vertices = [[0.0, -half, -half], [0.0, half, -half], [0.0, -half, half], [0.0, half, half]];
    ShapeDef::mesh(&Mesh::new(vertices, [[0, 1, 2], [1, 3, 2]]).unwrap())
}

/// A square of `cells` a side that starts at the origin.
pub fn field(cells: usize, cell: f64, height: impl Fn(f64, f64) -> f64) -> ShapeDef {
    let at = |i: usize| height((i % (cells + 1)) as f64 * cell, (i / (cells + 1)) as f64 * cell);
    let heights = (0..(cells + 1).pow(2)).map(at);
    ShapeDef::height_field(&HeightField::new(cells + 1, heights, [cell, cell]).unwrap())
}

/// One of each shape that can move, all with half extents of `size`.
pub fn movable(size: f64) -> Vec<(&'static str, ShapeDef)> {
    let mesh = box_mesh([size; 3]);
    vec![
        ("sphere", ShapeDef::sphere(size)),
        ("box", ShapeDef::cuboid([size; 3])),
        ("capsule", ShapeDef::capsule(size / 2.0, size / 2.0)),
        ("cylinder", ShapeDef::cylinder(size, size)),
        ("cone", ShapeDef::cone(size, size)),
        ("hull", ShapeDef::hull(&Hull::new(corners([size; 3])).unwrap())),
        (
            "cluster",
            ShapeDef::cluster(&Cluster::new(corners([size / 2.0; 3]), size / 2.0).unwrap()),
        ),
        ("sdf", ShapeDef::sdf(&Sdf::from_mesh(&mesh, size / 4.0).unwrap())),
        ("mesh", ShapeDef::mesh(&mesh)),
    ]
}

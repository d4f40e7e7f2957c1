//! A small yard with an obstacle for each thing that characters do, for determinism tests and a
//! first look. Each walks along x in a lane of its own, and a wall stops it at the end.

use super::benchmarks::block;
use super::groups_for;
use super::yard::{Yard, dynamic};
use crate::description::{Body, Contents, Geometry, Kind, Shape};
use crate::import::{Grid, Model};
use crate::shared::Shared;

/// The characters of one yard.
pub(super) const YARD_CHARACTERS: usize = 8;

const WALK: [f64; 2] = [3.0, 0.0];

/// Size changes the number of yards.
pub(super) fn yards(size: usize) -> Contents {
    let mut scene = Contents::default();
    for index in 0..groups_for(size, YARD_CHARACTERS) {
        let yard = &mut Yard::new(&mut scene, index);
        yard.add(block([12.0, 2.0, 0.0], [0.5, 2.0, 25.0]));
        stairs(yard, -20.0);
        hills(yard, -14.0);
        ramp(yard, -6.0);
        turntable(yard, 2.0);
        crates(yard, 10.0);
        // Two meet, and one walks aslant into the wall and along it.
        yard.add_character([0.0, 0.0, 16.0], WALK);
        yard.add_character([4.0, 0.0, 16.1], [-1.0, 0.0]);
        yard.add_character([10.0, 0.0, 19.0], [3.0, 1.0]);
    }
    scene
}

/// It falls off the top.
fn stairs(yard: &mut Yard<'_>, z: f64) {
    for step in 1..=6 {
        let top = 0.2 * f64::from(step);
        yard.add(block([1.5 * top + 0.5, top / 2.0, z], [0.15, top / 2.0, 1.0]));
    }
    yard.add_character([0.0, 0.0, z], WALK);
}

fn hills(yard: &mut Yard<'_>, z: f64) {
    let heights = [0.0, 0.5, 0.2, 0.8, 0.0, 0.0, 0.3, 0.6, 1.0, 0.0].map(Some).into();
    let grid = Shared::new(Grid { columns: 5, heights, cell_size: None }, None);
    let field = Shape::new(Geometry::HeightField { grid, cell_size: [1.0, 3.0] });
    yard.add(Body::new(Kind::Static, [0.5, 0.0, z - 1.0], [field]));
    yard.add_character([0.0, 0.0, z], WALK);
}

/// It climbs one side of a hull, and slips down the other, which is too steep.
fn ramp(yard: &mut Yard<'_>, z: f64) {
    let side = [[0.0, 0.0], [2.0, 1.5], [2.75, 0.0]];
    let vertices = side.into_iter().flat_map(|[x, y]| [[x, y, -2.0], [x, y, 2.0]]).collect();
    let model = Shared::new(Model { vertices, triangles: Vec::new() }, None);
    yard.add(Body::new(Kind::Static, [0.5, 0.0, z], [Shape::new(Geometry::Hull { model })]));
    yard.add_character([0.0, 0.0, z], WALK);
}

fn turntable(yard: &mut Yard<'_>, z: f64) {
    let disc = Shape::new(Geometry::Cylinder { half_height: 0.1, radius: 2.5 });
    let body = Body::new(Kind::Kinematic, [3.0, 0.1, z], [disc]);
    yard.add(Body { angular_velocity: [0.0, 0.5, 0.0], ..body });
    yard.add_character([0.0, 0.0, z], WALK);
}

/// It crosses a loose board, and pushes one crate into another.
fn crates(yard: &mut Yard<'_>, z: f64) {
    yard.add(dynamic([1.0, 0.05, z], Shape::cuboid([0.4, 0.05, 0.5])));
    for x in [2.5, 3.5] {
        yard.add(dynamic([x, 0.4, z], Shape { density: 40.0, ..Shape::cuboid([0.4; 3]) }));
    }
    yard.add_character([0.0, 0.0, z], WALK);
}

//! A yard in which every movable shape falls on a floor of every shape.
//!
//! The floors stand in two rows, with their tops about a metre above the ground. In front of them
//! are a turntable, a slide, a sensor and two bullets.

use std::sync::Arc;

use super::yard::{LYING, Yard, dynamic};
use super::{groups_for, sine};
use crate::description::{Body, Contents, Geometry, Kind, Query, Question, Shape, Sieve};
use crate::import::{Grid, Model};
use crate::shared::Shared;

/// The moving bodies of one yard: nine on each of ten floors, and ten more.
pub(super) const YARD_BODIES: usize = 100;

/// The height field's place among the floors.
const HOLED_FLOOR: usize = 7;

const SENSOR: [f64; 3] = [0.0, 2.0, 8.0];

/// Size changes the number of yards. The queries look at the first.
pub(super) fn yards(size: usize) -> Contents {
    let mut scene = Contents { queries: queries(), ..Contents::default() };
    let floors = floors();
    let pieces = pieces().map(|geometry| Arc::<[Shape]>::from([Shape::new(geometry)]));
    let [dish, pane] = [dish(2.0), pane()];
    for index in 0..groups_for(size, YARD_BODIES) {
        let yard = &mut Yard::new(&mut scene, index);
        for (number, floor) in floors.iter().enumerate() {
            let [x, z] = plot(number);
            yard.add(Body::new(Kind::Static, [x, 1.0, z], Arc::clone(floor)));
            for (at, piece) in pieces.iter().enumerate() {
                let [dx, dz] = [at % 3, at / 3].map(|i| 1.4 * (i as f64 - 1.0));
                let body = Body::new(Kind::Dynamic, [x + dx, 1.9, z + dz], Arc::clone(piece));
                let rotation = [0.02 * at as f64, 0.1 * number as f64, 0.05, 1.0];
                yard.add(Body { rotation, angular_damping: 2.0, ..body });
            }
        }
        let [x, z] = plot(HOLED_FLOOR);
        yard.add(dynamic([x - 3.0, 2.0, z - 3.0], Shape::sphere(0.2)));
        turntable(yard, &dish);
        slide(yard);
        sensor(yard);
        bullets(yard, &pane);
    }
    scene
}

/// The middle of a floor, along x and z.
fn plot(floor: usize) -> [f64; 2] {
    [9.5 * ((floor % 5) as f64 - 2.0), 10.0 * (floor / 5) as f64 - 16.0]
}

fn at(position: [f64; 3], geometry: Geometry) -> Shape {
    Shape { position, ..Shape::new(geometry) }
}

fn model(vertices: Vec<[f64; 3]>, triangles: Vec<[u32; 3]>) -> Shared<Model> {
    Shared::new(Model { vertices, triangles }, None)
}

/// Points evenly spaced on a level circle, going from x towards z.
fn ring(count: usize, radius: f64, y: f64) -> impl Iterator<Item = [f64; 3]> {
    (0..count).map(move |i| [radius * sine(4 * i + count, 4 * count), y, radius * sine(i, count)])
}

/// A six-sided frustum.
fn frustum(top: f64, bottom: f64, half_height: f64) -> Geometry {
    let points = ring(6, top, half_height).chain(ring(6, bottom, -half_height));
    Geometry::Hull { model: model(points.collect(), Vec::new()) }
}

/// A closed mesh with a star for its outline and a point above and below, so it is not convex.
fn star() -> Shared<Model> {
    let outline = ring(8, 0.5, 0.0).zip(ring(8, 0.3, 0.0)).enumerate();
    let outline = outline.map(|(i, (tip, notch))| if i % 2 == 0 { tip } else { notch });
    let triangles = (0..8).flat_map(|i| [[8, (i + 1) % 8, i], [9, i, (i + 1) % 8]]);
    model(outline.chain([[0.0, 0.2, 0.0], [0.0, -0.2, 0.0]]).collect(), triangles.collect())
}

/// An open mesh that is flat in the middle and has a raised rim at `radius`.
fn dish(radius: f64) -> Shape {
    let vertices = ring(8, 0.7 * radius, 0.0).chain(ring(8, radius, 0.3)).chain([[0.0; 3]]);
    let triangles = (0..8).flat_map(|i| {
        let next = (i + 1) % 8;
        [[16, next, i], [i, next, 8 + i], [next, 8 + next, 8 + i]]
    });
    Shape::new(Geometry::Mesh { model: model(vertices.collect(), triangles.collect()) })
}

/// One upright triangle that faces along x.
fn pane() -> Shape {
    let vertices = vec![[0.0, 0.0, -2.0], [0.0, 0.0, 2.0], [0.0, 4.0, 0.0]];
    Shape::new(Geometry::Mesh { model: model(vertices, vec![[0, 1, 2]]) })
}

fn pieces() -> [Geometry; 9] {
    let corners = (0..8).map(|i| [1, 2, 4].map(|bit| if i & bit == 0 { -0.15 } else { 0.15 }));
    [
        Geometry::Sphere { radius: 0.3 },
        Geometry::Box { half_extents: [0.35, 0.2, 0.3] },
        Geometry::Capsule { half_height: 0.2, radius: 0.2 },
        Geometry::Cylinder { half_height: 0.2, radius: 0.35 },
        Geometry::Cone { half_height: 0.3, radius: 0.35 },
        frustum(0.25, 0.4, 0.2),
        Geometry::Mesh { model: star() },
        Geometry::Cluster { model: model(corners.collect(), Vec::new()), radius: 0.15 },
        Geometry::Sdf { model: star(), voxel_size: 0.05 },
    ]
}

/// Each has the middle of its top at about its body's origin.
fn floors() -> [Arc<[Shape]>; 10] {
    let tile = |x, z| Shape { position: [x, -0.5, z], ..Shape::cuboid([1.5, 0.5, 1.5]) };
    let log = at([0.0, -8.0, 0.0], Geometry::Capsule { half_height: 1.5, radius: 8.0 });
    let cone = at([0.0, -1.0, 0.0], Geometry::Cone { half_height: 1.0, radius: 3.5 });
    let cobbles = (0..169).map(|at| [f64::from(at % 13), 0.0, f64::from(at / 13)].map(|i| i / 2.0));
    let cobbles = Geometry::Cluster { model: model(cobbles.collect(), Vec::new()), radius: 0.4 };
    [
        [at([0.0, -12.0, 0.0], Geometry::Sphere { radius: 12.0 })].into(),
        [tile(-1.5, -1.5), tile(-1.5, 1.5), tile(1.5, -1.5), tile(1.5, 1.5)].into(),
        [Shape { rotation: LYING, ..log }].into(),
        [at([0.0, -0.5, 0.0], Geometry::Cylinder { half_height: 0.5, radius: 3.5 })].into(),
        [Shape { rotation: [1.0, 0.0, 0.0, 0.0], ..cone }].into(),
        [at([0.0, -0.5, 0.0], frustum(3.5, 4.0, 0.5))].into(),
        [dish(4.0)].into(),
        [at([-4.0, 0.0, -4.0], holed_field())].into(),
        [at([-3.0, -0.4, -3.0], cobbles)].into(),
        [at([-4.0, -2.0, -4.0], sampled_slab())].into(),
    ]
}

/// Gentle waves, 8 m across, with a hole near the first corner.
fn holed_field() -> Geometry {
    let height = |at: usize| (at != 10).then(|| 0.1 * sine(at % 9, 6) * sine(at / 9, 6));
    let grid = Grid { columns: 9, heights: (0..81).map(height).collect(), cell_size: None };
    Geometry::HeightField { grid: Shared::new(grid, None), cell_size: [1.0; 2] }
}

/// A slab of 6 by 1 by 6 m, in the middle of a grid of 8 by 3 by 8 m.
fn sampled_slab() -> Geometry {
    let distance = |at: usize| {
        let beyond = |index: usize, middle: f64, half| (index as f64 / 2.0 - middle).abs() - half;
        let gaps: [f64; 3] =
            [beyond(at % 17, 4.0, 3.0), beyond(at / 17 % 7, 1.5, 0.5), beyond(at / 119, 4.0, 3.0)];
        let outside = gaps.map(|gap| gap.max(0.0) * gap.max(0.0)).iter().sum::<f64>().sqrt();
        if outside > 0.0 { outside } else { gaps[0].max(gaps[1]).max(gaps[2]) }
    };
    let samples = Shared::new((0..17 * 7 * 17).map(distance).collect(), None);
    Geometry::SampledSdf { counts: [17, 7, 17], samples, voxel_size: 0.5 }
}

/// A kinematic mesh turns and rises, and carries a cylinder with a cone on it.
fn turntable(yard: &mut Yard<'_>, dish: &Shape) {
    let table = Body::new(Kind::Kinematic, [-18.0, 0.5, 8.0], [dish.clone()]);
    yard.add(Body { velocity: [0.0, 0.1, 0.0], angular_velocity: [0.0, 1.0, 0.0], ..table });
    let (half_height, radius) = (0.2, 0.4);
    yard.add(dynamic([-17.3, 0.75, 8.0], Shape::new(Geometry::Cylinder { half_height, radius })));
    yard.add(dynamic([-17.3, 1.3, 8.0], Shape::new(Geometry::Cone { half_height, radius: 0.3 })));
}

/// A frictionless box crosses the seams between flush bodies.
fn slide(yard: &mut Yard<'_>) {
    for x in [-12.0, -10.0, -8.0, -6.0] {
        yard.add(Body::new(Kind::Static, [x, 0.25, 8.0], [Shape::cuboid([1.0, 0.25, 1.0])]));
    }
    let puck = dynamic([-12.0, 0.75, 8.0], Shape { friction: 0.0, ..Shape::cuboid([0.25; 3]) });
    yard.add(Body { velocity: [1.2, 0.0, 0.0], ..puck });
}

/// One ball falls through a sensor, and another comes to rest in a second one.
fn sensor(yard: &mut Yard<'_>) {
    let [x, _, z] = SENSOR;
    let sensor = |shape| Shape { sensor: true, ..shape };
    yard.add(Body::new(Kind::Static, SENSOR, [sensor(Shape::cuboid([1.0, 0.25, 1.0]))]));
    yard.add(dynamic([x, 3.0, z], Shape::sphere(0.3)));
    yard.add(Body::new(Kind::Static, [x + 4.0, 0.0, z], [sensor(Shape::sphere(1.0))]));
    yard.add(dynamic([x + 4.0, 2.0, z], Shape::sphere(0.3)));
}

/// A static triangle stops a plain bullet, and a thin dynamic plate stops one with `ccd`.
fn bullets(yard: &mut Yard<'_>, pane: &Shape) {
    let bullet = |z| Body {
        velocity: [300.0, 0.0, 0.0],
        angular_damping: 2.0,
        ..dynamic([-8.0, 1.0, z], Shape::sphere(0.05))
    };
    yard.add(Body::new(Kind::Static, [10.0, 0.0, 15.0], [pane.clone()]));
    yard.add(bullet(15.0));
    yard.add(dynamic([10.0, 1.0, 20.0], Shape::cuboid([0.05, 1.0, 1.0])));
    yard.add(Body { ccd: true, ..bullet(20.0) });
}

/// Each type of query at each floor, and then rays at the hole and the sensor.
fn queries() -> Vec<Query> {
    let (direction, max_distance) = ([0.0, -1.0, 0.0], 10.0);
    let ask = |question| Query { question, sensors: false, ignore: None, sieve: Sieve::default() };
    let ray = |x, z| ask(Question::Ray { origin: [x, 5.0, z], direction, max_distance });
    let probes = pieces().map(Shape::new);
    let mut queries = Vec::new();
    for floor in 0..10 {
        let [x, z] = plot(floor);
        // The first six pieces are the convex ones.
        let shape = || Box::new(probes[floor % 6].clone());
        let origin = [x + 2.3, 5.0, z - 0.6];
        queries.extend([
            ray(x + 0.7, z + 2.3),
            ask(Question::Cast { shape: shape(), origin, direction, max_distance }),
            ask(Question::Overlap { shape: shape(), position: [x, 1.1, z] }),
            ask(Question::Point { position: [x + 0.1, 0.7, z + 0.1] }),
            ask(Question::Closest { position: [x - 2.4, 1.5, z + 0.7], max_distance }),
        ]);
    }
    let [x, z] = plot(HOLED_FLOOR);
    let at_sensor = ray(SENSOR[0] + 0.8, SENSOR[2]);
    queries.extend([
        ray(x - 3.4, z - 3.0),
        at_sensor.clone(),
        Query { sensors: true, ..at_sensor },
    ]);
    queries
}

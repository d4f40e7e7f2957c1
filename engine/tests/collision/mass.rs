//! The mass properties of the shapes beyond sphere, box and capsule, and those that have none.

use std::f64::consts::PI;

use crate::shapes::{CUBE_TRIANGLES, box_mesh, corners, field};
use crate::support::*;

#[track_caller]
fn assert_solid(shape: ShapeDef, volume: f64, centre: V, gyration: V) {
    let mut world = world(Rules::default());
    let id = world.put(BodyDef::dynamic(), shape.density(2));
    let body = world.body(id).unwrap();
    assert_within(world.mass(id), 2.0 * volume, 1e-5);
    assert!(length(sub(body.center_of_mass().to_f64(), centre)) < 1e-5);
    for (i, row) in body.inertia().into_iter().enumerate() {
        for (j, entry) in row.into_iter().enumerate() {
            let expected = if i == j { gyration[i] } else { 0.0 };
            assert_near(entry.to_f64() / (2.0 * volume), expected, 1e-4);
        }
    }
}

#[test]
fn round_solids_match_their_formulas() {
    let across = (3.0 * 4.0 + 36.0) / 12.0;
    assert_solid(ShapeDef::cylinder(3, 2), PI * 24.0, [0.0; 3], [across, 2.0, across]);
    let across = 0.15 * 4.0 + 0.0375 * 36.0;
    assert_solid(ShapeDef::cone(3, 2), PI * 8.0, [0.0, -1.5, 0.0], [across, 1.2, across]);
    let upside_down = ShapeDef::cone(3, 2).rotation([1, 0, 0, 0]).at([1, 0, 0]);
    assert_solid(upside_down, PI * 8.0, [1.0, 1.5, 0.0], [across, 1.2, across]);
    let pair = Cluster::new([[1, 0, 0], [5, 0, 0]], 1).unwrap();
    assert_solid(ShapeDef::cluster(&pair), PI * 8.0 / 3.0, [3.0, 0.0, 0.0], [0.4, 4.4, 4.4]);
}

#[test]
fn a_brick_weighs_the_same_as_a_hull_a_mesh_and_a_field() {
    let moved: Vec<V> =
        corners([1.0, 2.0, 3.0]).iter().map(|&p| sub(p, [-10.0, 0.0, 0.0])).collect();
    let mesh = Mesh::new(moved.clone(), CUBE_TRIANGLES).unwrap();
    let shapes = [
        ShapeDef::hull(&Hull::new(moved).unwrap()),
        ShapeDef::mesh(&mesh),
        ShapeDef::sdf(&Sdf::from_mesh(&mesh, 0.3).unwrap()),
    ];
    for shape in shapes {
        let turned = shape.rotation(about([0.0, 0.0, 1.0], PI / 2.0));
        assert_solid(turned, 48.0, [0.0, 10.0, 0.0], [10.0 / 3.0, 13.0 / 3.0, 5.0 / 3.0]);
    }
}

#[test]
fn a_dynamic_body_refuses_an_open_mesh_and_a_height_field() {
    let open = Mesh::new(corners([1.0; 3]), CUBE_TRIANGLES.into_iter().skip(1)).unwrap();
    for (shape, field) in [(ShapeDef::mesh(&open), "triangles"), (field(2, 1.0, |x, _| x), "shape")]
    {
        let mut world = world(Rules::default());
        let (dynamic, fixed) = (world.put(BodyDef::dynamic(), cube()), world.floor(shape.clone()));
        let before = world.hash();
        for shape in [shape.clone(), shape.density(0)] {
            assert_eq!(world.add_shape(dynamic, shape).unwrap_err().field(), Some(field));
        }
        assert_eq!(world.set_kind(fixed, BodyKind::Dynamic).unwrap_err().field(), Some(field));
        assert_eq!(world.hash(), before);
        world.set_kind(fixed, BodyKind::Kinematic).unwrap();
    }
}

#[test]
fn a_static_mesh_that_becomes_dynamic_falls_and_lands() {
    let mut world = world(Rules::default());
    world.floor(slab());
    let table =
        world.put(BodyDef::fixed().at([0, 2, 0]), ShapeDef::mesh(&box_mesh([1.0, 0.25, 1.0])));
    let load = world.put(BodyDef::dynamic().at([0.0, 2.75, 0.0]), cube());
    world.run(60);
    assert!(world.asleep(load));
    world.set_kind(table, BodyKind::Dynamic).unwrap();
    world.run(180);
    assert_near(world.at(table)[1], 0.25, 0.005);
    assert_near(world.at(load)[1], 1.0, 0.01);
}

#[test]
fn bad_geometry_names_its_field() {
    let mesh = box_mesh([1.0; 3]);
    let refusals = [
        ("points", Hull::new([[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]]).err()),
        ("points", Hull::new([[f64::NAN; 3]]).err()),
        ("vertices", Mesh::new([[1e6; 3]; 3], [[0, 1, 2]]).err()),
        ("triangles", Mesh::new(corners([1.0; 3]), [[0, 1, 8]]).err()),
        ("heights", HeightField::new(2, [0, 0, 0], [1, 1]).err()),
        ("heights", HeightField::new(0, [0, 0, 0, 0], [1, 1]).err()),
        ("cell_size", HeightField::new(2, [0, 0, 0, 0], [1, -1]).err()),
        ("radius", Cluster::new([[0, 0, 0]], 0).err()),
        ("points", Cluster::new([[0; 3]; 0], 1).err()),
        ("voxel_size", Sdf::from_mesh(&mesh, 0.0001).err()),
        ("samples", Sdf::from_samples([2, 2, 2], 1, [f64::INFINITY; 8]).err()),
    ];
    for (field, error) in refusals {
        assert_eq!(error.as_ref().and_then(Error::field), Some(field), "{error:?}");
    }
}

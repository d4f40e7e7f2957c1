//! Gliding from one static shape to another that is flush with it.

use crate::shapes::{box_mesh, corners, field};
use crate::support::*;

const LYING: [f64; 4] = [1.0, 0.0, 0.0, 1.0];

/// Each with the height of its centre.
fn gliders() -> Vec<(&'static str, ShapeDef, f64)> {
    vec![
        ("sphere", ShapeDef::sphere(0.5), 0.5),
        ("marble", ShapeDef::sphere(0.05), 0.05),
        ("upright capsule", ShapeDef::capsule(0.4, 0.3), 0.7),
        ("lying capsule", ShapeDef::capsule(0.4, 0.3).rotation(LYING), 0.3),
        ("box", cube(), 0.5),
        ("turned box", cube().rotation(about([0.0, 1.0, 0.0], 0.5)), 0.5),
        ("upright cylinder", ShapeDef::cylinder(0.3, 0.5), 0.3),
        ("lying cylinder", ShapeDef::cylinder(0.5, 0.4).rotation(LYING), 0.4),
        ("cone", ShapeDef::cone(0.3, 0.5), 0.3),
        ("hull", ShapeDef::hull(&Hull::new(corners([0.4, 0.2, 0.3])).unwrap()), 0.2),
    ]
}

/// Tiles 2 m square whose tops are y = 0, each with where it goes to cover x and z from 0 to 2.
fn tiles() -> Vec<(&'static str, ShapeDef, V)> {
    let half = [1.0, 0.5, 1.0];
    vec![
        ("boxes", ShapeDef::cuboid(half), [1.0, -0.5, 1.0]),
        ("hulls", ShapeDef::hull(&Hull::new(corners(half)).unwrap()), [1.0, -0.5, 1.0]),
        ("meshes", ShapeDef::mesh(&box_mesh(half)), [1.0, -0.5, 1.0]),
        ("height fields", field(4, 0.5, |_, _| 0.0), [0.0; 3]),
    ]
}

/// The most that the velocity strays while crossing 16 m of floor, over the corners of tiles too.
fn worst_bump(floor: &[(ShapeDef, V)], glider: &ShapeDef, height: f64, speed: f64) -> f64 {
    let mut world = world(awake());
    for (index, (i, k)) in (0..10).flat_map(|i| (0..3).map(move |k| (i, k))).enumerate() {
        let (tile, [x, y, z]) = floor[index % floor.len()].clone();
        let at = [x + 2.0 * f64::from(i), y, z + 2.0 * f64::from(k)];
        world.put(BodyDef::fixed().at(at), tile.friction(0));
    }
    let body = world.put(BodyDef::dynamic().at([1.0, height, 1.1]), glider.clone().friction(0));
    world.run(10);
    let velocity = [speed, 0.0, speed * 0.2];
    world.set_velocity(body, velocity).unwrap();
    let frames = (16.0 / speed * 60.0).min(200.0) as usize;
    (0..frames).fold(0.0, |worst: f64, _| {
        world.run(1);
        worst.max(length(sub(world.velocity(body), velocity)))
    })
}

#[test]
fn every_shape_keeps_its_velocity_over_flush_tiles() {
    let mut floors: Vec<_> =
        tiles().into_iter().map(|(name, def, at)| (name, vec![(def, at)])).collect();
    floors.push(("mixed tiles", floors.iter().flat_map(|(_, floor)| floor.clone()).collect()));
    let mut bumps = Vec::new();
    for (floor_name, floor) in &floors {
        for (name, glider, height) in gliders() {
            for speed in [1.0, 10.0, 40.0] {
                let bump = worst_bump(floor, &glider, height, speed);
                if bump > 0.01 {
                    bumps.push(format!("{name} on {floor_name} at {speed} m/s: {bump:.3}"));
                }
            }
        }
    }
    assert!(bumps.is_empty(), "{bumps:#?}");
}

#[test]
fn a_real_step_still_stops_a_box() {
    for (name, tile, [x, y, z]) in tiles().into_iter().take(3) {
        for step in [0.05, 0.01] {
            let mut world = world(awake());
            world.put(BodyDef::fixed().at([x, y, z]), tile.clone().friction(0));
            world.put(BodyDef::fixed().at([x + 2.0, y + step, z]), tile.clone().friction(0));
            let def = BodyDef::dynamic().at([0.6, 0.5, 1.0]).velocity([10, 0, 0]);
            let body = world.put(def.lock_rotation(Axes::ALL), cube().friction(0));
            world.run(30);
            assert!(world.velocity(body)[0].abs() < 0.01, "a step of {step} m in {name}");
            assert_near(world.at(body)[0], 1.5, 0.005);
        }
    }
}

#[test]
fn a_wall_on_the_floor_stops_a_cone_by_its_rim() {
    let mut world = world(awake());
    world.floor(slab().friction(0));
    world.put(BodyDef::fixed().at([3, 1, 0]), ShapeDef::cuboid([1, 1, 5]));
    let def = BodyDef::dynamic().at([0.0, 0.3, 0.0]).velocity([2, 0, 0]).lock_rotation(Axes::ALL);
    let body = world.put(def, ShapeDef::cone(0.3, 0.5));
    world.run(90);
    assert_near(world.at(body)[0], 1.5, 0.002);
}

#[test]
fn a_ball_still_drops_into_a_gap_between_level_boxes() {
    let mut world = world(awake());
    for x in [-2.3, 2.3] {
        world.put(BodyDef::fixed().at([x, -1.0, 0.0]), ShapeDef::cuboid([2, 1, 2]));
    }
    let def = BodyDef::dynamic().at([-0.6, 0.5, 0.0]).velocity([0.4, 0.0, 0.0]);
    let ball = world.put(def.linear_damping(0.3), ShapeDef::sphere(0.5));
    world.run(600);
    // On two edges 0.6 m apart, by Pythagoras.
    assert_near(world.at(ball)[1], 0.4, 0.002);
}

#[test]
fn a_box_slides_along_a_wall_of_flush_blocks() {
    let mut world = world(awake().gravity([0.0, 0.0, -G]));
    for i in 0..20 {
        world.put(BodyDef::fixed().at([f64::from(i), 0.0, -0.5]), cube().friction(0));
    }
    let body = world.put(BodyDef::dynamic().at([0.0, 0.0, 0.5]).velocity([10, 0, 0]), cube());
    world.run(100);
    assert!(length(sub(world.velocity(body), [10.0, 0.0, 0.0])) < 0.01);
}

#[test]
fn a_ball_near_a_seam_touches_only_the_tile_beneath_it() {
    let mut world = world(Rules::default());
    let near = world.put(BodyDef::fixed().at([-1, -1, 0]), ShapeDef::cuboid([1, 1, 1]));
    world.put(BodyDef::fixed().at([1, -1, 0]), ShapeDef::cuboid([1, 1, 1]));
    let ball = world.put(BodyDef::dynamic().at([-0.1, 0.5, 0.0]), ShapeDef::sphere(0.5));
    let mut touched = Vec::new();
    for _ in 0..60 {
        world.run(1);
        touched.extend(world.events().iter().map(|event| match event {
            Event::ContactBegin { a, .. } => *a,
            other => panic!("{other:?}"),
        }));
    }
    assert_eq!(touched, [near]);
    assert!(world.asleep(ball));
}

//! Fast bodies, and bodies that are struck or squeezed in mid-frame.

use isostep::math::Random;

use crate::shapes::{box_mesh, field, movable, pane};
use crate::support::*;

fn bullet(world: &mut World, at: V, velocity: V) -> BodyId {
    world.put(BodyDef::dynamic().at(at).velocity(velocity).ccd(true), ShapeDef::sphere(0.05))
}

/// Thin walls in the plane x = 0, which face -x.
fn walls() -> Vec<(&'static str, ShapeDef)> {
    let upright = about([0.0, 0.0, 1.0], std::f64::consts::FRAC_PI_2);
    vec![
        ("box", ShapeDef::cuboid([0.005, 20.0, 20.0])),
        ("mesh", pane(20.0)),
        ("height field", field(20, 2.0, |_, _| 0.0).rotation(upright).at([0, -20, -20])),
        ("cylinder", ShapeDef::cylinder(0.005, 20).rotation(upright)),
    ]
}

#[test]
fn no_shape_at_300_metres_a_second_crosses_a_static_wall() {
    for (name, shape) in movable(0.05) {
        for (wall_name, wall) in walls() {
            for start in [-7.3, -5.01, -0.2] {
                let mut world = world(weightless());
                world.put(BodyDef::fixed(), wall.clone());
                let def = BodyDef::dynamic().at([start, 0.3, 0.1]).rotation([0.3, 0.2, 0.1, 1.0]);
                let body = world.put(def.velocity([300, 10, -5]), shape.clone());
                for frame in 0..6 {
                    world.run(1);
                    let x = world.at(body)[0];
                    assert!(
                        x < 0.0,
                        "{name} from {start} is past the {wall_name} in frame {frame}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_body_struck_in_mid_frame_does_not_cross_a_static_wall() {
    for (name, shape) in movable(0.1) {
        for (wall_name, wall) in walls() {
            let mut world = world(weightless());
            world.put(BodyDef::fixed(), wall);
            let struck = world.put(BodyDef::dynamic().at([-0.6, 0.0, 0.0]), shape.clone());
            let def = BodyDef::dynamic().at([-3.0, 0.0, 0.0]).velocity([200, 0, 0]);
            let hammer = world.put(def, ShapeDef::sphere(0.1).density(20_000));
            for frame in 0..20 {
                world.run(1);
                for body in [struck, hammer] {
                    let x = world.at(body)[0];
                    assert!(x < 0.0, "{name}: {body} is past the {wall_name} in frame {frame}");
                }
            }
        }
    }
}

#[test]
fn a_heavy_load_does_not_press_a_ball_through_a_mesh() {
    let mut world = world(awake().gravity([G, 0.0, 0.0]));
    world.put(BodyDef::fixed(), pane(20.0));
    let ball =
        world.put(BodyDef::dynamic().at([-0.05, 0.0, 0.0]), ShapeDef::sphere(0.05).density(10));
    let def = BodyDef::dynamic().at([-0.6, 0.0, 0.0]).lock_rotation(Axes::ALL);
    let load = world.put(def, cube().density(20_000));
    for _ in 0..200 {
        world.run(1);
        assert!(world.at(ball)[0] < 0.0);
    }
    world.remove_body(load).unwrap();
    world.run(200);
    assert!(world.at(ball)[0] < -0.049);
}

#[test]
fn a_bullet_is_not_deflected_by_what_it_misses_by_a_centimetre() {
    for (name, shape) in movable(0.5) {
        for def in [BodyDef::fixed(), BodyDef::dynamic()] {
            for start in [-9.0, -6.2, -3.7] {
                let mut world = world(weightless());
                world.put(def.clone(), shape.clone());
                let body = bullet(&mut world, [start, 0.56, 0.0], [300.0, 0.0, 0.0]);
                world.run(4);
                assert_eq!(world.velocity(body), [300.0, 0.0, 0.0], "{name} from {start}");
                assert_near(world.at(body)[0], start + 20.0, 1e-3);
            }
        }
    }
}

#[test]
fn two_bullets_meet_head_on() {
    for apart in [0.3, 4.0, 9.9, 10.2, 37.0] {
        let mut world = world(weightless());
        let left = bullet(&mut world, [0.0; 3], [300.0, 0.0, 0.0]);
        let right = bullet(&mut world, [apart, 0.0, 0.0], [-300.0, 0.0, 0.0]);
        world.run(10);
        assert!(world.at(right)[0] - world.at(left)[0] > 0.095, "from {apart} m");
        assert!(length(world.velocity(left)) < 0.1 && length(world.velocity(right)) < 0.1);
    }
}

/// Whether a ball that is struck in mid-frame ends up beyond a heavy plate.
fn passes_plate(plate: BodyDef, ball_ccd: bool) -> bool {
    let mut world = world(weightless());
    let plate = world.put(plate, ShapeDef::cuboid([0.01, 5.0, 5.0]).density(1e5));
    let ball = world.put(BodyDef::dynamic().at([-1, 0, 0]).ccd(ball_ccd), ShapeDef::sphere(0.05));
    let def = BodyDef::dynamic().at([-1.5, 0.0, 0.0]).velocity([300, 0, 0]);
    let hammer = world.put(def, ShapeDef::sphere(0.05));
    world.run(1);
    world.remove_body(hammer).unwrap();
    world.run(10);
    world.at(ball)[0] > world.at(plate)[0]
}

#[test]
fn ccd_on_either_body_keeps_a_struck_ball_from_a_moving_plate() {
    for plate in [BodyDef::dynamic(), BodyDef::dynamic().velocity([-3, 1, 0]), BodyDef::kinematic()]
    {
        assert!(passes_plate(plate.clone(), false), "the case needs ccd");
        assert!(!passes_plate(plate.clone(), true));
        assert!(!passes_plate(plate.ccd(true), false));
    }
}

#[test]
fn ccd_leaves_a_passenger_of_a_fast_vehicle_alone() {
    for def in [BodyDef::kinematic(), BodyDef::dynamic().ccd(true)] {
        let mut world = world(weightless());
        let vehicle = world.add_body(def.velocity([200, 0, 0])).unwrap();
        for x in [-0.5, 0.5] {
            world.add_shape(vehicle, ShapeDef::cuboid([0.1, 1.0, 1.0]).at([x, 0.0, 0.0])).unwrap();
        }
        let passenger = bullet(&mut world, [0.0; 3], [200.0, 0.0, 0.0]);
        world.run(30);
        assert!(length(sub(world.at(passenger), world.at(vehicle))) < 1e-4);
    }
}

#[test]
fn a_fast_slide_loses_no_distance() {
    for floor in [slab().at([0, -1, 0]), field(100, 2.0, |_, _| 0.0).at([-50, 0, -100])] {
        let mut world = world(awake());
        world.put(BodyDef::fixed(), floor.friction(0));
        let def = BodyDef::dynamic().at([0.0, 0.05, 0.0]).velocity([100, 0, 0]);
        let body = world.put(def, ShapeDef::sphere(0.05));
        world.run(60);
        assert_near(world.at(body)[0], 100.0, 1e-3);
    }
}

#[test]
fn slender_shapes_that_spin_into_a_thin_wall_end_on_the_side_they_came_from() {
    let beads = Cluster::new((-10..=10).map(|i| [f64::from(i) * 0.1, 0.0, 0.0]), 0.05).unwrap();
    let shapes = [
        ("spike", ShapeDef::cone(0.7, 0.05)),
        ("bar", ShapeDef::mesh(&box_mesh([1.0, 0.04, 0.04]))),
        ("rod", ShapeDef::cuboid([1.0, 0.02, 0.02])),
        ("beads", ShapeDef::cluster(&beads)),
    ];
    let mut random = Random::new(2);
    let mut signed = |size: f64| (f64::from(random.below(2001)) / 1000.0 - 1.0) * size;
    let walls = [pane(1000.0), ShapeDef::cuboid([0.01, 1000.0, 1000.0]).at([0.01, 0.0, 0.0])];
    for ((name, shape), wall) in
        shapes.iter().flat_map(|shape| walls.iter().map(move |wall| (shape, wall)))
    {
        let mut world = world(awake().gravity([G, 0.0, 0.0]));
        world.put(BodyDef::fixed(), wall.clone());
        let throw = |i: i32| {
            let def = BodyDef::dynamic().at([signed(1.5) - 4.5, f64::from(i) * 3.0, 0.0]);
            let def = def.rotation([(); 4].map(|()| signed(1.0))).velocity([250, 0, 0]);
            let def = def.angular_velocity([(); 3].map(|()| signed(60.0)));
            let alone = shape.clone().filter(Filter::default().group(1));
            world.put(def.linear_damping(2).angular_damping(2), alone)
        };
        let bodies: Vec<_> = (0..100).map(throw).collect();
        world.run(400);
        for body in bodies {
            let x = world.at(body)[0];
            assert!(x < -0.01, "a {name} ends at {x}");
        }
    }
}

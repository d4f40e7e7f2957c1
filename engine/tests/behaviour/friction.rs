//! Sliding, sticking, rolling and twisting.

use crate::support::*;

#[test]
fn cubes_of_any_mass_slide_the_same_distance() {
    for density in [0.1, 1.0, 1000.0] {
        let mut world = world(awake());
        world.floor(slab().friction(0.5));
        let def = BodyDef::dynamic().at([0.0, 0.5, 0.0]).velocity([5, 0, 0]);
        let body = world.put(def, cube().density(density).friction(0.5));
        world.run(120);
        assert_within(world.at(body)[0], 2.548, 0.02);
        assert!(length(world.velocity(body)) < 1e-3);
    }
}

#[test]
fn a_plank_sliding_at_an_angle_goes_straight() {
    let mut world = world(awake());
    world.floor(slab().friction(0.8));
    let def = BodyDef::dynamic().at([0.0, 0.2, 0.0]).velocity([3, 0, 4]);
    let body = world.put(def, ShapeDef::cuboid([2.0, 0.2, 0.3]).friction(0.2));
    world.run(120);
    let distance = 25.0 / (2.0 * 0.4 * G);
    assert_within(world.at(body)[0], 0.6 * distance, 0.02);
    assert_within(world.at(body)[2], 0.8 * distance, 0.02);
}

#[test]
fn a_cube_on_a_slope_does_not_creep() {
    for (degrees, half) in [(20.0, 0.5), (25.0, 0.5), (20.0, 0.05), (20.0, 5.0)] {
        let shape = ShapeDef::cuboid([half; 3]).friction(0.5);
        let (mut world, body) = slope(degrees, slab().friction(0.5), shape, half);
        let start = world.at(body);
        world.run(3600);
        let crept = length(sub(world.at(body), start));
        assert!(crept < 1e-3, "{half} m on {degrees}° crept {crept} m");
    }
}

#[test]
fn static_friction_holds_until_a_push_and_then_dynamic_friction_rules() {
    let rough = |shape: ShapeDef| shape.friction(0.2).static_friction(0.5);
    for (degrees, push) in [(20.0f64, 1.0), (20.0, 0.2), (25.0, 1.0)] {
        let (mut world, body) = slope(degrees, rough(slab()), rough(cube()), 0.5);
        let start = world.at(body);
        world.run(600);
        assert!(length(sub(world.at(body), start)) < 1e-3);
        let (sine, cosine) = degrees.to_radians().sin_cos();
        world.set_velocity(body, [push * cosine, -push * sine, 0.0]).unwrap();
        world.run(120);
        assert_within(length(world.velocity(body)), push + 2.0 * G * (sine - 0.2 * cosine), 0.02);
    }
}

#[test]
fn a_cube_that_slides_to_rest_regains_static_friction() {
    let rough = |shape: ShapeDef| shape.friction(0.2).static_friction(0.6);
    let mut world = world(awake());
    world.floor(rough(slab()));
    let body = world.put(BodyDef::dynamic().at([0.0, 0.5, 0.0]).velocity([1, 0, 0]), rough(cube()));
    world.run(60);
    let rest = world.at(body);
    for (share, moves) in [(0.5, false), (0.7, true)] {
        for _ in 0..60 {
            world.apply_force(body, [share * 1000.0 * G, 0.0, 0.0]).unwrap();
            world.run(1);
        }
        assert_eq!(length(sub(world.at(body), rest)) > 0.005, moves, "at {share} of its weight");
    }
}

#[test]
fn balls_roll_down_a_slope_at_five_sevenths() {
    for radius in [0.05, 0.5, 3.0] {
        let (mut world, ball) = slope(15.0, slab(), ShapeDef::sphere(radius), radius);
        world.run(180);
        let speed = 3.0 * 5.0 / 7.0 * G * 15f64.to_radians().sin();
        assert_within(length(world.velocity(ball)), speed, 0.02);
        assert_within(length(world.spin(ball)) * radius, speed, 0.02);
    }
}

#[test]
fn a_spinning_cube_is_stopped_by_twist_friction() {
    let mut world = world(awake());
    world.floor(slab());
    let body =
        world.put(BodyDef::dynamic().at([0.0, 0.5, 0.0]).angular_velocity([0, 10, 0]), cube());
    world.run(12);
    // The load is on the four corners, each √½ from the axis.
    assert_within(world.spin(body)[1], 10.0 - 0.2 * 0.6 * G * 0.5f64.sqrt() * 6.0, 0.03);
    world.run(30);
    assert!(length(world.spin(body)) < 1e-3);
}

#[test]
fn frictionless_shapes_keep_their_speed() {
    for (shape, height) in
        [(cube(), 0.5), (ShapeDef::sphere(0.5), 0.5), (ShapeDef::capsule(0.6, 0.3), 0.9)]
    {
        let mut world = world(awake());
        world.floor(slab());
        let body = world
            .put(BodyDef::dynamic().at([0.0, height, 0.0]).velocity([10, 0, 3]), shape.friction(0));
        world.run(120);
        assert!(length(sub(world.velocity(body), [10.0, 0.0, 3.0])) < 0.01);
    }
}

#[test]
fn kinematic_platforms_carry_their_load() {
    let mut world = world(Rules::default());
    let lift = world.put(
        BodyDef::kinematic().at([0, -1, 0]).velocity([0.01, 0.02, 0.0]),
        ShapeDef::cuboid([3, 1, 3]),
    );
    let table = BodyDef::kinematic().at([20, -1, 0]).angular_velocity([0.0, 0.5, 0.0]);
    world.put(table, ShapeDef::cuboid([5, 1, 5]));
    let lifted = world.put(BodyDef::dynamic().at([0.0, 0.5, 0.0]).lock_rotation(Axes::ALL), cube());
    let turned = world.put(BodyDef::dynamic().at([22.0, 0.5, 0.0]).velocity([0, 0, -1]), cube());
    world.run(360);
    assert!(length(sub(sub(world.at(lifted), world.at(lift)), [0.0, 1.5, 0.0])) < 2e-3);
    assert_near(world.spin(turned)[1], 0.5, 1e-3);
    let expected = [20.0 + 2.0 * 3f64.cos(), 0.5, -2.0 * 3f64.sin()];
    assert!(length(sub(world.at(turned), expected)) < 0.01, "{:?}", world.at(turned));
}

//! Bodies that touch nothing.

use crate::support::*;

#[test]
fn free_fall_reaches_the_right_speed_at_any_substep_count() {
    for (gravity, substeps) in [G, 1.62].into_iter().flat_map(|g| [4, 8, 20, 50].map(|n| (g, n))) {
        let mut world = world(awake().substeps(substeps).gravity([0.0, -gravity, 0.0]));
        let body = world.put(BodyDef::dynamic(), cube());
        world.run(120);
        assert_within(world.velocity(body)[1], -2.0 * gravity, 0.001);
        assert_within(world.at(body)[1], -2.0 * gravity, 0.003);
    }
}

#[test]
fn tumbling_bodies_keep_their_angular_momentum_and_energy() {
    let shapes = [[0.5, 0.25, 0.1], [0.1, 0.5, 1.0], [1.0, 0.02, 0.03]].map(ShapeDef::cuboid);
    for shape in shapes.into_iter().chain([ShapeDef::capsule(1.0, 0.05)]) {
        for spin in [[0.1, 5.0, 0.1], [3.0, 4.0, 5.0], [20.0, -12.0, 7.0]] {
            let mut world = world(weightless());
            let body = world.put(BodyDef::dynamic().angular_velocity(spin), shape.clone());
            let energy = |world: &World| {
                (0..3).map(|i| world.angular_momentum(body)[i] * world.spin(body)[i]).sum()
            };
            let (momentum, first_energy): (V, f64) = (world.angular_momentum(body), energy(&world));
            for _ in 0..3000 {
                world.run(1);
                let drift = length(sub(world.angular_momentum(body), momentum)) / length(momentum);
                assert!(drift < 0.005, "{shape:?} at {spin:?} drifted by {drift}");
                assert_within(energy(&world), first_energy, 0.002);
            }
        }
    }
}

#[test]
fn a_brick_flips_about_its_middle_axis_only_with_gyroscopic_torque() {
    for gyroscopic in [true, false] {
        let mut world = world(weightless());
        let def = BodyDef::dynamic().angular_velocity([0.05, 8.0, 0.05]).gyroscopic(gyroscopic);
        let body = world.put(def, ShapeDef::cuboid([0.5, 0.25, 0.1]));
        let flipped = (0..300).any(|_| {
            world.run(1);
            rotate(world.body(body).unwrap().rotation().to_f64(), [0.0, 1.0, 0.0])[1] < -0.9
        });
        assert_eq!(flipped, gyroscopic);
    }
}

#[test]
fn a_steady_spin_turns_by_the_right_angle() {
    for rate in [0.001f64, 1.0, 100.0] {
        let mut world = world(weightless());
        let body = world.put(BodyDef::dynamic().angular_velocity([0.0, rate, 0.0]), cube());
        world.run(60);
        let turned = rotate(world.body(body).unwrap().rotation().to_f64(), [0.0, 0.0, 1.0]);
        assert!(
            length(sub(turned, [rate.sin(), 0.0, rate.cos()])) < 1e-6 + 2e-5 * rate,
            "{rate}: {turned:?}"
        );
    }
}

#[test]
fn a_coasting_body_keeps_every_bit_of_its_velocity() {
    let mut world = world(weightless());
    let body = world.put(BodyDef::dynamic().velocity([321.123_456, -0.000_001, 17.7]), cube());
    let velocity = world.velocity(body);
    world.run(100);
    assert_eq!(world.velocity(body), velocity);
}

#[test]
fn damping_is_exponential_at_any_rate() {
    for (hz, damping) in [(60, 0.01), (60, 2.0), (10, 2.0), (240, 2.0)] {
        let mut world = world(weightless().hz(hz));
        let def = BodyDef::dynamic().velocity([10, 0, 0]).angular_velocity([0, 10, 0]);
        let body = world.put(def.linear_damping(damping).angular_damping(damping / 2.0), cube());
        world.run(hz as usize);
        assert_within(world.velocity(body)[0], 10.0 * f64::exp(-damping), 1e-4);
        assert_within(world.spin(body)[1], 10.0 * f64::exp(-damping / 2.0), 1e-4);
    }
}

#[test]
fn huge_and_tiny_cubes_take_impulses_exactly() {
    for (side, density) in [(250.0, 1.0), (0.01, 1000.0)] {
        let mut world = world(weightless());
        let body =
            world.put(BodyDef::dynamic(), ShapeDef::cuboid([side / 2.0; 3]).density(density));
        let mass = density * side * side * side;
        world.apply_impulse(body, [2.0 * mass, 0.0, 0.0]).unwrap();
        world.apply_angular_impulse(body, [0.0, 0.5 * mass * side * side / 6.0, 0.0]).unwrap();
        world.run(60);
        assert_within(world.velocity(body)[0], 2.0, 0.001);
        assert_within(world.spin(body)[1], 0.5, 0.001);
        assert_within(world.at(body)[0], 2.0, 0.001);
    }
}

#[test]
fn forces_add_up_and_last_one_step() {
    for passes in [1, 4] {
        let mut world = world(weightless().collision_passes(passes));
        let body = world.put(BodyDef::dynamic().at([5, 0, 0]), cube());
        world.apply_force(body, [30_000, 0, 0]).unwrap();
        world.apply_force_at(body, [30_000, 0, 0], [5.0, 0.5, 0.0]).unwrap();
        world.apply_torque(body, [0, 0, 5000]).unwrap();
        world.run(3);
        assert_within(world.velocity(body)[0], 1.0, 1e-4);
        assert_within(world.spin(body)[2], -10_000.0 / (1000.0 / 6.0) / 60.0, 1e-4);
    }
}

#[test]
fn an_impulse_at_a_point_spins_the_body() {
    let mut world = world(weightless());
    let body = world.put(BodyDef::dynamic().at([1e6, 0.0, 0.0]), ShapeDef::sphere(1).density(1));
    let mass = world.mass(body);
    world.apply_impulse_at(body, [0.0, mass, 0.0], [1e6 + 1.0, 0.0, 0.0]).unwrap();
    assert_near(world.velocity(body)[1], 1.0, 1e-5);
    assert_near(world.spin(body)[2], 2.5, 1e-5);
}

#[test]
fn gravity_scale_multiplies_gravity_and_kinematic_bodies_ignore_it() {
    let mut world = world(awake());
    let balloon = world.put(BodyDef::dynamic().gravity_scale(-0.5), cube());
    let drone =
        world.put(BodyDef::kinematic().at([5, 0, 0]).velocity([1, 0, 0]).linear_damping(3), cube());
    world.run(60);
    assert_within(world.velocity(balloon)[1], G / 2.0, 1e-4);
    assert!(length(sub(world.at(drone), [6.0, 0.0, 0.0])) < 1e-4);
}

#[test]
fn caps_hold_and_are_reported_once_a_frame() {
    let mut world = world(awake().max_speed(5).max_angular_speed(2).collision_passes(2));
    let body =
        world.put(BodyDef::dynamic().velocity([0, -30, 40]).angular_velocity([3, 0, 0]), cube());
    world.run(1);
    assert_near(length(world.velocity(body)), 5.0, 1e-4);
    assert_near(world.spin(body)[0], 2.0, 1e-4);
    let names: Vec<_> = world
        .events()
        .iter()
        .map(|event| match event {
            Event::Range { body: id, quantity, .. } if *id == body => quantity.name(),
            other => panic!("{other:?}"),
        })
        .collect();
    assert_eq!(names, ["velocity", "angular_velocity"]);
}

#[test]
fn a_body_stops_at_the_edge_of_the_range_and_says_so() {
    let mut world = world(weightless());
    let body =
        world.put(BodyDef::dynamic().at([8e9 - 1.0, 0.0, 0.0]).velocity([100, 0, 0]), cube());
    world.run(1);
    assert_eq!(world.at(body)[0], 8e9);
    assert!(matches!(world.events(), [Event::Range { quantity: Quantity::Position, .. }]));
}

#[test]
fn locked_axes_never_move() {
    let mut world = world(awake());
    world.floor(slab());
    let def =
        BodyDef::dynamic().at([0, 2, 0]).rotation(about([0.6, 0.0, 0.8], 0.7)).velocity([1, 0, 1]);
    let body = world.put(def.lock_translation(Axes::Z).lock_rotation(Axes::X | Axes::Y), cube());
    world.apply_impulse_at(body, [0, 0, 500], [1, 2, 0]).unwrap();
    let mut turned = false;
    for _ in 0..300 {
        world.run(1);
        assert_eq!([world.at(body)[2], world.spin(body)[0], world.spin(body)[1]], [0.0; 3]);
        turned |= world.spin(body)[2].abs() > 0.5;
    }
    assert!(turned && world.at(body)[1] > 0.49 && length(world.velocity(body)) < 0.01);
}

#[test]
fn a_body_on_one_free_axis_has_that_axis_moment() {
    let mut world = world(weightless());
    let def =
        BodyDef::dynamic().rotation(about([0.0, 0.0, 1.0], 0.6)).lock_rotation(Axes::X | Axes::Z);
    let body = world.put(def.mass(MassDef::default().inertia([1, 9, 9])), cube());
    world.apply_angular_impulse(body, [0, 1, 0]).unwrap();
    let moment = 0.6f64.sin().powi(2) + 9.0 * 0.6f64.cos().powi(2);
    assert_within(world.spin(body)[1], 1.0 / moment, 1e-4);
}

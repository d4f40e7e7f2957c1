//! Resting, stacking and parting.

use crate::support::*;

#[test]
fn a_tower_of_twenty_stands_for_a_minute() {
    for offset in [0.0, 0.01] {
        let mut world = world(awake());
        world.floor(slab());
        let place = |level: i32| {
            [
                offset * f64::from(level % 3 - 1),
                0.5 + f64::from(level),
                offset * f64::from(level % 2),
            ]
        };
        let top = (0..20)
            .map(|level| world.put(BodyDef::dynamic().at(place(level)), cube()))
            .last()
            .unwrap();
        world.run(3600);
        let [x, y, z] = sub(world.at(top), place(19));
        assert!(-y <= 0.110, "sagged {y}");
        assert!(x.hypot(z) <= 0.040, "drifted {x}, {z}");
    }
}

#[test]
fn a_pyramid_of_base_forty_stands() {
    let mut world = world(awake());
    world.floor(slab());
    let mut cubes = Vec::new();
    for (row, i) in (0..40).flat_map(|row| (0..40 - row).map(move |i| (row, i))) {
        let place = [f64::from(i) - f64::from(39 - row) / 2.0, 0.5 + f64::from(row), 0.0];
        cubes.push((world.put(BodyDef::dynamic().at(place), cube()), place));
    }
    world.run(1200);
    let mut worst = [0.0f64; 3];
    for (body, place) in cubes {
        let [x, y, z] = sub(world.at(body), place);
        worst = [
            worst[0].max(x.hypot(z)),
            worst[1].max(-y),
            worst[2].max(length(world.velocity(body))),
        ];
    }
    assert!(
        worst[0] < 0.05 && worst[1] < 0.15 && worst[2] < 0.01,
        "drift, sag and speed are {worst:?}"
    );
}

#[test]
fn a_cube_a_hundred_times_heavier_rests_on_another() {
    let mut world = world(awake());
    world.floor(slab());
    let light = world.put(BodyDef::dynamic().at([0.0, 0.5, 0.0]), cube());
    let heavy = world.put(BodyDef::dynamic().at([0.0, 1.5, 0.0]), cube().density(100_000));
    world.run(600);
    let sunk = 1.0 - (world.at(heavy)[1] - world.at(light)[1]);
    assert!((0.0..0.036).contains(&sunk), "sank {sunk}");
    assert!(length(world.velocity(heavy)) < 0.01);
}

#[test]
fn half_overlapped_cubes_part_gently() {
    for substeps in [1, 2, 4, 8, 20, 50] {
        let mut world = world(weightless().substeps(substeps));
        let cubes = [0.0, 0.5].map(|x| world.put(BodyDef::dynamic().at([x, 0.0, 0.0]), cube()));
        let mut apart = 0.5;
        for _ in 0..300 {
            world.run(1);
            let now = length(sub(world.at(cubes[1]), world.at(cubes[0])));
            assert!(
                (now - apart) * 60.0 < 3.0,
                "moved at {} with {substeps}",
                (now - apart) * 60.0
            );
            assert!(length(sub(world.velocity(cubes[1]), world.velocity(cubes[0]))) < 3.0);
            apart = now;
        }
        assert!(apart > 0.999);
    }
}

#[test]
fn bodies_made_at_one_point_come_apart_gently() {
    let shapes =
        [(ShapeDef::sphere(0.5), 0.98), (ShapeDef::capsule(0.4, 0.3), 0.58), (cube(), 0.98)];
    for ((shape, apart), count) in
        shapes.into_iter().flat_map(|shape| [2, 30, 40, 60].map(|n| (shape.clone(), n)))
    {
        let mut world = world(weightless());
        let bodies: Vec<_> =
            (0..count).map(|_| world.put(BodyDef::dynamic(), shape.clone())).collect();
        let mut fastest = 0.0f64;
        for _ in 0..300 {
            world.run(1);
            fastest =
                bodies.iter().fold(fastest, |most, &body| most.max(length(world.velocity(body))));
        }
        assert!(fastest < 10.0, "{count} of {shape:?} reached {fastest}");
        for (index, &body) in bodies.iter().enumerate() {
            assert!(
                bodies[..index]
                    .iter()
                    .all(|&other| length(sub(world.at(body), world.at(other))) > apart)
            );
        }
    }
}

#[test]
fn every_shape_comes_to_rest_on_floors_of_any_size() {
    let shapes = [
        (ShapeDef::cuboid([0.5, 0.5, 0.5]), 0.5),
        (ShapeDef::cuboid([0.005, 0.005, 0.005]), 0.005),
        (ShapeDef::cuboid([2.0, 0.05, 1.0]), 0.05),
        (ShapeDef::capsule(3.0, 0.1), 0.1),
        (ShapeDef::capsule(0.2, 0.3), 0.3),
    ];
    for ((shape, height), half) in
        shapes.iter().flat_map(|shape| [20.0, 50_000.0].map(|half| (shape, half)))
    {
        let mut world = world(Rules::default());
        let turned = BodyDef::fixed().at([0, -1, 0]).rotation(about([0.0, 1.0, 0.0], 0.5));
        world.put(turned, ShapeDef::cuboid([half, 1.0, half]));
        let def =
            BodyDef::dynamic().at([half * 0.4, 3.0, 0.0]).rotation(about([0.8, 0.0, 0.6], 0.9));
        let body = world.put(def.angular_damping(1), shape.clone());
        world.run(900);
        assert!(world.asleep(body), "{shape:?} on {half}");
        assert_near(world.at(body)[1], *height, 5e-4);
    }
}

#[test]
fn a_long_capsule_rests_across_a_narrow_box_and_along_others() {
    let lying = about([0.0, 0.0, 1.0], std::f64::consts::FRAC_PI_2);
    let mut world = world(awake());
    world.put(BodyDef::fixed().at([0, -1, 0]), ShapeDef::cuboid([0.5, 1.0, 0.5]));
    let across = world
        .put(BodyDef::dynamic().at([0.3, 0.2, 0.0]).rotation(lying), ShapeDef::capsule(10, 0.1));
    for z in [4.7, 5.3] {
        world.put(BodyDef::fixed().at([0.0, 0.0, z]).rotation(lying), ShapeDef::capsule(2, 0.3));
    }
    let along = world
        .put(BodyDef::dynamic().at([0.5, 0.6, 5.0]).rotation(lying), ShapeDef::capsule(2, 0.3));
    world.run(600);
    assert!(length(sub(world.at(across), [0.3, 0.1, 0.0])) < 5e-3, "{:?}", world.at(across));
    assert!(
        length(sub(world.at(along), [0.5, 0.27f64.sqrt(), 5.0])) < 5e-3,
        "{:?}",
        world.at(along)
    );
}

#[test]
fn a_slab_with_more_contacts_than_colours_holds_its_load() {
    let mut world = world(awake());
    for (x, z) in (0..16).map(|i| (f64::from(i % 4) * 4.0 - 6.0, f64::from(i / 4) * 4.0 - 6.0)) {
        world.put(BodyDef::fixed().at([x, -1.5, z]), cube());
    }
    world.put(BodyDef::dynamic().at([0.0, -0.5, 0.0]), ShapeDef::cuboid([7.0, 0.5, 7.0]));
    let place = |i: i32| [f64::from(i % 8) * 1.5 - 5.25, 0.5, f64::from(i / 8) * 1.5 - 5.25];
    let cubes: Vec<_> =
        (0..64).map(|i| world.put(BodyDef::dynamic().at(place(i)), cube())).collect();
    world.run(300);
    assert_eq!(world.counters().overflow_contacts, (64 - 24) + (16 - 8));
    for (i, body) in (0..).zip(cubes) {
        assert!(length(sub(world.at(body), place(i))) < 2e-3);
    }
}

#[test]
fn a_contact_caused_in_mid_frame_is_caught_in_that_frame_with_more_passes() {
    // The middle cube starts at rest, beyond the margin from the wall, and is struck at once.
    let depth = |passes: u32| {
        let mut world = world(weightless().substeps(8).collision_passes(passes));
        world.put(BodyDef::dynamic().at([-1, 0, 0]).velocity([12, 0, 0]), cube());
        let struck = world.put(BodyDef::dynamic(), cube());
        world.put(BodyDef::fixed().at([1.035, 0.0, 0.0]), cube());
        world.run(1);
        world.at(struck)[0] - 0.035
    };
    assert!(depth(1) > 0.05, "{}", depth(1));
    assert!(depth(8) < 0.005, "{}", depth(8));
}

#[test]
fn pinned_balls_that_overlap_do_not_spin_up() {
    let mut world = world(awake());
    let pinned = |at: V| BodyDef::dynamic().at(at).lock_translation(Axes::ALL);
    let balls = [[0.0; 3], [0.6, 0.7, 0.3]].map(|at| world.put(pinned(at), ShapeDef::sphere(0.5)));
    world.run(30);
    assert_eq!(balls.map(|ball| world.spin(ball)), [[0.0; 3]; 2]);
}

#[test]
fn a_pinned_paddle_turns_when_it_is_hit() {
    let mut world = world(weightless());
    let paddle = world
        .put(BodyDef::dynamic().lock_translation(Axes::ALL), ShapeDef::cuboid([2.0, 0.02, 0.02]));
    world.put(BodyDef::dynamic().at([1.5, 1.0, 0.0]).velocity([0, -3, 0]), ShapeDef::sphere(0.5));
    world.run(14);
    assert_near(world.spin(paddle)[2], -2.0, 0.1);
}

#[test]
fn shapes_meet_across_the_seam_of_the_broad_phase() {
    let (mut world, seam) = (world(awake()), 4_194_304.0);
    let cubes = [seam, 3.0 * seam, -seam].map(|x| {
        world.put(BodyDef::fixed().at([x, seam - 2.0, 0.0]), ShapeDef::cuboid([20, 1, 20]));
        world.put(BodyDef::dynamic().at([x - 3.0, seam + 3.0, 0.0]).velocity([4, 0, 0]), cube())
    });
    world.run(180);
    for body in cubes {
        assert_near(world.at(body)[1], seam - 0.5, 1e-3);
    }
}

//! Restitution, and what collisions conserve.

use crate::support::*;

/// The heights that a body's underside reaches after a drop from `height`.
fn peaks(rules: Rules, shape: ShapeDef, height: f64, count: usize) -> Vec<f64> {
    let mut world = world(rules);
    world.floor(slab());
    let body = world.put(BodyDef::dynamic().at([0.0, height + 0.5, 0.0]), shape);
    let (mut peaks, mut rising, mut last) = (Vec::new(), false, 0.0f64);
    while peaks.len() < count && world.frame() < 20_000 {
        world.run(1);
        let (height, speed) = (world.at(body)[1] - 0.5, world.velocity(body)[1]);
        if rising && speed <= 0.0 {
            peaks.push(height.max(last));
        }
        (rising, last) = (speed > 0.01, height);
    }
    assert_eq!(peaks.len(), count);
    peaks
}

#[test]
fn a_bounce_returns_the_square_of_the_restitution() {
    for rules in [awake(), awake().substeps(20), awake().collision_passes(4), awake().hz(30)] {
        for shape in [ShapeDef::sphere(0.5), cube()] {
            for height in [5.0, 4.93, 2.0, 0.7] {
                let peak = peaks(rules.clone(), shape.clone().restitution(0.5), height, 1)[0];
                assert_within(peak, height / 4.0, 0.01);
            }
        }
    }
}

#[test]
fn an_elastic_ball_neither_gains_nor_loses_height() {
    for substeps in [1, 4, 8] {
        for peak in peaks(awake().substeps(substeps), ShapeDef::sphere(0.5).restitution(1), 5.0, 20)
        {
            assert_near(peak, 5.0, 0.05);
        }
    }
}

#[test]
fn the_combine_rule_picks_the_restitution() {
    let mut world = world(awake().restitution_combine(Combine::Min));
    world.floor(slab());
    let ball = world.put(BodyDef::dynamic().at([0, 3, 0]), ShapeDef::sphere(0.5).restitution(1));
    world.run(60);
    assert_near(world.at(ball)[1], 0.5, 1e-3);
}

#[test]
fn a_bouncy_ball_comes_to_rest() {
    let mut world = world(Rules::default());
    world.floor(slab());
    let ball = world.put(BodyDef::dynamic().at([0, 3, 0]), ShapeDef::sphere(0.5).restitution(0.8));
    world.run(600);
    assert!(world.asleep(ball));
}

#[test]
fn a_head_on_collision_follows_the_textbook() {
    for (restitution, ratio, speed) in [(1.0, 1.0, 4.0), (0.5, 3.0, 40.0), (0.0, 0.1, 4.0)] {
        let mut world = world(weightless());
        let ball = ShapeDef::sphere(0.5).restitution(restitution);
        let first = world.put(BodyDef::dynamic().velocity([speed, 0.0, 0.0]), ball.clone());
        let second = world.put(BodyDef::dynamic().at([3, 0, 0]), ball.density(1000.0 * ratio));
        world.run(60);
        let taken = speed * (1.0 + restitution) / (1.0 + ratio);
        assert_near(world.velocity(second)[0], taken, 1e-3 * speed);
        assert_near(world.velocity(first)[0], speed - taken * ratio, 1e-3 * speed);
    }
}

#[test]
fn glancing_collisions_conserve_momentum_and_gain_no_energy() {
    let shapes =
        [ShapeDef::cuboid([0.6, 0.3, 0.4]), ShapeDef::capsule(0.5, 0.3), ShapeDef::sphere(0.5)];
    for (first, second) in shapes.iter().flat_map(|a| shapes.iter().map(move |b| (a, b))) {
        let mut world = world(weightless());
        let tilted = BodyDef::dynamic().rotation(about([0.6, 0.0, 0.8], 0.9));
        let bodies = [
            world.put(
                tilted.at([-2.0, 0.2, 0.1]).velocity([3, 0, 0]),
                first.clone().restitution(0.5),
            ),
            world.put(BodyDef::dynamic().angular_velocity([0, 1, 0]), second.clone()),
        ];
        let totals = |world: &World| {
            let (mut linear, mut angular, mut energy) = ([0.0; 3], [0.0; 3], 0.0);
            for body in bodies {
                let momentum = world.velocity(body).map(|v| v * world.mass(body));
                let (own, orbit) = (world.angular_momentum(body), cross(world.at(body), momentum));
                for i in 0..3 {
                    linear[i] += momentum[i];
                    angular[i] += own[i] + orbit[i];
                    energy += momentum[i] * world.velocity(body)[i] + own[i] * world.spin(body)[i];
                }
            }
            (linear, angular, energy)
        };
        let before = totals(&world);
        world.run(90);
        let after = totals(&world);
        assert!(world.velocity(bodies[1])[0] > 0.3, "they missed");
        assert!(length(sub(after.0, before.0)) < 1e-4 * length(before.0));
        let lost = length(sub(after.1, before.1));
        // Levers are a frame old, and the first body moves 5 cm in a frame.
        assert!(lost < 0.02 * length(before.0), "{first:?} on {second:?} lost {lost}");
        assert!(after.2 < before.2);
    }
}

#[test]
fn a_fast_ball_stops_at_a_thin_wall() {
    for speed in [20, 100, 400] {
        let mut world = world(weightless());
        world.put(BodyDef::fixed().at([10, 0, 0]), ShapeDef::cuboid([0.01, 5.0, 5.0]));
        let ball = world.put(BodyDef::dynamic().velocity([speed, 0, 0]), ShapeDef::sphere(0.05));
        world.run(60);
        assert_near(world.at(ball)[0], 9.94, 2e-3);
    }
}

#[test]
fn a_bounce_on_several_contacts_gains_no_energy() {
    let elastic = ShapeDef::sphere(0.5).restitution(1).friction(0);
    let mut groove = world(awake());
    for side in [-1.0, 1.0] {
        let tilt = about([0.0, 0.0, 1.0], side * 20f64.to_radians());
        groove.put(BodyDef::fixed().at(rotate(tilt, [0.0, -1.0, 0.0])).rotation(tilt), slab());
    }
    let ball = groove.put(BodyDef::dynamic().at([0, 5, 0]), elastic.clone());
    let mut flat = world(awake());
    flat.floor(slab());
    let pair = flat.put(BodyDef::dynamic().at([0, 5, 0]), elastic.clone().at([0.1, 0.0, 0.0]));
    flat.add_shape(pair, elastic.at([-0.1, 0.0, 0.0])).unwrap();
    for (mut world, body) in [(groove, ball), (flat, pair)] {
        world.run(90);
        let share = energy(&world, body) / (5.0 * G);
        assert!((0.9..1.01).contains(&share), "{share}");
    }
}

#[test]
fn a_ball_bounces_on_a_loose_plate_as_on_the_floor() {
    for half in [0.05, 0.5] {
        let mut world = world(awake());
        world.floor(slab());
        world.put(BodyDef::dynamic().at([0.0, half, 0.0]), ShapeDef::cuboid([0.5, half, 0.5]));
        let rest = 2.0 * half + 0.5;
        let ball = world.put(
            BodyDef::dynamic().at([0.0, rest + 5.0, 0.0]),
            ShapeDef::sphere(0.5).restitution(0.5),
        );
        world.run(70);
        assert_within(energy(&world, ball) / G - rest, 1.25, 0.1);
    }
}

#[test]
fn dropped_rods_never_gain_energy() {
    let rods = [
        ShapeDef::cuboid([1.0, 0.02, 0.02]),
        ShapeDef::capsule(1, 0.02),
        ShapeDef::cuboid([1.0, 0.05, 0.2]),
    ];
    let mut random = isostep::math::Random::new(3);
    let mut draw = |size: f64| (f64::from(random.below(2001)) / 1000.0 - 1.0) * size;
    for (rod, trial) in rods.iter().flat_map(|rod| (0..48).map(move |trial| (rod, trial))) {
        let mut world = world(awake());
        world.floor(slab());
        let (spin, restitution) = ([0.0, 20.0][trial % 2], [0.0, 0.5, 0.9][trial % 3]);
        let def = BodyDef::dynamic()
            .at([0, 3, 0])
            .rotation([(); 4].map(|()| draw(1.0)))
            .gyroscopic(trial < 36);
        let body = world.put(
            def.angular_velocity([(); 3].map(|()| draw(spin))),
            rod.clone().restitution(restitution),
        );
        let start = energy(&world, body);
        for frame in 0..300 {
            world.run(1);
            let share = energy(&world, body) / start;
            assert!(
                share < 1.05,
                "trial {trial} has {share} of its energy at frame {frame}: {rod:?}"
            );
        }
    }
}

#[test]
fn a_near_miss_deflects_nothing_and_a_near_hit_does() {
    let cases = [(0.05, 10.0), (0.05, 300.0), (0.5, 10.0), (0.1, 50.0)];
    for ((radius, speed), phase) in
        cases.into_iter().flat_map(|case| (0..8).map(move |phase| (case, phase)))
    {
        for (obstacle, mover) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            for (clearance, deflected) in [(0.01, false), (-0.01, true)] {
                let shape = |kind: usize, size: f64| {
                    [ShapeDef::sphere(size), ShapeDef::cuboid([size; 3])][kind].clone()
                };
                let mut world = world(weightless());
                world.put(BodyDef::fixed(), shape(obstacle, 0.5));
                let start =
                    [-2.0 - speed * f64::from(phase) / 480.0, 0.5 + radius + clearance, 0.0];
                let body = world.put(
                    BodyDef::dynamic().at(start).velocity([speed, 0.0, 0.0]),
                    shape(mover, radius),
                );
                world.run(30);
                let change = length(sub(world.velocity(body), [speed, 0.0, 0.0]));
                assert_eq!(
                    change > 0.0,
                    deflected,
                    "{mover} of {radius} m at {speed} past {obstacle}, phase {phase}"
                );
            }
        }
    }
}

/// For each kilogram, with the origin as the centre of mass.
fn energy(world: &World, body: BodyId) -> f64 {
    let spin: f64 = (0..3).map(|i| world.angular_momentum(body)[i] * world.spin(body)[i]).sum();
    G * world.at(body)[1] + (length(world.velocity(body)).powi(2) + spin / world.mass(body)) / 2.0
}

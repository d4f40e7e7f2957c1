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

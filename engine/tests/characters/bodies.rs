//! Pushing dynamic bodies, and standing on them.

use crate::support::*;

const CRATE: DVec3 = DVec3::splat(0.4);

#[test]
fn it_wakes_a_light_crate_and_pushes_it_at_its_own_speed() {
    for (mass, speed) in [(0.05, 1.4), (20.0, 0.1), (20.0, 1.4), (20.0, 6.0), (100.0, 2.0)] {
        let mut world = floored();
        let (load, hero) =
            (world.load(v(1.0, 0.4, 0.0), CRATE, mass), world.add(standing(0.25, 0.0, 0.0)));
        world.run(60);
        assert!(world.body(load).unwrap().is_asleep());
        world.set_walk(hero, [speed, 0.0]).unwrap();
        for frame in 0..120 {
            world.run(1);
            let (gap, velocity) = (world.at(load).x - world.at(hero).x - 0.7, world.velocity(load));
            let case = format!("{mass} kg at {speed} m/s, frame {frame}: {gap} {velocity}");
            assert!(gap > 0.0 && velocity.length() < speed + 0.2, "{case}");
            assert!(frame < 60 || (gap < 0.012 && (velocity.x - speed).abs() < 0.1), "{case}");
            assert_near(world.at(load).y, 0.4, 0.005);
        }
    }
}

#[test]
fn its_strength_decides_what_moves_and_how_fast() {
    for (mass, strength) in
        [(150.0, 1000.0), (190.0, 1000.0), (1e5, 1000.0), (190.0, 1500.0), (1.0, 0.0)]
    {
        let mut world = floored();
        let load = world.load(v(0.7 + SKIN, 0.4, 0.0), CRATE, mass);
        let hero = world.add(walking(v(8.0, 0.0, 0.0)).strength(strength));
        world.run(60);
        let acceleration = (strength / mass - 0.6 * G).max(0.0);
        assert_near(world.velocity(load).x, acceleration, 0.02 + 0.05 * acceleration);
        assert_near(world.at(hero).x, acceleration / 2.0, 0.005 + 0.07 * acceleration);
    }
}

#[test]
fn nothing_is_crushed_into_a_wall_or_launched() {
    for (mass, speed, strength) in [(0.1, 8.0, 1000.0), (20.0, 8.0, 1000.0), (5.0, 3.0, 1e9)] {
        let mut world = floored();
        world.block(v(3.01, 0.0, 0.0), v(0.01, 3.0, 9.0));
        let loads = [1.0, 1.9].map(|x| world.load(v(x, 0.4, 0.0), CRATE, mass));
        let hero = world.add(walking(v(speed, 0.0, 0.0)).strength(strength));
        for _ in 0..180 {
            world.run(1);
            for load in loads {
                let (at, velocity) = (world.at(load), world.velocity(load));
                assert!(
                    at.x < 2.62 && at.y < 0.45 && velocity.length() < speed + 0.3,
                    "{mass}: {at} {velocity}"
                );
            }
        }
        assert_near(world.at(hero).x, 3.0 - 1.6 - 0.3, 0.04);
    }
}

#[test]
fn many_push_no_faster_than_one_and_move_what_one_cannot() {
    for (count, mass, moves) in [(1, 400.0, false), (4, 400.0, true), (4, 2.0, true)] {
        let mut world = floored();
        let load = world.load(v(1.0, 0.4, 0.0), v(0.5, 0.4, 2.0), mass);
        for n in 0..count {
            world.add(walking(v(1.5, 0.0, 0.0)).at([0.0, 0.0, f64::from(2 * n + 1 - count) * 0.4]));
        }
        for _ in 0..120 {
            world.run(1);
            assert!(
                world.velocity(load).length() < 1.8,
                "{count} {mass}: {}",
                world.velocity(load)
            );
        }
        assert_eq!(world.at(load).x > 3.0, moves);
    }
}

#[test]
fn it_does_not_push_through_a_thin_wall() {
    let mut world = floored();
    world.block(v(1.0, 0.0, 0.0), v(0.005, 3.0, 3.0));
    let load = world.load(v(1.42, 0.4, 0.0), CRATE, 5.0);
    world.add(walking(v(8.0, 0.0, 0.0)));
    world.run(60);
    assert_near(world.at(load).x, 1.42, 1e-4);
}

#[test]
fn it_stands_on_a_crate_of_any_mass_and_both_come_to_rest() {
    for mass in [0.2, 20.0, 5000.0] {
        let mut world = floored();
        let load = world.load(v(0.0, 0.4, 0.0), CRATE, mass);
        let hero = world.add(standing(0.15, 1.5, 0.1));
        world.run(120);
        assert!(
            world.body(load).unwrap().is_asleep(),
            "{mass}: {:?} {:?}",
            world.body(load),
            world.character(hero)
        );
        assert!(
            world.at(hero).distance(v(0.15, 0.8 + SKIN, 0.1)) < 0.005,
            "{mass}: {}",
            world.at(hero)
        );
        assert_eq!(world.character(hero).unwrap().ground().unwrap().shape.body(), load);

        world.set_walk(hero, [2, 0]).unwrap();
        for _ in 0..90 {
            world.run(1);
            assert!(world.velocity(load).length() < 3.0, "{mass}: {}", world.velocity(load));
        }
        assert_near(world.at(hero).y, SKIN, 1e-4);
    }
}

#[test]
fn it_weighs_on_a_seesaw_with_its_mass() {
    for (mass, sinks) in [(80.0, true), (40.0, false)] {
        let mut world = floored();
        let pivot = world.add_body(BodyDef::fixed().at([0.0, 0.5, 0.0])).unwrap();
        let plank = world.load(v(0.0, 0.5, 0.0), v(3.0, 0.05, 0.5), 40.0);
        world.add_joint(JointDef::hinge(pivot, plank).axis([0, 0, 1])).unwrap();
        world.load(v(-2.0, 0.75, 0.0), DVec3::splat(0.2), 60.0);
        let hero = world.add(standing(2.0, 0.55, 0.0).mass(mass));
        for _ in 0..180 {
            world.run(1);
            assert!(world.grounded(hero));
        }
        assert_near(world.at(hero).y, if sinks { 0.26 } else { 0.86 }, 0.03);
    }
}

#[test]
fn it_rides_a_sliding_dynamic_cart_without_braking_it() {
    let mut world = empty();
    world.put(BodyDef::fixed().at([0, -1, 0]), ShapeDef::cuboid([200, 1, 200]).friction(0));
    let cart = world.load(v(0.0, 0.2, 0.0), v(2.0, 0.2, 2.0), 300.0);
    world
        .add_shape(cart, ShapeDef::cuboid([0.05, 0.5, 2.0]).at([-1.0, 0.7, 0.0]).density(100))
        .unwrap();
    let hero = world.add(standing(-0.64, 0.4, 0.0));
    world.run(60);
    let offset = world.at(hero) - world.at(cart);
    world.set_velocity(cart, [10, 0, 0]).unwrap();
    world.run(120);
    assert_near(world.velocity(cart).x, 10.0, 0.01);
    assert!((world.at(hero) - world.at(cart)).distance(offset) < 0.01);
}

#[test]
fn a_body_bounces_off_it_or_rests_on_it_until_it_leaves() {
    let mut world = floored();
    let hero = world.add(standing(0.0, 0.0, 0.0));
    let hat = world.put(
        BodyDef::dynamic().at([0, 3, 0]).lock_rotation(Axes::ALL),
        ShapeDef::cuboid([0.3, 0.1, 0.3]),
    );
    let ball = world.put(
        BodyDef::dynamic().at([-2.0, 1.2, 0.0]).velocity([12, 0, 0]),
        ShapeDef::sphere(0.1).restitution(1),
    );
    world.run(120);
    assert!(world.at(ball).x < -2.0 && world.body(hat).unwrap().is_asleep());
    assert!(world.at(hero).distance(v(0.0, SKIN, 0.0)) < 1e-3);
    assert_near(world.at(hat).y, 1.9 + SKIN, 0.005);
    world.set_walk(hero, [0, 5]).unwrap();
    world.run(120);
    assert_near(world.at(hat).y, 0.1, 0.005);
}

#[test]
fn wading_through_loose_things_launches_neither_them_nor_it() {
    let (mut world, mut random) = (floored(), math::Random::new(3));
    let mut between = |low: f64, high: f64| low + (high - low) * random.fraction().to_f64();
    let mut things = Vec::new();
    for n in 0..96 {
        let size = between(0.04, 0.3);
        let shape =
            [ShapeDef::sphere(size), ShapeDef::cuboid([size; 3]), ShapeDef::cylinder(size, size)]
                [n % 3]
                .clone();
        let at = [(n / 6) as f64 * 0.65, size, (n % 6) as f64 * 0.65 - 1.6];
        things.push(world.put(BodyDef::dynamic().at(at), shape.density(between(20.0, 800.0))));
    }
    // Strong enough for a row of the heaviest.
    let def = walking(v(3.0, 0.0, 0.0)).strength(3000);
    let heroes = [-1.0, 0.0, 1.0].map(|z| world.add(def.clone().at([-1.0, 0.0, z])));
    for frame in 0..480 {
        world.run(1);
        for &id in things.iter().chain(&heroes) {
            let (at, across) = (world.at(id), world.velocity(id).with_y(0.0));
            assert!(
                at.y > -0.01 && at.y < 1.2 && across.length() < 9.0,
                "{frame}: {id} at {at} {across}"
            );
        }
    }
    assert!(
        heroes.iter().all(|&hero| world.at(hero).x > 10.0),
        "{:?}",
        heroes.map(|id| world.at(id))
    );
}

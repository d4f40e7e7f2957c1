//! Agents and dynamic bodies.

use crate::measure::*;

fn crate_of(world: &mut World, mass: f64, at: V) -> BodyId {
    let body = BodyDef::dynamic().at(at).mass(MassDef::default().mass(mass));
    world.put(body, ShapeDef::cuboid([0.5, 0.4, 1.5]))
}

#[test]
fn it_wakes_and_pushes_a_light_crate_but_not_a_heavy_one() {
    for (mass, least, most) in
        [(1.0, 3.0, 6.0), (20.0, 3.0, 6.0), (60.0, 1.0, 6.0), (500.0, 0.0, 0.02)]
    {
        let mut world = plaza(Rules::default());
        let load = crate_of(&mut world, mass, [2.0, 0.4, 0.0]);
        let agent = world.join(person([0.0, 0.0]));
        world.run(90);
        assert!(world.asleep(load));
        world.walk(agent, [1.4, 0.0]);
        for _ in 0..300 {
            world.run(1);
            assert!(world.feet(agent)[0] < world.at(load)[0] - 0.79, "{mass}");
        }
        let moved = world.at(load)[0] - 2.0;
        assert!((least..most).contains(&moved), "{mass}: {moved}");
        world.walk(agent, [0.0, 0.0]);
        world.run(180);
        assert!(world.asleep(load), "{mass}");
    }
}

#[test]
fn with_a_goal_it_works_its_way_round_a_crate_of_any_mass() {
    for mass in [2.0, 20.0, 60.0, 5000.0] {
        for (aside, speed) in [(0.0, 1.4), (0.4, 0.7), (-0.9, 4.0)] {
            let mut world = plaza(Rules::default());
            crate_of(&mut world, mass, [2.0, 0.4, aside]);
            world.put(BodyDef::fixed().at([9, 1, 0]), ShapeDef::cuboid([0.5, 1.0, 9.0]));
            let agent = world.join(person([0.0, 0.0]).speed(speed).goal([7, 0]));
            while !world.all_arrived() {
                world.skip(1);
                let most = (3.0 + 14.0 / speed) * 60.0;
                assert!((world.frame() as f64) < most, "{mass} {speed}: {:?}", world.feet(agent));
            }
        }
    }
}

#[test]
fn several_move_what_one_cannot_and_fling_nothing() {
    for (mass, least) in [(200.0, 0.5), (0.5, 3.0)] {
        let mut world = plaza(Rules::default());
        let load = crate_of(&mut world, mass, [2.0, 0.4, 0.0]);
        let agents = [-1.2, -0.4, 0.4, 1.2].map(|z| world.join(person([0.0, z])));
        world.set_preferred_velocities(&agents, &[[1.4, 0.0]; 4]).unwrap();
        for _ in 0..300 {
            world.run(1);
            assert!(length(world.velocity(load)) < 1.6, "{mass}: {:?}", world.velocity(load));
        }
        assert!(world.at(load)[0] > 2.0 + least, "{mass}: {:?}", world.at(load));
    }
}

#[test]
fn a_collision_with_a_flying_ball_shares_the_momentum() {
    for (mass, speed) in [(1.0, 5.0), (80.0, 5.0), (2000.0, 3.0), (20.0, 25.0)] {
        let mut world = plaza(Rules::default());
        let ball = BodyDef::dynamic().at([-3, 1, 0]).velocity([speed, 0.0, 0.0]).gravity_scale(0);
        let ball = world.put(ball.mass(MassDef::default().mass(mass)), ShapeDef::sphere(0.25));
        let agent = world.join(person([0.0, 0.0]));
        while world.pace(agent)[0] == 0.0 {
            world.run(1);
            assert!(world.frame() < 100);
        }
        assert_within(
            80.0 * world.pace(agent)[0] + mass * world.velocity(ball)[0],
            mass * speed,
            0.01,
        );
        for _ in 0..30 {
            world.run(1);
            let distance = world.feet(agent)[0] - world.at(ball)[0];
            assert!(distance > 0.53, "{mass}: {distance}");
            assert!(world.pace(agent)[0] < 1.05 * speed * mass / (80.0 + mass), "{mass}");
        }
    }
}

#[test]
fn it_kicks_a_small_ball_and_keeps_its_stride() {
    let mut world = plaza(Rules::default());
    let ball =
        world.put(BodyDef::dynamic().at([3.0, 0.11, 0.1]), ShapeDef::sphere(0.11).density(80));
    let agent = world.join(person([0.0, 0.0]).goal([20, 0]));
    world.run(60);
    for _ in 0..180 {
        world.run(1);
        assert!(
            world.feet(agent)[1] == 0.0 && world.pace(agent)[0] > 1.2,
            "{:?}",
            world.pace(agent)
        );
    }
    assert!(apart(world.at(ball), [3.0, 0.0, 0.1]) > 0.5);
}

#[test]
fn its_weight_sinks_a_sprung_deck_by_hookes_law_and_the_deck_can_sleep() {
    let mut world = world(Rules::default());
    let post = world.add_body(BodyDef::fixed().at([0.0, 4.9, 0.0])).unwrap();
    let deck = BodyDef::dynamic().at([0.0, -0.1, 0.0]).lock_rotation(Axes::ALL).linear_damping(4);
    let deck = world.put(deck.gravity_scale(0), ShapeDef::cuboid([1.0, 0.1, 1.0]).density(125));
    world.add_joint(JointDef::distance(post, deck).compliance(2e-4)).unwrap();
    world.run(60);
    assert!(world.asleep(deck));
    let agent = world.join(person([0.0, 0.0]));
    world.run(400);
    assert_within(world.feet(agent)[1], -80.0 * G * 2e-4, 0.05);
    assert_near(world.feet(agent)[1], world.at(deck)[1] + 0.1, 1e-5);
    assert!(world.asleep(deck));
}

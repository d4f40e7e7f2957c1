//! Ground that moves.

use crate::support::*;

/// A kinematic platform whose top is y = 0.
fn platform(world: &mut World) -> BodyId {
    world.put(BodyDef::kinematic(), ShapeDef::cuboid([6.0, 0.25, 6.0]).at([0.0, -0.25, 0.0]))
}

fn rotation(world: &World, body: BodyId) -> DQuat {
    DQuat::from_array(world.body(body).unwrap().rotation().to_f64())
}

#[test]
fn it_stays_put_on_a_platform_that_is_driven_or_placed_along_any_line() {
    let swings = [(DVec3::Y * 2.0, 1.0), (DVec3::X * 2.0, 1.0), (v(3.0, -2.0, 1.0), 5.0)];
    for ((swing, rate), placed) in swings.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let mut world = empty();
        let (ground, hero) = (platform(&mut world), world.add(standing(1.0, 0.0, 2.0)));
        world.run(1);
        for frame in 1..800 {
            let target = swing * (rate * f64::from(frame) * FRAME).sin();
            let velocity = (target - world.at(ground)) / FRAME;
            if placed {
                world.set_position(ground, target.to_array()).unwrap();
            } else {
                world.set_velocity(ground, velocity.to_array()).unwrap();
            }
            world.run(1);
            assert!((world.at(hero) - world.at(ground)).distance(v(1.0, SKIN, 2.0)) < 1e-5);
            assert!(world.velocity(hero).distance(velocity) < 1e-3);
            let found = world.character(hero).unwrap().ground().unwrap();
            assert!(DVec3::from(found.velocity.to_f64()).distance(velocity) < 1e-3);
        }
    }
}

#[test]
fn a_turntable_takes_it_round_and_turns_it() {
    let mut world = empty();
    let (ground, hero) = (platform(&mut world), world.add(standing(4.0, 0.0, 0.0)));
    world.run(1);
    world.set_angular_velocity(ground, [0, 2, 0]).unwrap();
    for _ in 0..600 {
        world.run(1);
        let turn = rotation(&world, ground);
        assert!(world.at(hero).distance(turn * v(4.0, SKIN, 0.0)) < 1e-3);
        assert!((rotation(&world, hero) * DVec3::X).distance(turn * DVec3::X) < 1e-4);
    }
}

#[test]
fn a_rocking_deck_keeps_it_upright_and_in_its_place() {
    let mut world = empty();
    let (ground, hero) = (platform(&mut world), world.add(standing(4.0, 0.0, 1.0)));
    world.run(1);
    for frame in 0..600 {
        let rate = (f64::from(frame) * FRAME * 2.0).cos();
        world.set_angular_velocity(ground, [0.3 * rate, 0.0, rate]).unwrap();
        world.run(1);
        let ball = rotation(&world, ground).inverse() * (world.at(hero) + DVec3::Y * 0.3);
        assert!(world.grounded(hero) && ball.distance(v(4.0, 0.3 + SKIN, 1.0)) < 1e-3, "{ball}");
        assert!((rotation(&world, hero) * DVec3::Y).distance(DVec3::Y) < 1e-6);
    }
}

#[test]
fn walking_and_jumping_add_to_the_velocity_of_the_ground() {
    let mut world = empty();
    let (ground, hero) = (platform(&mut world), world.add(standing(0.0, 0.0, 0.0)));
    world.run(1);
    world.set_velocity(ground, [20, 6, 0]).unwrap();
    world.set_walk(hero, [0, 1]).unwrap();
    world.run(30);
    world.jump(hero, 4).unwrap();
    for frame in 1..=90 {
        world.run(1);
        let time = f64::from(frame) * FRAME;
        let expected = v(0.0, SKIN + (4.0 * time - G * time * time / 2.0).max(0.0), 0.5 + time);
        let offset = world.at(hero) - world.at(ground);
        assert!(offset.distance(expected) < 2e-3, "frame {frame}: {offset} is not {expected}");
    }
    assert!(world.grounded(hero));
}

#[test]
fn a_wall_scrapes_it_off_a_platform() {
    let mut world = empty();
    let (ground, hero) = (platform(&mut world), world.add(standing(0.0, 0.0, 0.0)));
    world.block(v(2.0, -20.0, 0.0), v(0.01, 25.0, 9.0));
    world.run(1);
    world.set_velocity(ground, [5, 0, 0]).unwrap();
    for _ in 0..150 {
        world.run(1);
        assert!(world.at(hero).x < 1.69);
    }
    assert!(!world.grounded(hero) && world.at(hero).y < -1.0);
}

#[test]
fn it_walks_onto_a_lift_and_off_at_the_top() {
    let mut world = floored();
    let lift = world.put(BodyDef::kinematic().at([0, -1, 0]), ShapeDef::cuboid([1, 1, 1]));
    world.block(v(6.0, 0.0, 0.0), v(5.0, 3.0, 5.0));
    let hero = world.add(walking(v(2.0, 0.0, 0.0)).at([-2, 0, 0]));
    world.run(60);
    world.set_velocity(lift, [0.0, 1.5, 0.0]).unwrap();
    for frame in 0..180 {
        if frame == 120 {
            world.set_velocity(lift, [0, 0, 0]).unwrap();
        }
        world.run(1);
        assert!(world.grounded(hero));
    }
    assert!(world.at(hero).x > 2.5);
    assert_near(world.at(hero).y, 3.0 + SKIN, 1e-4);
}

#[test]
fn ground_that_is_sent_far_away_or_replaced_leaves_it_behind() {
    for replaced in [false, true] {
        let mut world = empty();
        let (ground, hero) = (platform(&mut world), world.add(standing(0.0, 0.0, 0.0)));
        world.run(2);
        if replaced {
            world.remove_body(ground).unwrap();
            assert!(!world.grounded(hero));
            world.put(BodyDef::kinematic().id(ground).at([1.0, -0.5, 0.0]), ShapeDef::sphere(0.1));
        } else {
            world.set_position(ground, [100, 0, 0]).unwrap();
        }
        world.run(60);
        assert!(world.at(hero).distance(v(0.0, -G / 2.0, 0.0)) < 0.2, "{}", world.at(hero));
    }
}

#[test]
fn it_rides_in_a_cabin_of_several_bodies_against_the_back_wall() {
    let mut world = empty();
    let (ground, hero) = (platform(&mut world), world.add(walking(v(-1.0, 0.0, 0.0))));
    let wall = world.put(BodyDef::kinematic().at([-1, 1, 0]), ShapeDef::cuboid([0.05, 1.0, 3.0]));
    world.run(60);
    for body in [ground, wall] {
        world.set_velocity(body, [40, 0, 0]).unwrap();
    }
    for _ in 0..60 {
        world.run(1);
        assert_near(world.at(hero).x - world.at(ground).x, -0.65 + SKIN, 3e-4);
    }
}

#[test]
fn a_jump_keeps_the_speed_of_ground_that_is_placed_steadily_but_not_of_one_nudge() {
    for (frames_moved, drift) in [(1, 0.0), (5, 6.0)] {
        let mut world = empty();
        let (ground, hero) = (platform(&mut world), world.add(standing(0.0, 0.0, 0.0)));
        for frame in 1..=frames_moved {
            world.run(1);
            world.set_position(ground, (world.at(ground) + v(0.1, 0.0, 0.0)).to_array()).unwrap();
            if frame == frames_moved {
                world.jump(hero, 4).unwrap();
            }
        }
        world.run(31);
        assert_near(world.at(hero).x, 0.1 * f64::from(frames_moved) + drift / 2.0, 1e-3);
    }
}

//! Falling, jumping, ceilings, and being thrown.

use crate::support::*;

#[test]
fn it_falls_as_gravity_says_and_lands_from_any_speed() {
    for (hz, scale, height) in [(60, 1.0, 30.0), (240, 0.5, 30.0), (30, 40.0, 250.0)] {
        let mut world = World::new(Rules::default().hz(hz)).unwrap();
        profile(&mut world, Stuff::Mesh, &[[-9.0, 0.0], [9.0, 0.0]], 9.0, DQuat::IDENTITY);
        let hero = world.add(standing(0.0, height, 0.0));
        world.set_gravity_scale(hero, scale).unwrap();
        world.run(hz as usize);
        assert_near(world.at(hero).y, height - G * scale / 2.0, 2e-3);
        assert_near(world.velocity(hero).y, -G * scale, 2e-3);
        assert!(!world.grounded(hero));
        world.run(3 * hz as usize);
        assert!(world.grounded(hero) && world.velocity(hero) == DVec3::ZERO);
        assert_near(world.at(hero).y, SKIN, 1e-4);
    }
}

#[test]
fn a_jump_follows_its_parabola() {
    for speed in [0.5, 4.0, 12.0] {
        let mut world = floored();
        let hero = world.add(walking(v(3.0, 0.0, 0.0)));
        world.run(1);
        world.jump(hero, speed).unwrap();
        for frame in 1..200 {
            world.run(1);
            let time = f64::from(frame) * FRAME;
            let height = speed * time - G * time * time / 2.0;
            assert_near(world.at(hero).y, SKIN + height.max(0.0), 5e-4);
            assert_near(world.at(hero).x, 3.0 * (time + FRAME), 5e-4);
            assert_eq!(world.grounded(hero), height <= 0.0);
        }
    }
}

#[test]
fn a_ceiling_ends_a_jump_at_once() {
    let mut world = floored();
    world.block(v(0.0, 3.3, 0.0), v(20.0, 1.0, 20.0));
    let hero = world.add(walking(v(2.0, 0.0, 0.0)));
    world.run(1);
    world.jump(hero, 9).unwrap();
    world.run(4);
    assert!(world.character(hero).unwrap().touches_ceiling());
    assert_near(world.at(hero).y, 0.5 - SKIN, 1e-4);
    world.run(12);
    assert_near(world.at(hero).y, 0.5 - SKIN - G * 0.2 * 0.2 / 2.0, 1e-3);
    assert_near(world.at(hero).x, 2.0 * 17.0 * FRAME, 1e-4);
}

#[test]
fn a_wall_takes_nothing_from_a_jump_and_a_ledge_in_reach_is_gained() {
    for (ledge, gained) in [(1.2, true), (1.45, false)] {
        let mut world = floored();
        world.block(v(5.0, 0.0, 0.0), v(5.0, ledge, 5.0));
        let hero = world.add(walking(v(2.0, 0.0, 0.0)).at([-0.4, 0.0, 0.0]));
        world.run(10);
        world.jump(hero, 5).unwrap();
        let mut highest = 0.0_f64;
        for _ in 0..90 {
            world.run(1);
            highest = highest.max(world.at(hero).y);
        }
        assert!(highest > 25.0 / (2.0 * G), "{highest}");
        assert!(world.grounded(hero));
        assert_near(world.at(hero).y, if gained { ledge } else { 0.0 } + SKIN, 1e-4);
    }
}

#[test]
fn setting_its_velocity_throws_it_or_shoves_it_along_the_ground() {
    let mut world = floored();
    let (thrown, shoved) = (world.add(standing(0.0, 0.0, 0.0)), world.add(standing(0.0, 0.0, 5.0)));
    world.run(2);
    world.set_velocity(thrown, [4.0, G / 2.0, 0.0]).unwrap();
    world.set_velocity(shoved, [4, 0, 0]).unwrap();
    world.run(120);
    assert_near(world.at(thrown).x, 4.0, 0.07);
    assert_near(world.at(shoved).x, 16.0 / (2.0 * G), 0.01);
    assert_eq!([thrown, shoved].map(|id| world.velocity(id)), [DVec3::ZERO; 2]);
}

#[test]
fn a_teleport_is_seen_at_once_and_it_walks_on_from_there() {
    let mut world = floored();
    let hero = world.add(walking(v(1.0, 0.0, 0.0)));
    world.run(5);
    world.set_position(hero, [50, 2, 0]).unwrap();
    assert!(!world.grounded(hero) && world.character(hero).unwrap().ground().is_none());
    world.run(60);
    assert!(world.at(hero).distance(v(51.0, SKIN, 0.0)) < 1e-4);
    let hit = world.collision().nearest(&Query::ray([51, 9, 0], [0, -1, 0], 20)).unwrap().unwrap();
    assert_eq!(hit.shape.body(), hero);
    assert_near(hit.distance.to_f64(), 9.0 - 1.8 - SKIN, 1e-4);
}

#[test]
fn the_speed_cap_and_the_end_of_the_world_are_reported() {
    let mut world = World::new(Rules::default().max_speed(10).gravity([0, 0, 0])).unwrap();
    let hero = world.add(walking(v(30.0, 0.0, 0.0)).at([8e9 - 0.25, 0.0, 0.0]));
    let held = |world: &World| -> Vec<_> {
        let range = |event: &Event| match *event {
            Event::Range { body, quantity, .. } if body == hero => quantity,
            _ => panic!("{event:?}"),
        };
        world.events().iter().map(range).collect()
    };
    world.run(1);
    assert_near(world.velocity(hero).x, 10.0, 1e-3);
    assert_eq!(held(&world), [Quantity::Velocity]);
    world.run(1);
    assert_eq!(
        (world.at(hero).x, held(&world)),
        (8e9, vec![Quantity::Position, Quantity::Velocity])
    );
}

#[test]
fn stopping_one_that_walks_never_sends_it_backwards_and_its_own_velocity_adds_nothing() {
    let mut world = floored();
    let [respawned, hopping] =
        [0.0, 5.0].map(|z| world.add(walking(v(5.0, 0.0, 0.0)).at([0.0, 0.0, z])));
    world.run(12);
    world.set_position(respawned, [0, 5, 0]).unwrap();
    world.set_velocity(respawned, [0, 0, 0]).unwrap();
    world.set_walk(respawned, [0, 0]).unwrap();
    world.set_velocity(hopping, world.velocity(hopping).with_y(4.0).to_array()).unwrap();
    world.run(120);
    assert_eq!(world.at(respawned).x, 0.0);
    assert_near(world.at(hopping).x, 11.0, 1e-3);
}

//! Falling asleep and waking.

use crate::support::*;

/// Two cubes asleep on the edge of a table, and a third on the floor far away.
fn table(def: BodyDef) -> (World, BodyId, [BodyId; 3]) {
    let mut world = world(Rules::default());
    world.floor(slab());
    let table = world.put(def.at([0, 1, 0]), ShapeDef::cuboid([3, 1, 3]));
    let cubes = [[2.0, 2.5, 0.0], [2.0, 3.5, 0.0], [20.0, 0.5, 0.0]]
        .map(|at| world.put(BodyDef::dynamic().at(at), cube()));
    world.run(90);
    assert!(cubes.iter().all(|&body| world.asleep(body)));
    (world, table, cubes)
}

#[test]
fn sleepers_fall_when_their_table_is_removed_shrunk_moved_or_filtered_out() {
    let changes: [Change; 6] = [
        |world, table| world.remove_body(table),
        |world, table| world.remove_shape(ShapeId::new(table, 0)),
        |world, table| world.set_shape(ShapeId::new(table, 0), ShapeDef::cuboid([1, 1, 1])),
        |world, table| world.set_position(table, [-10, 1, 0]),
        |world, table| world.set_shape(ShapeId::new(table, 0), cube().at([-3.0, -0.5, 0.0])),
        |world, table| {
            let top = ShapeId::new(table, 0);
            world.set_shape(top, world.shape(top)?.filter(Filter::default().mask(0)))
        },
    ];
    for change in changes {
        for def in [BodyDef::fixed(), BodyDef::kinematic(), BodyDef::dynamic()] {
            let (mut world, table, [low, high, far]) = table(def);
            change(&mut world, table).unwrap();
            world.run(1);
            assert_within(world.velocity(low)[1], -G / 60.0, 0.2);
            assert!(world.asleep(far));
            world.run(150);
            assert!(world.at(low)[1] < 0.6 && world.at(high)[1] < 1.6);
        }
    }
}

#[test]
fn a_sleeping_world_does_no_work_and_does_not_move() {
    let (mut world, _, [low, ..]) = table(BodyDef::fixed());
    let rest = world.at(low);
    world.run(10);
    assert_eq!((world.counters().awake_bodies, world.counters().contacts), (0, 0));
    assert_eq!((world.at(low), world.velocity(low)), (rest, [0.0; 3]));
}

#[test]
fn a_struck_island_is_solved_in_the_frame_of_the_blow() {
    let (mut world, _, [low, high, far]) = table(BodyDef::fixed());
    let rest = world.at(high)[1];
    let hammer = world
        .put(BodyDef::dynamic().at([2.0, 4.6, 0.0]).velocity([0, -10, 0]), cube().density(100));
    world.run(1);
    assert!(!world.asleep(low) && !world.asleep(high) && world.asleep(far));
    assert!(world.at(hammer)[1] > 4.48 && world.at(high)[1] > rest - 0.01);
}

#[test]
fn waking_does_not_jolt_a_stack() {
    let (mut world, _, [low, high, _]) = table(BodyDef::fixed());
    let rest = world.at(high);
    world.wake(low).unwrap();
    for _ in 0..10 {
        world.run(1);
        assert!(!world.asleep(high) && length(sub(world.at(high), rest)) < 2e-5);
    }
}

#[test]
fn pushes_wake_and_pushes_of_nothing_do_not() {
    let (mut world, table, [low, high, far]) = table(BodyDef::kinematic());
    world.apply_force(low, [0, 0, 0]).unwrap();
    world.apply_impulse(low, [0, 0, 0]).unwrap();
    world.set_velocity(low, [0, 0, 0]).unwrap();
    world.set_velocity(table, [0, 0, 0]).unwrap();
    assert!(world.asleep(low));
    world.apply_force(far, [1, 0, 0]).unwrap();
    world.set_velocity(table, [0.001, 0.0, 0.0]).unwrap();
    assert!(!world.asleep(far) && !world.asleep(high));
    world.run(120);
    assert!(world.asleep(far) && !world.asleep(high));
    world.set_velocity(table, [0, 0, 0]).unwrap();
    world.run(60);
    assert!(world.asleep(high));
}

#[test]
fn what_arrives_at_a_sleeper_wakes_it() {
    let (mut world, _, [.., far]) = table(BodyDef::fixed());
    world.put(BodyDef::fixed().at([19.2, 0.5, 0.0]), cube());
    world.run(120);
    assert!(world.at(far)[0] > 20.19 && world.asleep(far));
    world.put(BodyDef::kinematic().at([20.2, 0.5, -3.0]).velocity([0, 0, 2]), cube());
    world.run(120);
    assert!(world.at(far)[2] > 1.9);
}

#[test]
fn new_rules_wake_everything() {
    let (mut world, _, [.., far]) = table(BodyDef::fixed());
    world.set_rules(world.rules().gravity([0, 1, 0]).substeps(8).collision_passes(2)).unwrap();
    world.run(60);
    assert_within(world.velocity(far)[1], 1.0, 0.02);
}

#[test]
fn a_slow_fall_is_not_sleep() {
    let mut world = world(Rules::default().gravity([0.0, -0.05, 0.0]));
    world.floor(slab());
    let body = world.put(BodyDef::dynamic().at([0.0, 0.6, 0.0]), cube());
    world.run(300);
    assert!(world.asleep(body));
    assert_near(world.at(body)[1], 0.5, 1e-3);
}

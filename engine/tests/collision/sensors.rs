//! Sensors and their events.

use crate::shapes::{field, movable};
use crate::support::*;

/// Each sensor event of the next frames, as whether it is an entry and the two ids.
fn sensed(world: &mut World, frames: usize) -> Vec<(bool, u64, u64)> {
    let mut all = Vec::new();
    for _ in 0..frames {
        world.run(1);
        all.extend(world.events().iter().filter_map(|event| match event {
            Event::SensorEnter { a, b, .. } => Some((true, a.get(), b.get())),
            Event::SensorExit { a, b, .. } => Some((false, a.get(), b.get())),
            _ => None,
        }));
    }
    all
}

fn zone() -> ShapeDef {
    ShapeDef::cuboid([2, 1, 2]).sensor(true)
}

/// Body 1 is a cube asleep in the sensor of body 3.
fn sleeper() -> (World, BodyId, ShapeId) {
    let mut world = world(Rules::default());
    let body = world.put(BodyDef::dynamic().at([0, 3, 0]), cube());
    world.floor(slab());
    let sensor = world.put(BodyDef::fixed().at([0.0, 0.5, 0.0]), zone());
    assert_eq!(sensed(&mut world, 120), [(true, 3, 1)]);
    assert!(world.asleep(body));
    (world, body, ShapeId::new(sensor, 0))
}

#[test]
fn entering_sleeping_waking_and_removal_give_one_enter_and_one_exit() {
    let (mut world, body, _) = sleeper();
    world.wake(body).unwrap();
    assert_eq!(sensed(&mut world, 90), []);
    world.remove_body(body).unwrap();
    assert_eq!(sensed(&mut world, 5), [(false, 3, 1)]);
}

#[test]
fn a_sleeper_leaves_a_sensor_that_is_changed_and_sleeps_on() {
    type Edit = fn(&mut World, ShapeId) -> Result<(), Error>;
    let changes: [Edit; 5] = [
        |world, sensor| world.remove_body(sensor.body()),
        |world, sensor| world.remove_shape(sensor),
        |world, sensor| world.set_position(sensor.body(), [9, 0, 0]),
        |world, sensor| world.set_local_position(sensor, [0, 9, 0]),
        |world, sensor| world.set_filter(sensor, Filter::default().mask(2)),
    ];
    for change in changes {
        let (mut world, body, sensor) = sleeper();
        change(&mut world, sensor).unwrap();
        assert_eq!(sensed(&mut world, 3), [(false, 3, 1)]);
        assert!(world.asleep(body));
    }
}

#[test]
fn a_sensor_placed_over_a_sleeper_sees_it() {
    let (mut world, body, _) = sleeper();
    world.put(BodyDef::fixed(), ShapeDef::sphere(1).sensor(true));
    assert_eq!(sensed(&mut world, 3), [(true, 4, 1)]);
    assert!(world.asleep(body));
}

#[test]
fn a_floor_that_becomes_a_sensor_lets_its_load_fall_through() {
    let mut world = world(Rules::default());
    let floor = ShapeId::new(world.floor(slab()), 0);
    world.put(BodyDef::dynamic().at([0.0, 0.5, 0.0]), cube());
    world.run(60);
    world.set_shape(floor, slab().sensor(true)).unwrap();
    assert_eq!(sensed(&mut world, 90), [(true, 1, 2), (false, 1, 2)]);
}

#[test]
fn every_shape_passes_undisturbed_through_every_sensor() {
    let mut sensors = movable(0.5);
    sensors.push(("height field", field(4, 1.0, |_, _| 0.0).at([-2, 0, -2])));
    for (sensor_name, sensor) in sensors {
        for (name, shape) in movable(0.6) {
            let mut world = world(weightless());
            world.put(BodyDef::fixed(), sensor.clone().sensor(true));
            let body =
                world.put(BodyDef::dynamic().at([0.2, 1.5, 0.2]).velocity([0, -6, 0]), shape);
            let events = sensed(&mut world, 30);
            assert_eq!(events, [(true, 1, 2), (false, 1, 2)], "{name} through {sensor_name}");
            assert_eq!(world.velocity(body), [0.0, -6.0, 0.0]);
        }
    }
}

#[test]
fn events_come_in_the_frame_in_which_the_shapes_meet_and_part() {
    let mut world = world(weightless());
    world.put(BodyDef::fixed(), ShapeDef::sphere(1).sensor(true));
    world
        .put(BodyDef::kinematic().at([-3.05, 0.0, 0.0]).velocity([6, 0, 0]), ShapeDef::sphere(0.5));
    assert_eq!(sensed(&mut world, 15), []);
    assert_eq!(sensed(&mut world, 1), [(true, 1, 2)]);
    assert_eq!(sensed(&mut world, 29), []);
    assert_eq!(sensed(&mut world, 1), [(false, 1, 2)]);
}

#[test]
fn several_shapes_on_either_body_give_one_event_and_sensors_ignore_each_other() {
    let mut world = world(weightless());
    let gate = world.put(BodyDef::fixed(), zone());
    world.add_shape(gate, zone().at([3, 0, 0])).unwrap();
    let body = world.put(BodyDef::dynamic().at([-5, 0, 0]).velocity([10, 0, 0]), cube());
    world.add_shape(body, cube().at([1, 0, 0])).unwrap();
    world.add_shape(body, ShapeDef::sphere(2).sensor(true)).unwrap();
    assert_within(world.mass(body), 2000.0, 1e-6);
    assert_eq!(sensed(&mut world, 90), [(true, 1, 2), (false, 1, 2)]);
}

#[test]
fn an_id_given_again_leaves_and_enters() {
    let (mut world, body, _) = sleeper();
    world.remove_body(body).unwrap();
    world.put(BodyDef::dynamic().id(body).at([0.0, 0.5, 0.0]), cube());
    assert_eq!(sensed(&mut world, 3), [(false, 3, 1), (true, 3, 1)]);
}

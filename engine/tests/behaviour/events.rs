//! Contact events.

use crate::support::*;

/// Each contact event of the next frames, as whether it began and the two ids.
fn touches(world: &mut World, frames: usize) -> Vec<(bool, u64, u64)> {
    let mut all = Vec::new();
    for _ in 0..frames {
        world.run(1);
        all.extend(world.events().iter().map(|event| match event {
            Event::ContactBegin { a, b, .. } => (true, a.get(), b.get()),
            Event::ContactEnd { a, b, .. } => (false, a.get(), b.get()),
            other => panic!("{other:?}"),
        }));
    }
    all
}

#[test]
fn landing_sleeping_waking_and_removal_give_one_begin_and_one_end() {
    let mut world = world(Rules::default());
    let body = world.put(BodyDef::dynamic().at([0.0, 1.5, 0.0]), cube());
    world.floor(slab());
    // It lands after 27.1 frames.
    assert_eq!(touches(&mut world, 26), []);
    assert_eq!(touches(&mut world, 2), [(true, 1, 2)]);
    assert_eq!(touches(&mut world, 90), []);
    assert!(world.asleep(body));
    world.wake(body).unwrap();
    assert_eq!(touches(&mut world, 90), []);
    world.remove_body(body).unwrap();
    assert_eq!(touches(&mut world, 5), [(false, 1, 2)]);
}

#[test]
fn shapes_that_are_only_close_do_not_touch() {
    let mut world = world(weightless());
    world.floor(slab());
    world.put(BodyDef::dynamic().at([0.0, 0.51, 0.0]).velocity([3, 0, 0]), cube());
    assert_eq!(touches(&mut world, 30), []);
    assert_eq!(world.counters().contacts, 1);
}

#[test]
fn each_bounce_begins_and_ends() {
    for passes in [1, 4] {
        let mut world = world(awake().collision_passes(passes));
        world.floor(slab());
        world.put(BodyDef::dynamic().at([0.0, 1.75, 0.0]), ShapeDef::sphere(0.5).restitution(1));
        assert_eq!(touches(&mut world, 180), [(true, 1, 2), (false, 1, 2)].repeat(3));
    }
}

#[test]
fn a_body_with_many_shapes_touches_once() {
    let mut world = world(awake());
    world.floor(slab());
    let body = world.add_body(BodyDef::dynamic().at([0.0, 0.6, 0.0])).unwrap();
    let shapes = [-1, 0, 1].map(|x| world.add_shape(body, cube().at([x, 0, 0])).unwrap());
    assert_eq!(touches(&mut world, 30), [(true, 1, 2)]);
    world.remove_shape(shapes[1]).unwrap();
    assert_eq!(touches(&mut world, 30), []);
    world.set_position(body, [0, 50, 0]).unwrap();
    assert_eq!(touches(&mut world, 5), [(false, 1, 2)]);
}

#[test]
fn events_come_in_id_order_with_ends_first() {
    let mut world = world(awake());
    world.put(BodyDef::fixed().at([0, -1, 0]).id(BodyId::new(5)), slab());
    let rest = |world: &mut World, id: u64| {
        world.put(BodyDef::dynamic().id(BodyId::new(id)).at([2.0 * id as f64, 0.5, 0.0]), cube())
    };
    let [_, _, again] = [9, 2, 7].map(|id| rest(&mut world, id));
    assert_eq!(touches(&mut world, 1), [(true, 2, 5), (true, 5, 7), (true, 5, 9)]);
    world.remove_body(again).unwrap();
    rest(&mut world, 7);
    rest(&mut world, 1);
    assert_eq!(touches(&mut world, 1), [(false, 5, 7), (true, 1, 5), (true, 5, 7)]);
}

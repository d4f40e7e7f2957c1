//! Filters, ids, and changes to a running world.

use crate::support::*;

#[test]
fn filters_decide_which_shapes_collide() {
    let filter = Filter::default();
    let cases = [
        (filter, filter, true),
        (filter.layers(2), filter.mask(1), false),
        (filter.mask(2), filter, false),
        (filter.layers(6), filter.mask(4), true),
        (filter.group(3), filter.group(3), false),
        (filter.group(3), filter.group(4), true),
    ];
    for (below, above, collides) in cases {
        let mut world = world(awake());
        world.floor(slab().filter(below));
        let body = world.put(BodyDef::dynamic().at([0, 1, 0]), cube().filter(above));
        world.run(60);
        assert_eq!(world.at(body)[1] > 0.49, collides, "{below:?} and {above:?}");
    }
}

#[test]
fn a_filter_that_is_lifted_takes_effect_at_once() {
    let mut world = world(weightless());
    world.floor(slab());
    let body =
        world.put(BodyDef::dynamic().at([0.0, 0.4, 0.0]), cube().filter(Filter::default().mask(0)));
    world.run(10);
    world.set_shape(ShapeId::new(body, 0), cube()).unwrap();
    world.run(1);
    assert!(world.at(body)[1] > 0.41);
}

#[test]
fn a_new_friction_acts_on_a_resting_contact() {
    let (mut world, body) = slope(20.0, slab(), cube(), 0.5);
    world.run(60);
    let shape = ShapeId::new(body, 0);
    world.set_shape(shape, world.shape(shape).unwrap().friction(0)).unwrap();
    world.run(60);
    assert_within(length(world.velocity(body)), G * 20f64.to_radians().sin(), 0.01);
}

#[test]
fn a_shape_set_to_its_own_description_is_unchanged() {
    let shape = ShapeDef::capsule(0.123, 0.456)
        .at([0.1, 0.2, 0.3])
        .rotation([0.1, 0.2, 0.3, 0.4])
        .static_friction(0.7);
    let hashes = [false, true].map(|again| {
        let mut world = world(awake());
        let id = ShapeId::new(world.put(BodyDef::dynamic(), shape.clone()), 0);
        if again {
            world.set_shape(id, world.shape(id).unwrap()).unwrap();
        }
        world.hash()
    });
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn a_body_changes_kind_without_dropping_its_load() {
    let mut world = world(awake());
    world.floor(slab());
    let base = world.put(BodyDef::dynamic().at([0.0, 0.5, 0.0]), cube());
    let top = world.put(BodyDef::dynamic().at([0.0, 1.5, 0.0]), cube());
    world.run(30);
    for kind in [
        BodyKind::Static,
        BodyKind::Kinematic,
        BodyKind::Dynamic,
        BodyKind::Kinematic,
        BodyKind::Static,
    ] {
        world.set_kind(base, kind).unwrap();
        world.run(20);
        assert_near(world.at(top)[1], 1.5, 3e-3);
        assert_eq!(world.mass(base) > 0.0, kind == BodyKind::Dynamic);
    }
}

#[test]
fn ids_stay_above_every_id_given_and_inherit_nothing() {
    let mut world = world(awake());
    let given = world.put(BodyDef::dynamic().id(BodyId::new(40)).velocity([1, 0, 0]), cube());
    world.apply_force(given, [1e6, 0.0, 0.0]).unwrap();
    world.remove_body(given).unwrap();
    assert_eq!(world.add_body(BodyDef::fixed()).unwrap().get(), 41);
    world.add_body(BodyDef::dynamic().id(given)).unwrap();
    world.run(2);
    assert_eq!((world.velocity(given)[0], world.body(given).unwrap().shapes().count()), (0.0, 0));
    assert_eq!(world.body_ids(), [given, BodyId::new(41)]);
}

#[test]
fn a_pose_reads_back_as_it_was_set() {
    let mut world = world(awake());
    let body = world.put(BodyDef::dynamic(), cube().at([0.3, 0.7, -1.1]));
    world.set_position(body, [6.4e6, -0.25, 3.0]).unwrap();
    world.set_rotation(body, [0.3, -0.1, 0.5, 2.0]).unwrap();
    assert_eq!(world.at(body), [6.4e6, -0.25, 3.0]);
}

#[test]
fn the_hash_notices_every_kind_of_change() {
    let changes: [Change; 13] = [
        |_, _| Ok(()),
        |world, _| world.step(),
        |world, _| {
            world.random().next_u64();
            Ok(())
        },
        |world, body| world.wake(body),
        |world, body| world.set_velocity(body, [1e-6, 0.0, 0.0]),
        |world, body| world.apply_force(body, [1, 0, 0]),
        |world, body| world.set_damping(body, 0.1, 0),
        |world, body| world.set_locks(body, Axes::X, Axes::NONE),
        |world, body| world.set_mass(body, MassDef::default().mass(1000)),
        |world, body| world.set_shape(ShapeId::new(body, 0), cube().friction(0.61)),
        |world, _| world.set_position(BodyId::new(1), [1e-6, -1.0, 0.0]),
        |world, _| world.set_rules(Rules::default().margin(0.021)),
        |world, _| world.add_body(BodyDef::fixed()).and_then(|body| world.remove_body(body)),
    ];
    let hashes = changes.map(|change| {
        let mut world = world(Rules::default());
        world.floor(slab());
        let body = world.put(BodyDef::dynamic().at([0.0, 0.5, 0.0]), cube());
        world.run(60);
        change(&mut world, body).unwrap();
        world.hash()
    });
    assert_eq!(std::collections::HashSet::from(hashes).len(), hashes.len());
}

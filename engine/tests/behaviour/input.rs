//! Bad input is refused, names its field, and changes nothing.

use crate::support::*;

const NAN: f64 = f64::NAN;
const FLOOR: BodyId = BodyId::new(1);
const CUBE: BodyId = BodyId::new(2);
const GONE: BodyId = BodyId::new(3);

fn sleeping_world() -> World {
    let mut world = world(Rules::default());
    world.floor(slab());
    world.put(BodyDef::dynamic().at([0.0, 0.5, 0.0]), cube());
    world.put(BodyDef::dynamic().at([5.0, 0.5, 0.0]), cube());
    world.remove_body(GONE).unwrap();
    world.run(60);
    world
}

#[track_caller]
fn refused<T: std::fmt::Debug>(field: &str, call: impl FnOnce(&mut World) -> Result<T, Error>) {
    let (mut world, mut twin) = (sleeping_world(), sleeping_world());
    let error = call(&mut world).unwrap_err();
    assert_eq!(error.field(), Some(field), "{error}");
    assert!(error.to_string().starts_with(field), "{error}");
    for _ in 0..2 {
        assert_eq!(world.hash(), twin.hash(), "{error}");
        world.run(1);
        twin.run(1);
    }
}

#[test]
fn bad_bodies_are_refused() {
    let (def, mass) = (BodyDef::dynamic, MassDef::default);
    for bad in [NAN, f64::INFINITY, -1e300] {
        let cases = [
            ("position", def().at([0.0, bad, 0.0])),
            ("velocity", def().velocity([bad, 0.0, 0.0])),
            ("angular_velocity", def().angular_velocity([0.0, 0.0, bad])),
            ("linear_damping", def().linear_damping(bad)),
            ("angular_damping", def().angular_damping(bad)),
            ("gravity_scale", def().gravity_scale(bad)),
            ("mass", def().mass(mass().mass(bad))),
            ("center", def().mass(mass().center([bad; 3]))),
            ("inertia", def().mass(mass().inertia([1.0, 1.0, bad]))),
        ];
        for (field, def) in cases {
            refused(field, |world| world.add_body(def.id(BodyId::new(99))));
        }
    }
    let cases = [
        ("id", def().id(CUBE)),
        ("id", def().id(BodyId::new(0))),
        ("id", def().id(BodyId::new(u64::MAX))),
        ("rotation", def().rotation([0, 0, 0, 0])),
        ("rotation", def().rotation([NAN, 0.0, 0.0, 1.0])),
        ("velocity", def().velocity([2048, 0, 0])),
        ("velocity", BodyDef::fixed().velocity([1, 0, 0])),
        ("linear_damping", def().linear_damping(-1)),
        ("mass", def().mass(mass().mass(0))),
        ("inertia_rotation", def().mass(mass().inertia_rotation([0, 0, 0, 1]))),
    ];
    for (field, def) in cases {
        refused(field, |world| world.add_body(def));
    }
}

#[test]
fn bad_shapes_are_refused() {
    let mut cases = vec![
        ("radius", ShapeDef::sphere(0)),
        ("restitution", cube().restitution(1.01)),
        ("static_friction", cube().static_friction(0.5)),
        ("position", cube().at([NAN; 3])),
        ("rotation", cube().rotation([0, 0, 0, 0])),
        ("density", ShapeDef::cuboid([1e5; 3]).density(1e12)),
    ];
    for bad in [NAN, -1.0, 1e30] {
        cases.extend([
            ("radius", ShapeDef::sphere(bad)),
            ("radius", ShapeDef::capsule(1, bad)),
            ("half_height", ShapeDef::capsule(bad, 1)),
            ("half_extents", ShapeDef::cuboid([1.0, bad, 1.0])),
            ("density", cube().density(bad)),
            ("friction", cube().friction(bad)),
            ("restitution", cube().restitution(bad)),
        ]);
    }
    for (field, def) in cases {
        refused(field, |world| world.add_shape(CUBE, def.clone()));
        refused(field, |world| world.set_shape(ShapeId::new(CUBE, 0), def));
    }
}

#[test]
fn bad_rules_are_refused() {
    let rules = Rules::default;
    let cases = [
        ("gravity", rules().gravity([0.0, NAN, 0.0])),
        ("hz", rules().hz(0)),
        ("substeps", rules().substeps(0)),
        ("substeps", rules().substeps(u32::MAX)),
        ("collision_passes", rules().collision_passes(0)),
        ("collision_passes", rules().collision_passes(3)),
        ("contact_hz", rules().contact_hz(30.5)),
        ("contact_damping", rules().contact_damping(0)),
        ("push_speed", rules().push_speed(-1)),
        ("margin", rules().margin(-0.1)),
        ("reuse_distance", rules().reuse_distance(NAN)),
        ("sleep_speed", rules().sleep_speed(-1)),
        ("sleep_time", rules().sleep_time(NAN)),
        ("max_speed", rules().max_speed(3000)),
        ("max_angular_speed", rules().max_angular_speed(0)),
    ];
    for (field, rules) in cases {
        assert_eq!(World::new(rules.clone()).unwrap_err().field(), Some(field));
        refused(field, |world| world.set_rules(rules));
    }
    refused("threads", |world| world.set_threads(0));
    refused("threads", |world| world.set_thread_pool(None, 1025));
}

#[test]
fn bad_changes_are_refused() {
    refused("position", |world| world.set_position(CUBE, [9e9, 0.0, 0.0]));
    refused("rotation", |world| world.set_rotation(FLOOR, [NAN; 4]));
    refused("velocity", |world| world.set_velocity(FLOOR, [1, 0, 0]));
    refused("angular_velocity", |world| world.set_angular_velocity(CUBE, [NAN; 3]));
    refused("angular_damping", |world| world.set_damping(CUBE, 1, -1));
    refused("force", |world| world.apply_force(CUBE, [NAN; 3]));
    refused("force", |world| world.apply_force(CUBE, [1e20; 3]));
    refused("torque", |world| world.apply_torque(CUBE, [1e20; 3]));
    refused("impulse", |world| world.apply_impulse(CUBE, [3e6, 0.0, 0.0]));
    refused("impulse", |world| world.apply_impulse_at(CUBE, [1000, 0, 0], [0, 1000, 0]));
    refused("point", |world| world.apply_force_at(CUBE, [1, 0, 0], [NAN; 3]));
    refused("angular_impulse", |world| world.apply_angular_impulse(CUBE, [1e27; 3]));
    refused("body", |world| world.apply_impulse(FLOOR, [1, 0, 0]));
}

#[test]
fn stale_ids_are_refused() {
    refused("body", |world| world.body(GONE).map(drop));
    refused("body", |world| world.remove_body(GONE));
    refused("body", |world| world.add_shape(GONE, cube()));
    refused("body", |world| world.set_velocity(GONE, [0, 0, 0]));
    refused("body", |world| world.set_kind(GONE, BodyKind::Static));
    refused("body", |world| world.apply_torque(GONE, [0, 0, 0]));
    refused("shape", |world| world.remove_shape(ShapeId::new(GONE, 0)));
    refused("shape", |world| world.set_shape(ShapeId::new(CUBE, 1), cube()));

    let mut world = sleeping_world();
    world.remove_shape(ShapeId::new(CUBE, 0)).unwrap();
    assert_eq!(world.add_shape(CUBE, cube()).unwrap().ordinal(), 1);
    assert!(world.shape(ShapeId::new(CUBE, 0)).is_err());
}

#[test]
fn the_extremes_of_every_range_step_without_a_panic_or_a_nan() {
    let rules = [
        awake().hz(1).substeps(1).gravity([1e4, -1e4, 1e4]).max_speed(2000).max_angular_speed(2000),
        awake().hz(10_000).substeps(50).margin(10).push_speed(2000),
        Rules::default().sleep_time(0).reuse_distance(0),
    ];
    let shapes = [
        ShapeDef::sphere(1e-4),
        ShapeDef::sphere(2000).density(1e4).restitution(1),
        ShapeDef::capsule(2000, 1e-4).friction(1000),
        ShapeDef::capsule(0, 1).at([1e5, 0.0, 0.0]),
        ShapeDef::cuboid([1e5, 1e-4, 1e5]),
        ShapeDef::cuboid([1e-4, 1e-4, 1e5]).density(1e12),
    ];
    for (rules, place) in
        rules.into_iter().flat_map(|rules| [0.0, 8e9].map(|place| (rules.clone(), place)))
    {
        let mut world = world(rules);
        world.put(BodyDef::fixed().at([-8e9; 3]), cube());
        world.put(BodyDef::fixed().at([place; 3]), ShapeDef::cuboid([1e5; 3]));
        for (speed, shape) in
            [0, 2047].into_iter().flat_map(|speed| shapes.iter().map(move |shape| (speed, shape)))
        {
            let def = BodyDef::dynamic()
                .at([place; 3])
                .velocity([speed; 3])
                .angular_velocity([-speed; 3]);
            let body = world.put(def.gravity_scale(speed / 3), shape.clone());
            world.apply_force(body, [1e11 * world.mass(body); 3]).unwrap();
        }
        world.run(30);
    }
}

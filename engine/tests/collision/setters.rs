//! Changing one property of a shape.

use crate::shapes::{field, movable};
use crate::support::*;

fn only(shape: ShapeDef) -> (World, ShapeId) {
    let mut world = world(Rules::default());
    let body = world.put(BodyDef::dynamic(), shape);
    (world, ShapeId::new(body, 0))
}

#[test]
fn each_setter_gives_the_world_that_the_description_would() {
    for (name, shape) in movable(0.5) {
        let (turn, filter) = ([0.1, 0.2, 0.3, 0.9], Filter::default().layers(6).group(3));
        let (mut world, id) = only(shape.clone());
        let mut material = Material::new(0.2, 0.7);
        material.static_friction = 0.4.into();
        world.set_local_position(id, [1, 2, 3]).unwrap();
        world.set_local_rotation(id, turn).unwrap();
        world.set_material(id, material).unwrap();
        world.set_filter(id, filter).unwrap();
        let placed = shape.at([1, 2, 3]).rotation(turn).filter(filter);
        let (twin, _) = only(placed.friction(0.2).static_friction(0.4).restitution(0.7));
        assert_eq!(world.hash(), twin.hash(), "{name}");
    }
}

#[test]
fn half_extents_resize_each_primitive() {
    let cases = [
        (cube(), [1.0, 2.0, 3.0], ShapeDef::cuboid([1, 2, 3])),
        (ShapeDef::sphere(1), [2.0; 3], ShapeDef::sphere(2)),
        (ShapeDef::capsule(1, 1), [0.5, 2.0, 0.5], ShapeDef::capsule(1.5, 0.5)),
        (ShapeDef::cylinder(1, 1), [0.5, 2.0, 0.5], ShapeDef::cylinder(2, 0.5)),
        (ShapeDef::cone(1, 1), [3.0, 2.0, 3.0], ShapeDef::cone(2, 3)),
    ];
    for (shape, half_extents, resized) in cases {
        let (mut world, id) = only(shape);
        world.set_half_extents(id, half_extents).unwrap();
        assert_eq!(world.hash(), only(resized).0.hash());
    }
}

#[test]
fn a_refused_setting_names_its_field_and_changes_nothing() {
    for (name, shape) in movable(0.5) {
        let (mut world, id) = only(shape);
        let before = world.hash();
        let mut refusals = vec![
            ("half_extents", world.set_half_extents(id, [-1, 1, 1])),
            ("position", world.set_local_position(id, [f64::NAN, 0.0, 0.0])),
            ("rotation", world.set_local_rotation(id, [0, 0, 0, 0])),
            ("restitution", world.set_material(id, Material::new(0.5, 2))),
            ("shape", world.set_filter(ShapeId::new(id.body(), 1), Filter::default())),
        ];
        if name != "box" {
            refusals.push(("half_extents", world.set_half_extents(id, [1, 2, 3])));
        }
        for (field, result) in refusals {
            assert_eq!(result.unwrap_err().field(), Some(field), "{name}");
        }
        assert_eq!(world.hash(), before);
    }
}

#[test]
fn a_valley_that_becomes_a_box_keeps_one_contact_and_then_none() {
    let mut world = world(awake());
    let valley = field(2, 2.0, |x, _| (x - 2.0).abs()).at([-2, 0, -2]);
    let floor = ShapeId::new(world.put(BodyDef::fixed(), valley), 0);
    let ball = world.put(BodyDef::dynamic().at([0.0, 0.75, 0.1]), ShapeDef::sphere(0.5));
    world.run(30);
    assert_eq!(world.counters().contacts, 2);
    world.set_shape(floor, ShapeDef::cuboid([2.0, 0.207, 2.0])).unwrap();
    world.run(1);
    assert_eq!((world.counters().contacts, world.events()), (1, &[][..]));
    world.set_velocity(ball, [0, 5, 0]).unwrap();
    world.run(20);
    assert_eq!(world.counters().contacts, 0);
}

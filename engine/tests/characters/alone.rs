//! A controller on a bare collision world.

use crate::support::*;

const GRAVITY: [f64; 3] = [0.0, -G, 0.0];

fn feet(controller: &CharacterController) -> DVec3 {
    controller.character().position().to_f64().into()
}

#[test]
fn it_moves_bit_for_bit_as_a_character_in_a_world_does() {
    let (mut world, mut bare) = (empty(), CollisionWorld::new());
    for (at, shape) in [
        ([0.0, -1.0, 0.0], ShapeDef::cuboid([50, 1, 50])),
        ([3.0, 0.0, 0.0], ShapeDef::cuboid([1.0, 0.25, 9.0])),
        ([7.0, -1.5, 1.0], ShapeDef::sphere(2)),
        ([12.0, 0.0, 0.0], ShapeDef::cuboid([1, 5, 50])),
    ] {
        world.put(BodyDef::fixed().at(at), shape.clone());
        bare.add(at, shape).unwrap();
    }
    let def = walking(v(3.0, 0.0, 0.5)).at([0, 1, 0]);
    let (hero, mut controller) = (world.add(def.clone()), CharacterController::new(def).unwrap());
    for frame in 0..300 {
        if frame == 200 {
            world.jump(hero, 4).unwrap();
            controller.jump(4).unwrap();
        }
        world.run(1);
        controller.step(&bare, GRAVITY, FRAME).unwrap();
        let (ours, theirs) = (controller.character(), world.character(hero).unwrap());
        assert_eq!(
            (ours.position(), ours.velocity(), ours.ground()),
            (theirs.position(), theirs.velocity(), theirs.ground())
        );
    }
    assert_near(feet(&controller).x, 10.7 - SKIN, 1e-4);
}

#[test]
fn the_shape_under_it_carries_it_until_that_is_removed() {
    let mut world = CollisionWorld::new();
    let platform = world.add([0, -1, 0], ShapeDef::cuboid([3, 1, 3])).unwrap();
    let mut controller = CharacterController::new(standing(2.0, 0.0, 0.0)).unwrap();
    for frame in 0..=180 {
        let time = f64::from(frame) * FRAME;
        let (rise, turn) = (DVec3::Y * 2.0 * time.sin(), DQuat::from_rotation_y(time));
        world.set_position(platform, (rise - DVec3::Y).to_array()).unwrap();
        world.set_rotation(platform, turn.to_array()).unwrap();
        controller.step(&world, GRAVITY, FRAME).unwrap();
        assert!(feet(&controller).distance(rise + turn * v(2.0, SKIN, 0.0)) < 2e-4);
    }
    world.remove(platform).unwrap();
    controller.step(&world, GRAVITY, FRAME).unwrap();
    assert!(!controller.character().is_grounded());
    assert_near(
        DVec3::from(controller.character().velocity().to_f64()).with_y(0.0).length(),
        2.0,
        1e-3,
    );
}

#[test]
fn two_with_capsules_of_their_own_block_each_other() {
    let mut world = CollisionWorld::new();
    world.add([0, -1, 0], ShapeDef::cuboid([50, 1, 50])).unwrap();
    let mut pair = [1.0, -1.0].map(|way| {
        let at = [-2.0 * way, 0.0, 0.0];
        let shape = world.add(at, ShapeDef::capsule(0.6, 0.3).at([0.0, 0.9, 0.0])).unwrap();
        (
            shape,
            CharacterController::new(walking(v(3.0 * way, 0.0, 0.0)).at(at).id(shape.body()))
                .unwrap(),
        )
    });
    for turn in 0..240 {
        let (shape, controller) = &mut pair[turn % 2];
        controller.step(&world, GRAVITY, FRAME).unwrap();
        world.set_position(*shape, controller.character().position()).unwrap();
    }
    assert_near(feet(&pair[1].1).x - feet(&pair[0].1).x, 0.6 + SKIN, 2e-4);
}

#[test]
fn a_refused_call_leaves_it_as_it_was() {
    let world = CollisionWorld::new();
    let mut controller =
        CharacterController::new(walking(v(9.0, 0.0, 0.0)).at([8e9, 0.0, 0.0])).unwrap();
    let before = format!("{controller:?}");
    let refusals = [
        ("seconds", controller.step(&world, GRAVITY, 0)),
        ("gravity", controller.step(&world, [0.0, f64::NAN, 0.0], FRAME)),
        ("position", controller.step(&world, GRAVITY, FRAME)),
        ("position", controller.set_position([0.0, 1e10, 0.0])),
        ("velocity", controller.set_velocity([0, 3000, 0])),
        ("walk", controller.set_walk([f64::INFINITY, 0.0])),
        ("speed", controller.jump(-1)),
    ];
    for (field, result) in refusals {
        assert_eq!(result.unwrap_err().field(), Some(field));
    }
    assert_eq!(format!("{controller:?}"), before);
}

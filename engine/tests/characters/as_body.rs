//! What the methods for bodies do with a character's id.

use crate::support::*;

#[test]
fn steering_is_walking_and_never_launches_it_off_a_ramp() {
    let ramp = [[-4.0, 0.0], [0.0, 0.0], [2.0, 1.5], [20.0, 1.5]];
    let mut world = empty();
    profile(&mut world, Stuff::Mesh, &ramp, 4.0, DQuat::IDENTITY);
    let hero = world.add(standing(-1.0, 0.0, 0.0));
    for _ in 0..60 {
        world.steer(hero, [6, 0]).unwrap();
        world.run(1);
        assert!(world.grounded(hero));
    }
    assert!(world.at(hero).distance(v(5.0, 1.5 + SKIN, 0.0)) < 2e-3, "{}", world.at(hero));
}

#[test]
fn an_impulse_throws_it_by_its_mass() {
    for mass in [20.0, 80.0] {
        let mut world = floored();
        let hero = world.add(walking(v(0.0, 0.0, 1.0)).mass(mass));
        world.run(2);
        let (start, change) = (world.at(hero), v(100.0, 400.0, 0.0) / mass);
        world.apply_impulse(hero, [100, 400, 0]).unwrap();
        assert!(world.velocity(hero).distance(change + DVec3::Z) < 1e-4);
        world.run(30);
        let expected = start + (change + DVec3::Z) * 0.5 - DVec3::Y * G / 8.0;
        assert!(world.at(hero).distance(expected) < 1e-3, "{}", world.at(hero));
    }
}

#[test]
fn it_turns_about_y_and_falls_by_its_gravity_scale() {
    let mut world = empty();
    let hero = world.add(CharacterDef::default());
    world.set_rotation(hero, yaw(30.0).to_array()).unwrap();
    world.set_angular_velocity(hero, [0, 1, 0]).unwrap();
    world.set_gravity_scale(hero, 0.5).unwrap();
    world.run(60);
    let facing = DQuat::from_array(world.body(hero).unwrap().rotation().to_f64()) * DVec3::X;
    assert!(facing.distance(yaw(30.0 + 1_f64.to_degrees()) * DVec3::X) < 1e-3, "{facing}");
    assert!(world.at(hero).distance(v(0.0, -G / 4.0, 0.0)) < 1e-3);
}

#[test]
fn a_joint_and_further_shapes_go_along_with_it() {
    let mut world = floored();
    let hero = world.add(walking(v(2.0, 0.0, 0.0)));
    let sledge = world.load(v(-2.0, 0.2, 0.0), DVec3::splat(0.2), 30.0);
    world.add_joint(JointDef::distance(hero, sledge).anchor_a([0.0, 0.2, 0.0])).unwrap();
    let aura = world.add_shape(hero, ShapeDef::sphere(0.5).at([0, 3, 0]).sensor(true)).unwrap();
    let lamp = world.put(BodyDef::kinematic().at([3, 3, 0]), ShapeDef::sphere(0.1));
    let mut sensed = false;
    for _ in 0..120 {
        world.run(1);
        let enters = |event: &Event| matches!(*event, Event::SensorEnter { b, .. } if b == lamp);
        sensed |= world.events().iter().any(enters);
    }
    assert!(sensed);
    assert_near(world.at(hero).x, 4.0, 1e-3);
    assert_near(world.at(sledge).x, 2.0, 0.02);
    world.remove_shape(aura).unwrap();
    world.remove_body(hero).unwrap();
    assert_eq!((world.joint_count(), world.character_ids()), (0, vec![]));
}

#[test]
fn a_new_filter_on_its_capsule_decides_what_stops_it() {
    let mut world = floored();
    let wall = ShapeDef::cuboid([0.5, 3.0, 3.0]).filter(Filter::default().layers(2));
    world.put(BodyDef::fixed().at([2, 0, 0]), wall);
    let hero = world.add(walking(v(3.0, 0.0, 0.0)));
    world.run(60);
    assert_near(world.at(hero).x, 1.2 - SKIN, 1e-4);
    let capsule = world.body(hero).unwrap().shapes().next().unwrap();
    world.set_filter(capsule, Filter::default().mask(1)).unwrap();
    world.run(60);
    assert_near(world.at(hero).x, 4.2 - SKIN, 1e-3);
}

#[test]
fn what_would_make_it_no_character_is_refused_and_changes_nothing() {
    let mut world = floored();
    let (hero, ghost) =
        (world.add(standing(0.0, 0.0, 0.0)), world.add(standing(5.0, 0.0, 0.0).mass(0)));
    world.run(2);
    let (before, capsule) = (world.hash(), world.body(hero).unwrap().shapes().next().unwrap());
    let sensor = world.shape(capsule).unwrap().sensor(true);
    for (field, command) in [
        ("kind", Command::set_kind(hero, BodyKind::Dynamic)),
        ("kind", Command::set_kind(hero, BodyKind::Static)),
        ("mass", Command::set_mass(hero, MassDef::default())),
        ("locks", Command::set_locks(hero, Axes::ALL, Axes::NONE)),
        ("rotation", Command::set_rotation(hero, DQuat::from_rotation_x(0.01).to_array())),
        ("angular_velocity", Command::set_angular_velocity(hero, [0, 1, 1])),
        ("body", Command::apply_force(hero, [1, 0, 0])),
        ("body", Command::apply_angular_impulse(hero, [0, 1, 0])),
        ("body", Command::apply_impulse_at(hero, [1, 0, 0], [0, 1, 0])),
        ("body", Command::apply_impulse(ghost, [1, 0, 0])),
        ("shape", Command::remove_shape(capsule)),
        ("shape", Command::set_shape(capsule, ShapeDef::sphere(1))),
        ("shape", Command::set_shape(capsule, sensor)),
        ("shape", Command::set_half_extents(capsule, [0.3, 0.5, 0.3])),
        ("shape", Command::set_local_position(capsule, [0, 0, 0])),
    ] {
        let error = world.apply(&command).unwrap_err();
        assert_eq!(error.field(), Some(field), "{command:?}");
        assert!(error.to_string().contains("character"), "{error}");
    }
    assert_eq!(world.apply_impulse(hero, [1e6, 0.0, 0.0]).unwrap_err().field(), Some("impulse"));
    assert_eq!(world.hash(), before);
}

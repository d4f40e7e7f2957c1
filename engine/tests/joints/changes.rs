//! Joints as bodies and joints come, go, sleep and change.

use crate::rigs::*;
use crate::support::*;

/// Two cubes, asleep, that hang one below the other from a post.
fn hanging() -> (World, [BodyId; 3], [JointId; 2]) {
    let mut world = world(Rules::default());
    let post = world.post([0.0; 3]);
    let [upper, lower] = [-2, -4].map(|y| world.put(BodyDef::dynamic().at([0, y, 0]), cube()));
    let joints = [(post, upper), (upper, lower)]
        .map(|(a, b)| world.join(JointDef::ball(a, b).anchor_b([0, 1, 0])));
    world.run(60);
    assert!(world.asleep(upper) && world.asleep(lower));
    (world, [post, upper, lower], joints)
}

#[test]
fn joined_bodies_wake_together_and_follow_their_post() {
    let (mut world, [post, upper, lower], _) = hanging();
    world.wake(upper).unwrap();
    assert!(!world.asleep(lower));
    world.run(60);
    world.set_position(post, [0, 5, 0]).unwrap();
    world.run(120);
    assert_near(world.at(lower)[1], 1.0, 2e-3);
    world.set_kind(post, BodyKind::Kinematic).unwrap();
    world.set_velocity(post, [0.0, 0.01, 0.0]).unwrap();
    world.run(600);
    assert_near(world.at(lower)[1], 1.1, 2e-3);
}

#[test]
fn a_joint_goes_with_either_body() {
    for (gone, left) in [(0, 1), (1, 0), (2, 1)] {
        let (mut world, bodies, _) = hanging();
        world.remove_body(bodies[gone]).unwrap();
        assert_eq!((world.joint_count(), world.joint_ids().len()), (left, left));
        world.run(30);
        assert_eq!(
            world.body(bodies[2]).is_ok_and(|body| body.velocity().to_f64()[1] < -4.0),
            gone != 2
        );
    }
}

#[test]
fn a_joint_holds_its_place_when_the_centre_of_mass_or_the_kind_changes() {
    let (mut world, [post, upper, lower], joints) = hanging();
    let anchors = world.joint(joints[1]).unwrap().anchors();
    world.add_shape(upper, cube().at([1, 0, 0])).unwrap();
    assert_eq!(world.joint(joints[1]).unwrap().anchors(), anchors);
    for (body, kind) in [
        (upper, BodyKind::Static),
        (post, BodyKind::Dynamic),
        (lower, BodyKind::Kinematic),
        (upper, BodyKind::Dynamic),
    ] {
        world.set_kind(body, kind).unwrap();
        world.run(20);
        assert!(joints.iter().all(|&joint| world.gap(joint) < 0.01));
    }
}

#[test]
fn joined_bodies_collide_only_if_every_joint_between_them_lets_them() {
    let mut world = world(awake());
    let (floor, block) =
        (world.floor(slab()), world.put(BodyDef::dynamic().at([0.0, 0.5, 0.0]), cube()));
    let rail = JointDef::slider(floor, block).limits(-0.3, 1.0);
    let height = |world: &mut World| {
        world.run(60);
        (world.at(block)[1] * 10.0).round() as i32
    };
    assert_eq!(height(&mut world), 5);
    let first = world.join(rail.clone().collide(true));
    assert_eq!(height(&mut world), 5);
    let second = world.join(rail);
    assert_eq!(height(&mut world), 2);
    world.set_joint(first, world.joint(first).unwrap().def().collide(false)).unwrap();
    world.remove_joint(second).unwrap();
    assert_eq!(height(&mut world), 2);
    world.remove_joint(first).unwrap();
    assert_eq!(height(&mut world), 5);
}

#[test]
fn a_description_that_is_read_and_set_again_changes_nothing() {
    for kind in KINDS {
        let mut world = world(Rules::default());
        let [a, b] = [0.0, 1.7].map(|x| {
            world.put(
                BodyDef::dynamic().at([x, x, 0.1]).rotation([x, 0.2, 0.3, 1.0]),
                cube().at([0.1, 0.2, x]),
            )
        });
        let mut def = JointDef::new(kind, a, b)
            .anchor_a([0.3, 0.1, 0.7])
            .axis([0.3, 0.1, -0.9])
            .compliance(1e-5)
            .break_force(1e9);
        if kind != JointKind::Fixed {
            def = def.limits(-0.1, 0.7).motor(Motor::position(0.3, 7.7).max_speed(0.1));
        }
        let joint = world.join(def);
        world.run(10);
        let hash = world.hash();
        world.set_joint(joint, world.joint(joint).unwrap().def()).unwrap();
        assert_eq!(world.hash(), hash, "{kind:?}");
        world.set_joint(joint, world.joint(joint).unwrap().def().break_torque(1e9)).unwrap();
        assert_ne!(world.hash(), hash, "{kind:?}");
    }
}

#[test]
fn a_change_of_substep_keeps_the_load() {
    let (mut world, [.., lower], joints) = hanging();
    world.set_rules(world.rules().substeps(12)).unwrap();
    world.run(1);
    assert_within(world.force(joints[1])[1], world.mass(lower) * G, 0.1);
}

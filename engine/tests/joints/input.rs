//! A bad joint is refused, names its field, and changes nothing. A wild one breaks nothing.

use isostep::math::Random;

use crate::rigs::*;
use crate::support::*;

#[test]
fn bad_joints_are_refused() {
    let mut world = world(Rules::default());
    let (a, b) = (world.floor(slab()), world.put(BodyDef::dynamic().at([0.0, 0.5, 0.0]), cube()));
    let far = world.post([1e6, 0.0, 0.0]);
    let joint = world.join(JointDef::hinge(a, b));
    world.run(60);
    let (hash, hinge, nan) = (world.hash(), || JointDef::hinge(a, b), f64::NAN);
    let cases = [
        ("body", JointDef::ball(a, BodyId::new(9))),
        ("b", JointDef::ball(b, b)),
        ("id", hinge().id(joint)),
        ("id", hinge().id(JointId::new(0))),
        ("anchor_a", hinge().anchor_a([nan, 0.0, 0.0])),
        ("anchor_b", hinge().anchor_b([1e6, 0.0, 0.0])),
        ("anchor_a", JointDef::ball(far, b)),
        ("anchor_b", JointDef::distance(far, b)),
        ("axis", hinge().axis([0, 0, 0])),
        ("limits", hinge().limits(1, -1)),
        ("limits", hinge().limits(nan, 1.0)),
        ("limits", JointDef::ball(a, b).limits(-4, 4)),
        ("limits", JointDef::fixed(a, b).limits(0, 1)),
        ("swing_limit", hinge().swing_limit(1)),
        ("swing_limit", JointDef::ball(a, b).swing_limit(45)),
        ("length", hinge().length(1)),
        ("length", JointDef::distance(a, b).length(-1)),
        ("compliance", hinge().compliance(-1)),
        ("damping", hinge().damping(1)),
        ("angular_compliance", hinge().angular_compliance(nan)),
        ("angular_damping", hinge().angular_compliance(1).angular_damping(-1)),
        ("break_force", hinge().break_force(-1)),
        ("break_torque", hinge().break_torque(f64::INFINITY)),
        ("motor", JointDef::fixed(a, b).motor(Motor::velocity(1, 1))),
        ("motor", JointDef::distance(a, b).motor(Motor::velocity(1, 1))),
        ("speed", hinge().motor(Motor::velocity(1e4, 1))),
        ("max_force", hinge().motor(Motor::velocity(1, -1))),
        ("target", hinge().motor(Motor::position(nan, 1))),
        ("max_speed", hinge().motor(Motor::velocity(1, 1).max_speed(1))),
        ("motor_compliance", hinge().motor(Motor::velocity(1, 1).compliance(1))),
        ("motor_damping", hinge().motor(Motor::position(1, 1).damping(1))),
    ];
    let mut errors: Vec<_> =
        cases.into_iter().map(|(field, def)| (field, world.add_joint(def).unwrap_err())).collect();
    errors.extend([
        ("joint", world.remove_joint(JointId::new(2)).unwrap_err()),
        ("kind", world.set_joint(joint, JointDef::ball(a, b)).unwrap_err()),
        ("a", world.set_joint(joint, JointDef::hinge(far, b)).unwrap_err()),
        ("id", world.set_joint(joint, hinge().id(JointId::new(2))).unwrap_err()),
        ("speed", world.set_motor(joint, Some(Motor::velocity(nan, 1))).unwrap_err()),
        ("exact_joints", world.set_rules(Rules::default().exact_joints(-1)).unwrap_err()),
    ]);
    for (field, error) in errors {
        assert!(
            error.field() == Some(field) && error.to_string().starts_with(field),
            "{field}: {error}"
        );
    }
    assert_eq!(world.hash(), hash);
}

/// Masses, stiffnesses and motors from all of their ranges, joined so that they cannot all hold.
fn wild(seed: u64) -> World {
    let random = &mut Random::new(seed);
    let mut world = world(awake().exact_joints([0.0, 32.0, 1e30][seed as usize % 3]));
    let scale = |random: &mut Random, low: i32, high: i32| {
        10_f64.powi(low + random.below((high - low + 1) as u32) as i32)
    };
    let point = |random: &mut Random| [0; 3].map(|_| f64::from(random.below(5)) - 2.0);
    let mut bodies = vec![world.floor(slab())];
    for _ in 0..6 {
        let locks = [Axes::NONE, Axes::NONE, Axes::X, Axes::ALL];
        let def = weighing(scale(random, -6, 9), point(random))
            .lock_rotation(locks[random.below(4) as usize])
            .lock_translation(locks[random.below(4) as usize]);
        bodies.push(world.put(def, ShapeDef::cuboid([scale(random, -2, 0), 0.1, 0.3])));
    }
    for _ in 0..12 {
        let [a, b] = [0; 2].map(|_| bodies[random.below(7) as usize]);
        let mut def = JointDef::new(KINDS[random.below(5) as usize], a, b)
            .anchor_a(point(random))
            .axis(point(random));
        def = match random.below(6) {
            0 => def.anchor_b(point(random)),
            1 => def.compliance(scale(random, -20, 12)).damping(scale(random, -9, 18)),
            2 => def.limits(1, 2).angular_compliance(scale(random, -20, 12)),
            3 => def.motor(Motor::velocity(2000, scale(random, 0, 18))),
            4 => def.limits(-1, 1).motor(Motor::position(1e5, scale(random, 0, 18))),
            _ => def,
        };
        let _ = world.add_joint(def);
    }
    world
}

#[test]
fn joints_that_cannot_all_hold_stay_finite_and_deterministic() {
    for seed in 0..300 {
        let (mut world, mut twin) = (wild(seed), wild(seed));
        twin.set_tuning(Tuning::scrambled(seed));
        world.run(40);
        twin.run(40);
        assert_eq!(world.hash(), twin.hash(), "seed {seed}");
        for joint in world.joint_ids() {
            let values =
                [length(world.force(joint)), length(world.torque(joint)), world.coordinate(joint)];
            assert!(values.iter().all(|value| value.is_finite()), "seed {seed}: {values:?}");
        }
    }
}

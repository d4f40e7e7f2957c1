//! Motors.

use crate::rigs::*;
use crate::support::*;

/// A 2 m arm of 10 kg, level, on a hinge about z at its end.
fn arm(rules: Rules, motor: Motor) -> (World, BodyId, JointId) {
    let mut world = world(rules);
    let (post, arm) = (
        world.post([0.0; 3]),
        world.put(weighing(10.0, [1.0, 0.0, 0.0]), ShapeDef::cuboid([1.0, 0.05, 0.05])),
    );
    let hinge =
        world.join(JointDef::hinge(post, arm).anchor_a([0, 0, 0]).axis([0, 0, 1]).motor(motor));
    (world, arm, hinge)
}

#[test]
fn a_capped_motor_stalls_at_its_stated_torque() {
    for motor in [Motor::velocity(-1, 50), Motor::position(-3, 50)] {
        // It presses the arm on a spring scale, which is the independent measure.
        let (mut world, arm, hinge) = arm(weightless(), motor);
        let scale = world.post([2.0, -100.0, 0.0]);
        world
            .join(JointDef::distance(scale, arm).anchor_b([1, 0, 0]).compliance(1e-3).damping(100));
        world.run(300);
        let pressed = -2.0 * world.coordinate(hinge).sin() / 1e-3;
        assert_within(pressed * 2.0, 50.0, 0.02);
        assert_within(world.torque(hinge)[2], -50.0, 0.02);
    }
}

#[test]
fn a_motor_lifts_what_its_cap_allows_and_no_more() {
    for (share, lifts) in [(1.02, true), (0.98, false)] {
        let (mut world, _, hinge) = arm(awake(), Motor::velocity(0.1, 10.0 * G * share));
        world.run(30);
        assert_eq!(world.coordinate(hinge) > 0.0, lifts);
    }
}

#[test]
fn a_capped_motor_accelerates_as_its_torque_says() {
    let (mut world, arm, _) = arm(weightless(), Motor::velocity(3, 20));
    world.run(60);
    assert_within(world.spin(arm)[2], 20.0 / (10.0 * (1.0 + 4.01 / 12.0)), 0.01);
    world.run(120);
    assert_within(world.spin(arm)[2], 3.0, 1e-3);
}

#[test]
fn a_position_motor_arrives_without_overshoot_and_then_sleeps() {
    let (mut world, arm, hinge) = arm(Rules::default(), Motor::position(8, 500));
    for _ in 0..240 {
        world.run(1);
        assert!(world.coordinate(hinge) < 8.01, "{}", world.coordinate(hinge));
    }
    assert_near(world.coordinate(hinge), 8.0, 1e-3);
    world.set_motor(hinge, Some(Motor::position(8, 500))).unwrap();
    assert!(world.asleep(arm));
    world.set_motor(hinge, None).unwrap();
    world.run(30);
    assert!(length(world.spin(arm)) > 0.1);
}

#[test]
fn a_compliant_position_motor_is_a_spring() {
    let (mut world, _, hinge) = arm(awake(), Motor::position(0, 1e6).compliance(1e-3).damping(200));
    world.run(240);
    assert_within(world.coordinate(hinge), -1e-3 * 10.0 * G * world.coordinate(hinge).cos(), 0.01);
}

#[test]
fn a_damped_velocity_motor_slips_in_proportion_to_its_load() {
    let mut world = world(awake());
    let (rail, car) = (world.post([0.0; 3]), world.put(weighing(10.0, [0.0; 3]), cube()));
    world.join(JointDef::slider(rail, car).motor(Motor::velocity(2, 1e6).damping(100)));
    world.run(120);
    assert_within(world.velocity(car)[1], 2.0 - 10.0 * G / 100.0, 0.01);
}

#[test]
fn a_slow_motor_keeps_its_load_awake_and_stops_at_a_limit() {
    for motor in [Motor::velocity(0.01, 1e4), Motor::position(1, 1e4).max_speed(0.01)] {
        for (kind, rules) in
            [JointKind::Slider, JointKind::Distance].into_iter().zip(both_solvers(Rules::default()))
        {
            let mut world = world(rules);
            let (post, lift) =
                (world.post([0.0, -1.0, 0.0]), world.put(weighing(10.0, [0.0; 3]), cube()));
            world.join(JointDef::new(kind, post, lift).limits(0.0, 0.05).motor(motor));
            world.run(240);
            assert_within(world.at(lift)[1], 0.04, 0.01);
            world.run(120);
            assert_near(world.at(lift)[1], 0.05, 2e-3);
        }
    }
}

#[test]
fn a_weak_position_motor_does_not_fall_asleep_on_its_way() {
    let mut world = world(Rules::default());
    let (rail, gate) = (world.post([0.0; 3]), world.put(weighing(2e4, [0.0; 3]), cube()));
    world.join(JointDef::slider(rail, gate).axis([1, 0, 0]).motor(Motor::position(1, 200)));
    world.run(1800);
    assert!((world.at(gate)[0] - 1.0).abs() < 2e-3 && world.asleep(gate), "{:?}", world.at(gate));
}

#[test]
fn an_arm_of_five_servos_arrives_and_sleeps() {
    let mut world = world(Rules::default());
    let (mut last, mut joints) = (world.post([0.0; 3]), Vec::new());
    for (link, mass) in (0..).zip([10.0, 8.0, 5.0, 2.0, 1.0]) {
        let body = world.put(
            weighing(mass, [0.2 + 0.4 * f64::from(link), 0.0, 0.0]),
            ShapeDef::cuboid([0.2, 0.05, 0.05]),
        );
        let def = JointDef::hinge(last, body).anchor_b([-0.2, 0.0, 0.0]).axis([
            0,
            link % 2,
            1 - link % 2,
        ]);
        joints.push(world.join(def.motor(Motor::position(0.5, 600).max_speed(1))));
        last = body;
    }
    world.run(120);
    joints.iter().for_each(|&joint| assert_near(world.coordinate(joint), 0.5, 1e-3));
    assert!(world.asleep(last));
}

#[test]
fn a_car_on_light_sprung_hubs_drives_straight() {
    let mut world = world(Rules::default());
    world.floor(slab());
    let car = world.put(weighing(1200.0, [0.0, 0.8, 0.0]), ShapeDef::cuboid([2.0, 0.2, 0.7]));
    for at in [[-1.4, 0.35, -1.1], [-1.4, 0.35, 1.1], [1.4, 0.35, -1.1], [1.4, 0.35, 1.1]] {
        let hub = world.put(BodyDef::dynamic().at(at), ShapeDef::sphere(0.08));
        let wheel = world.put(weighing(20.0, at), ShapeDef::sphere(0.35).friction(1));
        world.join(JointDef::slider(car, hub).limits(0, 0).compliance(3e-5).damping(3000));
        world.join(JointDef::hinge(hub, wheel).axis([0, 0, -1]).motor(Motor::velocity(30, 400)));
    }
    world.run(360);
    assert_within(world.velocity(car)[0], 10.5, 0.01);
    assert!(world.at(car)[2].abs() < 0.3, "{:?}", world.at(car));
}

#[test]
fn a_cart_drives_at_the_speed_of_its_wheels() {
    for rules in both_solvers(Rules::default()) {
        let mut world = world(rules);
        world.floor(slab());
        let cart = world.put(weighing(200.0, [0.0, 0.5, 0.0]), ShapeDef::cuboid([1.0, 0.1, 0.5]));
        for (x, z) in [(-1.0, -0.7), (-1.0, 0.7), (1.0, -0.7), (1.0, 0.7)] {
            let def = weighing(10.0, [x, 0.4, z])
                .rotation(about([1.0, 0.0, 0.0], std::f64::consts::FRAC_PI_2));
            let wheel = world.put(def, ShapeDef::cylinder(0.1, 0.4).friction(1));
            world.join(
                JointDef::hinge(cart, wheel).axis([0, 0, -1]).motor(Motor::velocity(20, 100)),
            );
        }
        world.run(300);
        assert_within(world.velocity(cart)[0], 8.0, 0.01);
        assert!(world.at(cart)[2].abs() < 0.3, "{:?}", world.at(cart));
    }
}

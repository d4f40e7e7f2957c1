//! What joints let move, and how.

use std::f64::consts::{PI, TAU};

use crate::rigs::*;
use crate::support::*;

/// The true period over that of a small swing, from the arithmetic-geometric mean.
fn lengthening(amplitude: f64) -> f64 {
    let (mut a, mut b) = (1.0, (amplitude / 2.0).cos());
    for _ in 0..8 {
        (a, b) = ((a + b) / 2.0, (a * b).sqrt());
    }
    1.0 / a
}

#[test]
fn a_pendulum_keeps_its_period_and_its_swing() {
    for kind in [JointKind::Distance, JointKind::Ball, JointKind::Hinge] {
        for amplitude in [0.1_f64, 1.0] {
            let mut world = world(awake());
            let (pivot, place) =
                (world.post([0.0; 3]), [amplitude.sin(), -amplitude.cos(), 0.0].map(|x| 2.0 * x));
            let bob = world.put(weighing(1.0, place), ShapeDef::sphere(0.1));
            world.join(JointDef::new(kind, pivot, bob).anchor_a([0, 0, 0]).axis([0, 0, 1]));
            let own = if kind == JointKind::Distance { 0.0 } else { 0.4 * 0.01 };
            let expected = TAU * ((4.0 + own) / (2.0 * G)).sqrt() * lengthening(amplitude);
            let swing = world.energy(&[bob]) + 2.0 * G;
            let measured = period(&mut world, 900, |world| world.at(bob)[0]);
            assert_within(measured, expected, 0.005);
            assert_within(world.energy(&[bob]) + 2.0 * G, swing, 0.05);
        }
    }
}

fn spring(kind: JointKind, substeps: u32, damping: f64) -> (World, BodyId) {
    let mut world = world(awake().substeps(substeps));
    let (hook, weight) =
        (world.post([0.0, 1.0, 0.0]), world.put(weighing(1.0, [0.0; 3]), ShapeDef::sphere(0.1)));
    let def = JointDef::new(kind, hook, weight).compliance(0.001).damping(damping);
    world.join(if kind == JointKind::Slider { def.limits(0, 0) } else { def });
    (world, weight)
}

#[test]
fn a_spring_sags_and_oscillates_as_its_compliance_says_at_any_substep() {
    for kind in KINDS {
        for substeps in [4, 8, 20] {
            let (mut world, weight) = spring(kind, substeps, 60.0);
            world.run(120);
            let sag = -world.at(weight)[1];
            assert_within(sag, 0.00981, 0.02);
            let (mut world, weight) = spring(kind, substeps, 0.0);
            let measured = period(&mut world, 60, |world| world.at(weight)[1] + 0.00981);
            assert_within(measured, 0.199, 0.02);
        }
    }
}

#[test]
fn damping_takes_the_amplitude_down_at_the_stated_rate() {
    let mut world = world(weightless());
    let hook = world.post([0.0, 2.0, 0.0]);
    let weight = world.put(weighing(2.0, [0.0; 3]), ShapeDef::sphere(0.1));
    world.join(JointDef::distance(hook, weight).length(1.5).compliance(0.02).damping(2));
    world.run(180);
    // 2 x'' + 2 x' + 50 x = 0, from rest half a metre below.
    let (decay, rate) = (0.5, 24.75_f64.sqrt());
    let expected =
        -0.5 * (-decay * 3.0_f64).exp() * ((rate * 3.0).cos() + decay / rate * (rate * 3.0).sin());
    assert_near(world.at(weight)[1] - 0.5, expected, 0.003);
}

#[test]
fn angular_compliance_is_radians_for_each_newton_metre() {
    for rules in both_solvers(weightless()) {
        let mut world = world(rules);
        let (posts, plate) =
            ([0, 1].map(|_| world.post([0.0; 3])), world.put(weighing(6.0, [0.0; 3]), cube()));
        for post in posts {
            world.join(JointDef::fixed(post, plate).angular_compliance(0.02).angular_damping(10));
        }
        for _ in 0..240 {
            world.apply_torque(plate, [0, 0, 10]).unwrap();
            world.run(1);
        }
        assert_within(2.0 * world.body(plate).unwrap().rotation().to_f64()[2].asin(), 0.1, 0.01);
    }
}

#[test]
fn a_rope_is_slack_until_it_is_taut() {
    let mut world = world(awake());
    let (hook, weight) =
        (world.post([0.0, 1.0, 0.0]), world.put(weighing(5.0, [0.0; 3]), ShapeDef::sphere(0.1)));
    let rope = world.join(JointDef::distance(hook, weight).length(3).limits(-3, 0));
    world.run(30);
    assert_within(world.velocity(weight)[1], -G / 2.0, 1e-3);
    assert_eq!(world.force(rope), [0.0; 3]);
    for _ in 0..90 {
        world.run(1);
        assert!(world.gap(rope) < 3.002, "{}", world.gap(rope));
    }
    assert_near(world.coordinate(rope), 0.0, 1e-3);
    assert_within(world.force(rope)[1], 5.0 * G, 0.01);
}

#[test]
fn a_slider_runs_down_its_axis_without_turning_and_stops_at_its_limit() {
    let mut world = world(awake());
    let (rail, block) =
        (world.post([0.0; 3]), world.put(BodyDef::dynamic().at([0.0, -1.0, 0.5]), cube()));
    let joint = world
        .join(JointDef::slider(rail, block).anchor_a([0, 0, 0]).axis([4, -3, 0]).limits(-1, 5));
    world.run(60);
    assert_within(world.coordinate(joint), 0.6 * G / 2.0, 0.01);
    world.run(120);
    assert_near(length(sub(world.at(block), [4.0, -4.0, 0.5])), 0.0, 2e-3);
    assert_near(world.body(block).unwrap().rotation().to_f64()[3], 1.0, 1e-6);
}

#[test]
fn a_hinge_counts_whole_turns_up_to_a_limit_beyond_them() {
    for axis in [[0.0, 0.0, 1.0], [0.0, 0.0, -1.0], [0.6, 0.0, -0.8], [0.0, 1.0, 0.0]] {
        let mut world = world(weightless());
        let spinning = BodyDef::dynamic().angular_velocity(axis.map(|x| 10.0 * x));
        let (post, wheel) = (world.post([0.0; 3]), world.put(spinning, ShapeDef::sphere(0.5)));
        let joint = world.join(JointDef::hinge(post, wheel).axis(axis).limits(-1, 15));
        world.run(60);
        assert_near(world.coordinate(joint), 10.0, 0.01);
        world.run(60);
        assert_near(world.coordinate(joint), 15.0, 0.01);
        assert!(length(world.spin(wheel)) < 0.01);
    }
}

#[test]
fn a_ball_stays_within_its_swing_and_twist() {
    for rules in both_solvers(awake()) {
        let mut world = world(rules);
        let (mut last, mut joints) = (world.post([0.0; 3]), Vec::new());
        for link in 0..2 {
            let def = BodyDef::dynamic()
                .at([0.5 + f64::from(link), 0.0, 0.0])
                .angular_velocity([20, 0, 0]);
            let arm = world.put(def.angular_damping(1), ShapeDef::cuboid([0.5, 0.1, 0.1]));
            let def = JointDef::ball(last, arm).anchor_b([-0.5, 0.0, 0.0]).axis([1, 0, 0]);
            joints.push((world.join(def.swing_limit(0.4).limits(-0.2, 0.3)), last, arm));
            last = arm;
        }
        let swing = |world: &World, a, b| {
            let [a, b] = [a, b]
                .map(|id| rotate(world.body(id).unwrap().rotation().to_f64(), [1.0, 0.0, 0.0]));
            2.0 * (length(sub(a, b)) / 2.0).asin()
        };
        let mut most = 0.0_f64;
        for _ in 0..300 {
            world.run(1);
            for &(joint, a, b) in &joints {
                most = most.max(world.coordinate(joint));
                assert!(
                    swing(&world, a, b) < 0.45 && (-0.25..0.35).contains(&world.coordinate(joint))
                );
            }
        }
        assert!(most > 0.29);
        joints.iter().for_each(|&(_, a, b)| assert_near(swing(&world, a, b), 0.4, 0.01));
    }
}

#[test]
fn free_jointed_bodies_keep_their_momentum() {
    for (kind, rules) in
        KINDS.into_iter().flat_map(|kind| both_solvers(weightless()).map(|rules| (kind, rules)))
    {
        let mut world = world(rules);
        let bodies = [0.0, 1.0, 2.0].map(|i| {
            let def = weighing(1.0 + i, [1.5 * i, 0.3 * i * i, 0.0]).velocity([0.0, i, 1.0 - i]);
            world.put(
                def.angular_velocity([1.0, 0.0, i]).gyroscopic(true),
                ShapeDef::cuboid([0.5, 0.3, 0.2]),
            )
        });
        for pair in bodies.windows(2) {
            world.join(
                JointDef::new(kind, pair[0], pair[1]).anchor_b([-0.7, 0.0, 0.0]).axis([0, 1, 1]),
            );
        }
        let momenta = |world: &World| {
            bodies.iter().fold([[0.0; 3]; 2], |[linear, angular], &id| {
                let own = world.velocity(id).map(|x| x * world.mass(id));
                let (orbit, spin) = (cross(world.at(id), own), world.angular_momentum(id));
                [
                    [0, 1, 2].map(|i| linear[i] + own[i]),
                    [0, 1, 2].map(|i| angular[i] + orbit[i] + spin[i]),
                ]
            })
        };
        let before = momenta(&world);
        world.run(300);
        let after = momenta(&world);
        assert!(length(sub(after[0], before[0])) < 1e-3 * length(before[0]), "{kind:?}");
        assert!(length(sub(after[1], before[1])) < 0.02 * length(before[1]), "{kind:?}");
    }
}

#[test]
fn welded_cubes_with_off_centre_colliders_land_and_rest_without_gaining_energy() {
    for substeps in [4, 50] {
        let mut world = world(awake().substeps(substeps));
        world.floor(slab());
        let tilt = about([0.6, 0.0, 0.8], 0.3);
        let cubes = [[0.0, 2.0, 0.0], [1.2, 2.4, 0.0]].map(|at| {
            world.put(BodyDef::dynamic().at(at).rotation(tilt), cube().at([0.3, -0.2, 0.25]))
        });
        let weld = world.join(JointDef::fixed(cubes[0], cubes[1]));
        let (start, mut least) = (world.energy(&cubes), f64::MAX);
        for _ in 0..120 {
            world.run(1);
            least = least.min(world.energy(&cubes));
            // Soft contacts give back the last millimetres that a landing pressed into them.
            assert!(
                world.energy(&cubes) < start.min(least + 2000.0 * G * 0.005),
                "{substeps} substeps"
            );
        }
        for id in cubes {
            assert!(
                length(world.velocity(id)) < 0.01 && length(world.spin(id)) < 0.01,
                "{substeps} substeps"
            );
        }
        assert!(world.gap(weld) < 1e-3);
    }
}

#[test]
fn a_bounce_reaches_both_of_two_welded_balls() {
    let mut world = world(awake());
    world.floor(slab());
    let balls = [5.5, 6.5].map(|y| {
        world.put(BodyDef::dynamic().at([0.0, y, 0.0]), ShapeDef::sphere(0.5).restitution(0.5))
    });
    world.join(JointDef::fixed(balls[0], balls[1]));
    world.run(65);
    let height = (0..60).fold(0.0_f64, |height, _| {
        world.run(1);
        height.max(world.at(balls[0])[1] - 0.5)
    });
    assert_within(height, 1.25, 0.03);
}

#[test]
fn a_turning_kinematic_arm_carries_what_is_welded_to_it() {
    for swapped in [false, true] {
        let mut world = world(Rules::default());
        let arm = world.add_body(BodyDef::kinematic().angular_velocity([0.0, PI, 0.0])).unwrap();
        let load = world.put(weighing(3.0, [2.0, 0.0, 0.0]), cube());
        let weld = world.join(if swapped {
            JointDef::fixed(load, arm)
        } else {
            JointDef::fixed(arm, load)
        });
        world.run(180);
        assert!(length(sub(world.at(load), [-2.0, 0.0, 0.0])) < 2e-3, "{:?}", world.at(load));
        assert_within(length(world.force(weld)), 3.0 * G.hypot(2.0 * PI * PI), 0.01);
    }
}

#[test]
fn a_loop_of_hinges_holds_together() {
    for rules in both_solvers(awake()) {
        let mut world = world(rules);
        let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, -1.0, 0.0], [0.0, -1.0, 0.0]];
        let bars = [0, 1, 2, 3].map(|i| {
            let (middle, size) =
                ([0, 1, 2].map(|k| (corners[i][k] + corners[(i + 1) % 4][k]) / 2.0), [0.4, 0.05]);
            world.put(
                BodyDef::dynamic().at(middle),
                ShapeDef::cuboid([size[i % 2], size[1 - i % 2], 0.05]),
            )
        });
        let post = world.post([0.0; 3]);
        let mut hinge = |a, b, corner: V| {
            let anchor = sub(corner, world.at(a));
            world.join(JointDef::hinge(a, b).anchor_a(anchor).axis([0, 0, 1]).limits(-1, 1))
        };
        let joints = [0, 1, 2, 3].map(|i| hinge(bars[(i + 3) % 4], bars[i], corners[i]));
        hinge(post, bars[0], corners[0]);
        let start = world.energy(&bars);
        for _ in 0..600 {
            world.run(1);
            assert!(
                joints.iter().all(|&joint| world.gap(joint) < 0.01) && world.energy(&bars) <= start
            );
        }
    }
}

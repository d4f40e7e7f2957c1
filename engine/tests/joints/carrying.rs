//! The loads that joints carry, and breaking under them.

use std::collections::HashMap;

use isostep::math::Random;

use crate::rigs::*;
use crate::support::*;

#[test]
fn a_hanging_load_reports_its_weight() {
    for (kind, rules) in
        KINDS.into_iter().flat_map(|kind| both_solvers(Rules::default()).map(|rules| (kind, rules)))
    {
        let (mut world, mut joints) = (world(rules), Vec::new());
        let mut last = world.post([0.0; 3]);
        for (y, mass) in [(-2.0, 7.0), (-4.0, 20.0)] {
            let body = world.put(weighing(mass, [0.0, y, 0.0]), cube());
            joints.push(
                world.join(JointDef::new(kind, last, body).anchor_b([0, 1, 0]).axis([1, 0, 0])),
            );
            last = body;
        }
        world.run(120);
        assert!(world.asleep(last), "{kind:?}");
        for (joint, mass) in joints.into_iter().zip([27.0, 20.0]) {
            assert!(
                length(sub(world.force(joint), [0.0, mass * G, 0.0])) < 0.01 * mass * G,
                "{kind:?}"
            );
        }
    }
}

#[test]
fn a_cantilever_reports_its_moment() {
    let mut world = world(awake());
    let (wall, beam) = (
        world.post([0.0; 3]),
        world.put(weighing(10.0, [2.0, 0.0, 0.0]), ShapeDef::cuboid([2.0, 0.1, 0.1])),
    );
    let weld = world.join(JointDef::fixed(wall, beam).anchor_a([0, 0, 0]));
    world.run(60);
    assert!(
        length(sub(world.torque(weld), [0.0, 0.0, 20.0 * G])) < 0.2 * G,
        "{:?}",
        world.torque(weld)
    );
    assert_near(world.at(beam)[1], 0.0, 1e-3);
}

/// The most that a chain released level stretches in ten seconds, as a share of its length.
fn stretch(rules: Rules, links: usize, load: f64) -> f64 {
    let mut world = world(rules);
    let (bodies, joints) = world.chain(links, load);
    let fall = bodies.iter().map(|&id| world.mass(id) * G * world.at(id)[0]).sum::<f64>();
    (0..600).fold(0.0, |most, _| {
        world.run(1);
        assert!(
            world.energy(&bodies) < 0.01 * fall,
            "it gained {} of its fall",
            world.energy(&bodies) / fall
        );
        most.max(joints.iter().map(|&joint| world.gap(joint)).sum::<f64>() / (0.5 * links as f64))
    })
}

#[test]
fn a_loaded_chain_hardly_stretches() {
    let unloaded = [20, 54, 56, 100].map(|links| (links, 0.0));
    for (links, load) in
        [(20, 10.0), (20, 100.0), (20, 1000.0), (5, 25.0)].into_iter().chain(unloaded)
    {
        let stretch = stretch(awake(), links, load);
        assert!(stretch < 0.05, "{links} links, load {load}: {stretch}");
    }
}

#[test]
fn random_chains_of_light_and_heavy_bodies_gain_no_energy() {
    for seed in 0..120 {
        let (random, mut world) = (&mut Random::new(seed), world(awake()));
        let mut any = || f64::from(random.below(1001)) / 500.0 - 1.0;
        let (mut last, mut bodies) = (world.post([0.0, 1.0, 0.0]), Vec::new());
        for link in 0..2 + seed % 6 {
            let def = weighing(
                [2.0, 40.0, 100.0, 300.0][(any() * 1.99 + 2.0) as usize],
                [1.25 * link as f64, 0.3 * any(), 0.0],
            );
            let body = world.put(
                def.velocity([any(), any(), 3.0 * any()]),
                if any() > 0.0 { cube() } else { ShapeDef::capsule(0.4, 0.1) },
            );
            let (kind, variant) = (KINDS[(any() * 2.49 + 2.5) as usize], any());
            let mut def = JointDef::new(kind, last, body).axis([any(), any(), 0.7]).anchor_b([
                0.5 * any(),
                0.3 * any(),
                0.0,
            ]);
            if kind == JointKind::Slider || (kind != JointKind::Fixed && variant > 0.5) {
                def = def.limits(-0.3, 0.2);
            }
            world.join(if variant < -0.5 { def.compliance(1e-6) } else { def });
            bodies.push(body);
            last = body;
        }
        let (start, weight) =
            (world.energy(&bodies), bodies.iter().map(|&id| world.mass(id) * G).sum::<f64>());
        for _ in 0..200 {
            world.step().unwrap();
            assert!(world.energy(&bodies) < start + weight * 0.1, "seed {seed}");
        }
    }
}

#[test]
fn a_loaded_chain_swings_up_the_other_side() {
    let mut world = world(awake());
    let ball = *world.chain(20, 100.0).0.last().unwrap();
    world.run(150);
    assert_eq!(world.counters().exact_joints, 21);
    let height = (0..150).fold(f64::MIN, |height, _| {
        world.run(1);
        height.max(world.at(ball)[1])
    });
    assert!(height > -1.0, "{height}");
}

#[test]
fn a_bridge_anchored_at_both_ends_carries_a_heavy_crate() {
    let mut world = world(awake());
    let (mut last, mut joints) = (world.post([0.0; 3]), Vec::new());
    // It starts in a shallow V, because a level one would need boundless tension.
    let corner = |i: i32| [f64::from(i) * 0.5, -0.1 * f64::from(i.min(40 - i)), 0.0];
    for i in 0..=40 {
        let next = if i == 40 {
            world.post(corner(40))
        } else {
            let middle = [0, 1, 2].map(|k| (corner(i)[k] + corner(i + 1)[k]) / 2.0);
            let def = weighing(5.0, middle).linear_damping(1);
            world.put(def, ShapeDef::cuboid([0.22, 0.05, 1.0]))
        };
        joints.push(world.join(
            JointDef::hinge(last, next).anchor_b(sub(corner(i), world.at(next))).axis([0, 0, 1]),
        ));
        last = next;
    }
    let load = world.put(weighing(100.0, [10.0, -1.2, 0.0]), cube());
    world.run(600);
    assert!(world.at(load)[1] > -2.0, "{:?}", world.at(load));
    assert!(joints.iter().map(|&joint| world.gap(joint)).sum::<f64>() < 0.01);
    assert_within(world.force(joints[0])[1] - world.force(joints[40])[1], 300.0 * G, 0.02);
}

#[test]
fn a_taut_net_holds_together() {
    // The second is of chains of 15 links, and has few loops for its size.
    for (side, mesh) in [(32, 1), (63, 15)] {
        let (mut world, mut knots, mut joints) = (world(awake()), HashMap::new(), Vec::new());
        for (k, i) in (0..side).flat_map(|k| (0..side).map(move |i| (k, i))) {
            let (at, edge) = ([i, 0, k].map(f64::from), k == 0 || k == side - 1);
            let (across, along) = (!edge && (k - 1) % mesh == 0, i % mesh == 0);
            if !across && !along {
                continue;
            }
            let ball = ShapeDef::sphere(0.3);
            let knot = if edge { world.post(at) } else { world.put(weighing(1.0, at), ball) };
            knots.insert([i, k], knot);
            for [x, z] in [across.then_some([1, 0]), along.then_some([0, 1])].into_iter().flatten()
            {
                if let Some(&last) = knots.get(&[i - x, k - z]) {
                    let middle = [x, 0, z].map(|step| f64::from(step) / 2.0);
                    joints.push(world.join(JointDef::ball(last, knot).anchor_a(middle)));
                }
            }
        }
        for _ in 0..24 {
            world.run(10);
            let widest = joints.iter().map(|&joint| world.gap(joint)).fold(0.0, f64::max);
            assert!(widest < 0.06, "{side}: {widest}");
        }
    }
}

#[test]
fn a_joint_breaks_just_past_its_limit_and_says_so_once() {
    for passes in [1, 2] {
        for (force, torque, breaks) in [(1.02, 1.02, false), (0.98, 1.02, true), (1.02, 0.98, true)]
        {
            let mut world = world(Rules::default().collision_passes(passes).gravity([0, 0, 0]));
            let (wall, beam) =
                (world.post([0.0; 3]), world.put(weighing(10.0, [2.0, 0.0, 0.0]), cube()));
            let def = JointDef::fixed(wall, beam).anchor_a([0, 0, 0]);
            let weld = world.join(def.break_force(100.0 * force).break_torque(200.0 * torque));
            let mut events = Vec::new();
            for frame in 0..150 {
                world.apply_force(beam, [0, -frame.min(100), 0]).unwrap();
                world.run(1);
                events.extend_from_slice(world.events());
            }
            let named = matches!(events[..], [Event::JointBreak { joint, a, b, .. }] if (joint, a, b) == (weld, wall, beam));
            assert_eq!(
                (named, world.joint(weld).is_err(), world.at(beam)[1] < -1.0),
                (breaks, breaks, breaks)
            );
        }
    }
}

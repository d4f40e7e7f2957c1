//! The built-in scenes with joints do what the catalogue says.

use isostep::{BodyId, Event, JointKind};
use isostep_scene::{Joint, Scene, Simulation};

use crate::{assert_near, assert_within, coordinate, play, point, position};

fn widest_gap(scene: &Scene, simulation: &Simulation) -> f64 {
    let gap = |joint: &Joint| {
        let [a, b] = [0, 1].map(|i| point(simulation, joint.bodies[i], joint.anchors[i].unwrap()));
        a.distance(b)
    };
    scene.joints().iter().map(gap).fold(0.0, f64::max)
}

/// The angle between the y axes of a joint's bodies.
fn swing(simulation: &Simulation, joint: &Joint) -> f64 {
    let up = |body| point(simulation, body, [0.0, 1.0, 0.0]) - position(simulation, body);
    up(joint.bodies[0]).angle_between(up(joint.bodies[1]))
}

#[test]
fn chains_swing_through_the_vertical_and_hold_together() {
    let (mut lowest, mut furthest, mut widest) = (f64::MAX, f64::MAX, 0.0_f64);
    let (scene, simulation) = play("chains", 40, |scene, simulation| {
        let tip = point(simulation, 21, [0.0, 0.25, 0.0]);
        (lowest, furthest) = (lowest.min(tip.y), furthest.min(tip.x));
        widest = widest.max(widest_gap(scene, simulation));
    });
    assert_within(lowest, 1.8..=2.5);
    assert_within(furthest, -10.2..=-7.0);
    assert_within(widest, 0.0..=0.1);
    assert_within(widest_gap(&scene, &simulation), 0.0..=0.02);
}

#[test]
fn ragdolls_come_down_the_stairs_in_one_piece_and_within_their_limits() {
    let mut widest = 0.0_f64;
    let (scene, simulation) = play("ragdolls", 99, |scene, simulation| {
        widest = widest.max(widest_gap(scene, simulation));
    });
    assert_within(widest, 0.0..=0.08);
    assert_within(widest_gap(&scene, &simulation), 0.0..=0.01);
    assert_eq!(simulation.world().joint_count(), 90);
    for joints in scene.joints().chunks(10) {
        let pelvis = joints[0].bodies[0];
        assert!(scene.bodies()[pelvis as usize - 1].position[1] > 3.5);
        assert_within(position(&simulation, pelvis).y, 0.05..=1.2);
        for (index, cone, twist) in [(0, 0.6, 0.5), (1, 0.7, 1.0), (2, 1.2, 0.4), (4, 2.0, 0.8)] {
            assert_within(swing(&simulation, &joints[index]), 0.0..=cone + 0.05);
            assert_near(coordinate(&simulation, joints[index].id), 0.0, twist + 0.05);
        }
        assert_within(coordinate(&simulation, joints[3].id), -2.45..=0.05);
        assert_within(coordinate(&simulation, joints[5].id), -0.05..=2.55);
    }
}

#[test]
fn the_cart_carries_its_crate_over_the_hills_and_brakes() {
    let (bed, load) = (2, 3);
    let (mut low, mut high) = (f64::MAX, f64::MIN);
    let (_, simulation) = play("cart", 10, |_, simulation| {
        let at = position(simulation, bed);
        (low, high) = (low.min(at.y), high.max(at.y));
        assert!(point(simulation, bed, [0.0, 1.0, 0.0]).y - at.y > 0.9, "it has tipped");
        assert!(position(simulation, load).distance(at) < 1.0, "it has lost the crate");
    });
    // Wheels of 0.4 m turn at 8 rad/s for 8 s, and braking takes another metre or so.
    assert_within(position(&simulation, bed).x, 22.0..=28.0);
    assert_within(high - low, 0.4..=1.2);
    let velocity = simulation.world().body(BodyId::new(bed)).unwrap().velocity().to_f64();
    assert_within(glam::DVec3::from(velocity).length(), 0.0..=0.05);
}

#[test]
fn every_exhibit_of_the_rigging_works() {
    let [sweeper, door, lift, spring, rope, weld, lamp] = [14, 15, 16, 17, 18, 19, 20];
    let joint = |scene: &Scene, id: u64| scene.joints()[id as usize - 1].clone();
    let (mut breaks, mut reach, mut most) = (Vec::new(), 0.0_f64, [0.0_f64; 4]);
    let (scene, simulation) = play("rigging", 1, |scene, simulation| {
        let world = simulation.world();
        assert!(world.counters().exact_joints >= 13);
        for event in world.events() {
            if let Event::JointBreak { joint, .. } = event {
                breaks.push((joint.get(), world.frame()));
            }
        }
        let (hook, ball) = (joint(scene, 1).bodies[0], joint(scene, 13).bodies[1]);
        reach = reach.max(position(simulation, ball).distance(position(simulation, hook)));
        let [door, lift, twist] = [door, lift, lamp].map(|id| coordinate(simulation, id));
        let now = [door, lift, twist, swing(simulation, &joint(scene, lamp))];
        most = [0, 1, 2, 3].map(|i| most[i].max(now[i]));
        if world.frame() == 90 {
            assert_within(position(simulation, joint(scene, rope).bodies[1]).y, 1.6..=2.5);
        }
    });
    use JointKind::{Ball, Distance, Fixed, Hinge, Slider};
    let kinds = [sweeper, lift, spring, weld, lamp].map(|id| joint(&scene, id).kind);
    assert_eq!(kinds, [Hinge, Slider, Distance, Fixed, Ball]);
    assert_near(reach, 6.5, 0.065);
    // The ball falls 1.56 m onto the shelf, which takes 34 frames.
    assert!(matches!(breaks[..], [(id, 33..=37)] if id == weld), "{breaks:?}");
    for (most, limit) in most.into_iter().zip([1.5, 2.0, 0.4, 0.5]) {
        assert_near(most, limit, 0.03);
    }
    // The crate weighs 424 N.
    for (id, expected) in [(sweeper, 7.5), (door, 0.0), (lift, 1.0), (spring, 0.424)] {
        assert_near(coordinate(&simulation, id), expected, 0.02 * expected.max(1.0));
    }
    assert_near(position(&simulation, joint(&scene, lift).bodies[1] + 1).y, 1.55, 0.02);
    assert_near(position(&simulation, joint(&scene, rope).bodies[1]).y, 0.3, 0.02);
}

//! The same bits from every kind of shape, whatever the tuning, insertion order or place.

use isostep::math::Random;

use crate::shapes::{box_mesh, field, movable};
use crate::support::*;

/// A bowl with flush tiles, a paddle and a sensor in it, and a rain of every shape and of bullets.
fn bowl(origin: V) -> Vec<(BodyDef, ShapeDef)> {
    let at = |offset: V| [0, 1, 2].map(|i| origin[i] + offset[i]);
    let ground = field(16, 1.0, |x, z| ((x - 8.0).powi(2) + (z - 8.0).powi(2)) / 16.0);
    let paddle = BodyDef::kinematic().at(at([0.0, 0.75, 2.0])).angular_velocity([0, 2, 0]);
    let mut bodies = vec![
        (BodyDef::fixed().at(at([-8.0, 0.0, -8.0])), ground),
        (BodyDef::fixed().at(at([-1.5, 0.0, 0.0])), cube()),
        (BodyDef::fixed().at(at([-0.5, 0.0, 0.0])), cube()),
        (paddle, ShapeDef::mesh(&box_mesh([1.0, 0.25, 0.125]))),
        (BodyDef::fixed().at(at([1.0, 1.0, 0.0])), ShapeDef::cylinder(1, 1.5).sensor(true)),
    ];
    let (mut random, shapes) = (Random::new(5), movable(0.3));
    for i in 0..54_u32 {
        let cell = [i % 4, i / 16 + 4, i / 4 % 4].map(f64::from);
        let place = cell.map(|x| x - 1.5 + f64::from(random.below(16)) / 64.0);
        let speed = if i % 5 == 0 { -80 } else { 0 };
        let def = BodyDef::dynamic().at(at(place)).velocity([0, speed, 0]).ccd(i % 3 == 0);
        bodies.push((def.angular_damping(1), shapes[i as usize % shapes.len()].1.clone()));
    }
    (1..).zip(bodies).map(|(id, (def, shape))| (def.id(BodyId::new(id)), shape)).collect()
}

fn build(bodies: Vec<(BodyDef, ShapeDef)>, rules: Rules) -> World {
    let mut world = world(rules);
    for (def, shape) in bodies {
        world.put(def, shape);
    }
    world
}

fn history(world: &mut World) -> Vec<(StateHash, Vec<Event>)> {
    let step = |frame| {
        match frame {
            50 => world.remove_body(BodyId::new(2)).unwrap(),
            60 => world.set_position(BodyId::new(9), world.at(BodyId::new(10))).unwrap(),
            _ => {}
        }
        world.run(1);
        (world.hash(), world.events().to_vec())
    };
    (0..90).map(step).collect()
}

#[test]
fn tuning_threads_broad_phase_and_order_change_nothing() {
    for rules in [Rules::default(), Rules::default().collision_passes(2)] {
        let expected = history(&mut build(bowl([0.0; 3]), rules.clone()));
        let events = || expected.iter().flat_map(|(_, events)| events);
        assert!(events().any(|event| matches!(event, Event::SensorExit { .. })));
        let phases = [BroadPhase::BruteForce, BroadPhase::SweepAndPrune, BroadPhase::KdTree];
        let tunings = phases.map(|phase| Tuning::default().broad_phase(phase));
        for (index, tuning) in tunings.into_iter().chain((0..3).map(Tuning::scrambled)).enumerate()
        {
            let mut bodies = bowl([0.0; 3]);
            bodies.rotate_left(index * 7);
            bodies[..index * 9].reverse();
            let mut world = build(bodies, rules.clone());
            world.set_tuning(tuning.clone());
            world.set_threads(1 + index % 3).unwrap();
            let parted = history(&mut world).iter().zip(&expected).position(|(a, b)| a != b);
            assert_eq!(parted, None, "{tuning:?}");
        }
    }
}

#[test]
fn the_place_in_the_world_changes_nothing() {
    let poses = |origin: V| {
        let mut world = build(bowl(origin), Rules::default());
        history(&mut world);
        let pose = |id| (sub(world.at(id), origin), world.body(id).unwrap().rotation());
        world.body_ids().into_iter().map(pose).collect::<Vec<_>>()
    };
    let expected = poses([0.0; 3]);
    assert!(expected.iter().skip(5).all(|(at, _)| at[1] > 0.0), "a body fell through the bowl");
    assert_eq!(poses([1e4, 6.4e6, -1e4]), expected);
}

//! The same bits with joints, whatever the threads, tuning, insertion order or place.

use isostep::math::Random;

use crate::rigs::*;
use crate::support::*;

fn any_joint(random: &mut Random, a: u64, b: u64) -> JointDef {
    let kind = KINDS[random.below(5) as usize];
    let def =
        JointDef::new(kind, BodyId::new(a), BodyId::new(b)).axis([1, random.below(3) as i32, -1]);
    match random.below(6) {
        _ if kind == JointKind::Fixed => def.break_torque(3e4),
        0 => def.limits(-0.3, 0.2).motor(Motor::position(0.1, 300)),
        1 => def.limits(-0.3, 0.2),
        2 => def.compliance(1e-4).damping(100).collide(true),
        3 => def.break_force(5e4),
        _ => def.anchor_b([0.25, 0.0, 0.0]),
    }
}

/// 200 bodies of very different masses and `count` joints, added in the order that `order` gives.
/// With more than 20 joints, a hub has more of them than there are colours.
fn tangle(rules: Rules, count: u64, origin: V, order: impl Fn(&mut [u64])) -> World {
    let (mut world, at) = (world(rules), |offset: V| [0, 1, 2].map(|i| origin[i] + offset[i]));
    let [mut bodies, mut joints] = [201, count].map(|last| Vec::from_iter(1..=last));
    order(&mut bodies);
    order(&mut joints);
    for id in bodies {
        let place = at([id % 8, 1 + id / 64, id / 8 % 8].map(|x| x as f64 * 1.25));
        let (def, shape) = match id {
            1 => (BodyDef::fixed().at(at([0.0, -1.0, 0.0])), slab()),
            _ => (weighing([2.0, 40.0, 300.0, 100.0][id as usize % 4], place), cube()),
        };
        world.put(def.id(BodyId::new(id)), shape);
    }
    for id in joints {
        let (a, b) = match id {
            21..60 => (2, id + 80),
            60..72 => (1, 3),
            _ if id % 7 == 0 => (id + 3, 1),
            _ => (id + 3, id + 4),
        };
        world.join(any_joint(&mut Random::new(id), a, b).id(JointId::new(id)));
    }
    world
}

fn history(mut world: World, frames: usize) -> Vec<(StateHash, Vec<Event>)> {
    let step = |_| {
        world.step().unwrap();
        (world.hash(), world.events().to_vec())
    };
    (0..frames).map(step).collect()
}

#[test]
fn insertion_order_does_not_matter() {
    let shuffle = |ids: &mut [u64]| {
        let mut random = Random::new(1);
        (1..ids.len()).for_each(|last| ids.swap(last, random.below(last as u32 + 1) as usize));
    };
    for count in [20, 150] {
        let run = |order: &dyn Fn(&mut [u64])| {
            history(tangle(Rules::default(), count, [0.0; 3], order), 240)
        };
        let expected = run(&|_| ());
        assert!(
            run(&|ids| ids.reverse()) == expected && run(&shuffle) == expected,
            "{count} joints"
        );
    }
}

#[test]
fn a_tangle_moved_far_away_has_the_same_relative_poses() {
    let relative = |origin: V| {
        let mut world = tangle(Rules::default(), 150, origin, |_| ());
        world.run(120);
        Vec::from_iter(
            world.body_ids().into_iter().map(|id| (sub(world.at(id), origin), world.spin(id))),
        )
    };
    assert!(relative([-7e9, 6.4e6, 1e4]) == relative([0.0; 3]));
}

fn meddle(world: &mut World, random: &mut Random) -> Result<(), Error> {
    let (number, joint) =
        (2 + u64::from(random.below(200)), JointId::new(random.below(170).into()));
    let body = BodyId::new(number);
    match random.below(9) {
        0 => world.remove_body(body),
        1 => world.remove_joint(joint),
        2 | 3 => world.add_joint(any_joint(random, number, number - 1).id(joint)).map(drop),
        4 => world.set_motor(joint, (random.below(2) == 0).then(|| Motor::velocity(0, 50))),
        5 => world.set_joint(joint, world.joint(joint)?.def().collide(random.below(2) == 0)),
        6 => world.set_kind(
            body,
            [BodyKind::Static, BodyKind::Kinematic, BodyKind::Dynamic][random.below(3) as usize],
        ),
        7 => world.add_shape(body, ShapeDef::sphere(0.3).at([0.5, 0.0, 0.0])).map(drop),
        _ => world.add_body(BodyDef::dynamic().id(body).at([3, 6, 3])).map(drop),
    }
}

#[test]
fn threads_and_scrambled_tuning_never_change_a_tangle_that_is_meddled_with() {
    let mut seen = [false; 6];
    for seed in 0..6 {
        let rules =
            Rules::default().sleep_speed(1).sleep_time(0.1).collision_passes(1 + seed as u32 % 2);
        let mut worlds =
            [0, 1].map(|_| (tangle(rules.clone(), 150, [0.0; 3], |_| ()), Random::new(seed)));
        worlds[1].0.set_tuning(Tuning::scrambled(seed));
        worlds[1].0.set_threads([1, 2, 8][seed as usize % 3]).unwrap();
        for frame in 0..240 {
            let [plain, scrambled] = worlds.each_mut().map(|(world, random)| {
                let result = (frame > 40).then(|| meddle(world, random));
                let before = world.hash();
                world.step().unwrap();
                world.validate().unwrap();
                (result, before, world.hash(), world.events().to_vec())
            });
            assert!(plain == scrambled, "seed {seed}, frame {frame}");
            let (world, counters) = (&worlds[1].0, worlds[1].0.counters());
            let now = [
                counters.exact_joints > 0,
                counters.exact_joints < counters.joints,
                counters.large_island_phases > 0,
                counters.overflow_contacts > 0,
                world
                    .joint_ids()
                    .iter()
                    .any(|&joint| world.asleep(world.joint(joint).unwrap().bodies()[0])),
                plain.3.iter().any(|event| matches!(event, Event::JointBreak { .. })),
            ];
            seen = std::array::from_fn(|i| seen[i] || now[i]);
        }
    }
    assert_eq!(seen, [true; 6]);
}

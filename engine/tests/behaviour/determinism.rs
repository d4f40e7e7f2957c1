//! The same bits whatever the threads, tuning, insertion order or place.

use std::sync::{Arc, Barrier};

use isostep::math::Random;
use isostep::rayon::{self, ThreadPoolBuilder};

use crate::support::*;

type History = Vec<(StateHash, Vec<Event>)>;

/// In sixty-fourths, which stay exact when a large offset is added.
fn draw(random: &mut Random, half_range: f64) -> f64 {
    ((f64::from(random.below(2001)) / 1000.0 - 1.0) * half_range * 64.0).round() / 64.0
}

fn any_shape(random: &mut Random) -> ShapeDef {
    let size = 0.4 + draw(random, 0.1);
    let shape = match random.below(3) {
        0 => ShapeDef::sphere(size),
        1 => ShapeDef::capsule(size, 0.25),
        _ => ShapeDef::cuboid([size, 0.3, 0.4]),
    };
    shape.restitution([0.0, 0.0, 0.6][random.below(3) as usize]).friction(0.4).static_friction(0.7)
}

/// A floor, a tray with more contacts than there are colours, a paddle, and a rain of shapes.
fn heap(count: u64, origin: V) -> Vec<(BodyDef, Vec<ShapeDef>)> {
    let (mut random, at) = (Random::new(7), |offset: V| [0, 1, 2].map(|i| origin[i] + offset[i]));
    let paddle = BodyDef::kinematic().at(at([7.0, 0.5, 0.0])).angular_velocity([0, 1, 0]);
    let mut bodies = vec![
        (BodyDef::fixed().at(at([0.0, -1.0, 0.0])), vec![slab()]),
        (BodyDef::dynamic().at(at([0.0, 0.25, 0.0])), vec![ShapeDef::cuboid([4.0, 0.25, 4.0])]),
        (paddle, vec![ShapeDef::cuboid([2.0, 0.5, 0.2])]),
    ];
    for i in 0..count {
        let cell = [(i % 12) as f64 - 4.0, (i / 96) as f64 + 1.25, (i / 12 % 8) as f64 - 3.5];
        let locks = [Axes::NONE, Axes::NONE, Axes::ALL][i as usize % 3];
        let def = BodyDef::dynamic()
            .at(at(cell.map(|x| x + draw(&mut random, 0.1))))
            .lock_rotation(locks);
        let mut shapes = vec![any_shape(&mut random)];
        if i % 7 == 0 {
            shapes.push(any_shape(&mut random).at([0.2, 0.1, 0.0]).rotation([0.1, 0.2, 0.3, 1.0]));
        }
        bodies.push((def.angular_damping(0.5), shapes));
    }
    (1..).zip(bodies).map(|(id, (def, shapes))| (def.id(BodyId::new(id)), shapes)).collect()
}

fn build(rules: Rules, bodies: Vec<(BodyDef, Vec<ShapeDef>)>) -> World {
    let mut world = world(rules);
    for (def, shapes) in bodies {
        let body = world.add_body(def).unwrap();
        for shape in shapes {
            world.add_shape(body, shape).unwrap();
        }
    }
    world
}

fn heap_world(count: u64) -> World {
    let mut world = build(Rules::default(), heap(count, [0.0; 3]));
    world.set_tuning(Tuning::default().large_island(300).pack_size(64));
    world
}

fn history(world: &mut World, frames: usize) -> History {
    let step = |_| {
        world.step().unwrap();
        (world.hash(), world.events().to_vec())
    };
    (0..frames).map(step).collect()
}

#[track_caller]
fn assert_same(actual: &History, expected: &History, what: &str) {
    assert_eq!(actual.len(), expected.len());
    let parted = actual.iter().zip(expected).position(|(a, b)| a != b);
    assert_eq!(parted, None, "{what} differs at this frame");
}

#[test]
fn any_thread_count_gives_the_same_hashes_and_events() {
    let expected = history(&mut heap_world(1000), 100);
    assert!(expected.iter().map(|(_, events)| events.len()).sum::<usize>() > 1000);
    for threads in [2, 3, 8, 16] {
        let mut world = heap_world(1000);
        world.set_threads(threads).unwrap();
        assert_same(&history(&mut world, 100), &expected, &format!("{threads} threads"));
        assert!(world.threads_used() > 1, "no helper took a task");
        let counters = world.counters();
        assert!(
            counters.packs > 0
                && counters.large_island_phases > 0
                && counters.overflow_contacts > 0
        );
    }
}

#[test]
fn bodies_that_take_the_places_of_others_meet_what_brute_force_finds() {
    let churn = |tuning: Tuning, threads: usize| -> History {
        let (mut world, mut random) = (heap_world(500), Random::new(3));
        world.set_tuning(tuning);
        world.set_threads(threads).unwrap();
        let frames = (0..60).flat_map(|_| {
            for _ in 0..12 {
                let ids = world.body_ids();
                let old = ids[3 + random.below(ids.len() as u32 - 3) as usize];
                let def = BodyDef::dynamic().at(world.body(old).unwrap().position());
                world.remove_body(old).unwrap();
                let new = world.add_body(def).unwrap();
                world.add_shape(new, any_shape(&mut random)).unwrap();
            }
            history(&mut world, 1)
        });
        frames.collect()
    };
    let expected = churn(Tuning::default().broad_phase(isostep::BroadPhase::BruteForce), 1);
    assert!(expected.iter().map(|(_, events)| events.len()).sum::<usize>() > 2000);
    assert_same(&churn(Tuning::default(), 1), &expected, "the trees");
    assert_same(&churn(Tuning::default().large_island(100), 4), &expected, "four threads");
}

#[test]
fn the_thread_count_can_change_between_any_two_steps() {
    let (expected, mut world) = (history(&mut heap_world(500), 60), heap_world(500));
    let actual = (0..60).flat_map(|frame| {
        world.set_threads(1 + frame * 7 % 5).unwrap();
        history(&mut world, 1)
    });
    assert_same(&actual.collect(), &expected, "changing threads");
}

#[test]
fn insertion_order_does_not_matter() {
    let expected = history(&mut build(Rules::default(), heap(200, [0.0; 3])), 240);
    let (mut descending, mut shuffled, mut random) =
        (heap(200, [0.0; 3]), heap(200, [0.0; 3]), Random::new(1));
    descending.reverse();
    for last in 1..shuffled.len() {
        shuffled.swap(last, random.below(last as u32 + 1) as usize);
    }
    for (name, bodies) in [("descending", descending), ("shuffled", shuffled)] {
        assert_same(&history(&mut build(Rules::default(), bodies), 240), &expected, name);
    }
}

#[test]
fn a_heap_moved_far_away_has_the_same_relative_poses() {
    let relative = |origin: V| {
        let mut world = build(Rules::default(), heap(200, origin));
        world.run(240);
        let state = |id| {
            (sub(world.at(id), origin), world.body(id).unwrap().rotation(), world.velocity(id))
        };
        world.body_ids().into_iter().map(state).collect::<Vec<_>>()
    };
    let expected = relative([0.0; 3]);
    for origin in [[1e4, 0.0, 1e4], [0.0, 6.4e6, 0.0], [-7e9, 7e9, 0.5]] {
        assert!(relative(origin) == expected, "at {origin:?}");
    }
}

/// One call drawn from the whole API. Many are refused, for a body that is gone or of another kind.
fn meddle(world: &mut World, random: &mut Random) -> Result<(), Error> {
    let body = BodyId::new(2 + u64::from(random.below(140)));
    let shape = ShapeId::new(body, random.below(2));
    let vector = [draw(random, 6.0), 2.0 + draw(random, 2.0), draw(random, 6.0)];
    match random.below(14) {
        0 => world.remove_body(body),
        1 | 2 => world
            .add_body(BodyDef::dynamic().id(body).at(vector))
            .and_then(|body| world.add_shape(body, any_shape(random)).map(drop)),
        3 => world.add_shape(body, any_shape(random).at([0.3, 0.0, 0.0])).map(drop),
        4 => world.remove_shape(shape),
        5 => world
            .set_shape(shape, any_shape(random).filter(Filter::default().group(random.below(2)))),
        6 => world.set_position(body, vector),
        7 => world.set_velocity(body, vector.map(|x| x * f64::from(random.below(2)))),
        8 => world.apply_force(body, vector.map(|x| x * 1e4)),
        9 => world.apply_impulse_at(body, [0, 300, 0], vector),
        10 => world.set_kind(
            body,
            [BodyKind::Static, BodyKind::Kinematic, BodyKind::Dynamic][random.below(3) as usize],
        ),
        11 => world.set_locks(
            body,
            [Axes::Z, Axes::ALL][random.below(2) as usize],
            [Axes::ALL, Axes::X, Axes::NONE][random.below(3) as usize],
        ),
        12 => world.set_rotation(body, [vector[0], vector[1], vector[2], 1.0]),
        _ if random.below(8) == 0 => {
            world.set_rules(world.rules().margin(0.02 + draw(random, 0.015)))
        }
        _ => world.wake(body),
    }
}

#[test]
fn scrambled_tuning_never_changes_a_world_that_is_meddled_with() {
    for seed in 0..8 {
        // Bodies sleep readily, so that islands keep falling asleep and waking.
        let rules = Rules::default()
            .sleep_speed(0.6)
            .sleep_time(0.1)
            .collision_passes([1, 1, 2, 4][seed as usize % 4]);
        let mut worlds =
            [0, 1].map(|_| (build(rules.clone(), heap(120, [0.0; 3])), Random::new(seed)));
        worlds[1].0.set_tuning(Tuning::scrambled(seed));
        worlds[1].0.set_threads(1 + seed as usize % 3).unwrap();
        let (mut slept, mut widths, mut seen) = (false, std::collections::BTreeSet::new(), [0; 3]);
        for frame in 0..400 {
            let [plain, scrambled] = worlds.each_mut().map(|(world, random)| {
                let calls = if frame > 60 { random.below(3) } else { 0 };
                let results: Vec<_> = (0..calls).map(|_| meddle(world, random)).collect();
                let before = world.hash();
                let after = history(world, 1);
                world.validate().unwrap();
                (results, before, after)
            });
            assert_eq!(plain, scrambled, "seed {seed}, frame {frame}");
            let (world, counters) = (&worlds[1].0, worlds[1].0.counters());
            slept |= world.body_ids().into_iter().any(|body| world.asleep(body));
            widths.insert(counters.lane_width);
            seen = [
                seen[0] + counters.packs,
                seen[1] + counters.large_island_phases,
                seen[2] + counters.overflow_contacts,
            ];
        }
        assert!(slept && !seen.contains(&0), "seed {seed}: {slept}, {seen:?}");
        assert_eq!(widths, [4, math::lanes::Backend::widest().width()].into());
    }
}

#[test]
fn stepping_in_awkward_pools_never_hangs() {
    let expected = history(&mut heap_world(500), 40);
    let on = |pool: &Arc<rayon::ThreadPool>| {
        let mut world = heap_world(500);
        world.set_thread_pool(Some(pool.clone()), 4).unwrap();
        history(&mut world, 40)
    };
    let pool = |threads| Arc::new(ThreadPoolBuilder::new().num_threads(threads).build().unwrap());

    let single = pool(1);
    assert_same(&single.install(|| on(&single)), &expected, "inside a one-thread pool");

    let (busy, gate) = (pool(2), Arc::new(Barrier::new(3)));
    for gate in [gate.clone(), gate.clone()] {
        busy.spawn(move || {
            gate.wait();
            gate.wait();
        });
    }
    gate.wait();
    let saturated = on(&busy);
    gate.wait();
    assert_same(&saturated, &expected, "a saturated pool");

    let ((first, second), third) =
        busy.install(|| rayon::join(|| rayon::join(|| on(&busy), || on(&busy)), || on(&busy)));
    for nested in [first, second, third] {
        assert_same(&nested, &expected, "nested jobs on one pool");
    }

    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                let mut world = heap_world(500);
                world.set_thread_pool(None, 3).unwrap();
                assert_same(&history(&mut world, 40), &expected, "two worlds on the global pool");
            });
        }
    });
}

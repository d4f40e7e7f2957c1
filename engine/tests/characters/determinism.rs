//! The same bits however the work is divided, in any order of insertion and at any place.

use isostep::math::{Offset, Position, Random};

use crate::support::*;

const CHARACTERS: u64 = 100;
const FRAMES: u64 = 200;

/// Hills, stairs, a turntable, crates, a sensor and a dense crowd, some of it made overlapping.
fn market(offset: DVec3, order: Option<u64>) -> World {
    let mut world = empty();
    let mut ids: Vec<u64> = (1..=CHARACTERS + 30).collect();
    if let Some(mut random) = order.map(Random::new) {
        // Slots that are used again lie in another order too.
        let spare: Vec<_> =
            (1..9).map(|id| world.add(CharacterDef::default().id(BodyId::new(id)))).collect();
        spare.into_iter().for_each(|id| world.remove_body(id).unwrap());
        (1..ids.len()).for_each(|last| ids.swap(last, random.below(last as u32 + 1) as usize));
    }
    world.step().unwrap();
    let at = |x: f64, y: f64, z: f64| (offset + v(x, y, z)).to_array();
    for number in ids {
        let (id, n) = (BodyId::new(number), number as f64);
        let fixed = BodyDef::fixed().id(id);
        match number {
            1 => {
                let height = |n: u32| {
                    0.3 * (f64::from(n % 33) * 0.8).sin() * (f64::from(n / 33) * 0.6).sin()
                };
                let field = HeightField::new(33, (0..33 * 33).map(height), [1, 1]).unwrap();
                world.put(fixed.at(at(-16.0, -0.25, -16.0)), ShapeDef::height_field(&field))
            }
            2 => {
                let body = BodyDef::kinematic()
                    .id(id)
                    .angular_velocity([0, 1, 0])
                    .velocity([0.3, 0.0, 0.0]);
                world.put(body.at(at(2.0, 0.0, 2.0)), ShapeDef::cylinder(0.125, 2))
            }
            3 => world.put(fixed.at(at(0.0, 0.0, -2.0)), ShapeDef::sphere(1.5).sensor(true)),
            4..=7 => world.put(
                fixed.at(at(-1.0 - n / 2.0, n / 4.0 - 1.25, 0.0)),
                ShapeDef::cuboid([0.25, 0.5, 2.0]),
            ),
            8..=30 => {
                let body = BodyDef::dynamic().id(id).at(at(
                    n % 8.0 - 4.0,
                    0.75,
                    (n / 8.0).floor() * 2.0 - 4.25,
                ));
                world.put(body, ShapeDef::cuboid([0.125 + n / 128.0; 3]).density(200))
            }
            _ => {
                let place = at(n % 10.0 * 0.75 - 3.5, 1.25, ((n / 10.0).floor() - 8.0) * 0.625);
                world.add(CharacterDef::default().id(id).at(place).radius(0.25 + n % 4.0 / 32.0))
            }
        };
    }
    world
}

/// Steps with commands that depend on ids and frames alone.
fn play(world: &mut World) {
    for id in world.character_ids() {
        let mut random = Random::for_frame(id.get(), world.frame());
        match random.below(60) {
            0 | 1 => world.set_walk(id, [0, 1].map(|_| random.below(9) as i32 - 4)).unwrap(),
            2 => world.set_walk(id, [0, 0]).unwrap(),
            3 if world.grounded(id) => world.jump(id, 4).unwrap(),
            4 if random.below(40) == 0 => world.remove_body(id).unwrap(),
            _ => {}
        }
    }
    world.step().unwrap();
}

fn history(mut world: World) -> Vec<(StateHash, Vec<Event>)> {
    let frame = |_| {
        play(&mut world);
        (world.hash(), world.events().to_vec())
    };
    (0..FRAMES).map(frame).collect()
}

#[test]
fn threads_tuning_and_insertion_order_never_change_a_bit() {
    let expected = history(market(DVec3::ZERO, None));
    assert!(
        expected
            .iter()
            .flat_map(|frame| &frame.1)
            .any(|event| matches!(event, Event::SensorExit { .. }))
    );
    for seed in 0..6 {
        let mut world = market(DVec3::ZERO, (seed % 2 == 1).then_some(seed));
        world.set_threads(1 + seed as usize % 4).unwrap();
        if seed != 1 {
            world.set_tuning(Tuning::scrambled(seed));
        }
        let differs =
            history(world).iter().zip(&expected).position(|(found, expected)| found != expected);
        assert_eq!(differs, None, "seed {seed}");
    }
}

#[test]
fn a_snapshot_or_a_checkpoint_of_any_frame_has_the_same_future() {
    let (mut world, mut twin) = (market(DVec3::ZERO, None), empty());
    let (mut rolled, mut kept) = (empty(), Checkpoint::default());
    for _ in 0..FRAMES {
        twin.restore(&Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap()).unwrap();
        world.checkpoint(&mut kept);
        rolled.roll_back(&kept).unwrap();
        for world in [&mut world, &mut twin, &mut rolled] {
            play(world);
        }
        assert_eq!([twin.hash(), rolled.hash()], [world.hash(); 2], "frame {}", world.frame());
    }
}

#[test]
fn the_place_in_the_world_never_changes_a_bit() {
    let offset = v(7e9, -3e6, 12_345.5);
    let (mut near, mut far) = (market(DVec3::ZERO, None), market(offset, None));
    let shift = Offset::from_raw(offset.to_array().map(|part| (part * 1_048_576.0) as i64));
    for _ in 0..FRAMES {
        play(&mut near);
        play(&mut far);
        let states = |world: &World, shift: Offset| -> Vec<(Position, _, _)> {
            let bodies = world.body_ids().into_iter().map(|id| world.body(id).unwrap());
            bodies.map(|body| (body.position() + shift, body.rotation(), body.velocity())).collect()
        };
        assert!(states(&near, shift) == states(&far, Offset::ZERO), "frame {}", near.frame());
    }
    near.validate().unwrap();
}

#[test]
fn queries_between_steps_change_nothing_and_see_every_character() {
    let (mut quiet, mut watched) = (market(DVec3::ZERO, None), market(DVec3::ZERO, None));
    for _ in 0..FRAMES / 2 {
        play(&mut quiet);
        play(&mut watched);
        for id in watched.character_ids() {
            let feet = watched.at(id);
            let hits = watched.collision().all(&Query::closest(feet.to_array(), 1e-4)).unwrap();
            assert!(
                hits.iter().any(|hit| hit.shape.body() == id && hit.distance.to_f64().abs() < 1e-5)
            );
        }
        assert_eq!(quiet.hash(), watched.hash());
    }
}

#[test]
fn everything_that_decides_its_future_is_in_the_hash() {
    let def = CharacterDef::default;
    let defs = [
        def(),
        def().walk([1, 0]),
        def().max_slope(0.5),
        def().step_height(0.2).snap_distance(0.3),
        def().snap_distance(0.2),
        def().skin(0.01),
        def().mass(70),
        def().strength(10),
        def(),
    ];
    let mut hashes = std::collections::HashSet::new();
    for (number, def) in defs.into_iter().enumerate() {
        let mut world = floored();
        let hero = world.add(def);
        if number == 0 {
            world.jump(hero, 1).unwrap();
        }
        assert!(hashes.insert(world.hash()), "{number}");
    }
}

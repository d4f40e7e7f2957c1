//! The same bits with particles, whatever the threads, tuning, insertion order or place.

use isostep::math::Random;

use crate::measure::*;
use crate::support::*;

/// Sheets, ropes, grains and bodies in a heap, and some of each by themselves.
fn laundry(rules: Rules, origin: V, backwards: bool) -> World {
    let (mut world, at) = (world(rules), |offset: V| [0, 1, 2].map(|i| origin[i] + offset[i]));
    let mut ids = Vec::from_iter(1..=20_u32);
    if backwards {
        ids.reverse();
    }
    for number in ids {
        let (id, height) = (BodyId::new(number.into()), f64::from(number % 12) / 8.0 + 0.25);
        let aside =
            if number > 12 { f64::from(number - 10) * 2.0 } else { f64::from(number % 3) / 4.0 };
        let cloth = |side| {
            ParticleSetDef::cloth(at([aside, height, 0.0]), [1.0, 0.125, 0.0], [0, 0, 1], [side; 2])
                .id(id)
        };
        match number % 4 {
            _ if number == 1 => {
                world.put(BodyDef::fixed().id(id).at(at([0.0, -1.0, 0.0])), slab());
            }
            0 => drop(
                world.spawn(
                    cloth(if number == 4 { 20 } else { 6 })
                        .wind([0.5, 0.0, 0.0])
                        .queryable(number == 8),
                ),
            ),
            1 => drop(
                world.spawn(
                    ParticleSetDef::rope(
                        (0..17).map(|i| at([aside + f64::from(i) / 16.0, height, 0.5])),
                    )
                    .id(id),
                ),
            ),
            2 => {
                let def = BodyDef::dynamic().id(id).at(at([aside + 0.5, height, 0.5]));
                world.put(
                    def.mass(MassDef::default().mass(2)),
                    ShapeDef::cuboid([0.25, 0.0625, 0.125]),
                );
            }
            _ => {
                world.spawn(
                    ParticleSetDef::loose().id(id).radius(0.04).mass(0.05).self_collision(true),
                );
                for i in 0..12 {
                    world
                        .add_particle(
                            id,
                            ParticleDef::at(at([
                                aside + f64::from(i % 4) / 8.0,
                                height,
                                f64::from(i / 4) / 8.0,
                            ])),
                        )
                        .unwrap();
                }
            }
        }
    }
    world
        .attach_particle(ParticleId::new(BodyId::new(5), 0), BodyId::new(6), LinkDef::default())
        .unwrap();
    world
}

#[test]
fn neither_insertion_order_nor_place_matters() {
    let run = |origin: V, backwards: bool| {
        let mut world = laundry(Rules::default(), origin, backwards);
        world.run(90);
        let places = world.particle_set_ids().into_iter().flat_map(|set| world.places(set));
        (Vec::from_iter(places.map(|place| sub(place, origin))), world.hash())
    };
    let expected = run([0.0; 3], false);
    assert!(run([0.0; 3], true) == expected);
    assert!(run([-7e9, 6.4e6, 1e4], false).0 == expected.0);
}

fn meddle(world: &mut World, random: &mut Random) -> Result<(), Error> {
    let [id, other] = [0; 2].map(|_| BodyId::new(2 + u64::from(random.below(19))));
    let [a, b] = [id, other].map(|set| ParticleId::new(set, random.below(14)));
    match random.below(11) {
        0 => world.remove_particles([a]),
        1 => world.add_particle(id, ParticleDef::at([0.5, 1.0, 0.5])).map(drop),
        2 => world.join_particles(a, b, LinkDef::default().slack(true)),
        3 => world.attach_particle(
            a,
            other,
            LinkDef::default().compliance(f64::from(random.below(2))),
        ),
        4 => world.set_particle_mass(a, [0.1, f64::INFINITY][random.below(2) as usize]),
        5 => world.set_particle_velocity(a, [0, random.below(2) as i32, 0]),
        6 => world.set_kind(
            id,
            [BodyKind::Static, BodyKind::Kinematic, BodyKind::Dynamic][random.below(3) as usize],
        ),
        7 => world.remove_particle_set(id).or_else(|_| world.remove_body(id)),
        8 => world.add_particle_set(sheet(1.0, 0.5, 4).id(id).queryable(true)).map(drop),
        9 => world.set_position(id, [0.5, 0.5, 0.5]),
        _ => world.remove_air(id),
    }
}

#[test]
fn threads_and_scrambled_tuning_never_change_laundry_that_is_meddled_with() {
    let mut seen = [false; 4];
    for seed in 0..4 {
        let rules = Rules::default()
            .sleep_speed(0.5)
            .sleep_time(0.1)
            .collision_passes(1 + seed as u32 % 2)
            .particle_steps(3);
        let mut worlds =
            [0, 1].map(|_| (laundry(rules.clone(), [0.0; 3], false), Random::new(seed)));
        worlds[1].0.set_tuning(Tuning::scrambled(seed));
        worlds[1].0.set_threads([1, 2, 8][seed as usize % 3]).unwrap();
        for frame in 0..200 {
            let [plain, scrambled] = worlds.each_mut().map(|(world, random)| {
                let result = (frame > 40 && frame % 2 == 0).then(|| meddle(world, random));
                let before = world.hash();
                world.run(1);
                (result, before, world.hash(), world.events().to_vec())
            });
            assert!(plain == scrambled, "seed {seed}, frame {frame}");
            let (world, counters) = (&worlds[1].0, worlds[1].0.counters());
            let asleep = world.particle_set_ids().into_iter().any(|set| world.sleeps(set));
            let now = [
                asleep,
                counters.packs > 1,
                counters.particle_contacts > 100,
                world.threads_used() > 1,
            ];
            seen = std::array::from_fn(|i| seen[i] || now[i]);
        }
    }
    assert_eq!(seen, [true; 4]);
}

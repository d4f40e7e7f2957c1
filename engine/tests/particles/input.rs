//! Bad input is refused, names its field, and changes nothing. Wild input breaks nothing.

use isostep::math::Random;

use crate::measure::*;
use crate::support::*;

#[test]
fn bad_sets_particles_and_links_are_refused() {
    let mut world = world(Rules::default());
    let (floor, rug) = (world.floor(slab()), world.spawn(sheet(1.0, 0.01, 3)));
    world.run(60);
    let (hash, nan, cloth) = (world.hash(), f64::NAN, || sheet(1.0, 0.0, 3));
    let (grid, corners) = (
        |v: V, resolution| ParticleSetDef::cloth([0, 0, 0], [1, 0, 0], v, resolution),
        [[0, 0, 0], [1, 0, 0], [0, 1, 0]],
    );
    let sets = [
        ("id", cloth().id(floor)),
        ("id", cloth().id(rug)),
        ("resolution", grid([0.0, 1.0, 0.0], [1, 5])),
        ("resolution", grid([0.0, 1.0, 0.0], [u32::MAX; 2])),
        ("v", grid([2.0, 0.0, 0.0], [3, 3])),
        ("u", ParticleSetDef::cloth([0, 0, 0], [0, 0, 0], [0, 1, 0], [3, 3])),
        ("origin", sheet(1.0, nan, 3)),
        ("points", ParticleSetDef::rope([[0, 0, 0]])),
        ("points", ParticleSetDef::rope([[0.0; 3], [1e6, 0.0, 0.0]])),
        ("vertices", ParticleSetDef::cloth_mesh([[0.0; 3], [1.0; 3], [nan; 3]], [[0, 1, 2]])),
        ("triangles", ParticleSetDef::cloth_mesh(corners, [[0, 1, 3]])),
        ("triangles", ParticleSetDef::cloth_mesh(corners, [[0, 1, 1]])),
        ("triangles", ParticleSetDef::cloth_mesh(corners, [])),
        ("mass", cloth().mass(0)),
        ("mass", cloth().mass(2e-9)),
        ("radius", cloth().radius(0)),
        ("velocity", cloth().velocity([1e4, 0.0, 0.0])),
        ("pinned", cloth().pinned([9])),
        ("compliance", cloth().compliance(-1)),
        ("shear_compliance", line([0.0; 3], [1.0; 3], 3).shear_compliance(1)),
        ("bend_compliance", cloth().bend_compliance(nan)),
        ("damping", cloth().damping(1)),
        ("linear_damping", cloth().linear_damping(-1)),
        ("gravity_scale", cloth().gravity_scale(nan)),
        ("friction", cloth().friction(-1)),
        ("wind", cloth().wind([nan; 3])),
        ("drag", cloth().drag(-1)),
    ];
    let mut errors: Vec<_> = sets
        .into_iter()
        .map(|(field, def)| (field, world.add_particle_set(def).unwrap_err()))
        .collect();
    let ([first, second, gone], link, at) =
        ([0, 1, 9].map(|i| ParticleId::new(rug, i)), LinkDef::default, || {
            ParticleDef::at([0, 0, 0])
        });
    errors.extend([
        ("set", world.remove_particle_set(floor).unwrap_err()),
        ("set", world.add_particle(floor, at()).unwrap_err()),
        ("position", world.add_particle(rug, ParticleDef::at([nan; 3])).unwrap_err()),
        ("mass", world.add_particle(rug, at().mass(f64::NEG_INFINITY)).unwrap_err()),
        ("radius", world.add_particle(rug, at().radius(1e3)).unwrap_err()),
        ("particle", world.remove_particles([first, gone]).unwrap_err()),
        ("position", world.set_particle_position(first, [1e10; 3]).unwrap_err()),
        ("velocity", world.set_particle_velocity(first, [nan; 3]).unwrap_err()),
        ("mass", world.set_particle_mass(first, nan).unwrap_err()),
        ("wind", world.set_wind(rug, [1e4; 3]).unwrap_err()),
        ("b", world.join_particles(first, first, link()).unwrap_err()),
        ("anchor", world.join_particles(first, second, link().anchor([0, 0, 0])).unwrap_err()),
        ("length", world.join_particles(first, second, link().length(-1)).unwrap_err()),
        ("body", world.attach_particle(first, rug, link()).unwrap_err()),
        ("damping", world.attach_particle(first, floor, link().damping(1)).unwrap_err()),
        ("particle_steps", world.set_rules(Rules::default().particle_steps(0)).unwrap_err()),
    ]);
    for (field, error) in errors {
        assert!(
            error.field() == Some(field) && error.to_string().starts_with(field),
            "{field}: {error}"
        );
    }
    assert_eq!(world.hash(), hash);
}

#[test]
fn a_particle_at_the_speed_cap_says_so() {
    let mut world = world(awake().max_speed(5));
    let particle = world.grain(ParticleSetDef::loose(), ParticleDef::at([0, 0, 0]));
    world.run(60);
    assert!(
        matches!(world.events(), [Event::Range { body, quantity: Quantity::Velocity, .. }] if *body == particle.set())
    );
    assert_within(world.fastest(particle.set()), 5.0, 1e-3);
}

/// Masses, sizes and stiffnesses from all of their ranges, in each other and linked every which way.
fn wild(seed: u64) -> World {
    let (random, mut world) = (&mut Random::new(seed), world(awake().particle_steps(2)));
    let scale = |random: &mut Random, low: i32, high: i32| {
        10_f64.powi(low + random.below((high - low + 1) as u32) as i32)
    };
    let point = |random: &mut Random| [0; 3].map(|_| f64::from(random.below(3)) - 1.0);
    let mut bodies = vec![world.floor(slab())];
    bodies.push(
        world.put(BodyDef::dynamic().mass(MassDef::default().mass(scale(random, -9, 15))), cube()),
    );
    for _ in 0..3 {
        let def = match random.below(3) {
            0 => sheet(scale(random, -3, 4), 0.0, 4),
            1 => ParticleSetDef::rope([0; 9].map(|_| point(random))),
            _ => ParticleSetDef::cloth_mesh(
                [0; 9].map(|_| point(random)),
                (0..12).map(|i| [i % 9, (i + 1) % 9, (i + 3 + i / 9) % 9]),
            ),
        };
        let def = def
            .mass(scale(random, -7, 15))
            .radius(scale(random, -4, 1))
            .pinned([random.below(9)])
            .queryable(true);
        let def = def
            .bend_compliance(scale(random, -20, 12))
            .velocity(point(random).map(|x| x * scale(random, 0, 3)));
        world.spawn(if random.below(2) == 0 {
            def.wind([2000, 0, 0]).drag(scale(random, 0, 6))
        } else {
            def
        });
    }
    for _ in 0..6 {
        let [a, b] = [0; 2]
            .map(|_| ParticleId::new(BodyId::new(3 + u64::from(random.below(3))), random.below(9)));
        let link = LinkDef::default().length([0.0, 1.0, 1e5][random.below(3) as usize]);
        let _ = match random.below(2) {
            0 => world.join_particles(a, b, link),
            _ => world.attach_particle(
                a,
                bodies[random.below(2) as usize],
                link.anchor(point(random)),
            ),
        };
    }
    world
}

#[test]
fn wild_sets_stay_in_range_and_deterministic() {
    for seed in 0..200 {
        let (mut world, mut twin) = (wild(seed), wild(seed));
        twin.set_tuning(Tuning::scrambled(seed));
        world.run(15);
        twin.run(15);
        assert_eq!(world.hash(), twin.hash(), "seed {seed}");
        assert!(
            world.particle_set_ids().iter().all(|&set| world.fastest(set) < 501.0),
            "seed {seed}"
        );
    }
}

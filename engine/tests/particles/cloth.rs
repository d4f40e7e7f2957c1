//! Cloth.

use crate::measure::*;
use crate::support::*;

/// The triangles of a grid, as a mesh that knows nothing of rows.
fn as_mesh(def: ParticleSetDef) -> ParticleSetDef {
    let mut world = world(awake());
    let set = world.spawn(def);
    ParticleSetDef::cloth_mesh(
        world.places(set),
        world.particle_set(set).unwrap().triangles().to_vec(),
    )
}

#[test]
fn a_sheet_that_hangs_by_two_corners_hardly_stretches() {
    for def in [sheet(2.0, 0.0, 32), as_mesh(sheet(2.0, 0.0, 32))] {
        let mut world = world(awake());
        let cloth = world.spawn(def.pinned([0, 31]));
        let mut worst = [0.0_f64; 2];
        for _ in 0..180 {
            world.run(1);
            let now = stretch(&world.places(cloth), 32, 2.0);
            worst = [worst[0].max(now[0]), worst[1].max(now[1])];
        }
        assert!(worst[0] < 0.005 && worst[1] < 0.1, "{worst:?}");
    }
}

#[test]
fn a_compliant_sheet_stretches_by_the_weight_beneath_each_row() {
    let mut world = world(awake());
    let def =
        ParticleSetDef::cloth([0, 0, 0], [1, 0, 0], [0, -1, 0], [5, 11]).mass(5.5).pinned(0..5);
    let cloth = world
        .spawn(def.compliance(1e-3).shear_compliance(1e9).bend_compliance(1e12).linear_damping(10));
    world.run(240);
    assert_within(-world.lowest(cloth) - 1.0, 55.0 * 0.1 * G * 1e-3, 0.02);
}

#[test]
fn a_pinned_sheet_catches_a_ball() {
    let border = Vec::from_iter((0..1024).filter(|i| [i % 32, i / 32].iter().any(|k| k % 31 == 0)));
    // The last is narrower than a cell, and falls where there is no particle.
    let cases = [
        (0.25, 2.0, 0.6, &corners(32)[..]),
        (0.25, 50.0, 0.6, &corners(32)),
        (0.2, 5.0, 3.0, &border),
        (0.02, 0.05, 2.0, &border),
    ];
    for (radius, mass, height, pins) in cases {
        let mut world = world(awake());
        let cloth = world.spawn(sheet(2.0, 0.0, 32).pinned(pins.iter().copied()));
        let def = BodyDef::dynamic().at([0.0, height, 0.0]).mass(MassDef::default().mass(mass));
        let ball = world.put(def.linear_damping(1), ShapeDef::sphere(radius));
        world.run(240);
        let sag = world.at(ball)[1] - radius - 0.01;
        assert!(sag < 0.0 && (sag - world.lowest(cloth)).abs() < 0.03, "{radius} m, {mass} kg");
    }
}

#[test]
fn a_sheet_drapes_over_a_sphere_with_no_particle_inside() {
    for def in [sheet(2.0, 1.8, 32), as_mesh(sheet(2.0, 1.8, 32))] {
        let mut world = world(Rules::default());
        world.floor(slab());
        world.put(BodyDef::fixed().at([0, 1, 0]), ShapeDef::sphere(0.5));
        let cloth = world.spawn(def.wind([0, 0, 0]));
        for frame in 0..240 {
            world.run(1);
            let nearest = world
                .places(cloth)
                .iter()
                .map(|&at| length(sub(at, [0.0, 1.0, 0.0])))
                .fold(1.0, f64::min);
            assert!(nearest > 0.509, "frame {frame}: {nearest}");
        }
        let top = world.places(cloth).iter().map(|at| at[1]).fold(0.0, f64::max);
        assert!((top - 1.51).abs() < 0.005 && world.lowest(cloth) < 0.6);
        assert_eq!(world.crossings(cloth, cloth), 0);
    }
}

#[test]
fn no_layer_of_a_folded_sheet_crosses_another() {
    let upright = |lean: f64, lift: f64| {
        ParticleSetDef::cloth(
            [0.0, lift, 0.0],
            [2, 0, 0],
            [0.0, (4.0 - lean * lean).sqrt(), lean],
            [32; 2],
        )
    };
    let askew =
        ParticleSetDef::cloth([0.0, 0.5, 0.0], [1.2, 1.6, 0.0], [-1.59, 1.19, 0.2], [32; 2]);
    for (index, def) in [upright(0.05, 0.05), upright(0.3, 1.0), askew].into_iter().enumerate() {
        let mut world = world(Rules::default());
        world.floor(slab());
        let cloth = world.spawn(def);
        for frame in 0..25 {
            world.run(6);
            assert_eq!(world.crossings(cloth, cloth), 0, "sheet {index}, frame {}", frame * 6);
        }
        let top = world.places(cloth).iter().map(|at| at[1]).fold(0.0, f64::max);
        assert!((0.028..0.6).contains(&top) && world.lowest(cloth) > 0.009, "sheet {index}: {top}");
    }
}

#[test]
fn a_sheet_that_is_folded_over_by_its_edge_lies_in_two_layers() {
    let mut world = world(Rules::default());
    world.floor(slab());
    let cloth = world.spawn(sheet(2.0, 0.01, 32).pinned(0..32));
    let edge = || (0..32).map(|i| ParticleId::new(cloth, i));
    for (velocity, frames) in
        [([0.0, 0.6, 0.6], 30), ([0.0, 0.0, 1.5], 40), ([0.0, -0.52, 1.0], 30), ([0.0; 3], 30)]
    {
        edge().for_each(|particle| world.set_particle_velocity(particle, velocity).unwrap());
        world.run(frames);
    }
    edge().for_each(|particle| world.set_particle_mass(particle, 1.0 / 1024.0).unwrap());
    for _ in 0..30 {
        world.run(6);
        assert_eq!(world.crossings(cloth, cloth), 0);
    }
    let mut heights: Vec<f64> = world.places(cloth)[..32 * 8].iter().map(|at| at[1]).collect();
    heights.sort_by(f64::total_cmp);
    assert!(heights[0] > 0.028 && heights[128] < 0.032, "{}, {}", heights[0], heights[128]);
    assert!(world.sleeps(cloth), "{}", world.fastest(cloth));
}

#[test]
fn one_sheet_lands_on_another() {
    let mut world = world(awake());
    let lower = world.spawn(sheet(2.0, 0.0, 16).pinned(corners(16)));
    let upper = world.spawn(ParticleSetDef::cloth(
        [-0.7, 1.0, 0.0],
        [0.7, 0.0, 0.7],
        [0.7, 0.2, -0.7],
        [13, 13],
    ));
    for _ in 0..30 {
        world.run(6);
        assert_eq!(world.crossings(lower, upper), 0);
    }
    assert!(world.lowest(upper) > world.lowest(lower));
}

#[test]
fn a_box_rests_on_a_rug_and_goes_with_it() {
    let mut world = world(Rules::default());
    world.floor(slab().friction(0.01));
    let rug = world.spawn(sheet(2.0, 0.01, 20).mass(4).pinned(0..20));
    let block =
        world.put(BodyDef::dynamic().at([0.0, 0.6, 0.0]).mass(MassDef::default().mass(20)), cube());
    world.run(120);
    assert_near(world.at(block)[1], 0.52, 0.005);
    assert!(world.sleeps(rug) && world.asleep(block));
    (0..20).for_each(|i| {
        world.set_particle_velocity(ParticleId::new(rug, i), [0.0, 0.0, -0.5]).unwrap()
    });
    world.run(120);
    assert_near(world.at(block)[2], -1.0, 0.1);
}

#[test]
fn a_box_of_any_weight_comes_to_rest_on_a_light_rug() {
    for half in [0.05, 0.1, 0.2, 0.5] {
        let mut world = world(Rules::default());
        world.floor(slab());
        let rug = world.spawn(sheet(2.0, 0.01, 24));
        let block =
            world.put(BodyDef::dynamic().at([0.0, half + 0.1, 0.0]), ShapeDef::cuboid([half; 3]));
        world.run(90);
        assert!(
            length(sub(world.at(block), [0.0, half + 0.02, 0.0])) < 0.01,
            "{half}: {:?}",
            world.at(block)
        );
        assert!(world.sleeps(rug), "{half}: {}", world.fastest(rug));
    }
}

#[test]
fn a_ball_rolls_over_a_rug_without_dipping_between_its_particles() {
    let mut world = world(awake());
    world.floor(slab());
    world.spawn(sheet(2.0, 0.01, 24));
    let rolling = BodyDef::dynamic().at([-0.3, 0.22, 0.02]).velocity([0.2, 0.0, 0.0]);
    let ball = world.put(rolling.angular_velocity([0, 0, -1]), ShapeDef::sphere(0.2));
    for _ in 0..180 {
        world.run(1);
        assert_near(world.at(ball)[1], 0.22, 1.5e-3);
    }
    assert_near(length(world.velocity(ball)), 0.2, 0.03);
}

#[test]
fn a_free_sheet_keeps_its_momentum() {
    let mut world = world(weightless());
    let cloth = world.spawn(sheet(1.0, 0.0, 12).velocity([1, 0, 0]));
    let ball = world.put(
        BodyDef::dynamic()
            .at([0.4, 0.5, 0.1])
            .velocity([0, -3, 0])
            .mass(MassDef::default().mass(1)),
        ShapeDef::sphere(0.15),
    );
    world.run(120);
    assert!(world.momentum(cloth)[1] < -0.5);
    assert!(length(sub(world.momentum(cloth), sub([1.0, -3.0, 0.0], world.velocity(ball)))) < 0.01);
}

#[test]
fn a_sheet_falls_flat_at_its_terminal_speed_and_a_flag_flies() {
    let mut world = world(awake());
    let flat = world.spawn(as_mesh(sheet(2.0, 0.0, 6)).wind([0, 0, 0]).mass(4));
    let def = ParticleSetDef::cloth([0, 0, 9], [0, -1, 0], [0, 0, 2], [10, 20]);
    let flag = world.spawn(def.mass(0.3).pinned(0..10).wind([15, 0, 0]));
    world.run(300);
    assert_within(-world.momentum(flat)[1] / 4.0, (G / (0.6 * 1.2)).sqrt(), 0.02);
    let tip = world.places(flag)[195];
    assert!(tip[0] > 1.5 && tip[1] > -1.3, "{tip:?}");
    world.set_wind(flag, [0, 0, 0]).unwrap();
    world.run(300);
    assert!(world.places(flag)[195][1] < -1.3);
}

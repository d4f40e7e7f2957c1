//! Links and ropes.

use std::f64::consts::TAU;

use crate::measure::*;
use crate::support::*;

#[test]
fn a_link_sags_and_oscillates_as_its_compliance_says_whatever_it_hangs_from() {
    for (substeps, hook) in
        [4, 8, 20].into_iter().flat_map(|substeps| [0, 1, 2].map(|hook| (substeps, hook)))
    {
        for damping in [60, 0] {
            let mut world = world(awake().substeps(substeps));
            let weight = world.grain(ParticleSetDef::loose(), ParticleDef::at([0, 0, 0]));
            let (link, pin) = (
                LinkDef::default().compliance(0.001).damping(damping),
                ParticleDef::at([0, 1, 0]).mass(f64::INFINITY),
            );
            match hook {
                0 => world
                    .add_particle(weight.set(), pin)
                    .and_then(|pin| world.join_particles(pin, weight, link)),
                1 => {
                    let pin = world.grain(ParticleSetDef::loose(), pin);
                    world.join_particles(pin, weight, link)
                }
                _ => world
                    .add_body(BodyDef::fixed())
                    .and_then(|post| world.attach_particle(weight, post, link.anchor([0, 1, 0]))),
            }
            .unwrap();
            let heights: Vec<f64> =
                (0..120).map(|_| (world.run(1), world.place(weight)[1] + 0.00981).1).collect();
            if damping > 0 {
                assert_near(heights[119], 0.0, 0.02 * 0.00981);
                continue;
            }
            let rising = (1..120).filter(|&i| heights[i - 1] < 0.0 && heights[i] >= 0.0);
            let times: Vec<f64> = rising
                .map(|i| (i as f64 - heights[i] / (heights[i] - heights[i - 1])) / 60.0)
                .collect();
            assert_within((times[8] - times[0]) / 8.0, TAU * 0.001_f64.sqrt(), 0.005);
        }
    }
}

#[test]
fn a_rope_hangs_in_a_catenary() {
    let mut world = world(Rules::default());
    let points = (0..41).map(|i| [f64::from(i) * 0.1, -0.075 * f64::from(i.min(40 - i)), 0.0]);
    let rope = world.spawn(
        ParticleSetDef::rope(points).pinned([0, 40]).bend_compliance(1e12).linear_damping(3),
    );
    world.run(400);
    // 5 m of it over 4 m: 2a sinh(2/a) = 5.
    let a = 1.691_009_5_f64;
    for [x, y, _] in world.places(rope) {
        assert_near(y, a * (((x - 2.0) / a).cosh() - (2.0 / a).cosh()), 0.01);
    }
    assert!(world.sleeps(rope));
}

#[test]
fn a_stiff_rope_bends_as_a_beam() {
    let mut world = world(awake().particle_steps(24));
    let rope = world.spawn(
        line([0.0; 3], [1.1, 0.0, 0.0], 12)
            .mass(0.11)
            .pinned([0, 1])
            .bend_compliance(0.5)
            .linear_damping(20),
    );
    world.run(240);
    // Each free joint of the chain turns by its moment times its compliance.
    let moment = |joint: i32| {
        (joint + 1..12)
            .map(|i| f64::from(i - joint) * 0.1 * G * if i == 11 { 0.005 } else { 0.01 })
            .sum::<f64>()
    };
    let sag: f64 =
        (1..11).map(|joint| moment(joint) * 0.5 * 0.1 * f64::from(11 - joint) * 0.1).sum();
    assert_within(-world.places(rope)[11][1], sag, 0.02);
}

#[test]
fn a_light_rope_holds_a_heavy_swinging_body() {
    for pinned in [true, false] {
        let mut world = world(awake());
        let rope = world.spawn(line([0.0; 3], [4.0, 0.0, 0.0], 40).pinned(pinned.then_some(0)));
        let (post, load) = (
            world.add_body(BodyDef::fixed()).unwrap(),
            world.put(
                BodyDef::dynamic().at([4.5, 0.0, 0.0]).mass(MassDef::default().mass(50)),
                cube(),
            ),
        );
        if !pinned {
            world.attach_particle(ParticleId::new(rope, 0), post, LinkDef::default()).unwrap();
        }
        world.attach_particle(ParticleId::new(rope, 39), load, LinkDef::default()).unwrap();
        let (mut farthest, mut highest) = (0.0_f64, f64::MIN);
        for frame in 0..600 {
            world.run(1);
            farthest = farthest.max(length(world.at(load)));
            highest = highest.max(if frame > 100 { world.at(load)[1] } else { f64::MIN });
        }
        assert!(farthest < 4.5 * 1.02 && (-1.0..0.01).contains(&highest), "{farthest}, {highest}");
    }
}

#[test]
fn a_rope_tows_a_body_behind_another() {
    let mut world = world(awake());
    world.floor(slab());
    let tug = world.put(BodyDef::kinematic().at([4.0, 0.5, 0.0]).velocity([1, 0, 0]), cube());
    let barge =
        world.put(BodyDef::dynamic().at([0.0, 0.5, 0.0]).mass(MassDef::default().mass(30)), cube());
    let rope = world.spawn(line([0.5, 0.3, 0.0], [3.5, 0.3, 0.0], 20));
    for (end, body) in [(0, barge), (19, tug)] {
        world.attach_particle(ParticleId::new(rope, end), body, LinkDef::default()).unwrap();
    }
    world.run(240);
    assert_near(world.at(barge)[0], 4.0, 0.05);
    assert_near(world.velocity(barge)[0], 1.0, 0.05);
}

#[test]
fn a_rope_catches_on_another_between_their_particles() {
    let mut world = world(awake());
    let wire = world.spawn(line([-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], 6).pinned([0, 5]));
    let rope = world.spawn(line([0.0, 0.5, -1.0], [0.0, 0.5, 1.0], 20).linear_damping(1));
    world.run(240);
    assert!(
        world.lowest(wire) > -0.1 && (-1.2..-0.8).contains(&world.lowest(rope)),
        "{}",
        world.lowest(rope)
    );
}

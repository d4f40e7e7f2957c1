//! Particles on their own.

use crate::measure::*;
use crate::support::*;

fn loose() -> ParticleSetDef {
    ParticleSetDef::loose().radius(0.05)
}

#[test]
fn a_particle_flies_on_a_parabola_and_a_pinned_one_keeps_its_velocity() {
    let mut world = world(awake());
    let thrown = world.grain(loose(), ParticleDef::at([0, 0, 0]).velocity([3, 10, 0]));
    let pinned = world
        .add_particle(
            thrown.set(),
            ParticleDef::at([0, 0, 5]).mass(f64::INFINITY).velocity([1, 0, 0]),
        )
        .unwrap();
    let damped = world.grain(
        loose().gravity_scale(0).linear_damping(0.7),
        ParticleDef::at([0, 0, 9]).velocity([4, 0, 0]),
    );
    world.run(120);
    assert!(
        length(sub(world.place(thrown), [6.0, 20.0 - 2.0 * G, 0.0])) < 0.01,
        "{:?}",
        world.place(thrown)
    );
    assert!(length(sub(world.place(pinned), [2.0, 0.0, 5.0])) < 1e-3);
    assert_within(world.pace(damped)[0], 4.0 * (-1.4_f64).exp(), 1e-3);
}

#[test]
fn a_particle_in_air_falls_at_its_terminal_speed() {
    let mut world = world(awake());
    let drop =
        world.grain(loose().mass(0.002).wind([3, 0, 0]).drag(0.5), ParticleDef::at([0, 0, 0]));
    world.run(300);
    let terminal = (0.002 * G / (0.6 * 0.5 * std::f64::consts::PI * 0.0025)).sqrt();
    assert!(
        length(sub(world.pace(drop), [3.0, -terminal, 0.0])) < 0.01 * terminal,
        "{:?}",
        world.pace(drop)
    );
}

/// One of each kind of shape, with the height of its top above its origin.
fn every_shape() -> Vec<(ShapeDef, f64)> {
    let points = || (0..8).map(|i| [i & 1, i >> 1 & 1, i >> 2].map(|bit| f64::from(bit) - 0.5));
    let faces =
        [[0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6], [0, 4, 6, 2], [1, 3, 7, 5]];
    let mesh =
        Mesh::new(points(), faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]))
            .unwrap();
    vec![
        (ShapeDef::sphere(0.5), 0.5),
        (cube(), 0.5),
        (ShapeDef::capsule(0.2, 0.3), 0.5),
        (ShapeDef::cylinder(0.5, 0.5), 0.5),
        (ShapeDef::cone(0.5, 0.5).rotation([1, 0, 0, 0]), 0.5),
        (ShapeDef::hull(&Hull::new(points()).unwrap()), 0.5),
        (ShapeDef::mesh(&mesh), 0.5),
        (
            ShapeDef::height_field(&HeightField::new(2, [0.3; 4], [2, 2]).unwrap())
                .at([-0.7, 0.0, -1.0]),
            0.3,
        ),
        (ShapeDef::cluster(&Cluster::new([[0.0, 0.0, 0.0], [0.0, -0.5, 0.0]], 0.4).unwrap()), 0.4),
        (ShapeDef::sdf(&Sdf::from_mesh(&mesh, 0.05).unwrap()), 0.5),
    ]
}

#[test]
fn a_particle_lands_on_every_shape_however_fast() {
    for (index, (shape, top)) in every_shape().into_iter().enumerate() {
        for (body, speed) in [
            (BodyDef::fixed(), 0),
            (BodyDef::fixed(), 300),
            (BodyDef::dynamic().lock_translation(Axes::ALL), 30),
        ] {
            let mut world = world(awake());
            let body = world.add_body(body).unwrap();
            if world.add_shape(body, shape.clone()).is_err() {
                assert_eq!(index, 7, "only a height field cannot be dynamic");
                continue;
            }
            let particle =
                world.grain(loose(), ParticleDef::at([0, 2, 0]).velocity([0, -speed, 0]));
            world.run(45);
            assert!(
                (world.place(particle)[1] - top - 0.05).abs() < 2e-3,
                "shape {index} at {speed}: {:?}",
                world.place(particle)
            );
        }
    }
}

#[test]
fn friction_holds_a_particle_on_a_gentle_slope_and_slows_it_on_a_steep_one() {
    for degrees in [25.0_f64, 40.0] {
        let (mut world, tilt) = (world(awake()), about([0.0, 0.0, 1.0], -degrees.to_radians()));
        world.put(
            BodyDef::fixed().at(rotate(tilt, [0.0, -1.0, 0.0])).rotation(tilt),
            slab().friction(0.5),
        );
        let particle =
            world.grain(loose().friction(0.5), ParticleDef::at(rotate(tilt, [0.0, 0.05, 0.0])));
        world.run(120);
        let (sine, cosine) = degrees.to_radians().sin_cos();
        assert_near(length(world.pace(particle)), (2.0 * G * (sine - 0.5 * cosine)).max(0.0), 0.02);
    }
}

#[test]
fn a_moving_platform_carries_a_particle() {
    let mut world = world(Rules::default());
    world.put(BodyDef::kinematic().at([0, -1, 0]).velocity([0.02, 0.01, 0.0]), slab());
    let particle = world.grain(loose(), ParticleDef::at([0.0, 0.05, 0.0]));
    world.run(300);
    assert!(
        length(sub(world.place(particle), [0.1, 0.1, 0.0])) < 1e-3,
        "{:?}",
        world.place(particle)
    );
}

#[test]
fn a_particle_and_a_body_exchange_momentum_and_no_more() {
    let mut world = world(weightless());
    let block = world.put(BodyDef::dynamic().mass(MassDef::default().mass(6)), cube());
    let bullet = world.grain(loose().mass(2), ParticleDef::at([-2, 0, 0]).velocity([8, 0, 0]));
    world.run(30);
    assert_within(world.velocity(block)[0], 2.0, 0.01);
    assert_within(6.0 * world.velocity(block)[0] + 2.0 * world.pace(bullet)[0], 16.0, 1e-3);

    let mut world = self::world(weightless());
    let block = world.put(BodyDef::dynamic().mass(MassDef::default().mass(6)), cube());
    let bullet =
        world.grain(loose().mass(2), ParticleDef::at([-2.0, 0.3, 0.0]).velocity([8, 0, 0]));
    world.run(20);
    let orbits = [
        (world.at(block), world.velocity(block), 6.0),
        (world.place(bullet), world.pace(bullet), 2.0),
    ];
    let orbital: f64 = orbits.iter().map(|&(at, v, mass)| mass * cross(at, v)[2]).sum();
    assert_within(orbital + world.angular_momentum(block)[2], -0.3 * 16.0, 0.02);
}

#[test]
fn a_scale_feels_the_weight_of_the_particles_on_it() {
    let mut world = world(awake());
    let (post, pan) = (
        world.add_body(BodyDef::fixed()).unwrap(),
        world.put(
            BodyDef::dynamic().mass(MassDef::default().mass(5)),
            ShapeDef::cuboid([1.0, 0.1, 1.0]),
        ),
    );
    let weld = world.add_joint(JointDef::fixed(post, pan)).unwrap();
    let set = world.spawn(loose().mass(0.2));
    for i in 0..100 {
        world
            .add_particle(
                set,
                ParticleDef::at([
                    f64::from(i % 10) * 0.15 - 0.675,
                    0.3,
                    f64::from(i / 10) * 0.15 - 0.675,
                ]),
            )
            .unwrap();
    }
    world.run(120);
    let readings = (0..30).map(|_| (world.run(1), world.joint(weld).unwrap().force().y.to_f64()).1);
    assert_within(readings.sum::<f64>() / 30.0, 25.0 * G, 0.01);
    assert!(world.fastest(set) < 0.02);
    assert_near(world.lowest(set), 0.15, 2e-3);
}

#[test]
fn particles_that_collide_pile_up_in_a_box_and_come_to_rest() {
    let mut world = world(Rules::default());
    world.floor(slab());
    for at in [[1.3, 0.0, 0.0], [-1.3, 0.0, 0.0], [0.0, 0.0, 1.3], [0.0, 0.0, -1.3]] {
        world.put(BodyDef::fixed().at(at), ShapeDef::cuboid([1, 4, 1]));
    }
    let set = world.spawn(loose().self_collision(true));
    for i in 0..250 {
        let wobble = f64::from(i * 7 % 11) * 0.002;
        let cell = [i % 5 - 2, i / 25 + 1, i / 5 % 5 - 2].map(|x| f64::from(x) * 0.11 + wobble);
        world.add_particle(set, ParticleDef::at(cell)).unwrap();
    }
    world.run(400);
    let places = world.places(set);
    let nearest = (0..250)
        .flat_map(|i| (0..i).map(move |j| (i, j)))
        .map(|(i, j)| length(sub(places[i], places[j])))
        .fold(1.0, f64::min);
    assert!(nearest > 0.097 && world.lowest(set) > 0.049, "{nearest}");
    assert!(world.sleeps(set), "{}", world.fastest(set));
}

#[test]
fn two_clouds_that_do_not_meet_themselves_still_meet_each_other() {
    let mut world = world(weightless());
    let clouds = [-1.0, 1.0].map(|side| {
        let set = world.spawn(loose().velocity([-side, 0.0, 0.0]));
        for i in 0..100 {
            world.add_particle(set, ParticleDef::at([side * 0.5, f64::from(i / 2), 0.0])).unwrap();
        }
        set
    });
    world.run(60);
    for (set, side) in clouds.into_iter().zip([-1.0, 1.0]) {
        assert!(world.places(set).iter().all(|at| at[0] * side > 0.049 && at[1].fract() == 0.0));
    }
}

#[test]
fn filters_and_sensors_let_particles_through() {
    let mut world = world(awake());
    world.floor(slab().filter(Filter::default().layers(2)));
    world.put(BodyDef::fixed().at([0, 1, 0]), cube().sensor(true));
    let [stopped, free] = [2, 1].map(|mask| {
        world.grain(
            loose().filter(Filter::default().layers(4).mask(mask)),
            ParticleDef::at([0, 2, 0]),
        )
    });
    world.run(60);
    assert!((world.place(stopped)[1] - 0.05).abs() < 1e-3 && world.place(free)[1] < -2.0);
}

#[test]
fn queries_see_a_queryable_set_and_name_the_particle() {
    let mut world = world(awake().gravity([0, -1, 0]));
    world.spawn(line([0.0, 5.0, -1.0], [9.0, 5.0, -1.0], 10).radius(0.2));
    let set = world.spawn(line([0.0, 5.0, 0.0], [9.0, 5.0, 0.0], 10).radius(0.2).queryable(true));
    for (frames, height) in [(0, 5.0), (120, 3.0)] {
        world.run(frames);
        let hit = world
            .collision()
            .nearest(&Query::ray([7.0, height, -3.0], [0, 0, 1], 10))
            .unwrap()
            .unwrap();
        assert_eq!((hit.shape, hit.part), (ShapeId::new(set, 0), 7));
        assert_near(hit.distance.to_f64(), 2.8, 1e-3);
    }
    world.remove_particle_set(set).unwrap();
    assert!(world.collision().nearest(&Query::ray([7, 3, -3], [0, 0, 1], 10)).unwrap().is_none());
}

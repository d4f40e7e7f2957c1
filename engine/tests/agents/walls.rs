//! Agents against level geometry of every kind.

use crate::measure::*;

#[test]
fn a_wall_takes_only_the_part_of_the_velocity_that_is_into_it() {
    for (name, shape) in boxes([0.05, 1.5, 100.0]) {
        for (radius, speed) in [(0.3, 1.4), (0.1, 40.0), (0.8, 5.0)] {
            let mut world = plaza(Rules::default());
            world.put(BodyDef::fixed().at([2.05, 1.5, 0.0]), shape.clone());
            let agent = world.join(person([0.0, -50.0]).radius(radius));
            world.walk(agent, [0.8 * speed, 0.6 * speed]);
            for _ in 0..180 {
                world.run(1);
                assert!(
                    world.feet(agent)[0] < 2.0 - radius + 1e-4,
                    "{name}: {:?}",
                    world.feet(agent)
                );
            }
            assert_near(world.feet(agent)[0], 2.0 - radius, 2e-3);
            // The fastest, at several radii a frame, feels the seam between two triangles.
            assert_within(
                world.pace(agent)[2],
                0.6 * speed,
                if speed > 10.0 { 0.03 } else { 0.002 },
            );
            assert_near(world.pace(agent)[0], 0.0, 0.01);
        }
    }
}

#[test]
fn a_sharp_corner_stops_it_dead() {
    for (name, shape) in boxes([10.0, 1.5, 0.1]) {
        let mut world = plaza(Rules::default());
        for side in [-1.0, 1.0] {
            let turn = about([0.0, 1.0, 0.0], side * 15f64.to_radians());
            let centre = rotate(turn, [0.0, 1.5, side * 0.1]);
            world.put(BodyDef::fixed().at(centre).rotation(turn), shape.clone());
        }
        let agent = world.join(person([-6.0, 0.3]));
        world.walk(agent, [4.0, 0.0]);
        world.run(200);
        let rest = world.feet(agent);
        assert!(
            apart(rest, [-0.3 / 15f64.to_radians().sin(), 0.0, 0.0]) < 5e-3,
            "{name}: {rest:?}"
        );
        world.run(60);
        assert!(apart(world.feet(agent), rest) < 1e-4, "{name}");
    }
}

#[test]
fn it_goes_around_a_pillar_of_any_round_shape_that_is_dead_ahead() {
    let ball = Cluster::new([[0, 0, 0]], 0.8).unwrap();
    // Each with its radius at the height where it is widest above a step.
    for (name, shape, height, radius) in [
        ("cylinder", ShapeDef::cylinder(2, 0.7), 2.0, 0.7),
        ("capsule", ShapeDef::capsule(0.6, 0.3), 0.9, 0.3),
        ("sphere", ShapeDef::sphere(0.8), 1.1, 0.8),
        ("cluster", ShapeDef::cluster(&ball), 1.1, 0.8),
        ("cone", ShapeDef::cone(1.5, 1), 1.5, 0.9),
    ] {
        for body in [BodyDef::fixed(), BodyDef::kinematic()] {
            let mut world = plaza(Rules::default());
            world.put(body.at([0.0, height, 0.0]), shape.clone());
            let (agent, mut nearest) = (world.join(person([-4.0, 0.0]).goal([4, 0])), f64::MAX);
            while !world.all_arrived() {
                world.run(1);
                nearest = nearest.min(apart(world.feet(agent), [0.0; 3]));
                assert!(
                    world.frame() < 720 && world.feet(agent)[1] == 0.0,
                    "{name}: {:?}",
                    world.feet(agent)
                );
            }
            assert!((nearest - radius - 0.3).abs() < 3e-3, "{name}: {nearest}");
        }
    }
}

#[test]
fn a_distance_field_and_a_cliff_are_walls() {
    let solid = ShapeDef::sdf(&Sdf::from_mesh(&box_mesh([1.0, 1.0, 2.0]), 0.1).unwrap());
    let cliff = field(5, 1.0, |x, _| if x > 1.5 { 100.0 } else { 0.0 });
    for (shape, at) in [(solid, [3.0, 1.0, 0.0]), (cliff, [1.0, 0.0, -2.0])] {
        let mut world = plaza(Rules::default());
        world.put(BodyDef::fixed().at(at), shape);
        let agent = world.join(person([0.0, 0.0]));
        world.walk(agent, [3.0, 0.0]);
        world.run(120);
        assert!(apart(world.feet(agent), [1.7, 0.0, 0.0]) < 0.02, "{:?}", world.feet(agent));
    }
}

#[test]
fn it_passes_under_a_beam_only_if_it_is_short_enough() {
    for (name, shape) in boxes([0.2, 0.1, 5.0]) {
        for (height, passes) in [(1.48, true), (1.52, false)] {
            let mut world = plaza(Rules::default());
            world.put(BodyDef::fixed().at([2.0, 1.6, 0.0]), shape.clone());
            let agent = world.join(person([0.0, 0.0]).height(height));
            world.walk(agent, [2.0, 0.0]);
            world.run(150);
            assert_eq!(
                world.feet(agent)[0] > 1.501,
                passes,
                "{name}, {height}: {:?}",
                world.feet(agent)
            );
        }
    }
}

#[test]
fn one_that_starts_in_a_wall_or_in_the_floor_leaves_by_the_near_side() {
    for (name, shape) in boxes([1.0, 2.0, 5.0]) {
        let mut world = plaza(Rules::default());
        world.put(BodyDef::fixed().at([0, 2, 0]), shape.clone());
        let agent = world.join(person([1.1, 0.0]));
        world.run(30);
        assert!(
            apart(world.feet(agent), [1.3, 0.0, 0.0]) < 2e-3,
            "{name}: {:?}",
            world.feet(agent)
        );
    }
    for (name, shape) in boxes([20.0, 1.0, 20.0]) {
        let mut world = world(Rules::default());
        world.floor(shape);
        let agent = world.join(AgentDef::default().at([3.0, -0.6, 4.0]));
        world.run(30);
        assert!(
            length(sub(world.feet(agent), [3.0, 0.0, 4.0])) < 1e-3,
            "{name}: {:?}",
            world.feet(agent)
        );
    }
}

#[test]
fn sensors_and_filtered_shapes_are_not_in_the_way() {
    let wall = || ShapeDef::cuboid([0.5, 2.0, 5.0]);
    let mut world = plaza(Rules::default());
    world.put(BodyDef::fixed().at([2, 2, 0]), wall().sensor(true));
    world.put(BodyDef::fixed().at([4, 2, 0]), wall().filter(Filter::default().layers(2)));
    let ghost = world.join(person([0.0, -3.0]).filter(Filter::default().mask(1)).goal([6, -3]));
    let other = world.join(person([0.0, 3.0]).goal([6, 3]));
    world.run(400);
    assert_near(world.feet(ghost)[0], 6.0, 0.01);
    assert_near(world.feet(other)[0], 3.2, 2e-3);
}

#[test]
fn a_moving_wall_drives_a_crowd_and_never_through_a_fixed_one() {
    let mut world = plaza(Rules::default());
    world.put(BodyDef::fixed().at([8.05, 1.0, 0.0]), ShapeDef::cuboid([0.05, 1.0, 30.0]));
    let plough = BodyDef::kinematic().at([-1.5, 1.0, 0.0]).velocity([1, 0, 0]);
    let plough = world.put(plough, ShapeDef::cuboid([0.5, 1.0, 30.0]));
    let spot = |index: usize| [(index % 5) as f64 * 0.7, (index / 5) as f64 * 0.7];
    let agents: Vec<_> = (0..25).map(|index| world.join(person(spot(index)))).collect();
    for frame in 0..560 {
        world.run(1);
        let face = world.at(plough)[0] + 0.5;
        for [x, ..] in agents.iter().map(|&agent| world.feet(agent)) {
            assert!(x < 7.701 && (x > face + 0.299 || face > 7.3), "{x} at {frame}");
        }
        assert!(face > 4.0 || world.overlap() < 0.05, "{} at {frame}", world.overlap());
    }
}

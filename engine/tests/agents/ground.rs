//! Slopes, steps, ledges and platforms.

use crate::measure::*;

#[test]
fn its_feet_follow_rolling_terrain_exactly() {
    let height = |x: f64, z: f64| 1.5 * (x * 0.4).sin() * (z * 0.3).cos();
    let mut world = world(Rules::default());
    world.put(BodyDef::fixed(), field(41, 1.0, height));
    let walkers = [(0.3, 1.4, 3.0), (0.9, 8.0, 8.0), (0.1, 3.0, 13.0)].map(|(radius, speed, z)| {
        let def = AgentDef::default().at([2.0, height(2.0, z), z]).radius(radius).speed(speed);
        world.join(def.goal([37.0, z + 20.0]))
    });
    world.run(20);
    while !world.all_arrived() {
        world.run(1);
        for agent in walkers {
            let [x, y, z] = world.feet(agent);
            let hit = world.collision().nearest(&Query::ray([x, 5.0, z], [0, -1, 0], 10)).unwrap();
            assert_near(y, hit.unwrap().point.to_f64()[1], 1e-4);
            assert!(world.agent(agent).unwrap().is_grounded() && world.frame() < 1900);
        }
    }
}

#[test]
fn it_climbs_44_degrees_and_not_46() {
    for (degrees, climbs) in [(20.0f64, true), (44.0, true), (46.0, false), (70.0, false)] {
        let (turn, rise) =
            (about([0.0, 0.0, 1.0], degrees.to_radians()), degrees.to_radians().tan());
        let tilted = BodyDef::fixed().at(rotate(turn, [8.0, -1.0, 0.0])).rotation(turn);
        let mut ramps =
            boxes([10.0, 1.0, 5.0]).map(|(name, shape)| (name, tilted.clone(), shape)).to_vec();
        let hill = field(11, 1.0, |x, _| (x - 1.0).max(0.0) * rise);
        ramps.push(("field", BodyDef::fixed().at([-1, 0, -5]), hill));
        for (name, body, shape) in ramps {
            for (radius, speed) in [(0.3, 0.5), (0.3, 8.0), (0.15, 2.0), (0.6, 2.0)] {
                let mut world = plaza(Rules::default());
                world.put(body.clone(), shape.clone());
                let agent =
                    world.join(person([-1.0, 0.0]).radius(radius).speed(speed).goal([3, 0]));
                world.skip((5.0 / speed * 60.0) as usize + 120);
                let ([x, y, _], case) =
                    (world.feet(agent), format!("{name} {degrees} {radius} {speed}"));
                if climbs {
                    assert!(
                        (x - 3.0).abs() < 0.01 && (y - x * rise).abs() < 1e-3,
                        "{case}: {x} {y}"
                    );
                } else {
                    assert!(x < 0.3 && y < 0.3, "{case}: {x} {y}");
                }
            }
        }
    }
}

#[test]
fn it_mounts_a_step_up_to_its_step_height() {
    for (top, limit, mounts) in
        [(0.29, 0.3, true), (0.31, 0.3, false), (0.58, 0.6, true), (0.12, 0.1, false)]
    {
        for (name, shape) in boxes([3.0, 0.5, 3.0]) {
            for speed in [0.5, 8.0] {
                let mut world = plaza(Rules::default());
                world.put(BodyDef::fixed().at([4.0, top - 0.5, 0.0]), shape.clone());
                let agent =
                    world.join(person([0.0, 0.0]).step_height(limit).speed(speed).goal([2, 0]));
                world.skip(400);
                let [x, y, _] = world.feet(agent);
                let expected = if mounts { [2.0, top] } else { [0.7, 0.0] };
                assert!(
                    (x - expected[0]).hypot(y - expected[1]) < 5e-3,
                    "{name} {top} {speed}: {x} {y}"
                );
            }
        }
    }
}

#[test]
fn it_goes_up_and_down_stairs_without_leaving_them() {
    for (rise, tread, radius, speed) in
        [(0.18, 0.28, 0.3, 1.4), (0.22, 0.25, 0.5, 4.0), (0.25, 0.6, 0.2, 1.0)]
    {
        for (name, shape) in boxes([5.0, 2.0, 2.0]) {
            let mut world = plaza(Rules::default());
            for step in (0..10).map(f64::from) {
                let centre = [6.0 + step * tread, rise * (step + 1.0) - 2.0, 0.0];
                world.put(BodyDef::fixed().at(centre), shape.clone());
            }
            let def = person([0.0, 0.0]).radius(radius).speed(speed);
            let (agent, mut highest) = (world.join(def.via([[8, 0]]).goal([0, 0])), 0.0f64);
            while !world.all_arrived() {
                world.step().unwrap();
                let ([x, y, _], case) =
                    (world.feet(agent), format!("{name} {rise} at {}", world.frame()));
                let beneath = rise * (((x - 1.0) / tread).floor() + 1.0).clamp(0.0, 10.0);
                assert!(y > beneath - 1e-3 && y < beneath + rise + 1e-3, "{case}: {x} {y}");
                assert!(world.agent(agent).unwrap().is_grounded(), "{case}: {x} {y}");
                assert!(world.frame() as f64 <= (16.0 / speed + 1.5) * 60.0, "{case}: {x} {y}");
                highest = highest.max(y);
            }
            assert_near(highest, 10.0 * rise, 1e-3);
        }
    }
}

#[test]
fn it_falls_off_a_ledge_at_gravity_and_lands_on_a_thin_floor() {
    let mut world = world(Rules::default());
    let sheet = Mesh::new([[-9, 0, -9], [-9, 0, 30], [30, 0, -9]], [[0, 1, 2]]).unwrap();
    world.put(BodyDef::fixed(), ShapeDef::mesh(&sheet));
    world.put(BodyDef::fixed().at([0, 250, 0]), ShapeDef::cuboid([1, 250, 1]));
    let agent = world.join(AgentDef::default().at([0, 500, 0]).goal([3, 0]));
    world.run(1);
    while world.agent(agent).unwrap().is_grounded() {
        world.run(1);
    }
    assert_near(world.feet(agent)[0], 1.3, 0.03);
    world.run(59);
    assert_within(world.pace(agent)[1], -G, 1e-3);
    assert_near(world.feet(agent)[1], 499.7 - G / 2.0, 0.15);
    world.run(600);
    assert!(length(sub(world.feet(agent), [3.0, 0.0, 0.0])) < 1e-3 && world.pace(agent)[1] == 0.0);
}

#[test]
fn it_slides_off_ground_that_is_too_steep() {
    let mut world = plaza(Rules::default());
    world.put(BodyDef::fixed().at([0, 0, -5]), field(11, 1.0, |x, _| x * 2.0));
    let agent = world.join(AgentDef::default().at([3, 30, 0]));
    for _ in 0..400 {
        world.run(1);
        assert!(world.feet(agent)[1] > 2.0 * world.feet(agent)[0] - 1e-3);
    }
    assert!(world.feet(agent)[1] == 0.0 && world.feet(agent)[0] > -1.0, "{:?}", world.feet(agent));
}

#[test]
fn a_platform_carries_it_along_up_and_around() {
    for (name, shape) in boxes([4.0, 0.5, 4.0]) {
        let mut world = world(Rules::default());
        let platform = world.put(BodyDef::kinematic().at([0.0, -0.5, 0.0]), shape);
        let agent = world.join(person([3.0, 0.0]));
        world.run(1);
        world.set_angular_velocity(platform, [0, 1, 0]).unwrap();
        for frame in 0..600 {
            let speed = 2.0 * (f64::from(frame) / 60.0).cos();
            world.set_velocity(platform, [5.0 * speed, speed, 0.0]).unwrap();
            world.run(1);
            let arm = rotate(world.body(platform).unwrap().rotation().to_f64(), [3.0, 0.5, 0.0]);
            let slip = sub(sub(world.feet(agent), world.at(platform)), arm);
            assert!(slip[1].abs() < 1e-4 && length(slip) < 5e-3, "{name} at {frame}: {slip:?}");
            let relative = sub(world.pace(agent), world.velocity(platform));
            assert_near(length(relative), 3.0, 0.01);
        }
    }
}

#[test]
fn a_turning_platform_that_is_put_elsewhere_or_removed_leaves_it_where_it_was() {
    let changes: [Change; 2] =
        [|world, id| world.set_position(id, [90, 0, 0]), |world, id| world.remove_body(id)];
    for change in changes {
        let mut world = plaza(Rules::default());
        let def = BodyDef::kinematic().angular_velocity([0, 2, 0]);
        let platform = world.put(def, ShapeDef::cuboid([2.0, 0.2, 2.0]));
        let agent = world.join(AgentDef::default().at([0.0, 0.2, 0.0]));
        world.run(10);
        change(&mut world, platform).unwrap();
        world.run(30);
        assert!(length(world.feet(agent)) < 1e-3, "{:?}", world.feet(agent));
    }
}

#[test]
fn a_jump_reaches_its_height_or_a_ceiling() {
    for (ceiling, peak) in [(10.0, 25.0 / (2.0 * G) - 5.0 / 120.0), (2.3, 0.5)] {
        let mut world = plaza(Rules::default());
        world
            .put(BodyDef::fixed().at([0.0, ceiling + 0.1, 0.0]), ShapeDef::cuboid([5.0, 0.1, 5.0]));
        let (agent, mut highest) = (world.join(person([0.0, 0.0])), 0.0f64);
        world.run(5);
        world.apply_impulse(agent, [0, 400, 0]).unwrap();
        for _ in 0..90 {
            world.run(1);
            highest = highest.max(world.feet(agent)[1]);
        }
        assert_near(highest, peak, 2e-3);
        assert_eq!(world.feet(agent), [0.0; 3]);
    }
}

#[test]
fn an_endless_fall_is_held_at_the_speed_limit_and_reported() {
    let mut world = world(Rules::default().max_speed(20));
    let agent = world.join(person([0.0, 0.0]));
    world.run(200);
    assert_near(world.pace(agent)[1], -20.0, 1e-3);
    assert!(
        matches!(world.events(), [Event::Range { body, quantity: Quantity::Velocity, .. }] if *body == agent)
    );
    world.set_position(agent, [0.0, -8e9, 0.0]).unwrap();
    world.run(2);
    assert!(matches!(world.events(), [Event::Range { quantity: Quantity::Position, .. }, _]));
}

fn ceilings(half_thickness: f64) -> [ShapeDef; 3] {
    let corner = |at: u32| [1, 2, 4].map(|bit| if at & bit == 0 { -1.0 } else { 1.0 });
    let corners = (0..8).map(corner).map(|[x, y, z]| [30.0 * x, half_thickness * y, 31.0 * z]);
    let sheet = Mesh::new(corners.clone(), [[0, 1, 4], [1, 5, 4]]).unwrap();
    let slab = ShapeDef::cuboid([30.0, half_thickness, 31.0]);
    [slab, ShapeDef::hull(&Hull::new(corners).unwrap()), ShapeDef::mesh(&sheet)]
}

#[test]
fn a_ramp_under_a_ceiling_takes_it_only_as_far_as_its_head_has_room() {
    for ceiling in ceilings(0.1) {
        let mut world = plaza(Rules::default());
        world.put(BodyDef::fixed().at([7.0, 2.6, -9.0]), ceiling);
        let wedge = [[1, 0], [21, 0], [21, 6]].map(|[x, y]| [[x, y, -3], [x, y, 3]]).concat();
        world.put(BodyDef::fixed(), ShapeDef::hull(&Hull::new(wedge).unwrap()));
        let agent = world.join(person([0.0, 0.0]));
        world.set_preferred_velocities(&[agent], &[[3, 0]]).unwrap();
        world.run(240);
        assert_near(world.feet(agent)[1], 2.5 - 1.8 - 0.005, 0.006);
        world.set_preferred_velocities(&[agent], &[[-3, 0]]).unwrap();
        world.run(120);
        assert_eq!(world.feet(agent)[1], 0.0);
    }
}

#[test]
fn a_lift_does_not_press_it_through_a_static_ceiling() {
    for half in [0.05, 2.0] {
        for ceiling in ceilings(half) {
            let mut world = plaza(Rules::default());
            world.put(BodyDef::fixed().at([7.0, 2.9 + half, -9.0]), ceiling);
            world.put(BodyDef::kinematic().velocity([0, 1, 0]), ShapeDef::cuboid([2.0, 0.2, 2.0]));
            let (agent, mut highest) =
                (world.join(AgentDef::default().at([0.0, 0.2, 0.0])), 0.0f64);
            for _ in 0..300 {
                world.run(1);
                highest = highest.max(world.feet(agent)[1]);
            }
            assert_near(highest, 2.9 - 1.8, 2e-3);
        }
    }
}

#[test]
fn one_that_a_ceiling_keeps_buried_stays_there_and_can_be_saved_and_restored() {
    let mut world = World::new(Rules::default()).unwrap();
    let level = world.add_body(BodyDef::fixed()).unwrap();
    world.add_shape(level, ShapeDef::sphere(2000)).unwrap();
    world.add_shape(level, ShapeDef::cuboid([9, 1, 9]).at([0, 503, 0])).unwrap();
    let agent = world.add_agent(AgentDef::default().at([0, 500, 0])).unwrap();
    world.step().unwrap();
    let feet = world.agent(agent).unwrap().position().y.to_f64();
    assert!((feet - 500.2).abs() < 0.01, "{feet}");
    assert_eq!(World::from_snapshot(&world.snapshot()).unwrap().hash(), world.hash());
}

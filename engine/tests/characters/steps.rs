//! Steps, stairs and cliffs.

use crate::support::*;

fn stairs(count: u32, rise: f64, tread: f64) -> Vec<[f64; 2]> {
    let step = |n: f64| [[n * tread, n * rise], [n * tread, (n + 1.0) * rise]];
    let top = [f64::from(count) * tread + 8.0, f64::from(count) * rise];
    [[-8.0, 0.0]].into_iter().chain((0..count).map(f64::from).flat_map(step)).chain([top]).collect()
}

#[test]
fn it_climbs_a_centimetre_under_its_step_height_and_not_a_centimetre_over() {
    let cases = [
        (0.3, 0.3, 0.0, 0.0),
        (0.3, 0.3, 71.0, 60.0),
        (0.3, 0.5, 200.0, -25.0),
        (0.5, 0.2, 0.0, 10.0),
        (0.15, 0.3, 90.0, 0.0),
    ];
    for (stuff, speed) in Stuff::ALL.into_iter().flat_map(|stuff| [(stuff, 0.5), (stuff, 8.0)]) {
        for ((limit, radius, turn, askew), over) in
            cases.into_iter().flat_map(|it| [(it, -0.01), (it, 0.01)])
        {
            let (mut world, turn) = (empty(), yaw(turn));
            profile(&mut world, stuff, &stairs(1, limit + over, 0.0), 12.0, turn);
            let def =
                walking(turn * yaw(askew) * DVec3::X * speed).radius(radius).step_height(limit);
            let hero = world.add(def.at((turn * -DVec3::X).to_array()));
            let case =
                format!("{stuff:?} at {speed} m/s, {limit}{over:+} m, radius {radius}, {askew}°");
            let frames = (4.0 / speed / FRAME) as usize;
            for frame in 0..frames {
                world.step().unwrap();
                assert!(world.grounded(hero), "{case}, frame {frame}: {}", world.at(hero));
                assert!(over < 0.0 || world.at(hero).y < SKIN + 1e-3, "{case}: {}", world.at(hero));
            }
            if over < 0.0 {
                let across = yaw(askew) * DVec3::X * speed * FRAME * frames as f64 - DVec3::X;
                let (end, expected) =
                    (turn.inverse() * world.at(hero), across.with_y(limit + over + SKIN));
                assert!(end.distance(expected) < 0.01, "{case}: {end} is not {expected}");
            }
        }
    }
}

#[test]
fn it_takes_stairs_up_and_down_at_its_own_speed_and_can_rest_anywhere_on_them() {
    for (stuff, speed) in Stuff::ALL.into_iter().flat_map(|it| [(it, 0.7), (it, 3.0), (it, 8.0)]) {
        for (rise, tread) in [(0.18, 0.3), (0.29, 0.25), (0.2, 0.15)] {
            let mut world = empty();
            profile(&mut world, stuff, &stairs(8, rise, tread), 4.0, DQuat::IDENTITY);
            let hero = world.add(standing(-1.0, 0.0, 0.2));
            let case = format!("{stuff:?} at {speed} m/s, {rise} by {tread}");
            for (way, height) in [(speed, 8.0 * rise), (-speed, 0.0)] {
                for frame in 0..(4.5 / speed / FRAME) as usize {
                    world.set_walk(hero, [way, 0.0]).unwrap();
                    world.step().unwrap();
                    let at = world.at(hero);
                    assert!(world.grounded(hero), "{case}: {at}");
                    assert!(
                        (world.velocity(hero).x - way).abs() < 0.02,
                        "{case}: {at} {}",
                        world.velocity(hero)
                    );
                    if frame % 7 == 0 {
                        world.set_walk(hero, [0, 0]).unwrap();
                        world.run(3);
                        assert!(
                            world.grounded(hero) && world.at(hero) == at,
                            "{case}: {at} resting"
                        );
                    }
                }
                assert_near(world.at(hero).y, height + SKIN, 2e-4);
            }
        }
    }
}

#[test]
fn it_climbs_a_low_log_a_thin_board_and_a_bevelled_kerb() {
    let lying = DQuat::from_rotation_x(std::f64::consts::FRAC_PI_2).to_array();
    let kerb = [[-0.5, 0.0], [-0.5, 0.15], [-0.43, 0.28], [0.5, 0.28], [0.5, 0.0]];
    let kerb = Hull::new(kerb.into_iter().flat_map(|[x, y]| [[x, y, -3.0], [x, y, 3.0]])).unwrap();
    let shapes = [
        ShapeDef::capsule(3, 0.14).rotation(lying).at([0.0, 0.14, 0.0]),
        ShapeDef::cylinder(3, 0.12).rotation(lying).at([0.0, 0.12, 0.0]),
        ShapeDef::cuboid([0.002, 0.25, 3.0]),
        ShapeDef::hull(&kerb),
    ];
    for (number, shape) in shapes.into_iter().enumerate() {
        for speed in [0.5, 8.0] {
            let mut world = floored();
            world.put(BodyDef::fixed(), shape.clone());
            let hero = world.add(walking(v(speed, 0.0, 0.0)).at([-2, 0, 0]));
            world.run((4.0 / speed / FRAME).round() as usize);
            assert!(
                world.at(hero).distance(v(2.0, SKIN, 0.0)) < 0.05,
                "{number} {speed}: {}",
                world.at(hero)
            );
        }
    }
}

#[test]
fn it_takes_a_step_only_with_room_for_its_head() {
    for (ceiling, passes) in [(2.03, true), (1.98, false)] {
        let mut world = floored();
        world.block(v(5.0, 0.0, 0.0), v(5.0, 0.2, 5.0));
        world.block(v(0.0, ceiling + 1.0, 0.0), v(20.0, 1.0, 5.0));
        let hero = world.add(walking(v(2.0, 0.0, 0.0)).at([-2, 0, 0]));
        for _ in 0..120 {
            world.run(1);
            assert!(world.grounded(hero) && world.at(hero).y + 1.8 < ceiling);
        }
        assert_eq!(world.at(hero).x > 1.9, passes, "{}", world.at(hero));
    }
}

#[test]
fn a_wall_of_low_courses_is_no_ladder() {
    let mut world = floored();
    for course in 0..10 {
        world.block(v(1.0, 0.1 + 0.2 * f64::from(course), 0.0), v(1.0, 0.1, 20.0));
    }
    let hero = world.add(walking(v(3.0, 0.0, 1.0)).at([-1, 0, 0]));
    for _ in 0..120 {
        world.run(1);
        assert_near(world.at(hero).y, SKIN, 1e-4);
    }
}

#[test]
fn it_snaps_down_a_small_drop_and_falls_from_a_large_one() {
    for (drop, snap, stays) in
        [(0.25, 0.3, true), (1.0, 0.3, false), (0.6, 0.3, false), (0.9, 1.0, true)]
    {
        for speed in [0.5, 8.0] {
            let mut world = floored();
            world.block(v(-5.0, 0.0, 0.0), v(5.0, drop, 5.0));
            let hero =
                world.add(walking(v(speed, 0.0, 0.0)).at([-0.5, drop, 0.0]).snap_distance(snap));
            let mut stayed = true;
            for _ in 0..180 {
                world.run(1);
                stayed &= world.grounded(hero);
                assert!(world.velocity(hero).x < speed + 2.0, "it is not flung off the edge");
            }
            assert_eq!(stayed, stays, "{drop} m at {speed} m/s");
            assert_near(world.at(hero).y, SKIN, 1e-4);
        }
    }
}

#[test]
fn it_stands_on_the_edge_of_a_cliff_only_within_its_slope_limit() {
    for (beyond, stays) in [(0.2, true), (0.23, false)] {
        let mut world = floored();
        world.block(v(-5.0, 0.0, 0.0), v(5.0, 2.0, 5.0));
        let hero = world.add(standing(beyond, 2.0, 0.0));
        world.run(120);
        assert_eq!(world.at(hero).y > 1.9, stays, "{}", world.at(hero));
    }
}

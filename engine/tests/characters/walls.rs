//! Sliding along walls, and stopping in corners.

use crate::support::*;

/// A floor, and a wall that faces -x from x = 0.
const WALL: [[f64; 2]; 4] = [[-5.0, 0.0], [0.0, 0.0], [0.0, 5.0], [2.0, 5.0]];

#[test]
fn it_slides_along_a_wall_at_the_speed_that_is_left_without_jitter() {
    let cases =
        [(5.0, 30.0, 0.3), (0.5, 10.0, 0.3), (8.0, 75.0, 0.2), (3.0, 1.0, 0.6), (8.0, 45.0, 0.05)];
    for stuff in [Stuff::Boxes, Stuff::Hulls, Stuff::Mesh] {
        for (turn, (speed, degrees, radius)) in
            [0.0, 37.0, 180.0].into_iter().flat_map(|turn| cases.map(|case| (yaw(turn), case)))
        {
            let mut world = empty();
            profile(&mut world, stuff, &WALL, 20.0, turn);
            let (into, along) = f64::to_radians(degrees).sin_cos();
            let start = v(-radius - SKIN, SKIN, -7.0);
            let def = walking(turn * v(into, 0.0, along) * speed).radius(radius);
            let hero = world.add(def.at((turn * start).to_array()));
            for frame in 1..=120 {
                world.run(1);
                let moved = turn.inverse() * world.at(hero) - start;
                let case = format!("{stuff:?} {speed} {degrees} {turn}, frame {frame}: {moved}");
                assert!(world.grounded(hero), "{case}");
                assert!(moved.x.abs() < 2e-4 && moved.y.abs() < 2e-4, "{case}");
                assert!(
                    (moved.z - speed * along * f64::from(frame) * FRAME).abs() < 1e-3,
                    "{case}"
                );
            }
            assert!(world.character(hero).unwrap().touches_wall());
        }
    }
}

#[test]
fn a_corner_of_any_angle_stops_it_dead() {
    for (opening, speed, off) in
        [(90.0, 5.0, 15.0), (30.0, 8.0, 5.0), (150.0, 2.0, 8.0), (10.0, 30.0, 2.0)]
    {
        let (mut world, half) = (floored(), f64::to_radians(opening / 2.0));
        for side in [-1.0, 1.0] {
            let turn = DQuat::from_rotation_y(side * half);
            let body = BodyDef::fixed()
                .at((turn * v(0.0, 0.0, side)).to_array())
                .rotation(turn.to_array());
            world.put(body, ShapeDef::cuboid([30, 5, 1]));
        }
        let hero = world.add(walking(yaw(off) * DVec3::X * speed).at([-5, 0, 0]));
        world.run(1500);
        let rest = world.at(hero);
        assert!(
            rest.distance(v(-(0.3 + SKIN) / half.sin(), SKIN, 0.0)) < 2e-3,
            "{opening}: {rest}"
        );
        for _ in 0..60 {
            world.run(1);
            assert_eq!((world.at(hero), world.velocity(hero)), (rest, DVec3::ZERO));
            assert!(world.grounded(hero));
        }
    }
}

#[test]
fn it_follows_the_crease_under_an_overhang_and_beside_a_steep_bank() {
    for lean in [-60.0, -20.0, 20.0, 40.0] {
        let (mut world, tilt) = (floored(), DQuat::from_rotation_z(-f64::to_radians(lean)));
        let body = BodyDef::fixed().at((tilt * DVec3::X).to_array()).rotation(tilt.to_array());
        world.put(body, ShapeDef::cuboid([1, 20, 50]));
        let hero = world.add(walking(v(3.0, 0.0, 2.0)).at([-5, 0, 0]));
        for _ in 0..180 {
            world.run(1);
            assert!(world.grounded(hero));
            assert_near(world.at(hero).y, SKIN, 1e-4);
        }
        let ball = world.at(hero) + DVec3::Y * if lean < 0.0 { 1.5 } else { 0.3 };
        assert_near(ball.dot(tilt * -DVec3::X), 0.3 + SKIN, 2e-4);
        assert_near(world.at(hero).z, 6.0, 1e-3);
    }
}

#[test]
fn it_goes_around_every_kind_of_shape_and_never_faster_than_asked() {
    let ball = |index: usize| {
        let at = [index % 21, index / 21 % 21, index / 441].map(|i| i as f64 * 0.125 - 1.25);
        DVec3::from(at).length() - 1.0
    };
    let field = Sdf::from_samples([21; 3], 0.125, (0..21 * 21 * 21).map(ball)).unwrap();
    let cluster = Cluster::new((0..5).map(|i| [0.0, f64::from(i) * 0.1 - 0.2, 0.0]), 1).unwrap();
    let shapes = [
        ShapeDef::sphere(1),
        ShapeDef::capsule(1, 1),
        ShapeDef::cylinder(2, 1),
        ShapeDef::cone(4, 2).at([0.0, 0.3, 0.0]),
        ShapeDef::cluster(&cluster),
        ShapeDef::sdf(&field).at([-1.25; 3]),
    ];
    for (number, shape) in shapes.into_iter().enumerate() {
        let mut world = floored();
        let obstacle = world.put(BodyDef::fixed().at([0, 1, 0]), shape);
        let hero = world.add(walking(v(3.0, 0.0, 0.0)).at([-4.0, SKIN, 0.4]));
        let mut nearest = f64::MAX;
        for _ in 0..240 {
            let before = world.at(hero);
            world.run(1);
            assert!(
                world.at(hero).distance(before) < 3.0 * FRAME + 1e-5 && world.grounded(hero),
                "{number}"
            );
            for height in [0.3, 0.6, 0.9, 1.0, 1.2, 1.5] {
                let query =
                    Query::closest((world.at(hero) + DVec3::Y * height).to_array(), 5).ignore(hero);
                let hits = world.collision().all(&query).unwrap();
                let hit = hits.iter().find(|hit| hit.shape.body() == obstacle);
                nearest = nearest.min(hit.map_or(f64::MAX, |hit| hit.distance.to_f64()));
            }
        }
        assert!((0.3..0.315).contains(&nearest), "{number}: {nearest}");
        assert!(world.at(hero).x > 3.0 && world.at(hero).z > 1.25, "{number}: {}", world.at(hero));
    }
}

#[test]
fn no_speed_or_rate_takes_it_through_a_thin_wall() {
    for (hz, speed) in [(60, 490.0), (1, 400.0), (10_000, 300.0), (10, 5.0)] {
        let mut world = World::new(Rules::default().hz(hz)).unwrap();
        let sheet = [[-60.0, 0.0], [0.0, 0.0], [0.0, 9.0], [0.0, 0.0], [60.0, 0.0]];
        profile(&mut world, Stuff::Mesh, &sheet, 100.0, DQuat::IDENTITY);
        let hero = world.add(walking(v(speed, 0.0, 0.0)).at([-9.0, SKIN, 3.0]));
        world.run(hz.clamp(30, 400) as usize);
        assert!(
            world.at(hero).distance(v(-0.3 - SKIN, SKIN, 3.0)) < 1e-3,
            "{hz}: {}",
            world.at(hero)
        );
    }
}

#[test]
fn it_passes_a_door_that_just_holds_its_skin_and_no_narrower() {
    for (width, passes) in [(0.612, true), (0.59, false)] {
        let mut world = floored();
        for side in [-1.0, 1.0] {
            world.block(v(0.0, 0.0, side * (5.0 + width / 2.0)), v(1.0, 5.0, 5.0));
        }
        let hero = world.add(walking(v(2.0, 0.0, 0.0)).at([-3.0, 0.0, 0.15]));
        world.run(240);
        assert_eq!(world.at(hero).x > 2.0, passes, "{}", world.at(hero));
    }
}

#[test]
fn seams_between_tiles_neither_lift_nor_slow_it() {
    let mut world = empty();
    for (i, k) in (0..400).map(|n| (f64::from(n % 20), f64::from(n / 20))) {
        world.block(v(i * 0.5, -0.25, k * 0.5), DVec3::splat(0.25));
    }
    let hero = world.add(walking(v(2.0, 0.0, 1.7)).at([0.0, SKIN, 0.0]));
    for _ in 0..240 {
        world.run(1);
        assert!(world.velocity(hero).distance(v(2.0, 0.0, 1.7)) < 2e-4, "{}", world.velocity(hero));
    }
}

#[test]
fn it_passes_through_sensors_and_what_its_filter_leaves_out() {
    let mut world = floored();
    let wall = || ShapeDef::cuboid([0.5, 3.0, 3.0]);
    let sensor = world.put(BodyDef::fixed().at([2, 0, 0]), wall().sensor(true));
    world.put(BodyDef::fixed().at([4, 0, 0]), wall().filter(Filter::default().layers(2)));
    world.put(BodyDef::fixed().at([8, 0, 0]), wall());
    let hero =
        world.add(walking(v(6.0, 0.0, 0.0)).at([0.05, 0.0, 0.0]).filter(Filter::default().mask(1)));
    let mut inside = false;
    for _ in 0..120 {
        world.run(1);
        for event in world.events() {
            match *event {
                Event::SensorEnter { a, b, .. } => inside = (a, b) == (sensor, hero),
                Event::SensorExit { .. } => inside = false,
                _ => panic!("{event:?}"),
            }
        }
        assert_eq!(inside, (world.at(hero).x - 2.0).abs() < 0.8);
    }
    assert_near(world.at(hero).x, 7.2 - SKIN, 1e-4);
}

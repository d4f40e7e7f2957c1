//! The slope limit, and keeping to ground that drops away.

use crate::support::*;

fn ramp(degrees: f64) -> [[f64; 2]; 4] {
    let run = (3.0 / degrees.to_radians().tan() / CELL).round() * CELL;
    let top = run * degrees.to_radians().tan();
    [[-4.0, 0.0], [0.0, 0.0], [run, top], [run + 20.0, top]]
}

#[test]
fn it_climbs_a_degree_under_its_limit_and_not_a_degree_over() {
    let cases = [
        (45.0, 0.3, 0.0, 0.0),
        (45.0, 0.3, 113.0, 35.0),
        (30.0, 0.5, 20.0, 0.0),
        (60.0, 0.2, 250.0, -20.0),
    ];
    for (stuff, speed) in Stuff::ALL.into_iter().flat_map(|stuff| [(stuff, 0.5), (stuff, 8.0)]) {
        for ((limit, radius, turn, askew), over) in
            cases.into_iter().flat_map(|it| [(it, -1.0), (it, 1.0)])
        {
            let (mut world, points, turn) = (empty(), ramp(limit + over), yaw(turn));
            profile(&mut world, stuff, &points, 12.0, turn);
            let def = walking(turn * yaw(askew) * DVec3::X * speed).radius(radius);
            let hero =
                world.add(def.max_slope(f64::to_radians(limit)).at((turn * -DVec3::X).to_array()));
            let case = format!("{stuff:?} at {speed} m/s, {limit}{over:+}° {askew}");
            let frames = (9.0 / speed / FRAME) as usize;
            for frame in 0..frames {
                world.step().unwrap();
                assert!(world.grounded(hero), "{case}, frame {frame}: {}", world.at(hero));
                assert!(over < 0.0 || world.at(hero).y < SKIN + 1e-3, "{case}: {}", world.at(hero));
            }
            if over < 0.0 {
                let across = yaw(askew) * DVec3::X * speed * FRAME * frames as f64 - DVec3::X;
                let (end, expected) =
                    (turn.inverse() * world.at(hero), across.with_y(points[3][1] + SKIN));
                assert!(end.distance(expected) < 0.01, "{case}: {end} is not {expected}");
            }
        }
    }
}

#[test]
fn it_runs_over_a_crest_and_down_without_leaving_the_ground() {
    let roof = [[-4.0, 0.0], [0.0, 0.0], [3.0, 2.85], [6.0, 0.0], [30.0, 0.0]];
    for (stuff, speed) in Stuff::ALL.into_iter().flat_map(|it| [(it, 1.0), (it, 8.0), (it, 25.0)]) {
        let mut world = empty();
        profile(&mut world, stuff, &roof, 4.0, DQuat::IDENTITY);
        let hero = world.add(walking(v(speed, 0.0, 0.0)).at([-2, 0, 0]));
        while world.at(hero).x < 8.0 {
            world.run(1);
            assert!(world.grounded(hero), "{stuff:?} {speed}: {}", world.at(hero));
            assert_near(world.velocity(hero).x, speed, 0.01);
        }
        assert_near(world.at(hero).y, SKIN, 2e-4);
    }
}

#[test]
fn it_stands_still_on_a_walkable_slope_and_knows_its_normal() {
    for stuff in Stuff::ALL {
        let mut world = empty();
        let ground = profile(&mut world, stuff, &ramp(40.0), 4.0, DQuat::IDENTITY);
        let (sine, cosine) = 40_f64.to_radians().sin_cos();
        let hero = world.add(standing(2.0, 2.0 * sine / cosine, 0.3));
        world.run(2);
        let rest = world.at(hero);
        assert!(
            rest.distance(v(2.0, (2.0 * sine + 0.3 + SKIN) / cosine - 0.3, 0.3)) < 1e-3,
            "{stuff:?} {rest}"
        );
        world.run(200);
        assert_eq!(world.at(hero), rest);
        let found = world.character(hero).unwrap().ground().unwrap();
        assert_eq!(found.shape.body(), ground);
        let (normal, point) = (v(-sine, cosine, 0.0), DVec3::from(found.point.to_f64()));
        assert!(DVec3::from(found.normal.to_f64()).distance(normal) < 1e-3);
        assert!(point.distance(rest + DVec3::Y * 0.3 - normal * (0.3 + SKIN)) < 1e-3);
    }
}

#[test]
fn it_slips_down_a_steep_slope_as_on_ice_however_hard_it_pushes() {
    for (stuff, push) in Stuff::ALL.into_iter().flat_map(|stuff| [(stuff, 0.0), (stuff, 8.0)]) {
        let mut world = empty();
        profile(&mut world, stuff, &ramp(50.0), 4.0, DQuat::IDENTITY);
        let (sine, cosine) = 50_f64.to_radians().sin_cos();
        let start = v(2.0, (2.0 * sine + 0.3 + SKIN) / cosine - 0.3, 0.0);
        let hero = world.add(walking(v(push, 0.0, 0.0)).at(start.to_array()));
        world.run(30);
        assert!(!world.grounded(hero));
        assert_near(world.at(hero).distance(start), G * sine * 0.25 / 2.0, 0.005);
        world.run(60);
        assert!(world.grounded(hero));
        assert_near(world.at(hero).y, SKIN, 2e-4);
    }
}

#[test]
fn a_groove_between_steep_sides_is_ground_to_walk_along() {
    let groove = [[-2.0, 4.0], [0.0, 0.0], [2.0, 4.0]];
    for stuff in Stuff::ALL {
        let mut world = empty();
        profile(&mut world, stuff, &groove, 12.0, DQuat::IDENTITY);
        let hero = world.add(walking(v(0.0, 0.0, 2.0)).at([0.5, 3.0, 0.0]));
        world.run(90);
        for _ in 0..90 {
            world.run(1);
            assert!(world.grounded(hero), "{stuff:?}");
        }
        let expected = v(0.0, (0.3 + SKIN) * 5_f64.sqrt() - 0.3, 6.0);
        assert!(world.at(hero).distance(expected) < 2e-3, "{stuff:?}: {}", world.at(hero));
    }
}

#[test]
fn it_keeps_its_speed_downhill_beside_a_steep_bank() {
    let mut world = empty();
    let downhill = DQuat::from_rotation_x(0.4);
    let body =
        world.put(BodyDef::fixed().rotation(downhill.to_array()), ShapeDef::cuboid([50, 1, 50]));
    let bank = ShapeDef::cuboid([1, 9, 50]).rotation(DQuat::from_rotation_z(-0.5).to_array());
    world.add_shape(body, bank).unwrap();
    let hero = world.add(walking(v(2.0, 0.0, 4.0)).at([-1.5, 1.2, 0.0]));
    world.run(60);
    for _ in 0..120 {
        world.run(1);
        assert!(world.grounded(hero) && world.character(hero).unwrap().touches_wall());
        assert!(world.velocity(hero).distance(v(0.0, -4.0 * 0.4_f64.tan(), 4.0)) < 0.02);
    }
}

#[test]
fn it_walks_on_a_distance_field_up_to_its_wall() {
    let room = |index: usize| {
        let [x, y] = [index % 81, index / 81 % 41].map(|i| i as f64 * 0.1);
        ((y - 0.43 - 0.25 * x) / 1.0625_f64.sqrt()).min(6.53 - x)
    };
    let field = Sdf::from_samples([81, 41, 21], 0.1, (0..81 * 41 * 21).map(room)).unwrap();
    let mut world = empty();
    world.put(BodyDef::fixed(), ShapeDef::sdf(&field));
    let hero = world.add(walking(v(3.0, 0.0, 0.0)).at([1.0, 0.68, 1.0]));
    for _ in 0..150 {
        world.run(1);
        let feet = world.at(hero);
        assert!(world.grounded(hero), "{feet}");
        assert_near((feet.y + 0.3 - 0.43 - 0.25 * feet.x) / 1.0625_f64.sqrt(), 0.3 + SKIN, 1e-3);
    }
    assert_near(world.at(hero).x, 6.23 - SKIN, 1e-3);
}

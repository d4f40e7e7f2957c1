//! Any size, speed and rate, among shapes that lie any way up.

use isostep::math::Random;

use crate::support::*;

fn between(random: &mut Random, low: f64, high: f64) -> f64 {
    low + (high - low) * random.fraction().to_f64()
}

/// A walled square of 12 by 12 times `scale`, on rough ground that is strewn with fixed shapes.
fn quarry(rules: Rules, scale: f64, random: &mut Random) -> World {
    let mut world = World::new(rules.gravity([0.0, -G * scale, 0.0])).unwrap();
    let heights: Vec<_> = (0..17 * 17).map(|_| between(random, -0.5, 0.0) * scale).collect();
    let field = HeightField::new(17, heights, [scale; 2]).unwrap();
    world.put(
        BodyDef::fixed().at([-8.0 * scale, 0.0, -8.0 * scale]),
        ShapeDef::height_field(&field),
    );
    for side in [DVec3::X, DVec3::Z, -DVec3::X, -DVec3::Z] {
        world.block(side * 7.0 * scale, (DVec3::splat(50.0) - side.abs() * 49.0) * scale);
    }
    for number in 0..48 {
        let [a, b, c] = [(); 3].map(|()| between(random, 0.1, 0.8) * scale);
        let corners = [[a, 0.0, 0.0], [0.0, b, 0.0], [0.0, 0.0, c], [-c, -a, -b]];
        let faces = [[0, 1, 2], [0, 3, 1], [1, 3, 2], [2, 3, 0]];
        let shape = match number % 8 {
            0 => ShapeDef::sphere(a),
            1 => ShapeDef::cuboid([a, b, c]),
            2 => ShapeDef::capsule(a, b / 2.0),
            3 => ShapeDef::cylinder(a, b),
            4 => ShapeDef::cone(a, b),
            5 => ShapeDef::hull(&Hull::new(corners).unwrap()),
            6 => ShapeDef::mesh(&Mesh::new(corners, faces).unwrap()),
            _ => ShapeDef::cluster(&Cluster::new(corners, a / 2.0).unwrap()),
        };
        let [x, y, z, w] = [(); 4].map(|()| between(random, -1.0, 1.0));
        let at = v(between(random, -6.0, 6.0), 1.5 * w * w, between(random, -6.0, 6.0)) * scale;
        world.put(BodyDef::fixed().at(at.to_array()).rotation([x, y, z, w]), shape);
    }
    world
}

#[test]
fn a_crowd_that_runs_and_jumps_in_a_quarry_never_enters_a_shape_or_itself() {
    for (seed, (scale, hz)) in (0..).zip([(1.0, 60), (1.0, 20), (1.0, 240), (0.1, 60), (10.0, 60)])
    {
        let random = &mut Random::new(seed);
        let mut world = quarry(Rules::default().hz(hz), scale, random);
        let add = |number: u32| {
            let radius = between(random, 0.15, 0.5) * scale;
            let height = radius * between(random, 2.0, 6.0);
            let at = v(f64::from(number % 4) * 2.0 - 3.0, 4.0, f64::from(number / 4) * 2.0 - 3.0);
            let def = CharacterDef::default().at((at * scale).to_array()).radius(radius);
            let def = def.height(height).step_height(between(random, 0.0, 0.5) * scale);
            (world.add(def.max_slope(between(random, 0.5, 1.1))), radius, height)
        };
        let crowd: Vec<_> = (0..16).map(add).collect();
        let mut grounded = 0;
        for frame in 0..15 * hz {
            for &(id, ..) in &crowd {
                let walk = yaw(between(random, 0.0, 360.0)) * DVec3::X * between(random, 0.0, 9.0);
                match random.below(hz * 3 / 2) {
                    0..3 => world.set_walk(id, [walk.x * scale, walk.z * scale]).unwrap(),
                    3 if world.grounded(id) => world.jump(id, 4.0 * scale).unwrap(),
                    _ => {}
                }
            }
            world.step().unwrap();
            for &(id, radius, height) in &crowd {
                let centre = world.at(id) + DVec3::Y * height / 2.0;
                let capsule = ShapeDef::capsule(height / 2.0 - radius, radius);
                let query = Query::overlap(capsule, centre.to_array()).ignore(id);
                let hit = world.collision().nearest(&query).unwrap();
                let within = centre.with_y(0.0).abs().max_element() < 6.0 * scale;
                assert!(
                    hit.is_none() && within && centre.y > -0.5 * scale,
                    "scale {scale} at {hz} Hz, frame {frame}: {id} at {centre} is in {hit:?}"
                );
                grounded += u32::from(world.grounded(id));
            }
        }
        assert!(grounded > 15 * hz * 16 / 3, "scale {scale} at {hz} Hz: {grounded}");
    }
}

#[test]
fn the_limits_of_steps_and_slopes_hold_for_a_mouse_and_a_giant_at_any_rate() {
    let sizes = [(0.05, 60), (20.0, 60), (1.0, 15), (1.0, 500)];
    for ((scale, hz), speed) in sizes.into_iter().flat_map(|it| [(it, 0.5), (it, 3.0), (it, 15.0)])
    {
        let slope = |degrees: f64| [1.0 / degrees.to_radians().tan(), 1.0];
        let tops =
            [(slope(44.0), true), (slope(46.0), false), ([0.0, 0.29], true), ([0.0, 0.31], false)];
        for ([run, top], climbs) in tops {
            for stuff in [Stuff::Hulls, Stuff::Mesh] {
                let mut world = World::new(Rules::default().hz(hz)).unwrap();
                let points = [[-3.0, 0.0], [0.0, 0.0], [run, top], [9.0, top]];
                let points = points.map(|point| point.map(|part| part * scale));
                profile(&mut world, stuff, &points, 4.0 * scale, DQuat::IDENTITY);
                let skin = (SKIN * scale).max(0.001);
                let def = walking(v(speed, 0.0, speed / 5.0) * scale).at([-scale, 0.0, 0.0]);
                let def = def.radius(0.3 * scale).height(1.8 * scale).step_height(0.3 * scale);
                let hero = world.add(def.skin(skin));
                let case = format!("{stuff:?} {run} by {top}, scale {scale}, {hz} Hz, {speed} m/s");
                for _ in 0..(4.0 / speed * f64::from(hz)) as usize {
                    world.step().unwrap();
                    assert!(world.grounded(hero), "{case}: {}", world.at(hero));
                }
                let height = (world.at(hero).y - skin) / scale;
                assert!((height - if climbs { top } else { 0.0 }).abs() < 5e-3, "{case}: {height}");
            }
        }
    }
}

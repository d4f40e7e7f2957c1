//! Bodies on meshes and height fields.

use std::f64::consts::FRAC_PI_2;

use crate::support::*;

const UPRIGHT: [f64; 4] = [0.0, 0.0, 0.0, 1.0];

/// Lays the y axis along z.
fn lying() -> [f64; 4] {
    about([1.0, 0.0, 0.0], FRAC_PI_2)
}

/// The same ground as a height field and as a mesh, from `corner` over `size` in x and z.
fn grounds(
    corner: [f64; 2],
    size: [f64; 2],
    cell: f64,
    height: impl Fn(f64, f64) -> Option<f64>,
) -> [ShapeDef; 2] {
    let [columns, rows] = size.map(|size| (size / cell).round() as u32 + 1);
    let place = |at: u32| {
        [corner[0] + f64::from(at % columns) * cell, corner[1] + f64::from(at / columns) * cell]
    };
    let heights: Vec<_> = (0..columns * rows).map(place).map(|[x, z]| height(x, z)).collect();
    let field = HeightField::with_holes(columns as usize, heights.clone(), [cell; 2]).unwrap();
    let vertices =
        (0..).zip(&heights).map(|(at, y)| [place(at)[0], y.unwrap_or(0.0), place(at)[1]]);
    let triangles = (0..columns * (rows - 1))
        .filter(|at| at % columns < columns - 1)
        .flat_map(|at| [[at, at + columns, at + 1], [at + 1, at + columns, at + columns + 1]])
        .filter(|corners| corners.iter().all(|&at| heights[at as usize].is_some()));
    let mesh = Mesh::new(vertices, triangles).unwrap();
    [ShapeDef::height_field(&field).at([corner[0], 0.0, corner[1]]), ShapeDef::mesh(&mesh)]
}

fn on(rules: Rules, ground: ShapeDef) -> World {
    let mut world = world(rules);
    world.put(BodyDef::fixed(), ground);
    world
}

/// Shapes whose centres rest 0.3 m above a floor.
fn sliders() -> [(ShapeDef, [f64; 4]); 5] {
    [
        (ShapeDef::sphere(0.3), UPRIGHT),
        (ShapeDef::capsule(0.3, 0.3), lying()),
        (ShapeDef::cuboid([0.4, 0.3, 0.3]), UPRIGHT),
        (ShapeDef::cylinder(0.3, 0.4), UPRIGHT),
        (ShapeDef::cylinder(0.4, 0.3), lying()),
    ]
}

#[test]
fn frictionless_shapes_keep_their_velocity_across_fine_flat_ground() {
    for cell in [0.05, 0.25, 1.0] {
        for ground in grounds([-1.0, -2.0], [13.0, 5.0], cell, |_, _| Some(0.0)) {
            for (index, (shape, rotation)) in sliders().into_iter().enumerate() {
                for velocity in [[10.0, 0.0, 0.0], [9.9, 0.0, 1.41]] {
                    let mut world = on(awake(), ground.clone());
                    let def = BodyDef::dynamic().at([0.0, 0.3, 0.0]).rotation(rotation);
                    let body = world.put(def.velocity(velocity), shape.clone().friction(0));
                    for frame in 0..60 {
                        world.run(1);
                        let change = length(sub(world.velocity(body), velocity));
                        assert!(
                            change < 0.01,
                            "{change}: shape {index}, cell {cell}, frame {frame}"
                        );
                    }
                }
            }
        }
    }
}

#[test]
fn so_they_do_on_tilted_ground_with_gravity_square_to_it() {
    let tilt = about([0.0, 0.0, 1.0], 0.3);
    let (rules, velocity) =
        (awake().gravity(rotate(tilt, [0.0, -G, 0.0])), rotate(tilt, [9.9, 0.0, 1.41]));
    for ground in grounds([-1.0, -2.0], [13.0, 5.0], 0.0625, |x, _| Some(x * 0.3_f64.tan())) {
        for (index, (shape, rotation)) in sliders().into_iter().enumerate() {
            let mut world = on(rules.clone(), ground.clone());
            let def = BodyDef::dynamic().at(rotate(tilt, [0.0, 0.3, 0.0])).rotation(tilt);
            let body = world.put(def.velocity(velocity), shape.rotation(rotation).friction(0));
            for frame in 0..60 {
                world.run(1);
                let change = length(sub(world.velocity(body), velocity));
                assert!(change < 0.01, "{change}: shape {index}, frame {frame}");
            }
        }
    }
}

#[test]
fn a_five_centimetre_step_stops_a_sliding_box() {
    let profile = [[-3.0, 0.0], [0.0, 0.0], [0.0, 0.05], [3.0, 0.05]];
    for strips in [1_u32, 40] {
        let across = |k: u32| 4.0 * f64::from(k) / f64::from(strips) - 2.0;
        let vertices = (0..=strips).flat_map(|k| profile.map(|[x, y]| [x, y, across(k)]));
        let cells = (0..4 * strips).filter(|at| at % 4 < 3);
        let triangles = cells.flat_map(|at| [[at, at + 4, at + 1], [at + 1, at + 4, at + 5]]);
        let mesh = Mesh::new(vertices, triangles).unwrap();
        // A cube at 10 m/s would trip and tumble over, unless it cannot turn.
        for (speed, half, locked) in
            [(1.0, 0.5, Axes::NONE), (3.0, 0.06, Axes::NONE), (10.0, 0.5, Axes::ALL)]
        {
            let mut world = on(awake(), ShapeDef::mesh(&mesh));
            let def = BodyDef::dynamic().at([-1.23, half, 0.0]).lock_rotation(locked);
            let shape = ShapeDef::cuboid([0.5, half, 0.5]).friction(0);
            let body = world.put(def.velocity([speed, 0.0, 0.0]), shape);
            for _ in 0..120 {
                world.run(1);
                assert!(world.at(body)[0] < -0.4, "{speed} m/s: {:?}", world.at(body));
            }
            assert!(world.velocity(body)[0] < 0.01);
            assert_near(world.at(body)[1], half, 1e-3);
        }
    }
}

#[test]
fn a_cylinder_on_end_stays_put() {
    for cell in [0.05, 1.0] {
        for ground in grounds([-2.0; 2], [4.0; 2], cell, |_, _| Some(0.0)) {
            let mut world = on(awake(), ground);
            let start = [0.13, 0.5, -0.21];
            let body = world.put(BodyDef::dynamic().at(start), ShapeDef::cylinder(0.5, 0.3));
            world.run(3600);
            assert!(length(sub(world.at(body), start)) < 1e-3, "{:?}", world.at(body));
        }
    }
}

#[test]
fn round_shapes_roll_down_a_slope_as_their_inertia_says() {
    let angle = 15_f64.to_radians();
    for cell in [0.125, 1.0] {
        for ground in grounds([-1.0, -2.0], [8.0, 4.0], cell, |x, _| Some(-x * angle.tan())) {
            let shapes =
                [(ShapeDef::cylinder(0.5, 0.3), 2.0 / 3.0), (ShapeDef::sphere(0.3), 5.0 / 7.0)];
            for (shape, share) in shapes {
                let mut world = on(awake(), ground.clone());
                let start = [0.3 * angle.sin(), 0.3 * angle.cos(), 0.1];
                let body = world.put(BodyDef::dynamic().at(start).rotation(lying()), shape);
                world.run(120);
                assert_within(length(world.velocity(body)), 2.0 * share * G * angle.sin(), 0.02);
                assert_near(world.at(body)[2], 0.1, 0.01);
            }
        }
    }
}

#[test]
fn a_bullet_never_crosses_a_triangle_and_is_not_deflected_by_one_that_it_misses() {
    let mesh = Mesh::new([[0, 0, -1], [0, 0, 1], [0, -2, 0]], [[0, 1, 2]]).unwrap();
    for start in [3.1, 7.77, 12.5, -9.3] {
        for (height, hits) in [(-0.5, true), (-0.01, true), (0.06, false)] {
            let mut world = on(weightless(), ShapeDef::mesh(&mesh));
            let velocity = [-300.0 * f64::signum(start), 0.0, 0.0];
            let def = BodyDef::dynamic().at([start, height, 0.0]).velocity(velocity).ccd(true);
            let body = world.put(def, ShapeDef::sphere(0.05));
            world.run(6);
            if hits {
                assert!(world.at(body)[0] * start > 0.0, "{:?}", world.at(body));
            } else {
                assert_eq!(world.velocity(body), velocity);
            }
        }
    }
}

#[test]
fn a_small_body_falls_through_a_hole_and_a_large_one_spans_it() {
    for ground in grounds([-3.0; 2], [6.0; 2], 0.5, |x, z| (x != 0.0 || z != 0.0).then_some(0.0)) {
        for (shape, falls) in
            [(ShapeDef::sphere(0.3), true), (ShapeDef::cuboid([0.8, 0.3, 0.8]), false)]
        {
            let mut world = on(awake(), ground.clone());
            let body = world.put(BodyDef::dynamic().at([0, 1, 0]), shape);
            world.run(90);
            if falls {
                assert_within(world.velocity(body)[1], -1.5 * G, 1e-3);
            } else {
                assert!(
                    length(sub(world.at(body), [0.0, 0.3, 0.0])) < 2e-3,
                    "{:?}",
                    world.at(body)
                );
            }
        }
    }
}

#[test]
fn round_shapes_come_to_rest_against_both_sides_of_a_valley() {
    for cell in [0.125, 1.0] {
        for ground in grounds([-3.0; 2], [6.0; 2], cell, |x, _| Some(x.abs() * 0.75)) {
            let shapes =
                [ShapeDef::sphere(0.4), ShapeDef::capsule(0.5, 0.4), ShapeDef::cylinder(0.5, 0.4)];
            for shape in shapes {
                let mut world = on(Rules::default(), ground.clone());
                let body =
                    world.put(BodyDef::dynamic().at([1.5, 1.7, 0.2]).rotation(lying()), shape);
                for _ in 0..360 {
                    world.run(1);
                    let [x, y, _] = world.at(body);
                    assert!(0.8 * y - 0.6 * x.abs() > 0.4 - 5e-3, "{:?}", world.at(body));
                }
                assert!(world.asleep(body));
                assert!(
                    length(sub(world.at(body), [0.0, 0.5, 0.2])) < 0.01,
                    "{:?}",
                    world.at(body)
                );
            }
        }
    }
}

#[test]
fn shapes_rest_and_glide_on_triangles_a_hundred_kilometres_wide() {
    for ground in grounds([-5e4; 2], [1e5; 2], 1e5, |_, _| Some(0.0)) {
        for (shape, rotation) in sliders() {
            let mut world = on(awake(), ground.clone());
            let def = BodyDef::dynamic().rotation(rotation);
            let resting = world.put(def.clone().at([4e4, 1.0, 3e4]), shape.clone());
            // This one crosses the diagonal.
            let def = def.at([3e4 - 5.0, 0.3, -3e4]).velocity([10, 0, 0]);
            let gliding = world.put(def, shape.friction(0));
            world.run(120);
            assert!(
                length(sub(world.at(resting), [4e4, 0.3, 3e4])) < 1e-3,
                "{:?}",
                world.at(resting)
            );
            assert!(length(sub(world.velocity(gliding), [10.0, 0.0, 0.0])) < 0.01);
        }
    }
}

#[test]
fn a_height_field_lifts_a_half_buried_body_and_a_mesh_lets_it_drop() {
    let [field, mesh] = grounds([-3.0; 2], [6.0; 2], 0.25, |_, _| Some(0.0));
    for (shape, rotation) in sliders() {
        let heights = [&field, &mesh].map(|ground| {
            let mut world = on(awake(), ground.clone());
            let def = BodyDef::dynamic().at([0.1, -0.1, 0.07]).rotation(rotation);
            let body = world.put(def, shape.clone());
            world.run(120);
            world.at(body)[1]
        });
        assert_near(heights[0], 0.3, 2e-3);
        assert!(heights[1] < -10.0);
    }
}

#[test]
fn flat_sided_bodies_dropped_on_rough_ground_fall_asleep_on_top_of_it() {
    // The middle of this hull's box is outside it.
    let corner = [[-0.3; 3], [0.6, -0.3, -0.3], [-0.3, 0.6, -0.3], [-0.3, -0.3, 0.6]];
    let corner = Hull::new(corner).unwrap();
    let height = |x: f64, z: f64| 0.06 * (x * 37.0 + z * z * 11.0).sin();
    for cell in [0.25, 1.0] {
        for ground in grounds([-12.0; 2], [24.0; 2], cell, |x, z| Some(height(x, z) * cell.sqrt()))
        {
            let mut world = on(Rules::default(), ground);
            let bodies: Vec<_> = (0..48)
                .map(|index: i32| {
                    let place = [index % 7, index / 7].map(|at| f64::from(at) * 2.3 - 7.0);
                    let turn = about([0.6, 0.0, 0.8], f64::from(index) * 0.37);
                    let shapes = [
                        ShapeDef::cuboid([0.5, 0.2, 0.35]),
                        ShapeDef::cuboid([0.7, 0.05, 0.1]),
                        ShapeDef::hull(&corner),
                    ];
                    let def = BodyDef::dynamic().at([place[0], 1.5, place[1]]).rotation(turn);
                    world.put(def, shapes[index as usize % 3].clone())
                })
                .collect();
            world.run(600);
            for (index, &body) in bodies.iter().enumerate() {
                let (at, spin) = (world.at(body), world.spin(body));
                assert!(
                    world.asleep(body) && at[1] > -0.2,
                    "cell {cell}, body {index}: {at:?} {spin:?}"
                );
            }
        }
    }
}

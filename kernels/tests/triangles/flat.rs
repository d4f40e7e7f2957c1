//! A plane made of triangles acts as a plane.

use crate::support::*;

/// Each shape as it would slide, and whether its side lies on the floor.
fn sliders() -> [(Convex<'static>, DQuat, usize); 7] {
    let upright = DQuat::IDENTITY;
    [
        (sphere(0.5), upright, 1),
        (capsule(0.4, 0.3), lying(), 2),
        (capsule(0.4, 0.3), upright, 1),
        (cuboid(0.5, 0.3, 0.4), upright, 4),
        (cylinder(0.5, 0.4), upright, 4),
        (cylinder(0.5, 0.4), lying(), 2),
        (cone(0.5, 0.4), upright, 4),
    ]
}

#[track_caller]
fn assert_plane(contacts: &[Contact], body: Body, up: DVec3, gap: f64) {
    assert_eq!(contacts.len(), 1, "{body:?} at {gap}: {contacts:?}");
    assert!(contacts[0].normal.distance(up) < 1e-4, "{body:?} at {gap}: {contacts:?}");
    // A nearly level rim keeps points that are fixed to it, which may miss its lowest by 0.2 mm.
    let rimmed = matches!(body.shape, Convex::Cylinder { .. } | Convex::Cone { .. });
    let tolerance = if rimmed { 2.2e-4 } else { 1e-4 };
    assert!((contacts[0].gap() - gap).abs() < tolerance, "{body:?} at {gap}: {contacts:?}");
}

#[test]
fn a_sliding_shape_has_one_patch_with_the_normal_of_the_plane() {
    let mut draw = Draw::new(15);
    for (cell, slope) in [(0.05, 0.0), (0.05, 0.27), (0.25, -0.6), (1.0, 0.0), (1.0, 0.13)] {
        let count = (4.0 / cell) as usize + 1;
        let grid = Grid::new([count; 2], [cell; 2], |x, z| slope * (x + 0.3 * z));
        let up = dvec3(-slope, 1.0, -0.3 * slope).normalize();
        let tilt = DQuat::from_rotation_arc(DVec3::Y, up);
        for ground in grid.both() {
            for (shape, rotation, points) in sliders() {
                for round in 0..24 {
                    // Every third is square to the grid and on its lines.
                    let loose = f64::from(round % 3 != 0);
                    let DVec3 { x, z, .. } = draw.in_cube() * 0.5 * loose + 2.0;
                    let turn = tilt * DQuat::from_rotation_y(draw.between(0.0, 7.0) * loose);
                    let gap = draw.pick(&[0.005, 0.0, -1e-4, -0.003, -0.03]);
                    let body = Body::new(shape, dvec3(x, slope * (x + 0.3 * z), z));
                    let body = body.turned(turn * rotation).lifted(up, gap);
                    let contacts = ground.contacts(body, turn * DVec3::X * 0.17);
                    assert_plane(&contacts, body, up, gap);
                    assert_eq!(contacts[0].points.len(), points, "{body:?} {contacts:?}");
                }
            }
        }
    }
}

#[test]
fn a_shape_in_any_pose_meets_only_the_plane() {
    let mut draw = Draw::new(16);
    for (count, cell) in [(51, 0.1), (6, 1.0), (2, 40.0), (2, 2e5)] {
        let middle = dvec3(0.5, 0.0, 0.5) * cell * (count - 1) as f64;
        for ground in Grid::new([count; 2], [cell; 2], |_, _| 0.0).both() {
            for _ in 0..400 {
                let centre = middle + draw.in_cube().with_y(0.0) * draw.pick(&[0.0, 0.5]);
                let mut body = draw.body(0.6, centre);
                let wobble =
                    DQuat::from_scaled_axis(draw.direction() * draw.pick(&[1e-3, 0.02, 0.1]));
                body.rotation = draw.pick(&[body.rotation, wobble, wobble * lying()]);
                let gap = draw.pick(&[0.015, 1e-4, -1e-4, -0.003, -0.03]);
                let (body, travel) = (body.lifted(DVec3::Y, gap), draw.in_cube() * 0.17);
                assert_plane(&ground.contacts(body, travel), body, DVec3::Y, gap);
                assert_plane(&ground.contacts_within(body, DVec3::ZERO, 0.19), body, DVec3::Y, gap);
            }
        }
    }
}

#[test]
fn t_junctions_mixed_winding_and_buried_walls_give_no_bumps() {
    let mut draw = Draw::new(17);
    let mut triangles = sheet(dvec3(0.0, 0.0, -2.0), DVec3::X * -2.0, DVec3::Z * 4.0, [3, 7]);
    triangles.extend(sheet(dvec3(0.0, 0.0, -2.0), DVec3::X * 2.0, DVec3::Z * 4.0, [11, 5]));
    triangles.splice(0..0, quad(dvec3(0.0, 0.0, -2.0), -DVec3::Y, DVec3::Z * 4.0));
    let ground = Ground::soup(&triangles);
    for (shape, rotation, _) in sliders() {
        for _ in 0..100 {
            let gap = draw.pick(&[0.0, -1e-4, -0.01]);
            let body = Body::new(shape, draw.in_cube().with_y(0.0) * 0.8).turned(rotation);
            let body = body.lifted(DVec3::Y, gap);
            assert_plane(&ground.contacts(body, DVec3::X * 0.17), body, DVec3::Y, gap);
        }
    }
}

#[test]
fn a_resting_box_or_cylinder_keeps_the_same_four_outer_points() {
    let mut draw = Draw::new(18);
    for ground in Grid::new([61; 2], [0.05; 2], |_, _| 0.0).both() {
        for (shape, reach) in [(cuboid(0.3, 0.5, 0.4), 0.5), (cylinder(0.5, 0.4), 0.4)] {
            let mut at = || {
                let centre = dvec3(1.5, 0.4999, 1.5) + draw.in_cube() * dvec3(0.1, 2e-5, 0.1);
                let wobble = DQuat::from_scaled_axis(draw.in_cube() * 2e-5);
                ground
                    .contacts(Body::new(shape, centre).turned(wobble), DVec3::ZERO)
                    .remove(0)
                    .points
            };
            let first = at();
            assert_eq!(first.len(), 4);
            first.iter().for_each(|(point, _)| assert_near(point.x.hypot(point.z), reach, 1e-4));
            for _ in 0..20 {
                assert!(at().iter().zip(&first).all(|(now, then)| now.0.distance(then.0) < 1e-4));
            }
        }
    }
}

#[test]
fn an_overhanging_shape_is_supported_up_to_the_border_and_no_farther() {
    for cell in [0.1, 1.0, 4.0] {
        for ground in Grid::new([(4.0 / cell) as usize + 1; 2], [cell; 2], |_, _| 0.0).both() {
            let along_x = DQuat::from_rotation_z(std::f64::consts::FRAC_PI_2);
            let shapes = [
                (cuboid(0.5, 0.2, 0.5), DQuat::IDENTITY),
                (cylinder(0.2, 0.5), DQuat::IDENTITY),
                (cylinder(0.5, 0.2), along_x),
                (capsule(0.5, 0.2), along_x),
            ];
            for (shape, rotation) in shapes {
                let body = Body::new(shape, dvec3(3.8, 0.1999, 2.03)).turned(rotation);
                let contacts = ground.contacts(body, DVec3::ZERO);
                assert_plane(&contacts, body, DVec3::Y, -1e-4);
                let xs = || contacts[0].points.iter().map(|(at, _)| at.x);
                assert_near(xs().fold(-9.0, f64::max), 0.2, 1e-3);
                assert!(xs().fold(9.0, f64::min) < -0.3, "{body:?} {contacts:?}");
            }
        }
    }
}

#[test]
fn a_mesh_pushes_to_the_side_of_the_centre_and_a_height_field_only_up() {
    let mut draw = Draw::new(19);
    for (count, cell) in [(31, 0.2), (2, 6.0)] {
        let [field, mesh] = Grid::new([count; 2], [cell; 2], |_, _| 0.0).both();
        for _ in 0..300 {
            let height = draw.pick(&[-0.05, -0.002, 0.002, 0.05]);
            let centre = (draw.in_cube() + 3.0).with_y(height);
            let (body, side) = (draw.body(0.6, centre), DVec3::Y * height.signum());
            let depth = body.reach(-side) - height.abs();
            assert_plane(&mesh.contacts(body, DVec3::ZERO), body, side, -depth);
            let depth = body.reach(-DVec3::Y) - height;
            assert_plane(&field.contacts(body, DVec3::ZERO), body, DVec3::Y, -depth);

            let beneath = Body { centre: centre.with_y(0.0), ..body }.lifted(-DVec3::Y, 0.001);
            assert_eq!(field.contacts(beneath, DVec3::Y * 0.2), []);
            assert_plane(&mesh.contacts(beneath, DVec3::Y * 0.2), beneath, -DVec3::Y, 0.001);
        }
    }
}

//! Real edges, creases and steps collide, and curved ground gives no bumps of its own.

use isostep_kernels::convex::{Posed, separation};
use isostep_math::lanes::Mat3;

use crate::support::*;

/// A floor that rises by 5 cm at x = 0.
fn step(cells: usize) -> Ground {
    let (along, near) = (DVec3::Z * 4.0, dvec3(0.0, 0.0, -2.0));
    let mut triangles = sheet(near + DVec3::Y * 0.05, DVec3::X * 2.0, along, [cells; 2]);
    triangles.extend(sheet(near, DVec3::X * -2.0, along, [cells; 2]));
    triangles.extend(sheet(near, DVec3::Y * 0.05, along, [1, cells]));
    Ground::soup(&triangles)
}

#[test]
fn a_five_centimetre_step_stops_a_box_and_a_cylinder() {
    let mut draw = Draw::new(20);
    for ground in [step(1), step(25)] {
        for _ in 0..200 {
            let shape = draw.pick(&[cuboid(0.5, 0.5, 0.5), cylinder(0.5, 0.5)]);
            let yaw = DQuat::from_rotation_y(draw.pick(&[0.0, 1e-3, 0.4]));
            let wobble = DQuat::from_scaled_axis(draw.in_cube() * draw.pick(&[0.0, 1e-3]));
            let gap = draw.pick(&[0.1, 0.0, -1e-4, -0.004]);
            let body = Body::new(shape, DVec3::Z * draw.between(-0.5, 0.5)).turned(wobble * yaw);
            let body = body.lifted(DVec3::Y, -1e-4).lifted(-DVec3::X, gap);
            let contacts = ground.contacts(body, DVec3::X * 0.17);
            let wall = contacts.iter().find(|contact| contact.normal.x < -0.999);
            assert_near(wall.expect("no wall").gap(), gap, 2e-3);
            let lifts = |contact: &Contact| contact.normal.y > 0.1 && contact.gap() < -2e-3;
            assert!(!contacts.iter().any(lifts), "{body:?} {contacts:?}");
        }
    }
}

#[test]
fn a_sphere_meets_the_lip_of_a_step() {
    let lip = dvec3(-(0.25_f64 - 0.45 * 0.45).sqrt(), 0.45, 0.0);
    for ground in [step(1), step(25)] {
        let body = Body::new(sphere(0.5), dvec3(lip.x - 0.1, 0.5, 0.3));
        let contacts = ground.contacts(body, DVec3::X * 0.17);
        assert_eq!(contacts.len(), 2);
        assert!(contacts[1].normal.distance(lip * 2.0) < 5e-3, "{contacts:?}");
        assert_near(free_share(&contacts, DVec3::X * 0.17), 0.1 / 0.17, 0.01);
    }
}

#[test]
fn the_upright_corner_of_a_kerb_stops_a_box() {
    let mut triangles = sheet(dvec3(-2.0, 0.0, -2.0), DVec3::X * 4.0, DVec3::Z * 4.0, [8, 8]);
    for side in [1.0, -1.0] {
        triangles.extend(quad(DVec3::ZERO, dvec3(1.0, 0.0, side), DVec3::Y * 0.05));
    }
    let ground = Ground::soup(&triangles);
    for pitch in [-1e-3, 0.0, 1e-3] {
        let body = Body::new(cuboid(0.5, 0.5, 0.5), dvec3(-0.6, 0.4999, 0.1));
        let contacts = ground.contacts(body.turned(DQuat::from_rotation_z(pitch)), DVec3::X * 0.17);
        assert_near(free_share(&contacts, DVec3::X * 0.17), 0.1 / 0.17, 0.01);
    }
}

#[test]
fn a_slope_ahead_gives_its_own_normal_and_not_that_of_its_edge() {
    let mut draw = Draw::new(21);
    let shapes = [sphere(0.5), capsule(0.4, 0.3), cuboid(0.5, 0.3, 0.4), cylinder(0.5, 0.4)];
    for (cell, slope) in [(0.1, 0.1), (1.0, 0.1), (0.1, 0.6), (1.0, 1.0)] {
        let count = (4.0 / cell) as usize + 1;
        let ramp = dvec3(-slope, 1.0, 0.0).normalize();
        for ground in Grid::new([count; 2], [cell; 2], |x, _| (x - 2.0).max(0.0) * slope).both() {
            for _ in 0..60 {
                let turn = DQuat::from_rotation_y(draw.pick(&[0.0, 0.5])) * lying();
                let body = Body::new(draw.pick(&shapes), dvec3(2.0, 0.0, draw.between(1.5, 2.5)));
                let mut body = body.turned(turn).lifted(DVec3::Y, -1e-4);
                let ahead = draw.pick(&[0.0, 0.01, 0.1]);
                body.centre.x += (body.reach(-ramp) - body.centre.y * ramp.y) / ramp.x - ahead;
                for (travel, margin) in [(0.17, MARGIN), (0.0, 0.19)] {
                    let contacts = ground.contacts_within(body, DVec3::X * travel, margin);
                    assert_eq!(contacts.len(), 2, "{body:?} {contacts:?}");
                    let slanted = contacts.iter().find(|at| at.normal.distance(ramp) < 1e-4);
                    let gap = slanted.unwrap_or_else(|| panic!("{body:?} {contacts:?}")).gap();
                    // A probe is advanced to within half a millimetre of landing.
                    assert!((gap + ahead * ramp.x).abs() < 6e-4, "{ahead} {body:?} {contacts:?}");
                    assert!(
                        contacts.iter().any(|at| at.normal.distance(DVec3::Y) < 1e-4),
                        "{body:?} {contacts:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_gentle_slope_that_a_round_shape_cannot_reach_gives_no_patch() {
    for ground in Grid::new([5, 5], [1.0; 2], |x, _| (x - 2.0).max(0.0) * 0.05).both() {
        for shape in [sphere(0.5), capsule(0.3, 0.5)] {
            let body = Body::new(shape, dvec3(1.9, 0.5, 2.4)).turned(lying());
            let count = |step: f64| ground.contacts(body, DVec3::X * step).len();
            assert_eq!([-0.1, 0.0, 0.05, 0.075, 0.1].map(count), [1, 1, 1, 2, 2]);
        }
    }
}

#[test]
fn shapes_balance_on_a_ridge_along_its_whole_length() {
    for cell in [0.1, 2.0] {
        let count = (4.0 / cell) as usize + 1;
        for ground in Grid::new([count; 2], [cell; 2], |x, _| -(x - 2.0).abs() * 0.5).both() {
            let shapes = [
                (sphere(0.3), 0.0),
                (capsule(0.6, 0.3), 0.6),
                (cylinder(0.6, 0.3), 0.6),
                (cuboid(0.4, 0.6, 0.3), 0.6),
            ];
            for (shape, half) in shapes {
                let body = Body::new(shape, dvec3(2.0, 0.2999, 1.87)).turned(lying());
                let contacts = ground.contacts(body, DVec3::ZERO);
                assert_eq!(contacts.len(), 1, "{body:?} {contacts:?}");
                assert!(contacts[0].normal.distance(DVec3::Y) < 1e-3, "{body:?} {contacts:?}");
                let zs = || contacts[0].points.iter().filter(|at| at.1 < 0.0).map(|at| at.0.z);
                assert_near(zs().fold(9.0, f64::min), -half, 1e-3);
                assert_near(zs().fold(-9.0, f64::max), half, 1e-3);
            }
        }
    }
}

#[test]
fn a_long_shape_bridges_two_ridges() {
    let ridges = |x: f64, _| if x == 1.0 || x == 2.0 { 0.0 } else { -0.4 };
    let along_x = DQuat::from_rotation_z(std::f64::consts::FRAC_PI_2 + 1e-3);
    for ground in Grid::new([7, 7], [0.5; 2], ridges).both() {
        for shape in [capsule(0.9, 0.1), cylinder(0.9, 0.1), cuboid(0.1, 0.9, 0.1)] {
            let body = Body::new(shape, dvec3(1.5, 0.1, 1.3)).turned(along_x);
            let contacts = ground.contacts(body, DVec3::ZERO);
            for x in [-0.5, 0.5] {
                let mut points = contacts.iter().flat_map(|contact| &contact.points);
                let rests = |(at, gap): &(DVec3, f64)| (at.x - x).abs() < 0.01 && gap.abs() < 1e-3;
                assert!(points.any(rests), "{body:?} {contacts:?}");
            }
        }
    }
}

#[test]
fn the_border_and_the_rim_of_a_hole_push_outwards() {
    let mut grid = Grid::new([7, 7], [1.0; 2], |_, _| 0.0);
    grid.heights[24] = None;
    for ground in grid.both() {
        let away = dvec3(-0.6, 0.8, 0.0);
        for edge in [dvec3(0.0, 0.0, 2.5), dvec3(4.0, 0.0, 2.5)] {
            let contacts = ground.contacts(Body::new(sphere(0.2), edge + away * 0.19), DVec3::ZERO);
            assert_eq!(contacts.len(), 1);
            assert!(contacts[0].normal.distance(away) < 1e-4);
            assert_near(contacts[0].gap(), -0.01, 1e-5);
        }
        let beside = Body::new(cuboid(0.5, 0.5, 0.5), dvec3(-0.6, 0.1, 2.5));
        assert_near(
            free_share(&ground.contacts(beside, DVec3::X * 0.2), DVec3::X * 0.2),
            0.5,
            1e-3,
        );
        assert_eq!(ground.contacts(Body::new(sphere(0.3), dvec3(3.0, 0.0, 3.0)), -DVec3::Y), []);
    }
}

/// The least separation from any triangle.
fn nearest(body: Body, triangles: &[(u32, [DVec3; 3])]) -> f64 {
    let [x, y, z] = DVec3::AXES.map(|axis| floats(body.rotation * axis));
    let posed = Posed { shape: body.shape, centre: floats(DVec3::ZERO), axes: Mat3 { x, y, z } };
    let close = triangles.iter().filter(|(_, at)| at[0].distance(body.centre) < 3.0);
    let gaps = close.filter_map(|(_, corners)| {
        let shape = Convex::Triangle(corners.map(|corner| floats(corner - body.centre)));
        separation(&Posed::upright(shape, posed.centre), &posed, single(0.1), y)
    });
    gaps.map(|found| found.distance.to_f64()).fold(f64::INFINITY, f64::min)
}

/// A shape let down until it is about `gap` above the ground.
fn settled(ground: &Ground, draw: &mut Draw, gap: f64) -> Body {
    let centre = (draw.in_cube() * 2.0 + 5.0).with_y(5.0);
    let mut body = draw.body(0.6, centre);
    body.rotation = draw.pick(&[body.rotation, DQuat::IDENTITY, lying()]);
    let fall = ground.cast(body, -DVec3::Y, 20.0).unwrap().distance.to_f64();
    Body { centre: centre - DVec3::Y * (fall - gap), ..body }
}

#[test]
fn on_rough_ground_the_deepest_point_is_the_true_one_and_both_kinds_agree() {
    let mut draw = Draw::new(22);
    for (cell, relief) in [(1.0, 0.5), (0.25, 0.1), (0.25, 0.01)] {
        let count = (10.0 / cell) as usize + 1;
        let grid = Grid::new([count; 2], [cell; 2], |_, _| draw.between(0.0, relief));
        let ([field, mesh], triangles) = (grid.both(), grid.triangles());
        for _ in 0..400 {
            let gap = draw.pick(&[0.005, 0.0, -0.001]);
            let (body, travel) = (settled(&mesh, &mut draw, gap), DVec3::ZERO);
            let contacts = mesh.contacts(body, travel);
            let least = contacts.iter().map(Contact::gap).fold(f64::INFINITY, f64::min);
            let expected = nearest(body, &triangles);
            assert!((least - expected).abs() < 1e-3, "{expected} {body:?} {contacts:?}");
            assert_eq!(field.contacts(body, travel), contacts, "{body:?}");
        }
    }
}

#[test]
fn gently_curved_ground_gives_no_normal_steeper_than_itself() {
    let mut draw = Draw::new(23);
    for cell in [0.125, 1.0] {
        let count = (10.0 / cell) as usize + 1;
        // No slope is over 0.05.
        let grid = Grid::new([count; 2], [cell; 2], |x, z| 0.05 * x.sin() * z.sin());
        let ground: Ground = grid.mesh().into();
        for _ in 0..600 {
            let body = settled(&ground, &mut draw, -2e-4);
            let travel = draw.direction().with_y(0.0).normalize() * 0.17;
            for contact in ground.contacts(body, travel) {
                let blocks = -contact.normal.dot(travel) > contact.gap();
                assert!(contact.normal.y > 0.995 || !blocks, "{body:?} {travel} {contact:?}");
            }
        }
    }
}

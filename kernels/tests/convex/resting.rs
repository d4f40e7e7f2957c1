//! The patches on which shapes rest and roll.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DQuat, DVec3};
use isostep_kernels::convex::contact;
use isostep_kernels::narrow::Patch;
use isostep_kernels::shape::Kind;

use crate::bodies::{Body, Draw, floats, least, points, single, wide};

const SUNK: f64 = -1e-4;

/// Each has its top at y = 0.
fn floors() -> Vec<Body> {
    let corners = [[9.0, 0.0, -5.0], [-9.0, 0.0, -5.0], [0.0, 0.0, 10.0]].map(DVec3::from);
    let floors = [
        Body::cuboid([4.0, 1.0, 4.0]),
        Body::round(Kind::Cylinder, 1.0, 4.0),
        Body::round(Kind::Cone, 1.0, 4.0).turned(DQuat::from_rotation_x(PI)),
        Body::prism(5, 1.0, 4.0),
        Body::prism(500, 1.0, 4.0),
        Body::triangle(corners),
    ];
    floors.map(|floor| floor.standing(-DVec3::Y, 0.0)).to_vec()
}

fn patch(lower: &Body, upper: &Body) -> Patch {
    contact(&lower.posed(), &upper.posed(), single(0.02), floats(DVec3::Y)).unwrap()
}

/// The points, measured from the upper body's centre, are those expected.
fn assert_points(patch: &Patch, expected: &[DVec3], tolerance: f64) {
    let found = points(patch);
    let present = |point: &DVec3| found.iter().any(|found| found.0.distance(*point) < tolerance);
    assert!(
        found.len() == expected.len() && expected.iter().all(present),
        "{found:?} {expected:?}"
    );
}

#[test]
fn a_level_base_keeps_four_points_of_its_own_rim() {
    let mut draw = Draw::new(21);
    for floor in floors() {
        for kind in [Kind::Cylinder, Kind::Cone].repeat(20) {
            let wobble = DQuat::from_axis_angle(draw.direction(), draw.magnitude(1e-8, 3e-4));
            let turn = wobble * DQuat::from_rotation_y(draw.between(0.0, 6.3));
            let body = Body::round(kind, 0.6, 0.5).turned(turn).at(draw.in_cube());
            let patch = patch(&floor, &body.standing(DVec3::Y, SUNK));
            let spokes = [DVec3::X, DVec3::Z, -DVec3::X, -DVec3::Z];
            assert_points(&patch, &spokes.map(|spoke| turn * (spoke * 0.5).with_y(-0.6)), 2e-4);
            assert!(wide(patch.normal).distance(DVec3::Y) < 1e-6, "{floor:?} {patch:?}");
            assert!(patch.clearance.to_f64() > 1e-3, "{floor:?} {patch:?}");
        }
    }
}

#[test]
fn a_side_rests_on_both_ends_of_its_line() {
    let mut draw = Draw::new(22);
    for floor in floors() {
        for (kind, tilt) in [(Kind::Cylinder, 0.0), (Kind::Cone, 0.5_f64.atan2(1.2))].repeat(20) {
            let [heading, roll] = [(); 2].map(|()| DQuat::from_rotation_y(draw.between(0.0, 6.3)));
            let lying = heading * DQuat::from_rotation_z(FRAC_PI_2 + tilt);
            let body = Body::round(kind, 0.6, 0.5).turned(lying * roll).at(draw.in_cube());
            let patch = patch(&floor, &body.standing(DVec3::Y, SUNK));
            let top = DVec3::new(if kind == Kind::Cone { 0.0 } else { -0.5 }, 0.6, 0.0);
            assert_points(&patch, &[lying * DVec3::new(-0.5, -0.6, 0.0), lying * top], 1e-5);
            assert!(points(&patch).iter().all(|point| (point.1 - SUNK).abs() < 1e-5), "{patch:?}");
            assert_eq!(patch.clearance.to_f64() == 0.0, kind == Kind::Cone, "{patch:?}");
        }
    }
}

#[test]
fn a_tipped_rim_has_its_lowest_point_and_those_about_to_land() {
    let mut draw = Draw::new(23);
    for floor in floors() {
        for (tilt, count) in [(0.01, 4), (0.03, 3), (0.3, 1)].repeat(10) {
            let [heading, roll] = [(); 2].map(|()| DQuat::from_rotation_y(draw.between(0.0, 6.3)));
            let turn = heading * DQuat::from_rotation_z(tilt) * roll;
            let body = Body::round(Kind::Cylinder, 0.6, 0.5).turned(turn).standing(DVec3::Y, SUNK);
            let (patch, lowest) = (patch(&floor, &body), body.support(-DVec3::Y) - body.centre);
            assert_eq!(
                (patch.count, patch.clearance.to_f64()),
                (count, 0.0),
                "{floor:?} {patch:?}"
            );
            assert!(points(&patch).iter().any(|point| point.0.distance(lowest) < 1e-4));
            assert!((least(&patch) - SUNK).abs() < 1e-5, "{patch:?}");
        }
    }
}

#[test]
fn flat_ends_that_overhang_surround_the_middle_of_what_they_share() {
    let mut draw = Draw::new(24);
    let bodies = [
        Body::cuboid([0.5; 3]),
        Body::round(Kind::Cylinder, 0.5, 0.5),
        Body::round(Kind::Cylinder, 0.5, 0.6),
        Body::prism(6, 0.5, 0.55),
        Body::prism(300, 0.5, 0.5),
    ];
    for _ in 0..1000 {
        let [lower, upper] = [(); 2]
            .map(|()| draw.pick(&bodies).turned(DQuat::from_rotation_y(draw.between(0.0, 6.3))));
        let aside = draw.in_cube().with_y(0.0) * draw.pick(&[0.0, 1e-3, 0.3]);
        let patch = patch(&lower, &upper.clone().at(aside.with_y(1.0 + SUNK)));
        assert!(patch.count == 4 && wide(patch.normal).distance(DVec3::Y) < 1e-6, "{patch:?}");
        for angle in 0..16 {
            let way = DQuat::from_rotation_y(f64::from(angle) * PI / 8.0) * DVec3::X;
            let reaches = |point: &(DVec3, f64)| (point.0 + aside * 0.5).dot(way) > 0.1;
            assert!(points(&patch).iter().any(reaches), "{lower:?}\n{upper:?} {aside}\n{patch:?}");
        }
    }
}

#[test]
fn sides_that_run_together_share_two_points_and_crossed_ones_share_one() {
    let lying = DQuat::from_rotation_z(FRAC_PI_2);
    let ridge = Body::cuboid([2.0, 0.5, 0.5]).turned(DQuat::from_rotation_x(PI / 4.0));
    for lower in [Body::round(Kind::Cylinder, 2.0, 0.5).turned(lying), ridge] {
        let lower = lower.standing(-DVec3::Y, 0.0);
        for kind in [Kind::Cylinder, Kind::Capsule] {
            let ends = [DVec3::new(0.6, -0.3, 0.0), DVec3::new(-0.6, -0.3, 0.0)];
            let upper = Body::round(kind, 0.6, 0.3).turned(lying).standing(DVec3::Y, SUNK);
            assert_points(&patch(&lower, &upper), &ends, 1e-5);
            let askew = upper.clone().turned(DQuat::from_rotation_y(1e-3));
            assert_points(&patch(&lower, &askew), &ends, 1e-3);
            let crossed = upper.turned(DQuat::from_rotation_y(1.0));
            assert_points(&patch(&lower, &crossed), &[DVec3::Y * -0.3], 1e-5);
        }
    }
}

#[test]
fn no_vertex_of_a_hull_is_nearer_than_the_clearance_unless_it_is_in_the_patch() {
    let mut draw = Draw::new(25);
    let floor = Body::cuboid([4.0, 1.0, 4.0]).standing(-DVec3::Y, 0.0);
    for count in [12, 100, 3000] {
        let ball = Body::hull((0..count).map(|_| draw.direction() * 0.5));
        for _ in 0..40 {
            let body = ball.clone().turned(draw.rotation()).standing(DVec3::Y, SUNK);
            let patch = patch(&floor, &body);
            assert!((least(&patch) - SUNK).abs() < 1e-5, "{patch:?}");
            for corner in body.corners.iter().map(|&corner| body.rotation * corner) {
                let kept = points(&patch).iter().any(|point| point.0.distance(corner) < 1e-5);
                let height = (body.centre + corner).y;
                assert!(kept || height > patch.clearance.to_f64() + 3.0 * SUNK, "{patch:?}");
            }
        }
    }
}

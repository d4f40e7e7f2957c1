//! Poses whose points can be written down: shapes at rest, and the awkward ones for a capsule.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, SQRT_2};

use glam::{DQuat, DVec3};

use super::pair::{MARGIN, Pair};
use crate::support::{Draw, Shape};

/// How far a resting shape has sunk, in metres.
const SAG: f64 = 5e-4;

/// Checks a pair as given and then turned as a whole, which leaves it parallel only to rounding.
/// `places` are seen along the normal, from the first centre; each has a point within `near`.
#[track_caller]
fn holds(shapes: [Shape; 2], offset: DVec3, normal: DVec3, places: &[[f64; 3]], near: f64) {
    let mut draw = Draw::new(7);
    for round in 0..200 {
        let turn = if round == 0 { DQuat::IDENTITY } else { draw.rotation() };
        let pair = Pair::new(shapes.map(|shape| shape.turned(turn)), turn * offset, MARGIN);
        let contact = pair.contact().expect("the shapes touch");
        let about = format!("round {round}: {contact:?}");
        assert!(contact.normal.distance(turn * normal) < 2e-3, "{about}");
        assert_eq!(contact.points.len(), places.len(), "{about}");
        for &place in places {
            let found = contact.points.iter().any(|point| {
                let miss = turn.inverse() * (pair.offset + point.place) - DVec3::from(place);
                miss.reject_from(normal).length() < near && (point.separation + SAG).abs() < 1e-4
            });
            assert!(found, "nothing at {place:?} in {about}");
        }
    }
}

fn corners([x_low, x_high]: [f64; 2], [z_low, z_high]: [f64; 2]) -> [[f64; 3]; 4] {
    [[x_low, 0.0, z_low], [x_low, 0.0, z_high], [x_high, 0.0, z_low], [x_high, 0.0, z_high]]
}

fn above(x: f64, height: f64, z: f64) -> DVec3 {
    DVec3::new(x, height - SAG, z)
}

/// A capsule along x.
fn lying(half: f64, radius: f64) -> Shape {
    Shape::capsule(half, radius).turned(DQuat::from_rotation_z(FRAC_PI_2))
}

fn cube() -> Shape {
    Shape::cuboid([0.5; 3])
}

fn slab() -> Shape {
    Shape::cuboid([4.0, 0.5, 4.0])
}

#[test]
fn a_box_on_a_wider_one_rests_on_its_corners() {
    let places = corners([0.5, 1.5], [-2.5, -1.5]);
    holds([slab(), cube()], above(1.0, 1.0, -2.0), DVec3::Y, &places, 1e-4);
}

#[test]
fn a_box_on_a_narrower_one_rests_on_that_ones_corners() {
    holds(
        [cube(), slab()],
        above(1.0, 1.0, -2.0),
        DVec3::Y,
        &corners([-0.5, 0.5], [-0.5, 0.5]),
        1e-4,
    );
}

#[test]
fn staggered_boxes_rest_on_the_corners_of_their_overlap() {
    holds([cube(); 2], above(0.5, 1.0, 0.0), DVec3::Y, &corners([0.0, 0.5], [-0.5, 0.5]), 1e-4);
}

#[test]
fn flush_boxes_rest_on_their_corners_despite_a_slight_twist() {
    for twist in [0.0, 1e-6, 1e-5, -1e-4, 1e-3, -1e-2] {
        let shapes = [cube(), cube().turned(DQuat::from_rotation_y(twist))];
        let places = corners([-0.5, 0.5], [-0.5, 0.5]);
        holds(shapes, above(0.0, 1.0, 0.0), DVec3::Y, &places, 1e-4 + twist.abs());
    }
}

#[test]
fn a_long_lath_on_another_rests_on_both_of_its_sides() {
    let lath = Shape::cuboid([7.0, 0.005, 0.005]);
    let twisted = lath.turned(DQuat::from_rotation_y(5e-5));
    let places = corners([-7.0, 7.0], [-0.005, 0.005]);
    let pair = Pair::new([lath, twisted], above(0.0, 0.01, 0.0), MARGIN);
    let points = pair.contact().unwrap().points;
    assert_eq!(points.len(), 4, "{points:?}");
    for place in places.map(DVec3::from) {
        let near = |at: DVec3| (at - place).with_y(0.0).length() < 1e-3;
        assert!(points.iter().any(|point| near(point.place)), "nothing at {place} in {points:?}");
    }
}

#[test]
fn a_box_on_its_edge_rests_on_the_ends_of_that_edge() {
    let shapes = [slab(), cube().turned(DQuat::from_rotation_z(FRAC_PI_4))];
    let places = [[1.0, 0.0, -0.5], [1.0, 0.0, 0.5]];
    holds(shapes, above(1.0, 0.5 + 0.5 * SQRT_2, 0.0), DVec3::Y, &places, 1e-4);
}

#[test]
fn crossed_edges_touch_at_one_point() {
    let shapes = [DQuat::from_rotation_x(FRAC_PI_4), DQuat::from_rotation_z(FRAC_PI_4)]
        .map(|turn| cube().turned(turn));
    holds(shapes, above(0.2, SQRT_2, 0.3), DVec3::Y, &[[0.2, 0.0, 0.0]], 1e-4);
}

#[test]
fn long_rods_that_cross_at_a_slight_angle_touch_where_their_edges_do() {
    let rod = Shape::cuboid([5.0, 0.005, 0.005]).turned(DQuat::from_rotation_x(FRAC_PI_4));
    let shapes = [rod, rod.turned(DQuat::from_rotation_y(4e-3))];
    holds(shapes, above(0.0, 0.01 * SQRT_2, 0.0), DVec3::Y, &[[0.0; 3]], 1e-2);
}

#[test]
fn a_standing_capsule_rests_on_one_point() {
    let shapes = [slab(), Shape::capsule(0.6, 0.3)];
    holds(shapes, above(1.0, 1.4, 2.0), DVec3::Y, &[[1.0, 0.0, 2.0]], 1e-4);
}

#[test]
fn a_lying_capsule_rests_on_its_ends() {
    let places = [[0.4, 0.0, 2.0], [1.6, 0.0, 2.0]];
    holds([slab(), lying(0.6, 0.3)], above(1.0, 0.8, 2.0), DVec3::Y, &places, 1e-4);
}

#[test]
fn a_long_capsule_rests_on_the_edges_of_a_small_box() {
    let places = [[-0.5, 0.0, 0.2], [0.5, 0.0, 0.2]];
    holds([cube(), lying(20.0, 0.1)], above(7.0, 0.6, 0.2), DVec3::Y, &places, 1e-3);
}

#[test]
fn an_overhanging_capsule_rests_on_one_end_and_the_edge() {
    let places = [[3.0, 0.0, 0.0], [4.0, 0.0, 0.0]];
    holds([slab(), lying(0.75, 0.2)], above(3.75, 0.7, 0.0), DVec3::Y, &places, 1e-4);
}

#[test]
fn a_capsule_along_an_edge_rests_on_both_ends_of_it() {
    for degrees in [0.0, 0.01, 1.0, 5.0, 7.9, 8.2, 20.0, 45.0, 85.0, 90.0] {
        for twist in [0.0, 2e-5] {
            let normal = DQuat::from_rotation_x(f64::to_radians(degrees)) * DVec3::Y;
            let offset = DVec3::new(0.3, 0.5, 0.5) + normal * (0.2 - SAG);
            let capsule = lying(2.0, 0.2).turned(DQuat::from_rotation_y(twist));
            holds([cube(), capsule], offset, normal, &[[-0.5, 0.5, 0.5], [0.5; 3]], 1e-3);
        }
    }
}

#[test]
fn a_cap_near_a_corner_is_pushed_straight_away_from_it() {
    let normal = DVec3::new(1.0, 2.0, 3.0).normalize();
    for axis in [DVec3::X, DVec3::Y, normal, DVec3::new(1.0, -1.0, 0.5).normalize()] {
        let capsule = Shape::capsule(5.0, 0.2).turned(DQuat::from_rotation_arc(DVec3::Y, axis));
        let offset = DVec3::splat(0.5) + normal * (0.2 - SAG) + axis * 5.0;
        holds([cube(), capsule], offset, normal, &[[0.5; 3]], 1e-4);
    }
}

#[test]
fn parallel_capsules_rest_on_the_ends_of_their_overlap() {
    let (shapes, places) =
        ([lying(1.0, 0.3), lying(0.8, 0.2)], [[-0.3, 0.0, 0.0], [1.0, 0.0, 0.0]]);
    holds(shapes, above(0.5, 0.5, 0.0), DVec3::Y, &places, 1e-4);
}

#[test]
fn crossed_capsules_touch_at_one_point() {
    let shapes = [lying(1.0, 0.3), lying(0.8, 0.2).turned(DQuat::from_rotation_y(FRAC_PI_2))];
    holds(shapes, above(0.5, 0.5, 0.3), DVec3::Y, &[[0.5, 0.0, 0.0]], 1e-4);
}

#[test]
fn coincident_shapes_part_as_nearly_along_the_hint_as_they_can() {
    let (ball, upright, hint) =
        (Shape::sphere(0.5), Shape::capsule(1.0, 0.5), DVec3::new(3.0, 5.0, -4.0));
    for (shapes, expected) in [
        ([ball, ball], hint),
        ([upright, ball], hint.with_y(0.0)),
        ([upright, upright], hint.with_y(0.0)),
        ([upright, lying(1.0, 0.5)], -DVec3::Z),
    ] {
        let contact = Pair::new(shapes, DVec3::ZERO, MARGIN).contact_towards(hint).unwrap();
        assert!(contact.normal.distance(expected.normalize()) < 1e-6, "{shapes:?}: {contact:?}");
        assert!((contact.deepest().separation + 1.0).abs() < 1e-6, "{shapes:?}: {contact:?}");
    }
    let along = Pair::new([upright; 2], DVec3::ZERO, MARGIN).contact_towards(DVec3::Y).unwrap();
    assert!(along.normal.y.abs() < 1e-6 && along.normal.is_normalized(), "{along:?}");
}

#[test]
fn clearance_is_the_gap_of_the_nearest_point_left_out() {
    let tilt = 0.05_f64;
    let turn = DQuat::from_rotation_z(tilt);
    for (shape, count) in [(cube(), 2), (lying(0.5, 0.25), 1)] {
        let shape = shape.turned(turn);
        let height = 0.5 + shape.core_reach(DVec3::Y) + shape.radius;
        let contact = Pair::new([slab(), shape], DVec3::Y * height, MARGIN).contact().unwrap();
        assert_eq!(contact.points.len(), count, "{contact:?}");
        assert!((contact.clearance - tilt.sin()).abs() < 1e-5, "{contact:?}");
    }
}

#[test]
fn a_box_does_not_catch_on_a_ledge_that_it_falls_past() {
    let mut draw = Draw::new(3);
    for _ in 0..2000 {
        let askew = DQuat::from_axis_angle(draw.direction(), draw.magnitude(1e-7, 1e-4));
        let offset = DVec3::new(1.01, 1.05, draw.between(-0.9, 0.9));
        let contact = Pair::new([cube(), cube().turned(askew)], offset, 0.2).contact();
        assert!(contact.as_ref().is_none_or(|found| found.normal.y < 0.9999), "{contact:?}");
    }
}

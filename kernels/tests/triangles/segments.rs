//! The closest points of a segment and a triangle, branch by branch.

use isostep_kernels::triangles::{Closest, Lie, closest_points};

use crate::support::*;

const FLOOR: [DVec3; 3] = [DVec3::ZERO, dvec3(0.0, 0.0, 4.0), dvec3(4.0, 0.0, 0.0)];

fn closest(segment: [DVec3; 2], triangle: [DVec3; 3]) -> Closest {
    closest_points(segment.map(offset), triangle.map(offset))
}

#[track_caller]
fn assert_answer(found: Closest, lie: Lie, distance: f64, normal: Option<DVec3>) {
    assert_eq!(found.lie, lie);
    assert_near(found.distance.to_f64(), distance, 2e-6);
    assert_eq!(found.normal.is_some(), normal.is_some());
    if let Some(normal) = normal {
        assert!(doubles(found.normal.unwrap()).distance(normal.normalize()) < 1e-6, "{found:?}");
    }
}

#[test]
fn a_point_is_nearest_the_face_an_edge_or_a_corner() {
    let from = |x, y, z| closest([dvec3(x, y, z); 2], FLOOR);
    assert_answer(from(1.0, -2.0, 1.0), Lie::Point, 2.0, Some(-DVec3::Y));
    assert_answer(from(1.0, 4.0, -3.0), Lie::Point, 5.0, Some(dvec3(0.0, 4.0, -3.0)));
    assert_answer(from(6.0, 2.0, -1.0), Lie::Point, 3.0, Some(dvec3(2.0, 2.0, -1.0)));
    assert_eq!(point(from(6.0, 2.0, -1.0).on_triangle), FLOOR[2]);
}

#[test]
fn a_point_is_a_metre_from_a_kilometre_long_segment() {
    let (ends, at) = ([dvec3(-500.0, 0.0, 0.0), dvec3(500.0, 0.0, 0.0)], dvec3(100.0, 1.0, 0.0));
    let as_edge = closest([at; 2], [ends[0], ends[1], dvec3(0.0, -1.0, 0.0)]);
    assert_answer(as_edge, Lie::Point, 1.0, Some(DVec3::Y));
    assert_answer(closest(ends, [at; 3]), Lie::Sliver, 1.0, Some(-DVec3::Y));
    assert_eq!(point(as_edge.on_triangle), dvec3(100.0, 0.0, 0.0));
}

#[test]
fn a_parallel_segment_is_as_far_as_its_plane_or_an_edge() {
    let level = |from: [f64; 2], to: [f64; 2]| {
        closest([dvec3(from[0], 3.0, from[1]), dvec3(to[0], 3.0, to[1])], FLOOR)
    };
    for (from, to) in
        [([1.0, 1.0], [2.0, 1.0]), ([-9.0, 1.0], [1.0, 1.0]), ([-9.0, 1.0], [9.0, 1.0])]
    {
        assert_answer(level(from, to), Lie::Parallel, 3.0, Some(DVec3::Y));
    }
    assert_answer(
        level([-9.0, -4.0], [9.0, -4.0]),
        Lie::Parallel,
        5.0,
        Some(dvec3(0.0, 3.0, -4.0)),
    );
}

#[test]
fn a_piercing_segment_gives_the_crossing() {
    let found = closest([dvec3(0.0, 1.0, 1.0), dvec3(4.0, -3.0, 1.0)], FLOOR);
    assert_answer(found, Lie::Piercing, 0.0, None);
    assert_eq!([found.on_segment, found.on_triangle].map(point), [dvec3(1.0, 0.0, 1.0); 2]);
}

#[test]
fn either_end_can_be_nearest() {
    let (low, high) = (dvec3(1.0, 0.5, 1.0), dvec3(9.0, 2.0, 1.0));
    for segment in [[low, high], [high, low]] {
        let found = closest(segment, FLOOR);
        assert_answer(found, Lie::End, 0.5, Some(DVec3::Y));
        assert_eq!(point(found.on_segment), low);
    }
}

#[test]
fn a_segment_that_passes_an_edge_is_nearest_that_edge() {
    let found = closest([dvec3(1.0, 3.0, 1.0), dvec3(1.0, -1.0, -3.0)], FLOOR);
    assert_answer(found, Lie::Edge, 2.0_f64.sqrt(), Some(dvec3(0.0, 1.0, -1.0)));
    assert_eq!(point(found.on_triangle), DVec3::X);
}

#[test]
fn a_segment_that_touches_has_no_normal() {
    let on_face = dvec3(1.0, 0.0, 1.0);
    let across_edge = [dvec3(1.0, 0.0, -1.0), dvec3(-1.0, 0.0, 2.0)];
    for segment in [[on_face; 2], [on_face, on_face + DVec3::Y], across_edge] {
        assert_answer(closest(segment, FLOOR), Lie::Touching, 0.0, None);
    }
}

#[test]
fn a_sliver_is_taken_as_its_edges() {
    let segment = [dvec3(30.0, 2.0, -1.0), dvec3(30.0, 2.0, 1.0)];
    for third in [dvec3(50.0, 0.0, 0.0), DVec3::ZERO] {
        let sliver = [DVec3::ZERO, dvec3(100.0, 0.0, 1.0 / RAW), third];
        assert_answer(closest(segment, sliver), Lie::Sliver, 2.0, Some(DVec3::Y));
    }
}

#[test]
fn distances_match_brute_force_from_a_millimetre_to_a_hundred_kilometres() {
    let mut draw = Draw::new(1);
    for round in 0..6000 {
        let [wide, long] = [(); 2].map(|()| draw.pick(&[1e-3, 1.0, 100.0, 1e5]));
        let mut triangle = [(); 3].map(|()| draw.in_cube() * wide);
        if round % 4 == 0 {
            triangle[2] = triangle[0].lerp(triangle[1], 0.3) + draw.in_cube() * 1e-4;
        }
        let from = triangle[0].lerp(triangle[1], draw.between(0.0, 1.0)) + draw.in_cube() * long;
        let along = (triangle[1] - triangle[0]).normalize() + draw.in_cube() * 1e-6;
        let towards = if round % 3 == 0 { along } else { draw.in_cube() * 2.0 };
        let stored = |at: DVec3| point(offset(at));
        let (segment, triangle) = ([from, from + towards * long].map(stored), triangle.map(stored));
        let found = closest(segment, triangle);
        let distance = found.distance.to_f64();
        let tolerance = 3e-6;
        assert_near(distance, segment_distance(segment, triangle), tolerance);
        assert_near(point(found.on_segment).distance(point(found.on_triangle)), distance, 3e-6);
        let astray = distance_to_triangle(point(found.on_triangle), triangle);
        assert!(astray < tolerance, "{astray} {segment:?} {triangle:?} {found:?}");
    }
}

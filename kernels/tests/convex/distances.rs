//! Signed distances and their normals.

use glam::{DQuat, DVec3};
use isostep_kernels::convex::{Separation, separation};
use isostep_kernels::shape::Kind;

use crate::bodies::{Body, Draw, SOLIDS, TRIANGLE, brute_force, floats, gap, pairs, single, wide};

fn separate(a: &Body, b: &Body) -> Separation {
    separation(&a.posed(), &b.posed(), single(1e6), floats(DVec3::Y)).unwrap()
}

/// Everything is measured in shares of `size`.
fn assert_right(a: &Body, b: &Body, size: f64, search: bool) {
    let found = separate(a, b);
    let (distance, normal) = (found.distance.to_f64(), wide(found.normal));
    let context = || format!("{a:?}\n{b:?}\n{found:?}");
    assert!((normal.length() - 1.0).abs() < 1e-5, "{}", context());
    // A face may be preferred by a thousandth of the thinner shape.
    let shortfall = (distance - gap(a, b, normal)) / size;
    assert!((-2e-5..1.1e-3).contains(&shortfall), "{shortfall} {}", context());
    let [first, second] = found.points.map(wide);
    let (off, slack) = (a.distance(first).max(b.distance(second)), 3e-4 * size + 1e-5);
    assert!(off < slack, "{off} off {}", context());
    if distance > 0.0 {
        assert!(first.distance(second) < distance + slack, "{}", context());
    } else if search {
        let best = brute_force(a, b, &[normal], 2);
        assert!(best < distance + 3e-4 * size, "{best} is better {}", context());
    }
}

#[test]
fn distances_are_proved_by_their_points_and_depths_by_brute_force() {
    let (mut draw, mut count) = (Draw::new(1), 0);
    for kinds in pairs() {
        draw.for_poses(kinds, 1.0, 1200, |a, b| {
            count += 1;
            assert_right(a, b, 1.0, count % 7 == 0);
        });
    }
}

#[test]
fn accuracy_is_in_proportion_from_millimetres_to_hundreds_of_metres() {
    let (mut draw, mut count) = (Draw::new(2), 0);
    for size in [4e-3, 500.0] {
        for kinds in pairs() {
            draw.for_poses(kinds, size, 200, |a, b| {
                count += 1;
                assert_right(a, b, size, count % 7 == 0);
            });
        }
    }
}

#[test]
fn shapes_beyond_the_limit_give_nothing() {
    let mut draw = Draw::new(3);
    for kinds in pairs() {
        draw.for_poses(kinds, 1.0, 100, |a, b| {
            let distance = separate(a, b).distance.to_f64();
            let within = |limit: f64| {
                separation(&a.posed(), &b.posed(), single(limit), floats(DVec3::Y)).is_some()
            };
            assert!(within(distance + 1e-4) && !within(distance - 1e-4), "{a:?}\n{b:?}");
        });
    }
}

#[test]
fn a_flat_face_gives_exactly_its_own_normal() {
    let mut draw = Draw::new(4);
    let corners = [[9.0, 0.0, -5.0], [-9.0, 0.0, -5.0], [0.0, 0.0, 10.0]].map(DVec3::from);
    let floors = [
        Body::cuboid([4.0, 1.0, 4.0]),
        Body::round(Kind::Cylinder, 1.0, 4.0),
        Body::round(Kind::Cone, 1.0, 4.0).turned(DQuat::from_rotation_x(std::f64::consts::PI)),
        Body::prism(7, 1.0, 4.0),
        Body::triangle(corners),
    ];
    for (floor, kind) in floors.iter().flat_map(|floor| SOLIDS.map(|kind| (floor, kind))) {
        for _ in 0..60 {
            let (frame, turns) = (draw.rotation(), [DQuat::IDENTITY, draw.rotation()]);
            let (floor, up) = (floor.clone().turned(frame), frame * DVec3::Y);
            let height = draw.pick(&[-1e-4, 0.0, 1e-6, 1e-4, 0.02]);
            let body = draw.body(kind, 1.0).turned(frame * draw.pick(&turns)).at(draw.in_cube());
            let body = body.standing(up, floor.support(up).dot(up) + height);
            for found in [separate(&floor, &body), separate(&body, &floor).flipped()] {
                assert!(wide(found.normal).distance(up) < 2e-6, "{floor:?}\n{body:?}\n{found:?}");
                assert!((found.distance.to_f64() - height).abs() < 2e-5, "{body:?}\n{found:?}");
            }
        }
    }
}

#[test]
fn a_curved_side_gives_the_normal_of_its_line() {
    let mut draw = Draw::new(5);
    for round in [Kind::Cylinder, Kind::Cone].repeat(200) {
        let (side, spin) = (Body::round(round, 2.0, 1.0), draw.between(0.0, 6.3));
        let spin = DQuat::from_rotation_y(spin);
        let (point, normal) = match round {
            Kind::Cone => (DVec3::X * 0.5, DVec3::new(4.0, 1.0, 0.0).normalize()),
            _ => (DVec3::X, DVec3::X),
        };
        let (point, normal) = (spin * point, spin * normal);
        // Another side or a box's edge lies across it, or a corner points at it.
        let lying = DQuat::from_axis_angle(normal, draw.between(0.0, 6.3))
            * DQuat::from_rotation_arc(DVec3::X, normal);
        let cube = Body::cuboid([0.3; 3]);
        let (other, depth) = match draw.below(4) {
            0 => (Body::round(Kind::Cylinder, 0.5, 0.3), 0.3),
            1 => (Body::round(Kind::Capsule, 0.5, 0.3), 0.3),
            2 => (cube.turned(DQuat::from_rotation_y(45_f64.to_radians())), 0.18_f64.sqrt()),
            _ => (
                cube.turned(DQuat::from_rotation_arc(DVec3::ONE.normalize(), DVec3::X)),
                0.27_f64.sqrt(),
            ),
        };
        let other =
            other.turned(lying).at(point + normal * (depth + draw.pick(&[-1e-4, 0.0, 0.01])));
        let found = separate(&side, &other);
        assert!(wide(found.normal).distance(normal) < 5e-5, "{side:?}\n{other:?}\n{found:?}");
    }
}

#[test]
fn coincident_shapes_part_along_the_hint() {
    let bodies = [
        Body::sphere(0.0),
        Body::sphere(0.5),
        Body::round(Kind::Capsule, 1.0, 0.5),
        Body::cuboid([0.5; 3]),
        Body::round(Kind::Cylinder, 1.0, 0.5),
    ];
    let mut draw = Draw::new(6);
    for body in bodies.iter().cycle().take(100) {
        let hint = draw.direction();
        let found = separation(&body.posed(), &body.posed(), single(0.0), floats(hint)).unwrap();
        assert!(wide(found.normal).dot(hint) > -1e-6, "{body:?} {hint} {found:?}");
        let width = if body.size() == 0.0 { 0.0 } else { 1.0 };
        assert!((found.distance.to_f64() + width).abs() < 1e-5, "{body:?} {found:?}");
    }
}

#[test]
fn triangles_with_no_area_act_as_segments_and_points() {
    let mut draw = Draw::new(7);
    for kind in SOLIDS.repeat(50) {
        let (body, from) = (draw.body(kind, 1.0).turned(draw.rotation()), draw.in_cube());
        let to = if draw.below(2) == 0 { from } else { draw.in_cube() };
        let triangle = Body::triangle([from, to, from.midpoint(to)]);
        let found = separate(&triangle, &body);
        let (distance, normal) = (found.distance.to_f64(), wide(found.normal));
        assert!((gap(&triangle, &body, normal) - distance).abs() < 3e-4, "{body:?} {found:?}");
        assert!(brute_force(&triangle, &body, &[normal], 1) < distance + 1e-4, "{body:?}");
    }
}

#[test]
fn supports_and_bounds_match_their_formulas() {
    let mut draw = Draw::new(8);
    for kind in [&SOLIDS[..], &[TRIANGLE]].concat().repeat(100) {
        let body = draw.body(kind, 1.0).turned(draw.rotation()).at(draw.in_cube());
        let (posed, direction) = (body.posed(), draw.direction());
        let found = wide(posed.support(floats(direction)));
        assert!((found - body.support(direction)).dot(direction).abs() < 1e-6, "{body:?}");
        let reach = |axis: DVec3| (body.support(axis) - body.centre).dot(axis);
        let needed = DVec3::from(DVec3::AXES.map(|axis| reach(axis).max(reach(-axis))));
        assert!(wide(posed.half_extents()).abs_diff_eq(needed, 2e-6), "{body:?}");
    }
}

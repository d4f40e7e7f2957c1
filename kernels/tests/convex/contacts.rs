//! Patches in any pose, and for fast pairs.

use glam::{DQuat, DVec3};
use isostep_kernels::convex::{is_beyond, manifold, separation, sweep};
use isostep_kernels::narrow::{Patch, Patches};
use isostep_kernels::shape::Kind;
use isostep_kernels::target::Approach;

use crate::bodies::{
    Body, Draw, SOLIDS, TRIANGLE, at_rest, floats, gap, least, meet, pairs, points, single, wide,
};

const MARGIN: f64 = 0.05;

fn assert_on_both(a: &Body, b: &Body, patch: &Patch, distance: f64) {
    let (normal, context) = (wide(patch.normal), || format!("{a:?}\n{b:?}\n{distance} {patch:?}"));
    assert!((least(patch) - distance).abs() < 1e-3, "{}", context());
    assert!((gap(a, b, normal) - distance).abs() < 1e-3, "{}", context());
    assert!(patch.clearance.to_f64() >= 0.0, "{}", context());
    for (point, gap) in points(patch) {
        let off = b.distance(point).max(a.distance(point - normal * gap));
        assert!(off < 1e-3 && gap <= MARGIN + 1e-6, "{off} off {}", context());
    }
}

#[test]
fn manifolds_lie_on_both_shapes_and_hold_the_deepest_point() {
    let mut draw = Draw::new(11);
    for kinds in pairs() {
        draw.for_poses(kinds, 1.0, 2000, |a, b| {
            let (first, second) = (a.posed(), b.posed());
            if let Some(found) = separation(&first, &second, single(MARGIN), floats(DVec3::Y)) {
                let patch = manifold(&first, &second, &found, single(MARGIN));
                assert_on_both(a, b, &patch, found.distance.to_f64());
            }
        });
    }
}

#[test]
fn special_routines_agree_with_the_general_search() {
    let mut draw = Draw::new(12);
    for kinds in pairs().filter(|kinds| kinds[1] > Kind::Box && kinds[1] != TRIANGLE) {
        let count = if kinds[1] == Kind::Cylinder { 8000 } else { 600 };
        draw.for_poses(kinds, 1.0, count, |a, b| {
            let found = separation(&a.posed(), &b.posed(), single(1e3), floats(DVec3::Y)).unwrap();
            let distance = found.distance.to_f64();
            match meet(a, b, &at_rest(MARGIN)) {
                Some(touch) => assert_on_both(a, b, &touch.patch, distance),
                None => assert!(distance > MARGIN - 1e-4, "{a:?}\n{b:?}"),
            }
        });
    }
}

#[test]
fn the_quick_test_passes_over_only_pairs_with_no_contact_and_all_that_are_well_apart() {
    let (mut draw, mut passed_over) = (Draw::new(14), 0);
    for kinds in pairs().filter(|kinds| kinds[1] > Kind::Box && kinds[1] != TRIANGLE) {
        draw.for_poses(kinds, 1.0, 600, |a, b| {
            let found = separation(&a.posed(), &b.posed(), single(1e3), floats(DVec3::Y)).unwrap();
            let distance = found.distance.to_f64();
            for margin in [1.0, 3e-3, 1.1e-3, 0.0].map(|less| (distance - less).max(0.0)) {
                if is_beyond(&a.posed(), &b.posed(), single(margin)) {
                    assert!(meet(a, b, &at_rest(margin + 5e-5)).is_none(), "{a:?}\n{b:?}");
                    passed_over += 1;
                } else {
                    assert!(distance < margin + 2e-3, "{a:?}\n{b:?}");
                }
            }
        });
    }
    assert!(passed_over > 1000, "{passed_over}");
}

#[test]
fn a_rim_meets_an_edge_and_a_corner_of_a_box_along_their_common_normal() {
    let mut draw = Draw::new(13);
    let cuboid = Body::cuboid([1.0, 0.8, 0.6]);
    for _ in 0..500 {
        let at_edge = draw.below(2) == 0;
        let parts = [(); 3].map(|()| draw.between(0.3, 1.0));
        let normal = (DVec3::from(parts) * DVec3::new(1.0, 1.0, f64::from(!at_edge))).normalize();
        let point = if at_edge { DVec3::new(1.0, 0.8, 0.1) } else { cuboid.core() };
        let tilt = DQuat::from_rotation_x(draw.between(0.3, 1.2));
        let turn = DQuat::from_rotation_arc(DVec3::Y, normal)
            * DQuat::from_rotation_y(draw.between(0.0, 6.3));
        let cylinder = Body::round(Kind::Cylinder, 0.5, 0.4).turned(turn * tilt);
        let height = draw.pick(&[0.0, 0.002, 0.03]);
        let centre = point + normal * height - cylinder.support(-normal);
        let cylinder = cylinder.at(centre);
        let patch = meet(&cuboid, &cylinder, &at_rest(MARGIN)).unwrap().patch;
        assert_on_both(&cuboid, &cylinder, &patch, height);
        assert!((least(&patch) - height).abs() < 2.1e-4, "{patch:?}");
        // Only the common normal has the whole gap. At a touch, a face may be preferred by 0.2 mm.
        let allowed = if height == 0.0 { 2.1e-4 } else { 5e-5 };
        assert!(
            gap(&cuboid, &cylinder, wide(patch.normal)) > height - allowed,
            "{normal} {patch:?}"
        );
    }
}

#[test]
fn a_resting_rim_has_a_steady_normal_on_any_edge_side_or_rim() {
    let mut draw = Draw::new(18);
    let mut errors = Vec::new();
    for other in [Kind::Box, Kind::Cylinder, Kind::Cone, Kind::Hull] {
        for round in [Kind::Cylinder, Kind::Cone].repeat(250) {
            let a = draw.body(other, 1.0).turned(draw.rotation());
            let b = draw.body(round, 1.0).turned(draw.rotation()).at(draw.direction() * 4.0);
            let travel = -b.centre * 2.0;
            let Some((share, exact)) = sweep(&a.posed(), &b.posed(), floats(travel)) else {
                continue;
            };
            let normal = wide(exact.normal);
            let b = b.clone().at(b.centre + travel * share.to_f64() - normal * 1e-4);
            let patch = meet(&a, &b, &at_rest(MARGIN)).unwrap().patch;
            errors.push(wide(patch.normal).distance(normal));
        }
    }
    errors.sort_by(f64::total_cmp);
    // The rest are near ties, in which a face is preferred.
    let most = errors[errors.len() * 95 / 100];
    println!("{:?}", [50, 80, 90, 95, 98, 99].map(|i| errors[errors.len() * i / 100]));
    assert!(errors.len() > 1500 && most < 2e-3, "{most}");
}

#[test]
fn boxes_that_are_nearest_at_their_corners_have_a_contact() {
    let (a, b) = (Body::cuboid([0.5; 3]), Body::cuboid([0.4; 3]).at([0.91; 3]));
    let patch = meet(&a, &b, &at_rest(MARGIN)).unwrap().patch;
    assert_on_both(&a, &b, &patch, 0.01 * 3_f64.sqrt());
}

#[test]
fn a_box_of_any_size_touches_as_a_small_one_does() {
    let mut draw = Draw::new(14);
    let floor = Body::cuboid([1e5, 1e5, 1e5]);
    for kind in SOLIDS.repeat(10) {
        let place = DVec3::new(draw.between(-9e4, 9e4), 0.0, draw.between(-9e4, 9e4));
        let body = draw.body(kind, 1.0).turned(draw.rotation()).at(place);
        let body = body.standing(DVec3::Y, 1e5 - 1e-3);
        let mut patches = Patches::default();
        floor.target().patches(&body.probe(), &at_rest(MARGIN), &mut patches);
        let patch = patches.finish()[0].patch;
        assert!((least(&patch) + 1e-3).abs() < 1e-5, "{body:?} {patch:?}");
        assert!(wide(patch.normal).distance(DVec3::Y) < 2e-7, "{patch:?}");
        assert!(points(&patch).iter().all(|point| body.distance(body.centre + point.0) < 1e-5));
    }
}

#[test]
fn a_probe_may_be_larger_than_its_target() {
    let mut draw = Draw::new(15);
    for (kind, half) in SOLIDS.into_iter().flat_map(|kind| [(kind, 3.0), (kind, 50.0)]) {
        let (body, turn) = (draw.body(kind, 1.0), draw.rotation());
        let normal = turn * DVec3::Y;
        let slab = Body::cuboid([half; 3]).turned(turn).at(draw.in_cube());
        let slab = slab.standing(normal, body.support(normal).dot(normal) - 1e-3);
        let mut patches = Patches::default();
        body.target().patches(&slab.probe(), &at_rest(MARGIN), &mut patches);
        let mut patch = patches.finish()[0].patch;
        patch.points.iter_mut().for_each(|point| *point += floats(slab.centre).with(single(0.0)));
        assert_on_both(&body, &slab, &patch, -1e-3);
    }
}

/// A shape of 5 cm that comes along x at 300 m/s for a sixtieth of a second, passing `above` an
/// obstacle or else through it, and the share of its travel at which the patch would stop it.
fn fly_past(draw: &mut Draw, kinds: [Kind; 2], above: f64) -> (Body, Body, Option<f64>) {
    let travel = DVec3::X * 5.0;
    let obstacle = draw.body(kinds[0], 0.5).turned(draw.rotation());
    let shot = draw.body(kinds[1], 0.05).turned(draw.rotation());
    let middle = |body: &Body| body.support(DVec3::Y).midpoint(body.support(-DVec3::Y));
    let aim = if above > 0.0 {
        obstacle.support(DVec3::Y) + DVec3::Y * above - shot.support(-DVec3::Y)
    } else {
        middle(&obstacle) - middle(&shot)
    };
    let shot = shot.at(aim - travel * draw.between(0.3, 0.8));
    let approach = Approach { travel: floats(travel), ..at_rest(0.02) };
    let stop = meet(&obstacle, &shot, &approach).and_then(|touch| {
        let closing = -wide(touch.patch.normal).dot(travel);
        (closing > least(&touch.patch)).then(|| least(&touch.patch) / closing)
    });
    (obstacle, shot, stop)
}

#[test]
fn a_fast_shape_is_not_stopped_by_one_that_it_misses_by_a_centimetre() {
    let mut draw = Draw::new(16);
    for kinds in SOLIDS.into_iter().flat_map(|first| SOLIDS.map(|second| [first, second])) {
        for _ in 0..30 {
            let (obstacle, shot, stop) = fly_past(&mut draw, kinds, 0.01);
            assert_eq!(stop, None, "{obstacle:?}\n{shot:?}");
        }
    }
}

#[test]
fn a_fast_shape_is_stopped_where_it_lands() {
    let mut draw = Draw::new(17);
    for kinds in SOLIDS.into_iter().flat_map(|first| SOLIDS.map(|second| [first, second])) {
        for _ in 0..30 {
            let (obstacle, shot, stop) = fly_past(&mut draw, kinds, 0.0);
            let stop = stop.unwrap_or_else(|| panic!("{obstacle:?}\n{shot:?}"));
            let landed = shot.clone().at(shot.centre + DVec3::X * 5.0 * stop);
            let found =
                separation(&obstacle.posed(), &landed.posed(), single(9.0), floats(DVec3::Y));
            let distance = found.unwrap().distance.to_f64();
            assert!(distance.abs() < 2e-3, "{distance} {obstacle:?}\n{shot:?}");
        }
    }
}

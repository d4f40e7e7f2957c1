//! Bad queries are refused by name, and extreme ones are answered.

use crate::support::*;
use crate::zoo::zoo;

#[track_caller]
fn assert_refused(query: &Query, field: &str) {
    // An empty world checks as much as a full one.
    for world in [CollisionWorld::new(), alone([0, 0, 0], ShapeDef::sphere(1))] {
        let error = world.nearest(query).unwrap_err();
        assert_eq!(error.field(), Some(field), "{error}");
        assert_eq!((world.any(query), world.all(query)), (Err(error.clone()), Err(error)));
    }
}

#[test]
fn a_bad_number_names_its_field() {
    let (ball, zero) = (|| ShapeDef::sphere(1), [0; 3]);
    for bad in [f64::NAN, f64::INFINITY, -8.1e9, 1e300].map(|bad| [0.0, bad, 0.0]) {
        assert_refused(&Query::ray(bad, DOWN, 1), "origin");
        assert_refused(&Query::cast(ball(), bad, DOWN, 1), "origin");
        assert_refused(&Query::overlap(ball(), bad), "position");
        assert_refused(&Query::point(bad), "position");
        assert_refused(&Query::closest(bad, 1), "position");
    }
    for bad in [f64::NAN, f64::NEG_INFINITY, 0.0].map(|bad| [0.0, bad, 0.0]) {
        assert_refused(&Query::ray(zero, bad, 1), "direction");
        assert_refused(&Query::cast(ball(), zero, bad, 1), "direction");
    }
    for bad in [f64::NAN, f64::NEG_INFINITY, -1e-9] {
        assert_refused(&Query::ray(zero, DOWN, bad), "max_distance");
        assert_refused(&Query::cast(ball(), zero, DOWN, bad), "max_distance");
        assert_refused(&Query::closest(zero, bad), "max_distance");
    }
    assert_refused(&Query::overlap(ShapeDef::sphere(-1), zero), "radius");
    assert_refused(&Query::cast(ball().rotation([0; 4]), zero, DOWN, 1), "rotation");
}

#[test]
fn only_a_convex_shape_can_ask() {
    for specimen in zoo().into_iter().skip(6) {
        assert_refused(&Query::cast(specimen.def.clone(), [0, 0, 0], DOWN, 1), "shape");
        assert_refused(&Query::overlap(specimen.def, [0, 0, 0]), "shape");
    }
}

#[test]
fn a_direction_may_have_any_length() {
    let world = alone([3, 4, 0], ShapeDef::sphere(1));
    for scale in [1e-300, 1e-7, 1.0, 1e300] {
        let hit = world.hit(&Query::ray([0, 0, 0], [3.0 * scale, 4.0 * scale, 0.0], 5));
        assert_near(hit.distance.to_f64(), 4.0, 1e-5);
    }
}

#[test]
fn the_largest_and_smallest_shapes_meet_at_the_corners_of_the_world() {
    let sizes = [ShapeDef::sphere(1e-4), ShapeDef::capsule(2000, 2000), ShapeDef::cuboid([1e5; 3])];
    let mut targets = sizes.to_vec();
    targets.extend(zoo().map(|specimen| specimen.def));
    let (corner, turn) = ([8e9, -8e9, 8e9], [0.1, 0.2, 0.3, 0.4]);
    for target in targets {
        let world = alone(corner, target.clone().rotation(turn));
        assert!(world.hit(&Query::closest([-8e9, 8e9, -8e9], ENDLESS)).distance.to_f64() > 2.77e10);
        for probe in sizes.clone().map(|probe| probe.rotation([0.4, -0.1, 0.2, 0.3])) {
            let away = Query::cast(probe.clone().at([-1e5; 3]), [-8e9; 3], [-1, 1, 1], ENDLESS);
            assert_eq!(world.hits(&away), []);
        }
        let giant = sizes[2].clone();
        let hit = world.hit(&Query::cast(giant.clone(), [-8e9, -8e9, 8e9], [1, 0, 0], ENDLESS));
        assert!((1.5999e10..1.6e10).contains(&hit.distance.to_f64()), "{target:?}: {hit:?}");
        assert_eq!(world.hits(&Query::overlap(giant, corner)).len(), 1, "{target:?}");
    }
}

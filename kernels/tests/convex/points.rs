//! Closest points, and how far a shape rises above a point.

use glam::DVec3;
use isostep_kernels::shape::Kind;
use isostep_math::Distance;

use crate::bodies::{Body, Draw, SOLIDS, distance, floats, offset, wide};

#[test]
fn the_closest_point_is_on_the_surface_and_on_the_normal() {
    let mut draw = Draw::new(51);
    for kind in SOLIDS.repeat(40) {
        let body = draw.body(kind, 1.0);
        for _ in 0..40 {
            let axes = draw.pick(&[DVec3::ONE, DVec3::ONE, DVec3::Y, DVec3::X, DVec3::ZERO]);
            let ranges = [0.2, 1.0, draw.magnitude(1.0, 2e5)];
            let stored = offset(draw.in_cube() * axes * draw.pick(&ranges));
            let from = DVec3::from(stored.to_f64());
            let hit = body.target().closest(stored, Distance::MAX).unwrap();
            let (point, normal) = (DVec3::from(hit.point.to_f64()), wide(hit.normal));
            let (apart, context) = (hit.distance.to_f64(), format!("{body:?} {from} {hit:?}"));
            let slack =
                if kind == Kind::Hull { 1e-5 + (apart.abs() * 2e-6).min(1e-3) } else { 1e-5 };
            assert!(body.distance(point).abs() < slack, "{context}");
            assert!((point.distance(from) - apart.abs()).abs() < slack, "{context}");
            assert!((body.support(normal) - point).dot(normal) < slack, "{context}");
            if kind != Kind::Hull || apart < 0.0 {
                assert!((body.distance(from) - apart).abs() < slack, "{context}");
                assert!(
                    (point + normal * apart).distance(from) < slack + apart.abs() * 1e-6,
                    "{context}"
                );
            } else if apart > 0.01 {
                let way = (from - point).normalize();
                assert!((body.support(way) - point).dot(way) < 2.0 * slack + 1e-4, "{context}");
            }
            assert_eq!(body.target().closest(stored, hit.distance), Some(hit));
            assert_eq!(body.target().closest(stored, hit.distance - Distance::from_raw(1)), None);
        }
    }
}

#[test]
fn a_box_of_100_km_has_exact_closest_points_and_rises() {
    let floor = Body::cuboid([1e5; 3]);
    for height in [-0.25, 0.0, 0.25] {
        let hit = floor.target().closest(offset(DVec3::new(9e4, 1e5 + height, 7.5)), Distance::MAX);
        let (hit, point) = (hit.unwrap(), offset(DVec3::new(9e4, 1e5, 7.5)));
        assert_eq!(
            (hit.distance, hit.point, wide(hit.normal)),
            (distance(height), point, DVec3::Y)
        );
    }
    let rise = floor.target().rise(offset(DVec3::new(1e5, 1e5 - 1e-3, 0.0)), floats(DVec3::Y));
    assert!((rise.unwrap().to_f64() - 1e-3).abs() < 1e-6);
}

#[test]
fn a_shape_rises_to_its_highest_point() {
    let mut draw = Draw::new(52);
    for kind in SOLIDS.repeat(50) {
        let (body, up) = (draw.body(kind, 1.0), draw.direction());
        let point = body.support(draw.direction());
        let rise = body.target().rise(offset(point), floats(up)).unwrap().to_f64();
        assert!((rise - (body.support(up) - point).dot(up)).abs() < 3e-6, "{body:?}");
    }
}

//! Rays against formulas, and against bisection on each shape's distance.

use glam::DVec3;
use isostep_kernels::shape::Kind;
use isostep_kernels::target::{Hit, Ray};
use isostep_math::Distance;

use crate::bodies::{Body, Draw, SOLIDS, direction, distance, offset, wide};

fn shoot(body: &Body, origin: impl Into<DVec3>, way: DVec3) -> Option<Hit> {
    let (origin, direction) = (offset(origin.into()), direction(way));
    body.target().ray(&Ray { origin, direction, limit: Distance::MAX })
}

#[test]
fn a_long_ray_hits_a_unit_sphere_within_a_millimetre() {
    for apart in [2e3, 2e5, 4e5] {
        let hit = shoot(&Body::sphere(1.0), [-apart, 0.0, 0.0], DVec3::X).unwrap();
        assert!((hit.distance.to_f64() - (apart - 1.0)).abs() < 1e-5, "{hit:?}");
        assert_eq!(wide(hit.normal), -DVec3::X);
    }
}

#[test]
fn rays_along_an_axis_hit_caps_and_tips() {
    let capsule = Body::round(Kind::Capsule, 1.0, 0.5);
    let [cylinder, cone] = [Kind::Cylinder, Kind::Cone].map(|kind| Body::round(kind, 1.0, 0.5));
    let cases = [
        (&capsule, 0.3, 3.6, 3.6),
        (&cylinder, 0.5, 4.0, 4.0),
        (&cone, 0.0, 4.0, 4.0),
        (&cone, 0.25, 5.0, 4.0),
    ];
    for (body, x, down, up) in cases {
        for (sign, expected) in [(1.0, down), (-1.0, up)] {
            let hit = shoot(body, [x, 5.0 * sign, 0.0], DVec3::Y * -sign).unwrap();
            assert!((hit.distance.to_f64() - expected).abs() < 1e-5, "{body:?} {hit:?}");
        }
        assert_eq!(shoot(body, [0.501, 5.0, 0.0], -DVec3::Y), None);
    }
}

#[test]
fn rays_from_any_range_hit_where_the_distance_first_reaches_zero() {
    let (mut draw, mut hits) = (Draw::new(31), 0);
    for kind in SOLIDS.repeat(60) {
        let size = draw.magnitude(0.01, 100.0);
        let (body, slack) = (draw.body(kind, size), size * 1e-5 + 3e-6);
        for _ in 0..30 {
            let ways = [draw.direction(), draw.direction(), draw.pick(&DVec3::AXES)];
            let direction = direction(draw.pick(&ways));
            let way = DVec3::from(direction.to_f64());
            let back = draw.magnitude(size * 0.01, 3e5) * draw.pick(&[1.0, 1.0, 1.0, -1e-4]);
            let origin = DVec3::from(offset(draw.in_cube() * size * 0.4 - way * back).to_f64());
            let along = |travelled: f64| body.distance(origin + way * travelled);
            // The distance is convex along the ray, so thirds close in on its least value.
            let (mut low, mut high) = (0.0, back.abs() + 4.0 * size);
            for _ in 0..80 {
                let (near, far) = (low + (high - low) / 3.0, high - (high - low) / 3.0);
                (low, high) = if along(near) <= along(far) { (low, far) } else { (near, high) };
            }
            let ray = Ray { origin: offset(origin), direction, limit: Distance::MAX };
            let Some(hit) = body.target().ray(&ray) else {
                assert!(along(low) > -slack, "{body:?} {origin} {way}");
                continue;
            };
            let (travelled, normal) = (hit.distance.to_f64(), wide(hit.normal));
            let (point, context) =
                (DVec3::from(hit.point.to_f64()), format!("{body:?} {ray:?} {hit:?}"));
            assert!(point.distance(origin + way * travelled) < slack, "{context}");
            if travelled == 0.0 {
                assert!(along(0.0) < slack && normal.distance(-way) < 1e-6, "{context}");
                continue;
            }
            hits += 1;
            assert!(along(travelled).abs() < slack && normal.dot(way) < 1e-3, "{context}");
            assert!((body.support(normal) - point).dot(normal) < 4.0 * slack, "{context}");
            let within = |limit: Distance| body.target().ray(&Ray { limit, ..ray });
            assert_eq!(within(hit.distance), Some(hit));
            assert_eq!(within(hit.distance - Distance::from_raw(1)), None);
        }
    }
    assert!(hits > 3000, "{hits}");
}

#[test]
fn a_ray_into_a_box_of_100_km_is_exact() {
    let floor = Body::cuboid([1e5, 0.5, 1e5]);
    let hit = shoot(&floor, [9e4, 3.5, -9e4], DVec3::new(4.0, -3.0, 0.0)).unwrap();
    assert_eq!((hit.distance, wide(hit.normal)), (distance(5.0), DVec3::Y));
    assert_eq!(hit.point, offset(DVec3::new(9e4 + 4.0, 0.5, -9e4)));
    assert!(shoot(&floor, [1e5, 9.0, 1e5], -DVec3::Y).is_some());
    assert_eq!(shoot(&floor, [1e5 + 1e-6, 9.0, 1e5], -DVec3::Y), None);
}

//! Sweeps, casts and overlaps.

use glam::DVec3;
use isostep_kernels::convex::{separation, sweep};
use isostep_math::Distance;

use crate::bodies::{Body, Draw, SOLIDS, direction, distance, floats, gap, pairs, single, wide};

fn apart(a: &Body, b: &Body, moved: DVec3) -> f64 {
    let b = b.clone().at(b.centre + moved);
    separation(&a.posed(), &b.posed(), single(1e6), floats(DVec3::Y)).unwrap().distance.to_f64()
}

#[test]
fn a_sphere_falls_the_same_way_onto_floors_of_any_size() {
    for half in [5.0, 50.0, 500.0, 5000.0, 1e5] {
        for aside in [0.0, 0.9 * half] {
            let (floor, ball) = (Body::cuboid([half, 0.5, half]), Body::sphere(0.5));
            let ball = ball.at([aside, 10.5, -aside]);
            let cast = |limit| floor.target().cast(&ball.probe(), direction(-DVec3::Y), limit);
            let hit = cast(Distance::MAX).unwrap();
            assert!((hit.distance.to_f64() - 9.5).abs() < 1e-5, "{half} {hit:?}");
            assert!(DVec3::from(hit.point.to_f64()).distance(ball.centre.with_y(0.5)) < 1e-5);
            assert_eq!(wide(hit.normal), DVec3::Y);
            assert!(cast(distance(9.5)).is_some() && cast(distance(9.4999)).is_none());
        }
    }
}

#[test]
fn a_sweep_stops_at_the_first_touch_and_misses_only_what_stays_clear() {
    let (mut draw, mut aim, mut hits) = (Draw::new(41), Draw::new(42), 0);
    for kinds in pairs() {
        draw.for_poses(kinds, 1.0, 200, |a, b| {
            let ways = [aim.direction(), a.rotation * aim.pick(&DVec3::AXES)];
            let travel = aim.pick(&ways) * aim.between(0.1, 8.0);
            let b = &b.clone().at(b.centre - travel * aim.between(0.0, 1.2));
            let context = || format!("{a:?}\n{b:?}\n{travel}");
            let Some((share, found)) = sweep(&a.posed(), &b.posed(), floats(travel)) else {
                let clear = |step: u8| apart(a, b, travel * f64::from(step) / 12.0) > -2e-5;
                return assert!((0..=12).all(clear), "{}", context());
            };
            let (moved, normal) = (travel * share.to_f64(), wide(found.normal));
            if share.to_f64() == 0.0 {
                return assert!(apart(a, b, moved) < 1e-5, "{}", context());
            }
            hits += 1;
            // A plane that parts them then, and that the travel closes, parted them before.
            let gap = gap(a, b, normal) + normal.dot(moved);
            assert!(
                gap.abs() < 3e-5 && normal.dot(travel.normalize()) < 1e-6,
                "{gap} {}",
                context()
            );
            assert!(apart(a, b, moved).abs() < 3e-5, "{}", context());
        });
    }
    assert!(hits > 1500, "{hits}");
}

#[test]
fn a_cast_of_10_km_is_as_accurate_as_a_short_one() {
    let mut draw = Draw::new(43);
    for kinds in SOLIDS.into_iter().flat_map(|first| SOLIDS.map(|second| [first, second])) {
        for _ in 0..20 {
            let (target, way) = (draw.body(kinds[0], 1.0), direction(draw.direction()));
            let heading = DVec3::from(way.to_f64());
            let size = draw.pick(&[0.1, 1.0, 4.0]);
            let probe = draw.body(kinds[1], size).turned(draw.rotation());
            let middle = |body: &Body| body.support(DVec3::Y).midpoint(body.support(-DVec3::Y));
            let start = middle(&target) - middle(&probe) - heading * 1e4;
            let probe = probe.at(start);
            let hit = target.target().cast(&probe.probe(), way, distance(2e4));
            let hit = hit.unwrap_or_else(|| panic!("{target:?}\n{probe:?}"));
            let (moved, normal) = (heading * hit.distance.to_f64(), wide(hit.normal));
            let context = format!("{target:?}\n{probe:?}\n{hit:?}");
            assert!((gap(&target, &probe, normal) + normal.dot(moved)).abs() < 3e-5, "{context}");
            let point = DVec3::from(hit.point.to_f64());
            assert!(target.distance(point).max(probe.distance(point - moved)) < 1e-4, "{context}");
            assert!(normal.dot(heading) < 0.0, "{context}");
        }
    }
}

#[test]
fn a_shallow_cast_lands_far_along_a_large_floor() {
    let (mut draw, floor) = (Draw::new(44), Body::cuboid([1e5, 1.0, 1e5]));
    for kind in SOLIDS {
        let probe = draw.body(kind, 1.0).turned(draw.rotation()).standing(DVec3::Y, 11.0);
        let way = direction(DVec3::new(1.0, -1e-3, 0.0));
        let hit = floor.target().cast(&probe.probe(), way, Distance::MAX).unwrap();
        assert!((hit.distance.to_f64() * way.to_f64()[1] + 10.0).abs() < 1e-5, "{hit:?}");
        assert_eq!(floor.target().cast(&probe.probe(), direction(DVec3::X), Distance::MAX), None);
    }
}

#[test]
fn a_box_of_kilometres_can_be_the_probe() {
    let mut draw = Draw::new(45);
    for kind in SOLIDS.repeat(5) {
        let (target, turn) = (draw.body(kind, 1.0), draw.rotation());
        let (normal, slab) = (turn * DVec3::Y, Body::cuboid([4096.0; 3]).turned(turn));
        let slab = slab.at(turn * DVec3::new(3000.0, 0.0, -2000.0));
        let above =
            |height| slab.clone().standing(normal, target.support(normal).dot(normal) + height);
        let hit = target.target().cast(&above(700.0).probe(), direction(-normal), Distance::MAX);
        assert!((hit.unwrap().distance.to_f64() - 700.0).abs() < 1e-4, "{target:?} {hit:?}");
        assert_eq!(target.target().overlap(&above(1e-4).probe()), None);
        assert_eq!(target.target().overlap(&above(-1e-4).probe()), Some(0));
    }
}

#[test]
fn a_probe_that_overlaps_hits_at_once_against_its_direction() {
    let (mut draw, mut count) = (Draw::new(46), 0);
    for kinds in pairs() {
        let (target, probe) = (draw.body(kinds[0], 1.0), draw.body(kinds[1], 1.0));
        for _ in 0..40 {
            let (probe, way) =
                (probe.clone().turned(draw.rotation()).at(draw.in_cube()), draw.direction());
            let overlaps = apart(&target, &probe, DVec3::ZERO) <= 0.0;
            let hit = target.target().cast(&probe.probe(), direction(way), Distance::ZERO);
            assert_eq!(target.target().overlap(&probe.probe()).is_some(), overlaps);
            assert_eq!(hit.is_some(), overlaps);
            assert!(hit.is_none_or(|hit| wide(hit.normal).distance(-way) < 1e-6));
            count += usize::from(overlaps);
        }
    }
    assert!(count > 100, "{count}");
}

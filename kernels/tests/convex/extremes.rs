//! Needles, foils, unequal sizes and large hulls.

use glam::DVec3;
use isostep_kernels::convex::{contact, separation, sweep, touch};
use isostep_kernels::shape::Kind;
use isostep_kernels::target::Approach;

use crate::bodies::{
    Body, Draw, SOLIDS, TRIANGLE, at_rest, brute_force, floats, gap, least, pairs, points, single,
    wide,
};

/// The patch has the right depth, and near contact lies on both bodies, to within `tolerance`
/// or, if they are metres deep, a share of that depth.
fn assert_contact(a: &Body, b: &Body, tolerance: f64) {
    let (first, second, up) = (a.posed(), b.posed(), floats(DVec3::Y));
    let found = separation(&first, &second, single(1e6), up).unwrap();
    let (distance, margin) = (found.distance.to_f64(), found.distance.to_f64().max(0.0) + 0.02);
    let patch = contact(&first, &second, single(margin), up).unwrap();
    let (normal, context) = (wide(patch.normal), || format!("{a:?}\n{b:?}\n{found:?}\n{patch:?}"));
    let truth = brute_force(a, b, &[normal, wide(found.normal)], 0);
    // The search for the depth of nearly concentric round shapes is cut short.
    let tolerance = tolerance.max(-truth * 3e-4);
    for estimate in [distance, least(&patch), gap(a, b, normal)] {
        assert!((estimate - truth).abs() < tolerance, "{estimate} is not {truth}: {}", context());
    }
    // Across metres, a float's uncertainty in the normal is millimetres to the side.
    for (point, gap) in points(&patch).into_iter().filter(|point| point.1 < 0.1) {
        let point = b.centre + point;
        let off = b.distance(point).max(a.distance(point - normal * gap));
        assert!(off < tolerance.max(-truth * 2e-3), "{off} off: {}", context());
    }
}

#[test]
fn needles_and_foils_touch_within_a_millimetre() {
    let mut draw = Draw::new(71);
    let slender = |draw: &mut Draw, kind: Kind| {
        let (thin, long) = (draw.magnitude(1e-3, 0.01), draw.magnitude(0.3, 3.0));
        let [along, across] = draw.pick(&[[thin, long], [long, thin]]);
        match kind {
            Kind::Sphere => Body::sphere(along),
            Kind::Box => Body::cuboid([across, along, draw.pick(&[thin, long])]),
            Kind::Hull => Body::prism(3 + draw.below(5), along, across),
            TRIANGLE => Body::triangle([DVec3::X * long, -DVec3::X * long, DVec3::Z * thin]),
            _ => Body::round(kind, along, across),
        }
    };
    for kinds in pairs() {
        for _ in 0..100 {
            let [a, b] = kinds.map(|kind| slender(&mut draw, kind));
            for [a, b] in [draw.poses(&a, &b), draw.poses(&b, &a)] {
                assert_contact(&a, &b, 1e-3);
            }
        }
    }
}

#[test]
fn a_shape_of_centimetres_touches_one_of_a_hundred_metres_within_a_millimetre() {
    let mut draw = Draw::new(72);
    for kinds in SOLIDS.into_iter().flat_map(|first| SOLIDS.map(|second| [first, second])) {
        let (large, small) = (draw.body(kinds[0], 100.0), draw.body(kinds[1], 0.05));
        for _ in 0..60 {
            let [a, b] = draw.poses(&large, &small);
            assert_contact(&a, &b, 1e-3);
        }
    }
}

#[test]
fn hulls_of_thousands_of_vertices_touch_rightly_and_nothing_is_allocated() {
    let mut draw = Draw::new(73);
    let ball = Body::hull((0..2000).map(|_| draw.direction() * DVec3::new(0.5, 0.4, 0.3)));
    let large = [ball, Body::prism(1000, 0.3, 0.5)];
    let others = [&large[..], &SOLIDS.map(|kind| draw.body(kind, 1.0))].concat();
    for (hull, other) in large.iter().flat_map(|hull| others.iter().map(move |other| (hull, other)))
    {
        for round in 0..40 {
            let [a, b] = draw.poses(hull, other);
            let (first, second, travel) = (a.posed(), b.posed(), floats(draw.direction()));
            let used = allocation_counter::measure(|| {
                std::hint::black_box(touch(&first, &second, &Approach { travel, ..at_rest(0.02) }));
                std::hint::black_box(sweep(&first, &second, travel));
            });
            assert_eq!(used.count_total, 0, "{a:?}\n{b:?}");
            if round % 4 == 0 {
                assert_contact(&a, &b, 1e-3);
            }
        }
    }
}

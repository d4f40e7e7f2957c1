//! What must hold of every hull, checked by brute force.

use std::collections::BTreeSet;

use glam::DVec3;
use isostep_kernels::hull::Hull;
use isostep_math::Offset;

use crate::support::{RAW, from_floats, metres};

/// How far a point may lie outside a hull, or a vertex off the plane of its face, as documented.
pub fn slack(hull: &Hull) -> f64 {
    let size = 2.0 * metres(hull.summary.half).max_element();
    3.0 * (8.0 * RAW + size / 4_194_304.0)
}

/// Closed, of genus zero and convex, with convex faces, and holding `points`. A large hull's planes
/// are tested against a sample.
#[track_caller]
pub fn assert_valid(hull: &Hull, points: &[Offset]) {
    const MOST_TESTS: usize = 20_000_000;
    assert!(hull.corners.is_sorted_by(|a, b| a.raw() < b.raw()));
    let mut edges = BTreeSet::new();
    for face in &hull.faces {
        let (ring, normal) = (hull.ring(face), from_floats(face.normal));
        assert!(ring.len() >= 3 && (normal.length() - 1.0).abs() < 2e-7);
        for i in 0..ring.len() {
            let three = [0, 1, 2].map(|ahead| ring[(i + ahead) % ring.len()]);
            assert!(edges.insert((three[0], three[1])), "an edge is run twice");
            let [a, b, c] = three.map(|vertex| metres(hull.corners[vertex as usize]));
            assert!((b - a).cross(c - b).dot(normal) > 0.0, "a face is not convex");
            let depth = face.height.to_f64() - a.dot(normal);
            assert!(depth <= slack(hull), "a vertex is {depth} m beneath its face");
        }
    }
    assert!(edges.iter().all(|&(a, b)| edges.contains(&(b, a))), "the surface is open");
    assert_eq!(hull.corners.len() + hull.faces.len(), edges.len() / 2 + 2, "Euler's formula");

    let summary = &hull.summary;
    let local: BTreeSet<_> = points.iter().map(|&point| (point - summary.centre).raw()).collect();
    assert!(hull.corners.iter().all(|corner| local.contains(&corner.raw())));
    let local: Vec<DVec3> = local.into_iter().map(|raw| metres(Offset::from_raw(raw))).collect();
    for point in &local {
        assert!(point.abs().cmple(metres(summary.half)).all());
        assert!(point.length() <= summary.outer_radius.to_f64());
    }
    let stride = (local.len() * hull.faces.len()).div_ceil(MOST_TESTS);
    for face in hull.faces.iter().step_by(stride) {
        assert!(hull.vertices.iter().all(|vertex| vertex.dot(face.normal) <= face.height));
        let normal = from_floats(face.normal);
        let top = local.iter().map(|point| point.dot(normal)).fold(f64::MIN, f64::max);
        let excess = top - face.height.to_f64();
        assert!(excess <= slack(hull), "a point is {excess} m outside");
    }

    let centre = metres(summary.inner_centre);
    let gaps = hull.faces.iter().map(|f| f.height.to_f64() - from_floats(f.normal).dot(centre));
    let (nearest, radius) = (gaps.fold(f64::MAX, f64::min), summary.inner_radius.to_f64());
    assert_eq!(summary.inner_centre, hull.bulk.centre);
    assert!(radius > 0.0 && (nearest - radius).abs() <= slack(hull), "{radius} for {nearest}");
}

//! Clusters against a test of every particle.

use std::f64::consts::PI;

use isostep_kernels::target::{Hit, Probe, Target};
use isostep_kernels::volume::Cluster;
use isostep_math::Offset;

use crate::support::*;

const RADIUS: f64 = 0.125;

/// Every particle is there twice, so that every hit is a tie.
fn doubled_cloud(draw: &mut Draw) -> Cluster {
    let points: Vec<Offset> = (0..300).map(|_| offset(draw.in_cube() * 2.0 + 50.0)).collect();
    Cluster::new(points.repeat(2), raw(RADIUS)).unwrap()
}

/// The least of the distances that the particles give, and the lowest particle that gives it.
fn first<T: PartialOrd>(
    cluster: &Cluster,
    distance: impl Fn(Offset) -> Option<T>,
) -> Option<(T, u32)> {
    let hits = cluster
        .centres
        .iter()
        .zip(0..)
        .filter_map(|(&centre, part)| Some((distance(centre)?, part)));
    hits.reduce(|best, next| if next.0 < best.0 { next } else { best })
}

#[track_caller]
fn assert_same(hit: Option<Hit>, expected: Option<(f64, u32)>, tolerance: f64) {
    assert_eq!(hit.map(|hit| hit.part), expected.map(|expected| expected.1));
    if let Some((hit, expected)) = hit.zip(expected) {
        assert_near(hit.distance.to_f64(), expected.0, tolerance);
    }
}

#[test]
fn rays_hit_the_first_and_lowest_particle() {
    let mut draw = Draw::new(1);
    let (cluster, mut hits) = (doubled_cloud(&mut draw), 0);
    for round in 0..2000 {
        let (back, along) = (if round % 4 == 0 { 2000.0 } else { 1.0 }, draw.direction());
        let limit = back + draw.between(0.0, 3.0);
        let ray = ray(draw.in_cube() * 2.0 - along * back, along, limit);
        let along = DVec3::from(ray.direction.to_f64()).normalize();
        let expected = first(&cluster, |centre| {
            let to_centre = point(centre - ray.origin);
            let chord = (RADIUS * RADIUS - to_centre.cross(along).length_squared()).sqrt();
            let entry = to_centre.dot(along) - chord;
            (entry + 2.0 * chord >= 0.0 && entry <= limit).then_some(entry.max(0.0))
        });
        assert_same(cluster.ray(&ray), expected, 2e-4);
        hits += usize::from(expected.is_some());
    }
    assert!((400..1600).contains(&hits), "{hits}");
}

#[test]
fn the_closest_particle_is_found_from_inside_and_out() {
    let mut draw = Draw::new(2);
    let cluster = doubled_cloud(&mut draw);
    for _ in 0..2000 {
        let (from, limit) = (offset(draw.in_cube() * 3.0), draw.between(-0.05, 1.0));
        let gap = |centre| Some(point(from - centre).length() - RADIUS).filter(|&gap| gap <= limit);
        assert_same(cluster.closest(from, distance(limit)), first(&cluster, gap), 2e-6);
    }
}

#[test]
fn casts_and_overlaps_equal_brute_force() {
    let mut draw = Draw::new(3);
    let (cluster, mut counts) = (doubled_cloud(&mut draw), [0; 2]);
    for shape in primitives(0.2).repeat(30) {
        let probe = probe(shape, draw.in_cube() * 2.5, draw.rotation());
        let (along, limit) = (direction(draw.direction()), distance(2.0));
        let from = |centre| Probe { centre: probe.centre - centre, ..probe };
        let cast =
            |centre| Some(cluster.particle.cast(&from(centre), along, limit)?.distance.to_f64());
        assert_same(cluster.cast(&probe, along, limit), first(&cluster, cast), 0.0);
        let lowest = first(&cluster, |centre| cluster.particle.overlap(&from(centre)));
        assert_eq!(cluster.overlap(&probe), lowest.map(|lowest| lowest.1));
        counts[usize::from(lowest.is_some())] += 1;
    }
    assert!(counts.iter().all(|&count| count > 20), "{counts:?}");
}

#[test]
fn a_slanted_row_has_the_mass_properties_of_its_spheres() {
    let points = [0.0, 1.0, 5.0].map(|step| offset(dvec3(step + 7000.0, 2.0 * step, 0.0)));
    let Cluster { summary, bulk, .. } = Cluster::new(points.into(), raw(0.5)).unwrap();
    assert_eq!(point(summary.centre), dvec3(7002.5, 5.0, 0.0));
    assert_eq!(point(summary.half), dvec3(3.0, 5.5, 0.5));
    assert_eq!(point(summary.centre + bulk.centre), dvec3(7002.0, 4.0, 0.0));
    assert_eq!(summary.centre + summary.inner_centre, points[1]);
    assert_near(summary.outer_radius.to_f64(), 2.5_f64.hypot(5.0) + 0.5, 1e-4);
    assert_near(bulk.volume.to_f64(), 3.0 * 4.0 / 3.0 * PI / 8.0, 1e-6);
    let spread = (4.0 + 1.0 + 9.0) / 3.0;
    assert!(doubles(bulk.gyration.diagonal).abs_diff_eq(dvec3(4.0, 1.0, 5.0) * spread + 0.1, 1e-5));
    assert!(doubles(bulk.gyration.off).abs_diff_eq(dvec3(0.0, 0.0, -2.0 * spread), 1e-5));
}

#[test]
fn it_rises_by_the_particles_around_a_point() {
    let points = [DVec3::ZERO, dvec3(1.0, 0.25, 0.0), dvec3(0.0, 9.0, 0.0)].map(offset);
    let cluster = Cluster::new(points.into(), raw(0.5)).unwrap();
    let rise = |at| cluster.rise(offset(at) - cluster.summary.centre, floats(DVec3::Y));
    assert_near(rise(dvec3(-0.5, 0.0, 0.0)).unwrap().to_f64(), 0.5, 1e-5);
    assert_near(rise(dvec3(0.5, 0.11, 0.0)).unwrap_or_default().to_f64(), 0.0, 0.0);
    assert_near(rise(dvec3(0.5, 0.25, 0.0)).unwrap().to_f64(), 0.5, 1e-5);
}

#[test]
fn bad_clusters_are_refused_by_field() {
    let field = |points: &[Offset], radius| Cluster::new(points.into(), radius).unwrap_err().field;
    assert_eq!(field(&[], raw(1.0)), "points");
    assert_eq!(field(&[Offset::from_raw([0, i64::MIN, 0])], raw(1.0)), "points");
    assert_eq!(field(&[offset(DVec3::X * 100_001.0)], raw(1.0)), "points");
    for radius in [-1, 0, raw(0.00009), raw(2001.0)] {
        assert_eq!(field(&[Offset::ZERO], radius), "radius");
    }
}

#[test]
fn the_widest_cluster_is_precise_at_its_ends() {
    let points = [-1e5, 1e5].map(|place| offset(DVec3::splat(place)));
    let cluster = Cluster::new(points.into(), raw(0.01)).unwrap();
    let hit = cluster.ray(&ray(dvec3(1e5, -2e5, 1e5), DVec3::Y, 1e6)).unwrap();
    assert_eq!(hit.part, 1);
    assert_near(hit.distance.to_f64(), 3e5 - 0.01, 1e-5);
}

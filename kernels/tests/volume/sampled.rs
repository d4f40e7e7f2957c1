//! Fields from samples, against the formulas that they were sampled from.

use std::f64::consts::PI;

use isostep_kernels::convex::Convex;
use isostep_kernels::target::Target;
use isostep_kernels::volume::Sdf;
use isostep_math::{Distance, Float32};

use crate::support::*;

const VOXEL: f64 = 0.04;
/// Trilinear interpolation misplaces a surface of radius `r` by up to about `voxel² / 4r`. The
/// tightest here is 0.3 m, and the stored frame is centred on a solid with that error too.
const ERROR: f64 = VOXEL * VOXEL / (4.0 * 0.3) * 1.5;

fn torus() -> Sdf {
    sampled(dvec3(1.0, 0.3, 1.0), VOXEL, |point| torus_distance(point, 0.7, 0.3))
}

fn ball() -> Sdf {
    sampled(DVec3::ONE, VOXEL, |point| point.length() - 1.0)
}

#[track_caller]
fn assert_bulk(sdf: &Sdf, volume: f64, gyration: DVec3, half: DVec3) {
    assert_near(sdf.bulk.volume.to_f64(), volume, volume * 0.005);
    let error = doubles(sdf.bulk.gyration.diagonal) / gyration - 1.0;
    assert!(error.abs().max_element() < 0.005, "{error}");
    assert!(doubles(sdf.bulk.gyration.off).length() < 1e-3 * gyration.length());
    assert!(point(sdf.bulk.centre).length() < ERROR);
    assert!(point(sdf.summary.half).abs_diff_eq(half, ERROR));
}

#[test]
fn mass_properties_and_sizes_match_the_formulas() {
    let sdf = ball();
    assert_bulk(&sdf, 4.0 / 3.0 * PI, DVec3::splat(0.4), DVec3::ONE);
    assert_near(sdf.summary.outer_radius.to_f64(), 1.0, VOXEL);
    assert_near(sdf.summary.inner_radius.to_f64(), 1.0, VOXEL);

    let (ring, tube) = (0.7 * 0.7, 0.3 * 0.3);
    let across = ring / 2.0 + tube * 5.0 / 8.0;
    let gyration = dvec3(across, ring + tube * 0.75, across);
    assert_bulk(&torus(), 2.0 * PI * PI * 0.7 * tube, gyration, dvec3(1.0, 0.3, 1.0));

    let half = dvec3(0.9, 0.5, 0.7);
    let (sdf, squares) = (sampled(half, VOXEL, |point| box_distance(point, half)), half * half);
    assert_bulk(&sdf, 8.0 * half.element_product(), (squares.element_sum() - squares) / 3.0, half);
}

#[test]
fn the_border_closes_a_solid_that_reaches_it() {
    // Ground to a height of 0.75 m in a grid of 2 x 1 x 2 m.
    let samples = (0..75).map(|n| single(f64::from(n / 5 % 3) * 0.5 - 0.75)).collect();
    let sdf = Sdf::from_samples([5, 3, 5], raw(0.5), samples).unwrap();
    let half = dvec3(1.0, 0.375, 1.0);
    assert_eq!((point(sdf.summary.centre), point(sdf.summary.half)), (half, half));
    assert_near(sdf.bulk.volume.to_f64(), 3.0, 1e-5);
    let mut draw = Draw::new(1);
    for _ in 0..500 {
        let from = draw.in_cube() * dvec3(2.0, 0.8, 2.0);
        let hit = sdf.closest(offset(from), Distance::MAX).unwrap();
        assert_near(hit.distance.to_f64(), box_distance(from, half), 1e-3);
    }
    for axis in DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let hit = sdf.ray(&ray(axis * 5.0 + 0.1, -axis, 10.0)).unwrap();
        assert_near(point(hit.point).dot(axis), half.dot(axis.abs()), 1e-5);
        assert_eq!(doubles(hit.normal), axis);
    }

    let full = Sdf::from_samples([2; 3], raw(1.0), vec![single(-1.0); 8]).unwrap();
    assert_eq!((full.bulk.volume, full.summary.inner_radius), (single(1.0), single(0.5)));
}

#[test]
fn closest_points_match_a_torus_inside_outside_and_far_away() {
    let (sdf, mut draw) = (torus(), Draw::new(2));
    for scale in [0.5, 1.0, 3.0, 200_000.0].repeat(400) {
        let from = draw.in_cube() * scale;
        let (hit, expected) =
            (sdf.closest(offset(from), Distance::MAX).unwrap(), torus_distance(from, 0.7, 0.3));
        assert_near(hit.distance.to_f64(), expected, ERROR);
        assert_near(torus_distance(point(hit.point), 0.7, 0.3), 0.0, ERROR);
        let back = point(hit.point) + doubles(hit.normal) * hit.distance.to_f64();
        assert!(back.distance(from) <= 2e-3 * expected.abs() + ERROR, "{from}");
        assert_eq!(sdf.closest(offset(from), distance(expected - 2.0 * ERROR)), None);
    }
}

#[test]
fn rays_match_a_sphere_from_near_and_far() {
    let (sdf, mut draw) = (ball(), Draw::new(3));
    for back in [1.5, 20.0, 300_000.0].repeat(400) {
        let (along, through) = (draw.direction(), draw.in_cube());
        let (origin, aside) = (through - along * back, through.cross(along).length());
        let hit = sdf.ray(&ray(origin, along, 1e6));
        if origin.length() < 1.0 - ERROR {
            assert_eq!(
                (hit.unwrap().distance, hit.unwrap().point),
                (Distance::ZERO, offset(origin))
            );
        } else if aside > 1.0 + ERROR {
            assert_eq!(hit, None);
        } else if aside < 1.0 - ERROR && origin.length() > 1.0 + ERROR {
            let (hit, at) = (hit.unwrap(), point(hit.unwrap().point));
            assert_near(at.length(), 1.0, ERROR);
            assert!(at.dot(along) < 0.0 && doubles(hit.normal).distance(at) < VOXEL);
            assert_eq!(sdf.ray(&ray(origin, along, hit.distance.to_f64() - 1e-3)), None);
        }
    }
}

#[test]
fn a_ray_passes_through_the_hole_of_a_torus_and_no_farther() {
    let sdf = torus();
    assert_eq!(sdf.ray(&ray(dvec3(0.39, 5.0, 0.0), -DVec3::Y, 10.0)), None);
    let hit = sdf.ray(&ray(DVec3::ZERO, DVec3::X, 10.0)).unwrap();
    assert_near(hit.distance.to_f64(), 0.4, ERROR);
}

#[test]
fn samples_that_overstate_distances_hide_nothing_from_a_ray() {
    let sdf = sampled(DVec3::ONE, VOXEL, |point| ((point.length() - 0.8).abs() - 0.05) * 20.0);
    let hit = sdf.ray(&ray(dvec3(0.0, 0.0, 0.0), dvec3(1.0, 2.0, 3.0), 10.0)).unwrap();
    assert_near(hit.distance.to_f64(), 0.75, ERROR);
}

#[test]
fn every_primitive_is_cast_onto_flat_ground() {
    let half = dvec3(3.0, 0.5, 3.0);
    let (sdf, mut draw) = (sampled(half, 0.1, |point| box_distance(point, half)), Draw::new(4));
    for shape in primitives(0.2).repeat(10) {
        let (turn, along) = (draw.rotation(), (draw.in_cube() * 0.3 - DVec3::Y).normalize());
        let hit =
            sdf.cast(&probe(shape, DVec3::Y * 4.0, turn), direction(along), distance(9.0)).unwrap();
        let height = 0.5 + reach(shape, turn, -DVec3::Y);
        assert_near(hit.distance.to_f64(), (4.0 - height) / -along.y, 1e-4);
        assert_near(point(hit.point).y, 0.5, 1e-4);
        assert!(doubles(hit.normal).y > 0.9999);
        for (lift, expected) in [(1e-3, None), (-1e-3, Some(0)), (-height, Some(0))] {
            assert_eq!(sdf.overlap(&probe(shape, DVec3::Y * (height + lift), turn)), expected);
        }
        let skimming = probe(shape, dvec3(-9.0, height + 2e-3, 0.0), turn);
        assert_eq!(sdf.cast(&skimming, direction(DVec3::X), distance(20.0)), None);
    }
}

#[test]
fn large_probes_are_cast_onto_a_small_field() {
    let (sdf, mut draw) = (ball(), Draw::new(5));
    for _ in 0..20 {
        let turn = draw.rotation();
        let up = turn * DVec3::Y;
        let slab = Convex::Box { half: floats(dvec3(5000.0, 2.0, 5000.0)) };
        for shape in [slab, Convex::Sphere { radius: single(2.0) }] {
            let hit = sdf.cast(&probe(shape, up * 10.0, turn), direction(-up), distance(9.0));
            assert_near(hit.unwrap().distance.to_f64(), 7.0, 2.0 * ERROR);
            assert_eq!(sdf.overlap(&probe(shape, DVec3::ZERO, turn)), Some(0));
        }
    }
}

#[test]
fn a_vast_slab_skims_a_tiny_field_in_few_steps() {
    let sdf = sampled(DVec3::splat(0.01), 0.001, |point| point.length() - 0.01);
    let slab = Convex::Box { half: floats(dvec3(50_000.0, 0.5, 50_000.0)) };
    let cast = |height: f64| {
        let probe = probe(slab, dvec3(-50_010.0, height, 0.0), DQuat::IDENTITY);
        sdf.cast(&probe, direction(DVec3::X), Distance::MAX)
    };
    assert_eq!(cast(0.5102), None);
    assert_near(cast(0.508).unwrap().distance.to_f64(), 10.0 - 0.006, 2e-4);
}

#[test]
fn bad_samples_are_refused_by_field() {
    let field = |counts, voxel, samples: &[Float32]| {
        Sdf::from_samples(counts, voxel, samples.into()).unwrap_err().field
    };
    let (good, metre) = ([single(-1.0); 8], raw(1.0));
    assert_eq!(field([1, 2, 4], metre, &good), "counts");
    assert_eq!(field([usize::MAX; 3], metre, &good), "counts");
    assert_eq!(field([1000; 3], metre, &good), "counts");
    assert_eq!(field([2, 2, 3], metre, &good), "samples");
    for voxel in [0, -metre, i64::MAX] {
        assert_eq!(field([2; 3], voxel, &good), "voxel_size");
    }
    for value in [0.0, 1.0, f64::NAN, f64::NEG_INFINITY] {
        assert_eq!(field([2; 3], metre, &[single(value); 8]), "samples");
    }
}

//! Fields baked from meshes, against brute force over the triangles.

use isostep_kernels::target::Target;
use isostep_kernels::volume::Sdf;
use isostep_math::Distance;

use crate::support::*;

/// Checks one sample in `every`: its sign, and its distance exactly near the surface.
#[track_caller]
fn assert_samples_match(sdf: &Sdf, soup: &[[DVec3; 3]], every: usize) {
    let ([nx, ny, _], voxel) = (sdf.counts(), Distance::from_raw(sdf.voxel()).to_f64());
    let (low, mut inside) = (point(sdf.summary.centre + sdf.first_sample()), 0);
    for (n, sample) in sdf.samples().iter().enumerate().step_by(every) {
        let at = low + dvec3((n % nx) as f64, (n / nx % ny) as f64, (n / nx / ny) as f64) * voxel;
        let expected = soup_distance(soup, at);
        let tolerance = if expected.abs() < 1.99 * voxel { 1e-5 } else { 0.25 * voxel };
        assert_near(sample.to_f64(), expected, tolerance);
        inside += usize::from(expected < 0.0);
    }
    assert!(inside > 0);
}

fn inside_out(soup: Soup) -> Soup {
    soup.into_iter().map(|[a, b, c]| [a, c, b]).collect()
}

#[test]
fn a_torus_matches_brute_force_whichever_way_it_is_wound() {
    let soup = torus_soup(0.7, 0.3, 16);
    let [sdf, inverted] =
        [soup.clone(), inside_out(soup.clone())].map(|soup| baked(&soup, Some(0.06)));
    assert_samples_match(&sdf, &soup, 7);
    assert_samples_match(&inverted, &soup, 7);
}

#[test]
fn grid_lines_through_corners_and_edges_keep_their_signs() {
    let octant = |bits: u8| {
        let [x, y, z] = [0, 1, 2]
            .map(|axis| DVec3::AXES[axis] * if bits >> axis & 1 == 0 { 1.0 } else { -1.0 });
        if bits.count_ones().is_multiple_of(2) { [x, y, z] } else { [x, z, y] }
    };
    for soup in [(0..8).map(octant).collect(), box_soup(DVec3::ZERO, DVec3::ONE)] {
        assert_samples_match(&baked(&soup, Some(0.125)), &soup, 1);
    }
}

#[test]
fn cavities_and_separate_shells_keep_their_signs() {
    let mut soup = box_soup(DVec3::ZERO, DVec3::ONE);
    soup.extend(inside_out(box_soup(DVec3::splat(0.1), DVec3::splat(0.6))));
    soup.extend(box_soup(DVec3::ZERO, DVec3::splat(0.2)));
    soup.extend(box_soup(DVec3::X * 2.0, DVec3::splat(0.4)));
    let sdf = baked(&soup, Some(0.09));
    assert_samples_match(&sdf, &soup, 3);
    assert_near(sdf.bulk.volume.to_f64(), 8.0 * (1.0 - 0.216 + 0.008 + 0.064), 1e-4);
}

#[test]
fn the_automatic_size_holds_plates_and_beams() {
    let slanted = DQuat::from_axis_angle(dvec3(1.0, 2.0, 3.0).normalize(), 1.0);
    for (half, turn) in [
        (dvec3(1.0, 0.002, 1.0), DQuat::IDENTITY),
        (dvec3(50.0, 0.05, 0.05), DQuat::IDENTITY),
        (dvec3(0.5, 0.02, 0.5), slanted),
    ] {
        let soup: Soup = box_soup(DVec3::ZERO, half)
            .iter()
            .map(|corners| corners.map(|corner| turn * corner))
            .collect();
        let (sdf, up) = (baked(&soup, None), turn * DVec3::Y);
        assert!(sdf.samples().len() <= 1 << 21);
        assert!((0.6..1.001).contains(&(sdf.summary.inner_radius.to_f64() / half.y)), "{sdf:?}");
        assert_near(sdf.ray(&ray(up, -up, 2.0)).unwrap().distance.to_f64(), 1.0 - half.y, 1e-4);
    }
}

#[test]
fn a_baked_cube_keeps_its_corners() {
    let (sdf, mut draw) =
        (baked(&box_soup(DVec3::ZERO, DVec3::splat(0.5)), Some(0.07)), Draw::new(1));
    assert_eq!(point(sdf.summary.half), DVec3::splat(0.5));
    for _ in 0..100 {
        let side = draw.in_cube().signum();
        let from = side * (draw.in_cube() * 0.2 + 0.9);
        assert_eq!(point(sdf.closest(offset(from), Distance::MAX).unwrap().point), side * 0.5);
    }
}

#[test]
fn what_cannot_be_baked_is_refused() {
    let cube = box_soup(DVec3::ZERO, DVec3::ONE);
    assert!(Sdf::bake(&mesh(&cube[1..]), None).is_err());
    let ring = mesh(&torus_soup(0.7, 0.1, 8));
    for voxel in [0, raw(0.0001), raw(0.002), raw(3.0), i64::MAX] {
        assert_eq!(Sdf::bake(&ring, Some(voxel)).unwrap_err().field, "voxel_size");
    }
}

#[test]
#[ignore = "needs ISOSTEP_DATA"]
fn public_data_spot_matches_brute_force() {
    let folder = std::path::PathBuf::from(std::env::var_os("ISOSTEP_DATA").unwrap());
    let text = std::fs::read_to_string(folder.join("meshes/spot_triangulated.obj")).unwrap();
    let rows = |key| {
        text.lines().filter_map(move |line| line.strip_prefix(key)).map(|line: &str| {
            let mut numbers = line.split_whitespace().map(|word| word.split('/').next().unwrap());
            [(); 3].map(|()| numbers.next().unwrap().parse::<f64>().unwrap())
        })
    };
    let vertices: Vec<DVec3> = rows("v ").map(DVec3::from).collect();
    let soup: Soup =
        rows("f ").map(|face| face.map(|index| vertices[index as usize - 1])).collect();
    let sdf = baked(&soup, None);
    assert_near(sdf.bulk.volume.to_f64(), 0.718_258_8, 1e-5);
    assert_samples_match(&sdf, &soup, 149);

    let (voxel, mut draw) = (Distance::from_raw(sdf.voxel()).to_f64(), Draw::new(2));
    for scale in [1.0, 2.0].repeat(400) {
        let from = draw.in_cube() * point(sdf.summary.half) * scale;
        let hit = sdf.closest(offset(from), Distance::MAX).unwrap();
        assert_near(
            hit.distance.to_f64(),
            soup_distance(&soup, from + point(sdf.summary.centre)),
            0.25 * voxel,
        );
    }
}

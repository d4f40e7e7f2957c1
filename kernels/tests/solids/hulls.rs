//! Building hulls, and finding their extremes.

use std::collections::BTreeSet;
use std::f64::consts::{PI, TAU};

use glam::{DMat3, DQuat, DVec3};
use isostep_kernels::hull::{Hull, MOST_POINTS};
use isostep_math::Offset;
use isostep_math::lanes::Vec3;

use crate::support::*;
use crate::valid::{assert_valid, slack};

#[track_caller]
fn valid_hull(points: &[Offset]) -> Hull {
    let hull = Hull::new(points).unwrap();
    assert_valid(&hull, points);
    hull
}

fn turned(points: impl IntoIterator<Item = DVec3>, rotation: DQuat) -> Vec<Offset> {
    points.into_iter().map(|point| offset(rotation * point)).collect()
}

/// `count` points along each edge of a box whose lowest corner is the origin.
fn lattice(count: u32, size: impl Into<DVec3>) -> Vec<DVec3> {
    let spacing = size.into() / f64::from(count - 1);
    let place = |i: u32| [i % count, i / count % count, i / count / count].map(f64::from);
    (0..count.pow(3)).map(|index| DVec3::from(place(index)) * spacing).collect()
}

fn circle(count: u32, radius: f64, y: f64) -> impl Iterator<Item = DVec3> {
    let angles = (0..count).map(move |index| TAU * f64::from(index) / f64::from(count));
    angles.map(move |angle| DVec3::new(radius * angle.cos(), y, radius * angle.sin()))
}

fn ring_sizes(hull: &Hull) -> Vec<usize> {
    let mut sizes: Vec<_> = hull.faces.iter().map(|face| hull.ring(face).len()).collect();
    sizes.sort_unstable();
    sizes
}

#[test]
fn shuffled_lattice_with_repeats_is_a_box_of_exact_volume() {
    let (size, corner) = (DVec3::new(1.0, 2.0, 3.0), DVec3::new(99_000.0, -7.0, 0.25));
    let mut points: Vec<_> =
        lattice(5, size).repeat(3).iter().map(|&p| offset(p + corner)).collect();
    for seed in 0..20 {
        Draw::new(seed).shuffle(&mut points);
        let hull = valid_hull(&points);
        assert_eq!((hull.vertices.len(), ring_sizes(&hull)), (8, vec![4; 6]));
        assert_eq!(hull.bulk.volume.to_f64(), 6.0);
        assert_bulk(&hull.bulk, 6.0, DVec3::ZERO, box_gyration(size), 2e-7);
        assert_eq!(metres(hull.summary.centre), corner + size / 2.0);
        assert_eq!(metres(hull.summary.half), size / 2.0);
        assert_eq!(hull.summary.inner_radius.to_f64(), 0.5);
        assert!(hull.summary.outer_radius.to_f64() < size.length() / 2.0 + 3.0 * RAW);
    }
}

#[test]
fn clouds_without_volume_are_refused_by_name() {
    let refused = |points: &[Offset], words| assert_refused(Hull::new(points), "points", words);
    let three = [DVec3::X, DVec3::Y, DVec3::Z].map(offset);
    for (count, words) in
        ["0 distinct", "1 distinct", "2 distinct", "3 distinct"].iter().enumerate()
    {
        refused(&three[..count], words);
        refused(&three[..count].repeat(5), words);
    }
    let line: Vec<_> = (0..9).map(|i| Offset::from_raw([3_000 * i, -7_001 * i, 5 * i])).collect();
    refused(&line, "collinear");
    refused(&[&line[..], &three[..1]].concat(), "coplanar");
    let mut draw = Draw::new(1);
    refused(&turned(lattice(4, [1.0, 1.0, 0.0]), draw.rotation()), "thinner than 0.1 mm");
    refused(&turned(lattice(9, [1.0, 0.0, 0.0]), draw.rotation()), "thinner than 0.1 mm");
}

#[test]
fn clouds_beyond_the_limits_are_refused() {
    let refused = |points: &[Offset], words| assert_refused(Hull::new(points), "points", words);
    let cube = |size: f64| turned(lattice(2, [size; 3]), DQuat::IDENTITY);
    assert_eq!(valid_hull(&cube(4_000.0)).bulk.volume.to_f64(), 6.4e10);
    refused(&cube(4_000.001), "4 km");
    for far in [offset([0.0, -100_000.001, 0.0]), Offset::from_raw([i64::MIN, 0, i64::MAX])] {
        refused(&[cube(1.0), vec![far]].concat(), "100 km of the origin, and point 8");
    }
    refused(&vec![Offset::ZERO; MOST_POINTS + 1], "at most 4194304");
}

#[test]
fn thickness_is_the_least_width_in_any_direction() {
    let plate = |thickness| lattice(3, [2.0, thickness, 1.0]);
    let rod =
        |thickness: f64| [0.0, 1.0].map(|y| circle(40, thickness / 2.0, y)).into_iter().flatten();
    // Between its crossed edges this is half as wide as it is from any face to the opposite corner.
    let sliver = |gap| [[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, gap, -1.0], [0.0, gap, 1.0]];
    let mut draw = Draw::new(2);
    for _ in 0..20 {
        let rotation = draw.rotation();
        let clouds = |thickness| {
            [plate(thickness), rod(thickness).collect(), sliver(thickness).map(DVec3::from).into()]
                .map(|cloud| turned(cloud, rotation))
        };
        for cloud in clouds(0.095e-3) {
            assert_refused(Hull::new(&cloud), "points", "thinner than 0.1 mm");
        }
        clouds(0.101e-3).iter().for_each(|cloud| drop(valid_hull(cloud)));
        assert_eq!(ring_sizes(&valid_hull(&turned(plate(0.1e-3), rotation))), [4; 6]);
    }
}

/// The points of each plane that has the whole cloud beneath it.
fn supporting_sets(points: &[Offset]) -> BTreeSet<BTreeSet<[i64; 3]>> {
    let mut sets = BTreeSet::new();
    for (i, &a) in points.iter().enumerate() {
        for (j, &b) in points[..i].iter().enumerate() {
            for &c in &points[..j] {
                let normal = (b - a).cross(c - a).map(|part| part.raw());
                let height = |point: &Offset| -> i128 {
                    (0..3).map(|k| normal[k] * i128::from((*point - a).raw()[k])).sum()
                };
                let above = points.iter().any(|point| height(point) > 0);
                if above != points.iter().any(|point| height(point) < 0) {
                    sets.insert(
                        points.iter().filter(|p| height(p) == 0).map(|p| p.raw()).collect(),
                    );
                }
            }
        }
    }
    sets
}

#[test]
fn faces_are_those_that_brute_force_finds() {
    let mut draw = Draw::new(3);
    for round in 0..300 {
        // On a coarse grid, many points are exactly collinear or coplanar.
        let snap = |point: DVec3| if round % 2 == 0 { (point * 2.0).round() } else { point * 10.0 };
        let points: Vec<_> =
            (0..8 + draw.below(20)).map(|_| offset(snap(draw.in_cube()))).collect();
        let sets = supporting_sets(&points);
        let is_corner =
            |point: &[i64; 3]| sets.iter().filter(|set| set.contains(point)).count() >= 3;
        let expected: BTreeSet<BTreeSet<_>> =
            sets.iter().map(|set| set.iter().copied().filter(is_corner).collect()).collect();
        let hull = valid_hull(&points);
        let given = |&vertex: &u32| (hull.corners[vertex as usize] + hull.summary.centre).raw();
        let faces = hull.faces.iter().map(|face| hull.ring(face).iter().map(given).collect());
        assert_eq!(faces.collect::<BTreeSet<_>>(), expected, "round {round}");
    }
}

/// Rough, round, dented and nearly flat clouds from a millimetre to a kilometre across.
fn awkward_cloud(draw: &mut Draw) -> Vec<Offset> {
    let (size, kind) = (10_f64.powf(draw.between(-3.0, 3.0)), draw.below(5));
    let noise = draw.between(0.0, 20.0 * RAW);
    let squash = DVec3::new(1.0, 10_f64.powf(draw.between(-3.0, 0.0)).max(5e-4 / size), 1.0);
    let (rotation, count) = (draw.rotation(), 50 + draw.below(400));
    let point = |_| {
        let (inside, round) = (draw.in_cube(), draw.direction());
        let rim = round.with_y(0.0).normalize();
        let unit = match kind {
            0 => inside,
            1 => round,
            2 => (inside * 3.0).clamp(-DVec3::ONE, DVec3::ONE),
            3 => rim.with_y(inside.y.signum()),
            _ => (rim * (0.75 + 0.25 * inside.y.signum())).with_y(inside.y.signum()),
        };
        unit * squash * size + draw.in_cube() * noise
    };
    turned((0..count).map(point), rotation)
}

#[test]
fn awkward_clouds_give_one_valid_hull_in_any_order() {
    let mut draw = Draw::new(4);
    let mut digests = BTreeSet::new();
    for _ in 0..300 {
        let mut points = awkward_cloud(&mut draw);
        let hull = valid_hull(&points);
        points.extend_from_within(..20);
        draw.shuffle(&mut points);
        assert!(format!("{hull:?}") == format!("{:?}", Hull::new(&points).unwrap()));
        assert!(digests.insert(hull.summary.digest));
    }
}

#[test]
fn turned_lattice_is_a_box_despite_rounding() {
    let mut draw = Draw::new(5);
    for round in 0..300 {
        let size = (draw.in_cube() + 2.0) * 10_f64.powf(draw.between(-2.5, 2.5));
        // The repeats differ by a unit or so, as a corner does when each face computes its own.
        let points = lattice(2 + round % 5, size).repeat(1 + round as usize % 2);
        let rotation = draw.rotation();
        let jitter = f64::from(round % 2) * 0.5 * RAW;
        let points = turned(points.iter().map(|&point| point + draw.in_cube() * jitter), rotation);
        let hull = valid_hull(&points);
        assert_eq!((hull.vertices.len(), ring_sizes(&hull)), (8, vec![4; 6]), "round {round}");
    }
}

#[test]
fn turned_cylinders_and_frusta_have_whole_caps() {
    let mut draw = Draw::new(6);
    for count in [6, 16, 64, 200, 2_000] {
        for round in 0..20 {
            let (radius, rotation) = (draw.between(0.2, 2.0), draw.rotation());
            let top = if round % 2 == 0 { radius } else { 0.5 * radius };
            let rims = circle(count, radius, 0.0).chain(circle(count, top, 0.5));
            let hull = valid_hull(&turned(rims.chain([DVec3::ZERO, DVec3::Y * 0.5]), rotation));
            for axis in [rotation * DVec3::Y, rotation * -DVec3::Y] {
                let level = |normal: Vec3| from_floats(normal).dot(axis) > 0.999;
                assert_eq!(hull.faces.iter().filter(|face| level(face.normal)).count(), 1);
                assert!(from_floats(hull.facing(to_floats(axis)).normal).distance(axis) < 2e-5);
            }
            if count <= 200 {
                let sides = count as usize;
                assert_eq!(ring_sizes(&hull), [vec![4; sides], vec![sides; 2]].concat());
            }
        }
    }
}

#[test]
fn a_ridge_of_a_twentieth_of_a_millimetre_is_kept() {
    let ridge = [0.0, 1.0].map(|z| DVec3::new(0.5, 1.0 + 5e-5, z));
    let points = turned(lattice(2, [1.0; 3]).into_iter().chain(ridge), Draw::new(7).rotation());
    assert_eq!(ring_sizes(&valid_hull(&points)), [4, 4, 4, 4, 4, 5, 5]);
}

#[test]
fn fine_cone_has_the_mass_of_a_cone() {
    let hull =
        valid_hull(&turned(circle(20_000, 2.0, 0.0).chain([DVec3::Y * 3.0]), DQuat::IDENTITY));
    let (across, along) = (0.15 * 4.0 + 0.0375 * 9.0, 0.3 * 4.0);
    let expected = DMat3::from_diagonal(DVec3::new(across, along, across));
    assert_bulk(&hull.bulk, PI * 4.0, DVec3::Y * -0.75, expected, 1e-6);
    assert!((hull.summary.inner_radius.to_f64() - 0.75).abs() <= slack(&hull));
}

#[test]
fn large_clouds_give_valid_hulls() {
    let mut draw = Draw::new(8);
    for radius in [0.01, 10.0] {
        let points: Vec<_> = (0..20_000).map(|_| offset(draw.direction() * radius)).collect();
        let volume = valid_hull(&points).bulk.volume.to_f64();
        assert!((volume / (4.0 / 3.0 * PI * radius.powi(3)) - 1.0).abs() < 1e-3);
    }
    let inside = (0..200_000).map(|_| (draw.in_cube() + 1.0) * 0.5);
    let points = turned(inside.chain(lattice(2, [1.0; 3])), DQuat::IDENTITY);
    assert_eq!(Hull::new(&points).unwrap().vertices.len(), 8);
}

#[test]
fn support_and_facing_equal_a_plain_loop() {
    fn first_highest(vectors: &[Vec3], direction: Vec3) -> usize {
        let height = |index: usize| vectors[index].dot(direction);
        (0..vectors.len()).fold(0, |best, i| if height(i) > height(best) { i } else { best })
    }
    let mut draw = Draw::new(9);
    let mut clouds: Vec<Vec<DVec3>> =
        [4, 5, 6, 7, 100, 257, 3_000].map(|n| (0..n).map(|_| draw.direction()).collect()).into();
    // Along the axes, these have ties within a lane, between lanes and between leaves.
    clouds.extend([
        lattice(2, [1.0; 3]),
        circle(400, 1.0, 0.0).chain(circle(400, 1.0, 1.0)).collect(),
    ]);
    for cloud in clouds {
        let hull = valid_hull(&turned(cloud, DQuat::IDENTITY));
        let normals: Vec<_> = hull.faces.iter().map(|face| face.normal).collect();
        let whole = lattice(3, [2.0; 3]).into_iter().map(|point| point - 1.0);
        let others = whole.chain((0..500).map(|_| draw.in_cube())).chain([DVec3::NAN]);
        for direction in others.map(to_floats).chain(normals.iter().copied().take(500)) {
            assert_eq!(hull.support(direction), first_highest(&hull.vertices, direction));
            let face = &hull.faces[first_highest(&normals, direction)];
            assert_eq!(hull.facing(direction).ring, face.ring);
        }
    }
}

//! The mass properties of closed surfaces, and the refusal of others.

use glam::{DMat3, DVec3};
use isostep_kernels::polyhedron::enclosed;
use isostep_math::Offset;

use crate::support::*;

type Triangles = Vec<[Offset; 3]>;

/// A float's rounding, and that of the few operations after the exact sums.
const FLOAT: f64 = 3e-7;

/// The first two triangles are the side at the lowest x, and share its diagonal from `low`.
fn cuboid(low: impl Into<DVec3>, size: impl Into<DVec3>) -> Triangles {
    let (low, size) = (low.into(), size.into());
    let corner =
        |i: u8| offset(low + size * DVec3::from([1, 2, 4].map(|bit| f64::from(i / bit % 2))));
    let sides =
        [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    sides.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).map(|t| t.map(corner)).collect()
}

fn unit_cube() -> Triangles {
    cuboid([0.0; 3], [1.0; 3])
}

fn inside_out(triangles: Triangles) -> Triangles {
    triangles.into_iter().map(|[a, b, c]| [a, c, b]).collect()
}

/// The gyration about the origin of a kilogram at `place`.
fn point_gyration(place: DVec3) -> DMat3 {
    let outer = DMat3::from_cols(place * place.x, place * place.y, place * place.z);
    DMat3::IDENTITY * place.length_squared() - outer
}

#[track_caller]
fn refused(triangles: &[[Offset; 3]], words: &str) {
    assert_refused(enclosed(triangles), "triangles", words);
}

#[test]
fn boxes_of_any_size_and_place_match_the_formula() {
    for raw in [3.0, 1_049.0, 1_000_001.0, 1e10, 4e10] {
        for low in [DVec3::ZERO, DVec3::new(-100_000.0, -99_999.0, -65_432.0)] {
            let size = DVec3::new(1.0, 2.0, 3.0) * raw * RAW;
            for triangles in [cuboid(low, size), inside_out(cuboid(low, size))] {
                let (bulk, centre) = (enclosed(&triangles).unwrap(), low + size / 2.0);
                assert_bulk(&bulk, size.element_product(), centre, box_gyration(size), FLOAT);
            }
        }
    }
    let (bulk, size) = (enclosed(&cuboid([-131_072.0; 3], [262_144.0; 3])).unwrap(), 262_144.0);
    assert_bulk(&bulk, size * size * size, DVec3::ZERO, box_gyration(DVec3::splat(size)), FLOAT);
}

#[test]
fn tetrahedra_match_the_formula() {
    let mut draw = Draw::new(1);
    for _ in 0..300 {
        let (size, place) = (10_f64.powf(draw.between(-3.0, 4.0)), offset(draw.in_cube() * 9e4));
        let local = [(); 4].map(|()| metres(offset(draw.in_cube() * size)));
        let [a, b, c, d] = local.map(|corner| offset(corner) + place);
        let bulk = enclosed(&[[a, b, c], [b, a, d], [c, b, d], [a, c, d]]).unwrap();
        let [a, b, c, d] = local;
        let (volume, centre) = ((b - a).cross(c - a).dot(d - a).abs() / 6.0, (a + b + c + d) / 4.0);
        let expected: DMat3 = local.iter().map(|&corner| point_gyration(corner - centre)).sum();
        assert_bulk(&bulk, volume, centre + metres(place), expected / 20.0, FLOAT);
    }
}

#[test]
fn shells_add_and_cavities_subtract_in_any_order() {
    // A block, its cavity, an island in that, and blocks that share an edge, a side and nothing.
    let parts = [
        ([0.0, 0.0, 0.0], [4.0, 4.0, 4.0], 1.0),
        ([1.0, 1.0, 1.0], [2.0, 2.0, 2.5], -1.0),
        ([1.5, 1.5, 1.5], [0.5, 0.5, 0.5], 1.0),
        ([4.0, 4.0, 0.0], [1.0, 2.0, 4.0], 1.0),
        ([0.0, 0.0, 4.0], [4.0, 4.0, 1.0], 1.0),
        ([-9.0, 3.0, 1.0], [1.0, 1.0, 1.0], 1.0),
    ];
    let (mut triangles, mut volume, mut moment) = (Vec::new(), 0.0, DVec3::ZERO);
    let mut inertia = DMat3::ZERO;
    for (low, size, sign) in parts {
        let (shell, size) = (cuboid(low, size), DVec3::from(size));
        let (mass, centre) = (sign * size.element_product(), DVec3::from(low) + size / 2.0);
        triangles.extend(if sign < 0.0 { inside_out(shell) } else { shell });
        (volume, moment) = (volume + mass, moment + centre * mass);
        inertia += (box_gyration(size) + point_gyration(centre)) * mass;
    }
    let (bulk, centre) = (enclosed(&triangles).unwrap(), moment / volume);
    assert_bulk(&bulk, volume, centre, inertia / volume - point_gyration(centre), FLOAT);
    for seed in 0..10 {
        Draw::new(seed).shuffle(&mut triangles);
        triangles.iter_mut().step_by(3).for_each(|corners| corners.rotate_left(1));
        triangles = inside_out(triangles);
        assert_eq!(format!("{:?}", enclosed(&triangles).unwrap()), format!("{bulk:?}"));
    }
}

#[test]
fn cavity_may_touch_the_wall() {
    for x in [0.0, 0.5] {
        let cavity = inside_out(cuboid([x, 0.25, 0.25], [0.5; 3]));
        assert_eq!(enclosed(&[unit_cube(), cavity].concat()).unwrap().volume.to_f64(), 0.875);
    }
}

#[test]
fn triangles_without_area_neither_open_nor_close_a_surface() {
    let [a, b, c] = unit_cube()[0];
    let (middle, far) = (offset((metres(a) + metres(c)) / 2.0), offset([5.0, 5.0, 5.0]));
    let strays = vec![[a, a, a], [a, b, a], [far, far, c], [a, middle, c]];
    // The first triangle is split at the middle of an edge that its neighbour keeps whole.
    let split = [&unit_cube()[1..], &[[a, b, middle], [middle, b, c]]].concat();
    let stitched = [split.clone(), vec![[a, middle, c]]].concat();
    for triangles in [[unit_cube(), strays.clone()].concat(), split, stitched] {
        assert_eq!(enclosed(&triangles).unwrap().volume.to_f64(), 1.0);
    }
    refused(&[&unit_cube()[1..], &strays].concat(), "open surface");
    refused(&strays, "no volume");
}

#[test]
fn faults_are_named_with_their_place() {
    let cube = cuboid([0.5, -2.0, 3.0], [1.0, 1.0, 0.25]);
    let edge = "edge from (0.5, -2, 3) to (0.5, -2, 3.25)";
    refused(&cube[1..], &format!("open surface: the {edge}"));
    let flipped = [&inside_out(cube[..1].to_vec()), &cube[1..]].concat();
    refused(&flipped, &format!("wound inconsistently: two run the same way along the {edge}"));
    refused(&[], "no volume");
    refused(&[cube[..2].to_vec(), inside_out(cube[..2].to_vec())].concat(), "no volume");
    for size in [0.5, 1.0] {
        let stray = inside_out(cuboid([-3.0, 0.0, 0.0], [size; 3]));
        refused(&[unit_cube(), stray].concat(), "corner at (-3, 0, 0) is inside out");
    }
    let far = [Offset::from_raw([i64::MIN; 3]); 3];
    refused(&[cube, vec![far]].concat(), "131 km of the origin, and triangle 12");
}

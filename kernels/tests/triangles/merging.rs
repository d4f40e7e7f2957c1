//! Many touches become a few patches.

use isostep_kernels::narrow::{FAR, MOST_PATCHES, Patch, Patches, Touch};
use isostep_math::lanes::Vec3;

use crate::support::*;

fn touch(normal: DVec3, at: DVec3, gap: f64, part: u32) -> Touch {
    let points = [floats(at).with(single(gap)); 4];
    let patch = Patch { normal: floats(normal.normalize()), points, count: 1, clearance: FAR };
    Touch { patch, across: Vec3::zero(), parts: [part, 0] }
}

fn merged(touches: impl IntoIterator<Item = Touch>) -> Vec<(Contact, u32)> {
    let mut patches = Patches::default();
    touches.into_iter().for_each(|touch| patches.add(touch));
    patches.finish().iter().map(|touch| (Contact::of(touch), touch.parts[0])).collect()
}

/// The points of a square lattice from -1 to 1, 61 on a side.
fn lattice() -> impl Iterator<Item = (u32, DVec3)> {
    let place = |index: u32| f64::from(index) / 30.0 - 1.0;
    (0..61 * 61).map(move |at| (at, dvec3(place(at % 61), -0.5, place(at / 61))))
}

#[test]
fn a_level_lattice_keeps_its_four_corners() {
    let mut draw = Draw::new(13);
    let found = merged(lattice().map(|(part, at)| {
        touch(DVec3::Y + draw.in_cube() * 2e-5, at, draw.between(-2e-6, 2e-6), part)
    }));
    assert_eq!((found.len(), found[0].0.points.len()), (1, 4));
    assert!(found[0].0.points.iter().all(|(at, _)| at.abs() == dvec3(1.0, 0.5, 1.0)));
}

#[test]
fn the_deepest_point_is_kept_and_names_the_part() {
    let gap = |part| if part == 1900 { -0.01 } else { 0.0 };
    let found = merged(lattice().map(|(part, at)| touch(DVec3::Y, at, gap(part), part)));
    assert_near(found[0].0.gap(), -0.01, 1e-9);
    assert_eq!((found[0].0.points.len(), found[0].1), (4, 1900));
}

#[test]
fn points_that_touch_are_preferred_to_wider_ones_that_float() {
    let gap = |at: DVec3| if at.x.abs().max(at.z.abs()) < 0.51 { 0.0 } else { 0.015 };
    let found = merged(lattice().map(|(part, at)| touch(DVec3::Y, at, gap(at), part)));
    assert_eq!(found[0].0.points.len(), 4);
    assert!(found[0].0.points.iter().all(|(at, _)| at.abs() == DVec3::splat(0.5)));
}

#[test]
fn one_ball_on_two_nearly_equal_planes_keeps_one_point() {
    let normals = [DVec3::Y, dvec3(0.01, 1.0, 0.0).normalize()];
    let found = merged(normals.map(|normal| touch(normal, normal * -0.5, normal.x * 0.1, 0)));
    assert_eq!(found.len(), 1);
    assert_eq!(found[0].0.points, [(DVec3::Y * -0.5, 0.0)]);
}

#[test]
fn a_rough_floor_cannot_crowd_out_the_walls() {
    let mut draw = Draw::new(14);
    let walls = [DVec3::X, -DVec3::X, DVec3::Z, -DVec3::Y];
    let floor = lattice().map(|(part, at)| {
        touch(DVec3::Y + draw.in_cube() * 0.25, at, draw.between(-0.02, -0.01), part)
    });
    let shallow =
        walls.iter().flat_map(|&wall| [0.0, -0.001].map(|gap| touch(wall, -wall, gap, 0)));
    let found = merged(floor.chain(shallow));
    assert_eq!(found.len(), MOST_PATCHES);
    for wall in walls {
        let (contact, _) = found.iter().find(|(contact, _)| contact.normal == wall).unwrap();
        assert_near(contact.gap(), -0.001, 1e-9);
    }
}

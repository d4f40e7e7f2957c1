//! What is refused, and what is kept of the input.

use isostep_kernels::target::Refusal;

use crate::support::*;

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, Refusal>, field: &str, words: &str) {
    let refusal = result.unwrap_err();
    assert_eq!(refusal.field, field);
    assert!(refusal.reason.contains(words), "{}", refusal.reason);
}

#[test]
fn a_bad_mesh_is_refused_by_name() {
    let corners = || [DVec3::ZERO, DVec3::X, DVec3::Z, DVec3::X * 2.0].map(offset).to_vec();
    assert_refused(Mesh::new(corners(), vec![[0, 1, 2], [0, 1, 4]]), "triangles", "triangle 1");
    assert_refused(Mesh::new(corners(), vec![[0, 1, 3], [2, 2, 0]]), "triangles", "area");
    assert_refused(Mesh::new(Vec::new(), Vec::new()), "triangles", "area");
    assert_refused(Mesh::new(corners(), vec![[0; 3]; Mesh::MOST + 1]), "triangles", "at most");
    for far in [raw(100_000.1), i64::MIN] {
        let mut vertices = corners();
        vertices[2] = Offset::from_raw([0, far, 0]);
        assert_refused(Mesh::new(vertices, vec![[0, 1, 2]]), "vertices", "vertex 2");
    }
}

#[test]
fn a_bad_height_field_is_refused_by_name() {
    let (level, metre) = (|count| vec![Some(0); count], [raw(1.0); 2]);
    for (columns, count) in [(0, 4), (1, 4), (4, 4), (2, 0)] {
        assert_refused(HeightField::new(columns, level(count), metre), "heights", "at least 2");
    }
    assert_refused(HeightField::new(2, level(5), metre), "heights", "whole rows");
    let heights = vec![Some(0), Some(0), Some(i64::MIN), Some(0)];
    assert_refused(HeightField::new(2, heights, metre), "heights", "row 1, column 0");
    let heights = vec![Some(0), None, Some(0), Some(0)];
    assert_refused(HeightField::new(2, heights, metre), "heights", "hole");
    for size in [0, -5, 50] {
        assert_refused(HeightField::new(2, level(4), [size, 1000]), "cell_size", "0.1 mm");
    }
    for size in [raw(100_001.0), i64::MAX] {
        assert_refused(HeightField::new(3, level(9), [1000, size]), "cell_size", "100 km");
    }
}

#[test]
fn a_triangle_with_no_area_keeps_its_number_and_is_never_hit() {
    let line = [dvec3(-1.0, 1.0, 0.2), dvec3(1.0, 1.0, 0.2), dvec3(0.0, 1.0, 0.2)];
    let ground = Ground::soup(&[line, [DVec3::ZERO, DVec3::Z, DVec3::X]]);
    let above = dvec3(0.2, 2.0, 0.2);
    assert_eq!(ground.ray(above, -DVec3::Y, 9.0).unwrap().part, 1);
    assert_eq!(ground.closest(above, 9.0).unwrap().part, 1);
    assert_eq!(ground.overlap(Body::new(sphere(1.5), above)), None);
}

#[test]
fn the_summary_holds_the_surface_and_tells_contents_apart() {
    let slope = |rise: f64| Grid::new([5, 3], [1.0, 2.0], move |x, _| 7.0 + x * rise);
    let summaries = |grid: Grid| [grid.field().summary, grid.mesh().summary];
    for (summary, other) in summaries(slope(0.5)).into_iter().zip(summaries(slope(0.25))) {
        assert_eq!(point(summary.centre), dvec3(2.0, 8.0, 2.0));
        assert_eq!(point(summary.half), dvec3(2.0, 1.0, 2.0));
        assert_near(summary.outer_radius.to_f64(), 3.0, 1e-5);
        assert_ne!(summary.digest, other.digest);
    }
}

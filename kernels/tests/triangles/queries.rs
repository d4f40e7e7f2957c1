//! Closest points, overlaps, boxes and rises.

use isostep_kernels::triangles::Triangles;

use crate::support::*;

#[test]
fn closest_points_equal_a_search_of_every_triangle() {
    let mut draw = Draw::new(9);
    for cell in [1e-3, 1.0, 5e3] {
        let grid = Grid::rough([23, 18], [cell, cell * 1.5], cell * 2.0, &mut draw);
        let (singly, triangles, both) = (grid.singly(), grid.triangles(), grid.both());
        for _ in 0..150 {
            let at = (draw.in_cube() * draw.pick(&[3.0, 30.0]) + dvec3(11.0, 0.0, 13.0)) * cell;
            let limit = draw.pick(&[cell, 1e12]);
            let expected = first_of(&singly, |one| one.closest(at, limit));
            both.iter().for_each(|ground| assert_eq!(ground.closest(at, limit), expected));
            let distances = triangles.iter().map(|&(_, corners)| distance_to_triangle(at, corners));
            let least = distances.fold(f64::INFINITY, f64::min);
            match expected {
                Some(hit) => assert_near(hit.distance.to_f64(), least, 2e-6),
                None => assert!(least > limit - 2e-6),
            }
        }
    }
}

#[test]
fn a_point_on_the_surface_takes_the_face_normal() {
    for ground in Grid::new([3, 3], [1.0; 2], |_, _| 0.0).both() {
        let hit = ground.closest(dvec3(0.2, 0.0, 0.2), 0.0).unwrap();
        assert_eq!((hit.distance, doubles(hit.normal)), (Distance::ZERO, DVec3::Y));
    }
}

#[test]
fn overlaps_name_the_lowest_triangle() {
    let (mut draw, mut hits) = (Draw::new(10), 0);
    let grid = Grid::rough([14, 14], [0.5; 2], 0.5, &mut draw);
    let (singly, both) = (grid.singly(), grid.both());
    for _ in 0..400 {
        let centre = draw.in_cube() * dvec3(4.0, 1.5, 4.0) + dvec3(3.0, 0.0, 3.0);
        let body = draw.body(0.7, centre);
        let expected = singly.iter().find(|(_, one)| one.overlap(body).is_some()).map(|at| at.0);
        hits += usize::from(expected.is_some());
        both.iter().for_each(|ground| assert_eq!(ground.overlap(body), expected));
    }
    assert!(hits > 80, "{hits}");
}

#[test]
fn a_shape_overlaps_a_plane_only_when_its_lowest_point_is_beneath() {
    let mut draw = Draw::new(11);
    for (count, cell) in [(21, 0.5), (2, 1e5)] {
        let middle = dvec3(0.5, 0.0, 0.5) * cell * (count - 1) as f64;
        for ground in Grid::new([count; 2], [cell; 2], |_, _| 0.0).both() {
            for _ in 0..100 {
                let body = draw.body(0.8, middle);
                assert!(ground.overlap(body.lifted(DVec3::Y, -1e-4)).is_some());
                assert!(ground.overlap(body.lifted(DVec3::Y, 1e-4)).is_none());
            }
        }
    }
}

#[test]
fn a_box_lists_exactly_the_triangles_whose_boxes_it_meets() {
    let mut draw = Draw::new(12);
    for cell in [1.0, 2000.0] {
        let grid = Grid::rough([40, 30], [cell; 2], cell * 3.0, &mut draw);
        let (field, mesh, triangles) = (grid.field(), grid.mesh(), grid.triangles());
        for _ in 0..200 {
            let low =
                (draw.in_cube() * dvec3(25.0, 4.0, 20.0) + dvec3(15.0, 0.0, 10.0)).round() * cell;
            let high = low + (draw.in_cube().abs() * draw.pick(&[0.0, 3.0, 30.0])).round() * cell;
            let meets = |[a, b, c]: [DVec3; 3]| {
                a.min(b).min(c).cmple(high).all() && a.max(b).max(c).cmpge(low).all()
            };
            let expected: Vec<_> = triangles.iter().copied().filter(|at| meets(at.1)).collect();
            let surfaces: [(&dyn Triangles, _); 2] =
                [(&field, field.summary.centre), (&mesh, mesh.summary.centre)];
            for (surface, centre) in surfaces {
                let mut found = Vec::new();
                surface.within(offset(low) - centre, offset(high) - centre, &mut |part, at| {
                    found.push((part, at.map(|corner| point(corner + centre))));
                });
                found.sort_by_key(|at| at.0);
                assert_eq!(found, expected);
            }
        }
    }
}

#[test]
fn the_rise_is_that_of_the_triangles_within_a_centimetre() {
    for ground in Grid::new([5, 3], [1.0; 2], |x, _| (x - 2.0).max(0.0) * 0.25).both() {
        assert_eq!(ground.rise(dvec3(1.98, 0.0, 0.5), DVec3::Y), Some(0.0));
        assert_eq!(ground.rise(dvec3(1.995, 0.0, 0.5), DVec3::Y), Some(0.25));
        assert_eq!(ground.rise(dvec3(1.0, 0.02, 0.5), DVec3::Y), None);
    }
    let up = dvec3(-0.3, 1.0, 0.0).normalize();
    for ground in Grid::new([2, 2], [1e5; 2], |x, _| x * 0.3).both() {
        assert_near(ground.rise(dvec3(1e3, 300.0, 7.0), up).unwrap(), 0.0, 1e-5);
    }
}

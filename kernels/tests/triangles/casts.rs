//! Shapes cast at triangles.

use crate::support::*;

#[test]
fn a_sphere_cast_at_a_floor_of_any_size_travels_the_same() {
    let mut draw = Draw::new(4);
    for half in [5.0, 50.0, 500.0, 5000.0, 1e5] {
        for ground in Grid::new([2, 2], [2.0 * half; 2], |_, _| 0.0).both() {
            for aside in [0.0, 1e-5, 1e-3, 1.0, half * 0.9] {
                let centre = dvec3(half, 10.0, half) + draw.in_cube().with_y(0.0) * aside;
                let hit = ground.cast(Body::new(sphere(0.5), centre), -DVec3::Y, 100.0).unwrap();
                assert_near(hit.distance.to_f64(), 9.5, 1e-5);
                assert_eq!(doubles(hit.normal), DVec3::Y);
                assert!(point(hit.point).distance(centre.with_y(0.0)) < 1e-5);
            }
        }
    }
}

#[test]
fn every_shape_lands_on_a_plane_where_its_lowest_point_does() {
    let mut draw = Draw::new(5);
    for (count, cell) in [(60, 0.5), (2, 30.0), (2, 1e5)] {
        let (grid, up) =
            (Grid::new([count; 2], [cell; 2], |x, _| x * 0.25), dvec3(-0.25, 1.0, 0.0));
        let (middle, up) = (cell * (count - 1) as f64 / 2.0, up.normalize());
        for ground in grid.both() {
            for _ in 0..60 {
                let on_plane = dvec3(middle, middle * 0.25, middle);
                let landed = draw.body(0.6, on_plane).lifted(up, 0.0);
                let away = (draw.direction() + up * 1.3).normalize();
                let range = draw.pick(&[0.1, 7.0, 3000.0]);
                let start = Body { centre: landed.centre + away * range, ..landed };
                let hit = ground.cast(start, -away, 1e4).unwrap();
                assert_near(hit.distance.to_f64(), range, 1e-4);
                assert!(doubles(hit.normal).distance(up) < 0.02, "{hit:?} {start:?}");
                assert_eq!(ground.cast(start, -away, range - 1e-3), None);
            }
        }
    }
}

#[test]
fn a_cast_sphere_stops_at_its_radius_from_a_face_edge_or_corner() {
    let (mut draw, mut hits) = (Draw::new(6), 0);
    for _ in 0..3000 {
        let (size, radius) = (draw.pick(&[0.3, 3.0, 5e4]), draw.pick(&[0.05, 0.5]));
        let triangle = [(); 3].map(|()| point(offset(draw.in_cube() * size)));
        let aim = triangle[0].lerp(triangle[1], draw.pick(&[0.0, 0.4])) + draw.in_cube() * radius;
        let (towards, range) = (draw.direction(), draw.pick(&[2.0, 500.0]));
        let from = aim - towards * range;
        let hit = Ground::soup(&[triangle]).cast(Body::new(sphere(radius), from), towards, 1e3);
        let end = from + towards * hit.map_or(1e3, |hit| hit.distance.to_f64());
        let passed = segment_distance([from, end], triangle);
        match hit {
            None => assert!(passed > radius - 2e-5),
            Some(hit) if hit.distance == Distance::ZERO => assert!(passed <= radius + 2e-5),
            Some(hit) => {
                hits += 1;
                assert_near(passed, radius, 2e-5);
                assert!((point(hit.point) + doubles(hit.normal) * radius).distance(end) < 2e-5);
            }
        }
    }
    assert!(hits > 1500, "{hits}");
}

#[test]
fn a_cast_capsule_stops_at_its_radius() {
    let (mut draw, mut hits) = (Draw::new(28), 0);
    for _ in 0..2000 {
        let size = draw.pick(&[0.3, 3.0, 5e4]);
        let triangle = [(); 3].map(|()| point(offset(draw.in_cube() * size)));
        let aim = triangle[0].lerp(triangle[1], draw.pick(&[0.0, 0.4])) + draw.in_cube() * 0.3;
        let along_edge =
            DQuat::from_rotation_arc(DVec3::Y, (triangle[1] - triangle[0]).normalize());
        let (towards, turn) = (draw.direction(), [along_edge, draw.rotation()][draw.below(2)]);
        let body = Body::new(capsule(0.6, 0.25), aim - towards * 4.0).turned(turn);
        let gap = |distance: f64| {
            let ends = [-0.6, 0.6].map(|y| body.centre + towards * distance + turn * DVec3::Y * y);
            segment_distance(ends, triangle) - 0.25
        };
        match Ground::soup(&[triangle]).cast(body, towards, 10.0).map(|hit| hit.distance.to_f64()) {
            None => assert!((0..=20).all(|step| gap(f64::from(step) / 2.0) > -2e-5)),
            Some(0.0) => assert!(gap(0.0) < 2e-5),
            Some(distance) => {
                hits += 1;
                assert_near(gap(distance), 0.0, 2e-5);
                assert!(gap(distance - 0.01) > gap(distance));
            }
        }
    }
    assert!(hits > 1000, "{hits}");
}

#[test]
fn casts_equal_a_search_of_every_triangle() {
    let (mut draw, mut hits) = (Draw::new(7), 0);
    for cell in [0.5, 20.0] {
        let grid = Grid::rough([19, 14], [cell; 2], cell, &mut draw);
        let (singly, both) = (grid.singly(), grid.both());
        for _ in 0..150 {
            let centre = (draw.in_cube() * dvec3(11.0, 4.0, 8.0) + dvec3(9.0, 0.0, 7.0)) * cell;
            let (body, towards) = (draw.body(0.7, centre), draw.direction() * dvec3(1.0, 0.5, 1.0));
            let expected = first_of(&singly, |one| one.cast(body, towards, cell * 12.0));
            hits += usize::from(expected.is_some());
            for ground in &both {
                assert_eq!(ground.cast(body, towards, cell * 12.0), expected);
            }
        }
    }
    assert!(hits > 50, "{hits}");
}

#[test]
fn a_cast_that_starts_overlapping_hits_at_once_against_its_direction() {
    let mut draw = Draw::new(8);
    for half in [2.0, 2000.0] {
        for ground in Grid::new([2, 2], [2.0 * half; 2], |_, _| 0.0).both() {
            for _ in 0..30 {
                let (body, towards) = (draw.body(0.5, dvec3(half, 0.05, half)), draw.direction());
                let hit = ground.cast(body, towards, 5.0).unwrap();
                assert_eq!(hit.distance, Distance::ZERO);
                assert!(doubles(hit.normal).distance(-towards) < 1e-6);
            }
        }
    }
}

#[test]
fn a_shape_skims_a_huge_triangle_for_kilometres_and_then_lands() {
    let ground = Ground::soup(&quad(dvec3(-1e5, 0.0, -1e5), DVec3::X * 2e5, DVec3::Z * 2e5));
    for shape in [sphere(0.5), cuboid(0.5, 0.5, 0.5)] {
        let body = Body::new(shape, dvec3(-9e4, 1.5, 5.0));
        assert_eq!(ground.cast(body, DVec3::X, 1e9), None);
        let hit = ground.cast(body, dvec3(1.0, -1.0 / 8192.0, 0.0), 1e9).unwrap();
        assert_near(hit.distance.to_f64(), 8192.0, 0.1);
    }
}

//! Rays are exact, watertight, and the same as a search of every triangle.

use crate::support::*;

#[test]
fn vertical_rays_through_every_vertex_edge_and_diagonal_hit() {
    for (cell, slope) in [([1.0, 1.0], 0.3), ([0.07, 0.13], 2.0), ([9000.0, 7000.0], 0.4)] {
        let grid = Grid::new([19, 11], cell, |x, z| slope * (x - 0.37 * z) + (x * z).sin());
        let top = 30.0 * cell[0] * slope + 5.0;
        for ground in grid.both() {
            for (_, [a, b, c]) in grid.triangles() {
                for (from, to) in [(a, b), (b, c), (c, a), (a, a), (b, b), (c, c)] {
                    let aim = from.midpoint(to);
                    let hit = ground.ray(aim.with_y(top), -DVec3::Y, 1e6).expect("a leak");
                    assert_near(point(hit.point).y, aim.y, if from == to { 0.0 } else { 2e-5 });
                    assert!(doubles(hit.normal).y > 0.0);
                }
            }
        }
    }
}

#[test]
fn slanting_rays_aimed_at_inner_vertices_and_edges_never_leak() {
    let mut draw = Draw::new(2);
    let grid = Grid::new([12, 12], [0.3, 0.7], |x, z| 0.1 * (3.0 * x).sin() * z.cos());
    for ground in grid.both() {
        for _ in 0..3000 {
            let at = 12 * (1 + draw.below(9)) + 1 + draw.below(9);
            let ends = [at + 1, at + draw.pick(&[0, 1, 12, 13])].map(|at| point(grid.vertex(at)));
            let away = (draw.in_cube() + DVec3::Y * 2.0).normalize();
            let (aim, range) = (ends[0].lerp(ends[1], draw.between(0.0, 1.0)), 50.0);
            let hit = ground.ray(aim + away * range, -away, 1e3).expect("a leak");
            assert_near(hit.distance.to_f64(), range, 1e-5);
        }
    }
}

#[test]
fn rays_equal_a_search_of_every_triangle() {
    let (mut draw, mut hits) = (Draw::new(3), 0);
    for (counts, cell) in [([37, 21], 1.0), ([5, 70], 2e-4), ([18, 18], 1e4), ([2, 2], 3.0)] {
        let grid = Grid::rough(counts, [cell, cell * 0.8], cell * 2.0, &mut draw);
        let (singly, both) = (grid.singly(), grid.both());
        let half = dvec3(counts[0] as f64, 6.0, counts[1] as f64 * 0.8) * cell / 2.0;
        for _ in 0..400 {
            let aim = (draw.in_cube() * 1.1 + dvec3(1.0, 0.0, 1.0)) * half;
            let squash = [DVec3::ONE, dvec3(1.0, 0.02, 1.0), dvec3(1.0, 0.1, 0.0), DVec3::Z];
            let towards = (draw.direction() * draw.pick(&squash)).normalize();
            let origin = aim - towards * draw.pick(&[0.0, cell * 9.0, 2e5]);
            let limit = draw.pick(&[cell * 10.0, 1e12]);
            let expected = first_of(&singly, |one| one.ray(origin, towards, limit));
            hits += usize::from(expected.is_some());
            for ground in &both {
                assert_eq!(ground.ray(origin, towards, limit), expected);
            }
        }
    }
    assert!(hits > 300, "{hits}");
}

#[test]
fn a_ray_hits_either_side_up_to_its_limit_and_passes_a_hole() {
    let mut grid = Grid::new([5, 5], [1.0, 1.0], |_, _| 0.0);
    grid.heights[12] = None;
    for ground in grid.both() {
        for side in [DVec3::Y, -DVec3::Y] {
            let origin = dvec3(3.25, 0.0, 0.25) + side * 2.0;
            let hit = ground.ray(origin, -side, 2.0).unwrap();
            assert_eq!((hit.distance.to_f64(), doubles(hit.normal), hit.part), (2.0, side, 6));
            assert_eq!(ground.ray(origin, -side, 2.0 - 1.0 / RAW), None);
            assert_eq!(ground.ray(origin, side, 9.0), None);
            assert_eq!(ground.ray(dvec3(2.2, 0.0, 2.2) + side, -side, 9.0), None);
            assert_eq!(ground.ray(dvec3(2.8, 0.0, 2.8) + side, -side, 9.0).unwrap().part, 21);
        }
    }
}

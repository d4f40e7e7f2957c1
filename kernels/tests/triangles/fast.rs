//! Fast probes are stopped by what they hit, and by nothing else.

use crate::support::*;

#[test]
fn a_small_sphere_at_300_metres_a_second_never_crosses_a_triangle_and_passes_one_that_it_misses() {
    let (mut draw, mut hits, mut misses) = (Draw::new(24), 0, 0);
    for _ in 0..6000 {
        let size = draw.pick(&[0.1, 1.0, 100.0]);
        let triangle = [(); 3].map(|()| draw.in_cube() * size);
        let aim = triangle[0].lerp(triangle[1], draw.pick(&[0.0, 0.5])) + draw.in_cube() * 0.12;
        let travel = draw.direction() * 5.0;
        let from = aim - travel * draw.between(0.1, 0.9);
        if distance_to_triangle(from, triangle) < 0.06 {
            continue;
        }
        let contacts = Ground::soup(&[triangle]).contacts(Body::new(sphere(0.05), from), travel);
        let share = free_share(&contacts, travel);
        let allowed = segment_distance([from, from + travel * share], triangle);
        assert!(allowed > 0.05 - 1e-3, "{allowed} {contacts:?}");
        if segment_distance([from, from + travel], triangle) >= 0.06 {
            misses += 1;
            assert_eq!(share, 1.0, "{contacts:?}");
        } else if share < 1.0 {
            hits += 1;
            assert!(allowed < 0.05 + 4e-3, "{allowed} {contacts:?}");
        }
    }
    assert!(hits > 1000 && misses > 1000, "{hits} {misses}");
}

#[test]
fn a_fast_shape_lands_on_fine_ground_with_the_normal_of_the_ground() {
    let mut draw = Draw::new(25);
    for ground in Grid::new([121; 2], [0.1; 2], |_, _| 0.0).both() {
        for _ in 0..200 {
            let (size, gap) = (draw.pick(&[0.05, 0.4]), draw.between(0.01, 0.4));
            let body = draw.body(size, dvec3(6.0, 0.0, 6.0)).lifted(DVec3::Y, gap);
            let travel = draw.direction().with_y(0.0).normalize() * 4.0 - DVec3::Y * 0.5;
            let contacts = ground.contacts(body, travel);
            assert_eq!(contacts.len(), 1, "{body:?} {contacts:?}");
            assert!(contacts[0].normal.distance(DVec3::Y) < 1e-5, "{body:?} {contacts:?}");
            assert_near(contacts[0].gap(), gap, 1e-4);
            assert!(contacts[0].across.distance(travel.with_y(0.0) * gap / 0.5) < 0.01);
        }
    }
}

#[test]
fn a_fast_shape_that_clears_the_far_edge_of_a_table_is_not_deflected() {
    let mut draw = Draw::new(26);
    let travel = dvec3(5.0, -0.5, 0.0);
    let above = dvec3(0.1, 1.0, 0.0).normalize();
    for ground in Grid::new([31; 2], [0.1; 2], |_, _| 0.0).both() {
        for _ in 0..200 {
            let edge = dvec3(3.0, 0.0, draw.between(1.0, 2.0));
            let start = edge - travel * draw.between(0.2, 0.8);
            let body = draw.body(0.2, start).lifted(above, 0.01);
            let contacts = ground.contacts(body, travel);
            assert_eq!(free_share(&contacts, travel), 1.0, "{body:?} {contacts:?}");
        }
    }
}

#[test]
fn no_shape_is_let_through_rough_ground() {
    let (mut draw, mut hits) = (Draw::new(27), 0);
    let grid = Grid::new([41; 2], [0.5; 2], |_, _| draw.between(0.0, 0.4));
    for ground in grid.both() {
        for _ in 0..600 {
            let (centre, size) = (draw.in_cube() * 3.0 + 10.0, draw.pick(&[0.05, 0.4]));
            let body = draw.body(size, centre.with_y(0.4)).lifted(DVec3::Y, 0.01);
            let travel = (draw.direction() - DVec3::Y * 0.5).normalize() * draw.pick(&[0.4, 5.0]);
            let Some(hit) = ground.cast(body, travel, travel.length()) else { continue };
            let contacts = ground.contacts(body, travel);
            let beyond = free_share(&contacts, travel) * travel.length() - hit.distance.to_f64();
            let depth = beyond * -doubles(hit.normal).dot(travel.normalize());
            assert!(depth < 0.01, "{depth} {body:?} {travel} {contacts:?}");
            hits += 1;
        }
    }
    assert!(hits > 400, "{hits}");
}

//! The patches of clusters and fields, against the heights and normals of simple scenes.

use isostep_kernels::convex::Convex;
use isostep_kernels::form::{Form, Placed, meet};
use isostep_kernels::narrow::Patches;
use isostep_kernels::shape::{Geometry, Kind};
use isostep_kernels::target::{Approach, Target};
use isostep_kernels::triangles::{HeightField, Mesh};
use isostep_kernels::volume::{Cluster, Sdf};
use isostep_math::{Pose, Position};

use crate::support::*;

const MARGIN: f64 = 0.02;
const SUNK: f64 = 2e-4;

/// A point of a patch: on the body, with the normal towards the body.
#[derive(Clone, Copy, Debug)]
struct Contact {
    point: DVec3,
    normal: DVec3,
    gap: f64,
    /// Of the floor and of the body.
    parts: [u32; 2],
}

fn approach(travel: DVec3) -> Approach {
    Approach { margin: single(MARGIN), travel: floats(travel), hint: floats(DVec3::X) }
}

/// The floor lies in the coordinates that it was given in.
fn contacts(
    floor: Form<'_>,
    body: Form<'_>,
    (at, turn): (DVec3, DQuat),
    travel: DVec3,
) -> Vec<Contact> {
    let pose = |at, turn| Pose { position: Position::ORIGIN + at, rotation: rotation(turn) };
    let placed = [
        Placed { form: floor, pose: pose(floor.summary().centre, DQuat::IDENTITY) },
        Placed { form: body, pose: pose(offset(at), turn) },
    ];
    let mut patches = Patches::default();
    let meeting = meet(&placed, &approach(travel), &mut patches);
    let mut found = Vec::new();
    for touch in meeting.touches {
        for &chunk in &touch.patch.points[..touch.patch.count] {
            let (normal, gap, [a, b]) =
                (doubles(touch.patch.normal), chunk.to_array()[3].to_f64(), touch.parts);
            let point = DVec3::from(meeting.origin.to_f64()) + doubles(chunk);
            found.push(if meeting.swapped {
                Contact { point: point - normal * gap, normal: -normal, gap, parts: [b, a] }
            } else {
                Contact { point, normal, gap, parts: [a, b] }
            });
        }
    }
    found
}

fn name(form: Form<'_>) -> String {
    format!("{form:?}").chars().take(50).collect()
}

fn level(x: f64, y: f64, z: f64) -> (DVec3, DQuat) {
    (dvec3(x, y, z), DQuat::IDENTITY)
}

#[track_caller]
fn deepest(contacts: &[Contact]) -> Contact {
    *contacts.iter().min_by(|a, b| a.gap.total_cmp(&b.gap)).expect("a contact")
}

/// Whether the travel would take the body through a plane by more than a millimetre.
fn blocks(contact: &Contact, travel: DVec3) -> bool {
    contact.gap.max(0.0) + contact.normal.dot(travel) < -1e-3
}

fn cuboid(half: DVec3) -> Geometry {
    Geometry { kind: Kind::Box, core: offset(half), radius: 0 }
}

fn cube() -> Sdf {
    baked(&box_soup(DVec3::ZERO, DVec3::splat(0.5)), Some(0.045))
}

fn terrain(cells: usize, cell: f64, height: impl Fn(f64, f64) -> f64) -> (Mesh, HeightField) {
    let place = |i: usize, k: usize| {
        let (x, z) = (i as f64 * cell, k as f64 * cell);
        dvec3(x, height(x, z), z)
    };
    let heights =
        (0..(cells + 1).pow(2)).map(|n| Some(raw(place(n % (cells + 1), n / (cells + 1)).y)));
    let field = HeightField::new(cells + 1, heights.collect(), [raw(cell); 2]).unwrap();
    (mesh(&quilt([cells; 2], place)), field)
}

/// Calls `check` with floors of every kind that are level at y = 1, and a point well within each.
fn on_flat_floors(mut check: impl FnMut(Form<'_>, DVec3)) {
    let (mesh, heights) = terrain(48, 0.125, |_, _| 1.0);
    let (wide_mesh, wide_heights) = terrain(2, 50_000.0, |_, _| 1.0);
    let field = baked(&box_soup(dvec3(3.0, 0.0, 3.0), dvec3(3.0, 1.0, 3.0)), Some(0.17));
    let near = dvec3(3.01, 1.0, 2.9);
    for floor in [Form::Mesh(&mesh), Form::HeightField(&heights), Form::Sdf(&field)] {
        check(floor, near);
    }
    let slab = cuboid(dvec3(50_000.0, 1.0, 50_000.0));
    for floor in [Form::Primitive(&slab), Form::Mesh(&wide_mesh), Form::HeightField(&wide_heights)]
    {
        check(floor, dvec3(41_234.5, 1.0, 8_765.4));
    }
}

#[test]
fn cubes_lie_on_their_four_corners_on_every_flat_floor() {
    let corner =
        |n: u32| offset(dvec3((n % 5).into(), (n / 5 % 5).into(), (n / 25).into()) * 0.1875);
    let (field, cluster) =
        (cube(), Cluster::new((0..125).map(corner).collect(), raw(0.125)).unwrap());
    on_flat_floors(|floor, at| {
        for (body, half) in [(Form::Sdf(&field), 0.5), (Form::Cluster(&cluster), 0.375)] {
            let turn = DQuat::from_rotation_y(0.4);
            for travel in [DVec3::ZERO, dvec3(0.2, -0.002, 0.1)] {
                let found = contacts(floor, body, (at + DVec3::Y * (0.5 - SUNK), turn), travel);
                assert_eq!(found.len(), 4, "{} {} {found:?}", name(floor), name(body));
                for contact in found {
                    assert!(
                        contact.normal.abs_diff_eq(DVec3::Y, 1e-6),
                        "{} {contact:?}",
                        name(floor)
                    );
                    assert_near(contact.gap, -SUNK, 1e-5);
                    let local = (turn.inverse() * (contact.point - at)).abs();
                    assert!(
                        local.abs_diff_eq(dvec3(half, SUNK, half), 1e-4),
                        "{} {} {local}",
                        name(floor),
                        name(body)
                    );
                }
            }
        }
    });
}

#[test]
fn a_falling_cube_is_caught_at_its_lowest_corner() {
    let (field, mut draw) = (cube(), Draw::new(1));
    on_flat_floors(|floor, at| {
        for height in [-0.1, -0.01, 0.01, 0.3, 0.9].repeat(6) {
            let (turn, travel) =
                (draw.rotation(), draw.in_cube() * dvec3(0.5, 0.0, 0.5) - DVec3::Y);
            let drop = (turn.inverse() * DVec3::Y).abs().element_sum() / 2.0;
            let found =
                contacts(floor, Form::Sdf(&field), (at + DVec3::Y * (drop + height), turn), travel);
            assert_near(deepest(&found).gap, height, 1e-4);
            assert!(
                found.iter().all(|contact| contact.normal.y > 0.99999),
                "{} {found:?}",
                name(floor)
            );
        }
    });
}

#[test]
fn every_primitive_touches_a_flat_field_at_its_lowest_point() {
    let floor = baked(&box_soup(-DVec3::Y, dvec3(4.0, 1.0, 4.0)), Some(0.13));
    let (mut draw, mut patches) = (Draw::new(2), Patches::default());
    for shape in [primitives(0.03), primitives(0.5)].concat().repeat(20) {
        let (turn, height) = (draw.rotation(), draw.between(-0.01, 0.5).powi(3) * 4.0 - 0.005);
        let centre = draw.in_cube().with_y(1.0 + height + reach(shape, turn, -DVec3::Y));
        patches.clear();
        floor.patches(&probe(shape, centre, turn), &approach(dvec3(0.3, -0.6, 0.0)), &mut patches);
        let [touch] = patches.finish() else { panic!("{shape:?} has not one patch") };
        assert_eq!(doubles(touch.patch.normal), DVec3::Y);
        let gaps = touch.patch.points[..touch.patch.count]
            .iter()
            .map(|point| point.to_array()[3].to_f64());
        assert_near(gaps.fold(f64::MAX, f64::min), height, 3e-4);
    }
}

#[test]
fn ridges_and_spikes_do_not_pass_between_the_points() {
    let field = cube();
    let ridge = terrain(4, 1.0, |x, _| if x == 2.0 { 3.0 } else { 0.0 });
    let spike = terrain(4, 1.0, |x, z| if (x, z) == (2.0, 2.0) { 3.0 } else { 0.0 });
    let mut draw = Draw::new(3);
    for (mesh, heights) in [&ridge, &spike].repeat(10) {
        let at = (draw.in_cube() * 0.25 + 2.0).with_y(3.5 - 0.002);
        let pose = (at, DQuat::from_rotation_y(draw.between(0.0, 6.0)));
        for floor in [Form::Mesh(mesh), Form::HeightField(heights)] {
            let contact = deepest(&contacts(floor, Form::Sdf(&field), pose, DVec3::ZERO));
            assert_near(contact.gap, -0.002, 1e-4);
            assert!(contact.normal.y > 0.999, "{contact:?}");
        }
    }
}

#[test]
fn a_mesh_pushes_towards_the_body_and_a_height_field_up() {
    let (field, (mesh, heights)) = (cube(), terrain(4, 1.0, |_, _| 0.0));
    for (floor, height, side) in [
        (Form::Mesh(&mesh), 0.3, 1.0),
        (Form::Mesh(&mesh), -0.3, -1.0),
        (Form::HeightField(&heights), -0.3, 1.0),
    ] {
        let found = contacts(floor, Form::Sdf(&field), level(2.1, height, 2.2), DVec3::ZERO);
        assert_near(deepest(&found).gap, height * side - 0.5, 1e-5);
        assert!(found.iter().all(|contact| contact.normal == DVec3::Y * side), "{found:?}");
    }
}

#[test]
fn a_cube_slides_off_a_table_and_back_unhindered() {
    let (half, field, solid) = (dvec3(2.0, 1.0, 2.0), cube(), cuboid(DVec3::splat(0.5)));
    let soup = box_soup(DVec3::ZERO, half);
    let (table, triangles, samples) = (cuboid(half), mesh(&soup), baked(&soup, Some(0.0625)));
    for (floor, body) in [
        (Form::Primitive(&table), Form::Sdf(&field)),
        (Form::Mesh(&triangles), Form::Sdf(&field)),
        (Form::Sdf(&samples), Form::Sdf(&field)),
        (Form::Sdf(&samples), Form::Primitive(&solid)),
    ] {
        for step in 0..40 {
            let x = 1.4 + 0.0123 * f64::from(step);
            for travel in [DVec3::X * 0.05, DVec3::X * -0.05] {
                let found = contacts(floor, body, level(x, 1.5 - SUNK, 0.1), travel);
                let stops = found.iter().find(|contact| blocks(contact, travel));
                assert!(stops.is_none(), "{} {} at {x}: {stops:?}", name(floor), name(body));
                let held =
                    found.iter().filter(|contact| contact.gap < 0.0 && contact.normal.y > 0.99);
                let front = held.fold(0.0, |front, contact| contact.point.x.max(front));
                assert_near(front, (x + 0.5).min(2.0), 0.1);
            }
        }
    }
}

#[test]
fn a_sliding_body_is_caught_by_a_wall_ahead() {
    let height = |x: f64| if x > 4.0 { 2.0 } else { 0.0 };
    let mut soup = box_soup(dvec3(3.0, -1.0, 3.0), dvec3(3.0, 1.0, 3.0));
    soup.extend(box_soup(dvec3(4.5, height(5.0) / 2.0 - 0.2, 3.0), dvec3(0.5, 1.0, 2.0)));
    let (triangles, samples, field) = (mesh(&soup), baked(&soup, Some(0.1)), cube());
    let (solid, ball) =
        (cuboid(DVec3::splat(0.5)), Geometry { radius: raw(0.5), ..Geometry::default() });
    for (floor, body) in [
        (Form::Mesh(&triangles), Form::Sdf(&field)),
        (Form::Sdf(&samples), Form::Sdf(&field)),
        (Form::Sdf(&samples), Form::Primitive(&solid)),
        (Form::Sdf(&samples), Form::Primitive(&ball)),
    ] {
        for (gap, travel) in [(0.4, 0.6), (0.01, 0.0), (-0.001, 0.0)] {
            let found = contacts(floor, body, level(3.5 - gap, 0.5 - SUNK, 3.0), DVec3::X * travel);
            for (normal, gap) in [(DVec3::Y, -SUNK), (-DVec3::X, gap)] {
                let holds = |contact: &Contact| {
                    contact.normal.dot(normal) > 0.999 && (contact.gap - gap).abs() < 1e-3
                };
                assert!(
                    found.iter().any(holds),
                    "{} {} {normal} {gap}: {found:?}",
                    name(floor),
                    name(body)
                );
            }
        }
    }
}

#[test]
fn a_near_miss_is_not_blocked_and_a_graze_is() {
    let field = sampled(DVec3::splat(0.5), 0.03, |point| point.length() - 0.5);
    let cluster = Cluster::new(vec![offset(DVec3::ZERO)], raw(0.5)).unwrap();
    let (ball, solid) =
        (Geometry { radius: raw(0.5), ..Geometry::default() }, cuboid(DVec3::splat(0.5)));
    let (block, travel) = (cube(), DVec3::X * 3.0);
    let volumes = [Form::Sdf(&field), Form::Sdf(&block), Form::Cluster(&cluster)];
    for floor in volumes.into_iter().chain([Form::Primitive(&ball), Form::Primitive(&solid)]) {
        for body in volumes {
            for (clear, blocked) in [(0.01, false), (-0.1, true)] {
                let at = point(floor.summary().centre) + dvec3(-1.6, 1.0 + clear, 0.0);
                let found = contacts(floor, body, (at, DQuat::IDENTITY), travel);
                let stops = found.iter().find(|contact| blocks(contact, travel));
                assert_eq!(stops.is_some(), blocked, "{} {}: {stops:?}", name(floor), name(body));
            }
        }
    }
}

#[test]
fn coincident_fields_part_along_the_hint() {
    let field = sampled(DVec3::splat(0.5), 0.05, |point| point.length() - 0.5);
    let pose = (point(field.summary.centre), DQuat::IDENTITY);
    let contact = deepest(&contacts(Form::Sdf(&field), Form::Sdf(&field), pose, DVec3::ZERO));
    assert_eq!(contact.normal, DVec3::X);
    assert_near(contact.gap, -1.0, 0.1);
}

#[test]
fn two_clusters_touch_at_their_deepest_pair_of_particles() {
    let mut draw = Draw::new(4);
    let [large, small] = [1.2, 1.0].map(|size| {
        Cluster::new((0..400).map(|_| offset(draw.in_cube() * size)).collect(), raw(0.0625))
            .unwrap()
    });
    for _ in 0..20 {
        let (at, turn) = (draw.direction() * 1.5, draw.rotation());
        let mut expected = (f64::MAX, [0; 2]);
        for (&a, i) in large.centres.iter().zip(0..) {
            for (&b, j) in small.centres.iter().zip(0..) {
                let gap = point(a + large.summary.centre).distance(at + turn * point(b)) - 0.125;
                if gap < expected.0 {
                    expected = (gap, [i, j]);
                }
            }
        }
        let contact = deepest(&contacts(
            Form::Cluster(&large),
            Form::Cluster(&small),
            (at, turn),
            DVec3::ZERO,
        ));
        assert_near(contact.gap, expected.0, 1e-5);
        assert_eq!(contact.parts, expected.1);
    }
}

#[test]
fn a_cluster_meets_each_primitive_at_its_nearest_particle() {
    use isostep_kernels::convex::{Posed, separation};
    let mut draw = Draw::new(5);
    let cluster =
        Cluster::new((0..200).map(|_| offset(draw.in_cube())).collect(), raw(0.125)).unwrap();
    let mut patches = Patches::default();
    for shape in primitives(0.25).repeat(10) {
        let probe = probe(shape, draw.in_cube() * 0.8, draw.rotation());
        let axes = isostep_kernels::convert::rotation_quat(probe.rotation).to_matrix();
        let place = |shape, centre| Posed { shape, centre: floats(point(centre)), axes };
        let gap = |&centre| {
            let particle = place(Convex::Sphere { radius: cluster.radius() }, centre);
            let found = separation(&particle, &place(shape, probe.centre), single(9.0), axes.y);
            found.unwrap().distance.to_f64()
        };
        patches.clear();
        cluster.patches(&probe, &approach(DVec3::ZERO), &mut patches);
        let points =
            patches.finish().iter().flat_map(|touch| &touch.patch.points[..touch.patch.count]);
        let least = points.map(|point| point.to_array()[3].to_f64()).fold(MARGIN, f64::min);
        assert_near(least, cluster.centres.iter().map(gap).fold(MARGIN, f64::min), 1e-3);
    }
}

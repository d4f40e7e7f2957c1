//! Queries see every change at once, and equal brute force whatever came before.

use crate::support::*;
use crate::zoo::zoo;

fn drop_at(x: i32) -> Query {
    Query::ray([x, 10, 0], DOWN, 100)
}

#[test]
fn a_bare_world_shows_each_change_at_once() {
    let mut world = CollisionWorld::new();
    assert_eq!(world.hits(&drop_at(0)), []);
    let rod = world.add([0, 0, 0], ShapeDef::capsule(3, 0.5)).unwrap();
    assert_near(world.hit(&drop_at(0)).distance.to_f64(), 6.5, 1e-5);
    world.set_position(rod, [500, 0, 0]).unwrap();
    assert_eq!([0, 500, 502].map(|x| world.shapes(&drop_at(x))), [vec![], vec![rod], vec![]]);
    world.set_rotation(rod, [0, 0, 1, 1]).unwrap();
    assert_near(world.hit(&drop_at(502)).distance.to_f64(), 9.5, 1e-5);
    world.set_shape(rod, ShapeDef::cuboid([4, 20, 4])).unwrap();
    assert_near(world.hit(&drop_at(515)).distance.to_f64(), 6.0, 1e-5);
    world.remove(rod).unwrap();
    assert_eq!(world.hits(&drop_at(500)), []);
    let ball = world.add([7, 0, 0], ShapeDef::sphere(1)).unwrap();
    assert_eq!([7, 500].map(|x| world.shapes(&drop_at(x))), [vec![ball], vec![]]);
}

#[test]
fn a_world_shows_each_change_with_no_step_between() {
    for def in [BodyDef::fixed(), BodyDef::kinematic(), BodyDef::dynamic()] {
        let mut world = World::new(Rules::default()).unwrap();
        let seen = |world: &World, x: i32| world.collision().shapes(&drop_at(x));
        let body = world.add_body(def).unwrap();
        assert_eq!(seen(&world, 0), []);
        let first = world.add_shape(body, ShapeDef::sphere(0.5)).unwrap();
        assert_eq!(seen(&world, 0), [first]);
        // This moves the centre of mass, and must not move the first shape.
        let second = world.add_shape(body, ShapeDef::sphere(0.5).at([4, 0, 0])).unwrap();
        assert_eq!([0, 2, 4].map(|x| seen(&world, x)), [vec![first], vec![], vec![second]]);
        world.set_position(body, [100, 0, 0]).unwrap();
        assert_eq!([0, 100, 104].map(|x| seen(&world, x)), [vec![], vec![first], vec![second]]);
        world.set_rotation(body, [0, 1, 0, 0]).unwrap();
        assert_eq!([104, 96].map(|x| seen(&world, x)), [vec![], vec![second]]);
        world.remove_shape(second).unwrap();
        assert_eq!([96, 100].map(|x| seen(&world, x)), [vec![], vec![first]]);
        world.remove_body(body).unwrap();
        assert_eq!(seen(&world, 100), []);
    }
}

#[test]
fn queries_follow_bodies_that_fall_sleep_and_wake() {
    // Asking seldom lets a body move and fall asleep between two queries.
    for interval in [1, 7, 150] {
        let mut world = World::new(Rules::default()).unwrap();
        let floor = world.add_body(BodyDef::fixed().at([0, -1, 0])).unwrap();
        world.add_shape(floor, ShapeDef::cuboid([200, 1, 200])).unwrap();
        let falling = (0..50).map(|x| BodyDef::dynamic().at([3 * x, 1 + x % 3, 0]));
        let lift = BodyDef::kinematic().at([-9, 3, 0]).velocity([-2, 1, 0]);
        let bodies: Vec<_> =
            falling.chain([lift]).map(|def| world.add_body(def).unwrap()).collect();
        for &body in &bodies {
            world.add_shape(body, ShapeDef::sphere(0.5)).unwrap();
        }
        for frame in 0..=450 {
            if frame == 160 {
                assert!(bodies[..50].iter().all(|&body| world.body(body).unwrap().is_asleep()));
                world.set_velocity(bodies[3], [0, 8, 0]).unwrap();
            } else if frame == 400 {
                world.remove_body(floor).unwrap();
            }
            for &body in bodies.iter().filter(|_| frame % interval == 0) {
                let above = DVec3::from(world.body(body).unwrap().position().to_f64()) + DVec3::Y;
                let hit = world.collision().hit(&ray(above, DVec3::NEG_Y, 5.0));
                assert_eq!(hit.shape.body(), body, "frame {frame}");
                assert_near(hit.distance.to_f64(), 0.5, 1e-5);
            }
            world.step().unwrap();
        }
    }
}

#[test]
fn asking_changes_no_hash() {
    let hashes = |asks: bool| {
        let mut world = World::new(Rules::default()).unwrap();
        for y in 0..5 {
            let body = if y == 0 { BodyDef::fixed() } else { BodyDef::dynamic() };
            let body = world.add_body(body.at([0, y, 0])).unwrap();
            world.add_shape(body, ShapeDef::cuboid([0.45; 3])).unwrap();
        }
        [(); 30].map(|()| {
            assert!(!asks || world.collision().hits(&drop_at(0)).len() == 5);
            world.step().unwrap();
            world.hash()
        })
    };
    assert_eq!(hashes(true), hashes(false));
}

/// A shape in the world under test, and alone in a world of its own.
struct Twin {
    id: ShapeId,
    def: ShapeDef,
    position: DVec3,
    alone: CollisionWorld,
}

fn brute_force(twins: &[Twin], query: &Query) -> Vec<Hit> {
    let of = |twin: &Twin| {
        let mut hit = twin.alone.nearest(query).unwrap()?;
        hit.shape = twin.id;
        Some(hit)
    };
    let mut hits: Vec<_> = twins.iter().filter_map(of).collect();
    hits.sort_by_key(|hit| (hit.distance, hit.shape));
    hits
}

#[test]
fn queries_equal_brute_force_through_random_edits() {
    let mut defs = zoo().map(|specimen| specimen.def).to_vec();
    defs.extend([ShapeDef::sphere(0.01), ShapeDef::capsule(30, 0.1)]);
    let towns = [[0.0; 3], [7.9e9, -7.9e9, 7.9e9], [-7.9e9, 0.0, 0.0], [3e5, 0.0, 0.0]];
    for (seed, towns) in [(1, &towns[..1]), (2, &towns[1..2]), (3, &towns[..])] {
        let (mut world, draw) = (CollisionWorld::new(), &mut Draw::new(seed));
        let anywhere = |draw: &mut Draw| match draw.below(30) {
            0 => draw.within(7.99e9),
            _ => DVec3::from(draw.pick(towns)) + draw.within(9.0),
        };
        let (mut twins, mut hits) = (Vec::<Twin>::new(), 0);
        for round in 0..60 {
            for _ in 0..if round == 0 { 300 } else { draw.pick(&[1, 1, 2, 10, 100]) } {
                // The world grows at first, and later loses most of its shapes.
                let removals = if round < 40 { 1 } else { 12 };
                let edit = if round == 0 || twins.len() < 9 { 0 } else { draw.below(5 + removals) };
                if edit >= 5 {
                    world.remove(twins.swap_remove(draw.below(twins.len())).id).unwrap();
                    continue;
                }
                let (id, def, position) = if edit == 0 {
                    let def = match draw.below(100) {
                        0 => ShapeDef::cuboid([1e5, 1.0, 1e5]),
                        _ => draw.pick(&defs).rotation(draw.rotation().to_array()),
                    };
                    let position = anywhere(draw);
                    (world.add(position.to_array(), def.clone()).unwrap(), def, position)
                } else {
                    let Twin { id, mut def, mut position, .. } =
                        twins.swap_remove(draw.below(twins.len()));
                    match edit {
                        1 => position = anywhere(draw),
                        2 => def = draw.pick(&defs).at(draw.within(2.0).to_array()),
                        _ => position += draw.within(0.5),
                    }
                    world.set_shape(id, def.clone()).unwrap();
                    world.set_position(id, position.to_array()).unwrap();
                    (id, def, position)
                };
                twins.push(Twin {
                    id,
                    alone: alone(position.to_array(), def.clone()),
                    def,
                    position,
                });
            }
            for _ in 0..12 {
                let [from, to] = [(); 2].map(|()| twins[draw.below(twins.len())].position);
                let from = from + draw.within(2.0);
                let query = match draw.below(12) {
                    0 | 1 => ray(from, to - from, ENDLESS),
                    2 => Query::closest(from.to_array(), 1e6),
                    _ => draw.query(from),
                };
                let expected = brute_force(&twins, &query);
                assert_eq!(world.hits(&query), expected, "seed {seed}, round {round}: {query:?}");
                hits += expected.len();
            }
        }
        assert!(hits > 1000, "{hits}");
    }
}

//! A collision world with no dynamics.

use isostep::math::Random;

use crate::shapes::{field, movable, pane};
use crate::support::*;

#[test]
fn every_shape_on_every_floor_has_its_depth_normal_and_material() {
    let mut floors = movable(2.0);
    floors.retain(|(name, _)| !["sphere", "capsule", "cone", "cluster"].contains(name));
    floors.push(("height field", field(4, 1.0, |_, _| 2.0).at([-2, 0, -2])));
    for (floor_name, floor) in floors {
        for (name, shape) in movable(0.5).into_iter().filter(|(name, _)| *name != "mesh") {
            for floor_first in [true, false] {
                let mut world = CollisionWorld::new();
                let mut defs = [([0.0, -2.0, 0.0], floor.clone().friction(0.1))];
                let mut other = [([0.1, 0.49, 0.2], shape.clone().friction(0.4).restitution(0.5))];
                if !floor_first {
                    std::mem::swap(&mut defs, &mut other);
                }
                for (at, def) in defs.into_iter().chain(other) {
                    world.add(at, def).unwrap();
                }
                let (contacts, what) =
                    (world.contacts(0).unwrap(), format!("{name} on {floor_name}"));
                assert!(!contacts.is_empty(), "{what}");
                for contact in contacts {
                    let (up, height) = if floor_first { (1.0, -0.01) } else { (-1.0, 0.0) };
                    assert!(contact.a < contact.b);
                    assert!(
                        length(sub(contact.normal.to_f64(), [0.0, up, 0.0])) < 1e-2,
                        "{what}: {contact:?}"
                    );
                    assert!(
                        (contact.separation.to_f64() + 0.01).abs() < 1e-3,
                        "{what}: {contact:?}"
                    );
                    assert!(
                        (contact.point.to_f64()[1] - height).abs() < 1e-3,
                        "{what}: {contact:?}"
                    );
                    assert_near(contact.material.friction.get(), 0.2, 1e-6);
                    assert_eq!(contact.material.restitution.get(), 0.5);
                }
            }
        }
    }
}

#[test]
fn a_contact_names_the_particle() {
    let mut world = CollisionWorld::new();
    let row = Cluster::new((0..50).map(|i| [i, 0, 0]), 0.25).unwrap();
    world.add([0, 0, 0], ShapeDef::sphere(0.5).at([37.0, 0.7, 0.0])).unwrap();
    world.add([0, 0, 0], ShapeDef::cluster(&row)).unwrap();
    let parts: Vec<_> = world.contacts(0).unwrap().iter().map(|contact| contact.parts).collect();
    assert_eq!(parts, [[0, 37]]);
}

#[test]
fn filters_sensors_and_two_meshes_make_no_contact() {
    let grouped = cube().filter(Filter::default().group(1));
    let cases = [
        (grouped.clone(), grouped, 0),
        (pane(1.0), pane(2.0), 0),
        (cube(), cube().sensor(true), 1),
    ];
    for (first, second, pairs) in cases {
        let mut world = CollisionWorld::new();
        world.add([0, 0, 0], first).unwrap();
        world.add([0.0, 0.1, 0.0], second).unwrap();
        assert_eq!((world.pairs(0).unwrap().len(), world.contacts(0).unwrap().len()), (pairs, 0));
    }
}

#[test]
fn spheres_under_random_edits_touch_as_brute_force_says_with_every_broad_phase() {
    let (mut random, mut world) = (Random::new(3), CollisionWorld::new());
    let mut balls: Vec<(ShapeId, V, f64)> = Vec::new();
    let phases =
        [BroadPhase::Tree, BroadPhase::BruteForce, BroadPhase::SweepAndPrune, BroadPhase::KdTree];
    for round in 0..400 {
        let at = [(); 3].map(|()| f64::from(random.below(512)) / 64.0);
        let radius = 0.3 + f64::from(random.below(1000)) / 1000.0;
        let chosen = random.below(balls.len().max(1) as u32) as usize;
        match random.below(6) {
            0 if round > 20 => world.remove(balls.remove(chosen).0).unwrap(),
            1 if round > 20 => {
                world.set_position(balls[chosen].0, at).unwrap();
                balls[chosen].1 = at;
            }
            2 if round > 20 => {
                world.set_half_extents(balls[chosen].0, [radius; 3]).unwrap();
                balls[chosen].2 = radius;
            }
            _ => balls.push((world.add(at, ShapeDef::sphere(radius)).unwrap(), at, radius)),
        }
        if round % 7 != 0 {
            continue;
        }
        let mut expected = Vec::new();
        for (i, &(a, from, first)) in balls.iter().enumerate() {
            for &(b, to, second) in &balls[i + 1..] {
                let gap = length(sub(from, to)) - first - second;
                expected.extend((gap <= 0.125).then_some((a, b, gap)));
            }
        }
        world.set_broad_phase(phases[round % 4]);
        world.set_threads(1 + round % 3).unwrap();
        let contacts = world.contacts(0.125).unwrap();
        assert_eq!((world.shape_count(), contacts.len()), (balls.len(), expected.len()));
        for (contact, (a, b, gap)) in contacts.iter().zip(expected) {
            assert_eq!((contact.a, contact.b), (a, b));
            assert_near(contact.separation.to_f64(), gap, 1e-5);
        }
    }
}

#[test]
fn a_world_lends_its_shapes_as_they_lie_now() {
    let mut world = world(Rules::default());
    world.floor(slab());
    world.put(BodyDef::fixed(), cube().at([5, 0, 0]));
    let body = world.put(BodyDef::dynamic().at([0, 2, 0]), cube());
    assert_eq!(world.collision().contacts(0).unwrap(), []);
    world.run(120);
    assert_eq!(world.collision().contacts(0).unwrap().len(), 4);
    world.set_position(body, [0, 2, 0]).unwrap();
    assert_eq!(world.collision().contacts(0).unwrap(), []);
}

#[test]
fn a_removed_id_names_nothing() {
    let mut world = CollisionWorld::new();
    let gone = world.add([0, 0, 0], cube()).unwrap();
    world.remove(gone).unwrap();
    assert_ne!(world.add([0, 0, 0], cube()).unwrap(), gone);
    assert_eq!(world.set_position(gone, [0, 0, 0]), Err(Error::UnknownShape(gone)));
    assert_eq!(world.remove(gone), Err(Error::UnknownShape(gone)));
    assert_eq!(world.contacts(-1).unwrap_err().field(), Some("margin"));
}

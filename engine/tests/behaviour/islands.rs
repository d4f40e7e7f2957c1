//! The list of islands.

use crate::support::*;

fn numbers(world: &World) -> Vec<Vec<u64>> {
    let members = |island: &Island| island.members().iter().map(|id| id.get()).collect();
    world.islands().iter().map(members).collect()
}

/// A floor, a stack of 2, 3 and 4, a lone box 5, and boxes 6 and 7 on a joint.
fn yard() -> World {
    let mut world = world(Rules::default());
    let floor = world.add_body(BodyDef::fixed().at([0, -1, 0])).unwrap();
    world.add_shape(floor, slab()).unwrap();
    for [x, y] in [[0.0, 0.5], [0.0, 1.5], [0.0, 2.5], [5.0, 0.5], [10.0, 0.5], [13.0, 0.5]] {
        let body = world.add_body(BodyDef::dynamic().at([x, y, 0.0])).unwrap();
        world.add_shape(body, cube()).unwrap();
    }
    world.add_joint(JointDef::distance(BodyId::new(6), BodyId::new(7))).unwrap();
    world
}

#[test]
fn contacts_and_joints_connect_bodies_awake_and_asleep_but_a_floor_does_not() {
    let mut world = yard();
    for asleep in [false, true] {
        (0..if asleep { 200 } else { 1 }).for_each(|_| world.step().unwrap());
        assert_eq!(numbers(&world), [vec![2, 3, 4], vec![5], vec![6, 7]]);
        assert!(world.islands().iter().all(|island| island.is_asleep() == asleep));
    }
    world.wake(BodyId::new(3)).unwrap();
    assert_eq!(numbers(&world), [vec![2, 3, 4], vec![5], vec![6, 7]]);
    let asleep: Vec<_> = world.islands().iter().map(Island::is_asleep).collect();
    assert_eq!(asleep, [false, true, true]);
}

#[test]
fn a_body_that_is_removed_or_made_static_parts_its_island_at_once() {
    let changes: [Change; 2] =
        [World::remove_body, |world, body| world.set_kind(body, BodyKind::Static)];
    for change in changes {
        let mut world = yard();
        world.step().unwrap();
        change(&mut world, BodyId::new(3)).unwrap();
        assert_eq!(numbers(&world), [vec![2], vec![4], vec![5], vec![6, 7]]);
    }
}

#[test]
fn a_rope_shares_the_island_of_the_body_that_it_is_tied_to() {
    let mut world = yard();
    let [tied, free] = [5, 20].map(|x| {
        world.add_particle_set(ParticleSetDef::rope([[x, 2, 0], [x, 3, 0], [x, 4, 0]])).unwrap()
    });
    world.attach_particle(ParticleId::new(tied, 0), BodyId::new(5), LinkDef::default()).unwrap();
    world.step().unwrap();
    assert_eq!(numbers(&world), [vec![2, 3, 4], vec![5, tied.get()], vec![6, 7], vec![free.get()]]);
}

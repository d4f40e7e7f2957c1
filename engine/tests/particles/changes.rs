//! Particles as things come, go, sleep and change.

use crate::measure::*;
use crate::support::*;

fn sleeping_rug() -> (World, BodyId, BodyId) {
    let mut world = world(Rules::default());
    let (floor, rug) = (world.floor(slab()), world.spawn(sheet(2.0, 0.1, 8)));
    world.run(60);
    assert!(world.sleeps(rug) && world.counters().particles == 0);
    (world, floor, rug)
}

#[test]
fn a_sleeping_set_wakes_when_its_floor_goes_or_something_lands_on_it() {
    let (mut world, floor, rug) = sleeping_rug();
    world.remove_body(floor).unwrap();
    world.run(30);
    assert!(world.lowest(rug) < -1.0);

    let (mut world, _, rug) = sleeping_rug();
    let block =
        world.put(BodyDef::dynamic().at([0, 2, 0]).mass(MassDef::default().mass(1)), cube());
    world.run(10);
    assert!(world.sleeps(rug));
    world.run(30);
    assert!(!world.sleeps(rug));
    world.run(90);
    assert!(world.sleeps(rug) && world.asleep(block));
    world.remove_particle_set(rug).unwrap();
    world.run(30);
    assert_near(world.at(block)[1], 0.5, 1e-3);

    let (mut world, _, rug) = sleeping_rug();
    let grain = world.grain(ParticleSetDef::loose().mass(0.01), ParticleDef::at([0, 1, 0]));
    world.run(120);
    assert_near(world.place(grain)[1], 0.03, 1e-3);
    assert!(world.sleeps(rug) && world.sleeps(grain.set()));
}

#[test]
fn a_particle_wakes_the_stack_that_it_hits() {
    let mut world = world(Rules::default());
    world.floor(slab());
    let stack = [0.5, 1.5].map(|y| world.put(BodyDef::dynamic().at([0.0, y, 0.0]), cube()));
    world.run(90);
    world.grain(
        ParticleSetDef::loose().mass(50).radius(0.1),
        ParticleDef::at([-2.0, 1.7, 0.0]).velocity([40, 0, 0]),
    );
    assert!(world.asleep(stack[0]));
    world.run(15);
    assert!(!world.asleep(stack[0]) && world.at(stack[1])[0] > 0.1);
}

#[test]
fn removing_a_particle_cuts_a_rope_and_keeps_the_other_ids() {
    let mut world = world(Rules::default());
    let rope = world.spawn(line([0.0; 3], [0.0, -9.0, 0.0], 10).pinned([0]));
    let id = |ordinal| ParticleId::new(rope, ordinal);
    world.run(60);
    world.remove_particles([id(4), id(4), id(8)]).unwrap();
    assert_eq!(world.add_particle(rope, ParticleDef::at([5, 0, 0])).unwrap(), id(10));
    assert!(
        world.part_particles(id(2), id(1)).unwrap() && !world.part_particles(id(2), id(1)).unwrap()
    );
    world.run(60);
    assert_eq!(
        Vec::from_iter(world.particle_set(rope).unwrap().ids()),
        [0, 1, 2, 3, 5, 6, 7, 9, 10].map(id)
    );
    assert_near(world.place(id(1))[1], -1.0, 1e-3);
    for ordinal in [2, 3, 5, 9] {
        assert_near(world.place(id(ordinal))[1], -f64::from(ordinal) - G / 2.0, 0.01);
    }
    world.remove_particles(Vec::from_iter(world.particle_set(rope).unwrap().ids())).unwrap();
    world.run(60);
    assert!(world.particle_set(rope).unwrap().is_empty() && world.sleeps(rope));
}

#[test]
fn a_link_goes_with_what_it_hangs_from() {
    for way in 0..6 {
        let mut world = world(Rules::default());
        let post = world.add_body(BodyDef::fixed()).unwrap();
        let [upper, lower] =
            [-1.0, 0.0].map(|y| world.spawn(line([0.0, -1.0 - y, 0.0], [0.0, -2.0 - y, 0.0], 5)));
        let (top, knot) =
            (ParticleId::new(upper, 0), [ParticleId::new(lower, 0), ParticleId::new(upper, 4)]);
        world.attach_particle(top, post, LinkDef::default()).unwrap();
        world.join_particles(knot[0], knot[1], LinkDef::default()).unwrap();
        world.run(90);
        assert!(world.sleeps(lower) && (world.lowest(lower) + 2.0).abs() < 2e-3);
        match way {
            0 => world.remove_body(post).unwrap(),
            1 => assert!(world.detach_particle(top, post).unwrap()),
            2 => world.remove_particle_set(upper).unwrap(),
            3 => assert!(world.part_particles(knot[0], knot[1]).unwrap()),
            4 => world.remove_particles([knot[0]]).unwrap(),
            _ => world.set_kind(post, BodyKind::Dynamic).unwrap(),
        }
        world.run(60);
        assert!(world.lowest(lower) < -6.0, "way {way}");
    }
}

#[test]
fn sets_share_the_ids_of_bodies_but_are_not_bodies() {
    let (mut world, _, rug) = sleeping_rug();
    assert_eq!((rug.get(), world.body_count(), world.particle_set_ids()), (2, 1, vec![rug]));
    assert_eq!(world.add_body(BodyDef::dynamic().id(rug)), Err(Error::RepeatedId(rug)));
    assert!(world.body(rug).is_err() && world.body(BodyId::new(0)).is_err());
    assert_eq!(world.add_body(BodyDef::fixed()).unwrap().get(), 3);
    world.wake(rug).unwrap();
    world.run(1);
    assert_eq!((world.counters().particles, world.counters().awake_bodies), (64, 0));
}

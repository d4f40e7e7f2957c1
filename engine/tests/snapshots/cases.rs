//! What rollback and saving must get right, each as a small scene.

use crate::support::*;
use crate::zoo::*;

/// Pyramids of boxes and balls that have fallen asleep, and a slab that is about to plough in.
fn plough() -> World {
    let mut world = world(Rules::default());
    world.floor(slab());
    for row in 0..3 {
        for (i, k) in (0..4 - row).flat_map(|i| (0..3).map(move |k| (i, k))) {
            let at =
                [f64::from(i) + f64::from(row) / 2.0, 0.5 + f64::from(row), f64::from(k) * 1.5];
            world.put(
                BodyDef::dynamic().at(at),
                if row == 2 { ShapeDef::sphere(0.5) } else { cube() },
            );
        }
    }
    world.run(90);
    assert!(world.body_ids()[1..].iter().all(|&id| world.asleep(id)));
    let slab = BodyDef::kinematic().at([-2.0, 1.0, 1.5]).velocity([4, 0, 0]);
    world.put(slab, ShapeDef::cuboid([0.25, 1.0, 1.2]));
    world
}

fn future(world: &mut World, frames: usize) -> Vec<(StateHash, Vec<Event>)> {
    (0..frames)
        .map(|_| (world.step().map(|()| world.hash()).unwrap(), world.events().to_vec()))
        .collect()
}

#[test]
fn every_frame_of_a_slab_ploughing_into_a_sleeping_pile_has_the_same_future_when_loaded() {
    let expected = future(&mut plough(), 90);
    assert!(expected.iter().filter(|(_, events)| !events.is_empty()).count() > 20);
    let mut world = plough();
    for frame in 0..90 {
        let bytes = world.snapshot().to_bytes();
        let mut loaded = World::from_snapshot(&Snapshot::from_bytes(&bytes).unwrap()).unwrap();
        assert!(loaded.snapshot().to_bytes() == bytes, "frame {frame}");
        assert_eq!(loaded.events(), world.events());
        loaded.set_tuning(Tuning::scrambled(frame as u64));
        loaded.set_threads(1 + frame % 3).unwrap();
        assert!(future(&mut loaded, 90 - frame) == expected[frame..], "frame {frame}");
        world.step().unwrap();
    }
}

/// Runs `check` with each way of coming back to a frame.
fn both_ways(check: impl Fn(&mut World, &dyn Fn(&mut World))) {
    let (mut world, mut checkpoint) = (plough(), Checkpoint::default());
    world.run(25);
    let snapshot = through_bytes(&world.snapshot());
    world.checkpoint(&mut checkpoint);
    check(&mut world.clone(), &|world| world.restore(&snapshot).unwrap());
    check(&mut world, &|world| world.roll_back(&checkpoint).unwrap());
}

#[test]
fn restoring_undoes_a_spawn_a_removal_and_a_change_of_friction() {
    both_ways(|world, come_back| {
        let mut peer = plough();
        peer.run(25);
        let (victim, floor) = (BodyId::new(3), ShapeId::new(BodyId::new(1), 0));
        let spawned = world.put(BodyDef::dynamic().at([0, 9, 0]), cube());
        world.add_joint(JointDef::ball(spawned, BodyId::new(4))).unwrap();
        world.remove_body(victim).unwrap();
        world.set_material(floor, Material::new(0, 0)).unwrap();
        world.add_shape(floor.body(), cube().at([50, 0, 0])).unwrap();
        world.random().next_u64();
        world.run(5);
        come_back(world);

        assert!(world.contains(victim) && !world.contains(spawned));
        assert_eq!(format!("{:?}", world.shape(floor)), format!("{:?}", peer.shape(floor)));
        let [ours, theirs] = [&mut *world, &mut peer].map(|side| {
            let body = side.put(BodyDef::dynamic().at([9, 1, 9]), cube());
            let joint = side.add_joint(JointDef::distance(body, victim)).unwrap();
            let shape = side.add_shape(floor.body(), cube().at([60, 0, 0])).unwrap();
            (body, joint, shape, side.random().next_u64(), future(side, 40))
        });
        assert!(ours == theirs);
    });
}

#[test]
fn replaying_frames_after_a_rollback_gives_the_same_events() {
    both_ways(|world, come_back| {
        let (events, first) = (world.events().to_vec(), future(world, 40));
        let all = || first.iter().flat_map(|(_, events)| events);
        assert!(all().any(|event| matches!(event, Event::ContactBegin { .. })));
        assert!(all().any(|event| matches!(event, Event::ContactEnd { .. })));
        come_back(world);
        assert_eq!(world.events(), events);
        assert!(future(world, 40) == first);
    });
}

#[test]
fn a_query_sees_a_restore_at_once() {
    both_ways(|world, come_back| {
        let down = |world: &World, x: f64| {
            let hit = world.collision().nearest(&Query::ray([x, 9.0, 3.0], [0, -1, 0], 20));
            hit.unwrap().map(|hit| (hit.shape.body(), hit.distance))
        };
        let before = [2.0, 20.0, 30.0].map(|x| down(world, x));
        let top = before[0].unwrap().0;
        world.set_position(top, [20, 1, 3]).unwrap();
        world.put(BodyDef::fixed().at([30, 1, 3]), cube());
        assert!([2.0, 20.0, 30.0].into_iter().zip(before).all(|(x, was)| down(world, x) != was));
        come_back(world);
        assert_eq!([2.0, 20.0, 30.0].map(|x| down(world, x)), before);
    });
}

#[test]
fn the_size_of_a_snapshot_does_not_depend_on_the_floors_triangles() {
    let [coarse, fine] = [1, 200].map(|cells| {
        let mut world = world(Rules::default());
        world.put(BodyDef::fixed(), ShapeDef::mesh(&flat_mesh(50.0, cells)));
        world.put(BodyDef::dynamic().at([0.1, 0.5, 0.2]), ShapeDef::sphere(0.5));
        world.run(60);
        [world.snapshot().without_geometry(), world.snapshot()].map(|own| own.to_bytes().len())
    });
    assert!(coarse[0].abs_diff(fine[0]) < 16 && fine[0] < 500, "{coarse:?} {fine:?}");
    assert!(fine[1] > 80_000 * 3);
}

#[test]
fn with_790_of_800_bodies_asleep_a_delta_is_under_a_twentieth_of_the_whole() {
    let mut world = world(Rules::default());
    world.floor(slab());
    let place = |index: i32| {
        [f64::from(index % 20 * 2), 0.5 + f64::from(index / 400), f64::from(index / 20 % 20 * 2)]
    };
    let cubes: Vec<BodyId> =
        (0..800).map(|index| world.put(BodyDef::dynamic().at(place(index)), cube())).collect();
    world.run(90);
    cubes[400..405].iter().for_each(|&top| world.set_velocity(top, [1, 0, 0]).unwrap());
    let base = world.snapshot();
    world.run(5);
    assert_eq!(cubes.iter().filter(|&&id| world.asleep(id)).count(), 790);
    let (whole, delta) = (world.snapshot(), base.delta_to(&world.snapshot()));
    assert!(delta.to_bytes().len() * 20 < whole.to_bytes().len());
    assert!(base.patched(&delta).unwrap() == whole);
}

#[test]
fn the_order_of_insertion_does_not_show_in_the_bytes() {
    let [rising, falling] = [false, true].map(|reversed| {
        let (mut world, mut ids) = (world(Rules::default()), (1..=30).collect::<Vec<u32>>());
        if reversed {
            ids.reverse();
        }
        for id in ids {
            let def = BodyDef::new(if id == 7 { BodyKind::Static } else { BodyKind::Dynamic });
            let at = [f64::from(id % 3), f64::from(id / 3), 0.0];
            world.put(def.id(BodyId::new(id.into())).at(at), cube());
        }
        world.run(30);
        world.snapshot().to_bytes()
    });
    assert!(rising == falling);
}

#[test]
fn a_body_removed_and_added_again_before_the_snapshot_still_ends_its_old_touches() {
    let mut world = world(awake());
    let floor = world.floor(slab());
    let zone = world.put(BodyDef::fixed(), ShapeDef::sphere(2).sensor(true));
    let id = world.put(BodyDef::dynamic().at([0.0, 0.5, 0.0]), cube());
    world.run(5);
    world.remove_body(id).unwrap();
    world.put(BodyDef::dynamic().id(id).at([0, 50, 0]), cube());
    let mut loaded = World::from_snapshot(&through_bytes(&world.snapshot())).unwrap();
    loaded.run(1);
    assert!(matches!(
        *loaded.events(),
        [Event::ContactEnd { a, b, .. }, Event::SensorExit { a: sensor, b: left, .. }]
            if [a, b, sensor, left] == [floor, id, zone, id]
    ));
}

#[test]
fn values_at_the_ends_of_their_ranges_come_back() {
    let mut world = world(weightless());
    let far = BodyDef::dynamic().at([8e9, -8e9, 0.0]).velocity([2047, -2047, 0]);
    let mass = MassDef::default().mass(1e-9).center([1e5, 0.0, 0.0]).inertia([1e-20, 1e28, 1.0]);
    let light = world
        .put(far.mass(mass).id(BodyId::new(u64::MAX >> 1)), ShapeDef::sphere(1e-4).density(1e12));
    let near = BodyDef::dynamic().at([8e9, -8e9, 9.0]).id(BodyId::new(1)).linear_damping(1e6);
    let heavy =
        world.put(near.mass(MassDef::default().mass(1e15)), ShapeDef::cuboid([1e5, 1e-4, 1.0]));
    let joint = JointDef::distance(light, heavy).compliance(1e-20).damping(1e18).break_force(1e18);
    let joint = world.add_joint(joint).unwrap();
    world.set_position(heavy, [0, 0, 0]).unwrap();
    world.set_motor(joint, Some(Motor::velocity(2047, 1e18).damping(1e-12))).unwrap();
    let speck = ParticleSetDef::loose().id(BodyId::new(2)).mass(1e-9).radius(1e-4);
    let speck = world.add_particle_set(speck).unwrap();
    world.add_particle(speck, ParticleDef::at([0, 5, 0])).unwrap();
    let loaded = World::from_snapshot(&through_bytes(&world.snapshot())).unwrap();
    assert!(loaded.snapshot() == world.snapshot());
}

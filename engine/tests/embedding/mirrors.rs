//! What a host keeps in step with the world: moved bodies, kept poses and user data.

use std::collections::BTreeMap;

use isostep::math::Pose;

use crate::support::*;
use crate::zoo;

fn all_poses(world: &World) -> BTreeMap<BodyId, Pose> {
    let ids = [world.body_ids(), world.agent_ids()].concat();
    let mut poses = vec![Pose::IDENTITY; ids.len()];
    world.read_poses(&ids, &mut poses).unwrap();
    ids.into_iter().zip(poses).collect()
}

#[test]
fn moved_bodies_and_kept_poses_miss_nothing_through_changes_rollbacks_and_restores() {
    for seed in 0..6 {
        let (mut world, mut mirror) = (zoo::zoo(), BTreeMap::new());
        let mut earlier = Checkpoint::default();
        let start = world.snapshot();
        world.set_keep_poses(true);
        for turn in 0..400 {
            match turn % 130 {
                20 => world.checkpoint(&mut earlier),
                110 if turn < 300 => world.roll_back(&earlier).unwrap(),
                110 => world.restore(&start).unwrap(),
                _ => {}
            }
            zoo::disturb(&mut world, seed, |_, _| ());
            let before = all_poses(&world);
            world.step().unwrap();
            let (after, kept) = (all_poses(&world), world.poses().unwrap());
            assert!(kept.frame() == world.frame() && kept.ids().iter().eq(after.keys()));
            mirror.extend(world.moved_bodies().into_iter().map(|id| (id, after[&id])));
            for (&id, &pose) in &after {
                let place = format!("seed {seed}, turn {turn}, {id}");
                assert_eq!(kept.get(id), Some([before[&id], pose]), "{place}");
                assert!(!world.contains(id) || mirror.get(&id) == Some(&pose), "{place}");
            }
        }
    }
}

#[test]
fn what_rests_is_not_listed() {
    let mut world = world(Rules::default());
    let floor = world.floor(slab());
    let boxes = [0, 5].map(|x| world.put(BodyDef::dynamic().at([x, 1, 0]), cube()));
    let hero = world.add_character(CharacterDef::default().at([9, 0, 0])).unwrap();
    world.run(1);
    assert_eq!(world.moved_bodies(), [floor, boxes[0], boxes[1], hero]);
    world.run(120);
    assert_eq!(world.moved_bodies(), []);

    world.apply_impulse(boxes[1], [0, 3000, 0]).unwrap();
    world.set_user_data(boxes[0], 7).unwrap();
    world.run(1);
    assert_eq!(world.moved_bodies(), [boxes[1]]);
    world.remove_body(boxes[1]).unwrap();
    assert_eq!(world.moved_bodies(), []);
}

#[test]
fn user_data_is_kept_everywhere_and_compared_nowhere() {
    let [mut ours, theirs] = [u64::MAX, 5].map(|data| {
        let mut world = world(Rules::default());
        world.put(BodyDef::dynamic().user_data(data), cube());
        world
    });
    let id = BodyId::new(1);
    let data = |world: &World, id| world.body(id).unwrap().user_data();
    assert!(ours.hash() == theirs.hash() && ours.snapshot().diff(&theirs.snapshot()).is_empty());
    let loaded = World::from_snapshot(&zoo::through_bytes(&ours.snapshot())).unwrap();
    assert_eq!(data(&loaded, id), u64::MAX);

    let (mut kept, before) = (Checkpoint::default(), ours.snapshot());
    ours.checkpoint(&mut kept);
    ours.apply(&Command::set_user_data(id, 9)).unwrap();
    let patched = before.patched(&before.delta_to(&ours.snapshot())).unwrap();
    assert_eq!(data(&World::from_snapshot(&patched).unwrap(), id), 9);
    ours.roll_back(&kept).unwrap();
    let merged = ours.merge(&theirs).unwrap().body(id).unwrap();
    assert_eq!([data(&ours, id), data(&ours, merged)], [u64::MAX, 5]);

    ours.remove_body(id).unwrap();
    assert_eq!(ours.set_user_data(id, 1), Err(Error::UnknownBody(id)));
    ours.run(1);
    ours.add_body(BodyDef::fixed().id(id)).unwrap();
    assert_eq!(data(&ours, id), 0);
}

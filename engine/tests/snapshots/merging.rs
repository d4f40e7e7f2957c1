//! Merging one world into another.

use crate::support::*;
use crate::zoo::*;

fn tower(rules: Rules, x: f64, first_id: u64) -> (World, Vec<BodyId>) {
    let mut world = world(rules);
    let floor = BodyDef::fixed().at([x, -1.0, 0.0]).id(BodyId::new(first_id));
    world.put(floor, ShapeDef::cuboid([2, 1, 2]));
    let cubes = (0..5)
        .map(|level| world.put(BodyDef::dynamic().at([x, 0.5 + f64::from(level), 0.0]), cube()));
    let cubes = cubes.collect();
    world.run(120);
    (world, cubes)
}

#[test]
fn everything_comes_over_under_the_next_ids() {
    for seed in 0..4 {
        let ((mut world, _), mut other) = (tower(zoo().rules(), 100.0, 1000), zoo());
        play(&mut other, seed, 55 + 30 * seed as usize);
        disturb(&mut other, seed, |_, _| ());
        let ids = world.merge(&other).unwrap();
        assert!(ids.bodies().map(|(_, new)| new.get()).eq(1006..1006 + ids.bodies().len() as u64));
        for old in other.body_ids() {
            let (was, is) = (other.body(old).unwrap(), world.body(ids.body(old).unwrap()).unwrap());
            assert_eq!(
                (was.position(), was.rotation(), was.velocity()),
                (is.position(), is.rotation(), is.velocity())
            );
            assert!(
                was.mass() == is.mass()
                    && was.shapes().map(|shape| ids.shape(shape).unwrap()).eq(is.shapes())
            );
        }
        for (old, new) in ids.joints() {
            let bodies = other.joint(old).unwrap().bodies().map(|body| ids.body(body).unwrap());
            assert_eq!(world.joint(new).unwrap().bodies(), bodies);
        }
        for old in other.particle_set_ids() {
            let new = world.particle_set(ids.body(old).unwrap()).unwrap();
            assert!(new.positions() == other.particle_set(old).unwrap().positions());
        }
        for old in other.agent_ids() {
            let read = |agent: Agent| {
                (agent.position(), agent.velocity(), agent.waypoints_passed(), agent.has_arrived())
            };
            let new = world.agent(ids.body(old).unwrap()).unwrap();
            assert_eq!(read(new), read(other.agent(old).unwrap()));
        }
        assert_eq!((world.joint_count(), ids.body(BodyId::new(999))), (other.joint_count(), None));
        assert_eq!(
            world.add_body(BodyDef::fixed()).unwrap().get(),
            1006 + ids.bodies().len() as u64
        );

        let mut loaded = World::from_snapshot(&through_bytes(&world.snapshot())).unwrap();
        loaded.set_tuning(Tuning::scrambled(seed));
        world.run(30);
        loaded.run(30);
        assert_eq!(loaded.hash(), world.hash());
    }
}

#[test]
fn a_stack_keeps_its_load_and_its_touches_even_at_another_substep() {
    for rules in [awake(), awake().substeps(8).contact_hz(30)] {
        let ((mut world, _), (other, cubes)) = (tower(rules, 0.0, 1), tower(awake(), 10.0, 1));
        let top = world.merge(&other).unwrap().body(cubes[4]).unwrap();
        for _ in 0..30 {
            world.run(1);
            assert!(world.events().is_empty() && length(world.velocity(top)) < 0.01);
        }
        assert_near(world.at(top)[1], other.at(cubes[4])[1], 1e-3);
    }
}

#[test]
fn sleepers_stay_asleep_unless_the_rules_differ_or_something_is_in_their_way() {
    let (other, cubes) = tower(Rules::default(), 10.0, 1);
    let asleep_after = |rules: Rules, x: f64| {
        let (mut world, _) = tower(rules, x, 1);
        let top = world.merge(&other).unwrap().body(cubes[4]).unwrap();
        world.run(2);
        world.asleep(top)
    };
    assert!(other.asleep(cubes[4]) && asleep_after(Rules::default(), 0.0));
    assert!(!asleep_after(Rules::default().gravity([0, -2, 0]), 0.0));
    assert!(!asleep_after(Rules::default(), 10.5));
}

#[test]
fn an_agent_rides_on_with_its_platform_under_their_new_ids() {
    let mut other = world(awake());
    other
        .put(BodyDef::kinematic().at([50, -1, 0]).velocity([2, 0, 0]), ShapeDef::cuboid([2, 1, 2]));
    let rider = other.add_agent(AgentDef::default().at([50, 0, 0]).goal([60, 0])).unwrap();
    other.run(10);
    let (mut world, _) = tower(awake(), 0.0, 1);
    let merged = world.merge(&other).unwrap().body(rider).unwrap();
    world.run(10);
    other.run(10);
    assert_eq!(world.agent(merged).unwrap().position(), other.agent(rider).unwrap().position());
}

#[test]
fn a_merge_with_too_few_ids_left_changes_nothing() {
    let ((mut world, _), (other, _)) =
        (tower(awake(), 0.0, (u64::MAX >> 1) - 8), tower(awake(), 9.0, 1));
    let before = world.snapshot();
    assert_eq!(world.merge(&other).unwrap_err().field(), Some("other"));
    assert!(world.snapshot() == before);
}

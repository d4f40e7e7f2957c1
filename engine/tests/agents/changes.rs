//! Adding, removing, moving, redirecting and reading agents.

use crate::measure::*;

#[test]
fn agents_and_bodies_share_their_ids() {
    let mut world = plaza(Rules::default());
    let given = world.join(person([0.0, 0.0]).id(BodyId::new(40)));
    assert_eq!(world.add_body(BodyDef::fixed()).unwrap().get(), 41);
    assert_eq!(world.join(person([5.0, 0.0])).get(), 42);
    assert_eq!(world.add_body(BodyDef::fixed().id(given)), Err(Error::RepeatedId(given)));
    let floor = BodyId::new(1);
    assert_eq!(world.add_agent(AgentDef::default().id(floor)), Err(Error::RepeatedId(floor)));
    assert_eq!((world.agent_count(), world.body_count()), (2, 2));
    assert_eq!(world.agent(floor).err(), Some(Error::UnknownAgent(floor)));
}

#[test]
fn a_removed_agent_leaves_nothing_behind() {
    let build = |haunted: bool| {
        let mut world = plaza(Rules::default());
        let def = || person([3.0, 0.0]).id(BodyId::new(9));
        if haunted {
            world.join(def().radius(1).goal([0, 0]));
        }
        world.join(person([0.0, 9.0]).id(BodyId::new(5)).goal([6, 9]));
        world.run(20);
        if haunted {
            world.remove_body(BodyId::new(9)).unwrap();
            assert!(world.remove_body(BodyId::new(9)).is_err());
        }
        world.join(def());
        world.run(20);
        world
    };
    let mut world = build(true);
    assert_eq!(world.hash(), build(false).hash());

    world.set_goal(BodyId::new(9), [3, 0]).unwrap();
    world.run(1);
    assert_eq!(world.events().len(), 1);
    world.agent_ids().into_iter().for_each(|agent| world.remove_body(agent).unwrap());
    world.run(1);
    assert!(world.events().is_empty() && world.agent_count() == 0);
}

#[test]
fn each_new_goal_brings_one_arrival_and_a_velocity_ends_the_route() {
    let mut world = plaza(Rules::default());
    let agent = world.join(person([0.0, 0.0]).goal([2, 0]));
    let arrivals = |world: &mut World| {
        (0..400).map(|_| world.step().map(|()| world.events().len()).unwrap()).sum::<usize>()
    };
    assert_eq!(arrivals(&mut world), 1);
    world.set_position(agent, [5, 1, 3]).unwrap();
    assert_eq!(world.feet(agent), [5.0, 1.0, 3.0]);
    assert!(arrivals(&mut world) == 0 && length(sub(world.feet(agent), [2.0, 0.0, 0.0])) < 0.01);

    world.set_goal_via(agent, [2, 8], [[8, 4]]).unwrap();
    world.set_agent_speed(agent, 4).unwrap();
    assert!(!world.all_arrived() && arrivals(&mut world) == 1);
    assert!(apart(world.feet(agent), [2.0, 0.0, 8.0]) < 0.01);

    world.walk(agent, [-6.0, 0.0]);
    assert!(arrivals(&mut world) == 0 && !world.all_arrived());
    assert_near(world.pace(agent)[0], -6.0, 1e-4);
}

#[test]
fn a_velocity_that_is_set_dies_away_over_the_time_of_response() {
    let mut world = plaza(Rules::default());
    let agent = world.join(person([0.0, 0.0]));
    world.set_velocity(agent, [0, 0, 12]).unwrap();
    assert_eq!(world.pace(agent), [0.0, 0.0, 12.0]);
    world.run(200);
    assert_within(world.feet(agent)[2], 12.0 * 11.0 / 60.0, 1e-3);
}

#[test]
fn bulk_reads_match_single_ones_in_any_order() {
    let mut world = plaza(Rules::default());
    let mut ids: Vec<_> =
        (0..50).map(|x| world.join(person([f64::from(x), 0.0]).goal([0, x]))).collect();
    world.remove_body(ids.remove(7)).unwrap();
    world.run(30);
    ids[10..30].reverse();
    let (mut positions, mut velocities) =
        ([math::Position::ORIGIN; 49], [math::Velocity::ZERO; 49]);
    world.read_agent_positions(&ids, &mut positions).unwrap();
    world.read_agent_velocities(&ids, &mut velocities).unwrap();
    assert!(positions.iter().map(|at| at.to_f64()).eq(ids.iter().map(|&id| world.feet(id))));
    assert!(velocities.iter().map(|at| at.to_f64()).eq(ids.iter().map(|&id| world.pace(id))));
}

//! Nothing but the world and the calls decides a result.

use crate::measure::*;

/// Hills, a wall, a turning platform, crates and a crowd, with everything moved by `shift`.
fn fair(shift: V, reversed: bool) -> World {
    let (mut world, mut draw) = (world(Rules::default()), noise(5));
    // On a grid that both ends of a shift hold exactly.
    let at = |place: V| [0, 1, 2].map(|i| (place[i] * 1024.0).round() / 1024.0 + shift[i]);
    let mut bodies = vec![
        (BodyDef::fixed().at(at([-15.0, 0.0, -15.0])), field(16, 2.0, |x, z| (x * z % 7.0) / 30.0)),
        (BodyDef::fixed().at(at([0.0, 1.0, 5.0])), ShapeDef::mesh(&box_mesh([3.0, 1.0, 0.2]))),
        (
            BodyDef::kinematic().at(at([4.0, 0.0, -4.0])).angular_velocity([0, 1, 0]),
            ShapeDef::cylinder(0.25, 2),
        ),
    ];
    for index in 0..12 {
        let shape = if index % 2 == 0 { cube() } else { ShapeDef::cuboid([0.8, 0.05, 0.8]) };
        let place = at([f64::from(index) * 1.8 - 10.0, 0.8, 3.0 * draw()]);
        bodies.push((BodyDef::dynamic().at(place), shape.density(10.0 + 100.0 * f64::from(index))));
    }
    let mut agents = Vec::new();
    for _ in 0..250 {
        let [from, by, to] = [(); 3].map(|()| at([10.0 * draw(), 0.3, 10.0 * draw()]));
        let def = AgentDef::default().at(from).radius(0.3 + 0.1 * draw()).speed(2.0 + draw());
        agents.push(def.via([[by[0], by[2]]]).goal([to[0], to[2]]));
    }
    agents.extend([agents[0].clone(), AgentDef::default().at(at([3000.0, 0.0, 0.0]))]);
    let (mut bodies, mut agents): (Vec<_>, Vec<_>) =
        ((1..).zip(bodies).collect(), (100..).zip(agents).collect());
    if reversed {
        bodies.reverse();
        agents.reverse();
    }
    for (id, (body, shape)) in bodies {
        world.put(body.id(BodyId::new(id)), shape);
    }
    for (id, agent) in agents {
        world.join(agent.id(BodyId::new(id)));
    }
    world
}

fn history(mut world: World, frames: u64) -> Vec<(StateHash, Vec<Event>)> {
    let frame = |frame: u64| {
        if frame == 100 {
            world.remove_body(BodyId::new(351)).unwrap();
            world.walk(BodyId::new(120), [1.0, -1.0]);
        }
        world.step().unwrap();
        if frame.is_multiple_of(20) {
            world.validate().unwrap();
        }
        (world.hash(), world.events().to_vec())
    };
    (0..frames).map(frame).collect()
}

#[test]
fn threads_lanes_tuning_and_order_never_change_a_bit() {
    let expected = history(fair([0.0; 3], false), 300);
    assert!(
        expected
            .iter()
            .flat_map(|(_, events)| events)
            .any(|it| matches!(it, Event::Arrival { .. }))
    );
    let scrambled = (0..4).map(|seed| (Tuning::scrambled(seed), 1 + seed as usize));
    for (tuning, threads) in scrambled.chain([(Tuning::default().four_lanes(true), 1)]) {
        let mut world = fair([0.0; 3], threads % 2 == 1);
        world.set_tuning(tuning.clone());
        world.set_threads(threads).unwrap();
        let differs = history(world, 300).iter().zip(&expected).position(|(a, b)| a != b);
        assert_eq!(differs, None, "{tuning:?} on {threads} threads");
    }
}

#[test]
fn the_place_in_the_world_changes_nothing() {
    let after = |shift: V| {
        let mut world = fair(shift, false);
        world.skip(300);
        let local = |agent| (sub(world.feet(agent), shift), world.pace(agent));
        world.agent_ids().into_iter().map(local).collect::<Vec<_>>()
    };
    let expected = after([0.0; 3]);
    for shift in [[2047.5, -2048.0, 1.25], [-7e9, 1e6, 123_456_789.125]] {
        assert!(after(shift) == expected, "{shift:?}");
    }
}

#[test]
fn the_hash_sees_everything_about_an_agent() {
    let def = || person([0.0, 0.0]).goal([1, 1]);
    let mut hashes = Vec::new();
    let changes: [Change; 3] = [
        |_, _| Ok(()),
        |world, id| world.set_velocity(id, [0, 0, 1]),
        |world, id| world.set_agent_speed(id, 3),
    ];
    for def in [
        def(),
        def().at([0.0, 1e-6, 0.0]),
        def().radius(0.31),
        def().height(1.7),
        def().step_height(0.2),
        def().mass(70),
        def().filter(Filter::default().group(1)),
        def().goal([1, 2]),
        def().via([[1, 1]]),
    ] {
        for change in changes {
            let mut world = plaza(Rules::default());
            let agent = world.join(def.clone());
            change(&mut world, agent).unwrap();
            hashes.push(world.hash().get());
        }
    }
    for preferred in [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]] {
        let mut world = plaza(Rules::default());
        let agent = world.join(def());
        world.walk(agent, preferred);
        hashes.push(world.hash().get());
    }
    hashes.sort_unstable();
    assert!(hashes.is_sorted_by(|a, b| a < b));
}

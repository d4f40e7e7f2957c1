//! Agents among agents.

use std::f64::consts::TAU;

use crate::measure::*;

/// Runs until all have arrived, with no overlap on the way.
#[track_caller]
fn until_all_arrive(world: &mut World, most: f64, case: &str) {
    while !world.all_arrived() {
        for _ in 0..if world.agent_count() > 20 { 10 } else { 1 } {
            world.step().unwrap();
        }
        assert!(world.overlap() < 1e-3, "{case}: {} at {}", world.overlap(), world.frame());
        assert!(world.frame() as f64 <= most * f64::from(world.hz()), "{case}: some never arrive");
    }
}

fn circle(rules: Rules, count: usize, across: f64, def: impl Fn(usize) -> AgentDef) -> World {
    let mut world = plaza(rules);
    for index in 0..count {
        let (z, x) = (TAU * index as f64 / count as f64).sin_cos();
        world.join(def(index).at([x * across, 0.0, z * across]).goal([-x * across, -z * across]));
    }
    world
}

#[test]
fn one_alone_follows_the_curve_of_its_response_and_stops_on_its_goal() {
    let mut world = plaza(Rules::default());
    let agent = world.join(person([0.0, 0.0]).goal([6, 8]).speed(2));
    world.run(30);
    assert_within(length(world.pace(agent)), 2.0 * (1.0 - (11.0f64 / 12.0).powi(30)), 1e-3);
    let mut arrivals = 0;
    for _ in 0..600 {
        world.run(1);
        let [x, y, z] = world.feet(agent);
        assert!(y == 0.0 && (x * 8.0 - z * 6.0).abs() < 0.01 && x.hypot(z) < 10.05);
        if let [Event::Arrival { agent: who, .. }] = world.events() {
            assert!(*who == agent && (0.26..=0.3).contains(&apart([x, y, z], [6.0, 0.0, 8.0])));
            arrivals += 1;
        }
    }
    assert!(arrivals == 1 && apart(world.feet(agent), [6.0, 0.0, 8.0]) < 1e-3);
}

#[test]
fn waypoints_are_passed_in_order_within_half_a_metre() {
    for (speed, hz) in [(1.4, 60), (8.0, 60), (30.0, 10)] {
        let (mut world, via) =
            (plaza(Rules::default().hz(hz)), [[5.0, 0.0], [5.0, 5.0], [-3.0, 2.0]]);
        let agent = world.join(person([0.0, 0.0]).speed(speed).via(via).goal([0, 0]));
        let mut passed = 0;
        while !world.all_arrived() {
            world.run(1);
            let near = |[x, z]: &[f64; 2]| apart(world.feet(agent), [*x, 0.0, *z]) <= 0.5;
            passed += usize::from(via.get(passed).is_some_and(near));
            assert_eq!(world.agent(agent).unwrap().waypoints_passed(), passed);
            assert!(world.frame() < 1200);
        }
        assert_eq!(passed, 3);
    }
}

#[test]
fn two_who_meet_head_on_turn_right_early_and_never_touch() {
    let mut world = circle(Rules::default(), 2, 5.0, |_| AgentDef::default());
    let [west, east] = world.agent_ids()[..] else { panic!("there are two") };
    while world.feet(west)[0] > world.feet(east)[0] {
        world.run(1);
        assert!(world.overlap() < -0.02 && world.frame() < 260, "{}", world.overlap());
        if apart(world.feet(west), world.feet(east)) < 1.2 {
            assert!(world.feet(east)[2] > 0.05 && world.feet(west)[2] < -0.05);
        }
    }
}

#[test]
fn agents_on_a_circle_all_arrive() {
    for count in [2, 3, 4, 8, 16] {
        for (radius, speed, hz) in [
            (0.3, 1.4, 60),
            (0.1, 0.5, 60),
            (0.5, 1.0, 30),
            (0.25, 6.0, 60),
            (1.0, 3.0, 240),
            (0.3, 2.0, 10),
        ] {
            let (across, case) = (16.0 * radius, format!("{count} of {radius} m at {speed} m/s"));
            let def = |_| AgentDef::default().radius(radius).speed(speed);
            let mut world = circle(Rules::default().hz(hz), count, across, def);
            until_all_arrive(&mut world, 2.0 * (2.0 * across / speed) + 2.0, &case);
        }
    }
}

#[test]
fn a_large_circle_of_mixed_sizes_and_speeds_clears_its_middle() {
    let mixed = |index: usize| {
        let def = AgentDef::default().radius(0.2 + 0.1 * (index % 4) as f64);
        def.speed(1.0 + 0.25 * (index % 5) as f64)
    };
    until_all_arrive(&mut circle(Rules::default(), 150, 28.0, mixed), 120.0, "mixed");
    let mut alike = circle(Rules::default(), 250, 30.0, |_| AgentDef::default());
    until_all_arrive(&mut alike, 110.0, "alike");
}

#[test]
fn two_blocks_swap_places_through_each_other() {
    let mut world = plaza(Rules::default());
    for index in 0..200 {
        let side = if index < 100 { 1.0 } else { -1.0 };
        let (x, z) = ((index % 10) as f64, (index / 10 % 10) as f64);
        world.join(person([side * 10.0 + x, z]).goal([x - side * 10.0, z]));
    }
    until_all_arrive(&mut world, 60.0, "blocks");
}

#[test]
fn those_who_share_a_goal_all_have_their_turn_at_it() {
    let mut world = plaza(Rules::default());
    for index in 0..30 {
        world.join(person([f64::from(4 + index % 6), f64::from(index / 6)]).goal([0, 0]));
    }
    until_all_arrive(&mut world, 90.0, "one goal");
}

/// Sends a crowd through a door in the wall x = 0, and returns how many pass in a second.
fn through_a_door(
    count: usize,
    [radius, speed, width, thickness]: [f64; 4],
    goal: impl Fn(V) -> [f64; 2],
) -> f64 {
    let mut world = plaza(Rules::default());
    let half = [thickness / 2.0, 1.5, 30.0];
    let jambs = [-1.0, 1.0].map(|side| [0.0, 1.5, side * (30.0 + width / 2.0)]);
    for centre in jambs {
        world.put(BodyDef::fixed().at(centre), ShapeDef::cuboid(half));
    }
    let place = |index: usize| {
        [-2.0 - (index / 15) as f64 * radius * 2.5, 0.0, ((index % 15) as f64 - 7.0) * radius * 2.5]
    };
    let def =
        |at: V| AgentDef::default().at(at).radius(radius).speed(speed).via([[0, 0]]).goal(goal(at));
    let agents: Vec<_> = (0..count).map(|index| world.join(def(place(index)))).collect();
    let case = format!("{count} of {radius} m at {speed} m/s through {width} m");
    loop {
        world.step().unwrap();
        let mut left = 0;
        for feet in agents.iter().map(|&agent| world.feet(agent)) {
            let clear = jambs.map(|centre| from_box(feet, centre, half));
            assert!(clear[0].min(clear[1]) > radius - 1e-3, "{case}: {feet:?}");
            left += usize::from(feet[0] < 0.5);
        }
        assert!(
            !world.frame().is_multiple_of(30) || world.overlap() < 2e-3,
            "{case}: {}",
            world.overlap()
        );
        let time = world.frame() as f64 / 60.0;
        assert!(time < 10.0 + 3.0 * count as f64 / speed, "{case}: {left} are left");
        if left == 0 {
            return count as f64 / time;
        }
    }
}

#[test]
fn two_hundred_pass_a_door_of_one_metre() {
    let flow = through_a_door(200, [0.3, 1.4, 1.0, 0.2], |[x, _, z]| [25.0 + x, z]);
    assert!((0.9..3.0).contains(&flow), "{flow}");
    through_a_door(200, [0.3, 1.4, 1.0, 0.5], |_| [20.0, 0.0]);
}

#[test]
fn other_crowds_pass_other_doors() {
    let fanned = |[x, _, z]: V| [18.0 + x, 4.0 * z];
    for sizes in [
        [0.2, 1.4, 0.5, 0.2],
        [0.25, 4.0, 1.0, 1.0],
        [0.45, 0.8, 1.0, 0.1],
        [0.3, 2.0, 1.25, 0.2],
        [0.3, 1.4, 3.0, 0.4],
    ] {
        through_a_door(75, sizes, fanned);
    }
}

#[test]
fn those_who_stand_make_way_and_are_otherwise_still() {
    let mut world = plaza(Rules::default());
    let spot = |index: usize| [(index % 8) as f64 * 0.7, (index / 8) as f64 * 0.7];
    let standing: Vec<_> = (0..64).map(|index| world.join(person(spot(index)))).collect();
    world.run(60);
    let still =
        |(index, &agent)| apart(world.feet(agent), [spot(index)[0], 0.0, spot(index)[1]]) < 1e-6;
    assert!(standing.iter().enumerate().all(still));
    let walker = world.join(person([-3.0, 2.1]).goal([10.0, 2.1]));
    while !world.agent(walker).unwrap().has_arrived() {
        world.step().unwrap();
        assert!(world.overlap() < 1e-3 && world.frame() < 60 * 40);
    }
}

#[test]
fn a_crowd_made_at_one_spot_opens_gently() {
    let mut world = plaza(Rules::default());
    let agents: Vec<_> = (0..100).map(|_| world.join(person([0.0, 0.0]))).collect();
    for _ in 0..300 {
        world.run(1);
        assert!(agents.iter().all(|&agent| length(world.pace(agent)) < 1.51));
    }
    assert!(world.overlap() < 0.002, "{}", world.overlap());
    assert!(agents.iter().all(|&agent| length(world.feet(agent)) < 6.0));
}

#[test]
fn random_orders_never_bring_an_overlap_even_beside_a_giant() {
    let (mut world, mut draw) = (plaza(Rules::default()), noise(3));
    let mut agents = vec![world.join(person([-6.0, 7.0]).radius(5))];
    for index in 0..300 {
        let at = [(index % 17) as f64 * 0.85, (index / 17) as f64 * 0.85];
        agents.push(world.join(person(at).radius(0.25 + 0.15 * draw())));
    }
    for frame in 0..600 {
        if frame % 20 == 0 {
            let inward = |&agent: &BodyId| {
                let [x, _, z] = world.feet(agent);
                [(7.0 - x) * 0.5 + 4.0 * draw(), (7.0 - z) * 0.5 + 4.0 * draw()]
            };
            let velocities: Vec<_> = agents.iter().map(inward).collect();
            world.set_preferred_velocities(&agents, &velocities).unwrap();
        }
        world.step().unwrap();
        assert!(world.overlap() < 1e-3, "{} at {frame}", world.overlap());
    }
}

#[test]
fn agents_on_other_storeys_or_far_away_do_not_meet() {
    // 4,096 m is where the coordinates that neighbours compare wrap around.
    for [x, y, z] in [[0.0, 3.0, 0.0], [0.0, 4096.0, 0.0], [4096.0, 0.0, 0.0], [0.0, 0.0, -8192.0]]
    {
        let mut world = plaza(Rules::default());
        world.put(BodyDef::fixed().at([x, y - 0.1, z]), ShapeDef::cuboid([20.0, 0.1, 20.0]));
        let here = world.join(person([-5.0, 0.0]).goal([5, 0]));
        let there = world.join(AgentDef::default().at([x + 5.0, y, z]).goal([x - 5.0, z]));
        world.run(600);
        assert!(world.all_arrived());
        assert_eq!((world.feet(here)[2], world.feet(there)[2]), (0.0, z));
        assert_near(world.feet(there)[1], y, 1e-5);
    }
}

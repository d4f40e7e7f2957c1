//! The built-in scenes of characters and agents do what they are named for.

use isostep::{Recorder, Replay, Snapshot};

use crate::*;

const NAMES: [&str; 6] = [
    "characters",
    "course",
    "agents-crossing",
    "agents-circle",
    "agents-bottleneck",
    "agents-city",
];

fn starts(scene: &Scene) -> Vec<DVec3> {
    let characters = scene.characters().iter().map(|it| it.position);
    characters.chain(scene.agents().iter().map(|it| it.position)).map(DVec3::from).collect()
}

fn least_distance(points: &[DVec3]) -> f64 {
    let pairs = (0..points.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
    pairs.map(|(first, second)| points[first].distance(points[second])).fold(f64::MAX, f64::min)
}

#[test]
fn no_two_start_or_end_in_one_place_at_any_size() {
    for (name, size) in NAMES.into_iter().flat_map(|it| [1, 2, 19, 251, 1400].map(|n| (it, n))) {
        let scene = Scene::builtin(name, Some(size)).unwrap();
        let goals = scene.agents().iter().map(|agent| agent.goal.unwrap());
        let goals: Vec<_> = goals.map(|[x, z]| DVec3::new(x, 0.0, z)).collect();
        assert!(
            least_distance(&starts(&scene)).min(least_distance(&goals)) > 0.79,
            "{name} {size}"
        );
    }
}

#[test]
fn the_interleaved_crowds_have_one_to_a_square_metre_and_no_neighbours_alike() {
    let [characters, agents] =
        ["characters", "agents-crossing"].map(|name| Scene::builtin(name, Some(400)).unwrap());
    let feet = starts(&characters);
    assert!(feet == starts(&agents) && feet.iter().all(|at| at.abs().max_element() <= 9.6));
    for (own, agent) in characters.characters().iter().zip(agents.agents()) {
        let ([x, z], [along_x, along_z]) = (agent.goal.unwrap(), own.walk);
        let end = DVec3::from(own.position) + DVec3::new(along_x, 0.0, along_z) * 60.0;
        assert!(along_x.hypot(along_z) == 1.4 && end.distance(DVec3::new(x, 0.0, z)) < 1e-9);
        let alike = characters.characters().iter().filter(|other| {
            other.walk == own.walk
                && DVec3::from(other.position).distance(own.position.into()) < 1.5
        });
        assert_eq!(alike.count(), 1);
    }
}

#[test]
fn characters_block_each_other_and_still_get_on() {
    let mut least = f64::MAX;
    let (scene, simulation) = play("characters", 144, |scene, simulation| {
        let feet: Vec<_> =
            scene.characters().iter().map(|it| position(simulation, it.id)).collect();
        assert!(feet.iter().all(|at| (at.y - 0.005).abs() < 1e-3));
        least = least.min(least_distance(&feet));
    });
    assert_within(least, 0.6..=0.61);
    let gone =
        |it: &isostep_scene::Character| position(&simulation, it.id).distance(it.position.into());
    assert_within(scene.characters().iter().map(gone).sum::<f64>() / 144.0, 3.5..=7.0);
}

#[test]
fn every_character_gets_over_its_obstacle_on_the_course() {
    let mut highest = [0_f64; 8];
    let (scene, simulation) = play("course", 8, |scene, simulation| {
        for (highest, character) in highest.iter_mut().zip(scene.characters()) {
            *highest = highest.max(position(simulation, character.id).y);
        }
    });
    for (found, expected) in highest.into_iter().zip([1.2, 0.87, 1.5, 0.2, 0.1, 0.0, 0.0, 0.0]) {
        assert_near(found, expected, 0.04);
    }
    // The wall's face is at 11.5, and one has two crates before it.
    for (character, x) in scene.characters().iter().zip([11.2, 11.2, 11.2, 11.2, 9.6, 11.2]) {
        assert_near(position(&simulation, character.id).x, x, 0.03);
    }
}

#[test]
fn agents_arrive_across_the_circle_through_the_door_and_round_the_city() {
    // In the city, one that meets a crate squarely may still be pushing it at the end.
    for (name, size, late) in
        [("agents-circle", 250, 0), ("agents-bottleneck", 200, 0), ("agents-city", 400, 16)]
    {
        let mut arrivals = 0;
        play(name, size, |scene, simulation| {
            let world = simulation.world();
            for event in world.events() {
                let Event::Arrival { agent, .. } = *event else { continue };
                let own = scene.agents().iter().find(|own| own.id == agent.get()).unwrap();
                let ([x, y, z], goal) =
                    (world.agent(agent).unwrap().position().to_f64(), own.goal.unwrap());
                assert!((x - goal[0]).hypot(z - goal[1]) < 0.31 && y.abs() < 1.6, "{name} {agent}");
                arrivals += 1;
            }
        });
        assert!((size - late..=size).contains(&arrivals), "{name}: {arrivals}");
    }
}

#[test]
fn each_goes_on_from_a_snapshot_and_plays_back_from_a_recording() {
    for name in NAMES {
        let scene = Scene::builtin(name, Some(40)).unwrap();
        let [mut first, mut second] = [(); 2].map(|()| Simulation::new(&scene).unwrap());
        let mut recorder = Recorder::new(Vec::new(), first.world()).unwrap();
        for frame in 0..90 {
            if frame == 45 {
                let bytes = first.world().snapshot().without_geometry().to_bytes();
                second.restore(&Snapshot::from_bytes(&bytes).unwrap()).unwrap();
            }
            first.step_recorded(&mut recorder).unwrap();
            second.step().unwrap();
        }
        let mut replay =
            Replay::open(std::io::Cursor::new(recorder.finish(first.world()).unwrap())).unwrap();
        while replay.step().unwrap() {}
        assert_eq!(
            [second.world().hash(), replay.world().hash()],
            [first.world().hash(); 2],
            "{name}"
        );
    }
}

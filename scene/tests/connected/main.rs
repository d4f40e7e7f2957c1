//! Joints, particles, characters and agents: their keys in scene files, and the built-in scenes that
//! have them.

mod joint_keys;
mod jointed_scenes;
mod particle_keys;
mod particle_scenes;
mod people_keys;
mod people_scenes;
mod threads;

use std::ops::RangeInclusive;

use glam::{DQuat, DVec3};
use isostep::{BodyId, Event, JointId};
use isostep_scene::{Error, Format, Scene, Simulation};

fn run(text: &str, frames: u32) -> Result<Simulation, Error> {
    let mut simulation = Simulation::new(&Scene::parse("a.toml", text, Format::Toml)?)?;
    (0..frames).try_for_each(|_| simulation.step())?;
    Ok(simulation)
}

/// Runs a whole scene, and shows every frame to `watch`.
fn play(
    name: &str,
    size: usize,
    mut watch: impl FnMut(&Scene, &Simulation),
) -> (Scene, Simulation) {
    let scene = Scene::builtin(name, Some(size)).unwrap();
    let mut simulation = Simulation::new(&scene).unwrap();
    for _ in 0..scene.frames() {
        simulation.step().unwrap();
        let events = simulation.world().events();
        assert!(!events.iter().any(|event| matches!(event, Event::Range { .. })), "{events:?}");
        watch(&scene, &simulation);
    }
    (scene, simulation)
}

fn hash(text: &str, frames: u32) -> String {
    run(text, frames).unwrap().world().hash().to_string()
}

/// Where a point in a body's frame is now.
fn point(simulation: &Simulation, body: u64, local: [f64; 3]) -> DVec3 {
    let body = simulation.world().body(BodyId::new(body)).unwrap();
    let turned = DQuat::from_array(body.rotation().to_f64()) * DVec3::from(local);
    DVec3::from(body.position().to_f64()) + turned
}

fn position(simulation: &Simulation, body: u64) -> DVec3 {
    point(simulation, body, [0.0; 3])
}

fn particles(simulation: &Simulation, set: u64) -> Vec<DVec3> {
    let set = simulation.world().particle_set(BodyId::new(set)).unwrap();
    set.positions().iter().map(|position| position.to_f64().into()).collect()
}

fn coordinate(simulation: &Simulation, joint: u64) -> f64 {
    simulation.world().joint(JointId::new(joint)).unwrap().coordinate().to_f64()
}

#[track_caller]
fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected}");
}

#[track_caller]
fn assert_within(value: f64, range: RangeInclusive<f64>) {
    assert!(range.contains(&value), "{value} is outside {range:?}");
}

/// Makes each change to a sound `text`, and expects an error with this line, place and cause.
#[track_caller]
fn assert_each_refused(text: &str, cases: &[(&str, &str, usize, &str, &str)]) {
    run(text, 3).unwrap();
    for &(from, to, line, place, cause) in cases {
        assert!(text.contains(from), "{from}");
        let error = run(&text.replacen(from, to, 1), 3).expect_err(to);
        assert_eq!((error.line(), error.place()), (Some(line), Some(place)), "{to}: {error}");
        assert!(error.cause().contains(cause), "{to}: {error}");
    }
}

/// Expects a different hash from each of the `keys`.
#[track_caller]
fn assert_all_differ(keys: &[&str], hash: impl Fn(&str) -> String) {
    let mut seen = std::collections::HashMap::new();
    for key in keys {
        assert_eq!(seen.insert(hash(key), key), None, "`{key}` has the same effect as another");
    }
}

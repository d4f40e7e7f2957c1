//! A crowd of one to the square metre, in which everyone walks and no neighbours go the same way.
//!
//! Isostep runs it as agents. Box3D and Rapier get as many upright capsules, steered as in `melee`,
//! and `dodgy_2d` as many discs.

#[cfg(feature = "peers")]
mod dodgy;
mod grid;
mod ours;

use std::fmt::Write;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use glam::{DVec2, Vec3Swizzles};
use isostep::math::Random;
use isostep_scene::{Format, Scene};

use crate::engines::{Engine, Running};
use crate::judge::{Penetration, summarise};
use crate::trial::{Measurement, Trial, peak_resident_mb};
use grid::Grid;

/// The name by which a [`Trial`] asks for this crowd.
pub const SCENE: &str = "agents";
/// How many walk, unless a trial says otherwise.
pub const SIZE: usize = 100_000;
/// For how many frames, unless a trial says otherwise.
pub const FRAMES: u64 = 120;
/// Overlap is judged this often, and at the end.
pub const JUDGED_FRAMES: u64 = 10;

/// In metres.
const RADIUS: f64 = 0.3;
/// In metres a second.
const SPEED: f64 = 1.4;
/// In seconds.
const FRAME: f64 = 1.0 / 60.0;

/// Where someone starts, and the velocity that it starts with and keeps wanting.
#[derive(Clone, Copy)]
pub(crate) struct Person {
    pub at: DVec2,
    pub velocity: DVec2,
}

/// A square of `size`, a metre apart and each up to 0.1 m out of place, with the headings of `melee`.
fn people(size: usize) -> Vec<Person> {
    let (side, mut random) = ((size - 1).isqrt() + 1, Random::new(1));
    let person = |index: usize| {
        let (i, k) = (index / side, index % side);
        let place = [i, k].map(|at| {
            at as f64 - (side - 1) as f64 / 2.0 + 0.2 * (random.fraction().to_f64() - 0.5)
        });
        let heading = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y][(i + 2 * k) % 4];
        Person { at: place.into(), velocity: heading * SPEED }
    };
    (0..size).map(person).collect()
}

/// The people as dynamic capsules, after a floor of this half width.
fn capsules(people: &[Person], half: f64) -> Result<Scene> {
    let mut text = format!(
        r#"{{"world": {{"sleep": false}}, "body": [{{"kind": "static", "position": [0, -1, 0],
            "shape": [{{"type": "box", "half_extents": [{half}, 1, {half}]}}]}}"#
    );
    for Person { at, velocity } in people {
        let ([x, z], [u, w]) = (at.to_array(), velocity.to_array());
        write!(
            text,
            r#",{{"position": [{x}, 0.9, {z}], "velocity": [{u}, 0, {w}], "steer": [{u}, {w}],
                "lock_rotation": true,
                "shape": [{{"type": "capsule", "half_height": 0.6, "radius": {RADIUS}}}]}}"#
        )?;
    }
    Ok(Scene::parse(SCENE, &(text + "]}"), Format::Json)?)
}

/// Building the crowd and steering it are not timed, as in every other trial.
pub(crate) fn run(trial: &Trial) -> Result<Measurement> {
    let (size, frames) = (trial.size.unwrap_or(SIZE), trial.frames.unwrap_or(FRAMES));
    ensure!(size > 0 && frames > 0, "a trial needs at least one agent and one frame");
    let (people, distance) = (people(size), SPEED * FRAME * frames as f64);
    let half = (size as f64).sqrt() / 2.0 + distance + 10.0;
    let engine: Box<dyn Running> = match trial.engine {
        Engine::Isostep | Engine::Isostep4 => Box::new(ours::Ours::new(&people, half, trial)?),
        #[cfg(feature = "peers")]
        Engine::Dodgy => Box::new(dodgy::Dodgy::new(&people, trial.threads)?),
        peer => peer.start(&capsules(&people, half)?, trial.threads)?,
    };
    measure(engine, &people, frames)
}

/// Times an engine whose last poses are those of `people`, and judges how they walk.
pub(crate) fn measure(
    mut engine: Box<dyn Running>,
    people: &[Person],
    frames: u64,
) -> Result<Measurement> {
    let (size, distance) = (people.len(), SPEED * FRAME * frames as f64);
    let (mut stepping, mut worst, mut places) =
        (Duration::ZERO, Penetration::default(), Vec::new());
    for frame in 1..=frames {
        engine.steer()?;
        let start = Instant::now();
        engine.step()?;
        stepping += start.elapsed();
        if frame % JUDGED_FRAMES == 0 || frame == frames {
            // The floor comes first, in an engine that has one.
            let poses = engine.poses()?;
            places = poses[poses.len() - size..].iter().map(|pose| pose.position.xz()).collect();
            let found = overlap(&places)?;
            worst = if found.max_mm > worst.max_mm { found } else { worst };
        }
    }
    let gone = people.iter().zip(places).map(|(own, now)| (now - own.at).dot(own.velocity) / SPEED);
    Ok(Measurement {
        step_ms: 1000.0 * stepping.as_secs_f64() / frames as f64,
        peak_mb: peak_resident_mb(),
        penetration: worst,
        headway: Some(gone.sum::<f64>() / (distance * size as f64)),
        hash: engine.hash(),
        ..Measurement::default()
    })
}

/// Of discs at these places.
fn overlap(places: &[DVec2]) -> Result<Penetration> {
    ensure!(places.iter().all(|place| place.is_finite()), "a position is not a number");
    let (mut grid, mut depths) = (Grid::default(), Vec::new());
    grid.sort(places.iter().copied(), 4.0 * RADIUS);
    for (index, &place) in places.iter().enumerate() {
        let others = grid.around(place).into_iter().flat_map(|run| &grid.order[run]);
        let later = others.map(|&other| other as usize).filter(|&other| other > index);
        let depth = |other: usize| 2.0 * RADIUS - place.distance(places[other]);
        depths.extend(later.map(depth).filter(|&depth| depth > 0.0));
    }
    Ok(summarise(depths))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overlaps_are_those_that_brute_force_finds() {
        let places: Vec<DVec2> = people(400).iter().map(|own| own.at * 0.62).collect();
        let pairs = (0..400).flat_map(|a| (0..a).map(move |b| (a, b)));
        let depths = pairs.map(|(a, b)| 2.0 * RADIUS - places[a].distance(places[b]));
        let expected = summarise(depths.filter(|&depth| depth > 0.0).collect());
        assert!(expected.pairs > 100 && overlap(&places).unwrap() == expected);
    }

    #[test]
    fn the_capsules_stand_and_are_steered_as_the_people_are() {
        let people = people(10);
        let scene = capsules(&people, 20.0).unwrap();
        assert_eq!(scene.bodies().len(), 11);
        for (body, own) in scene.bodies()[1..].iter().zip(people) {
            assert!(own.at.distance([body.position[0], body.position[2]].into()) < 1e-9);
            assert_eq!(body.steer, Some(own.velocity.to_array()));
        }
    }
}

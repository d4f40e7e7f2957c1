//! The built-in scene of characters, on Isostep and on Rapier's controller.

#[cfg(feature = "peers")]
mod rapier;

use anyhow::{Result, ensure};
use glam::DVec2;
use isostep_scene::{Character, Scene};

use crate::agents::{Person, measure};
use crate::trial::{Measurement, Trial};

/// The name by which a [`Trial`] asks for it.
pub const SCENE: &str = "characters";

/// Isostep's time is that of a whole step of its world.
pub(crate) fn run(trial: &Trial) -> Result<Measurement> {
    let scene = Scene::builtin(SCENE, trial.size)?;
    let frames = trial.frames.unwrap_or(scene.frames());
    ensure!(frames > 0, "a trial needs at least one frame");
    let person = |&Character { position: [x, _, z], walk, .. }: &Character| Person {
        at: DVec2::new(x, z),
        velocity: walk.into(),
    };
    let people: Vec<_> = scene.characters().iter().map(person).collect();
    let engine = match trial.engine {
        #[cfg(feature = "peers")]
        crate::Engine::Rapier => Box::new(rapier::Rapier::new(&scene, trial.threads)?),
        other => other.start(&scene, trial.threads)?,
    };
    measure(engine, &people, frames)
}

//! One timed run of one scene on one engine.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use isostep_scene::{ParticleSet, Scene};
use serde::{Deserialize, Serialize};

use crate::engines::Engine;
use crate::judge::{self, Penetration, Stretch};
use crate::{MIXES, agents, characters, mixes};

/// The built-in scenes that use only what the engines' harnesses pass on.
pub const SCENES: [&str; 8] =
    ["crowd", "crowd100k", "melee", "pile", "pyramids", "chains", "terrain", "cloth"];

/// A sheet's stretch is judged this often, and at the end. It varies too much in a swing for one
/// frame to stand for all.
const STRETCH_FRAMES: u64 = 10;

/// What to run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    /// One of [`SCENES`] or [`MIXES`], [`agents::SCENE`] or [`characters::SCENE`].
    pub scene: String,
    /// The scene's size, if not its usual one.
    pub size: Option<usize>,
    /// How many steps, if not the scene's usual number.
    pub frames: Option<u64>,
    /// The engine.
    pub engine: Engine,
    /// How many threads it may use.
    pub threads: usize,
    /// Whether to take and time the state hash after every step.
    pub hash_every_frame: bool,
}

/// What a [`Trial`] showed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Measurement {
    /// The mean wall time of the step call alone, the first included.
    pub step_ms: f64,
    /// The mean wall time of the state hash, or zero if it was not taken every frame.
    pub hash_ms: f64,
    /// The process's peak resident memory in units of 2^20 bytes, where the system tells it.
    pub peak_mb: Option<f64>,
    /// Overlaps after the last step.
    pub penetration: Penetration,
    /// The widest gap in a joint after the last step, in millimetres, if there are joints.
    pub joint_gap_mm: Option<f64>,
    /// The stretch of the scene's sheet, if it has one.
    pub stretch: Option<Stretch>,
    /// The share of a lone walker's distance that a crowd covered.
    pub headway: Option<f64>,
    /// The state hash after the last step, from an engine that has one.
    pub hash: Option<String>,
}

impl Trial {
    /// Runs it in this process. Peak memory means something only if the process does nothing else.
    ///
    /// # Errors
    /// If the trial is malformed, the engine is not in this build, or it fails.
    pub fn run(&self) -> Result<Measurement> {
        if self.scene == agents::SCENE {
            return agents::run(self);
        }
        if self.scene == characters::SCENE {
            return characters::run(self);
        }
        ensure!(self.engine.can_run(&self.scene), "{} cannot run `{}`", self.engine, self.scene);
        // The description stays in memory to the end, so it adds the same to every engine's peak.
        let scene = match self.scene.as_str() {
            name if SCENES.contains(&name) => Scene::builtin(name, self.size)?,
            name if MIXES.contains(&name) => mixes::scene(name, self.size)?,
            name => bail!("`{name}` is not a benchmark scene"),
        };
        let frames = self.frames.unwrap_or(scene.frames());
        ensure!(frames > 0, "a trial needs at least one frame");

        let mut engine = self.engine.start(&scene, self.threads)?;
        let (mut stepping, mut hashing) = (Duration::ZERO, Duration::ZERO);
        let (sheet, mut stretches) =
            (scene.particle_sets().find_map(ParticleSet::sheet), Vec::new());
        for frame in 1..=frames {
            engine.steer()?;
            let start = Instant::now();
            engine.step()?;
            stepping += start.elapsed();
            if self.hash_every_frame {
                let start = Instant::now();
                black_box(engine.hash());
                hashing += start.elapsed();
            }
            if let Some(sheet) = sheet
                && (frame % STRETCH_FRAMES == 0 || frame == frames)
            {
                stretches.push(Stretch::of(sheet, &engine.particles()?)?);
            }
        }
        // Read first, so that the judge's own memory is left out.
        let peak_mb = peak_resident_mb();
        let mean_ms = |total: Duration| 1000.0 * total.as_secs_f64() / frames as f64;
        let poses = engine.poses()?;
        Ok(Measurement {
            step_ms: mean_ms(stepping),
            hash_ms: mean_ms(hashing),
            peak_mb,
            penetration: judge::penetration(&scene, &poses)?,
            joint_gap_mm: judge::widest_gap_mm(&scene, &poses)?,
            stretch: Stretch::over(&stretches),
            headway: None,
            hash: engine.hash(),
        })
    }
}

/// Linux only. Unlike `getrusage`, this figure does not inherit the parent process's peak.
pub(crate) fn peak_resident_mb() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    let kilobytes: f64 = line.split_whitespace().next()?.parse().ok()?;
    Some(kilobytes / 1024.0)
}

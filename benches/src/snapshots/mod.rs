//! What it costs to keep a frame and go back to it, and how large a snapshot is.

#[cfg(feature = "peers")]
mod rapier;

use anyhow::{Result, bail, ensure};
use isostep::{Checkpoint, Snapshot};
use isostep_scene::{Scene, Simulation};

use crate::{Engine, timed};

/// A rollback session keeps several frames, so the one that it overwrites has left the caches.
const SLOTS: usize = 8;

/// Each method returns the milliseconds that its work took.
trait Rewind {
    fn step(&mut self) -> Result<f64>;
    fn keep(&mut self, slot: usize) -> f64;
    fn go_back(&mut self, slot: usize) -> Result<f64>;
}

/// A scene after its last frame, with checkpoints of the frames before.
pub struct Rollback {
    engine: Box<dyn Rewind>,
}

/// Mean times in milliseconds.
#[derive(Clone, Copy, Default)]
pub struct Lap {
    /// Keeping a frame.
    pub checkpoint: f64,
    /// Going back to a frame that was kept.
    pub restore: f64,
    /// A step that follows another.
    pub step: f64,
    /// The first step after going back.
    pub step_after: f64,
}

impl Rollback {
    /// Runs a built-in scene.
    ///
    /// # Errors
    /// If there is no such scene, or the engine cannot run it or go back.
    pub fn new(scene: &Scene, frames: u64, engine: Engine, threads: usize) -> Result<Self> {
        let mut engine: Box<dyn Rewind> = match engine {
            Engine::Isostep => {
                let mut simulation = Simulation::new(scene)?;
                simulation.world_mut().set_threads(threads)?;
                Box::new(Ours { simulation, kept: Default::default() })
            }
            #[cfg(feature = "peers")]
            Engine::Rapier => Box::new(rapier::Cloning::new(scene, threads)?),
            _ => bail!("Isostep can roll back, and by `cargo compare` Rapier, but not {engine}"),
        };
        (0..frames).try_for_each(|_| engine.step().map(drop))?;
        let mut rollback = Self { engine };
        // The first lap makes the buffers.
        rollback.lap()?;
        Ok(rollback)
    }

    /// Keeps each of eight frames and steps on, and then goes back to each and steps again.
    ///
    /// # Errors
    /// If the engine fails.
    pub fn lap(&mut self) -> Result<Lap> {
        let (mut lap, share) = (Lap::default(), 1.0 / SLOTS as f64);
        for slot in 0..SLOTS {
            lap.checkpoint += share * self.engine.keep(slot);
            lap.step += share * self.engine.step()?;
        }
        for slot in (0..SLOTS).rev() {
            lap.restore += share * self.engine.go_back(slot)?;
            lap.step_after += share * self.engine.step()?;
        }
        Ok(lap)
    }
}

struct Ours {
    simulation: Simulation,
    kept: [Checkpoint; SLOTS],
}

impl Rewind for Ours {
    fn step(&mut self) -> Result<f64> {
        self.simulation.prepare()?;
        let (ms, stepped) = timed(|| self.simulation.step());
        Ok(stepped.map(|()| ms)?)
    }

    fn keep(&mut self, slot: usize) -> f64 {
        timed(|| self.simulation.world().checkpoint(&mut self.kept[slot])).0
    }

    fn go_back(&mut self, slot: usize) -> Result<f64> {
        let world = self.simulation.world_mut();
        let (ms, outcome) = timed(|| world.roll_back(&self.kept[slot]));
        outcome?;
        ensure!(Some(world.hash()) == self.kept[slot].hash(), "the rollback gave another state");
        Ok(ms)
    }
}

/// A portable snapshot of a scene's last frame.
pub struct Stored {
    /// Its size, less any large geometry.
    pub bytes: usize,
    /// The bodies in it.
    pub bodies: usize,
    /// The least milliseconds from a world to its bytes.
    pub save: f64,
    /// The least milliseconds from the bytes to a world.
    pub load: f64,
}

impl Stored {
    /// Runs a scene on Isostep, and saves and loads it `rounds` times.
    ///
    /// # Errors
    /// If the scene cannot run, or does not come back with its hash.
    pub fn measure(scene: &Scene, frames: u64, rounds: usize) -> Result<Self> {
        let mut simulation = Simulation::new(scene)?;
        (0..frames).try_for_each(|_| simulation.step())?;
        let world = simulation.world_mut();
        let (hash, bodies) = (world.hash(), world.body_count());
        let mut stored = Self { bytes: 0, bodies, save: f64::INFINITY, load: f64::INFINITY };
        for _ in 0..rounds {
            let (save, bytes) = timed(|| world.snapshot().without_geometry().to_bytes());
            let (load, loaded) = timed(|| world.restore(&Snapshot::from_bytes(&bytes)?));
            loaded?;
            ensure!(world.hash() == hash, "the snapshot gave another state");
            let (save, load) = (stored.save.min(save), stored.load.min(load));
            stored = Self { bytes: bytes.len(), bodies, save, load };
        }
        Ok(stored)
    }
}

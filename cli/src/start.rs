//! Starting a simulation from a scene, or from a snapshot of one.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use isostep::{Replay, SIMULATION_VERSION};
use isostep_scene::Simulation;

use crate::destination::Outputs;
use crate::scene_args::SceneArgs;
use crate::threads::ThreadArgs;
use crate::{status, stored};

#[derive(clap::Args)]
pub struct StartArgs {
    #[command(flatten)]
    scene: SceneArgs,
    #[command(flatten)]
    threads: ThreadArgs,
    /// Start from a snapshot; the scene supplies geometry, steering and the commands to come
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
}

pub struct Start {
    pub name: String,
    pub simulation: Simulation,
    /// Steps to take.
    pub frames: u64,
}

impl StartArgs {
    /// Fails if an output would overwrite the scene, or a file that it reads.
    pub fn start(&self, outputs: &Outputs<'_>) -> Result<Start> {
        self.scene.file().into_iter().try_for_each(|file| outputs.spare(file, "the scene file"))?;
        if let Some(file) = self.scene.file().filter(|file| stored::is_snapshot(file)) {
            bail!("{} is a snapshot: name its scene, and give it to --load", file.display());
        }
        let (scene, frames) = self.scene.open()?;
        for file in scene.files() {
            outputs.spare(file, "a file that the scene reads")?;
        }
        let (name, mut simulation) = (scene.name().to_owned(), Simulation::new(&scene)?);
        // A large scene's description is not small, and the run has no more use for it.
        drop(scene);
        self.threads.apply(simulation.world_mut())?;
        if let Some(path) = &self.load {
            let cannot = || format!("--load: cannot start from {}", path.display());
            load(&mut simulation, path).with_context(cannot)?;
        }
        Ok(Start { name, simulation, frames })
    }

    /// If the file is a replay: its path, the replay, and the steps to take.
    pub fn replay(&self, outputs: &Outputs<'_>) -> Result<Option<(&Path, Replay<File>, u64)>> {
        let Some(path) = self.scene.file().filter(|path| stored::is_replay(path)) else {
            return Ok(None);
        };
        outputs.spare(path, "the replay")?;
        ensure!(self.load.is_none(), "--load goes with a scene, and this is a replay");
        let (asked, mut replay) = (self.scene.frames_of_replay()?, stored::replay(path)?);
        self.threads.apply(replay.world_mut())?;
        let length = replay.frames().end() - replay.frames().start();
        let frames = asked.unwrap_or(length);
        ensure!(frames <= length, "--frames is {frames}, but the replay has only {length}");
        Ok(Some((path, replay, frames)))
    }

    /// Fails if an output would overwrite the snapshot.
    pub fn spare_snapshot(&self, outputs: &Outputs<'_>) -> Result<()> {
        self.load.iter().try_for_each(|path| outputs.spare(path, "the snapshot of --load"))
    }
}

fn load(simulation: &mut Simulation, path: &Path) -> Result<()> {
    let snapshot = stored::snapshot(path)?;
    simulation.restore(&snapshot)?;
    let version = snapshot.simulation_version();
    if version != SIMULATION_VERSION {
        status::note(format_args!(
            "{} is from simulation version {version}, and goes on under version {SIMULATION_VERSION}",
            path.display()
        ));
    }
    Ok(())
}

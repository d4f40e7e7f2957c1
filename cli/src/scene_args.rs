//! The arguments that choose a scene and how long it runs.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use isostep_scene::Scene;

#[derive(clap::Args)]
pub struct SceneArgs {
    /// A .toml or .json file, or a name from `isostep scenes`
    scene: PathBuf,
    /// Steps to take [default: the scene's own]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    frames: Option<u64>,
    /// Scale a built-in scene to about N of what `isostep scenes` counts it in
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    size: Option<usize>,
}

impl SceneArgs {
    /// The scene, and the number of steps to take.
    pub fn open(&self) -> Result<(Scene, u64)> {
        let scene = open(&self.scene, self.size)?;
        let frames = self.frames.unwrap_or(scene.frames());
        Ok((scene, frames))
    }

    /// The frames that were asked for, where the file is a replay and no scene.
    pub fn frames_of_replay(&self) -> Result<Option<u64>> {
        ensure!(self.size.is_none(), "--size scales only built-in scenes, and this is a replay");
        Ok(self.frames)
    }

    /// The scene's file, unless it is built in.
    pub fn file(&self) -> Option<&Path> {
        (!is_name(&self.scene)).then_some(&self.scene)
    }
}

/// A bare word names a built-in scene. A file always has an extension, so the two never clash.
pub fn is_name(scene: &Path) -> bool {
    scene.extension().is_none() && scene.parent() == Some(Path::new(""))
}

pub fn open(scene: &Path, size: Option<usize>) -> Result<Scene> {
    if is_name(scene) {
        return Ok(Scene::builtin(&scene.to_string_lossy(), size)?);
    }
    ensure!(
        size.is_none(),
        "--size scales only built-in scenes, and {} is a file",
        scene.display()
    );
    Ok(Scene::load(scene)?)
}

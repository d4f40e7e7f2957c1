//! The engines under comparison, behind one interface.
//!
//! Each gets the scene's gravity, rate, bodies, joints and materials, with sleep off. Everything else
//! stays at that engine's defaults, but that Rapier is asked to smooth a height field's inner edges
//! and to keep jointed bodies from colliding, as the others do unasked. For its cloth, see
//! `rapier_cloth`.

#[cfg(feature = "peers")]
#[allow(unsafe_code)]
mod box3d;
mod ours;
#[cfg(feature = "peers")]
pub(crate) mod rapier;
#[cfg(feature = "peers")]
mod rapier_cloth;

use std::fmt;

use anyhow::{Result, ensure};
use glam::DVec3;
use isostep_scene::Scene;
use serde::{Deserialize, Serialize};

use crate::pose::Pose;

/// An engine that can run a [`Trial`](crate::Trial).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub enum Engine {
    /// Isostep, on the widest lanes that this processor has
    Isostep,
    /// Isostep, held to four lanes
    Isostep4,
    /// Box3D
    Box3d,
    /// Rapier
    Rapier,
    /// The ORCA of dodgy_2d, which only runs the crowd of agents
    Dodgy,
}

impl Engine {
    /// Whether this is another project's engine, and so needs the `peers` feature.
    pub fn is_peer(self) -> bool {
        matches!(self, Self::Box3d | Self::Rapier | Self::Dodgy)
    }

    /// Whether it has what the benchmark scene of this name needs.
    pub fn can_run(self, scene: &str) -> bool {
        (self, scene) != (Self::Box3d, "cloth") && self != Self::Dodgy
    }

    pub(crate) fn start(self, scene: &Scene, threads: usize) -> Result<Box<dyn Running>> {
        ensure!(
            !self.is_peer() || (scene.characters().is_empty() && scene.agents().is_empty()),
            "the {self} harness cannot make the characters or agents of `{}`",
            scene.name()
        );
        Ok(match self {
            Self::Isostep => Box::new(ours::Ours::new(scene, threads, false)?),
            Self::Isostep4 => Box::new(ours::Ours::new(scene, threads, true)?),
            #[cfg(feature = "peers")]
            Self::Box3d => Box::new(box3d::Box3d::new(scene, threads)?),
            #[cfg(feature = "peers")]
            Self::Rapier => Box::new(rapier::Rapier::new(scene, threads)?),
            #[cfg(feature = "peers")]
            Self::Dodgy => anyhow::bail!("{self} has no bodies"),
            #[cfg(not(feature = "peers"))]
            Self::Box3d | Self::Rapier | Self::Dodgy => {
                anyhow::bail!("{self} is not in this build; run `cargo compare` to include it")
            }
        })
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Isostep => "Isostep",
            Self::Isostep4 => "Isostep (4 lanes)",
            Self::Box3d => "Box3D",
            Self::Rapier => "Rapier",
            Self::Dodgy => "dodgy_2d",
        })
    }
}

/// The heights of a grid, as the peers take them.
#[cfg(feature = "peers")]
fn whole_heights(grid: &isostep_scene::import::Grid) -> Result<Vec<f32>> {
    let heights = grid.heights.iter().map(|height| height.map(|height| height as f32));
    let heights: Option<_> = heights.collect();
    heights.ok_or_else(|| anyhow::anyhow!("the peers' harnesses cannot make holes"))
}

/// A scene loaded into an engine.
pub(crate) trait Running {
    /// Sets the walkers' velocities for the next frame. It is not timed.
    fn steer(&mut self) -> Result<()>;

    /// Advances one frame.
    fn step(&mut self) -> Result<()>;

    /// Where the bodies are, in the scene's order.
    fn poses(&self) -> Result<Vec<Pose>>;

    /// Where the particles are, in the scene's order.
    fn particles(&self) -> Result<Vec<DVec3>> {
        Ok(Vec::new())
    }

    /// The state hash, from an engine that has one.
    fn hash(&self) -> Option<String> {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_peers_refuse_characters_and_agents() {
        for name in ["characters", "agents-circle"] {
            let scene = Scene::builtin(name, Some(4)).unwrap();
            for peer in [Engine::Box3d, Engine::Rapier] {
                let error = peer.start(&scene, 1).err().unwrap().to_string();
                assert!(error.contains("cannot make the characters or agents"), "{error}");
            }
        }
    }
}

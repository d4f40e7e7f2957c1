//! Isostep itself, driven through the same [`Simulation`] as the command line.

use anyhow::Result;
use glam::DVec3;
use isostep::Tuning;
use isostep_scene::{Scene, Simulation};

use super::Running;
use crate::pose::Pose;

pub(super) struct Ours(Simulation);

impl Ours {
    pub fn new(scene: &Scene, threads: usize, four_lanes: bool) -> Result<Self> {
        let mut simulation = Simulation::new(scene)?;
        simulation.world_mut().set_threads(threads)?;
        simulation.world_mut().set_tuning(Tuning::default().four_lanes(four_lanes));
        Ok(Self(simulation))
    }
}

impl Running for Ours {
    fn steer(&mut self) -> Result<()> {
        Ok(self.0.prepare()?)
    }

    fn step(&mut self) -> Result<()> {
        Ok(self.0.step()?)
    }

    fn poses(&self) -> Result<Vec<Pose>> {
        let world = self.0.world();
        // Built-in scenes number their bodies in order.
        let poses = world.body_ids().into_iter().map(|id| {
            let body = world.body(id)?;
            Ok(Pose::new(body.position().to_f64(), body.rotation().to_f64()))
        });
        poses.collect()
    }

    fn particles(&self) -> Result<Vec<DVec3>> {
        let (world, mut all) = (self.0.world(), Vec::new());
        for id in world.particle_set_ids() {
            all.extend(
                world.particle_set(id)?.positions().iter().map(|at| DVec3::from(at.to_f64())),
            );
        }
        Ok(all)
    }

    fn hash(&self) -> Option<String> {
        Some(self.0.world().hash().to_string())
    }
}

//! Rollback on Rapier, by cloning every part that it would serialise.

use anyhow::{Context, Result};
use isostep_scene::Scene;
use rapier3d::prelude::PhysicsWorld;

use super::{Rewind, SLOTS};
use crate::engines::Running;
use crate::engines::rapier::Rapier;
use crate::timed;

pub(super) struct Cloning {
    engine: Rapier,
    kept: [Option<PhysicsWorld>; SLOTS],
}

impl Cloning {
    pub fn new(scene: &Scene, threads: usize) -> Result<Self> {
        Ok(Self { engine: Rapier::new(scene, threads)?, kept: Default::default() })
    }
}

/// The pipelines hold only scratch space and threads, and are left new.
fn clone(world: &PhysicsWorld) -> PhysicsWorld {
    PhysicsWorld {
        gravity: world.gravity,
        integration_parameters: world.integration_parameters,
        islands: world.islands.clone(),
        broad_phase: world.broad_phase.clone(),
        narrow_phase: world.narrow_phase.clone(),
        bodies: world.bodies.clone(),
        colliders: world.colliders.clone(),
        impulse_joints: world.impulse_joints.clone(),
        multibody_joints: world.multibody_joints.clone(),
        soft_bodies: world.soft_bodies.clone(),
        ..PhysicsWorld::default()
    }
}

/// Freeing the copy that is replaced is not timed.
impl Rewind for Cloning {
    fn step(&mut self) -> Result<f64> {
        self.engine.steer()?;
        let (ms, stepped) = timed(|| self.engine.step());
        stepped.map(|()| ms)
    }

    fn keep(&mut self, slot: usize) -> f64 {
        // Freed first, so that the allocator has that memory at hand.
        self.kept[slot] = None;
        let (ms, copy) = timed(|| clone(&self.engine.world));
        self.kept[slot] = Some(copy);
        ms
    }

    fn go_back(&mut self, slot: usize) -> Result<f64> {
        let kept = self.kept[slot].as_ref().context("the frame was never kept")?;
        let PhysicsWorld { physics_pipeline, collision_pipeline, ccd_solver, .. } =
            std::mem::take(&mut self.engine.world);
        let (ms, copy) = timed(|| clone(kept));
        self.engine.world =
            PhysicsWorld { physics_pipeline, collision_pipeline, ccd_solver, ..copy };
        Ok(ms)
    }
}

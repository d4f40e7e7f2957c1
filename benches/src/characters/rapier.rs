//! The characters on Rapier's `KinematicCharacterController`, doing as little else as Rapier allows.
//!
//! Each is a collider with no body, and Rapier's world is never stepped: a frame only refits the tree
//! that the sweeps search. Steps are not looked for, and gravity is left out of a move that starts
//! on the ground. Each of those makes Rapier quicker. So would a half-space in place of the scene's
//! floor, but its characters then come to overlap.
//!
//! On one thread they move in turn, so that they block each other as ours do. On more they move at
//! once, each against where the others were, which lets them overlap.

use anyhow::Result;
use isostep::rayon::prelude::*;
use isostep::rayon::{ThreadPool, ThreadPoolBuilder};
use isostep_scene::{Character, Scene};
use rapier3d::control::{CharacterLength, KinematicCharacterController};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use rapier3d::prelude::{
    self as rp, ColliderBuilder, ColliderHandle, PhysicsWorld, QueryFilter, QueryPipeline,
};

use crate::engines::Running;
use crate::engines::rapier::{collider, pose, vector};
use crate::pose::Pose;

/// The gap that a character keeps, in metres. It is Rapier's default for this height.
const SKIN: f64 = 0.018;
/// How far one is moved off what it hits, in metres. With the default of 0.1 mm, a move takes more
/// sweeps.
const NUDGE: f32 = 0.003;

struct Walker {
    handle: ColliderHandle,
    controller: KinematicCharacterController,
    velocity: rp::Vector,
    /// How far it is to move in this frame.
    translation: rp::Vector,
}

/// What the walkers move in.
struct Level {
    world: PhysicsWorld,
    bvh: Bvh,
    seconds: f32,
}

pub(super) struct Rapier {
    level: Level,
    workspace: BvhWorkspace,
    walkers: Vec<Walker>,
    pool: Option<ThreadPool>,
}

impl Rapier {
    pub fn new(scene: &Scene, threads: usize) -> Result<Self> {
        let mut world = PhysicsWorld::new();
        world.gravity = vector(scene.gravity());
        for body in scene.bodies() {
            for shape in body.shapes.iter() {
                let mut collider = collider(shape)?.build();
                collider.set_position(pose(body.position, body.rotation) * *collider.position());
                world.insert_collider(collider, None);
            }
        }
        let walkers = scene.characters().iter().map(|it| Walker::new(it, &mut world)).collect();
        let leaves = world.colliders.iter();
        let leaves = leaves.map(|(handle, it)| (leaf(handle) as usize, it.compute_aabb()));
        let bvh = Bvh::from_iter(BvhBuildStrategy::Binned, leaves);
        let pool = (threads > 1).then(|| ThreadPoolBuilder::new().num_threads(threads).build());
        Ok(Self {
            level: Level { world, bvh, seconds: 1.0 / scene.hz() as f32 },
            workspace: BvhWorkspace::default(),
            walkers,
            pool: pool.transpose()?,
        })
    }
}

fn leaf(handle: ColliderHandle) -> u32 {
    handle.into_raw_parts().0
}

impl Walker {
    fn new(character: &Character, world: &mut PhysicsWorld) -> Self {
        let &Character { position: [x, y, z], radius, height, walk, .. } = character;
        let capsule = ColliderBuilder::capsule_y((height / 2.0 - radius) as f32, radius as f32);
        let capsule = capsule.translation(vector([x, y + height / 2.0 + SKIN, z]));
        let controller = KinematicCharacterController {
            offset: CharacterLength::Absolute(SKIN as f32),
            normal_nudge_factor: NUDGE,
            ..KinematicCharacterController::default()
        };
        let (handle, velocity) =
            (world.insert_collider(capsule, None), vector([walk[0], 0.0, walk[1]]));
        Self { handle, controller, velocity, translation: rp::Vector::ZERO }
    }

    fn sweep(&mut self, Level { world, bvh, seconds }: &Level) {
        let (own, filter) =
            (&world.colliders[self.handle], QueryFilter::new().exclude_collider(self.handle));
        let queries = QueryPipeline { bvh, filter, ..world.query_pipeline() };
        let wanted = self.velocity * *seconds;
        let moved = self.controller.move_shape(
            *seconds,
            &queries,
            own.shape(),
            own.position(),
            wanted,
            |_| (),
        );
        self.translation = moved.translation;
        self.velocity.y =
            if moved.grounded { 0.0 } else { self.velocity.y + world.gravity.y * seconds };
    }

    fn arrive(&self, level: &mut Level) {
        let own = &mut level.world.colliders[self.handle];
        own.set_translation(own.translation() + self.translation);
    }
}

impl Running for Rapier {
    fn steer(&mut self) -> Result<()> {
        Ok(())
    }

    fn step(&mut self) -> Result<()> {
        let Self { level, workspace, walkers, pool } = self;
        for walker in &*walkers {
            // Wide enough to hold it after its move too.
            let travel = walker.velocity.length() * level.seconds + SKIN as f32;
            let aabb = level.world.colliders[walker.handle].compute_aabb().loosened(travel);
            level.bvh.insert_or_update_partially(aabb, leaf(walker.handle), 0.0);
        }
        level.bvh.refit(workspace);
        level.bvh.optimize_incremental(workspace);
        if let Some(pool) = pool {
            pool.install(|| walkers.par_iter_mut().for_each(|walker| walker.sweep(level)));
            walkers.iter().for_each(|walker| walker.arrive(level));
        } else {
            for walker in walkers {
                walker.sweep(level);
                walker.arrive(level);
            }
        }
        Ok(())
    }

    fn poses(&self) -> Result<Vec<Pose>> {
        let centres =
            self.walkers.iter().map(|it| self.level.world.colliders[it.handle].translation());
        Ok(centres
            .map(|at| Pose::new(at.to_array().map(f64::from), [0.0, 0.0, 0.0, 1.0]))
            .collect())
    }
}

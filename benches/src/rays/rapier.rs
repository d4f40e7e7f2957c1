//! The same rays on Rapier, given Isostep's poses and a tree that was built for them.

use anyhow::{Context, Result};
use isostep::rayon::ThreadPoolBuilder;
use isostep::rayon::prelude::*;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier3d::prelude::{self as rp, PhysicsWorld, QueryPipeline};

use super::{REACH, Range, Ray, Volley, timed};
use crate::engines::rapier::{collider, pose};

/// The quicker result of Rapier's two ways to build a tree. Building it is not timed, because
/// Rapier keeps its tree up to date within a step.
pub(super) fn fire(range: &Range, threads: usize) -> Result<Volley> {
    let (mut world, settled) = (PhysicsWorld::new(), range.settled.world());
    for (id, body) in settled.body_ids().into_iter().zip(range.scene.bodies()) {
        let state = settled.body(id)?;
        let frame = pose(state.position().to_f64(), state.rotation().to_f64());
        for shape in body.shapes.iter() {
            let mut collider = collider(shape)?.build();
            collider.set_position(frame * *collider.position());
            world.insert_collider(collider, None);
        }
    }
    let ray = |ray: &Ray| rp::Ray::new(ray.origin.into(), ray.direction.into());
    let rays: Vec<_> = range.rays.iter().map(ray).collect();
    let pool = ThreadPoolBuilder::new().num_threads(threads).build()?;

    let volleys = [BvhBuildStrategy::Binned, BvhBuildStrategy::Ploc].map(|strategy| {
        let leaves = world.colliders.iter();
        let leaves =
            leaves.map(|(handle, it)| (handle.into_raw_parts().0 as usize, it.compute_aabb()));
        let bvh = Bvh::from_iter(strategy, leaves);
        let cast = |pipeline: &mut QueryPipeline<'_>, ray: &rp::Ray| {
            pipeline.cast_ray_and_get_normal(ray, REACH, true)
        };
        let pipeline = || QueryPipeline { bvh: &bvh, ..world.query_pipeline() };
        let (ms, hits): (_, Vec<_>) =
            timed(|| pool.install(|| rays.par_iter().map_init(pipeline, cast).collect()));
        let distances = hits.iter().map(|hit| hit.map(|(_, hit)| hit.time_of_impact.into()));
        Volley { ms, distances: distances.collect() }
    });
    volleys.into_iter().min_by(|a, b| a.ms.total_cmp(&b.ms)).context("there are two")
}

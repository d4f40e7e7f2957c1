//! Depths for the shapes that the judge's own geometry lacks, from parry's contact query.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow};
use isostep_scene::{Kind, Scene};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query::contact;

use super::note;
use crate::engines::rapier::{collider, pose};
use crate::pose::Pose;

/// The deepest overlap of each pair of bodies, found by sweeping bounding boxes along x.
pub(super) fn depths(scene: &Scene, poses: &[Pose]) -> Result<BTreeMap<(usize, usize), f64>> {
    let mut parts = Vec::new();
    for (index, (body, at)) in scene.bodies().iter().zip(poses).enumerate() {
        for shape in body.shapes.iter() {
            let built = collider(shape)?;
            let at = pose(at.position.into(), at.rotation.into()) * built.position;
            parts.push((built.shape.compute_aabb(&at), index, at, built.shape));
        }
    }
    parts.sort_by(|a, b| a.0.mins.x.total_cmp(&b.0.mins.x));
    let (mut depths, moves) =
        (BTreeMap::new(), |body: usize| scene.bodies()[body].kind == Kind::Dynamic);
    for (index, (bounds, a, at, shape)) in parts.iter().enumerate() {
        let later = parts[index + 1..].iter().take_while(|other| other.0.mins.x <= bounds.maxs.x);
        for (other_bounds, b, other_at, other) in later {
            if a != b && (moves(*a) || moves(*b)) && bounds.intersects(other_bounds) {
                let found = contact(at, &**shape, other_at, &**other, 0.0);
                let found = found.map_err(|_| anyhow!("parry cannot judge bodies {a} and {b}"))?;
                note(&mut depths, [*a, *b], found.map_or(0.0, |found| -f64::from(found.dist)));
            }
        }
    }
    Ok(depths)
}

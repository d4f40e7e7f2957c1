//! A scene's sheet as one of Rapier's soft bodies.

use anyhow::{Context, Result};
use glam::DVec3;
use isostep_scene::ParticleSet;
use rapier3d::dynamics::{SoftBodyBuilder, SpringCoefficients};

use super::rapier::vector;

/// Rapier makes the same links as we do: along rows and columns, across each cell both ways, and
/// for bending over every two cells. Its particles come in the scene's order.
pub(super) fn cloth(set: &ParticleSet) -> Result<SoftBodyBuilder> {
    let sheet = set.sheet().context("the Rapier harness makes only sheets")?;
    let [nu, nv] = sheet.resolution;
    let step = |edge, count: u32| vector((DVec3::from(edge) / f64::from(count - 1)).into());
    // Rapier counts along its second edge first.
    let (du, dv) = (step(sheet.u, nu), step(sheet.v, nv));
    let mut cloth = SoftBodyBuilder::cloth(vector(sheet.origin), dv, du, nv as usize, nu as usize)
        .mass(set.mass as f32)
        .particle_radius(set.radius as f32)
        .pinned_particles(set.pinned.iter().copied())
        .self_contacts(set.self_collision)
        .can_sleep(false);
    // By default its links are springs of 30 Hz. This is what it means by rigid in a joint.
    cloth.material.edge_softness = SpringCoefficients::joint_defaults();
    // Our diagonals only pull, and Rapier's cloth stretches less when its own do the same.
    let is_diagonal = |&(_, &[a, b]): &(u32, &[u32; 2])| a / nu != b / nu && a % nu != b % nu;
    let diagonals = (0..).zip(&cloth.edges).filter(is_diagonal);
    cloth.tension_only_edges = diagonals.map(|(index, _)| index).collect();
    Ok(cloth)
}

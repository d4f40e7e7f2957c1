//! Solids that need not be convex: clusters of particles, and distance fields.

use isostep_math::lanes::Vec3;
use isostep_math::{Direction, Distance, Float32, Offset};

use crate::form::Form;
use crate::narrow::Patches;
use crate::target::*;
use crate::triangles::Mesh;
use isostep_math::Pose;

/// Spheres of one radius, around the middle of their bounding box.
#[derive(Debug)]
pub struct Cluster {
    /// Its size and hash.
    pub summary: Summary,
    /// Its mass properties, with every particle counted whole.
    pub bulk: Bulk,
}

impl Cluster {
    /// From centres within 100 km of the origin, and a radius from 0.1 mm to 2 km in raw units.
    pub fn new(_points: Vec<Offset>, _radius: i64) -> Result<Self, Refusal> {
        todo!()
    }

    /// Adds the contacts of this cluster, at `pose` in the frame of `target`, as the second shape
    /// of each patch. The target is a cluster, a distance field, a mesh or a height field.
    pub fn patches_on(
        &self,
        _target: Form<'_>,
        _pose: Pose,
        _approach: &Approach,
        _patches: &mut Patches,
    ) {
        todo!()
    }
}

/// A signed distance field on a grid of voxels.
#[derive(Debug)]
pub struct Sdf {
    /// Its size and hash.
    pub summary: Summary,
    /// Its mass properties: exactly the mesh's, if it was baked from one.
    pub bulk: Bulk,
}

impl Sdf {
    /// Sample `i + nx × (j + ny × k)` is the signed distance in metres, negative inside, at
    /// `(i, j, k) × voxel`. The voxel size is in raw units, and at least 0.1 mm.
    pub fn from_samples(
        _counts: [usize; 3],
        _voxel: i64,
        _samples: Vec<Float32>,
    ) -> Result<Self, Refusal> {
        todo!()
    }

    /// The field of a closed mesh, in the same stored frame as that mesh. With no voxel size it
    /// picks one that suits the mesh.
    pub fn bake(_mesh: &Mesh, _voxel: Option<i64>) -> Result<Self, Refusal> {
        todo!()
    }

    /// As [`Cluster::patches_on`]. The target is a distance field, a mesh or a height field.
    pub fn patches_on(
        &self,
        _target: Form<'_>,
        _pose: Pose,
        _approach: &Approach,
        _patches: &mut Patches,
    ) {
        todo!()
    }
}

impl Target for Cluster {
    fn ray(&self, _: &Ray) -> Option<Hit> {
        todo!()
    }
    fn cast(&self, _: &Probe<'_>, _: Direction, _: Distance) -> Option<Hit> {
        todo!()
    }
    fn closest(&self, _: Offset, _: Distance) -> Option<Hit> {
        todo!()
    }
    fn overlap(&self, _: &Probe<'_>) -> Option<u32> {
        todo!()
    }
    fn patches(&self, _: &Probe<'_>, _: &Approach, _: &mut Patches) {
        todo!()
    }
    fn rise(&self, _: Offset, _: Vec3) -> Option<Float32> {
        todo!()
    }
}

impl Target for Sdf {
    fn ray(&self, _: &Ray) -> Option<Hit> {
        todo!()
    }
    fn cast(&self, _: &Probe<'_>, _: Direction, _: Distance) -> Option<Hit> {
        todo!()
    }
    fn closest(&self, _: Offset, _: Distance) -> Option<Hit> {
        todo!()
    }
    fn overlap(&self, _: &Probe<'_>) -> Option<u32> {
        todo!()
    }
    fn patches(&self, _: &Probe<'_>, _: &Approach, _: &mut Patches) {
        todo!()
    }
    fn rise(&self, _: Offset, _: Vec3) -> Option<Float32> {
        todo!()
    }
}

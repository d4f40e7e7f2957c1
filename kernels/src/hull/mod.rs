//! Convex hulls, built exactly in fixed point.

use isostep_math::lanes::Vec3;
use isostep_math::{Float32, Offset};

use crate::target::{Bulk, Refusal, Summary};

/// A convex polyhedron around the middle of its bounding box. Coplanar triangles are one face.
#[derive(Debug)]
pub struct Hull {
    /// Its size and hash.
    pub summary: Summary,
    /// Its mass properties.
    pub bulk: Bulk,
    /// Its corners, exactly, in rising order of coordinates.
    pub corners: Vec<Offset>,
    /// The same in floats.
    pub vertices: Vec<Vec3>,
    /// Its faces.
    pub faces: Vec<Face>,
    /// The vertices of every face in turn, counter-clockwise from outside.
    pub rings: Vec<u32>,
}

/// A flat side of a hull.
#[derive(Clone, Copy, Debug)]
pub struct Face {
    /// The outward unit normal.
    pub normal: Vec3,
    /// The height of its plane above the origin.
    pub height: Float32,
    /// Where its vertices start and end in [`Hull::rings`].
    pub ring: [u32; 2],
}

impl Hull {
    /// The hull of points within 100 km of the origin. It does not depend on their order.
    pub fn new(_points: &[Offset]) -> Result<Self, Refusal> {
        todo!()
    }

    /// The vertices of a face.
    pub fn ring(&self, face: &Face) -> &[u32] {
        &self.rings[face.ring[0] as usize..face.ring[1] as usize]
    }

    /// The lowest vertex that lies farthest along `direction`.
    pub fn support(&self, direction: Vec3) -> usize {
        let height = |index: usize| self.vertices[index].dot(direction);
        (1..self.vertices.len()).fold(0, |best, i| if height(i) > height(best) { i } else { best })
    }
}

//! Surfaces made of triangles: meshes and height fields.

use isostep_math::lanes::Vec3;
use isostep_math::{Direction, Distance, Float32, Offset};

use crate::narrow::Patches;
use crate::target::*;

/// A surface that can list its triangles by place.
pub trait Triangles {
    /// Calls `found` with the number and corners of every triangle whose own box meets the box
    /// from `low` to `high`, in no defined order.
    fn within(&self, low: Offset, high: Offset, found: &mut dyn FnMut(u32, [Offset; 3]));
}

/// A triangle mesh, solid on both sides, around the middle of its bounding box.
#[derive(Debug)]
pub struct Mesh {
    /// Its size and hash.
    pub summary: Summary,
    /// The vertices in the stored frame.
    pub vertices: Vec<Offset>,
    /// The triangles as given. Those with no area keep their numbers and are never hit.
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// From vertices within 100 km of the origin.
    pub fn new(_vertices: Vec<Offset>, _triangles: Vec<[u32; 3]>) -> Result<Self, Refusal> {
        todo!()
    }
}

/// A grid of heights, around the middle of its bounding box.
#[derive(Debug)]
pub struct HeightField {
    /// Its size and hash.
    pub summary: Summary,
}

impl HeightField {
    /// Sample `i + columns × k` is at `(i × cell[0], height, k × cell[1])`, in raw units, with
    /// heights within 100 km of zero and cells of at least 0.1 mm. A triangle with a corner that
    /// has no height is a hole.
    pub fn new(
        _columns: usize,
        _heights: Vec<Option<i64>>,
        _cell: [i64; 2],
    ) -> Result<Self, Refusal> {
        todo!()
    }
}

impl Triangles for Mesh {
    fn within(&self, _: Offset, _: Offset, _: &mut dyn FnMut(u32, [Offset; 3])) {
        todo!()
    }
}

impl Triangles for HeightField {
    fn within(&self, _: Offset, _: Offset, _: &mut dyn FnMut(u32, [Offset; 3])) {
        todo!()
    }
}

impl Target for Mesh {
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

impl Target for HeightField {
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

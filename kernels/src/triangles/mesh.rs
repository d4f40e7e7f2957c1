//! Triangle meshes: checking one, and finding its triangles by place.

use isostep_math::{Direction, Float32, Offset};
use xxhash_rust::xxh3::Xxh3;

use super::exact::{Corners, Raw, area, bounds, floats, meets, sub};
use super::{REACH, Surface, summary};
use crate::convert::RAW_PER_ROTATION;
use crate::target::{Refusal, Summary};
use crate::tree::{CoarseBox, Tree};

/// The tree's coordinates have at most this many bits, which leaves room to grow its boxes.
const TREE_BITS: u32 = 29;

/// A triangle mesh, solid on both sides, around the middle of its bounding box.
#[derive(Debug)]
pub struct Mesh {
    /// Its size and hash.
    pub summary: Summary,
    /// The vertices in the stored frame.
    pub vertices: Vec<Offset>,
    /// The triangles as given. Those with no area keep their numbers and are never hit.
    pub triangles: Vec<[u32; 3]>,
    tree: Tree,
    /// The tree's unit is `2^shift` raw units.
    shift: u32,
}

impl Mesh {
    /// The most vertices, and the most triangles, that a mesh may have.
    pub const MOST: usize = 1 << 25;

    /// From vertices within 100 km of the origin on each axis.
    pub fn new(mut vertices: Vec<Offset>, triangles: Vec<[u32; 3]>) -> Result<Self, Refusal> {
        check(&vertices, &triangles)?;
        let (mut low, mut high) = ([i64::MAX; 3], [i64::MIN; 3]);
        let mut hash = Xxh3::new();
        hash.update(&(vertices.len() as u64).to_le_bytes());
        for vertex in &vertices {
            for (axis, value) in vertex.raw().into_iter().enumerate() {
                (low[axis], high[axis]) = (low[axis].min(value), high[axis].max(value));
            }
            hash.update(vertex.raw().map(i64::to_le_bytes).as_flattened());
        }
        for triangle in &triangles {
            hash.update(triangle.map(u32::to_le_bytes).as_flattened());
        }
        let corners = |part: u32| triangles[part as usize].map(|i| vertices[i as usize].raw());
        let solid: Vec<u32> =
            (0..triangles.len() as u32).filter(|&part| area(&corners(part)) != [0; 3]).collect();
        if solid.is_empty() {
            return Err(Refusal::new("triangles", "must include one that has area"));
        }

        let summary = summary(low, high, hash.digest());
        for vertex in &mut vertices {
            *vertex = Offset::from_raw(sub(vertex.raw(), summary.centre.raw()));
        }
        let widest = summary.half.raw().into_iter().fold(0, i64::max);
        let shift = (64 - widest.leading_zeros()).saturating_sub(TREE_BITS);
        let mut mesh = Self { summary, vertices, triangles, tree: Tree::default(), shift };
        let mut tree = Tree::default();
        tree.rebuild(&solid, |part| {
            let [low, high] = bounds(&mesh.corners(part));
            mesh.coarse(low, high)
        });
        mesh.tree = tree;
        Ok(mesh)
    }

    /// A box in the tree's units that holds the given one, as far as the mesh reaches.
    #[inline]
    fn coarse(&self, low: Raw, high: Raw) -> CoarseBox {
        let narrow = |value: i64| (value >> self.shift).clamp(-1 << 30, 1 << 30) as i32;
        CoarseBox { min: low.map(narrow), max: high.map(|value| narrow(value) + 1) }
    }

    /// A distance in the tree's units, with room for the rounding of the point that it is from.
    #[inline]
    fn coarse_distance(&self, distance: i64) -> i64 {
        if distance < 0 { distance } else { (distance >> self.shift) + 4 }
    }
}

fn check(vertices: &[Offset], triangles: &[[u32; 3]]) -> Result<(), Refusal> {
    for (field, count) in [("vertices", vertices.len()), ("triangles", triangles.len())] {
        if count > Mesh::MOST {
            let reason = format!("must number at most {}, not {count}", Mesh::MOST);
            return Err(Refusal::new(field, reason));
        }
    }
    let near = |vertex: &Offset| vertex.raw().iter().all(|value| (-REACH..=REACH).contains(value));
    if let Some(index) = vertices.iter().position(|vertex| !near(vertex)) {
        let reason = format!("must lie within 100 km of the origin, and vertex {index} does not");
        return Err(Refusal::new("vertices", reason));
    }
    let count = vertices.len();
    for (part, triangle) in triangles.iter().enumerate() {
        if let Some(index) = triangle.iter().find(|&&index| index as usize >= count) {
            let reason = format!(
                "must name vertices that exist, but triangle {part} names vertex {index} and \
                 there are {count}"
            );
            return Err(Refusal::new("triangles", reason));
        }
    }
    Ok(())
}

impl Surface for Mesh {
    const ONE_SIDED: bool = false;

    #[inline(always)]
    fn corners(&self, part: u32) -> Corners {
        let [a, b, c] = self.triangles[part as usize];
        let vertex = |index: u32| self.vertices[index as usize].raw();
        [vertex(a), vertex(b), vertex(c)]
    }

    #[inline]
    fn boxed(&self, low: Raw, high: Raw, mut found: impl FnMut(u32, &Corners)) {
        self.tree.query(&self.coarse(low, high), |part| {
            let corners = self.corners(part);
            if meets(&corners, low, high) {
                found(part, &corners);
            }
        });
    }

    #[inline]
    fn along(
        &self,
        origin: Raw,
        direction: Direction,
        grow: Raw,
        limit: i64,
        mut visit: impl FnMut(u32, &Corners) -> i64,
    ) {
        let grow = grow.map(|half| (half >> self.shift) + 2);
        if grow.iter().any(|&half| half > 1 << TREE_BITS) {
            // The moving box dwarfs the mesh, so the tree would rule out little.
            self.tree.items().for_each(|part| _ = visit(part, &self.corners(part)));
            return;
        }
        self.tree.cast(
            origin.map(|value| value >> self.shift),
            floats(direction.raw().map(i64::from)) * (Float32::ONE / RAW_PER_ROTATION),
            grow.map(|half| half as i32),
            self.coarse_distance(limit),
            |part| self.coarse_distance(visit(part, &self.corners(part))),
        );
    }

    #[inline]
    fn around(&self, point: Raw, limit: i64, mut visit: impl FnMut(u32, &Corners) -> i64) {
        let point = point.map(|value| value >> self.shift);
        self.tree.nearest(point, self.coarse_distance(limit), |part| {
            self.coarse_distance(visit(part, &self.corners(part)))
        });
    }
}

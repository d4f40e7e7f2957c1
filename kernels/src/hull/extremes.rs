//! Finds which of a set of vectors lies farthest along a direction.
//!
//! A small set is scanned four at a time. A large one is a four-way tree of boxes, searched by
//! branch and bound. Rounding is monotonic, so the float height of a box's farthest corner is never
//! below that of a vector in it: the answer is exactly that of a plain loop, which climbing from
//! neighbour to neighbour could not promise where heights are nearly level.

use std::cmp::Ordering;

use isostep_math::Float32;
use isostep_math::lanes::{Float32x4, Lanes, Vec3};

/// Up to this many vectors, a scan costs less than a tree's mispredicted branches.
const MOST_SCANNED: usize = 256;
/// The most vectors in a leaf of a tree.
const MOST_IN_LEAF: usize = 64;

/// Four vectors, and their indices as floats, which are exact below 2^24.
#[derive(Clone, Copy, Debug)]
struct Chunk {
    vectors: Vec3<Float32x4>,
    indices: Float32x4,
}

/// Chunks in rising order of index, or a node.
#[derive(Clone, Copy, Debug)]
enum Part {
    Leaf([u32; 2]),
    Node(u32),
}

#[derive(Clone, Copy, Debug)]
struct Node {
    /// The low and high sides of each part's box, axis by axis.
    sides: [[Float32x4; 2]; 3],
    parts: [Part; 4],
}

#[derive(Clone, Copy)]
struct Best {
    height: Float32,
    index: Float32,
}

impl Best {
    const NONE: Self = Self { height: Float32::from_bits(0xff80_0000), index: Float32::ZERO };
}

/// From one to 2^24 finite vectors.
#[derive(Debug)]
pub struct Extremes {
    chunks: Vec<Chunk>,
    nodes: Vec<Node>,
    root: Part,
}

impl Extremes {
    pub fn new(vectors: impl Iterator<Item = Vec3>) -> Self {
        let mut items: Vec<_> = vectors.map(Vec3::to_array).zip(0..).collect();
        let mut set = Self { chunks: Vec::new(), nodes: Vec::new(), root: Part::Leaf([0; 2]) };
        set.root = set.add(&mut items, MOST_SCANNED);
        set
    }

    fn add(&mut self, items: &mut [Item], most_in_leaf: usize) -> Part {
        if items.len() <= most_in_leaf {
            items.sort_unstable_by_key(|item| item.1);
            let start = self.chunks.len() as u32;
            self.chunks.extend(items.chunks(4).map(|four| {
                let (vectors, indices) = Vec3::gather(|lane| {
                    let (vector, index) = four[lane.min(four.len() - 1)];
                    Vec3::from(vector).with(Float32::from_i32(index))
                });
                Chunk { vectors, indices }
            }));
            return Part::Leaf([start, self.chunks.len() as u32]);
        }
        let [[a, b], [c, d]] = halve(items).map(halve);
        let quarters = [a, b, c, d];
        let boxes = quarters.each_ref().map(|quarter| bounds(quarter));
        let sides = [0, 1, 2]
            .map(|axis| [0, 1].map(|side| Float32x4::new(boxes.map(|sides| sides[axis][side]))));
        let parts = quarters.map(|quarter| self.add(quarter, MOST_IN_LEAF));
        self.nodes.push(Node { sides, parts });
        Part::Node(self.nodes.len() as u32 - 1)
    }

    /// The lowest index whose vector has the greatest dot product with `direction`.
    #[inline]
    pub fn farthest(&self, direction: Vec3) -> usize {
        let best = match self.root {
            Part::Leaf(_) => scan(&self.chunks, Vec3::splat(direction)),
            Part::Node(root) => {
                let sides = direction.to_array().map(|part| part > Float32::ZERO);
                let mut best = Best::NONE;
                self.search(root, &Vec3::splat(direction), sides, &mut best);
                best
            }
        };
        best.index.round_to_i32() as usize
    }

    fn search(&self, node: u32, direction: &Vec3<Float32x4>, sides: [bool; 3], best: &mut Best) {
        let node = &self.nodes[node as usize];
        let corners = [0, 1, 2].map(|axis| node.sides[axis][usize::from(sides[axis])]);
        let bounds = Vec3::from(corners).dot(*direction).to_array();
        let first = (1..4).fold(0, |top, i| if bounds[i] > bounds[top] { i } else { top });
        for part in [first, first ^ 1, first ^ 2, first ^ 3] {
            if bounds[part] < best.height {
                continue;
            }
            match node.parts[part] {
                Part::Node(child) => self.search(child, direction, sides, best),
                Part::Leaf([start, end]) => {
                    let found = scan(&self.chunks[start as usize..end as usize], *direction);
                    let ties_lower = found.height == best.height && found.index < best.index;
                    if found.height > best.height || ties_lower {
                        *best = found;
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn scan(chunks: &[Chunk], direction: Vec3<Float32x4>) -> Best {
    let (mut heights, mut indices) = (Float32x4::splat(Best::NONE.height), Float32x4::ZERO);
    for chunk in chunks {
        let height = chunk.vectors.dot(direction);
        // Indices rise from chunk to chunk, so a maximum selects, and with a shorter dependency.
        indices =
            indices.max(Float32x4::select(heights.less(height), chunk.indices, Lanes::zero()));
        heights = height.max(heights);
    }
    let [a, b, c, d] = heights.to_array();
    let height = a.max(b).max(c.max(d));
    let beaten = heights.less(Float32x4::splat(height));
    let [a, b, c, d] = Float32x4::select(beaten, Lanes::splat(Float32::MAX), indices).to_array();
    Best { height, index: a.min(b).min(c.min(d)) }
}

type Item = ([Float32; 3], i32);

fn bounds(items: &[Item]) -> [[Float32; 2]; 3] {
    [0, 1, 2].map(|axis| {
        let values = items.iter().map(|item| item.0[axis]);
        values.fold([Float32::MAX, -Float32::MAX], |[low, high], v| [low.min(v), high.max(v)])
    })
}

/// Splits at the median of the longest axis.
fn halve(items: &mut [Item]) -> [&mut [Item]; 2] {
    let spans = bounds(items).map(|[low, high]| high - low);
    let axis = (1..3).fold(0, |best, i| if spans[i] > spans[best] { i } else { best });
    let middle = items.len() / 2;
    items.select_nth_unstable_by(middle, |a, b| {
        a.0[axis].partial_cmp(&b.0[axis]).unwrap_or(Ordering::Equal)
    });
    items.split_at_mut(middle).into()
}

//! A closed surface of polygons in one canonical order, so that whatever is derived from it cannot
//! depend on the order of the points it came from.

use std::cmp::Reverse;

use super::exact::{Point, UNIT_BITS, Unit, area, ring_area, step};
use super::quickhull::{self, Flat};

pub struct Side {
    /// Where its vertices start and end in [`Polytope::rings`].
    pub ring: [u32; 2],
    pub normal: Unit,
    /// Twice its area.
    size: i128,
}

/// An edge out of a vertex, and the side to its left.
#[derive(Clone, Copy, Default)]
pub struct Edge {
    pub to: u32,
    pub side: u32,
}

pub struct Polytope {
    /// In rising order.
    pub points: Vec<Point>,
    /// In the order of their rings.
    pub sides: Vec<Side>,
    /// Each runs counter-clockwise from its lowest vertex.
    pub rings: Vec<u32>,
    /// By the vertex they leave, then by the one they reach.
    edges: Vec<Edge>,
    edge_starts: Vec<u32>,
}

/// Rings of vertices, laid end to end.
#[derive(Default)]
pub struct Rings {
    vertices: Vec<u32>,
    spans: Vec<[u32; 2]>,
}

impl Rings {
    pub fn push(&mut self, ring: impl IntoIterator<Item = u32>) {
        let start = self.vertices.len() as u32;
        self.vertices.extend(ring);
        self.spans.push([start, self.vertices.len() as u32]);
    }
}

impl Polytope {
    /// The exact hull of at least one point: a side for each plane, and only true corners.
    pub fn hull(points: &[Point]) -> Result<Self, Flat> {
        let triangles = quickhull::triangles(points)?;
        let place = |vertex: u32| points[vertex as usize];
        let mut owner = vec![usize::MAX; triangles.len()];
        let (mut rings, mut ring) = (Rings::default(), Vec::new());
        let (mut waiting, mut border) = (Vec::new(), Vec::new());
        for (seed, plane) in triangles.iter().enumerate() {
            if !plane.alive || owner[seed] != usize::MAX {
                continue;
            }
            owner[seed] = seed;
            waiting.push(seed);
            border.clear();
            while let Some(slot) = waiting.pop() {
                for [from, to, across] in triangles[slot].edges() {
                    let across = across as usize;
                    let in_plane = |&corner: &u32| plane.excess(place(corner)) == 0;
                    if owner[across] == usize::MAX && triangles[across].corners.iter().all(in_plane)
                    {
                        owner[across] = seed;
                        waiting.push(across);
                    } else if owner[across] != seed {
                        border.push([from, to]);
                    }
                }
            }
            assert!(chain(&mut border, &mut ring), "a side of a convex solid is a disc");
            let bends = turns(&ring).filter(|three| area(three.map(place)) != [0; 3]);
            rings.push(bends.map(|[_, corner, _]| corner));
        }
        drop(triangles);
        Ok(Self::from_rings(points, rings))
    }

    /// The surface that `rings` make of distinct points. Points in no ring are left out.
    pub fn from_rings(points: &[Point], Rings { mut vertices, mut spans }: Rings) -> Self {
        let mut numbers = vec![0_u32; points.len()];
        vertices.iter().for_each(|&vertex| numbers[vertex as usize] += 1);
        let mut used: Vec<_> = (0..points.len()).filter(|&index| numbers[index] > 0).collect();
        used.sort_unstable_by_key(|&index| points[index]);
        let mut edge_starts = vec![0];
        for (number, &index) in used.iter().enumerate() {
            let degree = std::mem::replace(&mut numbers[index], number as u32);
            edge_starts.push(edge_starts[number] + degree);
        }
        let points: Vec<_> = used.iter().map(|&index| points[index]).collect();

        vertices.iter_mut().for_each(|vertex| *vertex = numbers[*vertex as usize]);
        for &[start, end] in &spans {
            let ring = &mut vertices[start as usize..end as usize];
            let lowest = (0..ring.len()).min_by_key(|&index| ring[index]).unwrap_or(0);
            ring.rotate_left(lowest);
        }
        // No two rings start with the same edge.
        spans.sort_unstable_by_key(|&[start, _]| [0, 1].map(|i| vertices[start as usize + i]));

        let (mut sides, mut rings) = (Vec::with_capacity(spans.len()), Vec::new());
        let (mut edges, mut filled) = (vec![Edge::default(); vertices.len()], edge_starts.clone());
        for [start, end] in spans {
            let ring = &vertices[start as usize..end as usize];
            for [_, from, to] in turns(ring) {
                edges[filled[from as usize] as usize] = Edge { to, side: sides.len() as u32 };
                filled[from as usize] += 1;
            }
            let (normal, size) = Unit::and_length(ring_area(&points, ring));
            let first = rings.len() as u32;
            sides.push(Side { ring: [first, first + end - start], normal, size });
            rings.extend_from_slice(ring);
        }
        for span in edge_starts.windows(2) {
            edges[span[0] as usize..span[1] as usize].sort_unstable_by_key(|edge| edge.to);
        }
        Self { points, sides, rings, edges, edge_starts }
    }

    pub fn point(&self, vertex: u32) -> Point {
        self.points[vertex as usize]
    }

    pub fn ring(&self, side: &Side) -> &[u32] {
        &self.rings[side.ring[0] as usize..side.ring[1] as usize]
    }

    pub fn edges_from(&self, vertex: u32) -> &[Edge] {
        let [start, end] = [0, 1].map(|i| self.edge_starts[vertex as usize + i] as usize);
        &self.edges[start..end]
    }

    /// The side to the right of an edge.
    pub fn across(&self, from: u32, to: u32) -> usize {
        let back = self.edges_from(to);
        back[back.partition_point(|edge| edge.to < from)].side as usize
    }

    /// How far `point` is beneath the plane of `side`, at the scale of [`Unit::height`].
    #[inline]
    pub fn depth(&self, side: &Side, point: Point) -> i128 {
        side.normal.height(step(point, self.point(self.rings[side.ring[0] as usize])))
    }

    /// The raw distance from a point inside to the nearest side, rounded down.
    pub fn clearance(&self, point: Point) -> i64 {
        let least = self.sides.iter().map(|side| self.depth(side, point)).min().unwrap_or(0);
        (least >> UNIT_BITS).max(0) as i64
    }

    /// The indices of the sides, the largest first. Rounding tilts a large side least.
    pub fn by_size(&self) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.sides.len()).collect();
        order.sort_by_cached_key(|&side| Reverse(self.sides[side].size));
        order
    }

    pub fn triangles(&self) -> impl Iterator<Item = [Point; 3]> + Clone {
        self.sides.iter().flat_map(move |side| {
            let ring = self.ring(side);
            ring[1..].windows(2).map(move |two| [ring[0], two[0], two[1]].map(|v| self.point(v)))
        })
    }
}

/// Each vertex of a ring, between the one before it and the one after.
pub fn turns(ring: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    let count = ring.len();
    (0..count).map(move |i| [ring[(i + count - 1) % count], ring[i], ring[(i + 1) % count]])
}

/// Joins the edges around a region into `ring`. False unless they are one loop that never touches
/// itself.
pub fn chain(border: &mut [[u32; 2]], ring: &mut Vec<u32>) -> bool {
    border.sort_unstable();
    ring.clear();
    if border.is_empty() || border.windows(2).any(|two| two[0][0] == two[1][0]) {
        return false;
    }
    let [start, mut next] = border[0];
    ring.push(start);
    while next != start {
        ring.push(next);
        next = border[border.partition_point(|edge| edge[0] < next)][1];
    }
    ring.len() == border.len()
}

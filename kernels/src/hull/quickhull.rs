//! The triangles of an exact hull, by the method of Barber, Dobkin and Huhdanpaa, "The Quickhull
//! Algorithm for Convex Hulls".
//!
//! A point is outside a triangle only if it is strictly above it, so no triangle lacks area. Which
//! triangles tile a flat side depends on the order of the points; the solid does not.

use std::collections::VecDeque;

use super::exact::{Area, Point, area, dot, square, step};

/// What points lie in, if they enclose nothing.
#[derive(Clone, Copy, Debug)]
pub enum Flat {
    Line,
    Plane,
}

pub struct Triangle {
    /// Counter-clockwise from outside.
    pub corners: [u32; 3],
    /// The triangle across the edge from each corner to the next.
    pub beside: [u32; 3],
    /// False for a slot that is no longer part of the surface.
    pub alive: bool,
    normal: Area,
    height: i128,
    /// Points above it. Each waiting point is in one such list.
    outside: Vec<u32>,
}

impl Triangle {
    fn new(points: &[Point], corners: [u32; 3], beside: [u32; 3]) -> Self {
        let places = corners.map(|corner| points[corner as usize]);
        let normal = area(places);
        let height = dot(normal, places[0]);
        Self { corners, beside, alive: true, normal, height, outside: Vec::new() }
    }

    /// A positive multiple of how far `point` is above its plane.
    #[inline(always)]
    pub fn excess(&self, point: Point) -> i128 {
        dot(self.normal, point) - self.height
    }

    /// Each edge's start and end, and the triangle across it.
    pub fn edges(&self) -> [[u32; 3]; 3] {
        [0, 1, 2].map(|i| [self.corners[i], self.corners[(i + 1) % 3], self.beside[i]])
    }
}

/// Four points that span a volume, with the last beneath the first three.
pub fn simplex(points: &[Point]) -> Result<[u32; 4], Flat> {
    fn best<K: Ord>(points: &[Point], key: impl Fn(Point) -> K) -> usize {
        (0..points.len()).max_by_key(|&index| key(points[index])).unwrap_or(0)
    }
    let a = best(points, |point| point);
    let b = best(points, |point| square(step(points[a], point)));
    let with = |point| area([points[a], points[b], point]);
    let c = best(points, |point| with(point).map(i128::abs).iter().sum::<i128>());
    let normal = with(points[c]);
    if normal == [0; 3] {
        return Err(Flat::Line);
    }
    let height = |point| dot(normal, step(points[a], point));
    let d = best(points, |point| height(point).abs());
    match height(points[d]) {
        0 => Err(Flat::Plane),
        ..0 => Ok([a, b, c, d].map(|index| index as u32)),
        _ => Ok([b, a, c, d].map(|index| index as u32)),
    }
}

/// The hull of at least one point.
pub fn triangles(points: &[Point]) -> Result<Vec<Triangle>, Flat> {
    let [a, b, c, d] = simplex(points)?;
    let sides = [
        ([a, b, c], [1, 2, 3]),
        ([b, a, d], [0, 3, 2]),
        ([c, b, d], [0, 1, 3]),
        ([a, c, d], [0, 2, 1]),
    ];
    let mut surface = Surface {
        points,
        triangles: sides.map(|(corners, beside)| Triangle::new(points, corners, beside)).into(),
        free: Vec::new(),
        waiting: VecDeque::new(),
        orphans: (0..points.len() as u32).collect(),
        horizon: Vec::new(),
        fresh: vec![0, 1, 2, 3],
        starting_at: vec![0; points.len()],
    };
    surface.adopt();
    while let Some(slot) = surface.waiting.pop_front() {
        let triangle = &surface.triangles[slot as usize];
        let excess = |index: &&u32| triangle.excess(points[**index as usize]);
        if let Some(&apex) = triangle.outside.iter().max_by_key(excess) {
            surface.open(slot, points[apex as usize]);
            surface.close(apex);
            surface.adopt();
        }
    }
    Ok(surface.triangles)
}

struct Surface<'a> {
    points: &'a [Point],
    triangles: Vec<Triangle>,
    free: Vec<u32>,
    /// First in, first out: a surface that is refined evenly has short horizons.
    waiting: VecDeque<u32>,
    /// The points of the triangles that were just removed.
    orphans: Vec<u32>,
    /// The edges around the hole, as [`Triangle::edges`] gives them.
    horizon: Vec<[u32; 3]>,
    /// The triangles that were just added.
    fresh: Vec<u32>,
    /// For each point on the horizon, the fresh triangle whose first corner it is.
    starting_at: Vec<u32>,
}

impl Surface<'_> {
    /// Removes every triangle that `apex` is above, starting from one of them.
    fn open(&mut self, first: u32, apex: Point) {
        let mut next = self.free.len();
        self.remove(first);
        while let Some(&slot) = self.free.get(next) {
            next += 1;
            for edge @ [_, _, across] in self.triangles[slot as usize].edges() {
                let neighbour = &self.triangles[across as usize];
                if !neighbour.alive {
                    continue;
                }
                if neighbour.excess(apex) > 0 {
                    self.remove(across);
                } else {
                    self.horizon.push(edge);
                }
            }
        }
    }

    fn remove(&mut self, slot: u32) {
        let triangle = &mut self.triangles[slot as usize];
        triangle.alive = false;
        self.orphans.extend(std::mem::take(&mut triangle.outside));
        self.free.push(slot);
    }

    /// Fills the hole with a cone from `apex`.
    fn close(&mut self, apex: u32) {
        self.fresh.clear();
        for [from, to, across] in self.horizon.drain(..) {
            let triangle = Triangle::new(self.points, [from, to, apex], [across; 3]);
            let slot = self.free.pop().unwrap_or(self.triangles.len() as u32);
            match self.triangles.get_mut(slot as usize) {
                Some(place) => *place = triangle,
                None => self.triangles.push(triangle),
            }
            let neighbour = &mut self.triangles[across as usize];
            let edge = neighbour.corners.iter().position(|&corner| corner == to);
            neighbour.beside[edge.expect("neighbours share an edge")] = slot;
            self.starting_at[from as usize] = slot;
            self.fresh.push(slot);
        }
        for &slot in &self.fresh {
            let next = self.starting_at[self.triangles[slot as usize].corners[1] as usize];
            self.triangles[slot as usize].beside[1] = next;
            self.triangles[next as usize].beside[2] = slot;
        }
    }

    /// Gives each orphan to a fresh triangle that it is above. The others are inside.
    fn adopt(&mut self) {
        for orphan in self.orphans.drain(..) {
            let point = self.points[orphan as usize];
            let below = |slot: &&u32| self.triangles[**slot as usize].excess(point) > 0;
            if let Some(&slot) = self.fresh.iter().find(below) {
                let outside = &mut self.triangles[slot as usize].outside;
                if outside.is_empty() {
                    self.waiting.push_back(slot);
                }
                outside.push(orphan);
            }
        }
    }
}

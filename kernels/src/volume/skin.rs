//! The points on a field's surface, and the directions in which each can touch something.
//!
//! They crowd where the surface is curved or sharp, and are sparse where it is flat. Those of a
//! baked field lie on the mesh itself, so its corners and edges stay as sharp as they were.

use std::collections::BTreeMap;

use isostep_math::lanes::Vec3;
use isostep_math::{Float32, Offset};

use super::cloud::Cloud;
use super::grid::{Grid, View, cells};
use super::{AXES, UP, count, split, unit};
use crate::convert::{direction_vector, float, metres, offset_vector, raw_distance, vector_offset};

/// About how many points would cover a surface that was flat all over.
const FLAT_POINTS: Float32 = float(600.0);
/// About how many points may cover a sampled surface before they are thinned.
const CURVED_POINTS: usize = 6000;
/// The most voxels between the points of an edge or a curve,
const WIDEST: i64 = 4;
/// unless a surface is so crumpled that this many points would not cover it.
const MOST_POINTS: usize = 200_000;
/// Normals that differ by less than this sine are those of a plane.
const FLAT: Float32 = float(2e-3);
/// How far a contact may lean along an edge, as a share of how far the edge's sides lean.
const EDGE_PLAY: Float32 = float(0.3);

/// An angle by which a contact may lie outside the directions that a point faces.
#[derive(Clone, Copy)]
pub(super) struct Slack {
    pub sine: Float32,
    cosine: Float32,
}

impl Slack {
    /// 30°, so that a point is ready before its body has turned onto it.
    pub const LOOSE: Self = Self { sine: float(0.5), cosine: float(0.866) };
    /// 3°, for the error of an interpolated normal.
    pub const TIGHT: Self = Self { sine: float(0.05), cosine: float(0.998_75) };

    /// For the points of the smaller shape of a pair, or of the larger.
    pub fn of(smaller: bool) -> Self {
        if smaller { Self::LOOSE } else { Self::TIGHT }
    }
}

/// A bound on the normals around a point: a cone, cut down to a fan if the point is on an edge.
#[derive(Clone, Copy)]
pub(super) struct Facing {
    pub normal: Vec3,
    /// Of the cone's half angle.
    cosine: Float32,
    sine: Float32,
    /// The direction in which the normals spread least, and the sine by which they do.
    along: Vec3,
    lean: Float32,
}

impl Facing {
    fn flat(normal: Vec3) -> Self {
        let zero = Float32::ZERO;
        Self { normal, cosine: Float32::ONE, sine: zero, along: Vec3::zero(), lean: zero }
    }

    fn around(normal: Vec3, others: impl Iterator<Item = Vec3> + Clone) -> Self {
        let apart = |other: Vec3| (other - normal).length_squared();
        let widest = others.clone().fold(normal, |a, b| if apart(b) > apart(a) { b } else { a });
        match split(normal.cross(widest)) {
            Some((along, sine)) if sine > FLAT * float(0.5) => {
                let lean =
                    others.fold(Float32::ZERO, |lean, other| lean.max(other.dot(along).abs()));
                Self { normal, cosine: normal.dot(widest), sine, along, lean }
            }
            _ => Self::flat(normal),
        }
    }

    #[inline]
    pub fn is_flat(&self) -> bool {
        self.sine == Float32::ZERO
    }

    /// Whether the point is foremost in a direction. A flat one has corners around it to land on,
    /// and so gets little slack.
    #[inline]
    pub fn fits(&self, direction: Vec3, slack: Slack) -> bool {
        let slack = if self.is_flat() { Slack::TIGHT } else { slack };
        // An edge has points only here and there, and none may be just where a curve touches it.
        let play = slack.sine.max(self.sine * EDGE_PLAY);
        direction.dot(self.normal) >= self.cosine * slack.cosine - self.sine * slack.sine
            && direction.dot(self.along).abs() <= self.lean + play
    }
}

pub(super) struct Skin {
    pub cloud: Cloud,
    /// By the points' numbers.
    pub facings: Vec<Facing>,
    /// The distance between points where the surface is flat.
    pub spacing: Float32,
}

/// A cube of a lattice, and the signs of a direction.
type Slot = ([i64; 3], [i8; 3]);

/// Keeps the best point in each cube of a lattice, for each of 26 directions that it may face.
struct Sieve {
    size: i64,
    kept: BTreeMap<Slot, (Float32, Offset, Facing)>,
}

impl Sieve {
    fn new(size: i64) -> Self {
        Self { size, kept: BTreeMap::new() }
    }

    /// The sharpest point is best, and then the one nearest the middle of the cube.
    fn offer(&mut self, point: Offset, facing: Facing) {
        /// The sine of 22.5°, which is half way to a diagonal.
        const LEANING: Float32 = float(0.38);
        let cube = point.raw().map(|raw| raw.div_euclid(self.size));
        let class = facing
            .normal
            .to_array()
            .map(|part| i8::from(part > LEANING) - i8::from(part < -LEANING));
        let middle = Offset::from_raw(cube.map(|index| index * self.size + self.size / 2));
        let aside = offset_vector(point - middle).length() / metres(self.size);
        let entry = (facing.lean - facing.cosine - aside * float(0.01), point, facing);
        let best = self.kept.entry((cube, class)).or_insert(entry);
        if entry.0 > best.0 {
            *best = entry;
        }
    }

    fn points(self) -> impl Iterator<Item = (Offset, Facing)> {
        self.kept.into_values().map(|(_, point, facing)| (point, facing))
    }
}

/// The raw distance between flat points on a surface of this area.
fn flat_spacing(area: Float32, voxel: i64) -> i64 {
    raw_distance((area / FLAT_POINTS).sqrt()).max(2 * voxel)
}

impl Skin {
    fn new(points: impl Iterator<Item = (Offset, Facing)>, spacing: i64) -> Self {
        let (points, facings): (Vec<_>, _) = points.unzip();
        Self { cloud: Cloud::new(points.into_iter()), facings, spacing: metres(spacing) }
    }

    /// From the places where the surface crosses the lines of a grid.
    pub fn of_grid(grid: &Grid) -> Self {
        let (voxel, mut number) = (metres(grid.voxel), 0);
        crossings(grid, |_| number += 1);
        let enough = |apart: &i64| {
            let most = if *apart < WIDEST { CURVED_POINTS } else { MOST_POINTS };
            number / (apart * apart) as usize <= most
        };
        let apart = (1..).find(enough).unwrap_or(WIDEST);
        let spacing = flat_spacing(count(number) * voxel * voxel, grid.voxel);

        let mut all = Sieve::new(apart * grid.voxel);
        crossings(grid, |point| {
            all.offer(point, Facing::flat(smooth_normal(&View::new(grid, point), Vec3::zero())));
        });
        let (mut curved, mut flat) = (Vec::new(), Sieve::new(spacing));
        for (point, Facing { normal, .. }) in all.points() {
            let (view, [first, second]) = (View::new(grid, point), normal.tangents());
            let around = [first, second, -first, -second].map(|tangent| {
                let other = smooth_normal(&view, tangent * metres(apart * grid.voxel));
                // A hollow side adds no direction.
                if other.dot(tangent) > Float32::ZERO { other } else { normal }
            });
            match Facing::around(normal, around.into_iter()) {
                facing if facing.is_flat() => flat.offer(point, facing),
                facing => curved.push((point, facing)),
            }
        }
        Self::new(curved.into_iter().chain(flat.points()), spacing)
    }

    /// From the triangles of a closed mesh, counter-clockwise from outside and each with an area.
    pub fn of_triangles(triangles: &[[Offset; 3]], voxel: i64) -> Self {
        let normal =
            |[a, b, c]: &[Offset; 3]| (*b - *a).normal_with(*c - *a).map_or(UP, direction_vector);
        let normals: Vec<Vec3> = triangles.iter().map(normal).collect();
        let spacing = flat_spacing(area(triangles), voxel);
        let (mut corners, mut flat) = (Sieve::new(voxel), Sieve::new(spacing));
        let mut edges = Sieve::new(spacing.min(WIDEST * voxel));

        // Every corner of every triangle, in an order that gathers those of one vertex.
        let corner = |index: u32, turn: u32| {
            triangles[index as usize / 3][((index % 3 + turn) % 3) as usize]
        };
        let face = |index: u32| normals[index as usize / 3];
        let mut order: Vec<u32> = (0..3 * triangles.len() as u32).collect();
        order
            .sort_unstable_by_key(|&index| (corner(index, 0).raw(), corner(index, 2).raw(), index));
        for fan in order.chunk_by(|&a, &b| corner(a, 0) == corner(b, 0)) {
            let vertex = corner(fan[0], 0);
            let away =
                |index, turn| unit(offset_vector(corner(index, turn) - vertex)).unwrap_or(UP);
            let (mut sum, mut stands_out) = (Vec3::zero(), false);
            for &index in fan {
                let (end, own) = (corner(index, 1), face(index));
                sum += own * (away(index, 1) - away(index, 2)).length();
                let place = fan.binary_search_by_key(&end.raw(), |&other| corner(other, 2).raw());
                // The neighbour is missing where a triangle with no area lay between.
                let Ok(place) = place else {
                    stands_out = true;
                    continue;
                };
                // Of several on one edge, the search may have found any.
                let first = fan[..place].partition_point(|&other| corner(other, 2) != end);
                let other = face(fan[first]);
                if own.cross(other).dot(away(index, 1)) > FLAT {
                    stands_out = true;
                    if vertex.raw() < end.raw() {
                        let facing = Facing::around(
                            unit(own + other).unwrap_or(own),
                            [own, other].into_iter(),
                        );
                        stations(vertex, end, edges.size)
                            .for_each(|point| edges.offer(point, facing));
                    }
                }
            }
            let normal = unit(sum).unwrap_or(face(fan[0]));
            if stands_out {
                corners.offer(vertex, Facing::around(normal, fan.iter().map(|&index| face(index))));
            } else {
                flat.offer(vertex, Facing::flat(normal));
            }
        }
        for (triangle, &normal) in triangles.iter().zip(&normals) {
            let length = |i: usize| (triangle[(i + 1) % 3] - triangle[i]).length();
            let longest = (0..3).max_by_key(|&i| length(i)).unwrap_or(0);
            let [a, b, c] = [0, 1, 2].map(|i| triangle[(longest + i) % 3]);
            // Rows across the triangle, each from its longest side to one of the others.
            let (base, apex) = (offset_vector(b - a), offset_vector(c - a));
            let peak = apex.dot(base) / base.length_squared();
            let height = apex - base * peak;
            for foot in stations(a, b, spacing) {
                let share = offset_vector(foot - a).dot(base) / base.length_squared();
                let rise = if share < peak {
                    share / peak
                } else {
                    (Float32::ONE - share) / (Float32::ONE - peak)
                };
                let top = foot + vector_offset(height * rise);
                stations(foot, top, spacing)
                    .for_each(|point| flat.offer(point, Facing::flat(normal)));
            }
        }
        Self::new(corners.points().chain(edges.points()).chain(flat.points()), spacing)
    }
}

pub(super) fn area(triangles: &[[Offset; 3]]) -> Float32 {
    let twice =
        |[a, b, c]: &[Offset; 3]| offset_vector(*b - *a).cross(offset_vector(*c - *a)).length();
    // In runs, so that no term is lost against the sum.
    let run =
        |run: &[[Offset; 3]]| run.iter().map(twice).fold(Float32::ZERO, |sum, term| sum + term);
    triangles.chunks(4096).map(run).fold(Float32::ZERO, |sum, term| sum + term) * float(0.5)
}

/// Points between two others, evenly and at most `spacing` apart.
fn stations(from: Offset, to: Offset, spacing: i64) -> impl Iterator<Item = Offset> {
    let parts = (to - from).length().raw() / spacing + 1;
    (1..parts)
        .map(move |part| from + Offset::from_raw((to - from).raw().map(|raw| raw * part / parts)))
}

/// Calls `found` wherever a line of the grid leaves the solid. Its extremes are among these points.
pub(super) fn crossings(grid: &Grid, mut found: impl FnMut(Offset)) {
    let strides = grid.strides();
    for (index, at) in cells(grid.counts).enumerate() {
        let value = grid.samples[index];
        if value <= Float32::ZERO && grid.on_border(at) {
            found(grid.place(at));
        }
        for axis in (0..3).filter(|&axis| at[axis] + 1 < grid.counts[axis]) {
            let next = grid.samples[index + strides[axis]];
            if (value <= Float32::ZERO) != (next <= Float32::ZERO) {
                let share = value / (value - next);
                found(grid.place(at) + vector_offset(AXES[axis] * (share * metres(grid.voxel))));
            }
        }
    }
}

/// The normal by differences across half a voxel, which at an edge mixes both its sides.
fn smooth_normal(view: &View<'_>, point: Vec3) -> Vec3 {
    let rise = |axis: Vec3| {
        let step = axis * (view.voxel * float(0.25));
        view.sample(point + step).gap - view.sample(point - step).gap
    };
    unit(AXES.map(rise).into()).unwrap_or(UP)
}

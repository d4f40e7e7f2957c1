//! The distance field of a closed mesh.
//!
//! Signs come from winding numbers counted exactly along the lines of the grid. Distances are exact
//! near the surface; farther off each sample tries the triangles nearest its neighbours, an idea
//! from Robert Bridson's "Fluid Simulation for Computer Graphics".

use std::ops::Range;

use isostep_math::lanes::{Lanes, Vec3};
use isostep_math::{Float32, Offset};

use super::grid::{Grid, cells};
use super::sdf::{MOST_SAMPLES, MOST_SAMPLES_A_SIDE, Sdf, check_voxel};
use super::skin::{Skin, area};
use super::{FINEST, UP, bounds, split};
use crate::convert::{canonical, direction_vector, float, metres, offset_vector, raw_distance};
use crate::polyhedron::enclosed;
use crate::target::Refusal;
use crate::triangles::Mesh;

/// The voxels of empty space on each side of the mesh.
const PADDING: i64 = 2;
/// Distances are exact within this many voxels, which takes in every voxel that the surface cuts.
const BAND: i64 = 2;
/// An automatic size gives at least this many voxels along the longest side,
const ALONG: i64 = 64;
/// and this many through the mean thickness,
const THROUGH: Float32 = float(3.0);
/// unless that takes more samples than this.
const AUTOMATIC_SAMPLES: u64 = 1 << 21;
/// Rounds of passing triangles on. The second mends what went around a corner in the first.
const ROUNDS: usize = 2;
const NONE: u32 = u32::MAX;

impl Sdf {
    /// The field of a closed mesh, in the same stored frame as that mesh. With no voxel size it
    /// picks one that suits the mesh.
    pub fn bake(mesh: &Mesh, voxel: Option<i64>) -> Result<Self, Refusal> {
        voxel.map_or(Ok(()), check_voxel)?;
        let corners = |triangle: &[u32; 3]| triangle.map(|index| mesh.vertices[index as usize]);
        let mut triangles: Vec<[Offset; 3]> = mesh.triangles.iter().map(corners).collect();
        let bulk = enclosed(&triangles)?;
        triangles.retain(|&[a, b, c]| (b - a).cross(c - a).iter().any(|part| part.raw() != 0));

        let [low, high] = bounds(triangles.as_flattened().iter().copied());
        let size = [0, 1, 2].map(|axis| high[axis] - low[axis]);
        let voxel =
            voxel.unwrap_or_else(|| automatic(size, bulk.volume / area(&triangles) * float(2.0)));
        let counts = sample_counts(size, voxel);
        if !fits(counts, MOST_SAMPLES as u64) {
            let [nx, ny, nz] = counts;
            let reason = format!(
                "gives {nx} x {ny} x {nz} samples, and the most is {MOST_SAMPLES}, or {MOST_SAMPLES_A_SIDE} a side"
            );
            return Err(Refusal::new("voxel_size", reason));
        }
        let low = [0, 1, 2].map(|axis| ((low[axis] + high[axis]) >> 1) - counts[axis] / 2 * voxel);
        let lattice = Lattice { counts: counts.map(|count| count as usize), voxel, low };

        let (inside, inverted) = lattice.inside(&triangles);
        let mut samples = lattice.distances(&triangles);
        for (sample, inside) in samples.iter_mut().zip(inside) {
            *sample = canonical(if inside { -*sample } else { *sample });
        }
        // A sample on the surface, but for the rounding of the grid, holds nothing.
        if samples.iter().all(|&sample| sample >= -metres(2)) {
            let reason =
                format!("of {} m is too coarse: no sample is inside the mesh", metres(voxel));
            return Err(Refusal::new("voxel_size", reason));
        }
        if inverted {
            triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        let grid = Grid::new(lattice.counts, voxel, Offset::from_raw(low), samples);
        Ok(Self::assemble(mesh.summary, bulk, grid, Skin::of_triangles(&triangles, voxel)))
    }
}

/// Odd numbers, so that samples lie in the middle plane of a thin plate.
fn sample_counts(size: [i64; 3], voxel: i64) -> [i64; 3] {
    size.map(|size| 2 * ((size + 2 * voxel - 1) / (2 * voxel) + PADDING) + 1)
}

fn fits(counts: [i64; 3], most: u64) -> bool {
    counts.iter().all(|&count| count <= MOST_SAMPLES_A_SIDE as i64)
        && counts.iter().product::<i64>() as u64 <= most
}

fn automatic(size: [i64; 3], thickness: Float32) -> i64 {
    let longest = size.into_iter().max().unwrap_or(0);
    let mut voxel =
        ((longest + ALONG - 1) / ALONG).min(raw_distance(thickness / THROUGH)).max(FINEST);
    while !fits(sample_counts(size, voxel), AUTOMATIC_SAMPLES) {
        voxel += voxel / 16;
    }
    voxel
}

/// A triangle, ready to be measured from.
struct Facet {
    corner: Offset,
    normal: Vec3,
    /// Where each side starts, from the corner, and its direction and length.
    sides: [(Vec3, Vec3, Float32); 3],
}

impl Facet {
    fn new(&corners: &[Offset; 3]) -> Self {
        let [corner, b, c] = corners;
        let sides = [0, 1, 2].map(|i| {
            let side = split(offset_vector(corners[(i + 1) % 3] - corners[i]));
            let (direction, length) = side.unwrap_or((UP, Float32::ZERO));
            (offset_vector(corners[i] - corner), direction, length)
        });
        Self {
            corner,
            normal: (b - corner).normal_with(c - corner).map_or(UP, direction_vector),
            sides,
        }
    }

    #[inline]
    fn distance(&self, point: Offset) -> Float32 {
        let point = offset_vector(point - self.corner);
        let (mut over, mut squared) = (true, Float32::MAX);
        for &(start, direction, length) in &self.sides {
            let from_start = point - start;
            over &= direction.cross(from_start).dot(self.normal) > Float32::ZERO;
            let along = from_start.dot(direction).clamp(Float32::ZERO, length);
            squared = squared.min((from_start - direction * along).length_squared());
        }
        if over { self.normal.dot(point).abs() } else { squared.sqrt() }
    }
}

/// Where the samples will be.
struct Lattice {
    counts: [usize; 3],
    voxel: i64,
    low: [i64; 3],
}

impl Lattice {
    #[inline]
    fn coordinate(&self, axis: usize, index: usize) -> i64 {
        self.low[axis] + index as i64 * self.voxel
    }

    #[inline]
    fn place(&self, at: [usize; 3]) -> Offset {
        Offset::from_raw([0, 1, 2].map(|axis| self.coordinate(axis, at[axis])))
    }

    #[inline]
    fn index(&self, [i, j, k]: [usize; 3]) -> usize {
        i + self.counts[0] * (j + self.counts[1] * k)
    }

    /// The samples from one coordinate to another.
    fn between(&self, axis: usize, low: i64, high: i64) -> Range<usize> {
        let after = |raw: i64| (raw - self.low[axis]).div_euclid(self.voxel) + 1;
        let [start, end] = [low - 1, high].map(|raw| after(raw).clamp(0, self.counts[axis] as i64));
        start as usize..end as usize
    }

    /// Whether the surface winds around each sample, and whether it is mostly inside out.
    fn inside(&self, triangles: &[[Offset; 3]]) -> (Vec<bool>, bool) {
        let mut changes = vec![0_i32; self.counts.iter().product()];
        for triangle in triangles {
            let ([low, high], corners) =
                (bounds(triangle.iter().copied()), triangle.map(Offset::raw));
            for k in self.between(2, low[2], high[2]) {
                for j in self.between(1, low[1], high[1]) {
                    if let Some((x, change)) =
                        crossing(corners, self.coordinate(1, j), self.coordinate(2, k))
                    {
                        changes[self.index([self.between(0, x + 1, x + 1).start, j, k])] += change;
                    }
                }
            }
        }
        // Every line leaves as often as it enters, so the count can run on from one to the next.
        let (mut winding, mut total) = (0, 0);
        let wound = |change: &i32| {
            winding += change;
            total += i64::from(winding);
            winding != 0
        };
        (changes.iter().map(wound).collect(), total < 0)
    }

    /// The distance from each sample to the nearest triangle.
    fn distances(&self, triangles: &[[Offset; 3]]) -> Vec<Float32> {
        let facets: Vec<Facet> = triangles.iter().map(Facet::new).collect();
        let total = self.counts.iter().product();
        let (mut distances, mut nearest) = (vec![Float32::MAX; total], vec![NONE; total]);
        for (number, (facet, triangle)) in (0..).zip(facets.iter().zip(triangles)) {
            self.band(facet, triangle, |at| {
                let (index, distance) = (self.index(at), facet.distance(self.place(at)));
                if distance < distances[index] {
                    (distances[index], nearest[index]) = (distance, number);
                }
            });
        }

        let exact = metres(BAND * self.voxel);
        let strides = [1, self.counts[0], self.counts[0] * self.counts[1]];
        for backwards in [false, true].repeat(ROUNDS) {
            for step in cells(self.counts) {
                let at =
                    if backwards { [0, 1, 2].map(|i| self.counts[i] - 1 - step[i]) } else { step };
                let index = self.index(at);
                if distances[index] <= exact {
                    continue;
                }
                let mut tried = [NONE; 3];
                for axis in (0..3).filter(|&axis| step[axis] > 0) {
                    let number = nearest
                        [if backwards { index + strides[axis] } else { index - strides[axis] }];
                    if number != nearest[index] && !tried.contains(&number) {
                        tried[axis] = number;
                        let distance = facets[number as usize].distance(self.place(at));
                        if distance < distances[index] {
                            (distances[index], nearest[index]) = (distance, number);
                        }
                    }
                }
            }
        }
        distances
    }

    /// Calls `found` with at least every sample within the band around a triangle. It goes by
    /// columns through the plane, so a large slanted triangle costs no more than its area.
    fn band(&self, facet: &Facet, triangle: &[Offset; 3], mut found: impl FnMut([usize; 3])) {
        let ([low, high], width) = (bounds(triangle.iter().copied()), BAND * self.voxel);
        let normal = facet.normal.to_array();
        let axis =
            (1..3).fold(0, |best, i| if normal[i].abs() > normal[best].abs() { i } else { best });
        let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
        let (corner, half) =
            (facet.corner.raw(), raw_distance(metres(width) / normal[axis].abs()) + 1);
        let range = |axis: usize| self.between(axis, low[axis] - width, high[axis] + width);
        for k in range(v) {
            for j in range(u) {
                let aside = |axis: usize, index| {
                    normal[axis] * metres(self.coordinate(axis, index) - corner[axis])
                };
                let plane = corner[axis] - raw_distance((aside(u, j) + aside(v, k)) / normal[axis]);
                let ends =
                    [(plane - half).max(low[axis] - width), (plane + half).min(high[axis] + width)];
                for i in self.between(axis, ends[0], ends[1]) {
                    let mut at = [0; 3];
                    (at[axis], at[u], at[v]) = (i, j, k);
                    found(at);
                }
            }
        }
    }
}

/// Where the line along x through `(y, z)` passes through a triangle, rounded down, and one if it
/// enters there or minus one if it leaves.
///
/// The line is moved by a vanishing amount along y, and by still less along z, so that it meets no
/// edge and exactly one of two neighbours has it.
fn crossing(corners: [[i64; 3]; 3], y: i64, z: i64) -> Option<(i64, i32)> {
    let flat = corners.map(|corner| [corner[1] - y, corner[2] - z].map(i128::from));
    let sides = [0, 1, 2].map(|i| {
        let (from, to) = (flat[(i + 1) % 3], flat[(i + 2) % 3]);
        let terms = [from[0] * to[1] - from[1] * to[0], from[1] - to[1], to[0] - from[0]];
        (terms[0], terms.into_iter().find(|&term| term != 0).map_or(0, i128::signum))
    });
    let sign = sides[0].1;
    if sign == 0 || sides.iter().any(|side| side.1 != sign) {
        return None;
    }
    let weights = sides.map(|side| side.0.abs());
    let weighted: i128 = (0..3).map(|i| weights[i] * i128::from(corners[i][0])).sum();
    Some((weighted.div_euclid(weights.iter().sum()) as i64, -sign as i32))
}

//! The surfaces of large geometry, as triangles to draw. No step uses them.

use isostep_kernels::convert::{metres, raw_distance};
use isostep_kernels::form::Form;
use isostep_kernels::hull::Hull;
use isostep_math::{Float32, Offset};
use rustc_hash::FxHashMap;

use super::Shared;
use super::library::Source;

/// A surface to draw, from [`ShapeView::triangles`](crate::ShapeView::triangles).
///
/// A mesh, or a distance field that was baked from one, gives that mesh as it was given. All other
/// triangles run counter-clockwise from outside, or from above. A height field leaves out its
/// holes, and a field that was given as samples is traced to within a voxel.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Triangles {
    /// From the shape's own origin, in its own axes.
    pub vertices: Vec<Offset>,
    /// Each triangle's corners, as places in `vertices`.
    pub indices: Vec<[u32; 3]>,
}

impl Triangles {
    pub(super) fn of(shared: &Shared) -> Option<Self> {
        if let Form::Hull(hull) = shared.form() {
            return Some(Self::of_hull(hull));
        }
        match shared.source() {
            Source::Mesh(vertices, indices)
            | Source::Baked { vertices, triangles: indices, .. } => {
                Some(Self { vertices, indices })
            }
            Source::HeightField { columns, cell, heights } => {
                Some(Self::of_heights(columns, cell, &heights))
            }
            Source::Samples { counts, voxel, samples } => {
                Some(Self::of_samples(counts.map(|count| count as i64), voxel, &samples))
            }
            Source::Hull(_) | Source::Cluster { .. } => None,
        }
    }

    fn of_hull(hull: &Hull) -> Self {
        let fans = hull.faces.iter().flat_map(|face| {
            let ring = &hull.rings[face.ring[0] as usize..face.ring[1] as usize];
            ring[1..].windows(2).map(move |edge| [ring[0], edge[0], edge[1]])
        });
        let vertices = hull.corners.iter().map(|&corner| corner + hull.summary.centre);
        Self { vertices: vertices.collect(), indices: fans.collect() }
    }

    fn of_heights(columns: usize, [dx, dz]: [i64; 2], heights: &[Option<i64>]) -> Self {
        let mut surface = Self::default();
        let mut places = Vec::with_capacity(heights.len());
        for (sample, height) in heights.iter().enumerate() {
            let (x, z) = ((sample % columns) as i64 * dx, (sample / columns) as i64 * dz);
            places.push(height.map(|_| surface.vertices.len() as u32));
            surface.vertices.extend(height.map(|y| Offset::from_raw([x, y, z])));
        }
        for near in (0..heights.len() - columns).filter(|near| (near + 1) % columns != 0) {
            let (right, ahead) = (near + 1, near + columns);
            for half in [[near, ahead, right], [right, ahead, ahead + 1]] {
                if let [Some(a), Some(b), Some(c)] = half.map(|sample| places[sample]) {
                    surface.indices.push([a, b, c]);
                }
            }
        }
        surface
    }

    /// Surface nets. Each edge of the grid that leaves the solid gets a quad, with a corner in each
    /// of the four voxels around it. A voxel's vertex is the mean of its edges' crossings.
    fn of_samples(counts: [i64; 3], voxel: i64, samples: &[Float32]) -> Self {
        let [nx, ny, _] = counts;
        let sample = |at: [i64; 3]| {
            let on_grid = (0..3).all(|axis| (0..counts[axis]).contains(&at[axis]));
            on_grid.then(|| samples[(at[0] + nx * (at[1] + ny * at[2])) as usize])
        };
        let mut vertex_of = FxHashMap::default();
        let mut sums: Vec<([i64; 3], i64)> = Vec::new();
        let mut indices = Vec::new();
        for (index, &depth) in (0..).zip(samples).filter(|(_, depth)| **depth < Float32::ZERO) {
            let inside = [index % nx, index / nx % ny, index / (nx * ny)];
            for (axis, way) in [(0, -1), (0, 1), (1, -1), (1, 1), (2, -1), (2, 1)] {
                let mut outside = inside;
                outside[axis] += way;
                let share = match sample(outside) {
                    Some(height) if height < Float32::ZERO => continue,
                    Some(height) => depth / (depth - height),
                    // The border of the grid closes the solid.
                    None => Float32::ZERO,
                };
                let mut crossing = inside.map(|count| count * voxel);
                crossing[axis] += way * raw_distance(metres(voxel) * share);
                let [a, b, c, d] = [[-1, -1], [0, -1], [0, 0], [-1, 0]].map(|[u, v]| {
                    let mut cell = inside;
                    cell[axis] += way.min(0);
                    cell[(axis + 1) % 3] += u;
                    cell[(axis + 2) % 3] += v;
                    let vertex = *vertex_of.entry(cell).or_insert_with(|| {
                        sums.push(([0; 3], 0));
                        sums.len() as u32 - 1
                    });
                    let (sum, count) = &mut sums[vertex as usize];
                    (*sum, *count) = ([0, 1, 2].map(|part| sum[part] + crossing[part]), *count + 1);
                    vertex
                });
                let (b, d) = if way > 0 { (b, d) } else { (d, b) };
                indices.extend([[a, b, c], [a, c, d]]);
            }
        }
        let means = sums.iter().map(|(sum, count)| Offset::from_raw(sum.map(|part| part / count)));
        Self { vertices: means.collect(), indices }
    }
}

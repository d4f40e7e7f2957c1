//! How deep a sphere or a capsule lies in a height field.

use anyhow::{Result, bail};
use glam::DVec3;
use isostep_scene::import::Grid;

use super::solid::{Solid, distance_to_segment, least_along};
use crate::pose::Pose;

/// Points along a capsule's axis that are tried for lying underground, less one.
const AXIS_STEPS: u32 = 16;

/// A height field in the world. All beneath it counts as solid, so a body that fell through is deep.
pub(super) struct Field<'a> {
    pub grid: &'a Grid,
    pub cell_size: [f64; 2],
    pub pose: Pose,
}

impl Field<'_> {
    /// In metres. It is positive only if the two overlap.
    pub fn depth(&self, solid: &Solid) -> Result<f64> {
        let Solid::Round { ends, radius } = *solid else {
            bail!("the judge cannot measure a box against a height field");
        };
        let ends = ends.map(|end| self.pose.to_local(end));
        let near = self.triangles(ends[0].min(ends[1]) - radius, ends[0].max(ends[1]) + radius);
        let least = |measure: &dyn Fn([DVec3; 3]) -> f64| {
            near.iter().copied().map(measure).fold(f64::INFINITY, f64::min)
        };
        let is_buried = |point: &DVec3| {
            let is_above = |&corners: &[DVec3; 3]| {
                is_within(*point, corners, DVec3::Y)
                    && (*point - corners[0]).dot(normal(corners)) < 0.0
            };
            near.iter().any(is_above)
        };
        let axis =
            (0..=AXIS_STEPS).map(|i| ends[0].lerp(ends[1], f64::from(i) / f64::from(AXIS_STEPS)));
        let buried = axis.filter(is_buried).map(|point| least(&|corners| distance(point, corners)));
        Ok(match buried.reduce(f64::max) {
            Some(deepest) => radius + deepest,
            None => radius - least(&|corners| least_along(ends, |point| distance(point, corners))),
        })
    }

    /// Those over or under a box, counter-clockwise from above.
    fn triangles(&self, low: DVec3, high: DVec3) -> Vec<[DVec3; 3]> {
        let (Grid { columns, heights, .. }, [dx, dz]) = (self.grid, self.cell_size);
        let cells = |low: f64, high: f64, samples: usize| {
            low as usize..(samples - 1).min(high.ceil() as usize)
        };
        let sample = |i: usize, k: usize| {
            Some(DVec3::new(i as f64 * dx, heights[i + columns * k]?, k as f64 * dz))
        };
        let mut triangles = Vec::new();
        for k in cells(low.z / dz, high.z / dz, heights.len() / columns) {
            for i in cells(low.x / dx, high.x / dx, *columns) {
                let (Some(x), Some(z)) = (sample(i + 1, k), sample(i, k + 1)) else { continue };
                triangles.extend(sample(i, k).map(|corner| [corner, z, x]));
                triangles.extend(sample(i + 1, k + 1).map(|corner| [corner, x, z]));
            }
        }
        triangles
    }
}

fn normal([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a).normalize()
}

/// Whether the triangle covers `point` when seen along `view`.
fn is_within(point: DVec3, [a, b, c]: [DVec3; 3], view: DVec3) -> bool {
    [(a, b), (b, c), (c, a)]
        .iter()
        .all(|&(from, to)| (to - from).cross(point - from).dot(view) >= 0.0)
}

fn distance(point: DVec3, corners @ [a, b, c]: [DVec3; 3]) -> f64 {
    if is_within(point, corners, normal(corners)) {
        return (point - a).dot(normal(corners)).abs();
    }
    let sides = [[a, b], [b, c], [c, a]].map(|side| distance_to_segment(point, side));
    sides.into_iter().fold(f64::INFINITY, f64::min)
}

#[cfg(test)]
mod tests {
    use std::f64::consts::FRAC_1_SQRT_2;

    use super::*;

    fn depth(rows: &str, ends: [[f64; 3]; 2]) -> f64 {
        let header = format!("ncols 3\nnrows {}\n", rows.lines().count());
        let grid = Grid::parse("test.asc", header + rows).unwrap();
        let pose = Pose::new([-2.0, 0.0, -2.0], [0.0, 0.0, 0.0, 1.0]);
        let solid = Solid::Round { ends: ends.map(DVec3::from), radius: 0.5 };
        Field { grid: &grid, cell_size: [2.0; 2], pose }.depth(&solid).unwrap()
    }

    #[test]
    fn depths_match_those_worked_out_from_the_figures() {
        let (level, ridge) = ("0 0 0\n0 0 0\n0 0 0", "0 2 0\n0 2 0\n0 2 0");
        // The raised corner tilts only its own half of the cell.
        let corner = "9 0 0\n0 0 0\n0 0 0";
        for (rows, ends, expected) in [
            (level, [[0.3, 0.4, 0.2]; 2], 0.1),
            (level, [[-1.0, 3.0, 0.0], [1.0, 0.45, 1.0]], 0.05),
            (level, [[-1.0, 0.2, 0.0], [1.0, -0.3, 1.0]], 0.8),
            (level, [[0.3, -7.0, 0.2]; 2], 7.5),
            (level, [[2.3, 0.0, 0.0]; 2], 0.2),
            (ridge, [[1.0, 1.5, 0.5]; 2], 0.5 - 0.5 * FRAC_1_SQRT_2),
            (ridge, [[-1.0, 2.4, 0.5], [1.5, 2.4, 0.7]], 0.1),
            (corner, [[-0.4, 0.4, -0.4]; 2], 0.1),
        ] {
            let found = depth(rows, ends);
            assert!((found - expected).abs() < 1e-9, "{ends:?}: {found}, not {expected}");
        }
        assert!(depth(level, [[9.0, -1.0, 0.0]; 2]) < 0.0);
        assert!(depth("0 0 0\n0 -9999 0\n0 0 0", [[0.0; 3]; 2]) < 0.0);
    }
}

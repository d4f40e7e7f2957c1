//! Whether a hull fits between two planes a given distance apart.
//!
//! Its least width may lie between two edges, where no side's normal finds it. It is the distance
//! from the origin to the surface of the body of all differences of its points, so that body is
//! grown, as in EPA, until it holds a ball of the given radius or shows that it never will.

use super::exact::{Point, as_height, step};
use super::polytope::Polytope;
use super::quickhull::simplex;

/// Whether `hull` is less than `limit` raw units wide in some direction.
pub fn is_below(hull: &Polytope, limit: i64) -> bool {
    let Ok(start) = simplex(&hull.points) else { return true };
    let start = start.map(|vertex| hull.point(vertex));
    let mut differences: Vec<Point> =
        start.iter().flat_map(|&a| start.map(|b| step(a, b))).collect();
    let mut known = 0;
    loop {
        differences.sort_unstable();
        differences.dedup();
        if std::mem::replace(&mut known, differences.len()) == differences.len() {
            return false;
        }
        let Ok(body) = Polytope::hull(&differences) else { return true };
        for side in body.sides.iter().filter(|side| body.depth(side, [0; 3]) < as_height(limit)) {
            let heights = hull.points.iter().map(|&point| (side.normal.height(point), point));
            let (Some(low), Some(high)) = (heights.clone().min(), heights.max()) else { continue };
            if high.0 - low.0 < as_height(limit) {
                return true;
            }
            differences.extend([step(low.1, high.1), step(high.1, low.1)]);
        }
    }
}

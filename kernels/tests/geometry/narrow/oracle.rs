//! The true signed distance of a pair, by trying every corner, pair of edges and separating axis.

use glam::DVec3;

use super::pair::Pair;
use crate::support::Shape;

/// The distance between the shapes, or minus the shortest move that parts them.
pub fn signed_distance(pair: &Pair) -> f64 {
    let gap = widest_gap(pair, 0.0);
    (if gap > 0.0 { core_distance(pair) } else { gap }) - pair.radii()
}

/// The widest gap between the cores along any face normal or any direction across two edges whose
/// sine exceeds `parallel`. For cores that overlap, it is minus their depth.
pub fn widest_gap(pair: &Pair, parallel: f64) -> f64 {
    let [first, second] = pair.shapes.map(|shape| shape.axes());
    let crossed = first.into_iter().flat_map(|a| second.map(|b| a.cross(b)));
    let crossed = crossed.filter(|across| across.length() > parallel);
    let directions = crossed.chain(first).chain(second).map(DVec3::normalize);
    let gap = |direction: DVec3| {
        direction.dot(pair.offset).abs()
            - pair.shapes.iter().map(|shape| shape.core_reach(direction)).sum::<f64>()
    };
    directions.map(gap).fold(f64::MIN, f64::max)
}

/// Two boxes that are apart are closest at a corner of one, or within an edge of each.
fn core_distance(pair: &Pair) -> f64 {
    let [first, second] = &pair.shapes;
    let (first_edges, second_edges) = (edges(first, DVec3::ZERO), edges(second, pair.offset));
    let mut least = f64::MAX;
    for &corner in first_edges.as_flattened() {
        least = least.min(second.core_distance(corner - pair.offset));
    }
    for &corner in second_edges.as_flattened() {
        least = least.min(first.core_distance(corner));
    }
    for a in first_edges {
        least = second_edges.iter().filter_map(|&b| crossing(a, b)).fold(least, f64::min);
    }
    least
}

fn edges(shape: &Shape, centre: DVec3) -> [[DVec3; 2]; 12] {
    let axes = shape.axes();
    let arm = |axis: usize| axes[axis % 3] * shape.core[axis % 3];
    std::array::from_fn(|index| {
        let (axis, sign) = (index / 4, |bit: usize| if index & bit == 0 { -1.0 } else { 1.0 });
        let middle = centre + arm(axis + 1) * sign(1) + arm(axis + 2) * sign(2);
        [middle - arm(axis), middle + arm(axis)]
    })
}

/// The distance between two edges, if their lines come closest within both.
fn crossing([a, a_end]: [DVec3; 2], [b, b_end]: [DVec3; 2]) -> Option<f64> {
    let (u, v) = (a_end - a, b_end - b);
    let across = u.cross(v);
    let [s, t] = [v, u].map(|other| (b - a).cross(other).dot(across) / across.length_squared());
    let within = |share: f64| (0.0..=1.0).contains(&share);
    (within(s) && within(t)).then(|| (b + v * t).distance(a + u * s))
}

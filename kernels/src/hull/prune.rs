//! Finds the vertices that are corners only because of rounding: those in a flat side, along a
//! straight edge or beside another corner.
//!
//! Each side in turn takes the vertices within the tolerance of its plane, and keeps those that
//! shape their outline. The first verdict on a vertex stands and only kept vertices can stand in
//! for others, so errors never add up: a dropped vertex is within √2 tolerances of the final hull.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::exact::{Point, UNIT_BITS, as_height};
use super::polytope::{Polytope, Side};

/// Fraction bits of a raw unit that survive projection onto a plane.
const PLANE_BITS: u32 = 8;
/// A vertex with more edges than this is searched from only once. The tip of a fine cone is in the
/// plane of every side, and searching from it each time would be quadratic.
const MOST_EDGES: usize = 256;

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Open,
    Kept,
    Dropped,
}

/// A vertex seen along the normal of a side.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Spot {
    at: [i64; 2],
    vertex: u32,
}

/// The vertices of `hull` that matter at a raw `tolerance`.
pub fn corners(hull: &Polytope, tolerance: i64) -> Vec<Point> {
    let mut verdicts = vec![Verdict::Open; hull.points.len()];
    let mut last_slab = vec![usize::MAX; hull.points.len()];
    let mut covered = vec![false; hull.sides.len()];
    let (mut slab, mut touched) = (Vec::new(), Vec::new());
    for seed in hull.by_size() {
        if covered[seed] {
            continue;
        }
        let side = &hull.sides[seed];
        slab.clear();
        slab.extend_from_slice(hull.ring(side));
        slab.iter().for_each(|&vertex| last_slab[vertex as usize] = seed);
        let mut next = 0;
        while let Some(&vertex) = slab.get(next) {
            next += 1;
            let edges = hull.edges_from(vertex);
            if edges.len() > MOST_EDGES && verdicts[vertex as usize] != Verdict::Open {
                continue;
            }
            for edge in edges {
                if hull.depth(side, hull.point(edge.to)) > as_height(tolerance) {
                    continue;
                }
                touched.push(edge.side as usize);
                if std::mem::replace(&mut last_slab[edge.to as usize], seed) != seed {
                    slab.push(edge.to);
                }
            }
        }
        touched.sort_unstable();
        touched.dedup();
        for other in touched.drain(..) {
            let in_slab = |&vertex: &u32| last_slab[vertex as usize] == seed;
            covered[other] = covered[other] || hull.ring(&hull.sides[other]).iter().all(in_slab);
        }
        if slab.iter().any(|&vertex| verdicts[vertex as usize] == Verdict::Open) {
            judge(hull, side, &slab, tolerance, &mut verdicts);
        }
    }
    let kept = hull.points.iter().zip(verdicts).filter(|(_, verdict)| *verdict == Verdict::Kept);
    kept.map(|(&point, _)| point).collect()
}

/// Gives a verdict on each open vertex of a slab.
fn judge(hull: &Polytope, side: &Side, slab: &[u32], tolerance: i64, verdicts: &mut [Verdict]) {
    let tangents = side.normal.tangents();
    let project = |&vertex: &u32| {
        let along = tangents.map(|tangent| tangent.height(hull.point(vertex)));
        Spot { at: along.map(|part| (part >> (UNIT_BITS - PLANE_BITS)) as i64), vertex }
    };
    let standing = slab.iter().filter(|&&vertex| verdicts[vertex as usize] != Verdict::Dropped);
    let outline = outline(standing.map(project).collect());
    let fixed = |spot: &Spot| verdicts[spot.vertex as usize] == Verdict::Kept;
    let stays = simplify(&outline, fixed, i128::from(tolerance) << PLANE_BITS);
    for (spot, _) in outline.iter().zip(stays).filter(|(_, stays)| *stays) {
        verdicts[spot.vertex as usize] = Verdict::Kept;
    }
    for &vertex in slab {
        if verdicts[vertex as usize] == Verdict::Open {
            verdicts[vertex as usize] = Verdict::Dropped;
        }
    }
}

/// The dot and cross products of the steps from `origin` to `a` and to `b`.
fn products(origin: Spot, a: Spot, b: Spot) -> (i128, i128) {
    let [[ax, ay], [bx, by]] =
        [a, b].map(|spot| [0, 1].map(|axis| i128::from(spot.at[axis] - origin.at[axis])));
    (ax * bx + ay * by, ax * by - ay * bx)
}

/// The convex polygon around `spots`, by Andrew's monotone chain.
fn outline(mut spots: Vec<Spot>) -> Vec<Spot> {
    spots.sort_unstable();
    spots.dedup_by_key(|spot| spot.at);
    if spots.len() < 3 {
        return spots;
    }
    let mut polygon: Vec<Spot> = Vec::with_capacity(spots.len() + 1);
    for _ in 0..2 {
        let start = polygon.len();
        for &spot in &spots {
            while let [.., a, b] = polygon[start..]
                && products(a, b, spot).1 <= 0
            {
                polygon.pop();
            }
            polygon.push(spot);
        }
        polygon.pop();
        spots.reverse();
    }
    polygon
}

/// Which corners of a convex polygon stay when those that matter least go first, for as long as
/// every one that has gone is within `tolerance` of the edge that replaced it.
fn simplify(polygon: &[Spot], fixed: impl Fn(&Spot) -> bool, tolerance: i128) -> Vec<bool> {
    let count = polygon.len();
    let mut stays = vec![true; count];
    if count < 3 {
        return stays;
    }
    let mut links: Vec<_> =
        (0..count).map(|i| [(i + count - 1) % count, (i + 1) % count]).collect();
    let candidate = |corner: usize, ends: [usize; 2]| {
        let error = (!fixed(&polygon[corner])).then(|| shortcut_error(polygon, ends))?;
        (error <= tolerance).then_some(Reverse((error, corner, ends)))
    };
    let mut queue: BinaryHeap<_> = (0..count).filter_map(|i| candidate(i, links[i])).collect();
    while let Some(Reverse((_, corner, ends @ [before, after]))) = queue.pop() {
        if !stays[corner] || links[corner] != ends {
            continue;
        }
        stays[corner] = false;
        (links[before][1], links[after][0]) = (after, before);
        if links[before][0] == after {
            break;
        }
        queue.extend(ends.into_iter().filter_map(|end| candidate(end, links[end])));
    }
    stays
}

/// How far from the segment between two corners the farthest corner between them lies.
fn shortcut_error(polygon: &[Spot], [first, last]: [usize; 2]) -> i128 {
    let (start, end) = (polygon[first], polygon[last]);
    let square = |from: Spot, to: Spot| products(from, to, to).0;
    let (mut aside, mut beyond) = (0, 0);
    for index in (first + 1..).map(|i| i % polygon.len()).take_while(|&i| i != last) {
        let spot = polygon[index];
        match products(start, end, spot) {
            (..0, _) => beyond = beyond.max(square(start, spot)),
            (along, _) if along > square(start, end) => beyond = beyond.max(square(end, spot)),
            (_, across) => aside = aside.max(across.abs()),
        }
    }
    (aside / square(start, end).isqrt()).max(beyond.isqrt())
}

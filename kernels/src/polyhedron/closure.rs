//! Whether a surface is closed: every stretch of edge is run as often one way as the other.

use super::{Point, Surface, refusal, step};
use crate::target::Refusal;

/// Refuses a surface that is open or wound inconsistently, and names an edge at fault.
pub fn check(surface: &Surface) -> Result<(), Refusal> {
    let runs = surface.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let edges = unbalanced(runs.map(|[a, b]| if a < b { ([a, b], 1) } else { ([b, a], -1) }));

    // Where an edge is matched by several shorter ones, those that remain cancel along their line:
    // as many start as end at each vertex.
    let ends = |ends: [u32; 2]| {
        let [from, to] = ends.map(|vertex| surface.vertices[vertex as usize]);
        let heading = lowest_terms(step(from, to));
        ends.map(|vertex| (vertex, heading))
    };
    let loose = unbalanced(edges.iter().flat_map(|&(edge, excess)| {
        let [start, end] = ends(edge);
        [(start, excess), (end, -excess)]
    }));
    let excess_at = |end| loose.binary_search_by_key(&end, |entry| entry.0).map(|at| loose[at].1);
    let faults = edges.iter().flat_map(|&(edge, _)| {
        ends(edge).into_iter().filter_map(move |end| Some((excess_at(end).ok()? % 2 == 0, edge)))
    });
    // Turning a triangle over changes a count by two, so an odd one means a hole.
    let Some((even, edge)) = faults.min() else { return Ok(()) };
    let [from, to] = edge.map(|vertex| surface.describe(vertex));
    Err(refusal(if even {
        format!("are wound inconsistently: two run the same way along the edge from {from} to {to}")
    } else {
        format!("make an open surface: the edge from {from} to {to} lacks a triangle on one side")
    }))
}

/// The keys whose counts do not add up to zero, in order, with their sums.
fn unbalanced<K: Copy + Ord>(counts: impl Iterator<Item = (K, i32)>) -> Vec<(K, i32)> {
    let mut counts: Vec<_> = counts.collect();
    counts.sort_unstable_by_key(|entry| entry.0);
    let sums =
        counts.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same.iter().map(|e| e.1).sum()));
    sums.filter(|&(_, sum)| sum != 0).collect()
}

/// The shortest whole vector that points the same way.
fn lowest_terms(vector: Point) -> Point {
    let divisor = vector.into_iter().fold(0, |mut a, mut b| {
        while b != 0 {
            (a, b) = (b, a % b);
        }
        i64::abs(a)
    });
    vector.map(|part| part / divisor)
}

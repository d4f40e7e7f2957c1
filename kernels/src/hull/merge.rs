//! Joins sides that lie in one plane but for rounding.
//!
//! Every vertex is measured against the plane of the side that a face grew from, so a gentle curve
//! is never flattened step by step. A face is accepted only if its ring is convex, because contacts
//! are clipped against its edges.

use super::exact::{UNIT_BITS, Unit, area, as_height, dot, ring_area};
use super::polytope::{Polytope, Rings, chain, turns};

/// How many tolerances are tried for a face, each half of the one before.
const TRIES: u8 = 4;
/// The cosine of 60°. A sliver may be steep and yet lie within the tolerance, but a face that took
/// in one much steeper could fold over itself.
const LEAST_COSINE: i128 = 1 << (2 * UNIT_BITS - 1);

/// `hull` with its sides joined wherever they are flat to a raw `tolerance`.
pub fn faces(hull: &Polytope, tolerance: i64) -> Polytope {
    let count = hull.sides.len();
    let mut region =
        Region { hull, taken: vec![false; count], sides: Vec::new(), border: Vec::new() };
    // A side does not repeat a try that failed with it inside, which would be quadratic.
    let mut failures = vec![0; count];
    let (mut rings, mut ring) = (Rings::default(), Vec::new());
    for seed in hull.by_size() {
        if region.taken[seed] {
            continue;
        }
        let joined = (failures[seed]..TRIES).any(|attempt| {
            region.grow(seed, as_height(tolerance) >> attempt);
            let accepted = chain(&mut region.border, &mut ring)
                && (region.sides.len() == 1 || is_convex(hull, &ring));
            if !accepted {
                for &side in &region.sides {
                    region.taken[side] = false;
                    failures[side] = failures[side].max(attempt + 1);
                }
            }
            accepted
        });
        region.taken[seed] = true;
        rings.push(if joined { &ring[..] } else { hull.ring(&hull.sides[seed]) }.iter().copied());
    }
    Polytope::from_rings(&hull.points, rings)
}

struct Region<'a> {
    hull: &'a Polytope,
    /// Whether each side is in this region or in a finished face.
    taken: Vec<bool>,
    sides: Vec<usize>,
    border: Vec<[u32; 2]>,
}

impl Region<'_> {
    /// Takes the free sides around `seed` that lie within `depth` of its plane.
    fn grow(&mut self, seed: usize, depth: i128) {
        let Self { hull, taken, sides, border } = self;
        let plane = &hull.sides[seed];
        let edges = |side: usize| {
            turns(hull.ring(&hull.sides[side])).map(|[_, a, b]| ([a, b], hull.across(a, b)))
        };
        let fits = |side: usize| {
            let side = &hull.sides[side];
            plane.normal.height(side.normal.0) > LEAST_COSINE
                && hull.ring(side).iter().all(|&v| hull.depth(plane, hull.point(v)) <= depth)
        };
        sides.clear();
        sides.push(seed);
        taken[seed] = true;
        let mut next = 0;
        while let Some(&side) = sides.get(next) {
            next += 1;
            for (_, across) in edges(side) {
                if !taken[across] && fits(across) {
                    taken[across] = true;
                    sides.push(across);
                }
            }
        }
        sides.sort_unstable();
        let all = sides.iter().flat_map(|&side| edges(side));
        border.clear();
        border.extend(all.filter(|(_, across)| sides.binary_search(across).is_err()).map(|e| e.0));
    }
}

fn is_convex(hull: &Polytope, ring: &[u32]) -> bool {
    let normal = Unit::of(ring_area(&hull.points, ring));
    turns(ring).all(|three| dot(area(three.map(|vertex| hull.point(vertex))), normal.0) > 0)
}

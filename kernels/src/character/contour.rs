//! The surface of a distance field near a capsule, as triangles, by marching tetrahedra.
//!
//! The lattice is the field's own, thinned where that is much finer than the capsule, so the
//! triangles are the same from wherever they are gathered.

use std::array::from_fn;
use std::cmp::Ordering;

use isostep_math::lanes::Vec3;
use isostep_math::{Distance, Float32, Offset};

use super::gather::{Frame, Gatherer, around};
use super::piece::Solid;
use super::{ZERO, unit};
use crate::convert::{float, metres, offset_vector, raw_distance};
use crate::target::Target;
use crate::triangles::Faces;
use crate::volume::Sdf;

/// Six tetrahedra that fill a cell. Bit `n` of a corner's number is its place along axis `n`.
const TETRAHEDRA: [[usize; 4]; 6] =
    [[0, 1, 3, 7], [0, 1, 5, 7], [0, 2, 3, 7], [0, 2, 6, 7], [0, 4, 5, 7], [0, 4, 6, 7]];

pub(super) fn gather(gatherer: &mut Gatherer<'_>, frame: &Frame, sdf: &Sdf) {
    // To a buried capsule, triangles would be a cage. A ball at the way out stands for the solid.
    if let Some(hit) = sdf.closest(frame.origin, Distance::ZERO) {
        let (radius, parting) =
            (gatherer.grain - metres(hit.distance.raw()), frame.axes * hit.normal);
        let centre = frame.axes * offset_vector(hit.point - frame.origin) - parting * radius;
        let ball = Solid::Pillar { centre, half: ZERO, radius, parting };
        return gatherer.push(frame, [0, 0], ball, around(centre, Vec3::all(radius)));
    }
    let (voxel, counts) = (sdf.voxel(), sdf.counts().map(|count| count as i64));
    let thinning = (raw_distance(gatherer.grain) / voxel).max(1);
    // Nodes -1 and `last + 1` lie on the border too, and are outside. That closes the solid there.
    let last = counts.map(|count| (count - 2) / thinning + 1);
    let node = |at: [i64; 3]| {
        let index: [i64; 3] = from_fn(|axis| (at[axis] * thinning).clamp(0, counts[axis] - 1));
        let sample =
            sdf.samples()[(index[0] + counts[0] * (index[1] + counts[1] * index[2])) as usize];
        let outside = (0..3).any(|axis| at[axis] < 0 || at[axis] > last[axis]);
        (index, if outside { sample.max(metres(voxel)) } else { sample })
    };
    let cells = |axis: usize| {
        let middle = (frame.centre - sdf.first_sample()).raw()[axis];
        let cell = |raw: i64| raw.div_euclid(voxel * thinning);
        let half = frame.half.raw()[axis];
        cell(middle - half).max(-1)..=cell(middle + half).min(last[axis])
    };
    let mut number = 0;
    for (k, j) in cells(2).flat_map(|k| cells(1).map(move |j| (k, j))) {
        for i in cells(0) {
            let nodes: [_; 8] =
                from_fn(|n| n as i64).map(|n| node([i + n % 2, j + n / 2 % 2, k + n / 4]));
            if nodes.iter().all(|node| (node.1 < ZERO) == (nodes[0].1 < ZERO)) {
                continue;
            }
            let corners = nodes.map(|(index, value)| {
                (
                    frame.place(sdf.first_sample() + Offset::from_raw(index.map(|i| i * voxel))),
                    value,
                )
            });
            for tetrahedron in TETRAHEDRA {
                cut(tetrahedron.map(|corner| corners[corner]), |faces| {
                    gatherer.triangle(frame, [0, number], faces, true);
                    number += 1;
                });
            }
        }
    }
}

/// The triangles, facing outwards, in which the zero of a linear field crosses a tetrahedron.
fn cut(mut corners: [(Vec3, Float32); 4], mut found: impl FnMut(Faces<Float32>)) {
    /// A triangle with less than this area, in square metres, has no direction to trust.
    const SPECK: Float32 = float(1e-8);
    corners.sort_by(|a, b| a.1.partial_cmp(&b.1).unwrap_or(Ordering::Equal));
    let crossing = |inner: usize, outer: usize| {
        let ((from, below), (to, above)) = (corners[inner], corners[outer]);
        from + (to - from) * (below / (below - above))
    };
    let mut triangle = |[a, mut b, mut c]: [Vec3; 3]| {
        if (b - a).cross(c - a).dot(corners[3].0 - corners[0].0) < ZERO {
            (b, c) = (c, b);
        }
        let area = (b - a).cross(c - a);
        if let Some(normal) = unit(area * float(1e3)).filter(|_| area.length() > SPECK) {
            found(Faces { corners: [a, b, c], normal });
        }
    };
    match corners.iter().filter(|corner| corner.1 < ZERO).count() {
        1 => triangle([crossing(0, 1), crossing(0, 2), crossing(0, 3)]),
        2 => {
            triangle([crossing(0, 2), crossing(0, 3), crossing(1, 3)]);
            triangle([crossing(0, 2), crossing(1, 3), crossing(1, 2)]);
        }
        3 => triangle([crossing(0, 3), crossing(1, 3), crossing(2, 3)]),
        _ => {}
    }
}

//! Two boxes: fifteen separating axes in lanes, then a clipped face or a crossing of edges.

use isostep_math::Float32;
use isostep_math::lanes::{Float32x4, Lanes, Mat3, Quat, Vec3};

use super::clip::Polygon;
use super::round::Segments;
use super::{PairLanes, Patch, ShapePair, by_lane, side};
use crate::convert::float;

/// Axes are numbered: the first box's faces, the second's, then `EDGES + 3i + j` for the first
/// box's edge `i` crossed with the second's edge `j`.
const EDGES: usize = 6;

/// Returns for each lane `[axis, separation, ..]` of the axis that parts the boxes best, and which
/// lanes are within their margin.
#[inline(always)]
pub(super) fn separating_axes<L: Lanes>(pair: &PairLanes<L>) -> ([Float32x4; 8], L::Mask) {
    let frame = pair.rotations[0].to_matrix();
    let second = (pair.rotations[0].conjugate() * pair.rotations[1]).to_matrix();
    let offset = frame.transpose_mul(pair.offset);
    let ([first_half, second_half], spread) = (pair.cores, second.abs());
    let on_first = offset.abs() - first_half - spread * second_half;
    let on_second =
        second.transpose_mul(offset).abs() - second_half - spread.transpose_mul(first_half);

    // A later group of axes must win by this much, so that rounding cannot flip a resting pair.
    let thinnest = second_half.x.min(second_half.y).min(second_half.z);
    let preference = (thinnest * L::of(1e-3)).min(L::of(2e-4));
    let mut best = Best { axis: L::of(1.0), separation: on_first.y, score: on_first.y };
    best.offer(0, on_first.x, L::zero());
    best.offer(2, on_first.z, L::zero());
    for (j, separation) in on_second.to_array().into_iter().enumerate() {
        best.offer(3 + j, separation, preference);
    }
    let (offset, first_half, second_half) =
        (offset.to_array(), first_half.to_array(), second_half.to_array());
    let r = [second.x.to_array(), second.y.to_array(), second.z.to_array()];
    for i in 0..3 {
        let (i1, i2) = ((i + 1) % 3, (i + 2) % 3);
        for j in 0..3 {
            let (j1, j2) = ((j + 1) % 3, (j + 2) % 3);
            let apart = (offset[i2] * r[j][i1] - offset[i1] * r[j][i2]).abs()
                - (first_half[i1] * r[j][i2].abs() + first_half[i2] * r[j][i1].abs())
                - (second_half[j1] * r[j2][i].abs() + second_half[j2] * r[j1][i].abs());
            // Nearly parallel edges give no direction, and the faces cover them.
            let sine = (r[j][i1] * r[j][i1] + r[j][i2] * r[j][i2]).sqrt();
            let separation = L::select(L::of(5e-3).less(sine), apart / sine, L::of(-1e30));
            best.offer(EDGES + 3 * i + j, separation, preference + preference);
        }
    }
    let chunks = by_lane(Vec3::new(best.axis, best.separation, L::zero()), L::zero());
    (chunks, best.separation.less_equal(pair.margin))
}

struct Best<L> {
    axis: L,
    separation: L,
    score: L,
}

impl<L: Lanes> Best<L> {
    #[inline(always)]
    fn offer(&mut self, axis: usize, separation: L, handicap: L) {
        let better = self.score.less(separation - handicap);
        self.axis = L::select(better, L::splat(Float32::from_i32(axis as i32)), self.axis);
        self.separation = L::select(better, separation, self.separation);
        self.score = L::select(better, separation - handicap, self.score);
    }
}

/// A box around the second one's centre, in world axes.
#[derive(Clone, Copy)]
struct Placed {
    centre: Vec3,
    axes: [Vec3; 3],
    half: [Float32; 3],
}

impl Placed {
    /// The face most nearly along `direction`, and the cosine with its axis.
    fn facing(&self, direction: Vec3) -> (usize, Float32) {
        let cosines = self.axes.map(|axis| axis.dot(direction));
        let face =
            (1..3).fold(0, |best, i| if cosines[i].abs() > cosines[best].abs() { i } else { best });
        (face, cosines[face])
    }

    /// The middle of the edge along `axis` that lies farthest in `direction`.
    fn edge(&self, axis: usize, direction: Vec3) -> Vec3 {
        [(axis + 1) % 3, (axis + 2) % 3].into_iter().fold(self.centre, |point, i| {
            point + self.axes[i] * (self.half[i] * side(self.axes[i].dot(direction)))
        })
    }
}

/// The patch along the axis that [`separating_axes`] chose.
pub(super) fn patch(pair: &ShapePair, choice: Float32x4) -> Patch {
    /// Edges that cross within 8° of a face are about to lie flat on it, and need its points.
    const NEARLY_FLAT: Float32 = float(0.99);
    let [axis, separation, ..] = choice.to_array();
    let axis = axis.round_to_i32() as usize;
    let offset = Vec3::from(pair.offset);
    let boxes = [0, 1].map(|i| Placed {
        centre: if i == 0 { -offset } else { Vec3::zero() },
        axes: Quat::from(pair.rotations[i]).to_matrix().columns(),
        half: pair.extents[i].core().to_array(),
    });
    if axis < EDGES {
        let direction = boxes[axis / 3].axes[axis % 3];
        return face_patch(&boxes, axis, direction * side(direction.dot(offset)), pair.margin());
    }

    let (i, j) = ((axis - EDGES) / 3, (axis - EDGES) % 3);
    let (first, second) = (boxes[0].axes[i], boxes[1].axes[j]);
    let across = first.cross(second);
    let normal = across * (side(across.dot(offset)) / across.length());
    let faces = boxes.map(|placed| placed.facing(normal));
    let flatter = usize::from(faces[1].1.abs() > faces[0].1.abs());
    if faces[flatter].1.abs() > NEARLY_FLAT {
        let patch = face_patch(&boxes, 3 * flatter + faces[flatter].0, normal, pair.margin());
        if patch.count > 0 {
            return patch;
        }
    }
    let middle = boxes[1].edge(j, -normal);
    let offset = middle - boxes[0].edge(i, normal);
    let edges = Segments {
        offset,
        first,
        second,
        first_half: boxes[0].half[i],
        second_half: boxes[1].half[j],
    };
    let (s, t) = edges.closest();
    let mut patch = Patch::new(normal);
    // Boxes that are apart can have their edges' lines cross far beyond the edges themselves.
    if separation <= Float32::ZERO || (offset + second * t - first * s).length() <= pair.margin() {
        patch.offer((middle + second * t).with(separation), pair.margin());
    }
    patch
}

/// Clips the other box's nearest face against the sides of face `axis`.
fn face_patch(boxes: &[Placed; 2], axis: usize, normal: Vec3, margin: Float32) -> Patch {
    let (owner, face) = (axis / 3, axis % 3);
    let (reference, incident) = (&boxes[owner], &boxes[1 - owner]);
    let cosine = reference.axes[face].dot(if owner == 0 { normal } else { -normal });
    let (across, along) = ((face + 1) % 3, (face + 2) % 3);
    let frame = Mat3 {
        x: reference.axes[across],
        y: reference.axes[along],
        z: reference.axes[face] * side(cosine),
    };

    // In the reference face's frame, where z is the height above that face.
    let (nearest, facing) = incident.facing(frame.z);
    let arm = |i: usize| frame.transpose_mul(incident.axes[i % 3]) * incident.half[i % 3];
    let mut middle =
        frame.transpose_mul(incident.centre - reference.centre) - arm(nearest) * side(facing);
    middle.z -= reference.half[face];
    let (u, v) = (arm(nearest + 1), arm(nearest + 2));
    let mut polygon =
        Polygon::new([middle + u + v, middle - u + v, middle - u - v, middle + u - v]);
    polygon.clip_to(reference.half[across], reference.half[along]);

    let mut patch = Patch::new(normal);
    patch.clearance = polygon.drop_above(margin);
    polygon.reduce_to_four();
    for &point in polygon.points() {
        let height = if owner == 0 { point.z } else { Float32::ZERO };
        let on_second = frame * Vec3::new(point.x, point.y, reference.half[face] + height);
        patch.offer((reference.centre + on_second).with(point.z * cosine.abs()), margin);
    }
    patch
}

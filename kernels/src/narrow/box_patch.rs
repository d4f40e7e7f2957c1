//! The points of two boxes along a separating axis: a clipped face, or a crossing of edges.
//!
//! Boxes that touch or overlap always get a point. Boxes that are apart get none if they are
//! closest at a corner or along parallel edges and neither lies over the other's face.

use isostep_math::Float32;
use isostep_math::lanes::{Float32x4, Mat3, Quat, Vec3};

use super::box_box::{EDGES, relative};
use super::clip::Polygon;
use super::round::Segments;
use super::{Patch, ShapePair, preference, side, unit};
use crate::convert::float;

/// The patch along the axes that [`separating_axes`](super::box_box::separating_axes) chose.
pub(super) fn patch(pair: &ShapePair, choice: Float32x4) -> Patch {
    let [preferred, separation, widest, widest_separation] = choice.to_array();
    let boxes = Boxes::of(pair);
    let patch = boxes.along(preferred, separation, pair.margin());
    if preferred == widest || boxes.reaches(&patch, widest_separation) {
        return patch;
    }
    // The preferred face lost by a hair, and yet the boxes are closest beyond its sides. Only
    // edges that truly cross may overrule it, or a box would catch on a ledge that it falls past.
    let farthest = widest_separation * float(1.01) + boxes.rounding;
    let other = boxes.along(widest, widest_separation, farthest);
    if other.least() < patch.least() { other } else { patch }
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

struct Boxes<'a> {
    pair: &'a ShapePair,
    placed: [Placed; 2],
    /// How far rounding may have moved a corner, in metres.
    rounding: Float32,
    preference: Float32,
}

impl<'a> Boxes<'a> {
    #[inline(always)]
    fn of(pair: &'a ShapePair) -> Self {
        let placed = [0, 1].map(|i| Placed {
            centre: if i == 0 { -Vec3::from(pair.offset) } else { Vec3::zero() },
            axes: Quat::from(pair.rotations[i]).to_matrix().columns(),
            half: pair.extents[i].core().to_array(),
        });
        let [first, second] = pair.extents;
        let rounding = (first.core() + second.core()).dot(Vec3::all(float(1.5e-6)));
        Self { pair, placed, rounding, preference: preference(second.inner_radius()) }
    }

    /// Whether the patch has a point as low as `separation`, but for the largest handicap.
    fn reaches(&self, patch: &Patch, separation: Float32) -> bool {
        patch.least() <= separation + (self.preference + self.preference + self.rounding)
    }

    /// Edges that are more than `farthest` apart give no point.
    fn along(&self, axis: Float32, separation: Float32, farthest: Float32) -> Patch {
        let axis = axis.round_to_i32() as usize;
        if axis >= EDGES {
            return self.edge_patch((axis - EDGES) / 3, (axis - EDGES) % 3, separation, farthest);
        }
        let direction = self.placed[axis / 3].axes[axis % 3];
        self.face_patch(axis, direction * side(direction.dot(self.pair.offset.into())))
    }

    /// The first box's edge `i` crosses the second's edge `j`.
    fn edge_patch(&self, i: usize, j: usize, separation: Float32, farthest: Float32) -> Patch {
        /// Edges that cross within 8° of a face are about to lie flat on it, and need its points.
        const NEARLY_FLAT: Float32 = float(0.99);
        let ([first, second], margin) = (&self.placed, self.pair.margin());
        // Near parallel, only the very numbers that were tested give the same direction.
        let (axes, offset) = relative(self.pair.rotations.map(Quat::from), self.pair.offset.into());
        let across = unit(i).cross(axes.columns()[j]);
        let [x, y, z] = first.axes;
        let normal = Mat3 { x, y, z } * (across * (side(across.dot(offset)) / across.length()));

        let faces = [first.facing(normal), second.facing(normal)];
        let flatter = usize::from(faces[1].1.abs() > faces[0].1.abs());
        let mut patch = Patch::new(normal);
        if faces[flatter].1.abs() > NEARLY_FLAT {
            patch = self.face_patch(3 * flatter + faces[flatter].0, normal);
            if self.reaches(&patch, separation) {
                return patch;
            }
        }

        // The edges are moved together along the normal, so that their lines meet.
        let middle = second.edge(j, -normal);
        let edges = Segments {
            offset: middle - first.edge(i, normal) - normal * separation,
            first: first.axes[i],
            second: second.axes[j],
            first_half: first.half[i],
            second_half: second.half[j],
        };
        let (s, t) = edges.closest();
        // Boxes that are apart can have their edges' lines cross far beyond the edges themselves.
        let distance = (edges.between(s, t) + normal * separation).length();
        if separation <= Float32::ZERO || distance <= farthest {
            patch.insist((middle + edges.second * t).with(separation), margin);
        }
        patch
    }

    /// Clips the other box's nearest face against the sides of face `axis`.
    fn face_patch(&self, axis: usize, normal: Vec3) -> Patch {
        let (owner, face, margin) = (axis / 3, axis % 3, self.pair.margin());
        let (reference, incident) = (&self.placed[owner], &self.placed[1 - owner]);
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
        // Flush faces overhang by rounding alone, and cutting that off would double their corners.
        polygon
            .clip_to(reference.half[across] + self.rounding, reference.half[along] + self.rounding);

        let mut patch = Patch::new(normal);
        patch.clearance = polygon.drop_above(margin);
        polygon.reduce_to_four(self.preference.max(self.rounding), self.rounding);
        for &point in polygon.points() {
            let height = if owner == 0 { point.z } else { Float32::ZERO };
            let on_second = frame * Vec3::new(point.x, point.y, reference.half[face] + height);
            patch.offer((reference.centre + on_second).with(point.z * cosine.abs()), margin);
        }
        patch
    }
}

//! Taking a target and a probe from fixed point to floats that are small around their contact.

use isostep_math::lanes::{Backend, Float32x4, Quat, Vec3};
use isostep_math::{Float32, Offset, Rotation};

use super::touch::{contact, landing};
use super::{Convex, Posed, UP, ZERO, direction_of, touch};
use crate::convert::{float, offset_vector, rotation_quat, vector_offset};
use crate::narrow::{LARGE_BOX, Patch, Routine, ShapePair, Touch, collide_one, window};
use crate::shape::{Extents, Kind};
use crate::target::{Approach, Probe};

/// A convex target.
#[derive(Clone, Copy)]
pub(super) struct Solid<'a> {
    pub shape: Convex<'a>,
    /// The exact half extents of its bounding box.
    pub half: Offset,
}

/// A target and a probe, in the target's axes.
pub(super) struct Placed<'a> {
    pub shapes: [Posed<'a>; 2],
    /// The point of the target's frame from which they are measured.
    pub origin: Offset,
    rotation: Quat,
}

/// The part of a box within `reach` of its nearest point to `offset`, and the way to `offset` from
/// the centre of that part.
fn part_near(
    half: Offset,
    rotation: Rotation,
    offset: Offset,
    reach: Float32,
) -> (Convex<'static>, Vec3) {
    // Seen from afar, a small part would not fix the direction of the whole box's faces and edges.
    let beyond = offset_vector(rotation.inverse().rotate(offset)).abs() - offset_vector(half);
    let reach = reach.max(beyond.x).max(beyond.y).max(beyond.z).max(float(1e-3));
    let (extents, offset) = window(half, rotation, offset, reach);
    (Convex::Box { half: extents.core() }, offset)
}

impl<'a> Placed<'a> {
    /// If the larger shape is a large box, only the part of it that matters within `margin` of the
    /// smaller is kept.
    #[inline]
    pub fn new(target: &Solid<'a>, probe: &Probe<'a>, margin: Float32) -> Self {
        let rotation = rotation_quat(probe.rotation);
        let mut first = Posed::upright(target.shape, -offset_vector(probe.centre));
        let mut second =
            Posed { shape: probe.shape, centre: Vec3::zero(), axes: rotation.to_matrix() };
        let sizes = [target.shape.outer_radius(), probe.shape.outer_radius()];
        let mut origin = probe.centre;
        match (target.shape, probe.shape) {
            (Convex::Box { .. }, _) if sizes[0] > LARGE_BOX && sizes[0] >= sizes[1] => {
                let (part, offset) =
                    part_near(target.half, Rotation::IDENTITY, probe.centre, sizes[1] + margin);
                (first.shape, first.centre) = (part, -offset);
            }
            (_, Convex::Box { half }) if sizes[1] > LARGE_BOX && sizes[1] > sizes[0] => {
                let (part, offset) = part_near(
                    vector_offset(half),
                    probe.rotation,
                    -probe.centre,
                    sizes[0] + margin,
                );
                (second.shape, second.centre) = (part, -offset);
                (first.centre, origin) = (Vec3::zero(), Offset::ZERO);
            }
            _ => {}
        }
        Self { shapes: [first, second], origin, rotation }
    }

    /// Their contact, measured from the centre of the second shape as it is placed.
    pub fn touch(&self, approach: &Approach) -> Option<Touch> {
        let [first, second] = &self.shapes;
        let (Some(lower), Some(upper)) = (basic(first.shape), basic(second.shape)) else {
            return touch(first, second, approach);
        };
        // Only the general manifold gives a face or a side enough points to rest on a dome.
        if lower.1.radius() > upper.1.outer_radius() && upper.0 != Kind::Sphere {
            return touch(first, second, approach);
        }
        let radii = lower.1.radius() + upper.1.radius();
        landing(approach, radii, |moved, margin, hint| {
            let offset = second.centre + moved - first.centre;
            let rotations = [Quat::identity().into(), self.rotation.into()];
            let patch = by_routine([lower, upper], rotations, offset, margin, hint);
            // Separating axes give the depth of two boxes, and only a bound on their distance.
            let boxes = lower.0 == Kind::Box && upper.0 == Kind::Box;
            if boxes && patch.is_none_or(|patch| patch.least() > ZERO) {
                return contact(first, &second.moved(moved), margin, hint);
            }
            patch
        })
    }
}

/// The terms in which the narrow phase takes a sphere, a capsule or a box.
fn basic(shape: Convex<'_>) -> Option<(Kind, Extents)> {
    let (kind, core) = match shape {
        Convex::Sphere { .. } => (Kind::Sphere, Vec3::zero()),
        Convex::Capsule { half_height, .. } => (Kind::Capsule, UP * half_height),
        Convex::Box { half } => (Kind::Box, half),
        _ => return None,
    };
    Some((kind, Extents(core.with(shape.radius()))))
}

/// The patch that the narrow phase gives, in either order of kinds.
fn by_routine(
    [first, second]: [(Kind, Extents); 2],
    rotations: [Float32x4; 2],
    offset: Vec3,
    margin: Float32,
    hint: Vec3,
) -> Option<Patch> {
    if first.0 < second.0 {
        let rotations = [rotations[1], rotations[0]];
        let mut patch = by_routine([second, first], rotations, -offset, margin, -hint)?;
        for point in &mut patch.points[..patch.count] {
            *point -= (patch.normal * point.to_array()[3] + offset).with(ZERO);
        }
        patch.normal = -patch.normal;
        return Some(patch);
    }
    let hint = direction_of(hint).unwrap_or(UP);
    // Every face ties for a shape at a box's centre, and a nudge lets the hint choose among them.
    let nudge = (second.1.inner_radius() * float(1e-3)).min(float(1e-5));
    let offset = if first.0 == Kind::Box && offset == Vec3::zero() { hint * nudge } else { offset };
    let pair = ShapePair { offset: offset.with(margin), rotations, extents: [first.1, second.1] };
    collide_one(Backend::FOUR, Routine::of(first.0, second.0), &pair, hint)
}

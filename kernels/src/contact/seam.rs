//! Telling a seam between flush shapes from a real edge, and laying a contact flat across it.

use isostep_math::lanes::{Float32x4, Vec3};
use isostep_math::{Distance, Float32, Offset, Position};

use super::{Impulses, Manifold, Reference};
use crate::convert::{canonical, float, metres, offset_vector, raw_distance, rotation_quat};
use crate::form::{Form, Placed};
use crate::narrow::FAR;
use crate::shape::Kind;

/// Surfaces that differ by less than this, in metres, are flush.
const FLUSH: Float32 = float(1e-3);
/// For a small body it is this share of its thickness.
const FLUSH_SHARE: Float32 = float(0.02);
/// How much of a box around the point is looked at, in metres. Over the whole of a floor, the least
/// tilt of a normal would count as a step.
const NEIGHBOURHOOD: Float32 = float(0.25);

/// Where a contact is on a shape that does not yield.
pub struct Face<'a> {
    shape: Placed<'a>,
    /// On its surface, in its own frame.
    point: Offset,
    normal: Vec3,
}

impl<'a> Face<'a> {
    /// For a contact with `normal`, out of the shape, whose centre is within `reach` of the surface.
    pub fn new(shape: Placed<'a>, centre: Position, normal: Vec3, reach: Float32) -> Self {
        let (centre, reach) =
            (shape.pose.to_local(centre), Distance::from_raw(raw_distance(reach)));
        let point = shape.form.target().closest(centre, reach).map_or(centre, |hit| hit.point);
        Self { shape, point, normal }
    }

    /// How far from this face's plane `other` rises to, if a body of inner radius `size` would find
    /// the two flush.
    pub fn flush_step(&self, other: &Self, size: Float32) -> Option<Float32> {
        let [from, to] = [self, other].map(|face| face.shape.pose.to_world(face.point));
        let step = offset_vector(to - from).dot(self.normal) + other.rise(self.normal)?;
        Some(step.abs()).filter(|&step| step <= FLUSH.min(size * FLUSH_SHARE))
    }

    fn rise(&self, up: Vec3) -> Option<Float32> {
        let (Placed { form, pose }, point) = (self.shape, self.point);
        let up = rotation_quat(pose.rotation).conjugate().rotate(up);
        match form {
            Form::Primitive(geometry) if geometry.kind == Kind::Box => {
                let (half, point, most) =
                    (geometry.core.raw(), point.raw(), raw_distance(NEIGHBOURHOOD));
                let room = [0, 1, 2].map(|axis| {
                    let rises = up.to_array()[axis] > Float32::ZERO;
                    metres((half[axis] + if rises { -point[axis] } else { point[axis] }).min(most))
                });
                Some(up.abs().dot(room.into()))
            }
            _ => form.target().rise(point, up),
        }
    }
}

/// The smallest of a manifold's gaps.
#[inline]
pub fn least_gap(manifold: &Manifold) -> Float32 {
    manifold.gaps.to_array().into_iter().fold(FAR, Float32::min)
}

/// Gives a contact another normal. Its points stay where they are on side `b`'s core and keep their
/// gaps, so it touches no sooner than it would have.
pub fn turn_normal(
    manifold: &mut Manifold,
    reference: &mut Reference,
    impulses: &mut Impulses,
    normal: Vec3,
) {
    let old = Vec3::from(manifold.normal);
    let ([first, second], [new_first, new_second]) = (old.tangents(), normal.tangents());
    let offsets: Vec3<Float32x4> =
        Vec3::splat(second) * manifold.arms[0] - Vec3::splat(first) * manifold.arms[1];
    manifold.arms = [offsets.dot(Vec3::splat(new_second)), -offsets.dot(Vec3::splat(new_first))];
    manifold.normal = normal.with(manifold.normal.to_array()[3]);

    // After a wider turn a ball's point is too far off to act, and a roller's would leave it.
    if old.dot(normal) > float(0.8) {
        let around = ((old - normal) * reference.extents.to_array()[3]).with(Float32::ZERO);
        manifold.levers[1] += around;
        reference.levers[1] += around;
    }
    let [along_first, along_second, twist, flags] = impulses.friction.to_array();
    let friction = first * along_first + second * along_second;
    let turned = Vec3::new(friction.dot(new_first), friction.dot(new_second), twist);
    impulses.friction = canonical(turned.with(flags));
}

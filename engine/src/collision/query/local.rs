//! Putting a question to one shape in its own frame, and bringing the answer back to the world.

use std::array::from_fn;

use isostep_kernels::convert::{
    RAW_PER_ROTATION, RAW_PER_UNIT, UNIT_PER_RAW, float, rate_chunk, rotation_quat,
};
use isostep_kernels::shape::Geometry;
use isostep_kernels::target::{self, Probe, Ray};
use isostep_math::lanes::{Float32x4, Lanes, Vec3};
use isostep_math::{Direction, Distance, Float32, Offset, Pose, Rotation};

use super::Hit;
use super::def::{Kind, Question, Solid};
use crate::ShapeId;
use crate::collision::Shape;
use crate::collision::path::{clip, travel};

const METRE: i64 = 1 << 20;
/// Within twice this raw distance of a shape's centre, floats hold every raw unit.
const SMALL: i64 = 8 * METRE;
/// Beyond this a distance is measured again in fixed point, as a float's steps pass 0.03 mm.
const LONG: i64 = 256 * METRE;
/// The farthest from its box that a shape is asked about.
const FARTHEST: i64 = 200_000 * METRE;

/// A hit before it is brought back to the world, which only the wanted ones are.
#[derive(Clone, Copy)]
pub(super) struct Found {
    pub slot: u32,
    /// In raw units, from the query's origin.
    pub distance: i64,
    local: target::Hit,
}

/// The half extents of a shape's box in its own frame.
#[inline]
fn half_extents(geometry: &Geometry) -> [i64; 3] {
    geometry.core.raw().map(|core| core + geometry.radius)
}

/// A box around a shape that a ball of radius `grow` is clear of when its centre is outside, and
/// the radius of a ball around that box.
#[inline]
fn envelope(geometry: &Geometry, grow: i64) -> (Offset, i64) {
    let half = half_extents(geometry);
    // 4 mm and 15 millionths of the size are far more than any routine's error, so a path that is
    // cut short here never seems to start on the surface.
    let margin = (1 << 12) + ((half[0] + half[1] + half[2] + grow) >> 16);
    let half = half.map(|half| half + grow + margin);
    (Offset::from_raw(half), half[0] + half[1] + half[2])
}

#[inline]
fn within(point: Offset, half: [i64; 3]) -> bool {
    (0..3).fold(true, |all, axis| all & (point.raw()[axis].abs() <= half[axis]))
}

/// Turns vectors in floats. A stored rotation may be some millionths from unit length, which is
/// divided out to first order.
#[inline]
fn turning(rotation: Rotation) -> impl Fn(Vec3) -> Vec3 {
    let quat = rotation_quat(rotation);
    let scale = float(2.0) - (quat.v.length_squared() + quat.w * quat.w);
    move |vector| vector + quat.sweep(vector) * scale
}

#[inline]
fn rounded(vector: Vec3, scale: Float32) -> [i32; 3] {
    let [x, y, z, _] = (vector.with(Float32::ZERO) * Float32x4::splat(scale)).round_to_i32();
    [x, y, z]
}

/// The direction of a float vector of about unit length.
#[inline]
fn direction_of(unit: Vec3) -> Direction {
    let raw = rounded(unit, RAW_PER_ROTATION).map(i64::from);
    let squared: i128 = raw.iter().map(|&part| i128::from(part * part)).sum();
    let excess = (squared >> 30) as i64 - (1 << 30);
    // One Newton step leaves the square of the excess, which is then under half a step.
    if excess.abs() < 1 << 14 {
        return Direction::from_raw(
            raw.map(|part| (part - ((part * excess + (1 << 30)) >> 31)) as i32),
        );
    }
    Offset::from_raw(raw).direction().unwrap_or(Direction::Y)
}

impl Question<'_> {
    /// The hit on one shape. It may be left out if it is farther than `wanted`, but is otherwise the
    /// same whatever that is.
    #[inline]
    pub fn ask(&self, slot: u32, shape: &Shape, pose: &Pose, wanted: i64) -> Option<Found> {
        let (distance, local) = match self.kind {
            Kind::Ray => self.ray(shape, pose, wanted),
            Kind::Cast(solid) => self.cast(solid, shape, pose, wanted),
            Kind::Overlap(solid) => self.overlap(solid, shape, pose),
            Kind::Point => self.closest(shape, pose, 0).map(|(_, local)| (0, local)),
            Kind::Closest => self.closest(shape, pose, wanted),
        }?;
        (distance <= wanted).then_some(Found { slot, distance, local })
    }

    /// The path's start in world axes, moved up to a ball around a shape, and the distance skipped.
    #[inline]
    fn approach(&self, pose: &Pose, radius: i64, wanted: i64) -> Option<(Offset, i64)> {
        let (start, skipped) = self.path.approach(self.path.origin - pose.position, radius);
        (within(start, [2 * radius; 3]) && skipped <= wanted).then_some((start, skipped))
    }

    /// The part of the path inside a shape's envelope, in its frame, and the distance to that part.
    fn clipped(&self, shape: &Shape, pose: &Pose, grow: i64, wanted: i64) -> Option<(Ray, i64)> {
        let (half, radius) = envelope(&shape.geometry, grow);
        let (mut start, skipped) = self.approach(pose, radius, wanted)?;
        let mut direction = self.path.direction;
        if pose.rotation != Rotation::IDENTITY {
            let inward = pose.rotation.inverse();
            (start, direction) = (inward * start, inward * direction);
        }
        let [enter, leave] = clip(start, direction, half)?;
        let limit = Distance::from_raw(leave.min(self.path.length - skipped) - enter);
        let ray = Ray { origin: start + travel(direction, enter), direction, limit };
        (skipped + enter <= wanted).then_some((ray, skipped + enter))
    }

    #[inline]
    fn ray(&self, shape: &Shape, pose: &Pose, wanted: i64) -> Option<(i64, target::Hit)> {
        let (_, radius) = envelope(&shape.geometry, 0);
        // Triangles need the exact turn, so that a ray through a vertex on a border still hits.
        let (ray, skipped) = if radius <= SMALL && !shape.is_surface() {
            let (start, skipped) = self.approach(pose, radius, wanted)?;
            let inward = turning(pose.rotation.inverse());
            let start = rate_chunk(start.raw().map(|raw| raw as i32), UNIT_PER_RAW).into();
            let ray = Ray {
                origin: Offset::from_raw(rounded(inward(start), RAW_PER_UNIT).map(i64::from)),
                direction: direction_of(inward(self.path.heading)),
                limit: Distance::from_raw((self.path.length - skipped).min(3 * radius)),
            };
            (ray, skipped)
        } else {
            let (mut ray, skipped) = self.clipped(shape, pose, 0, wanted)?;
            // Rays meet triangles exactly, so a shorter one finds the same hit or none.
            if shape.is_surface() {
                ray.limit = ray.limit.min(Distance::from_raw(wanted - skipped));
            }
            (ray, skipped)
        };
        let local = shape.form().target().ray(&ray)?;
        Some((skipped + local.distance.raw(), local))
    }

    fn cast(
        &self,
        solid: &Solid<'_>,
        shape: &Shape,
        pose: &Pose,
        wanted: i64,
    ) -> Option<(i64, target::Hit)> {
        let (ray, skipped) = self.clipped(shape, pose, solid.radius, wanted)?;
        let probe = solid.probe(ray.origin, pose);
        let local = shape.form().target().cast(&probe, ray.direction, ray.limit)?;
        Some((skipped + local.distance.raw(), local))
    }

    fn overlap(&self, solid: &Solid<'_>, shape: &Shape, pose: &Pose) -> Option<(i64, target::Hit)> {
        let (half, _) = envelope(&shape.geometry, solid.radius);
        let point = Some(pose.to_local(self.path.origin)).filter(|&at| within(at, half.raw()))?;
        let part = shape.form().target().overlap(&solid.probe(point, pose))?;
        Some((0, target::Hit { distance: Distance::ZERO, point, normal: Vec3::zero(), part }))
    }

    fn closest(&self, shape: &Shape, pose: &Pose, wanted: i64) -> Option<(i64, target::Hit)> {
        let (point, half) = (pose.to_local(self.path.origin), half_extents(&shape.geometry));
        let on_box = Offset::from_raw(from_fn(|i| point.raw()[i].clamp(-half[i], half[i])));
        let gap = Some((point - on_box).length().raw()).filter(|&gap| gap <= wanted)?;
        let from = if gap > FARTHEST {
            on_box + travel((point - on_box).direction()?, FARTHEST)
        } else {
            point
        };
        // Every point of the shape is within the gap and the box's diagonal. The margin leaves it to
        // the distance worked out below to say what is in range.
        let enough = gap.min(FARTHEST) + 2 * envelope(&shape.geometry, 0).1;
        let margin = if self.path.length > LONG { self.path.length >> 20 } else { 0 };
        let limit = Distance::from_raw(enough.min(self.path.length + margin));
        let local = shape.form().target().closest(from, limit)?;
        let distance = match local.distance.raw() {
            distance if distance > LONG => (point - local.point).length().raw(),
            distance => distance,
        };
        // A field's samples may understate a distance, and the index would not have expected that.
        let distance = if gap > 0 { distance.max(gap) } else { distance };
        (distance <= wanted).then_some((distance, local))
    }

    #[inline]
    pub fn report(&self, shape: ShapeId, pose: &Pose, found: &Found) -> Hit {
        let (path, Found { distance, local, .. }) = (&self.path, found);
        let normal = || direction_of(turning(pose.rotation)(local.normal));
        let (point, normal) = match self.kind {
            Kind::Overlap(_) | Kind::Point => (path.origin, Direction::ZERO),
            Kind::Ray | Kind::Cast(_) if *distance == 0 => (path.origin, -path.direction),
            Kind::Ray => (path.origin + travel(path.direction, *distance), normal()),
            Kind::Cast(_) | Kind::Closest => (pose.to_world(local.point), normal()),
        };
        Hit { shape, distance: Distance::from_raw(*distance), point, normal, part: local.part }
    }
}

impl<'a> Solid<'a> {
    /// The solid at `centre` in the frame `pose`.
    fn probe(&self, centre: Offset, pose: &Pose) -> Probe<'a> {
        Probe { shape: self.shape, centre, rotation: pose.rotation.inverse() * self.rotation }
    }
}

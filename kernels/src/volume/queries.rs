//! Rays, casts, overlaps and nearest points against a distance field.

use isostep_math::lanes::Vec3;
use isostep_math::{Direction, Distance, Float32, Offset};

use super::cloud::Frame;
use super::field::Field;
use super::grid::View;
use super::pair::{self, Visitor};
use super::solid::Solid;
use super::spots::{Pass, Spot};
use super::{LONGEST, Sdf, clip, starts_inside};
use crate::convert::{
    direction_vector, float, metres, offset_vector, raw_distance, rotation_quat, vector_offset,
};
use crate::convex::Posed;
use crate::form::Form;
use crate::narrow::Patches;
use crate::target::{Approach, Hit, Probe, Ray, Target};

/// The least step of a ray, as a share of a voxel. It may graze a thinner sliver unseen.
const RAY_STEP: Float32 = float(1.0 / 16.0);
/// A ray is measured afresh after this many voxels, so that floats stay precise in a long grid.
const LEG: i64 = 64;
/// A probe touches within this distance, in metres.
const CONTACT: Float32 = float(1e-5);
const REFINEMENTS: usize = 24;

/// How a probe lies against a field, as far as a limit.
struct Nearness {
    gap: Float32,
    /// The field's nearest point and its normal, unless the gap is beyond the limit.
    place: Option<(Offset, Vec3)>,
}

impl Sdf {
    /// The raw distances, a little widened, between which a ray is within `half` of the grid.
    fn span(&self, ray: &Ray, half: Vec3) -> Option<[i64; 2]> {
        let corners =
            [self.grid.low, self.grid.high()].map(|corner| offset_vector(corner - ray.origin));
        let far = corners[0].length().max(corners[1].length()) + half.length();
        let rounding = far * float(2e-6) + metres(2);
        let (limit, grow) = (ray.limit.raw().min(LONGEST), half + Vec3::all(rounding));
        let length = metres(limit).min(far + far);
        let along = direction_vector(ray.direction) * length;
        let [enter, leave] = clip(Vec3::zero(), along, [corners[0] - grow, corners[1] + grow])?;
        let (enter, leave) =
            (raw_distance(enter * length - rounding), raw_distance(leave * length + rounding));
        (limit >= 0).then(|| [enter.clamp(0, limit), leave.min(limit)])
    }

    /// How far `shape` can surely go from `centre`, by the ball around either of the two. `None` if
    /// it will never touch.
    fn open_way(&self, shape: Posed<'_>, centre: Offset, forward: Vec3) -> Option<Float32> {
        let field = Field::new(self, Frame::around(self.grid.clamp(centre)));
        let way = field.bound(field.frame.place(centre)) - shape.shape.outer_radius();
        let centre = offset_vector(centre);
        let ball =
            shape.sample(-centre).less(self.summary.outer_radius + centre.length() * float(2e-6));
        if ball.gap <= Float32::ZERO {
            return Some(way);
        }
        let closing = ball.normal.dot(forward);
        (closing > Float32::ZERO).then(|| way.max(ball.gap / closing.max(float(1e-6))))
    }

    fn nearness(&self, probe: &Probe<'_>, limit: Float32) -> Nearness {
        let Visitor { shape, origin, smaller } = Visitor::new(probe, &self.summary, limit);
        let field = Field::new(self, Frame::around(origin));
        let mut best = Nearness { gap: limit, place: None };
        let mut keep = |Spot { point, gap, normal, .. }| {
            if gap <= best.gap {
                best = Nearness {
                    gap,
                    place: Some((origin + vector_offset(point - normal * gap), normal)),
                };
            }
        };
        let mut pass = Pass::new(limit, Vec3::zero(), &mut keep);
        pass.selective = false;
        pair::convex_on_field(&shape, &field, smaller, &mut pass);
        // The surfaces may not meet, with one shape wholly in the other or across a thin part.
        let core = field.frame.place(self.summary.inner_centre);
        let buried = shape.bound(core) < Float32::ZERO
            || (field.holds(shape.centre) && shape.bound(shape.centre) <= Float32::ZERO);
        if buried && best.gap > Float32::ZERO {
            best = Nearness { gap: Float32::ZERO, place: None };
        }
        best
    }
}

/// The first distance, up to `length`, at which a ray from the view's origin is in the solid, and
/// the normal there.
fn march(view: &View<'_>, direction: Vec3, length: Float32) -> Option<(Float32, Vec3)> {
    let [enter, leave] =
        clip(Vec3::zero(), direction * length, view.corners)?.map(|share| share * length);
    let value = |distance: Float32| view.interpolate(direction * distance);
    if value(enter).0 <= Float32::ZERO {
        return Some((enter, view.estimate(view.closed(view.clamp(direction * enter))).normal));
    }
    let mut outside = enter;
    let mut inside = loop {
        if outside >= leave {
            return None;
        }
        let step = view.bound(direction * outside).max(view.voxel * RAY_STEP);
        let next = (outside + step).min(leave);
        if value(next).0 <= Float32::ZERO {
            break next;
        }
        outside = next;
    };
    for _ in 0..REFINEMENTS {
        if inside - outside <= metres(1) * float(0.25) {
            break;
        }
        let middle = (outside + inside) * float(0.5);
        *(if value(middle).0 <= Float32::ZERO { &mut inside } else { &mut outside }) = middle;
    }
    Some((inside, view.estimate(value(outside)).normal))
}

impl Target for Sdf {
    fn ray(&self, ray: &Ray) -> Option<Hit> {
        let [mut start, end] = self.span(ray, Vec3::zero())?;
        let at = |distance: i64| ray.origin + ray.direction * Distance::from_raw(distance);
        if start == 0 && Field::new(self, Frame::around(ray.origin)).holds(Vec3::zero()) {
            return Some(starts_inside(ray.origin, ray.direction, 0));
        }
        while start < end {
            let length = (end - start).min(LEG * self.grid.voxel);
            let view = View::new(&self.grid, at(start));
            // One more unit, so that a hit at the very limit is not lost to rounding.
            if let Some((found, normal)) =
                march(&view, direction_vector(ray.direction), metres(length + 1))
            {
                let distance = (start + raw_distance(found)).min(end);
                return Some(Hit {
                    distance: Distance::from_raw(distance),
                    point: at(distance),
                    normal,
                    part: 0,
                });
            }
            start += length;
        }
        None
    }

    fn cast(&self, probe: &Probe<'_>, direction: Direction, limit: Distance) -> Option<Hit> {
        let axes = rotation_quat(probe.rotation).to_matrix();
        let shape = Posed { shape: probe.shape, centre: Vec3::zero(), axes };
        let half = shape.half_extents();
        let smaller = shape.shape.outer_radius() <= self.summary.outer_radius;
        let [start, end] = self.span(&Ray { origin: probe.centre, direction, limit }, half)?;
        // No part of the field can pass through the probe in a step this long.
        let thickness = (-shape.bound(Vec3::zero())).min(self.summary.outer_radius);
        let stride = thickness.max(metres(self.grid.voxel)) * float(0.5);
        let centre = |distance: i64| probe.centre + direction * Distance::from_raw(distance);
        let at = |distance| self.nearness(&Probe { centre: centre(distance), ..*probe }, stride);

        let (mut clear, mut distance, mut found) = (start, start, at(start));
        if found.gap <= Float32::ZERO && start == 0 {
            let point = found.place.map_or(probe.centre, |place| place.0);
            return Some(starts_inside(point, direction, 0));
        }
        let forward = direction_vector(direction);
        let closing =
            |found: &Nearness| found.place.map_or(Float32::ZERO, |place| -place.1.dot(forward));
        let mut leap = stride;
        while found.gap > CONTACT || (found.gap > Float32::ZERO && closing(&found) <= Float32::ZERO)
        {
            if distance >= end {
                return None;
            }
            let step = if found.place.is_none() {
                self.open_way(shape, centre(distance), forward)?.max(stride)
            } else if closing(&found) * leap > found.gap {
                found.gap / closing(&found)
            } else {
                leap
            };
            (clear, distance) = (distance, distance + raw_distance(step).clamp(1, end - distance));
            let gap = std::mem::replace(&mut found, at(distance)).gap;
            // A long probe that slides by unchanged is at least as long as it has slid.
            let slides = !smaller && found.place.is_some() && (found.gap - gap).abs() <= CONTACT;
            leap = if slides { leap * float(1.5) } else { stride };
        }
        // A step along one surface may have run into another.
        while (found.gap < -CONTACT || found.place.is_none()) && distance - clear > 1 {
            let middle = clear.midpoint(distance);
            match at(middle) {
                there if there.gap <= Float32::ZERO => (distance, found) = (middle, there),
                _ => clear = middle,
            }
        }
        let (point, normal) = found.place.unwrap_or((centre(distance), -forward));
        Some(Hit { distance: Distance::from_raw(distance), point, normal, part: 0 })
    }

    fn closest(&self, point: Offset, limit: Distance) -> Option<Hit> {
        let field = Field::new(self, Frame::around(self.grid.clamp(point)));
        let local = field.frame.place(point);
        let inside = field.holds(local);
        if !inside && field.bound(local) * float(0.999) > metres(limit.raw()) {
            return None;
        }
        let foot = field.nearest(local);
        let place = field.frame.origin + vector_offset(foot.point);
        let distance = if inside { -(point - place).length() } else { (point - place).length() };
        (distance <= limit).then_some(Hit { distance, point: place, normal: foot.normal, part: 0 })
    }

    fn overlap(&self, probe: &Probe<'_>) -> Option<u32> {
        (self.nearness(probe, CONTACT).gap <= metres(1)).then_some(0)
    }

    fn patches(&self, probe: &Probe<'_>, approach: &Approach, patches: &mut Patches) {
        pair::with_probe(Form::Sdf(self), probe, approach, patches);
    }

    /// A field knows its surface only to a share of a voxel.
    fn rise(&self, _: Offset, _: Vec3) -> Option<Float32> {
        None
    }
}

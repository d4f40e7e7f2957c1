//! Primitives and hulls as targets of queries and contacts.

use isostep_math::lanes::Vec3;
use isostep_math::{Direction, Distance, Float32, Offset};

use super::difference::Pair;
use super::place::{Placed, Solid};
use super::ray::{self, from_inside, from_nearby, point_at, through_box};
use super::separation::separate;
use super::sweep::advance;
use super::{Convex, Posed, UP, ZERO, direction_of, separation};
use crate::convert::{
    UNIT_PER_RAW, direction_vector, float, metres, offset_vector, raw_distance, rotation_quat,
    vector_offset,
};
use crate::hull::Hull;
use crate::narrow::{FAR, Patches, unit};
use crate::shape::{Geometry, Kind};
use crate::target::{Approach, Hit, Probe, Ray, Target};

impl<'a> Solid<'a> {
    #[inline]
    fn primitive(geometry: &Geometry) -> Self {
        let half = geometry.core + Offset::from_raw([geometry.radius; 3]);
        Self { shape: Convex::of(geometry), half }
    }

    #[inline]
    fn hull(hull: &'a Hull) -> Self {
        Self { shape: Convex::Hull(hull), half: hull.summary.half }
    }

    /// The probe's centre advances in fixed point, and the pair is placed afresh at each step.
    fn cast(&self, probe: &Probe<'a>, direction: Direction, limit: Distance) -> Option<Hit> {
        /// Grows the probe's box, so that the search starts with a gap that floats can measure.
        const PADDING: [Float32; 2] = [float(1.001), float(1e-4)];
        let axes = rotation_quat(probe.rotation).to_matrix();
        let reach = Posed { shape: probe.shape, centre: Vec3::zero(), axes }.half_extents();
        let padding = PADDING[1] + self.shape.radius() * (PADDING[0] - Float32::ONE);
        let grown = self.half + vector_offset(reach * PADDING[0] + Vec3::all(padding));
        let [enter, leave] = through_box(grown, probe.centre, direction)?;
        let span = [enter.distance(), leave.distance().min(limit.raw())];
        if span[0] > span[1] {
            return None;
        }
        let (heading, mut origin) = (direction_vector(direction), Offset::ZERO);
        let (distance, found) = advance(span, heading * UNIT_PER_RAW, |travelled| {
            let centre = point_at(probe.centre, direction, travelled);
            let placed = Placed::new(self, &Probe { centre, ..*probe }, ZERO);
            let [first, second] = &placed.shapes;
            let pair = Pair::new(first, second);
            let tolerance = pair.noise + UNIT_PER_RAW;
            let found = separate(&pair, metres(span[1] - travelled) + tolerance, -heading, ZERO)?;
            origin = placed.origin;
            Some((found.moved(second.centre), tolerance))
        })?;
        let point = origin + vector_offset(found.points[0]);
        if distance == 0 {
            return Some(from_inside(point, direction));
        }
        Some(Hit { distance: Distance::from_raw(distance), point, normal: found.normal, part: 0 })
    }

    fn overlap(&self, probe: &Probe<'a>) -> Option<u32> {
        let [first, second] = &Placed::new(self, probe, ZERO).shapes;
        separation(first, second, ZERO, UP).map(|_| 0)
    }

    fn patches(&self, probe: &Probe<'a>, approach: &Approach, patches: &mut Patches) {
        let placed = Placed::new(self, probe, approach.margin + approach.travel.length());
        let Some(mut touch) = placed.touch(approach) else { return };
        let shift = placed.shapes[1].centre + offset_vector(placed.origin - probe.centre);
        for point in &mut touch.patch.points[..touch.patch.count] {
            *point += shift.with(ZERO);
        }
        patches.add(touch);
    }

    fn rise(&self, point: Offset, up: Vec3) -> Float32 {
        let Convex::Box { .. } = self.shape else {
            return (self.shape.core_support(up) - offset_vector(point)).dot(up)
                + self.shape.radius();
        };
        let (half, signs) = (self.half.raw(), up.to_array());
        let top = std::array::from_fn(|i| if signs[i] < ZERO { -half[i] } else { half[i] });
        offset_vector(Offset::from_raw(top) - point).dot(up)
    }
}

/// The hit at a point of a surface that is `rough` from `from`, if that is within `limit`.
fn seen_from(
    from: Offset,
    point: Vec3,
    normal: Vec3,
    rough: Float32,
    limit: Distance,
) -> Option<Hit> {
    /// Beyond this many metres a float no longer resolves a raw unit.
    const NEAR: Float32 = float(8.0);
    let point = vector_offset(point);
    let distance = if rough > NEAR {
        (from - point).length()
    } else {
        Distance::from_raw(raw_distance(rough))
    };
    (distance <= limit).then_some(Hit { distance, point, normal, part: 0 })
}

fn closest_on_box(half: Offset, from: Offset, limit: Distance) -> Option<Hit> {
    let (half, raw) = (half.raw(), from.raw());
    let mut point: [i64; 3] = std::array::from_fn(|axis| raw[axis].clamp(-half[axis], half[axis]));
    let between = from - Offset::from_raw(point);
    let (distance, normal) = if let Some(normal) = direction_of(offset_vector(between)) {
        (between.length(), normal)
    } else {
        // Ties go to y, then x.
        let depth = |axis: usize| half[axis] - raw[axis].abs();
        let axis =
            [0, 2].into_iter().fold(1, |best, i| if depth(i) < depth(best) { i } else { best });
        let sign = if raw[axis] < 0 { -1 } else { 1 };
        point[axis] = half[axis] * i64::from(sign);
        (Distance::from_raw(-depth(axis)), unit(axis) * Float32::from_i32(sign))
    };
    (distance <= limit).then_some(Hit { distance, point: Offset::from_raw(point), normal, part: 0 })
}

fn closest_on_hull(hull: &Hull, from: Offset, limit: Distance) -> Option<Hit> {
    /// From more than this many times its radius, floats would lose the hull's shape. A point is
    /// brought in to there, which changes its distance from the answer by about as small a share
    /// of that radius.
    const FARTHEST: Float32 = float(1024.0);
    let point = offset_vector(from);
    let (mut above, mut normal) = (-FAR, UP);
    for face in &hull.faces {
        let height = face.normal.dot(point) - face.height;
        if height > above {
            (above, normal) = (height, face.normal);
        }
    }
    if above <= ZERO {
        return seen_from(from, point - normal * above, normal, above, limit);
    }
    let share = (hull.summary.outer_radius * FARTHEST / point.length()).min(Float32::ONE);
    let dot = Posed::upright(Convex::Sphere { radius: ZERO }, point * share);
    let solid = Posed::upright(Convex::Hull(hull), Vec3::zero());
    let found = separation(&dot, &solid, FAR, -normal)?.flipped();
    let rough = if share < Float32::ONE { FAR } else { found.distance };
    seen_from(from, found.points[0], found.normal, rough, limit)
}

impl Target for Geometry {
    #[inline]
    fn ray(&self, ray: &Ray) -> Option<Hit> {
        let [across, along, _] = self.core.raw();
        let (half_height, radius) = (metres(along), metres(across + self.radius));
        let reach = half_height + radius;
        match self.kind {
            Kind::Sphere => from_nearby(ray, reach, |at, way| ray::sphere(radius, at, way)),
            Kind::Capsule => {
                from_nearby(ray, reach, |at, way| ray::capsule(half_height, radius, at, way))
            }
            Kind::Cylinder => {
                from_nearby(ray, reach, |at, way| ray::cylinder(half_height, radius, at, way))
            }
            Kind::Cone => {
                from_nearby(ray, reach, |at, way| ray::cone(half_height, radius, at, way))
            }
            _ => ray::cuboid(self.core, ray),
        }
    }

    fn cast(&self, probe: &Probe<'_>, direction: Direction, limit: Distance) -> Option<Hit> {
        Solid::primitive(self).cast(probe, direction, limit)
    }

    fn closest(&self, point: Offset, limit: Distance) -> Option<Hit> {
        let shape = Convex::of(self);
        if let Convex::Box { .. } = shape {
            return closest_on_box(self.core, point, limit);
        }
        let nearest = shape.nearest(offset_vector(point), UP)?;
        seen_from(point, nearest.point, nearest.normal, nearest.distance, limit)
    }

    fn overlap(&self, probe: &Probe<'_>) -> Option<u32> {
        Solid::primitive(self).overlap(probe)
    }

    fn patches(&self, probe: &Probe<'_>, approach: &Approach, patches: &mut Patches) {
        Solid::primitive(self).patches(probe, approach, patches);
    }

    fn rise(&self, point: Offset, up: Vec3) -> Option<Float32> {
        Some(Solid::primitive(self).rise(point, up))
    }
}

impl Target for Hull {
    fn ray(&self, ray: &Ray) -> Option<Hit> {
        from_nearby(ray, self.summary.outer_radius, |at, way| ray::hull(self, at, way))
    }

    fn cast(&self, probe: &Probe<'_>, direction: Direction, limit: Distance) -> Option<Hit> {
        Solid::hull(self).cast(probe, direction, limit)
    }

    fn closest(&self, point: Offset, limit: Distance) -> Option<Hit> {
        closest_on_hull(self, point, limit)
    }

    fn overlap(&self, probe: &Probe<'_>) -> Option<u32> {
        Solid::hull(self).overlap(probe)
    }

    fn patches(&self, probe: &Probe<'_>, approach: &Approach, patches: &mut Patches) {
        Solid::hull(self).patches(probe, approach, patches);
    }

    fn rise(&self, point: Offset, up: Vec3) -> Option<Float32> {
        Some(Solid::hull(self).rise(point, up))
    }
}

//! Casts of convex shapes against triangles.
//!
//! The probe is carried up to each triangle in fixed point, and only the last stretch is swept in
//! floats. A triangle's answer does not depend on those found before it.

use isostep_math::lanes::Vec3;
use isostep_math::{Direction, Distance, Float32, Offset};

use super::exact::{Corners, ENDLESS, Raw, add, bounds, dot, floats, scaled, sub};
use super::facet::{EXACT, Facet, Window};
use super::nearest::Faces;
use super::query::{centred, raw_half};
use super::ray::DIRECTION;
use super::{Surface, segment};
use crate::convert::{RAW_PER_ROTATION, UNIT_PER_RAW, float, metres, raw_distance, vector_offset};
use crate::convex::{Convex, Posed, separation, sweep};
use crate::target::{Hit, Probe};

/// A round probe is taken to land on an edge this many metres late. Beside a face it lands on both within
/// rounding, and only the face has the right normal.
const EDGE_HANDICAP: Float32 = float(4e-6);
/// Each step at least halves the distance to a grazing touch.
const MOST_STEPS: usize = 40;
/// The stretch, in metres, that is swept at once along a large triangle.
const STRETCH: Float32 = float(2.0);

pub(super) fn first_hit(
    surface: &impl Surface,
    probe: &Probe<'_>,
    direction: Direction,
    limit: Distance,
) -> Option<Hit> {
    let (posed, raw_direction) = (centred(probe), direction.raw().map(i64::from));
    let half = posed.half_extents();
    let cast = Cast {
        posed,
        origin: probe.centre.raw(),
        raw_direction,
        direction: floats(raw_direction) * (Float32::ONE / RAW_PER_ROTATION),
        size: if let Convex::Sphere { radius } = probe.shape { radius } else { half.length() },
        limit: limit.raw().min(ENDLESS),
    };
    if cast.limit < 0 {
        return None;
    }
    let (mut best, mut limit): (Option<Hit>, _) = (None, cast.limit);
    surface.along(cast.origin, direction, raw_half(half), limit, |part, corners| {
        let order = |hit: &Hit| (hit.distance, hit.part);
        if let Some(hit) = cast.against(part, corners, limit)
            && hit.distance.raw() <= limit
            && best.is_none_or(|best| order(&hit) < order(&best))
        {
            (best, limit) = (Some(hit), hit.distance.raw());
        }
        limit
    });
    best.map(|hit| {
        if hit.distance == Distance::ZERO { Hit { normal: -cast.direction, ..hit } } else { hit }
    })
}

struct Cast<'a> {
    posed: Posed<'a>,
    origin: Raw,
    raw_direction: Raw,
    direction: Vec3,
    /// The radius of a ball around the probe.
    size: Float32,
    limit: i64,
}

/// Where a probe lands on a facet, in metres from where its sweep began.
#[derive(Clone, Copy)]
struct Landing {
    distance: Float32,
    point: Vec3,
    normal: Vec3,
}

impl Cast<'_> {
    fn centre(&self, distance: i64) -> Raw {
        add(self.origin, scaled(self.raw_direction, distance, DIRECTION))
    }

    /// The hit on one triangle. One beyond `best` may be left out.
    fn against(&self, part: u32, corners: &Corners, best: i64) -> Option<Hit> {
        let [a, b, c] =
            corners.map(|at| (dot(sub(at, self.origin), self.raw_direction) >> DIRECTION) as i64);
        let size = raw_distance(self.size * float(1.01)) + 1024;
        let (start, end) =
            ((a.min(b).min(c) - size).max(0), (a.max(b).max(c) + size).min(self.limit));
        if start > end.min(best) {
            return None;
        }
        let [low, high] = bounds(corners);
        if sub(high, low).into_iter().all(|width| width <= EXACT.max(size)) {
            let length = metres(end - start);
            let window = Window::new(self.centre(start), self.size + length);
            return self.within(&window, part, corners, (start, length), best);
        }
        self.against_large(part, corners, start, end, best)
    }

    /// Leaps as far as a separating plane allows, and sweeps a stretch wherever the probe is close.
    fn against_large(
        &self,
        part: u32,
        corners: &Corners,
        mut start: i64,
        end: i64,
        best: i64,
    ) -> Option<Hit> {
        let stretch = STRETCH.max(self.size);
        while start <= end.min(best) {
            let centre = self.centre(start);
            let closest = segment::closest([centre; 2], corners);
            let distance = metres(closest.distance.raw());
            let mut plane = closest
                .normal
                .map(|normal| (normal, distance + self.posed.support(-normal).dot(normal)));
            let mut step = Float32::ZERO;
            if distance <= self.size + stretch {
                step = stretch.min(metres(end - start));
                let window = Window::new(centre, self.size + self.size + stretch);
                if let Some(hit) = self.within(&window, part, corners, (start, step), best) {
                    return Some(hit);
                }
                if plane.is_none_or(|(_, gap)| gap <= Float32::ZERO) {
                    plane = self.parting(&window, part, corners);
                }
            }
            if let Some((normal, gap)) = plane.filter(|&(_, gap)| gap > Float32::ZERO) {
                let closing = -normal.dot(self.direction);
                if closing <= Float32::ZERO {
                    return None;
                }
                // It stops short, so that rounding cannot carry it through.
                let leap = gap * float(0.999) / (closing + float(1e-6)) - stretch * float(0.25);
                step = step.max(leap);
            }
            start += raw_distance(step).clamp(1, ENDLESS);
        }
        None
    }

    /// The normal and the gap between the probe and what a window holds of a triangle.
    fn parting(&self, window: &Window, part: u32, corners: &Corners) -> Option<(Vec3, Float32)> {
        let mut nearest: Option<(Vec3, Float32)> = None;
        window.place(part, corners, |facet| {
            let limit = nearest.map_or(self.size, |(_, gap)| gap.max(Float32::ZERO));
            if let Some(found) = separation(&facet.posed(), &self.posed, limit, self.direction) {
                nearest = Some((found.normal, found.distance));
            }
        });
        nearest
    }

    /// Sweeps for `length` from the window's centre, which is `start` along the path.
    fn within(
        &self,
        window: &Window,
        part: u32,
        corners: &Corners,
        (start, length): (i64, Float32),
        best: i64,
    ) -> Option<Hit> {
        let mut first: Option<Landing> = None;
        window.place(part, corners, |facet| {
            let landing = match self.posed.shape {
                Convex::Sphere { radius } => ball(&facet, radius, self.direction),
                _ => self.solid(&facet, length, metres(best - start)),
            };
            if let Some(landing) = landing.filter(|at| at.distance <= length + UNIT_PER_RAW)
                && first.is_none_or(|first| landing.distance < first.distance)
            {
                first = Some(landing);
            }
        });
        first.map(|landing| Hit {
            distance: Distance::from_raw(start + raw_distance(landing.distance)),
            point: Offset::from_raw(add(window.centre, vector_offset(landing.point).raw())),
            normal: landing.normal,
            part,
        })
    }

    fn solid(&self, facet: &Facet, length: Float32, best: Float32) -> Option<Landing> {
        // The plane rules out most triangles, with room for the tolerance of a sweep.
        let faces = Faces::new(facet.points(), facet.upward.into());
        let height = -faces.normal.dot(faces.corners[0]);
        let normal = if height < Float32::ZERO { -faces.normal } else { faces.normal };
        let lowest = self.posed.support(-normal);
        let (gap, closing) = (height.abs() + lowest.dot(normal), -normal.dot(self.direction));
        let room = (self.size + Float32::ONE) * float(1e-3);
        if gap > (closing * length.min(best)).max(Float32::ZERO) + room {
            return None;
        }
        if gap > Float32::ZERO && closing * length >= gap {
            let distance = gap / closing;
            let point = lowest + self.direction * distance;
            if facet.holds(point, normal, UNIT_PER_RAW) {
                return Some(Landing { distance, point, normal });
            }
        }
        if let Convex::Capsule { half_height, radius } = self.posed.shape {
            return self.capsule(&faces, half_height, radius, length.min(best + room));
        }
        let (share, found) = sweep(&facet.posed(), &self.posed, self.direction * length)?;
        Some(Landing { distance: share * length, point: found.points[0], normal: found.normal })
    }

    /// Steps to where the tangent of the distance reaches zero. That is safe, because the distance
    /// is convex along the path.
    fn capsule(
        &self,
        faces: &Faces<Float32>,
        half: Float32,
        radius: Float32,
        length: Float32,
    ) -> Option<Landing> {
        let (axis, mut distance, mut normal) = (self.posed.axes.y, Float32::ZERO, -self.direction);
        for step in 1.. {
            let shift = self.direction * distance;
            let moved = Faces { corners: faces.corners.map(|corner| corner - shift), ..*faces };
            let nearest = moved.nearest(Some((axis, half)));
            if nearest.distance > UNIT_PER_RAW {
                normal = nearest.between * (Float32::ONE / nearest.distance);
            }
            let (gap, closing) = (nearest.distance - radius, -normal.dot(self.direction));
            let rounding = (distance + self.size) * float(3e-7) + UNIT_PER_RAW;
            if gap <= Float32::ZERO || (step > 1 && gap <= rounding) || step == MOST_STEPS {
                let point = shift + axis * nearest.along - nearest.between;
                let handicap = if step > 1 { EDGE_HANDICAP } else { Float32::ZERO };
                return Some(Landing { distance: distance + handicap, point, normal });
            }
            if closing <= Float32::ZERO || closing * (length - distance) < gap {
                break;
            }
            distance += gap / closing;
        }
        None
    }
}

/// Where a ball at the origin first lands on the face, an edge or a corner.
fn ball(facet: &Facet, radius: Float32, direction: Vec3) -> Option<Landing> {
    let faces = Faces::new(facet.points(), facet.upward.into());
    let (zero, height) = (Float32::ZERO, -faces.normal.dot(faces.corners[0]));
    let face = if height < zero { -faces.normal } else { faces.normal };
    let (gap, closing) = (height.abs() - radius, -face.dot(direction));
    if gap <= zero {
        let nearest = faces.nearest(None);
        if nearest.distance <= radius {
            return Some(Landing { distance: zero, point: -nearest.between, normal: face });
        }
    } else if closing <= gap * float(1e-9) {
        return None;
    } else {
        let distance = gap / closing;
        let point = direction * distance - face * radius;
        if facet.holds(point, face, (distance + radius) * float(3e-7) + UNIT_PER_RAW) {
            return Some(Landing { distance, point, normal: face });
        }
    }

    let mut first: Option<(Float32, Vec3)> = None;
    let mut offer = |distance: Float32, point: Vec3| {
        if first.is_none_or(|(least, _)| distance < least) {
            first = Some((distance, point));
        }
    };
    for (index, &corner) in faces.corners.iter().enumerate() {
        if let Some(distance) = entry(corner, direction, radius) {
            offer(distance, corner);
        }
        let edge = faces.corners[(index + 1) % 3] - corner;
        let per_square = Float32::ONE / edge.length_squared().max(float(1e-20));
        let across = |vector: Vec3| vector - edge * (vector.dot(edge) * per_square);
        if let Some(distance) = entry(across(corner), across(direction), radius) {
            let share = (direction * distance - corner).dot(edge) * per_square;
            if zero <= share && share <= Float32::ONE {
                offer(distance, corner + edge * share);
            }
        }
    }
    let (distance, point) = first?;
    let away = direction * distance - point;
    let length = away.length();
    let normal = if length > UNIT_PER_RAW { away * (Float32::ONE / length) } else { face };
    Some(Landing { distance: distance + EDGE_HANDICAP, point, normal })
}

/// When a point that leaves the origin at `velocity` comes within `radius` of `centre`. Working
/// from the closest approach avoids the cancellation in the usual quadratic.
#[inline]
fn entry(centre: Vec3, velocity: Vec3, radius: Float32) -> Option<Float32> {
    let square = velocity.length_squared();
    if square < float(1e-12) {
        return None;
    }
    let closest = centre.dot(velocity) / square;
    let room = radius * radius - (centre - velocity * closest).length_squared();
    (closest > Float32::ZERO && room >= Float32::ZERO)
        .then(|| (closest - (room / square).sqrt()).max(Float32::ZERO))
}

//! The closest points of a segment and a triangle, in fixed point.
//!
//! Products are exact in 128 bits. Where three lengths would be multiplied by a fourth, the normal
//! is first reduced in scale. Answers are right to about a raw unit for a triangle up to 250 km
//! across and a segment within 1,000 km of it.

use isostep_math::lanes::Vec3;
use isostep_math::{Distance, Offset};

use super::exact::{
    Corners, FINE, Raw, WHOLE, add, area, coarse, cross, dot, fine, reduced, scaled, share, sub,
    unit, wide_dot,
};

/// How a segment lies against a triangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lie {
    /// The segment is a point.
    Point,
    /// It is parallel to the triangle's plane, so there may be many closest pairs.
    Parallel,
    /// It passes through the face.
    Piercing,
    /// An end is nearest, over the face.
    End,
    /// An edge or a corner is nearest.
    Edge,
    /// They meet without piercing, so no direction leads from one to the other.
    Touching,
    /// The triangle is thinner than a raw unit, and is taken as its edges.
    Sliver,
}

/// A closest pair of points.
#[derive(Clone, Copy, Debug)]
pub struct Closest {
    /// The point of the segment.
    pub on_segment: Offset,
    /// The point of the triangle.
    pub on_triangle: Offset,
    /// How far apart they are.
    pub distance: Distance,
    /// The unit vector from the triangle to the segment, unless the distance is zero.
    pub normal: Option<Vec3>,
    /// Which case it was.
    pub lie: Lie,
}

/// The closest points of a segment, which may be a point, and a triangle, which may have no area.
pub fn closest_points(segment: [Offset; 2], triangle: [Offset; 3]) -> Closest {
    closest(segment.map(Offset::raw), &triangle.map(Offset::raw))
}

/// [`closest_points`] in raw units.
pub(super) fn closest([start, end]: [Raw; 2], triangle: &Corners) -> Closest {
    let corners = [sub(triangle[0], start), sub(triangle[1], start), sub(triangle[2], start)];
    let (pair, lie) = from_origin(sub(end, start), &corners);
    let between = sub(pair.on_segment, pair.on_triangle);
    let distance = (Offset::from_raw(between).length().raw() + (1 << (FINE - 1))) >> FINE;
    Closest {
        on_segment: Offset::from_raw(add(start, coarse(pair.on_segment))),
        on_triangle: Offset::from_raw(add(start, coarse(pair.on_triangle))),
        distance: Distance::from_raw(distance),
        normal: (distance > 0).then(|| unit(between)),
        lie: if distance > 0 || lie == Lie::Piercing { lie } else { Lie::Touching },
    }
}

/// Two points in fine units.
#[derive(Clone, Copy)]
struct Pair {
    on_segment: Raw,
    on_triangle: Raw,
}

/// For the segment from the origin to `span`.
fn from_origin(span: Raw, corners: &Corners) -> (Pair, Lie) {
    const ALL_EDGES: [bool; 3] = [true; 3];
    let (area, origin) = (area(corners), [0; 3]);
    if is_sliver(area, corners) {
        return (nearest_edge(span, corners, ALL_EDGES), Lie::Sliver);
    }
    let face = Face { corners, normal: reduced(area) };
    if span == origin {
        let beyond = face.beyond(origin);
        let over = beyond == [false; 3];
        let pair = if over { face.under(origin) } else { nearest_edge(span, corners, beyond) };
        return (pair, Lie::Point);
    }

    let (first, rise) = (-wide_dot(area, corners[0]), wide_dot(area, span));
    let second = first + rise;
    if rise == 0 {
        let end = [origin, span].into_iter().find(|&end| face.covers(end));
        let pair = end.map_or_else(|| nearest_edge(span, corners, ALL_EDGES), |at| face.under(at));
        return (pair, Lie::Parallel);
    }
    if first.signum() * second.signum() < 0 {
        let crossing = along(span, share(first.abs(), rise.abs()));
        if face.covers(coarse(crossing)) {
            return (Pair { on_segment: crossing, on_triangle: crossing }, Lie::Piercing);
        }
    } else {
        // From the higher end the segment descends, so it can be nearest only at an edge.
        let lower = if first.abs() <= second.abs() { origin } else { span };
        if face.covers(lower) {
            return (face.under(lower), Lie::End);
        }
    }
    (nearest_edge(span, corners, ALL_EDGES), Lie::Edge)
}

fn is_sliver(area: [i128; 3], [a, b, c]: &Corners) -> bool {
    let sides = sub(*b, *a).into_iter().chain(sub(*c, *a));
    let longest = sides.fold(1, |longest, side| longest.max(side.abs()));
    area.iter().all(|component| component.abs() < i128::from(longest))
}

struct Face<'a> {
    corners: &'a Corners,
    /// Reduced in scale.
    normal: Raw,
}

impl Face<'_> {
    /// Which edges have `point` on their outer side.
    #[inline]
    fn beyond(&self, point: Raw) -> [bool; 3] {
        std::array::from_fn(|edge| {
            let (from, to) = (self.corners[edge], self.corners[(edge + 1) % 3]);
            wide_dot(cross(sub(to, from), sub(point, from)), self.normal) < 0
        })
    }

    fn covers(&self, point: Raw) -> bool {
        self.beyond(point) == [false; 3]
    }

    /// `point` and its foot on the plane.
    fn under(&self, point: Raw) -> Pair {
        let length = Offset::from_raw(self.normal).length().raw();
        let unit = scaled(self.normal, ((1_u128 << (WHOLE + 42)) / length as u128) as i64, 42);
        let height = (dot(unit, sub(point, self.corners[0])) >> (WHOLE - FINE)) as i64;
        Pair { on_segment: fine(point), on_triangle: sub(fine(point), scaled(unit, height, WHOLE)) }
    }
}

/// The closest pair on the chosen edges, of which there is at least one.
fn nearest_edge(span: Raw, corners: &Corners, chosen: [bool; 3]) -> Pair {
    let mut best = (i128::MAX, Pair { on_segment: [0; 3], on_triangle: fine(corners[0]) });
    for edge in (0..3).filter(|&edge| chosen[edge]) {
        let pair = against_edge(span, corners[edge], sub(corners[(edge + 1) % 3], corners[edge]));
        let between = sub(pair.on_segment, pair.on_triangle);
        let square = dot(between, between);
        if square < best.0 {
            best = (square, pair);
        }
    }
    best.1
}

fn against_edge(span: Raw, from: Raw, edge: Raw) -> Pair {
    let onto_edge = |point: Raw| add(fine(from), nearest_along(edge, sub(point, fine(from))));
    if span == [0; 3] {
        return Pair { on_segment: span, on_triangle: onto_edge(span) };
    }
    // Cross products stay exact near parallel. Exactly parallel, any start will do.
    let across = cross(span, edge);
    let direction = reduced(across);
    let start = share(wide_dot(cross(from, edge), direction), wide_dot(across, direction));
    let on_triangle = onto_edge(along(span, start));
    Pair { on_segment: nearest_along(span, on_triangle), on_triangle }
}

/// The point between the origin and `span` nearest to `point`. Both points are in fine units.
#[inline]
fn nearest_along(span: Raw, point: Raw) -> Raw {
    along(span, share(dot(point, span), dot(span, span) << FINE))
}

/// A share of `span`, in fine units.
#[inline]
fn along(span: Raw, share: i64) -> Raw {
    scaled(span, share, WHOLE - FINE)
}

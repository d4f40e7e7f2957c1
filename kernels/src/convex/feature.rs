//! The part of a shape that faces the other: a line, a polygon or a disc.
//!
//! Everything is in the frame of the contact, whose z axis is the normal.

use isostep_math::Float32;
use isostep_math::lanes::{Lanes, Vec3};
use smallvec::SmallVec;

use super::shape::{largest_axis, triangle_normal};
use super::{Convex, ONE, Posed, UP, ZERO, direction_of, radial};
use crate::convert::float;
use crate::hull::{Face, Hull};
use crate::narrow::{FAR, side, unit};

/// A face with more corners is replaced by the outermost in this many directions, which gives up
/// half a percent of a round face's radius.
pub(super) const MOST_CORNERS: usize = 32;
/// A face that is turned farther from the normal than this cosine has no steady height over a point.
const EDGE_ON: Float32 = float(0.3);
/// The cosine of 45°.
const HALFWAY: Float32 = float(std::f32::consts::FRAC_1_SQRT_2);
/// A cylinder whose axis is within this sine of level lies on its side, as a capsule does.
const ROLLING: Float32 = float(0.01);
/// The share of its radius by which a point may stray from a round side's line.
const STRAY: Float32 = float(0.02);

pub(super) type Corners = SmallVec<[Vec3; MOST_CORNERS]>;

/// An edge, or the line along a round side.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub ends: [Vec3; 2],
    /// How far to either side the surface is as good as level.
    pub width: Float32,
}

#[derive(Clone, Copy)]
pub(super) struct Plane {
    pub point: Vec3,
    pub normal: Vec3,
}

impl Plane {
    /// Its point that has the same x and y as `point`.
    #[inline(always)]
    pub fn under(&self, point: Vec3) -> Vec3 {
        let (offset, normal) = (point - self.point, self.normal);
        let z = self.point.z - (normal.x * offset.x + normal.y * offset.y) / normal.z;
        Vec3::new(point.x, point.y, z)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Disc {
    /// Its point is the centre.
    pub plane: Plane,
    /// Two radii, counter-clockwise about the normal. The first leads to the deepest point, if
    /// one stands out.
    pub spokes: [Vec3; 2],
    pub radius: Float32,
}

#[derive(Clone, Copy)]
pub(super) enum Feature<'a> {
    /// Only the nearest point matters.
    Point,
    Line(Line),
    /// The corners run counter-clockwise about the plane's normal.
    Polygon(Plane, &'a [Vec3]),
    Disc(Disc),
}

impl Feature<'_> {
    /// The cosine between its plane and that of the contact.
    pub fn flatness(&self) -> Float32 {
        match self {
            Self::Polygon(plane, _) | Self::Disc(Disc { plane, .. }) => plane.normal.z.abs(),
            _ => ZERO,
        }
    }

    /// Its straight edge nearest to `point`.
    pub fn edge_near(&self, point: Vec3) -> Option<Line> {
        let corners = match *self {
            Self::Line(line) => return Some(line),
            Self::Polygon(_, corners) => corners,
            _ => return None,
        };
        let mut best = (None, FAR);
        for [from, to] in edges(corners) {
            let edge = to - from;
            let share = Lanes::clamp(edge.dot(point - from) / edge.length_squared(), ZERO, ONE);
            // At a corner two edges tie, and the leveller one is wanted.
            let slope = edge.z.abs() * float(0.01);
            let score = (from + edge * share - point).length() + slope;
            if score < best.1 {
                best = (Some(Line { ends: [from, to], width: ZERO }), score);
            }
        }
        best.0
    }
}

/// The sides of a polygon.
#[inline(always)]
pub(super) fn edges(corners: &[Vec3]) -> impl Iterator<Item = [Vec3; 2]> {
    let before = corners.last().into_iter().chain(corners);
    before.zip(corners).map(|(&from, &to)| [from, to])
}

/// The feature of `posed` that faces up z, or down if `sign` is negative; and how far behind the
/// shape's foremost point the rest of it stays. That is zero on a rim or the side of a cone.
#[inline]
pub(super) fn feature<'a>(
    posed: &Posed<'_>,
    sign: Float32,
    level: Float32,
    corners: &'a mut Corners,
) -> (Feature<'a>, Float32) {
    let direction = Vec3::new(posed.axes.x.z, posed.axes.y.z, posed.axes.z.z) * sign;
    let line = |ends: [Vec3; 2], width: Float32| {
        Feature::Line(Line { ends: ends.map(|end| posed.to_frame(end)), width })
    };
    // A point that strays is lifted by the square of that distance, and must stay level.
    let stray = |radius: Float32| (radius * STRAY).min((radius * (level + level)).sqrt());
    let outward = || direction_of(radial(direction)).unwrap_or(unit(0));
    match posed.shape {
        Convex::Capsule { half_height, radius } if direction.y.abs() < HALFWAY => {
            let (end, skin) = (UP * half_height, direction * radius);
            (line([skin - end, skin + end], stray(radius)), FAR)
        }
        Convex::Sphere { .. } | Convex::Capsule { .. } => (Feature::Point, FAR),
        Convex::Box { half } => {
            let (axis, columns) = (largest_axis(direction.abs()), posed.axes.columns());
            let arm = |index: usize| columns[index % 3] * half.to_array()[index % 3];
            let point = posed.centre + arm(axis) * side(direction.to_array()[axis]);
            let (u, v) = (arm(axis + 1), arm(axis + 2));
            corners.extend_from_slice(&[
                point + u + v,
                point - u + v,
                point - u - v,
                point + u - v,
            ]);
            (Feature::Polygon(Plane { point, normal: columns[axis] }, corners), FAR)
        }
        Convex::Cylinder { half_height, radius } => {
            if direction.y.abs() > HALFWAY {
                return disc(posed, half_height * side(direction.y), radius, direction, level);
            }
            let (end, skin) = (UP * half_height, outward() * radius);
            let rest = if direction.y.abs() < ROLLING { FAR } else { ZERO };
            (line([skin - end, skin + end], stray(radius)), rest)
        }
        Convex::Cone { half_height, radius } => {
            let [across, along] = posed.shape.slant().unwrap_or([ONE, ZERO]);
            let to_side = radial(direction).length() * across + direction.y * along;
            if -direction.y > to_side.max(EDGE_ON) {
                return disc(posed, -half_height, radius, direction, level);
            }
            // The side narrows to nothing at the tip, so it allows no straying.
            (line([outward() * radius - UP * half_height, UP * half_height], level), ZERO)
        }
        Convex::Hull(hull) => hull_feature(posed, hull, direction, corners),
        Convex::Triangle(points) => {
            let normal = triangle_normal(points).map(|normal| posed.axes * normal);
            if let Some(normal) = normal.filter(|normal| normal.z.abs() > EDGE_ON) {
                corners.extend(points.map(|point| posed.to_frame(point)));
                return (Feature::Polygon(Plane { point: corners[0], normal }, corners), FAR);
            }
            let top = largest_axis(points.map(|point| point.dot(direction)).into());
            let [apex, next, last] = [0, 1, 2].map(|step| points[(top + step) % 3]);
            let level_first = slope(apex - next, direction) <= slope(apex - last, direction);
            (line([apex, if level_first { next } else { last }], ZERO), FAR)
        }
    }
}

/// Half the width of a [`crown`].
pub(crate) fn crown_width(radius: Float32, size: Float32) -> Float32 {
    /// The surface drops to a corner by this share of `size`, and at most by this many metres.
    const DROP: Float32 = float(5e-4);
    (radius * DROP * size.min(ONE)).sqrt()
}

/// A small flat on top of a round shape that is larger than `size`, the radius of what touches it
/// at `nearest`; and how far that shape may move before the flat belongs elsewhere.
///
/// As a face rocks on a dome their nearest point races across it. A single point, which is always a
/// frame behind, would keep it rocking for ever.
pub(super) fn crown<'a>(
    posed: &Posed<'_>,
    nearest: Vec3,
    size: Float32,
    corners: &'a mut Corners,
) -> Option<(Feature<'a>, Float32)> {
    /// The sine within which an axis is level, so that the contact is on the side.
    const ON_THE_SIDE: Float32 = float(1e-3);
    let (radius, half_height) = match posed.shape {
        Convex::Sphere { radius } => (radius, ZERO),
        Convex::Capsule { half_height, radius } | Convex::Cylinder { half_height, radius } => {
            (radius, half_height)
        }
        _ => return None,
    };
    let axis = posed.axes.y;
    let on_side = half_height > ZERO && axis.z.abs() < ON_THE_SIDE;
    let cylinder = matches!(posed.shape, Convex::Cylinder { .. });
    if radius <= size || (cylinder && !on_side) {
        return None;
    }
    let width = crown_width(radius, size);
    let (top, along, [back, ahead]) = if cylinder {
        // An axis that is still to be proved may come with a point that is not on the side.
        (posed.centre + unit(2) * radius, axis, [-half_height, half_height])
    } else if on_side {
        let middle = (posed.centre - nearest).dot(axis);
        (nearest, axis, [(middle - half_height).min(-width), (middle + half_height).max(width)])
    } else {
        (nearest, unit(0), [-width, width])
    };
    let across = direction_of(unit(2).cross(along))?;
    let outline = [(ahead, width), (back, width), (back, -width), (ahead, -width)];
    corners.extend(outline.map(|(x, y)| top + along * x + across * y));
    let plane = Plane { point: top, normal: along.cross(across) };
    Some((Feature::Polygon(plane, corners), width * size / (radius + radius)))
}

/// The sine by which an edge climbs along `direction`.
#[inline(always)]
fn slope(edge: Vec3, direction: Vec3) -> Float32 {
    let length = edge.length();
    if length > ZERO { edge.dot(direction) / length } else { ONE }
}

fn disc(
    posed: &Posed<'_>,
    y: Float32,
    radius: Float32,
    direction: Vec3,
    level: Float32,
) -> (Feature<'static>, Float32) {
    /// As a disc tips, its rim sinks below the lowest of four even points by at most this share
    /// of the distance by which it sinks below the centre.
    const BETWEEN: Float32 = float(0.3);
    /// The share of its radius by which a level disc may move before its points are chosen again.
    const DRIFT: Float32 = float(0.01);
    // A level disc keeps points that are fixed to it, which lets it come to rest.
    let tipped = radial(direction).length() * radius * BETWEEN > level;
    let first = direction_of(radial(direction)).filter(|_| tipped).unwrap_or(unit(0)) * radius;
    let spokes = [posed.axes * first, posed.axes * UP.cross(first)];
    let plane = Plane { point: posed.to_frame(UP * y), normal: posed.axes.y };
    (Feature::Disc(Disc { plane, spokes, radius }), if tipped { ZERO } else { radius * DRIFT })
}

/// Of the faces at vertex `top`: the one that the hull lies flat on, or else the leveller of the
/// two along its levellest edge. Also that edge's other end.
fn hull_face(hull: &Hull, top: usize, direction: Vec3, near: Float32) -> Option<(&Face, Vec3)> {
    /// The squared angle within which a face is lain flat on.
    const FLAT: Float32 = float(1e-5);
    let apex = hull.vertices[top];
    let (mut best, mut least) = (None, (FAR, FAR));
    for face in hull.faces.iter().filter(|face| face.normal.dot(apex) >= face.height - near) {
        let ring = hull.ring(face);
        let Some(at) = ring.iter().position(|&vertex| vertex as usize == top) else { continue };
        let turn = (face.normal - direction).length_squared();
        for neighbour in [ring[(at + 1) % ring.len()], ring[(at + ring.len() - 1) % ring.len()]] {
            let end = hull.vertices[neighbour as usize];
            let score = (if turn < FLAT { -ONE } else { slope(apex - end, direction) }, turn);
            if score < least {
                (best, least) = (Some((face, end)), score);
            }
        }
    }
    best
}

fn hull_feature<'a>(
    posed: &Posed<'_>,
    hull: &Hull,
    direction: Vec3,
    corners: &'a mut Corners,
) -> (Feature<'a>, Float32) {
    // A model with few digits has its flat sides broken into faces. Vertices this near one face
    // belong with it: more than a hull's faces are out of true, and less than a body sinks.
    let size = hull.summary.outer_radius;
    let near = (size * float(0.02)).min(float(5e-5)) + size * float(2e-6);
    let top = hull.support(direction);
    let apex = hull.vertices[top];
    let Some((face, end)) = hull_face(hull, top, direction, near) else {
        return (Feature::Point, ZERO);
    };
    let edge_on = face.normal.dot(direction) < EDGE_ON;
    let on_face = |vertex: Vec3| face.normal.dot(vertex) >= face.height - near;
    let (mut count, mut rest) = (0, -FAR);
    for &vertex in &hull.vertices {
        if if edge_on { vertex == apex || vertex == end } else { on_face(vertex) } {
            count += 1;
        } else {
            rest = rest.max(vertex.dot(direction));
        }
    }
    let behind = apex.dot(direction) - rest;
    if edge_on {
        let ends = [posed.to_frame(apex), posed.to_frame(end)];
        return (Feature::Line(Line { ends, width: ZERO }), behind);
    }
    let ring = hull.ring(face);
    if count <= ring.len() && ring.len() <= MOST_CORNERS {
        corners.extend(ring.iter().map(|&vertex| posed.to_frame(hull.vertices[vertex as usize])));
    } else {
        let vertices = hull.vertices.iter().copied().filter(|&vertex| on_face(vertex));
        let outline = outline(vertices, face.normal);
        let distinct = edges(&outline).filter(|[from, to]| from != to);
        corners.extend(distinct.map(|[_, corner]| posed.to_frame(corner)));
        if corners.len() < 3 {
            return (Feature::Point, ZERO);
        }
    }
    let plane = Plane { point: posed.to_frame(apex), normal: posed.axes * face.normal };
    (Feature::Polygon(plane, corners), behind)
}

/// The outermost of `vertices` in evenly spaced directions, counter-clockwise about `normal`.
fn outline(vertices: impl Iterator<Item = Vec3>, normal: Vec3) -> [Vec3; MOST_CORNERS] {
    /// The cosine and sine of the turn from one direction to the next.
    const TURN: [Float32; 2] = [float(0.980_785_3), float(0.195_090_32)];
    let [first, second] = normal.tangents();
    // An odd start keeps the sides of regular polygons from being square to a direction.
    let mut direction = first * float(0.997) + second * float(0.0774);
    let directions = [(); MOST_CORNERS].map(|()| {
        direction = direction * TURN[0] + normal.cross(direction) * TURN[1];
        direction
    });
    let (mut outline, mut reach) = ([Vec3::zero(); MOST_CORNERS], [-FAR; MOST_CORNERS]);
    for vertex in vertices {
        for index in 0..MOST_CORNERS {
            if vertex.dot(directions[index]) > reach[index] {
                (outline[index], reach[index]) = (vertex, vertex.dot(directions[index]));
            }
        }
    }
    outline
}

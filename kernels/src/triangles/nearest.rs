//! The nearest point of a triangle to a point or a segment around the origin, in float lanes.
//!
//! This ranks many triangles at once. It takes the normal as given, so slivers do no harm.

use isostep_math::Float32;
use isostep_math::lanes::{Lanes, Vec3};

use crate::convert::float;

/// Stands in for zero in a divisor.
const TINY: Float32 = float(1e-20);
/// A direction within this angle of the normal is the normal. The rounding of corners to a raw unit
/// turns a triangle of a few centimetres by as much.
const ASKEW: Float32 = float(5e-5);
/// A point within this many metres of an edge is over the face.
const SLACK: Float32 = float(2e-6);

/// Triangles, a lane each.
#[derive(Clone, Copy)]
pub(crate) struct Faces<L> {
    pub corners: [Vec3<L>; 3],
    /// The unit normal from which the corners run counter-clockwise.
    pub normal: Vec3<L>,
}

impl<L: Lanes> Faces<L> {
    #[inline(always)]
    pub fn new(corners: [Vec3<L>; 3], upward: Vec3<L>) -> Self {
        let length = upward.length();
        Self { corners, normal: Vec3::new(upward.x / length, upward.y / length, upward.z / length) }
    }

    /// For the segment from `-half` to `half` along the unit vector `axis`, or for the origin.
    #[inline(always)]
    pub fn nearest(&self, segment: Option<(Vec3<L>, L)>) -> Nearest<L> {
        let Self { corners: [a, b, c], normal } = *self;
        let (zero, middle) = (L::zero(), -normal.dot(a));
        // The point of the core that is closest to the plane, and its height.
        let (along, lowest, height) = match segment {
            None => (zero, Vec3::zero(), middle),
            Some((axis, half)) => {
                let slope = normal.dot(axis);
                let slope = L::select(slope.abs().less(L::splat(TINY)), L::splat(TINY), slope);
                let along = (-middle / slope).clamp(-half, half);
                (along, axis * along, middle + slope * along)
            }
        };
        let (first, second, third) =
            (edge(a, b, segment), edge(b, c, segment), edge(c, a, segment));
        let (between, square, at) = closer(closer(first, second), third);
        let (a, b, c) =
            if segment.is_some() { (a - lowest, b - lowest, c - lowest) } else { (a, b, c) };
        let inside = zero.less(turn(a, b, normal).min(turn(b, c, normal)).min(turn(c, a, normal)));

        let rise = between.dot(normal);
        let aside = (between - normal * rise).length_squared();
        let over =
            inside | aside.less_equal(square * L::splat(ASKEW * ASKEW) + L::splat(SLACK * SLACK));
        Nearest {
            between: Vec3::select(inside, normal * height, between),
            distance: L::select(inside, height.abs(), square.sqrt()),
            along: L::select(inside, along, at),
            middle,
            over,
        }
    }
}

/// How a core lies against triangles.
#[derive(Clone, Copy)]
pub(crate) struct Nearest<L: Lanes> {
    /// From the triangle's nearest point to the core's.
    pub between: Vec3<L>,
    pub distance: L,
    /// Where along the segment its nearest point is.
    pub along: L,
    /// The height of the origin above the plane.
    pub middle: L,
    /// The nearest point is straight over or under the face.
    pub over: L::Mask,
}

/// The vector from an edge to the core, its square, and where along the core it ends.
type FromEdge<L> = (Vec3<L>, L, L);

#[inline(always)]
fn edge<L: Lanes>(from: Vec3<L>, to: Vec3<L>, segment: Option<(Vec3<L>, L)>) -> FromEdge<L> {
    let edge = to - from;
    let (start, along) = match segment {
        None => (-from, L::zero()),
        Some((axis, half)) => {
            // Seen along its axis, the segment's line is a point.
            let (from_height, edge_height) = (from.dot(axis), edge.dot(axis));
            let share = foot(axis * from_height - from, edge - axis * edge_height);
            let along = (from_height + edge_height * share).clamp(-half, half);
            (axis * along - from, along)
        }
    };
    let between = start - edge * foot(start, edge);
    (between, between.length_squared(), along)
}

/// The share of `edge` that is nearest to `point`.
#[inline(always)]
fn foot<L: Lanes>(point: Vec3<L>, edge: Vec3<L>) -> L {
    (point.dot(edge) / edge.length_squared().max(L::splat(TINY))).clamp(L::zero(), L::of(1.0))
}

/// Positive if the origin is on the inner side of an edge.
#[inline(always)]
fn turn<L: Lanes>(from: Vec3<L>, to: Vec3<L>, normal: Vec3<L>) -> L {
    from.cross(to - from).dot(normal)
}

#[inline(always)]
fn closer<L: Lanes>(first: FromEdge<L>, second: FromEdge<L>) -> FromEdge<L> {
    let wins = second.1.less(first.1);
    (
        Vec3::select(wins, second.0, first.0),
        first.1.min(second.1),
        L::select(wins, second.2, first.2),
    )
}

//! The signed distance between two convex shapes: in closed form where there is one, and by
//! search otherwise.

use isostep_math::Float32;
use isostep_math::lanes::Vec3;

use super::difference::Pair;
use super::gjk::{self, Outcome};
use super::polish::polish;
use super::shape::largest_axis;
use super::{Convex, Posed, UP, ZERO, direction_of, epa};
use crate::convert::float;
use crate::narrow::{FAR, side, unit};

/// How two convex shapes lie against each other.
#[derive(Clone, Copy, Debug)]
pub struct Separation {
    /// The distance between them, or minus the depth of their overlap.
    pub distance: Float32,
    /// The unit vector from the first towards the second.
    pub normal: Vec3,
    /// The nearest or deepest point of each.
    pub points: [Vec3; 2],
}

impl Separation {
    /// The same with the shapes exchanged.
    #[inline]
    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, points: [self.points[1], self.points[0]], ..self }
    }

    #[inline]
    pub(super) fn moved(self, by: Vec3) -> Self {
        Self { points: [self.points[0] + by, self.points[1] + by], ..self }
    }
}

/// By GJK, and EPA if the cores overlap. `None` if they are more than `limit` apart.
///
/// The normal is that of a flat face whenever the face parts the shapes within 0.2 mm as well as
/// the best direction, or within a thousandth of the thinner shape if that is less. `hint`, of any
/// length, settles ties between directions.
pub fn separation(
    first: &Posed<'_>,
    second: &Posed<'_>,
    limit: Float32,
    hint: Vec3,
) -> Option<Separation> {
    let pair = Pair::new(first, second);
    Some(separate(&pair, limit, hint, pair.preference())?.moved(second.centre))
}

/// Whether the shapes are so clearly more than `limit` apart that no rounding of their poses, and no
/// tolerance of a search, could give them a contact.
pub fn is_beyond(first: &Posed<'_>, second: &Posed<'_>, limit: Float32) -> bool {
    let pair = Pair::new(first, second);
    let radii = first.shape.radius() + second.shape.radius();
    let limit = limit + radii + pair.level() * float(5.0) + pair.noise * float(20.0) + float(1e-4);
    matches!(gjk::search(&pair, limit, UP), Outcome::Beyond)
}

/// [`separation`] with no preference for faces, so that the distance has no jumps.
pub(crate) fn unbiased_separation(
    first: &Posed<'_>,
    second: &Posed<'_>,
    hint: Vec3,
) -> Option<Separation> {
    Some(separate(&Pair::new(first, second), FAR, hint, ZERO)?.moved(second.centre))
}

/// [`separation`] around the second shape's centre, with a given preference for faces.
pub(super) fn separate(
    pair: &Pair<'_>,
    limit: Float32,
    hint: Vec3,
    preference: Float32,
) -> Option<Separation> {
    let [first, second] = &pair.shapes;
    let found = sphere(first, second, hint)
        .or_else(|| Some(sphere(second, first, -hint)?.flipped()))
        .or_else(|| over_box_face(first, second, limit))
        .or_else(|| search(pair, limit, direction_of(hint).unwrap_or(UP), preference))?;
    (found.distance <= limit).then_some(found)
}

/// The answer for a primitive and a sphere.
#[inline]
fn sphere(first: &Posed<'_>, second: &Posed<'_>, hint: Vec3) -> Option<Separation> {
    let Convex::Sphere { radius } = second.shape else { return None };
    let nearest = first.nearest(second.centre, hint)?;
    let points = [nearest.point, second.centre - nearest.normal * radius];
    Some(Separation { distance: nearest.distance - radius, normal: nearest.normal, points })
}

/// The answer for a shape whose lowest point is well within a face of a box, as on a floor. If
/// that face alone puts the shape beyond `limit`, only the distance means anything.
#[inline]
fn over_box_face(first: &Posed<'_>, second: &Posed<'_>, limit: Float32) -> Option<Separation> {
    let Convex::Box { half } = first.shape else { return None };
    let centre = first.to_local(second.centre);
    let axis = largest_axis(centre.abs() - half);
    let along = centre.to_array()[axis];
    let outward = unit(axis) * side(along);
    let normal = first.axes * outward;
    let lowest = second.support(-normal);
    let local = first.to_local(lowest);
    let distance = local.dot(outward) - half.to_array()[axis];
    // No way out is shorter for the whole shape than the shortest for one of its points.
    let beyond = (local.abs() - half).to_array();
    let within = beyond[(axis + 1) % 3].max(beyond[(axis + 2) % 3]) <= distance.min(ZERO)
        && local.dot(outward) > ZERO;
    let points = [lowest - normal * distance, lowest];
    (within || distance > limit).then_some(Separation { distance, normal, points })
}

fn search(pair: &Pair<'_>, limit: Float32, hint: Vec3, preference: Float32) -> Option<Separation> {
    /// Points this many times the rounding apart give a direction.
    const WIDE: Float32 = float(1e4);
    let radii = [pair.shapes[0].shape.radius(), pair.shapes[1].shape.radius()];
    let estimate = match gjk::search(pair, limit + (radii[0] + radii[1]), hint) {
        Outcome::Beyond => return None,
        Outcome::Apart(mut estimate) => {
            polish(pair, &mut estimate, preference);
            estimate
        }
        Outcome::Overlap(corners, best) => epa::search(pair, corners, best, preference),
    };
    let (mut normal, mut points, gap) = (estimate.axis.normal, estimate.points, estimate.axis.gap);

    // Shapes that share a centre can often part as well backwards.
    if pair.shapes[0].centre == Vec3::zero() && normal.dot(hint) < ZERO {
        let mirrored = pair.shapes.iter().all(|posed| {
            !matches!(posed.shape, Convex::Cone { .. } | Convex::Hull(_) | Convex::Triangle(_))
        });
        if mirrored {
            (normal, points) = (-normal, [-points[0], -points[1]]);
        }
    }
    // Across a wide gap the points may lie a little off the normal, and must still meet when grown.
    let wide = gap > pair.noise * WIDE;
    let between = wide.then(|| direction_of(points[1] - points[0])).flatten().unwrap_or(normal);
    let points = [points[0] + between * radii[0], points[1] - between * radii[1]];
    Some(Separation { distance: gap - (radii[0] + radii[1]), normal, points })
}

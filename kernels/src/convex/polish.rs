//! Replacing the direction that a search found with the exact normal of the feature beneath it.
//!
//! A search that has the distance to a part in a million has the direction to only a part in a
//! thousand, which would deflect a sliding body. Each candidate here is measured before it is
//! taken, so a wrong guess at the feature costs nothing but time.

use isostep_math::Float32;
use isostep_math::lanes::Vec3;

use super::difference::{Axis, Estimate, Pair};
use super::shape::largest_axis;
use super::{ONE, ZERO, direction_of, radial};
use crate::convert::float;
use crate::narrow::side;

/// A face that is turned farther from the direction than this cosine cannot be the one.
const FACING: Float32 = float(0.5);
/// A direction this near the normals of a curved side, in radians, may be one of them.
const ON_SIDE: Float32 = float(0.03);
/// Lines with a smaller squared sine between them cross at too uncertain an angle to be tried first.
const NEARLY_PARALLEL: Float32 = float(1e-4);

/// Gives `estimate` its best normal. A face may be `preference` worse than the search's direction,
/// but the gap stays the best that is known.
pub(super) fn polish(pair: &Pair<'_>, estimate: &mut Estimate, preference: Float32) {
    let found = estimate.axis;
    let axis =
        face(pair, found, preference).or_else(|| curved_side(pair, estimate)).unwrap_or(found);
    estimate.axis = Axis { normal: axis.normal, gap: axis.gap.max(found.gap) };
}

/// The first shape's face wins near ties, so that rounding cannot flip a resting pair.
fn face(pair: &Pair<'_>, found: Axis, preference: Float32) -> Option<Axis> {
    let rounding = pair.noise + pair.noise;
    for (shape, sign) in pair.shapes.iter().zip([ONE, -ONE]) {
        let Some(normal) = shape.face_along(found.normal * sign).map(|face| face * sign) else {
            continue;
        };
        if normal.dot(found.normal) < FACING {
            continue;
        }
        // Across a wide gap, a slight loss of separation is a large change of direction.
        let close = found.gap * normal.cross(found.normal).length() <= preference;
        let allowance = if close { rounding + preference } else { rounding };
        let axis = pair.axis(normal);
        if axis.gap >= found.gap - allowance {
            return Some(axis);
        }
    }
    None
}

/// The normals whose component along `axis` is `along`: those of a straight edge, or of the side
/// of a cylinder or a cone.
#[derive(Clone, Copy)]
struct Fan {
    axis: Vec3,
    along: Float32,
}

impl Fan {
    /// The normal that it shares with `other`, on the side of `near`.
    fn meet(self, other: Self, near: Vec3) -> Option<Vec3> {
        let across = self.axis.cross(other.axis);
        let unit = direction_of(across)?;
        let sine = across.length();
        let sideways = (other.along - self.along * self.axis.dot(other.axis)) / sine;
        let rest = ONE - self.along * self.along - sideways * sideways;
        if rest < ZERO {
            return None;
        }
        let beside = unit.cross(self.axis) * sideways;
        direction_of(self.axis * self.along + beside + unit * (rest.sqrt() * side(unit.dot(near))))
    }
}

fn curved_side(pair: &Pair<'_>, estimate: &Estimate) -> Option<Axis> {
    let (found, signs) = (estimate.axis, [ONE, -ONE]);
    let slants = [0, 1].map(|index| {
        let shape = &pair.shapes[index];
        let along = shape.axes.y.dot(found.normal) * signs[index];
        shape.shape.slant().filter(|slant| (along - slant[1]).abs() < ON_SIDE)
    });
    let (round, slant) = (0..2).find_map(|index| Some((index, slants[index]?)))?;
    let (shape, other) = (&pair.shapes[round], &pair.shapes[1 - round]);
    let fan = Fan { axis: shape.axes.y, along: slant[1] * signs[round] };

    // The other shape's line, and a point through which the normal passes.
    let mut point = estimate.points[1 - round];
    let line = if let Some([outward, along]) = slants[1 - round] {
        let local = other.to_local(point);
        point = other.centre + other.axes.y * (local.y - radial(local).length() * along / outward);
        Some(Fan { axis: other.axes.y, along: along * signs[1 - round] })
    } else {
        let [a, b, c] = estimate.corners.map(|corner| corner.points[1 - round]);
        let edges = [b - a, c - b, a - c];
        let longest = edges[largest_axis(edges.map(Vec3::length_squared).into())];
        direction_of(longest).map(|axis| Fan { axis, along: ZERO })
    };
    let facing = |local: Vec3| {
        let outward = shape.axes * direction_of(radial(local))?;
        Some((outward * slant[0] + shape.axes.y * slant[1]) * signs[round])
    };
    let through_point = facing(shape.to_local(point));
    let across_line = line.and_then(|line| fan.meet(line, found.normal));
    let crossed =
        line.is_some_and(|line| line.axis.cross(fan.axis).length_squared() > NEARLY_PARALLEL);
    let candidates =
        if crossed { [across_line, through_point] } else { [through_point, across_line] };
    // On a shared axis every normal of the side is as good as the rest.
    let nearest =
        std::iter::once_with(|| facing(shape.axes.transpose_mul(found.normal * signs[round])));
    let mut axes = candidates.into_iter().chain(nearest).flatten().map(|normal| pair.axis(normal));
    axes.find(|axis| axis.gap >= found.gap - pair.noise)
}

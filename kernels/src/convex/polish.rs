//! Replacing the direction that a search found with the exact normal of the feature beneath it.
//!
//! A search that has the distance to a part in a million has the direction to only a part in a
//! thousand, which would deflect a sliding body. Each candidate here is measured before it is
//! taken, so a wrong guess at the feature costs nothing but time.

use isostep_math::Float32;
use isostep_math::lanes::Vec3;

use super::difference::{Axis, Estimate, Pair};
use super::shape::largest_axis;
use super::{ONE, Posed, ZERO, direction_of, radial};
use crate::convert::float;
use crate::narrow::side;

/// A face that is turned farther from the direction than this cosine cannot be the one.
const FACING: Float32 = float(0.5);
/// How far a search's direction may be from the normal of the face that it found, in radians.
const UNCERTAIN: Float32 = float(1e-3);
/// A direction this near the normals of a curved side, in radians, may be one of them.
const ON_SIDE: Float32 = float(0.03);
/// Lines with a smaller squared sine between them cross at too uncertain an angle to be tried first.
const NEARLY_PARALLEL: Float32 = float(1e-4);

/// Gives `estimate` its best normal. A face may be `preference` worse than the search's direction,
/// but the gap stays the best that is known.
pub(super) fn polish(pair: &Pair<'_>, estimate: &mut Estimate, preference: Float32) {
    let found = estimate.axis;
    let axis = face(pair, found, preference).or_else(|| curved(pair, estimate)).unwrap_or(found);
    estimate.axis = Axis { normal: axis.normal, gap: axis.gap.max(found.gap) };
}

/// The first shape's face wins near ties, so that rounding cannot flip a resting pair.
fn face(pair: &Pair<'_>, found: Axis, preference: Float32) -> Option<Axis> {
    let allowance = preference + pair.noise + pair.noise;
    for (shape, sign) in pair.shapes.iter().zip([ONE, -ONE]) {
        let Some(normal) = shape.face_along(found.normal * sign).map(|face| face * sign) else {
            continue;
        };
        // Across a wide gap, a slight loss of separation is a large change of direction.
        let aside = found.gap * (normal.cross(found.normal).length() - UNCERTAIN).max(ZERO);
        if normal.dot(found.normal) < FACING || aside > allowance {
            continue;
        }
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

/// The normal where a cylinder or a cone touches with its side or its rim.
fn curved(pair: &Pair<'_>, estimate: &Estimate) -> Option<Axis> {
    if !pair.shapes[0].shape.has_rim() && !pair.shapes[1].shape.has_rim() {
        return None;
    }
    let found = estimate.axis;
    let proved =
        |normal: Vec3| Some(pair.axis(normal)).filter(|axis| axis.gap >= found.gap - pair.noise);
    let across =
        |first: Option<Fan>, second: Option<Fan>| proved(first?.meet(second?, found.normal)?);
    let sides = [Side::of(pair, 0, found.normal), Side::of(pair, 1, found.normal)];
    let edges = [edge(pair, estimate, 0), edge(pair, estimate, 1)];
    let on_side = (0..2).find_map(|index| Some((index, sides[index].as_ref()?)));
    let on_side = on_side.and_then(|(index, side)| {
        let (other, point) = (&sides[1 - index], estimate.points[1 - index]);
        let line = other.as_ref().map(Side::fan).or(edges[1 - index]);
        let point = other.as_ref().map_or(point, |other| other.axis_under(point));
        let crossed = line.is_some_and(|line| {
            line.axis.cross(side.posed.axes.y).length_squared() > NEARLY_PARALLEL
        });
        let across_line = || across(Some(side.fan()), line);
        let through_point = || proved(side.towards(point - side.posed.centre)?);
        let axis = if crossed {
            across_line().or_else(through_point)
        } else {
            through_point().or_else(across_line)
        };
        // On a shared axis every normal of the side is as good as the rest.
        axis.or_else(|| proved(side.towards(found.normal * side.sign)?))
    });
    let to_corner = |index: usize, sign: Float32| {
        let posed =
            Some(&pair.shapes[index]).filter(|posed| posed.shape.has_rim() && found.gap > ZERO)?;
        proved(posed.nearest(estimate.points[1 - index], found.normal * sign)?.normal * sign)
    };
    on_side
        .or_else(|| across(edges[0], edges[1]))
        .or_else(|| to_corner(0, ONE))
        .or_else(|| to_corner(1, -ONE))
}

/// The normals of the edge on which a shape's nearest point lies. A rim is taken by its tangent
/// there, since near contact the point is known far better than the direction.
fn edge(pair: &Pair<'_>, estimate: &Estimate, index: usize) -> Option<Fan> {
    let posed = &pair.shapes[index];
    let edge = if posed.shape.has_rim() {
        posed.axes.y.cross(estimate.points[index] - posed.centre)
    } else {
        let point = |corner: usize| estimate.corners[corner].points[index];
        let edges = [point(1) - point(0), point(2) - point(1), point(0) - point(2)];
        let square = |edge: usize| edges[edge].length_squared();
        edges[largest_axis(Vec3::new(square(0), square(1), square(2)))]
    };
    Some(Fan { axis: direction_of(edge)?, along: ZERO })
}

/// The side of a cylinder or a cone.
struct Side<'a> {
    posed: &'a Posed<'a>,
    /// The components of its outward normal: away from the axis, and along it.
    slant: [Float32; 2],
    /// Takes an outward normal to that of the pair.
    sign: Float32,
}

impl<'a> Side<'a> {
    /// If the pair's `normal` is nearly one of its own.
    fn of(pair: &'a Pair<'a>, index: usize, normal: Vec3) -> Option<Self> {
        let (posed, sign) = (&pair.shapes[index], if index == 0 { ONE } else { -ONE });
        let slant = posed.shape.slant()?;
        ((posed.axes.y.dot(normal) * sign - slant[1]).abs() < ON_SIDE).then_some(Self {
            posed,
            slant,
            sign,
        })
    }

    fn fan(&self) -> Fan {
        Fan { axis: self.posed.axes.y, along: self.slant[1] * self.sign }
    }

    /// The pair's normal on the line of the side that faces `way`.
    fn towards(&self, way: Vec3) -> Option<Vec3> {
        let axes = self.posed.axes;
        let outward = axes * direction_of(radial(axes.transpose_mul(way)))?;
        Some((outward * self.slant[0] + axes.y * self.slant[1]) * self.sign)
    }

    /// Where the normal through a point of the side meets the axis.
    fn axis_under(&self, point: Vec3) -> Vec3 {
        let local = self.posed.to_local(point);
        let height = local.y - radial(local).length() * self.slant[1] / self.slant[0];
        self.posed.centre + self.posed.axes.y * height
    }
}

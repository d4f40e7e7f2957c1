//! The nearest point of a primitive's surface, in closed form.

use isostep_math::Float32;
use isostep_math::lanes::{Lanes, Vec3};

use super::shape::largest_axis;
use super::{Convex, ONE, Posed, UP, ZERO, direction_of, radial};
use crate::narrow::{side, unit};

/// A place on a surface, as seen from a point.
#[derive(Clone, Copy)]
pub(super) struct Nearest {
    /// Negative if the point is inside.
    pub distance: Float32,
    pub point: Vec3,
    /// Out of the shape.
    pub normal: Vec3,
}

impl Posed<'_> {
    /// `None` for a hull or a triangle. `hint` settles ties.
    #[inline]
    pub(super) fn nearest(&self, point: Vec3, hint: Vec3) -> Option<Nearest> {
        let found = self.shape.nearest(self.to_local(point), self.axes.transpose_mul(hint))?;
        let (point, normal) = (self.to_frame(found.point), self.axes * found.normal);
        Some(Nearest { point, normal, ..found })
    }
}

impl Convex<'_> {
    /// `None` for a hull or a triangle. `hint` settles ties.
    #[inline]
    pub(super) fn nearest(&self, point: Vec3, hint: Vec3) -> Option<Nearest> {
        let outward = || {
            direction_of(radial(point)).or_else(|| direction_of(radial(hint))).unwrap_or(unit(0))
        };
        let round = |core: Vec3, normal: Vec3, radius: Float32| Nearest {
            distance: (point - core).length() - radius,
            point: core + normal * radius,
            normal,
        };
        let sign = |value: Float32, tie: Float32| side(if value == ZERO { tie } else { value });
        Some(match *self {
            Self::Sphere { radius } => {
                let normal = direction_of(point).or_else(|| direction_of(hint)).unwrap_or(UP);
                round(Vec3::zero(), normal, radius)
            }
            Self::Capsule { half_height, radius } => {
                let core = UP * Lanes::clamp(point.y, -half_height, half_height);
                round(core, direction_of(point - core).unwrap_or_else(outward), radius)
            }
            Self::Box { half } => {
                let signs = [sign(point.x, hint.x), sign(point.y, hint.y), sign(point.z, hint.z)];
                let found = to_box(point.abs(), half);
                let (point, normal) = (found.point.times(signs.into()), found.normal);
                Nearest { point, normal: normal.times(signs.into()), ..found }
            }
            Self::Cylinder { half_height, radius } => {
                let profile = Vec3::new(radial(point).length(), point.y.abs(), ZERO);
                let half = Vec3::new(radius, half_height, radius + half_height);
                revolved(to_box(profile, half), outward(), UP * sign(point.y, hint.y))
            }
            Self::Cone { half_height, radius } => {
                let profile = Vec3::new(radial(point).length(), point.y, ZERO);
                revolved(to_cone(profile, half_height, radius, self.slant()?), outward(), UP)
            }
            Self::Hull(_) | Self::Triangle(_) => return None,
        })
    }
}

/// Takes an answer in the xy plane to the plane of `outward` and `up`.
#[inline(always)]
fn revolved(found: Nearest, outward: Vec3, up: Vec3) -> Nearest {
    let lift = |flat: Vec3| outward * flat.x + up * flat.y;
    Nearest { point: lift(found.point), normal: lift(found.normal), ..found }
}

/// For a point with no negative component.
#[inline(always)]
fn to_box(point: Vec3, half: Vec3) -> Nearest {
    let clamped = point.clamp_to(half);
    if let Some(normal) = direction_of(point - clamped) {
        return Nearest { distance: (point - clamped).length(), point: clamped, normal };
    }
    let axis = largest_axis(point - half);
    let (distance, normal) = ((point - half).to_array()[axis], unit(axis));
    Nearest { distance, point: point - normal * distance, normal }
}

/// For a point of the cone's profile, with x measured from the axis.
fn to_cone(point: Vec3, half_height: Float32, radius: Float32, slant: [Float32; 2]) -> Nearest {
    let (rim, tip) = (Vec3::new(radius, -half_height, ZERO), UP * half_height);
    let (normal, uphill) =
        (Vec3::new(slant[0], slant[1], ZERO), Vec3::new(-slant[1], slant[0], ZERO));
    let (above_side, below_base) = (normal.dot(point - rim), -half_height - point.y);
    let from_rim = uphill.dot(point - rim);
    let corner = |corner: Vec3| Nearest {
        distance: (point - corner).length(),
        point: corner,
        normal: direction_of(point - corner).unwrap_or(normal),
    };
    if point.x <= radius && below_base >= above_side.min(ZERO) {
        let point = Vec3::new(point.x, -half_height, ZERO);
        Nearest { distance: below_base, point, normal: Vec3::new(ZERO, -ONE, ZERO) }
    } else if above_side > ZERO && uphill.dot(point - tip) > ZERO {
        corner(tip)
    } else if from_rim < ZERO {
        corner(rim)
    } else {
        Nearest { distance: above_side, point: rim + uphill * from_rim, normal }
    }
}

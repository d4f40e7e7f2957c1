//! What a point is measured against, and the signed distance to each convex shape.

use isostep_math::Float32;
use isostep_math::lanes::{Lanes, Vec3};

use super::{AXES, UP, split};
use crate::convert::float;
use crate::convex::{Convex, Posed, separation};
use crate::hull::Hull;
use crate::narrow::FAR;

/// How a point lies against a solid.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    /// The signed distance.
    pub gap: Float32,
    /// The unit vector in which it grows.
    pub normal: Vec3,
}

impl Sample {
    /// Against a point, from which `offset` leads here.
    #[inline]
    pub fn from_point(offset: Vec3, tie: Vec3) -> Self {
        let (normal, gap) = split(offset).unwrap_or((tie, Float32::ZERO));
        Self { gap, normal }
    }

    #[inline]
    pub fn less(self, radius: Float32) -> Self {
        Self { gap: self.gap - radius, ..self }
    }
}

pub(super) trait Solid {
    /// The distance and direction from the surface.
    fn sample(&self, point: Vec3) -> Sample;

    /// No more than the distance from the surface, for a point outside.
    #[inline]
    fn bound(&self, point: Vec3) -> Float32 {
        self.sample(point).gap
    }

    /// A step along a path that is too short to pass over any feature. `None` for a convex solid,
    /// where the tangent plane says all that is needed.
    #[inline]
    fn stride(&self) -> Option<Float32> {
        None
    }
}

impl Solid for Posed<'_> {
    #[inline]
    fn sample(&self, point: Vec3) -> Sample {
        let local = self.axes.transpose_mul(point - self.centre);
        let found = match self.shape {
            Convex::Sphere { radius } => Some(Sample::from_point(local, UP).less(radius)),
            Convex::Capsule { half_height, radius } => {
                let core = UP * local.y.clamp(-half_height, half_height);
                Some(Sample::from_point(local - core, AXES[0]).less(radius))
            }
            Convex::Box { half } => Some(cuboid(local, half)),
            Convex::Cylinder { half_height, radius } => {
                Some(revolved(local, |point| cuboid(point, Vec3::new(radius, half_height, FAR))))
            }
            Convex::Cone { half_height, radius } => {
                Some(revolved(local, |point| cone(point, half_height, radius)))
            }
            Convex::Hull(hull) => over_face(hull, local),
            Convex::Triangle(_) => None,
        };
        match found {
            Some(Sample { gap, normal }) => Sample { gap, normal: self.axes * normal },
            None => searched(self, point),
        }
    }

    #[inline]
    fn bound(&self, point: Vec3) -> Float32 {
        match self.shape {
            Convex::Hull(hull) => {
                highest_face(hull, self.axes.transpose_mul(point - self.centre)).1
            }
            _ => self.sample(point).gap,
        }
    }
}

#[inline]
pub(super) fn cuboid(point: Vec3, half: Vec3) -> Sample {
    if let Some((normal, gap)) = split(point - point.clamp_to(half)) {
        return Sample { gap, normal };
    }
    let beyond = (point.abs() - half).to_array();
    let axis =
        [0, 2].into_iter().fold(1, |best, i| if beyond[i] > beyond[best] { i } else { best });
    let below = point.to_array()[axis] < Float32::ZERO;
    Sample { gap: beyond[axis], normal: if below { -AXES[axis] } else { AXES[axis] } }
}

/// For the solid whose section in the xy plane has the distances that `section` gives.
#[inline]
fn revolved(point: Vec3, section: impl Fn(Vec3) -> Sample) -> Sample {
    let radial = Sample::from_point(Vec3::new(point.x, Float32::ZERO, point.z), AXES[0]);
    let Sample { gap, normal } = section(Vec3::new(radial.gap, point.y, Float32::ZERO));
    Sample { gap, normal: radial.normal * normal.x + UP * normal.y }
}

fn cone(point: Vec3, half_height: Float32, radius: Float32) -> Sample {
    let zero = Float32::ZERO;
    let (rim, tip) = (Vec3::new(radius, -half_height, zero), UP * half_height);
    let Sample { gap: slant, normal: rising } = Sample::from_point(tip - rim, UP);
    let outward = Vec3::new(rising.y, -rising.x, zero);
    let from_rim = point - rim;
    let base = Sample { gap: -from_rim.y, normal: -UP };
    let side = Sample { gap: from_rim.dot(outward), normal: outward };
    let along = from_rim.dot(rising);
    if base.gap <= zero && side.gap <= zero {
        if base.gap > side.gap { base } else { side }
    } else if base.gap > zero && point.x <= radius {
        base
    } else if along <= zero {
        Sample::from_point(from_rim, outward)
    } else if along >= slant {
        Sample::from_point(point - tip, UP)
    } else {
        side
    }
}

/// The face above whose plane a point is highest, and that height.
fn highest_face(hull: &Hull, point: Vec3) -> (usize, Float32) {
    let heights = hull.faces.iter().map(|face| face.normal.dot(point) - face.height).enumerate();
    heights.fold((0, -Float32::MAX), |best, next| if next.1 > best.1 { next } else { best })
}

/// The sample, unless an edge or a corner is nearest.
fn over_face(hull: &Hull, point: Vec3) -> Option<Sample> {
    /// Closer than this, in metres, the direction from an edge is mostly rounding.
    const ON_SURFACE: Float32 = float(1e-5);
    let (face, gap) = highest_face(hull, point);
    let (normal, ring) = (hull.faces[face].normal, hull.ring(&hull.faces[face]));
    let inside = |(&from, &to): (&u32, &u32)| {
        let (from, to) = (hull.vertices[from as usize], hull.vertices[to as usize]);
        (to - from).cross(point - from).dot(normal) >= Float32::ZERO
    };
    (gap <= ON_SURFACE || ring.iter().zip(ring.iter().cycle().skip(1)).all(inside))
        .then_some(Sample { gap, normal })
}

fn searched(shape: &Posed<'_>, point: Vec3) -> Sample {
    let point = Posed { shape: Convex::Sphere { radius: Float32::ZERO }, centre: point, ..*shape };
    separation(shape, &point, FAR, UP).map_or(Sample { gap: FAR, normal: UP }, |found| Sample {
        gap: found.distance,
        normal: found.normal,
    })
}

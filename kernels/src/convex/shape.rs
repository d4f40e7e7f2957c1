//! The convex shapes, and what each can say about one direction.

use isostep_math::Float32;
use isostep_math::lanes::{Mat3, Vec3};

use super::{ONE, UP, VANISHING, ZERO, direction_of};
use crate::convert::{float, offset_vector};
use crate::hull::Hull;
use crate::narrow::{FAR, side, unit};
use crate::shape::{Extents, Geometry, Kind};

/// A convex shape around its own origin.
#[derive(Clone, Copy, Debug)]
pub enum Convex<'a> {
    /// A ball.
    Sphere {
        /// It may be zero.
        radius: Float32,
    },
    /// Along y.
    Capsule {
        /// Without the caps.
        half_height: Float32,
        /// Its radius.
        radius: Float32,
    },
    /// A cuboid.
    Box {
        /// Its half extents.
        half: Vec3,
    },
    /// Along y.
    Cylinder {
        /// Half its height.
        half_height: Float32,
        /// Its radius.
        radius: Float32,
    },
    /// Along y, with its tip up.
    Cone {
        /// Half its height.
        half_height: Float32,
        /// Of its base.
        radius: Float32,
    },
    /// In its stored frame.
    Hull(&'a Hull),
    /// Its corners.
    Triangle([Vec3; 3]),
}

impl Convex<'_> {
    /// The shape of a primitive.
    #[inline]
    pub fn of(geometry: &Geometry) -> Self {
        Self::primitive(geometry.kind, geometry.extents())
    }

    /// Likewise, from its kind and dimensions.
    #[inline]
    pub fn primitive(kind: Kind, extents: Extents) -> Self {
        let (core, radius) = (extents.core(), extents.radius());
        match kind {
            Kind::Sphere => Self::Sphere { radius },
            Kind::Capsule => Self::Capsule { half_height: core.y, radius },
            Kind::Cylinder => Self::Cylinder { half_height: core.y, radius: core.x },
            Kind::Cone => Self::Cone { half_height: core.y, radius: core.x },
            _ => Self::Box { half: core },
        }
    }

    /// The radius by which its core is grown.
    #[inline(always)]
    pub fn radius(&self) -> Float32 {
        match *self {
            Self::Sphere { radius } | Self::Capsule { radius, .. } => radius,
            _ => ZERO,
        }
    }

    /// The radius of a ball around its origin that holds it.
    #[inline]
    pub fn outer_radius(&self) -> Float32 {
        match *self {
            Self::Sphere { radius } => radius,
            Self::Capsule { half_height, radius } => half_height + radius,
            Self::Box { half } => half.length(),
            Self::Cylinder { half_height, radius } | Self::Cone { half_height, radius } => {
                (half_height * half_height + radius * radius).sqrt()
            }
            Self::Hull(hull) => hull.summary.outer_radius,
            Self::Triangle([a, b, c]) => {
                a.length_squared().max(b.length_squared()).max(c.length_squared()).sqrt()
            }
        }
    }

    /// About the radius of the largest ball inside. A triangle stands for a surface of any
    /// thickness, so it gives [`FAR`].
    #[inline]
    pub(super) fn thickness(&self) -> Float32 {
        match *self {
            Self::Sphere { radius } | Self::Capsule { radius, .. } => radius,
            Self::Box { half } => half.x.min(half.y).min(half.z),
            Self::Cylinder { half_height, radius } | Self::Cone { half_height, radius } => {
                half_height.min(radius)
            }
            Self::Hull(hull) => hull.summary.inner_radius,
            Self::Triangle(_) => FAR,
        }
    }

    /// A point of the core that lies farthest along a unit vector.
    #[inline(always)]
    pub(super) fn core_support(&self, direction: Vec3) -> Vec3 {
        let rim = |radius: Float32, y: Float32| {
            let square = direction.x * direction.x + direction.z * direction.z;
            let scale = if square > VANISHING { radius / square.sqrt() } else { ZERO };
            Vec3::new(direction.x * scale, y, direction.z * scale)
        };
        match *self {
            Self::Sphere { .. } => Vec3::zero(),
            Self::Capsule { half_height, .. } => {
                Vec3::new(ZERO, half_height * side(direction.y), ZERO)
            }
            Self::Box { half } => {
                half.times(Vec3::new(side(direction.x), side(direction.y), side(direction.z)))
            }
            Self::Cylinder { half_height, radius } => rim(radius, half_height * side(direction.y)),
            Self::Cone { half_height, radius } => {
                let base = rim(radius, -half_height);
                if base.dot(direction) > half_height * direction.y {
                    base
                } else {
                    UP * half_height
                }
            }
            Self::Hull(hull) => hull.vertices[hull.support(direction)],
            Self::Triangle([a, b, c]) => {
                let higher = if b.dot(direction) > a.dot(direction) { b } else { a };
                if c.dot(direction) > higher.dot(direction) { c } else { higher }
            }
        }
    }

    /// The outward normal of the flat face that looks most nearly along `direction`.
    #[inline]
    pub(super) fn face_along(&self, direction: Vec3) -> Option<Vec3> {
        match *self {
            Self::Sphere { .. } | Self::Capsule { .. } => None,
            Self::Box { .. } => {
                let axis = largest_axis(direction.abs());
                Some(unit(axis) * side(direction.to_array()[axis]))
            }
            Self::Cylinder { .. } => Some(UP * side(direction.y)),
            Self::Cone { .. } => Some(-UP),
            Self::Hull(hull) => Some(hull.facing(direction).normal),
            Self::Triangle(corners) => {
                triangle_normal(corners).map(|normal| normal * side(normal.dot(direction)))
            }
        }
    }

    /// Whether it is a cylinder or a cone.
    #[inline(always)]
    pub(super) fn has_rim(&self) -> bool {
        matches!(self, Self::Cylinder { .. } | Self::Cone { .. })
    }

    /// For a cylinder or a cone, the components of its side's normal: away from the axis, and
    /// along it.
    #[inline]
    pub(super) fn slant(&self) -> Option<[Float32; 2]> {
        match *self {
            Self::Cylinder { .. } => Some([ONE, ZERO]),
            Self::Cone { half_height, radius } => {
                let normal = direction_of(Vec3::new(half_height + half_height, radius, ZERO))?;
                Some([normal.x, normal.y])
            }
            _ => None,
        }
    }
}

/// The axis of the largest component. Ties go to y, then x.
#[inline(always)]
pub(super) fn largest_axis(vector: Vec3) -> usize {
    if vector.y >= vector.x.max(vector.z) { 1 } else { 2 * usize::from(vector.z > vector.x) }
}

/// The unit normal about which the corners run counter-clockwise.
#[inline]
pub(super) fn triangle_normal([a, b, c]: [Vec3; 3]) -> Option<Vec3> {
    // The two shorter sides are the farthest from parallel, so their product loses the least.
    let sides = [b - a, c - b, a - c];
    let longest = largest_axis(sides.map(Vec3::length_squared).into());
    direction_of(sides[(longest + 1) % 3].cross(sides[(longest + 2) % 3]))
}

/// A convex shape at a place near the origin.
#[derive(Clone, Copy, Debug)]
pub struct Posed<'a> {
    /// The shape.
    pub shape: Convex<'a>,
    /// Its origin.
    pub centre: Vec3,
    /// Its axes.
    pub axes: Mat3,
}

impl<'a> Posed<'a> {
    /// A shape that is not turned.
    #[inline]
    pub fn upright(shape: Convex<'a>, centre: Vec3) -> Self {
        Self { shape, centre, axes: Mat3 { x: unit(0), y: unit(1), z: unit(2) } }
    }

    /// A point of the shape, radius included, that lies farthest along a unit vector.
    #[inline]
    pub fn support(&self, direction: Vec3) -> Vec3 {
        self.core_support(direction) + direction * self.shape.radius()
    }

    /// The half extents of a box around its origin that holds it.
    pub fn half_extents(&self) -> Vec3 {
        /// With more vertices than this, a hull is bounded by its own box and ball.
        const FEW: usize = 64;
        let Mat3 { x, y, z } = self.axes;
        let around = |points: &[Vec3]| {
            points.iter().fold(Vec3::zero(), |half: Vec3, &point| {
                let reach = (self.axes * point).abs();
                Vec3::new(half.x.max(reach.x), half.y.max(reach.y), half.z.max(reach.z))
            })
        };
        let half = match self.shape {
            Convex::Sphere { radius } => return Vec3::all(radius),
            Convex::Capsule { half_height, radius } => y.abs() * half_height + Vec3::all(radius),
            Convex::Box { half } => self.axes.abs() * half,
            Convex::Cylinder { half_height, radius } | Convex::Cone { half_height, radius } => {
                let disc = (x.times(x) + z.times(z)).to_array().map(Float32::sqrt);
                y.abs() * half_height + Vec3::from(disc) * radius
            }
            Convex::Hull(hull) if hull.vertices.len() <= FEW => around(&hull.vertices),
            Convex::Hull(hull) => (self.axes.abs() * offset_vector(hull.summary.half))
                .clamp_to(Vec3::all(hull.summary.outer_radius)),
            Convex::Triangle(corners) => around(&corners),
        };
        // The few float steps that the sums may have lost.
        half * float(1.000_000_5)
    }

    #[inline(always)]
    pub(super) fn core_support(&self, direction: Vec3) -> Vec3 {
        self.to_frame(self.shape.core_support(self.axes.transpose_mul(direction)))
    }

    #[inline]
    pub(super) fn face_along(&self, direction: Vec3) -> Option<Vec3> {
        self.shape.face_along(self.axes.transpose_mul(direction)).map(|face| self.axes * face)
    }

    #[inline(always)]
    pub(super) fn to_frame(self, local: Vec3) -> Vec3 {
        self.centre + self.axes * local
    }

    #[inline(always)]
    pub(super) fn to_local(self, point: Vec3) -> Vec3 {
        self.axes.transpose_mul(point - self.centre)
    }

    #[inline(always)]
    pub(super) fn moved(&self, by: Vec3) -> Self {
        Self { centre: self.centre + by, ..*self }
    }
}

//! Convex shapes in floats: distance, depth, manifolds and casts for any two of them.

use isostep_math::lanes::Vec3;
use isostep_math::{Direction, Distance, Float32, Offset};

use crate::hull::Hull;
use crate::narrow::Patch;
use crate::narrow::Patches;
use crate::shape::{Extents, Geometry};
use crate::target::*;
use isostep_math::lanes::Mat3;

/// A convex shape around its own origin.
#[derive(Clone, Copy, Debug)]
pub enum Convex<'a> {
    /// A ball, whose radius may be zero.
    Sphere {
        /** Its radius. */
        radius: Float32,
    },
    /// Along y.
    Capsule {
        /** Without the caps. */
        half_height: Float32,
        /** Its radius. */
        radius: Float32,
    },
    /// A cuboid.
    Box {
        /** Its half extents. */
        half: Vec3,
    },
    /// Along y.
    Cylinder {
        /** Half its height. */
        half_height: Float32,
        /** Its radius. */
        radius: Float32,
    },
    /// Along y, with its tip up.
    Cone {
        /** Half its height. */
        half_height: Float32,
        /** Of its base. */
        radius: Float32,
    },
    /// In its stored frame.
    Hull(&'a Hull),
    /// Its corners.
    Triangle([Vec3; 3]),
}

impl Convex<'_> {
    /// The shape of a primitive.
    pub fn of(geometry: &Geometry) -> Self {
        use crate::shape::Kind;
        let extents: Extents = geometry.extents();
        let (core, radius) = (extents.core(), extents.radius());
        match geometry.kind {
            Kind::Sphere => Self::Sphere { radius },
            Kind::Capsule => Self::Capsule { half_height: core.y, radius },
            Kind::Cylinder => Self::Cylinder { half_height: core.y, radius: core.x },
            Kind::Cone => Self::Cone { half_height: core.y, radius: core.x },
            _ => Self::Box { half: core },
        }
    }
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

impl Posed<'_> {
    /// A point of the shape, radius included, that lies farthest along a unit vector.
    pub fn support(&self, _direction: Vec3) -> Vec3 {
        todo!()
    }

    /// The half extents of a box around its origin that holds it.
    pub fn half_extents(&self) -> Vec3 {
        todo!()
    }
}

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

/// By GJK, and EPA if the cores overlap. `None` if they are more than `limit` apart.
pub fn separation(
    _first: &Posed<'_>,
    _second: &Posed<'_>,
    _limit: Float32,
    _hint: Vec3,
) -> Option<Separation> {
    todo!()
}

/// The full manifold along `found.normal`, with points measured from the origin of the frame. It
/// has a point whenever `found.distance` is within `margin`.
pub fn manifold(
    _first: &Posed<'_>,
    _second: &Posed<'_>,
    _found: &Separation,
    _margin: Float32,
) -> Patch {
    todo!()
}

/// The share of `travel` after which `second` first touches `first`, and how they lie then. Zero,
/// with a distance of zero or less, if they overlap at the start.
pub fn sweep(
    _first: &Posed<'_>,
    _second: &Posed<'_>,
    _travel: Vec3,
) -> Option<(Float32, Separation)> {
    todo!()
}

impl Target for Geometry {
    fn ray(&self, _: &Ray) -> Option<Hit> {
        todo!()
    }
    fn cast(&self, _: &Probe<'_>, _: Direction, _: Distance) -> Option<Hit> {
        todo!()
    }
    fn closest(&self, _: Offset, _: Distance) -> Option<Hit> {
        todo!()
    }
    fn overlap(&self, _: &Probe<'_>) -> Option<u32> {
        todo!()
    }
    fn patches(&self, _: &Probe<'_>, _: &Approach, _: &mut Patches) {
        todo!()
    }
    fn rise(&self, _: Offset, _: Vec3) -> Option<Float32> {
        todo!()
    }
}

impl Target for Hull {
    fn ray(&self, _: &Ray) -> Option<Hit> {
        todo!()
    }
    fn cast(&self, _: &Probe<'_>, _: Direction, _: Distance) -> Option<Hit> {
        todo!()
    }
    fn closest(&self, _: Offset, _: Distance) -> Option<Hit> {
        todo!()
    }
    fn overlap(&self, _: &Probe<'_>) -> Option<u32> {
        todo!()
    }
    fn patches(&self, _: &Probe<'_>, _: &Approach, _: &mut Patches) {
        todo!()
    }
    fn rise(&self, _: Offset, _: Vec3) -> Option<Float32> {
        todo!()
    }
}

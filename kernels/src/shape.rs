//! The dimensions of a shape: a box-shaped core, which may shrink to a segment or a point, grown by
//! a radius. That is all of a sphere, a capsule or a box, and a bound on any other shape.

use isostep_math::lanes::{Float32x4, Vec3};
use isostep_math::{Float32, Offset};

use crate::convert::{float, metres, offset_vector};
use crate::target::Summary;

/// Which routine handles a shape. Of a pair, the later kind goes first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// The core is a point.
    #[default]
    Sphere,
    /// The core is a segment along local y.
    Capsule,
    /// The radius is zero.
    Box,
    /// Along local y. From here on the core is the bounding box, and the radius is zero.
    Cylinder,
    /// Along local y, with its tip up.
    Cone,
    /// A convex hull.
    Hull,
    /// Particles.
    Cluster,
    /// A signed distance field.
    Sdf,
    /// A triangle mesh.
    Mesh,
    /// A grid of heights.
    HeightField,
}

/// A shape's exact dimensions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Geometry {
    /// The routine.
    pub kind: Kind,
    /// The core's half extents.
    pub core: Offset,
    /// The radius in raw units.
    pub radius: i64,
}

impl Geometry {
    /// The dimensions in floats.
    pub fn extents(&self) -> Extents {
        Extents(offset_vector(self.core).with(metres(self.radius)))
    }

    /// The size of a primitive.
    pub fn summary(&self) -> Summary {
        let extents = self.extents();
        let core = extents.core();
        let rim = || (core.x * core.x + core.y * core.y).sqrt();
        let (outer_radius, inner_radius) = match self.kind {
            Kind::Cylinder => (rim(), extents.inner_radius()),
            Kind::Cone => {
                // Around the middle, since overlap is pushed out to the side where that is.
                let slant = (core.x * core.x + core.y * core.y * float(4.0)).sqrt();
                (rim(), core.x * core.y / slant)
            }
            _ => (extents.outer_radius(), extents.inner_radius()),
        };
        let half = self.core + Offset::from_raw([self.radius; 3]);
        Summary { half, outer_radius, inner_radius, ..Summary::default() }
    }
}

/// The core's half extents and the radius, in metres.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extents(pub Float32x4);

impl Extents {
    /// The core's half extents.
    #[inline(always)]
    pub fn core(self) -> Vec3 {
        self.0.into()
    }

    /// The radius.
    #[inline(always)]
    pub fn radius(self) -> Float32 {
        self.0.to_array()[3]
    }

    /// The radius of the largest ball inside.
    #[inline(always)]
    pub fn inner_radius(self) -> Float32 {
        let [x, y, z, radius] = self.0.to_array();
        x.min(y).min(z) + radius
    }

    /// The radius of the smallest ball around.
    #[inline(always)]
    pub fn outer_radius(self) -> Float32 {
        self.core().length() + self.radius()
    }
}

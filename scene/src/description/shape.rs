//! The plain data of a shape.

use super::IDENTITY;
use crate::import::{Grid, Model};
use crate::shared::Shared;

/// One shape of a body.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    /// Its form and size.
    pub geometry: Geometry,
    /// Where its origin is in the body.
    pub position: [f64; 3],
    /// How it is turned in the body, as `[x, y, z, w]`, not necessarily of unit length.
    pub rotation: [f64; 4],
    /// In kilograms a cubic metre.
    pub density: f64,
    /// The coefficient of sliding friction.
    pub friction: f64,
    /// The share of its approach speed that an impact gives back.
    pub restitution: f64,
    pub(crate) static_friction: Option<f64>,
    pub(crate) sensor: bool,
    pub(crate) sieve: Sieve,
}

/// The keys that make up the filter of a shape or a query.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sieve {
    pub layers: Option<u32>,
    pub mask: Option<u32>,
    pub group: Option<u32>,
}

impl Shape {
    pub(crate) fn new(geometry: Geometry) -> Self {
        Self {
            geometry,
            position: [0.0; 3],
            rotation: IDENTITY,
            density: 1000.0,
            friction: 0.6,
            restitution: 0.0,
            static_friction: None,
            sensor: false,
            sieve: Sieve::default(),
        }
    }

    pub(crate) fn sphere(radius: f64) -> Self {
        Self::new(Geometry::Sphere { radius })
    }

    pub(crate) fn cuboid(half_extents: [f64; 3]) -> Self {
        Self::new(Geometry::Box { half_extents })
    }

    pub(crate) fn capsule(half_height: f64, radius: f64) -> Self {
        Self::new(Geometry::Capsule { half_height, radius })
    }
}

/// The form and size of a shape. The first five are centred on the shape's origin.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Geometry {
    /// A ball.
    Sphere {
        /// Its radius.
        radius: f64,
    },
    /// A cuboid.
    Box {
        /// Half its size along x, y and z.
        half_extents: [f64; 3],
    },
    /// Every point within `radius` of a segment that lies along y.
    Capsule {
        /// Half the length of the segment.
        half_height: f64,
        /// Its radius.
        radius: f64,
    },
    /// A cylinder along y.
    Cylinder {
        /// Half its height.
        half_height: f64,
        /// Its radius.
        radius: f64,
    },
    /// A cone along y, with its tip up.
    Cone {
        /// Half its height.
        half_height: f64,
        /// The radius of its base.
        radius: f64,
    },
    /// A convex hull.
    Hull {
        /// The vertices that it is drawn around.
        model: Shared<Model>,
    },
    /// Triangles.
    Mesh {
        /// They and their vertices.
        model: Shared<Model>,
    },
    /// A grid of heights, whose first sample lies over the origin.
    HeightField {
        /// The heights.
        grid: Shared<Grid>,
        /// The distance between samples along x and z, whatever the grid says.
        cell_size: [f64; 2],
    },
    /// Spheres of one size.
    Cluster {
        /// Its vertices are their centres.
        model: Shared<Model>,
        /// Their radius.
        radius: f64,
    },
    /// The signed distance field of a closed mesh.
    Sdf {
        /// The mesh.
        model: Shared<Model>,
        /// The distance between samples.
        voxel_size: f64,
    },
    /// A signed distance field given by its samples, the first of which lies at the origin.
    SampledSdf {
        /// How many there are along x, y and z.
        counts: [usize; 3],
        /// The distances, with x changing fastest and z slowest.
        samples: Shared<Vec<f64>>,
        /// The distance between samples.
        voxel_size: f64,
    },
}

//! Reading shapes, for whoever draws them.

use std::fmt;

use isostep_kernels::shape::Kind;
use isostep_math::{Distance, Float32, Offset, Rotation};

use super::{Cluster, CollisionWorld, HeightField, Hull, Mesh, Sdf, Shape, Shared, Triangles};
use crate::{Error, Filter, Material, ShapeId};

impl CollisionWorld {
    /// A shape's geometry, and its place on its body.
    ///
    /// # Errors
    /// If no shape has the id.
    pub fn shape_view(&self, shape: ShapeId) -> Result<ShapeView<'_>, Error> {
        Ok(ShapeView::new(shape, &self.colliders.shapes[self.slot(shape)? as usize]))
    }
}

/// A shape's kind and size, as they were given to [`ShapeDef`](crate::ShapeDef).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Geometry<'a> {
    /// A sphere.
    #[non_exhaustive]
    Sphere {
        /// Its radius.
        radius: Distance,
    },
    /// A capsule along local y.
    #[non_exhaustive]
    Capsule {
        /// Half its height, without the caps.
        half_height: Distance,
        /// Its radius.
        radius: Distance,
    },
    /// A box.
    #[non_exhaustive]
    Cuboid {
        /// Half its size along each local axis.
        half_extents: Offset,
    },
    /// A cylinder along local y.
    #[non_exhaustive]
    Cylinder {
        /// Half its height.
        half_height: Distance,
        /// Its radius.
        radius: Distance,
    },
    /// A cone with its base at local y = `-half_height` and its tip at `half_height`.
    #[non_exhaustive]
    Cone {
        /// Half its height.
        half_height: Distance,
        /// The radius of its base.
        radius: Distance,
    },
    /// A convex hull.
    Hull(&'a Hull),
    /// A triangle mesh.
    Mesh(&'a Mesh),
    /// A height field.
    HeightField(&'a HeightField),
    /// A cluster of spheres.
    Cluster(&'a Cluster),
    /// A signed distance field.
    Sdf(&'a Sdf),
}

/// A view of one shape.
#[derive(Clone, Copy)]
pub struct ShapeView<'a> {
    id: ShapeId,
    shape: &'a Shape,
}

impl<'a> ShapeView<'a> {
    pub(crate) fn new(id: ShapeId, shape: &'a Shape) -> Self {
        Self { id, shape }
    }

    /// Its id.
    pub fn id(&self) -> ShapeId {
        self.id
    }

    /// Its kind and size, around its own origin.
    pub fn geometry(&self) -> Geometry<'a> {
        let stored = self.shape.geometry;
        let [x, y, _] = stored.core.raw();
        let [half_height, radius] = [y, x + stored.radius].map(Distance::from_raw);
        match (&self.shape.shared, stored.kind) {
            (Some(Shared::Hull(hull)), _) => Geometry::Hull(hull),
            (Some(Shared::Mesh(mesh)), _) => Geometry::Mesh(mesh),
            (Some(Shared::HeightField(field)), _) => Geometry::HeightField(field),
            (Some(Shared::Cluster(cluster)), _) => Geometry::Cluster(cluster),
            (Some(Shared::Sdf(sdf)), _) => Geometry::Sdf(sdf),
            (None, Kind::Sphere) => Geometry::Sphere { radius },
            (None, Kind::Capsule) => Geometry::Capsule { half_height, radius },
            (None, Kind::Cylinder) => Geometry::Cylinder { half_height, radius },
            (None, Kind::Cone) => Geometry::Cone { half_height, radius },
            (None, _) => Geometry::Cuboid { half_extents: stored.core },
        }
    }

    /// Its own origin, from its body's origin and in its body's axes.
    pub fn position(&self) -> Offset {
        self.shape.position
    }

    /// Its rotation in its body's frame.
    pub fn rotation(&self) -> Rotation {
        self.shape.rotation
    }

    /// How it grips and bounces.
    pub fn material(&self) -> Material {
        Material::of(self.shape.surface)
    }

    /// In kg/m³.
    pub fn density(&self) -> Float32 {
        self.shape.density
    }

    /// What it collides with.
    pub fn filter(&self) -> Filter {
        self.shape.filter
    }

    /// Whether it is a sensor.
    pub fn is_sensor(&self) -> bool {
        self.shape.sensor
    }

    /// The content hash of a hull, mesh, height field, cluster or distance field. It is the same in
    /// every world and on every platform, so it can be the key to a cache of drawn meshes.
    pub fn geometry_hash(&self) -> Option<u64> {
        self.shape.shared.as_ref().map(|shared| shared.name().0)
    }

    /// The surface of a hull, mesh, height field or distance field, around the shape's own origin.
    /// It is built anew at each call. The other kinds are wholly given by their
    /// [`geometry`](Self::geometry).
    pub fn triangles(&self) -> Option<Triangles> {
        self.shape.shared.as_ref().and_then(Triangles::of)
    }
}

impl fmt::Debug for ShapeView<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("ShapeView");
        fields.field("id", &self.id).field("geometry", &self.geometry()).finish_non_exhaustive()
    }
}

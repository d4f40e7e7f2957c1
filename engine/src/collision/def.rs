//! Describing a shape, and the checked form in which the description is kept.

use isostep_kernels::contact::Surface;
use isostep_kernels::shape::{Geometry, Kind};
use isostep_math::{Distance, Float32, Number, Offset, Quaternion, Rotation, Vector};

use crate::hash::Digest;
use crate::{Error, ShapeId, input};

/// Which shapes collide: two do if each one's layers meet the other's mask, unless they share a
/// group other than zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Filter {
    layers: u32,
    mask: u32,
    group: u32,
}

impl Default for Filter {
    fn default() -> Self {
        Self { layers: 1, mask: u32::MAX, group: 0 }
    }
}

impl Filter {
    /// A bit for each layer that the shape is in. Default 1.
    pub const fn layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    /// A bit for each layer that the shape collides with. Default all.
    pub const fn mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// Shapes of one group never collide. Default 0, which is no group.
    pub const fn group(self, group: u32) -> Self {
        Self { group, ..self }
    }

    pub(crate) fn allows(self, other: Self) -> bool {
        self.layers & other.mask != 0
            && other.layers & self.mask != 0
            && (self.group == 0 || self.group != other.group)
    }
}

#[derive(Clone, Copy, Debug)]
enum GeometryDef {
    Sphere { radius: Number },
    Capsule { half_height: Number, radius: Number },
    Box { half_extents: Vector },
}

/// Describes a shape: its geometry, its place on its body, its material and its filter.
///
/// ```
/// # use isostep::ShapeDef;
/// let wheel = ShapeDef::sphere(0.3).at([1.0, -0.2, 0.8]).density(400).friction(0.9);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct ShapeDef {
    geometry: GeometryDef,
    position: Vector,
    rotation: Quaternion,
    density: Number,
    friction: Number,
    static_friction: Option<Number>,
    restitution: Number,
    filter: Filter,
}

impl ShapeDef {
    fn new(geometry: GeometryDef) -> Self {
        Self {
            geometry,
            position: Vector::ZERO,
            rotation: Quaternion::IDENTITY,
            density: Number::new(1000.0),
            friction: Number::new(0.6),
            static_friction: None,
            restitution: Number::new(0.0),
            filter: Filter::default(),
        }
    }

    /// A sphere, of radius from 0.0001 to 2,000 m.
    pub fn sphere(radius: impl Into<Number>) -> Self {
        Self::new(GeometryDef::Sphere { radius: radius.into() })
    }

    /// A capsule along local y. The half height, up to 2,000 m, leaves out the caps; the radius is
    /// from 0.0001 to 2,000 m.
    pub fn capsule(half_height: impl Into<Number>, radius: impl Into<Number>) -> Self {
        Self::new(GeometryDef::Capsule { half_height: half_height.into(), radius: radius.into() })
    }

    /// A box, with half extents from 0.0001 to 100,000 m.
    pub fn cuboid(half_extents: impl Into<Vector>) -> Self {
        Self::new(GeometryDef::Box { half_extents: half_extents.into() })
    }

    /// The shape's centre in its body's frame, within ±100,000 m. Default the origin.
    pub fn at(self, position: impl Into<Vector>) -> Self {
        Self { position: position.into(), ..self }
    }

    /// The shape's rotation in its body's frame, as `[x, y, z, w]`, which is normalised.
    pub fn rotation(self, rotation: impl Into<Quaternion>) -> Self {
        Self { rotation: rotation.into(), ..self }
    }

    /// In kg/m³, up to 1e12. With zero the shape adds no mass. Default 1,000.
    pub fn density(self, density: impl Into<Number>) -> Self {
        Self { density: density.into(), ..self }
    }

    /// The coefficient while sliding, up to 1,000. A pair takes the geometric mean. Default 0.6.
    pub fn friction(self, friction: impl Into<Number>) -> Self {
        Self { friction: friction.into(), ..self }
    }

    /// The coefficient while stuck, from the sliding one, which is the default, to 1,000.
    pub fn static_friction(self, friction: impl Into<Number>) -> Self {
        Self { static_friction: Some(friction.into()), ..self }
    }

    /// The share of the approach speed that returns, from 0 to 1. Default 0.
    pub fn restitution(self, restitution: impl Into<Number>) -> Self {
        Self { restitution: restitution.into(), ..self }
    }

    /// Which shapes it collides with. Default all.
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    pub(crate) fn check(&self) -> Result<Shape, Error> {
        let radius = |radius: Number| input::distance("radius", radius, 1e-4..=2000.0);
        let geometry = match self.geometry {
            GeometryDef::Sphere { radius: r } => {
                Geometry { kind: Kind::Sphere, core: Offset::ZERO, radius: radius(r)? }
            }
            GeometryDef::Capsule { half_height, radius: r } => {
                let half = input::distance("half_height", half_height, 0.0..=2000.0)?;
                Geometry {
                    kind: Kind::Capsule,
                    core: Offset::from_raw([0, half, 0]),
                    radius: radius(r)?,
                }
            }
            GeometryDef::Box { half_extents } => {
                let core = input::offset("half_extents", half_extents, 1e-4..=input::EXTENT_LIMIT)?;
                Geometry { kind: Kind::Box, core, radius: 0 }
            }
        };
        let friction = input::scalar("friction", self.friction, 0.0..=1000.0)?;
        let static_friction = input::scalar(
            "static_friction",
            self.static_friction.unwrap_or(self.friction),
            0.0..=1000.0,
        )?;
        if static_friction < friction {
            let reason = format!("must be at least the friction, which is {}", self.friction.get());
            return Err(Error::invalid("static_friction", reason));
        }
        let restitution = input::scalar("restitution", self.restitution, 0.0..=1.0)?;
        Ok(Shape {
            geometry,
            position: input::local("position", self.position)?,
            rotation: input::rotation("rotation", self.rotation)?,
            density: input::scalar("density", self.density, 0.0..=1e12)?,
            surface: Surface { friction, static_friction, restitution },
            filter: self.filter,
        })
    }
}

/// A checked [`ShapeDef`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub geometry: Geometry,
    /// From the body's origin.
    pub position: Offset,
    pub rotation: Rotation,
    pub density: Float32,
    pub surface: Surface,
    pub filter: Filter,
}

impl Shape {
    /// A description that checks to this very shape.
    pub fn describe(&self) -> ShapeDef {
        let Geometry { kind, core, radius } = self.geometry;
        let (half_height, radius) = (Distance::from_raw(core.raw()[1]), Distance::from_raw(radius));
        let Surface { friction, static_friction, restitution } = self.surface;
        let geometry = match kind {
            Kind::Sphere => ShapeDef::sphere(radius),
            Kind::Capsule => ShapeDef::capsule(half_height, radius),
            Kind::Box => ShapeDef::cuboid(core),
        };
        ShapeDef {
            static_friction: (static_friction > friction).then(|| static_friction.into()),
            ..geometry.at(self.position).rotation(self.rotation).filter(self.filter)
        }
        .density(self.density)
        .friction(friction)
        .restitution(restitution)
    }

    pub fn digest(&self, id: ShapeId) -> u64 {
        let (mut digest, Self { geometry, surface, filter, .. }) = (Digest::default(), self);
        digest.plain(id.body().get());
        digest.words([
            id.ordinal(),
            geometry.kind as u32,
            filter.layers,
            filter.mask,
            filter.group,
        ]);
        digest.plain([geometry.core, self.position]);
        digest.plain(geometry.radius);
        digest.plain(self.rotation);
        digest.floats([
            self.density,
            surface.friction,
            surface.static_friction,
            surface.restitution,
        ]);
        digest.finish()
    }
}

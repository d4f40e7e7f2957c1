//! Describing a shape, and checking the description.

use isostep_kernels::shape::{Geometry, Kind};
use isostep_math::{Distance, Number, Offset, Quaternion, Vector};

use super::{Cluster, HeightField, Hull, Material, Mesh, Sdf, Shape, Shared};
use crate::codec::{record, require, variants};
use crate::{Error, input};

/// Which shapes collide: two do if each one's layers meet the other's mask, unless they share a
/// group other than zero.
///
/// ```
/// # use isostep::{Filter, ShapeDef};
/// const LEVEL: u32 = 1;
/// const DEBRIS: u32 = 2;
/// let chip = ShapeDef::sphere(0.05).filter(Filter::default().layers(DEBRIS).mask(LEVEL));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
#[non_exhaustive]
pub struct Filter {
    /// A bit for each layer that the shape is in.
    pub layers: u32,
    /// A bit for each layer that the shape collides with.
    pub mask: u32,
    /// Shapes of one group never collide, unless it is 0.
    pub group: u32,
}

record!(Filter { layers, mask, group });

impl Default for Filter {
    fn default() -> Self {
        Self { layers: 1, mask: u32::MAX, group: 0 }
    }
}

impl Filter {
    /// With these layers. Default 1.
    pub const fn layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    /// With this mask. Default all.
    pub const fn mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// In this group. Default 0, which is no group.
    pub const fn group(self, group: u32) -> Self {
        Self { group, ..self }
    }

    /// The layers, the mask and the group.
    pub(crate) fn words(self) -> [u32; 3] {
        [self.layers, self.mask, self.group]
    }

    /// The inverse of [`words`](Self::words).
    pub(crate) fn from_words([layers, mask, group]: [u32; 3]) -> Self {
        Self { layers, mask, group }
    }

    pub(crate) fn allows(self, other: Self) -> bool {
        self.layers & other.mask != 0
            && other.layers & self.mask != 0
            && (self.group == 0 || self.group != other.group)
    }
}

#[derive(Clone, Debug)]
enum GeometryDef {
    Sphere {
        radius: Number,
    },
    /// A capsule, a cylinder or a cone.
    Upright {
        kind: Kind,
        half_height: Number,
        radius: Number,
    },
    Box {
        half_extents: Vector,
    },
    Shared(Shared),
}

variants!(GeometryDef {
    0 => Sphere { radius },
    1 => Upright { kind, half_height, radius },
    2 => Box { half_extents },
    3 => Shared(shared),
});

impl GeometryDef {
    fn of(shape: &Shape) -> Self {
        let Geometry { kind, core, radius } = shape.geometry;
        let number = |raw: i64| Number::from(Distance::from_raw(raw));
        let [x, y, _] = core.raw();
        match (&shape.shared, kind) {
            (Some(shared), _) => Self::Shared(shared.clone()),
            (_, Kind::Sphere) => Self::Sphere { radius: number(radius) },
            (_, Kind::Box) => Self::Box { half_extents: core.into() },
            _ => Self::Upright { kind, half_height: number(y), radius: number(x + radius) },
        }
    }

    fn check(&self) -> Result<Geometry, Error> {
        let (kind, core, radius) = match *self {
            Self::Sphere { radius } => (Kind::Sphere, [0; 3], input::radius(radius)?),
            Self::Upright { kind: Kind::Capsule, half_height, radius } => {
                let half = input::distance("half_height", half_height, 0.0..=2000.0)?;
                (Kind::Capsule, [0, half, 0], input::radius(radius)?)
            }
            Self::Upright { kind, half_height, radius } => {
                require!(matches!(kind, Kind::Cylinder | Kind::Cone), "a {kind:?} has no height");
                let half = input::distance("half_height", half_height, input::SMALLEST..=2000.0)?;
                let radius = input::radius(radius)?;
                (kind, [radius, half, radius], 0)
            }
            Self::Box { half_extents } => {
                let range = input::SMALLEST..=input::EXTENT_LIMIT;
                (Kind::Box, input::offset("half_extents", half_extents, range)?.raw(), 0)
            }
            Self::Shared(ref shared) => (shared.kind(), shared.form().summary().half.raw(), 0),
        };
        Ok(Geometry { kind, core: Offset::from_raw(core), radius })
    }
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
    sensor: bool,
}

record!(ShapeDef {
    geometry,
    position,
    rotation,
    density,
    friction,
    static_friction,
    restitution,
    filter,
    sensor,
});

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
            sensor: false,
        }
    }

    fn upright(kind: Kind, half_height: Number, radius: Number) -> Self {
        Self::new(GeometryDef::Upright { kind, half_height, radius })
    }

    /// A sphere, of radius from 0.0001 to 2,000 m.
    pub fn sphere(radius: impl Into<Number>) -> Self {
        Self::new(GeometryDef::Sphere { radius: radius.into() })
    }

    /// A capsule along local y. The half height, up to 2,000 m, leaves out the caps; the radius is
    /// from 0.0001 to 2,000 m.
    pub fn capsule(half_height: impl Into<Number>, radius: impl Into<Number>) -> Self {
        Self::upright(Kind::Capsule, half_height.into(), radius.into())
    }

    /// A box, with half extents from 0.0001 to 100,000 m.
    pub fn cuboid(half_extents: impl Into<Vector>) -> Self {
        Self::new(GeometryDef::Box { half_extents: half_extents.into() })
    }

    /// A cylinder along local y. The half height and the radius are from 0.0001 to 2,000 m.
    pub fn cylinder(half_height: impl Into<Number>, radius: impl Into<Number>) -> Self {
        Self::upright(Kind::Cylinder, half_height.into(), radius.into())
    }

    /// A cone with its base at local y = `-half_height` and its tip at `half_height`. That and the
    /// radius are from 0.0001 to 2,000 m.
    pub fn cone(half_height: impl Into<Number>, radius: impl Into<Number>) -> Self {
        Self::upright(Kind::Cone, half_height.into(), radius.into())
    }

    /// A convex hull.
    pub fn hull(hull: &Hull) -> Self {
        Self::new(GeometryDef::Shared(Shared::Hull(hull.clone())))
    }

    /// A triangle mesh. On a dynamic body it must be closed.
    pub fn mesh(mesh: &Mesh) -> Self {
        Self::new(GeometryDef::Shared(Shared::Mesh(mesh.clone())))
    }

    /// A height field, for a static or kinematic body.
    pub fn height_field(field: &HeightField) -> Self {
        Self::new(GeometryDef::Shared(Shared::HeightField(field.clone())))
    }

    /// A cluster of particles.
    pub fn cluster(cluster: &Cluster) -> Self {
        Self::new(GeometryDef::Shared(Shared::Cluster(cluster.clone())))
    }

    /// A signed distance field.
    pub fn sdf(sdf: &Sdf) -> Self {
        Self::new(GeometryDef::Shared(Shared::Sdf(sdf.clone())))
    }

    /// The shape's own origin in its body's frame, within ±100,000 m. Default the origin.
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

    /// Both frictions and the restitution at once.
    pub fn material(self, material: Material) -> Self {
        let Material { friction, static_friction, restitution } = material;
        let static_friction = (static_friction != friction).then_some(static_friction);
        Self { friction, static_friction, restitution, ..self }
    }

    /// A sensor has no mass and no contacts. It reports the bodies that enter and leave it.
    /// Default false.
    pub fn sensor(self, sensor: bool) -> Self {
        Self { sensor, ..self }
    }

    /// A description that checks to this very shape.
    pub(crate) fn of(shape: &Shape) -> Self {
        let placed = Self::new(GeometryDef::of(shape)).at(shape.position).rotation(shape.rotation);
        let def = placed.density(shape.density).material(Material::of(shape.surface));
        def.filter(shape.filter).sensor(shape.sensor)
    }

    /// The same kind of primitive, filling other half extents.
    pub(crate) fn resized(self, half_extents: Vector) -> Result<Self, Error> {
        let range = input::SMALLEST..=input::EXTENT_LIMIT;
        let [x, y, z] = input::offset("half_extents", half_extents, range)?.raw();
        let number = |raw: i64| Number::from(Distance::from_raw(raw));
        let radius = Number::new(half_extents.get()[0]);
        let geometry = match self.geometry {
            GeometryDef::Box { .. } => Ok(GeometryDef::Box { half_extents }),
            GeometryDef::Sphere { .. } if x == y && y == z => Ok(GeometryDef::Sphere { radius }),
            GeometryDef::Sphere { .. } => Err("must all be equal for a sphere"),
            GeometryDef::Upright { .. } if x != z => Err("must be equal in x and z for this shape"),
            GeometryDef::Upright { kind: Kind::Capsule, .. } if y < x => {
                Err("must be no less in y than in x for a capsule")
            }
            GeometryDef::Upright { kind, .. } => {
                let half_height = number(if kind == Kind::Capsule { y - x } else { y });
                Ok(GeometryDef::Upright { kind, half_height, radius })
            }
            GeometryDef::Shared(_) => Err("cannot resize shared geometry; build another"),
        };
        Ok(Self { geometry: geometry.map_err(|why| Error::invalid("half_extents", why))?, ..self })
    }

    pub(crate) fn check(&self) -> Result<Shape, Error> {
        let Self { friction, restitution, filter, sensor, .. } = *self;
        let static_friction = self.static_friction.unwrap_or(friction);
        Ok(Shape {
            geometry: self.geometry.check()?,
            shared: match &self.geometry {
                GeometryDef::Shared(shared) => Some(shared.clone()),
                _ => None,
            },
            surface: Material { friction, static_friction, restitution }.check()?,
            position: input::local("position", self.position)?,
            rotation: input::rotation("rotation", self.rotation)?,
            density: input::scalar("density", self.density, 0.0..=1e12)?,
            filter,
            sensor,
        })
    }
}

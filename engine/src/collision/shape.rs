//! A shape in the checked form in which it is kept.

use isostep_kernels::contact::Surface;
use isostep_kernels::form::Form;
use isostep_kernels::shape::{Geometry, Kind};
use isostep_math::{Float32, Offset, Rotation};

use super::{Filter, Shared};
use crate::codec::{record, variants};
use crate::hash::Digest;
use crate::{Error, ShapeId};

/// A checked [`ShapeDef`](crate::ShapeDef).
#[derive(Clone, Debug)]
pub(crate) struct Shape {
    /// For large geometry, its kind and its bounding box.
    pub geometry: Geometry,
    pub shared: Option<Shared>,
    /// From the body's origin to the origin that the geometry was given around.
    pub position: Offset,
    pub rotation: Rotation,
    pub density: Float32,
    pub surface: Surface,
    pub filter: Filter,
    pub sensor: bool,
}

variants!(Kind {
    0 => Sphere,
    1 => Capsule,
    2 => Box,
    3 => Cylinder,
    4 => Cone,
    5 => Hull,
    6 => Cluster,
    7 => Sdf,
    8 => Mesh,
    9 => HeightField,
});
record!(Surface { friction, static_friction, restitution });

impl Shape {
    /// What queries see.
    #[inline]
    pub fn form(&self) -> Form<'_> {
        self.shared.as_ref().map_or(Form::Primitive(&self.geometry), Shared::form)
    }

    /// What has the mass and makes the contacts on a dynamic body.
    pub fn solid_form(&self) -> Result<Form<'_>, Error> {
        match &self.shared {
            Some(Shared::Mesh(mesh)) => mesh.baked().map(Form::Sdf),
            Some(Shared::HeightField(_)) => {
                Err(Error::invalid("shape", "only a static or kinematic body has a height field"))
            }
            _ => Ok(self.form()),
        }
    }

    /// What makes the contacts. A body does not come to yield unless its solid forms exist.
    #[inline]
    pub fn contact_form(&self, yields: bool) -> Form<'_> {
        if yields && !self.sensor { self.solid_form().unwrap_or(self.form()) } else { self.form() }
    }

    /// Whether it is made of triangles, and so has no inside.
    pub fn is_surface(&self) -> bool {
        self.geometry.kind >= Kind::Mesh
    }

    /// From the body's origin to that of the frame in which the form is stored.
    pub fn centre(&self) -> Offset {
        let stored = self.shared.as_ref().map(|shared| shared.form().summary().centre);
        stored.map_or(self.position, |centre| self.position + self.rotation.rotate(centre))
    }

    pub fn digest(&self, id: ShapeId) -> u64 {
        let (mut digest, Self { geometry, surface, .. }) = (Digest::default(), self);
        digest.plain(id.body().get());
        digest.words([id.ordinal(), geometry.kind as u32 | u32::from(self.sensor) << 8]);
        digest.words(self.filter.words());
        digest.plain([geometry.core, self.position]);
        digest.plain(geometry.radius);
        digest.plain(self.rotation);
        digest.floats([
            self.density,
            surface.friction,
            surface.static_friction,
            surface.restitution,
        ]);
        if let Some(summary) = self.shared.as_ref().map(|shared| shared.form().summary()) {
            digest.plain(summary.digest);
            digest.plain(summary.centre);
        }
        digest.finish()
    }
}

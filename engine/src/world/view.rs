//! Reading bodies. Fixed-point values convert to `f64` without loss.

use std::fmt;

use isostep_math::lanes::Sym3;
use isostep_math::{AngularVelocity, Float32, Mass, Position, Rotation, Velocity};

use super::World;
use crate::dynamics::{Activity, Record};
use crate::{Axes, BodyId, BodyKind, Error, ShapeId};

impl World {
    /// A body as it is now.
    ///
    /// # Errors
    /// If no body has the id.
    #[inline]
    pub fn body(&self, body: BodyId) -> Result<Body<'_>, Error> {
        Ok(Body { world: self, slot: self.bodies.slot(body)? })
    }

    /// Whether a body has this id.
    pub fn contains(&self, body: BodyId) -> bool {
        self.bodies.slots.contains_key(&body)
    }

    /// The number of bodies of all kinds.
    pub fn body_count(&self) -> usize {
        self.bodies.slots.len()
    }

    /// Every body's id, rising.
    pub fn body_ids(&self) -> Vec<BodyId> {
        let mut ids: Vec<BodyId> = self.bodies.slots.keys().copied().collect();
        ids.sort_unstable();
        ids
    }
}

/// A view of one body.
#[derive(Clone, Copy)]
pub struct Body<'a> {
    world: &'a World,
    slot: usize,
}

impl<'a> Body<'a> {
    fn record(&self) -> &'a Record {
        &self.world.bodies.records[self.slot]
    }

    /// Its id.
    pub fn id(&self) -> BodyId {
        self.world.bodies.ids[self.slot]
    }

    /// What moves it.
    pub fn kind(&self) -> BodyKind {
        self.world.bodies.kinds[self.slot]
    }

    /// Its origin, from which its shapes are placed.
    #[inline]
    pub fn position(&self) -> Position {
        self.world.bodies.origin(self.slot).position
    }

    /// Its centre of mass in the world. That is the origin unless the body is dynamic.
    #[inline]
    pub fn center_of_mass(&self) -> Position {
        self.world.bodies.states[self.slot].position
    }

    /// Its rotation.
    #[inline]
    pub fn rotation(&self) -> Rotation {
        self.world.bodies.states[self.slot].rotation
    }

    /// The velocity of its centre of mass.
    #[inline]
    pub fn velocity(&self) -> Velocity {
        self.world.bodies.states[self.slot].velocity
    }

    /// Its angular velocity in world axes.
    #[inline]
    pub fn angular_velocity(&self) -> AngularVelocity {
        self.world.bodies.states[self.slot].angular_velocity
    }

    /// Zero unless it is dynamic.
    pub fn mass(&self) -> Mass {
        Mass::new(self.record().mass.mass)
    }

    /// Its inertia tensor in kg m², about its centre of mass and in its own axes; zero unless it is dynamic.
    pub fn inertia(&self) -> [[Float32; 3]; 3] {
        let mass = &self.record().mass;
        let tensor = Sym3::from_principal(mass.axes.to_matrix(), mass.moments);
        tensor.to_matrix().columns().map(|column| column.to_array())
    }

    /// The axes along which it cannot move, and those about which it cannot turn.
    pub fn locks(&self) -> (Axes, Axes) {
        let properties = &self.record().properties;
        (properties.lock_translation, properties.lock_rotation)
    }

    /// Its linear and its angular damping.
    pub fn damping(&self) -> (Float32, Float32) {
        self.record().properties.damping.into()
    }

    /// What gravity is multiplied by for it.
    pub fn gravity_scale(&self) -> Float32 {
        self.record().properties.gravity_scale
    }

    /// Whether it feels gyroscopic torque.
    pub fn gyroscopic(&self) -> bool {
        self.record().properties.gyroscopic
    }

    /// Whether it is kept from passing through bodies that move.
    pub fn ccd(&self) -> bool {
        self.record().properties.ccd
    }

    /// See [`BodyDef::user_data`](crate::BodyDef::user_data).
    pub fn user_data(&self) -> u64 {
        self.record().user_data
    }

    /// Whether it is a dynamic body that sleeps.
    pub fn is_asleep(&self) -> bool {
        matches!(self.world.bodies.activities[self.slot], Activity::Asleep(_))
    }

    /// Its shapes, in the order they were added.
    pub fn shapes(&self) -> impl Iterator<Item = ShapeId> + use<'a> {
        let ids = &self.world.collision.colliders.ids;
        self.record().shapes.iter().map(|&shape| ids[shape as usize])
    }
}

impl fmt::Debug for Body<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Body");
        fields.field("id", &self.id()).field("kind", &self.kind());
        fields
            .field("position", &self.position())
            .field("velocity", &self.velocity())
            .finish_non_exhaustive()
    }
}

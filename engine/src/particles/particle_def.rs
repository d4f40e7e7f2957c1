//! Describing one particle.

use isostep_math::{Float32, Number, Position, Vector, Velocity};

use super::Traits;
use crate::codec::record;
use crate::dynamics::MASS_RANGE;
use crate::{Error, input};

/// A particle to be added to a set. What is left out comes from the set.
#[derive(Clone, Debug)]
#[must_use]
pub struct ParticleDef {
    position: Vector,
    velocity: Option<Vector>,
    mass: Option<Number>,
    radius: Option<Number>,
}

record!(ParticleDef { position, velocity, mass, radius });

impl ParticleDef {
    /// At a position in the world.
    pub fn at(position: impl Into<Vector>) -> Self {
        Self { position: position.into(), velocity: None, mass: None, radius: None }
    }

    /// Each component within ±2,047 m/s. A pinned particle keeps it.
    pub fn velocity(self, velocity: impl Into<Vector>) -> Self {
        Self { velocity: Some(velocity.into()), ..self }
    }

    /// From 1e-9 to 1e15 kg, or infinite to pin it.
    pub fn mass(self, mass: impl Into<Number>) -> Self {
        Self { mass: Some(mass.into()), ..self }
    }

    /// From 0.0001 to 100 m.
    pub fn radius(self, radius: impl Into<Number>) -> Self {
        Self { radius: Some(radius.into()), ..self }
    }

    /// Its position, velocity, inverse mass and radius.
    pub(crate) fn check(
        &self,
        set: &Traits,
    ) -> Result<(Position, Velocity, Float32, Float32), Error> {
        let inverse_mass = match self.mass {
            Some(mass) => Self::check_mass(mass)?,
            None => Float32::ONE / set.mass,
        };
        let velocity = match self.velocity {
            Some(velocity) => Velocity::from_raw(input::rate("velocity", velocity)?),
            None if inverse_mass == Float32::ZERO => Velocity::ZERO,
            None => set.velocity,
        };
        let radius = self.radius.map_or(Ok(set.radius), check_radius)?;
        Ok((input::position("position", self.position)?, velocity, inverse_mass, radius))
    }

    /// The inverse of a particle's mass.
    pub(crate) fn check_mass(mass: Number) -> Result<Float32, Error> {
        if mass.get().is_infinite() && mass.get().is_sign_positive() {
            return Ok(Float32::ZERO);
        }
        Ok(Float32::ONE / input::scalar("mass", mass, MASS_RANGE)?)
    }
}

pub(crate) fn check_radius(radius: Number) -> Result<Float32, Error> {
    input::scalar("radius", radius, input::SMALLEST..=100.0)
}

//! Adding, steering and reading characters.

use isostep_kernels::body::BodyState;
use isostep_math::{Float32, Number, Vector, Velocity};

use super::World;
use super::forces::add_rate;
use crate::characters::{check_jump, check_walk};
use crate::collision::{CAPACITY, Shape};
use crate::{BodyDef, BodyId, Character, CharacterDef, Error, ShapeId, input};

impl World {
    /// Adds a character: a kinematic body with its origin at the feet and a capsule as its first
    /// shape, which every step moves by sweeping and sliding.
    ///
    /// The methods for bodies take its id:
    ///
    /// - [`set_position`](Self::set_position) teleports it, [`steer`](Self::steer) is
    ///   [`set_walk`](Self::set_walk), and [`remove_body`](Self::remove_body) removes it.
    /// - [`set_velocity`](Self::set_velocity) and [`apply_impulse`](Self::apply_impulse) throw it.
    ///   It goes on walking, and what is more than that lasts until it lands, or dies away on the
    ///   ground.
    /// - It turns about y only, and has a [gravity scale](Self::set_gravity_scale).
    /// - Joints and further shapes go along with it, as with any kinematic body. They never hold
    ///   it back.
    /// - Its capsule takes another material or filter. Any other change to that, or to its kind,
    ///   mass or locks, is an error, and so are forces and other impulses.
    ///
    /// # Errors
    /// If a value is out of range, or a body already has the id.
    pub fn add_character(&mut self, def: CharacterDef) -> Result<BodyId, Error> {
        let (id, walker) = (self.check_new_id(def.id)?, def.check()?);
        if self.collision.colliders.count >= CAPACITY {
            return Err(Error::invalid("shape", "the world has no room for another"));
        }
        self.add_body(BodyDef::kinematic().id(id).at(walker.feet))?;
        self.add_shape(id, walker.build.shape().filter(def.filter))?;
        self.characters.add(self.bodies.slot(id)?, walker, &self.bodies);
        Ok(id)
    }

    /// Sets the velocity `[x, z]` at which a character tries to walk from now on. It is measured
    /// against the ground, and applies in the air too.
    ///
    /// # Errors
    /// If no character has the id, or a component is beyond ±2,047.
    pub fn set_walk(
        &mut self,
        character: BodyId,
        velocity: [impl Into<Number>; 2],
    ) -> Result<(), Error> {
        let place = self.find_character(character)?;
        self.characters.walkers[place].walk = check_walk(velocity)?;
        Ok(())
    }

    /// Gives a character an upward speed, on top of its ground's. It works in the air too, so ask
    /// [`is_grounded`](Character::is_grounded) first unless that is wanted.
    ///
    /// # Errors
    /// If no character has the id, or the speed is not from 0 to 2,047.
    pub fn jump(&mut self, character: BodyId, speed: impl Into<Number>) -> Result<(), Error> {
        input::check_float_environment()?;
        let (place, speed) = (self.find_character(character)?, check_jump(speed.into())?);
        self.characters.walkers[place].jump(speed);
        Ok(())
    }

    /// A character as it is now.
    ///
    /// # Errors
    /// If no character has the id.
    pub fn character(&self, character: BodyId) -> Result<Character<'_>, Error> {
        Ok(Character::new(&self.characters.walkers[self.find_character(character)?]))
    }

    /// The number of characters. Each counts as a body too.
    pub fn character_count(&self) -> usize {
        self.characters.len()
    }

    /// Every character's id, rising.
    pub fn character_ids(&self) -> Vec<BodyId> {
        let slots = self.characters.slots.iter();
        let mut ids: Vec<BodyId> = slots.map(|&slot| self.bodies.ids[slot as usize]).collect();
        ids.sort_unstable();
        ids
    }

    /// Its place among the characters.
    #[inline]
    pub(super) fn find_character(&self, id: BodyId) -> Result<usize, Error> {
        let place = self.bodies.slot(id).ok().and_then(|slot| self.characters.place(slot));
        place.ok_or(Error::UnknownCharacter(id))
    }

    /// Refuses a call on a character, for the reason that ends "…is a character, which".
    pub(super) fn unless_character(
        &self,
        body: BodyId,
        field: &'static str,
        reason: &str,
    ) -> Result<(), Error> {
        let refusal =
            |_| Error::invalid(field, format!("body {body} is a character, which {reason}"));
        self.find_character(body).map(refusal).map_or(Ok(()), Err)
    }

    /// Refuses a character a rotation or a spin, given as raw parts, that is not about y.
    pub(super) fn check_upright(
        &self,
        body: BodyId,
        field: &'static str,
        [x, z]: [i32; 2],
        rounding: u32,
    ) -> Result<(), Error> {
        if x.unsigned_abs().max(z.unsigned_abs()) <= rounding {
            return Ok(());
        }
        self.unless_character(body, field, "turns only about y")
    }

    /// Refuses to remove a character's capsule, or to give it another outline.
    pub(super) fn check_capsule(&self, id: ShapeId, shape: Option<&Shape>) -> Result<(), Error> {
        let Ok(place) = self.find_character(id.body()) else { return Ok(()) };
        let build = &self.characters.walkers[place].build;
        if id.ordinal() != 0 || shape.is_some_and(|shape| build.fits(shape)) {
            return Ok(());
        }
        let reason = "keeps its capsule; only the material and the filter can change";
        self.unless_character(id.body(), "shape", reason)
    }

    pub(super) fn kick_character(&mut self, place: usize, impulse: Vector) -> Result<(), Error> {
        input::check_float_environment()?;
        let impulse = input::vector("impulse", impulse, -1e27..=1e27)?;
        let (slot, walker) =
            (self.characters.slots[place] as usize, &mut self.characters.walkers[place]);
        if walker.build.mass == Float32::ZERO {
            return Err(Error::invalid("body", "a character with no mass takes no impulse"));
        }
        let change = impulse * (Float32::ONE / walker.build.mass);
        let [velocity, momentum] = [walker.velocity, walker.momentum]
            .map(|rate| add_rate("impulse", "the velocity that it gives", rate.raw(), change));
        let (velocity, momentum) = (Velocity::from_raw(velocity?), Velocity::from_raw(momentum?));
        (walker.velocity, walker.momentum) = (velocity, momentum);
        self.change_rate(slot, BodyState { velocity, ..self.bodies.states[slot] });
        Ok(())
    }
}

/// How far, in raw units, the x and z of a character's rotation may be from zero. It allows for a
/// quaternion that was worked out in single precision.
pub(super) const TILT: u32 = 1 << 10;

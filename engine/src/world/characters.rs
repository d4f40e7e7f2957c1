//! Adding, steering and reading characters.

use isostep_math::Number;

use super::World;
use crate::characters::{check_jump, check_walk};
use crate::collision::CAPACITY;
use crate::{BodyDef, BodyId, Character, CharacterDef, Error, input};

impl World {
    /// Adds a character: a kinematic body with its origin at the feet and a capsule as its first
    /// shape, which every step moves by sweeping and sliding.
    ///
    /// It is read, moved, thrown and removed as a body, by [`body`](Self::body),
    /// [`set_position`](Self::set_position), [`set_velocity`](Self::set_velocity) and
    /// [`remove_body`](Self::remove_body).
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
        let (_, place) = self.find_character(character)?;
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
        let ((slot, place), speed) = (self.find_character(character)?, check_jump(speed.into())?);
        let (state, walker) = (&self.bodies.states[slot], &mut self.characters.walkers[place]);
        walker.follow(state.position, state.velocity);
        walker.jump(speed);
        Ok(())
    }

    /// A character as it is now.
    ///
    /// # Errors
    /// If no character has the id.
    pub fn character(&self, character: BodyId) -> Result<Character<'_>, Error> {
        let (slot, place) = self.find_character(character)?;
        let state = &self.bodies.states[slot];
        Ok(Character::new(&self.characters.walkers[place], state.position, state.velocity))
    }

    /// Every character's id, rising.
    pub fn character_ids(&self) -> Vec<BodyId> {
        let slots = self.characters.slots.iter();
        let mut ids: Vec<BodyId> = slots.map(|&slot| self.bodies.ids[slot as usize]).collect();
        ids.sort_unstable();
        ids
    }

    /// Its body's slot, and its place among the characters.
    #[inline]
    fn find_character(&self, id: BodyId) -> Result<(usize, usize), Error> {
        let slot = self.bodies.slot(id).map_err(|_| Error::UnknownCharacter(id))?;
        Ok((slot, self.characters.place(slot).ok_or(Error::UnknownCharacter(id))?))
    }
}

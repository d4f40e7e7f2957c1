//! Adding, changing and removing bodies.
//!
//! Every method checks all that can fail before it changes anything. A change wakes the body, or
//! whatever sleeps on it.

use isostep_kernels::body::BodyState;
use isostep_math::{Number, Quaternion, Vector};

use super::World;
use super::characters::TILT;
use crate::collision::CAPACITY;
use crate::dynamics::{MassProperties, Properties, check_damping, check_gravity_scale};
use crate::particles::Far;
use crate::{Axes, BodyDef, BodyId, BodyKind, Error, MassDef, input};

impl World {
    /// Adds a body with no shapes.
    ///
    /// # Errors
    /// If a value is out of range, or a body already has the id.
    pub fn add_body(&mut self, def: BodyDef) -> Result<BodyId, Error> {
        input::check_float_environment()?;
        let id = self.check_new_id(def.id)?;
        let (properties, state) = def.check()?;
        let mass = MassProperties::of(&properties, std::iter::empty())?;
        let slot = self.bodies.add(id, state);
        self.bodies.configure(slot, properties, mass);
        self.bodies.rouse(slot);
        self.bodies.records[slot].user_data = def.user_data;
        Ok(id)
    }

    /// The id of a new body, agent or set of particles.
    pub(super) fn check_new_id(&self, given: Option<BodyId>) -> Result<BodyId, Error> {
        let id = given.unwrap_or(BodyId::new(self.bodies.last_id + 1));
        input::count("id", id.get(), 1..=u64::MAX >> 1)?;
        if self.contains(id) || self.sets.search(id).is_ok() || self.agents.find(id).is_some() {
            return Err(Error::RepeatedId(id));
        }
        if self.body_count() + self.sets.all.len() + self.agents.len() >= CAPACITY {
            return Err(Error::invalid("body", format!("a world holds at most {CAPACITY} bodies")));
        }
        Ok(id)
    }

    /// Removes a body, its shapes, its joints and its links to particles. The next step reports the
    /// end of its contacts. It removes an agent too.
    ///
    /// # Errors
    /// If no body or agent has the id.
    pub fn remove_body(&mut self, body: BodyId) -> Result<(), Error> {
        if let Some(slot) = self.agents.find(body) {
            self.agents.remove(slot);
            return Ok(());
        }
        let slot = self.bodies.slot(body)?;
        self.remove_body_at(slot);
        self.sets.release(|far| matches!(far, Far::Body(other, _) if other as usize == slot));
        Ok(())
    }

    pub(super) fn remove_body_at(&mut self, slot: usize) {
        self.disturb(slot);
        self.characters.forget(slot);
        while let Some(&joint) = self.joints.of_body(slot).last() {
            self.remove_joint_at(joint as usize);
        }
        for &shape in &self.bodies.records[slot].shapes {
            self.collision.colliders.remove(shape);
        }
        self.bodies.remove(slot);
    }

    /// Wakes a body or a set of particles and its island, or whatever sleeps on a body that is not
    /// dynamic.
    ///
    /// # Errors
    /// If none has the id.
    pub fn wake(&mut self, body: BodyId) -> Result<(), Error> {
        let of_set = self.sets.place(body).map(|place| self.sets.all[place].slot as usize);
        self.change_state(of_set.or_else(|_| self.bodies.slot(body))?, |_| ());
        Ok(())
    }

    /// Moves the body's origin, or an agent's feet, keeping its velocity.
    ///
    /// # Errors
    /// If no body or agent has the id, or the position is out of range.
    pub fn set_position(&mut self, body: BodyId, position: impl Into<Vector>) -> Result<(), Error> {
        if let Some(slot) = self.agents.find(body) {
            return self.teleport_agent(slot, position.into());
        }
        let (slot, origin) =
            (self.bodies.slot(body)?, input::position("position", position.into())?);
        let centre = self.bodies.records[slot].mass.centre;
        self.teleport(slot, |state| state.position = origin + state.rotation.rotate(centre));
        if let Some(walker) = self.characters.walker_mut(slot) {
            walker.teleport(origin);
        }
        Ok(())
    }

    /// Turns the body about its origin to `[x, y, z, w]`, which is normalised.
    ///
    /// # Errors
    /// If no body has the id, or the quaternion is zero or not finite.
    pub fn set_rotation(
        &mut self,
        body: BodyId,
        rotation: impl Into<Quaternion>,
    ) -> Result<(), Error> {
        let (slot, rotation) =
            (self.bodies.slot(body)?, input::rotation("rotation", rotation.into())?);
        let [x, _, z, _] = rotation.raw();
        self.check_upright(body, "rotation", [x, z], TILT)?;
        let centre = self.bodies.records[slot].mass.centre;
        self.teleport(slot, |state| {
            state.position =
                state.position - state.rotation.rotate(centre) + rotation.rotate(centre);
            state.rotation = rotation;
        });
        Ok(())
    }

    /// Sets the velocity of the centre of mass, other than along locked axes. An agent steers back
    /// to its own within a second.
    ///
    /// # Errors
    /// If no body or agent has the id, a component is beyond ±2,047, or the body is static.
    pub fn set_velocity(&mut self, body: BodyId, velocity: impl Into<Vector>) -> Result<(), Error> {
        if let Some(slot) = self.agents.find(body) {
            return self.set_agent_velocity(slot, velocity.into());
        }
        let slot = self.bodies.slot(body)?;
        let velocity = self.bodies.records[slot].properties.check_velocity(velocity.into())?;
        if let Some(walker) = self.characters.walker_mut(slot) {
            input::check_float_environment()?;
            walker.launch(velocity);
        }
        self.change_rate(slot, BodyState { velocity, ..self.bodies.states[slot] });
        Ok(())
    }

    /// Sets the x and z of the velocity, and leaves its y to gravity and contacts. For a character
    /// it is [`set_walk`](Self::set_walk).
    ///
    /// # Errors
    /// As for [`set_velocity`](Self::set_velocity).
    pub fn steer(&mut self, body: BodyId, velocity: [impl Into<Number>; 2]) -> Result<(), Error> {
        if self.find_character(body).is_ok() {
            return self.set_walk(body, velocity);
        }
        let ([x, z], [_, y, _]) = (velocity.map(Into::into), self.body(body)?.velocity().to_f64());
        self.set_velocity(body, [x, y.into(), z])
    }

    /// Sets the angular velocity in world axes, other than about locked ones.
    ///
    /// # Errors
    /// If no body has the id, a component is beyond ±2,047, or the body is static.
    pub fn set_angular_velocity(
        &mut self,
        body: BodyId,
        velocity: impl Into<Vector>,
    ) -> Result<(), Error> {
        let slot = self.bodies.slot(body)?;
        let angular_velocity =
            self.bodies.records[slot].properties.check_angular_velocity(velocity.into())?;
        let [x, _, z] = angular_velocity.raw();
        self.check_upright(body, "angular_velocity", [x, z], 0)?;
        self.change_rate(slot, BodyState { angular_velocity, ..self.bodies.states[slot] });
        Ok(())
    }

    /// Changes what moves the body. A body that becomes static stops.
    ///
    /// # Errors
    /// If no body has the id, or it is to be dynamic and has a height field, an open mesh or a mass
    /// out of range.
    pub fn set_kind(&mut self, body: BodyId, kind: BodyKind) -> Result<(), Error> {
        if kind != BodyKind::Kinematic {
            self.unless_character(body, "kind", "is always kinematic")?;
        }
        self.change_properties(body, |properties| properties.kind = kind)
    }

    /// Replaces the overrides of the mass properties.
    ///
    /// # Errors
    /// If no body has the id, or a value is out of range.
    pub fn set_mass(&mut self, body: BodyId, mass: MassDef) -> Result<(), Error> {
        self.unless_character(body, "mass", "keeps the mass of its description")?;
        let mass = mass.check()?;
        self.change_properties(body, |properties| properties.mass = mass)
    }

    /// See [`BodyDef::lock_translation`] and [`BodyDef::lock_rotation`].
    ///
    /// # Errors
    /// If no body has the id.
    pub fn set_locks(
        &mut self,
        body: BodyId,
        translation: Axes,
        rotation: Axes,
    ) -> Result<(), Error> {
        self.unless_character(body, "locks", "has none")?;
        self.change_properties(body, |properties| {
            (properties.lock_translation, properties.lock_rotation) = (translation, rotation);
        })
    }

    /// See [`BodyDef::linear_damping`] and [`BodyDef::angular_damping`].
    ///
    /// # Errors
    /// If no body has the id, or a value is out of range.
    pub fn set_damping(
        &mut self,
        body: BodyId,
        linear: impl Into<Number>,
        angular: impl Into<Number>,
    ) -> Result<(), Error> {
        let damping = check_damping(linear.into(), angular.into())?;
        self.change_properties(body, |properties| properties.damping = damping)
    }

    /// See [`BodyDef::gravity_scale`].
    ///
    /// # Errors
    /// If no body has the id, or the scale is out of range.
    pub fn set_gravity_scale(
        &mut self,
        body: BodyId,
        scale: impl Into<Number>,
    ) -> Result<(), Error> {
        let scale = check_gravity_scale(scale.into())?;
        self.change_properties(body, |properties| properties.gravity_scale = scale)
    }

    /// See [`BodyDef::gyroscopic`].
    ///
    /// # Errors
    /// If no body has the id.
    pub fn set_gyroscopic(&mut self, body: BodyId, gyroscopic: bool) -> Result<(), Error> {
        self.change_properties(body, |properties| properties.gyroscopic = gyroscopic)
    }

    /// See [`BodyDef::ccd`].
    ///
    /// # Errors
    /// If no body has the id.
    pub fn set_ccd(&mut self, body: BodyId, ccd: bool) -> Result<(), Error> {
        self.change_properties(body, |properties| properties.ccd = ccd)
    }

    /// See [`BodyDef::user_data`]. It wakes nothing.
    ///
    /// # Errors
    /// If no body has the id.
    pub fn set_user_data(&mut self, body: BodyId, user_data: u64) -> Result<(), Error> {
        let slot = self.bodies.slot(body)?;
        self.bodies.records[slot].user_data = user_data;
        Ok(())
    }

    #[inline]
    fn disturb(&mut self, slot: usize) {
        self.sleepers.disturb(slot, &mut self.bodies, &mut self.contacts, &self.joints);
    }

    #[inline]
    pub(super) fn change_state(&mut self, slot: usize, change: impl FnOnce(&mut BodyState)) {
        self.disturb(slot);
        change(&mut self.bodies.states[slot]);
        self.rouse(slot);
    }

    /// Setting the velocity that a body already has disturbs nothing, so a steered body that is
    /// told to stand can sleep, and so can the load of a platform that is told to.
    #[inline]
    pub(super) fn change_rate(&mut self, slot: usize, state: BodyState) {
        if state != self.bodies.states[slot] {
            self.change_state(slot, |stored| *stored = state);
        }
    }

    /// A kinematic body that stops needs its boxes made once more, without their travel.
    #[inline]
    fn rouse(&mut self, slot: usize) {
        let was_awake = self.bodies.is_awake(slot);
        self.bodies.rouse(slot);
        if was_awake && !self.bodies.is_awake(slot) {
            for &shape in &self.bodies.records[slot].shapes {
                self.collision.colliders.mark_stale(shape);
            }
        }
    }

    pub(super) fn teleport(&mut self, slot: usize, change: impl FnOnce(&mut BodyState)) {
        self.change_state(slot, change);
        for &shape in &self.bodies.records[slot].shapes {
            self.collision.colliders.mark_edited(shape);
        }
    }

    fn change_properties(
        &mut self,
        body: BodyId,
        change: impl FnOnce(&mut Properties),
    ) -> Result<(), Error> {
        input::check_float_environment()?;
        let slot = self.bodies.slot(body)?;
        let record = &self.bodies.records[slot];
        let mut properties = record.properties.clone();
        change(&mut properties);
        let shapes =
            record.shapes.iter().map(|&shape| &self.collision.colliders.shapes[shape as usize]);
        let mass = MassProperties::of(&properties, shapes)?;
        self.configure(slot, properties, mass);
        Ok(())
    }

    /// Gives a body checked properties, and tells its shapes and joints what concerns them.
    pub(super) fn configure(&mut self, slot: usize, properties: Properties, mass: MassProperties) {
        self.disturb(slot);
        let before = (self.bodies.owner(slot), self.bodies.records[slot].mass.centre);
        self.bodies.configure(slot, properties, mass);
        self.rouse(slot);
        let owner = self.bodies.owner(slot);
        if (owner, mass.centre) != before {
            self.joints.follow(
                slot,
                mass.centre - before.1,
                &self.bodies,
                &mut self.contacts.colours,
            );
            for &shape in &self.bodies.records[slot].shapes {
                self.collision.colliders.attach(shape, owner, mass.centre);
            }
        }
    }
}

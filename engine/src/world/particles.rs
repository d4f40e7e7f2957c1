//! Adding, changing, joining and removing particles. A change wakes the set.

use isostep_math::lanes::Vec3;
use isostep_math::{Float32, Number, Offset, Vector, Velocity};

use super::World;
use crate::particles::{Bond, Far, MOST_PARTICLES, Set};
use crate::{
    BodyId, BodyKind, Error, LinkDef, ParticleDef, ParticleId, ParticleSetDef, input, step,
};

impl World {
    /// Adds a rope, a cloth, or a set for loose particles.
    ///
    /// # Errors
    /// If a value is out of range, or a body or a set already has the id.
    pub fn add_particle_set(&mut self, def: ParticleSetDef) -> Result<BodyId, Error> {
        input::check_float_environment()?;
        let (id, checked) = (self.check_new_id(def.id)?, def.check()?);
        let set = Set::new(id, self.bodies.add_stand_in(id), checked);
        step::show_to_queries(&set, &mut self.bodies, &mut self.collision.colliders);
        self.sets.all.insert(self.sets.search(id).unwrap_or_else(|place| place), set);
        self.sets.note_counts();
        Ok(id)
    }

    /// Removes a set, with every link to its particles. It takes time in proportion to the number of
    /// sets.
    ///
    /// # Errors
    /// If no set has the id.
    pub fn remove_particle_set(&mut self, set: BodyId) -> Result<(), Error> {
        let slot = self.sets.all.remove(self.sets.place(set)?).slot;
        self.remove_body_at(slot as usize);
        self.sets.release(|far| matches!(far, Far::Particle(other) if other.set() == set));
        self.sets.note_counts();
        Ok(())
    }

    /// Puts a set in air that moves at this velocity, which may be zero.
    ///
    /// # Errors
    /// If no set has the id, or a component is beyond ±2,047.
    pub fn set_wind(&mut self, set: BodyId, wind: impl Into<Vector>) -> Result<(), Error> {
        self.set_air(set, Some(wind.into()))
    }

    /// Takes the air away from a set, and with it all drag.
    ///
    /// # Errors
    /// If no set has the id.
    pub fn remove_air(&mut self, set: BodyId) -> Result<(), Error> {
        self.set_air(set, None)
    }

    pub(crate) fn set_air(&mut self, set: BodyId, wind: Option<Vector>) -> Result<(), Error> {
        let (place, wind) = (self.sets.place(set)?, wind.map(input::wind).transpose()?);
        if self.sets.all[place].traits.wind != wind {
            self.stir(place).traits.wind = wind;
        }
        Ok(())
    }

    /// Adds a particle to a set, after the rest.
    ///
    /// # Errors
    /// If no set has the id, a value is out of range, or the set is full.
    pub fn add_particle(&mut self, set: BodyId, def: ParticleDef) -> Result<ParticleId, Error> {
        input::check_float_environment()?;
        let place = self.sets.place(set)?;
        let Set { traits, next_ordinal, ordinals, .. } = &self.sets.all[place];
        let (ordinal, (position, velocity, inverse_mass, radius)) =
            (*next_ordinal, def.check(traits)?);
        if ordinals.len() >= MOST_PARTICLES || ordinal == u32::MAX {
            return Err(Error::invalid("set", "has no room for another particle"));
        }
        let own = self.stir(place);
        own.particles.positions.push(position);
        own.particles.velocities.push(velocity);
        own.particles.inverse_masses.push(inverse_mass);
        own.particles.radii.push(radius);
        own.fabric.rest.push(Vec3::zero());
        own.ordinals.push(ordinal);
        own.next_ordinal += 1;
        own.note_structure();
        self.sets.note_counts();
        Ok(ParticleId::new(set, ordinal))
    }

    /// Removes particles, with their links and triangles. The rest keep their ids and their order.
    /// It takes time in proportion to the sets' sizes, so remove many at once.
    ///
    /// # Errors
    /// If any of them does not exist.
    pub fn remove_particles(
        &mut self,
        particles: impl IntoIterator<Item = ParticleId>,
    ) -> Result<(), Error> {
        let mut ids: Vec<ParticleId> = particles.into_iter().collect();
        ids.sort_unstable();
        let found = ids.iter().map(|&id| self.sets.find(id)).collect::<Result<Vec<_>, Error>>()?;
        for of_one_set in found.chunk_by(|first, second| first.0 == second.0) {
            let set = self.stir(of_one_set[0].0);
            let mut gone = vec![false; set.len()];
            of_one_set.iter().for_each(|&(_, index)| gone[index] = true);
            set.remove(&gone);
            self.sets.note_counts();
        }
        self.sets.release(
            |far| matches!(far, Far::Particle(other) if ids.binary_search(&other).is_ok()),
        );
        Ok(())
    }

    /// Moves a particle, keeping its velocity.
    ///
    /// # Errors
    /// If it does not exist, or the position is out of range.
    pub fn set_particle_position(
        &mut self,
        particle: ParticleId,
        position: impl Into<Vector>,
    ) -> Result<(), Error> {
        let ((place, index), position) =
            (self.sets.find(particle)?, input::position("position", position.into())?);
        if self.sets.all[place].particles.positions[index] != position {
            self.stir(place).particles.positions[index] = position;
        }
        Ok(())
    }

    /// Sets a particle's velocity. A pinned one keeps it, which is the way to drag cloth about.
    ///
    /// # Errors
    /// If it does not exist, or a component is beyond ±2,047.
    pub fn set_particle_velocity(
        &mut self,
        particle: ParticleId,
        velocity: impl Into<Vector>,
    ) -> Result<(), Error> {
        let (place, index) = self.sets.find(particle)?;
        let velocity = Velocity::from_raw(input::rate("velocity", velocity.into())?);
        if self.sets.all[place].particles.velocities[index] != velocity {
            self.stir(place).particles.velocities[index] = velocity;
        }
        Ok(())
    }

    /// Sets a particle's mass. An infinite one pins it, and stops it.
    ///
    /// # Errors
    /// If it does not exist, or the mass is out of range.
    pub fn set_particle_mass(
        &mut self,
        particle: ParticleId,
        mass: impl Into<Number>,
    ) -> Result<(), Error> {
        input::check_float_environment()?;
        let ((place, index), inverse_mass) =
            (self.sets.find(particle)?, ParticleDef::check_mass(mass.into())?);
        let (set, zero) = (self.stir(place), Float32::ZERO);
        if inverse_mass == zero {
            set.particles.velocities[index] = Velocity::ZERO;
        }
        if (std::mem::replace(&mut set.particles.inverse_masses[index], inverse_mass) == zero)
            != (inverse_mass == zero)
        {
            set.note_structure();
        }
        Ok(())
    }

    /// Links two particles, of one set or of two.
    ///
    /// # Errors
    /// If either does not exist, they are the same, or a value is out of range.
    pub fn join_particles(
        &mut self,
        a: ParticleId,
        b: ParticleId,
        link: LinkDef,
    ) -> Result<(), Error> {
        input::check_float_environment()?;
        let [(place, index), (other_place, other)] =
            [self.sets.find(a.min(b))?, self.sets.find(a.max(b))?];
        if a == b {
            return Err(Error::invalid("b", "a link needs two different particles"));
        }
        if link.anchor.is_some() {
            return Err(Error::invalid("anchor", "applies only to a link to a body"));
        }
        let position = |place: usize, index: usize| self.sets.all[place].particles.positions[index];
        let ends = [index, if place == other_place { other } else { index }].map(|end| end as u32);
        let link = link.check(ends, position(other_place, other) - position(place, index))?;
        self.stir(other_place);
        let set = self.stir(place);
        if place == other_place {
            set.fabric.links.push(link);
            set.note_structure();
        } else {
            set.bonds.push(Bond { link, far: Far::Particle(a.max(b)) });
        }
        Ok(())
    }

    /// Removes every link between two particles, and returns whether there was one. A cloth keeps its
    /// triangles; to cut it, remove particles.
    ///
    /// # Errors
    /// If either does not exist.
    pub fn part_particles(&mut self, a: ParticleId, b: ParticleId) -> Result<bool, Error> {
        let [(place, index), (other_place, other)] =
            [self.sets.find(a.min(b))?, self.sets.find(a.max(b))?];
        if place != other_place {
            return Ok(self.unbind(place, index, |far| far == Far::Particle(a.max(b))));
        }
        let ends = [index as u32, other as u32];
        let spans = |members: &[u32]| ends.iter().all(|end| members.contains(end)) && a != b;
        let linked = self.sets.all[place].fabric.links.iter().any(|link| spans(&link.ends));
        if linked {
            let set = self.stir(place);
            set.fabric.links.retain(|link| !spans(&link.ends));
            set.fabric.bends.retain(|bend| !spans(&bend.particles));
            set.fabric.segments.retain(|segment| !spans(segment));
            set.note_structure();
        }
        Ok(linked)
    }

    /// Links a particle to a body. If the link has no length, the two do not collide.
    ///
    /// # Errors
    /// If either does not exist, or a value is out of range.
    pub fn attach_particle(
        &mut self,
        particle: ParticleId,
        body: BodyId,
        link: LinkDef,
    ) -> Result<(), Error> {
        input::check_float_environment()?;
        let ((place, index), slot) = (self.sets.find(particle)?, self.bodies.slot(body)?);
        let (origin, position) =
            (self.bodies.origin(slot), self.sets.all[place].particles.positions[index]);
        let (anchor, between) = match link.anchor {
            Some(anchor) => input::local("anchor", anchor)
                .map(|anchor| (anchor, position - origin.to_world(anchor)))?,
            None => (input::anchor_at("anchor", origin, position)?, Offset::ZERO),
        };
        let link = link.check([index as u32; 2], between)?;
        if self.bodies.kinds[slot] == BodyKind::Dynamic {
            self.change_state(slot, |_| ());
        }
        self.stir(place).bonds.push(Bond { link, far: Far::Body(slot as u32, anchor) });
        Ok(())
    }

    /// Removes every link between a particle and a body, and returns whether there was one.
    ///
    /// # Errors
    /// If either does not exist.
    pub fn detach_particle(&mut self, particle: ParticleId, body: BodyId) -> Result<bool, Error> {
        let ((place, index), slot) = (self.sets.find(particle)?, self.bodies.slot(body)?);
        Ok(self.unbind(
            place,
            index,
            |far| matches!(far, Far::Body(other, _) if other as usize == slot),
        ))
    }

    fn unbind(&mut self, place: usize, index: usize, to: impl Fn(Far) -> bool) -> bool {
        let named = |bond: &Bond| bond.link.ends[0] as usize == index && to(bond.far);
        let bound = self.sets.all[place].bonds.iter().any(named);
        if bound {
            self.stir(place).bonds.retain(|bond| !named(bond));
        }
        bound
    }

    /// Wakes a set that is about to change.
    fn stir(&mut self, place: usize) -> &mut Set {
        self.change_state(self.sets.all[place].slot as usize, |_| ());
        let set = &mut self.sets.all[place];
        set.note_motion();
        set
    }
}

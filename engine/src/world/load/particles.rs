//! Loading sets of particles.

use isostep_kernels::convert::float;
use isostep_kernels::particle::{Fabric, Particles, Strand};
use isostep_math::Float32;

use super::{Loader, bounded};
use crate::codec::require;
use crate::dynamics::check_compliance;
use crate::particles::{Bond, Far, MOST_PARTICLES, Set};
use crate::snapshot::records::{BondEnd, BondRow, FabricRow, ParticlesRow, SetRow};
use crate::{BodyKind, Error, ParticleId, input};

impl Loader<'_> {
    pub(super) fn sets(&mut self) -> Result<(), Error> {
        let (snapshot, first) = (self.snapshot, self.world.sets.all.len());
        let (mut fabrics, mut particles) = (snapshot.rows(), snapshot.rows());
        snapshot.each(|key, row| {
            match (fabrics.next().transpose()?, particles.next().transpose()?) {
                (Some((second, fabric)), Some((third, particles)))
                    if [second, third] == [key; 2] =>
                {
                    self.set(key[0], row, fabric, particles)
                }
                _ => Err(Error::damaged("a part of it is missing")),
            }
        })?;
        let whole = fabrics.next().is_none() && particles.next().is_none();
        require!(whole && self.stand_ins.is_empty(), "a part of a set of particles has no set");
        let sets = &mut self.world.sets;
        sets.note_counts();
        for set in &sets.all[first..] {
            for bond in &set.bonds {
                if let Far::Particle(other) = bond.far {
                    let exists = other.set() > set.id && sets.find(other).is_ok();
                    require!(exists, "set {}: it cannot be linked to {other}", set.id);
                }
            }
        }
        Ok(())
    }

    fn set(
        &mut self,
        key: u64,
        SetRow { traits, bonds, bounds, supports }: SetRow,
        FabricRow { ordinals, next_ordinal, inverse_masses, radii, fabric }: FabricRow,
        ParticlesRow { positions, velocities }: ParticlesRow,
    ) -> Result<(), Error> {
        let slot =
            self.stand_ins.remove(&key).ok_or_else(|| Error::damaged("it has no stand-in"))?;
        let count = positions.len();
        let lens = [
            ordinals.len(),
            velocities.len(),
            inverse_masses.len(),
            radii.len(),
            fabric.rest.len(),
        ];
        require!(count <= MOST_PARTICLES && lens == [count; 5], "its columns differ in length");
        let rising = ordinals.is_sorted_by(|x, y| x < y) && ordinals.last() < Some(&next_ordinal);
        require!(rising, "its particles are out of order");
        traits.check()?;
        radii
            .iter()
            .try_for_each(|&radius| crate::particles::check_radius(radius.into()).map(drop))?;
        let weighs = |inverse: &Float32| (Float32::ZERO..=float(1e12)).contains(inverse);
        require!(inverse_masses.iter().all(weighs), "a mass is out of range");
        check_fabric(&fabric, count)?;
        let sorted =
            bounds.is_none_or(|own| (0..3).all(|axis| own.min.raw()[axis] <= own.max.raw()[axis]));
        require!(sorted, "its bounds are inside out");

        let particles = Particles { positions, velocities, inverse_masses, radii };
        let mut set = Set::new(self.body_id(key)?, slot, (particles, fabric, traits));
        (*set.ordinals, set.next_ordinal, set.bounds) = (ordinals, next_ordinal, bounds);
        for BondRow { link, to } in bonds {
            check_link(&link)?;
            require!(
                link.ends == [link.ends[0]; 2] && (link.ends[0] as usize) < count,
                "a link has no particle"
            );
            let far = match to {
                BondEnd::Body(body, anchor) => {
                    Far::Body(self.body_slot(body)? as u32, input::local("anchor", anchor.into())?)
                }
                BondEnd::Particle(other) => Far::Particle(ParticleId::new(
                    self.body_id(other.set().get())?,
                    other.ordinal(),
                )),
            };
            set.bonds.push(Bond { link, far });
        }
        for support in supports {
            let slot = self.body_slot(support)?;
            require!(self.world.bodies.kinds[slot] != BodyKind::Dynamic, "a support of it yields");
            set.partners.push(slot as u32);
        }
        self.world.sets.all.push(set);
        Ok(())
    }
}

fn check_link(link: &Strand) -> Result<(), Error> {
    // Two corners of a cloth may be farther apart than any length that can be asked for.
    input::scalar("length", link.length.into(), 0.0..=1e6)?;
    input::scalar("damping", link.damping.into(), 0.0..=1e18)?;
    check_compliance("compliance", link.compliance.into()).map(drop)
}

fn check_fabric(fabric: &Fabric, count: usize) -> Result<(), Error> {
    let Fabric { links, bends, bend_arity, triangles, segments, rest } = fabric;
    let distinct = |members: &[u32]| {
        let new = |(index, member): (usize, &u32)| {
            (*member as usize) < count && !members[..index].contains(member)
        };
        members.iter().enumerate().all(new)
    };
    require!((3..=4).contains(bend_arity), "its bends have {bend_arity} particles");
    let sound = links.iter().all(|link| distinct(&link.ends))
        && bends.iter().all(|bend| distinct(&bend.particles[..*bend_arity]))
        && bends.iter().all(|bend| bend.particles[3] == bend.particles[bend_arity - 1])
        && triangles.iter().all(|triangle| distinct(triangle))
        && segments.iter().all(|segment| distinct(segment));
    require!(sound, "a constraint names a particle twice, or one that does not exist");
    links.iter().try_for_each(check_link)?;
    for bend in bends {
        bounded("a bend", bend.weights.into_iter().chain([bend.rest]), float(1e18))?;
        input::scalar("bend_compliance", bend.compliance.into(), 0.0..=1e30)?;
    }
    bounded("a place at rest", rest.iter().flat_map(|place| place.to_array()), float(1e6))
}

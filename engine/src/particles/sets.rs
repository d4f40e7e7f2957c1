//! Every set of particles in the world.
//!
//! Each has a stand-in among the bodies, which never moves. Through it the set joins islands, sleeps
//! and wakes.

use std::sync::{Arc, OnceLock};

use isostep_kernels::particle::{BATCH, Fabric, Particles, ShapeContact, Strand, Tethers, Tiles};
use isostep_kernels::reusing_clone;
use isostep_math::lanes::Vec3;
use isostep_math::{Aabb, Float32, Offset, Velocity};
use xxhash_rust::xxh3::Xxh3;

use super::Phases;
use crate::dynamics::{Bodies, BodyKind};
use crate::hash::{self, Digest};
use crate::tracked::Tracked;
use crate::{BodyId, Error, Filter, ParticleId, ParticleSetDef};

/// What all of a set's particles have in common.
#[derive(Clone, Debug)]
pub(crate) struct Traits {
    /// Of a particle that is added without its own.
    pub mass: Float32,
    pub radius: Float32,
    pub velocity: Velocity,
    pub damping: Float32,
    pub gravity_scale: Float32,
    pub friction: Float32,
    pub filter: Filter,
    pub self_collision: bool,
    pub wind: Option<Vec3>,
    pub drag: Float32,
    pub queryable: bool,
}

impl Traits {
    /// Refuses what no [`ParticleSetDef`](crate::ParticleSetDef) could have given.
    pub fn check(&self) -> Result<(), Error> {
        let def = ParticleSetDef::loose().mass(self.mass).radius(self.radius).drag(self.drag);
        let def = def.linear_damping(self.damping).gravity_scale(self.gravity_scale);
        let def = def.velocity(self.velocity).wind(self.wind.unwrap_or_default().to_array());
        def.friction(self.friction).check().map(drop)
    }
}

/// The far end of a bond.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Far {
    /// A body's slot, and an anchor from its origin.
    Body(u32, Offset),
    /// In a set with a higher id.
    Particle(ParticleId),
}

/// A link from a particle, the first of its ends, to something outside its set.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bond {
    pub link: Strand,
    pub far: Far,
}

/// What is derived from a set's links and pins.
pub(crate) struct Weave {
    pub links: Phases,
    pub bends: Phases,
    pub tiles: Tiles,
    pub tethers: Tethers,
    /// Whether any link has damping.
    pub damped: bool,
    /// The particles that were held fast to bodies that do not yield, when it was made.
    anchored: Vec<u32>,
}

pub(crate) struct Set {
    pub id: BodyId,
    /// The slot of its stand-in.
    pub slot: u32,
    pub particles: Particles,
    /// By particle, rising.
    pub ordinals: Tracked<Vec<u32>>,
    pub next_ordinal: u32,
    pub fabric: Tracked<Fabric>,
    pub traits: Traits,
    pub bonds: Vec<Bond>,
    /// Around all that it could reach in the last pass that it was awake for.
    pub bounds: Option<Aabb>,
    /// Its contacts with shapes in this pass.
    pub contacts: Vec<ShapeContact>,
    /// The slots of the bodies that it touches or is bound to, and of such sets' stand-ins; rising.
    pub partners: Vec<u32>,
    pub weave: Option<Arc<Weave>>,
    /// The hash of its fabric, and of the rest of it.
    hashes: [OnceLock<u64>; 2],
}

reusing_clone!(Set {
    id, slot, particles, ordinals, next_ordinal, fabric, traits, bonds, bounds, partners, weave, hashes;
    contacts
});

impl Set {
    pub fn new(
        id: BodyId,
        slot: u32,
        (particles, fabric, traits): (Particles, Fabric, Traits),
    ) -> Self {
        let count = particles.positions.len() as u32;
        Self {
            id,
            slot,
            particles,
            ordinals: Tracked::new((0..count).collect()),
            next_ordinal: count,
            fabric: Tracked::new(fabric),
            traits,
            bonds: Vec::new(),
            bounds: None,
            contacts: Vec::new(),
            partners: Vec::new(),
            weave: None,
            hashes: Default::default(),
        }
    }

    pub fn len(&self) -> usize {
        self.ordinals.len()
    }

    /// Its particles, made up to whole batches. Its spare grains follow.
    pub fn padded_len(&self) -> usize {
        self.len().next_multiple_of(BATCH)
    }

    /// To be called when anything but its fabric changes.
    pub fn note_motion(&mut self) {
        self.hashes[1].take();
    }

    /// To be called when its particles come or go, or its fabric or its pins change.
    pub fn note_structure(&mut self) {
        (self.weave, self.hashes) = (None, Default::default());
    }

    pub fn stop(&mut self) {
        self.particles.velocities.fill(Velocity::ZERO);
        self.note_motion();
    }

    /// Takes out the particles that are `gone`, with whatever in this set names them.
    pub fn remove(&mut self, gone: &[bool]) {
        fn sift<T>(column: &mut Vec<T>, gone: &[bool]) {
            let mut gone = gone.iter();
            column.retain(|_| gone.next() == Some(&false));
        }
        let mut indices = 0..;
        let renumbered: Vec<Option<u32>> =
            gone.iter().map(|&gone| if gone { None } else { indices.next() }).collect();
        self.fabric.renumber(&renumbered);
        self.bonds.retain_mut(|bond| {
            renumbered[bond.link.ends[0] as usize]
                .map(|index| bond.link.ends = [index; 2])
                .is_some()
        });
        let Particles { positions, velocities, inverse_masses, radii } = &mut self.particles;
        sift(positions, gone);
        sift(velocities, gone);
        sift(inverse_masses, gone);
        sift(radii, gone);
        sift(&mut self.ordinals, gone);
        sift(&mut self.fabric.rest, gone);
        self.note_structure();
    }

    /// Makes the weave, unless the one that it has still holds.
    pub fn weave(&mut self, bodies: &Bodies) {
        let anchored = self.bonds.iter().filter(|Bond { link, far }| {
            let fast = link.length == Float32::ZERO && link.compliance == Float32::ZERO;
            fast && matches!(far, Far::Body(slot, _) if bodies.kinds[*slot as usize] != BodyKind::Dynamic)
        });
        let anchored = anchored.map(|bond| bond.link.ends[0]);
        if self
            .weave
            .as_ref()
            .is_some_and(|weave| weave.anchored.iter().copied().eq(anchored.clone()))
        {
            return;
        }
        let pinned = (0..)
            .zip(&self.particles.inverse_masses)
            .filter(|(_, inverse)| **inverse == Float32::ZERO);
        let mut roots: Vec<u32> = pinned.map(|(index, _)| index).chain(anchored.clone()).collect();
        roots.sort_unstable();
        roots.dedup();
        let (fabric, mut links, mut bends) = (&self.fabric, Phases::default(), Phases::default());
        links.arrange(&fabric.links, |link| &link.ends, self.padded_len());
        bends.arrange(
            &fabric.bends,
            |bend| &bend.particles[..fabric.bend_arity],
            self.padded_len(),
        );
        self.weave = Some(Arc::new(Weave {
            links: links.kept(),
            bends: bends.kept(),
            tiles: Tiles::new(self.len(), fabric),
            tethers: Tethers::new(self.len(), &fabric.links, roots),
            damped: fabric.links.iter().any(|link| link.damping > Float32::ZERO),
            anchored: anchored.collect(),
        }));
    }

    /// The weave of a set that the step has already looked at.
    #[inline]
    pub fn woven(&self) -> &Weave {
        self.weave.as_ref().expect("the particle contacts node weaves every set that it solves")
    }

    fn hash(&self, bodies: &Bodies) -> u64 {
        let fabric = *self.hashes[0].get_or_init(|| self.hash_of_fabric());
        *self.hashes[1].get_or_init(|| {
            let (Self { particles, traits, .. }, mut digest) = (self, Digest::default());
            digest.plain([self.id.get(), fabric]);
            digest.floats([
                traits.mass,
                traits.radius,
                traits.damping,
                traits.gravity_scale,
                traits.friction,
                traits.drag,
            ]);
            digest.floats(traits.wind.into_iter().flat_map(Vec3::to_array));
            digest.plain(traits.velocity);
            digest.words(
                traits
                    .filter
                    .words()
                    .into_iter()
                    .chain([traits.self_collision, traits.queryable].map(u32::from)),
            );
            for Bond { link, far } in &self.bonds {
                digest.words(words_of(link));
                match *far {
                    Far::Body(slot, anchor) => {
                        digest.plain(bodies.ids[slot as usize].get());
                        digest.plain(anchor);
                    }
                    Far::Particle(other) => {
                        digest.plain([other.set().get(), other.ordinal().into()])
                    }
                }
            }
            let mut hasher = Xxh3::with_seed(digest.finish());
            hasher.update(bytemuck::cast_slice(&particles.positions));
            hasher.update(bytemuck::cast_slice(&particles.velocities));
            hasher.update(bytemuck::cast_slice(&particles.inverse_masses));
            hasher.digest()
        })
    }

    fn hash_of_fabric(&self) -> u64 {
        let (Fabric { links, bends, triangles, segments, rest, .. }, mut digest) =
            (&*self.fabric, Digest::default());
        digest.words(
            [self.len(), links.len(), bends.len(), triangles.len(), segments.len()]
                .map(|len| len as u32),
        );
        digest.words(self.ordinals.iter().copied().chain([self.next_ordinal]));
        digest.floats(
            self.particles
                .radii
                .iter()
                .copied()
                .chain(rest.iter().flat_map(|place| place.to_array())),
        );
        digest.words(links.iter().flat_map(words_of));
        for bend in bends {
            digest.words(bend.particles);
            digest.floats(bend.weights.into_iter().chain([bend.rest, bend.compliance]));
        }
        digest.words(triangles.as_flattened().iter().chain(segments.as_flattened()).copied());
        digest.finish()
    }
}

fn words_of(link: &Strand) -> [u32; 6] {
    let [length, compliance, damping] =
        [link.length, link.compliance, link.damping].map(Float32::to_bits);
    [link.ends[0], link.ends[1], length, compliance, damping, link.slack.into()]
}

#[derive(Default)]
pub(crate) struct Sets {
    /// By rising id.
    pub all: Vec<Set>,
    /// The places of those that this pass solves, rising.
    pub awake: Vec<u32>,
    /// Rises whenever those change, or their sizes or their partners do.
    pub version: u64,
}

reusing_clone!(Sets { all, awake; version });

impl Sets {
    /// A set's place, or else where it would go.
    pub fn search(&self, id: BodyId) -> Result<usize, usize> {
        self.all.binary_search_by_key(&id, |set| set.id)
    }

    pub fn place(&self, id: BodyId) -> Result<usize, Error> {
        self.search(id).map_err(|_| Error::UnknownParticleSet(id))
    }

    /// The place of a particle's set, and its index there.
    pub fn find(&self, id: ParticleId) -> Result<(usize, usize), Error> {
        let place = self.search(id.set()).map_err(|_| Error::UnknownParticle(id))?;
        let index = self.all[place].ordinals.binary_search(&id.ordinal());
        Ok((place, index.map_err(|_| Error::UnknownParticle(id))?))
    }

    /// The sets that this pass solves.
    pub fn solved(&self) -> impl Iterator<Item = &Set> {
        self.awake.iter().map(|&place| &self.all[place as usize])
    }

    /// To be called when sets or particles come or go.
    pub fn note_counts(&mut self) {
        self.awake.clear();
        self.version += 1;
    }

    /// Drops the bonds to what is `gone`. Their sets are awake, since it was disturbed.
    pub fn release(&mut self, gone: impl Fn(Far) -> bool) {
        for set in self.all.iter_mut().filter(|set| set.bonds.iter().any(|bond| gone(bond.far))) {
            set.bonds.retain(|bond| !gone(bond.far));
            set.note_motion();
        }
    }

    pub fn hash(&self, bodies: &Bodies) -> u64 {
        let of = |set: &Set| {
            let (slot, mut digest) = (set.slot as usize, Digest::default());
            digest.plain(set.hash(bodies));
            digest.words([bodies.calm[slot], bodies.is_awake(slot).into()]);
            digest.finish()
        };
        hash::sum(self.all.iter().map(of))
    }
}

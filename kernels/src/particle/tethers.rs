//! Long range attachments, after Kim, Chentanez and Müller: no particle strays farther from a pin
//! than the rigid links between them reach.
//!
//! Tethers forbid nothing that the links allow. They only carry a load to the pins at once, where
//! the links would pass it along one step at a time and stretch meanwhile.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bytemuck::cast_slice;
use isostep_math::Float32;
use isostep_math::lanes::{Backend, Float32x4, Kernel, Lanes, Vec3, dispatch};

use super::tiles::Adjacency;
use super::{BATCH, Grain, Particles, Strand};
use crate::convert::float;

/// The roots are divided into this many regions, and a particle is tethered to the nearest in each.
/// Tethers to one side alone would draw a load off the middle of a sheet.
const MOST_ROOTS: usize = 4;
/// Covers the rounding of a long sum of lengths.
const ROUNDING: Float32 = float(1.0001);
const NO_TETHER: Float32 = float(1e15);

/// Each particle's roots, and how far the links reach from them.
#[derive(Clone, Debug, Default)]
pub struct Tethers {
    /// The particles that nothing can move.
    pub roots: Vec<u32>,
    /// How many tethers each particle has, in use or not.
    pub each: usize,
    /// For each tether, a place in `roots`. The particles are made up to whole batches.
    pub ends: Vec<u32>,
    lengths: Vec<Float32>,
}

impl Tethers {
    /// For `count` particles.
    pub fn new(count: usize, links: &[Strand], roots: Vec<u32>) -> Self {
        let rigid = || (0..).zip(links).filter(|(_, link)| link.compliance == Float32::ZERO);
        let each = if rigid().next().is_some() { roots.len().min(MOST_ROOTS) } else { 0 };
        if each == 0 {
            return Self { roots, ..Self::default() };
        }
        let around = Adjacency::new(count, || {
            rigid().flat_map(|(index, link)| link.ends.map(|end| (end, index)))
        });
        let search = |sources: &mut dyn Iterator<Item = usize>| {
            nearest(count, (&around, links), sources.map(|source| (source as u32, roots[source])))
        };
        // Each region is around the root that is farthest from those before it.
        let mut regions = vec![(NO_TETHER.to_bits(), 0); roots.len()];
        for region in 0..each {
            let seed = (0..roots.len()).rev().max_by_key(|&root| regions[root].0).unwrap_or(0);
            let reached = search(&mut std::iter::once(seed));
            for (own, &root) in regions.iter_mut().zip(&roots) {
                *own = (*own).min((reached[root as usize].0.to_bits(), region));
            }
        }
        let slots = count.next_multiple_of(BATCH) * each;
        let (mut ends, mut lengths) = (vec![0; slots], vec![NO_TETHER; slots]);
        for region in 0..each {
            let reached = search(&mut (0..roots.len()).filter(|&root| regions[root].1 == region));
            for (particle, (length, root)) in
                reached.into_iter().enumerate().filter(|(_, (length, _))| *length < NO_TETHER)
            {
                (lengths[particle * each + region], ends[particle * each + region]) =
                    (length * ROUNDING, root);
            }
        }
        for &root in &roots {
            lengths[root as usize * each..][..each].fill(NO_TETHER);
        }
        Self { roots, each, ends, lengths }
    }

    /// Fills the records of the tethers from the `first`.
    pub fn write(&self, particles: &Particles, first: usize, records: &mut [Float32x4]) {
        for (slot, record) in (first..).zip(records) {
            let offset = if self.lengths[slot] == NO_TETHER {
                Vec3::zero()
            } else {
                particles.between(self.roots[self.ends[slot] as usize], (slot / self.each) as u32)
            };
            *record = offset.with(self.lengths[slot]);
        }
    }
}

/// Dijkstra's search from pairs of a name and a particle. Gives each particle's distance from the
/// nearest along the links, and its name.
fn nearest(
    count: usize,
    (around, links): (&Adjacency, &[Strand]),
    sources: impl Iterator<Item = (u32, u32)>,
) -> Vec<(Float32, u32)> {
    let (mut reached, mut queue) = (vec![(NO_TETHER, 0); count], BinaryHeap::new());
    for (name, particle) in sources {
        reached[particle as usize] = (Float32::ZERO, name);
        queue.push(Reverse((0, particle)));
    }
    // The bits of lengths are in the order of the lengths.
    while let Some(Reverse((bits, particle))) = queue.pop() {
        let (length, name) = reached[particle as usize];
        for link in around
            .of(particle)
            .iter()
            .take_while(|_| bits == length.to_bits())
            .map(|&index| &links[index as usize])
        {
            let (other, through) =
                (link.ends[usize::from(link.ends[0] == particle)], length + link.length);
            if through < reached[other as usize].0 {
                reached[other as usize] = (through, name);
                queue.push(Reverse((through.to_bits(), other)));
            }
        }
    }
    reached
}

/// Draws whole batches of `grains` within their tethers, whose `records` are
/// [in lanes](super::to_lanes). `roots` has how far each root has moved.
pub fn solve_tethers(
    backend: Backend,
    grains: &mut [Grain],
    (records, ends): (&[Float32x4], &[u32]),
    roots: &[Float32x4],
) {
    dispatch(backend, Pass { grains, records, ends, roots });
}

struct Pass<'a> {
    grains: &'a mut [Grain],
    records: &'a [Float32x4],
    ends: &'a [u32],
    roots: &'a [Float32x4],
}

impl Kernel for Pass<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { grains, records, ends, roots } = self;
        let each = roots.len().min(MOST_ROOTS);
        let records = cast_slice::<_, L>(records).chunks_exact(4 * each);
        let batches = grains.chunks_exact_mut(L::WIDTH).zip(ends.chunks_exact(L::WIDTH * each));
        for ((grains, ends), records) in batches.zip(records) {
            let (mut at, mass) = gather!(Vec3, |lane| grains[lane].at);
            let (mut pull, mut squares) = (Vec3::zero(), L::zero());
            for (tether, record) in records.chunks_exact(4).enumerate() {
                let (root, _) = gather!(Vec3, |lane| roots[ends[lane * each + tether] as usize]);
                let between = Vec3::new(record[0], record[1], record[2]) + (at - root);
                let own = between * (L::of(1.0) - record[3] / between.length()).max(L::zero());
                pull += own;
                squares += own.length_squared();
            }
            // All at once, so that none is favoured, and scaled so that like ones do not add up.
            at -= pull * (squares / pull.length_squared().max(L::of(1e-30))).min(L::of(1.0));
            scatter!(at, mass, |lane| grains[lane].at);
        }
    }
}

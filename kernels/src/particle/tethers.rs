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

/// A particle is tethered to this many of its nearest roots.
const MOST_ROOTS: usize = 4;
/// Covers the rounding of a long sum of lengths.
const ROUNDING: Float32 = float(1.0001);
const NO_TETHER: Float32 = float(1e15);

/// Each particle's nearest roots, and how far the links reach from them.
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
    /// For `count` particles, by Dijkstra's search from all the `roots` at once.
    pub fn new(count: usize, links: &[Strand], roots: Vec<u32>) -> Self {
        let rigid = || (0..).zip(links).filter(|(_, link)| link.compliance == Float32::ZERO);
        let each = if rigid().next().is_some() { roots.len().min(MOST_ROOTS) } else { 0 };
        if each == 0 {
            return Self { roots, ..Self::default() };
        }
        let around = Adjacency::new(count, || {
            rigid().flat_map(|(index, link)| link.ends.map(|end| (end, index)))
        });
        let slots = count.next_multiple_of(BATCH) * each;
        let (mut ends, mut lengths, mut found) =
            (vec![0; slots], vec![NO_TETHER; slots], vec![0; count]);
        // The bits of lengths are in the order of the lengths.
        let mut queue: BinaryHeap<_> =
            (0..).zip(&roots).map(|(root, &particle)| Reverse((0, root, particle))).collect();
        while let Some(Reverse((bits, root, particle))) = queue.pop() {
            let wants = |particle: u32, found: &[usize], ends: &[u32]| {
                let known = found[particle as usize];
                known < each && !ends[particle as usize * each..][..known].contains(&root)
            };
            if !wants(particle, &found, &ends) {
                continue;
            }
            let (length, slot) =
                (Float32::from_bits(bits), particle as usize * each + found[particle as usize]);
            (ends[slot], lengths[slot]) = (root, length * ROUNDING);
            found[particle as usize] += 1;
            for link in around.of(particle).iter().map(|&index| &links[index as usize]) {
                let other = link.ends[usize::from(link.ends[0] == particle)];
                if wants(other, &found, &ends) {
                    queue.push(Reverse(((length + link.length).to_bits(), root, other)));
                }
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
            for (tether, record) in records.chunks_exact(4).enumerate() {
                let (root, _) = gather!(Vec3, |lane| roots[ends[lane * each + tether] as usize]);
                let between = Vec3::new(record[0], record[1], record[2]) + (at - root);
                at -= between * (L::of(1.0) - record[3] / between.length()).max(L::zero());
            }
            scatter!(at, mass, |lane| grains[lane].at);
        }
    }
}

//! The settings that change only speed.

use isostep_kernels::convert::float;
use isostep_math::lanes::Backend;
use isostep_math::{Float32, Random};

/// How pairs of shapes are searched for. Each finds the same pairs, and so gives the same bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum BroadPhase {
    /// Trees of boxes that persist, so that only shapes which moved far search. The fastest.
    #[default]
    Tree,
    /// Every shape against every other.
    BruteForce,
    /// Sweep and prune along the axis of widest spread.
    SweepAndPrune,
    /// A k-d tree, built anew for each search.
    KdTree,
}

/// How a step divides its work. No value here changes a bit of any result, and neither does the
/// thread count.
#[derive(Clone, Debug)]
#[must_use]
pub struct Tuning {
    pack_size: usize,
    large_island: usize,
    four_lanes: bool,
    pub(crate) broad_phase: BroadPhase,
    scramble: Option<u64>,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            pack_size: 1536,
            large_island: 2048,
            four_lanes: false,
            broad_phase: BroadPhase::Tree,
            scramble: None,
        }
    }
}

impl Tuning {
    /// For testing: picks odd values for everything in every frame, shuffles storage and drops
    /// caches. It is slow, and its hashes must equal those of any other tuning.
    pub fn scrambled(seed: u64) -> Self {
        Self { scramble: Some(seed), ..Self::default() }
    }

    /// How many bodies and contacts of small islands are solved together, as one task that should
    /// fit a core's cache. Default 1,536.
    pub fn pack_size(self, pack_size: usize) -> Self {
        Self { pack_size, ..self }
    }

    /// The contacts from which an island is shared among threads. Default 2,048.
    pub fn large_island(self, contacts: usize) -> Self {
        Self { large_island: contacts, ..self }
    }

    /// Uses four SIMD lanes even if the CPU has eight. Default false.
    pub fn four_lanes(self, four_lanes: bool) -> Self {
        Self { four_lanes, ..self }
    }

    /// How pairs of shapes are searched for. Default [`BroadPhase::Tree`].
    pub fn broad_phase(self, broad_phase: BroadPhase) -> Self {
        Self { broad_phase, ..self }
    }

    /// The values for one frame.
    pub(crate) fn for_frame(&self, frame: u64) -> Tune {
        let backend = |four: bool| if four { Backend::FOUR } else { Backend::widest() };
        let plain = Tune {
            packing: Packing {
                backend: backend(self.four_lanes),
                pack_size: self.pack_size,
                large_island: self.large_island,
                shuffle: None,
            },
            broad_phase: self.broad_phase,
            grain_divisor: 1,
            slack: Float32::ONE,
            drop_caches: false,
        };
        let Some(seed) = self.scramble else { return plain };
        // Values hold for a few frames, so that caches live long enough to be wrong.
        let mut random = Random::for_frame(seed, frame / 3);
        let mut up_to = |bits: u32| {
            let limit = 1 << random.below(bits + 1);
            1 + random.below(limit) as usize
        };
        Tune {
            packing: Packing {
                pack_size: up_to(12),
                large_island: up_to(12),
                backend: backend(random.below(2) == 0),
                shuffle: (random.below(2) == 0).then(|| random.next_u64()),
            },
            grain_divisor: 1 << random.below(12),
            slack: Float32::from_i32(random.below(8) as i32) * float(0.5),
            drop_caches: Random::for_frame(!seed, frame).below(8) == 0,
            broad_phase: match random.below(8) {
                0 => BroadPhase::SweepAndPrune,
                1 => BroadPhase::KdTree,
                _ => self.broad_phase,
            },
        }
    }
}

/// What decides how islands are grouped and laid out in lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Packing {
    pub backend: Backend,
    pub pack_size: usize,
    pub large_island: usize,
    /// The seed with which storage and lanes are put out of order.
    pub shuffle: Option<u64>,
}

/// The tuning of one frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tune {
    pub packing: Packing,
    pub broad_phase: BroadPhase,
    grain_divisor: usize,
    /// Scales the room that the broad phase leaves around boxes.
    pub slack: Float32,
    pub drop_caches: bool,
}

impl Tune {
    /// The fewest items worth a task, given the number that take about ten microseconds.
    pub fn grain(&self, usual: usize) -> usize {
        usual.div_ceil(self.grain_divisor)
    }
}

/// Calls `swap` to put `len` items in a random order.
pub(crate) fn shuffle(len: usize, seed: u64, mut swap: impl FnMut(usize, usize)) {
    let mut random = Random::new(seed);
    for last in 1..len {
        swap(last, random.below(last as u32 + 1) as usize);
    }
}

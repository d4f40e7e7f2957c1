//! The state hash, and the digests of records from which it is summed.

use std::fmt;

use isostep_math::Float32;
use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_64;

// Hot records are hashed as they lie in memory.
const _: () = assert!(cfg!(target_endian = "little"), "Isostep needs a little-endian target");

/// Rises whenever a release changes any result. Peers must agree on it, and a replay can be
/// verified only by the version that recorded it.
pub const SIMULATION_VERSION: u32 = 1;

/// A 64-bit digest of everything that decides a world's future. It prints as 16 hex digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StateHash(pub(crate) u64);

impl StateHash {
    /// The hash as a number.
    pub const fn get(self) -> u64 {
        self.0
    }
}

impl fmt::Display for StateHash {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{:016x}", self.0))
    }
}

/// Collects a record's fields, without padding, and hashes them.
#[derive(Default)]
pub(crate) struct Digest(SmallVec<[u32; 64]>);

impl Digest {
    pub fn words(&mut self, words: impl IntoIterator<Item = u32>) {
        self.0.extend(words);
    }

    pub fn floats(&mut self, floats: impl IntoIterator<Item = Float32>) {
        self.words(floats.into_iter().map(Float32::to_bits));
    }

    /// Plain data made of whole 32-bit words.
    pub fn plain<T: bytemuck::Pod>(&mut self, value: T) {
        self.0.extend_from_slice(bytemuck::cast_slice(std::slice::from_ref(&value)));
    }

    pub fn finish(&self) -> u64 {
        xxh3_64(bytemuck::cast_slice(&self.0))
    }
}

/// A section's hash is the sum of its records', so neither their order nor their division among
/// tasks matters.
pub(crate) fn sum(hashes: impl Iterator<Item = u64>) -> u64 {
    hashes.fold(0, u64::wrapping_add)
}

//! [`Random`]: a seeded generator whose whole state is four words that can be saved.
//!
//! The algorithm is Chris Doty-Humphrey's SFC64. It has no bad state, so any saved words restore,
//! and its counter guarantees a period of at least `2^64`.

use crate::{Direction, Fixed32, scale};
use bytemuck::{Pod, Zeroable};

/// Outputs dropped after seeding, by which time every seed bit has reached every state bit.
const WARM_UP_ROUNDS: u32 = 18;

/// A seeded random generator that gives the same sequence on every target. It is not for secrets.
///
/// ```
/// use isostep_math::Random;
///
/// let mut random = Random::for_frame(7, 120);
/// let mut restored = Random::from_words(random.to_words());
/// assert_eq!(random.below(6), restored.below(6));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
#[repr(transparent)]
pub struct Random([u64; 4]);

impl Random {
    /// The generator for a seed. The default is seed 0.
    #[inline]
    pub fn new(seed: u64) -> Self {
        Self::warmed([seed, seed, seed, 1])
    }

    /// A generator for one frame, which does not depend on how much any other frame drew.
    #[inline]
    pub fn for_frame(seed: u64, frame: u64) -> Self {
        // The inverted seed keeps these states apart from those of `new`.
        Self::warmed([seed, frame, !seed, 1])
    }

    #[inline]
    fn warmed(words: [u64; 4]) -> Self {
        let mut random = Self(words);
        for _ in 0..WARM_UP_ROUNDS {
            random.next_u64();
        }
        random
    }

    /// The whole state, for saving.
    #[inline]
    pub const fn to_words(self) -> [u64; 4] {
        self.0
    }

    /// Carries on from a saved state. Any four words are valid.
    #[inline]
    pub const fn from_words(words: [u64; 4]) -> Self {
        Self(words)
    }

    /// 64 uniform bits.
    #[inline]
    pub fn next_u64(&mut self) -> u64 {
        let [a, b, c, counter] = self.0;
        let output = a.wrapping_add(b).wrapping_add(counter);
        self.0 = [
            b ^ (b >> 11),
            c.wrapping_mul(9),
            c.rotate_left(24).wrapping_add(output),
            counter.wrapping_add(1),
        ];
        output
    }

    /// 32 uniform bits: the high half of [`next_u64`](Self::next_u64).
    #[inline]
    pub fn next_u32(&mut self) -> u32 {
        (self.next_u64() >> 32) as u32
    }

    /// A uniform integer in `0..n`, with no bias. Panics if `n` is zero.
    #[inline]
    #[track_caller]
    pub fn below(&mut self, n: u32) -> u32 {
        assert!(n > 0, "cannot draw from an empty range");
        // Daniel Lemire's method: scale up, and reject the few draws that would favour some
        // results.
        loop {
            let scaled = u64::from(self.next_u32()) * u64::from(n);
            if scaled as u32 >= n || scaled as u32 >= n.wrapping_neg() % n {
                return (scaled >> 32) as u32;
            }
        }
    }

    /// A uniform number from 0 up to, but not including, 1.
    #[inline]
    pub fn fraction(&mut self) -> Fixed32<30> {
        Fixed32::from_raw((self.next_u32() >> 2) as i32)
    }

    /// A direction, uniform over the sphere.
    #[inline]
    pub fn direction(&mut self) -> Direction {
        // Points of a cube are drawn until one is in the ball; the corners would bias the result.
        loop {
            let point = [(); 3].map(|()| i64::from(self.next_u32().cast_signed()));
            if scale::length(point) < 1 << 31
                && let Some(unit) = scale::normalize(point.map(i128::from))
            {
                return Direction::from_raw(unit);
            }
        }
    }
}

impl Default for Random {
    #[inline]
    fn default() -> Self {
        Self::new(0)
    }
}

//! Exact integer square roots.
//!
//! The hardware's `f64` root is quicker than the integer method, so it supplies a
//! first guess. Integer comparisons then settle the answer, so it cannot depend on the guess.

/// The largest integer whose square is not greater.
#[inline]
pub(crate) fn floor_root(square: u128) -> u128 {
    #[cfg(feature = "std")]
    if !crate::float32::SOFT && square < 1 << 125 {
        let mut root = guess(square);
        while u128::from(root).pow(2) > square {
            root -= 1;
        }
        while u128::from(root + 1).pow(2) <= square {
            root += 1;
        }
        return root.into();
    }
    u64::try_from(square).map_or_else(|_| square.isqrt(), |narrow| narrow.isqrt().into())
}

/// The integer nearest to the square root. The root of an integer is never a tie.
#[inline]
pub(crate) fn nearest_root(square: u128) -> u128 {
    let root = floor_root(square);
    root + u128::from(square - root * root > root)
}

/// The root of a square under `2^125`, to within a unit or two in any rounding mode.
#[cfg(feature = "std")]
#[inline]
fn guess(square: u128) -> u64 {
    // Signed halves, because only those convert in one instruction.
    let (high, low) = ((square >> 63) as i64, square as i64 & i64::MAX);
    let estimate = (high as f64 * (1u64 << 63) as f64 + low as f64).sqrt();
    let root = estimate as i64;
    if square < 1 << 100 {
        return root as u64;
    }
    // The estimate has only 52 bits, and one Newton step supplies the rest. The residual is under
    // 2^77, and 16 of its bits can go. The bias makes the conversion round down for either sign.
    const BIAS: i64 = 1 << 16;
    let residual = ((square as i128 - crate::rounding::product(root, root)) >> 16) as i64;
    (root + (residual as f64 * (32768.0 / estimate) + BIAS as f64) as i64 - BIAS) as u64
}

#[cfg(test)]
mod tests {
    use super::floor_root;
    use crate::Random;

    #[test]
    fn roots_are_exact_on_both_sides_of_every_size_of_square() {
        let mut random = Random::new(1);
        let powers = (0..64).flat_map(|bits| [1 << bits, u64::MAX >> bits]);
        for root in powers.chain((0..200_000).map(|i| (random.next_u64() >> (i % 64)).max(1))) {
            let root = u128::from(root);
            let squares = [root * root - 1, root * root, root * root + 2 * root];
            assert_eq!(squares.map(floor_root), [root - 1, root, root]);
        }
    }
}

//! Lengths and unit vectors that are right from one raw unit to the largest value.
//!
//! To normalise, the components are first shifted until the largest fills 62 bits. Their squares
//! then neither overflow nor vanish, and the scale cancels in the division.

use crate::binary::Dyadic;
use crate::rounding::{nearest_root, shift_i128};

/// The largest component has this many bits after scaling, so four squares fit in 127 bits.
const WORKING_BITS: i32 = 62;

/// The sum of squares, exactly. Three components of any size fit, and so do four that were scaled.
#[inline]
pub(crate) fn length_squared<const N: usize>(components: [i64; N]) -> u128 {
    components.iter().map(|c| u128::from(c.unsigned_abs()).pow(2)).sum()
}

/// The nearest integer to the length.
#[inline]
pub(crate) fn length<const N: usize>(components: [i64; N]) -> u64 {
    nearest_root(length_squared(components)) as u64
}

/// The unit vector with 30 fraction bits, or `None` for zero. Negating the input negates the result.
#[inline]
pub(crate) fn normalize<const N: usize>(components: [i128; N]) -> Option<[i32; N]> {
    let any_bits = components.iter().fold(0, |bits, c| bits | c.unsigned_abs());
    let right = any_bits.checked_ilog2()? as i32 + 1 - WORKING_BITS;
    let scaled = components.map(
        |c| if right > 0 { c.unsigned_abs() >> right } else { c.unsigned_abs() << -right } as i64,
    );
    // One division serves every component. The reciprocal keeps at least 60 bits.
    let reciprocal = ((1u128 << 124) / u128::from(length(scaled))) as u64;
    Some(core::array::from_fn(|i| {
        let magnitude =
            ((u128::from(scaled[i] as u64) * u128::from(reciprocal) + (1 << 93)) >> 94) as i32;
        if components[i] < 0 { -magnitude } else { magnitude }
    }))
}

/// [`normalize`] for components that each have their own exponent.
pub(crate) fn normalize_dyadic<const N: usize>(components: [Dyadic; N]) -> Option<[i32; N]> {
    let top = components.iter().filter_map(|c| c.ceiling_exponent()).max()?;
    normalize(
        components.map(|c| shift_i128(c.significand.into(), top - 2 * WORKING_BITS - c.exponent)),
    )
}

/// Whether the squared length of components with 30 fraction bits is within `tolerance` steps of one.
#[inline]
pub(crate) fn is_unit<const N: usize>(components: [i32; N], tolerance: u32) -> bool {
    let squared = components
        .iter()
        .fold(0u64, |sum, c| sum.saturating_add(u64::from(c.unsigned_abs()).pow(2)));
    squared.abs_diff(1 << 60) <= u64::from(tolerance) << 30
}

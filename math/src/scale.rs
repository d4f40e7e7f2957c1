//! Lengths and unit vectors that are right from one raw unit to the largest value.
//!
//! To normalise, the components are first shifted until the largest fills 62 bits. Their squares
//! then neither overflow nor vanish, and the scale cancels in the division.

use crate::binary::Dyadic;
use crate::root::nearest_root;
use crate::rounding::{product, shift_i64, shift_i128};

/// The largest component has this many bits after scaling, so four squares fit in 127 bits.
const WORKING_BITS: i32 = 62;

/// The sum of squares, exactly. Three components of any size fit, and so do four that were scaled.
#[inline]
fn length_squared<const N: usize>(components: [i64; N]) -> u128 {
    components.iter().map(|c| u128::from(c.unsigned_abs()).pow(2)).sum()
}

/// The cross product, exactly. Each component is under `2^127`, so it cannot overflow.
#[inline]
pub(crate) fn cross(a: [i64; 3], b: [i64; 3]) -> [i128; 3] {
    [(1, 2), (2, 0), (0, 1)].map(|(i, j)| product(a[i], b[j]) - product(a[j], b[i]))
}

/// The dot product, exactly, or `None` if it is beyond `2^127`.
#[inline]
pub(crate) fn dot(a: [i64; 3], b: [i64; 3]) -> Option<i128> {
    // A partial sum may overflow and come back, and then the two overflows cancel.
    let (partial, first) = product(a[0], b[0]).overflowing_add(product(a[1], b[1]));
    let (sum, second) = partial.overflowing_add(product(a[2], b[2]));
    (first == second).then_some(sum)
}

/// The nearest integer to the length.
#[inline]
pub(crate) fn length<const N: usize>(components: [i64; N]) -> u64 {
    nearest_root(length_squared(components)) as u64
}

/// The unit vector with 60 fraction bits, or `None` for zero.
#[inline]
pub(crate) fn normalize_precisely<const N: usize>(components: [i128; N]) -> Option<[i64; N]> {
    let any_bits = components.iter().fold(0, |bits, c| bits | c.unsigned_abs());
    let spare_bits = any_bits.checked_ilog2().map(|top| 127 - top)?;
    let scaled =
        components.map(|c| ((c.unsigned_abs() << spare_bits) >> (128 - WORKING_BITS)) as i64);
    // One division serves every component. The reciprocal keeps at least 60 bits.
    let reciprocal = ((1u128 << 123) / u128::from(length(scaled))) as i64;
    Some(core::array::from_fn(|i| {
        let magnitude = (product(scaled[i], reciprocal) >> 63) as i64;
        if components[i] < 0 { -magnitude } else { magnitude }
    }))
}

/// The unit vector with 30 fraction bits, or `None` for zero. Negating the input negates the
/// result.
#[inline]
pub(crate) fn normalize<const N: usize>(components: [i128; N]) -> Option<[i32; N]> {
    Some(normalize_precisely(components)?.map(|c| (shift_i64(c.abs(), 30) * c.signum()) as i32))
}

/// [`normalize`] for components that each have their own exponent.
pub(crate) fn normalize_dyadic<const N: usize>(components: [Dyadic; N]) -> Option<[i32; N]> {
    let top = components.iter().filter_map(|c| c.ceiling_exponent()).max()?;
    normalize(
        components.map(|c| shift_i128(c.significand.into(), top - 2 * WORKING_BITS - c.exponent)),
    )
}

/// Whether the squared length of components with 30 fraction bits is within `tolerance` steps of
/// one.
#[inline]
pub(crate) fn is_unit<const N: usize>(components: [i32; N], tolerance: u32) -> bool {
    let squared = components
        .iter()
        .fold(0u64, |sum, c| sum.saturating_add(u64::from(c.unsigned_abs()).pow(2)));
    squared.abs_diff(1 << 60) <= u64::from(tolerance) << 30
}

//! Seeded inputs of every magnitude, and exact arithmetic to compare with.

use isostep_math::{Offset, Quaternion, Random, Rotation};
use num_bigint::BigInt;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub const STEP_30: f64 = 1.0 / (1u64 << 30) as f64;
pub const STEP_32: f64 = 1.0 / (1u64 << 32) as f64;

pub fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

/// Integers of `bits` bits: of every size, with few bits set (which makes ties), and at the limits.
fn integers(bits: u32) -> impl Strategy<Value = i64> + Clone {
    let (min, max) = (i64::MIN >> (64 - bits), i64::MAX >> (64 - bits));
    prop_oneof![
        4 => (min..=max, 0..bits).prop_map(|(value, shift)| value >> shift),
        2 => (-8i64..8, 0..bits - 3).prop_map(|(value, shift)| value << shift),
        1 => prop::sample::select(vec![min, min + 1, -1, 0, 1, max - 1, max]),
    ]
}

pub fn raw_i32() -> impl Strategy<Value = i32> + Clone {
    integers(32).prop_map(|value| value as i32)
}

pub fn raw_i64() -> impl Strategy<Value = i64> + Clone {
    integers(64)
}

pub fn big(value: impl Into<BigInt>) -> BigInt {
    value.into()
}

/// `floor(numerator / denominator + 1/2)`.
pub fn half_up(numerator: BigInt, denominator: BigInt) -> BigInt {
    if denominator < big(0) {
        return half_up(-numerator, -denominator);
    }
    let (top, bottom): (BigInt, BigInt) = (numerator * 2 + &denominator, denominator * 2);
    let truncated = &top / &bottom;
    if &truncated * bottom > top { truncated - 1 } else { truncated }
}

/// The square root of `numerator / denominator`, rounded half up.
pub fn nearest_root(numerator: BigInt, denominator: BigInt) -> BigInt {
    ((numerator * big(4) / denominator).sqrt() + 1) / 2
}

pub fn fit<T: TryFrom<BigInt>>(value: BigInt) -> Option<T> {
    value.try_into().ok()
}

/// A signed integer of up to `bits` bits, with every size as likely as any other.
pub fn any_size(random: &mut Random, bits: u32) -> i64 {
    random.next_u64() as i64 >> (64 - bits) >> random.below(bits)
}

pub fn any_offset(random: &mut Random, bits: u32) -> Offset {
    Offset::from_raw([(); 3].map(|()| random.next_u64() as i64 >> (64 - bits)))
}

/// Half are normalised in `f32`, and so are as far from unit as the engine's.
pub fn any_rotation(random: &mut Random) -> Rotation {
    let q = [(); 4].map(|()| random.next_u32().cast_signed() as f32);
    if random.below(2) == 0 {
        return Quaternion::from(q).try_into().unwrap();
    }
    let norm = q.iter().map(|c| c * c).sum::<f32>().sqrt();
    Rotation::from_raw(q.map(|c| (c / norm * (1 << 30) as f32) as i32))
}

pub fn norm<const N: usize>(vector: [f64; N]) -> f64 {
    vector.iter().map(|c| c * c).sum::<f64>().sqrt()
}

pub fn unit<const N: usize>(vector: [f64; N]) -> [f64; N] {
    vector.map(|c| c / norm(vector))
}

#[track_caller]
pub fn assert_near<const N: usize>(actual: [f64; N], expected: [f64; N], tolerance: f64) {
    let near = actual.iter().zip(expected).all(|(a, e)| (a - e).abs() <= tolerance);
    assert!(near, "{actual:?} is not within {tolerance:e} of {expected:?}");
}

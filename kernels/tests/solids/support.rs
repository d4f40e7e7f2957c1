//! Simple solids, and the crossings between the kernels' numbers and binary64.

use glam::{DMat3, DVec3};
use isostep_kernels::target::{Bulk, Refusal};
use isostep_math::lanes::Vec3;
use isostep_math::{Float32, Offset};

pub use crate::draw::Draw;

/// One raw unit, in metres.
pub const RAW: f64 = 1.0 / 1_048_576.0;

pub fn offset(metres: impl Into<DVec3>) -> Offset {
    Offset::from_raw(metres.into().to_array().map(|part| (part / RAW).round() as i64))
}

pub fn metres(offset: Offset) -> DVec3 {
    offset.to_f64().into()
}

pub fn to_floats(vector: DVec3) -> Vec3 {
    vector.to_array().map(|part| Float32::new(part as f32)).into()
}

pub fn from_floats(vector: Vec3) -> DVec3 {
    vector.to_array().map(Float32::to_f64).into()
}

pub fn gyration(bulk: &Bulk) -> DMat3 {
    let [x, y, z] = bulk.gyration.to_matrix().columns().map(from_floats);
    DMat3::from_cols(x, y, z)
}

pub fn box_gyration(size: DVec3) -> DMat3 {
    DMat3::from_diagonal((DVec3::splat(size.length_squared()) - size * size) / 12.0)
}

/// Checks the volume and gyration to a `share` of their sizes, and the centre to the nearest unit.
#[track_caller]
pub fn assert_bulk(bulk: &Bulk, volume: f64, centre: DVec3, expected: DMat3, share: f64) {
    assert!((bulk.volume.to_f64() / volume - 1.0).abs() <= share, "{bulk:?} for {volume}");
    let miss = (metres(bulk.centre) - centre).abs().max_element();
    assert!(miss <= 0.501 * RAW, "{bulk:?} for {centre}");
    let largest = expected.to_cols_array().into_iter().fold(0.0, f64::max);
    assert!(gyration(bulk).abs_diff_eq(expected, share * largest), "{bulk:?} for {expected}");
}

#[track_caller]
pub fn assert_refused<T: std::fmt::Debug>(result: Result<T, Refusal>, field: &str, words: &str) {
    let refusal = result.expect_err(words);
    assert!(refusal.field == field && refusal.reason.contains(words), "{refusal:?} for {words}");
}

//! The exact mass properties of a closed surface of triangles.

use isostep_math::Offset;

use crate::target::{Bulk, Refusal};

/// The solid that `triangles` enclose. Corners at equal positions are one vertex. A surface that
/// is open, wound inconsistently or has no volume is refused; one wholly inside out is not.
pub fn enclosed(_triangles: &[[Offset; 3]]) -> Result<Bulk, Refusal> {
    todo!()
}

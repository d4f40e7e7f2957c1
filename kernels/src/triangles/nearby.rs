//! The triangles in a box, in floats around its centre.

use isostep_math::Offset;
use isostep_math::lanes::Vec3;

use super::Surface;
use super::exact::{add, sub};
use super::facet::Window;
use super::query::raw_half;
use crate::form::Form;

/// Calls `found`, in no defined order, with the corners of each triangle whose box meets the given
/// one, and a vector along its normal. A triangle that reaches far away comes in pieces. A form that
/// is not made of triangles has none.
#[inline]
pub(crate) fn facets(
    form: Form<'_>,
    centre: Offset,
    half: Vec3,
    found: impl FnMut([Vec3; 3], Vec3),
) {
    match form {
        Form::Mesh(mesh) => of(mesh, centre, half, found),
        Form::HeightField(field) => of(field, centre, half, found),
        _ => {}
    }
}

#[inline]
fn of(surface: &impl Surface, centre: Offset, half: Vec3, mut found: impl FnMut([Vec3; 3], Vec3)) {
    let (centre, reach) = (centre.raw(), raw_half(half));
    let window = Window::new(centre, half.x.max(half.y).max(half.z));
    surface.boxed(sub(centre, reach), add(centre, reach), |part, corners| {
        window.place(part, corners, |facet| found(facet.points(), facet.upward.into()));
    });
}

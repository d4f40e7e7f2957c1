//! Structures made of lanes alone, laid over plain buffers.
//!
//! A kernel's rows outlive the call in which the backend is known, so they are kept as plain
//! floats and viewed as records. `bytemuck` cannot derive that for a generic structure.

use super::{Lanes, Mat3, Quat, Sym3, Vec3};

/// A type that is a sequence of `L` and nothing else.
///
/// # Safety
/// The type has `L`'s alignment and no padding, and any bits are a valid value.
pub unsafe trait LaneRecord<L: Lanes>: Copy {
    /// Its size in `L`s.
    const LEN: usize = size_of::<Self>() / size_of::<L>();
}

// SAFETY: `Lanes` requires `Pod`.
unsafe impl<L: Lanes> LaneRecord<L> for L {}
// SAFETY: an array adds no padding to its items.
unsafe impl<L: Lanes, T: LaneRecord<L>, const N: usize> LaneRecord<L> for [T; N] {}
// SAFETY: `repr(C)`, with fields of `L` alone.
unsafe impl<L: Lanes> LaneRecord<L> for Vec3<L> {}
// SAFETY: `repr(C)`, with fields of `L` alone.
unsafe impl<L: Lanes> LaneRecord<L> for Quat<L> {}
// SAFETY: `repr(C)`, with fields of `L` alone.
unsafe impl<L: Lanes> LaneRecord<L> for Mat3<L> {}
// SAFETY: `repr(C)`, with fields of `L` alone.
unsafe impl<L: Lanes> LaneRecord<L> for Sym3<L> {}

/// Views the start of `lanes` as `count` records and returns the rest. Panics if it is too short.
#[inline(always)]
pub fn records<L: Lanes, R: LaneRecord<L>>(lanes: &[L], count: usize) -> (&[R], &[L]) {
    let (head, rest) = lanes.split_at(count.saturating_mul(R::LEN));
    // SAFETY: `head` is exactly `count` records long, and `LaneRecord` vouches for the layout.
    (unsafe { core::slice::from_raw_parts(head.as_ptr().cast(), count) }, rest)
}

/// [`records`], for writing.
#[inline(always)]
pub fn records_mut<L: Lanes, R: LaneRecord<L>>(
    lanes: &mut [L],
    count: usize,
) -> (&mut [R], &mut [L]) {
    let (head, rest) = lanes.split_at_mut(count.saturating_mul(R::LEN));
    // SAFETY: as in `records`; a record has no padding, so what is written stays valid as `L`s.
    (unsafe { core::slice::from_raw_parts_mut(head.as_mut_ptr().cast(), count) }, rest)
}

/// Declares a structure, generic over `L`, that is a [`LaneRecord`].
#[doc(hidden)]
#[macro_export]
macro_rules! lane_record {
    ($(#[doc = $doc:literal])* $visibility:vis struct $name:ident<$lanes:ident> {
        $($(#[doc = $field_doc:literal])* $field_visibility:vis $field:ident: $type:ty,)*
    }) => {
        $(#[doc = $doc])*
        #[derive(Clone, Copy)]
        #[repr(C)]
        $visibility struct $name<$lanes> {
            $($(#[doc = $field_doc])* $field_visibility $field: $type,)*
        }
        // SAFETY: `repr(C)`, and the bounds make every field a sequence of `L`.
        unsafe impl<$lanes: $crate::lanes::Lanes> $crate::lanes::LaneRecord<$lanes> for $name<$lanes>
        where
            $($type: $crate::lanes::LaneRecord<$lanes>,)*
        {}
    };
}

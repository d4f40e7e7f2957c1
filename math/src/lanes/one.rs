//! The one-lane backend, which defines what every other backend must compute.

use super::{Float32x4, Integers, Lanes, Mask, sealed::Sealed};
use crate::Float32;

impl Sealed for bool {}

impl Mask for bool {
    #[inline(always)]
    fn bits(self) -> u32 {
        u32::from(self)
    }
}

impl Sealed for Float32 {}

impl Lanes for Float32 {
    const WIDTH: usize = 1;
    type Mask = bool;
    type Integers = i32;

    #[inline(always)]
    fn from_integers(values: i32) -> Self {
        Self::from_i32(values)
    }

    #[inline(always)]
    fn splat(value: Float32) -> Self {
        value
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Float32::sqrt(self)
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Float32::abs(self)
    }

    #[inline(always)]
    fn less(self, other: Self) -> bool {
        self < other
    }

    #[inline(always)]
    fn less_equal(self, other: Self) -> bool {
        self <= other
    }

    #[inline(always)]
    fn select(mask: bool, yes: Self, no: Self) -> Self {
        if mask { yes } else { no }
    }

    #[inline(always)]
    fn gather(mut chunk: impl FnMut(usize) -> Float32x4) -> [Self; 4] {
        chunk(0).to_array()
    }

    #[inline(always)]
    fn scatter(components: [Self; 4], mut store: impl FnMut(usize, Float32x4)) {
        store(0, Float32x4::new(components));
    }
}

impl Sealed for i32 {}

impl Integers for i32 {
    #[inline(always)]
    fn splat(value: i32) -> Self {
        value
    }

    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        i32::wrapping_add(self, other)
    }

    #[inline(always)]
    fn wrapping_sub(self, other: Self) -> Self {
        i32::wrapping_sub(self, other)
    }
}

//! The four-lane backend over `wide`, which is also the chunk in which data is stored.

use core::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

use bytemuck::{Pod, Zeroable, cast};
use wide::{f32x4, i32x4};

use super::{Integers, Lanes, Mask, assigning_forms, sealed::Sealed};
use crate::Float32;

const SOFT: bool = cfg!(feature = "soft-float");

/// Four [`Float32`] values. The operations beyond `+ - * /` are those of [`Lanes`].
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(transparent)]
pub struct Float32x4(f32x4);

/// The result of comparing two [`Float32x4`].
#[derive(Clone, Copy, Debug)]
pub struct Mask4(f32x4);

/// Four integers.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub struct Integers4(i32x4);

impl Float32x4 {
    /// Zero in every lane.
    pub const ZERO: Self = Self(f32x4::ZERO);

    /// The values in lane order.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn new(values: [Float32; 4]) -> Self {
        cast(values)
    }

    /// The values in lane order.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn to_array(self) -> [Float32; 4] {
        cast(self)
    }

    /// The nearest values to four integers, ties to even.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn from_i32(values: [i32; 4]) -> Self {
        if SOFT {
            return Self::new(values.map(Float32::from_i32));
        }
        Self(f32x4::from_i32x4(i32x4::from_array(values)))
    }

    /// [`Float32::round_to_i32`] of each lane.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn round_to_i32(self) -> [i32; 4] {
        // Backends differ on NaN and beyond the integer range, and promise nothing about ties.
        if SOFT || self.abs().less(Self::of(2_147_483_648.0)).bits() != 0b1111 {
            return self.to_array().map(Float32::round_to_i32);
        }
        // From 2^23 up every value is whole, so adding it rounds away the fraction, ties to even.
        let whole = Self::of(8_388_608.0);
        let shift = Self(whole.0 | (self.0 & f32x4::splat(-0.0)));
        let rounded = Self::select(self.abs().less(whole), (self + shift) - shift, self);
        rounded.0.fast_round_int().to_array()
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn each<T>(self, other: Self, operation: impl Fn(Float32, Float32) -> T) -> [T; 4] {
        let (a, b) = (self.to_array(), other.to_array());
        core::array::from_fn(|lane| operation(a[lane], b[lane]))
    }
}

impl PartialEq for Float32x4 {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.to_array() == other.to_array()
    }
}

macro_rules! arithmetic {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Float32x4 {
            type Output = Self;
            #[cfg_attr(not(unoptimised), inline(always))]
            fn $method(self, other: Self) -> Self {
                if SOFT {
                    return Self::new(self.each(other, $operator::$method));
                }
                Self($operator::$method(self.0, other.0))
            }
        }
    )*};
}
arithmetic!(Add add, Sub sub, Mul mul, Div div);
assigning_forms!(for Float32x4);

impl Neg for Float32x4 {
    type Output = Self;
    #[cfg_attr(not(unoptimised), inline(always))]
    fn neg(self) -> Self {
        Self(self.0 ^ f32x4::splat(-0.0))
    }
}

impl Sealed for Float32x4 {}

impl Lanes for Float32x4 {
    const WIDTH: usize = 4;
    type Mask = Mask4;
    type Integers = Integers4;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn from_integers(values: Integers4) -> Self {
        Self::from_i32(values.0.to_array())
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn splat(value: Float32) -> Self {
        Self(f32x4::splat(value.to_f32()))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn sqrt(self) -> Self {
        // Without an instruction for it, `wide` may fall back on an approximation.
        let exact =
            cfg!(any(target_feature = "sse2", target_arch = "aarch64", target_feature = "simd128"));
        if SOFT || !exact {
            return Self::new(self.to_array().map(Float32::sqrt));
        }
        Self(self.0.sqrt())
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn abs(self) -> Self {
        Self(self.0 & cast::<i32x4, f32x4>(i32x4::splat(i32::MAX)))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn less(self, other: Self) -> Mask4 {
        if SOFT {
            return Mask4(cast(self.each(other, |a, b| -i32::from(a < b))));
        }
        Mask4(self.0.simd_lt(other.0))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn less_equal(self, other: Self) -> Mask4 {
        if SOFT {
            return Mask4(cast(self.each(other, |a, b| -i32::from(a <= b))));
        }
        Mask4(self.0.simd_le(other.0))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn select(mask: Mask4, yes: Self, no: Self) -> Self {
        Self(mask.0.select(yes.0, no.0))
    }

    // SSE's minimum and maximum are exactly the trait's definitions; other targets' are not.
    #[cfg(all(target_feature = "sse2", not(feature = "soft-float")))]
    #[cfg_attr(not(unoptimised), inline(always))]
    fn min(self, other: Self) -> Self {
        Self(self.0.fast_min(other.0))
    }

    #[cfg(all(target_feature = "sse2", not(feature = "soft-float")))]
    #[cfg_attr(not(unoptimised), inline(always))]
    fn max(self, other: Self) -> Self {
        Self(self.0.fast_max(other.0))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn gather(mut chunk: impl FnMut(usize) -> Float32x4) -> [Self; 4] {
        cast(f32x4::transpose([chunk(0).0, chunk(1).0, chunk(2).0, chunk(3).0]))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn scatter(components: [Self; 4], mut store: impl FnMut(usize, Float32x4)) {
        let [a, b, c, d] = f32x4::transpose(cast(components));
        store(0, Self(a));
        store(1, Self(b));
        store(2, Self(c));
        store(3, Self(d));
    }
}

impl Sealed for Mask4 {}

impl Mask for Mask4 {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn bits(self) -> u32 {
        self.0.to_bitmask()
    }
}

impl BitAnd for Mask4 {
    type Output = Self;
    #[cfg_attr(not(unoptimised), inline(always))]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Mask4 {
    type Output = Self;
    #[cfg_attr(not(unoptimised), inline(always))]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Not for Mask4 {
    type Output = Self;
    #[cfg_attr(not(unoptimised), inline(always))]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl Sealed for Integers4 {}

impl Integers for Integers4 {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn splat(value: i32) -> Self {
        Self(i32x4::splat(value))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn wrapping_add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn wrapping_sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

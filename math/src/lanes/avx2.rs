//! The eight-lane backend, which takes two chunks at once.
//!
//! Its types cannot be named outside this file, and a kernel is handed them only by [`run`], which
//! requires AVX2. Every use of an intrinsic below rests on that.

use core::arch::x86_64::*;
use core::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

use bytemuck::{Pod, Zeroable, cast};

use super::{Float32x4, Integers, Kernel, Lanes, Mask, assigning_forms, sealed::Sealed};
use crate::Float32;

/// The entry beneath which a kernel is inlined, and so compiled with the wide instructions.
#[target_feature(enable = "avx2")]
pub(super) fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Float32x8>()
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Float32x8(__m256);

#[derive(Clone, Copy)]
struct Mask8(__m256);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Integers8(__m256i);

/// Calls intrinsics that need AVX2 and touch no memory.
macro_rules! avx2 {
    ($expression:expr) => {
        // SAFETY: this file's types are in use only beneath `run`, so the CPU has AVX2.
        unsafe { $expression }
    };
}

macro_rules! operators {
    ($name:ident: $($operator:ident $method:ident $intrinsic:ident),*) => {$(
        impl $operator for $name {
            type Output = Self;
            #[cfg_attr(not(unoptimised), inline(always))]
            fn $method(self, other: Self) -> Self {
                Self(avx2!($intrinsic(self.0, other.0)))
            }
        }
    )*};
}
operators!(Float32x8: Add add _mm256_add_ps, Sub sub _mm256_sub_ps);
operators!(Float32x8: Mul mul _mm256_mul_ps, Div div _mm256_div_ps);
operators!(Mask8: BitAnd bitand _mm256_and_ps, BitOr bitor _mm256_or_ps);
assigning_forms!(for Float32x8);

impl Neg for Float32x8 {
    type Output = Self;
    #[cfg_attr(not(unoptimised), inline(always))]
    fn neg(self) -> Self {
        Self(avx2!(_mm256_xor_ps(self.0, _mm256_set1_ps(-0.0))))
    }
}

/// Transposes the low halves as one four-by-four block, and the high halves as another.
#[cfg_attr(not(unoptimised), inline(always))]
fn transpose_halves([a, b, c, d]: [__m256; 4]) -> [__m256; 4] {
    avx2!({
        let (ab_low, ab_high) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
        let (cd_low, cd_high) = (_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d));
        [
            _mm256_shuffle_ps::<0b01_00_01_00>(ab_low, cd_low),
            _mm256_shuffle_ps::<0b11_10_11_10>(ab_low, cd_low),
            _mm256_shuffle_ps::<0b01_00_01_00>(ab_high, cd_high),
            _mm256_shuffle_ps::<0b11_10_11_10>(ab_high, cd_high),
        ]
    })
}

#[cfg_attr(not(unoptimised), inline(always))]
fn join(low: Float32x4, high: Float32x4) -> __m256 {
    avx2!(_mm256_set_m128(cast(high), cast(low)))
}

#[cfg_attr(not(unoptimised), inline(always))]
fn half<const HIGH: i32>(both: __m256) -> Float32x4 {
    cast(avx2!(_mm256_extractf128_ps::<HIGH>(both)))
}

impl Sealed for Float32x8 {}

impl Lanes for Float32x8 {
    const WIDTH: usize = 8;
    type Mask = Mask8;
    type Integers = Integers8;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn from_integers(values: Integers8) -> Self {
        Self(avx2!(_mm256_cvtepi32_ps(values.0)))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn splat(value: Float32) -> Self {
        Self(avx2!(_mm256_set1_ps(value.to_f32())))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn sqrt(self) -> Self {
        Self(avx2!(_mm256_sqrt_ps(self.0)))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn abs(self) -> Self {
        Self(avx2!(_mm256_andnot_ps(_mm256_set1_ps(-0.0), self.0)))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn less(self, other: Self) -> Mask8 {
        Mask8(avx2!(_mm256_cmp_ps::<_CMP_LT_OQ>(self.0, other.0)))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn less_equal(self, other: Self) -> Mask8 {
        Mask8(avx2!(_mm256_cmp_ps::<_CMP_LE_OQ>(self.0, other.0)))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn select(mask: Mask8, yes: Self, no: Self) -> Self {
        Self(avx2!(_mm256_blendv_ps(no.0, yes.0, mask.0)))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn min(self, other: Self) -> Self {
        Self(avx2!(_mm256_min_ps(self.0, other.0)))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn max(self, other: Self) -> Self {
        Self(avx2!(_mm256_max_ps(self.0, other.0)))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn gather(mut chunk: impl FnMut(usize) -> Float32x4) -> [Self; 4] {
        let low = [chunk(0), chunk(1), chunk(2), chunk(3)];
        let [a, b, c, d] = transpose_halves([
            join(low[0], chunk(4)),
            join(low[1], chunk(5)),
            join(low[2], chunk(6)),
            join(low[3], chunk(7)),
        ]);
        [Self(a), Self(b), Self(c), Self(d)]
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn scatter([a, b, c, d]: [Self; 4], mut store: impl FnMut(usize, Float32x4)) {
        let [a, b, c, d] = transpose_halves([a.0, b.0, c.0, d.0]);
        store(0, half::<0>(a));
        store(1, half::<0>(b));
        store(2, half::<0>(c));
        store(3, half::<0>(d));
        store(4, half::<1>(a));
        store(5, half::<1>(b));
        store(6, half::<1>(c));
        store(7, half::<1>(d));
    }
}

impl Sealed for Mask8 {}

impl Mask for Mask8 {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn bits(self) -> u32 {
        avx2!(_mm256_movemask_ps(self.0)).cast_unsigned()
    }
}

impl Not for Mask8 {
    type Output = Self;
    #[cfg_attr(not(unoptimised), inline(always))]
    fn not(self) -> Self {
        Self(avx2!(_mm256_xor_ps(self.0, _mm256_castsi256_ps(_mm256_set1_epi32(-1)))))
    }
}

impl Sealed for Integers8 {}

impl Integers for Integers8 {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn splat(value: i32) -> Self {
        Self(avx2!(_mm256_set1_epi32(value)))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn wrapping_add(self, other: Self) -> Self {
        Self(avx2!(_mm256_add_epi32(self.0, other.0)))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn wrapping_sub(self, other: Self) -> Self {
        Self(avx2!(_mm256_sub_epi32(self.0, other.0)))
    }
}
